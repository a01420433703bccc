"""How trained players play, set beside what greedy and random ones would do in the same places.

A habit is a kind of move with what it is done to, such as "trail:Si".
"""

from collections.abc import Sequence
from functools import cached_property

from analysis.report.exhibits import Bars, Section, Series
from analysis.report.faults import Fault, Parts, over
from analysis.report.subjects import Subject
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, among, percent
from analysis.stats.intervals import Buckets
from sim.model.totals import WHOLE_GAME
from sim.words import capital, listing

MOST_NAMED, MOST_BARS = 3, 10
# A game with few kinds of move repeats them all, so a habit must also be this far beyond luck.
TIMES_RANDOM = 3
# A move that ends the turn less often than this is a gamble or a preparation, and no stalling.
ENDS_TURN = 0.95


class Habits(Subject):
    @property
    def moves(self) -> Buckets:
        return self.count("habit_made").all

    @cached_property
    def made(self) -> dict[str, Estimate]:
        """Shares of all moves, commonest first."""
        made = self.count("habit_made")
        habits = sorted(made.keys, key=lambda habit: -made[habit].sum())
        return {habit: self.figures.share(made[habit], self.moves) for habit in habits}

    def by_greed(self, habit: str) -> Estimate:
        return self.figures.share(self.count("habit_greedy")[habit] / WHOLE_GAME, self.moves)

    def by_luck(self, habit: str) -> float:
        return float(self.count("habit_random")[habit].sum() / WHOLE_GAME / self.moves.sum())

    def part_that(self, counter: str, habits: Sequence[str]) -> float:
        top, bottom = (sum(self.count(c)[h].sum() for h in habits) for c in (counter, "habit_made"))
        return float(top / max(bottom, 1))

    @cached_property
    def departures(self) -> dict[str, float]:
        """How much more of the moves a habit takes than with greedy, if that is sure."""
        made, greedy = self.count("habit_made"), self.count("habit_greedy")
        gaps = {
            habit: self.figures.mean(made[habit] - greedy[habit] / WHOLE_GAME, self.moves)
            for habit in dict.fromkeys(made.keys + greedy.keys)
        }
        band = self.run.thresholds["negligible_share"] / 2
        sure = {h: g.value for h, g in among(gaps).items() if abs(g).is_above(0)}
        return {
            h: sure[h] for h in sorted(sure, key=lambda h: -abs(sure[h])) if abs(sure[h]) > band
        }

    @cached_property
    def declines(self) -> dict[str, Buckets]:
        """The moves that end a turn for nothing when points were on offer, commonest first."""
        declines = self.count("habit_declines")
        final = [h for h in declines.keys if self.part_that("habit_ends_turn", [h]) >= ENDS_TURN]
        return {h: declines[h] for h in sorted(final, key=lambda h: -declines[h].sum())}

    @property
    def stalling(self) -> Estimate:
        return self.figures.share(sum(self.declines.values(), 0 * self.moves), self.moves)

    def spoken(self, habit: str) -> str:
        verb, _, subject = habit.partition(":")
        return f"{verb.replace('_', ' ')} {self.named(subject)}".strip()

    def blame(self, habits: Sequence[str]) -> str:
        """A sentence on the house rules, if they are behind these moves."""
        ruled = self.part_that("habit_ruled", habits)
        names = listing((rule.name for rule in self.figures.arm.variant.house_rules), "or")
        return f" The house rule {names} acts on {percent(ruled)} of those moves." * (ruled > 0.5)


def habits_section(run: RunFigures, for_beginners: Sequence[str]) -> Section | None:
    arms = [arm for arm in Habits.in_focus(run) if arm.made]
    if not arms:
        return None
    charts = [_chart(arm, small=len(arms) > 1) for arm in arms if arm.departures]
    return Section(
        "habits", "How good players play", [*map(_summary, arms), *for_beginners], charts
    )


def _summary(arm: Habits) -> str:
    def named(sign: int) -> str:
        habits = [habit for habit, gap in arm.departures.items() if gap * sign > 0]
        return listing(f"“{arm.spoken(habit)}”" for habit in habits[:MOST_NAMED])

    commonest, share = next(iter(arm.made.items()))
    passed_up = arm.figures.share(arm.count("points_passed_up").all, arm.moves)
    sentences = [
        f"They choose {named(sign)} {often} often than greedy players would."
        for sign, often in ((+1, "more"), (-1, "less"))
        if named(sign)
    ]
    if passed_up.value:
        sentences.append(f"In {passed_up} of their moves they pass up the most points on offer.")
    if arm.stalling.value:
        sentences.append(f"In {arm.stalling} they could score, but end the turn with nothing.")
    return arm.says(
        f"the trained players' commonest move is “{arm.spoken(commonest)}” ({share}).", *sentences
    )


def _chart(arm: Habits, *, small: bool) -> Bars:
    habits = list(arm.departures)[:MOST_BARS]
    trained = [arm.made.get(habit, 0.0) for habit in habits]
    return Bars(
        id=arm.id("habits"),
        title=arm.title("Where trained players differ most from greedy ones"),
        note="Share of all moves, in the very same positions.",
        categories=[capital(arm.spoken(habit)) for habit in habits],
        series=[
            Series("Trained", trained, arm.run.colour(arm.figures)),
            Series("Greedy", list(map(arm.by_greed, habits))),
        ],
        unit="share",
        small=small,
    )


def _subject(habit: str) -> str:
    return habit.partition(":")[2] or habit.removesuffix(":")


def _repetition(arm: Habits) -> Parts:
    limit = arm.run.thresholds["one_line"]
    return {
        _subject(habit): over(share, max(limit, TIMES_RANDOM * arm.by_luck(habit)))
        for habit, share in reversed(among(arm.made).items())
    }


def _one_line(arm: Habits, at_fault: Sequence[str]) -> str:
    habit = next(each for each in arm.made if _subject(each) == at_fault[0])
    return (
        f"good players {arm.spoken(habit)} in {arm.made[habit]} of their moves, where greedy ones "
        f"would in {arm.by_greed(habit)}.{arm.blame([habit])}"
    )


def _stalling(arm: Habits, _: Sequence[str]) -> str:
    habits = list(arm.declines)[:MOST_NAMED]
    return (
        f"in {arm.stalling} of their moves, good players could score but end the turn with "
        f"nothing. Most often they {listing(map(arm.spoken, habits), 'or')}.{arm.blame(habits[:1])}"
    )


ONE_LINE = Fault(
    "one_line", "One line of play", Habits, _repetition, _one_line, "habits", needs_trained=True
)
STALLING = Fault(
    "stalling",
    "Stalling pays",
    Habits,
    lambda arm: {"": over(arm.stalling, arm.run.thresholds["stalling"])} if arm.made else {},
    _stalling,
    "habits",
    involved=lambda arm: list(map(_subject, arm.declines))[:MOST_NAMED],
    needs_trained=True,
)
