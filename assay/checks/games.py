"""Checking a designer's own game, by playing it."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from assay.checks.inspections import Inspection, settings_for
from assay.terminal import log
from sim.errors import InputError, RuleError, nearest
from sim.files.sources import compared_texts, read_source
from sim.games import find_game
from sim.games.kit.declarations import Move, class_in, declared
from sim.model.game import Variant
from sim.model.plan import Arm
from sim.model.totals import Chunk
from sim.play.dealer import Dealer
from sim.play.stepper import Stepper
from sim.words import listing
from strategies.jobs import job_maker
from strategies.specs import read_strategy

GAME_CLASS = re.compile(r"^class \w+\(\s*(\w+\.)*Game\b", re.MULTILINE)
GAMES = 300  # random games for each number of seats
FIRST_MOVES = 3000  # how many of their moves are gone through again, one by one


def is_game_file(path: str | Path) -> bool:
    try:
        return bool(GAME_CLASS.search(read_source(Path(path))))
    except InputError:
        return False


def sheets_of_game(path: str) -> list[Path]:
    """The spreadsheets beside a game's file that it reads. They are checked with the game."""
    with suppress(InputError):
        own = find_game(path).components.values()
        beside = Path(path).resolve().parent
        files = (Path(file).resolve() for each in own for file in each.bundled.values())
        return [file for file in files if file.parent == beside]
    return []


def check_game(path: str, settings: Mapping[str, Any], *, is_only_file: bool) -> Inspection:
    """Play random games, with the fewest seats and with the most unless the seats are set.

    Errors become the inspection's faults, and warnings its doubts. If other files are checked along
    with this one, settings that the game lacks are taken to be meant for those.
    """
    inspection = Inspection(path, "game")
    log.info(f"Running {path}, and playing some games of it.")
    with inspection.noting():
        game = find_game(path)
        own = dict(settings) if is_only_file else settings_for(game, settings)
        extremes = sorted({min(game.seat_counts), max(game.seat_counts)})
        seat_counts = [own["seats"]] if "seats" in own else extremes
        chunks = [_check(game.variant(own | {"seats": seats}), inspection) for seats in seat_counts]
        doubts = chain(_unknown_texts(game.variant(own)), _never_seen(chunks))
        for doubt in doubts if not inspection.faults else ():
            inspection.doubt(doubt)
    return inspection


