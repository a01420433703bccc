// The sheets of cards: their cells, what the games show of each card, and the form for a new one.
import { $, ask, button, element } from "./common.js";
import { change, field, redraw, spoken } from "./fields.js";

const FIGURES = ["taken", "denied", "forced"];
const MEANING = "Taken: how often players choose the card when it is offered. Denied and Forced: the change in the chance of winning, in points, for a player who may not, and for one who must at the first chance.";

async function openForm(sheet, like, replaced = null) {
  const cells = await change("card-form", { sheet, like });
  if (!cells) return;
  const form = $("#card form"), [name] = cells;
  if (like && !replaced) name.text = "";
  $("#card h2").textContent = replaced ? `Change ${replaced}` : like ? `A new card like ${like}` : "A new card";
  $("#card .primary").textContent = replaced ? "Change it" : "Add it";
  $("#card .message").textContent = "";
  const inputs = cells.map(({ text }) => element(text.length > 24 || text.includes("\n") ? "textarea" : "input", { value: text, autocomplete: "off" }));
  $("#card-cells").replaceChildren(...cells.map(({ heading }, i) => element("label", {}, spoken(heading), inputs[i])));
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await ask("add-card", { sheet, replaced, cells: Object.fromEntries(cells.map(({ key }, i) => [key, inputs[i].value])) });
      $("#card").close();
    } catch (error) {
      $("#card .message").textContent = error.message;
    }
  };
  $("#card-cancel").onclick = () => $("#card").close();
  $("#card").showModal();
}

function sheetTable({ name: sheet, columns, rows, takes_rows: takesRows, removed }) {
  const act = (what, card, onclick) => button("", onclick, { className: `icon ${what.toLowerCase()}`, title: `${what} ${card}`, ariaLabel: `${what} ${card}` });
  function row({ name, is_new: isNew, cells }) {
    const title = isNew ? button(name, () => openForm(sheet, name, name), { className: "link", title: "Change this new card's name or texts" }) : name;
    const made = element("tr", { className: isNew ? "new" : "" },
      element("th", { scope: "row" }, title, element("span", { className: "marks" })),
      ...cells.map(({ key, value }, i) => element("td", { className: key ? "" : "words", title: key ? "" : value }, key ? field(key, `${name}, ${columns[i + 1]}`) : value)),
      ...FIGURES.map((figure) => element("td", { className: `figure ${figure}` })),
      takesRows && element("td", { className: "acts" }, act("Copy", name, () => openForm(sheet, name)), act("Remove", name, () => change("remove-card", { sheet, card: name }))));
    made.dataset.card = name;
    return made;
  }
  const heading = (text, className = "") => element("th", { scope: "col", className }, spoken(text));
  const head = element("tr", {}, ...columns.map((name) => heading(name)), ...FIGURES.map((name) => heading(name, "figure")), takesRows && element("td"));
  const putBack = (card) => element("span", {}, element("s", {}, card), " ", button("Put back", () => change("put-back", { sheet, card }), { ariaLabel: `Put back ${card}` }));
  return element("div", { className: "sheet" },
    element("h2", {}, spoken(sheet), " ", takesRows && button("Add a card", () => openForm(sheet, null))),
    element("div", { className: "rows" }, element("table", {}, head, ...rows.map(row))),
    removed.length > 0 && element("p", { className: "removed" }, ...removed.map(putBack)),
    element("p", { className: "note figure meaning" }));
}

function showFigures(sheet, { cards, are_cards_current: areCurrent }) {
  const rows = [...sheet.querySelectorAll("[data-card]")];
  const own = (table, card) => (table && Object.hasOwn(table, card) ? table[card] : undefined);
  sheet.classList.toggle("tested", rows.some((row) => own(cards?.rows, row.dataset.card)));
  sheet.classList.toggle("earlier", !areCurrent);
  sheet.querySelector(".meaning").textContent = (areCurrent ? "" : "These figures and marks are from before your last edit, until the cards are tested again. ") + MEANING;
  for (const row of rows) {
    const figures = own(cards?.rows, row.dataset.card), marks = own(cards?.marks, row.dataset.card) ?? [];
    row.querySelector(".marks").replaceChildren(...marks.map((mark) => element("span", { className: "chip" }, mark)));
    for (const name of FIGURES) {
      const [short, inFull] = figures?.[name] ?? [], [was] = figures?.pinned?.[name] ?? [];
      const before = was && areCurrent && row.querySelector(".edited, .chip") && element("small", {}, `was ${was}`);
      Object.assign(row.querySelector(`.${name}`), { title: short ? `${spoken(figures.move)}: ${inFull}` : "" }).replaceChildren(short ?? "", before || "");
    }
  }
}

export function showSheets({ design: { sheets } }) {
  $("#sheets").hidden = !sheets.length;
  const shape = sheets.map(({ rows, ...rest }) => [rest, rows.map(({ cells, ...row }) => [row, cells.map(({ key, value }) => key ?? value)])]);
  redraw("#sheets", shape, () => sheets.map(sheetTable));
}

export function showCardFigures(state) {
  for (const sheet of $("#sheets").children) showFigures(sheet, state);
}
