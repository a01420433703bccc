"""Showing a stored game again, move by move."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from analysis.store.database import Database
from analysis.store.reading import StoredRun, read_run, records
from assay.playing import job_maker
from sim.arms import Arm
from sim.chunks import Table
from sim.errors import AssayError, InputError
from sim.stepping import Sitting
from strategies.specs import check_stored

Record = dict[str, Any]

GAMES_AT_ONCE = 1000
SOME_GAMES = "WHERE run = $run AND arm = $arm AND game >= $first AND game < $stop"


def replay_games(
    database: Database, wanted: int | str | None, arm_number: int, games: range, trust_source: bool
) -> Iterator[Record]:
    with database.reading() as connection:
        run = read_run(connection, wanted)
    arm = _find_arm(run, arm_number, games)
    check_engine(run)
    sitting = Sitting(
        arm.variant.game.engine(arm.variant), [s.restrictions for s in arm.strategies]
    )
    for first in games[::GAMES_AT_ONCE]:
        batch = range(first, min(first + GAMES_AT_ONCE, games.stop))
        span = {"run": run.number, "arm": arm.number, "first": batch.start, "stop": batch.stop}
        with database.reading() as connection:
            results = {
                row["game"]: row for row in records(connection, f"FROM games {SOME_GAMES}", span)
            }
            moves = _by_game(
                records(connection, f"FROM moves {SOME_GAMES} ORDER BY game, step", span)
            )
        if unlogged := [game for game in batch if game not in moves]:
            moves = _play_again(run, arm, unlogged, trust_source) | moves
        for game in batch:
            yield _retell(sitting, run, arm, game, moves[game], results.get(game))


def check_engine(run: StoredRun) -> None:
    game = run.plan.game
    if run.rules_version != game.version:
        raise AssayError(
            f"Run {run.number} was played by version {run.rules_version} of the {game.name} engine "
            f"(Assay {run.version}). This is version {game.version}, which would play other games."
        )


def _find_arm(run: StoredRun, number: int, games: range) -> Arm:
    arms = run.plan.arms
    if not 0 <= number < len(arms):
        raise InputError(
            f"Run {run.number} has no arm {number}. Its arms are 0 to {len(arms) - 1}."
        )
    played = run.deals_done[number] * arms[number].rotations
    if not games:
        raise InputError(f"The range {games.start}:{games.stop} is empty: it leaves out its end.")
    if games.start < 0 or games.stop > played:
        missing = games.start if games.start < 0 else max(games.start, played)
        has = f"Its games are 0 to {played - 1}." if played else "It has not played any."
        raise InputError(f"Arm {number} of run {run.number} has no game {missing}. {has}")
    return arms[number]


def _by_game(moves: Sequence[Record]) -> dict[int, list[Record]]:
    by_game = defaultdict(list)
    for move in moves:
        by_game[move["game"]].append(move)
    return dict(by_game)


def _play_again(
    run: StoredRun, arm: Arm, games: Sequence[int], trust: bool
) -> dict[int, list[Record]]:
    for spec in arm.strategies:
        check_stored(spec, trust_source=trust)
    deals = range(games[0] // arm.rotations, games[-1] // arm.rotations + 1)
    job = job_maker(run.plan.seed, logged_games=deals.stop * arm.rotations)(arm)
    columns = Table(job).play(deals).moves or {}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return _by_game([dict(zip(columns, row, strict=True)) for row in rows])


def _retell(
    sitting: Sitting,
    run: StoredRun,
    arm: Arm,
    game: int,
    moves: Sequence[Record],
    result: Record | None,
) -> Record:
    differs = AssayError(
        f"Game {game} of arm {arm.number} does not come out as run {run.number} stored it. "
        "The engine, a strategy or the database has changed since, so it is not shown."
    )
    deal, rotation = divmod(game, arm.rotations)
    state, told = sitting.state, []
    sitting.deal(run.plan.seed, deal, rotation)
    try:
        for move in moves:
            choice = move["choice"]
            if move["second_choice"] not in (None, -1):
                sitting.play(choice)
                choice = move["second_choice"]
            made = sitting.stored(choice)
            if (made.move, made.subject or "", made.cards) != (
                move["move"],
                move["subject"] or "",
                move["cards"],
            ):
                raise differs
            told.append({"seat": state.seat, **sitting.tell(choice), "options": state.options})
            sitting.play(choice)
    except IndexError:
        raise differs from None

    outcome = {
        "scores": state.scores.tolist(),
        "winner": sitting.winners[0] if len(sitting.winners) == 1 else None,
        "winners": sitting.winners,
        "ending": arm.variant.game.endings[state.ending],
        "turns": state.turn,
    }
    if not sitting.over or (result and {**result, **outcome, "decisions": len(told)} != result):
        raise differs
    names = arm.strategy_names
    return {
        "game_name": arm.variant.game.name,
        "game": game,
        "rules": arm.variant.rules,
        "strategies": names[rotation:] + names[:rotation],
        **sitting.piles,
        "moves": told,
        **outcome,
    }
