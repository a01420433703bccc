"""One lab: the design in hand, its figures, its kept versions and a game at the table."""

import hashlib
import io
import re
import threading
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import Any, Self

from analysis.report.changes import changes_between
from analysis.store.database import Database
from analysis.store.reader import read_run
from assay import archive
from assay.laboratory.bench import Bench, Task
from assay.laboratory.designs import Design, Folder
from assay.laboratory.drafts import Desk, Draft, Notebook
from assay.laboratory.panels import design_panel
from assay.laboratory.seat import Seat
from assay.printing import prototype_page
from assay.results import Results
from assay.runner.planning import stored_study
from assay.runner.run import played_run
from assay.study.grids import LineUp, dotted
from assay.study.restoring import as_csv
from assay.study.studies import Study
from assay.study.values import read_value
from assay.table.live import Finished
from assay.table.recorder import Recorder, as_chunk
from assay.versions import Versions, history
from assay.watch.films import page_of
from assay.watch.replays import Replay, find_replays
from sim.errors import AssayError, InputError
from sim.model.knowledge import rules_digest
from sim.model.options import HOUSE_RULES, as_typed, rule_names
from sim.model.plan import Plan, game_number
from sim.words import listing


class Session:
    """Requests come on many threads. The lock of the database is always the last to be taken."""

    def __init__(
        self, source: str | None, database: Database, threads: int | None, trusts: bool
    ) -> None:
        self._database, self._threads, self._trusts = database, threads, trusts
        self._desk_lock, self._database_lock, self._seat_lock = (
            threading.RLock() for _ in range(3)
        )
        self._path = database.path.with_name(f"{database.path.stem}-lab.json")
        self._notebook = Notebook.read(self._path)
        self._notebook.latest = source = source or self._notebook.latest
        self._folder = Folder(lru_cache(8)(self._stored_study))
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
        self._seat: Seat | None = None
        self._recorder: tuple[Seat, Recorder] | None = None
        self._sitting: object = None
        self._bench = Bench(self._publish, self._look_at_files, threads)
        self._refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bench.close()

    def _first_design(self, start: Draft) -> Design:
        """Edits that no longer fit their files must not keep the lab from opening."""
        with suppress(AssayError):
            return self._folder.design(self._folder.fitted(self._desk.draft))
        return self._folder.design(start)

    # The design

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
        self._bench.take(self._task)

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

    # Versions

    def keep(self, name: str) -> dict[str, Any]:
        if fault := self.state["file_fault"]:
            raise InputError(f"Mend the file first. {fault}")
        design, plan = self._design, self._design.plan
        with self._database_lock:
            with played_run(plan, self._database, self._threads, name=name.strip() or None) as run:
                results = Results(self._database, run)
            results.report()
        with self._desk_lock:
            self._notebook.own_runs.append(_code_digest(plan))
            self._kept = design, run
            if design is self._design and self._pinned and not self.state["changes"]:
                # Unlike a draft, a run stays as it is when the files change.
                self._desk.pinned = Draft(source=self._start.source, run=run)
                self._update(pinned_run=run)
            self._notebook.write(self._path)
        return {"run": run}

    def runs(self) -> list[dict[str, Any]]:
        with self._database_lock:
            frame = history(self._database) if self._database.path.exists() else None
        return [] if frame is None else frame.drop("started", "command").reverse().to_dicts()

    def report(self, runs: list[int]) -> str:
        with self._database_lock:
            each = [Results(self._database, run) for run in runs]
            results = Versions(each) if len(each) > 1 else each[0]
            return results._page(results._review)

    def files(self, run: int) -> bytes:
        packed = io.BytesIO()
        with (
            self._database_lock,
            TemporaryDirectory() as folder,
            zipfile.ZipFile(packed, "w") as file,
        ):
            for path in archive.restore(run, folder, db=self._database.path):
                file.write(path, path.relative_to(folder))
            variant = Results(self._database, run)._stored.plan.arms[0].variant
            for name in (
                variant.components if dotted(variant.rules).keys() - variant.rules.keys() else ()
            ):
                file.writestr(
                    f"with-your-edits/{name}.csv", "\ufeff" + as_csv(variant.components[name])
                )
        return packed.getvalue()

    def prototype(self, run: int | None, language: str) -> str:
        with self._desk_lock:
            design = self._design if run is None else self._folder.design(Draft(source="", run=run))
        return prototype_page(
            design.variant, language, design.study.title, edition=f"#{run}" * bool(run)
        )

    def replay(self, run: int, arm: int, game: int) -> str:
        with self._database_lock:
            return page_of([self._replay(run, arm, game)])

    def _replay(self, run: int, arm: int, game: int) -> Replay:
        return next(
            find_replays(self._database, run, arm, range(game, game + 1), self._may_run(run))
        )

    def _stored_study(self, run: int) -> Study:
        with self._database_lock:
            return stored_study(self._database, run, self._may_run(run), replaces_people=True)

    def _may_run(self, run: int) -> bool:
        """Whether its code needs no file to vouch for it. Any such file must be in the folder."""
        with self._database.reading() as connection:
            plan = read_run(connection, run).plan
        if _code_digest(plan) in self._notebook.own_runs:
            return True
        for path, _ in _code_of(plan):
            self._folder.admit(path)
        return self._trusts

    # The table

    def sit_down(self, rival: str) -> dict[str, Any]:
        variant = self._design.variant
        sitting = rules_digest(variant, {}), rival
        self._folder.admit_players(LineUp((rival,)))
        with self._seat_lock:
            if self._seat and self._seat.is_over and self._sitting == sitting:
                self._seat.next_deal()
            else:
                self._seat = Seat.fresh(variant, rival, self._store)
                self._sitting = sitting
            return self._seat.view()

    def take_over(self, run: int, arm: int, game: int, move: int, rival: str) -> dict[str, Any]:
        self._folder.admit_players(LineUp((rival,)))
        with self._seat_lock:
            with self._database_lock:
                replay = self._replay(run, arm, game)
            self._seat, self._sitting = Seat.taking_over(replay, move, rival, self._store), None
            return self._seat.view()

    def at_table(self, act: Callable[[Seat], Any] = lambda seat: None) -> Any:
        """What the act gives, or else the view after it."""
        with self._seat_lock:
            if self._seat is None:
                return None
            given = act(self._seat)
            return self._seat.view() if given is None else given

    def _store(self, seat: Seat, game: Finished) -> str:
        table = seat.table
        with self._database_lock:
            if self._recorder is None or self._recorder[0] is not seat:
                self._recorder = seat, Recorder(self._database, table.arm, table.seed, "assay lab")
            recorder, number = self._recorder[1], game_number(table.arm, game.deal)
            marks = ["taken_back"] * seat.was_taken_back + ["taken_over"] * seat.was_taken_over
            recorder.store(as_chunk(game, table.arm, table.engine, table.seed), marks)
        marked = "".join(f", marked as {mark.replace('_', ' ')}" for mark in marks)
        return f"It is stored as game {number} of run {recorder.run}{marked}."


def _with_settings(draft: Draft, changes: Mapping[str, Any]) -> Draft:
    """None takes a setting away. A house rule's parameters go with the rule."""
    settings = {key: v for key, v in {**draft.settings, **changes}.items() if v is not None}
    if HOUSE_RULES in changes:
        gone = {*rule_names(draft.settings.get(HOUSE_RULES, []))} - {
            *rule_names(settings.get(HOUSE_RULES, []))
        }
        settings = {key: v for key, v in settings.items() if key.partition(".")[0] not in gone}
    return draft.with_settings(settings)


def _code_of(plan: Plan) -> list[tuple[str, str]]:
    files = [
        each
        for arm in plan.arms
        for each in (arm.variant.game.file, *arm.variant.house_rules)
        if each
    ]
    plug_ins = [spec for arm in plan.arms for spec in arm.strategies if spec.built_in is None]
    return sorted({(str(each.path), each.source) for each in (*files, *plug_ins)})


def _code_digest(plan: Plan) -> str:
    return hashlib.sha256(as_typed(_code_of(plan)).encode()).hexdigest()
