"""Redealing what the seat to move cannot see, for strategies that search."""

from sim.compiled.jit import compiled, signed
from sim.games.uranium.arithmetic import ATOM_WORDS
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.state import Side, Uranium
from sim.play.piles import draw, restack
from sim.play.state import copy_play, redeal
from sim.play.streams import Stream


@redeal.of(Uranium)
def redeal_unseen(world: Uranium, game: Uranium, rng: Stream) -> None:
    """Copy the real `game` into the spare `world`, and deal the other hands and the piles again."""
    copy_play(world, game)
    copy_board(world, game)
    world.atom, world.options, world.n_scoring = game.atom, game.options, game.n_scoring
    redeal_side(world.protons, game.seat, signed(game.protons.hands[game.seat]), rng)
    redeal_side(world.neutrons, game.seat, signed(game.neutrons.hands[game.seat]), rng)


@compiled
def copy_board(world: Uranium, game: Uranium) -> None:
    world.goal_builders = game.goal_builders
    for word in range(ATOM_WORDS):
        world.free[word] = game.free[word]
    for seat in range(game.seats):
        world.pawns[seat], world.n_built[seat] = game.pawns[seat], game.n_built[seat]
        world.stars_held[seat] = game.stars_held[seat]
        world.stars_doubled[seat] = game.stars_doubled[seat]
        for star in range(len(game.rules.star_values)):
            world.stars[seat, star] = game.stars[seat, star]
        for step in range(game.n_built[seat]):
            world.route[seat, step] = game.route[seat, step]


@compiled
def redeal_side(side: Side, mover: int, own_hand: int, rng: Stream) -> None:
    """Shuffle all but the mover's hand. The mover does not remember what went under the pile."""
    handfuls = side.sums.handfuls
    side.hands[mover] = own_hand
    for card in range(len(side.counts)):
        side.unseen[card] = side.counts[card]
    for card in handfuls.cards[own_hand]:
        side.unseen[card] -= 1
    restack(side.pile, side.unseen, rng)
    for seat in range(len(side.hands)):
        if seat != mover:
            hand = NO_CARDS
            for _ in range(handfuls.hand_size):
                hand = signed(handfuls.with_card[hand, draw(side.pile)])
            side.hands[seat] = hand
