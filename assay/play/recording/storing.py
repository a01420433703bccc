"""Storing the games of a real table as a run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from analysis.store.database import Database, transaction
from analysis.store.writer import check_spelling, store_chunks, store_plan
from assay import __version__
from assay.play.recording.counters import totals_of
from assay.play.recording.score_sheet import read_score_sheet
from assay.runner.baselines import play_baselines
from assay.runner.planning import design_of
from assay.runner.run import uninterrupted
from assay.shell import command_line
from sim.errors import InputError
from sim.model.game import GameSpec
from sim.model.options import ALL_FACTIONS
from sim.model.plan import RECORDED, Arm, Origin, Plan, RecordedGame, Settings
from sim.model.totals import FACTION_BITS, TEAM_BITS, Chunk, Columns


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
    _check_factions(games, arms)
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


def _check_factions(games: Sequence[RecordedGame], arms: Sequence[Arm]) -> None:
    """Refuse a faction that the design does not deal, since its figures would leave that out."""
    for number, game in enumerate(games, 1):
        variant = arms[game.arm].variant
        if others := [name for name in game.factions if name not in variant.factions]:
            raise InputError(
                f"Game {number} of the sheet has the faction '{others[0]}', which this design "
                f"does not deal. Add --set {variant.game.faction_option}={ALL_FACTIONS}."
            )


def rows_of(games: Sequence[RecordedGame], spec: GameSpec) -> Columns:
    """The games' rows. What nobody noted is masked."""
    rows = {
        "game": np.arange(len(games)),
        "winners": np.array([sum(1 << seat for seat in game.winners) for game in games]),
        "turns": _masked([game.turns for game in games]),
    }
    for seat in range(len(games[0].players)):
        rows[f"score_{seat}"] = _masked([g.scores[seat] if g.scores else None for g in games])
    if spec.teams:
        rows["teams"] = _masked([_bits(game.teams, spec.teams, TEAM_BITS) for game in games])
    if spec.factions:
        rows["factions"] = _masked([_bits(g.factions, spec.factions, FACTION_BITS) for g in games])
    return rows


def _bits(by_seat: Sequence[str], names: Sequence[str], width: int) -> int | None:
    numbers = [names.index(name) << width * seat for seat, name in enumerate(by_seat)]
    return sum(numbers) if numbers else None


def _masked(values: Sequence[int | None]) -> "np.ma.MaskedArray[Any, Any]":
    return np.ma.array([each or 0 for each in values], mask=[each is None for each in values])


def _chunk(arm: Arm, games: Sequence[RecordedGame]) -> Chunk:
    rows, totals = rows_of(games, arm.variant.game), totals_of(games, arm.variant)
    return Chunk(arm.number, range(len(games)), rows, None, totals, 0.0)
