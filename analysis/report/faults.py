"""Faults: how each is measured in an arm, and the findings that a run makes of them.

Every fault is measured as a "severity": a multiple of its threshold, with an interval, whether or
not the arm has it. So the same figure raises a finding, follows it through versions, and tests a
cure. A fault's "parts" are the cards, seats or the like that each have a severity of their own. A
fault is "sure" when some part's whole interval lies above 1.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from analysis.report.arms import ReportArm, main_arms
from analysis.report.sureness import what_it_takes
from analysis.stats.challenges import ArmChallenge
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, plain_points
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS
from analysis.stats.partners import undeclared_teams
from sim.model.plan import RECORDED
from sim.words import capital, counted, listing

S = TypeVar("S", bound=ReportArm)
Part = TypeVar("Part")
# A severity for each card, seat or whatever else may be at fault. "" is the game as a whole.
Severities = Mapping[str, Estimate]

# A threshold may be set to 0, and a card may never score, but a severity must stay a number.
# So thresholds have a floor, and the severity of a figure that is too low has a cap.
SMALLEST_THRESHOLD, FURTHEST_UNDER = 1e-3, 5
NO_FAULT = Estimate(0, 0, 0)
# A severity that differs by less than this share is no change that anyone would feel.
SLIGHT = 0.1
# A card or substance counts in full when it is this share of all cards or tricks.
FULL_SHARE = 0.1
WITH_BEATEN_PLAYERS = "because the players can be beaten"
INTENDED = "because it is intended"


def over(figure: Estimate, threshold: float) -> Estimate:
    """The severity of a figure that is too high: its multiple of the threshold."""
    return replace(figure.times(1 / max(threshold, SMALLEST_THRESHOLD)), unit="number")


def under(figure: Estimate, threshold: float) -> Estimate:
    """The severity of a figure that is too low: the threshold's multiple of it."""
    ends = (figure.mean, figure.high, figure.low)
    least = max(threshold, SMALLEST_THRESHOLD) / FURTHEST_UNDER
    mean, low, high = (None if end is None else threshold / max(end, least) for end in ends)
    return replace(figure, mean=mean, low=low, high=high, unit="number")


def severities_of(
    figures: Mapping[Part, Estimate], severity: Callable[[Part, Estimate], Estimate]
) -> dict[Part, Estimate]:
    """The severity of each of a fault's parts, from its figure, allowing for their number.

    Any part could be named by luck, so the low ends all hold together. To rule the fault out
    wrongly, luck must hide the one part that is worst, so the high ends need less room.
    """
    severities = {}
    for part, figure in figures.items():
        to_name = severity(part, figure.bonferroni(len(figures)))
        to_rule_out = severity(part, figure.bonferroni(len(figures), deals_only=True))
        severities[part] = replace(to_name, high=to_rule_out.high)
    return severities


def keeps_edge(edge: Estimate, threshold: float) -> bool:
    """Whether an edge in the challenger's games, which are few, is sure and past its threshold."""
    return edge.is_above(0) and edge.value > threshold


def weight_of(share: Estimate) -> Estimate:
    """How fully a part counts towards its fault, given its share of the cards or tricks."""
    return share.times(1 / FULL_SHARE)


class Outcome(NamedTuple):
    """How advice says what a change does to a fault, in the game's own units."""

    words: str  # a clause, with {new} and {old} for the figure, and {part} for the card or the like
    figure: Callable[[Any, str], Estimate | None]  # of an arm and a part, if it has that part

    def said(self, old: Estimate, new: Estimate, part: str) -> str:
        """The sentence, or "" if there is no change to tell.

        A designer will look for the new figure in the next run, so a wide interval is given too.
        """
        was, now = (plain_points(e.value) if e.unit == "points" else str(e) for e in (old, new))
        if old.mean is None or new.mean is None or was == now:
            return ""
        if SLIGHT * abs(new.mean - old.mean) < new.half_width < math.inf:
            now = new.in_full().replace(" pts", "")
        return f"{capital(self.words.format(old=was, new=now, part=part))}."


