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
    const spread = make("div", `spread ${look}`, make("span", "note", label), make("ul", "", ...items));
    spread.dataset.place = place;
    return spread;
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

// A seat's score, after its change since the earlier moment, if it has changed.
export function drawScore(seat, step, before) {
  if (!step.scores.length) return [];
  const change = step.scores[seat] - before.scores[seat];
  const score = make("span", "replay-score", number(step.scores[seat]));
  return change ? [make("span", "replay-change", `${change > 0 ? "+" : "−"}${number(Math.abs(change))}`), score] : [score];
}

export function drawTable(replay, cells, step, before) {
  const seats = replay.players.map((name, seat) => {
    const heading = make("h4", "", make("span", "replay-name", name), ...drawScore(seat, step, before));
    return make("div", `replay-seat seat-${seat}`, heading, ...drawSpreads(replay, seat, step, before));
  });
  const board = make("div", "replay-board", ...drawCells(replay, cells, step, before));
  const middle = make("div", "replay-middle", ...drawSpreads(replay, null, step, before));
  return [board, middle, ...seats].filter((part) => part.hasChildNodes());
}
