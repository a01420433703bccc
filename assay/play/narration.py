"""Moves, results and the table as text, for the terminal and for a page's captions.

A sealed move is one of several simultaneous moves, and stays hidden until the last is made.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from analysis.report.rule_wording import rule_summary
from sim.model.game import GameSpec, Variant
from sim.model.scenes import Cell, Scene, Spread
from sim.play.host import MoveFilter
from sim.play.house import Event
from sim.play.stepper import MOST_BARRED, Decision, Stepper
from sim.words import counted, listing, seat_name

CELL_WIDTH = 3
TAKEN_CELL = "·"
# Forbidden moves that are named; one more is kept, to show that there are others.
NAMED_BANS = MOST_BARRED - 1
SIGHT = re.compile(r"(\{seat\}|everyone) sees in [^:]+: ")  # how the showing of a card is told


def say_rules(variant: Variant) -> str:
    options, changed = variant.game.options, variant.changed_options
    phrases = [options.phrase(name, variant.rules[name]) for name in changed if name != "seats"]
    return listing(phrases) or "the default rules"


def say_decisions(
    game: GameSpec, decisions: Sequence[Decision], names: Sequence[str]
) -> Iterator[str]:
    """A line for each move of a replay, with nothing left out. Simultaneous moves are marked."""
    was_sealed = False
    for made in decisions:
        marks = ["sealed"] if made.is_sealed else ["all are revealed"] if was_sealed else []
        points, changes = _say_scoring(game, made, names, is_alone=not marks)
        remarks = [*marks, *house_remarks(game, made, names), changes]
        words = with_names(game.say_move(made.told), names)
        yield f"{names[made.seat]} {words}{points}{_bracketed(remarks)}"
        was_sealed = made.is_sealed


def say_to_seat(
    game: GameSpec,
    moves: Sequence[Decision],
    names: Sequence[str],
    seat: int,
    move_filter: MoveFilter,
) -> str:
    """One move, or several that are revealed together, as far as a seat could see them.

    Forbidden moves are left out, since they would give a hand away.
    """
    told, is_whole = [], True
    for made in sorted(moves, key=lambda made: made.seat):
        partial = None if made.seat == seat else move_filter(made, seat)
        words = with_names(partial.words if partial else game.say_move(made.told), names)
        told.append(f"{names[made.seat]} {words}{_bracketed([partial.remark] if partial else [])}")
        is_whole &= partial is None
    is_alone, last = len(moves) == 1, moves[-1]
    points, changes = _say_scoring(game, last, names, is_alone=is_alone and is_whole)
    remarks = _bracketed([*say_events(last.events, names, [seat]), changes])
    return f"{'' if is_alone else 'All at once: '}{'; '.join(told)}{points}{remarks}"


def _say_scoring(
    game: GameSpec, made: Decision, names: Sequence[str], *, is_alone: bool
) -> tuple[str, str]:
    """Words for a move's points, or else for each score's change. One of the two is "".

    Points are given if they are all that the move did to the scores, and it `is_alone`, which means
    that it is told in full and by itself. A game whose points are binding always gets them.
    """
    points = made.told.get("points", 0)
    changes = {seat: change for seat, change in enumerate(made.score_changes) if change}
    if game.has_binding_points or (is_alone and changes == {made.seat: points}):
        return f"  {points:+}" if points else "", ""
    return "", ", ".join(f"{names[seat]} {change:+,}" for seat, change in changes.items())


def with_names(words: str, names: Sequence[str]) -> str:
    """Some words, with each seat that they speak of called by its player's name."""
    by_words = {f"the {seat_name(seat)}": name for seat, name in enumerate(names)}
    return re.sub("|".join(by_words), lambda found: by_words[found[0]], words)


def with_seats(typed: str, names: Sequence[str]) -> str:
    """The reverse of `with_names`, for what a person has typed."""
    seats = {name.casefold(): seat_name(seat) for seat, name in enumerate(names)}
    pattern = "|".join(map(re.escape, sorted(seats, key=len, reverse=True)))
    return re.sub(rf"(?<!\S)({pattern})(?!\S)", lambda found: seats[found[0]], typed.casefold())


def _bracketed(remarks: Sequence[str]) -> str:
    return "".join(f"  [{remark}]" for remark in remarks if remark)


def house_remarks(game: GameSpec, made: Decision, names: Sequence[str]) -> list[str]:
    """What the house rules did about a move."""
    bans = []
    for rule, moves in made.barred.items():
        named = [game.say_move(move) for move in moves[:NAMED_BANS]]
        if len(moves) > NAMED_BANS:
            named.append("and others")
        bans.append(f"{rule} forbade: {'; '.join(named)}")
    return bans + say_events(made.events, names)


