"""From typed words, such as `Hf` or `swap p 1 1`, to the legal moves that they could mean."""

import re
from collections import Counter

import numpy as np

from sim.hosting import MOST_WAYS, Reading, RefusedError, Way
from sim.stepping import Sitting
from sim.uranium.host.position import Cards, Position, spell
from sim.uranium.host.refusals import why_no_build, why_no_swap
from sim.uranium.options import SIDES
from sim.uranium.wording import say_move

SIDE_WORDS = {word: side for side in SIDES for word in (side, side[:-1], side[0])}
# As hints give them after an atom, so that they can be pasted.
PARTICLES = re.compile(r"\s[0-9]+/[0-9]+")
FILLERS = ("and", "from", "with")
HOW_TO_NAME_CARDS = "Name cards by kind and value, as in p 2 2 5 n 1 4."


def read_move(sitting: Sitting, position: Position, typed: str) -> Reading:
    words = re.findall(r"[^\W\d_]+|[0-9]{1,9}|[^\s,]", PARTICLES.sub("", typed).lower())
    verb, *rest = words[words[:1] == ["build"] :] or [""]
    if verb == "swap":
        return _read_swap(sitting, position, rest)
    if verb == "pass":
        raise RefusedError("There is no passing: a turn is a build or a swap.")
    # A number alone is more likely a late answer to "Which?" than an atom.
    if not verb or typed.isdecimal():
        raise RefusedError("Name an atom, as in Hf or build 72.")
    symbol = position.find_atom(verb)["element"]
    if symbol not in position.builds:
        raise RefusedError(why_no_build(position.atoms[symbol], position))
    cards = _read_cards(rest, position)
    if reading := _ways(sitting, position.builds[symbol], cards, symbol):
        return reading
    raise RefusedError(
        f"You can build {symbol}, but not from just those cards. Type {symbol} for the ways."
    )


def _read_swap(sitting: Sitting, position: Position, words: list[str]) -> Reading:
    if position.swap is None:
        raise RefusedError(why_no_swap(position))
    cards = position.hand if words == ["all"] else _read_cards(words, position)
    reading = _ways(sitting, position.swap, {side: cards.get(side, []) for side in SIDES}, "swap")
    if reading is None:
        raise RefusedError(f"Which cards? {HOW_TO_NAME_CARDS} Or type swap all.")
    return reading


def _read_cards(words: list[str], position: Position) -> Cards:
    """The cards of each side that is named."""
    cards: Cards = {}
    side = None
    for word in words:
        if word in SIDE_WORDS:
            side = SIDE_WORDS[word]
            cards.setdefault(side, [])
        elif side and word.isascii() and word.isdecimal():
            cards[side].append(int(word))
        elif word not in FILLERS:
            raise RefusedError(HOW_TO_NAME_CARDS)
    for side, values in cards.items():
        if Counter(values) - Counter(position.hand[side]):
            held = spell(position.hand[side])
            raise RefusedError(f"Your {side[:-1]} cards are {held}, so not {spell(values)}.")
    return cards


def _ways(sitting: Sitting, first: int, cards: Cards, name: str) -> Reading | None:
    """The sets of cards for a first choice that agree with those named, the smallest first."""
    with sitting.trying(first):
        moves, view = sitting.moves, sitting.view
        sides = np.split(np.arange(len(view.values)), [view.first_neutron_card])
        agree = np.ones(len(moves.points), bool)
        for side, columns in zip(SIDES, sides, strict=True):
            if side in cards:
                copies = [cards[side].count(value) for value in view.values[columns]]
                agree &= (moves.from_hand[:, columns] == copies).all(axis=1)
        found = np.flatnonzero(agree)
        shown = found[np.argsort(moves.cards[found], kind="stable")][:MOST_WAYS].tolist()
        ways = [Way((first, i), say_move(sitting.tell(i)).split(" from ")[-1]) for i in shown]
    left_out = len(found) - len(ways)
    others = f"and {left_out:,} more: name the cards, as in {name} p 2 5 n 1 4"
    return Reading(ways, others * (left_out > 0)) if ways else None
