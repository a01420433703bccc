"""Replays for a reader: as lines for the terminal, or as a page."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from analysis.report.films import Gallery
from analysis.store.database import Database
from assay.filming import film, frames
from assay.narration import say_decision, say_outcome, say_rules, scene_lines
from assay.replaying import Replay
from sim.errors import InputError
from sim.files.drafts import check_destination, write_whole
from sim.review.estimates import capital

MOST_GAMES_ON_A_PAGE = 50
MOST_MOVES_ON_A_PAGE = 2000  # of each game


def in_words(replay: Replay) -> Iterator[str]:
    game, seats = replay.projector.arm.variant.game, _seats(replay)
    yield _heading(replay)
    for step, made in enumerate(replay.decisions):
        yield f"{step:4}  {say_decision(game, made, seats)}"
    yield capital(say_outcome(game, replay.outcome, seats)) + "\n"


def step_by_step(replay: Replay) -> Iterator[str]:
    variant, seats = replay.projector.arm.variant, _seats(replay)
    host = variant.game.host(variant)
    yield _heading(replay)
    for frame in frames(replay, host, seats, len(replay.decisions)):
        yield f"\n{frame.move - 1:4}  {frame.words}" if frame.move else f"\n{frame.words}"
        table = scene_lines(frame.scene, host.board, seats, frame.scores, range(len(seats)))
        yield from (f"      {line}" for line in table)
    yield f"\n{capital(say_outcome(variant.game, replay.outcome, seats))}\n"


def write_page(replays: Iterator[Replay], path: Path, database: Database) -> None:
    from analysis.report.replay_page import render_replays

    check_destination(path, "replay")
    if path.suffix.lower() not in (".html", ".htm") or path.resolve() == database.path.resolve():
        raise InputError(f"Cannot write the replay to {path}. Give it a name that ends in .html.")
    shown = list(islice(replays, MOST_GAMES_ON_A_PAGE + 1))
    if len(shown) > MOST_GAMES_ON_A_PAGE:
        raise InputError(f"A page holds at most {MOST_GAMES_ON_A_PAGE} games. Narrow --game.")
    run, arm = shown[0].projector.run, shown[0].projector.arm
    host = arm.variant.game.host(arm.variant)
    films = [film(each, host, f"Game {each.game}", "", "", MOST_MOVES_ON_A_PAGE) for each in shown]
    note = f"{host.aim} Arm {arm.number} is played with {say_rules(arm.variant)}."
    write_whole(path, render_replays(Gallery(films, note, None), run))


def _seats(replay: Replay) -> list[str]:
    return [f"seat {seat}" for seat in range(len(replay.players))]


def _heading(replay: Replay) -> str:
    seats = ", ".join(f"seat {seat} {name}" for seat, name in enumerate(replay.players))
    return f"{replay.projector.arm.variant.game.title}, game {replay.game}: {seats}"
