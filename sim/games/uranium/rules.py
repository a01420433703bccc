"""Uranium's rules: the deal, what each move does, and the end.

A move has two stages: choosing an atom or the swap, and then choosing the cards. A seat's score
only shows who leads. It is the protons of its heaviest atom, kept below the goal's until it builds
that.
"""

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import put, strides
from sim.compiled.structs import Grid
from sim.games.uranium.arithmetic import ATOM_WORDS, word_and_bit
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.state import (
    BY_GOAL,
    BY_TURNS,
    CHOOSING_ATOM,
    CHOOSING_CARDS,
    SWAP,
    Side,
    Uranium,
)
from sim.play.piles import draw, gather, put_under
from sim.play.results import end_game
from sim.play.state import deal_game, make_move, restart_play
from sim.play.tally import CARD_LANES


@deal_game.of(Uranium)
def deal_cards(game: Uranium, seed: int, deal: int) -> None:
    """Start a new game, with the deal that the seed and its number give."""
    rules = game.rules
    restart_play(game)
    game.turn, game.goal_builders, game.atom = 1, 0, SWAP
    for word in range(ATOM_WORDS):
        game.free[word] = rules.all_atoms[word]
    for seat in range(game.seats):
        game.scores[seat], game.pawns[seat] = 0, rules.pawns
        game.n_built[seat] = game.stars_held[seat] = game.stars_doubled[seat] = 0
        for star in range(len(rules.star_values)):
            game.stars[seat, star] = 0
        for at in strides(game.opening_hands.shape[1], CARD_LANES):
            put(game.opening_hands[seat], at, 0)
    for number, side in enumerate((game.protons, game.neutrons)):
        gather(side.pile, seed, deal)
        deal_hands(side, number, game.opening_hands)


@compiled
def deal_hands(side: Side, number: int, opening_hands: Grid[np.int16]) -> None:
    """Deal each seat its cards of one side.

    In the record of the opening hands, the second side's cards follow on from the first's.
    """
    handfuls = side.sums.handfuls
    for seat in range(len(side.hands)):
        hand = NO_CARDS
        for _ in range(handfuls.hand_size):
            card = draw(side.pile)
            hand = signed(handfuls.with_card[hand, card])
            opening_hands[seat, number * len(handfuls.values) + card] += 1
        side.hands[seat] = hand


@make_move.of(Uranium)
def play_move(game: Uranium, move: int) -> None:
    if game.stage == CHOOSING_ATOM:
        game.atom, game.stage = game.move_atom[move], CHOOSING_CARDS
        return
    lay_move(game, move)
    is_last_seat = game.seat == game.seats - 1
    end_if_due(game, is_last_seat)
    if not game.is_over:
        game.seat = 0 if is_last_seat else game.seat + 1
        game.turn += 1


@compiled
def lay_move(game: Uranium, move: int) -> None:
    """Build the chosen atom, if any, and replace the cards that the move lays."""
    if game.atom != SWAP:
        build(game, game.atom)
    for side in (game.protons, game.neutrons):
        renew_cards(side, game.seat, side.move_part[move])
    game.stage = CHOOSING_ATOM


@compiled
def build(game: Uranium, atom: int) -> None:
    """Build an atom for the mover, which gains its star and may reach the goal."""
    rules, seat = game.rules, game.seat
    game.route[seat, game.n_built[seat]] = atom
    game.n_built[seat] += 1
    game.scoring_turns += 1
    gain_star(game, signed(rules.star_given[atom]))
    if atom == rules.goal:
        game.goal_builders |= 1 << seat
        game.scores[seat] = weigh_route(game, seat)[0]
    else:
        word, bit = word_and_bit(atom)
        game.free[word] ^= 1 << bit
        game.pawns[seat] -= 1
        game.scores[seat] = max(game.scores[seat], min(rules.protons[atom], game.finish_line - 1))


@compiled
def gain_star(game: Uranium, star: int) -> None:
    game.stars[game.seat, star] += 1
    game.stars_doubled[game.seat] |= game.stars_held[game.seat] & 1 << star
    game.stars_held[game.seat] |= 1 << star


@compiled
def renew_cards(side: Side, seat: int, part: int) -> None:
    """Put a part of a hand under its pile, lowest first, and draw as many cards."""
    handfuls = side.sums.handfuls
    parts, n_parts = handfuls.parts[side.hands[seat]], handfuls.n_parts[side.hands[seat]]
    spent, hand = parts[part], parts[n_parts - 1 - part]
    for place in range(handfuls.size[spent]):
        put_under(side.pile, handfuls.cards[spent, place])
        hand = handfuls.with_card[hand, draw(side.pile)]
    side.hands[seat] = hand


@compiled
def end_if_due(game: Uranium, is_round_over: bool) -> None:
    rules = game.rules
    is_last_turn = game.turn == rules.max_turns
    if game.goal_builders and (not rules.finish_round or is_round_over or is_last_turn):
        winners = lightest_builders(game) if rules.lightest_wins_tie else game.goal_builders
        end_game(game, BY_GOAL, winners)
    elif is_last_turn:
        end_game(game, BY_TURNS, (1 << game.seats) - 1)


@compiled
def lightest_builders(game: Uranium) -> int:
    """The builders of the goal whose atoms add up to the fewest protons."""
    lightest = fewest = 0
    for seat in range(game.seats):
        if game.goal_builders >> seat & 1:
            protons = weigh_route(game, seat)[1]
            if not lightest or protons < fewest:
                lightest, fewest = 0, protons
            lightest |= signed(protons == fewest) << seat
    return lightest


@compiled
def weigh_route(game: Uranium, seat: int) -> tuple[int, int]:
    """The protons of the heaviest atom that a seat has built, and of all its atoms together."""
    heaviest = total = 0
    for step in range(game.n_built[seat]):
        protons = game.rules.protons[game.route[seat, step]]
        heaviest, total = max(heaviest, protons), total + protons
    return heaviest, total
