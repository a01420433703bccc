"""The functions that play, for notebooks and commands alike."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from analysis.stats.challenges import challenge_of_players
from analysis.store.database import Database
from analysis.store.reader import find_run
from assay.design.grids import MOST_GAMES
from assay.design.studies import LARGEST_SEED
from assay.design.values import checked_threads, split_list, whole
from assay.play.recording.storing import record_games
from assay.play.replays import find_replays
from assay.results import Results, check_report_path
from assay.runner.learning import Training
from assay.runner.planning import plan_for
from assay.runner.resumption import resume_run
from assay.runner.run import played_run
from assay.runner.starts import shipped_player
from assay.runner.training import train_one
from assay.runner.training_queue import training_threads
from assay.search.advice import advise
from assay.shell import DATABASE
from sim.errors import InputError, unknown
from sim.files.atomic_write import check_destination, write_atomically
from sim.files.sources import locate
from sim.games import find_game
from sim.model.knowledge import read_knowledge
from sim.model.plan import TRAINED
from strategies.catalogue import all_built_ins
from strategies.specs import knowledge_in


class Flags(TypedDict, total=False):
    """The keyword arguments of `run`: the flags of `assay run`, which override a study."""

    set: Mapping[str, Any] | None
    vary: Mapping[str, Iterable[Any] | str] | None
    players: str | Sequence[str | Sequence[str]] | None
    games: int | Sequence[int] | None
    precision: float | str | Mapping[str, float] | None
    seconds: float | None
    seed: int | None
    log_moves: int | str | None
    totals_only: bool | None
    thresholds: Mapping[str, float] | None
    ignore: str | Sequence[str] | None
    advise: bool | None
    from_run: int | str | None
    files: str | None
    trust_source: bool
    name: str | None
    threads: int | None
    scheduler: str | None
    db: str | Path
    report: str | Path | None


def run(game: str | Path | None = None, **flags: Unpack[Flags]) -> Results:
    """Play a game, a study file, or the design of the run `from_run`; and give the results.

    Keywords: set, vary, players, games, precision, seconds, seed, log_moves, totals_only,
    thresholds, ignore, advise, files, trust_source, name, threads, scheduler and db, as the flags
    of `assay run`. A report is written only if `report` names a file.
    """
    if (game is None) == (flags.get("from_run") is None):
        raise InputError("Name a game or a study, or else a stored run with --from.")
    if game is not None:
        return _play(["run", str(game)], {}, flags)
    database = Database(flags.get("db", DATABASE))
    number = flags["from_run"]
    if not (flags.get("files") and str(number).isdigit()):  # which may have been deleted since
        with database.reading() as connection:
            number = find_run(connection, number)
    return _play(["run", "--from", str(number)], {"from_run": number}, flags)


def tournament(
    game: str | Path, strategies: Sequence[str], *, field: bool = False, **flags: Unpack[Flags]
) -> Results:
    """Play a round robin, or with `field` the first strategy against each of the others."""
    names = split_list(strategies) if isinstance(strategies, str) else list(map(str, strategies))
    words = ["tournament", str(game), *names]
    if field:
        words.append("--field")
    return _play(words, {"tournament": names, "field": field}, flags)


def robustness(game: str | Path, **flags: Unpack[Flags]) -> Results:
    """Repeat a comparison across skill levels, player counts, components and open readings."""
    return _play(["robustness", str(game)], {"robustness": True}, flags)


def _play(words: list[str], keys: dict[str, Any], flags: Flags) -> Results:
    for key in flags.keys() - Flags.__annotations__.keys():
        raise unknown("argument", key, Flags.__annotations__)
    if flags.get("from_run") is not None and "--from" not in words:
        raise InputError("Only `run` takes from_run. It repeats tournaments too.")
    database, report = Database(flags.get("db", DATABASE)), flags.get("report")
    plan, study = plan_for(words, {**flags, **keys}, database)
    threads = checked_threads(flags.get("threads"))
    if report:
        check_report_path(Path(report), database)
    scheduler, name = flags.get("scheduler"), flags.get("name")
    with played_run(plan, database, threads, scheduler, name) as number:
        results = Results(database, number)
    if study.advise:
        results = advise(
            number, db=database.path, threads=threads, scheduler=scheduler, trust_source=True
        ).results
    if report:
        results.report(report)
    return results


def replay(
    run: int | str | None = None,
    *,
    arm: int = 0,
    game: int = 0,
    db: str | Path = DATABASE,
    trust_source: bool = False,
) -> dict[str, Any]:
    """One stored game, as `assay replay --json` gives it."""
    games = range(game, game + 1)
    return next(find_replays(Database(db), run, arm, games, trust_source)).as_record()


def resume(
    run: int | str | None = None,
    *,
    games: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    trust_source: bool = False,
    db: str | Path = DATABASE,
    report: str | Path | None = None,
) -> Results:
    """Play what a stored run lacks, and give its results. `games` raises each arm to so many."""
    database, threads = Database(db), checked_threads(threads)
    games = None if games is None else whole("games", games, 1, MOST_GAMES)
    if report:
        check_report_path(Path(report), database)
    results = Results(database, resume_run(database, run, games, threads, scheduler, trust_source))
    if report:
        results.report(report)
    return results


def record(
    file: str | Path,
    *,
    like: int | str | Path | None = None,
    set: Mapping[str, Any] | None = None,
    name: str | None = None,
    db: str | Path = DATABASE,
    trust_source: bool = False,
    report: str | Path | None = None,
) -> Results:
    """Store a score sheet's games as a run, beside bots of every strength.

    `like` is the run, game or study that they were played with; the latest run, by default.
    """
    database = Database(db)
    if report:
        check_report_path(Path(report), database)
    results = Results(database, record_games(file, like, set, name, database, trust_source))
    if report:
        results.report(report)
    return results


def train(
    game: str | Path,
    *,
    set: Mapping[str, Any] | None = None,
    effort: float = 1,
    seed: int = 0,
    output: str | Path = "trained.json",
    start: str | Path | None = None,
    from_scratch: bool = False,
    threads: int | None = None,
) -> dict[str, Any]:
    """Teach a player a variant, and write it to a file that can be used as a strategy.

    It goes on from the file `start`, or else from the nearest shipped player. Another `seed` gives
    another player. Gives what `assay train --json` prints.
    """
    variant, path = find_game(str(game)).variant(set or {}), Path(output)
    effort = all_built_ins()[TRAINED].parameters["effort"].check(effort, TRAINED)
    seed, threads = whole("seed", seed, 0, LARGEST_SEED), checked_threads(threads)
    check_destination(path, "player")
    if path.suffix != ".json" or path.exists():
        raise InputError(f"Cannot write {path}: give --output a new file name that ends in .json.")
    if start and from_scratch:
        raise InputError("Give only one of --start and --from-scratch.")
    if start:
        first = knowledge_in(locate(str(start), Path()), variant.game)
    else:
        first = "" if from_scratch else shipped_player(variant, seed)
    with training_threads(threads):
        text = train_one(Training(variant, {}, effort, seed, first))
    write_atomically(path, text)
    learned = read_knowledge(text).model_dump(include={"effort", "games", "against_greedy"})
    if challenge := challenge_of_players([read_knowledge(text).challenge]):
        learned["challenge"] = challenge.as_dict()
    if variant.is_cooperative:
        learned["is_cooperative"] = True
    return {"game_name": variant.game.name, "file": str(path), **learned}
