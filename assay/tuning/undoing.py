"""Steps from a design back towards the present one, to keep the list of changes short."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from assay.tuning.designs import Design, Dial, Space

# Gives new values for some of a design's dials.
Step = Callable[[Design], Design]


def steps_back(space: Space, design: Design, by_seat: Container[str]) -> Iterator[Step]:
    """Whole options first, then single changes, then half of each."""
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
    """Only the gaps between seats matter much, so all move until one is as at present."""
    return {seat.key: design[seat.key] + anchor.present - design[anchor.key] for seat in seats}
