"""Uranium on paper: its rules as a variant plays them, its board, and its four kinds of card.

`say(key, ...)` gives the text of that key in wording.toml, in the chosen language.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from analysis.printing.parts import Line, PrintedCard, Prototype, Square
from analysis.printing.shown_rows import CardLines, shown_rows, with_name
from analysis.printing.wording import Wording
from analysis.report.exhibits import DataTable
from sim.elements import place_on_table
from sim.files.tables import Record
from sim.games.uranium.options import SIDES
from sim.model.game import Variant

ROWS_ON_A_CARD = 16
# The signs tell the cards apart when upside down, where a bare p and n read as d and u.
CHARGES = {"protons": "p⁺", "neutrons": "n⁰"}
# A player needs at most two copies of a star: one for the protons and one for the neutrons.
STARS_ALIKE = 2


def prototype(variant: Variant, say: Wording) -> Prototype:
    board, options = variant.components["board"], variant.options
    rules = {"set_up": _set_up, "a_turn": _turn, "the_end": _end}
    # The bundled names are in English.
    has_names = say.language == "en" or "board" not in variant.guessed_components
    rows = [with_name(row) for row, *_ in shown_rows(variant, "board") if has_names]
    names = {row.record["element"]: [row.text("name")] for row in rows if row.text("name")}
    stars = {atom["element"]: f"×{options.stars_by_period[atom['period'] - 1]}" for atom in board}
    del stars[options.goal]
    name_column, no_name = (["name"], [""]) if names else ([], [])
    hints = DataTable(
        id="hints",
        title=say("hints"),
        columns=list(map(say, ["atom", *name_column, *SIDES, "star"])),
        rows=[
            [
                a["element"],
                *names.get(a["element"], no_name),
                a["protons"],
                a["neutrons"],
                stars.get(a["element"], ""),
            ]
            for a in board
        ],
    )
    squares = [
        Square(
            *place_on_table(symbol),
            symbol,
            [f"{atom['protons']}/{atom['neutrons']}", stars.get(symbol, "★")],
            is_goal=symbol == options.goal,
        )
        for atom in board
        for symbol in [atom["element"]]
    ]
    return Prototype(
        say("title"),
        {say(heading): list(lines(variant, say)) for heading, lines in rules.items()},
        [
            *_particles(variant, say),
            *_stars(variant, Counter(stars.values()), say),
            *_masses(variant, say),
        ],
        [hints],
        squares,
        board_note=say("board"),
        score_note=say("score_note"),
        credit=say("credit"),
        pile_names={
            **{side: say(side) for side in SIDES},
            "stars": say("star"),
            "masses": say("mass_card"),
        },
    )


def _particles(variant: Variant, say: Wording) -> Iterator[PrintedCard]:
    """The proton and neutron cards."""
    deck = shown_rows(variant, "deck")
    card_lines = CardLines(deck)
    for side in SIDES:
        for row, *_ in deck:
            value = str(row.record["value"])
            lines = [Line(say(side)), *card_lines.of(row, but=row.record)]
            yield PrintedCard(value, row.record[side], [value, CHARGES[side]], lines, side)


def _stars(variant: Variant, on_board: Counter[str], say: Wording) -> Iterator[PrintedCard]:
    """The star cards, as many as players can use. `on_board` counts the atoms that give each."""
    most = variant.seats * min(STARS_ALIKE, variant.options.pawns)
    for star, atoms in on_board.items():
        yield PrintedCard(star, min(atoms, most), ["★", star], [Line(say("star"))], "stars")


def _masses(variant: Variant, say: Wording) -> Iterator[PrintedCard]:
    """The reference cards of the atoms' masses: a set for each player, protons on the left."""

    def cells(atom: Record | None) -> list[object]:
        return [atom["protons"], atom["element"], atom["neutrons"]] if atom else [""] * 3

    board = variant.components["board"]
    for first in range(0, len(board), 2 * ROWS_ON_A_CARD):
        atoms = board[first : first + 2 * ROWS_ON_A_CARD]
        half = -(-len(atoms) // 2)
        rows = [cells(a) + cells(b) for a, b in zip_longest(atoms[:half], atoms[half:])]
        yield PrintedCard(
            say("mass_card"), variant.seats, pile="masses", rows=[["p", "", "n"] * 2, *rows]
        )


def _can_run_out(variant: Variant) -> bool:
    """Whether a player can run out of pawns."""
    return bool(variant.options.pawns < len(variant.components["board"]))


def _set_up(variant: Variant, say: Wording) -> Iterator[str]:
    options = variant.options
    yield f"{say('seats', n=options.seats)} {say('deal', n=options.hand_size)}"
    yield say("pawns" if _can_run_out(variant) else "many_pawns", n=options.pawns)
    yield say("start")


def _turn(variant: Variant, say: Wording) -> Iterator[str]:
    options, most = variant.options, variant.options.stars_per_side
    yield f"{say('build')} {say('subtracted' if options.subtraction else 'added')}"
    stars = [say("stars")]
    if most != "any":
        stars.append(say("most_stars", n=most))
    if most != 1:
        stars.append(say("not_nested"))
    yield " ".join(stars)
    yield f"{say('cell')} {say('no_pawn')}" if _can_run_out(variant) else say("cell")
    yield say(options.swap)
    yield say("under")


def _end(variant: Variant, say: Wording) -> Iterator[str]:
    options = variant.options
    goal = next(atom for atom in variant.components["board"] if atom["element"] == options.goal)
    name = variant.names.get(options.goal, options.goal)
    yield say("goal", atom=name, p=goal["protons"], n=goal["neutrons"])
    yield f"{say('round_out')} {say(options.tie_break)}" if options.finish_round else say("at_once")
