"""Storing the games of a real table as a run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from analysis.store.database import Database, transaction
from analysis.store.writer import check_spelling, store_chunks, store_plan
from assay import __version__
from assay.play.recording.score_sheet import read_score_sheet
from assay.runner.baselines import play_baselines
from assay.runner.planning import design_of
from assay.runner.run import uninterrupted
from assay.shell import command_line
from sim.model.plan import RECORDED, Arm, Origin, Plan, RecordedGame, Settings
from sim.model.totals import BUCKETS, WHOLE_WIN, Chunk, Columns, Count


def record_games(
    file: str | Path,
    like: str | int | Path | None,
    settings: Mapping[str, Any] | None,
    name: str | None,
    database: Database,
    trust_source: bool,
) -> int:
    """Gives the run's number. It is stored whole, or not at all."""
    database.check_writable()
    if name is not None:
        check_spelling(name)
    chosen = design_of(like, settings, database, trust_source)
    games = read_score_sheet(file, chosen.design.game)
    sizes = sorted({len(game.players) for game in games})
    games = [game.model_copy(update={"arm": sizes.index(len(game.players))}) for game in games]
    arms = [
        Arm(
            number,
            chosen.design.variant_with({"seats": seats}),
            (RECORDED,) * seats,
            varied={"seats": seats} if len(sizes) > 1 else {},
        )
        for number, seats in enumerate(sizes)
    ]
    chunks = [_chunk(arm, [game for game in games if game.arm == arm.number]) for arm in arms]
    plan = Plan(
        arms,
        [len(chunk.deals) for chunk in chunks],
        title=chosen.title,
        command=command_line(["assay", "record", file, "--like", chosen.run or like]),
        settings=Settings(recorded=games, rungs=play_baselines(arms)),
        origin=Origin(parent=chosen.run),
    )
    with database.writing(create=True) as connection, uninterrupted(), transaction(connection):
        run = store_plan(connection, plan, __version__, name)
        for chunk in chunks:
            store_chunks(connection, run, [chunk])
    return run


def rows_of(games: Sequence[RecordedGame]) -> Columns:
    scores = _scores_of(games)
    return {
        "game": np.arange(len(games)),
        "winners": np.array([sum(1 << seat for seat in game.winners) for game in games]),
        "turns": np.ma.masked_equal([game.turns or 0 for game in games], 0),
        **{f"score_{seat}": column for seat, column in enumerate(scores.T)},
    }


def _scores_of(games: Sequence[RecordedGame]) -> "np.ma.MaskedArray[Any, Any]":
    """By game and seat. Those that nobody noted are masked."""
    scores = [game.scores or [0] * len(game.players) for game in games]
    return np.ma.array(scores, mask=[[not game.scores] * len(game.players) for game in games])


def _chunk(arm: Arm, games: Sequence[RecordedGame]) -> Chunk:
    """What nobody noted is left out of the rows, and is counted in no total."""
    seats, sign = range(arm.variant.seats), -1 if arm.variant.game.lowest_wins else 1
    scores, turns = _scores_of(games).filled(0), np.array([g.turns or 0 for g in games])
    is_in_order = np.array([[game.is_in_order] for game in games])
    won = np.array([[seat in game.winners for seat in seats] for game in games])
    is_decided = won.sum(axis=1) == 1
    lead = np.where(won, sign * scores, 0).sum(axis=1) - np.where(won, -np.inf, sign * scores).max(
        axis=1
    )
    wins = WHOLE_WIN * won // won.sum(axis=1, keepdims=True)
    counted = {
        **dict.fromkeys(("games", "deals"), np.ones(len(games))),
        **dict.fromkeys(("seat_wins", "place_wins"), wins * is_in_order),
        **dict.fromkeys(("seat_points", "place_points"), scores * is_in_order),
        "games_without_order": ~is_in_order[:, 0],
        "games_without_scores": [not game.scores for game in games],
        "draws": ~is_decided,
        "decided_games": is_decided,
        "margin": np.where(is_decided, lead, 0),
        "turns": turns,
        "games_with_turns": turns > 0,
    }
    totals = {name: _by_bucket(values) for name, values in counted.items()}
    return Chunk(arm.number, range(len(games)), rows_of(games), None, totals, 0.0)


def _by_bucket(values: Any) -> Count:
    table = np.asarray(values, np.int64).reshape(len(values), -1)
    buckets = np.zeros((BUCKETS, table.shape[1]), np.int64)
    np.add.at(buckets, np.arange(len(table)) % BUCKETS, table)
    return Count(("",) if np.ndim(values) == 1 else tuple(map(str, range(table.shape[1]))), buckets)
