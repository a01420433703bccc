"""The report's sentences, and the page in a real browser."""

import base64
import csv
import io
import json
import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import assay
from analysis.report.style import label
from analysis.report.summary import in_brief
from assay.runner.training import TrainingPlan
from tests.helpers.processes import ROOT
from tests.helpers.reports import Report
from tests.training_limits import briefly

REPORTS = ROOT / "reports"
CARD_RULES = {"cards_per_turn": [1, "any"]}
UNDRAWN = """() => [...document.querySelectorAll("[data-chart]")]
    .filter(chart => !chart.querySelector(".trace, .hm image, .sankey-link"))
    .map(chart => chart.dataset.chart)"""


def drawn_charts(page):
    page.click("#open-all")
    page.wait_for_function(f"({UNDRAWN})().length == 0", timeout=30_000)
    assert not re.search(r"\b(nan|NaN|inf|undefined|None)\b", page.inner_text("main"))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for link in page.eval_on_selector_all("a[href^='#']", "links => links.map(a => a.hash)"):
        assert page.locator(f"[id='{link[1:]}']").count() == 1, link
    return page.eval_on_selector_all("[data-chart]", "charts => charts.map(c => c.dataset.chart)")


@pytest.fixture(scope="module")
def main_study(tmp_path_factory):
    database = tmp_path_factory.mktemp("main") / "assay.duckdb"
    with briefly(0.25):  # each player goes on from a shipped one
        return assay.run(REPORTS / "cards-per-turn.toml", games=20_000, log_moves=20, db=database)


@pytest.mark.slow
def test_the_first_screen_has_the_answer_a_picture_and_three_tested_fixes(main_study, open_page):
    with open_page(main_study.report(), width=1366) as page:
        page.set_viewport_size({"width": 1366, "height": 700})
        assert page.inner_text(".headline").startswith(
            "With any number of cards you get the livelier turn;"
        )
        assert re.search("(flip|fade) with .*needing a table card", page.inner_text(".audience"))
        assert page.locator("#fixes .remedy:not(.none)").count() == 3
        for part in ("#picture", "#fixes li:last-child"):
            box = page.locator(part).bounding_box()
            assert box["y"] + box["height"] <= 700
        assert page.evaluate("document.documentElement.scrollHeight") < 4 * 700
        page.click("nav [href='#deck']")
        page.wait_for_selector("#deck .hm image")
        assert page.locator("nav").bounding_box()["y"] == 0
    assert (
        sum(len(textwrap.wrap(line, 78)) or 1 for line in in_brief(main_study._review).splitlines())
        <= 22
    )


@pytest.mark.slow
def test_the_first_fix_and_each_cards_worth_are_in_view(main_study, open_page):
    table = f"#elements-{main_study._figures.main.base.arm.number}"
    with open_page(main_study.report(), width=390) as page:
        page.set_viewport_size({"width": 390, "height": 720})
        fix = page.locator("#fixes li").first.bounding_box()
        assert fix["y"] + fix["height"] <= 720
        page.click("#open-all")
        worth = page.locator(f"{table} th", has_text="Worth").bounding_box()
        assert worth["x"] + worth["width"] <= 390

        page.set_viewport_size({"width": 1280, "height": 720})
        cut_off = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).length"
        assert page.eval_on_selector_all("#deck details .scroller", cut_off) == 0


@pytest.mark.slow
def test_the_main_report_has_one_figure_for_one_thing(main_study):
    report = Report(main_study)
    review, chart = report.review, report.exhibits["holds-chart"]
    pace = report.table("pace-table", "Figure")["Turns per game"]
    turns, fewer_turns = pace["One card per turn"], pace["Any number of cards"]
    cells = dict(zip(chart.rows, chart.cells, strict=True))
    # The unchanged game is also played for the equally long games, and for advice.
    assert cells["Equally long games"][0][0].startswith(f"{turns}→")
    assert f"against {turns} turns), the game" in report.text("holds")
    advice = " ".join(words for each in review.findings for words in review.advice_on(each))
    before = set(re.findall(r"turns, not ([\d.]*\d)", advice))
    assert before
    assert before <= {str(turns), str(fewer_turns)}

    ((verb, named),) = re.findall(r"(flip|fade) with (.*?)\.", " ".join(review.caveats))
    marked = {
        name.lower().removesuffix(" †")
        for name, row in cells.items()
        if any(f"{verb}s" in text for text, _ in row)
    }
    assert set(re.split(", | and ", named)) <= marked
    assert set(re.findall(r"(\d+) other settings", report.text("holds"))) == {"3"}


@pytest.mark.slow
def test_printing_opens_everything(main_study, open_page):
    with open_page(main_study.report()) as page:
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert page.evaluate(UNDRAWN) == []
        assert page.locator("details:not([open])").count() == 0
        text = page.inner_text("main")
        assert not re.search(r"(?<!--)\barms?\b", text, re.IGNORECASE)
        assert str(ROOT) not in page.content()
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert page.locator(".part[open]").count() == 0


