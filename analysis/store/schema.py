"""Making the tables, knowing which layout a file has, and bringing an older one up to date."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from duckdb import BinderException, CatalogException, DuckDBPyConnection

FOLDER = Path(__file__).parent


def _pack_game_rows(connection: DuckDBPyConnection) -> None:
    """Migrate layout 1 to 2, in which most games' rows are packed into a few integers."""
    # An index that someone added would block the renaming, and a view can have none.
    indexes = "SELECT index_name FROM duckdb_indexes() WHERE table_name = 'game_rows'"
    for (name,) in connection.execute(indexes).fetchall():
        connection.execute('DROP INDEX "' + name.replace('"', '""') + '"')
    connection.execute("ALTER TABLE game_rows RENAME TO wide_game_rows")
    run_script(connection, FOLDER / "game_rows.sql")


def _add_teams_and_factions(connection: DuckDBPyConnection) -> None:
    """Migrate layout 2 to 3, in which games have teams and factions."""
    for definition, remark in REMARKED_COLUMN.findall(_creations(FOLDER / "schema.sql")["arms"]):
        if (column := definition.split()[0]) in ADDED_TO_ARMS:
            connection.execute(f"ALTER TABLE arms ADD COLUMN {definition}")
            connection.execute(f"UPDATE arms SET {column} = {ADDED_TO_ARMS[column]}")
            connection.execute(_comment("arms", column, remark))
    _create(connection, _results_to_add(connection))


def _results_to_add(connection: DuckDBPyConnection) -> dict[str, str]:
    """The statements of results.sql. A designer's own `seat_results` is not replaced."""
    creations = _creations(FOLDER / "results.sql")
    own = "FROM system.main.duckdb_columns() WHERE lower(table_name) = 'seat_results'"
    if connection.execute(own).fetchall():
        del creations["seat_results"]
    return creations


# The columns of `arms` that layout 3 added, with their values in older runs.
ADDED_TO_ARMS = {
    "is_cooperative": "false",
    "team_names": "NULL::JSON",
    "faction_names": "NULL::JSON",
}
FIRST_VERSION = 1
# Each step turns one layout into the next, from the first. The .sql files are always the latest.
MIGRATIONS: tuple[Callable[[DuckDBPyConnection], object], ...] = (
    _pack_game_rows,
    _add_teams_and_factions,
)

CREATION = re.compile(r"CREATE (?:OR REPLACE )?(TABLE|VIEW)(?: IF NOT EXISTS)? (\w+)")
OUTDATED_VIEWS = """
    SELECT view_name FROM duckdb_views()
    WHERE view_name IN ? AND regexp_matches(sql, 'if"?\\(+counter = ')"""
REMARKED_COLUMN = re.compile(r"^ +(\S.*?),? -- (.+)$", re.MULTILINE)


def latest_version() -> int:
    return FIRST_VERSION + len(MIGRATIONS)


def create_schema(connection: DuckDBPyConnection) -> None:
    for script in ("schema.sql", "game_rows.sql", "results.sql"):
        run_script(connection, FOLDER / script)
    connection.execute("INSERT INTO assay_format VALUES (?)", [latest_version()])


def migrate(connection: DuckDBPyConnection, version: int) -> None:
    """Apply the steps that a file of this layout lacks. The caller holds one transaction."""
    for step in MIGRATIONS[version - FIRST_VERSION :]:
        step(connection)
    connection.execute("UPDATE assay_format SET version = ?", [latest_version()])


def show_as_latest(connection: DuckDBPyConnection, version: int) -> bool:
    """Let a read-only connection see the latest layout through temporary views, if they can do it.

    That spares copying a file of gigabytes for every command that reads it.
    """
    steps = MIGRATIONS[version - FIRST_VERSION :]
    if steps != (_add_teams_and_factions,):
        return not steps
    ((file,),) = connection.execute("SELECT system.main.current_database()").fetchall()
    added = ", ".join(f"{value} AS {column}" for column, value in ADDED_TO_ARMS.items())
    stored_arms = '"' + file.replace('"', '""') + '".main.arms'
    connection.execute(f"CREATE TEMPORARY VIEW arms AS SELECT *, {added} FROM {stored_arms}")
    temporary = {
        name: CREATION.sub(r"CREATE TEMPORARY \1 \2", statement)
        for name, statement in _results_to_add(connection).items()
    }
    _create(connection, temporary)
    return True


def add_views(connection: DuckDBPyConnection, game: str) -> None:
    """Create a game's views, and replace those stored with `if(`, which DuckDB 1.x cannot read."""
    if not (path := FOLDER.parent / "games" / game / "views.sql").exists():
        return
    names = list(_creations(path))
    for (name,) in connection.execute(OUTDATED_VIEWS, [names]).fetchall():
        connection.execute(f"DROP VIEW {name}")
    run_script(connection, path)


def run_script(connection: DuckDBPyConnection, path: Path) -> None:
    """Create a script's tables and views, with the remark after each column as its comment."""
    _create(connection, _creations(path))


def _create(connection: DuckDBPyConnection, creations: Mapping[str, str]) -> None:
    statements = []
    for name, statement in creations.items():
        statements.append(statement)
        for definition, remark in REMARKED_COLUMN.findall(statement):
            column = definition.split()[0 if f"TABLE {name} (" in statement else -1]
            statements.append(_comment(name, column, remark))
    connection.execute(";\n".join(statements))


def _creations(path: Path) -> dict[str, str]:
    """A script's statements, by the name of the table or view that each creates."""
    statements = path.read_text(encoding="utf-8").split(";\n")
    return {created[2]: each for each in statements if (created := CREATION.search(each))}


def _comment(table: str, column: str, remark: str) -> str:
    text = remark.replace("'", "''")
    return f"""COMMENT ON COLUMN {table}."{column}" IS '{text}'"""


def version_of(connection: DuckDBPyConnection) -> int | None:
    """The file's layout, or None if it is not Assay's."""
    # By its full name, which no macro in the file can stand in for.
    views = connection.execute("SELECT view_name FROM system.main.duckdb_views()").fetchall()
    if {name.lower() for (name,) in views} & _table_names():
        return None
    try:
        ((version,),) = connection.execute("SELECT max(version) FROM assay_format").fetchall()
    except (CatalogException, BinderException):
        return None
    return version if isinstance(version, int) and version >= FIRST_VERSION else None


@cache
def _table_names() -> set[str]:
    scripts = "".join(path.read_text(encoding="utf-8") for path in FOLDER.glob("*.sql"))
    return {name for kind, name in CREATION.findall(scripts) if kind == "TABLE"}
