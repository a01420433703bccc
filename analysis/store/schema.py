"""Making the tables, knowing which layout a file has, and bringing an older one up to date."""

import re
from collections.abc import Callable, Collection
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
    _add_columns(connection, "arms", ("is_cooperative", "team_names", "faction_names"))
    _add_columns(connection, "wide_game_rows", ("teams", "factions"))
    connection.execute("UPDATE arms SET is_cooperative = false")
    # A designer's own table or view of this name stays.
    taken = "FROM system.main.duckdb_columns() WHERE lower(table_name) = 'seat_results'"
    run_script(connection, FOLDER / "game_views.sql")
    if not connection.execute(taken).fetchall():
        run_script(connection, FOLDER / "seat_results.sql")


def _add_columns(connection: DuckDBPyConnection, table: str, columns: Collection[str]) -> None:
    """Add columns to a table, as schema.sql defines them."""
    statement = _creations(FOLDER / "schema.sql")[table]
    for definition, remark in REMARKED_COLUMN.findall(statement):
        if (column := definition.split()[0]) in columns:
            connection.execute(f"ALTER TABLE {table} ADD COLUMN {definition}")
            connection.execute(_comment(table, column, remark))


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
    for script in ("schema.sql", "game_rows.sql", "game_views.sql", "seat_results.sql"):
        run_script(connection, FOLDER / script)
    connection.execute("INSERT INTO assay_format VALUES (?)", [latest_version()])


def migrate(connection: DuckDBPyConnection, version: int) -> None:
    """Apply the steps that a file of this layout lacks. The caller holds one transaction."""
    for step in MIGRATIONS[version - FIRST_VERSION :]:
        step(connection)
    connection.execute("UPDATE assay_format SET version = ?", [latest_version()])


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
    statements = []
    for name, statement in _creations(path).items():
        statements.append(statement)
        for definition, remark in REMARKED_COLUMN.findall(statement):
            column = definition.split()[0 if "CREATE TABLE" in statement else -1]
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
