const charts = JSON.parse(document.getElementById("charts").textContent);
const places = [...document.querySelectorAll("[data-chart]")];

for (const place of places) place.style.height = `${charts[place.dataset.chart].layout.height}px`;
const drawnWidths = new Map();

function fitCharts() {
  for (const place of places) {
    if (place.closest("details:not([open])")) continue;
    const width = place.clientWidth;
    if (width < 100 || drawnWidths.get(place) === width) continue;
    drawnWidths.set(place, width);
    const { data, layout } = structuredClone(charts[place.dataset.chart]);
    Plotly.newPlot(place, data, { ...layout, width }, { displayModeBar: false });
  }
}
fitCharts();
addEventListener("resize", fitCharts);
document.addEventListener("toggle", fitCharts, true);

const folds = [...document.querySelectorAll("details")];
const setFolds = (isOpen) => folds.forEach((fold, i) => (fold.open = isOpen(i)));
const openAll = document.getElementById("open-all");
const asWritten = folds.map((fold) => fold.open);
openAll.addEventListener("click", () => {
  const isOpening = openAll.textContent.startsWith("Open");
  setFolds((i) => isOpening || asWritten[i]);
  openAll.textContent = isOpening ? "Close everything" : "Open everything";
});

let beforePrinting = asWritten;
addEventListener("beforeprint", () => {
  beforePrinting = folds.map((fold) => fold.open);
  setFolds(() => true);
  document.body.classList.add("printing");
  fitCharts();
});
addEventListener("afterprint", () => {
  setFolds((i) => beforePrinting[i]);
  document.body.classList.remove("printing");
  fitCharts();
});

for (const button of document.querySelectorAll("[data-save]")) {
  button.addEventListener("click", () => {
    const place = button.closest("figure").querySelector("[data-chart]");
    const chart = structuredClone(charts[button.dataset.save]);
    const { height, margin, showlegend } = chart.layout;
    const text = button.previousElementSibling.innerHTML;
    const title = { text, x: 0.01, y: 1, yanchor: "top", pad: { t: 12 } };
    const top = margin.t + (showlegend ? 70 : 44);
    const layout = { ...chart.layout, title, margin: { ...margin, t: top } };
    const size = { width: Math.max(place.clientWidth, 640), height: height + 44, scale: 2 };
    Plotly.downloadImage({ data: chart.data, layout }, { filename: button.dataset.save, ...size });
  });
}

// A link opens all that hides its target.
function reveal(id) {
  const target = document.getElementById(id);
  for (const fold of folds) if (target && fold.contains(target)) fold.open = true;
  fitCharts();
  target?.scrollIntoView();
}
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.addEventListener("click", () => reveal(link.hash.slice(1)));
}
reveal(location.hash.slice(1));
