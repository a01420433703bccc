"""The log of what has happened to the cards in a game, from which each seat's memory follows.

It is read only when some player asks what it remembers. A card that goes from one public pile to
another is left out, since nobody has to remember it.
"""

import numpy as np

from sim.compiled.jit import compiled
from sim.compiled.structs import Grid, Index, Row, Struct

# A card is TAKEN from a place that all can see, such as the top, or PICKED from wherever it lies.
# Likewise, it is SHOWN_AT a known place, or only SHOWN to be somewhere in its pile.
TAKEN, PICKED, PUT_UNDER, SHUFFLED, SHOWN_AT, SHOWN = range(6)
COLUMNS = EVENT, PILE, PLACE, CARD, TARGET, WITNESSES = range(6)
MOST_ROWS = 1 << 16


class CardLog(Struct):
    """One row for each event. `size` counts on past the rows' end."""

    rows: Grid[np.int16]
    size: Index
    # The move that is being made.
    named: Row[np.int16]  # by card: how often it names the card
    witnesses: int  # a bit for each seat that knows which cards it names
    # In a reveal: a bit for each seat whose move stays secret, so that its picks have no witnesses.
    secretive: int


def new_card_log(kinds_of_card: int) -> CardLog:
    rows = np.zeros((MOST_ROWS if kinds_of_card else 0, len(COLUMNS)), np.int16)
    return CardLog(rows=rows, named=np.zeros(kinds_of_card, np.int16))


@compiled
def record(
    log: CardLog, event: int, pile: int, place: int, card: int, target: int, witnesses: int
) -> None:
    """Add an event. `witnesses` see its card, whether or not they can see the piles."""
    if log.size < MOST_ROWS:
        row = log.rows[log.size]
        row[EVENT], row[PILE], row[PLACE] = event, pile, place
        row[CARD], row[TARGET], row[WITNESSES] = card, target, witnesses
    log.size += 1


@compiled
def witnesses_of(log: CardLog, card: int, holder: int) -> int:
    """The seats that know which card is being picked, because the move names it.

    `holder` is the seat whose pile the card leaves, or else enters. It is negative if none is.
    """
    if not log.named[card] or log.secretive & (1 << holder if holder >= 0 else -1):
        return 0
    log.named[card] -= 1
    return log.witnesses
