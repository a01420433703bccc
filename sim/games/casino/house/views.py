"""What a house rule sees of Casino, and what it can do there."""

from typing import Any

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.struct_views import behind, read_only
from sim.compiled.structs import Grid, Row
from sim.games.casino.moves import TRICK_SHIFT
from sim.games.casino.options import LARGEST_HAND
from sim.games.casino.recipes import CAPTURE, PASS, TRAIL, UPGRADE
from sim.games.casino.rules import draw_into
from sim.games.casino.state import Casino
from sim.games.casino.view import CasinoView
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
from sim.play.house import AFTER_MOVE
from sim.play.piles import put_under
from sim.play.streams import below
from sim.scripts.guards import MistakeError, about, amount
from sim.scripts.texts import code_of, known

# The sheets' numbers, in the order of `ADAPTER.rows`.
ELEMENTS, SUBSTANCES = range(2)
# The words of the events that the verbs log.
DRAWS = known("lets {seat} draw {number} card{s}")
DISCARDS = known("makes {seat} discard {name}")
DISCARDS_HAND = known("makes {seat} discard a hand of {number}")
HANDS_OVER = known("takes a card from {seat}")
RECEIVES = known("gives that card to {seat}")
TURNS_UP = known("turns up {number} card{s} on the table")
CLEARS = known("takes {name} off the table")


class CasinoRuleView(CasinoView, RuleView, onto=Casino):
    """The `view` that a house rule is given in Casino."""

    __slots__ = ()

    def symbol_of(self, element: int) -> Any:
        """An element's symbol."""
        house = behind(self).house
        return name_in(house, ELEMENTS, row_of(house, ELEMENTS, element))

    def formula_of(self, substance: int) -> Any:
        """A substance's formula, as the list spells it."""
        house = behind(self).house
        return name_in(house, SUBSTANCES, row_of(house, SUBSTANCES, substance))

    def element_text(self, element: int, heading: str) -> Any:
        """A cell of the deck's spreadsheet."""
        house = behind(self).house
        return text_in(house, ELEMENTS, row_of(house, ELEMENTS, element), heading)

    def element_number(self, element: int, heading: str) -> float:
        """A cell of the deck's spreadsheet, as a number."""
        house = behind(self).house
        return number_in(house, ELEMENTS, row_of(house, ELEMENTS, element), heading)

    def substance_text(self, substance: int, heading: str) -> Any:
        """A cell of the list of substances."""
        house = behind(self).house
        return text_in(house, SUBSTANCES, row_of(house, SUBSTANCES, substance), heading)

    def substance_number(self, substance: int, heading: str) -> float:
        """A cell of the list of substances, as a number."""
        house = behind(self).house
        return number_in(house, SUBSTANCES, row_of(house, SUBSTANCES, substance), heading)


class CasinoMove(RuleMove, onto=Casino):
    """The `move` that a house rule is given in Casino."""

    __slots__ = ()

    @property
    def kind(self) -> int:
        """0 for a capture, 1 an upgrade, 2 a trail, 3 the pass."""
        return signed(behind(self).rules.recipes.kind[recipe_of(behind(self))])

    @property
    def is_capture(self) -> bool:
        """Whether it is a capture, the dealer's opening included."""
        return self.kind == CAPTURE

    @property
    def is_upgrade(self) -> bool:
        """Whether it is an upgrade."""
        return self.kind == UPGRADE

    @property
    def is_trail(self) -> bool:
        """Whether it is a trail."""
        return self.kind == TRAIL

    @property
    def is_pass(self) -> bool:
        """Whether it is the pass."""
        return self.kind == PASS

    @property
    def substance(self) -> int:
        """The substance that it makes, or −1."""
        return signed(behind(self).rules.recipes.substance[recipe_of(behind(self))])

    @property
    def formula(self) -> Any:
        """That substance's formula, or ""."""
        return name_in(behind(self).house, SUBSTANCES, self.substance)

    @property
    def trick(self) -> int:
        """The number of the trick that it upgrades, or −1."""
        return int(behind(self).house.code >> TRICK_SHIFT) if self.kind == UPGRADE else -1

    @property
    def trick_owner(self) -> int:
        """The seat that owned that trick before the move, or −1."""
        game = behind(self)
        if self.kind != UPGRADE:
            return -1
        is_made = game.house.hook == AFTER_MOVE
        return signed(game.last_owner if is_made else game.tricks.owner[self.trick])

    @property
    def cards(self) -> int:
        """How many cards it takes from the hand."""
        return signed(behind(self).rules.recipes.cards[recipe_of(behind(self))])

    @property
    def from_hand(self) -> Row[np.int16]:
        """By element: the cards that it takes from the hand."""
        rules = behind(self).rules
        return read_only(rules.recipes.from_hand[recipe_of(behind(self))][: len(rules.counts)])

    @property
    def from_table(self) -> Row[np.int16]:
        """By element: the cards that it takes from the table; −1 for a card trailed."""
        rules = behind(self).rules
        return read_only(rules.recipes.from_table[recipe_of(behind(self))][: len(rules.counts)])

    def text(self, heading: str) -> Any:
        """Its substance's cell in the list, such as "class"; "" if it makes none."""
        return text_in(behind(self).house, SUBSTANCES, self.substance, heading)

    def number(self, heading: str) -> float:
        """Its substance's cell in the list, as a number; 0 for an empty cell."""
        return number_in(behind(self).house, SUBSTANCES, self.substance, heading)


