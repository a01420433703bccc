"""A goals file, read and checked: the present design, the goals, and what may change."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from analysis.games import TuningHints, analysis_of
from assay.design.designs import Design
from assay.design.forms import AnyTable, Positive, between, naming
from assay.design.grids import (
    DEFAULT_STRATEGY,
    MOST_GAMES,
    GridKeys,
    LineUp,
    PlayersKey,
    SettingsKey,
    StudyGrid,
    Sweeps,
)
from assay.design.limits import KeepKey, KeepTable, changeable, deck_columns
from assay.design.plans import plan_study
from assay.design.studies import LARGEST_SEED, FileHeading, Study, read_toml
from assay.search.tuning.goals import Goal, read_goals, read_guards
from assay.search.tuning.space import Space
from sim.errors import InputError
from sim.games import find_game
from sim.model.game import GameSpec, Variant
from sim.model.plan import Arm
from strategies.catalogue import identity_of
from strategies.fitting import MOST_EFFORT

FEWEST_GAMES = 100

GamesKey = Annotated[int, *between(FEWEST_GAMES, MOST_GAMES)]


def _affordable(effort: float) -> float:
    if effort > MOST_EFFORT:
        raise InputError(f"fit_effort cannot be {effort:g}. The most is {MOST_EFFORT:,}.")
    return effort


class GoalsFile(FileHeading):
    """The keys of a goals file."""

    set: SettingsKey = {}  # the present design
    players: PlayersKey = ()
    goals: AnyTable = {}  # a `Range` by figure
    guards: AnyTable = {}
    change: Sweeps = {}  # the values that each option or card may take
    keep: KeepKey = KeepTable.model_construct()
    seed: Annotated[int, *between(0, LARGEST_SEED - 2)] = 0
    trials: Annotated[int, *between(1, 1_000_000)] = 400  # how many designs to try
    games: GamesKey = 4000  # for each design in the search
    check_games: GamesKey = 100_000  # for the check on fresh deals
    stronger_games: GamesKey = 20_000  # for that check with trained players
    # The effort of training those players.
    fit_effort: Annotated[Positive, AfterValidator(_affordable)] = 1.0

    # Choosing and checking each have deals of their own.
    @property
    def check_seed(self) -> int:
        return self.seed + 1


@dataclass(frozen=True)
class TuningSpec:
    """What a search is asked to do: where it starts, what it aims at, and what it may change."""

    file: GoalsFile
    table: Mapping[str, Any]  # as it was written
    grid: StudyGrid  # the present settings, as they were written
    designs: Mapping[LineUp, Design]  # the present design, for each line-up of the goals
    goals: Sequence[Goal]
    guards: Sequence[Goal]  # the designer's own
    space: Space

    @property
    def game(self) -> GameSpec:
        return self.grid.game

    @property
    def tuning(self) -> TuningHints:
        return analysis_of(self.game).tuning

    @property
    def has_deck(self) -> bool:
        """Whether the game has card numbers to tune, which are then written as a deck."""
        return bool(self.tuning.card_numbers(self.variant({})))

    @property
    def title(self) -> str:
        return self.file.title if self.file.has("title") else f"{self.game.title}, tuned"

    @property
    def default_guards(self) -> list[str]:
        """The figures that get a default guard, since the file's [guards] does not name them."""
        figures: tuple[str, ...] = ("turns", "draw_rate", self.tuning.stuck_metric)
        if all(design.arm.variant.is_cooperative for design in self.designs.values()):
            figures = ("turns",)
        return [name for name in figures if name not in self.file.guards]

    @property
    def line_ups(self) -> list[LineUp]:
        return list(self.designs)

    def variant(self, changes: Mapping[str, Any]) -> Variant:
        """The present rules with these changes, at the largest table."""
        largest = max(self.designs.values(), key=lambda design: len(design.players))
        return largest.variant_with(changes)

    def arms(self, number: int, changes: Mapping[str, Any]) -> Iterator[Arm]:
        """The present design with these changes, as an arm for each line-up."""
        for design in self.designs.values():
            yield replace(design.arm_with(changes), number=number)

    def freed(self) -> Iterator[tuple[str, "TuningSpec"]]:
        """For each default of [keep] that limits the deck: its key, and a spec without it.

        That spec has half the trials.
        """
        columns = [column.constraints for column in self.space.columns]
        binding = {
            "abundance_order": any(each.largest_first for each in columns),
            "deck_size": any(each.total for each in columns),
        }
        for key in binding:
            if binding[key] and key not in self.table.get("keep", {}):
                keep = self.file.keep.model_copy(update={key: False})
                space = _read_space(self.file.change, keep, self.variant({}))
                trials = max(self.file.trials // 2, 1)
                yield (
                    key,
                    replace(
                        self, file=self.file.model_copy(update={"trials": trials}), space=space
                    ),
                )

    @property
    def fingerprint(self) -> str:
        """A digest of all that a trial depends on, which leaves out the file's comments."""
        arms = list(self.arms(0, {}))
        players = [(identity_of(s), s.params, s.lists) for arm in arms for s in arm.strategies]
        essence = [self.table, self.game.version, arms[0].variant.components, players]
        essence += [file.source for file in arms[0].variant.code_files]
        return hashlib.sha256(json.dumps(essence, default=str).encode()).hexdigest()


def open_spec(path: str | Path, default_strategy: str = DEFAULT_STRATEGY) -> TuningSpec:
    """Read and check a goals file. `default_strategy` plays where the file names no players."""
    if Path(path).suffix.lower() != ".toml":
        raise InputError(f"'{path}' is not a goals file, whose name ends in .toml.")
    table, _ = read_toml(str(path), "goals file")
    with naming(path):
        return _read_spec(table, Path(path).resolve().parent, default_strategy)


def _read_spec(table: dict[str, Any], folder: Path, default_strategy: str) -> TuningSpec:
    file = GoalsFile.read(table, folder)
    keys = GridKeys.model_construct(set=file.set, players=file.players)
    grid = (
        StudyGrid(find_game(file.game, folder)).changed(keys, folder).by_default(default_strategy)
    )
    plan_study(Study([grid]))  # which refuses a wrong option or player
    goals = list(read_goals(file.goals, grid, folder))
    guards = list(read_guards(file.guards, grid, folder))
    if not goals:
        raise InputError("Give a goal under [goals], as in turns = { min = 20, max = 30 }.")
    line_ups = list(dict.fromkeys(goal.line_up for goal in goals + guards))
    arms = plan_study(Study([replace(grid, line_ups=line_ups)])).arms
    largest = max((arm.variant for arm in arms), key=lambda variant: variant.seats)
    designs = {each: Design.of(arm, file.seed) for each, arm in zip(line_ups, arms, strict=True)}
    space = _read_space(file.change, file.keep, largest)
    return TuningSpec(file, table, grid, designs, goals, guards, space)


def _read_space(change: Mapping[str, Sequence[Any]], keep: KeepTable, present: Variant) -> Space:
    """The search space that the tables [change] and [keep] describe."""
    deck = analysis_of(present.game).tuning.card_numbers(present)
    parameters = changeable(change, present, deck)
    if not parameters:
        raise InputError('Say what may change, under [change], as in hand_size = "4:8".')
    return Space(list(parameters.values()), deck_columns(deck, parameters, keep))
