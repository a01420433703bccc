"""A face-down pile that is shuffled only as far as it is drawn."""

from collections.abc import Sequence

import numpy as np

from sim.compiled.jit import compiled, entry_point, signed
from sim.compiled.lanes import LANE_BYTES, aligned, lanes, padded, put
from sim.compiled.structs import Index, Row, Struct
from sim.play.streams import SHUFFLE_STREAM, Stream, below, restart


class DrawPile(Struct):
    """A pile of cards, each given by the number of its kind.

    The shuffle is lazy: each draw picks at random among the top `unshuffled` cards, which is one
    step of a Fisher–Yates shuffle. Cards that are put under lie below those, in a fixed order.
    `cards` is a ring, so they reuse the places of the cards that were drawn.
    """

    in_order: Row[np.uint8]  # all the cards, sorted, from which each deal starts
    cards: Row[np.uint8]
    shuffle: Stream
    stream: int  # which of a deal's streams shuffles it
    capacity: Index
    top: Index
    size: Index
    unshuffled: Index  # how many cards at the top have their random order still to be decided


def new_pile(counts: Sequence[int], number: int = 0) -> DrawPile:
    """A game's pile of that number, with so many cards of each kind."""
    cards = np.repeat(np.arange(len(counts)), counts)
    in_order = np.zeros(padded(len(cards), LANE_BYTES), np.uint8)
    in_order[: len(cards)] = cards
    return DrawPile(
        in_order=aligned(in_order),
        cards=aligned(in_order),
        shuffle=Stream(),
        stream=SHUFFLE_STREAM + number,
        capacity=len(cards),
    )


def shuffled(pile: DrawPile, seed: int, deal: int) -> list[int]:
    """The whole of a deal's shuffle, top first."""
    cards = np.empty(pile.capacity, np.uint8)
    _draw_all(pile, seed, deal, cards)
    return list(cards.tolist())


@entry_point
def _draw_all(pile: DrawPile, seed: int, deal: int, cards: Row[np.uint8]) -> None:
    gather(pile, seed, deal)
    for place in range(len(cards)):
        cards[place] = draw(pile)


@compiled
def gather(pile: DrawPile, seed: int, deal: int) -> None:
    """Take every card back, and start this deal's shuffle."""
    restart(pile.shuffle, seed, pile.stream, deal)
    for at in range(0, pile.capacity, LANE_BYTES):
        put(pile.cards, at, lanes(pile.in_order, at))
    pile.top = 0
    pile.size = pile.unshuffled = pile.capacity


@compiled
def draw(pile: DrawPile) -> int:
    top = pile.top
    place = top
    if pile.unshuffled:
        place += below(pile.shuffle, pile.unshuffled)
        pile.unshuffled -= 1
    card = pile.cards[place]
    pile.cards[place] = pile.cards[top]
    pile.top = top + 1 if top + 1 < pile.capacity else 0
    pile.size -= 1
    return signed(card)


@compiled
def put_under(pile: DrawPile, card: int) -> None:
    bottom = pile.top + pile.size
    pile.cards[bottom if bottom < pile.capacity else bottom - pile.capacity] = card
    pile.size += 1


@compiled
def restack(pile: DrawPile, counts: Row[np.int16], rng: Stream) -> None:
    """Make the pile hold so many cards of each kind, in an order that only `rng` decides."""
    size = 0
    for kind in range(len(counts)):
        for _ in range(counts[kind]):
            pile.cards[size] = kind
            size += 1
    pile.top = 0
    pile.size = pile.unshuffled = size
    pile.shuffle.position = np.uint64(below(rng, 1 << 31) << 31 | below(rng, 1 << 31))
