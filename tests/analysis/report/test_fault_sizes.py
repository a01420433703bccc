"""A fault's size follows how much of the game it touches."""

from types import SimpleNamespace

import pytest

import assay
from analysis.report.faults import Measurement, Trend
from analysis.report.sections.card_table import MUST_HAVE_CARDS
from analysis.report.sections.versions import Version
from analysis.stats.estimates import Estimate
from tests.helpers.reports import fair_casino

DECK = "O,60,1 H,24,2 C,14,4 Na,12,5 Ca,12,5 Fe,12,6 S,10,6 Cl,8,60 Ne,6,9"


def reading_of(fault, settings, games=1000):
    review = assay.run("casino", set=settings, players="greedy", games=games, log_moves=0)._review
    return next(each.measurement for each in review.findings if each.fault.id == fault)


def test_more_copies_of_a_dead_card_are_a_larger_fault(folder):
    (folder / "deck.csv").write_text("\n".join(["element,count,value", *DECK.split()]))
    copies = (6, 70, 1)
    for count in copies:
        assay.run(
            "casino",
            set={"deck": "deck.csv", "count.Ne": count},
            players="greedy",
            games=1000,
            log_moves=0,
        )
    _, *later = assay.compare(1, 2, 3).to_dict()["versions"]
    more, fewer = ({f["id"]: f for f in each["findings"]}["dead_cards"] for each in later)
    assert (more["result"], fewer["result"]) == ("worse", "better")
    # Ne is 5 times past its limit, and a tenth of the deck counts in full.
    sizes = [1 + 4 * count / (152 + count) / 0.1 for count in copies]
    assert [more["before"], more["after"], fewer["after"]] == pytest.approx(sizes)
    assert "worsens “dead cards”" in assay.compare(1, 2)._review.headline


def test_dead_cards_add_up_whatever_their_names(folder):
    one = reading_of("dead_cards", fair_casino("Ne"))
    shared = reading_of("dead_cards", fair_casino("Ne", "Ar", **{"count.Ne": 4, "count.Ar": 12}))
    both = reading_of("dead_cards", fair_casino("Ne", "Ar"))
    assert shared.severity == pytest.approx(one.severity)
    assert (shared.trend_from(one), both.trend_from(one)) == (Trend.SAME, Trend.WORSE)


def test_swingy_cards_add_up_by_how_often_they_are_dealt(folder):
    settings = fair_casino(**{"value.K": 90, "count.K": 4, "value.Li": 90, "count.Li": 8})
    reading = reading_of("swingy_cards", settings, games=5000)
    assert {"K", "Li"} <= set(reading.at_fault)
    worth, copies = reading.arm.figures.card_worth, {"K": 4, "Li": 8}
    excesses = [
        (abs(worth[card].value) / 0.05 - 1) * copies.get(card, 16) / 108 / 0.1
        for card in reading.at_fault
    ]
    assert reading.severity == pytest.approx(1 + sum(excesses), rel=0.03)


def test_each_substance_that_dominates_adds_to_the_fault(folder):
    results = assay.run(
        "casino", players="greedy", games=500, log_moves=0, thresholds={"top_substance": 0.025}
    )
    (finding,) = [f for f in results.to_dict()["findings"] if f["id"] == "top_substance"]
    query = "SELECT substance, points / sum(points) OVER () FROM substances"
    shares = dict(results.sql(query).rows())
    assert len(finding["subjects"]) > 1
    excesses = [shares[formula] / 0.025 - 1 for formula in finding["subjects"]]
    assert finding["severity"] == pytest.approx(1 + sum(excesses))


def version_with(**cards):
    """A version whose one fault has these cards, each with a severity and its half-width."""
    figures = SimpleNamespace(arm=SimpleNamespace(trainings=4))
    parts = {card: Estimate(x, x - reach, x + reach) for card, (x, reach) in cards.items()}
    measured = Measurement(MUST_HAVE_CARDS, SimpleNamespace(figures=figures, named=str), parts)
    return Version("", [], {MUST_HAVE_CARDS.id: [measured]})


@pytest.mark.parametrize(
    ("star", "moon", "said"),
    [
        ((0.4, 0.3), (1.4, 1), "eases “must-have cards” for Star (Moon has it now), and no other"),
        ((0.4, 0.3), (0.5, 0.3), "eases “must-have cards” for Star (Moon has it now), but spreads"),
        ((0.9, 1.5), (1.4, 1), ""),
    ],
)
def test_a_fault_that_surely_leaves_one_card_is_told_by_the_card(star, moon, said):
    before = version_with(Star=(2.4, 0.5), Moon=moon)
    effects = version_with(Star=star, Moon=(2.8, 0.5)).effects(before)
    assert effects[: len(said) or None] == said
