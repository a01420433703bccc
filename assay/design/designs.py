"""A design: one value that says what is played, and that needs no file to be played again."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import Base64Bytes

from analysis.report.changes import USUAL_CELLS, shows_in_row
from assay.design.grids import dotted
from assay.design.stored import line_up_of
from sim.files.tables import Record
from sim.games import find_game, own_game
from sim.model.file_cache import Choice, FileCache
from sim.model.game import GameFile, GameSpec, Variant
from sim.model.house_rules import HouseRule
from sim.model.options import HOUSE_RULES, rule_names
from sim.model.plan import Arm, StrategySpec


@dataclass(frozen=True, eq=False)
class Design:
    """A game with its settings, the content of its files, a strategy for each seat, and a seed.

    It is plain data, which pydantic writes as JSON. Two designs are equal when their content is:
    it does not matter where a file lies, nor whether a number is in a sheet or in a setting.
    `variant` and `arm` run the designer's code, so take a design only from a trusted source.
    """

    game_name: str
    game_file: GameFile | None
    settings: Mapping[str, Any]  # those that are not at their defaults, as `--set` names them
    components: Mapping[str, list[Record]] = field(repr=False)  # with the settings applied
    sheets: Mapping[str, Base64Bytes] = field(repr=False)  # the designer's own files of those
    house_rules: tuple[HouseRule, ...]
    players: tuple[StrategySpec, ...]  # none where only the rules matter, as in printing
    seed: int

    @classmethod
    def of(cls, arm: Arm, seed: int = 0, sheets: Mapping[Choice, bytes] | None = None) -> "Design":
        """An arm's design. An arm from a database lacks its `sheets`, which are read apart."""
        variant, sheets = arm.variant, sheets or {}
        choices = {name: (name, variant.rules[name]) for name in variant.components}
        stored = {name: sheets[choice] for name, choice in choices.items() if choice in sheets}
        return cls(
            game_name=variant.game.name,
            game_file=variant.game.file,
            settings=dotted({key: variant.rules[key] for key in variant.changed_options}),
            components=variant.components,
            sheets=stored | dict(variant.originals),
            house_rules=tuple(variant.house_rules),
            players=arm.strategies,
            seed=seed,
        )

    @cached_property
    def game(self) -> GameSpec:
        return own_game(self.game_file) if self.game_file else find_game(self.game_name)

    @cached_property
    def variant(self) -> Variant:
        return self.variant_with({})

    @cached_property
    def arm(self) -> Arm:
        return Arm(0, self.variant, self.players)

    def variant_with(self, changes: Mapping[str, Any]) -> Variant:
        """The design's rules with some settings changed.

        A dropped house rule loses its settings.
        """
        settings = {**self.settings, **changes}
        kept = rule_names(settings.get(HOUSE_RULES, []))
        gone = {key for rule in self.house_rules if rule.name not in kept for key in rule.settings}
        settings = {key: value for key, value in settings.items() if key not in gone}
        return self.game.variant(settings, self._file_cache)

    def arm_with(self, changes: Mapping[str, Any]) -> Arm:
        """The design's players, seated at its rules with some settings changed."""
        variant = self.variant_with(changes)
        return Arm(0, variant, line_up_of(self.players, variant.game).seated(variant))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Design) and self._content == other._content

    def __hash__(self) -> int:
        return hash((self.game_name, self.seed, len(self.players)))

    @cached_property
    def _content(self) -> tuple[Any, ...]:
        """All that decides the games, and nothing else."""
        settings = {
            key: value
            for key, value in self.settings.items()
            if key not in (*self.components, HOUSE_RULES)
            and not shows_in_row(self.components, key, value)
        }
        return (
            self.game_name,
            self.game_file and self.game_file.source,
            self.seed,
            settings,
            [(rule.name, rule.source) for rule in self.house_rules],
            list(map(_player_content, self.players)),
            {name: [USUAL_CELLS | row for row in rows] for name, rows in self.components.items()},
        )

    @cached_property
    def _file_cache(self) -> FileCache:
        """The design's own content, standing in for the files that its settings name."""
        options = self.game.options.model_fields
        choices = {n: (n, self.settings.get(n, options[n].default)) for n in self.components}
        return FileCache(
            originals={choices[name]: sheet for name, sheet in self.sheets.items()},
            stored_rows={choices[name]: rows for name, rows in self.components.items()},
            stored_rules=dict(
                zip(self.settings.get(HOUSE_RULES, []), self.house_rules, strict=True)
            ),
        )


def _player_content(spec: StrategySpec) -> tuple[Any, ...]:
    """What decides a strategy's moves. What `trained` learns follows from the rules."""
    code = (spec.built_in, spec.version) if spec.built_in else (spec.source, spec.function)
    knowledge = spec.knowledge if spec.path else ""
    return code, knowledge, spec.params, spec.lists, spec.restrictions
