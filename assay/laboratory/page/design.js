// The design in hand: its options, its cards, and who plays.
import { $, element } from "./common.js";
import { showCardFigures, showSheets } from "./cards.js";
import { field, redraw, showValues, spoken } from "./fields.js";

function optionRow(option) {
  const name = spoken(option.key), id = `option-${option.key}`, box = field(option.key, name, option);
  box.firstChild.id = id;
  return element("div", { className: "option" }, element("label", { htmlFor: id }, name), box, element("span", { className: "note" }, option.help));
}

export function showDesign(state) {
  const { design } = state, rare = design.options.filter((each) => each.is_rare);
  for (const [selector, options] of [["#usual", design.options.filter((each) => !each.is_rare)], ["#rare div", rare]]) {
    const shape = options.map(({ key, help, kind, choices }) => [key, help, kind, kind === "menu" && choices]);
    redraw(selector, shape, () => options.map(optionRow));
  }
  const edited = rare.filter(({ key }) => design.edited.includes(key)).length;
  $("#rare summary").textContent = `More rules (${rare.length}${edited ? `, with ${edited} edited` : ""})`;
  $("#editor").classList.toggle("wide", design.is_own_game);
  showSheets(state);

  const setup = ["players", "games", "seed"].map((name) => ({ name, key: `@${name}`, value: design[name].toLocaleString("en", { useGrouping: name === "games" }) }));
  setup[0].choices = design.line_ups;
  redraw("#setup", "", () => setup.map(({ name, key }) => element("label", {}, `${spoken(name)} `, field(key, spoken(name)))));
  redraw("#strategies", design.strategies, () => design.strategies.map((value) => element("option", { value })));
  const cells = design.sheets.flatMap((sheet) => sheet.rows.flatMap((row) => row.cells)).filter(({ key }) => key);
  showValues([...design.options, ...cells, ...setup], design.edited);
  showCardFigures(state);

  const notes = [...design.notes, ...state.notes];
  $("#notes").hidden = !notes.length;
  redraw("#notes ul", notes, () => notes.map((text) => element("li", {}, text)));
}