@pytest.mark.slow
def test_the_main_report_opens_offline_with_every_chart_drawn(main_study, open_page):
    results = main_study
    with open_page(results.report()) as page:
        assert {"holds-chart", "calibration"} < set(drawn_charts(page)) < set(results.figures)
        assert "reconstructions" in page.inner_text("#what-was-run")
        assert "assay run" in page.inner_text("#what-was-run pre >> nth=0")
        assert "SiO₂" in page.content()

        link = page.get_attribute("#pace-table a[download]", "href")
        saved = base64.b64decode(link.partition(",")[2]).decode("utf-8-sig")
        turns = next(csv.DictReader(io.StringIO(saved)))
        expected = results.differences.filter(metric="turns", against=1)["low"].item()
        assert float(turns["Difference (low)"]) == pytest.approx(expected, rel=1e-4)
        with page.expect_download() as download:
            page.click("[data-save=lengths-chart]")
        assert Path(download.value.path()).read_bytes().startswith(b"\x89PNG")

    colours = {
        results.figures[name].data[0].marker.color for name in ("turns", "margin", "skill-0")
    }
    lines = tuple(trace.line.color for trace in results.figures["lengths-chart"].data[1::2])
    assert colours == {lines}


@pytest.mark.parametrize(
    ("arguments", "charts"),
    [
        ("run casino --players greedy --games 1", {"lengths-chart"}),
        (
            "run casino --vary target=40:160:40 --vary hand_size=4,6 --players greedy --games 300",
            {"grid-turns"},
        ),
        ("run uranium --vary seats=2,4 --players greedy --games 300", {"seats-2", "seats-4"}),
        ("run casino --players greedy[upgrades=false],greedy --games 300", {"restricted-chart"}),
        ("tournament casino random novice greedy --games 200", {"ratings-0", "sittings-0"}),
    ],
)
@pytest.mark.slow
def test_any_run_gives_a_page_that_fits_a_phone(cli, folder, open_page, arguments, charts):
    cli(*arguments.split(), "--log-moves", 5, "--report", "page.html")
    with open_page(folder / "page.html", width=390) as page:
        assert charts <= set(drawn_charts(page))


@pytest.mark.slow
def test_a_users_text_stays_text(folder, open_page):
    attack = "</script><img src=x onerror=alert(1)><b>{{7*7}}"
    (folder / "study.toml").write_text(
        f'game = "casino"\ntitle = "{attack}"\ngames = 50\nlog_moves = 2\n'
        f'[[variants]]\nname = "{attack}"\n[[variants]]\nname = "=1+1"\nset = {{ target = 50 }}'
    )
    with open_page(assay.run("study.toml", players="greedy").report()) as page:
        drawn_charts(page)
        assert page.inner_text("h1") == attack
        assert page.locator("img[src=x]").count() == 0
        assert "<img" in page.text_content("[data-chart=lengths-chart]")
        link = page.get_attribute("#pace-table a[download]", "href")
    assert ",'=1+1," in base64.b64decode(link.partition(",")[2]).decode()


@pytest.mark.slow
def test_the_verdict_follows_the_data(folder):
    def verdict(values, players="greedy", **flags):
        return assay.run(
            "casino", vary={"cards_per_turn": values}, players=players, log_moves=0, **flags
        ).verdict

    assert "With any number of cards: shorter games (10." in verdict([1, "any"], games=3000)
    assert "With one card per turn: longer games (17." in verdict(["any", 1], games=3000)
    assert "too few games to tell" in verdict([1, "any"], games=10)
    stopped = verdict([1, "any"], games=100, set={"max_turns": 3})
    assert "cut off by the safety stop" in stopped


@pytest.mark.slow
def test_a_variant_compared_with_itself_shows_no_difference(cli):
    cli(
        "run",
        "casino",
        "--players=greedy",
        "--vary",
        "target=100,100",
        "--games",
        2000,
        "--no-report",
    )
    cli(
        "run",
        "casino",
        "--players=greedy",
        "--vary",
        "hand_size=6,6",
        "--games",
        2000,
        "--no-report",
    )
    for results in (assay.load(1), assay.compare(1, 2)):
        assert set(results.differences["mean"]) == {0}
        assert "The games are exactly the same" in results.verdict


