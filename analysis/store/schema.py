"""Making the tables, knowing which layout a file has, and bringing an older one up to date."""

import re
from collections.abc import Callable
from pathlib import Path

from duckdb import BinderException, CatalogException, DuckDBPyConnection

FOLDER = Path(__file__).parent


def _pack_game_rows(connection: DuckDBPyConnection) -> None:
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
    try:
        ((version,),) = connection.execute("SELECT max(version) FROM assay_format").fetchall()
    except (CatalogException, BinderException):
        return None
    return version if isinstance(version, int) and version >= FIRST_VERSION else None