@dataclass(frozen=True)
class Fault(Generic[S]):
    """A kind of design flaw, such as seat bias: how to measure it, and how to describe it."""

    id: str  # stable: programs and goals use it
    name: str
    arm_class: type[S]
    severities: Callable[[S], Severities]  # empty where the games give no figure
    clause: Callable[[S, Sequence[str]], str]  # given those at fault, worst first
    exhibit: str  # how its chart's id begins
    arms: Callable[[RunFigures], Sequence[ArmFigures]] = main_arms
    involved: Callable[[S], Sequence[str]] | None = None  # its subjects, if not its parts
    # It shows in who wins, whatever the components, and so needs fewer games.
    is_basic: bool = False
    needs_trained: bool = False
    applies: Callable[[S], bool] = lambda arm: True  # whether the rules let it arise at all
    # Why it cannot be told from something else, if so, as in "until the teams are declared".
    obstacle: Callable[[S], str] = lambda arm: ""
    # With a weight for each part, their excesses add up. Without, the worst part is the fault.
    weight: Callable[[S, str], Estimate] | None = None
    # Whether a part that is at fault with beaten players would be so with their challenger too.
    survives: Callable[[S, str, ArmChallenge], bool] = lambda arm, part, challenge: False
    outcome: Outcome | None = None
    # What to say where it is unsure, if more games of the run would not tell. {} is its name.
    if_unsure: str = ""

    def say_outcome(self, before: "Measurement", after: "Measurement", part: str) -> str:
        """A sentence on one part's figure after a change, or "" if it is lacking or the same."""
        if self.outcome is None:
            return ""
        old, new = (self.outcome.figure(each.arm, part) for each in (before, after))
        return self.outcome.said(old, new, before.arm.named(part)) if old and new else ""

    @property
    def names_its_parts(self) -> bool:
        """Whether its findings list cards or the like, each of which can be set aside."""
        return self.weight is not None and self.involved is None

    def read(self, run: RunFigures, figures: ArmFigures) -> "Measurement":
        """Measure this fault in one arm, as far as the strength of its players supports that.

        Beaten players rule no fault out, and show only the parts that survive their challenge.
        """
        measured, challenge = self.measure(run, figures), run.challenge(figures)
        if not measured.parts:
            return measured
        arm: Any = measured.arm
        if challenge and challenge.is_beaten:
            names = (name for name in measured.at_fault if self.survives(arm, name, challenge))
            parts = {name: measured.parts[name] for name in names}
            return Measurement(self, arm, parts, "" if parts else WITH_BEATEN_PLAYERS)
        if self.needs_trained and not challenge:
            return Measurement(self, arm, {}, "because the players were not challenged")
        return measured

    def measure(self, run: RunFigures, figures: ArmFigures) -> "Measurement":
        """Measure this fault with an arm's players, however weak, or say why it cannot be."""
        arm = self.arm_class(run, figures)
        if not self.applies(arm):
            return Measurement(self, arm, {})
        if self.id in run.thresholds.ignored:
            return Measurement(self, arm, {}, INTENDED)
        if obstacle := self.obstacle(arm):
            return Measurement(self, arm, {}, obstacle)
        if self.needs_trained and not figures.arm.is_self_play:
            return Measurement(self, arm, {}, "without trained players in every seat")
        if figures.deals < FEWEST_DEALS or not (self.is_basic or arm.has_enough_games):
            return Measurement(self, arm, {}, f"in only {counted(figures.games, 'game')}")
        if (self, figures) not in run.severities:
            run.severities[self, figures] = self.severities(arm)
        measured: Severities = run.severities[self, figures]
        parts = {name: part for name, part in measured.items() if part.low is not None}
        if not parts:
            return Measurement(self, arm, {}, "for lack of a figure in these games")
        ignored = run.thresholds.ignored
        return Measurement(
            self, arm, {n: part for n, part in parts.items() if f"{self.id}:{n}" not in ignored}
        )


def upper_limit_fault(
    id: str, name: str, clause: str, *, metric: str, threshold: str, then: str, **more: Any
) -> Fault[ReportArm]:
    """The fault of a metric that is too high.

    In `clause`, {} stands for the metric, and {name} for the option of that name. `then` has
    the words of its `Outcome`.
    """

    def severities(arm: ReportArm) -> Severities:
        return {"": over(arm.metric(metric), arm.run.thresholds[threshold])}

    def tell(arm: ReportArm, _: Sequence[str]) -> str:
        return clause.format(arm.metric(metric), **arm.rules)

    outcome = Outcome(then, lambda arm, _: arm.metric(metric))
    return Fault(id, name, ReportArm, severities, tell, outcome=outcome, **more)


def _swings(arm: ReportArm) -> Severities:
    """The severity of "swingy cards" for each card."""
    band = arm.run.thresholds["card_worth"]
    return severities_of(arm.figures.card_worth, lambda _, worth: over(abs(worth), band))


def _weight_in_hands(arm: ReportArm, card: str) -> Estimate:
    dealt = arm.count("opening_copies")
    copies = [dealt[f"{seat}:{card}"] for seat in range(arm.figures.seats)]
    return weight_of(arm.figures.share(sum(copies, 0 * dealt.all), dealt.all))


