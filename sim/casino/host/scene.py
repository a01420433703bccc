"""What a game of Casino looks like: the table, and each seat's hand and tricks."""

from sim.casino.chemistry import Chemistry
from sim.casino.formulas import with_subscripts
from sim.casino.host.position import cards_of, name_trick
from sim.hosting import Scene, Spread
from sim.review.estimates import counted
from sim.stepping import Sitting

CLOSED_TRICKS_SHOWN = 8


def draw_scene(sitting: Sitting, chemistry: Chemistry) -> Scene:
    tricks, spreads = _tricks(sitting), []
    for seat in range(sitting.view.seats):
        with sitting.seen_by(seat) as view:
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
    table = Spread("Table", list(cards_of(sitting.view.table, chemistry).elements()))
    deck = Spread("Deck", [counted(sitting.view.deck_size, "card")], look="words")
    return Scene([table, deck, *spreads])


def _tricks(sitting: Sitting) -> dict[int, tuple[int, str]]:
    """By number, every trick's owner and substance. A view has only the open ones."""
    tricks: dict[int, tuple[int, str]] = {}
    for made in sitting.history:
        if "substance" in made.told:
            tricks[made.told.get("trick", len(tricks))] = made.seat, made.told["substance"]
    return tricks
