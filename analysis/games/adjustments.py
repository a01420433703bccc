"""The changes to one value of a design that `assay advise` tries."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.games.parameters import DesignParameter, is_number, option_parameters, places_of
from sim.model.game import Variant
from sim.model.options import HOUSE_RULES, as_typed
from sim.words import counted

# These say what is played, or guard the computer, and are no way to mend a game.
NOT_ADJUSTABLE = ("seats", "max_turns", HOUSE_RULES)
# A number is tried at these multiples of itself.
OPTION_FACTORS = (1 / 2, 2 / 3, 5 / 6, 6 / 5, 3 / 2, 2)
CARD_FACTORS = (1 / 6, 1 / 3, 2 / 3, 3 / 2, 2, 3)
FROM_NOTHING = (1, 2, 4)  # the values to try for a number that is now 0
HEAD_STARTS = (1, 2, 3, 5, 8, 12, 20)  # the same, for one seat's number in a list
# How unwelcome each kind of change is, apart from its effects: going back to a default, changing a
# card, changing an option, and removing or replacing something whole. A cost of 0.1 counts as much
# as worsening a fault by a tenth.
UNDO_COST, CARD_COST, OPTION_COST, DRASTIC_COST = 0.0, 0.03, 0.1, 0.25


@dataclass(frozen=True, eq=False)
class Adjustment(DesignParameter):
    """A parameter as advice tries it, with the words for each change and its cost.

    `choices` are the values to try, unless the study lists its own under [change].
    """

    action: Callable[[Any], str]  # words the change to a value, as in "Cut O from 60 to 20 cards"
    cost: float = CARD_COST

    def cost_of(self, value: Any) -> float:
        """How unwelcome the change to this value is. A larger step costs a little more."""
        if not (is_number(value) and is_number(self.present)):
            return self.cost
        return self.cost + 0.05 * self.step_size(value)


def either_way(number: float, factors: Sequence[float] = CARD_FACTORS) -> list[float]:
    """Round values to try for a number, both lower and higher."""
    if not number:
        return list(FROM_NOTHING)
    values = [float(f"{number * factor:.2g}") for factor in factors]
    if isinstance(number, float):
        return values
    wholes = (5 * round(each / 5) if abs(each) > 30 else round(each) for each in values)
    moved = (
        whole if whole != number else whole + (1 if value > number else -1)
        for whole, value in zip(wholes, values, strict=True)
    )
    return sorted(set(moved))


def count_adjustments(
    key: str, card: str, count: int, *, is_usable: bool = True
) -> Iterator[Adjustment]:
    """The changes to a card's number of copies: fewer, more, or none.

    A designer is loath to lose a card, unless it can never be used.
    """

    def action(new: int) -> str:
        verb = "Cut" if new < count else "Raise"
        return f"{verb} {card} from {count:,} to {counted(new, 'card')}"

    option, _, entry = key.partition(".")
    choices = [each for each in either_way(count) if each]
    yield Adjustment(option, count, choices, action, entry=entry)
    if count > 0:
        removal, cost = f"Take {card} out of the deck", DRASTIC_COST if is_usable else 0
        yield Adjustment(option, None, [0], lambda _: removal, cost, entry=entry)


def number_adjustment(key: str, what: str, number: float, *others: float) -> Adjustment:
    """The change that lowers or raises a card's number. `others` are further values to try."""

    def action(new: float) -> str:
        return f"{'Lower' if new < number else 'Raise'} {what} from {number:,g} to {new:,g}"

    option, _, entry = key.partition(".")
    return Adjustment(option, number, [*either_way(number), *others], action, entry=entry)


def option_adjustments(variant: Variant, by_seat: Mapping[str, int]) -> Iterator[Adjustment]:
    """The changes to each option: up, down, back to its default, or to another reading."""
    options = variant.game.options
    usual = {name: field.default for name, field in options.model_fields.items()}
    usual |= {key: value for rule in variant.house_rules for key, value in rule.defaults.items()}
    for parameter in option_parameters(variant):
        key, present, named = parameter.key, parameter.present, parameter.choices
        if key in NOT_ADJUSTABLE:
            continue

        def action(new: Any, key: str = key, present: Any = present) -> str:
            old, words = options.phrase(key, present), options.phrase(key, new)
            if [] in (present, new):
                return f"Do without {old}" if present else f"Play with {words}"
            return (
                f"Switch to {words}" if isinstance(new, bool) else f"Switch from {old} to {words}"
            )

        if key in variant.game.components:
            guessed = named if key in variant.guessed_components else []
            yield Adjustment(key, present, guessed, action, DRASTIC_COST)
            continue
        if present != usual[key]:
            yield Adjustment(key, present, [usual[key]], action, UNDO_COST)
        if key in by_seat:
            yield from _seat_adjustments(key, places_of(variant, key, by_seat), action)
        elif is_number(present):
            words = named if key in options.model_fields else [0]
            yield Adjustment(
                key, present, [*either_way(present, OPTION_FACTORS), *words], action, OPTION_COST
            )
        else:
            choices = [*named, *options.about(key).readings]
            yield Adjustment(key, present, choices, action, OPTION_COST)
    files = variant.rules.get(HOUSE_RULES, [])
    for file, rule in zip(files, variant.house_rules, strict=True):
        rest = [other for other in files if other != file] or "none"
        yield _dropping(rule.name, files, rest)


def _dropping(rule: str, files: Sequence[str], rest: Sequence[str] | str) -> Adjustment:
    """The adjustment that drops one house rule, and keeps the `rest` of the files."""
    action = f"Drop the house rule {rule}"
    return Adjustment(HOUSE_RULES, as_typed(files), [rest], lambda _: action, DRASTIC_COST)


def _seat_adjustments(
    option: str, places: list[int], action: Callable[[Any], str]
) -> Iterator[Adjustment]:
    """The changes to an option that lists a number for each seat, one seat at a time."""
    for seat, number in enumerate(places):

        def words(new: int, seat: int = seat) -> str:
            return action([*places[:seat], new, *places[seat + 1 :]])

        choices = either_way(number) if number else HEAD_STARTS
        yield Adjustment(
            option, number, choices, words, OPTION_COST, entry=seat, present_list=places
        )
