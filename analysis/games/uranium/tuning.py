"""Uranium for `assay tune`: the piles' numbers, and the page for table testers."""

from analysis.games import CardNumbers, Tuning
from analysis.report.exhibits import Handout, Table
from sim.games.uranium.options import SIDES, UraniumOptions
from sim.model.game import Variant
from sim.words import counted, listing


def card_numbers(variant: Variant) -> list[CardNumbers]:
    return [
        CardNumbers(
            side,
            f"{side.removesuffix('s').capitalize()} cards, by value",
            {str(row["value"]): row[side] for row in variant.components["deck"]},
            is_count=True,
        )
        for side in SIDES
    ]


def handout(variant: Variant) -> Handout:
    options = variant.options
    rules = {"Set-up": _set_up(options), "A turn": _turn(options), "The end": _end(options)}
    return Handout(rules, [_deck_list(variant), _hints(variant)])


def _set_up(options: UraniumOptions) -> list[str]:
    return [
        f"Shuffle the two piles apart. Deal each player {options.hand_size} cards from each.",
        f"Each player has {counted(options.pawns, 'pawn')} and no star. Draw lots for who starts.",
    ]


def _turn(options: UraniumOptions) -> list[str]:
    most = options.stars_per_side
    swap = "Or, on any turn," if options.swap == "always" else "Only if you can build nothing,"
    return [
        "Build an atom: make its protons exactly from your proton cards, and its neutrons from "
        f"your neutron cards. Cards are added{' or subtracted' * options.subtraction}.",
        "A star that you hold multiplies a card or a group of cards, but never another star's "
        "group. One star cannot serve both protons and neutrons."
        + ("" if most == "any" else f" One sum may use {counted(int(most), 'star')} at most."),
        "The atom's cell must be free. Put a pawn on it for good, and take the star that the hint "
        "table shows. You keep your stars, also when you use them.",
        f"{swap} swap one or more cards instead.",
        "Put the cards laid or swapped under their piles, lowest first, and draw as many.",
    ]


def _end(options: UraniumOptions) -> list[str]:
    goal = f"The goal is {options.goal}, which needs no pawn and takes no cell."
    if not options.finish_round:
        return [goal, "The first to build it wins at once."]
    tie = "they draw"
    if options.tie_break == "fewest_protons":
        tie = "the one whose atoms add up to the fewest protons wins; if that is equal, they draw"
    return [
        goal,
        "Once it is built, play on to the end of the round, so that all have had as many turns.",
        f"Its builder wins. If several have built it, {tie}.",
    ]


def _deck_list(variant: Variant) -> Table:
    deck = variant.components["deck"]
    sizes = (counted(sum(row[side] for row in deck), f"{side[:-1]} card") for side in SIDES)
    return Table(
        id="deck",
        title=f"The piles: {listing(sizes)}",
        columns=["Value", "Proton cards", "Neutron cards"],
        rows=[[row["value"], row["protons"], row["neutrons"]] for row in deck],
    )


def _hints(variant: Variant) -> Table:
    stars = variant.options.stars_by_period
    return Table(
        id="hints",
        title="Hint table: every atom of the board",
        columns=["Atom", "Protons", "Neutrons", "Star"],
        rows=[
            [atom["element"], atom["protons"], atom["neutrons"], f"×{stars[atom['period'] - 1]}"]
            for atom in variant.components["board"]
        ],
    )


TUNING = Tuning(handout, stuck_metric="stuck_rate", card_numbers=card_numbers)
