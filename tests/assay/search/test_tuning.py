import csv
import json
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import assay
from analysis.games.casino.abundance import crust_shares
from analysis.stats.estimates import Estimate
from assay.design.grids import LineUp
from assay.design.limits import Constraints
from assay.search.tuning import tune
from assay.search.tuning.folder import SearchFolder, own_folder
from assay.search.tuning.goals import Goal, Verdict
from assay.search.tuning.search import find_design
from assay.search.tuning.spec import open_spec
from sim.model.knowledge import read_knowledge, rules_digest
from tests.training_limits import briefly

pytestmark = pytest.mark.usefixtures("brief_training")

SMALL = "check_games = 8000\nstronger_games = 200\nfit_effort = 0.001\n"
TITLE = "<script>alert(1)</script> [bold]"

# Calcium is priced ten times too high, and the first seat starts 30 points ahead. Both cut the
# game from 17 turns to 10, so the default guard on length would bar the repair.
PLANTED = f"""
game = "casino"
players = "greedy,greedy"
title = "{TITLE}"
games = 1000
trials = 60
{SMALL}
[set]
value.Ca = 50
head_start = [30, 0]
[goals]
seat_wins = {{ within = "3%" }}
top_substance_share = {{ max = "10%" }}
[guards]
turns = {{ min = 9, max = 20 }}
[change]
value.Ca = "1:50"
head_start = "0:30:5"
max_turns = [4000, 5000]
[keep]
abundance_order = false
"""

# Only much longer games would show so many substances.
IMPOSSIBLE = f"""
game = "casino"
players = "greedy,greedy"
games = 400
{SMALL}
[goals]
distinct_substances = {{ min = 60 }}
[change]
target = [100, 120, 400]
"""

PILES = f"""
game = "uranium"
players = "greedy,greedy,greedy,greedy"
games = 400
trials = 36
{SMALL}
[goals]
seat_wins = {{ within = "5%" }}
[change]
finish_round = [false, true]
tie_break = ["draw", "fewest_protons"]
protons = "5:15"
"""


def written(folder, text):
    (folder / "goals.toml").write_text(text, encoding="utf-8")
    return folder / "goals.toml"


def search(folder, text, output="out", threads=None):
    spec = open_spec(written(folder, text))
    found = find_design(spec, SearchFolder(folder / output, spec.fingerprint), threads)
    return spec.space.settings(found.candidate)