def test_two_runs_compare_like_two_variants(cli):
    together = assay.run("casino", vary=CARD_RULES, players="greedy", games=500).differences.drop(
        "option"
    )
    for cards in CARD_RULES["cards_per_turn"]:
        assay.run("casino", set={"cards_per_turn": cards}, players="greedy", games=500)
    assert assay.compare(2, 3).differences.drop("option").equals(together)
    printed = " ".join(cli("compare", 2, 3).stdout.split())
    assert printed.startswith("What changed: cards_per_turn: 1 → any")
    assert "With run 3: shorter games" in assay.compare(2, 3).verdict
    assert assay.compare(1, 3).arms["turns"].to_list() == [assay.load(3).arms["turns"].item()] * 2


@pytest.fixture
def one_player_for_other_readings(monkeypatch):
    """Only the rules whose figures the test reads get four different players."""
    task = TrainingPlan._task

    def shared_task(plan, variant, original, spec, number):
        is_read = {*variant.changed_options} <= {"cards_per_turn", "min_table_cards", "target"}
        return task(plan, variant, original, spec, number if is_read else 0)

    monkeypatch.setattr(TrainingPlan, "_task", shared_task)


@pytest.mark.slow
@pytest.mark.usefixtures("brief_training", "one_player_for_other_readings")
def test_robustness_tries_every_level_count_component_and_reading(cli):
    arguments = ("casino", "--vary", "cards_per_turn=1,any", "--games", 1500, "--log-moves", 0)
    arms = json.loads(cli("robustness", *arguments, "--json", "--no-report").stdout)["arms"]
    assert {arm["strategies"][0][:6] for arm in arms} == {
        "novice",
        "greedy",
        "carefu",
        "ismcts",
        "traine",
    }
    changed = {key for arm in arms for key, v in arm["rules"].items() if v != arms[0]["rules"][key]}
    assert changed >= {
        *(
            "seats",
            "deck",
            "substances",
            "refill",
            "captures_per_turn",
            "upgrade_rule",
            "min_atoms",
        ),
        *(
            "min_table_cards",
            "must_capture",
            "upgrade_steals",
            "oxidisers",
            "closed_tricks",
            "target",
        ),
    }
    verdict = assay.load().verdict
    assert re.search("“More turns that score” .* (flips|fades) with [^.]*a table card", verdict)
    assert "These figures are for two trained players" in verdict


@pytest.mark.slow
def test_the_strategies_study_has_ratings_ladders_and_the_tip(folder):
    results = assay.run(REPORTS / "strategies.toml", games=2, log_moves=0)
    assert results.ratings.height == 6 + 6 + 5
    ladder = results.figures["ladder-0"].data[1::2]
    assert [trace.x for trace in ladder] == [(30, 60, 125, 250, 500, 1000)] * 3
    assert "tip: patient against greedy" in results.report().read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_page_does_not_grow_with_the_games(folder):
    few, many = (
        assay.run("casino", vary=CARD_RULES, players="greedy", games=n).report()
        for n in (5000, 500_000)
    )
    assert many.stat().st_size < 1.01 * few.stat().st_size < 8e6


def test_sentences_stay_true_in_odd_runs(folder):
    def verdict(players="greedy", **flags):
        return assay.run("casino", players=players, games=200, log_moves=0, **flags).verdict

    assert "default reading of the rules." in verdict(vary={"count.O": [0, 60]})
    tables = verdict(vary={"seats": [2, 4]}, players="greedy,random")
    assert "skill" not in tables.partition("\n")[0]
    assert "do not compare" in tables
    scoreless = verdict(vary={"hand_size": [4, 5]}, set={"min_atoms": 50, "dealer_opening": False})
    assert "– against" not in scoreless
    assert "at least 0" not in verdict(set={"deck": "crust"})


def test_a_variant_that_varies_something_else_is_named_once(folder):
    (folder / "study.toml").write_text(
        'game = "casino"\ngames = 50\nvary = { hand_size = [5, 6] }\n[[variants]]\nname = "usual"\n'
        '[[variants]]\nname = "longer"\nset = { hand_size = 6 }\nvary = { target = [200, 300] }\n'
    )
    run = assay.run("study.toml", players="greedy")._figures
    assert run.name(run.arms[-1]) == "longer, a target of 300"


@given(st.text("ab -\t\u00a0", max_size=12), st.integers(1, 12))
def test_a_label_is_wrapped_alike_whether_or_not_it_fits(text, width):
    assert label(text, width) == "<br>".join(textwrap.wrap(text, width))


def test_a_page_uses_the_designers_names_and_hides_their_folders(folder):
    for draft in ("old", "new"):
        (folder / draft).mkdir()
        (folder / draft / "list.csv").write_text(
            "formula,name\nSiO2,кварц\nNaCl,соль", encoding="utf-8"
        )
    lists = [folder / draft / "list.csv" for draft in ("old", "new")]
    page = (
        assay.run("casino", vary={"substances": lists}, players="greedy", games=200)
        .report()
        .read_text(encoding="utf-8")
    )
    assert "кварц SiO₂" in page
    assert "old/list.csv" in page
    assert folder.name not in page
