const charts = JSON.parse(document.getElementById("charts").textContent);
const places = [...document.querySelectorAll("[data-chart]")];

for (const place of places) place.style.height = `${charts[place.dataset.chart].layout.height}px`;
const drawnWidths = new Map();

function fitCharts() {
  for (const place of places) {
    const width = place.clientWidth;
    if (width < 100 || drawnWidths.get(place) === width) continue;
    drawnWidths.set(place, width);
    const { data, layout } = structuredClone(charts[place.dataset.chart]);
    Plotly.newPlot(place, data, { ...layout, width }, { displayModeBar: false });
  }
}
fitCharts();
addEventListener("resize", fitCharts);
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    document.body.classList.toggle("printing", event === "beforeprint");
    fitCharts();
  });
}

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

// A link to a folded table opens it.
addEventListener("hashchange", () => {
  document.getElementById(location.hash.slice(1))?.setAttribute("open", "");
});
