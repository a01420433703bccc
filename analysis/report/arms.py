"""What report sections are written with: `ReportArm`, shared phrases, and sweeps of an option.

A card's worth is how much a copy in the opening hand changes the chance of winning. A statement is
"sure" if the whole interval supports it. A sweep is a set of arms that differ only in one option's
value.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from analysis.report.exhibits import DataSeries, FigureValue, LineChart, Place
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, signed_points, simultaneous
from analysis.stats.figures import ArmFigures
from analysis.stats.partners import undeclared_teams
from sim.model.totals import Count
from sim.words import capital, counted, listing, seat_name

ArmsByValue = Mapping[int, ArmFigures]  # by the value of one option
MOST_NAMED = 5  # cards or the like in one list in a sentence
# If the main comparison has more arms, only `RunFigures.focus` is judged and described.
MOST_JUDGED = 6
WORTH_RANGES = "The ranges of worth are wide enough to hold for all the cards at once."


def main_arms(run: RunFigures) -> Sequence[ArmFigures]:
    """The arms where faults are usually looked for: those of the main comparison."""
    return run.main.arms if len(run.main.arms) <= MOST_JUDGED else run.focus


@dataclass(frozen=True, eq=False)
class ReportArm:
    """One arm of a run, with the helpers that name it in sentences, titles and charts.

    A section subclasses it to add statistics of its own.
    """

    run: RunFigures
    figures: ArmFigures

    @classmethod
    def in_focus(cls, run: RunFigures) -> list[Self]:
        """One for each arm that sentences describe: the base, and the rival if there is one.

        The base is the first arm of the main comparison. The rival is the other arm of that
        comparison whose figures differ most from the base's.
        """
        return [cls(run, figures) for figures in run.focus]

    @classmethod
    def of_main(cls, run: RunFigures) -> list[Self]:
        """One for each of `main_arms`, for a section that is short enough to describe them all."""
        return [cls(run, figures) for figures in main_arms(run)]

    @property
    def name(self) -> str:
        """The phrase that tells this arm from the run's others, such as "one card per turn"."""
        return self.run.name(self.figures)

    @property
    def has_enough_games(self) -> bool:
        return self.figures.games >= self.run.thresholds["fewest_games"]

    @property
    def rules(self) -> dict[str, Any]:
        return self.figures.rules

    def count(self, counter: str) -> Count:
        return self.figures.count(counter)

    def metric(self, name: str) -> Estimate:
        return self.figures.metric(name)

    def id(self, stem: str) -> str:
        """The id of an exhibit that there is one of for each arm."""
        return f"{stem}-{self.figures.arm.number}"

    def title(self, text: str) -> str:
        return text if len(self.run.arms) == 1 else f"{text}, with {self.name}"

    def says(self, clause: str, *sentences: str) -> str:
        """A paragraph that begins by naming the arm, unless the run has no other."""
        opening = capital(clause) if len(self.run.arms) == 1 else f"With {self.name}, {clause}"
        return " ".join(filter(None, [opening, *sentences]))

    def is_subject_of(self, paragraph: str) -> bool:
        """Whether `says` began a paragraph with this arm's name."""
        return paragraph.startswith(self.says(""))

    def named(self, key: str) -> str:
        """The name that readers know for a counter's key, such as a card or a formula."""
        return self.figures.arm.variant.names.get(key, key)

    @cached_property
    def worth(self) -> dict[str, Estimate]:
        """Each card's worth, with intervals that hold for all the cards at once.

        Of many cards, one would look best by luck alone. Sentences, charts and tables all use these
        intervals, so that they agree on which cards surely help or hurt.
        """
        return simultaneous(self.figures.card_worth)

    @property
    def standouts(self) -> tuple[list[str], list[str]]:
        """The cards that surely help, and those that surely hurt."""
        good = [card for card, worth in self.worth.items() if worth.is_above(0)]
        return good, [card for card in reversed(self.worth) if self.worth[card].is_below(0)]

    def with_worth(self, cards: Sequence[str], last: str = "and") -> str:
        """A list of cards, each with its worth in brackets."""
        worth = self.figures.card_worth
        named = (f"{self.named(card)} ({signed_points(worth[card].value)})" for card in cards)
        return listing(named, last, MOST_NAMED)

    @property
    def worth_sentences(self) -> list[str]:
        if not self.has_enough_games or len(self.figures.card_worth) < 2:
            return []
        return [
            f"Being dealt {self.with_worth(cards, 'or')} surely {verb} the chance of winning, by "
            "that many percentage points."
            for cards, verb in zip(self.standouts, ("raises", "lowers"), strict=True)
            if cards
        ] or ["No card is surely better or worse to be dealt, in this many games."]

    def series(self, values: Sequence[FigureValue], x: Sequence[Place] | None = None) -> DataSeries:
        """A chart's series, with this arm's name and colour."""
        return DataSeries(capital(self.name), values, self.run.colour(self.figures), x)


