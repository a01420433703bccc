"""The columns of Casino's deck and list of substances, and the options' changes to them."""

from dataclasses import replace

from sim.elements import ATOMIC_NUMBER, read_symbol
from sim.errors import InputError, unknown
from sim.files.layouts import ConditionalColumn, count_column
from sim.files.tables import Column, FileLayout, whole_number
from sim.games.casino.formulas import atoms_of, formula_doubts, read_formula
from sim.games.casino.options import HIGHEST_VALUE, MOST_CARDS
from sim.model.components import Component
from sim.model.game import Variant
from sim.model.options import MILLION

MOST_SUBSTANCES = 10_000


def _by_size_then_atoms(formula: str) -> tuple[int, tuple[tuple[int, int], ...]]:
    atoms = atoms_of(formula)
    return atoms.total(), tuple(sorted((ATOMIC_NUMBER[symbol], n) for symbol, n in atoms.items()))


_COUNT = count_column(MOST_CARDS, required=True, extra_aliases=("cards",))
# A deck needs its counts, so the only heading that has such a word in it is likely to be theirs.
COUNT = replace(_COUNT, synonyms=(*_COUNT.synonyms, "cartes", "карт"), qualifiers=())

DECK = Component(
    FileLayout(
        "deck",
        (
            Column("element", read_symbol, ("symbol", "symbole", "элемент", "символ")),
            COUNT,
            Column(
                "value",
                whole_number(0, HIGHEST_VALUE),
                ("points", "valeur", "ценность", "стоимость", "цена", "очки"),
                ("pts", "score", "price", "cost", "prix", "очков", "баллы", "номинал"),
                blank=0,
            ),
        ),
        most_rows=len(ATOMIC_NUMBER),
        identity=ATOMIC_NUMBER.__getitem__,
        copies_column="count",
        unread=("name", "nom", "название"),  # printed on the cards
    ),
    {"sqrt": "casino/deck.csv", "crust": "casino/deck-crust.csv", "flat": "casino/deck-flat.csv"},
)

PRICE = Column(
    "price", whole_number(0, MILLION), ("prices", "points", "очки", "цена", "prix"), blank=0
)

SUBSTANCES = Component(
    FileLayout(
        "list of substances",
        (
            Column(
                "formula",
                read_formula,
                ("formulas", "formule", "формула"),
                ("formulae", "formules", "формулы"),
                doubts=formula_doubts,
            ),
            Column(
                "name",
                aliases=("nom", "название"),
                synonyms=("compound", "substance", "composé", "вещество", "наименование"),
                required=False,
            ),
            Column("class", aliases=("classe", "класс"), required=False),
        ),
        most_rows=MOST_SUBSTANCES,
        identity=_by_size_then_atoms,
        repeats_allowed=True,
        unread=("cas",),
        conditional=(ConditionalColumn(PRICE, "prices", "listed"),),
    ),
    {"full": "casino/substances.csv", "school": "casino/substances-school.csv"},
)


def settle(variant: Variant) -> Variant:
    """Apply the changes to single cards, and check that the deck is enough for a deal."""
    options = variant.options
    deck = {card["element"]: dict(card) for card in variant.components["deck"]}
    for column in ("count", "value"):
        for symbol, number in getattr(options, column).items():
            if symbol not in deck:
                raise unknown(
                    "option",
                    f"{column}.{symbol}",
                    [f"{column}.{e}" for e in deck],
                    "A new card needs a row in the deck's file.",
                )
            deck[symbol][column] = number

    formulas = [row["formula"] for row in variant.components["substances"]]
    for formula in {*options.price, *options.without}.difference(formulas):
        raise unknown("substance", formula, formulas, "It was given to price or without.")
    if set(options.without) == set(formulas):
        raise InputError("Option without strikes every substance from the list.")

    cards = sum(card["count"] for card in deck.values())
    dealt = options.seats * options.hand_size + options.table_cards
    if cards > MOST_CARDS:
        raise InputError(
            f"The deck {options.deck} has {cards:,} cards; the limit is {MOST_CARDS:,}."
        )
    if cards < dealt:
        raise InputError(
            f"The deck {options.deck} has {cards:,} cards, but the deal takes {dealt:,}: "
            f"{options.seats} seats × hand_size {options.hand_size} + table_cards "
            f"{options.table_cards}."
        )
    return replace(variant, components={**variant.components, "deck": list(deck.values())})
