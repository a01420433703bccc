"""What a learner is told of a one-file game, which follows from its declarations.

It gets every number that the mover may see, the factions, the size of every pile, and the cards
that it sees or remembers in each: by name, by what their columns say, and as each column's sum. Of
a card that a move names, it also gets how many like it the mover holds.

Version 0 is for the players of format 1, and must not change. It has no memory, factions or likes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.games.kit import declarations as kit
from sim.games.kit.declarations import declared, is_seen
from sim.games.kit.facts import Facts, sheets_of
from sim.games.kit.fields import singles_of
from sim.games.kit.piles import NOBODY
from sim.games.kit.state import UNSEEN, InputOffsets
from sim.model.game import GameFile
from sim.play.inputs import Group
from sim.play.tally import CARD_LANES

MOST_NAMES = 200  # of cards that are told apart
MOST_VALUES = 20  # of a column that are told apart
MOST_COUNT = 12  # of cards alike that is told from a larger one
MOST_CELLS = 64  # of a row of numbers
MOST_KINDS = 6  # of move that each have inputs of their own for their cards
MANY_COPIES = 4  # of each card on average, from which a few cards are best learned by name alone
LARGEST = 1024


class Sort(NamedTuple):
    """A way to count cards: by name, by one column, or as a column's sum."""

    group: Group
    by_card: dict[int, tuple[int, int]]  # a card's key in the group, and what it adds there


