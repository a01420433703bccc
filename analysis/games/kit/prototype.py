"""A one-file game on paper. Its docstring is its rules, and its spreadsheets are its cards."""

from collections.abc import Iterator

from analysis.printing.parts import PrintedCard, Prototype
from analysis.printing.wording import Wording
from analysis.report.exhibits import DataTable
from sim.files.tables import Record
from sim.games.kit.declarations import CELL, Pile, class_in, declared, paragraphs_of
from sim.games.kit.sheets import FULL_NAME, card_lines
from sim.model.game import Variant
from sim.model.options import as_typed

# With any of these in its code, a game is not always won by the best score.
NOT_ON_SCORE = (".win(", ".lose(", "Eliminated(")


def prototype(variant: Variant, say: Wording) -> Prototype:
    game, (paragraphs, decks) = variant.game, _declared(variant)
    unsaid = {"seats", "max_turns", CELL, game.faction_option, *game.components}
    seats = say("one_seat") if variant.seats == 1 else say("seats", n=variant.seats)
    rules = {
        say("the_game"): [seats, *_sides(variant, say), *paragraphs],
        say("settings"): [
            f"{key.replace('_', ' ')} = {as_typed(value)}. {variant.meaning(key)}"
            for key, value in variant.rules.items()
            if key not in unsaid
        ],
        say("the_end"): list(_who_wins(variant, say)),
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
    cards = [
        PrintedCard(_face(row), row.get("count", 1), lines=lines, pile=name)
        for name, rows in decks.items()
        for row, lines in zip(rows, card_lines(rows), strict=True)
    ]
    return Prototype(game.title, rules, cards, tables, score_note=_score_note(variant, say))


def _score_note(variant: Variant, say: Wording) -> str:
    if variant.has_secret_teams:
        return say("role_is_team", names=", ".join(variant.game.teams))
    return say("won_or_lost") if variant.is_cooperative else ""


def _face(row: Record) -> str:
    return next(str(value) for column, value in row.items() if column != FULL_NAME)


def _sides(variant: Variant, say: Wording) -> Iterator[str]:
    """Who plays with whom, and as which faction."""
    game = variant.game
    if variant.has_teams and game.has_fixed_teams:
        for name, seats in zip(game.teams, variant.sides, strict=True):
            players = ", ".join(str(seat + 1) for seat in seats)
            yield say("team", name=name.removeprefix("team "), players=players)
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
    return paragraphs_of(rules), decks
