"""From a command's words and flags to a plan, with a command line that repeats it exactly.

It also reads a stored run back as a playable plan, a study or a single design.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from analysis.store.database import Database
from analysis.store.origins import FORMER_DEFAULT, old_commands
from analysis.store.reader import read_originals, read_run
from assay.design.commands import origin_of, recounted_command, repeat_command, with_command
from assay.design.designs import Design
from assay.design.grids import DEFAULT_GAMES, DEFAULT_STRATEGY, LineUp, dotted
from assay.design.plans import plan_study
from assay.design.stored import study_of
from assay.design.studies import Study, changed_study, open_study
from assay.runner.resumption import playable, strict
from assay.terminal import log
from sim.errors import InputError, unknown
from sim.games import game_names, is_game
from sim.model.file_cache import Choice
from sim.model.options import as_typed
from sim.model.plan import Arm, Plan, has_people
from sim.words import listing
from strategies.specs import check_stored


def plan_for(
    words: Sequence[str], flags: Mapping[str, Any], database: Database
) -> tuple[Plan, Study]:
    """The plan and the study for the command that begins with `words` and has these flags.

    The flag `files` is a digest of the files that an earlier run read. If they have changed since,
    the copies that the run stored are used.
    """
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
    if (run := _run_of(words, flags, database)) is None:
        raise InputError(
            f"{cause} {database.path} has no run of this very command to take the files from. "
            "To play them as they are now, leave out --files."
        )
    log.warning(f"The files are no longer as they were, so those that run {run} stored are used.")
    study = stored_study(database, run, flags.get("trust_source", False))
    return with_command(plan_study(study), words, flags), study


def _planned(words: Sequence[str], flags: dict[str, Any], database: Database) -> tuple[Plan, Study]:
    """The plan and the study from the files as they are now, or from the run in `from_run`."""
    if "from_run" in flags:
        study = stored_study(database, flags["from_run"], flags.get("trust_source", False))
        study = changed_study(study, flags)
        _note_files(study, flags)
    else:
        study = open_study(words[1], flags)
        if _has_only_default_players(study):
            # Only Assay 0.1 printed a command that has `--files` and leaves its players unsaid.
            flags = flags | {"players": FORMER_DEFAULT if flags.get("files") else DEFAULT_STRATEGY}
            study = replace(study, grids=[g.by_default(flags["players"]) for g in study.grids])
    plan = plan_study(study)
    # The command names the number of games, unless a study or a stored run supplies it. Under a
    # time budget, `fit_to_time` adds the numbers later.
    counts: dict[str, Any] = {"games": list(study.games_by_arm) or study.grids[0].games}
    if "from_run" in flags and len(set(study.games_by_arm)) == 1:
        counts = {"games": study.games_by_arm[0]}
    names_games = "games" in flags or not (
        study.text or ("from_run" in flags and not study.games_by_arm)
    )
    flags = {key: value for key, value in flags.items() if key != "games"}
    flags |= counts if names_games and not study.seconds else {}
    flags |= {"seed": study.seed, "files": plan.files_digest}
    return with_command(plan, words, flags), study


def _has_only_default_players(study: Study) -> bool:
    """Whether nothing names any players, and no tournament or robustness check adds its own."""
    return not any(g.has_named_players or g.entrants or len(g.line_ups) > 1 for g in study.grids)


def _note_files(study: Study, flags: Mapping[str, Any]) -> None:
    """Say which stored files are played, since a designer may expect a later edit to be."""
    grid, named = study.grids[0], dotted(flags.get("set", {}))
    own = [option for option, _ in grid.file_cache.originals] if grid.file_cache else []
    for option in dict.fromkeys(own):
        log.info(
            f"This plays the run's own copy of its {option}. To play a later edit, add "
            f"--set {option}=FILE."
        )
    overriding = [
        f"{k}={as_typed(v)}" for k, v in grid.settings.items() if "." in k and k not in named
    ]
    if overriding and named.keys() & grid.game.components.keys():
        log.warning(f"The run's own {listing(overriding)} still overrides what your file says.")


@dataclass(frozen=True)
class NamedDesign:
    """A design with no players, for printing or for a real table, and what to call it."""

    design: Design
    title: str  # the designer's, if any
    run: int | None  # if it is a stored run's
    edition: str  # that run's name or number


def design_of(
    source: str | int | Path | None,
    settings: Mapping[str, Any] | None,
    database: Database,
    trust_source: bool,
) -> NamedDesign:
    """The first design of a game, a study or a run; by default, of the latest run."""
    run, edition = None, ""
    if is_game(str(source)) or str(source).lower().endswith(".toml"):
        study = open_study(str(source), {"set": settings})
    else:
        if not database.path.exists() and source is not None and not str(source).isdigit():
            raise unknown("game", str(source), game_names(), "Or name a study, or a stored run.")
        with database.reading() as connection:
            stored = read_run(connection, None if source is None else str(source))
            originals, run = read_originals(connection, stored.number), stored.number
        edition = stored.name or f"#{stored.number}"
        arms = [playable(stored, strict(arm), trust_source) for arm in stored.plan.arms]
        study = changed_study(
            study_of(replace(stored.plan, arms=arms), originals), {"set": settings}
        )
    grid = study.grids[0]
    varied = next(grid.cells())
    taken = [grid.name] if len(study.grids) > 1 else []
    taken += [grid.game.options.phrase(key, value) for key, value in varied.items()]
    if taken:
        log.warning(f"Of its variants, this takes {listing(taken)}. --set chooses another.")
    variant = grid.game.variant(grid.settings_with(varied, *grid.line_ups[:1]), grid.file_cache)
    design = Design.of(Arm(0, variant, ()), study.seed)
    # The title of a comparison is a question, which does not belong on a card.
    return NamedDesign(design, "" if taken else study.title, run, edition)


def stored_study(
    database: Database, run: int | str | None, trust_source: bool, *, for_people: str = ""
) -> Study:
    return study_of(*playable_plan(database, run, trust_source, for_people=for_people))


def playable_plan(
    database: Database, run: int | str | None, trust_source: bool, *, for_people: str = ""
) -> tuple[Plan, dict[Choice, bytes]]:
    """A stored run's plan and spreadsheets. Its code needs the same trust as to be resumed.

    A run that people played is refused, unless `for_people` names a strategy to take all its seats.
    """
    with database.reading() as connection:
        stored = read_run(connection, run)
        originals = read_originals(connection, stored.number)
    if any(map(has_people, stored.plan.arms)):
        if not for_people:
            raise InputError(
                f"People played run {stored.number}, so no computer can play it again."
            )
        arm = playable(stored, strict(stored.plan.arms[0]), trust_source)
        bots = LineUp((for_people,)).seated(arm.variant)
        return Plan([replace(arm, strategies=bots, varied={})], [DEFAULT_GAMES]), originals
    for spec in (spec for arm in stored.plan.arms for spec in arm.strategies):
        check_stored(spec, trust_source=trust_source)
    arms = [playable(stored, strict(arm), trust_source) for arm in stored.plan.arms]
    return replace(stored.plan, arms=arms), originals


def _run_of(words: Sequence[str], flags: Mapping[str, Any], database: Database) -> int | None:
    """The first run that has this command, if any."""
    if not database.path.exists():
        return None
    commands = [repeat_command(words, flags)]
    if "games" in flags and "precision" not in flags:  # as resuming and a time budget word it
        commands.append(recounted_command(origin_of(words, flags), flags["games"]))
    with database.reading() as connection:
        stored = connection.execute("SELECT run, command FROM runs").fetchall()
        stored += old_commands(connection).items()
    return min((int(run) for run, command in stored if command in commands), default=None)
