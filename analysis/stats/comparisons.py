"""Arranges a run's arms into comparisons, and names them.

An axis is something that the run varies, usually an option, and the first is the main axis. A
comparison is a set of arms that differ only along one axis. The report is about the main
comparison, and its "repeats" have other players or other rules. The first arm of a comparison is
its base, and `RunFigures.rival` is the arm that differs most from that.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from analysis.stats.calibration import MOST_ERROR, calibration_error
from analysis.stats.challenges import ArmChallenge, challenge_in_run
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from analysis.stats.ratings import Tournament
from analysis.stats.scores import ScoreUse, score_use
from analysis.stats.thresholds import Thresholds
from sim.model.game import GameSpec
from sim.model.metrics import CHANCE_METRICS, WIN_RATE, Metric
from sim.model.options import as_typed
from sim.model.plan import RECORDED, TRAINED, Arm, StrategySpec, is_beginner
from sim.words import listing

# The axis of a study that varies no option but names its variants.
NAMED_VARIANTS = "variant"
# What varies when stored runs are compared. Its values are already in words.
RUNS = "run"
# These measure suspense by the score. They give only background where chances of winning are known.
BY_SCORE = ("decided_at", "margin")
# These say nothing unless the scores show who is ahead.
NEED_SCORES = (
    "scoring_rate", "scoring_turns", "lead_changes", "lead_change_rate", "comeback_rate",
    "decided_at", "margin", "rich_choice_rate",
)  # fmt: skip
# These say nothing unless moves are offered with their points.
NEED_POINTS = ("rich_choice_rate", "no_score_rate")
# These rest on the players' own chances of winning.
NEED_CHANCES = tuple(metric.name for metric in CHANCE_METRICS)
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


def _main_priority(figures: ArmFigures) -> tuple[float, ...]:
    """A sort key that puts first the line-up that says most about the rules.

    Without rivals or trained players, that is the one that wins most.
    """
    arm = figures.arm
    wins = figures.metric(WIN_RATE.name).value if arm.variant.is_cooperative else 0
    return arm.rotations > 1, arm.equal_length, not arm.is_self_play, -wins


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


def _but_for_training(arm: Arm) -> list[StrategySpec]:
    """An arm's different strategies, without what those that learn have learned, or how long."""
    specs: list[StrategySpec] = []
    for spec in arm.strategies:
        if spec.built_in == TRAINED and not spec.path:
            spec = replace(spec, name="", params={**spec.params, "effort": 1}, knowledge="")
        if spec not in specs:
            specs.append(spec)
    return specs


def _plural(strategy: str) -> str:
    """Several players of a strategy, such as "greedy players"."""
    return strategy if strategy == RECORDED.name else f"{strategy} players"


def strategies_in_words(arm: Arm) -> str:
    """Who plays, without their number, such as "greedy players"."""
    return _plural(listing(dict.fromkeys(arm.strategy_names)))


def players_in_words(arm: Arm) -> str:
    """A line-up as a phrase, such as "two greedy players" or "careful against random"."""
    names = arm.strategy_names
    if len(names) == 1:
        return "one person" if names[0] == RECORDED.name else f"one {names[0]} player"
    if len(set(names)) == 1:
        return f"{NUMBER_WORDS[len(names)]} {_plural(names[0])}"
    groups = [f"{NUMBER_WORDS[n]} {name}" if n > 1 else name for name, n in Counter(names).items()]
    are_partners = arm.variant.is_cooperative or ArmFigures(arm, {}).mixes_partners
    return (" with " if are_partners else " against ").join(groups)


