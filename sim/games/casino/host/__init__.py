"""Casino for people: what the table looks like, typed moves, refusals and hints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sim.elements import read_symbol
from sim.games.casino.chemistry import Chemistry
from sim.games.casino.formulas import atoms_of, with_subscripts
from sim.games.casino.host.position import CasinoPosition, cards_of, name_trick
from sim.games.casino.host.typed_moves import read_move
from sim.model.game import Variant
from sim.model.scenes import Cell, Scene, Spread
from sim.play.host import Host, ParsedInput, RefusedError
from sim.play.stepper import Stepper
from sim.words import counted, listing

CLOSED_TRICKS_SHOWN = 8

MOST_MOVES = 20
MOST_NEAR_MISSES = 6
MOST_SUBSTANCES = 40


class CasinoHost(Host):
    """The `Host` of one variant of Casino."""

    board: Sequence[Cell] = ()
    has_menu = False
    phrases: Mapping[str, str] = {
        "CaO": "make that substance, by a capture or an upgrade (cao will do)",
        "CaO with Ca": "the same, naming the cards that come from your hand",
        "upgrade 2": "upgrade trick #2 (or: upgrade 2 to CaO2, capture CaO2)",
        "trail Si": "lay a card on the table",
        "pass": "end a turn in which you have scored",
        "hint": "the substances within your reach",
        "hint Ca": "a card's value, and the substances that contain it",
    }

    def __init__(self, variant: Variant) -> None:
        self._chemistry = Chemistry(variant)
        target = variant.options.target
        self.aim = f"Make substances from your hand and the table, to reach {target:,} points."

    def scene(self, stepper: Stepper, seat: int | None = None) -> Scene:
        return draw_scene(stepper, self._chemistry).seen_by(seat)

    def read_move(self, stepper: Stepper, typed: str) -> ParsedInput:
        return read_move(CasinoPosition(stepper, self._chemistry), typed)

    def touched_by(self, stepper: Stepper, move: Mapping[str, Any]) -> list[tuple[str, str]]:
        hand = [("Hand", card) for card in move["hand"]]
        if move["move"] == "upgrade":
            formula = _tricks(stepper)[move["trick"]][1]
            return [*hand, ("Open tricks", name_trick(move["trick"], formula))]
        atoms = atoms_of(move["substance"]) if "substance" in move else Counter()
        return hand + [("Table", card) for card in (atoms - Counter(move["hand"])).elements()]

    def hint(self, stepper: Stepper, about: str) -> list[str]:
        if about:
            return substances_with(about, self._chemistry)
        return within_reach(CasinoPosition(stepper, self._chemistry))


def draw_scene(stepper: Stepper, chemistry: Chemistry) -> Scene:
    """The table as a scene, with every seat's hand and tricks."""
    tricks, spreads = _tricks(stepper), []
    for seat in range(stepper.view.seats):
        with stepper.seen_by(seat) as view:
            hand, still_open = cards_of(view.hand, chemistry), set(view.trick_number.tolist())
        own = {number: formula for number, (owner, formula) in tricks.items() if owner == seat}
        open_tricks = [name_trick(n, formula) for n, formula in own.items() if n in still_open]
        closed = [with_subscripts(formula) for n, formula in own.items() if n not in still_open]
        if len(closed) > CLOSED_TRICKS_SHOWN + 1:
            closed[:-CLOSED_TRICKS_SHOWN] = [f"{len(closed) - CLOSED_TRICKS_SHOWN:,} earlier"]
        spreads += [
            Spread("Hand", list(hand.elements()), seat, is_secret=True),
            Spread("Open tricks", open_tricks, seat, "pieces"),
            Spread("Closed tricks", closed, seat, "words"),
        ]
    table = Spread("Table", list(cards_of(stepper.view.table, chemistry).elements()))
    deck = Spread("Deck", [counted(stepper.view.deck_size, "card")], look="words")
    return Scene([table, deck, *spreads])


def _tricks(stepper: Stepper) -> dict[int, tuple[int, str]]:
    """Every trick's owner and substance, by its number. A view has only the open ones."""
    tricks: dict[int, tuple[int, str]] = {}
    for made in stepper.history:
        if "substance" in made.told:
            tricks[made.told.get("trick", len(tricks))] = made.seat, made.told["substance"]
    return tricks


def within_reach(position: CasinoPosition) -> list[str]:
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
        lines = [f"No substance is within reach. Trail a card{', or pass' if can_pass else ''}."]
    if not position.is_opening and (near_misses := _one_card_short(position)):
        lines.append(f"One card short: {', '.join(near_misses)}.")
    return lines


def _one_card_short(position: CasinoPosition) -> list[str]:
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
