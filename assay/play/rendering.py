"""Rendering replays: as lines for the terminal, or as a page that steps through each game."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from analysis.report.page import render_replays
from analysis.report.replays import ReplayData, ReplaySet, ReplayStep
from analysis.store.database import Database
from assay.play.finished import MARKS
from assay.play.narration import (
    say_deal,
    say_decisions,
    say_house_rules,
    say_outcome,
    say_rules,
    scene_lines,
    scores_of,
)
from assay.play.replays import Replay
from assay.shell import DATABASE, command_line
from sim.errors import InputError
from sim.files.atomic_write import check_destination, write_atomically
from sim.model.game import Variant
from sim.play.host import Host
from sim.words import capital, seat_name

MOST_GAMES_ON_A_PAGE = 50
MOST_MOVES_ON_A_PAGE = 2000  # of each game


def replay_data(
    replay: Replay, host: Host, title: str, note: str, group: str, most_moves: int
) -> ReplayData:
    """What a page needs to step through one game."""
    names = [f"{seat_name(seat)} ({name})" for seat, name in enumerate(replay.players)]
    variant, stepper = replay.replayer.arm.variant, replay.replayer.rewind(replay.game)
    scores = [scores_of(variant.game, stepper)]
    for made in replay.decisions:
        stepper.repeat(made)
        scores.append(scores_of(variant.game, stepper))
    return ReplayData(
        title=title,
        note=note,
        group=group,
        result=capital(say_outcome(variant, replay.outcome, names)),
        command=command_for(replay),
        players=names,
        board=host.board,
        scores=scores,
        fair_chance=_fair_chance(variant),
        frames=list(frames(replay, host, names, most_moves)),
    )


def _fair_chance(variant: Variant) -> float | None:
    """A side's chance of winning in an even game, or None if the sides are not known to be even."""
    return 1 / len(variant.sides) if variant.has_equal_sides else None


def frames(
    replay: Replay, host: Host, names: Sequence[str], most_moves: int
) -> Iterator[ReplayStep]:
    """The table after the deal, after each of the first moves, and after the last."""
    game, stepper = replay.replayer.arm.variant.game, replay.replayer.rewind(replay.game)
    dealt, rater = say_deal(stepper, names), replay.replayer.rater(replay.game)
    yield ReplayStep(0, 0, None, dealt, host.scene(stepper), scores_of(game, stepper))
    told = say_decisions(game, replay.decisions, names)
    for move, (made, words) in enumerate(zip(replay.decisions, told, strict=True), start=1):
        is_shown = move <= most_moves or move == len(replay.decisions)
        choices = rater.choices(made.choices[0]) if rater and is_shown else ()
        stepper.repeat(made)
        if is_shown:
            scene, scores = host.scene(stepper), scores_of(game, stepper)
            yield ReplayStep(move, made.turn, made.seat, words, scene, scores, choices)


def command_for(replay: Replay) -> str:
    """The command that replays this game."""
    replayer = replay.replayer
    words = ["assay", "replay", replayer.run.number, "--arm", replayer.arm.number]
    words += ["--game", replay.game]
    if replayer.database.path != DATABASE:
        # By name alone: a page gets passed around, and should not show its author's folders.
        words += ["--db", replayer.database.path.name]
    return command_line(words)


def in_words(replay: Replay) -> Iterator[str]:
    """The game as text, with a line for each move."""
    game, seats = replay.replayer.arm.variant.game, _seats(replay)
    rater = replay.replayer.rater(replay.game)
    yield _heading(replay)
    if (stepper := replay.replayer.rewind(replay.game)).opening_events:
        yield f"      {say_deal(stepper, seats)}"
    told = say_decisions(game, replay.decisions, seats)
    for step, (made, words) in enumerate(zip(replay.decisions, told, strict=True)):
        chance = f" [{rater.chances()[made.choices[0]]:.0%} to win]" if rater else ""
        yield f"{step:4}  {words}{chance}"
        if rater:
            stepper.repeat(made)
    yield capital(say_outcome(replay.replayer.arm.variant, replay.outcome, seats)) + "\n"


def step_by_step(replay: Replay) -> Iterator[str]:
    """The game as text, with the whole table after each move."""
    variant, seats = replay.replayer.arm.variant, _seats(replay)
    host = variant.game.host(variant)
    yield _heading(replay)
    for frame in frames(replay, host, seats, len(replay.decisions)):
        yield f"\n{frame.move - 1:4}  {frame.words}" if frame.move else f"\n{frame.words}"
        table = scene_lines(frame.scene, host.board, seats, frame.scores)
        yield from (f"      {line}" for line in table)
        if frame.choices:
            yield "      The mover's chance of winning after each legal move:"
        for each in frame.choices:
            yield f"      {'*' if each.is_made else ' '} {each.chance:4.0%} {each.words}"
    yield f"\n{capital(say_outcome(variant, replay.outcome, seats))}\n"


def write_page(replays: Iterator[Replay], path: Path, database: Database) -> None:
    check_destination(path, "replay")
    if path.suffix.lower() not in (".html", ".htm") or path.resolve() == database.path.resolve():
        raise InputError(f"Cannot write the replay to {path}. Give it a name that ends in .html.")
    shown = list(islice(replays, MOST_GAMES_ON_A_PAGE + 1))
    if len(shown) > MOST_GAMES_ON_A_PAGE:
        raise InputError(f"A page holds at most {MOST_GAMES_ON_A_PAGE} games. Narrow --game.")
    write_atomically(path, page_of(shown))


def page_of(shown: Sequence[Replay]) -> str:
    """The HTML page for some games of one arm."""
    run, arm = shown[0].replayer.run, shown[0].replayer.arm
    host = arm.variant.game.host(arm.variant)
    games = [
        replay_data(each, host, f"Game {each.game}", _marks(each), "", MOST_MOVES_ON_A_PAGE)
        for each in shown
    ]
    note = f"{host.aim} It is played with {say_rules(arm.variant)}."
    note = " ".join([note, *say_house_rules(arm.variant)])
    return render_replays(ReplaySet(games, note, None), run)


def _seats(replay: Replay) -> list[str]:
    return [f"seat {seat}" for seat in range(len(replay.players))]


def _heading(replay: Replay) -> str:
    sides = [replay.outcome[key] for key in ("factions", "teams") if key in replay.outcome]
    seats = ", ".join(
        f"seat {seat} {name}" + "".join(f" ({by_seat[seat]})" for by_seat in sides)
        for seat, name in enumerate(replay.players)
    )
    variant = replay.replayer.arm.variant
    heading = f"{variant.game.title}, game {replay.game}: {seats}"
    return "\n".join(filter(None, [heading, _marks(replay), *say_house_rules(variant)]))


def _marks(replay: Replay) -> str:
    marks = replay.replayer.run.plan.settings.marks.get(replay.game, [])
    return " ".join(MARKS.get(mark, "") for mark in marks)
