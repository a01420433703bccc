// Draws a table at one moment, for replays and for the lab.
// Text from a run only ever becomes text nodes, never markup.
const number = (n) => n.toLocaleString("en");

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function drawSpreads(replay, owner, step, before) {
  return replay.spreads.flatMap(([label, seat, look], place) => {
    if (seat !== owner) return [];
    const old = [...before.spreads[place]];
    const items = step.spreads[place].map((item) => {
      const at = old.indexOf(item);
      if (at >= 0) old.splice(at, 1);
      return make("li", at < 0 && look !== "words" ? "new" : "", item);
    });
    return make("div", `spread ${look}`, make("span", "note", label), make("ul", "", ...items));
  });
}

function drawCells(replay, cells, step, before) {
  return cells.map(([name, row, column, note, isGoal]) => {
    const seat = step.pawns[name] ?? null;
    const cell = make("span", seat === null ? "" : `taken seat-${seat}`, name);
    cell.classList.toggle("goal", isGoal);
    cell.classList.toggle("new", seat !== (before.pawns[name] ?? null));
    cell.style.gridArea = `${row} / ${column}`;
    cell.title = `${name}: ${note}${seat === null ? "" : `; ${replay.players[seat]}`}`;
    return cell;
  });
}

export function drawTable(replay, cells, step, before) {
  const seats = replay.players.map((name, seat) => {
    const score = make("span", "replay-score", step.scores.length ? number(step.scores[seat]) : "");
    const heading = make("h4", "", make("span", "", name), score);
    return make("div", `replay-seat seat-${seat}`, heading, ...drawSpreads(replay, seat, step, before));
  });
  const board = make("div", "replay-board", ...drawCells(replay, cells, step, before));
  const middle = make("div", "replay-middle", ...drawSpreads(replay, null, step, before));
  return [board, middle, ...seats].filter((part) => part.hasChildNodes());
}
