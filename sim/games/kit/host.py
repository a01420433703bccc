"""A one-file game for people: a scene of its declared fields, and a menu of its moves."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.files.layouts import name_of
from sim.games.kit import declarations as kit
from sim.games.kit.declarations import paragraphs_of
from sim.games.kit.facts import Facts
from sim.games.kit.scenes import KitScenes
from sim.games.kit.secrecy import Secrecy
from sim.games.kit.sheets import card_lines
from sim.model.game import Variant
from sim.model.scenes import Cell, Scene
from sim.play.host import MOST_WAYS, Host, MoveFilter, MoveMatch, ParsedInput, RefusedError
from sim.play.stepper import Stepper

LONGEST_MENU = 40


class KitHost(Host):
    """The `Host` of one variant of a one-file game."""

    board: Sequence[Cell] = ()
    has_menu = True
    phrases: Mapping[str, str] = {
        "2": "make move 2 of the menu",
        "some words": "make the move that has those words",
        "hint": "show the whole menu; or, with words after it, the moves that have them",
        "hint CARD": "also show what is on that card",
    }

    def __init__(self, rules: type[kit.Game], variant: Variant) -> None:
        names = Facts(rules, variant)._names
        self._scenes = KitScenes(rules, variant, names)
        self._secrecy = Secrecy(rules, variant, names)
        self.card_notes = {
            name_of(row): ", ".join(lines)
            for rows in variant.components.values()
            for row, lines in zip(rows, card_lines(rows), strict=True)
            if lines
        }
        is_won_on_score = variant.game.keeps_scores and not variant.is_cooperative
        best = "lowest" if rules._lowest_wins else "highest"
        wins = f"The {best} score wins." if is_won_on_score else ""
        self.aim, *self.rules = paragraphs_of(rules) or [wins]

    def scene(self, stepper: Stepper, seat: int | None = None) -> Scene:
        return self._scenes.scene(stepper.state, seat)

    def move_filter(self, stepper: Stepper) -> MoveFilter:
        return self._secrecy.move_filter(stepper)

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
        ways, notes = _with_words(_menu(stepper), about), self.card_notes.items()
        lines = [f"{card} ({note})" for card, note in notes if card.lower() == about.lower()]
        lines += [f"  {way.choices[0] + 1}. {way.words}" for way in ways[:LONGEST_MENU]]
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
