"""Tricks: opening them, closing them, and keeping the list of upgrades that they offer."""

from sim.casino.offers import add_offers
from sim.casino.state import Casino, Tricks
from sim.compiled.jit import compiled, signed
from sim.piles import put_under


@compiled
def place_trick(game: Casino, trick: int, recipe: int) -> None:
    """Give the mover a trick of what the recipe makes. It closes if nothing is higher."""
    recipes, tricks = game.rules.recipes, game.tricks
    substance = tricks.substance[trick] = recipes.substance[recipe]
    tricks.owner[trick], tricks.points[trick] = game.seat, recipes.points[recipe]
    tricks.is_open[trick] = recipes.stays_open[substance]
    tricks.n_open += recipes.stays_open[substance]
    if game.rules.closed_tricks_return and not recipes.stays_open[substance]:
        return_cards(game, substance)
    first, stop = recipes.first_upgrade[substance], recipes.first_upgrade[substance + 1]
    add_offers(game.offers, game.rules.upgrades, trick, signed(first), signed(stop))


@compiled
def oldest_open(tricks: Tricks) -> int:
    while not tricks.is_open[tricks.oldest]:
        tricks.oldest += 1
    return tricks.oldest


@compiled
def close_trick(game: Casino, trick: int) -> None:
    game.tricks.is_open[trick] = False
    game.tricks.n_open -= 1
    if game.rules.closed_tricks_return:
        return_cards(game, game.tricks.substance[trick])


@compiled
def return_cards(game: Casino, substance: int) -> None:
    for element in range(len(game.rules.counts)):
        for _ in range(game.rules.recipes.atoms[substance, element]):
            put_under(game.deck, element)
            game.returned[element] += 1
