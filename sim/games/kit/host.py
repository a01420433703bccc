"""A one-file game for people: a scene of its declared fields, and a menu of its moves."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.games.kit import declarations as kit
from sim.games.kit.facts import Facts
from sim.games.kit.fields import field_of, numbers_in
from sim.model.game import Variant
from sim.model.scenes import Cell, Scene, Spread
from sim.play.host import MOST_WAYS, MoveMatch, ParsedInput, RefusedError
from sim.play.stepper import Stepper
from sim.words import capital, counted

LONGEST_MENU = 40
MOST_SHOWN = 30  # of a public pile, from the top


class KitHost:
    """The `Host` of one variant of a one-file game."""

    board: Sequence[Cell] = ()
    has_menu = True
    phrases: Mapping[str, str] = {
        "2": "make move 2 of the menu",
        "some words": "make the move that has those words",
        "hint": "show the whole menu; or, with words after it, the moves that have them",
    }

    def __init__(self, rules: type[kit.Game], variant: Variant) -> None:
        self._rules, self._names = rules, Facts(rules, variant)._names
        about = rules.__doc__ or sys.modules[rules.__module__].__doc__ or ""
        wins = f"The {'lowest' if rules._lowest_wins else 'highest'} score wins."
        self.aim = " ".join(about.partition("\n\n")[0].split()) or wins

    def scene(self, stepper: Stepper) -> Scene:
        shown = (each for name, each in vars(self._rules).items() if not name.startswith("_"))
        return Scene([spread for each in shown for spread in self._spreads(each, stepper.state)])

    def _spreads(self, field: Any, state: Any) -> Iterator[Spread]:
        if not isinstance(field, kit.Pile | kit.Numbers) or isinstance(field, kit.counter):
            return
        label = capital(field.name.replace("_", " "))
        if isinstance(field, kit.Numbers):
            value = numbers_in(state, self._rules, field)
        else:
            value = getattr(state, field_of(field.name))
        for seat, each in enumerate(value) if field.is_per_seat else [(None, value)]:
            is_secret = not field.public if isinstance(field, kit.Pile) else field.secret
            if isinstance(field, kit.Pile):
                if not is_secret or seat is not None:
                    yield Spread(label, self._cards(list(each)), seat, is_secret=is_secret)
                if is_secret:
                    size = [counted(len(each), "card")]
                    yield Spread(label if seat is None else f"{label}, size", size, seat, "words")
            elif not is_secret or seat is not None:
                numbers = each.ravel().tolist()
                items = self._cards(numbers) if field.of else [f"{n:,}" for n in numbers]
                yield Spread(label, items, seat, "cards" if field.of else "words", is_secret)

    def _cards(self, cards: Sequence[int]) -> list[str]:
        names = [self._names[card] for card in cards if 0 <= card < len(self._names)]
        if len(names) > MOST_SHOWN + 1:
            names[:-MOST_SHOWN] = [f"({len(names) - MOST_SHOWN:,} more)"]
        return names

    def read_move(self, stepper: Stepper, typed: str) -> ParsedInput:
        menu = _menu(stepper)
        if typed.isdecimal():
            if not 1 <= int(typed) <= len(menu):
                raise RefusedError(f"Type a number from 1 to {len(menu)}.")
            return ParsedInput([menu[int(typed) - 1]])
        if not (ways := _with_words(menu, typed)):
            raise RefusedError(f"No move has '{typed}' in it. Type its number, or hint.")
        others = f"and {len(ways) - MOST_WAYS:,} more: add words" if len(ways) > MOST_WAYS else ""
        return ParsedInput(ways[:MOST_WAYS], others)

    def touched_by(self, stepper: Stepper, move: Mapping[str, Any]) -> list[tuple[str, str]]:
        return [("", card) for card in (move.get("card"), *move.get("cards", [])) if card]

    def hint(self, stepper: Stepper, about: str) -> list[str]:
        ways = _with_words(_menu(stepper), about)
        lines = [f"  {way.choices[0] + 1}. {way.words}" for way in ways[:LONGEST_MENU]]
        more = f"  and {len(ways) - LONGEST_MENU:,} more: type hint and some words"
        if len(ways) > LONGEST_MENU:
            return [*lines, more]
        return lines or [f"No move has '{about}' in it."]


def _menu(stepper: Stepper) -> list[MoveMatch]:
    told = map(stepper.tell, range(stepper.state.n_moves))
    return [
        MoveMatch((move,), each["words"] + (f"  {each['points']:+}" if each["points"] else ""))
        for move, each in enumerate(told)
    ]


def _with_words(menu: Sequence[MoveMatch], typed: str) -> list[MoveMatch]:
    words = typed.casefold().split()
    return [way for way in menu if all(word in way.words.casefold() for word in words)]
