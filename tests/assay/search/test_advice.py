"""Advice has a direction, an amount and a test: planted faults, a control, and side effects."""

import json
import re
import shlex
import time
from contextlib import nullcontext

import pytest

import assay
from assay.runner.training import TrainingPlan
from assay.search.advice import changes, search
from assay.search.advice.budget import PROOF, affordable_share
from assay.search.advice.trials import Trials
from sim.errors import RuleError
from sim.games import find_game
from tests.helpers.house_rules import written
from tests.helpers.learners import TEST_GAMES
from tests.helpers.own_games import toy
from tests.helpers.reports import fair_casino
from tests.helpers.strategies import table

pytestmark = pytest.mark.slow


def faultless(*extra_cards, **changes):
    return fair_casino(*extra_cards, hand_size=3, table_cards=2, **changes)


def faults(results):
    return [finding["id"] for finding in results.to_dict()["findings"]]


def best_for(fault, advised):
    return next(each for each in advised.advice if each["finding"] == fault)


@pytest.mark.parametrize(
    ("extra", "planted", "fault", "culprit"),
    [
        (["Ne"], {}, "dead_cards", "count.Ne"),
        ([], {"value.K": 60}, "swingy_cards", "value.K"),
        ([], {"head_start": [0, 25]}, "seat_bias", "head_start"),
    ],
)
def test_a_planted_fault_gets_advice_that_removes_it_on_other_deals(
    cli, extra, planted, fault, culprit
):
    assert fault in faults(
        assay.run("casino", set=faultless(*extra, **planted), players="greedy", games=20_000)
    )
    advice = next(
        a for a in json.loads(cli("advise", "--json").stdout)["advice"] if a["finding"] == fault
    )
    assert (next(iter(advice["set"])), advice["result"], advice["side_effects"]) == (
        culprit,
        "fixes",
        [],
    )
    assert advice["after"] < 1 < advice["before"]
    cli(*shlex.split(advice["command"])[1:], "--seed", 77, "--games", 100_000, "--no-report")
    assert fault not in faults(assay.load())


def test_a_fair_game_gets_no_advice(cli):
    assert not faults(assay.run("casino", set=faultless(), players="greedy", games=20_000))
    assert json.loads(cli("advise", "--json").stdout)["advice"] == []
    assert "nothing to advise" in cli("advise").stdout


def test_too_few_games_for_a_finding_are_no_all_clear(folder):
    assay.run("casino", players="greedy", games=150, log_moves=0)
    text = assay.advise().as_text()
    assert text.startswith("Run 1 has no finding, so there is nothing to advise.")
    assert "Not measured in only 150 games: “dead cards”" in text


def test_the_budget_is_counted_in_decisions(folder):
    def share(player, decisions):
        return affordable_share(table("casino", [player]).job, decisions)

    (folder / "plain.py").write_text(
        "def choose(view, moves, params, rng):\n    import os\n    return 0"
    )
    assert [share("greedy", n) for n in (20, 48, 192, 5000)] == [1, 1, 1 / 4, 1 / 20]
    assert share(folder / "plain.py", 32) == share("ismcts[simulations=14]", 32) == 1 / 10
    with pytest.raises(assay.InputError, match=r"20,020 decisions.*--players trained"):
        share("ismcts", 20)


def test_a_cure_that_causes_another_fault_says_so(folder, monkeypatch):
    assay.run("uranium", set={"seats": 4}, players="greedy", games=5000)
    advised = assay.advise()
    (cure,) = [each for each in advised.advice if each["set"] == {"finish_round": True}]
    assert cure["finding"] == "seat_bias"
    assert [(e["finding"], e["result"]) for e in cure["side_effects"]] == [("many_draws", "causes")]
    assert "but causes “many draws”" in cure["text"]
    # It is kept with the run, and no other lever is named as a cure.
    assert cure["text"] in assay.load().report().read_text(encoding="utf-8")
    assert cure["text"] in assay.load().verdict
    # A slower computer with fewer cores gives the same advice, from as many games.
    for clock in (time.process_time, time.perf_counter):
        monkeypatch.setattr(time, clock.__name__, lambda clock=clock: 30 * clock())
    assert cure["games"] == PROOF.games
    assert assay.advise(threads=1).to_dict() == advised.to_dict()


