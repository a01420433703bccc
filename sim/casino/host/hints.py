"""What the sheet's hint table would tell a player."""

from sim.casino.chemistry import Chemistry
from sim.casino.formulas import atoms_of, with_subscripts
from sim.casino.host.position import Position
from sim.elements import read_symbol
from sim.hosting import RefusedError
from sim.review.estimates import listing

MOST_MOVES = 20
MOST_NEAR_MISSES = 6
MOST_SUBSTANCES = 40


def within_reach(position: Position) -> list[str]:
    """Each substance that can be made now, dearest first, then some that want one more card."""
    best_way: dict[tuple[str, int | None], str] = {}
    for move in sorted(position.moves, key=lambda move: (-move["points"], len(move["hand"]))):
        if "substance" in move:
            best_way.setdefault((move["substance"], move.get("trick")), position.describe(move))
    lines = list(best_way.values())
    if len(lines) > MOST_MOVES:
        lines[MOST_MOVES:] = [f"and {len(lines) - MOST_MOVES} that score no more than these"]
    if not lines:
        can_pass = any(move["move"] == "pass" for move in position.moves)
        lines = [f"No substance is within reach. Trail a card{', or pass' * can_pass}."]
    if not position.is_opening and (near_misses := _one_card_short(position)):
        lines.append(f"One card short: {', '.join(near_misses)}.")
    return lines


def _one_card_short(position: Position) -> list[str]:
    """Captures that one more card on the table would allow."""
    chemistry, options, found = position.chemistry, position.options, []
    by_price = sorted(zip(chemistry.prices.tolist(), chemistry.formulas, strict=True), reverse=True)
    for _, formula in by_price:
        atoms = atoms_of(formula)
        lacking = atoms - position.hand - position.table
        if lacking.total() == 1 and atoms & position.hand and atoms.total() >= options.min_atoms:
            from_hand = max((atoms - position.table - lacking).total(), 1)
            if from_hand <= min(position.cards_allowed, atoms.total() - options.min_table_cards):
                found.append(f"{with_subscripts(formula)} lacks {next(iter(lacking))}")
    return found[:MOST_NEAR_MISSES]


def substances_with(typed: str, chemistry: Chemistry) -> list[str]:
    """A card's line of the hint table: the smallest substances that contain it, with prices."""
    try:
        symbol = read_symbol(typed)
    except ValueError as error:
        raise RefusedError(f"{error}.") from None
    if symbol not in chemistry.elements:
        raise RefusedError(f"This deck has no {symbol}.")
    element = chemistry.elements.index(symbol)
    priced = [
        f"{with_subscripts(formula)} ({price})"
        for formula, price in zip(chemistry.formulas, chemistry.prices.tolist(), strict=True)
        if symbol in atoms_of(formula)
    ]
    count, value = chemistry.counts[element], chemistry.values[element]
    return [
        f"{symbol} is worth {value}, and the full deck has {count}.",
        f"Substances and prices: {listing(priced, most=MOST_SUBSTANCES) or 'none'}.",
    ]
