"""A one-file game on paper. Its docstring is its rules, and its spreadsheets are its cards."""

import sys
from collections.abc import Iterator

from analysis.printing.parts import PrintedCard, Prototype
from analysis.printing.passages import Passage, passages_of
from analysis.printing.score_sheet import team_seats
from analysis.printing.shown_rows import (
    COUNT,
    PRIVATE,
    CardLines,
    shown_rows,
    with_copies,
)
from analysis.printing.wording import Wording
from analysis.report.exhibits import DataTable
from sim.files.layouts import name_of
from sim.games.kit.declarations import CELL, Pile, class_in, declared
from sim.games.kit.sheets import rows_in_play
from sim.model.game import Variant
from sim.model.options import as_typed
from sim.words import capital

# With any of these in its code, a game is not always won by the best score.
NOT_ON_SCORE = (".win(", ".lose(", "Eliminated(")


def prototype(variant: Variant, say: Wording) -> Prototype:
    game = variant.game
    assert game.file
    written = class_in(game.file)
    docstring = written.__doc__ or sys.modules[written.__module__].__doc__ or ""
    unsaid = {"seats", "max_turns", CELL, game.faction_option, *game.components}
    rules: dict[str, list[str | Passage]] = {
        say("the_game"): [Passage(" ".join(_players(variant, say))), *passages_of(docstring)],
        say("settings"): [
            f"{key.replace('_', ' ')} = {as_typed(value)}. {variant.meaning(key)}"
            for key, value in variant.rules.items()
            if key not in unsaid
        ],
        say("the_end"): list(_who_wins(variant, say)),
    }
    decks = dict.fromkeys(pile.cards.name for pile in declared(written, Pile))
    tables = [_table(variant, name) for name in variant.components if name not in decks]
    in_play, cards = rows_in_play(written, variant), []
    for name in decks:
        added = in_play[name][len(variant.components[name]) :]  # by `.plus()`
        cards += [*_cards(variant, name)]
        cards += [PrintedCard(name_of(row), row[COUNT], pile=name) for row in added]
    pile_names = {name: _in_words(name) for name in decks}
    return Prototype(game.title, rules, cards, tables, pile_names=pile_names)


def _in_words(name: str) -> str:
    return capital(name.replace("_", " "))


def _cards(variant: Variant, name: str) -> Iterator[PrintedCard]:
    deck, key = shown_rows(variant, name), variant.game.components[name].layout.key.name
    card_lines = CardLines(deck)
    for rows in deck:
        for row, copies in with_copies(rows, rows[0].record.get(COUNT, 1)):
            lines = card_lines.of(row, but=(key, COUNT))
            full_name = name_of(rows[0].record)
            yield PrintedCard(row.text(key), copies, lines=lines, pile=name, full_name=full_name)


def _table(variant: Variant, name: str) -> DataTable:
    """A spreadsheet whose rows are not dealt, such as the squares of a board."""
    rows = [{c.heading: c.text for c in row.cells} for row, *_ in shown_rows(variant, name)]
    filled = dict.fromkeys(heading for row in rows for heading in row if row[heading])
    in_order = dict.fromkeys(heading for row in rows for heading in row if heading in filled)
    headings = [heading for heading in in_order if not heading.startswith(PRIVATE)]
    return DataTable(
        id=f"table-{name}",
        title=_in_words(name),
        columns=[heading.replace("_", " ") for heading in headings],
        rows=[[row.get(heading, "") for heading in headings] for row in rows],
    )


def _players(variant: Variant, say: Wording) -> Iterator[str]:
    """How many play, who with whom, and as which faction."""
    yield say("one_seat") if variant.seats == 1 else say("seats", n=variant.seats)
    yield from team_seats(variant, say)
    if variant.factions:
        yield say("factions", names=", ".join(variant.factions))


def _who_wins(variant: Variant, say: Wording) -> Iterator[str]:
    """How the winner is found, as far as the code makes that certain."""
    game = variant.game
    assert game.file
    if variant.is_cooperative:
        if variant.seats > 1:
            yield say("together")
    elif game.keeps_scores and not any(words in game.file.source for words in NOT_ON_SCORE):
        if game.teams:
            yield say("team_score")
        yield say("lowest_wins" if game.lowest_wins else "highest_wins")