def test_the_default_deck_gets_the_amount_and_direction_that_work(folder):
    assay.run("casino", players="greedy", games=20_000)
    assert "assay advise 1" in assay.load().report().read_text(encoding="utf-8")
    advised = assay.advise()
    cure = best_for("dead_cards", advised)
    assert cure["result"] == "fixes"
    assert re.search(r"Al then ends up in a trick 2\d.*, not 17", cure["text"])
    for each in advised.advice:
        deck = find_game("casino").variant(each["set"]).components["deck"]
        assert sum(card["count"] for card in deck) == 256


def test_when_nothing_helps_it_says_so_and_offers_tune(cli):
    cli("run", toy(play="USUAL\ngame.scores[0] += 100"), "--players", "greedy", "--games", 2000)
    printed = " ".join(cli("advise").stdout.split())
    assert "Seat bias. No single change that was tried surely helps. `assay tune`" in printed


def test_a_game_with_nothing_to_change_says_so(folder, monkeypatch):
    monkeypatch.setattr(changes, "option_adjustments", lambda *_: [])
    assay.run(
        "casino", set=faultless(head_start=[0, 30]), players="greedy", games=2000, log_moves=0
    )
    advised = assay.advise()
    assert advised.to_dict()["changes_tried"] == 0
    assert "- Seat bias. Assay found no option or card number" in advised.as_text()


def test_a_house_rules_parameter_is_tried(folder):
    rule = written(
        """
        PARAMS = {"gift": 0}
        def after_deal(game, params):
            game.give_points(0, params["gift"])
        """
    )
    assay.run(
        "casino", set=faultless(house_rules=rule, **{"rule.gift": 30}), players="greedy", games=5000
    )
    assert best_for("seat_bias", assay.advise())["set"] == {"rule.gift": 0}


def test_a_card_of_ones_own_game_is_changed_in_its_spreadsheet(folder):
    (folder / "toy.csv").write_text(
        "name,rank,weight,suit,count\n"
        + "".join(f"c{n},5,1,red,4\n" for n in range(12))
        + "High,50,1,red,2\n"
    )
    game = toy(play="USUAL\ngame.scores[game.seat] += game.roll(6)")
    assay.run(game, players="greedy", games=20_000)
    cure = best_for("swingy_cards", assay.advise())
    assert cure["result"] == "fixes"
    assert next(iter(cure["set"])).startswith("cell.High.")


def test_trained_players_learn_a_change_before_it_is_confirmed(folder, monkeypatch):
    settings = faultless(head_start=[0, 30])
    assay.run("casino", set=settings, players="trained[effort=0.05]", games=2000)
    taught, trained_changes = [], TrainingPlan.trained_changes

    def noted(plan, changes, watch):
        taught.extend(changed for _, changed in changes)
        return trained_changes(plan, changes, watch=watch)

    monkeypatch.setattr(TrainingPlan, "trained_changes", noted)
    cure = best_for("seat_bias", assay.advise())
    assert cure["after"] < cure["before"] / 2
    assert any(cure["set"].items() <= arm.variant.rules.items() for arm in taught)
    # The unchanged design has the run's own players, who were trained in just that way.
    assert all(arm.variant.rules["head_start"] != [0, 30] for arm in taught)


