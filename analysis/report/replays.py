"""Replays of games, packed small for the page's viewer. `assay` plays them; nothing here does."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sim.model.scenes import Cell, Scene

MOST_CHART_POINTS = 100
# The most bytes for the steps of all a report's replays together.
REPORT_BYTES = 90_000
# Replays that list the mover's choices get this many times the room.
WITH_CHOICES = 4


@dataclass(frozen=True)
class RatedMove:
    """A legal move, with the mover's chance of winning after it."""

    words: str
    chance: float
    is_made: bool


@dataclass(frozen=True)
class ReplayStep:
    """The position after one move of a replay. Move 0 is the deal."""

    move: int
    turn: int
    seat: int | None
    words: str
    scene: Scene
    scores: Sequence[int]
    choices: Sequence[RatedMove] = ()  # that the mover had, if a trained player judged them


@dataclass(frozen=True)
class ReplayData:
    """One game, as the page's viewer steps through it."""

    title: str
    note: str
    group: str  # replays of one group are of the same variant
    result: str
    command: str  # that replays it
    players: Sequence[str]  # by seat
    board: Sequence[Cell]
    scores: Sequence[Sequence[int]]  # after the deal and after every move, by seat; or none
    fair_chance: float | None  # of winning, for one side of an even game
    frames: Sequence[ReplayStep]  # from the deal on, perhaps with a gap before the last


@dataclass(frozen=True)
class ReplaySet:
    """The replays on one page, with a note on how they were chosen or why there are none."""

    replays: Sequence[ReplayData]
    note: str
    most_bytes: int | None = REPORT_BYTES

    def as_data(self) -> dict[str, Any]:
        """The JSON that `replays.js` reads."""
        boards = list(dict.fromkeys(tuple(replay.board) for replay in self.replays))
        room = self.most_bytes and self.most_bytes // len(self.replays)
        if room and any(replay.frames[-1].choices for replay in self.replays):
            room *= WITH_CHOICES
        return {
            "boards": [
                [[cell.name, cell.row, cell.column, cell.note, cell.is_goal] for cell in board]
                for board in boards
            ],
            "replays": [
                {
                    "players": replay.players,
                    "board": boards.index(tuple(replay.board)),
                    "spreads": [[s.label, s.seat, s.look] for s in replay.frames[0].scene.spreads],
                    "fair": replay.fair_chance,
                    "race": _thinned(replay.scores),
                    "steps": list(_changes(_cut_to_fit(replay.frames, room))),
                }
                for replay in self.replays
            ],
        }


def _thinned(scores: Sequence[Sequence[int]]) -> list[list[int]]:
    """Rows of a move's number and the scores after it, for about `MOST_CHART_POINTS` moves."""
    last = len(scores) - 1
    moves = [*range(0, last, -(-last // MOST_CHART_POINTS)), last]
    return [[move, *scores[move]] for move in moves]


def _cut_to_fit(frames: Sequence[ReplayStep], room: int | None) -> Sequence[ReplayStep]:
    """As many frames from the start as there is room for, and the last."""
    if room is not None:
        for kept, step in enumerate(_changes(frames)):
            room -= len(json.dumps(step, ensure_ascii=False, separators=(",", ":")).encode())
            if room < 0 and kept:
                return [*frames[:kept], frames[-1]]
    return frames


def _changes(frames: Sequence[ReplayStep]) -> Iterator[list[Any]]:
    """Each frame, with only those spreads and pawns that differ from the frame before."""
    before: Scene | None = None
    for frame in frames:
        scene = frame.scene
        spreads = {
            place: spread.items
            for place, spread in enumerate(scene.spreads)
            if before is None or spread != before.spreads[place]
        }
        old_pawns = before.pawns if before else {}
        pawns = {
            cell: scene.pawns.get(cell)
            for cell in {**old_pawns, **scene.pawns}
            if scene.pawns.get(cell) != old_pawns.get(cell)
        }
        choices = [[c.words, round(100 * c.chance), int(c.is_made)] for c in frame.choices]
        when = [frame.move, frame.turn, frame.seat]
        yield [*when, frame.words, frame.scores, spreads, pawns, choices]
        before = scene
