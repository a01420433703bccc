"""The state of a game of Casino."""

import numpy as np

from sim.compiled.structs import Grid, Index, Row, Struct
from sim.games.casino.offers import Offers, Upgrades
from sim.games.casino.options import ENDINGS
from sim.games.casino.recipes import Recipes
from sim.games.casino.sieve import Sieve, SieveScratch
from sim.play.piles import DrawPile
from sim.play.state import State

# How a game ends: someone has the target score, the cards run out, or the turn limit is reached.
BY_TARGET, BY_CARDS, BY_TURNS = range(len(ENDINGS))


class CasinoRules(Struct, constant=True):
    """All that is fixed in a variant: its cards, its tables of moves, and its options as numbers.

    An option that is set to "any" is a limit too high to reach.
    """

    recipes: Recipes  # every possible move
    sieve: Sieve  # for finding the captures that some cards allow
    upgrades: Upgrades
    head_start: Row[np.int64]  # by seat: its score at the start
    counts: Row[np.int64]  # by element: its cards in the deck
    values: Row[np.int64]  # by element: the number printed on its card
    atomic_numbers: Row[np.int64]
    prices: Row[np.int64]  # by substance: the points that it scores
    upgrade_starts: Row[np.int64]  # by substance: where its part of `upgrade_targets` begins
    upgrade_targets: Row[np.int64]
    # These two are by player, and not by seat, so that one strategy can be denied a rule.
    card_limits: Row[np.uint8]
    may_upgrade: Row[np.uint8]
    # The other options.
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
    """The parts of a view that take time to fill in, and so are only for strategies that ask."""

    unseen: Row[np.int16]  # by element: the cards that the mover has not seen
    # By open trick.
    trick_number: Row[np.int64]
    trick_substance: Row[np.int64]
    trick_owner: Row[np.int64]
    trick_points: Row[np.int64]
    # By legal move.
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
    offers: Offers  # the upgrades that the open tricks allow
    search: SieveScratch  # working memory for finding captures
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
    # To count a substance once in a game: the `games_counted` when it was last made. Substance s is
    # at s + 1, since a move that makes none has −1.
    last_made_in: Row[np.int64]
    games_counted: int
    # The turn so far.
    has_scored: bool
    captures_made: int
    cards_played: Index  # from the hand, in captures
    last_owner: int  # of the trick just upgraded; noted only for house rules
