"""Arranges a run's arms into comparisons, and names them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from analysis.stats.ratings import Tournament
from analysis.stats.thresholds import Thresholds
from sim.model.game import GameSpec
from sim.model.metrics import Metric
from sim.model.options import as_typed
from sim.model.plan import RECORDED, Arm, is_beginner
from sim.words import listing

# The axis of a study that varies no option but names its variants.
NAMED_VARIANTS = "variant"
# What varies when stored runs are compared. Its values are already in words.
RUNS = "run"
# These measure suspense by the score. They give only background where chances of winning are known.
BY_SCORE = ("decided_at", "margin")
# These say nothing about a game that is won without scores.
NEED_SCORES = (
    "scoring_rate", "scoring_turns", "lead_changes", "lead_change_rate", "comeback_rate",
    "decided_at", "margin", "rich_choice_rate",
)  # fmt: skip
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven")


@dataclass(frozen=True)
class Comparison:
    """Arms that differ only along one axis, in its order. The first is the base."""

    axis: str
    arms: Sequence[ArmFigures]

    @property
    def base(self) -> ArmFigures:
        return self.arms[0]


def position(arm: Arm, axis: str) -> Any:
    """An arm's value on an axis: that of a varied option, or its variant's name."""
    return arm.variant_name if axis == NAMED_VARIANTS else arm.varied.get(axis)


def _main_priority(arm: Arm) -> tuple[bool, ...]:
    """A sort key that puts first the line-up that says most about the rules."""
    return arm.rotations > 1, arm.equal_length, not arm.is_self_play


def comparisons_along(arms: Sequence[ArmFigures], axis: str) -> list[Comparison]:
    """Group the arms that differ only along this axis."""
    groups = defaultdict(list)
    for figures in arms:
        arm = figures.arm
        if position(arm, axis) is not None:
            others = {option: value for option, value in arm.varied.items() if option != axis}
            name = "" if axis == NAMED_VARIANTS else arm.variant_name
            # Named variants can each have their own line-ups, so the number alone is not enough.
            players = tuple(dict.fromkeys(arm.strategy_names)) if axis == NAMED_VARIANTS else ()
            groups[arm.variant.game.name, name, as_typed(others), players or arm.line_up].append(
                figures
            )
    return [Comparison(axis, group) for group in groups.values()]


def _plural(strategy: str) -> str:
    """Several players of a strategy, such as "greedy players"."""
    return strategy if strategy == RECORDED.name else f"{strategy} players"


def players_in_words(arm: Arm) -> str:
    """A line-up as a phrase, such as "two greedy players" or "careful against random"."""
    names = arm.strategy_names
    if len(set(names)) == 1:
        return f"{NUMBER_WORDS[len(names)]} {_plural(names[0])}"
    seats = Counter(names)
    return " against ".join(
        f"{NUMBER_WORDS[n]} {name}" if n > 1 else name for name, n in seats.items()
    )


@dataclass(frozen=True)
class RunFigures:
    """A run's arms, arranged around its main question: the first option that it varies."""

    all_arms: Sequence[ArmFigures]
    thresholds: Thresholds
    tournament_variants: Sequence[str] = ()

    @property
    def game(self) -> GameSpec:
        return self.all_arms[0].arm.variant.game

    @cached_property
    def arms(self) -> list[ArmFigures]:
        """The arms that have played at least one game."""
        return [figures for figures in self.all_arms if figures.games]

    @cached_property
    def of_first_game(self) -> "RunFigures":
        """The run without any variants of other games, which this game's sections cannot read."""
        own = [figures for figures in self.all_arms if figures.is_of(self.game)]
        return self if len(own) == len(self.all_arms) else replace(self, all_arms=own)

    @cached_property
    def axes(self) -> list[str]:
        """What the run varies. The first is the main axis."""
        varied = [option for figures in self.all_arms for option in figures.arm.varied]
        return list(dict.fromkeys(varied)) or [NAMED_VARIANTS]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Every repeat of the main comparison: under other rules, or with other players."""
        arms = list(map(self._with_usual_games, self.arms))
        return comparisons_along(arms, self.axes[0]) or [Comparison(self.axes[0], arms[:1])]

    def _with_usual_games(self, figures: ArmFigures) -> ArmFigures:
        """Evening out lengths leaves one variant as it is, and plays it again.

        That arm takes the games of the usual one, so that a report has one figure for both.
        """
        arm = figures.arm
        for usual in self.arms if arm.equal_length else ():
            is_same = (usual.rules, usual.arm.strategies) == (figures.rules, arm.strategies)
            if is_same and not usual.arm.equal_length and usual.arm.varied == arm.varied:
                return replace(usual, arm=arm)
        return figures

    @cached_property
    def main(self) -> Comparison:
        """The comparison that the report is about: of like players, and trained ones if any."""
        rules = self.comparisons[0].base.rules
        alike = [each for each in self.comparisons if each.base.rules == rules]
        return min(alike, key=lambda each: _main_priority(each.base.arm))

    @cached_property
    def at_equal_length(self) -> Comparison | None:
        """The main comparison, with the same players, where the games are equally long."""
        players = self.main.base.arm.strategy_names
        evened = (each for each in self.repeats if each.base.arm.equal_length)
        return next((each for each in evened if each.base.arm.strategy_names == players), None)

    def under(self, comparison: Comparison, variant: ArmFigures) -> ArmFigures | None:
        """A comparison's arm with the same place on the main axis as another arm."""
        alike = (each for each in comparison.arms if self.colour(each) == self.colour(variant))
        return next(alike, None)

    def beginners_of(self, figures: ArmFigures) -> ArmFigures | None:
        """For an arm of trained players, the first in which weak ones play the same variant."""
        arm = figures.arm
        for each in self.arms if arm.is_self_play else ():
            is_same = (each.rules, each.arm.varied) == (figures.rules, arm.varied)
            if is_same and each.arm.rotations == 1 and is_beginner(each.arm.strategies[0]):
                return each
        return None

    @cached_property
    def repeats(self) -> list[Comparison]:
        """The other comparisons that can confirm or contradict the main one."""
        is_even = self.main.base.arm.rotations == 1
        return [
            each
            for each in self.comparisons
            if each is not self.main
            and each.base.is_of(self.game)
            and (each.base.arm.rotations == 1 or not is_even)
        ]

    @cached_property
    def rival(self) -> ArmFigures | None:
        """The arm of the main comparison that differs most from its base."""
        base, *others = self.main.arms
        judged = [name for name, metric in base.metrics.items() if metric.livelier]

        def distance(other: ArmFigures) -> float:
            pairs = ((base.metric(name).value, other.metric(name).value) for name in judged)
            return sum(abs(a - b) / (abs(a) + abs(b)) for a, b in pairs if a or b)

        return max(others, key=distance, default=None)

    @property
    def focus(self) -> list[ArmFigures]:
        """The arms that sentences describe: the base, and its rival if there is one."""
        return [self.main.base] + ([self.rival] if self.rival else [])

    @cached_property
    def has_scores(self) -> bool:
        """False for a game such as Nim, which gets won though nobody ever scores."""

        def happened(*counters: str) -> bool:
            totals = (each.totals for each in self.arms if each.is_of(self.game))
            return any(t[c].values.any() for t in totals for c in counters if c in t)

        return happened("scoring_turns", "seat_points", "margin") or not happened("decided_games")

    def applies(self, metric: str) -> bool:
        """Whether a metric is worth showing: one about scores is not, in a game without any."""
        return self.has_scores or metric not in NEED_SCORES

    def metrics_on(self, question: str | None = None) -> list[Metric]:
        """The metrics that speak to one question, or to any."""
        return [metric for metric in self._asked if question in (None, metric.question)]

    @cached_property
    def _asked(self) -> list[Metric]:
        """The metrics of all questions, but for those that do not apply to this game.

        One that many decided games leave with no figure does not: comebacks need a finish line.
        """
        base = self.main.base
        alike = [each for each in self.arms if each.is_of(base.arm.variant.game)]
        is_early = base.count("decided_games").all.sum() < FEWEST_DEALS
        return [
            replace(metric, livelier=0) if name in BY_SCORE and base.arm.is_self_play else metric
            for name, metric in base.metrics.items()
            if metric.question
            and self.applies(name)
            and (is_early or any(each.metric(name).mean is not None for each in alike))
        ]

    def differences(self) -> Iterator[tuple[str, ArmFigures, ArmFigures]]:
        """Each (option, arm, base) where the arms differ only by that option."""
        for axis in self.axes:
            for comparison in comparisons_along(self.all_arms, axis):
                for other in comparison.arms[1:]:
                    if not other.arm.equal_length:
                        yield axis, other, comparison.base

    @cached_property
    def tournaments(self) -> list[Tournament]:
        tables = defaultdict(list)
        for figures in self.arms:
            if figures.arm.variant_name in self.tournament_variants:
                tables[figures.arm.variant_name, as_typed(dict(figures.arm.varied))].append(figures)
        return [Tournament(each) for each in tables.values()]

    def colour(self, figures: ArmFigures) -> int:
        """The number of an arm's place on the main axis, which picks its colour in charts."""
        return self._positions.index(as_typed(position(figures.arm, self.axes[0])))

    @cached_property
    def _positions(self) -> list[str]:
        positions = (as_typed(position(each.arm, self.axes[0])) for each in self.all_arms)
        return list(dict.fromkeys(positions))

    def variant_name(self, figures: ArmFigures) -> str:
        """An arm's place on the main axis, in words."""
        axis, place = self.axes[0], position(figures.arm, self.axes[0])
        if axis == NAMED_VARIANTS or place is None:
            return figures.arm.variant_name or "these rules"
        return self.phrase(figures.arm, axis)

    def phrase(self, arm: Arm, option: str) -> str:
        """An arm's value of an option, in words."""
        value = arm.varied[option] if option in arm.varied else arm.variant.rules[option]
        return str(value) if option == RUNS else arm.variant.game.options.phrase(option, value)

    def setting(self, figures: ArmFigures) -> str:
        """What, apart from the main axis, sets an arm apart from the main comparison."""
        arm, main = figures.arm, self.main.base.arm
        is_named = self.axes[0] != NAMED_VARIANTS and arm.variant_name != main.variant_name
        parts = [arm.variant_name] if is_named else []
        parts += [
            self.phrase(arm, option)
            for option, value in arm.varied.items()
            if option != self.axes[0] and value != main.varied.get(option)
        ]
        names = list(dict.fromkeys(arm.strategy_names))
        is_mixed = len(names) > 1 and arm.line_up != main.line_up
        seats_differ = arm.variant.seats != main.variant.seats and not parts
        if names != list(dict.fromkeys(main.strategy_names)) or is_mixed:
            parts.append(players_in_words(arm) if len(names) > 1 else _plural(names[0]))
        elif seats_differ and self.axes[0] not in ("seats", RUNS):
            parts.append(players_in_words(arm))
        return ", ".join(parts)

    def name(self, figures: ArmFigures) -> str:
        """A phrase that tells an arm from all the others of the run."""
        on_axis = [self.variant_name(figures)] if len(self._positions) > 1 else []
        setting = self.setting(figures)
        # An arm that is off the axis goes by its variant's name, which its setting has too.
        parts = [part for part in on_axis if not f"{setting}, ".startswith(f"{part}, ")]
        return ", ".join(filter(None, [*parts, setting])) or self.players(figures)

    def players(self, figures: ArmFigures) -> str:
        """Who played, leaving out their number where that is what varies."""
        if self.axes[0] == "seats" or len({each.seats for each in self.main.arms}) > 1:
            return _plural(listing(dict.fromkeys(figures.arm.strategy_names)))
        return players_in_words(figures.arm)

    @property
    def main_players(self) -> str:
        """Who played in the main comparison, as a phrase that is true of all its arms."""
        return listing(dict.fromkeys(map(self.players, self.main.arms)))
