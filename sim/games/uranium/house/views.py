"""What a house rule sees of Uranium, and what it can do there."""

from typing import Any

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.struct_views import behind, read_only
from sim.compiled.structs import Row
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.moves import read_code
from sim.games.uranium.rules import renew_cards
from sim.games.uranium.state import SWAP, Side, Uranium
from sim.games.uranium.view import UraniumView, spread
from sim.house.referee import note, refresh
from sim.house.views import (
    RuleMove,
    RuleView,
    Verbs,
    name_in,
    number_in,
    row_of,
    seat_named,
    text_in,
)
from sim.scripts.guards import MistakeError, about, whole
from sim.scripts.texts import code_of, known

# The sheets' numbers, in the order of `ADAPTER.rows`.
ATOMS, CARDS = range(2)
# The words of the events that the verbs log.
GIVES_STAR = known("gives {seat} a ×{number} star")
TAKES_STAR = known("takes a ×{number} star from {seat}")
GIVES_PAWN = known("gives {seat} a pawn")
TAKES_PAWN = known("takes a pawn from {seat}")
DISCARDS = known("makes {seat} discard {name}, and draw another")
DISCARDS_HAND = known("makes {seat} discard the hand, and draw another")


class UraniumRuleView(UraniumView, RuleView, onto=Uranium):
    """The `view` that a house rule is given in Uranium."""

    __slots__ = ()

    def symbol_of(self, atom: int) -> Any:
        """An atom's symbol."""
        house = behind(self).house
        return name_in(house, ATOMS, row_of(house, ATOMS, atom))

    def atom_text(self, atom: int, heading: str) -> Any:
        """A cell of the board's spreadsheet."""
        house = behind(self).house
        return text_in(house, ATOMS, row_of(house, ATOMS, atom), heading)

    def atom_number(self, atom: int, heading: str) -> float:
        """A cell of the board's spreadsheet, as a number."""
        house = behind(self).house
        return number_in(house, ATOMS, row_of(house, ATOMS, atom), heading)

    def stars_of(self, seat: int, value: int) -> int:
        """How many stars of a value, such as 10, a seat holds."""
        game = behind(self)
        return int(game.stars[seat_named(game, seat), star_with_value(game, value)])


class UraniumMove(RuleMove, onto=Uranium):
    """The `move` that a house rule is given in Uranium."""

    __slots__ = ()

    @property
    def kind(self) -> int:
        """0 for a build, 1 for a swap."""
        return signed(self.atom == SWAP)

    @property
    def is_build(self) -> bool:
        """Whether it builds an atom."""
        return self.atom != SWAP

    @property
    def is_swap(self) -> bool:
        """Whether it is a swap."""
        return self.atom == SWAP

    @property
    def atom(self) -> int:
        """The atom that it builds, or −1."""
        return read_code(behind(self).house.code)[0]

    @property
    def symbol(self) -> Any:
        """That atom's symbol, or ""."""
        return name_in(behind(self).house, ATOMS, self.atom)

    @property
    def star(self) -> int:
        """The value of the star that it earns, or 0."""
        rules = behind(self).rules
        return 0 if self.atom == SWAP else int(rules.star_values[rules.star_given[self.atom]])

    @property
    def cards(self) -> int:
        """How many cards it takes from the hand."""
        game = behind(self)
        _, protons, neutrons = read_code(game.house.code)
        return signed(game.rules.handfuls.size[protons] + game.rules.handfuls.size[neutrons])

    @property
    def from_hand(self) -> Row[np.int16]:
        """By card: how many it takes from the hand."""
        game = behind(self)
        _, protons, neutrons = read_code(game.house.code)
        spread(game.rules.handfuls, protons, neutrons, game.house.cards)
        return read_only(game.house.cards)

    def text(self, heading: str) -> Any:
        """Its atom's cell in the board's spreadsheet; "" for a swap."""
        return text_in(behind(self).house, ATOMS, self.atom, heading)

    def number(self, heading: str) -> float:
        """Its atom's cell as a number, such as "period" or "protons"; 0 for a swap."""
        return number_in(behind(self).house, ATOMS, self.atom, heading)


class UraniumGame(UraniumRuleView, Verbs, onto=Uranium):
    """The `game` that a house rule is given in Uranium: the view, and the verbs."""

    __slots__ = ()

    def give_star(self, seat: int, value: int) -> None:
        """A seat gains a star of a value that the game has."""
        add_stars(behind(self), seat, value, 1)

    def take_star(self, seat: int, value: int) -> None:
        """A seat loses a star of that value, if it has one."""
        add_stars(behind(self), seat, value, -1)

    def give_pawn(self, seat: int) -> None:
        """A seat gains a pawn."""
        game = behind(self)
        game.pawns[seat_named(game, seat)] += 1
        note(game.house, GIVES_PAWN, int(seat), 0, 0)

    def take_pawn(self, seat: int) -> None:
        """A seat loses one of the pawns that it has not placed, if it has any."""
        game = behind(self)
        if game.pawns[seat_named(game, seat)]:
            game.pawns[int(seat)] -= 1
            note(game.house, TAKES_PAWN, int(seat), 0, 0)

    def discard(self, seat: int, card: int) -> None:
        """A card that a seat holds goes under its pile, and is replaced: a hand is always full."""
        game = behind(self)
        owner, number = seat_named(game, seat), row_of(game.house, CARDS, card)
        name, values = name_in(game.house, CARDS, number), len(game.protons.counts)
        side = game.protons if number < values else game.neutrons
        if not renew_handful(side, owner, game.rules.handfuls.with_card[NO_CARDS, number % values]):
            about(game.house, name)
            raise MistakeError("that hand has no {text}. Check for one first")
        note(game.house, DISCARDS, owner, 0, code_of(name))
        refresh(game)

    def discard_hand(self, seat: int) -> None:
        """A seat's whole hand goes under the piles, and is replaced."""
        game = behind(self)
        owner = seat_named(game, seat)
        for side in (game.protons, game.neutrons):
            renew_handful(side, owner, side.hands[owner])
        note(game.house, DISCARDS_HAND, owner, 0, 0)
        refresh(game)


@compiled
def star_with_value(game: Uranium, value: Any) -> int:
    """The index of the star that multiplies by `value`. Raises if the game has none."""
    for star in range(len(game.rules.star_values)):
        if game.rules.star_values[star] == whole(game.house, value):
            return star
    raise MistakeError("this game has no ×{number} star. Its stars are those of stars_by_period")


@compiled
def add_stars(game: Uranium, seat: Any, value: Any, change: int) -> None:
    owner, star = seat_named(game, seat), star_with_value(game, value)
    copies = game.stars[owner, star] + change
    if copies >= 0:
        game.stars[owner, star], bit = copies, 1 << star
        game.stars_held[owner] = signed(game.stars_held[owner]) & ~bit | bit * (copies > 0)
        game.stars_doubled[owner] = signed(game.stars_doubled[owner]) & ~bit | bit * (copies > 1)
        note(game.house, GIVES_STAR if change > 0 else TAKES_STAR, owner, int(value), 0)


@compiled
def renew_handful(side: Side, seat: int, handful: int) -> bool:
    """Replace some cards of a hand with new ones. Returns False if the hand lacks them."""
    handfuls, hand = side.sums.handfuls, side.hands[seat]
    for part in range(handfuls.n_parts[hand]):
        if handfuls.parts[hand, part] == handful:
            renew_cards(side, seat, part)
            return True
    return False
