"""The search for the design that best meets a goals file.

It has four steps. It explores the space with CMA-ES, an evolution strategy (see proposals.py). It
plays the best designs again on new deals, in a final. If there are few parameters, it sweeps each
across its range. Last, it takes back the changes that the goals do not need. A design is given as a
`Candidate`, and its figures are a `Trial`.

Options are explored first. Cards are changed only if those fall short, since a new deck is the
larger change.

Trained players cannot learn every design. They learn each one that wins a final, the "leader", and
screen the next designs with what they know of that. If the leader falls short once it is learned,
more rounds explore around it. Only a design that has been learned can be chosen.

The search depends only on the goals file and the trials' figures. So it resumes by starting again:
stored trials answer at once, up to where it stopped.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from operator import gt

from analysis.report.faults import SLIGHT
from analysis.stats.estimates import Estimate
from assay.design.limits import DeckColumn
from assay.runner.evaluator import Evaluator
from assay.search.tuning.folder import SearchFolder
from assay.search.tuning.goals import Goal, default_guard
from assay.search.tuning.proposals import (
    Proposals,
    can_try_all,
    nearer,
    proposals,
    steps_back,
    sweep,
)
from assay.search.tuning.space import Candidate, Space
from assay.search.tuning.spec import TuningSpec
from assay.search.tuning.trials import Stage, Trial, has_learners, own_trial, play_trials
from assay.terminal import steps_progress
from sim.errors import InputError

# How many designs of each batch go on from the stage `GLANCE` to `STANDARD`.
PROMOTED = 4
FINALISTS = 6
# With no more parameters than this, it is cheap to sweep each of them.
FEW_PARAMETERS = 8
SWEEPS = 2
# The share of the trials for each exploration that leaves some of the deck's columns alone. The
# last exploration, in which everything may change, gets the trials that remain.
NARROW_PART = 0.15
# With trained players: the most rounds around the leader, each one's share of the trials, and the
# size of its steps beside those of the first exploration.
ROUNDS, ROUND_PART, ROUND_SPREAD = 3, 0.25, 0.5
TRAINING_LUCK = 0.02  # about the part by which a figure differs from one training to another
# What a goal costs for being missed at all, so that a hopeless one does not drag others down.
COST_OF_MISSING = 0.5
NEAR_MISS = 0.25  # a smaller miss may be luck, and pays only part of that
# The cost of each unit of `Space.distance` from the present design, so that fewer changes win ties.
COST_OF_DISTANCE = 0.002
# A change is taken back if, without it, no goal's or guard's miss grows by more than this part.
TOLERANCE = 0.02
MOST_STEPS_BACK = 60  # that are tried with trained players, whose games are slow

# Called with the steps done, the steps in all, and a remark.
Progress = Callable[[int, int, str], None]


GLANCE = Stage("glance", first=0, size=0.25)
STANDARD = Stage("full", first=0, size=1)  # the goals file's number of games
# The best of many designs owes something to its deals, so the final has new ones.
FINAL = Stage("final", first=1, size=4)


@dataclass(frozen=True)
class Found:
    """The design that a search chose, and the others that came close."""

    candidate: Candidate
    goals: Sequence[Goal]  # with the limits that they had in the search
    guards: Sequence[Goal]  # likewise: the designer's and the default ones
    default_guards: Sequence[Goal]
    tried: int  # how many different designs
    learned: int  # how many of them trained players learned
    contenders: Sequence[Trial]  # every design that reached the stage `STANDARD`


def shortfall(trial: Trial, goals: Sequence[Goal]) -> float:
    """How badly a trial misses some goals. It is 0 if every one is safely met."""
    outright = (min(goal.miss(_judged(trial, goal)) / NEAR_MISS, 1) for goal in goals)
    return sum(map(math.log1p, _misses(trial, goals))) + COST_OF_MISSING * sum(outright)


def _misses(trial: Trial, goals: Sequence[Goal]) -> list[float]:
    """Each goal's miss, with a margin for the intervals that the final's games would give."""
    interval_scale = math.sqrt(trial.stage.size / FINAL.size)
    return [goal.miss(_judged(trial, goal), interval_scale) for goal in goals]


def _judged(trial: Trial, goal: Goal) -> Sequence[Estimate]:
    """A trial's estimates for a goal. Before the final, only a sure fault is a new finding.

    There are many faults, and in few games luck alone would take some past their thresholds.
    """
    estimates = trial.estimates(goal)
    if goal.bars_new_finding and trial.stage != FINAL:
        return [Estimate(each.low, each.low, each.low) for each in estimates]
    return estimates


class Search:
    """One search for the design that best meets a goals file."""

    def __init__(
        self, spec: TuningSpec, folder: SearchFolder, evaluator: Evaluator, show: Progress
    ) -> None:
        self._spec, self._space, self._show = spec, spec.space, show
        self._play = partial(play_trials, spec, folder, evaluator)
        self._play_own = partial(own_trial, spec, folder, evaluator)
        self._has_learners = has_learners(spec)
        self._round_trials = max(round(ROUND_PART * spec.file.trials), 1)
        self._rounds_try_all = self._has_learners and can_try_all(spec.space, self._round_trials)
        self._done, self._total = 0, spec.file.trials
        self._tried: set[str] = set()
        self._playable: dict[str, Candidate] = {}  # those of them that the game did not refuse
        self._contenders: dict[str, Trial] = {}
        self._learned: dict[str, Trial] = {}  # each leader's final, with players of its own
        self._leader = self._space.present
        unchanged = self._play_own(self._space.present, FINAL)
        assert unchanged is not None, "reading the goals file showed that it can be played"
        self._goals = list(_given(spec.goals, unchanged))
        if self._has_learners:
            self._goals = list(map(_with_room_for_training, self._goals))
        self._defaults = list(self._default_guards(unchanged))
        self._guards = [*_given(spec.guards, unchanged), *self._defaults]

    def run(self) -> Found:
        start = self._space.allowed(self._space.present)
        self._follow(start)
        for columns in self._column_sets():
            if self._has_succeeded():
                break
            around = self._leader if self._learned else start
            has_all_columns = len(columns) == len(self._space.columns)
            trials = self._spec.file.trials
            trials = trials - self._done if has_all_columns else round(NARROW_PART * trials)
            part = self._space.narrowed(columns, around)
            self._explore(proposals(part, max(trials, 1), self._spec.file.seed), start)
            self._final()
        if not self._learned:
            raise InputError("The game refuses every design tried. Check the ranges of [change].")
        if len(self._space.parameters) <= FEW_PARAMETERS and not self._rounds_try_all:
            self._sweep()
        if self._has_learners:
            self._explore_around_leaders()
        return Found(
            self._take_back(self._best()).candidate,
            self._goals,
            self._guards,
            self._defaults,
            len(self._tried),
            len(self._learned) if self._has_learners else 0,
            list(self._contenders.values()),
        )

    def _learn(self, candidate: Candidate) -> Trial | None:
        """A design's final, with players who have learned it."""
        if trial := self._play_own(candidate, FINAL):
            self._learned[repr(candidate)] = trial
        return trial

    def _follow(self, candidate: Candidate) -> None:
        """Make a design the leader, unless the game refuses it."""
        if self._learn(candidate):
            self._leader = candidate

    def _screen(self, candidates: Sequence[Candidate], stage: Stage) -> list[Trial | None]:
        """A trial of each design, with the leader's players."""
        return self._play(candidates, stage, self._leader)

    def _best(self) -> Trial:
        """The best design that has been learned. A leader can prove worse than an earlier one."""
        return min(self._learned.values(), key=self._cost)

    def _has_succeeded(self) -> bool:
        return bool(self._learned) and not any(self._shortfalls(self._best()))

    def _ranked_contenders(self) -> list[Trial]:
        """The contenders that the leader's players have played, best first."""
        comparable = (
            trial
            for trial in self._contenders.values()
            if trial.learned == self._leader or not self._has_learners
        )
        return sorted(comparable, key=self._cost)

    def _column_sets(self) -> Iterator[Sequence[DeckColumn]]:
        """The deck's columns that each exploration may change: none, then each alone, then all."""
        columns = self._space.columns
        if not all(parameter.is_card for parameter in self._space.parameters):
            yield []
        yield from ([column] for column in columns)
        if len(columns) > 1:
            yield columns

    def _default_guards(self, unchanged: Trial) -> Iterator[Goal]:
        """Guards that keep length, draws and stuck turns near those of the unchanged design."""
        spec = self._spec
        for line_up in spec.line_ups:
            for figure in spec.default_guards:
                mean, _low, _high = unchanged.figures[line_up][figure][0]
                yield default_guard(spec.game, figure, line_up, mean or 0, spec.goals)

    def _shortfalls(self, trial: Trial) -> tuple[float, float]:
        """A trial's shortfall on the guards, and on the goals."""
        return shortfall(trial, self._guards), shortfall(trial, self._goals)

    def _cost(self, trial: Trial | None) -> tuple[float, float]:
        """A sort key, lowest best. Guards come first: no gain on the goals makes up for one."""
        if trial is None:
            return math.inf, math.inf
        guards, goals = self._shortfalls(trial)
        return guards, goals + COST_OF_DISTANCE * self._space.distance(trial.candidate)

    def _explore(self, source: Proposals, start: Candidate) -> None:
        """Race batches of proposals. What they leave out stays as in `start`."""
        candidates = next(source)
        with suppress(StopIteration):
            while True:
                ranks = self._race([start | candidate for candidate in candidates])
                self._done += len(candidates)
                self._show(min(self._done, self._total), self._total, self._standing())
                candidates = source.send(ranks)

    def _explore_around_leaders(self) -> None:
        """Look near each new leader, whose players judge its neighbours better than others did."""
        trials, seed = self._round_trials, self._spec.file.seed
        for number in range(1, ROUNDS + 1):
            if self._has_succeeded():
                break
            if self._rounds_try_all and self._ranked_contenders():
                self._follow(self._least_familiar())  # the leader's players have seen them all
            self._total, near = self._done + trials, self._around(self._leader)
            self._explore(proposals(near, trials, seed + number, ROUND_SPREAD), self._leader)
            self._final()

    def _around(self, candidate: Candidate) -> Space:
        """The space, with its steps and distances measured from a design."""
        centred = [replace(each, present=candidate[each.key]) for each in self._space.parameters]
        return replace(self._space, parameters=centred)

    def _least_familiar(self) -> Candidate:
        """The design that is furthest from all learned ones, and so was screened least fairly."""
        learned = [self._around(trial.candidate) for trial in self._learned.values()]
        return max(
            self._playable.values(),
            key=lambda candidate: min(space.distance(candidate) for space in learned),
            default=self._leader,
        )

    def _race(self, candidates: Sequence[Candidate]) -> list[int]:
        """Play a batch, and give each design's rank in it. Only the best get more than a glance."""
        self._tried.update(map(repr, candidates))
        glances = self._screen(candidates, GLANCE)
        self._playable |= {repr(trial.candidate): trial.candidate for trial in glances if trial}
        order = sorted(range(len(candidates)), key=lambda i: self._cost(glances[i]))
        promoted = order[:PROMOTED]
        played = self._screen([candidates[i] for i in promoted], STANDARD)
        full = dict(zip(promoted, played, strict=True))
        order[:PROMOTED] = sorted(promoted, key=lambda i: self._cost(full[i]))
        self._contenders |= {repr(trial.candidate): trial for trial in played if trial}
        return [order.index(i) for i in range(len(candidates))]

    def _standing(self) -> str:
        """The remark beside the progress bar."""
        if not self._contenders:
            return ""
        best, goals = min(self._contenders.values(), key=self._cost), self._goals
        reached = sum(not goal.miss(best.estimates(goal)) for goal in goals)
        return f"(the best design so far reaches {reached} of {len(goals)} goals)"

    def _final(self) -> None:
        """Play the best contenders on new deals. The best of them and the learned ones leads."""
        finalists = [trial.candidate for trial in self._ranked_contenders()[:FINALISTS]]
        played = self._screen(
            [each for each in finalists if repr(each) not in self._learned], FINAL
        )
        if trials := [*self._learned.values(), *filter(None, played)]:
            self._follow(min(trials, key=self._cost).candidate)

    def _sweep(self) -> None:
        """Try each parameter across its range, since CMA-ES can stop short of a far value."""
        for _ in range(SWEEPS):
            if self._has_succeeded():
                break
            for parameter in self._space.parameters:
                ranked = self._ranked_contenders()
                around = ranked[0].candidate if ranked else self._leader
                self._race(sweep(self._space, around, parameter))
            self._final()

    def _take_back(self, best: Trial) -> Trial:
        """The design nearest to the present one that does as well as `best`, once it is learned.

        If the players then find more in it than the screening did, only half the steps are taken.
        """
        self._leader, path = best.candidate, []
        steps = list(steps_back(self._space, best.candidate, self._spec.tuning.by_seat))
        reached, tries = best.candidate, MOST_STEPS_BACK if self._has_learners else math.inf
        for done, step in enumerate(steps):
            self._show(done, len(steps), "(taking back needless changes)")
            while tries and (candidate := nearer(self._space, reached, step)):
                tries -= 1
                (trial,) = self._screen([candidate], FINAL)
                if trial is None or self._does_worse(trial, best):
                    break
                path.append(reached := candidate)
        while path:
            trial = self._learn(path[-1])
            is_better = self._cost(trial) < self._cost(best)
            if trial and (is_better or not self._does_worse(trial, best, NEAR_MISS)):
                return trial
            path = path[: len(path) // 2]
        return best

    def _does_worse(self, trial: Trial, best: Trial, luck: float = 0.0) -> bool:
        """Whether a trial misses any goal or guard by more than `best` does, beyond some `luck`."""
        goals = [*self._guards, *self._goals]
        limits = [miss * (1 + TOLERANCE) + luck for miss in _misses(best, goals)]
        return any(map(gt, _misses(trial, goals), limits))


def _given(goals: Sequence[Goal], present: Trial) -> Iterator[Goal]:
    """The goals, with the limits that follow from the present design's figures."""
    for goal in goals:
        was = present.estimates(goal)
        if given := goal.given(was):
            yield given
        elif was[0].is_below(1 + SLIGHT):
            # So slight a fault may be no finding in the check, and would be a new one if it grew.
            yield replace(goal, high=was[0].high or 1)


def _with_room_for_training(goal: Goal) -> Goal:
    """The goal, narrowed for the luck of training, which the interval of one player leaves out."""
    if goal.is_fault:
        return goal  # its interval is wide already
    room = min(TRAINING_LUCK * max(goal.bounds), (goal.high - goal.low) / 8)
    return replace(goal, low=goal.low + room if goal.low > 0 else goal.low, high=goal.high - room)


def find_design(
    spec: TuningSpec, folder: SearchFolder, threads: int | None = None, what: str = "Searching"
) -> Found:
    with Evaluator(spec.file.seed, threads) as evaluator, steps_progress(what) as show:
        return Search(spec, folder, evaluator, show).run()
