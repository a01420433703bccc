"""Making the tables, and knowing which layout a file has."""

import re
from pathlib import Path

from duckdb import DuckDBPyConnection

SCHEMA_VERSION = 1

CREATION = re.compile(r"CREATE (TABLE|VIEW)(?: IF NOT EXISTS)? (\w+)")
REMARKED_COLUMN = re.compile(r"^ +(\S.*?),? -- (.+)$", re.MULTILINE)


def create_schema(connection: DuckDBPyConnection) -> None:
    run_script(connection, Path(__file__).with_name("schema.sql"))
    connection.execute("INSERT INTO assay_format VALUES (?)", [SCHEMA_VERSION])


def run_script(connection: DuckDBPyConnection, path: Path) -> None:
    """Create a script's tables and views, with the remark after each column as its comment."""
    for statement in path.read_text(encoding="utf-8").split(";\n"):
        if created := CREATION.search(statement):
            connection.execute(statement)
            for definition, remark in REMARKED_COLUMN.findall(statement):
                column = definition.split()[0 if created[1] == "TABLE" else -1]
                comment = remark.replace("'", "''")
                connection.execute(f"""COMMENT ON COLUMN {created[2]}."{column}" IS '{comment}'""")


def version_of(connection: DuckDBPyConnection) -> int | None:
    """The file's layout, or None if it is not Assay's."""
    marker = "FROM duckdb_columns() WHERE table_name = 'assay_format' AND column_name = 'version'"
    if not connection.execute(marker).fetchall():
        return None
    ((version,),) = connection.execute("SELECT max(version) FROM assay_format").fetchall()
    return version if isinstance(version, int) else None
