"""The design in hand, with its history of edits, kept in a file of the lab's own."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from sim.errors import InputError
from sim.files.atomic_write import write_atomically

MOST_UNDONE = 500
# Keystrokes in one field within this time are one edit, for undoing.
TYPING_SECONDS = 1.5


class Draft(BaseModel, frozen=True):
    """Edits over a game, a study or a stored run. The designer's files are never changed."""

    source: str
    run: int | None = None  # stands in for the source
    settings: Mapping[str, Any] = {}
    players: str | None = None
    games: int | None = None
    seed: int | None = None

    def with_settings(self, settings: Mapping[str, Any]) -> "Draft":
        return self.model_copy(update={"settings": settings})


class Desk(BaseModel):
    """All that is kept for one source."""

    draft: Draft
    pinned: Draft
    earlier: list[Draft] = []
    later: list[Draft] = []
    _last_edit: tuple[str, float] = ("", 0)

    def change(self, draft: Draft, field: str = "") -> None:
        name, then = self._last_edit
        if draft != self.draft:
            if not (field and field == name and time.monotonic() - then < TYPING_SECONDS):
                self.earlier = [*self.earlier[-MOST_UNDONE:], self.draft]
            self.draft, self.later, self._last_edit = draft, [], (field, time.monotonic())

    def step(self, *, back: bool) -> None:
        source, other = (self.earlier, self.later) if back else (self.later, self.earlier)
        if source:
            other.append(self.draft)
            self.draft, self._last_edit = source.pop(), ("", 0)


class Notebook(BaseModel):
    assay_lab: int = 1  # the format
    latest: str = "casino"
    desks: dict[str, Desk] = {}  # by source
    # Digests of the code of runs that were kept here. It is the designer's own, and is trusted.
    own_runs: list[str] = []

    @classmethod
    def read(cls, path: Path) -> "Notebook":
        try:
            return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()
        except (OSError, ValidationError):
            raise InputError(
                f"Cannot read {path}, where the lab keeps its edits. Move it away to start afresh."
            ) from None

    def write(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json())