@dataclass(frozen=True)
class RunFigures:
    """A run's arms, arranged around its main question: the first option that it varies."""

    all_arms: Sequence[ArmFigures]
    thresholds: Thresholds
    tournament_variants: Sequence[str] = ()
    # What `Fault.read` has measured, by fault and arm. A report asks for each several times.
    severities: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    _challenges: dict[ArmFigures, list[tuple[StrategySpec, ArmChallenge | None]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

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
        """The main comparison, and every other along the same axis."""
        arms = list(map(self._with_usual_games, self.arms))
        return comparisons_along(arms, self.axes[0]) or [Comparison(self.axes[0], arms[:1])]

    def _with_usual_games(self, figures: ArmFigures) -> ArmFigures:
        """An arm's figures, or for an `equal_length` arm that is unchanged, those of the usual arm.

        Evening out lengths leaves one variant as it is, and plays it again. Taking the usual arm's
        games gives the report one figure for both.
        """
        arm = figures.arm
        for usual in self.arms if arm.equal_length else ():
            is_same = (usual.rules, usual.arm.strategies) == (figures.rules, arm.strategies)
            if is_same and not usual.arm.equal_length and usual.arm.varied == arm.varied:
                return replace(usual, arm=arm)
        return figures

    @cached_property
    def main(self) -> Comparison:
        """The comparison that the report is about.

        Of those with the first comparison's rules, it prefers one strategy in all seats, and then
        trained players.
        """
        rules = self.comparisons[0].base.rules
        alike = [each for each in self.comparisons if each.base.rules == rules]
        return min(alike, key=lambda each: _main_priority(each.base))

    @cached_property
    def at_equal_length(self) -> Comparison | None:
        """The main comparison, with the same players, where the games are equally long."""
        players = self.main.base.arm.strategy_names
        evened = (each for each in self.repeats if each.base.arm.equal_length)
        return next((each for each in evened if each.base.arm.strategy_names == players), None)

    def under(self, comparison: Comparison, variant: ArmFigures) -> ArmFigures | None:
        """The arm of `comparison` that has the same place on the main axis as `variant`, if any."""
        alike = (each for each in comparison.arms if self.colour(each) == self.colour(variant))
        return next(alike, None)

    def beginners_of(self, figures: ArmFigures) -> ArmFigures | None:
        """For an arm of trained players, the first arm in which beginners play the same variant."""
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
        judged = [name for name, m in base.metrics.items() if self.as_judged(m).livelier]
        judged += [WIN_RATE.name] if base.arm.variant.is_cooperative else []

        def distance(other: ArmFigures) -> float:
            pairs = ((base.metric(name).value, other.metric(name).value) for name in judged)
            return sum(abs(a - b) / (abs(a) + abs(b)) for a, b in pairs if a or b)

        return max(others, key=distance, default=None)

    @property
    def focus(self) -> list[ArmFigures]:
        """The arms that sentences describe: the base, and its rival if there is one."""
        return [self.main.base] + ([self.rival] if self.rival else [])

    @cached_property
    def is_cooperative(self) -> bool:
        """Whether no table of the run has rivals."""
        return all(each.arm.variant.is_cooperative for each in self.all_arms)

    @cached_property
    def score_use(self) -> ScoreUse:
        return score_use(self.of_first_game.all_arms)

    @property
    def scores_show_lead(self) -> bool:
        return self.score_use is ScoreUse.SHOW_THE_LEAD

    @cached_property
    def has_points_on_offer(self) -> bool:
        """Whether any move was offered with points, which is all that greedy players go by."""
        arms = self.of_first_game.arms
        return any(each.total("dry_decisions") < max(each.total("decisions"), 1) for each in arms)

    @cached_property
    def trusts_chances(self) -> bool:
        """Whether all who give chances of winning in the main comparison can be believed.

        Players that have not held a challenge must show it, by winning as often as they expect to.
        """
        arms = (each for each in (self.main.arms if self.arms else ()) if each.arm.is_self_play)
        return all(self.has_unbeaten_players(f) or calibration_error(f) <= MOST_ERROR for f in arms)

    def gives_chances(self, figures: ArmFigures) -> bool:
        """Whether an arm has chances of winning that the report can use."""
        return figures.arm.is_self_play and self.trusts_chances

    def challenges(self, figures: ArmFigures) -> list[tuple[StrategySpec, ArmChallenge | None]]:
        """Each strategy of an arm, with its challenge if it has had one."""
        if figures not in self._challenges:
            specs = {spec.name: spec for spec in figures.arm.strategies}.values()
            self._challenges[figures] = [
                (s, challenge_in_run(s, figures, self.arms)) for s in specs
            ]
        return self._challenges[figures]

    def challenge(self, figures: ArmFigures) -> ArmChallenge | None:
        """The challenge of an arm's trained strategy, or of the weakest if it has several."""
        known = (challenge for _, challenge in self.challenges(figures) if challenge)
        return max(known, key=lambda each: (each.is_beaten, each.edge), default=None)

    def is_beaten(self, figures: ArmFigures) -> bool:
        challenge = self.challenge(figures)
        return challenge is not None and challenge.is_beaten

    def has_unbeaten_players(self, figures: ArmFigures) -> bool:
        """Whether every seat has the same trained strategy, which held its challenge."""
        challenge = self.challenge(figures)
        return figures.arm.is_self_play and challenge is not None and not challenge.is_beaten

    @property
    def has_beaten_players(self) -> bool:
        """Whether a challenger beat the trained players of any arm of the main comparison."""
        return bool(self.arms) and any(map(self.is_beaten, self.main.arms))

    @cached_property
    def varies_seats(self) -> bool:
        """Whether the main comparison has tables of unlike size."""
        return len({each.seats for each in self.main.arms}) > 1

    def applies(self, metric: str) -> bool:
        """Whether a metric says something about this game, and so is worth showing."""
        if metric in NEED_CHANCES and not self.trusts_chances:
            return False
        if metric in NEED_POINTS and not self.has_points_on_offer:
            return False
        if metric in ("draw_rate", "early_leader_wins"):
            return not self.is_cooperative
        if metric == "margin" and self.score_use is ScoreUse.COUNTED_AT_THE_END:
            return True
        return self.scores_show_lead or metric not in NEED_SCORES

    def as_judged(self, metric: Metric) -> Metric:
        """The metric, as mere background if it cannot say that this game is more dynamic.

        Where no move offers points, they often go to another player than the mover.
        """
        if metric.name == "scoring_rate" and self.game.file and not self.has_points_on_offer:
            return replace(metric, question=None, livelier=0)
        return metric

    def metrics_on(self, question: str | None = None) -> list[Metric]:
        """The metrics that speak to one question, or to any."""
        return [metric for metric in self._asked if question in (None, metric.question)]

    @cached_property
    def _asked(self) -> list[Metric]:
        """The metrics of all questions, less those that do not apply to this game.

        A metric also does not apply if many decided games give it no figure. Comebacks, for
        example, need a finish line.
        """
        base = self.main.base
        alike = [each for each in self.arms if each.is_of(base.arm.variant.game)]
        has_no_rivals = any(each.arm.variant.is_cooperative for each in self.main.arms)
        together = {WIN_RATE.name: WIN_RATE} if has_no_rivals else {}
        is_early = base.total("games" if has_no_rivals else "decided_games") < FEWEST_DEALS
        return [
            replace(metric, livelier=0) if name in BY_SCORE and self.gives_chances(base) else metric
            for name, metric in (together | base.metrics).items()
            if self.as_judged(metric).question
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
            has_rivals = not figures.arm.variant.is_cooperative
            if has_rivals and figures.arm.variant_name in self.tournament_variants:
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
        """A phrase for how an arm differs from the main comparison, apart from the main axis."""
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
        # Where the rules differ too, a shorter or longer training is a detail.
        is_usual = names == list(dict.fromkeys(main.strategy_names)) or (
            parts and _but_for_training(arm) == _but_for_training(main)
        )
        if not is_usual or is_mixed:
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
        if self.axes[0] == "seats" or self.varies_seats:
            return strategies_in_words(figures.arm)
        return players_in_words(figures.arm)

    @property
    def main_players(self) -> str:
        """Who played in the main comparison, as a phrase that is true of all its arms."""
        return listing(dict.fromkeys(map(self.players, self.main.arms)))
