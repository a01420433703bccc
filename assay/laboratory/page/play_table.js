// Draws the Play screen's table: the scene of a replay, with faces on its cards and pieces to click.
import { element } from "./common.js";
import { drawTable } from "./scenes.js";

const MOST_FACES = 6;  // a larger pile that no move uses shows only its cards' names
const COLOURS = ["#3b4a5a", "#c0392b", "#a85f00", "#117733", "#0b5c94", "#aa4499", "#1b7f8c"];
const opened = new Set();  // the piles that show their faces because they were clicked, or used

// A card's colour follows the first column that sorts the deck into a few kinds, such as suits.
function coloursOf(cards) {
  const kindOf = (card, column) => card.lines.find(([heading]) => heading === column)?.[1];
  for (const [column] of cards[0]?.lines.filter(([heading, , isParagraph]) => heading && !isParagraph) ?? []) {
    const kinds = [...new Set(cards.map((card) => kindOf(card, column)))];
    const areWords = kinds.every((kind) => /^\p{L}/u.test(kind ?? ""));
    if (areWords && kinds.length > 1 && kinds.length <= COLOURS.length) return (card) => COLOURS[kinds.indexOf(kindOf(card, column))];
  }
  return () => "";
}

function drawLine([heading, text, isParagraph]) {
  if (isParagraph) return element("span", { className: "card-text", title: heading }, text);
  return element("span", { className: "card-line" }, heading && element("span", {}, `${heading} `), element("b", {}, text));
}

// Puts a card's face on an item, and gives the name by which moves know it.
function drawFace(item, label, cards, colourOf) {
  const text = item.textContent, pile = label.toLowerCase();
  const named = (name) => cards.find((card) => card.name === name && card.pile === pile) ?? cards.find((card) => card.name === name);
  const card = named(text) ?? named(text.replace(/ ×[\d,]+$/, ""));
  if (!card) {
    item.classList.toggle("aside", /^\(.*\)$/.test(text));  // such as "(Oak on top)"
    return text;
  }
  const lines = card.lines.filter(([, words]) => words.toLowerCase() !== pile), count = text.slice(card.name.length);
  const name = element("span", { className: "card-name" }, card.name, count && element("small", {}, count));
  item.replaceChildren(name, ...lines.map(drawLine));
  item.title = lines.map(([heading, words]) => (heading ? `${heading}: ${words}` : words)).join("\n");
  item.classList.toggle("wordy", lines.some(([, , isParagraph]) => isParagraph));
  item.style.setProperty("--kind", colourOf(card));
  return card.name;
}

// Shows only the names of a pile's cards, until it is clicked.
function fold(spread, key) {
  const label = spread.firstChild;
  const show = () => {
    label.ariaExpanded = opened.has(key);
    spread.classList.toggle("folded", !opened.has(key));
  };
  Object.assign(label, { role: "button", title: "Show or hide what is on these cards" });
  spread.onclick = () => {
    if (!opened.delete(key)) opened.add(key);
    show();
  };
  show();
}

// Gives the table's parts, and its pieces that can be chosen, each as { place, name, node }.
export function drawPlayTable(view, before) {
  const table = element("div", {}, ...drawTable(view, view.board, view.step, before));
  const used = view.moves.flatMap((move) => move.pieces), colourOf = coloursOf(view.cards), pieces = [];
  const isUsed = (place, name) => used.some((piece) => piece.name === name && piece.places.includes(place));

  table.querySelectorAll(".replay-seat").forEach((part, seat) => {
    const role = seat === view.seat ? "you" : view.partners.includes(seat) ? "your partner" : "";
    if (role) part.querySelector(".replay-name").append(element("small", {}, ` (${role})`));
    part.classList.toggle("own", seat === view.seat);
  });
  let isCrowded = false;  // whether a large pile in the middle shows its faces
  for (const spread of table.querySelectorAll(".spread:not(.words)")) {
    const place = Number(spread.dataset.place), [label, owner, look] = view.spreads[place];
    const isHand = owner === view.seat && view.spreads.findIndex((each) => each[1] === owner && each[2] === "cards") === place;
    // Where finding the move is the game, a useless card must look like any other.
    const isAllOpen = !view.has_menu && !view.board.length && view.moves.length && look === "cards" && [null, view.seat].includes(owner);
    const items = [...spread.querySelectorAll("li:not(:empty)")];
    for (const node of items) {
      const name = look === "cards" ? drawFace(node, label, view.cards, colourOf) : node.textContent;
      if (isAllOpen || isUsed(place, name)) pieces.push({ place, name, node });
    }
    const key = `${owner} ${label}`, isInUse = pieces.some((piece) => piece.place === place);
    const staysOpen = isHand || isInUse || (owner === null && items.length <= MOST_FACES && !isCrowded);
    if (isInUse) opened.add(key);
    isCrowded ||= owner === null && items.length > MOST_FACES && opened.has(key);
    if (!staysOpen && spread.querySelector(".card-line, .card-text")) fold(spread, key);
    spread.classList.toggle("faces", look === "cards" && items.length > 0);
  }
  table.querySelectorAll(".replay-board > span").forEach((node, i) => {
    const [name, , , note] = view.board[i];
    node.dataset.note = note.match(/\d+/g)?.join("/") ?? "";
    if (!view.has_menu && view.moves.length && !node.matches(".taken")) pieces.push({ place: "board", name, node });
  });
  for (const { name, node } of pieces) {
    Object.assign(node, { role: "button", ariaPressed: false }).dataset.name = name;
  }
  table.querySelector(".replay-board")?.classList.toggle("idle", view.is_begun);
  return { parts: [...table.children], pieces };
}
