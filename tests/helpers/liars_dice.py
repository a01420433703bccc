"""The exact best response to a trained player of Liar's Dice, from the player's whole policy."""

from functools import cache

import numpy as np

from sim.games import find_game
from sim.games.kit.fields import numbers_in
from sim.model.knowledge import read_knowledge
from sim.play import steps
from strategies.learning.network import judge_moves, network_for
from tests.helpers.own_games import EXAMPLES

BIDS, FACES = 12, 6
TRUE_FIRST_SEAT = 0.5 - 7 / 516  # the game's value is -7/258


def policy_of(knowledge):
    """A function from the bids so far to the chance of each move, by the mover's die."""
    variant = find_game(EXAMPLES["liars_dice"]).variant({})
    engine = variant.game.engine(variant)
    state, net = engine.new_state([]), network_for(read_knowledge(knowledge), engine)
    dice = numbers_in(state, engine.rules, engine.rules.die)

    @cache
    def policy(bids):
        steps.deal(state, 0, 0)
        for last, bid in zip((-1, *bids), bids, strict=False):
            steps.list_legal(state)
            steps.make(state, bid - last - 1)
        steps.list_legal(state)
        rows = []
        for die in range(1, FACES + 1):
            dice[:] = die
            judge_moves(net, state)
            gaps = net.preferences[: state.n_moves] - net.preferences[: state.n_moves].max()
            rows.append(np.exp(gaps) if net.mixes else gaps == 0)
        return np.array(rows) / np.sum(rows, axis=1, keepdims=True)

    return policy


def wins_of_best_response(knowledge):
    """Its share of wins, over both seats."""
    policy = policy_of(knowledge)

    def wins(bids, reach, is_responding):
        """By the responder's die. `reach` is the chance of these bids with each of the player's."""
        raises = range(bids[-1] + 1 if bids else 0, BIDS)
        if is_responding:
            options = [wins((*bids, bid), reach, False) for bid in raises]
            calls = [~_is_true(bids[-1]) @ reach] if bids else []
            return np.max(options + calls, axis=0)
        moves = policy(bids).T
        options = [wins((*bids, bid), reach * moves[n], True) for n, bid in enumerate(raises)]
        calls = [_is_true(bids[-1]) @ (reach * moves[-1])] if bids else []
        return np.sum(options + calls, axis=0)

    return np.mean([wins((), np.full(FACES, 1 / FACES), is_first) for is_first in (True, False)])


@cache
def _is_true(bid):
    """Whether a bid holds, by the two dice."""
    fits = np.isin(np.arange(FACES), (bid % FACES, FACES - 1)).astype(int)
    return fits[:, None] + fits > bid // FACES