@pytest.fixture(scope="module")
def repaired(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    with briefly():
        return tune(written(folder, PLANTED), output=folder / "out")


@pytest.mark.slow
def test_an_overpriced_card_and_a_seat_bias_are_repaired(repaired):
    own = [check for check in repaired.goals if not check.is_stronger]
    assert [check.goal.verdict(check.before) for check in own] == [Verdict.UNMET] * 2
    assert [check.verdict for check in own] == [Verdict.MET] * 2
    assert repaired.settings["value.Ca"] < 30
    assert {check.verdict for check in repaired.guards if not check.is_stronger} == {Verdict.MET}


@pytest.mark.slow
def test_poor_designs_get_only_a_glance(repaired):
    journal = (repaired.folder / "trials.jsonl").read_text()
    assert journal.count('"glance"') > 2 * journal.count('"full"') > 0


@pytest.mark.slow
def test_a_change_that_does_nothing_is_taken_back(repaired):
    assert repaired.settings.keys() == {"value.Ca", "head_start"}


@pytest.mark.slow
def test_the_study_runs_as_it_is_and_the_repair_holds_on_yet_other_deals(repaired, folder):
    run = assay.run(repaired.folder / "study.toml", players="greedy", games=8000, seed=99)
    before, after = run.to_dict()["arms"]
    assert before["seat_wins"][0]["low"] > 0.6
    assert after["seat_wins"][0]["mean"] == pytest.approx(0.5, abs=0.03)
    assert after["metrics"]["top_substance_share"]["high"] < 0.1
    assert after["rules"]["deck"] == str(repaired.folder / "deck.csv")
    assert after["rules"]["value"] == {}


@pytest.mark.slow
def test_the_check_has_fresh_deals_and_a_player_trained_for_each_design(repaired):
    database = repaired.folder / "assay.duckdb"
    assert assay.sql("SELECT seed FROM runs", db=database).item() != repaired.spec.file.seed
    (tuned,) = {check.arm for check in repaired.goals if check.is_stronger}
    learned = read_knowledge(tuned.strategies[0].on_deal(0).knowledge)
    assert learned.rules_digest == rules_digest(tuned.variant, {})
    assert learned.rules_digest != rules_digest(repaired.spec.variant({}), {})


@pytest.mark.slow
def test_the_pages_show_the_tuned_design_and_keep_text_as_text(repaired, open_page):
    with open_page(repaired.folder / "report.html") as page:
        assert page.inner_text("h1") == TITLE
        assert "2 of 2 goals are met" in page.inner_text(".headline")
    with open_page(repaired.folder / "table-test.html") as page:
        value = repaired.settings["value.Ca"]
        assert f"Ca\t14\t{value}\n" in page.inner_text("#deck")
        # Calcium, oxygen's 1, and the bonus for the second atom.
        assert f"CaO\tcalcium oxide\t{value + 2}\t" in page.inner_text("#hints")


@pytest.mark.slow
def test_an_impossible_goal_is_unmet_and_the_guard_on_length_holds(cli, folder):
    result = json.loads(cli("tune", written(folder, IMPOSSIBLE), "--json").stdout)
    assert [goal["verdict"] for goal in result["goals"]] == ["unmet", "unmet"]
    assert result["settings"] == {"target": 120}
    (offer,) = result["trade_offs"]
    assert offer["settings"] == {"target": 400}
    assert "turns" in offer["gives_up"]
    assert "is unmet" in (folder / "goals/changes.txt").read_text(encoding="utf-8")

    deck = folder / "goals/deck.csv"
    assert sum(int(row["count"]) for row in csv.DictReader(deck.read_text().splitlines())) == 256
    deck.write_text("my own edit")
    assert "has been edited" in cli("tune", "goals.toml", status=2).stderr
    assert deck.read_text() == "my own edit"


@pytest.mark.slow
def test_goals_can_have_line_ups_of_their_own_with_files_beside_the_goals(folder):
    (folder / "mine").mkdir()
    (folder / "mine/timid.toml").write_text("points = -1")
    goals = f"""
        game = "casino"
        players = "greedy,greedy"
        games = 200
        {SMALL.replace("8000", "600")}
        [goals]
        strategy_wins = {{ min = "80%", players = "greedy,timid.toml" }}
        turns = {{ max = 15, players = "greedy,greedy,greedy" }}
        [change]
        target = [40, 100]
        [guards]
        turns = false
    """
    tuned = tune(written(folder / "mine", goals))
    assert tuned.settings == {"target": 40}
    assert [(check.arm.strategy_names, check.verdict) for check in tuned.goals[:3]] == [
        (["greedy", "timid.toml"], "met"),
        (["greedy"] * 3, "met"),
        (["trained[effort=0.001]", "timid.toml"], "met"),
    ]


def test_a_guard_can_be_moved_or_lifted(folder):
    lifted = IMPOSSIBLE + "[guards]\nturns = false\nno_score_rate = false\n"
    assert search(folder, lifted, "lifted") == {"target": 400}
    assert search(folder, IMPOSSIBLE + "[guards]\nturns = { max = 19 }\n", "moved") == {}


def test_the_guard_on_draws_stops_a_fix_that_ruins_the_game(folder):
    no_tie_break = PILES.replace("tie_break", "# tie_break").replace("protons =", "# protons =")
    assert search(folder, no_tie_break, "guarded") == {}
    unguarded = no_tie_break + "[guards]\ndraw_rate = false\n"
    assert search(folder, unguarded, "unguarded") == {"finish_round": True}


def test_a_design_that_meets_its_goals_is_left_alone(folder):
    assert search(folder, IMPOSSIBLE.replace("min = 60", "min = 2")) == {}


def test_a_resumed_search_equals_an_unbroken_one(folder):
    unbroken = search(folder, PILES, "unbroken")
    assert unbroken == {"finish_round": True, "tie_break": "fewest_protons"}
    journal = (folder / "unbroken/trials.jsonl").read_bytes()
    (folder / "killed").mkdir()
    cut = journal.index(b"\n", len(journal) // 3) + 20  # within a line, as a kill may leave it
    (folder / "killed/trials.jsonl").write_bytes(journal[:cut])
    assert search(folder, "# A comment changes nothing.\n" + PILES, "killed", 1) == unbroken
    assert (folder / "killed/trials.jsonl").read_bytes() == journal


def test_ctrl_c_keeps_the_trials_and_changed_goals_are_refused(cli, folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("assay.search.tuning.search.Search._final", interrupt)
    assert "same command goes on" in cli("tune", written(folder, PILES), status=130).stderr
    journal = (folder / "goals/trials.jsonl").read_text()
    assert '"full"' in journal
    written(folder, PILES.replace("5%", "4%"))
    assert "has changed since" in cli("tune", "goals.toml", status=2).stderr
    assert (folder / "goals/trials.jsonl").read_text() == journal


def test_a_folder_of_other_files_is_refused(cli, folder):
    refusal = cli("tune", written(folder, PILES), "--output", folder, status=2)
    assert "holds other files" in refusal.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("distinct_substances", "distinct_substance", "Did you mean 'distinct_substances'?"),
        ("target =", "targte =", "Did you mean 'target'?"),
        ("[change]", "[changes]", "Did you mean 'change'?"),
        ("min = 60", "mn = 60", "Did you mean 'min'?"),
        ("min = 60", "min = 60, max = 50", "is empty"),
        ("min = 60", "min = nan", "takes a number"),
        ("min = 60", 'min = 60, players = "gredy"', "Did you mean 'greedy'?"),
        ("distinct_substances", "draw_rate", 'such as "49%"'),
        ("[100, 120, 400]", "[100, 0]", "Option target cannot be '0'"),
        ("target = [100, 120, 400]", 'count.Xx = "1:5"', "Unknown card 'count.Xx'"),
        ("target = [100, 120, 400]", 'count = "1:5"', "cannot add up to 256"),
        ("target = [100, 120, 400]", 'value.O = "9:12"', "order of abundance"),
        ("target = [100, 120, 400]", 'seats = "2:4"', "cannot be tuned"),
        ("target = [100, 120, 400]", "", "Say what may change"),
    ],
)
def test_wrong_input_gets_one_message_and_writes_nothing(cli, folder, right, wrong, message):
    goals = written(folder, IMPOSSIBLE.replace(right, wrong))
    (line,) = cli("tune", goals, status=2).stderr.splitlines()
    assert message in line
    assert list(folder.iterdir()) == [goals]


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(21, 29, "met"), (19, 21, "too close to call"), (31, 32, "unmet"), (18, 19, "unmet")],
)
def test_a_verdict_goes_by_the_interval(low, high, verdict):
    goal = Goal("turns", "Turns", "number", LineUp(("greedy",)), 20, 30)
    assert goal.verdict([Estimate(25, 24, 26), Estimate((low + high) / 2, low, high)]) == verdict


