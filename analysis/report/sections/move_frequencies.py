"""The section on how often trained players make each move, beside greedy and random players.

Its faults are "one line of play" and "stalling pays". Here a move is a verb with its subject, such
as "trail:Si". The counters of these begin with `habit_`.
"""

from collections.abc import Sequence
from functools import cached_property

from analysis.report.arms import ReportArm
from analysis.report.exhibits import BarChart, DataSeries, Section
from analysis.report.faults import Fault, Outcome, Severities, over, severities_of
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent, simultaneous
from analysis.stats.greed import is_greedy_random
from analysis.stats.intervals import Buckets
from sim.model.totals import WHOLE_GAME
from sim.words import capital, listing

MOST_NAMED, MOST_BARS = 3, 10
# A game with few kinds of move repeats them all. So to be a fault, a move must also be this many
# times as common as in random play.
TIMES_RANDOM = 3
# A move that ends the turn less often than this is a gamble or a preparation, and not stalling.
ENDS_TURN = 0.95


class MoveFrequencies(ReportArm):
    """How often an arm's trained players make each move, and others would in their positions."""

    @property
    def moves(self) -> Buckets:
        """The number of all moves made, by bucket."""
        return self.count("habit_made").all

    @cached_property
    def made(self) -> dict[str, Estimate]:
        """Each move's share of all moves, commonest first."""
        made = self.count("habit_made")
        moves = sorted(made.keys, key=lambda move: -made[move].sum())
        return {move: self.figures.share(made[move], self.moves) for move in moves}

    def greedy_share(self, move: str) -> Estimate:
        return self.figures.share(self.count("habit_greedy")[move] / WHOLE_GAME, self.moves)

    def random_share(self, move: str) -> float:
        return float(self.count("habit_random")[move].sum() / WHOLE_GAME / self.moves.sum())

    def part_that(self, counter: str, moves: Sequence[str]) -> float:
        """The share of these moves that a counter counted."""
        top, bottom = (sum(self.count(c)[h].sum() for h in moves) for c in (counter, "habit_made"))
        return float(top / max(bottom, 1))

    @cached_property
    def differences_from_greedy(self) -> dict[str, float]:
        """Each move's share minus its share with greedy, where that is sure. Largest first."""
        made, greedy = self.count("habit_made"), self.count("habit_greedy")
        gaps = {
            move: self.figures.mean(made[move] - greedy[move] / WHOLE_GAME, self.moves)
            for move in dict.fromkeys(made.keys + greedy.keys)
        }
        band = self.run.thresholds["negligible_share"] / 2
        sure = {h: g.value for h, g in simultaneous(gaps).items() if abs(g).is_above(0)}
        return {
            h: sure[h] for h in sorted(sure, key=lambda h: -abs(sure[h])) if abs(sure[h]) > band
        }

    @property
    def may_invest(self) -> bool:
        return bool(self.figures.arm.variant.game.file)

    @cached_property
    def declines(self) -> dict[str, Buckets]:
        """The moves that end a turn for nothing when points were on offer, commonest first.

        In a designer's game, one that gains a card or a resource is an investment, and is left out.
        """
        declines = self.count("habit_idle" if self.may_invest else "habit_declines")
        final = [h for h in declines.keys if self.part_that("habit_ends_turn", [h]) >= ENDS_TURN]
        return {h: declines[h] for h in sorted(final, key=lambda h: -declines[h].sum())}

    @property
    def stalling(self) -> Estimate:
        """The share of moves that end a turn for nothing when points were on offer."""
        return self.figures.share(sum(self.declines.values(), 0 * self.moves), self.moves)

    def in_words(self, move: str) -> str:
        verb, _, subject = move.partition(":")
        return f"{verb.replace('_', ' ')} {self.named(subject)}".strip()

    def house_rule_sentence(self, moves: Sequence[str]) -> str:
        """A sentence on the house rules, if they are behind these moves."""
        ruled = self.part_that("habit_ruled", moves)
        if ruled <= 0.5:
            return ""
        names = listing((rule.name for rule in self.figures.arm.variant.house_rules), "or")
        return f" The house rule {names} acts on {percent(ruled)} of those moves."


def move_frequencies_section(run: RunFigures, for_beginners: Sequence[str]) -> Section | None:
    arms = [
        arm for arm in MoveFrequencies.in_focus(run) if arm.made and arm.figures.arm.is_self_play
    ]
    if not arms:
        return None
    charts = [_chart(arm, small=len(arms) > 1) for arm in arms if arm.differences_from_greedy]
    return Section(
        "habits", "How the trained players play", [*map(_summary, arms), *for_beginners], charts
    )


def _has_lead(arm: MoveFrequencies) -> bool:
    """Whether points put a player ahead, so that passing them up is worth telling."""
    return arm.run.scores_show_lead and not arm.figures.arm.variant.is_cooperative


