"""Moves, results and the table as text, for the terminal and for a page's captions."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sim.model.game import Game, Variant
from sim.model.scenes import Cell, Scene, Spread
from sim.play.stepper import Decision
from sim.words import counted, listing

CELL_WIDTH = 3
TAKEN_CELL = "·"


def say_rules(variant: Variant) -> str:
    options = variant.game.options
    changed = [
        options.phrase(name, value)
        for name, value in variant.rules.items()
        if name != "seats" and value != options.model_fields[name].default
    ]
    return listing(changed) or "the default rules"


def say_decision(game: Game, made: Decision, names: Sequence[str]) -> str:
    points = f"  +{made.told['points']}" if made.told.get("points") else ""
    return f"{names[made.seat]} {game.say_move(made.told)}{points}"


def say_outcome(game: Game, outcome: Mapping[str, Any], names: Sequence[str]) -> str:
    winner, turns = outcome["winner"], counted(outcome["turns"], "turn")
    undecided = "No single winner" if outcome["ending"] == game.endings[-1] else "Draw"
    result = undecided if winner is None else f"{names[winner]} wins"
    scores = listing(f"{score:,}" for score in outcome["scores"])
    return f"{result} after {turns} (ending: {outcome['ending']}). Scores: {scores}."


def scene_lines(
    scene: Scene,
    board: Sequence[Cell],
    names: Sequence[str],
    scores: Sequence[int],
    open_seats: Collection[int],
) -> list[str]:
    """The table as it looks to someone who may see the secrets of `open_seats`."""
    lines = _board_lines(board, scene.pawns)
    lines += [_spread(spread) for spread in scene.spreads if spread.seat is None]
    for seat, name in enumerate(names):
        own = [spread for spread in scene.spreads if spread.seat == seat and spread.items]
        lines.append(f"{name}, score {scores[seat]:,}")
        lines += [f"  {_spread(each)}" for each in own if seat in open_seats or not each.is_secret]
    return lines


def _spread(spread: Spread) -> str:
    gap = " " if spread.look == "cards" else ", "
    return f"{spread.label}: {gap.join(spread.items) or 'empty'}"


def _board_lines(board: Sequence[Cell], pawns: Mapping[str, int]) -> list[str]:
    marks = {(c.row, c.column): TAKEN_CELL if c.name in pawns else c.name for c in board}
    columns = range(1, max((cell.column for cell in board), default=0) + 1)
    return [
        "".join(marks.get((row, column), "").ljust(CELL_WIDTH) for column in columns).rstrip()
        for row in sorted({cell.row for cell in board})
    ]
