"""The pin: the design with which the lab compares the one in hand."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from analysis.report.changes import changes_between
from assay.design.designs import Design
from assay.laboratory.folder import Folder, PlannedDraft
from assay.laboratory.workspace import Draft, EditHistory, Pin
from sim.errors import AssayError, InputError
from sim.model.plan import Arm


class Pinning:
    """Makes, moves and reads the pin of one source's edits."""

    def __init__(
        self, folder: Folder, start: Draft, history: EditHistory, sheets: Collection[str]
    ) -> None:
        """`start` is the unedited source, and `sheets` the options that name spreadsheets."""
        self._folder, self._start, self._history, self._sheets = folder, start, history, sheets

    def comparison(self, planned: PlannedDraft) -> tuple[Design | None, dict[str, Any]]:
        """The other design to play beside this one, if any, and what the page says of the pin."""
        try:
            baseline = self.baseline(planned)
        except AssayError as error:
            fault = f"This is not compared with the pinned design. {error}"
            return None, {"changes": [], "pinned_run": None, "pin_fault": fault}
        pin, is_same = self._pin(), baseline == planned.design
        return None if is_same else baseline, {
            "changes": [] if is_same else changes_between(baseline.arm, planned.arm),
            "pinned_run": pin.run if baseline == pin.design else None,
            "pin_fault": None,
        }

    def baseline(self, planned: PlannedDraft) -> Design:
        """The pinned rules on a draft's deals, and with its players if there are seats for them."""
        pinned = self._pin().design
        if pinned.game_name != planned.design.game_name:
            raise InputError("That is of another game.")
        variant, players = pinned.variant, pinned.players
        with suppress(InputError):
            players = planned.line_up.seated(variant)
        return Design.of(Arm(0, variant, players), planned.design.seed)

    def _pin(self) -> Pin:
        """The pin, which is made when it is first needed."""
        if self._history.pin is None:
            self._history.pin = self.pin_of(self._folder.plan(self._history.pinned))
        return self._history.pin

    def pin_of(self, planned: PlannedDraft) -> Pin:
        """A pin of a draft's design. It names a reopened run only if the edits changed nothing."""
        run = planned.draft.run
        if run is not None and self._design_of(run) != planned.design:
            run = None
        return Pin(design=planned.design, run=run)

    def _sheets_chosen(self, draft: Draft) -> dict[str, Any]:
        return {key: value for key, value in draft.settings.items() if key in self._sheets}

    def has_new_sheets(self) -> bool:
        """Whether spreadsheets were chosen that a loose pin has not gone along to."""
        history, draft = self._history, self._history.draft
        is_of_source = (draft.source, draft.run) == (self._start.source, None)
        is_new = self._sheets_chosen(draft) != self._sheets_chosen(history.pinned)
        return history.is_pin_loose and is_of_source and is_new

    def move_loose_pin(self, edited: Draft) -> None:
        """An edit that follows the choice of a spreadsheet is compared with that spreadsheet."""
        history, chosen = self._history, self._sheets_chosen(self._history.draft)
        is_edit = (edited.settings, edited.rows) != (history.draft.settings, history.draft.rows)
        keeps_sheets = edited.run is None and self._sheets_chosen(edited) == chosen
        if self.has_new_sheets() and is_edit and keeps_sheets:
            pinned = self._start.with_settings(chosen)
            with suppress(AssayError):
                history.pin, history.pinned = self.pin_of(self._folder.plan(pinned)), pinned

    def _design_of(self, run: int) -> Design:
        return self._folder.plan(self._start.model_copy(update={"run": run})).design