def too_few_games(subjects: Sequence[ReportArm]) -> list[str]:
    """A paragraph that says why no fault is named, if that is the reason."""
    few = [subject.figures.games for subject in subjects if not subject.has_enough_games]
    if not few:
        return []
    return [
        f"With only {counted(min(few), 'game')}, there are too few games to name a fault here. "
        f"It takes {subjects[0].run.thresholds['fewest_games']:,.0f}."
    ]


def draws_heading(arms: Iterable[ArmFigures]) -> str:
    """What to call `draw_rate`: a game that was cut off is no draw to a reader."""
    are_no_draws = any(figures.cut_off.any() or undeclared_teams(figures) for figures in arms)
    return "No single winner" if are_no_draws else "Draws"


def draws_clause(figures: ArmFigures) -> str:
    if not figures.count("draws").all.any() and not figures.cut_off.any():
        return "no game was drawn"
    if undeclared_teams(figures):
        return f"{figures.metric('draw_rate')} of games have several winners"
    if not figures.cut_off.any():
        return f"{figures.metric('draw_rate')} of games are drawn"
    cut_off = figures.share_of_games(figures.cut_off)
    return f"{figures.metric('draw_rate')} of games have no single winner ({cut_off} are cut off)"


def seat_columns(seats: int) -> list[str]:
    return [capital(seat_name(seat)) for seat in range(seats)]


def seat_wins(figures: ArmFigures, columns: int) -> list[FigureValue]:
    """The wins by seat, padded with empty cells to so many columns."""
    return [*figures.seat_wins(), *[None] * (columns - figures.seats)]


def sweep_chart(
    curves: Mapping[str, ArmsByValue], figure: Callable[[ArmFigures], Estimate], **labels: Any
) -> LineChart:
    """A chart of one figure against an option's value, with a curve for each group of arms."""
    series = [
        DataSeries(capital(name), list(map(figure, arms.values())), x=list(arms))
        for name, arms in curves.items()
    ]
    return LineChart(series=series, **labels)


def sweeps(run: RunFigures, option: str) -> dict[str, ArmsByValue]:
    """The run's sweeps of one option, as {name of the sweep: {the option's value: arm}}.

    The name says how a sweep's other rules and players differ from those of the rest. Arms with
    `equal_length` are left out, since a pilot set their length option and the designer did not. If
    any sweep has several values, those with only one are dropped.
    """
    groups: dict[str, dict[Any, ArmFigures]] = {}
    for figures in run.arms:
        if not figures.arm.equal_length:
            alike = repr((figures.rules | {option: None}, _players(figures)))
            groups.setdefault(alike, {}).setdefault(figures.rules[option], figures)
    longest = max(map(len, groups.values()), default=1)
    kept = [group for group in groups.values() if len(group) >= min(longest, 2)]
    firsts = [next(iter(group.values())) for group in kept]
    return {
        name: dict(sorted(group.items()))
        for name, group in zip(_differences(firsts, option), kept, strict=True)
    }


def _players(figures: ArmFigures) -> str:
    return " against ".join(dict.fromkeys(figures.arm.strategy_names))


def _differences(arms: Sequence[ArmFigures], swept: str) -> Iterator[str]:
    """For each arm, a phrase for the options and players in which the arms differ.

    The `swept` option is left out, and so is any that this arm has at its default and that the
    study does not vary.
    """
    varied = {name for figures in arms for name in figures.arm.varied}
    unlike = {
        name for f in arms for name, value in f.rules.items() if value != arms[0].rules.get(name)
    }
    players_differ = len(set(map(_players, arms))) > 1
    for figures in arms:
        options = figures.arm.variant.game.options
        parts = [
            options.phrase(name, value)
            for name, value in figures.rules.items()
            if name in unlike - {swept}
            and (name in varied or name in figures.arm.variant.changed_options)
        ]
        if players_differ:
            parts.append(f"{_players(figures)} play")
        yield listing(parts) or "the main rules"
