"""One running lab: the actions that edit its design, and the state that its page shows.

A draft is the designer's edits over a source, which is a game or a study. The "design in hand" is
what the present draft gives. The pin is the design that it is compared with.
"""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, Self

from analysis.store.database import Database
from assay.design.grids import DEFAULT_STRATEGY
from assay.laboratory import edits
from assay.laboratory.background import EvaluationThread, Task
from assay.laboratory.design_panel import card_sheets, design_panel
from assay.laboratory.folder import Folder, PlannedDraft
from assay.laboratory.offered_files import offered_files
from assay.laboratory.pins import Pinning
from assay.laboratory.play_screen import PlayScreen
from assay.laboratory.row_edits import card_form
from assay.laboratory.runs import Runs, code_digest
from assay.laboratory.sheet_texts import SheetText
from assay.laboratory.workspace import Draft, EditHistory, Pin, RowEdits, WorkspaceFile
from assay.printing import prototype_page
from assay.terminal import pass_progress, passing_progress
from sim.errors import AssayError, InputError
from sim.words import listing

LISTING_SECONDS = 1  # between two looks for new files in the folder
STOPPED = "The lab has stopped. Start it again with assay lab; your edits are kept."


class Session:
    """A running lab. Its public methods are the page's actions, which come on many threads.

    Labs that are open on the same source in one folder share their edits, as two tabs would.
    """

    def __init__(
        self, source: str | None, database: Database, threads: int | None, trusts: bool
    ) -> None:
        self._threads, self._lock = threads, threading.RLock()
        self._state_lock = threading.Lock()  # which is held while no other is taken
        database.watch_lock = self._watch_lock
        self._folder: Folder = Folder(lru_cache(8)(lambda *key: self.runs.study(*key)))
        self._folder.admit(database.path)
        self._folder.forget(database.path)
        self._file = WorkspaceFile(database.path.with_name(f"{database.path.stem}-lab.json"))
        self.runs = Runs(
            database, lambda: self._file.workspace.own_runs, self._folder.admit, trusts
        )
        self.play_screen = PlayScreen(
            self.runs, self._folder, lambda: self._planned, self._game_in_progress
        )
        self._task: Task | None = None
        self._last_kept: Pin | None = None
        self._offered: dict[str, list[str]] = {}
        self._last_listing = 0.0
        self.state: Mapping[str, Any] = {"version": 0, "revision": 0, "figures": None}
        self._update(cards=None, dropped=[], waiting=None, work=None)
        self.is_closing: Callable[[], bool] = lambda: False
        with self._lock, self._file.editing():
            workspace = self._file.workspace
            workspace.latest = source or workspace.latest
            self._start = start = Draft(source=workspace.latest, default_strategy=DEFAULT_STRATEGY)
            self._history = workspace.desks.setdefault(
                start.source, EditHistory(draft=start, pinned=start, is_pin_loose=True)
            )
            self._planned: PlannedDraft = self._first_plan()
            self._offered = offered_files(self._folder.root, self._planned.variant.game)
            self._background = EvaluationThread(self._publish, self._look_at_files, threads)
            self._refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._background.close()

    def edit(self, key: str, text: str | None, typing: str = "") -> None:
        """Set one field to what was typed. With no text, its edit is taken away.

        The keystrokes of one value share a `typing`. If one is refused, the others are taken back,
        so that 40 does not leave 4 behind.
        """
        try:
            with self._editing():
                draft, variant = self._history.draft, self._planned.variant
                self._change(edits.with_typed(draft, variant, key, text), key, typing)
        except InputError:
            self.give_up(typing)
            raise

    def give_up(self, typing: str) -> None:
        """Take back the keystrokes of a value that is being typed."""
        with self._editing():
            if self._history.give_up(typing):
                self._refresh()

    def card_form(self, sheet: str, like: str | None = None) -> list[dict[str, str]]:
        """The fields of a new card, filled in like another card."""
        return card_form(self._with_sheet(sheet).variant, sheet, like)

    def add_card(self, sheet: str, cells: Mapping[str, str], replaced: str | None = None) -> None:
        """Add a row to a sheet, perhaps in place of one that was added before."""
        with self._editing():
            draft, variant = self._history.draft, self._with_sheet(sheet).variant
            self._change(edits.with_card(draft, variant, sheet, cells, replaced))

    def remove_card(self, sheet: str, card: str) -> None:
        with self._editing():
            draft, planned = self._history.draft, self._with_sheet(sheet)
            self._change_rows(edits.without_card(draft, planned, sheet, card))

    def put_back(self, sheet: str, card: str) -> None:
        """Take back the removal of a card."""
        with self._editing():
            self._change_rows(edits.with_card_back(self._history.draft, sheet, card))

    def apply(self, settings: Mapping[str, Any]) -> None:
        """Make several edits as one, such as those of a piece of advice."""
        with self._editing():
            self._change(edits.with_changes(self._history.draft, settings))

    def step(self, back: bool) -> None:
        """Undo or redo."""
        with self._editing():
            self._history.step(back=back)
            self._update(dropped=[])
            self._refresh()

    def reset(self) -> None:
        """Drop all edits. The designer's own files, and a reopened run, stay in use."""
        with self._editing():
            self._change(edits.without_edits(self._history.draft, self._planned.variant.game))

    def start_over(self) -> None:
        """Go back to the game or study that the lab was opened on."""
        with self._editing():
            if self._history.is_pin_loose:
                self._history.pin, self._history.pinned = None, self._start
            self._change(self._start)

    def reopen(self, run: int) -> None:
        with self._editing():
            self._change(self._draft_of(run))

    def follow(self) -> None:
        """Keep the present rules, but apply them to the designer's files as they are now."""
        self._look_at_files()  # one may have been saved a moment ago
        with self._editing():
            planned = self._planned
            game, (grid,) = planned.variant.game, planned.study.grids
            self._change_rows(
                Draft(
                    source=game.name_or_path,
                    settings=dict(grid.settings),
                    rows=self._rows_since_files(planned.draft),
                    players=",".join(planned.line_up.strategies),
                    default_strategy=DEFAULT_STRATEGY,
                    games=planned.line_up.games or grid.games,
                    seed=planned.study.seed,
                )
            )

    def pin(self, run: int | None = None) -> None:
        """Pin a stored run's design, or else the design in hand."""
        with self._editing():
            planned = self._planned if run is None else self._folder.plan(self._draft_of(run))
            if planned.design.game_name != self._planned.design.game_name:
                raise InputError(
                    f"Run {run} is of another game, so it cannot be pinned to this one."
                )
            is_kept = run is None and self._last_kept and self._last_kept.design == planned.design
            self._history.pin = self._last_kept if is_kept else self._pinning.pin_of(planned)
            self._history.is_pin_loose = False
            self._evaluate(self._planned)

    def advise(self) -> None:
        with self._editing():
            self._evaluate(self._planned, wants_advice=True)

    def keep(self, name: str) -> dict[str, Any]:
        """Store the design in hand as a run."""
        self._look_at_files()
        if fault := self.state["file_fault"]:
            raise InputError(f"Mend the file first. {fault}")
        planned = self._planned
        with self._editing():  # first, since an interrupted run is stored too
            workspace = self._file.workspace
            if (digest := code_digest(planned.plan)) not in workspace.own_runs:
                workspace.own_runs.append(digest)
            for sheet, rows in self._rows_since_files(planned.draft).items():
                if sheet in planned.edited_sheets:
                    workspace.kept_rows[_digest(planned.variant.originals[sheet])] = rows
        pass_progress("Waiting for the players to learn these rules")
        self._background.wait_for_players(planned.design)
        run = self.runs.keep(planned.plan, name.strip() or None, self._threads)
        with self._editing():
            self._last_kept = Pin(design=planned.design, run=run)
            with suppress(AssayError):
                if self._pinning.baseline(planned) == planned.design:
                    self._history.pin = self._last_kept
            self._update(**self._pinning.comparison(self._planned)[1], dropped=[])
        return {"run": run}

    def files(self, run: int) -> bytes:
        """A run's files as a ZIP archive. Its edited sheets need its code to be trusted."""
        sheets = {}
        with self._lock, suppress(AssayError):
            variant = self._folder.plan(self._draft_of(run)).variant
            texts = {name: SheetText.of(variant, name) for name in card_sheets(variant)}
            sheets = {name + text.suffix: text.as_file() for name, text in texts.items()}
        return self.runs.files(run, sheets)

    def prototype(self, run: int | None, language: str, backs: bool, card_size: str) -> str:
        """The page to print of a stored run, or else of the design in hand."""
        with self._lock:
            planned = self._planned if run is None else self._folder.plan(self._draft_of(run))
        edition = "" if run is None else f"#{run}"
        variant, title = planned.variant, planned.study.title
        return prototype_page(
            variant, language, title, edition=edition, backs=backs, card_size=card_size
        )

    def with_progress(self, request: Callable[[], Any]) -> Any:
        """Answer a request, and meanwhile show on the page any long work that it needs."""
        work: dict[str, Any] | None = None

        def show(words: str, done: float | None) -> None:
            nonlocal work
            work = {"words": words, "done": done and round(done, 2)}
            self._update(work=work)

        try:
            with passing_progress(show):
                return request()
        finally:
            if work:
                self._update(work=None)

    @property
    def _pinning(self) -> Pinning:
        return Pinning(self._folder, self._start, self._history, self._planned.variant.components)

    @contextmanager
    def _game_in_progress(self) -> Iterator[dict[str, Any]]:
        """The Play screen's part of the workspace, which is saved afterwards."""
        with self._editing():
            yield self._file.workspace.games_in_progress.setdefault(self._start.source, {})

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Take the locks and any edits that another lab has made, and afterwards save."""
        with self._lock, self._file.editing():
            shown = self._history
            self._history = self._file.workspace.desks.setdefault(self._start.source, shown)
            if self._history is not shown and self._history.model_dump() != shown.model_dump():
                self._refresh()
            yield

    def _look_at_files(self) -> None:
        with self._lock:
            is_edited = self._folder.has_changed()
            if is_edited or self._file.has_changed():
                # If the workspace cannot be saved now, it will be at the next edit.
                with suppress(AssayError), self._editing():
                    if is_edited and self._pinning.has_new_sheets():  # as in `move_loose_pin`
                        self._history.pin = Pin(design=self._planned.design)
                        self._history.pinned = self._planned.draft
                    if is_edited:
                        self._refresh()
        if time.monotonic() - self._last_listing > LISTING_SECONDS:
            self._list_files()

    def _list_files(self) -> None:
        """Bring the menus up to date with the folder."""
        offered = offered_files(self._folder.root, self._planned.variant.game)
        with self._lock:
            if offered != self._offered:
                self._offered = offered
                self._update(design=design_panel(self._planned, offered))
            self._last_listing = time.monotonic()

    def _watch_lock(self, reason: str | None) -> None:
        """Show that another program holds the database, and wait no longer than the lab runs."""
        self._update(waiting=reason and f"{reason} Close it there, and the lab goes on.")
        if reason and self.is_closing():
            raise AssayError(STOPPED)

    def _with_sheet(self, sheet: str) -> PlannedDraft:
        """The design in hand, if cards can be added to this sheet of it."""
        if fault := self.state["file_fault"]:
            raise InputError(f"Mend the file first. {fault}")
        planned = self._planned
        if sheet not in card_sheets(planned.variant) or sheet not in planned.variant.originals:
            raise InputError("Cards can be added and removed only in a spreadsheet of your own.")
        return planned

    def _rows_since_files(self, draft: Draft) -> dict[str, RowEdits]:
        """A draft's edits of rows, after those that made the sheets of its run."""
        if draft.run is None:
            return dict(draft.rows)
        stored = self._folder.plan(self._draft_of(draft.run)).variant.originals
        kept = self._file.workspace.kept_rows
        for sheet, content in stored.items():
            earlier = kept.get(_digest(content), RowEdits())
            draft = draft.with_rows(sheet, earlier.then(draft.rows.get(sheet, RowEdits())))
        return dict(draft.rows)

    def _draft_of(self, run: int) -> Draft:
        return self._start.model_copy(update={"run": run})

    def _first_plan(self) -> PlannedDraft:
        """The draft, or else its bare source: a broken file must not keep the lab from opening."""
        with suppress(AssayError):
            return self._folder.plan(self._folder.fitted(self._history.draft))
        return self._folder.plan(self._start)

    def _change(self, draft: Draft, field: str = "", typing: str = "") -> None:
        """Make this the present draft. A wrong value is refused, and changes nothing."""
        planned = self._folder.plan(draft)
        self._pinning.move_loose_pin(draft)
        self._history.change(Draft(**dict(draft)), field, typing)
        self._update(dropped=[])
        self._evaluate(planned)

    def _change_rows(self, draft: Draft) -> None:
        """Make this the present draft, without any edits of cells that it no longer has."""
        try:
            self._change(draft)
        except InputError:
            self._change(fitted := self._folder.fitted(draft))
            self._say_dropped(draft, fitted)

    def _refresh(self) -> None:
        """Plan the present draft again. If a file is wrong, the last good figures stay."""
        try:
            self._evaluate(self._present_plan())
        except AssayError as error:
            is_stand_in = self._task is None or self.state["is_stand_in"]
            if self._task is None:
                self._evaluate(self._planned)
            revision = self.state["revision"] + 1
            self._update(
                file_fault=str(error), is_stand_in=is_stand_in, revision=revision, **self._buttons()
            )

    def _present_plan(self) -> PlannedDraft:
        """Plan the present draft, dropping any edits that no longer fit their files."""
        draft = self._history.draft
        with suppress(InputError):
            return self._folder.plan(draft)
        self._history.draft = fitted = self._folder.fitted(draft)
        self._say_dropped(draft, fitted)
        return self._folder.plan(fitted)

    def _say_dropped(self, draft: Draft, fitted: Draft) -> None:
        gone = listing(key for key in draft.settings if key not in fitted.settings)
        self._update(dropped=[f"Your edit of {gone} is dropped, since it no longer fits its file."])

    def _evaluate(self, planned: PlannedDraft, *, wants_advice: bool = False) -> None:
        """Make this the design in hand: show it, and have it played."""
        self._planned = planned
        baseline, comparison = self._pinning.comparison(planned)
        self._task = Task(planned, baseline, wants_advice)
        self._update(
            revision=self.state["revision"] + 1,
            design=design_panel(planned, self._offered),
            notes=[],
            are_cards_current=wants_advice and self.state["are_cards_current"],
            file_fault=None,
            is_stand_in=False,
            fault=None,
            advice=None,
            is_current=wants_advice and self.state["is_current"],
            status={"words": "Playing", "done": None},
            **comparison,
            **self._buttons(),
        )
        self._background.take(self._task)

    def _buttons(self) -> dict[str, bool]:
        """Which of the buttons that take edits back have anything to do."""
        history = self._history
        unedited = edits.without_edits(history.draft, self._planned.variant.game)
        return {
            "can_undo": bool(history.earlier),
            "can_redo": bool(history.later),
            "can_reset": history.draft != unedited,
            "can_start_over": unedited != self._start,  # or else it would do the same
        }

    def _publish(self, task: Task, **parts: Any) -> None:
        """Show what has been worked out for a task, unless a newer one has come."""
        with self._lock:
            if task is self._task:
                self._update(**parts, **({"is_current": True} if "figures" in parts else {}))

    def _update(self, **parts: Any) -> None:
        """Change parts of the state. If any differs, raise the version that the page waits for."""
        with self._state_lock:
            if any(self.state.get(key, ...) != value for key, value in parts.items()):
                self.state = {**self.state, **parts, "version": self.state["version"] + 1}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
