// The runs of the database: kept designs, and games that were played.
import { $, ask, button, element, notice } from "./common.js";
import { change } from "./fields.js";

const link = (text, href) => element("a", { href, target: "_blank" }, text);
const ticked = () => [...document.querySelectorAll("#runs :checked")].map((box) => box.value).reverse();
const printChoices = () => new URLSearchParams({ language: $("#language").value, card_size: $("#card-size").value, backs: $("#backs").checked });
const percent = (share) => (share == null ? "" : `${Math.round(100 * share)}%`);

export function setUpVersions(showView) {
  function row({ run, name, game, games, changes, turns, scoring_rate: scoring, first_seat_wins: first, win_rate: won }, showsWins) {
    const act = (what) => async () => {
      if (await change(what, { run })) showView("design");
    };
    const tick = element("input", { type: "checkbox", value: run, ariaLabel: `Compare run ${run}` });
    tick.onchange = () => ($("#compare").disabled = ticked().length < 2);
    const cells = [tick, String(run), element("strong", {}, name ?? ""), game, changes, games.toLocaleString("en"), turns?.toFixed(1) ?? "", percent(scoring), percent(first), ...(showsWins ? [percent(won)] : [])];
    const acts = [
      button("Reopen", act("reopen")), button("Pin", act("pin")), link("Report", `report?runs=${run}`),
      element("a", { href: `files?run=${run}` }, "Files"), link("Print", `print?run=${run}&${printChoices()}`),
    ];
    return element("tr", { id: `run-${run}` }, ...cells.map((cell) => element("td", {}, cell)), element("td", { className: "acts" }, ...acts));
  }

  async function refresh() {
    for (const print of ["#print", "#print-now"]) $(print).href = `print?${printChoices()}`;
    const runs = await ask("runs").catch((error) => notice(true, error.message));
    const showsWins = runs?.some((run) => run.win_rate != null);
    const headings = ["", "Run", "Name", "Game", "What changed", "Games", "Turns", "Turns that score", "1st seat wins", ...(showsWins ? ["Games won"] : []), ""];
    const head = element("tr", {}, ...headings.map((text) => element("th", {}, text)));
    const none = element("p", { className: "note" }, "Nothing is kept yet. Give the design a name above, and press Keep.");
    $("#runs").replaceChildren(runs?.length ? element("table", {}, head, ...runs.map((run) => row(run, showsWins))) : none);
    $("#compare").disabled = true;
  }

  for (const choice of ["#language", "#card-size", "#backs"]) $(choice).onchange = refresh;
  $("#compare").onclick = () => open(`report?runs=${ticked()}`);
  $("#keep").onsubmit = async (event) => {
    event.preventDefault();
    const { name } = event.target.elements;
    const kept = await change("keep", { name: name.value });
    if (!kept) return;
    const play = button("Play it", () => showView("play"), { className: "link" });
    notice(false, `Kept as run ${kept.run}. `, link("Open its report", `report?runs=${kept.run}`), " · ", play, " · ", link("Print it", `print?run=${kept.run}&${printChoices()}`));
    name.value = "";
    refresh();
  };
  return refresh;
}
