// A game against the computer. Choosing pieces narrows the legal moves to those that use them.
import { $, ask, attempt, button, element } from "./common.js";
import { controlsOf, setTabStop, setUpKeys } from "./play_keys.js";
import { drawPlayTable } from "./play_table.js";
import { drawScore } from "./scenes.js";

const TYPED = "";  // the value of the list's entry for a strategy that is typed
const LONGEST_SHORT_MOVE = 32;  // letters; a phone shows short moves in two columns
let view = null, before = null, pieces = [], chosen = [], chances = null, showUndo = null, opening = null;
const isOn = (id) => $(id).ariaPressed === "true";

// A move fits if it uses every one of some pieces.
function fits(move, some) {
  const left = [...move.pieces];
  return some.every(({ place, name }) => {
    const at = left.findIndex((each) => each.name === name && each.places.includes(place));
    return at >= 0 && left.splice(at, 1).length;
  });
}

function invitation() {
  if (view.is_begun) return "Now choose the cards for it.";
  if (view.has_menu) return "Your move.";
  return view.board.length ? "Choose an atom." : "Choose some cards.";
}

function drawMove({ number, words, points, chance }, best) {
  const figures = [points && `${points > 0 ? "+" : ""}${points}`, chance != null && `${Math.round(100 * chance)}% to win`];
  // The second click of a double click would fall on a move of the next position.
  const move = button(element("span", {}, words), (event) => event.detail > 1 || act("move", { move: number }, words));
  move.append(element("b", {}, figures.filter(Boolean).join(" · ")));
  move.classList.toggle("best", chance === best);
  return element("li", {}, move);
}

function showMoves() {
  const showsAll = view.has_menu || isOn("#hint") || isOn("#chances");
  const offered = view.moves.map((move, number) => ({ ...move, number, chance: chances?.[number] }))
    .filter((move) => (chosen.length ? fits(move, chosen) : showsAll || !move.pieces.length));
  // A menu keeps the rules' order, after the moves that use no card, so that moves keep their places.
  if (view.has_menu) offered.sort((a, b) => Boolean(a.pieces.length) - Boolean(b.pieces.length));
  else offered.sort((a, b) => (b.chance ?? b.points) - (a.chance ?? a.points));
  $("#moves").classList.toggle("wordy", view.moves.some((move) => move.words.length > LONGEST_SHORT_MOVE));
  const focused = $("#moves button:focus span")?.textContent, best = chances?.reduce((a, b) => Math.max(a, b), 0) ?? null;
  $("#moves").replaceChildren(...offered.map((move) => drawMove(move, best)));
  setTabStop($("#moves"));
  if (focused) moveWorded(focused)?.focus();
  for (const piece of pieces) {
    piece.node.ariaPressed = chosen.includes(piece);
    piece.node.classList.toggle("within-reach", showsAll && view.moves.some((move) => fits(move, [piece])));
  }
  $("#prompt").textContent = view.outcome ?? (chosen.length && !offered.length ? "No legal move uses just those." : invitation());
  return offered;
}

const moveWorded = (words) => controlsOf($("#moves")).find((move) => move.firstChild.textContent === words);

function choose(piece) {
  const wasChosen = chosen.includes(piece);
  // A piece that no move could use with another takes that one's place.
  const isAlone = piece.place === "board" || (view.has_menu && !view.moves.some((move) => fits(move, [...chosen, piece])));
  chosen = wasChosen ? chosen.filter((each) => each !== piece) : [...(isAlone ? [] : chosen), piece];
  const isStuck = !showMoves().length && !wasChosen;
  if (piece.place !== "board") return;
  showHints([]);
  if (isStuck) attempt(async () => showHints(await askAtPosition("hint", { about: piece.name })));
}

const showHints = (lines) => $("#hints").replaceChildren(...lines.map((line) => element("p", {}, line)));

