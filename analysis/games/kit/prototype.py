"""A one-file game on paper. Its docstring is its rules, and its spreadsheets are its cards."""

import re
import sys

from analysis.printing.parts import PrintedCard, Prototype
from analysis.printing.wording import Wording
from analysis.report.exhibits import DataTable
from sim.files.tables import Record
from sim.games.kit.declarations import CELL, Pile, class_in, declared
from sim.games.kit.sheets import FULL_NAME
from sim.model.game import Variant
from sim.model.options import as_typed


def prototype(variant: Variant, say: Wording) -> Prototype:
    game, (paragraphs, decks) = variant.game, _declared(variant)
    unsaid = {"seats", "max_turns", CELL, *game.components}
    rules = {
        say("the_game"): [say("seats", n=variant.seats), *paragraphs],
        say("settings"): [
            f"{key.replace('_', ' ')} = {as_typed(value)}. {variant.meaning(key)}"
            for key, value in variant.rules.items()
            if key not in unsaid
        ],
        say("the_end"): [say("lowest_wins" if game.lowest_wins else "highest_wins")],
    }
    tables = [
        DataTable(
            id=f"table-{name}",
            title=name,
            columns=columns,
            rows=[[row.get(c, "") for c in columns] for row in rows],
        )
        for name, rows in variant.components.items()
        if name not in decks
        for columns in [list({column: None for row in rows for column in row})]
    ]
    cards = [_card(row, name) for name, rows in decks.items() for row in rows]
    return Prototype(game.title, rules, cards, tables)


def _declared(variant: Variant) -> tuple[list[str], dict[str, list[Record]]]:
    """The paragraphs of the game's docstring, and the rows of the spreadsheets that are dealt."""
    assert variant.game.file
    rules, decks = class_in(variant.game.file), {}
    for cards in dict.fromkeys(pile.cards for pile in declared(rules, Pile)):
        extras = [
            {
                "": name,
                "count": each
                if isinstance(each, int)
                else each.words.get(n := variant.rules[each.name], n),
            }
            for name, each in cards.extras.items()
        ]
        decks[cards.name] = [*variant.components[cards.name], *extras]
    about = rules.__doc__ or sys.modules[rules.__module__].__doc__ or ""
    return [" ".join(each.split()) for each in re.split(r"\n\s*\n", about) if each.strip()], decks


def _card(row: Record, pile: str) -> PrintedCard:
    (_, face), *cells = (cell for cell in row.items() if cell[0] != FULL_NAME and cell[1] != "")
    lines = [f"{column}: {value}" for column, value in cells if column != "count"]
    return PrintedCard(str(face), row.get("count", 1), lines=lines, pile=pile)
