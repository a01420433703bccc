"""The public functions that read, compare, name, delete and export stored runs.

Nothing here plays games, or imports numba.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

import polars as pl

from analysis.store import exports, writer
from analysis.store.database import Database
from analysis.store.deletion import delete_run
from analysis.store.origins import old_commands
from analysis.store.queries import frame_of
from analysis.store.reader import LIST_RUNS, find_run, read_originals, read_run
from assay.design.restoring import write_study
from assay.design.stored import study_of
from assay.results import Results
from assay.shell import DATABASE
from assay.versions import Versions, history
from sim.errors import AssayError, InputError, unknown
from sim.files.atomic_write import check_destination, temporary_path
from sim.games import has_rules


def load(
    run: int | str | None = None,
    *,
    db: str | Path = DATABASE,
    thresholds: Mapping[str, float] | None = None,
    ignore: str | Sequence[str] | None = None,
) -> Results:
    """The results of a stored run; of the latest, by default. `ignore` sets findings aside."""
    return Results(Database(db), run, thresholds, ignore)


def compare(
    first: int | str,
    second: int | str,
    *later: int | str,
    db: str | Path = DATABASE,
    thresholds: Mapping[str, float] | None = None,
) -> Results:
    """Stored runs as one comparison. Arms of the same number are paired."""
    return Versions([load(each, db=db, thresholds=thresholds) for each in (first, second, *later)])


def restore(run: int | str, folder: str | Path, *, db: str | Path = DATABASE) -> list[Path]:
    """Write a run's design as files to edit, and give them: first, the study to play."""
    with Database(db).reading() as connection:
        stored = read_run(connection, run)
        for game in {arm.variant.game.name: arm.variant.game for arm in stored.plan.arms}.values():
            if not has_rules(game):
                raise InputError(f"The rules of {game.title} are not installed.")
        study = study_of(stored.plan, read_originals(connection, stored.number))
    return write_study(study, Path(folder).expanduser())


def runs(*, db: str | Path = DATABASE, detailed: bool = False) -> pl.DataFrame:
    """One row for each stored run. `detailed` adds what set it apart, and its main figures."""
    database = Database(db)
    with database.reading() as connection:
        frame = history(database) if detailed else frame_of(database, LIST_RUNS)
        reworded = old_commands(connection)
    commands = [reworded.get(*row) for row in frame.select("run", "command").rows()]
    return frame.with_columns(command=pl.Series(commands, dtype=pl.String))


def sql(query: str, *, db: str | Path = DATABASE) -> pl.DataFrame:
    """The rows of a read-only query."""
    return frame_of(Database(db), query)


def name(run: int | str, name: str | None, *, db: str | Path = DATABASE) -> int:
    """Give a run a name that works wherever its number does, or with None remove it."""
    with Database(db).writing() as connection:
        number = find_run(connection, run)
        writer.name_run(connection, number, name)
    return number


def delete(run: int | str, *, db: str | Path = DATABASE) -> int:
    """Remove a run and its bytes from the database, and give the number that it had."""
    return delete_run(Database(db), run)


def export(
    run: int | str | None = None,
    output: str | Path | None = None,
    *,
    tables: Sequence[str] | str = (),
    format: str | None = None,
    overwrite: bool = False,
    db: str | Path = DATABASE,
) -> list[Path]:
    """Write a run's tables, and give the files.

    `output` is a folder, which gets a file for each table that has rows, or else a .parquet or
    .csv file, which gets one table: `games` by default.
    """
    database = Database(db)
    tables = [tables] if isinstance(tables, str) else tables
    with database.reading() as connection:
        number = find_run(connection, run)
        known = exports.exportable_tables(connection)
        for table in tables:
            if table not in known:
                raise unknown("table", table, known)
        filled = [*tables] or exports.filled_tables(connection, number)

    beside = database.path.with_name(f"{database.path.stem}-run-{number}")
    target = Path(output).expanduser() if output else beside
    form = _format(target, format)
    if _names_a_file(target):
        files = {_only_table(tables, filled, target): target}
    else:
        files = {table: target / f"{table}.{form}" for table in tables or filled}
    for path in (target, *files.values()):
        _check_free(path, database, overwrite=overwrite or path not in files.values())
    with (
        database.reading([temporary_path(path) for path in files.values()]) as connection,
        nullcontext() if _names_a_file(target) else _folder(target),
    ):
        for table, path in files.items():
            check_destination(path, "export")
            exports.write_table(connection, table, number, path, form)
    return list(files.values())


@contextmanager
def _folder(path: Path) -> Iterator[None]:
    """Make a folder for the block. If the block fails, a new folder is removed with its files."""
    is_new = not path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AssayError(f"Cannot write to {path}: {error.strerror}.") from None
    try:
        yield
    except BaseException:
        if is_new:
            shutil.rmtree(path, ignore_errors=True)
        raise


def _names_a_file(target: Path) -> bool:
    return target.suffix[1:].lower() in exports.FORMATS


def _format(target: Path, asked: str | None) -> str:
    if asked is not None and asked not in exports.FORMATS:
        raise unknown("format", asked, exports.FORMATS)
    if not _names_a_file(target):
        return asked or exports.FORMATS[0]
    if asked not in (None, by_name := target.suffix[1:].lower()):
        raise InputError(f"The format is {asked}, but {target} is named as {by_name}.")
    return by_name


def _only_table(tables: Sequence[str], filled: Sequence[str], file: Path) -> str:
    """The one table that goes into a single file. `filled` are the tables that have rows."""
    if len(tables) > 1:
        raise InputError(f"{file} can hold only one table. Give a folder for several.")
    if not tables and "games" not in filled:
        raise InputError(f"The run has no rows of games. Choose a table from: {', '.join(filled)}.")
    return tables[0] if tables else "games"


def _check_free(path: Path, database: Database, *, overwrite: bool) -> None:
    if database.is_stored_in(path):
        raise InputError(f"The export would overwrite the database {database.path}.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already. Choose another place, or add --overwrite.")
