"""Compares the deck's counts and values with how common its elements are in the Earth's crust."""

import csv
from collections.abc import Sequence
from functools import cache
from itertools import combinations

from analysis.games.casino.arms import CasinoArm
from analysis.report.exhibits import DataSeries, LineChart
from analysis.stats.estimates import percent
from sim.model.components import data_folder


@cache
def crust_shares() -> dict[str, float]:
    """Each element's share of the crust's atoms, commonest first."""
    text = (data_folder() / "casino/abundance.csv").read_text(encoding="utf-8")
    return {row["symbol"]: float(row["atom_share"]) for row in csv.DictReader(text.splitlines())}


def deck_shares(arm: CasinoArm) -> dict[str, float]:
    size = sum(count for count, _ in arm.cards.values())
    return {element: count / size for element, (count, _) in arm.cards.items()}


def different_decks(arms: Sequence[CasinoArm]) -> Sequence[CasinoArm]:
    """The arms whose decks need describing: only the first, if all have the same deck."""
    return arms[:1] if all(arm.cards == arms[0].cards for arm in arms) else arms


def abundance_sentences(arms: Sequence[CasinoArm]) -> list[str]:
    decks = different_decks(arms)
    clauses = {arm: clause for arm in decks if (clause := _against_nature(arm))}
    if len(decks) == 1:
        return [f"In this deck, {clause}" for clause in clauses.values()]
    return [arm.says(clause) for arm, clause in clauses.items()]


def _against_nature(arm: CasinoArm) -> str:
    """A clause on where the deck departs most from the crust, or "" for too few elements."""
    crust, deck = crust_shares(), deck_shares(arm)
    known = [element for element in crust if element in deck]
    if len(known) < 2:
        return ""
    commonest, most_boosted = known[0], max(known[1:], key=lambda e: deck[e] / crust[e])
    value = {element: arm.cards[element][1] for element in known}
    out_of_order = [(a, b) for a, b in combinations(known, 2) if value[a] > value[b]]
    order = "No element is worth more than a rarer one."
    if out_of_order:
        common, rare = max(out_of_order, key=lambda pair: value[pair[0]] - value[pair[1]])
        order = (
            f"Values do not always follow rarity: {common} is worth {value[common]}, and the "
            f"rarer {rare} only {value[rare]}."
        )
    times = deck[most_boosted] / crust[most_boosted]
    decimals = 1 if times < 10 else 0
    return (
        f"{commonest} is {percent(deck[commonest])} of the cards and {percent(crust[commonest])} "
        f"of the atoms in the Earth's crust, while {most_boosted} is {times:,.{decimals}f} times "
        f"as common as in nature. {order}"
    )


def abundance_charts(arms: Sequence[CasinoArm]) -> list[LineChart]:
    crust, decks = crust_shares(), different_decks(arms)
    elements = [element for element in crust if any(element in arm.cards for arm in decks)]
    if len(elements) < 2:
        return []

    def line(arm: CasinoArm, by_element: dict[str, float]) -> DataSeries:
        values = [by_element.get(element) for element in elements]
        return arm.series(values) if len(decks) > 1 else DataSeries("The deck", values, 0)

    return [
        LineChart(
            id="abundance",
            title="Share of the deck, against nature",
            note="Each line of the grid is ten times the one below.",
            x=elements,
            series=[
                DataSeries("The Earth's crust", [crust[element] for element in elements]),
                *(line(arm, deck_shares(arm)) for arm in decks),
            ],
            x_axis="From commonest to rarest in nature",
            unit="share",
            log_y=True,
            small=True,
        ),
        LineChart(
            id="values",
            title="Value of a card",
            note="A line that only rises means that rarer elements pay more.",
            x=elements,
            series=[line(arm, {e: value for e, (_, value) in arm.cards.items()}) for arm in decks],
            x_axis="From commonest to rarest in nature",
            axis="Points",
            small=True,
        ),
    ]
