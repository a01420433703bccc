"""Which changes a proof accepts, and which cost is called fair. The figures are made up."""

from dataclasses import dataclass, replace
from statistics import fmean
from types import SimpleNamespace

import pytest

from analysis.report.faults import SWINGY_CARDS, Measurement
from analysis.report.sections.card_table import MUST_HAVE_CARDS
from analysis.stats.estimates import Estimate
from assay.search.advice import fair_costs, proof, search
from assay.search.advice.changes import Change

ARM = SimpleNamespace(figures=SimpleNamespace(arm=SimpleNamespace(trainings=4, variant=None)))


@dataclass
class Trial:
    """For each card, the severity that each of four players gives. No card is unwanted."""

    cards: dict
    overlooked_cards = frozenset()

    def measure(self, fault):
        if fault.id == "unwanted_cards":
            return Measurement(fault, ARM, {})
        parts = {card: Estimate(fmean(x), min(x), max(x)) for card, x in self.cards.items()}
        return Measurement(replace(fault, weight=MUST_HAVE_CARDS.weight), ARM, parts)

    def size(self, fault):
        return self.measure(fault).size

    @property
    def folds(self):
        return [Trial({c: x[:n] + x[n + 1 :] for c, x in self.cards.items()}) for n in range(4)]


def steady(severity):
    return [severity + each for each in (-0.03, 0.01, 0.03, -0.01)]


BEFORE = Trial({"A": steady(3), "B": steady(0.5)})
UNSURE = [0.2, 0.4, 5, 6]


@pytest.mark.parametrize(
    ("a", "b", "fault", "helps"),
    [
        (steady(0.5), steady(0.5), MUST_HAVE_CARDS, True),
        (steady(0.5), steady(3), MUST_HAVE_CARDS, False),  # the fault has moved
        (steady(0.5), UNSURE, MUST_HAVE_CARDS, True),  # only some players need B
        (steady(0.5), UNSURE, SWINGY_CARDS, False),
        ([0.1, 0.2, 3, 3.2], steady(0.5), MUST_HAVE_CARDS, False),  # half of them still need A
    ],
)
def test_one_card_must_surely_improve_and_the_others_not_undo_it(a, b, fault, helps):
    assert proof._helps_part("A", fault, BEFORE, Trial({"A": a, "B": b})) is helps


@pytest.mark.parametrize(
    ("at_4", "fair"), [(steady(0.5), 4), ([0.2, 0.5, 1.7, 1.8], 4), ([0.3, 0.6, 2, 2.3], 5)]
)
def test_of_costs_that_tie_the_nearest_is_fair(monkeypatch, at_4, fair):
    severities = {3: steady(2.2), 4: at_4, 5: steady(0.4), 6: steady(0.1), 7: steady(0)}
    changes = {cost: Change({"cost": cost}, "", 0) for cost in severities}
    monkeypatch.setattr(fair_costs._CostSearch, "_changes", lambda *_: changes)
    trials = SimpleNamespace(get=lambda settings, *_: Trial({"A": severities[settings["cost"]]}))
    finding = replace(BEFORE.measure(MUST_HAVE_CARDS), fault=MUST_HAVE_CARDS)
    search = fair_costs._CostSearch(finding, "A", None, trials)
    assert search.fair_cost(lambda *_: None) == fair


def test_a_card_that_players_have_yet_to_value_may_become_a_must_have():
    before, after = Trial({"A": steady(0.2)}), Trial({"A": steady(0.2)})
    assert not proof._may_grow(MUST_HAVE_CARDS, before, after)
    after.overlooked_cards = {"A"}
    assert proof._may_grow(MUST_HAVE_CARDS, before, after)


def test_a_side_effect_names_the_part_that_players_meet_more_of():
    def measured(**parts):
        weights = {name: Estimate(weight) for name, (_, weight) in parts.items()}
        fault = replace(SWINGY_CARDS, weight=lambda _, name: weights[name])
        return Measurement(fault, ARM, {name: Estimate(x, x, x) for name, (x, _) in parts.items()})

    was, now = measured(A=(2, 1), B=(1.5, 1)), measured(A=(3, 0.2), B=(1.6, 2))
    assert proof._most_harmed(was, now) == "B"


def test_the_must_have_that_is_worth_most_for_its_cost_is_priced_first(monkeypatch):
    monkeypatch.setattr(fair_costs, "costs_of", lambda _: {"Dear": 5, "Cheap": 2})
    finding = Trial({"Dear": steady(2.2), "Cheap": steady(1.6)}).measure(MUST_HAVE_CARDS)
    assert fair_costs._furthest_out_of_line(replace(finding, fault=MUST_HAVE_CARDS)) == "Cheap"


def test_a_must_have_is_mended_before_the_cards_that_it_outshines():
    def order(**severities):
        remedies = [
            SimpleNamespace(
                finding=fault, result="eases", before=4, after=after, benefits=[], side_effects=[]
            )
            for fault, after in severities.items()
        ]
        return [each.finding for each in search.in_order(remedies)]

    assert order(seat_bias=3, unwanted_cards=1.5) == ["unwanted_cards", "seat_bias"]
    assert order(unwanted_cards=1.5, must_have_cards=3) == ["must_have_cards", "unwanted_cards"]


def test_a_card_that_is_milder_but_commoner_is_told_as_commoner():
    def measured(severity, weight):
        fault = replace(SWINGY_CARDS, weight=lambda arm, card: Estimate(weight, weight, weight))
        part = Estimate(severity, severity - 0.1, severity + 0.1)
        return Measurement(fault, SimpleNamespace(named=str), {"S": part})

    said = proof._say_harm(measured(3.4, 0.2), measured(3.2, 0.7))
    assert said == "Players then meet S more often."
