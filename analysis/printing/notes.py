"""What a designer should know of a prototype before printing it."""

import re
from collections.abc import Iterator

from analysis.printing.cards import SMALLEST_TYPE, CardLayout, CardSize
from analysis.printing.parts import Prototype
from analysis.report.rule_wording import unsaid_parameters, wording_in, wordings_of
from sim.model.game import Variant
from sim.model.house_rules import HouseRule
from sim.words import listing


def notes_on(variant: Variant, prototype: Prototype, language: str, size: CardSize) -> list[str]:
    """Notes on the columns that are printed, on small type, and on house rules' wording."""
    of_rules = [note for rule in variant.house_rules for note in _on_rule(rule, language)]
    return [*_on_unread_columns(prototype), *_on_small_type(prototype, size), *of_rules]


def _on_unread_columns(prototype: Prototype) -> Iterator[str]:
    lines = (line for card in prototype.cards for line in card.lines)
    if headings := dict.fromkeys(f"'{line.heading}'" for line in lines if line.is_unread):
        yield (
            f"The cards also show {listing(headings, most=40)}, which playing does not use. To "
            "leave a column off, begin its heading with _."
        )


def _on_small_type(prototype: Prototype, size: CardSize) -> Iterator[str]:
    small: dict[str, float] = {}
    for card in prototype.cards:
        points = round(CardLayout(card, size).smallest_points, 1)
        if card.copies and points < small.get(card.face, SMALLEST_TYPE):
            small[card.face] = points
    if small:
        names = listing(f"{face} (about {points:g} pt)" for face, points in small.items())
        yield (
            f"The type goes under {SMALLEST_TYPE} pt on {names}. Choose a larger --card-size, "
            "or shorten the text."
        )


def _on_rule(rule: HouseRule, language: str) -> Iterator[str]:
    wording, file = wording_in(rule, language), f"{rule.name}.py"
    if not wording:
        yield f"{file} has no docstring, so the page cannot say what the rule is."
        return
    is_russian = language == "ru" and re.search("[а-я]", wording)
    if language not in ("en", *wordings_of(rule)) and not is_russian:
        yield (
            f"The docstring of {file} is printed as it is written. For a translation, add a "
            f"paragraph that begins with '{language}:'."
        )
    if unsaid := unsaid_parameters(wording, rule):
        blanks = listing(f"{{{name}}}" for name in unsaid)
        yield f"To print the numbers of {file} in its sentence, write {blanks} in its docstring."
