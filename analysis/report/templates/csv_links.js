// Where numbers have a decimal comma, spreadsheets expect semicolons between the cells.
if ((0.5).toLocaleString(navigator.language).includes(",")) {
  for (const link of document.querySelectorAll("[data-decimal-comma]")) link.href = link.dataset.decimalComma;
}
