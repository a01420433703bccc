"""The inputs of Casino's learner: counts of cards and tricks, with no hint of what is good."""

import numpy as np

from sim.compiled.intrinsics import lowest_bit
from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import lanes, strides
from sim.compiled.structs import Row
from sim.games.casino.chemistry import Chemistry
from sim.games.casino.recipes import ELEMENT_LANES, FIRST_TRAIL, KINDS, TRAIL, UPGRADE
from sim.games.casino.state import Casino
from sim.play.inputs import (
    FIRST_OWN_GROUP,
    LEAD,
    Group,
    Inputs,
    add,
    add_points,
    note_move,
    note_position,
)

HAND, TABLE, TRICKS, KIND, DECK, HELD, AT_RISK, MADE, TRAILED = range(
    FIRST_OWN_GROUP, FIRST_OWN_GROUP + 9
)


def groups(chemistry: Chemistry) -> list[Group]:
    """The learner's groups of inputs, in the order of HAND, TABLE and so on.

    A house rule may reward any one move, so with house rules each move has an input of its own.
    """
    elements, formulas, has_rules = (
        chemistry.elements,
        chemistry.formulas,
        chemistry.variant.house_rules,
    )
    return [
        Group("hand", elements, 6),
        Group("table", elements, 6),
        Group("open tricks", formulas, 2),
        Group("move", KINDS, 1),
        Group("deck", [""], 32),
        Group("cards held", [""], 8),
        Group("open points", ["own", "others'"], 128),
        Group("makes", formulas if has_rules else (), 1),
        Group("trails", elements if has_rules else (), 1),
    ]


@note_position.of(Casino)
def note_table(game: Casino, inputs: Inputs) -> None:
    tricks = game.tricks
    note_cards(inputs, HAND, game.hands[game.seat], 1)
    note_cards(inputs, TABLE, game.table, 1)
    for trick in range(tricks.oldest, tricks.count):
        add(inputs, TRICKS, signed(tricks.substance[trick]), signed(tricks.is_open[trick]))
        if game.rules.upgrade_steals and tricks.is_open[trick]:
            add(inputs, AT_RISK, signed(tricks.owner[trick] != game.seat), tricks.points[trick])
    add(inputs, DECK, 0, game.deck.size)
    add(inputs, HELD, 0, game.held[game.seat])


@note_move.of(Casino)
def note_recipe(game: Casino, move: int, inputs: Inputs) -> None:
    """Note how a move would change the learner's inputs."""
    recipes, tricks, recipe = game.rules.recipes, game.tricks, game.move_recipe[move]
    kind, made = signed(recipes.kind[recipe]), signed(recipes.substance[recipe])
    gain = signed(game.points[move])
    note_cards(inputs, HAND, recipes.from_hand[recipe], -1)
    note_cards(inputs, TABLE, recipes.from_table[recipe], -1)
    add(inputs, KIND, kind, 1)
    add(inputs, HELD, 0, -signed(recipes.cards[recipe]))
    if made >= 0:
        add(inputs, TRICKS, made, signed(recipes.stays_open[made]))
    if kind == UPGRADE:
        trick = game.move_trick[move]
        add(inputs, TRICKS, signed(tricks.substance[trick]), -1)
        if game.rules.upgrade_steals:
            is_own = tricks.owner[trick] == game.seat
            add(inputs, LEAD, 0, tricks.points[trick] * (not is_own))
            gain -= tricks.points[trick] * is_own
    if game.house.n_rules and made >= 0:
        add(inputs, MADE, made, 1)
    elif game.house.n_rules and kind == TRAIL:
        add(inputs, TRAILED, signed(recipe) - FIRST_TRAIL, 1)
    add_points(inputs, gain)


@compiled
def note_cards(inputs: Inputs, group: int, by_element: Row[np.int16], sign: int) -> None:
    """Add (`sign` 1) or subtract (-1) counts by element, in one group of inputs."""
    for at in strides(len(by_element), ELEMENT_LANES):
        present = lanes(by_element, at) != 0
        while present:
            element = at + lowest_bit(present)
            present &= present - 1
            add(inputs, group, element, sign * by_element[element])
