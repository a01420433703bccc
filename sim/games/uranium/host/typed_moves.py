"""Finding the legal moves that typed words, such as `Hf`, could mean, or why there is none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from sim.files.tables import Record
from sim.games.uranium.host.position import CardValues, UraniumPosition, particles, spell
from sim.games.uranium.options import SIDES
from sim.games.uranium.wording import say_move
from sim.play.host import MOST_WAYS, MoveMatch, ParsedInput, RefusedError
from sim.play.stepper import Stepper
from sim.words import listing

SIDE_WORDS = {word: side for side in SIDES for word in (side, side[:-1], side[0])}
# As hints give them after an atom, so that they can be pasted.
PARTICLES = re.compile(r"\s[0-9]+/[0-9]+")
FILLERS = ("and", "from", "with")
HOW_TO_NAME_CARDS = "Name cards by kind and value, as in p 2 2 5 n 1 4."


def read_move(stepper: Stepper, position: UraniumPosition, typed: str) -> ParsedInput:
    """The legal moves that typed words could mean. Raises RefusedError if there is none."""
    words = re.findall(r"[^\W\d_]+|[0-9]{1,9}|[^\s,]", PARTICLES.sub("", typed).lower())
    verb, *rest = words[words[:1] == ["build"] :] or [""]
    if verb == "swap":
        return _read_swap(stepper, position, rest)
    if verb == "pass":
        raise RefusedError("There is no passing: a turn is a build or a swap.")
    # A number alone is more likely a late answer to "Which?" than an atom.
    if not verb or typed.isdecimal():
        raise RefusedError("Name an atom, as in Hf or build 72.")
    symbol = position.find_atom(verb)["element"]
    if symbol not in position.builds:
        raise RefusedError(why_no_build(position.atoms[symbol], position))
    cards = _read_cards(rest, position)
    if reading := _ways(stepper, position.builds[symbol], cards, symbol):
        return reading
    raise RefusedError(
        f"You can build {symbol}, but not from just those cards. Type {symbol} for the ways."
    )


def _read_swap(stepper: Stepper, position: UraniumPosition, words: list[str]) -> ParsedInput:
    if position.swap is None:
        raise RefusedError(why_no_swap(position))
    cards = position.hand if words == ["all"] else _read_cards(words, position)
    reading = _ways(stepper, position.swap, {side: cards.get(side, []) for side in SIDES}, "swap")
    if reading is None:
        raise RefusedError(f"Which cards? {HOW_TO_NAME_CARDS} Or type swap all.")
    return reading


def _read_cards(words: list[str], position: UraniumPosition) -> CardValues:
    """The cards of each side that is named."""
    cards: CardValues = {}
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


def _ways(stepper: Stepper, first: int, cards: CardValues, name: str) -> ParsedInput | None:
    """The sets of cards for a first choice that agree with those named, the smallest first."""
    with stepper.trying(first):
        moves, view = stepper.moves, stepper.view
        sides = np.split(np.arange(len(view.values)), [view.first_neutron_card])
        agree = np.ones(len(moves.points), bool)
        for side, columns in zip(SIDES, sides, strict=True):
            if side in cards:
                copies = [cards[side].count(value) for value in view.values[columns]]
                agree &= (moves.from_hand[:, columns] == copies).all(axis=1)
        found = np.flatnonzero(agree)
        shown = found[np.argsort(moves.cards[found], kind="stable")][:MOST_WAYS].tolist()
        ways = [MoveMatch((first, i), say_move(stepper.tell(i)).split(" from ")[-1]) for i in shown]
    left_out = len(found) - len(ways)
    others = f"and {left_out:,} more: name the cards, as in {name} p 2 5 n 1 4"
    return ParsedInput(ways, others * (left_out > 0)) if ways else None


def why_no_swap(position: UraniumPosition) -> str:
    atoms = listing(reversed(position.builds), "or", most=4)
    return f"You may swap only when you can build nothing (option swap), and you can build {atoms}."


def why_no_build(atom: Record, position: UraniumPosition) -> str:
    symbol, goal = atom["element"], position.options.goal
    if symbol in position.taken:
        return f"{symbol} has been built, and a pawn holds its cell for the rest of the game."
    if not position.has_pawns and symbol != goal:
        return f"You have no pawn left (option pawns), so you can build only the goal, {goal}."
    reasons = [reason for side in SIDES if (reason := _why_no_sum(side, atom[side], position))]
    shared_star = "You can make each sum, but not both: one star cannot serve both sides."
    return " ".join([f"{symbol} needs {particles(atom)}.", *(reasons or [shared_star])])


def _why_no_sum(side: str, target: int, position: UraniumPosition) -> str | None:
    """Why the mover's cards of one side cannot make a total, or None if they can."""
    cards, stars, options = position.hand[side], sorted(set(position.stars)), position.options
    most_stars = len(stars) if options.stars_per_side == "any" else options.stars_per_side
    totals = _totals(cards, stars, most_stars, options.subtraction)
    if target in totals:
        return None
    held = listing(f"×{star}" for star in stars) or "no star"
    fault = f"Your {side[:-1]} cards {spell(cards)}, with {held}, cannot make {target}"
    if target in _totals(cards, stars, most_stars, subtraction=True):
        return f"{fault} without subtracting (option subtraction)."
    if target in _totals(cards, stars, len(stars), options.subtraction):
        return f"{fault} with only {most_stars} of the stars in a sum (option stars_per_side)."
    return f"{fault}; the nearest is {min(totals, key=lambda total: (abs(total - target), total))}."


def _totals(
    cards: Sequence[int], stars: Sequence[int], most_stars: int, subtraction: bool
) -> set[int]:
    """Every total that some of the cards make."""
    signs, totals = (1, -1) if subtraction else (1,), set()
    for used in combinations(stars, min(most_stars, len(stars))):
        factors, reached = {sign * factor for factor in (0, 1, *used) for sign in signs}, {0}
        for card in cards:
            reached = {total + card * factor for total in reached for factor in factors}
        totals |= reached
    return totals
