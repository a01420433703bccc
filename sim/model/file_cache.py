"""The files behind variants: each is read once, or comes from a run that stored it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sim.errors import InputError
from sim.files.cells import WORKBOOK_SIGNATURES
from sim.files.rows import ParsedTable
from sim.files.sheets import EXTRACT_MARK
from sim.files.tables import Column, Record
from sim.model.components import Component
from sim.model.house_rules import HouseRule
from sim.model.options import HOUSE_RULES

Choice = tuple[str, str]  # a component's option, and its value


@dataclass
class FileCache:
    """The components and house rules that variants share, so that each file is read once."""

    # For a run to store: a designer's text file, or the one sheet that was read of a workbook.
    originals: dict[Choice, bytes] = field(default_factory=dict)
    # What a run stored. These stand in for the files, which are then never opened.
    stored_rows: Mapping[Choice, list[Record]] = field(default_factory=dict)
    stored_rules: Mapping[str, HouseRule] = field(default_factory=dict)
    _rows: dict[tuple[Choice, tuple[Column, ...]], list[Record]] = field(default_factory=dict)

    def rows(self, choice: Choice, component: Component, extra: Collection[str]) -> list[Record]:
        """A component's rows.

        `extra` names the columns that only some options and house rules ask for.
        """
        key = choice, component.layout.columns
        if key not in self._rows:
            self._rows[key] = self._read(choice, component, extra)
        return self._rows[key]

    def without(self, options: Collection[str]) -> "FileCache":
        """A copy that forgets the files of these options, so that they are read again."""
        return replace(
            self,
            originals={c: file for c, file in self.originals.items() if c[0] not in options},
            stored_rows={c: rows for c, rows in self.stored_rows.items() if c[0] not in options},
            stored_rules={} if HOUSE_RULES in options else self.stored_rules,
            _rows={},
        )

    def _read(self, choice: Choice, component: Component, extra: Collection[str]) -> list[Record]:
        stored, location = self.stored_rows.get(choice), component.own_file(choice[1])
        if stored and location:
            self._drop_other_sheets(choice, location, component)
        if stored and all(any(column in row for row in stored) for column in extra):
            return stored
        if stored and location:
            if choice not in self.originals:
                raise InputError(
                    f"The run did not store every column of {choice[1]}. Name the file: "
                    f"--set {choice[0]}=FILE."
                )
            return component.table_in(location, self.originals[choice], quiet=True).rows
        was_read = any(other == choice for other, _ in self._rows)  # for other columns
        table, content = component.read_file(choice[1], quiet=was_read)
        if location and choice not in self.originals:
            self.originals[choice] = _to_store(table, content)
        return table.rows

    def _drop_other_sheets(self, choice: Choice, location: str, component: Component) -> None:
        """An older run stored a whole workbook, which a new run must not store again."""
        content = self.originals.get(choice, b"")
        if content.startswith(WORKBOOK_SIGNATURES) and not content.endswith(EXTRACT_MARK):
            del self.originals[choice]
            with suppress(InputError):  # the run's stored rows are enough to play
                table = component.table_in(location, content, quiet=True)
                self.originals[choice] = _to_store(table, content)


def _to_store(table: ParsedTable, content: bytes) -> bytes:
    """What a run keeps of a file: all of a text file, but only the sheet read of a workbook."""
    if not content.startswith(WORKBOOK_SIGNATURES):
        return content
    from sim.files.extracts import extract  # its library is slow to load

    return extract(table)