class CasinoGame(CasinoRuleView, Verbs, onto=Casino):
    """The `game` that a house rule is given in Casino: every hand, and the verbs."""

    __slots__ = ()

    @property
    def hands(self) -> Grid[np.int16]:
        """By seat and element: every hand."""
        game = behind(self)
        return read_only(game.hands[:, : len(game.rules.counts)])

    def draw(self, seat: int, cards: int) -> None:
        """A seat draws cards, while the deck lasts. A hand can hold 30."""
        game = behind(self)
        owner, drawn = seat_named(game, seat), min(amount(game.house, cards), game.deck.size)
        make_room(game, owner, drawn)
        for _ in range(drawn):
            draw_into(game, game.hands[owner])
        changed(game, DRAWS, owner, drawn, -1)

    def discard(self, seat: int, element: int) -> None:
        """A card that a seat holds goes under the deck, face up."""
        game = behind(self)
        owner = seat_named(game, seat)
        card = take_card(game, game.hands[owner], element)
        game.held[owner] -= 1
        put_back(game, card)
        changed(game, DISCARDS, owner, 1, card)

    def discard_hand(self, seat: int) -> None:
        """A seat's whole hand goes under the deck, face up and lightest first."""
        game = behind(self)
        owner = seat_named(game, seat)
        for card in range(len(game.rules.counts)):
            for _ in range(game.hands[owner, card]):
                put_back(game, card)
            game.hands[owner, card] = 0
        held, game.held[owner] = game.held[owner], 0
        changed(game, DISCARDS_HAND, owner, held, -1)

    def give_card(self, giver: int, taker: int, element: int) -> None:
        """A card goes from one hand to another."""
        game = behind(self)
        loser, gainer = seat_named(game, giver), seat_named(game, taker)
        card = take_card(game, game.hands[loser], element)
        game.held[loser] -= 1
        make_room(game, gainer, 1)
        game.hands[gainer, card] += 1
        note(game.house, HANDS_OVER, loser, 0, 0)
        changed(game, RECEIVES, gainer, 1, -1)

    def random_card(self, seat: int) -> int:
        """The element of a card picked blindly from a hand, or −1 if that is empty."""
        game = behind(self)
        owner = seat_named(game, seat)
        skipped = below(game.house.rng, game.held[owner])
        for card in range(len(game.rules.counts)):
            skipped -= game.hands[owner, card]
            if skipped < 0:
                return card
        return -1

    def turn_up(self, cards: int) -> None:
        """Cards go from the deck to the table, while it lasts."""
        game = behind(self)
        drawn = min(amount(game.house, cards), game.deck.size)
        for _ in range(drawn):
            draw_into(game, game.table)
        game.table_size += drawn
        changed(game, TURNS_UP, 0, drawn, -1)

    def clear_away(self, element: int) -> None:
        """A card of the table goes under the deck."""
        game = behind(self)
        card = take_card(game, game.table, element)
        game.table_size -= 1
        put_back(game, card)
        changed(game, CLEARS, 0, 1, card)


@compiled
def recipe_of(game: Casino) -> int:
    """The recipe of the move that a house rule is being asked about."""
    return game.house.code & (1 << TRICK_SHIFT) - 1


@compiled
def make_room(game: Casino, seat: int, cards: int) -> None:
    """Add to a seat's count of cards held, or raise if the hand would be too large."""
    game.house.number = game.held[seat] + cards
    if game.house.number > LARGEST_HAND:
        raise MistakeError("a hand would have {number} cards, and the limit is 30")
    game.held[seat] += cards


@compiled
def take_card(game: Casino, cards: Row[np.int16], element: Any) -> int:
    card = row_of(game.house, ELEMENTS, element)
    if not cards[card]:
        about(game.house, name_in(game.house, ELEMENTS, card))
        raise MistakeError("there is no {text} there to take. Check for one first")
    cards[card] -= 1
    return card


@compiled
def put_back(game: Casino, card: int) -> None:
    """Put a card under the deck.

    It counts as never drawn, since the counters follow each drawn card to its end.
    """
    put_under(game.deck, card)
    game.drawn[card] -= 1


@compiled
def changed(game: Casino, words: Any, seat: int, cards: int, element: int) -> None:
    """Log what a verb did, if it moved any cards, and refresh the derived fields."""
    if cards:
        note(game.house, words, seat, cards, code_of(name_in(game.house, ELEMENTS, element)))
        refresh(game)
