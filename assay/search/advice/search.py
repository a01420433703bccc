"""The search for advice: changes within the designer's limits, tested against a run's findings.

Changes pass through the stages in budget.py: a glance at many, a closer look at the best, and a
proof on fresh deals. One that passes the proof becomes a `Remedy`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from analysis.report.faults import SLIGHT, Finding, Measurement
from analysis.report.sections.card_table import CARD_TABLE_FAULTS, MUST_HAVE_CARDS, UNWANTED_CARDS
from analysis.stats.card_table import card_table_of, cost_column
from analysis.stats.thresholds import Thresholds
from assay.design.designs import Design
from assay.runner.evaluator import Evaluator
from assay.runner.training import TrainingPlan
from assay.runner.training_queue import training_threads
from assay.search.advice.budget import GLANCE, LOOK, PROOF, AdviceStage
from assay.search.advice.changes import AllowedChanges, Change, Direction
from assay.search.advice.fair_costs import fair_costs
from assay.search.advice.players import has_learners
from assay.search.advice.proof import remedy_from
from assay.search.advice.ranking import Screened, fall, with_cure_first
from assay.search.advice.trials import TableRequest, Trials
from assay.terminal import Watch, portion, steps_progress
from sim.model.advice import Advice, Remedy, Tie
from sim.model.file_cache import Choice
from sim.model.plan import Plan

# How many findings are examined, and how many changes for each may reach the proof. Trained players
# get fewer, since they are trained again for every proof.
USUAL_LIMITS, TRAINED_LIMITS = (5, 3), (3, 2)
SUBJECTS = 2  # how many of the cards or substances that a finding names are adjusted
DIRECTIONS_FOLLOWED = 3  # how many of the best are tried in all their amounts
CHANGES_LOOKED_AT = 6
# To trade one fault for another of the same size is worse than to leave the game alone.
HARM_WEIGHT = 2
PERCENT = 100


class Candidate(NamedTuple):
    """A change that is worth a proof, and those that the screening could not tell from it."""

    change: Change
    ties: Sequence[Change]


def seek_advice(
    plan: Plan,
    originals: Mapping[Choice, bytes],
    findings: Sequence[Finding],
    thresholds: Thresholds,
    threads: int | None,
    watch: Watch | None = None,
    scheduler: str | None = None,
) -> Advice:
    """Search for changes that help a run's worst findings. `findings` is sorted, worst first.

    `originals` are the spreadsheets that the run stored.
    """
    measurements = [each.measurement for each in findings]
    is_trained = any(has_learners(each.arm.figures.arm) for each in measurements)
    most_findings, most_proofs = TRAINED_LIMITS if is_trained else USUAL_LIMITS
    measurements = measurements[:most_findings]
    searches: dict[int, ChangeSearch] = {}  # by arm
    found: dict[Measurement, list[Remedy]] = {}
    with (
        training_threads(threads, scheduler),
        Evaluator(plan.seed, threads, scheduler) as evaluator,
        steps_progress("Testing changes", watch) as show,
    ):
        progress = _in_percent(show)

        def search_of(finding: Measurement) -> ChangeSearch:
            number = finding.arm.figures.arm.number
            if number not in searches:
                searches[number] = ChangeSearch(plan, finding, originals, thresholds, evaluator)
            return searches[number]

        for place, finding in enumerate(measurements):
            own_part = portion(progress, place, len(measurements))
            found[finding] = search_of(finding).remedies(finding, most_proofs, own_part)
        for finding in measurements:
            found[finding] = found[finding] or search_of(finding).borrowed(finding, progress)
    return Advice(
        remedies=in_order([remedy for each in found.values() for remedy in each]),
        examined=[each.fault.id for each in measurements],
        tried=sum(each.tried for each in searches.values()),
        remarks={key: words for each in searches.values() for key, words in each.remarks.items()},
    )


class ChangeSearch:
    """The search for changes that help the findings of one arm."""

    def __init__(
        self,
        plan: Plan,
        finding: Measurement,
        originals: Mapping[Choice, bytes],
        thresholds: Thresholds,
        evaluator: Evaluator,
    ) -> None:
        """`finding` is any of the arm's."""
        figures = finding.arm.figures
        arm = plan.arms[figures.arm.number]
        design, training = (
            Design.of(arm, plan.seed, originals),
            TrainingPlan.of(plan.arms, plan.seed),
        )
        decisions = figures.metric("decisions").value
        self._allowed = AllowedChanges(arm, design, plan.settings)
        self._trials = Trials(arm, design, decisions, thresholds, evaluator, training)
        self._has_learners = has_learners(arm)
        self._has_table = bool(arm.variant.game.file and card_table_of(figures).takings)
        self._confirmed: dict[str, Change] = {}
        self.remarks: dict[str, Sequence[str]] = {}  # by fault

    @property
    def tried(self) -> int:
        return self._trials.tried

    def remedies(self, finding: Measurement, most_proofs: int, watch: Watch) -> list[Remedy]:
        """The changes that help, of the best `most_proofs`. Trained players prove only one."""
        remedies: list[Remedy] = []
        failed: list[Mapping[str, Any]] = []
        candidates = self._candidates(finding, portion(watch, 0, 2))
        for place, (change, ties) in zip(range(most_proofs), candidates, strict=False):
            remedy = self._proven(finding, change, portion(portion(watch, 1, 2), place, place + 1))
            if remedy is None:
                failed.append(change.settings)
            elif not any(_is_as_good(each, remedy) for each in remedies):
                self._confirmed[change.key] = change
                remedies = [each for each in remedies if not _is_as_good(remedy, each)]
                remedies.append(
                    _with_ties(remedy, [Tie(set=c.settings, action=c.action) for c in ties])
                )
                if self._has_learners or (remedy.result == "fixes" and not remedy.side_effects):
                    break
        judged = [*failed, *(each.set for each in remedies)]
        return [_with_ties(r, [tie for tie in r.ties if tie.set not in judged]) for r in remedies]

    def borrowed(self, finding: Measurement, watch: Watch) -> list[Remedy]:
        """The changes that were confirmed for the arm's other findings, and help this one too."""
        if finding.fault is MUST_HAVE_CARDS:  # their proofs do not measure it well enough
            return []
        remedies = (self._proven(finding, change, watch) for change in self._confirmed.values())
        return list(filter(None, remedies))[:1]

    def _candidates(self, finding: Measurement, watch: Watch) -> Iterator[Candidate]:
        """The changes to prove, best first. A fair cost comes before any other is screened."""
        if finding.fault in CARD_TABLE_FAULTS:
            costs = fair_costs(finding, self._allowed, self._trials, portion(watch, 0, 2))
            self.remarks[finding.fault.id], watch = costs.remarks, portion(watch, 1, 2)
            if costs.change:
                yield Candidate(costs.change, costs.ties)
        directions = self._directions(finding)
        looked = self._screened(
            finding, self._best_of(finding, directions, watch), LOOK, portion(watch, 3, 4)
        )
        places = {change.key: n for n, each in enumerate(directions) for change in each}
        offered = set()
        for best in with_cure_first(looked):
            if places[best.change.key] not in offered:  # another amount would fare much the same
                offered.add(places[best.change.key])
                ties = (each for each in looked if each is not best and best.ties_with(each))
                yield Candidate(best.change, [each.change for each in ties])

    def _directions(self, finding: Measurement) -> list[Direction]:
        """The changes to screen. A fault of the card table gets only those to its worst card."""
        if finding.fault not in CARD_TABLE_FAULTS:
            return self._allowed.directions(finding.subjects[:SUBJECTS])
        # Its cost has had a search of its own. One that nobody can pay would only hide the card.
        card, variant = finding.subjects[0], finding.arm.figures.arm.variant
        return self._allowed.directions_of_card(card, but_for=cost_column(variant))

    def _best_of(
        self, finding: Measurement, directions: Sequence[Direction], watch: Watch
    ) -> list[Change]:
        """The changes that deserve a closer look, after a glance at every direction."""
        samples = [change for each in directions for change in each[1::3] or each]
        glanced = self._screened(finding, samples, GLANCE, portion(watch, 0, 2))
        leaders: list[Direction] = []
        for each in glanced:
            leaders += [d for d in directions if each.change in d and d not in leaders]
        amounts = [change for each in leaders[:DIRECTIONS_FOLLOWED] for change in each]
        changes = {c.key: c for c in (*amounts, *(each.change for each in glanced))}
        glanced = self._screened(finding, list(changes.values()), GLANCE, portion(watch, 2, 4))
        return [each.change for each in glanced[:CHANGES_LOOKED_AT]]

    def _screened(
        self, finding: Measurement, changes: Sequence[Change], stage: AdviceStage, watch: Watch
    ) -> list[Screened]:
        """Those changes that lower a fault at one stage, best first."""
        fault, screened = finding.fault, []
        is_of_table = fault in CARD_TABLE_FAULTS
        table = TableRequest((finding.subjects[0],)) if is_of_table else None
        for place, change in enumerate(changes):
            step = portion(watch, place, len(changes))
            before, after = (self._trials.get(s, stage, table, step) for s in ({}, change.settings))
            # A table has no figure for a card that has left the deck.
            if before and after and (is_of_table or not after.measure(fault).unmeasured):
                screened.append(Screened(change, fault, before, after))
        least_fall = SLIGHT if stage is LOOK else SLIGHT / 2
        helpful = (each for each in screened if each.is_in_question(least_fall) and each.merit > 0)
        return sorted(helpful, key=lambda each: -each.merit)

    def _proven(self, finding: Measurement, change: Change, watch: Watch) -> Remedy | None:
        learns_without = finding.fault is MUST_HAVE_CARDS
        table = TableRequest(learns_without=learns_without) if self._has_table else None
        after = self._trials.get(change.settings, PROOF, table, portion(watch, 0, 2))
        if error := self._trials.errors.get((change.key, PROOF)):
            told = f"“{change.action}” looked promising, but could not be tested: {error}"
            self.remarks[finding.fault.id] = [*self.remarks.get(finding.fault.id, ()), told]
        before = after and self._trials.get({}, PROOF, table, portion(watch, 1, 2))
        return remedy_from(finding, change, before, after) if before and after else None