class InputTables:
    """A variant's groups of inputs, and the tables by which compiled code finds them."""

    def __init__(self, facts: Facts, file: GameFile, version: int) -> None:
        self._facts, self._file, self._version = facts, file, version
        self.groups: list[Group] = []
        self._starts, self._count = dict[str, int](), 0
        self._sorts = list(self._sorts_of_cards())
        rules, seats = facts._rules, range(facts.seats)
        moves = [move.name for move in declared(rules, kit.Move)]
        named = [moves[min(kind, MOST_KINDS - 1)] for kind in range(len(moves))]
        self._piles = [
            (pile, holder)
            for pile in declared(rules, kit.Pile)
            for holder in (seats if pile.is_per_seat else [NOBODY])
        ]
        cells, traits = list(self._cells()), self._traits()
        tables = {
            "kinds": np.array([self._kind(name) for name in moves]),
            "targets": np.array([self._number(f"move names {seat}", 1, 0) for seat in seats]),
            "named": np.array(
                [[self._cards(f"{name} {part}") for part in ("card", "cards")] for name in named]
            ),
            "piles": _cube(
                [[self._pile(*pile, seat) for pile in self._piles] for seat in seats], 5
            ),
            "cells": _cube([[self._cell(*cell, seat) for cell in cells] for seat in seats], 4),
            "factions": np.array(self._factions(), np.int64),
            "traits": traits,
            "likenesses": self._likenesses(traits),
            "crosses": _cube([self._crosses(name) for name in named], 2),
        }
        # Each pile's counts and top card, and each cell's card; with room to read whole lanes.
        tracked = len(self._piles) * (len(facts._names) + 1) + len(cells) + CARD_LANES
        self.tracked = tracked if version else 0
        # Where cards are known only by name, their leaving says no more than their being named.
        self.offsets = InputOffsets(**tables, named_cards_leave=len(self._sorts) > 1 or not version)

    def _add(self, name: str, groups: list[Group]) -> int:
        """The first input of some groups, which are added if they are new."""
        if name not in self._starts:
            self._starts[name] = self._count
            self._count += sum(len(group.keys) for group in groups)
            self.groups += groups
        return self._starts[name]

    def _number(self, name: str, high: int = LARGEST, low: int = -LARGEST) -> int:
        return self._add(name, [Group(name, [""], high, low)])

    def _cards(self, name: str) -> int:
        return self._add(
            name, [group._replace(name=f"{name}: {group.name}") for group, _ in self._sorts]
        )

    def _name(self, name: str, holder: int, mover: int) -> str:
        return name if holder == NOBODY else f"{name} {(holder - mover) % self._facts.seats}"

    def _kind(self, name: str) -> tuple[int, int, int]:
        number = f"number of {name}" if self._version else "move's number"
        points = self._number("move's points")
        return self._number(f"move {name}", 1, 0), points, self._number(number)

    def _pile(self, pile: kit.Pile, holder: int, mover: int) -> tuple[int, ...]:
        """A row of `InputOffsets.piles`."""
        name = self._name(pile.name, holder, mover)
        cards = top = held = UNSEEN
        is_remembered = bool(self._version) and not _sees(mover, pile, holder)
        if is_remembered:
            cards = self._cards(f"known in {name}")
            if pile.face_down and holder in (NOBODY, mover):
                top = self._cards(f"known top of {name}")
        elif _sees(mover, pile, holder):
            cards = self._cards(name)
            if pile.public and (holder == NOBODY or (holder == mover and self._version)):
                top = self._cards(f"top of {name}")
        if self._version and self._has_own_deck(holder):
            held = self._cards(self._name("held by", holder, mover))
        return self._number(f"size of {name}", 256, 0), cards, top, held, is_remembered

    def _has_own_deck(self, seat: int) -> bool:
        """Whether a seat draws from a deck of its own, so that its piles count as one as well."""
        return seat != NOBODY and any(p.face_down and holder == seat for p, holder in self._piles)

    def _crosses(self, move: str) -> list[tuple[int, int]]:
        """What the mover holds, each with the inputs for a named card's likes there."""
        own = [f"{pile.name} 0" for pile, holder in self._piles if holder == 0]
        names = ["held by 0"] if self._has_own_deck(0) else own
        return [
            (self._starts[name], self._cards(f"{move} with {name}"))
            for name in names
            if self._version and name in self._starts
        ]

    def _factions(self) -> list[int]:
        return [
            self._add(f"faction {seat}", [Group(f"faction {seat}", factions.names, 1)])
            for factions in declared(self._facts._rules, kit.Factions)
            for seat in range(self._facts.seats)
        ]

    def _cells(self) -> Iterator[tuple[kit.Numbers, int, int, int]]:
        """Each field, holder, place in a row, and cell, in the order of `Kit.cells`."""
        rules, cell = self._facts._rules, 0
        rows = [each for each in declared(rules, kit.Numbers) if not each.is_single]
        for field in (*singles_of(rules), *rows):
            for holder in range(self._facts.seats) if field.is_per_seat else [NOBODY]:
                for place in range(min(field.length or 1, MOST_CELLS)):
                    yield field, holder, place, cell + place
                cell += field.length or 1

    def _cell(
        self, field: kit.Numbers, holder: int, place: int, cell: int, mover: int
    ) -> tuple[int, int, int, int]:
        """A row of `InputOffsets.cells`."""
        name = self._name(field.name, holder, mover)
        if not is_seen(field, self._file) and holder != mover:
            return cell, UNSEEN, False, UNSEEN
        if field.of:
            return cell, self._cards(name), True, UNSEEN
        reach, seats, as_seat = 32 if field.length else LARGEST, self._facts.seats, UNSEEN
        # A number may name a seat, such as the leader's, and only its place from the mover matters.
        if self._version and seats > 2 and not field.length:
            as_seat = self._number(f"{name} as a seat", seats, 0)
        return cell, self._number(f"{name} [{place}]", reach, -reach), False, as_seat

    def _sorts_of_cards(self) -> Iterator[Sort]:
        for cards in sheets_of(self._facts._rules):
            sheet, columns = self._facts._known[cards.name], list(cards.columns.items())
            kinds, copies = len(sheet._copies), sum(sheet._copies)
            if self._version and kinds <= MOST_VALUES and copies >= MANY_COPIES * kinds:
                del columns[1:]
            for number, (column, kind) in enumerate(columns):
                cells, name = getattr(sheet, column).by_card, f"{cards.name} {column}"
                keys = {cell: key for key, cell in enumerate(dict.fromkeys(cells.values()))}
                if len(keys) <= (MOST_VALUES if number else MOST_NAMES):
                    by_card = {card: (keys[cell], 1) for card, cell in cells.items()}
                    alike = np.bincount([key for key, _ in by_card.values()], sheet._copies)
                    yield Sort(Group(name, list(keys), min(int(alike.max()), MOST_COUNT)), by_card)
                if kind is int and column != "count":
                    low = -256 * (min(cells.values()) < 0)
                    by_card = {card: (0, cell) for card, cell in cells.items()}
                    yield Sort(Group(f"sum of {name}", [""], 256, low), by_card)

    def _traits(self) -> NDArray[np.int64]:
        traits, first = np.zeros((len(self._facts._names), len(self._sorts), 2), np.int64), 0
        for sort, (group, by_card) in enumerate(self._sorts):
            for card, (key, amount) in by_card.items():
                traits[card, sort] = first + key, amount
            first += len(group.keys)
        return traits

    def _likenesses(self, traits: NDArray[np.int64]) -> NDArray[np.int64]:
        """The traits that some cards share and others do not, which leaves out the sums."""
        sorts = [
            n for n, (group, _) in enumerate(self._sorts) if min(len(group.keys), group.high) > 1
        ]
        return np.ascontiguousarray(np.where(traits[:, sorts, 1], traits[:, sorts, 0], UNSEEN))


def _sees(mover: int, pile: kit.Pile, holder: int) -> bool:
    return pile.public or (holder == mover and not pile.face_down)


def _cube(lists: Sequence[Sequence[tuple[int, ...]]], width: int) -> NDArray[np.int64]:
    return np.array(lists, np.int64).reshape(len(lists), -1, width)
