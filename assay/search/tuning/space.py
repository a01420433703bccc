"""The space that a search explores: its parameters, their constraints, and its candidates."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.games.parameters import DesignParameter
from assay.design.limits import DeckColumn

# A design to try: a value for each parameter, by its key. All else is as in the present design.
Candidate = dict[str, Any]


def distance_of(parameter: DesignParameter, value: Any) -> float:
    """How large one change is: 1 for being a change at all, plus up to 1 for its size."""
    if value == parameter.present:
        return 0.0
    return 1 + parameter.step_size(value) if parameter.is_numeric else 1.5


@dataclass(frozen=True)
class Space:
    """The search space: all that may change, and the constraints on the deck."""

    parameters: Sequence[DesignParameter]
    columns: Sequence[DeckColumn]

    @property
    def lists(self) -> dict[str, Sequence[Any]]:
        """The present value of each list option whose places are parameters."""
        return {each.option: each.present_list for each in self.parameters if each.is_place}

    @property
    def present(self) -> Candidate:
        return {each.key: each.present for each in self.parameters}

    def nearest(self, wanted: Candidate, pinned: Collection[str] = ()) -> Candidate | None:
        """The nearest allowed design, if there is one in which `pinned` cards are as at present."""
        candidate = {each.key: each.nearest(wanted[each.key]) for each in self.parameters}
        for column in self.columns:
            present, bounds = column.numbers.present, dict(column.constraints.bounds)
            for card, (low, high) in bounds.items():
                if column.key(card) in pinned and low <= present[card] <= high:
                    bounds[card] = (present[card], present[card])
            numbers = replace(column.constraints, bounds=bounds).nearest(
                {card: wanted.get(column.key(card), number) for card, number in present.items()}
            )
            if numbers is None:
                return None
            candidate |= {
                key: n for card, n in numbers.items() if (key := column.key(card)) in candidate
            }
        return candidate

    def allowed(self, wanted: Candidate) -> Candidate:
        """The allowed candidate that is nearest to `wanted`."""
        candidate = self.nearest(wanted)
        assert candidate is not None, "reading the goals file showed that some design is allowed"
        return candidate

    def narrowed(self, columns: Sequence[DeckColumn], around: Candidate) -> "Space":
        """The space with only these columns of the deck. Its options start from `around`."""
        names = [column.numbers.option for column in columns]
        options = [replace(p, present=around[p.key]) for p in self.parameters if not p.is_card]
        cards = [each for each in self.parameters if each.option in names]
        return replace(self, parameters=options + cards, columns=columns)

    def changed(self, candidate: Candidate) -> list[DesignParameter]:
        return [each for each in self.parameters if candidate[each.key] != each.present]

    def distance(self, candidate: Candidate) -> float:
        """How far a candidate is from the present design, in the number and size of its changes."""
        return sum(distance_of(each, candidate[each.key]) for each in self.parameters)

    def settings(self, candidate: Candidate) -> dict[str, Any]:
        """What a design changes, as `--set` would say it."""
        settings: dict[str, Any] = {}
        for parameter in self.changed(candidate):
            settings[parameter.setting_key] = parameter.setting(candidate[parameter.key], settings)
        return settings
