"""Counts the unseen cards, and weighs what a move scores, keeps and leaves to the next player."""

import numpy as np

from sim.compiled.jit import compiled
from sim.compiled.structs import Row, Struct
from sim.games.casino.engine import CasinoEngine
from sim.games.casino.recipes import CAPTURE, PASS, UPGRADE
from sim.games.casino.view import CasinoMoves, CasinoView
from sim.model.plan import StrategySpec
from sim.play.streams import Stream
from strategies.built_in.casino.odds import (
    Odds,
    best_capture,
    best_upgrade,
    capture_threat,
    count_cards,
    count_lacking,
    new_odds,
    upgrade_threat,
)
from strategies.kit import NONE_YET, Params, better_of, weigh

VERSION = 1
# Files of fitted weights, each with the options that it is for. The first that matches is used.
WEIGHTS = {
    "casino/careful-one-card.toml": {"cards_per_turn": 1},
    "casino/careful-any-cards.toml": {},
}
PARAMS = {
    "points": {"default": 1, "help": "What the move scores."},
    "capture": {"step": 3, "help": "1 for a capture."},
    "upgrade": {"step": 8, "help": "1 for an upgrade, after which the turn goes on."},
    "passes": {"step": 2, "help": "1 for the pass."},
    "cards": {"step": 2, "help": "How many cards it takes from the hand."},
    "card_values": {"step": 0.2, "help": "The values of those cards, added up."},
    "oxygen": {"step": 2, "help": "How many of those cards are O."},
    "keeps_oxygen": {"step": 2, "help": "1 if an O stays in the hand."},
    "keeps_kinds": {"step": 1, "help": "How many different elements stay in the hand."},
    "keeps_capture": {
        "step": 0.2,
        "help": "The best price that the cards kept can make with the table.",
    },
    "keeps_substance": {"step": 0.1, "help": "The same, if any number of cards could be played."},
    "keeps_upgrade": {
        "step": 0.2,
        "help": "The best price to which the cards kept can raise the new trick.",
    },
    "leaves_upgrade": {
        "step": 0.4,
        "help": "What the next player can expect from upgrading the new trick.",
    },
    "denies_upgrade": {
        "step": 0.4,
        "help": "The same, from the trick that this move upgrades first.",
    },
    "leaves_capture": {
        "step": 0.4,
        "help": "What the next player can expect by adding a card to the table.",
    },
    "leaves_values": {
        "step": 0.2,
        "help": "The values that it adds to the table, less those that it takes.",
    },
    "leaves_oxygen": {
        "step": 2,
        "help": "The O that it adds to the table, less those that it takes.",
    },
}
(
    POINTS,
    IS_CAPTURE,
    IS_UPGRADE,
    IS_PASS,
    CARDS,
    CARD_VALUES,
    OXYGEN,
    KEEPS_OXYGEN,
    KEEPS_KINDS,
    KEEPS_CAPTURE,
    KEEPS_SUBSTANCE,
    KEEPS_UPGRADE,
    LEAVES_UPGRADE,
    DENIES_UPGRADE,
    LEAVES_CAPTURE,
    LEAVES_VALUES,
    LEAVES_OXYGEN,
) = range(len(PARAMS))
ABOVE_ALL = 1e12  # added to the score of a move that reaches the target


class CasinoOutlook(Struct):
    """How things would stand after one move."""

    odds: Odds
    features: Row[np.float64]
    hand: Row[np.int16]
    table: Row[np.int16]
    both: Row[np.int16]  # the hand and the table together
    oxygen: int  # its element's number, or -1 in a deck with none


def new_scratch(spec: StrategySpec, engine: CasinoEngine) -> CasinoOutlook:
    elements = engine.chemistry.elements
    return CasinoOutlook(
        odds=new_odds(engine),
        features=np.zeros(len(PARAMS)),
        **{name: np.zeros(engine.recipes.width, np.int16) for name in ("hand", "table", "both")},
        oxygen=elements.index("O") if "O" in elements else -1,
    )


def choose(
    view: CasinoView, moves: CasinoMoves, params: Params, rng: Stream, scratch: CasinoOutlook
) -> int:
    count_cards(scratch.odds, view)
    best = NONE_YET
    for move in range(len(moves.points)):
        note_features(view, moves, move, scratch)
        reaches_target = view.scores[view.seat] + moves.points[move] >= view.target
        score = weigh(scratch.features, params) + ABOVE_ALL * reaches_target
        best = better_of(best, move, score, rng)
    return best[0]


@compiled
def note_features(view: CasinoView, moves: CasinoMoves, move: int, after: CasinoOutlook) -> None:
    note_move(moves, move, after)
    note_cards(view, moves, move, after)
    note_table(view, after)
    note_trick(view, moves, move, after)


@compiled
def note_move(moves: CasinoMoves, move: int, after: CasinoOutlook) -> None:
    features, kind = after.features, moves.kind[move]
    features[POINTS], features[CARDS] = moves.points[move], moves.cards[move]
    features[IS_CAPTURE], features[IS_UPGRADE] = kind == CAPTURE, kind == UPGRADE
    features[IS_PASS] = kind == PASS


@compiled
def note_cards(view: CasinoView, moves: CasinoMoves, move: int, after: CasinoOutlook) -> None:
    """Work out the hand and the table after a move, and the features that depend on them."""
    features, spent, taken, kinds = after.features, 0, 0, 0
    from_hand, from_table = moves.from_hand[move], moves.from_table[move]
    for element, value in enumerate(view.values):
        after.hand[element] = view.hand[element] - from_hand[element]
        after.table[element] = view.table[element] - from_table[element]
        after.both[element] = after.hand[element] + after.table[element]
        spent += value * from_hand[element]
        taken += value * from_table[element]
        kinds += after.hand[element] > 0
    features[CARD_VALUES], features[LEAVES_VALUES], features[KEEPS_KINDS] = spent, -taken, kinds
    if after.oxygen >= 0:
        features[OXYGEN] = from_hand[after.oxygen]
        features[LEAVES_OXYGEN] = -from_table[after.oxygen]
        features[KEEPS_OXYGEN] = after.hand[after.oxygen] > 0


@compiled
def note_table(view: CasinoView, after: CasinoOutlook) -> None:
    """Work out the features on the captures that a move leaves to the next player, or keeps."""
    features, odds = after.features, after.odds
    count_lacking(odds, after.table, odds.table_lacks)
    count_lacking(odds, after.both, odds.both_lack)
    features[LEAVES_CAPTURE] = capture_threat(odds, after.table, odds.table_lacks)
    features[KEEPS_CAPTURE] = best_capture(odds, view.cards_per_turn)
    features[KEEPS_SUBSTANCE] = best_capture(odds, view.hand_sizes[view.seat])


@compiled
def note_trick(view: CasinoView, moves: CasinoMoves, move: int, after: CasinoOutlook) -> None:
    """Work out the features on upgrades, of the trick that a move makes or takes over."""
    features, made = after.features, moves.substance[move]
    features[KEEPS_UPGRADE] = best_upgrade(after.odds, made, after.hand) if made >= 0 else 0
    features[LEAVES_UPGRADE] = upgrade_threat(after.odds, made)[1] if made >= 0 else 0
    features[DENIES_UPGRADE] = 0
    if moves.kind[move] == UPGRADE:
        for shown, trick in enumerate(view.trick_number):
            if trick == moves.trick[move]:
                _, features[DENIES_UPGRADE] = upgrade_threat(
                    after.odds, view.trick_substance[shown]
                )