def say_events(
    events: Sequence[Event], names: Sequence[str], listeners: Collection[int] = ()
) -> list[str]:
    """The events that all the listeners are told. Cards that are seen in a row share a sentence."""
    heard = (event for event in events if not any(event.hidden_from >> s & 1 for s in listeners))
    remarks = []
    for (rule, seat, verb), run in groupby(heard, _sight):
        said = [event.words.removeprefix(verb) for event in run]
        for words in [with_names(verb, names) + listing(said)] if verb else said:
            remarks.append(f"{rule} {words.replace('{seat}', names[seat])}".strip())
    return remarks


def _sight(event: Event) -> tuple[str, int, str]:
    """An event's rule and seat, and its first words if it tells of a card that is seen."""
    sight = SIGHT.match(event.words)
    return event.rule, event.seat, sight[0] if sight else ""


def say_deal(stepper: Stepper, names: Sequence[str], listeners: Collection[int] = ()) -> str:
    start = "The cards are dealt." if stepper.piles else "The game begins."
    return start + _bracketed(say_events(stepper.opening_events, names, listeners))


def say_house_rules(variant: Variant) -> list[str]:
    """A line for each house rule, with its parameters and its summary."""
    lines = []
    for rule in variant.house_rules:
        settings = ", ".join(f"{key}={value}" for key, value in rule.settings.items())
        name = f"{rule.name} ({settings})" if settings else rule.name
        lines.append(f"House rule {name}: {rule_summary(rule)}")
    return [line.rstrip(": ") for line in lines]


def winning_sides(outcome: Mapping[str, Any]) -> list[list[int]]:
    """The seats of each side that has won. More than one side is a draw."""
    sides: dict[Any, list[int]] = {}
    for seat in outcome["winners"]:
        sides.setdefault(outcome["teams"][seat] if "teams" in outcome else seat, []).append(seat)
    return list(sides.values())


def say_outcome(variant: Variant, outcome: Mapping[str, Any], names: Sequence[str]) -> str:
    game, turns = variant.game, counted(outcome["turns"], "turn")
    ending = f" (ending: {outcome['ending']})" if game.has_named_endings else ""
    result = f"{_say_winners(variant, outcome, names)} after {turns}{ending}."
    return f"{result} {_say_scores(variant, outcome, names)}" if game.keeps_scores else result


def _say_winners(variant: Variant, outcome: Mapping[str, Any], names: Sequence[str]) -> str:
    sides = winning_sides(outcome)
    if variant.is_cooperative:
        return f"{names[0] if variant.seats == 1 else 'Everyone'} {'wins' if sides else 'loses'}"
    if not sides:
        return "Nobody wins"
    if len(sides) > 1:
        return "No single winner" if outcome["ending"] == variant.game.endings[-1] else "Draw"
    (seats,) = sides
    if "teams" not in outcome:
        return f"{names[seats[0]]} wins"
    players, team = listing(names[seat] for seat in seats), _team(outcome["teams"][seats[0]])
    return f"{players} {'wins' if len(seats) == 1 else 'win'} as {team}"


def _say_scores(variant: Variant, outcome: Mapping[str, Any], names: Sequence[str]) -> str:
    scores = outcome["scores"]
    if variant.is_cooperative:
        return f"Score: {sum(scores):,}{' in all' if variant.seats > 1 else ''}."
    if "teams" not in outcome:
        by_seat = (f"{score:,} for {names[seat]}" for seat, score in enumerate(scores))
        return f"Scores: {listing(by_seat)}."
    totals = {team: 0 for team in variant.game.teams if team in outcome["teams"]}
    for team, score in zip(outcome["teams"], scores, strict=True):
        totals[team] += score
    return f"Scores: {listing(f'{total:,} for {_team(team)}' for team, total in totals.items())}."


def _team(name: str) -> str:
    return name if "team" in name.lower().split() else f"the {name} team"


def scene_lines(
    scene: Scene, board: Sequence[Cell], names: Sequence[str], scores: Sequence[int]
) -> list[str]:
    """The table as text, without its face-down cards. `scores` is empty in a game with none."""
    lines = _board_lines(board, scene.pawns)
    lines += [_spread(spread) for spread in scene.spreads if spread.seat is None]
    for seat, name in enumerate(names):
        own = [spread for spread in scene.spreads if spread.seat == seat and any(spread.items)]
        lines.append(f"{name}, score {scores[seat]:,}" if scores else name)
        lines += [f"  {_spread(each)}" for each in own]
    return lines


def scores_of(game: GameSpec, stepper: Stepper) -> list[int]:
    """The scores to show, of which there are none in a game that keeps none."""
    return list(stepper.view.scores.tolist()) if game.keeps_scores else []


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
