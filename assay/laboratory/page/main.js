import { $, ask, attempt, notice } from "./common.js";
import { forgetTyping, showDesign } from "./fields.js";
import { drawCharts, showFigures } from "./figures.js";
import { setUpPlay } from "./play.js";
import { setUpVersions } from "./versions.js";

let state = null;
const redrawCharts = () => state?.figures && drawCharts(state.figures.charts, true);
const onShowing = { design: redrawCharts, versions: setUpVersions(showView), play: setUpPlay() };

function showView(name) {
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.ariaCurrent = tab.dataset.view === name;
    $(`#${tab.dataset.view}`).hidden = tab.dataset.view !== name;
  }
  sessionStorage.view = name;
  onShowing[name]();
}

const change = (act, values) => attempt(() => forgetTyping().then(() => ask(act, values)));
for (const tab of document.querySelectorAll("[data-view]")) tab.onclick = () => showView(tab.dataset.view);
for (const act of ["pin", "reset", "start-over", "follow", "advise"]) $(`#${act}`).onclick = () => change(act);
$("#undo").onclick = () => change("step", { back: true });
$("#redo").onclick = () => change("step", { back: false });
$("#skip").onclick = () => ($("#sheets input") ?? $("#setup input")).focus();
addEventListener("resize", redrawCharts);
addEventListener("keydown", (event) => {
  const isOurs = !$("#design").hidden && !event.target.closest("#keep");
  if (!isOurs || !(event.ctrlKey || event.metaKey) || !["KeyZ", "KeyY"].includes(event.code)) return;
  event.preventDefault();
  change("step", { back: event.code === "KeyZ" && !event.shiftKey });
});
showView(sessionStorage.view ?? "design");

for (;;) {
  try {
    state = await (await fetch(`state?after=${state?.version ?? ""}`)).json();
  } catch {
    notice(true, "The lab has stopped. Start it again with assay lab; your edits are kept.");
    break;
  }
  const { title, run } = state.design;
  $("#title").textContent = run ? `${title}, from run ${run}` : title;
  document.title = `${title}: Assay lab`;
  [$("#undo").disabled, $("#redo").disabled] = [!state.can_undo, !state.can_redo];
  [$("#reset").disabled, $("#start-over").disabled] = [!state.can_reset, !state.can_start_over];
  $("#stored").hidden = !run || !state.design.has_files;
  $("#rival").hidden = state.design.seats === 1;
  $("#rival input").defaultValue = state.design.default_strategy;
  $("#rival span").textContent = state.design.is_cooperative ? "With" : "Against";
  showDesign(state.design);
  showFigures(state);
}
