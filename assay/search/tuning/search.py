"""The search for the design that best meets a goals file.

It has four steps. It explores the space with CMA-ES, an evolution strategy (see proposals.py). It
plays the best designs again on new deals, in a final. If there are few parameters, it sweeps each
across its range. Last, it takes back the changes that the goals do not need. A design is given as a
`Candidate`, and its figures are a `Trial`.

Options are explored first. Cards are changed only if those fall short, since a new deck is the
larger change.

The search depends only on the goals file and the trials' figures. So it resumes by starting again:
stored trials answer at once, up to where it stopped.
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

# How many designs of each batch go on from the stage `GLANCE` to `STANDARD`.
PROMOTED = 4
FINALISTS = 6
# With no more parameters than this, it is cheap to sweep each of them.
FEW_PARAMETERS = 8
SWEEPS = 2
# The share of the trials for each exploration that leaves some of the deck's columns alone. The
# last exploration, in which everything may change, gets the trials that remain.
NARROW_PART = 0.15
# What a goal costs for being missed at all, so that a hopeless one does not drag others down.
COST_OF_MISSING = 0.5
NEAR_MISS = 0.25  # a smaller miss may be luck, and pays only part of that
# The cost of each unit of `Space.distance` from the present design, so that fewer changes win ties.
COST_OF_DISTANCE = 0.002
# A change is taken back if, without it, no goal's or guard's miss grows by more than this part.
TOLERANCE = 0.02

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
    guards: Sequence[Goal]  # the designer's and the default ones
    tried: int  # how many different designs
    contenders: Sequence[Trial]  # every design that reached the stage `STANDARD`


def shortfall(trial: Trial, goals: Sequence[Goal]) -> float:
    """How badly a trial misses some goals. It is 0 if every one is safely met."""
    outright = (min(goal.miss(trial.estimates(goal)) / NEAR_MISS, 1) for goal in goals)
    return sum(map(math.log1p, _misses(trial, goals))) + COST_OF_MISSING * sum(outright)


def _misses(trial: Trial, goals: Sequence[Goal]) -> list[float]:
    """Each goal's miss, with a margin for the intervals that the final's games would give."""
    interval_scale = math.sqrt(trial.stage.size / FINAL.size)
    return [goal.miss(trial.estimates(goal), interval_scale) for goal in goals]


class Search:
    """One search for the design that best meets a goals file."""

    def __init__(
        self, spec: TuningSpec, folder: SearchFolder, evaluator: Evaluator, show: Progress
    ) -> None:
        self._spec, self._space, self._show = spec, spec.space, show
        self._play = partial(play_trials, spec, folder, evaluator)
        self._done = 0
        self._tried: set[str] = set()
        self._contenders: dict[str, Trial] = {}
        (unchanged,) = self._play([self._space.present], FINAL)
        assert unchanged is not None, "reading the goals file showed that it can be played"
        self._guards = [*spec.guards, *self._default_guards(unchanged)]

    def run(self) -> Found:
        start = self._space.allowed(self._space.present)
        (best,) = self._play([start], FINAL)
        for columns in self._column_sets():
            if best and not any(self._shortfalls(best)):
                break
            around, trials = best.candidate if best else start, self._spec.file.trials
            has_all_columns = len(columns) == len(self._space.columns)
            trials = trials - self._done if has_all_columns else round(NARROW_PART * trials)
            self._explore(self._space.narrowed(columns, around), start, max(trials, 1))
            best = self._final(around)
        if best is None:
            raise InputError("The game refuses every design tried. Check the ranges of [change].")
        if len(self._space.parameters) <= FEW_PARAMETERS:
            best = self._sweep(best)
        candidate = self._take_back(best).candidate
        return Found(candidate, self._guards, len(self._tried), list(self._contenders.values()))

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
        return shortfall(trial, self._guards), shortfall(trial, self._spec.goals)

    def _cost(self, trial: Trial | None) -> tuple[float, float]:
        """A sort key, lowest best. Guards come first: no gain on the goals makes up for one."""
        if trial is None:
            return math.inf, math.inf
        guards, goals = self._shortfalls(trial)
        return guards, goals + COST_OF_DISTANCE * self._space.distance(trial.candidate)

    def _explore(self, part: Space, start: Candidate, trials: int) -> None:
        """Race batches of proposals from a part of the space. The rest stays as in `start`."""
        source, total = proposals(part, trials, self._spec.file.seed), self._spec.file.trials
        candidates = next(source)
        with suppress(StopIteration):
            while True:
                ranks = self._race([start | candidate for candidate in candidates])
                self._done += len(candidates)
                self._show(min(self._done, total), total, self._standing())
                candidates = source.send(ranks)

    def _race(self, candidates: Sequence[Candidate]) -> list[int]:
        """Play a batch, and give each design's rank in it. Only the best get more than a glance."""
        self._tried.update(map(repr, candidates))
        glances = self._play(candidates, GLANCE)
        order = sorted(range(len(candidates)), key=lambda i: self._cost(glances[i]))
        promoted = order[:PROMOTED]
        played = self._play([candidates[i] for i in promoted], STANDARD)
        full = dict(zip(promoted, played, strict=True))
        order[:PROMOTED] = sorted(promoted, key=lambda i: self._cost(full[i]))
        self._contenders |= {repr(trial.candidate): trial for trial in played if trial}
        return [order.index(i) for i in range(len(candidates))]

    def _standing(self) -> str:
        """The remark beside the progress bar."""
        if not self._contenders:
            return ""
        best, goals = min(self._contenders.values(), key=self._cost), self._spec.goals
        reached = sum(not goal.miss(best.estimates(goal)) for goal in goals)
        return f"(the best design so far reaches {reached} of {len(goals)} goals)"

    def _final(self, incumbent: Candidate) -> Trial | None:
        """The best of the `incumbent` and the leading contenders, on new deals."""
        finalists = sorted(self._contenders.values(), key=self._cost)[:FINALISTS]
        played = self._play([incumbent, *(trial.candidate for trial in finalists)], FINAL)
        return min(played, key=self._cost)

    def _sweep(self, best: Trial) -> Trial:
        """Try each parameter across its range, since CMA-ES can stop short of a far value."""
        for _ in range(SWEEPS):
            if not any(self._shortfalls(best)):
                break
            for parameter in self._space.parameters:
                leader = min(self._contenders.values(), key=self._cost, default=best)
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