def _check(variant: Variant, inspection: Inspection) -> Chunk | None:
    """Play random games of a variant, and note the first fault.

    None if the rules raised an error.
    """
    arm = Arm(0, variant, (read_strategy("random", variant, Path()),) * variant.seats)
    whole: Chunk | None
    try:
        job = job_maker(0, GAMES)(arm)
        whole, later = Dealer(job).play(range(GAMES)), Dealer(job).play(range(GAMES // 2, GAMES))
        faults = chain(
            _not_reproducible(whole, later), _wrong_positions(variant, whole, inspection)
        )
        if not (fault := next(faults, None)):
            for doubt in _undeclared_teams(variant, whole):
                inspection.doubt(doubt)
            _note_secret_moves(variant, whole, inspection)
    except RuleError as error:
        fault, whole = str(error), None
    if fault and not inspection.faults:
        inspection.fault(f"With {variant.seats} random players: {fault}")
    return whole


def _not_reproducible(whole: Chunk, later: Chunk) -> Iterator[str]:
    """Report it if games came out differently when they were played a second time."""
    again = ((rows[GAMES // 2 :], later.games[name]) for name, rows in whole.games.items())
    if not all(np.array_equal(*pair) for pair in again):
        yield "a game does not come out the same twice. Take luck only from `game`."


def _first_moves(chunk: Chunk) -> Iterator[tuple[int, ...]]:
    """The game, step and choice of each of a chunk's first moves."""
    assert chunk.moves
    columns = (chunk.moves[name][:FIRST_MOVES].tolist() for name in ("game", "step", "choice"))
    return zip(*columns, strict=True)


def _positions(stepper: Stepper, chunk: Chunk) -> Iterator[str]:
    """Replay a chunk's first moves on the stepper. Before each, yield words for where it is."""
    for game, step, choice in _first_moves(chunk):
        if step == 0:
            stepper.deal(0, game)
        yield f"game {game}, turn {stepper.view.turn}"
        stepper.play(choice)


def _wrong_positions(variant: Variant, chunk: Chunk, inspection: Inspection) -> Iterator[str]:
    """Yield a fault wherever cards are lost, or the designer's `moves` changes the game.

    A move that is offered twice is only a warning, which goes straight to the inspection.
    """
    engine = variant.game.engine(variant)
    stepper = Stepper(engine, [])
    state = stepper.state
    for where in _positions(stepper, chunk):
        if lost := engine.miscounted(state):
            yield f"in {where}, the piles have too many or too few of {listing(lost, most=5)}."
        words, copies = _most_repeated_move(stepper)
        if copies > 1 and not any("is offered" in doubt for doubt in inspection.doubts):
            inspection.doubt(
                f"In {where}, '{words}' is offered {copies} times, and so counts as that many "
                "options. Loop over game.cards, and ask if each is in the hand."
            )
        before = _position(stepper)
        stepper.look()
        if _position(stepper) != before:
            yield f"in {where}, moves changed the game. It may only look and offer."


def _most_repeated_move(stepper: Stepper) -> tuple[str, int]:
    """Its words, and how often it is on offer. Different moves can share a code."""
    codes = stepper.codes()
    (commonest, _), *_ = Counter(codes).most_common(1)
    alike = (stepper.tell(move)["words"] for move, code in enumerate(codes) if code == commonest)
    return Counter(alike).most_common(1)[0]


def _position(stepper: Stepper) -> tuple[Any, ...]:
    """A snapshot of the stepper's position, to compare with another."""
    numbers = stepper.state.cells, stepper.view.scores, stepper.moves.points
    return stepper.codes(), *(each.tolist() for each in numbers)


def _undeclared_teams(variant: Variant, chunk: Chunk) -> Iterator[str]:
    """Report a game without teams in which no seat ever wins alone."""
    winners = chunk.games["winners"].tolist()
    if not variant.game.teams and all(seats.bit_count() > 1 for seats in winners):
        yield (
            f"All {GAMES} random games had several winners, which counts as a draw. If they play "
            "as a team, put teams=2 on the class's line, or teams=1 if all play together."
        )


def _note_secret_moves(variant: Variant, chunk: Chunk, inspection: Inspection) -> None:
    """Note moves that are kept secret without being declared so, or that their points give away."""
    assert variant.game.file
    declared_as = {m.name.lower(): m for m in declared(class_in(variant.game.file), Move)}
    stepper, host = Stepper(variant.game.engine(variant), []), variant.game.host(variant)
    sealed = []  # simultaneous moves, which are judged once all have been revealed
    for game, step, choice in _first_moves(chunk):
        if step == 0:
            stepper.deal(0, game)
        move_filter = host.move_filter(stepper)
        sealed.append(stepper.decide([choice]))
        if sealed[-1].is_sealed:
            continue
        revealed, sealed = sealed, []
        for made in revealed:
            move, whole = declared_as[made.told["move"]], made.told["words"]
            others = (seat for seat in range(variant.seats) if seat != made.seat)
            heard = filter(None, (move_filter(made, seat) for seat in others))
            words = next((each.words for each in heard if each.words != whole), None)
            if words is None or any(d.startswith(f"{move.name} ") for d in inspection.doubts):
                continue
            if move.secret is None:
                inspection.doubt(
                    f"{move.name} seems to be secret, so for '{whole}' other players may be told "
                    f"'{words}'. Give the Move secret=True or secret=\"…\" if it is, and "
                    "secret=False if it is not."
                )
            elif made.points and made.score_changes[made.seat] == made.points:
                inspection.doubt(
                    f"{move.name} is secret, but every player sees the points that it scores. To "
                    "hide them, keep them in a secret PerSeat until they are revealed."
                )


def _unknown_texts(variant: Variant) -> Iterator[str]:
    """Yield likely misspellings, such as `suit == "haerts"` where no card has that suit."""
    assert variant.game.file
    source = variant.game.file.source
    compared = list(compared_texts(source))
    written = Counter(n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant))
    rows = chain.from_iterable(variant.components.values())
    known = {str(cell) for row in rows for cell in row.values()}
    known |= set(map(str, written - Counter(text for _, text in compared)))
    for node, text in compared:
        if text and text not in known:
            guess = nearest(text, known)
            hint = f" Did you mean '{guess}'?" if guess else ""
            yield f"Line {node.lineno}: nothing in this game is called '{text}'.{hint}"


def _never_seen(chunks: list[Chunk | None]) -> Iterator[str]:
    """Report the kinds of move that were never offered, and the counters that never counted."""
    for counter, what in (("moves_offered", "on offer"), ("counters", "counted")):
        counts = [chunk.totals[counter] for chunk in chunks if chunk and counter in chunk.totals]
        seen = {key for count in counts for key in count.keys if count[key].any()}
        if unseen := [key for count in counts[:1] for key in count.keys if key not in seen]:
            yield f"Never {what} in {GAMES * len(counts)} random games: {listing(unseen)}."
