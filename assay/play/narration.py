"""Moves, results and the table as text, for the terminal and for a page's captions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim.model.game import GameSpec, Variant
from sim.model.scenes import Cell, Scene, Spread
from sim.play.house import Event
from sim.play.stepper import MOST_BARRED, Decision, Stepper
from sim.words import counted, listing

CELL_WIDTH = 3
TAKEN_CELL = "·"
NAMED_BANS = MOST_BARRED - 1


def say_rules(variant: Variant) -> str:
    options, changed = variant.game.options, variant.changed_options
    phrases = [options.phrase(name, variant.rules[name]) for name in changed if name != "seats"]
    return listing(phrases) or "the default rules"


def say_decision(game: GameSpec, made: Decision, names: Sequence[str]) -> str:
    points = f"  {made.told['points']:+}" if made.told.get("points") else ""
    remarks = "".join(f"  [{remark}]" for remark in house_remarks(game, made, names))
    return f"{names[made.seat]} {game.say_move(made.told)}{points}{remarks}"


def say_in_public(game: GameSpec, made: Decision, names: Sequence[str]) -> str:
    """A move in words, without the moves that were forbidden, which would give a hand away."""
    return say_decision(game, replace(made, barred={}), names)


def house_remarks(game: GameSpec, made: Decision, names: Sequence[str]) -> list[str]:
    """What the house rules did about a move."""
    bans = []
    for rule, moves in made.barred.items():
        named = [game.say_move(move) for move in moves[:NAMED_BANS]]
        if len(moves) > NAMED_BANS:
            named.append("and others")
        bans.append(f"{rule} forbade: {'; '.join(named)}")
    return bans + say_events(made.events, names)


def say_events(events: Sequence[Event], names: Sequence[str]) -> list[str]:
    return [
        f"{event.rule} {event.words.replace('{seat}', names[event.seat])}".strip()
        for event in events
    ]


def say_deal(stepper: Stepper, names: Sequence[str]) -> str:
    remarks = say_events(stepper.opening_events, names)
    start = "The cards are dealt." if stepper.piles else "The game begins."
    return start + "".join(f"  [{remark}]" for remark in remarks)


def say_house_rules(variant: Variant) -> list[str]:
    """A line for each house rule, with its parameters and its summary."""
    lines = []
    for rule in variant.house_rules:
        settings = ", ".join(f"{key}={value}" for key, value in rule.settings.items())
        name = f"{rule.name} ({settings})" if settings else rule.name
        lines.append(f"House rule {name}: {rule.summary}")
    return [line.rstrip(": ") for line in lines]


def say_outcome(game: GameSpec, outcome: Mapping[str, Any], names: Sequence[str]) -> str:
    winner, turns = outcome["winner"], counted(outcome["turns"], "turn")
    undecided = "No single winner" if outcome["ending"] == game.endings[-1] else "Draw"
    result = undecided if winner is None else f"{names[winner]} wins"
    scores = listing(f"{score:,}" for score in outcome["scores"])
    ending = f" (ending: {outcome['ending']})" if game.has_named_endings else ""
    return f"{result} after {turns}{ending}. Scores: {scores}."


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
    gap = " " if spread.look == "cards" and " " not in "".join(spread.items) else ", "
    return f"{spread.label}: {gap.join(spread.items) or 'empty'}"


def _board_lines(board: Sequence[Cell], pawns: Mapping[str, int]) -> list[str]:
    marks = {(c.row, c.column): TAKEN_CELL if c.name in pawns else c.name for c in board}
    columns = range(1, max((cell.column for cell in board), default=0) + 1)
    return [
        "".join(marks.get((row, column), "").ljust(CELL_WIDTH) for column in columns).rstrip()
        for row in sorted({cell.row for cell in board})
    ]