def _with_ties(remedy: Remedy, ties: Sequence[Tie]) -> Remedy:
    return remedy.model_copy(update={"ties": ties})


def _in_percent(show: Watch) -> Watch:
    """A watch that shows its progress out of 100, and never moves back."""
    furthest = 0.0

    def watch(done: float, total: int | None) -> None:
        nonlocal furthest
        furthest = max(furthest, PERCENT * done / total if total else 0)
        show(furthest, PERCENT)

    return watch


def in_order(remedies: Sequence[Remedy]) -> list[Remedy]:
    """The remedies, best first. Unwanted cards wait for a must-have, which may be their cause."""
    ranked = sorted(remedies, key=_rank, reverse=True)
    if any(each.finding == MUST_HAVE_CARDS.id for each in ranked):
        ranked.sort(key=lambda each: each.finding == UNWANTED_CARDS.id)
    return ranked


def _rank(remedy: Remedy) -> tuple[bool, float]:
    """Whether a remedy is a whole cure; then how far it lowers faults, less its harm to others."""
    gain = sum(fall(each.before, each.after) for each in (remedy, *remedy.benefits))
    harm = sum(fall(each.after, each.before) for each in remedy.side_effects)
    return remedy.result == "fixes", gain - HARM_WEIGHT * harm


def _is_as_good(one: Remedy, other: Remedy) -> bool:
    """Whether `one` cures the fault as well as `other` does, with no more side effects."""
    cures_as_much = one.after <= max(other.after, 1)
    return cures_as_much and len(one.side_effects) <= len(other.side_effects)