def _swing_clause(arm: ReportArm, cards: Sequence[str]) -> str:
    worst, *others = cards
    worth = arm.figures.card_worth[worst]
    verb = "raises" if worth.value > 0 else "lowers"
    clause = f"being dealt {arm.named(worst)} {verb} the chance of winning by {abs(worth)}."
    return f"{clause} Also out of line: {arm.with_worth(others)}." if others else clause


def until_teams_are_declared(arm: ReportArm) -> str:
    """The obstacle to a fault that goes by wins, where partners' wins are counted as draws."""
    return "until the teams are declared" if undeclared_teams(arm.figures) else ""


def _may_deal_cards(arm: ReportArm) -> bool:
    """Whether a game has cards, unless its games showed that no seat begins with any."""
    figures = arm.figures
    if not figures.arm.variant.components:
        return False
    is_counted = figures.games > 0 and figures.arm.strategies[0] != RECORDED
    return not is_counted or bool(arm.count("opening_copies").all.any())


def _other_causes(arm: ReportArm) -> str:
    """What else a card's worth may be owed to, which is no fault of the card."""
    variant = arm.figures.arm.variant
    if len({*variant.factions}) > 1:
        return "where the factions differ"
    return "where a card may decide a seat's team" if variant.has_secret_teams else ""


SWINGY_CARDS = Fault(
    "swingy_cards",
    "Swingy cards",
    ReportArm,
    _swings,
    _swing_clause,
    "card-worth",
    applies=_may_deal_cards,
    obstacle=_other_causes,
    weight=_weight_in_hands,
    survives=lambda arm, card, lost: abs(arm.figures.card_worth[card]).is_above(lost.edge),
    outcome=Outcome(
        "{part} then adds {new} points to the chance of winning, not {old}",
        lambda arm, card: arm.figures.card_worth.get(card),
    ),
)


class Trend(StrEnum):
    """How a fault changed from one version of a design to another."""

    FIXED = "fixed"
    BETTER = "better"
    SAME = "same"
    WORSE = "worse"
    NEW = "new"
    UNMEASURED = "not measured"


GAINS, LOSSES = (Trend.FIXED, Trend.BETTER), (Trend.WORSE, Trend.NEW)


