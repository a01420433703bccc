"""Where a game's cards, lists and boards come from: the bundled files, or a designer's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from sim.errors import InputError, unknown
from sim.files.tables import Layout, Record, read_table, split_sheet_name


def data_folder() -> Path:
    """The bundled data: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "data" if (package / "data").is_dir() else package.parent / "data"


@dataclass(frozen=True)
class Component:
    """One kind of file, chosen by the option of the same name."""

    layout: Layout
    bundled: Mapping[str, str]  # option value → file in the data folder; the first is the default

    def read(self, choice: str) -> list[Record]:
        if choice in self.bundled:
            return read_table(data_folder() / self.bundled[choice], self.layout)
        path, _ = split_sheet_name(choice)
        try:
            exists = path.exists()
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read '{choice[:200]}': {error}.") from None
        if not exists:
            nearby = [
                str(file) for file in path.parent.glob("*") if file.suffix == path.suffix != ""
            ]
            known = [*self.bundled, *nearby[:1000]]
            raise unknown(self.layout.what, choice, known, "There is no such file.")
        return read_table(choice, self.layout)

    def check_stored(self, rows: Sequence[Record]) -> None:
        """Raise ValueError or LookupError unless a file could have given these rows."""
        layout = self.layout
        names = {layout.identity(row[layout.columns[0].name]) for row in rows}
        if not 0 < len(names) == len(rows) <= layout.most_rows:
            raise ValueError(f"its {layout.what} has too many rows, or none")
        for row, column in product(rows, layout.columns):
            if column.required and not isinstance(row[column.name], str):
                column.read(str(row[column.name]))