def test_a_cards_fair_cost_is_found_by_players_who_learn_each_cost(folder):
    """Every card but Star nets 3 points, and so does Star at a cost of 4."""
    rules = (TEST_GAMES / "market.py").read_text().replace("worth=int", "worth=int, cost=int")
    (folder / "market.py").write_text(
        rules.replace("worth[card]", "worth[card] - game.cards.cost[card]")
    )
    (folder / "market.csv").write_text(
        "card,count,worth,cost\nStar,8,7,1\nOak,8,5,2\nElm,8,6,3\nYew,8,9,6\n"
    )
    results = assay.run("market.py", players="trained[effort=0.1]", games=3000, log_moves=0)
    assert "must_have_cards" in faults(results)
    advised = assay.advise(ignore=[each for each in faults(results) if each != "must_have_cards"])
    cure = best_for("must_have_cards", advised)
    assert (cure["set"], cure["result"]) == ({"cell.Star.cost": 4}, "fixes")
    assert re.search(r"Star is then worth −?\d\.\d points .*, not [45]\d", cure["text"])
    assert "In a shorter test of costs, Star was worth" in advised.as_text()


def test_changes_that_do_equally_well_are_given_as_a_tie_on_any_seed(folder):
    for seed in (1, 2):
        assay.run("casino", set=faultless("Ne", "Ar"), players="greedy", games=2000, seed=seed)
        advised = assay.advise(ignore=["swingy_cards", "idle_turns", "seat_bias"])
        named = [each for cure in advised.advice for each in (cure, *cure["ties"])]
        assert {"count.Ne", "count.Ar"} <= {
            k for each in named for k, n in each["set"].items() if not n
        }


def test_a_study_limits_the_advice_and_the_bar_has_a_total(folder, monkeypatch):
    faultless()
    (folder / "study.toml").write_text(
        """game = "casino"
        [set]
        deck = "deck.csv"
        substances = "salts.csv"
        cards_per_turn = "any"
        finish_round = true
        hand_size = 3
        table_cards = 2
        head_start = [0, 30]
        [change]
        head_start = [20, 30, 40]
        """
    )
    shown = []
    monkeypatch.setattr(
        search, "steps_progress", lambda *_: nullcontext(lambda *step: shown.append(step))
    )
    assay.run("study.toml", players="greedy", games=2000, log_moves=0)
    # Level scores bring draws, for which the advice would rather leave some bias.
    cure = best_for("seat_bias", assay.advise(ignore="many_draws"))
    assert cure["set"] == {"head_start": [30, 30]}
    assert re.search(r"then wins 5\d(\.\d)?% of games, not [6-9]\d", cure["text"])
    assert shown == sorted(shown)
    assert {total for _, total in shown} == {100}


DESIGNS = [
    {},
    {"cards_per_turn": "any"},
    {"deck": "crust"},
    {"deck": "flat"},
    {"substances": "school"},
    {"hand_size": 4},
    {"hand_size": 9},
    {"seats": 4},
    {"min_atoms": 1},
    {"min_table_cards": 1, "cards_per_turn": "any"},
    {"upgrade_steals": True},
    {"target": 40},
    {"value.Ca": 40},
    {"count.Al": 6, "substances": "school"},
]


def test_findings_tell_designs_apart(folder):
    found = [
        faults(assay.run("casino", set=each, players="greedy", games=20_000, log_moves=0))
        for each in DESIGNS
    ]
    firsts = [each[0] for each in found]
    assert max(map(firsts.count, firsts)) <= len(DESIGNS) / 2
    assert "unused_substances" not in firsts
    assert not set.intersection(*map(set, found))


def test_a_change_whose_proof_fails_with_an_error_is_named(folder, monkeypatch):
    def play(self, settings, stage, watch):
        if settings and stage is PROOF:
            raise RuleError("The pile is empty.")
        return usual(self, settings, stage, watch)

    usual = Trials._play
    monkeypatch.setattr(Trials, "_play", play)
    assay.run("casino", set=faultless("Ne"), players="greedy", games=2000, log_moves=0)
    advised = assay.advise(ignore=["swingy_cards", "idle_turns", "seat_bias"])
    assert not advised.advice
    assert re.search("“Take Ne out.* could not be tested: The pile is empty.", advised.as_text())
