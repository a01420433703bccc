"""Where candidates come from: a list of all, CMA-ES, a sweep, or steps back to the present design.

CMA-ES is an evolution strategy. It proposes points whose coordinates start near 0 with a spread of
1, and each coordinate is read as a step from a parameter's present value.
"""

import math
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray

from analysis.games.parameters import DesignParameter
from assay.search.tuning.space import Candidate, Space, distance_of

BATCH = 12
# A step of 1 moves an option, or a card that is named singly, by this part of its range.
OPTION_STEP = 0.3
# Where every card of a column may change, small and large numbers share one range. There a step of
# 1 moves a number by about this part of itself.
CARD_STEP = 0.25
# With this many cards, a single one hardly shows in the figures. So such a column gets two more
# coordinates, which move all its cards together: see `_scaled`.
LONG_COLUMN = 8
COLUMN_STEP = 0.25

# Yields a batch of designs, and is sent their ranks: 0 for the best.
Proposals = Generator[list[Candidate], Sequence[int], None]

# Gives new values for some of a design's parameters.
Step = Callable[[Candidate], Candidate]


def proposals(space: Space, trials: int, seed: int, spread: float = 1.0) -> Proposals:
    """Every design if the trials allow for that, or else those that CMA-ES proposes.

    A `spread` under 1 keeps those nearer to the parameters' present values.
    """
    if can_try_all(space, trials):
        return _every_candidate(space)
    return _evolved(space, trials, seed, spread)


def can_try_all(space: Space, trials: int) -> bool:
    return math.prod(len(parameter.choices) for parameter in space.parameters) <= trials


def sweep(space: Space, candidate: Candidate, parameter: DesignParameter) -> list[Candidate]:
    """One batch that takes a single parameter across its whole range."""
    places = np.unique(np.linspace(0, len(parameter.choices) - 1, BATCH).round().astype(int))
    return [
        space.allowed(candidate | {parameter.key: parameter.choices[place]}) for place in places
    ]


def _every_candidate(space: Space) -> Proposals:
    choices = product(*(parameter.choices for parameter in space.parameters))
    candidates = [space.allowed(dict(zip(space.present, each, strict=True))) for each in choices]
    for first in range(0, len(candidates), BATCH):
        yield candidates[first : first + BATCH]


def _evolved(space: Space, trials: int, seed: int, spread: float) -> Proposals:
    """Batches from CMA-ES, which starts again whenever a whole batch is the same candidate."""
    options = [parameter.option for parameter in space.parameters if parameter.is_card]
    columns = [column.numbers for column in space.columns]
    long_columns = [name for name in dict.fromkeys(options) if options.count(name) >= LONG_COLUMN]
    all_free = [n.option for n in columns if options.count(n.option) == len(n.present)]
    size = max(len(space.parameters) + 2 * len(long_columns), 2)

    def candidate_at(point: NDArray[np.float64]) -> Candidate:
        steps = iter(point.tolist())
        shapes = {name: (next(steps), next(steps)) for name in long_columns}
        wanted = {}
        for parameter, step in zip(space.parameters, steps, strict=False):
            if parameter.option in shapes:
                wanted[parameter.key] = _scaled(parameter, step / 2, *shapes[parameter.option])
            elif parameter.option in all_free:
                wanted[parameter.key] = _scaled(parameter, step)
            else:
                wanted[parameter.key] = _chosen(parameter, step)
        return space.allowed(wanted)

    def started(batch: int) -> CMA:
        return CMA(np.zeros(size), spread, seed=(seed + batch) % 2**32, population_size=BATCH)

    search = started(0)
    for batch in range(1, math.ceil(trials / BATCH) + 1):
        points = [search.ask() for _ in range(BATCH)]
        candidates = [candidate_at(point) for point in points]
        ranks = yield candidates
        search.tell(list(zip(points, ranks, strict=True)))
        if all(candidate == candidates[0] for candidate in candidates):
            search = started(batch)  # it has settled, so the remaining trials look elsewhere


def _scaled(parameter: DesignParameter, step: float, level: float = 0, spread: float = 0) -> float:
    """A card's number after a step. `level` raises its column, and `spread` widens the gaps."""
    log_number = math.log(parameter.present + 1)
    log_number += CARD_STEP * step + COLUMN_STEP * (level + spread * (log_number - 2))
    return math.exp(min(log_number, 20)) - 1


def _chosen(parameter: DesignParameter, step: float) -> Any:
    """The choice that lies `step` steps from a parameter's present value."""
    count = len(parameter.choices)
    start = parameter.choices.index(parameter.nearest(parameter.present))
    place = round(start + step * max(OPTION_STEP * count, 1))
    return parameter.choices[min(max(place, 0), count - 1)]


def steps_back(space: Space, candidate: Candidate, by_seat: Container[str]) -> Iterator[Step]:
    """Steps that undo a candidate's changes: first in groups, then one at a time.

    `by_seat` names the options that list a number for each seat.
    """
    changed = space.changed(candidate)
    options = {p.option: [each for each in changed if each.option == p.option] for p in changed}
    groups = [[parameter for parameter in changed if parameter.is_card], *options.values()]
    singles = [[each] for each in sorted(changed, key=lambda p: distance_of(p, candidate[p.key]))]
    for option, parameters in options.items():
        if option in by_seat and parameters[0].is_place:
            seats = [parameter for parameter in space.parameters if parameter.option == option]
            yield from (partial(_shifted, seats, anchor) for anchor in parameters)
    # One change can be needed only to offset another, so a second round finds more.
    for sets, part in ((groups, 1), (groups, 0.25), (singles, 1), (singles, 0.5), (singles, 1)):
        yield from (partial(_moved_back, parameters, part) for parameters in sets)


def nearer(space: Space, candidate: Candidate, step: Step) -> Candidate | None:
    """The design after a step, if that is allowed and nearer to the present one."""
    wanted = candidate | step(candidate)
    # Cards that are as at present must not be the ones to make up the deck's size.
    pinned = [each.key for each in space.parameters if wanted[each.key] == each.present]
    moved = space.nearest(wanted, pinned)
    return moved if moved and space.distance(moved) < space.distance(candidate) else None


def _moved_back(
    parameters: Sequence[DesignParameter], part: float, candidate: Candidate
) -> Candidate:
    """Values that lie `part` of the way from the candidate's back to the present ones."""
    if part == 1:
        return {parameter.key: parameter.present for parameter in parameters}
    return {
        each.key: candidate[each.key] + round(part * (each.present - candidate[each.key]))
        for each in parameters
        if each.is_numeric
    }


def _shifted(
    seats: Sequence[DesignParameter], anchor: DesignParameter, candidate: Candidate
) -> Candidate:
    """Shift every seat's number equally, until the anchor seat's is back at its present value.

    This keeps the gaps between the seats, which matter more than the numbers do.
    """
    return {
        seat.key: candidate[seat.key] + anchor.present - candidate[anchor.key] for seat in seats
    }
