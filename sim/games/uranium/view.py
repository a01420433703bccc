"""What a strategy sees of Uranium. Atoms, stars and cards are numbers that index the columns."""

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.struct_views import behind, read_only
from sim.compiled.structs import Grid, Row
from sim.games.uranium.arithmetic import word_and_bit
from sim.games.uranium.handfuls import NO_CARDS, Handfuls
from sim.games.uranium.moves import cards_used
from sim.games.uranium.state import CHOOSING_ATOM, SWAP, Uranium
from sim.play.state import LegalMoves, SeatView, describe_moves


class UraniumView(SeatView, onto=Uranium):
    """The mover's observation: the `view` that a strategy is given in Uranium."""

    __slots__ = ()

    @property
    def values(self) -> Row[np.int64]:
        """By card: its value. The proton cards come first, lowest first, then the neutron cards."""
        return read_only(behind(self).rules.card_values)

    @property
    def first_neutron_card(self) -> int:
        """Cards below this number are proton cards, and the rest are neutron cards."""
        return len(behind(self).protons.counts)

    @property
    def hand(self) -> Row[np.int16]:
        """By card: how many you hold."""
        return read_only(behind(self).details.hand)

    @property
    def unseen(self) -> Row[np.int16]:
        """By card: how many are in its pile and the other hands together."""
        return read_only(behind(self).details.unseen)

    @property
    def star_values(self) -> Row[np.int64]:
        """By star, lowest first: what it multiplies by."""
        return read_only(behind(self).rules.star_values)

    @property
    def stars(self) -> Grid[np.int64]:
        """By seat and star: how many it holds."""
        return read_only(behind(self).stars)

    @property
    def pawns(self) -> Row[np.int64]:
        """By seat: how many pawns it has left."""
        return read_only(behind(self).pawns)

    @property
    def protons(self) -> Row[np.int32]:
        """By atom, lightest first: its protons."""
        return read_only(behind(self).rules.protons)

    @property
    def neutrons(self) -> Row[np.int32]:
        """By atom: its neutrons."""
        return read_only(behind(self).rules.neutrons)

    @property
    def star_given(self) -> Row[np.uint8]:
        """By atom: the star that building it gives, as an index into `star_values`."""
        return read_only(behind(self).rules.star_given)

    @property
    def free(self) -> Row[np.int64]:
        """By atom: 1 if no pawn stands on its cell, else 0."""
        return read_only(behind(self).details.free)

    @property
    def goal(self) -> int:
        """The atom that wins the game."""
        return int(behind(self).rules.goal)

    @property
    def subtraction(self) -> bool:
        """Whether cards may be subtracted."""
        return bool(behind(self).protons.sums.subtraction)

    @property
    def stars_per_side(self) -> int:
        """The most stars that one sum can use."""
        return int(behind(self).protons.sums.stars_per_side)


class UraniumMoves(LegalMoves, onto=Uranium):
    """The legal moves as columns: the `moves` that a strategy is given in Uranium."""

    __slots__ = ()

    @property
    def kind(self) -> Row[np.int64]:
        """By move: 0 for a build, 1 for a swap."""
        game = behind(self)
        return read_only(game.details.kind[: game.n_moves])

    @property
    def atom(self) -> Row[np.int64]:
        """By move: the atom that it builds, or −1."""
        game = behind(self)
        return read_only(game.details.atom[: game.n_moves])

    @property
    def cards(self) -> Row[np.int64]:
        """By move: how many cards it takes from your hand; 0 at stage 0."""
        game = behind(self)
        return read_only(game.details.cards[: game.n_moves])

    @property
    def from_hand(self) -> Grid[np.int16]:
        """By move and card: how many it takes from your hand; all 0 at stage 0."""
        game = behind(self)
        return read_only(game.details.from_hand[: game.n_moves])


@describe_moves.of(Uranium)
def fill_details(game: Uranium) -> None:
    """Work out the fields of `view` and `moves` that the rules do not keep up to date."""
    details, handfuls, seat = game.details, game.rules.handfuls, game.seat
    protons, neutrons = game.protons, game.neutrons
    spread(handfuls, signed(protons.hands[seat]), signed(neutrons.hands[seat]), details.hand)
    for card in range(len(handfuls.values)):
        neutron_card = len(handfuls.values) + card
        details.unseen[card] = protons.counts[card] - details.hand[card]
        details.unseen[neutron_card] = neutrons.counts[card] - details.hand[neutron_card]
    for atom in range(len(details.free)):
        word, bit = word_and_bit(atom)
        details.free[atom] = game.free[word] >> bit & 1
    for move in range(game.n_moves):
        if game.stage == CHOOSING_ATOM:
            details.atom[move], used = game.move_atom[move], (NO_CARDS, NO_CARDS)
        else:
            details.atom[move] = game.atom
            used = cards_used(protons, seat, move), cards_used(neutrons, seat, move)
        details.kind[move] = details.atom[move] == SWAP
        details.cards[move] = handfuls.size[used[0]] + handfuls.size[used[1]]
        spread(handfuls, used[0], used[1], details.from_hand[move])


@compiled
def spread(handfuls: Handfuls, protons: int, neutrons: int, copies: Row[np.int16]) -> None:
    """Write a handful of each kind as copies by card."""
    for card in range(len(copies)):
        copies[card] = 0
    for first_card, handful in ((0, protons), (len(handfuls.values), neutrons)):
        for place in range(handfuls.size[handful]):
            copies[first_card + handfuls.cards[handful, place]] += 1


# Stored runs may hold copies of Assay 0.1's strategies, which import these names.
View, Moves = UraniumView, UraniumMoves
