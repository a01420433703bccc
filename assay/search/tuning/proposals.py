"""Where candidate designs come from: a list of all, CMA-ES, or steps back towards the present."""

import math
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray

from assay.search.tuning.designs import Design, Dial, Space

BATCH = 12
# One step of CMA-ES moves an option by this part of its range,
OPTION_STEP = 0.3
# and a card named alone likewise. In a column that is all free, small and large numbers share one
# range, so there a step moves a number by about this part of itself.
CARD_STEP = 0.25
# Single cards of a long column hardly show in the figures, so the column also moves as one.
LONG_COLUMN = 8
COLUMN_STEP = 0.25

# Yields a batch of designs, and is sent their ranks: 0 for the best.
Proposals = Generator[list[Design], Sequence[int], None]

# Gives new values for some of a design's dials.
Step = Callable[[Design], Design]


def proposals(space: Space, trials: int, seed: int) -> Proposals:
    """Every design if the trials allow for that, or else those that CMA-ES proposes."""
    if math.prod(len(dial.choices) for dial in space.dials) <= trials:
        return _every_design(space)
    return _evolved(space, trials, seed)


def sweep(space: Space, design: Design, dial: Dial) -> list[Design]:
    """One batch that turns a single dial across its whole range."""
    places = np.unique(np.linspace(0, len(dial.choices) - 1, BATCH).round().astype(int))
    return [space.allowed(design | {dial.key: dial.choices[place]}) for place in places]


def _every_design(space: Space) -> Proposals:
    choices = product(*(dial.choices for dial in space.dials))
    designs = [space.allowed(dict(zip(space.present, each, strict=True))) for each in choices]
    for first in range(0, len(designs), BATCH):
        yield designs[first : first + BATCH]


def _evolved(space: Space, trials: int, seed: int) -> Proposals:
    options = [dial.option for dial in space.dials if dial.is_card]
    columns = [column.numbers for column in space.columns]
    long_columns = [name for name in dict.fromkeys(options) if options.count(name) >= LONG_COLUMN]
    all_free = [n.option for n in columns if options.count(n.option) == len(n.present)]
    size = max(len(space.dials) + 2 * len(long_columns), 2)

    def design_at(point: NDArray[np.float64]) -> Design:
        steps = iter(point.tolist())
        shapes = {name: (next(steps), next(steps)) for name in long_columns}
        wanted = {}
        for dial, step in zip(space.dials, steps, strict=False):
            if dial.option in shapes:
                wanted[dial.key] = _scaled(dial, step / 2, *shapes[dial.option])
            elif dial.option in all_free:
                wanted[dial.key] = _scaled(dial, step)
            else:
                wanted[dial.key] = _chosen(dial, step)
        return space.allowed(wanted)

    def started(batch: int) -> CMA:
        return CMA(np.zeros(size), 1.0, seed=(seed + batch) % 2**32, population_size=BATCH)

    search = started(0)
    for batch in range(1, math.ceil(trials / BATCH) + 1):
        points = [search.ask() for _ in range(BATCH)]
        designs = [design_at(point) for point in points]
        ranks = yield designs
        search.tell(list(zip(points, ranks, strict=True)))
        if all(design == designs[0] for design in designs):
            search = started(batch)  # it has settled, so the remaining trials look elsewhere


def _scaled(dial: Dial, step: float, level: float = 0, spread: float = 0) -> float:
    """A card's number after a step. `level` raises its column, and `spread` widens the gaps."""
    size = math.log(dial.present + 1)
    size += CARD_STEP * step + COLUMN_STEP * (level + spread * (size - 2))
    return math.exp(min(size, 20)) - 1


def _chosen(dial: Dial, step: float) -> Any:
    count, start = len(dial.choices), dial.choices.index(dial.nearest(dial.present))
    place = round(start + step * max(OPTION_STEP * count, 1))
    return dial.choices[min(max(place, 0), count - 1)]


def steps_back(space: Space, design: Design, by_seat: Container[str]) -> Iterator[Step]:
    """Steps towards the present design: whole options, then single changes, then half of each."""
    changed = space.changed(design)
    options = {d.option: [dial for dial in changed if dial.option == d.option] for d in changed}
    groups = [[dial for dial in changed if dial.is_card], *options.values()]
    singles = [[dial] for dial in sorted(changed, key=lambda d: d.distance(design[d.key]))]
    for option, dials in options.items():
        if option in by_seat and isinstance(dials[0].entry, int):
            seats = [dial for dial in space.dials if dial.option == option]
            yield from (partial(_shifted, seats, anchor) for anchor in dials)
    # One change can be needed only to offset another, so a second round finds more.
    for sets, part in ((groups, 1), (groups, 0.25), (singles, 1), (singles, 0.5), (singles, 1)):
        yield from (partial(_turned_back, dials, part) for dials in sets)


def nearer(space: Space, design: Design, step: Step) -> Design | None:
    """The design after a step, if that is allowed and nearer to the present one."""
    wanted = design | step(design)
    # Cards that are as at present must not be the ones to make up the deck's size.
    pinned = [dial.key for dial in space.dials if wanted[dial.key] == dial.present]
    moved = space.nearest(wanted, pinned)
    return moved if moved and space.distance(moved) < space.distance(design) else None


def _turned_back(dials: Sequence[Dial], part: float, design: Design) -> Design:
    if part == 1:
        return {dial.key: dial.present for dial in dials}
    return {
        dial.key: design[dial.key] + round(part * (dial.present - design[dial.key]))
        for dial in dials
        if dial.is_numeric
    }


def _shifted(seats: Sequence[Dial], anchor: Dial, design: Design) -> Design:
    """Move all seats' numbers until the anchor's is as at present. Only their gaps matter much."""
    return {seat.key: design[seat.key] + anchor.present - design[anchor.key] for seat in seats}