@given(
    ends=st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=2), min_size=4, max_size=4),
    wanted=st.lists(st.floats(-10, 100), min_size=4, max_size=4),
    order=st.lists(st.sampled_from("abcd"), unique=True),
    total=st.none() | st.integers(0, 16),
)
def test_constraints_are_kept_whenever_any_deck_keeps_them(ends, wanted, order, total):
    bounds = dict(zip("abcd", map(sorted, ends), strict=True))
    every = (
        dict(zip(bounds, numbers, strict=True))
        for numbers in product(*(range(low, high + 1) for low, high in bounds.values()))
    )
    legal = [
        deck
        for deck in every
        if total in (None, sum(deck.values()))
        and all(deck[a] >= deck[b] for a, b in pairwise(order))
    ]
    constraints = Constraints(bounds, order, total)
    assert constraints.nearest(dict(zip(bounds, wanted, strict=True))) in (legal or [None])
    assert all(constraints.nearest(deck) == deck for deck in legal[:5])


@pytest.fixture(scope="module")
def bundled_casino(request):
    return open_spec(request.config.rootpath / "reports/tune-casino.toml")


@given(numbers=st.lists(st.floats(0, 300), min_size=53, max_size=53))
def test_any_casino_deck_has_256_cards_in_the_order_of_abundance(bundled_casino, numbers):
    space = bundled_casino.space
    design = space.nearest(dict(zip(space.present, numbers, strict=False)))
    cards = bundled_casino.variant(space.settings(design)).components["deck"]
    cards = sorted(cards, key=lambda card: -crust_shares()[card["element"]])
    assert sum(card["count"] for card in cards) == 256
    for common, rare in pairwise(cards):
        assert common["count"] >= rare["count"]
        assert common["value"] <= rare["value"]


def test_a_second_search_in_one_folder_says_why_it_cannot_run(cli, folder):
    (folder / "goals.toml").write_text(IMPOSSIBLE)
    with own_folder(folder / "goals", open_spec("goals.toml").fingerprint):
        assert "Another search is at work in goals" in cli("tune", "goals.toml", status=2).stderr


DEAD_CARD = f"""
game = "casino"
players = "greedy,greedy"
games = 1000
trials = 24
{SMALL}
[goals]
dead_cards = {{ max = 0.85 }}
[change]
"count.Al" = "4:24"
[keep]
deck_size = false
"""


@pytest.mark.slow
def test_a_finding_can_be_a_goal_and_a_default_that_bars_it_is_named(folder):
    held = tune(written(folder, DEAD_CARD), output=folder / "held")
    assert held.goals[0].verdict != Verdict.MET
    assert "The default abundance_order held back dead cards" in held.as_text()

    freed = tune(written(folder, DEAD_CARD + "abundance_order = false"), output=folder / "freed")
    assert freed.goals[0].verdict == Verdict.MET
    page = (folder / "freed/report.html").read_text(encoding="utf-8")
    assert "<strong>Dead cards.</strong>" not in page
    assert page.index("Al: 24→") < page.index("What to fix first")


@pytest.mark.slow
def test_a_result_that_is_worse_than_the_start_is_warned_of_on_every_page(folder):
    goals = f'game = "casino"\nplayers = "greedy,greedy"\ngames = 400\n{SMALL}'
    goals += "goals.turns.max = 18\nchange.target = [130, 140]"
    assert tune(written(folder, goals), output=folder / "out").to_dict()["worse_than_start"]
    for page in ("report.html", "table-test.html", "changes.txt"):
        assert "worse than the one that you started with" in (folder / "out" / page).read_text(
            "utf-8"
        )


def test_a_habit_needs_trained_players_to_be_a_goal(folder):
    with pytest.raises(assay.InputError, match="Only trained players show stalling"):
        open_spec(written(folder, DEAD_CARD.replace("dead_cards", "stalling")))
