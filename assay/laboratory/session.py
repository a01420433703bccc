"""One running lab: the actions that edit its design, and the state that its page shows.

A draft is the designer's edits over a source, which is a game or a study. The "design in hand" is
what the present draft gives. The pin is the design that it is compared with.
"""

import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, Self

from analysis.report.changes import changes_between
from analysis.store.database import Database
from assay.design.designs import Design
from assay.design.grids import DEFAULT_STRATEGY
from assay.design.values import read_value
from assay.laboratory.background import EvaluationThread, Task
from assay.laboratory.folder import Folder, PlannedDraft
from assay.laboratory.panels import design_panel
from assay.laboratory.play_screen import PlayScreen
from assay.laboratory.runs import Runs, code_digest
from assay.laboratory.workspace import Draft, EditHistory, Pin, WorkspaceFile
from assay.printing import prototype_page
from sim.errors import AssayError, InputError
from sim.model.game import GameSpec
from sim.model.options import HOUSE_RULES, rule_files, rule_names
from sim.model.plan import Arm
from sim.words import listing


class Session:
    """A running lab. Its public methods are the page's actions, which come on many threads.

    Labs that are open on the same source in one folder share their edits, as two tabs would.
    """

    def __init__(
        self, source: str | None, database: Database, threads: int | None, trusts: bool
    ) -> None:
        self._threads, self._lock = threads, threading.RLock()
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
        self.state: Mapping[str, Any] = {"version": 0, "figures": None, "dropped": []}
        self.is_closing: Callable[[], bool] = lambda: False
        with self._lock, self._file.editing():
            workspace = self._file.workspace
            workspace.latest = source or workspace.latest
            self._start = start = Draft(source=workspace.latest, default_strategy=DEFAULT_STRATEGY)
            self._history = workspace.desks.setdefault(
                start.source, EditHistory(draft=start, pinned=start)
            )
            self._planned: PlannedDraft = self._first_plan()
            self._background = EvaluationThread(self._publish, self._look_at_files, threads)
            self._refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._background.close()

    def edit(self, key: str, text: str | None) -> None:
        """Set one field to what was typed. With no text, its edit is taken away."""
        with self._editing():
            if text and re.fullmatch(r"\d{1,3}([, ]000)+", text):
                text = re.sub(r"\D", "", text)
            draft, value = self._history.draft, None if text is None else read_value(text)
            if key in ("@players", "@games", "@seed"):
                update = {key[1:]: text if key == "@players" else value}
                self._change(draft.model_copy(update=update), key)
            else:
                self._change(_with_settings(draft, {key: value}), key)

    def apply(self, settings: Mapping[str, Any]) -> None:
        """Make several edits as one, such as those of a piece of advice."""
        with self._editing():
            self._change(_with_settings(self._history.draft, settings))

    def step(self, back: bool) -> None:
        """Undo or redo."""
        with self._editing():
            self._history.step(back=back)
            self._refresh()

    def reset(self) -> None:
        """Drop all edits. The designer's own files, and a reopened run, stay in use."""
        with self._editing():
            self._change(_without_edits(self._history.draft, self._planned.variant.game))

    def start_over(self) -> None:
        """Go back to the game or study that the lab was opened on."""
        with self._editing():
            self._change(self._start)

    def reopen(self, run: int) -> None:
        with self._editing():
            self._change(self._draft_of(run))

    def follow(self) -> None:
        """Keep the present rules, but apply them to the designer's files as they are now."""
        with self._editing():
            planned = self._planned
            game, (grid,) = planned.variant.game, planned.study.grids
            self._change(
                Draft(
                    source=game.name_or_path,
                    settings=dict(grid.settings),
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
            self._history.pin = self._last_kept if is_kept else self._pin_of(planned)
            self._evaluate(self._planned)

    def advise(self) -> None:
        with self._editing():
            self._evaluate(self._planned, wants_advice=True)

    def keep(self, name: str) -> dict[str, Any]:
        """Store the design in hand as a run."""
        if fault := self.state["file_fault"]:
            raise InputError(f"Mend the file first. {fault}")
        planned = self._planned
        run = self.runs.keep(planned.plan, name.strip() or None, self._threads)
        with self._editing():
            self._file.workspace.own_runs.append(code_digest(planned.plan))
            self._last_kept = Pin(design=planned.design, run=run)
            with suppress(AssayError):
                if self._baseline(planned) == planned.design:
                    self._history.pin = self._last_kept
            self._update(**self._comparison(self._planned)[1])
        return {"run": run}

    def prototype(self, run: int | None, language: str, backs: bool, card_size: str) -> str:
        """The page to print of a stored run, or else of the design in hand."""
        with self._lock:
            planned = self._planned if run is None else self._folder.plan(self._draft_of(run))
        edition = "" if run is None else f"#{run}"
        variant, title = planned.variant, planned.study.title
        return prototype_page(
            variant, language, title, edition=edition, backs=backs, card_size=card_size
        )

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
                    if is_edited:
                        self._refresh()

    def _draft_of(self, run: int) -> Draft:
        return self._start.model_copy(update={"run": run})

    def _first_plan(self) -> PlannedDraft:
        """The draft, or else its bare source: a broken file must not keep the lab from opening."""
        with suppress(AssayError):
            return self._folder.plan(self._folder.fitted(self._history.draft))
        return self._folder.plan(self._start)

    def _change(self, draft: Draft, field: str = "") -> None:
        """Make this the present draft. A wrong value is refused, and changes nothing."""
        planned = self._folder.plan(draft)
        self._history.change(Draft(**dict(draft)), field)
        self._evaluate(planned)
        self._update(dropped=[])

    def _refresh(self) -> None:
        """Plan the present draft again. If a file is wrong, the last good figures stay."""
        try:
            self._evaluate(self._present_plan())
        except AssayError as error:
            is_stand_in = self._task is None or self.state["is_stand_in"]
            if self._task is None:
                self._evaluate(self._planned)
            self._update(file_fault=str(error), is_stand_in=is_stand_in, **self._buttons())

    def _present_plan(self) -> PlannedDraft:
        """Plan the present draft, dropping any edits that no longer fit their files."""
        draft = self._history.draft
        with suppress(InputError):
            return self._folder.plan(draft)
        self._history.draft = fitted = self._folder.fitted(draft)
        gone = listing(key for key in draft.settings if key not in fitted.settings)
        self._update(dropped=[f"Your edit of {gone} is dropped, since it no longer fits its file."])
        return self._folder.plan(fitted)

    def _evaluate(self, planned: PlannedDraft, *, wants_advice: bool = False) -> None:
        """Make this the design in hand: show it, and have it played."""
        self._planned = planned
        baseline, comparison = self._comparison(planned)
        self._task = Task(planned, baseline, wants_advice)
        self._update(
            design=design_panel(planned, self._folder),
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

    def _comparison(self, planned: PlannedDraft) -> tuple[Design | None, dict[str, Any]]:
        """The other design to play beside this one, if any, and what the page says of the pin."""
        try:
            baseline = self._baseline(planned)
        except AssayError as error:
            fault = f"This is not compared with the pinned design. {error}"
            return None, {"changes": [], "pinned_run": None, "pin_fault": fault}
        pin, is_same = self._pin(), baseline == planned.design
        return None if is_same else baseline, {
            "changes": [] if is_same else changes_between(baseline.arm, planned.arm),
            "pinned_run": pin.run if baseline == pin.design else None,
            "pin_fault": None,
        }

    def _baseline(self, planned: PlannedDraft) -> Design:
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
            self._history.pin = self._pin_of(self._folder.plan(self._history.pinned))
        return self._history.pin

    def _pin_of(self, planned: PlannedDraft) -> Pin:
        """A pin of a draft's design. It names a reopened run only if the edits changed nothing."""
        run = planned.draft.run
        if run is not None and self._folder.plan(self._draft_of(run)).design != planned.design:
            run = None
        return Pin(design=planned.design, run=run)

    def _buttons(self) -> dict[str, bool]:
        """Which of the buttons that take edits back have anything to do."""
        history = self._history
        return {
            "can_undo": bool(history.earlier),
            "can_redo": bool(history.later),
            "can_reset": history.draft != _without_edits(history.draft, self._planned.variant.game),
            "can_start_over": history.draft != self._start,
        }

    def _publish(self, task: Task, **parts: Any) -> None:
        """Show what has been worked out for a task, unless a newer one has come."""
        with self._lock:
            if task is self._task:
                self._update(**parts, **({"is_current": True} if "figures" in parts else {}))

    def _update(self, **parts: Any) -> None:
        """Change parts of the state. If any differs, raise the version that the page waits for."""
        if any(self.state.get(key, ...) != value for key, value in parts.items()):
            self.state = {**self.state, **parts, "version": self.state["version"] + 1}


def _with_settings(draft: Draft, changes: Mapping[str, Any]) -> Draft:
    """The draft with these edits. None removes an edit. A dropped house rule loses its settings."""
    settings = {key: v for key, v in {**draft.settings, **changes}.items() if v is not None}
    if HOUSE_RULES in changes:
        gone = {*rule_names(draft.settings.get(HOUSE_RULES, []))} - {
            *rule_names(settings.get(HOUSE_RULES, []))
        }
        settings = {key: v for key, v in settings.items() if key.partition(".")[0] not in gone}
    return draft.with_settings(settings)


def _without_edits(draft: Draft, game: GameSpec) -> Draft:
    """The draft with only those settings that name the designer's own files."""

    def is_own_file(key: str, value: Any) -> bool:
        if key == HOUSE_RULES:
            return bool(rule_files(value))
        return key in game.components and value not in game.components[key].bundled

    files = {key: value for key, value in draft.settings.items() if is_own_file(key, value)}
    return Draft(
        source=draft.source, run=draft.run, settings=files, default_strategy=draft.default_strategy
    )
