"""The table of a one-file game as a scene, made from its declarations."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from sim.games.kit import declarations as kit
from sim.games.kit.declarations import declared
from sim.games.kit.fields import field_of, numbers_in
from sim.games.kit.memory import CardMemory, recall
from sim.games.kit.piles import NO_CARD, NOBODY, CardPile, is_seen
from sim.games.kit.state import Kit
from sim.games.kit.wording import with_counts
from sim.model.game import Variant
from sim.model.scenes import Scene, Spread
from sim.play.results import side_of
from sim.words import capital, counted, listing, ordinal

MOST_SHOWN = 30  # of a public pile, from the top
MOST_LISTED = 15  # a larger pile that has many copies is shown as counts
FEW_KINDS = 6


class KitScenes:
    """Draws the scenes of one variant."""

    def __init__(self, rules: type[kit.Game], variant: Variant, card_names: list[str]) -> None:
        self._rules, self._variant, self._names = rules, variant, card_names
        self._moves_name_seats = any("seat" in move.parts for move in declared(rules, kit.Move))

    def scene(self, state: Kit, seat: int | None) -> Scene:
        """The table as a seat knows it, or with no seat as it really is."""
        memory = None if seat is None else state.memories[seat]
        if memory is not None and state.n_piles:
            recall(memory)
        spreads = list(self._seats(state, seat))
        for name, field in vars(self._rules).items():
            label = capital(name.replace("_", " "))
            match field:
                case kit.counter():
                    pass
                case kit.Eliminated():
                    rows = _by_seat("Status", ["out" if n else "in" for n in state.eliminated])
                    spreads += [row for row in rows if seat is None or "out" in row.items]
                case _ if name.startswith("_"):
                    pass
                case kit.Factions():
                    dealt = state.faction[: state.seats]
                    spreads += _by_seat(label, [field.names[each] for each in dealt])
                case kit.Numbers():
                    spreads += self._numbers(label, field, state, seat)
                case kit.Pile():
                    piles = getattr(state, field_of(name))
                    for pile in piles if field.is_per_seat else [piles]:
                        spreads.append(self._pile(label, field, pile, memory))
        return Scene(spreads)

    def _seats(self, state: Kit, seat: int | None) -> Iterator[Spread]:
        """The seats' numbers, if moves name them, and their teams."""
        game, seats = self._variant.game, range(state.seats)
        if self._moves_name_seats and seat is not None:
            yield from _by_seat("Seat", [ordinal(each + 1) for each in seats])
        if not self._variant.has_teams:
            return
        if game.has_fixed_teams or state.is_over:
            teams = (side_of(state, each) for each in seats)
            yield from _by_seat("Team", [game.teams[t].removeprefix("team ") for t in teams])
        elif seat is None:
            yield from _by_seat("Team", ["shown at the end"] * state.seats)

    def _numbers(
        self, label: str, field: kit.Numbers, state: Kit, seat: int | None
    ) -> Iterator[Spread]:
        value = numbers_in(state, self._rules, field)
        for owner, row in enumerate(value) if field.is_per_seat else [(None, value)]:
            numbers = row.ravel().tolist()
            if field.secret and seat not in (None, owner):
                yield Spread(label, ["secret"], owner, "words")
            elif field.of:
                yield Spread(label, self._named(numbers), owner)
            else:
                yield Spread(label, [f"{n:,}" for n in numbers], owner, "words")

    def _pile(
        self, label: str, field: kit.Pile, pile: CardPile, memory: CardMemory | None
    ) -> Spread:
        owner = None if pile.holder == NOBODY else pile.holder
        if memory is None and owner is None and not field.public:
            return Spread(label, [counted(len(pile), "card")], look="words")
        if memory is not None and not is_seen(pile, memory.seat):
            return Spread(label, [self._remembered(field, pile, memory)], owner, "words")
        cards = pile.slots[: pile.size].tolist()
        if len(cards) > MOST_LISTED and 2 * len(set(cards)) <= len(cards):
            top = [f"({self._names[cards[-1]]} on top)"] if self._has_top(field, pile) else []
            return Spread(label, [*with_counts(self._named(sorted(cards))), *top], owner)
        names = self._named(cards)
        if len(names) > MOST_SHOWN + 1 and field.public:
            names[:-MOST_SHOWN] = [f"({len(names) - MOST_SHOWN:,} more)"]
        return Spread(label, names, owner)

    def _has_top(self, field: kit.Pile, pile: CardPile) -> bool:
        """Whether a pile's top card may matter, which it does not in a hand or a supply."""
        if not pile.starts_full:
            return field.public or field.face_down
        assert self._variant.game.file
        return bool(re.search(rf"\b{field.name}(\[|\.deal\b)", self._variant.game.file.source))

    def _remembered(self, field: kit.Pile, pile: CardPile, memory: CardMemory) -> str:
        """A hidden pile's size, and what a seat remembers of its cards."""
        size, copies = counted(len(pile), "card"), memory.known_copies[pile.pile_number].tolist()
        known = self._named([card for card, n in enumerate(copies) for _ in range(n)])
        if not known:
            return size
        counts, is_whole = with_counts(known), len(known) == len(pile)
        if is_whole and pile.starts_full and len(counts) > FEW_KINDS:
            words = size  # The rest of a large deck would be a long list that tells little.
        else:
            words = f"{size} ({'' if is_whole else 'including '}{listing(counts)})"
        order = memory.known_order[pile.pile_number, : pile.size].tolist()
        top = self._named(list(takewhile(lambda card: card != NO_CARD, reversed(order))))
        if not (top and field.face_down) or (is_whole and len(counts) == 1):
            return words
        on_top = f"with {', then '.join(top[:MOST_LISTED])} on top"
        return f"{size if len(top) == len(known) <= MOST_LISTED else words}, {on_top}"

    def _named(self, cards: Sequence[int]) -> list[str]:
        return [self._names[card] for card in cards if 0 <= card < len(self._names)]


def _by_seat(label: str, words: Sequence[str]) -> list[Spread]:
    return [Spread(label, [each], seat, "words") for seat, each in enumerate(words)]
