"""Determinization for Casino: dealing again the cards that the mover cannot see.

`game` is the real state. `world` is a spare one, which becomes a game that the mover could not tell
from the real one, for a search to play on.
"""

from sim.compiled.jit import compiled
from sim.compiled.lanes import lanes, put, strides
from sim.games.casino.moves import list_captures
from sim.games.casino.offers import copy_offers
from sim.games.casino.recipes import ELEMENT_LANES
from sim.games.casino.rules import draw_into
from sim.games.casino.state import Casino, Tricks
from sim.games.casino.view import count_unseen
from sim.play.piles import DrawPile, put_under, restack
from sim.play.state import copy_play, redeal
from sim.play.streams import Stream


@redeal.of(Casino)
def redeal_unseen(world: Casino, game: Casino, rng: Stream) -> None:
    """Copy `game` into `world`, and deal the other hands and the deck again."""
    copy_play(world, game)
    copy_tricks(world.tricks, game.tricks)
    # The offers are the upgrades that the open tricks allow.
    copy_offers(world.offers, game.offers)
    world.table_size, world.has_scored = game.table_size, game.has_scored
    world.captures_made, world.cards_played = game.captures_made, game.cards_played
    for at in strides(game.rules.recipes.width, ELEMENT_LANES):
        put(world.table, at, lanes(game.table, at))
        for seat in range(game.seats):
            put(world.hands[seat], at, 0)
        put(world.hands[game.seat], at, lanes(game.hands[game.seat], at))

    gather_unseen(world, game, rng)
    for seat in range(game.seats):
        world.held[seat] = game.held[seat]
        if seat != game.seat:
            for _ in range(game.held[seat]):
                draw_into(world, world.hands[seat])
    if game.captures_made:
        # After a capture, `find_moves` expects the next ones to be listed already, from move 0 on.
        world.n_scoring = list_captures(world, 0)


@compiled
def gather_unseen(world: Casino, game: Casino, rng: Stream) -> None:
    """Make `world`'s deck of all the cards that the mover cannot see, in a random order.

    Cards that were put under the deck keep their places at its bottom, since everyone saw them.
    They are those below the deck's top `unshuffled` cards, whose order nobody knows.
    """
    # `details.unseen` is only borrowed as working memory.
    unseen, deck = world.details.unseen, game.deck
    count_unseen(game, unseen)
    for element in range(len(unseen)):
        world.drawn[element] = game.rules.counts[element] - unseen[element]
        world.returned[element] = 0
    for depth in range(deck.unshuffled, deck.size):
        unseen[card_at(deck, depth)] -= 1
    restack(world.deck, unseen, rng)
    for depth in range(deck.unshuffled, deck.size):
        put_under(world.deck, card_at(deck, depth))


@compiled
def card_at(deck: DrawPile, depth: int) -> int:
    """The card that lies so far below the top of the deck."""
    return int(deck.cards[(deck.top + depth) % deck.capacity])


@compiled
def copy_tricks(copy: Tricks, tricks: Tricks) -> None:
    """Copy the tricks from the oldest open one on. An open trick is one that can be upgraded."""
    copy.count, copy.n_open, copy.oldest = tricks.count, tricks.n_open, tricks.oldest
    for trick in range(tricks.oldest, tricks.count):
        copy.substance[trick], copy.owner[trick] = tricks.substance[trick], tricks.owner[trick]
        copy.points[trick], copy.is_open[trick] = tricks.points[trick], tricks.is_open[trick]