// A line of the log is a move, and then any remarks, each as "  [remark]".
function drawLogLine(line) {
  const [move, ...remarks] = line.split("  [");
  return element("li", {}, move, ...remarks.map((remark) => element("span", { className: "remark" }, ` ${remark.replace(/]$/, "")}`)));
}

function showStory() {
  const news = view.log.slice(view.news_from);
  $("#since h3").textContent = !news.length ? "" : view.news_from || view.has_moves_to_lose || view.outcome ? "Since your last move" : "So far";
  $("#news").replaceChildren(...news.map(drawLogLine));
  $("#log").replaceChildren(...view.log.toReversed().map(drawLogLine));
  $("#earlier").hidden = view.log.length === news.length;
  const scores = view.step.scores.map((_, seat) => element("span", { className: `seat-${seat}` }, `${view.players[seat]}:`, ...drawScore(seat, view.step, before)));
  $("#play-scores").replaceChildren(...scores);
}

// The step on screen, laid out as the next view's is. At a game's end, hidden piles are turned up.
function stepBefore(next) {
  const shown = new Map(view.spreads.map((spread, place) => [String(spread), view.step.spreads[place]]));
  return { ...view.step, spreads: next.spreads.map((spread, place) => shown.get(String(spread)) ?? next.step.spreads[place]) };
}

// `followsMove` tells that the view comes of a move, so that what is new in it can be marked.
function show(next, followsMove = false) {
  [$("#game").hidden, $("#no-game").hidden] = [!next, Boolean(next)];
  if (!followsMove) before = next?.step;
  else if (!next.is_begun) before = stepBefore(next);
  [view, chosen, chances] = [next, [], null];
  showUndo();
  if (!view) return;
  $("#game").dataset.position = view.position;
  const table = drawPlayTable(view, before);
  pieces = table.pieces;
  for (const piece of pieces) piece.node.onclick = () => choose(piece);
  $("#scene").replaceChildren(...table.parts);
  setTabStop($("#scene"), (pieces.find(({ node }) => node.closest(".own")) ?? pieces[0])?.node);
  $("#aim").replaceChildren(element("b", {}, `${view.title}. `), view.aim);
  $("#how-to-play div").replaceChildren(...view.rules.map((paragraph) => element("p", {}, paragraph)));
  const unstored = view.is_unstored && "This game is not stored yet, but the lab is keeping it.";
  $("#play-remark").textContent = [unstored, view.remark, view.saving_fault].filter(Boolean).join(" ");
  $("#play-remark").classList.toggle("warning", view.is_unstored || Boolean(view.saving_fault));
  $("#game").classList.toggle("over", Boolean(view.outcome));
  $("#store-game").hidden = !view.is_unstored;
  $("#again").hidden = !view.outcome || view.is_unstored;
  $("#take-back").hidden = $("#chances").hidden = Boolean(view.outcome);
  $("#hint").hidden = Boolean(view.outcome) || (view.has_menu && !view.is_begun);
  $("#take-back").disabled = !view.can_undo;
  showHints([]);
  showStory();
  showMoves();
  $("#moves").scrollTop = $("#since").scrollTop = 0;
}

// Puts the keyboard where the next move begins: on the move last made, if it is offered again.
function focusNext(words) {
  const isMenu = view.has_menu || !pieces.length;
  const start = isMenu ? moveWorded(words) ?? $("#moves button") : $("#scene [tabindex='0']");
  (start ?? $("#prompt")).focus({ preventScroll: !isMenu });
  // On a small screen, the cards that a menu's moves use may be out of sight.
  if (view.has_menu) $("#scene [aria-pressed][tabindex='0']")?.closest(".spread").scrollIntoView({ block: "nearest" });
}

async function showHelp() {
  if (view.outcome) return;
  const lines = isOn("#hint") && !view.has_menu && !view.board.length ? await askAtPosition("hint") : [];
  chances = isOn("#chances") ? await askAtPosition("chances") : null;
  // The moves themselves are buttons already.
  showHints(lines.filter((line) => !/^(capture|upgrade) /.test(line)));
  showMoves();
}

