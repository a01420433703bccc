"""The columns of Uranium's deck and board, the changes that options make to them, and checks."""

from dataclasses import replace
from math import comb

from sim.elements import ATOMIC_NUMBER, PERIODS, read_symbol
from sim.errors import InputError
from sim.files.tables import Column, FileLayout, Record, whole_number
from sim.games.uranium.options import HIGHEST_VALUE, MOST_CARDS, SIDES, UraniumOptions
from sim.model.components import Component
from sim.model.game import Variant

MOST_VALUES = 30
MOST_PARTICLES = 1000  # of one kind in an atom
MOST_HANDFULS = 1 << 16  # different sets of cards that one kind of hand can hold

PROTON_HEADINGS = ("proton", "протоны", "протонов", "число протонов", "nombre de protons")
NEUTRON_HEADINGS = ("neutron", "нейтроны", "нейтронов", "число нейтронов", "nombre de neutrons")

DECK = Component(
    FileLayout(
        "deck",
        (
            Column(
                "value",
                whole_number(1, HIGHEST_VALUE),
                ("card", "valeur", "carte", "значение", "номинал", "карта"),
            ),
            Column("protons", whole_number(0, MOST_CARDS), PROTON_HEADINGS, blank=0),
            Column("neutrons", whole_number(0, MOST_CARDS), NEUTRON_HEADINGS, blank=0),
        ),
        most_rows=HIGHEST_VALUE,
    ),
    {"standard": "uranium/particles.csv"},
)

BOARD = Component(
    FileLayout(
        "board",
        (
            Column("element", read_symbol, ("symbol", "symbole", "элемент", "символ")),
            Column(
                "name", aliases=("nom", "название"), synonyms=("element", "элемент"), required=False
            ),
            Column(
                "period",
                whole_number(1, len(PERIODS)),
                ("row", "période", "ligne", "период", "ряд"),
            ),
            Column("protons", whole_number(1, MOST_PARTICLES), PROTON_HEADINGS),
            Column("neutrons", whole_number(0, MOST_PARTICLES), NEUTRON_HEADINGS, blank=0),
        ),
        most_rows=len(ATOMIC_NUMBER),
        identity=ATOMIC_NUMBER.__getitem__,
    ),
    {"isotope": "uranium/board.csv", "weight": "uranium/board-weight.csv"},
)


def settle(variant: Variant) -> Variant:
    """Apply the changes to single counts, put the atoms lightest first, and check the whole."""
    deck = _with_changed_counts(variant.components["deck"], variant.options)
    board = sorted(variant.components["board"], key=lambda atom: [atom[side] for side in SIDES])
    _check_piles(deck, variant.options)
    _check_values(len(deck), variant.options)
    _check_board(board, variant.options)
    return replace(variant, components={"deck": deck, "board": board})


def _with_changed_counts(deck: list[Record], options: UraniumOptions) -> list[Record]:
    by_value = {row["value"]: dict(row) for row in deck}
    for side in SIDES:
        for entry, count in getattr(options, side).items():
            no_cards = {"value": int(entry), **dict.fromkeys(SIDES, 0)}
            by_value.setdefault(int(entry), no_cards)[side] = count
    return [row for _, row in sorted(by_value.items()) if any(row[side] for side in SIDES)]


def _check_piles(deck: list[Record], options: UraniumOptions) -> None:
    dealt = options.seats * options.hand_size
    for side in SIDES:
        cards = sum(row[side] for row in deck)
        has = f"The deck {options.deck} has {cards:,} {side.removesuffix('s')} cards"
        if cards > MOST_CARDS:
            raise InputError(f"{has}; the limit is {MOST_CARDS:,}.")
        if cards < dealt:
            raise InputError(
                f"{has}, but the deal takes {dealt}: "
                f"{options.seats} seats × hand_size {options.hand_size}."
            )


def _check_values(values: int, options: UraniumOptions) -> None:
    has = f"The deck {options.deck} has {values} different card values"
    if values > MOST_VALUES:
        raise InputError(f"{has}; the limit is {MOST_VALUES}.")
    sizes = range(1, options.hand_size + 1)
    largest = max(size for size in sizes if comb(values + size, size) <= MOST_HANDFULS)
    if largest < options.hand_size:
        raise InputError(
            f"{has}. With so many, hand_size can be {largest} at most, not {options.hand_size}."
        )


def _check_board(board: list[Record], options: UraniumOptions) -> None:
    if all(atom["element"] != options.goal for atom in board):
        raise InputError(
            f"The goal {options.goal} is not on the board {options.board}. Set goal to one of its "
            f"elements; the heaviest is {board[-1]['element']}."
        )
    periods = max(atom["period"] for atom in board)
    if len(options.stars_by_period) < periods:
        raise InputError(
            f"Option stars_by_period needs a star for each of the {periods} periods of the board "
            f"{options.board}, but has {len(options.stars_by_period)}."
        )
