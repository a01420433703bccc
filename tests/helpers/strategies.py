"""Playing strategies by name, for these tests."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from assay.runner.training import with_one_player
from sim.games import find_game
from sim.model.components import data_folder
from sim.model.game import Variant
from sim.model.plan import Arm
from sim.model.totals import WHOLE_WIN, Chunk
from sim.play.dealer import Dealer, Job
from sim.play.engine import Engine
from sim.play.loop import Halt
from sim.play.stepper import Stepper
from strategies.preparation import prepare
from strategies.specs import read_strategy

EXAMPLES = data_folder() / "examples"
SEED = 11


def set_up(game: str, **rules: Any) -> tuple[Variant, Engine]:
    return _set_up(game, json.dumps(rules))


@cache
def _set_up(game: str, rules: str) -> tuple[Variant, Engine]:
    variant = find_game(game).variant(json.loads(rules))
    return variant, variant.game.engine(variant)


def table(
    game: str, players: Sequence[str | Path], halt: Halt | None = None, **rules: Any
) -> Dealer:
    """The last of the players fills the seats that are left."""
    variant, engine = set_up(game, **rules)
    names = [*players, *[players[-1]] * variant.seats][: variant.seats]
    specs = tuple(read_strategy(str(name), variant, EXAMPLES) for name in names)
    arm = with_one_player(Arm(0, variant, specs))
    strategies = [prepare(spec, engine) for spec in arm.strategies]
    return Dealer(Job(arm, engine, strategies, SEED, logged_games=200), halt)


def play(game: str, players: Sequence[str | Path], deals: int, **rules: Any) -> Chunk:
    return table(game, players, **rules).play(range(deals))


def moves_of(*chunks: Chunk) -> list[dict[str, Any]]:
    """Each logged decision as a row."""
    logs = [chunk.moves for chunk in chunks if chunk.moves]
    columns = [{name: column.tolist() for name, column in log.items()} for log in logs]
    return [
        dict(zip(log, row, strict=True))
        for log in columns
        for row in zip(*log.values(), strict=True)
    ]


def first_place_moves(chunk: Chunk) -> list[dict[str, Any]]:
    """In a two-seat game of unlike strategies."""
    return [row for row in moves_of(chunk) if row["seat"] == row["game"] % 2]


def least_win_rate(chunk: Chunk) -> float:
    """The low end of a 95% interval for the first place's share of wins, by buckets of deals."""
    games, wins = chunk.totals["games"].all, chunk.totals["place_wins"][0] / WHOLE_WIN
    mean = wins.sum() / games.sum()
    return float(mean - 2 * ((wins - mean * games) ** 2).sum() ** 0.5 / games.sum())


def positions(game: str, deals: int, **rules: Any) -> Iterator[Stepper]:
    """Each decision of some games in which every third move or so is not the greedy one."""
    variant, engine = set_up(game, **rules)
    stepper = Stepper(engine, [{}] * variant.seats)
    for deal in range(deals):
        stepper.deal(SEED, deal)
        step = deal
        while not stepper.over:
            yield stepper
            step += 1
            points = stepper.moves.points
            stepper.play(int(points.argmax()) if step % 3 else step % len(points))