// Asks about the position on screen. If that is refused because the game has moved on, shows it.
async function askAtPosition(what, values = {}) {
  try {
    return await ask(what, { ...values, position: view?.position ?? "" });
  } catch (refusal) {
    await catchUp().catch(() => {});
    throw refusal;
  }
}

async function catchUp() {
  const present = await ask("table");
  if (present?.position !== view?.position) show(present);
}

function act(what, values, words) {
  return attempt(async () => {
    const next = await askAtPosition(what, values);
    // Chances mark a game, so each game has to ask for them.
    if (what === "sit-down" || what === "take-over") [$("#chances").ariaPressed, $("#stored-game").open] = [false, false];
    show(next, what === "move");
    focusNext(words);
    await showHelp();
  }, what === "move" ? "The computer is thinking…" : "The computer is getting ready…");
}

function isGivenUp() {
  const dialog = $("#give-up");
  $("#give-up-words").textContent = view.is_unstored ? "This game is not stored yet. If you start another, it is lost." : "This game is not finished. If you start another, it is lost.";
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function start(what, values = {}) {
  const { listed, typed } = $("#sit-down").elements;
  await opening;  // which may bring a game from before a restart
  if (view?.has_moves_to_lose && !(await isGivenUp())) return;
  act(what, { ...values, rival: listed.value === TYPED ? typed.value : listed.value });
}

const storedGame = () => Object.fromEntries([...new FormData($("#take-over"))].map(([key, value]) => [key, Number(value)]));

function follow(design) {
  const { listed } = $("#sit-down").elements, names = design.strategies;
  $("#rival").hidden = design.seats === 1;
  $("#rival label span").textContent = design.is_cooperative ? "With" : "Against";
  if (String([...listed.options].map((option) => option.value)) === String([...names, TYPED])) return;
  const wanted = listed.options.length ? listed.value : sessionStorage.rival;
  listed.replaceChildren(...names.map((name) => new Option(name, name)), new Option("Type a name…", TYPED));
  listed.value = [...names, TYPED].includes(wanted) ? wanted : design.default_strategy;
  showTyping();
}

function showTyping() {
  const { listed, typed } = $("#sit-down").elements;
  typed.hidden = listed.value !== TYPED;
  sessionStorage.rival = listed.value;
}

// `onChange` is called when there may be a different move to undo.
export function setUpPlay(onChange) {
  showUndo = onChange;
  for (const [form, values] of [["sit-down", () => ({})], ["take-over", storedGame]]) {
    $(`#${form}`).onsubmit = (event) => {
      event.preventDefault();
      start(form, values());
    };
  }
  $("#sit-down").elements.listed.onchange = showTyping;
  $("#watch").onclick = () => {
    const { move, ...game } = storedGame();
    open(`replay?${new URLSearchParams(game)}`);
  };
  $("#again").onclick = (event) => event.detail > 1 || start("sit-down");
  for (const id of ["take-back", "store-game"]) $(`#${id}`).onclick = (event) => event.detail > 1 || act(id);
  for (const id of ["#hint", "#chances"]) {
    $(id).onclick = (event) => event.detail > 1 || attempt(() => {
      $(id).ariaPressed = !isOn(id);
      return showHelp();
    }, "Teaching a player to judge the moves…");
  }
  for (const id of ["#scene", "#moves"]) setUpKeys($(id));
  $("#game").addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    chosen = [];
    showMoves();
  });
  return {
    follow,
    open: () => (opening = attempt(catchUp, "The computer is getting ready…")),
    isShowing: () => !$("#play").hidden,
    steps: () => ({ can_undo: view?.can_undo, can_redo: false }),
    step: (back) => back && view?.can_undo && act("take-back"),
  };
}
