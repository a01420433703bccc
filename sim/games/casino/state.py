"""The state of a game of Casino."""

import numpy as np

from sim.compiled.structs import Grid, Index, Row, Struct
from sim.games.casino.offers import Offers, Upgrades
from sim.games.casino.options import ENDINGS
from sim.games.casino.recipes import Recipes
from sim.games.casino.sieve import Sieve, SieveScratch
from sim.play.piles import DrawPile
from sim.play.state import State

BY_TARGET, BY_CARDS, BY_TURNS = range(len(ENDINGS))


class CasinoRules(Struct, constant=True):
    """The options, as numbers. "Any" is a limit too high to reach."""

    recipes: Recipes
    sieve: Sieve
    upgrades: Upgrades
    head_start: Row[np.int64]
    counts: Row[np.int64]  # by element
    values: Row[np.int64]
    atomic_numbers: Row[np.int64]
    prices: Row[np.int64]  # by substance
    upgrade_starts: Row[np.int64]  # by substance: where its part of `upgrade_targets` begins
    upgrade_targets: Row[np.int64]
    # By place in the line-up, so that one player can be denied a rule.
    card_limits: Row[np.uint8]
    may_upgrade: Row[np.uint8]
    hand_size: Index
    table_cards: Index
    most_drawn: Index  # cards in one refill
    captures_per_turn: int
    max_open_tricks: int
    max_turns: int
    dealer_opening: bool
    must_capture: bool
    upgrade_steals: bool
    closed_tricks_return: bool
    finish_round: bool


class Tricks(Struct):
    """The tricks of a game, as columns indexed by the trick's number.

    A trick is a substance that was captured. It is open for as long as it may be upgraded.
    """

    substance: Row[np.uint32]
    owner: Row[np.uint8]
    points: Row[np.int32]
    is_open: Row[np.uint8]
    count: Index
    n_open: Index
    oldest: Index  # no trick before it is open


class CasinoDetails(Struct):
    """What the views show beyond their basics; filled only for strategies that read it."""

    unseen: Row[np.int16]
    trick_number: Row[np.int64]
    trick_substance: Row[np.int64]
    trick_owner: Row[np.int64]
    trick_points: Row[np.int64]
    kind: Row[np.int64]
    substance: Row[np.int64]
    trick: Row[np.int64]
    cards: Row[np.int64]
    from_hand: Grid[np.int16]
    from_table: Grid[np.int16]


class Casino(State):
    """The state of one game of Casino."""

    rules: CasinoRules
    deck: DrawPile
    tricks: Tricks
    offers: Offers
    search: SieveScratch
    details: CasinoDetails
    hands: Grid[np.int16]  # by seat and element
    held: Row[np.int64]  # by seat: the number of cards in its hand
    table: Row[np.int16]  # by element
    drawn: Row[np.int32]  # by element
    returned: Row[np.int32]  # by element: the cards that closed tricks have put under the deck
    move_recipe: Row[np.uint32]  # by legal move
    move_trick: Row[np.uint32]  # by legal move, for the upgrades, which come first
    table_size: int
    # For the counters.
    best_trick: Row[np.int64]  # by seat
    last_made_in: Row[np.int64]  # by substance + 1: the `games_counted` of its latest game
    games_counted: int
    # The turn so far.
    has_scored: bool
    captures_made: int
    cards_played: Index  # from the hand, in captures
    last_owner: int  # of the trick just upgraded; noted only for house rules
