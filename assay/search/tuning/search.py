"""The search: explore, hold a final among the best designs, and take back needless changes.

It turns to the cards only if the options alone fall short, since a new deck is the larger change.

It depends only on the goals file and the trials' figures. So resuming is starting again: the
stored trials answer at once, up to where the search stopped.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import gt

from assay.runner.evaluator import Evaluator
from assay.search.tuning.folder import SearchFolder
from assay.search.tuning.goals import Goal, default_guard
from assay.search.tuning.proposals import nearer, proposals, steps_back, sweep
from assay.search.tuning.space import Candidate, DeckColumn, Space
from assay.search.tuning.spec import TuningSpec
from assay.search.tuning.trials import Stage, Trial, play_trials
from assay.terminal import steps_progress
from sim.errors import InputError

# Of each batch, so many go on from a glance to the full number of games.
PROMOTED = 4
FINALISTS = 6
# With no more parameters than this, it is cheap to sweep each of them.
FEW_PARAMETERS = 8
SWEEPS = 2
# The part of the trials that each narrower search gets. The widest has the rest.
NARROW_PART = 0.15
# What a goal costs for being missed at all, so that a hopeless one does not drag others down.
COST_OF_MISSING = 0.5
NEAR_MISS = 0.25  # a smaller miss may be luck, and pays only part of that
COST_OF_DISTANCE = 0.002
# A change is needless if no goal is missed by over this part more without it.
TOLERANCE = 0.02

Progress = Callable[[int, int, str], None]


GLANCE = Stage("glance", 0, 0.25)
FULL = Stage("full", 0, 1)
# The best of many designs owes something to its deals, so the final has new ones.
FINAL = Stage("final", 1, 4)


@dataclass(frozen=True)
class Found:
    """The design that a search chose, and the others that came close."""

    candidate: Candidate
    guards: Sequence[Goal]
    tried: int  # different designs
    rivals: Sequence[Trial]  # those that got the full number of games


def shortfall(trial: Trial, goals: Sequence[Goal]) -> float:
    """How badly a trial misses some goals. It is 0 if every one is safely met."""
    outright = (min(goal.miss(trial.estimates(goal)) / NEAR_MISS, 1) for goal in goals)
    return sum(map(math.log1p, _misses(trial, goals))) + COST_OF_MISSING * sum(outright)


def _misses(trial: Trial, goals: Sequence[Goal]) -> list[float]:
    narrowing = math.sqrt(trial.stage.size / FINAL.size)
    return [goal.miss(trial.estimates(goal), narrowing) for goal in goals]


class Search:
    """One search for the design that best meets a goals file."""

    def __init__(
        self, spec: TuningSpec, folder: SearchFolder, evaluator: Evaluator, show: Progress
    ) -> None:
        self._spec, self._space, self._show = spec, spec.space, show
        self._play = partial(play_trials, spec, folder, evaluator)
        self._done = 0
        self._tried: set[str] = set()
        self._rivals: dict[str, Trial] = {}
        (present,) = self._play([self._space.present], FINAL)
        assert present is not None, "reading the goals file showed that it can be played"
        self._guards = [*spec.guards, *self._default_guards(present)]

    def run(self) -> Found:
        start = self._space.allowed(self._space.present)
        (best,) = self._play([start], FINAL)
        for columns in self._widening():
            if best and not any(self._shortfalls(best)):
                break
            around, trials = best.candidate if best else start, self._spec.file.trials
            is_widest = len(columns) == len(self._space.columns)
            trials = trials - self._done if is_widest else round(NARROW_PART * trials)
            self._explore(self._space.narrowed(columns, around), start, max(trials, 1))
            best = self._final(around)
        if best is None:
            raise InputError("The game refuses every design tried. Check the ranges of [change].")
        if len(self._space.parameters) <= FEW_PARAMETERS:
            best = self._sweep(best)
        candidate = self._take_back(best).candidate
        return Found(candidate, self._guards, len(self._tried), list(self._rivals.values()))

    def _widening(self) -> Iterator[Sequence[DeckColumn]]:
        """The columns that may change beside the options: none, then each alone, then all."""
        columns = self._space.columns
        if not all(parameter.is_card for parameter in self._space.parameters):
            yield []
        yield from ([column] for column in columns)
        if len(columns) > 1:
            yield columns

    def _default_guards(self, present: Trial) -> Iterator[Goal]:
        spec = self._spec
        for line_up in spec.line_ups:
            for figure in spec.default_guards:
                mean = present.figures[line_up][figure][0][0] or 0
                yield default_guard(spec.game, figure, line_up, mean, spec.goals)

    def _shortfalls(self, trial: Trial) -> tuple[float, float]:
        return shortfall(trial, self._guards), shortfall(trial, self._spec.goals)

    def _cost(self, trial: Trial | None) -> tuple[float, float]:
        """What ranks a trial. Guards come first: no gain on the goals makes up for one."""
        if trial is None:
            return math.inf, math.inf
        guards, goals = self._shortfalls(trial)
        return guards, goals + COST_OF_DISTANCE * self._space.distance(trial.candidate)

    def _explore(self, part: Space, start: Candidate, trials: int) -> None:
        source, total = proposals(part, trials, self._spec.file.seed), self._spec.file.trials
        candidates = next(source)
        with suppress(StopIteration):
            while True:
                ranks = self._race([start | candidate for candidate in candidates])
                self._done += len(candidates)
                self._show(min(self._done, total), total, self._standing())
                candidates = source.send(ranks)

    def _race(self, candidates: Sequence[Candidate]) -> list[int]:
        """Each design's rank in its batch. Poor ones get only a glance."""
        self._tried.update(map(repr, candidates))
        glances = self._play(candidates, GLANCE)
        order = sorted(range(len(candidates)), key=lambda i: self._cost(glances[i]))
        promoted = order[:PROMOTED]
        played = self._play([candidates[i] for i in promoted], FULL)
        full = dict(zip(promoted, played, strict=True))
        order[:PROMOTED] = sorted(promoted, key=lambda i: self._cost(full[i]))
        self._rivals |= {repr(trial.candidate): trial for trial in played if trial}
        return [order.index(i) for i in range(len(candidates))]

    def _standing(self) -> str:
        """The remark beside the progress bar."""
        if not self._rivals:
            return ""
        best, goals = min(self._rivals.values(), key=self._cost), self._spec.goals
        reached = sum(not goal.miss(best.estimates(goal)) for goal in goals)
        return f"(the best design so far reaches {reached} of {len(goals)} goals)"

    def _final(self, holder: Candidate) -> Trial | None:
        """The best of `holder` and the leading rivals, on new deals."""
        finalists = sorted(self._rivals.values(), key=self._cost)[:FINALISTS]
        played = self._play([holder, *(trial.candidate for trial in finalists)], FINAL)
        return min(played, key=self._cost)

    def _sweep(self, best: Trial) -> Trial:
        """Try each parameter across its range, since CMA-ES can stop short of a far value."""
        for _ in range(SWEEPS):
            if not any(self._shortfalls(best)):
                break
            for parameter in self._space.parameters:
                leader = min(self._rivals.values(), key=self._cost, default=best)
                self._race(sweep(self._space, leader.candidate, parameter))
            best = self._final(best.candidate) or best
        return best

    def _take_back(self, best: Trial) -> Trial:
        """Take each step towards the present design for as long as the goals allow."""
        goals = [*self._guards, *self._spec.goals]
        limits = [miss * (1 + TOLERANCE) for miss in _misses(best, goals)]
        steps = list(steps_back(self._space, best.candidate, self._spec.tuning.by_seat))
        for done, step in enumerate(steps):
            self._show(done, len(steps), "(taking back needless changes)")
            while candidate := nearer(self._space, best.candidate, step):
                (trial,) = self._play([candidate], FINAL)
                if trial is None or any(map(gt, _misses(trial, goals), limits)):
                    break
                best = trial
        return best


def find_design(
    spec: TuningSpec, folder: SearchFolder, threads: int | None = None, what: str = "Searching"
) -> Found:
    with Evaluator(spec.file.seed, threads) as evaluator, steps_progress(what) as show:
        return Search(spec, folder, evaluator, show).run()