@dataclass(frozen=True, eq=False)
class Measurement:
    """How much of one fault one arm has."""

    fault: Fault[Any]
    arm: ReportArm
    parts: Severities
    unmeasured: str = ""  # why it was not measured, such as "in only 150 games"

    @cached_property
    def at_fault(self) -> list[str]:
        """The parts that are surely past the threshold, worst first."""
        sure = [name for name, part in self.parts.items() if part.is_above(1)]
        return sorted(sure, key=lambda name: -self.parts[name].value)

    @property
    def is_sure(self) -> bool:
        return bool(self.at_fault)

    @property
    def is_clear(self) -> bool:
        """Whether it was measured, and is within its limit or too near that to feel."""
        is_within = self.severity <= 1 and self.estimate.is_below(1 + SLIGHT)
        return is_within and not self.unmeasured

    @property
    def is_unsure(self) -> bool:
        """Whether it was measured, and may lie on either side of its limit."""
        return not (self.is_sure or self.is_clear or self.unmeasured)

    @property
    def open_parts(self) -> list[Estimate]:
        """The severities of the parts that keep the fault from being ruled out."""
        return [part for part in self.parts.values() if not part.is_below(1)]

    @cached_property
    def estimate(self) -> Estimate:
        """The severity of the whole fault. With no part surely at fault, the surest part's."""
        if not self.parts:
            return NO_FAULT
        surest = max(self.parts, key=lambda name: self.parts[name].low or 0)
        return self.estimate_from(self.at_fault or [surest])

    def estimate_from(self, names: Sequence[str]) -> Estimate:
        """The severity that these parts give. Others may be noise, and only widen the interval."""
        parts = [self.parts.get(name, NO_FAULT) for name in names]
        worst = max(parts, key=lambda part: part.value, default=NO_FAULT)
        highest = max((part.high or 0 for part in self.parts.values()), default=0)
        if not self._excesses:
            return Estimate(worst.mean, worst.low, highest)
        own = [self._excesses[name] for name in names if name in self._excesses]
        every = self._excesses.values()
        # The parts' errors are taken as independent, so they add in squares. Training can move
        # many parts together, and only the low ends were widened enough for that.
        mean = 1 + sum(each.value for each in own)
        low = mean - math.hypot(*(each.value - (each.low or 0) for each in own))
        errors = [(each.high or 0) - each.value for each in every]
        above = sum(errors) if self.arm.figures.arm.trainings > 1 else math.hypot(*errors)
        return Estimate(
            mean if worst.value > 1 else worst.mean,
            low if any(part.is_above(1) for part in parts) else worst.low,
            1 + sum(each.value for each in every) + above,
        )

    @cached_property
    def _excesses(self) -> Severities:
        """For each part that may be past the threshold: by how much, times its weight."""
        if self.fault.weight is None:
            return {}
        excesses = {}
        for name, part in self.parts.items():
            if (part.high or 0) > 1:
                weight = self.fault.weight(self.arm, name)
                ends = zip(part.as_dict().values(), weight.as_dict().values(), strict=True)
                mean, low, high = (max((end or 0) - 1, 0) * (times or 0) for end, times in ends)
                excesses[name] = Estimate(mean, low, high)
        return excesses

    @property
    def severity(self) -> float:
        return self.estimate.value

    @cached_property
    def size(self) -> float:
        """The severity that all the parts give, sure or not.

        Two designs are compared by this, so that a fault cannot hide in a part that is unsure.
        """
        worst = max(map(self.size_of, self.parts), default=0)
        is_summed = worst > 1 and self.fault.weight
        return 1 + sum(each.value for each in self._excesses.values()) if is_summed else worst

    def size_of(self, part: str) -> float:
        return max(self.parts.get(part, NO_FAULT).value, 0)

    def exposure(self, other: "Measurement") -> float:
        """How much players meet of the parts that are at fault here or in another design.

        It counts a part's whole size, so one that gets a little milder and far commoner adds to it.
        """
        if self.fault.weight is None:
            return self.size
        named = (n for n in self.parts if max(self.size_of(n), other.size_of(n)) > 1)
        return sum(map(self.exposure_to, named))

    def exposure_to(self, part: str) -> float:
        """How much players meet of one part: its size times its weight."""
        if self.fault.weight is None or part not in self.parts:
            return self.size_of(part)
        return self.size_of(part) * self.fault.weight(self.arm, part).value

    @property
    def size_in_words(self) -> str:
        """The severity, for a chart or a table."""
        if self.unmeasured:
            return "not measured"
        size = f"{max(self.severity, 0):.1f}×"
        return f"{size}, unsure" if self.is_unsure else size

    @property
    def subjects(self) -> list[str]:
        """The cards, seats or the like that the fault is about."""
        involved = self.fault.involved(self.arm) if self.fault.involved else ()
        return list(involved) or list(filter(None, self.at_fault))

    @property
    def clause(self) -> str:
        return self.fault.clause(self.arm, self.subjects)

    def trend_from(self, before: "Measurement") -> Trend:
        """How the fault changed. Only a change that is sure, and large enough to feel, counts."""
        if self.unmeasured or before.unmeasured:
            return Trend.UNMEASURED
        if self._is_milder_than(before):
            return Trend.FIXED if self.is_clear else Trend.BETTER
        if before._is_milder_than(self):
            return Trend.NEW if before.is_clear else Trend.WORSE
        return Trend.SAME

    def parts_cured_since(self, before: "Measurement") -> list[str]:
        """The cards or the like that surely had the fault, surely fell, and now seem free of it."""
        named = before.at_fault if self.fault.names_its_parts else []
        within = (name for name in named if name in self.parts and self.size_of(name) <= 1)
        return [name for name in within if self.parts[name].is_below(before.parts[name].low or 0)]

    def may_be_worse_than(self, before: "Measurement") -> bool:
        """Whether both were measured, and the intervals leave room for a rise that is felt."""
        if self.unmeasured or before.unmeasured or self.is_clear:
            return False
        now, was = self.estimate, before.estimate
        error = math.hypot((now.high or 0) - now.value, was.value - (was.low or 0))
        return now.value + error > (1 + SLIGHT) * was.value

    def _is_milder_than(self, other: "Measurement") -> bool:
        is_felt = self.severity < (1 - SLIGHT) * other.severity or self.severity <= 1
        return other.is_sure and is_felt and self.estimate.is_below(other.estimate.low or 0)


