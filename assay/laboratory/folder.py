"""The lab's folder: planning a draft from the files in it, and reading none outside it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from assay.design.commands import with_command
from assay.design.designs import Design
from assay.design.grids import LineUp, StudyGrid
from assay.design.plans import plan_study
from assay.design.studies import Study, changed_study, open_study, read_toml
from assay.laboratory.notes import NotingFileCache, passing_warnings
from assay.laboratory.row_edits import EditedSheet, with_rows_edited, without_cells_of
from assay.laboratory.workspace import Draft, file_stamp
from sim.errors import InputError
from sim.files.sources import locate
from sim.files.tables import split_sheet_name
from sim.games import game_names, is_game
from sim.model.file_cache import FileCache
from sim.model.game import Variant
from sim.model.options import HOUSE_RULES, rule_files
from sim.model.plan import Arm, Plan
from strategies.specs import take_apart

MOST_GAMES = 100_000  # unless the designer asks for more


@dataclass(frozen=True, eq=False)
class PlannedDraft:
    """A draft applied to its files as they were read, with the one-arm plan that plays it."""

    draft: Draft
    study: Study  # of one variant and one line-up
    plan: Plan
    edited_sheets: Mapping[str, EditedSheet]  # those with cards added or removed
    notes: Sequence[str]  # the warnings on how its files were read

    @cached_property
    def design(self) -> Design:
        return Design.of(self.arm, self.plan.seed)

    @property
    def arm(self) -> Arm:
        return self.plan.arms[0]

    @property
    def variant(self) -> Variant:
        return self.arm.variant

    @property
    def line_up(self) -> LineUp:
        return self.study.grids[0].line_ups[0]


class Folder:
    """The folder that the lab was started in, and the files in it that designs have read."""

    def __init__(self, stored_study: Callable[[int, str], Study]) -> None:
        self.root, self._stored_study = Path.cwd().resolve(), stored_study
        self._stamps: dict[Path, object] = {}
        self._file_cache = NotingFileCache()

    def has_changed(self) -> bool:
        """Whether any watched file has changed since the last call."""
        stamps = {path: file_stamp(path) for path in list(self._stamps)}
        if all(self._stamps[path] == stamp for path, stamp in stamps.items()):
            return False
        self._stamps, self._file_cache = self._stamps | stamps, NotingFileCache()
        return True

    def plan(self, draft: Draft) -> PlannedDraft:
        """Lay a draft's edits over the first variant and line-up of its source."""
        notes: list[str] = []
        cache, sheets = self._file_cache, dict[str, EditedSheet]()
        with passing_warnings(notes.append):
            study = self._study(draft, cache)
            if draft.rows:
                grid, sheets = with_rows_edited(study.grids[0], draft.rows)
                study = replace(study, grids=[grid])
            study, plan = _planned(study)
        variant = plan.arms[0].variant
        notes += (n for c in variant.components for n in cache.notes.get((c, variant.rules[c]), ()))
        return PlannedDraft(draft, study, plan, sheets, list(dict.fromkeys(notes)))

    def fitted(self, draft: Draft) -> Draft:
        """The draft without its edits of rows that no longer exist. Any other error is raised."""
        whole = {key: value for key, value in draft.settings.items() if "." not in key}
        self.plan(draft.with_settings(whole))
        kept = dict(whole)
        for key, value in draft.settings.items():
            with suppress(InputError):
                self.plan(draft.with_settings(kept | {key: value}))
                kept[key] = value
        return draft.with_settings(kept)

    def admit(self, file: str | Path) -> None:
        """Refuse a file that is outside the folder, and watch one that is inside."""
        path = locate(str(file), Path())
        if not path.is_relative_to(self.root):
            raise InputError(
                f"{file} is outside the folder that the lab was started in. Copy it there."
            )
        self._stamps.setdefault(path, file_stamp(path))

    def forget(self, file: Path) -> None:
        """Stop watching a file."""
        del self._stamps[locate(str(file), Path())]

    def admit_players(self, line_up: LineUp) -> None:
        for file in _player_files(line_up):
            self.admit(file)

    def _study(self, draft: Draft, cache: FileCache) -> Study:
        """A draft's study of one arm, but for its edits of rows. Its files are admitted."""
        if draft.run is None:
            study = self._opened(draft.source)
        else:
            study = self._stored_study(draft.run, draft.default_strategy)
        first = study.grids[0].by_default(draft.default_strategy)
        line_up = first.line_ups[0]
        removed = [card for edits in draft.rows.values() for card in edits.removed]
        grid = replace(
            first,
            name="",
            settings=without_cells_of({**first.settings, **next(first.cells())}, removed),
            vary={},
            line_ups=[replace(line_up, games=None)],
            entrants=(),
            games=min(
                line_up.games or first.games, MOST_GAMES if draft.run is None else first.games
            ),
            equal_length=False,
        )
        flags = {"players": draft.players, "games": draft.games, "seed": draft.seed} | {
            "set": dict(draft.settings)
        }
        study = changed_study(replace(study, grids=[grid], games_by_arm=()), flags)
        (grid,) = study.grids
        for file in self._files_of(grid):
            self.admit(file)
        grid = replace(grid, line_ups=grid.line_ups[:1], file_cache=grid.file_cache or cache)
        return replace(study, grids=[grid], title="" if first.vary else study.title)

    def _opened(self, source: str) -> Study:
        """Open a game or a study. That runs the games that it names, so they are admitted first."""
        if source not in game_names():
            self.admit(source)
        if not is_game(source):
            table, _ = read_toml(source, "study")
            variants = table.get("variants")
            for part in (table, *(variants if isinstance(variants, list) else [])):
                game = part.get("game") if isinstance(part, dict) else None
                if is_game(game) and game not in game_names():
                    self.admit(Path(source).parent / Path(str(game)).expanduser())
        return open_study(source)

    def _files_of(self, grid: StudyGrid) -> Iterator[str | Path]:
        """The files that planning a grid would read, which excludes those that a run stored."""
        stored = grid.file_cache or FileCache()
        for name, component in grid.game.components.items():
            choice = grid.settings.get(name, grid.game.options.model_fields[name].default)
            is_read = isinstance(choice, str) and (name, choice) not in stored.stored_rows
            if is_read and (file := component.own_file(choice)):
                yield split_sheet_name(file)[0]
        files = rule_files(grid.settings.get(HOUSE_RULES, []))
        yield from (file for file in files if file not in stored.stored_rules)
        yield from _player_files(grid.line_ups[0])


def _player_files(line_up: LineUp) -> Iterator[Path]:
    """The files that a line-up's strategies, or their settings, may name."""
    for name in set(line_up.strategies) - line_up.stored.keys():
        typed = take_apart(name)
        for text in (typed.head, *map(str, typed.settings.values())):
            if not text.isidentifier() or (line_up.folder / text).exists():
                yield line_up.folder / Path(split_sheet_name(text)[0]).expanduser()


def _planned(study: Study) -> tuple[Study, Plan]:
    """A study of one arm and its plan, with the command that repeats them outside the lab."""
    plan, (grid,) = plan_study(study), study.grids
    (line_up,) = grid.line_ups
    flags = {
        "set": grid.settings,
        "players": [list(line_up.strategies)],
        "games": line_up.games or grid.games,
        "seed": study.seed,
        "files": plan.files_digest,
    }
    return study, with_command(plan, ["run", grid.game.name_or_path], flags)
