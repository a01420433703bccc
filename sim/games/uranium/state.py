"""The state of a game of Uranium. Atoms are numbered lightest first, and stars lowest first."""

import numpy as np

from sim.compiled.structs import Cube, Grid, Index, Row, Struct
from sim.games.uranium.arithmetic import Arithmetic
from sim.games.uranium.handfuls import Handfuls
from sim.games.uranium.options import ENDINGS
from sim.play.piles import DrawPile
from sim.play.state import State

BY_GOAL, BY_TURNS = range(len(ENDINGS))
SWAP = -1  # stands for the swap where an atom's number is expected
NO_WAY = -1e30  # a learner's odds for an atom that no cards make
CHOOSING_ATOM, CHOOSING_CARDS = range(2)


class Rules(Struct, constant=True):
    """The options and the board, as numbers."""

    handfuls: Handfuls
    protons: Row[np.int32]  # by atom
    neutrons: Row[np.int32]
    star_given: Row[np.uint8]  # by atom: the index of its star
    star_values: Row[np.int64]  # by star
    card_values: Row[np.int64]  # by card: the proton cards, then the neutron cards
    all_atoms: Row[np.int64]  # as a set of atoms
    # The set with only the goal, which is all that a seat with no pawn may build.
    goal_alone: Row[np.int64]
    # A row for each star and one for the goal: the two words of the atoms that give it, and then
    # one of those atoms as an example.
    gains: Grid[np.int64]
    goal: Index
    pawns: int
    max_turns: int
    may_always_swap: bool
    finish_round: bool
    lightest_wins_tie: bool


class Side(Struct):
    """The proton cards, or the neutron cards."""

    sums: Arithmetic
    pile: DrawPile
    counts: Row[np.int16]  # by value: the cards in the game
    hands: Row[np.uint16]  # by seat: a handful
    move_part: Row[np.uint16]  # by legal move: which of the hand's parts it uses up
    # Room to work in.
    totals: Row[np.uint64]
    unseen: Row[np.int16]  # by value
    makers: Row[np.uint32]  # the hand's parts that make the chosen atom


class UraniumDetails(Struct):
    """What the views show beyond their basics; filled only for strategies that read it."""

    hand: Row[np.int16]
    unseen: Row[np.int16]
    free: Row[np.int64]
    kind: Row[np.int64]
    atom: Row[np.int64]
    cards: Row[np.int64]
    from_hand: Grid[np.int16]


class Uranium(State):
    """The state of one game of Uranium."""

    rules: Rules
    protons: Side
    neutrons: Side
    details: UraniumDetails
    free: Row[np.int64]  # as a set of atoms; the goal is always in it
    # By seat.
    pawns: Row[np.int64]
    stars: Grid[np.int64]  # and by star: the copies held
    stars_held: Row[np.uint8]  # as a set of stars
    stars_doubled: Row[np.uint8]  # those held twice or more, which can serve both sides
    route: Grid[np.uint8]  # the atoms built, in order
    n_built: Row[np.uint8]
    goal_builders: int  # one bit for each seat
    move_atom: Row[np.int32]  # by legal move, while the atom is being chosen
    atom_points: Row[np.int32]  # room to work them out in, under house rules
    atom: int  # the one chosen, or SWAP
    # So that no set of cards is listed twice: by proton part and neutron part, its latest listing.
    last_listed: Grid[np.int64]
    listing: int
    # Room for a learner to work in.
    made: Cube[np.int64]  # by side and part of its hand: a set of atoms for each split of the stars
    pairs: Grid[np.int64]  # pairs of a proton part and a neutron part; inputs.py names the columns
    atom_odds: Grid[np.float32]  # by bit of a set of atoms, and then a row of NO_WAY
