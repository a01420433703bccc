"""The files behind variants: each is read once, or comes from a run that stored it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sim.errors import InputError
from sim.files.cells import read_bytes
from sim.files.tables import Column, Record, read_table, split_sheet_name
from sim.model.components import Component
from sim.model.house_rules import HouseRule
from sim.model.options import HOUSE_RULES

Choice = tuple[str, str]  # a component's option, and its value


@dataclass
class Shelf:
    originals: dict[Choice, bytes] = field(default_factory=dict)  # a designer's files, whole
    # What a run stored. These stand in for the files, which are then never opened.
    stored_rows: Mapping[Choice, list[Record]] = field(default_factory=dict)
    stored_rules: Mapping[str, HouseRule] = field(default_factory=dict)
    _rows: dict[tuple[Choice, tuple[Column, ...]], list[Record]] = field(default_factory=dict)

    def rows(self, choice: Choice, component: Component, extra: Collection[str]) -> list[Record]:
        """`extra` names the columns that only some options and house rules ask for."""
        key = choice, component.layout.columns
        if key not in self._rows:
            self._rows[key] = self._read(choice, component, extra)
        return self._rows[key]

    def without(self, options: Collection[str]) -> "Shelf":
        """So that files which are named anew are read anew."""
        return replace(
            self,
            originals={c: file for c, file in self.originals.items() if c[0] not in options},
            stored_rows={c: rows for c, rows in self.stored_rows.items() if c[0] not in options},
            stored_rules={} if HOUSE_RULES in options else self.stored_rules,
            _rows={},
        )

    def _read(self, choice: Choice, component: Component, extra: Collection[str]) -> list[Record]:
        stored, location = self.stored_rows.get(choice), component.own_file(choice[1])
        if stored and all(any(column in row for row in stored) for column in extra):
            return stored
        if stored and location:
            return self._read_original(choice, component)
        was_read = any(other == choice for other, _ in self._rows)  # for other columns
        rows = component.read(choice[1], quiet=was_read)
        if location and choice not in self.originals:
            self.originals[choice] = read_bytes(split_sheet_name(location)[0])
        return rows

    def _read_original(self, choice: Choice, component: Component) -> list[Record]:
        if choice not in self.originals:
            raise InputError(
                f"The run did not store every column of {choice[1]}. Name the file: "
                f"--set {choice[0]}=FILE."
            )
        with TemporaryDirectory() as folder:
            sheet, copy = split_sheet_name(choice[1])[1], Path(folder, f"{choice[0]}.xlsx")
            copy.write_bytes(self.originals[choice])  # its content, not its name, tells its kind
            return read_table(f"{copy}#{sheet}" if sheet else copy, component.layout, quiet=True)
