"""Finding the legal moves that typed words, such as `cao` or `trail Si`, could mean."""

import re
from collections import Counter
from dataclasses import replace

from sim.elements import ATOMIC_NUMBER, LOOK_ALIKES, read_symbol
from sim.errors import nearest
from sim.games.casino.formulas import TO_DIGITS, atoms_of, read_formula, with_subscripts
from sim.games.casino.host.position import CasinoPosition, TypedMove
from sim.games.casino.host.refusals import why_not
from sim.play.host import MOST_WAYS, MoveMatch, ParsedInput, RefusedError

MAKING = re.compile(
    r"(?:(?P<kind>capture|upgrade)\b)? *"
    r"(?:(?:trick *)?#?(?P<trick>[0-9]{1,9})\b(?: +(?!to\b)\S+(?= +to\b))?)? *(?:to\b)? *"
    r"(?P<formula>.*?) *(?:\bwith\b(?P<cards>.*))?",
    re.IGNORECASE,
)
# As hints give it, so that they can be pasted.
PRICE = re.compile(r" ([+-][0-9]+|\([0-9]+\),?)$")


def read_move(position: CasinoPosition, typed: str) -> ParsedInput:
    wishes = _wishes(position, PRICE.sub("", " ".join(typed.split())))
    ways = [
        MoveMatch((choice,), position.describe(move))
        for choice, move in sorted(enumerate(position.moves), key=lambda each: -each[1]["points"])
        if any(wish.is_met_by(move) for wish in wishes)
    ]
    if not ways:
        raise RefusedError(" ".join(dict.fromkeys(why_not(wish, position) for wish in wishes)))
    left_out = len(ways) - MOST_WAYS
    others = f"and {left_out} more: name the substance and your cards, as in CaO with Ca"
    return ParsedInput(ways[:MOST_WAYS], others * (left_out > 0))


def _wishes(position: CasinoPosition, typed: str) -> list[TypedMove]:
    """The moves that typed words may ask for, legal or not.

    There are several if a formula in small letters fits more than one substance.
    """
    verb, _, rest = typed.partition(" ")
    if typed.lower() == "pass":
        return [TypedMove("pass")]
    if verb.lower() == "trail":
        return [TypedMove("trail", cards=_read_cards(rest))]
    parts = MAKING.fullmatch(typed)
    assert parts, "every part of the pattern is optional"
    trick = int(parts["trick"]) if parts["trick"] else None
    kind = (parts["kind"] or "").lower() or None
    if not kind and not parts["formula"]:
        raise RefusedError("Name a substance, as in CaO, or a move, as in trail Si or upgrade 2.")
    if trick is not None and kind == "capture":
        raise RefusedError("A capture makes a new trick. Only an upgrade names a trick's number.")
    wish = TypedMove(kind if trick is None else "upgrade", None, trick, _read_cards(parts["cards"]))
    if not parts["formula"]:
        return [wish]
    formulas = _read_substance(parts["formula"], position.chemistry.listed)
    return [replace(wish, substance=formula) for formula in formulas]


def _read_cards(typed: str | None) -> Counter[str] | None:
    try:
        return Counter(map(read_symbol, re.findall(r"[^\s,+]+", typed or ""))) or None
    except ValueError as error:
        raise RefusedError(f"{error}.") from None


def _read_substance(typed: str, listed: list[str]) -> list[str]:
    """The listed substances that a typed formula could mean.

    Only atom counts matter, so OCa is CaO. Failing that, letter case does not matter.
    """
    try:
        formula = read_formula(typed)
    except ValueError as error:
        complaint = f"{error}." if re.search(r"[A-Z]", typed) else None
    else:
        if same := [each for each in listed if atoms_of(each) == atoms_of(formula)]:
            return same
        complaint = f"{with_subscripts(formula)} is not on the list of substances."
        if formula in ATOMIC_NUMBER:
            # Co is cobalt, however much a careless CO might look like it.
            raise RefusedError(f"{complaint} To lay the card on the table, type trail {formula}.")
    letters = typed.translate(LOOK_ALIKES).translate(TO_DIGITS).lower()
    if same := [each for each in listed if each.lower() == letters]:
        return same
    complaint = complaint or f"'{typed}' is neither a listed substance nor a move; try help."
    guess = nearest(letters.replace("0", "o"), listed, cutoff=0.75)
    if guess and "did you mean" not in complaint:
        complaint += f" The nearest substance is {with_subscripts(guess)}."
    raise RefusedError(complaint)
