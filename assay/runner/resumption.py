"""Finishing an interrupted run or adding games to one, and checking that a stored arm is playable.

Code is "strict" if it is compiled with the checks that hold it to Python's meaning. Code that Assay
0.1 stored is not, so that its runs go on as they began.
"""

from dataclasses import replace

from duckdb import DuckDBPyConnection

from analysis.store.database import Database
from analysis.store.reader import FIRST_GAMES, StoredRun, read_run, records
from analysis.store.writer import revise_plan
from assay.design.commands import recounted_command
from assay.runner.run import arms_for_card_tables, continue_run
from assay.terminal import log
from sim.errors import AssayError, InputError
from sim.files.sources import check_trust
from sim.games import has_rules, own_game
from sim.model.game import Variant
from sim.model.options import MOST_HOUSE_RULES
from sim.model.plan import Arm, Plan, has_people
from sim.play.dealer import Dealer
from strategies.jobs import job_maker
from strategies.plug_ins.inspection import has_own_randomness
from strategies.specs import check_stored

# How many of an arm's stored deals are played again, to see that they still come out the same.
DEALS_COMPARED = 3


def resume_run(
    database: Database,
    run: int | str | None,
    games: int | None,
    threads: int | None,
    scheduler: str | None,
    trust_source: bool,
) -> int:
    """Play what a stored run lacks, and give its number."""
    with database.writing() as connection:
        stored = read_run(connection, run)
        if any(map(has_people, stored.plan.arms)):
            raise InputError(
                f"Run {stored.number} was played by people, so it cannot be resumed. "
                "`assay play` and `assay record` each start a new run."
            )
        plan = stored.plan if games is None else _with_more_games(stored, games)
        # A run that aims at a precision may have been stopped just before it chose to go on.
        has_played = list(plan.deals) == list(stored.deals_done) and not plan.settings.precision
        if has_played and not _lacks_card_table(connection, stored):
            log.info(f"Run {stored.number} is complete. A larger --games adds to it.")
            return stored.number
        arms = _playable_arms(connection, stored, trust_source)
        if plan is not stored.plan:
            revise_plan(connection, stored.number, replace(plan, arms=arms))
        continue_run(connection, replace(stored, plan=replace(plan, arms=arms)), threads, scheduler)
    return stored.number


def _lacks_card_table(connection: DuckDBPyConnection, run: StoredRun) -> bool:
    arms = arms_for_card_tables(connection, run.number, run.plan)
    return any(not figures.total("table_games") for figures in arms)


def _with_more_games(run: StoredRun, games: int) -> Plan:
    """The run's plan with at least so many games in each arm.

    If that adds games, any precision or time budget is dropped.
    """
    plan = run.plan
    asked = [-(-games // arm.rotations) for arm in plan.arms]
    deals = list(map(max, asked, plan.deals))
    if deals == list(plan.deals):
        return plan
    # Only a count for each arm overrides a line-up's own (greedy@500), a precision or a budget.
    has_other_counts = (
        plan.origin.has_own_counts or plan.settings.precision or plan.settings.seconds
    )
    by_arm = [n * arm.rotations for n, arm in zip(deals, plan.arms, strict=True)]
    command = recounted_command(
        plan.origin, by_arm if has_other_counts or deals != asked else games
    )
    return replace(plan, deals=deals, settings=plan.settings.without_budget(), command=command)


def _playable_arms(connection: DuckDBPyConnection, run: StoredRun, trust_source: bool) -> list[Arm]:
    """A run's arms, once they are trusted and are seen to play their first games as stored."""
    for arm in run.plan.arms:
        for strategy in arm.strategies:
            check_stored(strategy, trust_source=trust_source)
    arms = [playable(run, arm, trust_source) for arm in run.plan.arms]
    for arm in arms:
        if not _plays_as_stored(connection, run, arm):
            raise AssayError(
                f"Arm {arm.number} no longer plays its first games as run {run.number} stored "
                "them. The engine, a strategy or the database has changed, so nothing was added."
            )
    _warn_if_now_different(connection, run)
    return arms


def _warn_if_now_different(connection: DuckDBPyConnection, run: StoredRun) -> None:
    """Warn if a run's code is not strict, and would play other games or be refused if it were."""
    arm = run.plan.arms[0]
    if all(file.is_strict for file in arm.variant.code_files):
        return
    try:
        if _plays_as_stored(connection, run, playable(run, strict(arm), trust_source=True)):
            return
        cause = "A new run would play other games."
    except AssayError as error:
        cause = f"A new run would be refused: {error}"
    log.warning(f"Run {run.number} goes on as it began, but its figures may be wrong. {cause}")


def strict(arm: Arm) -> Arm:
    """A stored arm with all its code marked as strict, for use in a new run."""
    variant, game = arm.variant, arm.variant.game
    if game.file:
        game = replace(game, file=replace(game.file, is_strict=True))
    rules = [replace(rule, is_strict=True) for rule in variant.house_rules]
    return replace(
        arm,
        variant=Variant(game, variant.options, variant.components, rules),
        strategies=tuple(replace(spec, is_strict=True) for spec in arm.strategies),
    )


def _plays_as_stored(connection: DuckDBPyConnection, run: StoredRun, arm: Arm) -> bool:
    """Whether an arm's first games come out as they were stored.

    This catches what versions and hashes miss, such as an edit to a module that a plug-in imports.
    """
    deals = min(DEALS_COMPARED, run.deals_done[arm.number])
    stored = records(connection, FIRST_GAMES, [run.number, arm.number, deals * arm.rotations])
    if not stored or any(not s.built_in and has_own_randomness(s.source) for s in arm.strategies):
        return True
    again = Dealer(job_maker(run.plan.seed)(arm)).play(range(deals)).games
    return all(column.tolist() == [row[name] for row in stored] for name, column in again.items())


def playable(run: StoredRun, arm: Arm, trust_source: bool) -> Arm:
    """A stored arm that is ready to play, with a designer's game loaded from its stored source.

    It is an error if the arm's code is not trusted, the engine's version differs, or the stored
    data is damaged.
    """
    if file := arm.variant.game.file:
        if not trust_source:
            check_trust(arm.variant.game.title, file.path, file.source)
        game = own_game(file)
        options = game.options.from_settings(arm.variant.rules)
        arm = replace(arm, variant=Variant(game, options, arm.variant.components))
    variant, game, rules = arm.variant, arm.variant.game, arm.variant.house_rules
    if not has_rules(game):
        raise InputError(f"Run {run.number} is of {game.title}, whose rules are not installed.")
    if run.rules_version != run.plan.game.version:
        raise AssayError(
            f"Run {run.number} was played by version {run.rules_version} of the {game.name} engine "
            f"(Assay {run.version}). This is version {game.version}, which would play other games."
        )
    for rule in () if trust_source else variant.house_rules:
        check_trust(f"House rule '{rule.name}'", rule.path, rule.source)
    # Compiled rules check no bounds, and the database may be a stranger's.
    try:
        for name, component in game.components.items():
            component.for_options(variant.options).check_stored(variant.components[name])
        for spec in arm.strategies:
            game.options.from_settings(spec.restrictions)
        declared = [list(rule.with_settings(rule.settings).settings) for rule in rules]
        if declared != [list(rule.settings) for rule in rules] or len(rules) > MOST_HOUSE_RULES:
            raise ValueError("its house rules do not fit their settings")
        settled = game.settle(variant).components
        if settled != variant.components or len(arm.strategies) != variant.seats:
            raise ValueError("its players or components do not fit its options")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"Arm {arm.number} of run {run.number} is damaged: {error}") from None
    return arm
