"""Copying a position of a one-file game, with all that the mover does not know dealt anew."""

import numpy as np

from sim.compiled.intrinsics import call, lowest_bit
from sim.compiled.jit import compiled, entry_point, signed
from sim.games.kit.memory import (
    FORGOTTEN,
    MOST_GROUPS,
    CardMemory,
    catch_up,
    copy_knowledge,
    measure_groups,
    narrowest,
)
from sim.games.kit.piles import GUESSING, clear, is_seen, put_on
from sim.games.kit.state import Kit, Matching, begin
from sim.play.state import copy_play, redeal
from sim.play.streams import SHUFFLE_STREAM, Stream, below, restart

FREE = -1  # in the place of a group


def new_matching(cards: int) -> Matching:
    by_place = ("piles", "places", "allowed", "groups", "candidates", "pool")
    return Matching(
        **{name: np.zeros(cards, np.int64) for name in by_place},
        **{name: np.zeros(MOST_GROUPS, np.int64) for name in ("gives_up", "gives_to")},
    )


@redeal.of(Kit)
def redeal_secrets(world: Kit, game: Kit, rng: Stream) -> None:
    """The moves that other seats have sealed are dropped, and so are asked for again."""
    copy_play(world, game)
    world.owner, world.decisions, world.scored_turn = game.owner, game.decisions, game.scored_turn
    world.last_change = game.last_change
    world.teams, world.factions = game.teams, game.factions
    world.sealed, world.first_to_seal = 0, game.first_to_seal
    world.revealed_turn, world.is_simulated = game.revealed_turn, True
    world.is_ended = world.is_lost = False
    world.named_winners = world.named_teams = 0
    restart(world.luck, below(rng, 1 << 31), SHUFFLE_STREAM, below(rng, 1 << 31))
    for seat in range(game.seats):
        world.own_scores[seat], world.faction[seat] = game.own_scores[seat], game.faction[seat]
    copy_numbers(world, game)
    redeal_cards(world, game)
    if world.hooks[GUESSING]:
        call(begin(world, GUESSING), (world.house, world))
        world.house.line = 0


@compiled
def copy_numbers(world: Kit, game: Kit) -> None:
    """A rival's secret is taken to be like the mover's own, and any other to be as at the start."""
    for cell in range(len(game.cells)):
        world.cells[cell] = game.cells[cell]
    for secret in range(len(game.secrets)):
        first, size, is_per_seat = game.secrets[secret]
        for cell in range(size * game.seats if is_per_seat else size):
            own = first + size * game.seat + cell % size
            world.cells[first + cell] = game.cells[own] if is_per_seat else game.first_cells[first]


@entry_point
def redeal_cards(world: Kit, game: Kit) -> None:
    """The mover keeps its memory. What the others remember is their secret, so it is dropped."""
    own, memory = game.memories[game.seat], world.memories[game.seat]
    if not game.remembers:
        own.rows_read = FORGOTTEN
    catch_up(own)
    copy_knowledge(memory, own)
    world.log.size = 0
    for seat in range(game.seats):
        world.memories[seat].rows_read = 0 if seat == game.seat else FORGOTTEN
    matching = world.matching
    list_unknown_places(matching, memory)
    if game.remembers:
        match_groups_to_places(matching, memory, world.luck)
    else:
        for place in range(matching.size):
            matching.groups[place] = lowest_bit(matching.allowed[place])
    for number in range(game.n_piles):
        clear(world.piles[number])
    deal_groups(matching, memory, world.luck)
    for number in range(game.n_piles):
        copy, pile = world.piles[number], game.piles[number]
        for place in range(pile.size):
            held = (
                ~signed(pile.slots[place])
                if is_seen(pile, game.seat)
                else memory.places[number, place]
            )
            put_on(copy, ~held if held < 0 else signed(copy.slots[place]))


@compiled
def list_unknown_places(matching: Matching, memory: CardMemory) -> None:
    size = 0
    for number in range(memory.n_piles):
        for place in range(memory.sizes[number]):
            if memory.places[number, place] > 0:
                matching.piles[size], matching.places[size] = number, place
                matching.allowed[size], matching.groups[size] = memory.places[number, place], FREE
                size += 1
    matching.size = size


@compiled
def match_groups_to_places(matching: Matching, memory: CardMemory, luck: Stream) -> None:
    """Give each group as many places as it has cards, at random among those that it may be in.

    The narrowest group chooses first. Where groups lie one within another, as they mostly do, that
    makes every deal equally likely, and no group finds its places taken.
    """
    measure_groups(memory)
    waiting = memory.groups
    while waiting:
        group, free = narrowest(memory, waiting), 0
        waiting &= ~(1 << group)
        for place in range(matching.size):
            matching.candidates[free] = place
            free += matching.groups[place] == FREE and matching.allowed[place] >> group & 1 == 1
        takes_all = free == memory.totals[group]
        for _ in range(memory.totals[group]):
            if not free:
                make_room(matching, group, luck)
                continue
            drawn, free = free - 1 if takes_all else below(luck, free), free - 1
            matching.groups[matching.candidates[drawn]] = group
            matching.candidates[drawn] = matching.candidates[free]


@compiled
def make_room(matching: Matching, group: int, luck: Stream) -> None:
    """Find a group one more place, by moving others along a chain that ends at a free place."""
    reached = waiting = 1 << group
    while waiting:
        mover, waiting = lowest_bit(waiting), waiting & waiting - 1
        start = below(luck, matching.size)
        for step in range(matching.size):
            place = (start + step) % matching.size
            holder = matching.groups[place]
            if not matching.allowed[place] >> mover & 1:
                continue
            if holder == FREE:
                while mover != group:
                    matching.groups[place] = mover
                    place, mover = matching.gives_up[mover], matching.gives_to[mover]
                matching.groups[place] = group
                return
            if not reached >> holder & 1:
                reached, waiting = reached | 1 << holder, waiting | 1 << holder
                matching.gives_up[holder], matching.gives_to[holder] = place, mover
    raise AssertionError("no deal agrees with what the seat remembers")


@compiled
def deal_groups(matching: Matching, memory: CardMemory, luck: Stream) -> None:
    """Deal each group's cards at random into the slots of its places."""
    groups, pool = memory.groups, matching.pool
    while groups:
        group, groups, left = lowest_bit(groups), groups & groups - 1, 0
        for card in range(len(memory.deck_copies)):
            for _ in range(memory.copies[group, card]):
                pool[left] = card
                left += 1
        for place in range(matching.size):
            if matching.groups[place] == group:
                drawn, left = below(luck, left), left - 1
                memory.piles[matching.piles[place]].slots[matching.places[place]] = pool[drawn]
                pool[drawn] = pool[left]
