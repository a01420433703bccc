// A game against the computer. Choosing cards narrows the legal moves to those that use them.
import { $, ask, attempt, button, element } from "./common.js";
import { drawTable } from "./scenes.js";

let view = null, before = null, chosen = [], chances = null, showUndo = null;
const isOn = (id) => $(id).ariaPressed === "true";

// A move fits if it uses every chosen piece. A piece is [where it lies, its name]; "" is anywhere.
function fits({ touches }, pieces) {
  const left = [...touches];
  return pieces.every(([where, name]) => {
    const at = left.findIndex((each) => each[1] === name && ["", where].includes(each[0]));
    return at >= 0 && left.splice(at, 1).length;
  });
}

function showMoves() {
  const pieces = chosen.map((each) => each.piece);
  const showsAll = view.has_menu || isOn("#hint") || isOn("#chances");
  const offered = view.moves.map((move, number) => ({ ...move, number, chance: chances?.[number] }))
    .filter((move) => (pieces.length ? fits(move, pieces) : showsAll || !move.touches.length))
    .sort((a, b) => (b.chance ?? b.points) - (a.chance ?? a.points));
  $("#moves").replaceChildren(...offered.map(({ number, words, points, chance }) => {
    const figures = [points && `${points > 0 ? "+" : ""}${points}`, chance != null && `${Math.round(100 * chance)}% to win`];
    const move = button(words, () => act("move", { move: number }));
    move.append(element("span", {}, figures.filter(Boolean).join(" · ")));
    return element("li", {}, move);
  }));
  for (const cell of document.querySelectorAll("#scene .replay-board span")) {
    cell.classList.toggle("within-reach", showsAll && view.moves.some((move) => fits(move, [["board", cell.textContent]])));
  }
  const what = view.board.length && !view.has_menu ? "an atom" : "cards";
  const narrowing = view.moves.some((move) => move.touches.length) ? "; cards narrow the list" : "";
  const invitation = view.has_menu ? `Your move. Choose one${narrowing}.` : `Your move. Choose ${what}, then what to do.`;
  $("#prompt").textContent = view.outcome ?? (pieces.length && !offered.length ? "No legal move uses just those." : invitation);
  return offered;
}

function makeChoosable(node, where, name) {
  if (!view.moves.length) return;
  Object.assign(node, { tabIndex: 0, role: "button", ariaPressed: false });
  const entry = { piece: [where, name], node };
  node.onclick = async () => {
    const wasChosen = chosen.includes(entry);
    if (where === "board") for (const each of chosen.splice(0)) each.node.ariaPressed = false;
    chosen = wasChosen ? chosen.filter((each) => each !== entry) : [...chosen, entry];
    node.ariaPressed = !wasChosen;
    const isStuck = !showMoves().length && where === "board" && !wasChosen;
    if (isStuck) showHints(await ask("hint", { about: name }));
  };
  node.onkeydown = (event) => {
    if (![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    node.click();
  };
}

const showHints = (lines) => $("#hints").replaceChildren(...lines.map((line) => element("p", {}, line)));

async function show(next) {
  if (!next) return;
  const isSameGame = view && next.log.length > view.log.length && next.spreads.length === view.spreads.length;
  [before, view, chosen, chances] = [isSameGame ? view.step : next.step, next, [], null];
  $("#game").hidden = false;
  $("#aim").textContent = view.aim;
  $("#scene").replaceChildren(...drawTable(view, view.board, view.step, before));
  for (const spread of document.querySelectorAll("#scene .spread:not(.words)")) {
    const where = spread.firstChild.textContent;
    // Where finding the move is the game, a useless card must look like any other.
    const isWithinReach = !view.has_menu && !view.board.length && spread.matches(`.replay-middle .cards, .seat-${view.seat} .cards`);
    for (const card of spread.querySelectorAll("li")) {
      if (Object.hasOwn(view.values, card.textContent) && spread.matches(".cards")) card.dataset.note = view.values[card.textContent];
      // A pile of many copies is shown as counts, such as "Copper ×46".
      const names = [card.textContent, card.textContent.replace(/ ×[\d,]+$/, "")];
      const used = names.find((name) => view.moves.some((move) => fits(move, [[where, name]])));
      if (card.textContent && (used || isWithinReach)) makeChoosable(card, where, used ?? card.textContent);
      const noted = names.find((name) => Object.hasOwn(view.card_notes, name));
      if (noted) card.title = view.card_notes[noted];
    }
  }
  document.querySelectorAll("#scene .replay-board span").forEach((cell, i) => (cell.dataset.note = view.board[i][3].match(/\d+/g)?.join("/") ?? ""));
  if (!view.has_menu) for (const cell of document.querySelectorAll("#scene .replay-board span:not(.taken)")) makeChoosable(cell, "board", cell.textContent);
  $("#log").replaceChildren(...view.log.toReversed().map((line) => element("li", {}, line)));
  $("#take-back").disabled = !view.can_undo;
  showUndo();
  showHints([view.remark].filter(Boolean));
  showMoves();
  if (view.outcome) $("#sit-down button").focus();
  else await showHelp();
}

async function showHelp() {
  const asked = view;
  const lines = isOn("#hint") && !view.has_menu ? await ask("hint") : [];
  const judged = isOn("#chances") ? await ask("chances") : null;
  if (view !== asked || view.outcome) return;
  // The moves themselves are buttons already.
  showHints(view.board.length ? [] : lines.filter((line) => !/^(capture|upgrade) /.test(line)));
  chances = judged;
  showMoves();
}

const act = (what, values) => attempt(async () => show(await ask(what, values)), "The computer is getting ready, or thinking…");
const numbers = () => Object.fromEntries([...new FormData($("#take-over"))].map(([key, value]) => [key, Number(value)]));
const rival = () => $("#sit-down").elements.rival.value;

function follow(design) {
  $("#rival").hidden = design.seats === 1;
  $("#rival input").defaultValue = design.default_strategy;
  $("#rival span").textContent = design.is_cooperative ? "With" : "Against";
}

// `onChange` is called when there may be a different move to undo.
export function setUpPlay(onChange) {
  showUndo = onChange;
  for (const [form, values] of [["sit-down", () => ({})], ["take-over", numbers]]) {
    $(`#${form}`).onsubmit = (event) => {
      event.preventDefault();
      view = null;
      act(form, { ...values(), rival: rival() });
    };
  }
  $("#watch").onclick = () => {
    const { move, ...game } = numbers();
    open(`replay?${new URLSearchParams(game)}`);
  };
  $("#take-back").onclick = () => act("take-back");
  for (const id of ["#hint", "#chances"]) {
    $(id).onclick = () => {
      $(id).ariaPressed = !isOn(id);
      attempt(showHelp, "Teaching a player to judge the moves…");
    };
  }
  return {
    follow,
    open: () => view ?? ask("table").then(show),
    isShowing: () => !$("#play").hidden,
    steps: () => ({ can_undo: view?.can_undo, can_redo: false }),
    step: (back) => back && view?.can_undo && act("take-back"),
  };
}
