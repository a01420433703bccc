"""From what a designer asks for to a plan, with a command that will truly repeat it."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from analysis.store.database import Database
from analysis.store.reader import read_originals, read_run
from assay.runner.resumption import playable
from assay.study.plans import plan_study
from assay.study.stored import study_of
from assay.study.studies import Study, changed_study, open_study, repeat_command
from assay.terminal import log
from sim.errors import InputError
from sim.model.plan import Plan, has_people
from sim.model.shelf import Choice
from strategies.specs import check_stored


def plan_for(
    words: Sequence[str], flags: Mapping[str, Any], database: Database
) -> tuple[Plan, Study]:
    """`words` begin the command. With `files`, it is played from the files as they were."""
    flags = {key: value for key, value in flags.items() if value is not None}
    try:
        plan, study = _planned(words, flags, database)
        if flags.get("files") in (None, plan.files_digest):
            return plan, study
        cause = "A file has changed since this command was printed."
    except InputError as error:
        if "files" not in flags:
            raise
        cause = str(error)
    command = repeat_command(words, flags)
    if (run := _run_of(command, database)) is None:
        raise InputError(
            f"{cause} {database.path} has no run of this very command to take the files from. "
            "To play them as they are now, leave out --files."
        )
    log.warning(f"The files are no longer as they were, so those that run {run} stored are used.")
    study = stored_study(database, run, flags.get("trust_source", False))
    return plan_study(study, command), study


def _planned(words: Sequence[str], flags: dict[str, Any], database: Database) -> tuple[Plan, Study]:
    if "from_run" in flags:
        study = stored_study(database, flags["from_run"], flags.get("trust_source", False))
        study = changed_study(study, flags)
    else:
        study = open_study(words[1], flags)
    plan = plan_study(study)
    # A time budget's pilot adds the counts that it settles on.
    counts: dict[str, Any] = {"games": list(study.games_by_arm) or study.grids[0].games}
    if "from_run" in flags and len(set(study.games_by_arm)) == 1:
        counts = {"games": study.games_by_arm[0]}
    is_given = "games" in flags or not (
        study.text or ("from_run" in flags and not study.games_by_arm)
    )
    flags = {key: value for key, value in flags.items() if key != "games"}
    flags |= counts if is_given and not study.seconds else {}
    flags |= {"seed": study.seed, "files": plan.files_digest}
    return replace(plan, command=repeat_command(words, flags)), study


def stored_study(database: Database, run: int | str | None, trust_source: bool) -> Study:
    return study_of(*playable_plan(database, run, trust_source))


def playable_plan(
    database: Database, run: int | str | None, trust_source: bool
) -> tuple[Plan, dict[Choice, bytes]]:
    """With the designer's spreadsheets. Its code needs the same trust as to be resumed."""
    with database.reading() as connection:
        stored = read_run(connection, run)
        originals = read_originals(connection, stored.number)
    if any(map(has_people, stored.plan.arms)):
        raise InputError(f"People played run {stored.number}, so no computer can play it again.")
    for spec in (spec for arm in stored.plan.arms for spec in arm.strategies):
        check_stored(spec, trust_source=trust_source)
    arms = [playable(stored, arm, trust_source) for arm in stored.plan.arms]
    return replace(stored.plan, arms=arms), originals


def _run_of(command: str, database: Database) -> int | None:
    if not database.path.exists():
        return None
    with database.reading() as connection:
        rows = connection.execute("SELECT run, command FROM runs ORDER BY run").fetchall()
    # Resuming moves --games to the end.
    wanted = sorted(shlex.split(command))
    return next((run for run, other in rows if sorted(shlex.split(other)) == wanted), None)
