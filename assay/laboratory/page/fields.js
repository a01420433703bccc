// The controls that edit the design. One is made once, and the server never overwrites what is being typed.
import { $, ask, attempt, button, element, notice } from "./common.js";

const TYPING_MILLISECONDS = 90, PAUSE_MILLISECONDS = 1500;
const fields = new Map();
let queue = Promise.resolve();

export const spoken = (key) => key.replace(/[_.]/g, " ").replace(/^./, (first) => first.toUpperCase());

// Asks for a change once all that was typed has arrived. A value that was refused is given up.
export const change = (act, values, meanwhile) => attempt(() => settled().then(() => ask(act, values)), meanwhile);

async function settled() {
  for (const each of fields.values()) each.flush();
  await queue;
  for (const each of fields.values()) each.settle();
}

class Field {
  #timer = null;
  #typing = ""; // names the keystrokes of one value, which the server takes back if the value is refused
  #typedAt = 0;
  #typed;

  constructor(key, label, { choices = [], kind = "text" }) {
    const input = { menu: () => element("select", {}, ...options(choices)), switch: () => element("input", { type: "checkbox", role: "switch" }) }[kind]?.();
    Object.assign(this, { key, kind, input: input ?? element("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false }) });
    this.message = element("span", { className: "message", role: "alert", id: `message-${key}` });
    const revert = button("↺", () => this.#set(null), { className: "revert", title: "Take this edit away", tabIndex: -1 });
    this.box = element("span", { className: `field ${kind}` }, this.input, revert, this.message);
    Object.assign(this.input, { name: key, ariaLabel: label }).setAttribute("aria-describedby", this.message.id);
    if (kind === "text") this.#takeTyping();
    else this.input.onchange = () => this.#set(kind === "switch" ? String(this.input.checked) : this.input.value);
  }

  // The menu beside a field that can also be typed in.
  offer(choices) {
    if (this.kind !== "text" || this.offered === JSON.stringify(choices)) return;
    this.offered = JSON.stringify(choices);
    this.menu?.remove();
    this.menu = choices.length ? element("select", { name: `choose ${this.key}`, ariaLabel: `Choose: ${this.input.ariaLabel}` }, ...options(choices)) : null;
    if (!this.menu) return;
    Object.assign(this.menu, { value: this.value, onchange: () => this.#set(this.menu.value) });
    this.input.after(this.menu);
  }

  show(value, isEdited) {
    const isTyping = this.input === document.activeElement && this.#typed === this.input.value;
    const isNew = value !== this.value;
    this.value = value;
    if (isNew && !isTyping && this.input.ariaInvalid !== "true") this.#restore();
    if (this.menu) this.menu.value = value;
    this.box.classList.toggle("edited", isEdited);
  }

  flush() {
    if (this.#timer === null) return;
    clearTimeout(this.#timer);
    this.#timer = null;
    const text = this.input.value;
    this.#send(text.trim() ? "edit" : "give-up", text.trim() ? { key: this.key, text, typing: this.#typing } : { typing: this.#typing });
  }

  settle() {
    [this.#typed, this.#typing] = [undefined, ""];
    if (this.input.ariaInvalid === "true") this.#restore();
  }

  #takeTyping() {
    const { input } = this;
    // A value begins when the old one is typed over, or is cut back after a pause.
    input.onbeforeinput = (event) => {
      const hasPaused = event.timeStamp - this.#typedAt > PAUSE_MILLISECONDS && input.ariaInvalid !== "true";
      const isAnew = input.selectionStart !== input.selectionEnd || (hasPaused && event.inputType.startsWith("delete"));
      if (isAnew) this.flush();
      if (isAnew || !this.#typing) this.#typing = crypto.randomUUID();
      this.#typedAt = event.timeStamp;
    };
    input.oninput = () => {
      clearTimeout(this.#timer);
      [this.#typed, this.#timer] = [input.value, setTimeout(() => this.flush(), TYPING_MILLISECONDS)];
    };
    input.onblur = () => {
      this.flush();
      this.#typing = "";
      if (!input.value.trim()) this.#restore();
    };
    input.onkeydown = (event) => {
      const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Escape") this.#giveUp();
      if (event.key === "Enter") {
        this.flush();
        this.#typing = "";
        neighbour(input, event.shiftKey ? -1 : 1)?.select();
      }
      if (way && /^-?\d+$/.test(input.value)) {
        event.preventDefault();
        this.#set(String(Number(input.value) + way));
      }
    };
  }

  #set(text) {
    this.flush();
    this.settle();
    if (text !== null && this.kind === "text") this.#typed = this.input.value = text;
    this.#send("edit", { key: this.key, text });
  }

  #giveUp() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#send("give-up", { typing: this.#typing });
    this.settle();
    this.#restore();
  }

  #restore() {
    if (this.kind === "switch") this.input.checked = this.value === "true";
    else this.input.value = this.value;
    this.#refuse("");
  }

  #refuse(message) {
    [this.message.textContent, this.input.ariaInvalid] = [message, Boolean(message)];
  }

  // One request at a time, so that edits arrive in the order of typing.
  #send(act, values) {
    notice(false);
    for (const other of fields.values()) if (other !== this && other.input.ariaInvalid === "true") other.#restore();
    queue = queue.then(async () => {
      const refusal = await ask(act, values).then(() => "", (error) => error.message);
      if (refusal && this.kind !== "text") this.#restore();
      this.#refuse(refusal);
    });
  }
}

const options = (choices) => choices.map((choice) => element("option", { value: choice }, choice));

// The control for a key, which stays the same one when the page around it is drawn again.
export function field(key, label, about = {}) {
  const shape = JSON.stringify([about.kind, about.kind === "menu" && about.choices]);
  if (fields.get(key)?.shape !== shape) fields.set(key, Object.assign(new Field(key, label, about), { shape }));
  return fields.get(key).box;
}

// Shows each field's value and choices, and forgets the fields that are gone.
export function showValues(values, edited) {
  const keys = new Set(values.map(({ key }) => key));
  for (const key of fields.keys()) if (!keys.has(key)) fields.delete(key);
  for (const { key, value, choices = [] } of values) {
    fields.get(key).offer(choices);
    fields.get(key).show(value, edited.includes(key));
  }
}

// Draws a part of the page again if its shape has changed, and leaves the caret where it was.
export function redraw(selector, shape, draw) {
  const holder = $(selector), focused = document.activeElement;
  if (holder.shape === JSON.stringify(shape)) return;
  holder.shape = JSON.stringify(shape);
  holder.replaceChildren(...draw());
  if (focused.isConnected) focused.focus({ preventScroll: true });
}

// The cell below or above, as in a spreadsheet.
function neighbour(input, way) {
  const cell = input.closest("td");
  const next = cell?.closest("table").rows[cell.parentElement.rowIndex + way]?.cells[cell.cellIndex]?.querySelector("input");
  next?.focus();
  return next;
}
