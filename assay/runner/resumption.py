"""Finishing an interrupted run, or adding games to one."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from analysis.store.reader import FIRST_GAMES, StoredRun, records
from assay.runner.jobs import job_maker
from assay.shell import command_line
from sim.errors import AssayError, InputError
from sim.model.options import as_typed
from sim.model.plan import Arm, Plan, has_people
from sim.play.dealer import Dealer
from strategies.plug_ins.inspection import has_own_randomness
from strategies.specs import check_stored

# How many of an arm's stored deals are played again, to see that they still come out the same.
DEALS_COMPARED = 3
# The flags and settings by which a run decides its number of games.
COUNTING_FLAGS = ("--games", "--precision", "--seconds")
COUNTING_SETTINGS = ("precision", "most_deals", "seconds")


def _raised(plan: Plan, games: int) -> Plan:
    """The plan with at least so many games in each arm, which are then all that it plays."""
    asked = [-(-games // arm.rotations) for arm in plan.arms]
    deals = list(map(max, asked, plan.deals))
    if deals == list(plan.deals):
        return plan
    settings = {key: v for key, v in plan.settings.items() if key not in COUNTING_SETTINGS}
    # Only a count for each arm overrides a line-up's own (greedy@500), a precision or a budget.
    has_other_counts = "@" in plan.command or any(map(plan.settings.get, COUNTING_SETTINGS))
    by_arm = [n * arm.rotations for n, arm in zip(deals, plan.arms, strict=True)]
    count = by_arm if has_other_counts or deals != asked else games
    return replace(plan, deals=deals, settings=settings, command=_recounted(plan.command, count))


def _recounted(command: str, games: int | Sequence[int]) -> str:
    words = iter(shlex.split(command))
    kept = []
    for word in words:
        if word in COUNTING_FLAGS:
            next(words, None)
        else:
            kept.append(word)
    return command_line([*kept, "--games", as_typed(games)]) if kept else ""


def _check_playable(connection: DuckDBPyConnection, run: StoredRun, trust_source: bool) -> None:
    check_engine(run)
    for arm in run.plan.arms:
        for strategy in arm.strategies:
            check_stored(strategy, trust_source=trust_source)
    for arm in run.plan.arms:
        if not _plays_as_stored(connection, run, arm):
            raise AssayError(
                f"Arm {arm.number} no longer plays its first games as run {run.number} stored "
                "them. The engine, a strategy or the database has changed, so nothing was added."
            )


def _plays_as_stored(connection: DuckDBPyConnection, run: StoredRun, arm: Arm) -> bool:
    """Catches what versions and hashes miss, such as an edit to a module that a plug-in imports."""
    deals = min(DEALS_COMPARED, run.deals_done[arm.number])
    stored = records(connection, FIRST_GAMES, [run.number, arm.number, deals * arm.rotations])
    if not stored or any(not s.built_in and has_own_randomness(s.source) for s in arm.strategies):
        return True
    again = Dealer(job_maker(run.plan.seed)(arm)).play(range(deals)).games
    return all(column.tolist() == [row[name] for row in stored] for name, column in again.items())


def check_engine(run: StoredRun) -> None:
    """Raise unless this engine, with nobody at the keyboard, can play more of a run's games."""
    refuse_to_resume(run.number, run.plan)
    check_version(run)
    for arm in run.plan.arms:
        check_arm(run, arm)


def check_arm(run: StoredRun, arm: Arm) -> None:
    """Compiled rules check no bounds, and the database may be a stranger's."""
    variant, game = arm.variant, arm.variant.game
    try:
        for name, component in game.components.items():
            component.check_stored(variant.components[name])
        for spec in arm.strategies:
            game.options.from_settings(spec.restrictions)
        settled = game.settle(variant).components
        if settled != variant.components or len(arm.strategies) != variant.seats:
            raise ValueError("its players or components do not fit its options")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"Arm {arm.number} of run {run.number} is damaged: {error}") from None


def check_version(run: StoredRun) -> None:
    game = run.plan.game
    if run.rules_version != game.version:
        raise AssayError(
            f"Run {run.number} was played by version {run.rules_version} of the {game.name} engine "
            f"(Assay {run.version}). This is version {game.version}, which would play other games."
        )


def refuse_to_resume(run: int, plan: Plan) -> None:
    if any(map(has_people, plan.arms)):
        raise InputError(
            f"Run {run} was played by people at the keyboard, so it cannot be resumed. "
            "`assay play` starts a new sitting."
        )
