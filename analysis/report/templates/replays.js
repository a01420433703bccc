// This follows scenes.js, in one script.
const { boards, replays } = JSON.parse(document.getElementById("replays").textContent);
const articles = [...document.querySelectorAll(".replay")];
const KEYS = { ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last" };

function shape(svg, tag, attributes) {
  const element = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return svg.appendChild(element);
}

// A stored step holds only what it changes.
function unpack(steps) {
  let spreads = {}, pawns = {};
  return steps.map(([move, turn, seat, words, scores, newSpreads, newPawns, choices]) => {
    spreads = { ...spreads, ...newSpreads };
    pawns = { ...pawns, ...newPawns };
    return { move, turn, seat, words, scores, spreads, pawns, choices };
  });
}

// Draws the score chart, and gives the line that marks the step shown.
function drawRace(article, { race, players }) {
  const svg = article.querySelector(".replay-scores");
  const moves = race.at(-1)[0];
  const scores = race.flatMap((row) => row.slice(1));
  const [bottom, top] = [Math.min(0, ...scores), Math.max(1, ...scores)];
  const depth = (score) => 1 - (score - bottom) / (top - bottom);
  players.forEach((_, seat) => {
    const points = race.map((row) => `${row[0] / moves},${depth(row[seat + 1])}`).join(" ");
    shape(svg, "polyline", { points, class: `seat-${seat}` });
  });
  article.querySelector(".replay-top").textContent = `Score, from ${number(bottom)} to ${number(top)}`;
  return shape(svg, "line", { y1: 0, y2: 1 });
}

function drawChances(svg, steps, { players, fair }) {
  players.forEach((_, seat) => {
    const chance = (step) => step.choices.find(([, , isMade]) => isMade)[1] / 100;
    const own = steps.filter((step) => step.seat === seat);
    const points = own.map((step) => `${step.move / steps.at(-1).move},${1 - chance(step)}`);
    shape(svg, "polyline", { points: points.join(" "), class: `seat-${seat}` });
  });
  if (fair) shape(svg, "line", { x1: 0, x2: 1, y1: 1 - fair, y2: 1 - fair });
  return shape(svg, "line", { y1: 0, y2: 1 });
}

function drawChoice([words, chance, isMade]) {
  const item = make("li", isMade ? "made" : "", make("span", "", `${chance}%`), words);
  item.style.setProperty("--chance", `${chance}%`);
  return item;
}

function listMoves(article, steps) {
  const items = steps.slice(1).map(({ move, words }) => Object.assign(make("li", "", words), { value: move }));
  article.querySelector(".replay-moves ol").append(...items);
  const shown = steps.at(-2).move, moves = steps.at(-1).move;
  const note = article.querySelector(".replay-cut");
  note.hidden = shown === moves - 1;
  note.textContent = `This long game is cut short: after move ${number(shown)} the steps jump to move ${number(moves)}, its last. Add --steps to the command below to see them all.`;
}

// Draws a replay, and gives the function that its buttons and the keys call.
function mount(article, replay) {
  const find = (selector) => article.querySelector(selector);
  const steps = unpack(replay.steps), last = steps.length - 1, moves = steps[last].move;
  const slider = find("input"), cursors = [];
  find(".replay-legend").append(...replay.players.map((name, seat) => make("span", `seat-${seat}`, name)));
  if (find(".replay-scores")) cursors.push(drawRace(article, replay));
  if (find(".replay-chances")) cursors.push(drawChances(find(".replay-chances"), steps, replay));
  const target = (way) => {
    const at = slider.valueAsNumber;
    return { first: 0, back: Math.max(at - 1, 0), next: Math.min(at + 1, last), last }[way];
  };

  function show(at) {
    const step = steps[at];
    slider.value = at;
    for (const end of ["x1", "x2"]) for (const each of cursors) each.setAttribute(end, step.move / moves);
    find(".replay-choices")?.replaceChildren(...step.choices.map(drawChoice));
    const turn = step.turn ? `turn ${number(step.turn)}` : "before the first turn";
    find(".replay-when").textContent = at ? `Move ${number(step.move)} of ${number(moves)}, ${turn}` : "The start";
    find(".replay-words").textContent = step.words;
    find(".replay-caption").className = `replay-caption seat-${step.seat}`;
    find(".replay-table").replaceChildren(...drawTable(replay, boards[replay.board], step, steps[Math.max(at - 1, 0)]));
    for (const button of buttons) button.ariaDisabled = target(button.dataset.go) === at;
  }

  const buttons = article.querySelectorAll("[data-go]");
  const go = (way) => show(target(way));
  for (const button of buttons) button.addEventListener("click", () => go(button.dataset.go));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  find(".replay-race").addEventListener("click", (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const move = Math.min(Math.round((moves * (event.clientX - left)) / width), moves);
    show(steps.findIndex((step) => step.move >= move));
  });
  slider.max = last;
  listMoves(article, steps);
  show(0);
  return go;
}

const steppers = articles.map((article, i) => mount(article, replays[i]));
const tabs = [...document.querySelectorAll("[data-replay]")];
const standsAlone = document.body.classList.contains("replay-page");
let chosen = 0;

for (const tab of tabs) {
  tab.addEventListener("click", () => {
    chosen = Number(tab.dataset.replay);
    tabs.forEach((each, i) => (each.ariaPressed = i === chosen));
    articles.forEach((each, i) => each.classList.toggle("chosen", i === chosen));
  });
}

// In a report the keys belong to the page until the reader has clicked among the games.
(standsAlone ? document : document.querySelector(".replays")).addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  steppers[chosen](KEYS[event.key]);
});

if (standsAlone) for (const list of document.querySelectorAll(".replay-moves")) list.open = true;
