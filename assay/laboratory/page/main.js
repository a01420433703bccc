import { $, notice, showProgress } from "./common.js";
import { showDesign } from "./design.js";
import { change } from "./fields.js";
import { drawCharts, showFigures } from "./figures.js";
import { setUpPlay } from "./play.js";
import { setUpVersions } from "./versions.js";

let state = null;
const redrawCharts = () => state?.figures && drawCharts(state.figures.charts, true);
const play = setUpPlay(showUndo);
const onShowing = { design: redrawCharts, versions: setUpVersions(showView), play: play.open };

function showView(name) {
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.ariaCurrent = tab.dataset.view === name;
    $(`#${tab.dataset.view}`).hidden = tab.dataset.view !== name;
  }
  sessionStorage.view = name;
  notice(false);
  onShowing[name]();
  showUndo();
}

// Undo and Redo belong to the view that is showing: a move in Play, and otherwise an edit.
const step = (back) => (play.isShowing() ? play.step(back) : change("step", { back }));

function showUndo() {
  const { can_undo, can_redo } = play.isShowing() ? play.steps() : (state ?? {});
  [$("#undo").disabled, $("#redo").disabled] = [!can_undo, !can_redo];
}

for (const tab of document.querySelectorAll("[data-view]")) tab.onclick = () => showView(tab.dataset.view);
for (const act of ["pin", "reset", "start-over", "follow", "advise"]) $(`#${act}`).onclick = () => change(act);
$("#undo").onclick = () => step(true);
$("#redo").onclick = () => step(false);
$("#skip").onclick = () => ($("#sheets input") ?? $("#setup input")).focus();
addEventListener("resize", redrawCharts);
addEventListener("keydown", (event) => {
  const isOurs = $("#versions").hidden && !event.target.closest("#keep, #card, #play input");
  if (!isOurs || !(event.ctrlKey || event.metaKey) || !["KeyZ", "KeyY"].includes(event.code)) return;
  event.preventDefault();
  step(event.code === "KeyZ" && !event.shiftKey);
});
showView(sessionStorage.view ?? "design");

for (;;) {
  const before = state;
  try {
    state = await (await fetch(`state?after=${state?.version ?? ""}`)).json();
  } catch {
    notice(true, "The lab has stopped. Start it again with assay lab; your edits are kept.");
    $("#waiting").hidden = $("#work").hidden = true;
    break;
  }
  // A notice is about the design as it was.
  if (before && before.revision !== state.revision && !play.isShowing()) notice(false);
  Object.assign($("#waiting"), { hidden: !state.waiting, textContent: state.waiting });
  $("#work").hidden = !state.work;
  if (state.work) showProgress($("#work"), `${state.work.words}…`, state.work);
  const { title, run } = state.design;
  $("#title").textContent = run ? `${title}, from run ${run}` : title;
  document.title = `${title}: Assay lab`;
  showUndo();
  [$("#reset").hidden, $("#start-over").hidden] = [!state.can_reset, !state.can_start_over];
  $("#stored").hidden = !run || !state.design.has_files;
  play.follow(state.design);
  showDesign(state);
  showFigures(state);
}
