"""Casino on paper: its rules as a variant plays them, its hint table and its cards.

`say(key, ...)` gives the text of that key in wording.toml, in the chosen language.
"""

from collections.abc import Iterator, Sequence

from analysis.printing.parts import Line, PrintedCard, Prototype
from analysis.printing.shown_rows import (
    CardLines,
    ShownRow,
    shown_rows,
    with_copies,
    with_name,
)
from analysis.printing.wording import Wording
from analysis.report.exhibits import DataTable
from sim.games.casino.chemistry import Chemistry
from sim.games.casino.formulas import with_subscripts
from sim.model.game import Variant


def prototype(variant: Variant, say: Wording) -> Prototype:
    chemistry = Chemistry(variant)
    deck = [list(map(with_name, rows)) for rows in shown_rows(variant, "deck")]
    names = {row.record["element"]: name for row, *_ in deck if (name := row.text("name"))}
    rules = {
        "set_up": _set_up(chemistry, say),
        "a_turn": _turn(chemistry, say),
        "scoring": _scoring(chemistry, say),
        "upgrades": _upgrades(chemistry, say) if _has_upgrades(chemistry) else [],
        "the_end": _end(chemistry, say),
    }
    tables = [_hints(chemistry, say), _deck_table(variant, names, say)]
    by_heading = {say(heading): list(lines) for heading, lines in rules.items()}
    cards = list(_cards(deck, say))
    return Prototype(say("title"), by_heading, cards, tables, credit=say("credit"))


def _cards(deck: Sequence[Sequence[ShownRow]], say: Wording) -> Iterator[PrintedCard]:
    card_lines = CardLines(deck)
    for rows in deck:
        card = rows[0].record
        for row, copies in with_copies(rows, card["count"]):
            texts = [row.text("name"), say("points", n=card["value"])]
            lines = [Line(text) for text in texts if text]
            lines += card_lines.of(row, but=[*card, "name"])
            yield PrintedCard(card["element"], copies, [card["element"], str(card["value"])], lines)


def _deck_table(variant: Variant, names: dict[str, str], say: Wording) -> DataTable:
    columns = ["element", "name", "cards", "value"] if names else ["element", "cards", "value"]
    cards = [
        {**card, "name": names.get(card["element"], ""), "cards": card["count"]}
        for card in variant.components["deck"]
        if card["count"]
    ]
    return DataTable(
        id="deck",
        title=say("deck"),
        columns=list(map(say, columns)),
        rows=[[card[column] for column in columns] for card in cards],
    )


def _has_opening(chemistry: Chemistry) -> bool:
    """Whether the dealer may open, by capturing a lone card from the table."""
    options = chemistry.variant.options
    return bool(options.dealer_opening and options.table_cards and (chemistry.sizes == 1).any())


def _has_upgrades(chemistry: Chemistry) -> bool:
    return len(chemistry.upgrades) > 0 and chemistry.variant.options.max_open_tricks != 0


def _set_up(chemistry: Chemistry, say: Wording) -> Iterator[str]:
    options = chemistry.variant.options
    dealt = say("deal", cards=int(chemistry.counts.sum()), n=options.hand_size)
    yield f"{say('seats', n=options.seats)} {dealt}"
    if options.table_cards:
        yield say("face_up", n=options.table_cards)
    for seat, points in enumerate(options.head_start[: options.seats], start=1):
        if points:
            yield say("head_start", seat=seat, n=points)
    yield f"{say('first')} {say('opening')}" if _has_opening(chemistry) else say("first")


def _turn(chemistry: Chemistry, say: Wording) -> Iterator[str]:
    options = chemistry.variant.options
    cards, captures = options.cards_per_turn, options.captures_per_turn
    is_limited = cards != "any" and cards < options.hand_size
    if 1 in (cards, options.hand_size):
        hand = say("one_card", n=cards)
    else:
        hand = say("some_cards" if is_limited else "any_cards", n=cards)
    table = say(
        "least_table" if options.min_table_cards else "any_table", n=options.min_table_cards
    )
    capture = [say("capture", hand=hand, table=table)]
    if (chemistry.sizes < options.min_atoms).any():
        capture.append(say("atoms", n=options.min_atoms))
    if not _has_upgrades(chemistry):
        capture.append(say(options.closed_tricks))
    yield " ".join(capture)
    if 1 not in (captures, cards, options.hand_size):
        several = say("any_captures" if captures == "any" else "some_captures", n=captures)
        yield f"{several} {say('shared_limit', n=cards)}" if is_limited else several
    yield f"{say('trail')} {say('must')}" if options.must_capture else say("trail")
    yield say("refill", n=options.hand_size) if options.refill == "full" else say("draw_one")


def _scoring(chemistry: Chemistry, say: Wording) -> Iterator[str]:
    options = chemistry.variant.options
    scores = say("scores")
    if options.trick_bonus:
        scores += f" {say('bonus', n=options.trick_bonus)}"
    yield scores
    if not chemistry.listed_prices:
        yield say("by_atoms" if options.atom_bonus else "by_values", n=options.atom_bonus)


def _upgrades(chemistry: Chemistry, say: Wording) -> Iterator[str]:
    options = chemistry.variant.options
    yield say("upgrade")
    bonus = [say("bonus", n=options.upgrade_bonus)] if options.upgrade_bonus else []
    yield " ".join([say("take"), *bonus, say("loses" if options.upgrade_steals else "keeps")])
    yield f"{say('closes')} {say(options.closed_tricks)}"
    if options.max_open_tricks != "any":
        yield say("oldest", n=options.max_open_tricks)


def _end(chemistry: Chemistry, say: Wording) -> Iterator[str]:
    options = chemistry.variant.options
    yield say("round_out" if options.finish_round else "at_once", n=options.target)
    yield f"{say('cards_out')} {say('highest_wins')} {say('draw')}"


def _hints(chemistry: Chemistry, say: Wording) -> DataTable:
    """The table of the substances that can be scored, with their prices and upgrades."""
    variant, options, formulas = chemistry.variant, chemistry.variant.options, chemistry.formulas
    # The bundled names are in English.
    has_names = say.language == "en" or "substances" not in variant.guessed_components
    names = {
        r["formula"]: r["name"]
        for r in variant.components["substances"]
        if has_names and "name" in r
    }
    higher = chemistry.higher_oxidations if _has_upgrades(chemistry) else {}
    by_upgrade = {high for highs in higher.values() for high in highs}
    columns = ["substance", "name", "price"] if names else ["substance", "price"]
    if higher:
        columns.append("upgrades_to")
    rows, notes = [], {}
    for formula, price, size in sorted(
        zip(formulas, chemistry.prices.tolist(), chemistry.sizes, strict=True)
    ):
        mark = ""
        if size < options.min_atoms:
            if size == 1 and _has_opening(chemistry):
                mark = notes["only_opening"] = " †"
            elif formula in by_upgrade:
                mark = notes["only_upgrade"] = " ‡"
            else:
                continue
        highs = [
            ("{}" if each in formulas else "({})").format(with_subscripts(each))
            for each in higher.get(formula, [])
        ]
        if any(high not in formulas for high in higher.get(formula, [])):
            notes["out_of_reach"] = ""
        cells = {
            "substance": with_subscripts(formula) + mark,
            "name": names.get(formula, ""),
            "price": price,
            "upgrades_to": ", ".join(highs),
        }
        rows.append([cells[column] for column in columns])
    note = " ".join(map(say, notes))
    return DataTable(
        id="hints", title=say("hints"), note=note, columns=list(map(say, columns)), rows=rows
    )