@dataclass(frozen=True)
class Finding:
    """A fault that a run surely has, described for the arm where it is worst."""

    measurement: Measurement
    others: Sequence[Measurement] = ()  # of the other arms that have it
    beginners: Measurement | None = None  # of the same rules

    @property
    def fault(self) -> Fault[Any]:
        return self.measurement.fault

    @property
    def severity(self) -> float:
        return self.measurement.severity

    @property
    def clause(self) -> str:
        arm = self.measurement.arm
        clause = self.measurement.clause
        return f"with {arm.name}, {clause}" if len(arm.run.arms) > 1 else clause

    @property
    def remarks(self) -> list[str]:
        others = listing((each.arm.name for each in self.others), most=2)
        remarks = [f"This fault also shows with {others}."] if others else []
        if self.measurement.arm.run.is_beaten(self.measurement.arm.figures):
            remarks.append("It survives the challenge.")
        if self.beginners:
            players = f"{self.beginners.arm.figures.arm.strategy_names[0]} players"
            remarks.append(
                f"Among beginners ({players}), {self.beginners.clause}"
                if self.beginners.is_sure
                else f"It does not show among beginners ({players})."
            )
        return remarks

    @property
    def sentence(self) -> str:
        return " ".join([f"{self.fault.name}: {self.clause}", *self.remarks])

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.fault.id,
            "subjects": self.measurement.subjects,
            "arm": self.measurement.arm.figures.arm.number,
            "severity": self.severity,
            "text": self.sentence,
        }


def find_faults(
    run: RunFigures, faults: Iterable[Fault[Any]], arms: Sequence[ArmFigures] | None = None
) -> list[Finding]:
    """The findings, one for each fault and worst first. `arms` overrides where to look."""
    findings = []
    for fault in faults:
        measurements = (fault.read(run, figures) for figures in arms or fault.arms(run))
        found = sorted((each for each in measurements if each.is_sure), key=lambda r: -r.severity)
        if found:
            weaker = run.beginners_of(found[0].arm.figures)
            beginners = weaker and fault.read(run, weaker)
            findings.append(
                Finding(found[0], found[1:], beginners if beginners and beginners.parts else None)
            )
    return sorted(findings, key=lambda finding: -finding.severity)


@dataclass(frozen=True)
class InconclusiveFaults:
    """The faults that a run neither finds nor rules out."""

    unsure: Sequence[Measurement] = ()
    unmeasured: Sequence[Measurement] = ()
    ignored: Mapping[str, str] = field(default_factory=dict)  # in words, by what the designer wrote

    @property
    def sentences(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        for measurement in self.unmeasured:
            by_reason.setdefault(measurement.unmeasured, []).append(measurement.fault.name)
        sentences = [f"Not measured {why}: {quoted(names)}." for why, names in by_reason.items()]
        if self.ignored:
            sentences.append(f"Set aside as intended: {listing(self.ignored.values())}.")
        by_need: dict[str, list[str]] = {}
        for measurement in self.unsure:
            parts = measurement.open_parts
            need = measurement.fault.if_unsure or what_it_takes("to rule out {}", parts)
            by_need.setdefault(need, []).append(measurement.fault.name)
        return [need.format(quoted(names, "or")) for need, names in by_need.items()] + sentences

    def as_dict(self) -> dict[str, list[str]]:
        return {
            "unsure": [measurement.fault.id for measurement in self.unsure],
            "not_measured": [measurement.fault.id for measurement in self.unmeasured],
            "ignored": list(self.ignored),
        }


def find_inconclusive(
    run: RunFigures, faults: Iterable[Fault[Any]], arms: Sequence[ArmFigures] | None = None
) -> InconclusiveFaults:
    """The faults that `find_faults` neither finds nor rules out, in the same arms."""
    unsure, unmeasured, ignored = [], [], {}
    for fault in faults:
        for given in sorted(run.thresholds.ignored):
            fault_id, _, part = given.partition(":")
            if fault_id == fault.id:
                ignored[given] = quoted([fault.name]) + (f" for {part}" if part else "")
        measurements = [fault.read(run, figures) for figures in arms or fault.arms(run)]
        if fault.id in ignored or any(each.is_sure for each in measurements):
            continue
        if measurement := next((each for each in measurements if each.is_unsure), None):
            unsure.append(measurement)
        elif measurement := next((each for each in measurements if each.unmeasured), None):
            unmeasured.append(measurement)
    return InconclusiveFaults(unsure, unmeasured, ignored)


def quoted(names: Iterable[str], last: str = "and") -> str:
    """Faults' names, as a sentence lists them."""
    return listing((f"“{name.lower()}”" for name in names), last)


def only_for_beginners(run: RunFigures, faults: Iterable[Fault[Any]]) -> Iterator[str]:
    """A sentence for each of these faults that the main comparison's beginners have."""
    weaker = list(filter(None, map(run.beginners_of, run.focus)))
    for fault in faults:
        found = [measurement for each in weaker if (measurement := fault.read(run, each)).is_sure]
        if found:
            worst = max(found, key=lambda measurement: measurement.severity)
            yield f"{fault.name}, for beginners only. {capital(Finding(worst).clause)}"
