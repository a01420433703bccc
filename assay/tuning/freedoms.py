"""Reading the [change] and [keep] of a goals file: what may change, and within what."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from assay.tuning.decks import Constraints
from assay.tuning.designs import Column, Dial, Space
from assay.values import check_keys, typed, whole
from sim.errors import InputError, unknown
from sim.games import Variant
from sim.review.tuning import CardNumbers

KEEP_KEYS = ("deck_size", "abundance_order")
LARGEST_DECK = 10_000


def read_space(
    change: Mapping[str, Sequence[Any]], keep: Mapping[str, Any], present: Variant
) -> Space:
    check_keys(keep, KEEP_KEYS)
    tuning = present.game.tuning
    deck = {numbers.option: numbers for numbers in tuning.card_numbers(present)}
    dials: dict[str, Dial] = {}
    lists: dict[str, list[Any]] = {}
    # A single card's range comes last, to replace the range given for all cards.
    for key, choices in sorted(change.items(), key=lambda item: "." in item[0]):
        option, _, card = key.partition(".")
        if option in deck:
            found = _card_dials(deck[option], card, choices)
        elif key not in present.rules:
            raise unknown("option", key, present.rules)
        elif key == "seats" or key in present.game.components:
            raise InputError(f"{key} cannot be tuned. Compare its values with assay run --vary.")
        elif isinstance(present.rules[key], list) and not isinstance(choices[0], list):
            places = lists[key] = list(present.rules[key])
            if key in tuning.by_seat:
                places[:] = (places + [tuning.by_seat[key]] * present.seats)[: present.seats]
            found = [Dial(key, place, value, choices) for place, value in enumerate(places)]
        else:
            found = [Dial(key, None, present.rules[key], choices)]
        for dial in found[:1]:
            _check_choices(dial, present)
        dials |= {dial.key: dial for dial in found}
    if not dials:
        raise InputError('Say what may change, under [change], as in hand_size = "4:8".')

    options = {dial.option for dial in dials.values()}
    columns = [
        _column(numbers, dials, keep) for numbers in deck.values() if numbers.option in options
    ]
    if type(keep.get("deck_size", True)) is not bool and not any(
        c.numbers.is_count for c in columns
    ):
        raise InputError("deck_size is given a number, but [change] lets no card's count change.")
    return Space(list(dials.values()), columns, lists)


def _check_choices(dial: Dial, present: Variant) -> None:
    """Each choice must suit its option. Whether it suits the other options shows in the search."""
    fields = present.game.options
    for choice in dial.choices:
        value = [choice] if isinstance(dial.entry, int) else choice
        setting = {dial.option if isinstance(dial.entry, int) else dial.key: value}
        with suppress(InputError):
            fields.from_settings(setting)
            continue
        fields.from_settings(present.rules | setting)


def _card_dials(numbers: CardNumbers, card: str, choices: Sequence[Any]) -> list[Dial]:
    option = numbers.option
    if card and card not in numbers.present:
        raise unknown("card", f"{option}.{card}", [f"{option}.{c}" for c in numbers.present])
    is_whole = all(type(choice) is int for choice in choices)
    if not is_whole or list(choices) != list(range(choices[0], choices[0] + len(choices))):
        raise InputError(f'{option} takes a range of whole numbers with no step, such as "2:20".')
    cards = [card] if card else list(numbers.present)
    return [Dial(option, each, numbers.present[each], choices) for each in cards]


def _column(numbers: CardNumbers, dials: Mapping[str, Dial], keep: Mapping[str, Any]) -> Column:
    bounds = {}
    for card, number in numbers.present.items():
        dial = dials.get(f"{numbers.option}.{card}")
        bounds[card] = (dial.choices[0], dial.choices[-1]) if dial else (number, number)
    order = numbers.largest_first if typed(keep, "abundance_order", bool, True) else ()
    size, total = keep.get("deck_size", True), None
    if size is not False and numbers.is_count:
        total = sum(numbers.present.values())
        total = total if size is True else whole("deck_size", size, 1, LARGEST_DECK)

    if Constraints(bounds, order).nearest(numbers.present) is None:
        raise InputError(
            f"No {numbers.option} within the ranges of [change] follows the order of abundance. "
            "Let more cards change, or put abundance_order = false under [keep]."
        )
    constraints = Constraints(bounds, order, total)
    if constraints.nearest(numbers.present) is None:
        raise InputError(
            f"The ranges of {numbers.option} under [change] cannot add up to {total:,} cards. "
            "Widen them, or put deck_size = false under [keep]."
        )
    return Column(numbers, constraints)
