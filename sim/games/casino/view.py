"""What a strategy sees of Casino. Elements and substances are numbers that index the columns."""

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import lanes, put, strides
from sim.compiled.struct_views import behind, read_only
from sim.compiled.structs import Grid, Row
from sim.games.casino.recipes import ELEMENT_LANES, UPGRADE
from sim.games.casino.state import Casino
from sim.play.state import LegalMoves, SeatView, describe_moves, place_of


class CasinoView(SeatView, onto=Casino):
    """The mover's observation: the `view` that a strategy is given in Casino."""

    __slots__ = ()

    @property
    def target(self) -> int:
        """The score that ends the game."""
        return int(behind(self).finish_line)

    @property
    def cards_per_turn(self) -> int:
        """How many cards of your hand a turn's captures may use."""
        game = behind(self)
        return signed(game.rules.card_limits[place_of(game, game.seat)])

    @property
    def hand(self) -> Row[np.int16]:
        """By element: how many you hold."""
        game = behind(self)
        return read_only(game.hands[game.seat][: len(game.rules.counts)])

    @property
    def table(self) -> Row[np.int16]:
        """By element: how many lie loose on the table."""
        game = behind(self)
        return read_only(game.table[: len(game.rules.counts)])

    @property
    def unseen(self) -> Row[np.int16]:
        """By element: how many are in the deck and the other hands together."""
        return read_only(behind(self).details.unseen)

    @property
    def hand_sizes(self) -> Row[np.int64]:
        """By seat: how many cards it holds."""
        return read_only(behind(self).held)

    @property
    def deck_size(self) -> int:
        """How many cards are left to draw."""
        return int(behind(self).deck.size)

    @property
    def values(self) -> Row[np.int64]:
        """By element: a card's value."""
        return read_only(behind(self).rules.values)

    @property
    def atomic_numbers(self) -> Row[np.int64]:
        """By element: its atomic number, in rising order. Oxygen is where this is 8."""
        return read_only(behind(self).rules.atomic_numbers)

    @property
    def atoms(self) -> Grid[np.int16]:
        """By substance and element: how many atoms. Only what the deck can make is numbered."""
        rules = behind(self).rules
        return read_only(rules.recipes.atoms[:, : len(rules.counts)])

    @property
    def prices(self) -> Row[np.int64]:
        """By substance: its price, without the bonus for a trick or an upgrade."""
        return read_only(behind(self).rules.prices)

    @property
    def upgrade_starts(self) -> Row[np.int64]:
        """By substance: where its part of `upgrade_targets` begins. It ends at the next one's."""
        return read_only(behind(self).rules.upgrade_starts)

    @property
    def upgrade_targets(self) -> Row[np.int64]:
        """The substances that each substance can be upgraded to, end to end."""
        return read_only(behind(self).rules.upgrade_targets)

    @property
    def trick_number(self) -> Row[np.int64]:
        """By open trick, oldest first: its number."""
        game = behind(self)
        return read_only(game.details.trick_number[: game.tricks.n_open])

    @property
    def trick_substance(self) -> Row[np.int64]:
        """By open trick: its substance."""
        game = behind(self)
        return read_only(game.details.trick_substance[: game.tricks.n_open])

    @property
    def trick_owner(self) -> Row[np.int64]:
        """By open trick: the seat that owns it."""
        game = behind(self)
        return read_only(game.details.trick_owner[: game.tricks.n_open])

    @property
    def trick_points(self) -> Row[np.int64]:
        """By open trick: what it last scored."""
        game = behind(self)
        return read_only(game.details.trick_points[: game.tricks.n_open])


class CasinoMoves(LegalMoves, onto=Casino):
    """The legal moves as columns: the `moves` that a strategy is given in Casino."""

    __slots__ = ()

    @property
    def kind(self) -> Row[np.int64]:
        """By move: 0 for a capture, 1 an upgrade, 2 a trail, 3 the pass."""
        game = behind(self)
        return read_only(game.details.kind[: game.n_moves])

    @property
    def substance(self) -> Row[np.int64]:
        """By move: the substance that it makes, or −1."""
        game = behind(self)
        return read_only(game.details.substance[: game.n_moves])

    @property
    def trick(self) -> Row[np.int64]:
        """By move: the number of the trick that it upgrades, or −1."""
        game = behind(self)
        return read_only(game.details.trick[: game.n_moves])

    @property
    def cards(self) -> Row[np.int64]:
        """By move: how many cards it takes from your hand."""
        game = behind(self)
        return read_only(game.details.cards[: game.n_moves])

    @property
    def from_hand(self) -> Grid[np.int16]:
        """By move and element: the cards that it takes from your hand."""
        game = behind(self)
        return read_only(game.details.from_hand[: game.n_moves, : len(game.rules.counts)])

    @property
    def from_table(self) -> Grid[np.int16]:
        """By move and element: the cards that it takes from the table; −1 for a card trailed."""
        game = behind(self)
        return read_only(game.details.from_table[: game.n_moves, : len(game.rules.counts)])


@describe_moves.of(Casino)
def fill_details(game: Casino) -> None:
    """Work out the fields of `view` and `moves` that the rules do not keep up to date."""
    recipes, details, tricks = game.rules.recipes, game.details, game.tricks
    count_unseen(game, details.unseen)
    shown = 0
    for trick in range(tricks.oldest, tricks.count):
        details.trick_number[shown] = trick
        details.trick_substance[shown] = tricks.substance[trick]
        details.trick_owner[shown] = tricks.owner[trick]
        details.trick_points[shown] = tricks.points[trick]
        shown += tricks.is_open[trick]
    for move in range(game.n_moves):
        recipe = game.move_recipe[move]
        details.kind[move], details.cards[move] = recipes.kind[recipe], recipes.cards[recipe]
        details.substance[move] = recipes.substance[recipe]
        details.trick[move] = (
            signed(game.move_trick[move]) if recipes.kind[recipe] == UPGRADE else -1
        )
        for at in strides(recipes.width, ELEMENT_LANES):
            put(details.from_hand[move], at, lanes(recipes.from_hand[recipe], at))
            put(details.from_table[move], at, lanes(recipes.from_table[recipe], at))


@compiled
def count_unseen(game: Casino, unseen: Row[np.int16]) -> None:
    """Write into `unseen` how many of each element are in the deck and the other hands."""
    for element in range(len(unseen)):
        unseen[element] = game.rules.counts[element] - game.drawn[element] + game.returned[element]
    for seat in range(game.seats):
        if seat != game.seat:
            for element in range(len(unseen)):
                unseen[element] += game.hands[seat, element]


# Stored runs may hold copies of Assay 0.1's strategies, which import these names.
View, Moves = CasinoView, CasinoMoves
