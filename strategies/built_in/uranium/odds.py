"""Looking one step on in Uranium: an atom's sets of cards, and what the cards kept may become."""

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.structs import Grid, Row, Struct
from sim.games.uranium.arithmetic import made_by_any, word_and_bit
from sim.games.uranium.engine import UraniumEngine
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.state import CHOOSING_CARDS, Rules, Side, Uranium
from sim.play.state import list_moves


class Prospects(Struct):
    """For one side, by set of stars and handful kept: what to expect once the hand is refilled."""

    goal: Grid[np.float64]  # the chance that it makes the goal's total
    reach: Grid[np.float64]  # the share that it makes of the atoms with the highest star
    is_known: Row[np.uint8]  # by set of stars; each is worked out when first wanted


def new_prospects(engine: UraniumEngine) -> Prospects:
    shape = (1 << len(engine.star_values), len(engine.handfuls.size))
    return Prospects(
        goal=np.zeros(shape), reach=np.zeros(shape), is_known=np.zeros(shape[0], np.uint8)
    )


@compiled
def list_sets(world: Uranium, atom: int) -> int:
    """List the sets of cards for an atom or the swap, as stage 1 would, and say how many."""
    world.atom, world.stage = atom, CHOOSING_CARDS
    list_moves(world)
    return world.n_moves


@compiled
def cards_kept(side: Side, seat: int, move: int) -> int:
    """The handful that stays in a seat's hand after a listed set of cards is laid."""
    handfuls, hand = side.sums.handfuls, side.hands[seat]
    return signed(handfuls.parts[hand, handfuls.n_parts[hand] - 1 - side.move_part[move]])


@compiled
def learn(prospects: Prospects, side: Side, rules: Rules, stars: int) -> None:
    """Fill in the prospects for a set of stars, unless they are known already.

    It works back from the full hands, taking each draw to be from the whole pile.
    """
    if prospects.is_known[stars]:
        return
    prospects.is_known[stars] = True
    handfuls, goal, reach = rules.handfuls, prospects.goal[stars], prospects.reach[stars]
    for hand in range(len(handfuls.with_card), len(handfuls.size)):
        made = wanted = 0
        for atom in range(len(rules.protons)):
            if rules.star_given[atom] == len(rules.star_values) - 1:
                made += _makes(side, hand, stars, atom)
                wanted += 1
        goal[hand], reach[hand] = _makes(side, hand, stars, rules.goal), made / wanted
    for kept in range(len(handfuls.with_card) - 1, NO_CARDS - 1, -1):
        for card in range(len(side.counts)):
            chance, drawn = side.counts[card] / side.pile.capacity, handfuls.with_card[kept, card]
            goal[kept] += chance * goal[drawn]
            reach[kept] += chance * reach[drawn]


@compiled
def _makes(side: Side, hand: int, stars: int, atom: int) -> int:
    """1 if some part of a full hand makes this side's total of an atom, and otherwise 0."""
    word, bit = word_and_bit(atom)
    return made_by_any(side.sums, hand, stars, word, side.totals) >> bit & 1
