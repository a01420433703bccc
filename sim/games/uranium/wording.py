"""A move in words, with each sum written as a person would: (4 + 5) × 10 + 2 = 92."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sim.games.uranium.options import SIDES


class Term(NamedTuple):
    """One term of a written sum."""

    is_subtracted: bool
    text: str


def say_move(move: Mapping[str, Any]) -> str:
    """Words for a move as a replay's JSON gives it; before its cards are chosen, it has none."""
    sides = [side for side in SIDES if move.get(side)]
    if move["move"] == "swap":
        cards = [f"{side} {' '.join(map(str, move[side]))}" for side in sides]
        return f"swaps {' and '.join(cards) or 'cards'}"
    sums = [f"{side} {write_sum(move[side])}" for side in sides]
    return f"builds {move['atom']}" + (f" from {' and '.join(sums)}" if sums else "")


def write_sum(laid: Sequence[Sequence[int]]) -> str:
    """The sum of cards given as [value, factor]. A card that is its own total stands alone."""
    terms = []
    for star in sorted({abs(factor) for _, factor in laid}, reverse=True):
        cards = [value * factor // star for value, factor in laid if abs(factor) == star]
        terms += _plain_terms(cards) if star == 1 else [_group(cards, star)]
    text, total = _join(terms), sum(value * factor for value, factor in laid)
    return text if text == str(total) else f"{text} = {total}"


def _plain_terms(cards: Sequence[int]) -> list[Term]:
    added_first = sorted(cards, key=lambda card: card < 0)
    return [Term(card < 0, str(abs(card))) for card in added_first]


def _group(cards: Sequence[int], star: int) -> Term:
    """The cards that share a star, turned round if need be so that the bracket is not negative."""
    is_subtracted = sum(cards) < 0
    inside = _join(_plain_terms([-card if is_subtracted else card for card in cards]))
    return Term(is_subtracted, f"({inside}) × {star}" if len(cards) > 1 else f"{inside} × {star}")


def _join(terms: Sequence[Term]) -> str:
    """The terms in order, except that the first one added leads."""
    rest = list(terms)
    first = rest.pop([term.is_subtracted for term in terms].index(False))
    return first.text + "".join(f" {'−' if minus else '+'} {text}" for minus, text in rest)
