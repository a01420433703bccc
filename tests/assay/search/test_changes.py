"""The changes that advice may try, and what counts as a smaller fault. No games are played."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from analysis.games.casino.abundance import crust_shares
from analysis.games.kit.columns import is_category
from analysis.report.faults import SWINGY_CARDS, Measurement
from analysis.stats.estimates import Estimate
from assay.design.designs import Design
from assay.design.plans import plan_study
from assay.design.studies import open_study
from assay.search.advice.changes import AllowedChanges, key_of
from sim.games import find_game
from tests.helpers.own_games import EXAMPLES

pytestmark = pytest.mark.usefixtures("folder")


def changes_of(game, subjects, lines=""):
    """Each change that advice may try, with the variant that it gives."""
    Path("study.toml").write_text(f"game = '{game}'\nplayers = 'greedy'\n{lines}")
    plan = plan_study(open_study("study.toml"))
    design = Design.of(plan.arms[0])
    directions = AllowedChanges(plan.arms[0], design, plan.settings).directions(subjects)
    return {change: design.variant_with(change.settings) for each in directions for change in each}


def action_like(start, changes):
    return next(each for each in changes if each.action.startswith(start))


def test_casino_keeps_its_256_cards_and_its_order_of_abundance():
    changes = changes_of("casino", ["N", "Al", "NaH"])
    for variant in changes.values():
        deck = sorted(variant.components["deck"], key=lambda c: -crust_shares()[c["element"]])
        counts, values = ([card[column] for card in deck] for column in ("count", "value"))
        assert (sum(counts), counts, values) == (256, sorted(counts)[::-1], sorted(values))
    assert action_like("Cut Al from 24 to 16", changes).action.endswith("to keep the deck's size")
    assert "to keep the deck's order" in action_like("Lower the value of N", changes).action
    flatter, steeper = (
        [card["value"] for card in changes[action_like(verb, changes)].components["deck"]]
        for verb in ("Flatten the scale of card values", "Steepen the scale of card values")
    )
    assert max(flatter) < 24 < max(steeper)


def test_keep_can_free_the_deck():
    changes = changes_of("casino", ["Al"], "[keep]\ndeck_size = false\nabundance_order = false")
    assert action_like("Cut Al from 24 to 4", changes).settings == {"count.Al": 4}


def test_only_what_change_lists_is_changed_and_only_within_its_ranges():
    lines = "[change]\nhand_size = [5, 6, 7]\ncount.Al = '20:24'\ncount.O = '74:77'"
    allowed = [{"count.Al": 24 - n, "count.O": 74 + n} for n in (1, 2, 3)]
    allowed += [{"hand_size": 5}, {"hand_size": 7}]
    tried = {each.key for each in changes_of("casino", ["Al", "N"], lines)}
    assert tried == set(map(key_of, allowed))


def test_a_column_of_ones_own_sheet_can_be_limited():
    changes = changes_of(EXAMPLES["deck_builder"], ["Scribe"], "[change]\ncell.cost = '0:8'")
    assert action_like("Raise the cost of Scribe", changes)
    for each in changes:
        assert all(key.endswith(".cost") and 0 <= n <= 8 for key, n in each.settings.items())


def test_whist_keeps_its_suits_and_pays_for_a_card_with_another_of_its_suit():
    changes = changes_of(EXAMPLES["whist"], ["AS"])
    assert action_like("Lower the rank of AS", changes)
    for variant in changes.values():
        cards = variant.components["cards"]
        suits = [card["suit"] for card in cards for _ in range(card.get("count", 1))]
        assert sorted(suits) == sorted([0, 1, 2, 3] * (len(cards) // 4))


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("game.cards.hue[a] == game.cards.hue[b]", True),
        ("game.stacks[game.cards.hue[a]]", True),
        ("own = game.cards.hue[a]; own != game.led", True),
        ("own = game.cards.hue[a]; own == game.led or own > 3", False),
        ("game.cards.hue[a] == 0", False),
        ("game.draw(game.cards.hue[a])", False),
    ],
)
def test_a_category_is_known_by_how_the_rules_use_it(use, expected):
    variant = find_game(EXAMPLES["whist"]).variant({})
    file = replace(variant.game.file, source=f"def play(game, a, b):\n    {use}")
    assert is_category(replace(variant, game=replace(variant.game, file=file)), "hue") is expected


def measured(**cards):
    """A fault of some cards, each with its severity, the reach of its interval, and its weight."""
    weights = {card: Estimate(weight, weight, weight) for card, (*_, weight) in cards.items()}
    parts = {card: Estimate(x, x - reach, x + reach) for card, (x, reach, _) in cards.items()}
    arm = SimpleNamespace(figures=SimpleNamespace(arm=SimpleNamespace(trainings=1)))
    return Measurement(replace(SWINGY_CARDS, weight=lambda _, card: weights[card]), arm, parts)


def test_a_fault_that_moves_to_an_unsure_card_is_no_smaller():
    before, after = measured(A=(3, 0.1, 1), B=(1, 0.1, 1)), measured(A=(1.2, 0.1, 1), B=(3, 2.5, 1))
    assert after.severity < before.severity
    assert after.size > before.size


def test_a_card_that_gets_milder_and_commoner_is_met_more():
    before, after = measured(A=(2, 0.1, 0.5)), measured(A=(1.3, 0.1, 1))
    assert after.size < before.size
    assert after.exposure(before) > before.exposure(after)


def test_to_take_out_a_card_is_drastic_only_if_it_can_be_used():
    Path("deck.csv").write_text("element,count,value\nO,40,1\nH,20,2\nNa,10,5\nNe,10,9\n")
    changes = changes_of("casino", ["Ne", "Na"], "[set]\ndeck = 'deck.csv'")
    cut, useless, useful = (action_like(s, changes) for s in ("Cut Ne", "Take Ne", "Take Na"))
    assert useless.cost < cut.cost < useful.cost
