"""One lab: the design in hand, and the state that the page shows of it."""

import re
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from analysis.report.changes import changes_between
from analysis.store.database import Database
from assay.design.values import read_value
from assay.laboratory.background import EvaluationThread, Task
from assay.laboratory.designs import Design, Folder
from assay.laboratory.drafts import Desk, Draft, Notebook
from assay.laboratory.panels import design_panel
from assay.laboratory.play_screen import PlayScreen
from assay.laboratory.runs import Runs
from assay.printing import prototype_page
from sim.errors import AssayError, InputError
from sim.model.options import HOUSE_RULES, rule_names
from sim.words import listing


class Session:
    """Requests come on many threads."""

    def __init__(
        self, source: str | None, database: Database, threads: int | None, trusts: bool
    ) -> None:
        self._threads, self._desk_lock = threads, threading.RLock()
        self._path = database.path.with_name(f"{database.path.stem}-lab.json")
        self._notebook = Notebook.read(self._path)
        self._notebook.latest = source = source or self._notebook.latest
        self._folder: Folder = Folder(lru_cache(8)(lambda run: self.runs.study(run)))
        self.runs = Runs(database, self._notebook.own_runs, self._folder.admit, trusts)
        self.play_screen = PlayScreen(self.runs, self._folder)
        self._folder.admit(database.path)
        self._folder.forget(database.path)
        self._start = start = Draft(source=source)
        self._desk = self._notebook.desks.get(source) or Desk(draft=start, pinned=start)
        self._design = self._first_design(start)
        self._notebook.desks[source] = self._desk
        self._pinned: Design | None = None  # as its files were when it was pinned
        self._reseated: tuple[object, Design | None] = (None, None)
        with suppress(AssayError):
            self._pinned = self._folder.design(self._desk.pinned)
        self._task: Task | None = None
        self._kept: tuple[Design | None, int] = (None, 0)
        self.state: Mapping[str, Any] = {"version": 0, "figures": None, "dropped": []}
        self.is_closing: Callable[[], bool] = lambda: False
        self._background = EvaluationThread(self._publish, self._look_at_files, threads)
        self._refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._background.close()

    def _first_design(self, start: Draft) -> Design:
        """Edits that no longer fit their files must not keep the lab from opening."""
        with suppress(AssayError):
            return self._folder.design(self._folder.fitted(self._desk.draft))
        return self._folder.design(start)

    def edit(self, key: str, text: str | None) -> None:
        """With no text, the edit is taken away."""
        with self._desk_lock:
            if text and re.fullmatch(r"\d{1,3}([, ]000)+", text):
                text = re.sub(r"\D", "", text)
            draft, value = self._desk.draft, None if text is None else read_value(text)
            if key in ("@players", "@games", "@seed"):
                update = {key[1:]: text if key == "@players" else value}
                self._change(draft.model_copy(update=update), key)
            else:
                self._change(_with_settings(draft, {key: value}), key)

    def apply(self, settings: Mapping[str, Any]) -> None:
        with self._desk_lock:
            self._change(_with_settings(self._desk.draft, settings))

    def step(self, back: bool) -> None:
        with self._desk_lock:
            self._desk.step(back=back)
            self._refresh()

    def reset(self) -> None:
        """The files in use stay so, unless nothing else is left to drop."""
        with self._desk_lock:
            draft, files = self._desk.draft, self._design.variant.game.components
            plain = self._start.with_settings(
                {k: v for k, v in draft.settings.items() if k in files}
            )
            self._change(self._start if plain == draft or self.state["file_fault"] else plain)

    def reopen(self, run: int) -> None:
        with self._desk_lock:
            self._change(Draft(source=self._start.source, run=run))

    def follow(self) -> None:
        """The same rules, over the designer's files as they are now."""
        with self._desk_lock:
            design = self._design
            game, (grid,) = design.variant.game, design.study.grids
            self._change(
                Draft(
                    source=game.file.path if game.file else game.name,
                    settings=dict(grid.settings),
                    players=",".join(design.line_up.strategies),
                    games=design.line_up.games or grid.games,
                    seed=design.study.seed,
                )
            )

    def pin(self, run: int | None = None) -> None:
        with self._desk_lock:
            if run is None and self._kept[0] is self._design:
                run = self._kept[1]
            pinned = self._design
            if run is not None:
                pinned = self._folder.design(Draft(source=self._start.source, run=run))
            if pinned.variant.game.name != self._design.variant.game.name:
                raise InputError(
                    f"Run {run} is of another game, so it cannot be pinned to this one."
                )
            self._desk.pinned, self._pinned = pinned.draft, pinned
            self._take(self._design)

    def advise(self) -> None:
        with self._desk_lock:
            self._take(self._design, wants_advice=True)

    def _change(self, draft: Draft, field: str = "") -> None:
        """A wrong value is refused, and changes nothing."""
        design = self._folder.design(draft)
        self._desk.change(Draft(**dict(draft)), field)
        self._take(design)
        self._update(dropped=[])

    def _refresh(self) -> None:
        """With a wrong file, the last good design and its figures stay."""
        try:
            self._take(self._present_design())
        except AssayError as error:
            is_stand_in = self._task is None or self.state["is_stand_in"]
            if self._task is None:
                self._take(self._design)
            self._notebook.write(self._path)
            self._update(file_fault=str(error), is_stand_in=is_stand_in, **self._history())

    def _present_design(self) -> Design:
        draft = self._desk.draft
        with suppress(InputError):
            return self._folder.design(draft)
        self._desk.draft = fitted = self._folder.fitted(draft)
        gone = listing(key for key in draft.settings if key not in fitted.settings)
        self._update(dropped=[f"Your edit of {gone} is dropped, since it no longer fits its file."])
        return self._folder.design(fitted)

    def _look_at_files(self) -> None:
        with self._desk_lock:
            if self._folder.has_changed():
                with suppress(AssayError):  # the edits could not be written, and will be next time
                    self._refresh()

    def _take(self, design: Design, *, wants_advice: bool = False) -> None:
        self._notebook.write(self._path)
        self._design, pinned = design, self._pinned_for(design)
        changes = changes_between(pinned.arm, design.arm) if pinned else []
        self._task = Task(design, pinned if changes else None, wants_advice)
        self._update(
            design=design_panel(design, self._folder),
            changes=changes,
            pinned_run=self._desk.pinned.run,
            file_fault=None,
            is_stand_in=False,
            fault=None,
            advice=None,
            is_current=wants_advice and self.state["is_current"],
            status={"words": "Playing", "done": None},
            **self._history(),
        )
        self._background.take(self._task)

    def _pinned_for(self, design: Design) -> Design | None:
        """The pinned rules, for the same players and deals. It stays one object while those do."""
        pinned, line_up = self._pinned, design.line_up
        if pinned is None or pinned.variant.game.name != design.variant.game.name:
            return None
        key = (
            pinned,
            design.plan.seed,
            design.plan.deals,
            [
                (s.name, s.source, s.knowledge, s.path and s.params)
                for s in design.arm.strategies[: len(line_up.strategies)]
            ],
        )
        if key != self._reseated[0]:
            self._reseated = key, None
            with suppress(InputError):  # too many players for its seats
                arm = replace(pinned.arm, strategies=line_up.seated(pinned.variant))
                self._reseated = key, replace(pinned, plan=replace(pinned.plan, arms=[arm]))
        return self._reseated[1]

    def _history(self) -> dict[str, bool]:
        return {"can_undo": bool(self._desk.earlier), "can_redo": bool(self._desk.later)}

    def _publish(self, task: Task, **parts: Any) -> None:
        with self._desk_lock:
            if task is self._task:
                self._update(**parts, **({"is_current": True} if "figures" in parts else {}))

    def _update(self, **parts: Any) -> None:
        if any(self.state.get(key, ...) != value for key, value in parts.items()):
            self.state = {**self.state, **parts, "version": self.state["version"] + 1}

    def keep(self, name: str) -> dict[str, Any]:
        if fault := self.state["file_fault"]:
            raise InputError(f"Mend the file first. {fault}")
        design = self._design
        run = self.runs.keep(design.plan, design.study.origin, name.strip() or None, self._threads)
        with self._desk_lock:
            self._kept = design, run
            if design is self._design and self._pinned and not self.state["changes"]:
                # Unlike a draft, a run stays as it is when the files change.
                self._desk.pinned = Draft(source=self._start.source, run=run)
                self._update(pinned_run=run)
            self._notebook.write(self._path)
        return {"run": run}

    def prototype(self, run: int | None, language: str) -> str:
        with self._desk_lock:
            design = self._design if run is None else self._folder.design(Draft(source="", run=run))
        edition = f"#{run}" * bool(run)
        return prototype_page(design.variant, language, design.study.title, edition=edition)

    def sit_down(self, rival: str) -> dict[str, Any]:
        design = self._design
        return self.play_screen.new_game(design.variant, design.study.title, rival)


def _with_settings(draft: Draft, changes: Mapping[str, Any]) -> Draft:
    """None takes a setting away. A house rule's parameters go with the rule."""
    settings = {key: v for key, v in {**draft.settings, **changes}.items() if v is not None}
    if HOUSE_RULES in changes:
        gone = {*rule_names(draft.settings.get(HOUSE_RULES, []))} - {
            *rule_names(settings.get(HOUSE_RULES, []))
        }
        settings = {key: v for key, v in settings.items() if key.partition(".")[0] not in gone}
    return draft.with_settings(settings)
