// The options and the cards. A field is made once, and the server never overwrites what is being typed.
import { $, ask, button, element } from "./common.js";

const TYPING_MILLISECONDS = 90;
const fields = new Map();
let shape = "", queue = Promise.resolve();

function field(key, label, { choices = [], is_menu: isMenu, is_number: isNumber } = {}) {
  const options = choices.map((choice) => element("option", { value: choice }, choice));
  const input = isMenu ? element("select", {}, ...options) : element("input", { autocomplete: "off", spellcheck: false });
  const message = element("span", { className: "message", role: "alert", id: `message-${key}` });
  const undo = button("↺", () => send(null), { className: "revert", title: "Take this edit away", tabIndex: -1 });
  const box = element("span", { className: "field" }, input, undo, message);
  const entry = { input, box, message, unsent: 0 };
  Object.assign(input, { name: key, ariaLabel: label });
  input.setAttribute("aria-describedby", message.id);
  if (!isMenu && choices.length) {
    box.append(element("datalist", { id: `choices-${key}` }, ...options));
    input.setAttribute("list", `choices-${key}`);
    // A list of suggestions shows only what matches the text, so a click empties the field.
    input.onpointerdown = () => {
      if (input !== document.activeElement && !isNumber) Object.assign(input, { placeholder: input.value, value: "" });
    };
  }

  // One request at a time, so that edits arrive in the order of typing.
  function send(text) {
    entry.unsent += 1;
    if (text === null) input.blur();
    queue = queue.then(async () => {
      const refusal = await ask("edit", { key, text }).then(() => "", (error) => error.message);
      message.textContent = refusal;
      input.ariaInvalid = Boolean(refusal);
      entry.unsent -= 1;
    });
  }
  let timer;
  input.oninput = () => {
    clearTimeout(timer);
    entry.typed = input.value;
    if (input.value.trim()) timer = setTimeout(() => send(input.value), TYPING_MILLISECONDS);
  };
  input.onblur = () => {
    if (!input.value.trim()) giveUp();
  };
  function giveUp() {
    clearTimeout(timer);
    Object.assign(input, { value: entry.value, ariaInvalid: false });
    message.textContent = "";
  }
  input.onkeydown = (event) => {
    const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.key === "Escape") giveUp();
    if (event.key === "Enter") neighbour(input, event.shiftKey ? -1 : 1)?.select();
    if (way && isNumber && /^-?\d+$/.test(input.value)) {
      event.preventDefault();
      input.value = Number(input.value) + way;
      input.oninput();
    }
  };
  fields.set(key, entry);
  return box;
}

// The cell below or above, as in a spreadsheet.
function neighbour(input, way) {
  const cell = input.closest("td");
  const next = cell?.closest("table").rows[cell.parentElement.rowIndex + way]?.cells[cell.cellIndex]?.querySelector("input");
  next?.focus();
  return next;
}

const spoken = (key) => key.replace(/[_.]/g, " ").replace(/^./, (first) => first.toUpperCase());

function optionRow(option) {
  const help = element("span", { className: "note" }, option.help);
  return element("label", { className: "option" }, element("span", {}, spoken(option.key)), field(option.key, spoken(option.key), option), help);
}

function sheetTable({ name, columns, rows }) {
  const row = ({ name, cells }) =>
    element("tr", {}, element("th", { scope: "row" }, name), ...cells.map(({ key, value }, i) =>
      element("td", {}, key ? field(key, `${name}, ${columns[i + 1]}`, { is_number: true }) : value)));
  const head = element("tr", {}, ...columns.map((column) => element("th", {}, spoken(column))));
  return [element("h2", {}, spoken(name)), element("table", {}, head, ...rows.map(row))];
}

function build(design) {
  const focused = document.activeElement?.name, caret = document.activeElement?.selectionStart;
  fields.clear();
  $("#options div").replaceChildren(...design.options.map(optionRow));
  $("#sheets").replaceChildren(...design.sheets.flatMap(sheetTable));
  $("#sheets").hidden = !design.sheets.length;
  $("#strategies").replaceChildren(...design.strategies.map((value) => element("option", { value })));
  const players = { choices: [...new Set([...design.strategies, design.players])], is_menu: true };
  $("#setup").replaceChildren(
    element("label", {}, "Players ", field("@players", "Players", { ...players, is_menu: false })),
    element("label", {}, "Games ", field("@games", "Games")),
    element("label", {}, "Seed ", field("@seed", "Seed", { is_number: true })),
  );
  return () => {
    const again = fields.get(focused)?.input;
    again?.focus();
    if (caret != null) again?.setSelectionRange?.(caret, caret);
  };
}

export function showDesign(design) {
  const cells = design.sheets.flatMap((sheet) => sheet.rows.flatMap((row) => row.cells));
  const newShape = JSON.stringify([
    design.options.map(({ key, choices }) => [key, choices]),
    design.sheets.map(({ rows }) => rows.map(({ name, cells }) => [name, cells.map(({ key, value }) => key ?? value)])),
  ]);
  const refocus = newShape === shape ? () => {} : build(design);
  shape = newShape;
  const setup = ["players", "games", "seed"].map((name) => ({ key: `@${name}`, value: String(design[name]) }));
  for (const { key, value } of [...design.options, ...cells, ...setup]) {
    const entry = fields.get(key);
    if (!entry) continue;
    const isTyping = entry.input === document.activeElement && entry.typed === entry.input.value;
    if (value !== entry.value && !(isTyping && entry.value !== undefined)) {
      Object.assign(entry.input, { value, ariaInvalid: false });
      entry.message.textContent = "";
    }
    entry.value = value;
    entry.box.classList.toggle("edited", design.edited.includes(key));
  }
  refocus();
}

// After an undo or a reopening, what was typed is no longer the design.
export function forgetTyping() {
  for (const entry of fields.values()) entry.typed = undefined;
  return queue;
}