def _summary(arm: MoveFrequencies) -> str:
    def named(sign: int) -> str:
        moves = [move for move, gap in arm.differences_from_greedy.items() if gap * sign > 0]
        return listing(f"“{arm.in_words(move)}”" for move in moves[:MOST_NAMED])

    commonest, share = next(iter(arm.made.items()))
    passed_up = arm.figures.share(arm.count("points_passed_up").all, arm.moves)
    sentences = [
        f"They choose {named(sign)} {often} often than greedy players would."
        for sign, often in ((+1, "more"), (-1, "less"))
        if named(sign)
    ]
    if arm.differences_from_greedy and is_greedy_random(arm.figures.arm.variant.game):
        sentences.append("Greedy players choose at random in this game.")
    usual_limit = arm.run.thresholds["one_line"]
    if share.value > usual_limit and _limit(arm, commonest) > usual_limit:
        reach = ", which no move can reach" if _limit(arm, commonest) >= 1 else ""
        sentences.append(
            f"Random players would often choose “{arm.in_words(commonest)}” too, so its limit for "
            f"“one line of play” is three times their share{reach}."
        )
    if passed_up.value and _has_lead(arm):
        sentences.append(f"In {passed_up} of their moves they pass up the most points on offer.")
    if arm.stalling.value and _has_lead(arm):
        sentences.append(f"In {arm.stalling} they could score, but end the turn with nothing.")
    return arm.says(
        f"the trained players' commonest move is “{arm.in_words(commonest)}” ({share}).", *sentences
    )


def _chart(arm: MoveFrequencies, *, small: bool) -> BarChart:
    moves = list(arm.differences_from_greedy)[:MOST_BARS]
    trained = [arm.made.get(move, 0.0) for move in moves]
    return BarChart(
        id=arm.id("habits"),
        title=arm.title("Where trained players differ most from greedy ones"),
        note="Share of all moves, in the very same positions.",
        categories=[capital(arm.in_words(move)) for move in moves],
        series=[
            DataSeries("Trained", trained, arm.run.colour(arm.figures)),
            DataSeries("Greedy", list(map(arm.greedy_share, moves))),
        ],
        unit="share",
        small=small,
    )


def _subject(move: str) -> str:
    """What a move is done to, such as "Si", or its verb if it has no subject."""
    return move.partition(":")[2] or move.removesuffix(":")


def _limit(arm: MoveFrequencies, move: str) -> float:
    """The share of all moves above which a move is "one line of play"."""
    return max(arm.run.thresholds["one_line"], TIMES_RANDOM * arm.random_share(move))


def _repetition(arm: MoveFrequencies) -> Severities:
    """The severity of "one line of play" for each move."""
    by_move = severities_of(arm.made, lambda move, share: over(share, _limit(arm, move)))
    return {_subject(move): severity for move, severity in reversed(by_move.items())}


def _one_line(arm: MoveFrequencies, at_fault: Sequence[str]) -> str:
    move = next(each for each in arm.made if _subject(each) == at_fault[0])
    return (
        f"good players {arm.in_words(move)} in {arm.made[move]} of their moves, where greedy ones "
        f"would in {arm.greedy_share(move)}.{arm.house_rule_sentence([move])}"
    )


def _stalling(arm: MoveFrequencies, _: Sequence[str]) -> str:
    moves = list(arm.declines)[:MOST_NAMED]
    return (
        f"in {arm.stalling} of their moves, good players could score but end the turn with "
        f"nothing. Most often they {listing(map(arm.in_words, moves), 'or')}."
        f"{arm.house_rule_sentence(moves[:1])}"
    )


def _hides_stalling(arm: MoveFrequencies) -> str:
    if not arm.run.has_points_on_offer:
        return "where no move offers points"
    counted, declined = (arm.count(name).all.sum() for name in ("declines_seen", "habit_declines"))
    if arm.may_invest and counted < declined:
        return "in an older run, which cannot tell it from investing"
    return ""


ONE_LINE = Fault(
    "one_line",
    "One line of play",
    MoveFrequencies,
    _repetition,
    _one_line,
    "habits",
    needs_trained=True,
    outcome=Outcome(
        "{part} is then {new} of the moves, not {old}",
        lambda arm, subject: next(
            (share for move, share in arm.made.items() if _subject(move) == subject), None
        ),
    ),
)
STALLING = Fault(
    "stalling",
    "Stalling pays",
    MoveFrequencies,
    lambda arm: {"": over(arm.stalling, arm.run.thresholds["stalling"])} if arm.made else {},
    _stalling,
    "habits",
    involved=lambda arm: list(map(_subject, arm.declines))[:MOST_NAMED],
    needs_trained=True,
    applies=_has_lead,
    obstacle=_hides_stalling,
    outcome=Outcome(
        "good players then stall in {new} of their moves, not {old}", lambda arm, _: arm.stalling
    ),
)
