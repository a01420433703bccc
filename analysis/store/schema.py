"""Making the tables, knowing which layout a file has, and bringing an older one up to date."""

import re
from collections.abc import Callable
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


FIRST_VERSION = 1
# Each step turns one layout into the next, from the first. The .sql files are always the latest.
MIGRATIONS: tuple[Callable[[DuckDBPyConnection], object], ...] = (_pack_game_rows,)

CREATION = re.compile(r"CREATE (TABLE|VIEW)(?: IF NOT EXISTS)? (\w+)")
OUTDATED_VIEWS = """
    SELECT view_name FROM duckdb_views()
    WHERE view_name IN ? AND regexp_matches(sql, 'if"?\\(+counter = ')"""
REMARKED_COLUMN = re.compile(r"^ +(\S.*?),? -- (.+)$", re.MULTILINE)


def latest_version() -> int:
    return FIRST_VERSION + len(MIGRATIONS)


def create_schema(connection: DuckDBPyConnection) -> None:
    for script in ("schema.sql", "game_rows.sql"):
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
    names = [name for _, name in CREATION.findall(path.read_text(encoding="utf-8"))]
    for (name,) in connection.execute(OUTDATED_VIEWS, [names]).fetchall():
        connection.execute(f"DROP VIEW {name}")
    run_script(connection, path)


def run_script(connection: DuckDBPyConnection, path: Path) -> None:
    """Create a script's tables and views, with the remark after each column as its comment."""
    statements = []
    for statement in path.read_text(encoding="utf-8").split(";\n"):
        if created := CREATION.search(statement):
            statements.append(statement)
            for definition, remark in REMARKED_COLUMN.findall(statement):
                column = definition.split()[0 if created[1] == "TABLE" else -1]
                comment = remark.replace("'", "''")
                statements.append(f"""COMMENT ON COLUMN {created[2]}."{column}" IS '{comment}'""")
    connection.execute(";\n".join(statements))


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
