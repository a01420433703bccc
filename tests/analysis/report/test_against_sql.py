"""Every chart, table and quoted figure of a report agrees with SQL on the stored games.

The checks are in `tests/sql_checks/`. An exhibit or a figure in a sentence that has none fails.
"""

import re
from dataclasses import replace
from functools import cache

import pytest

import assay
from analysis.report.exhibits import BarChart, DataSeries
from tests.helpers.processes import ROOT
from tests.helpers.reports import Report
from tests.sql_checks import casino, common, kit, uranium  # noqa: F401 (they register their checks)
from tests.sql_checks.audit import EXHIBIT_CHECKS, SENTENCE_CHECKS, Audit
from tests.training_limits import briefly

pytestmark = pytest.mark.slow

PIG, SCOPA = (ROOT / "data/games" / name for name in ("pig.py", "scopa.py"))
CASINO_STUDY = """
game = "casino"
games = 200
players = "greedy"
vary = { cards_per_turn = [1, "any"] }

[[variants]]
name = "the default rules"
players = [
    "trained,trained@1000", "greedy,greedy@300", "trained,trained[greed=1]",
    "greedy[upgrades=false],greedy", "trained[slips=0.1],trained", "trained[slips=0.2],trained",
    "trained[slips=0.4],trained",
]

[[variants]]
name = "captures needing a table card"
set = { min_table_cards = 1 }

[[variants]]
name = "equally long games"
equal_length = true

# These limits are low, so that the report tells of these faults too.
[thresholds]
runaway = 0.1
one_line = 0.05
stalling = 0.05
top_substance = 0.05
crowded_table = 1
big_trick = 0.1
overpaid = 1.2
unused = 0.05
dry_turns = 0.1
"""
RUNS = {
    "casino": {"game": "study.toml"},
    "casino's targets": {
        "game": "casino",
        "vary": {"target": [40, 80, 120, 3000], "hand_size": [5, 6]},
        "games": 200,
    },
    # The first is a sure fault, and the second is too near the limit to tell.
    "casino's large hands": {
        "game": "casino",
        "set": {"cards_per_turn": "any", "target": 60},
        "vary": {"hand_size": [11, 6]},
        "games": 1000,
    },
    "casino's players": {"strategies": ["greedy", "novice", "random"], "games": 200},
    "uranium": {
        "game": "uranium",
        "vary": {"seats": [2, 4]},
        "set": {"finish_round": True},
        "games": 300,
    },
    "pig": {"game": PIG, "games": 400},
    "pig for three": {
        "game": PIG,
        "set": {"seats": 3},
        "vary": {"target": [30, 31]},
        "players": "greedy,random,random",
        "games": 300,
    },
    "scopa": {"game": SCOPA, "games": 300},
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    @cache
    def play(name):
        folder = tmp_path_factory.mktemp("sql")
        flags = RUNS[name] | {"log_moves": 1000, "db": folder / "assay.duckdb"}
        if "strategies" in flags:
            return assay.tournament("casino", **flags)
        if flags["game"] == "study.toml":
            flags["game"] = folder / "study.toml"
            flags["game"].write_text(CASINO_STUDY)
        else:
            flags.setdefault("players", "greedy")
        with briefly():
            return assay.run(**flags)

    return play


@pytest.fixture(scope="module")
def audited(played):
    return cache(lambda name: Audit(played(name)).check_report())


@pytest.mark.parametrize("name", RUNS)
def test_every_figure_agrees_with_sql(audited, name):
    audit = audited(name)
    assert not audit.wrong, "\n".join(audit.wrong)
    assert not audit.unchecked, "\n".join(["These need a check:", *audit.unchecked])


def test_every_check_is_used(audited):
    used = set().union(*(audited(name).used for name in RUNS))
    assert used == {*EXHIBIT_CHECKS, *SENTENCE_CHECKS}


def test_a_wrong_figure_and_one_without_a_check_are_found(played):
    audit = Audit(played("pig"))
    chart = BarChart(
        id="new", title="", categories=["1st seat"], series=[DataSeries("These rules", [0.9])]
    )
    drawn = {"data": [{"type": "bar", "x": [0.9]}]}
    audit.check_exhibit(chart, drawn)
    audit.check_text("A new sentence says 12.5%.")
    assert (audit.wrong, audit.unchecked) == ([], ["new", "A new sentence says 12.5%."])
    audit.check_exhibit(replace(chart, id="seats-2", reference=0.5), drawn)
    audit.check_text("The winning margin averages 1.5 points.")
    assert len(audit.wrong) == 2


@pytest.mark.parametrize("name", ["pig", "scopa"])
def test_the_lengths_of_long_games_are_exact(played, name):
    results = played(name)
    median = results.sql("SELECT quantile_disc(turns, 0.5) FROM games").item()
    assert median > 100
    assert f"The median game lasts {median} turns" in Report(results).text("lengths")
    curve = results.figures["lengths-chart"].data[1]
    share = results.sql(f"SELECT avg((turns = {median})::INT) FROM games").item()
    assert curve.y[curve.x.index(median)] == pytest.approx(share, rel=1e-4)
    assert sum(curve.y) == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize("name", ["casino", "scopa"])
def test_a_card_is_called_sure_just_when_its_range_leaves_out_zero(played, name):
    report = Report(played(name))
    base = report.review.figures.main.base.arm.number
    section, stem = ("deck", "elements") if name == "casino" else ("cards", "card-list")
    worths = [row[1] for row in report.exhibits[f"{stem}-{base}"].rows]
    (said, *_) = (text for text in report.sections[section].paragraphs if "surely" in text)
    assert ("surely raises" in said) == any(worth.is_above(0) for worth in worths)
    assert ("surely lowers" in said) == any(worth.is_below(0) for worth in worths)


@pytest.mark.parametrize("name", ["pig", "pig for three"])
def test_a_dice_game_has_no_cards_or_deals(played, open_page, name):
    with open_page(played(name).report()) as page:
        page.click("#open-all")
        # The limit on a card's worth is listed for every game.
        text = page.inner_text("main").replace(page.inner_text("#thresholds"), "")
    assert not re.findall(r".*\b(?:cards?|deal[st]?|deck)\b.*", text, re.IGNORECASE)


@pytest.mark.parametrize("name", ["pig", "scopa"])
def test_no_sentence_is_about_nothing(played, name):
    text = " ".join(map(Report(played(name)).text, ("fairness", "gap", "lengths", "moves")))
    assert not re.search(r"first round|(?<![\d.])0(\.0+)?(%| points)", text)
