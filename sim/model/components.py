"""Where a game's cards, lists and boards come from: the bundled files, or a designer's own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown
from sim.files.cells import read_bytes, sheets_in
from sim.files.headers import column_headed, plain
from sim.files.rows import ParsedTable
from sim.files.tables import Column, FileLayout, Record, best_table, split_sheet_name


def data_folder() -> Path:
    """The bundled data: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "data" if (package / "data").is_dir() else package.parent / "data"


@lru_cache(maxsize=32)
def _bundled_table(path: Path, content: bytes, layout: FileLayout) -> ParsedTable:
    """The table of a bundled file, which is parsed once since most variants start from it."""
    return best_table(path, list(sheets_in(path, content, None)), layout, quiet=True)


@dataclass(frozen=True)
class Component:
    """One kind of file, such as the deck, which is chosen by the option of the same name.

    That option's value is called a `choice` here. It is the name of a bundled file, or a path.
    """

    layout: FileLayout
    bundled: Mapping[str, str]  # option value → file in the data folder; the first is the default
    # Whether it belongs to a one-file game. `bundled` then names the spreadsheet beside that file.
    is_own: bool = False

    def for_options(self, options: Any) -> "Component":
        """This component, with the extra columns that these options need."""
        wanted = [
            each.column
            for each in self.layout.conditional
            if getattr(options, each.option) == each.value
        ]
        return self._with_columns(wanted)

    def with_headings(self, headings: Iterable[str]) -> "Component":
        """This component, with extra columns of text under these headings."""
        new = {plain(each): each for each in headings if not column_headed(each, self.layout)}
        return self._with_columns([Column(each, required=False) for each in new.values()])

    def _with_columns(self, more: Sequence[Column]) -> "Component":
        return replace(self, layout=replace(self.layout, columns=(*self.layout.columns, *more)))

    def own_file(self, choice: str) -> str | None:
        """The path of the chosen file if it is the designer's, or None if it comes with Assay."""
        if choice not in self.bundled:
            return choice
        return self.bundled[choice] if self.is_own else None

    def read(self, choice: str, *, quiet: bool = False) -> list[Record]:
        return self.read_file(choice, quiet=quiet)[0].rows

    def read_file(self, choice: str, *, quiet: bool = False) -> tuple[ParsedTable, bytes]:
        """The table of a file, and the bytes that it came from."""
        location = str(data_folder() / self.bundled[choice]) if choice in self.bundled else choice
        path, _ = split_sheet_name(location)
        if choice not in self.bundled:
            self._check_exists(choice, path)
        content = read_bytes(path)
        if not self.own_file(choice):
            return _bundled_table(path, content, self.layout), content
        return self.table_in(location, content, quiet=quiet), content

    def table_in(self, location: str, content: bytes, *, quiet: bool) -> ParsedTable:
        """The table in a file's bytes. `location` is its path, perhaps with a sheet's name.

        With `quiet`, notes on how it was read are not logged.
        """
        path, sheet_name = split_sheet_name(location)
        sheets = list(sheets_in(path, content, sheet_name))
        return best_table(path, sheets, self.layout, quiet=quiet)

    def _check_exists(self, choice: str, path: Path) -> None:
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

    def check_stored(self, rows: Sequence[Record]) -> None:
        """Raise ValueError or LookupError if rows from a database are such as no file gives."""
        layout = self.layout
        names = {layout.identity(row[layout.columns[0].name]) for row in rows}
        has_repeats = len(names) < len(rows) and not layout.names_repeat
        if has_repeats or not 0 < len(rows) <= layout.most_rows:
            raise ValueError(f"its {layout.what} has a repeated name, too many rows, or none")
        for row, column in product(rows, layout.columns):
            if (column.required or column.name in row) and not isinstance(row[column.name], str):
                column.read(str(row[column.name]))
