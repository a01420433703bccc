"""Casino's report sections: planted faults, figures against the stored moves, and odd runs."""

import json
import re
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import assay
from analysis.games.casino.points import chance_of_holding, median_line
from analysis.games.casino.substances import is_unfamiliar
from analysis.stats.estimates import figure, percent
from sim.elements import SYMBOLS
from sim.games.casino.formulas import atoms_of, with_subscripts
from tests.helpers.reports import Report, fair_casino

LOGGED_GAMES = 400


@pytest.fixture
def play(folder):
    def run(games=2000, players="greedy", **flags):
        return Report(
            assay.run("casino", players=players, games=games, **{"log_moves": 0, **flags})
        )

    return run


@pytest.fixture(scope="module")
def logged(tmp_path_factory):
    """Every move of a game with every source of points."""
    settings = {"upgrade_steals": True, "head_start": [0, 7, 3], "seats": 3, "upgrade_bonus": 2}
    database = tmp_path_factory.mktemp("logged") / "runs.duckdb"
    return Report(
        assay.run(
            "casino",
            set=settings,
            players="greedy",
            games=LOGGED_GAMES,
            log_moves="all",
            db=database,
        )
    )


def test_a_fair_game_raises_none_of_the_planted_faults(play):
    report = play(20_000, set=fair_casino())
    assert not {"Dead cards", "Swingy cards", "Seat bias"} & report.findings.keys()


def test_an_element_in_no_substance_is_named_dead(play):
    finding = play(set=fair_casino("Ne")).findings["Dead cards"]
    assert "no substance can be made with Ne. That is 11.1% of the deck." in finding.sentence
    assert finding.measurement.subjects == ["Ne"]


def test_an_element_that_seldom_scores_is_named_dead(play, folder):
    settings = fair_casino("Xe")
    with (folder / "salts.csv").open("a") as salts:
        salts.write("\nXeF6")
    assert re.match(
        r"Dead cards: Xe \(.*\) seldom", play(set=settings).findings["Dead cards"].sentence
    )


def test_a_card_worth_90_is_named_overpowered(play):
    findings = play(set=fair_casino(**{"value.K": 90, "count.K": 4})).findings
    assert re.search(r": being dealt K raises", findings["Swingy cards"].sentence)
    assert findings["Swingy cards"].measurement.subjects[0] == "K"
    assert "One trick decides" in findings


def test_a_dear_common_card_makes_its_substances_overpaid(play):
    finding = play(200, set={"value.Fe": 90}).findings["Overpaid substances"]
    assert all("Fe" in formula for formula in finding.measurement.subjects)


def test_a_cheap_substance_is_not_overpaid_by_a_few_points(play):
    sentence = play(200, set={"deck": "crust"}).findings["Overpaid substances"].sentence
    assert "ZrSiO₄ (33 points, not 19) pays" in sentence
    assert "SiO₂" not in sentence


def test_a_head_start_is_reported_as_seat_bias(play):
    finding = play(set=fair_casino(head_start=[0, 20])).findings["Seat bias"]
    assert "the 2nd seat wins" in finding.sentence


def test_too_few_games_raise_nothing_and_say_so(play):
    report = play(20, set=fair_casino("Ne", **{"value.K": 90}))
    assert not report.findings
    assert "too few games to name a fault" in report.text("deck")


def test_thresholds_can_be_set(play):
    usual = play().findings
    assert {"Idle turns", "Unfamiliar substances", "Gifts to rivals"} <= usual.keys()
    assert len(usual) <= 8
    limits = {
        "dry_turns": 0.5,
        "unfamiliar": 0.5,
        "gift": 5,
        "crowded_table": 1,
        "top_substance": 0,
    }
    changed = Report(assay.load(thresholds=limits)).findings.keys()
    assert usual.keys() - changed == {"Idle turns", "Unfamiliar substances", "Gifts to rivals"}
    assert changed - usual.keys() == {"A crowded table", "One substance dominates"}


def test_a_fault_of_both_variants_is_one_finding(play):
    report = play(vary={"cards_per_turn": [1, "any"]})
    (finding,) = [f for f in report.review.findings if f.sentence.startswith("Unfamiliar")]
    shares = [
        float(re.search(r"([\d.]+)% are outside", text)[1])
        for text in report.sections["substances"].paragraphs
    ]
    worst, other = sorted(zip(shares, ("one card per turn", "any number of cards"), strict=True))[
        ::-1
    ]
    assert finding.severity == pytest.approx(worst[0] / 25, abs=0.01)
    assert f"with {worst[1]}, {worst[0]:g}% of tricks" in finding.sentence
    assert finding.sentence.endswith(f"also shows with {other[1]}.")


def test_points_by_source_add_up_to_the_scores(logged):
    per_game = {row[0]: row[1].mean for row in logged.exhibits["point-sources-table"].rows}
    total = per_game.pop("Final scores")
    assert len(per_game) == 8
    assert total == pytest.approx(sum(per_game.values()))
    assert total == pytest.approx(logged.one("SELECT avg(list_sum(scores)) FROM games"))
    assert per_game["Head start"] == 10
    opening = logged.one("SELECT sum(points) FROM moves WHERE turn = 0")
    assert per_game["The dealer's opening"] == pytest.approx(opening / LOGGED_GAMES)


def upgrades_in(report):
    """Each upgrade as (low, points, whether by its owner, the points that it took back)."""
    tricks = {}
    for move in report.results.moves.iter_rows(named=True):
        of_game = tricks.setdefault(move["game"], [])
        if move["move"] == "capture":
            of_game.append(move)
        elif move["move"] == "upgrade":
            old, of_game[move["trick"]] = of_game[move["trick"]], move
            yield old["subject"], move["points"], old["seat"] == move["seat"], old["points"]


def test_upgrades_agree_with_the_moves(logged):
    upgrades = list(upgrades_in(logged))
    per_game = {row[0]: row[1].mean for row in logged.exhibits["point-sources-table"].rows}
    by_rivals = sum(points for _, points, own, _ in upgrades if not own)
    assert per_game["Upgrading a rival's trick"] * LOGGED_GAMES == pytest.approx(by_rivals)
    lost = sum(taken for *_, taken in upgrades)
    assert per_game["Lost again to an upgrade"] * LOGGED_GAMES == pytest.approx(-lost)

    ((low, _),) = Counter(low for low, *_ in upgrades).most_common(1)
    made = logged.one(f"SELECT count(*) FROM moves WHERE subject = '{low}'")
    owner, rivals = (
        figure(sum(p for name, p, own, _ in upgrades if name == low and own is side) / made)
        for side in (True, False)
    )
    assert f"most upgraded is {with_subscripts(low)}:" in logged.text("ladders")
    assert f"brings its owner {owner} and rivals {rivals} on average" in logged.text("ladders")


def test_substance_counters_agree_with_the_moves(logged):
    from_moves = """
        SELECT subject, count(*) FILTER (move = 'capture'), count(*) FILTER (move = 'upgrade'),
               sum(points), count(DISTINCT game)
        FROM moves WHERE subject IS NOT NULL GROUP BY ALL ORDER BY ALL"""
    counted = "SELECT * EXCLUDE (run, arm) FROM substances ORDER BY ALL"
    assert logged.rows(counted) == logged.rows(from_moves)


def test_element_counters_agree_with_the_moves(logged):
    scored, trailed = Counter(), Counter()
    for move, subject, cards in logged.rows("SELECT move, subject, cards FROM moves"):
        if move == "trail":
            trailed[cards] += 1
        elif move != "pass":
            scored += atoms_of(subject) if move == "capture" else Counter(cards.split())
    table, waits = (logged.table(f"{id}-0", "Element") for id in ("elements", "element-waits"))
    for element, drawn, *counts in logged.rows(
        "SELECT element, drawn, scored, trailed FROM elements"
    ):
        assert counts == [scored[element], trailed[element]]
        assert table[element]["Scored"].mean == pytest.approx(scored[element] / drawn)
        assert waits[element]["Trailed"].mean == pytest.approx(trailed[element] / drawn)
    share = scored.total() / logged.one("SELECT sum(drawn) FROM elements")
    assert f"{percent(share)} of the cards drawn end up in a trick" in logged.text("deck")


METRICS_IN_SQL = {
    "distinct_substances": f"""
        SELECT count(DISTINCT (game, subject)) / {LOGGED_GAMES}
        FROM moves WHERE subject IS NOT NULL""",
    "upgrade_share": "SELECT sum(if(move = 'upgrade', points, 0)) / sum(points) FROM moves",
    "top_substance_share": """
        SELECT max(p) / sum(p) FROM (SELECT sum(points) AS p FROM moves GROUP BY subject)""",
    # Greedy players score whenever they can.
    "dry_turn_rate": """
        SELECT avg((p = 0)::INT)
        FROM (SELECT sum(points) AS p FROM moves WHERE turn > 0 GROUP BY game, turn)""",
    "big_trick_share": """
        SELECT sum(best) / sum(score) FROM (
            SELECT max(points) AS best, any_value(scores[winner + 1]) AS score
            FROM moves JOIN games USING (game) WHERE seat = winner GROUP BY game)""",
}


@pytest.mark.parametrize("metric", METRICS_IN_SQL)
def test_metrics_agree_with_the_moves(logged, metric):
    assert logged.results.arms[metric].item() == pytest.approx(logged.one(METRICS_IN_SQL[metric]))


def test_the_table_size_agrees_with_the_moves(logged):
    table, sizes, seen = {}, [], set()
    query = "SELECT game, turn, move, subject, cards FROM moves ORDER BY game, step"
    for game, turn, move, subject, cards in logged.rows(query):
        table.setdefault(game, 1)
        if turn and (game, turn) not in seen:
            seen.add((game, turn))
            sizes.append(table[game])
        table[game] += move == "trail"
        if move == "capture":
            table[game] -= atoms_of(subject).total() - len((cards or "").split())
    assert logged.results.arms["table_size"].item() == pytest.approx(np.mean(sizes))


def test_the_substances_sentences_agree_with_the_moves(logged):
    rows = logged.rows("SELECT substance, points, games, captures + upgrades FROM substances")
    points = sorted((row[1] for row in rows), reverse=True)
    half = next(n for n in range(len(points)) if 2 * sum(points[:n]) >= sum(points))
    evening = sum(1 - (1 - games / LOGGED_GAMES) ** 5 for _, _, games, _ in rows)
    strange = sum(n for name, *_, n in rows if is_unfamiliar(name)) / sum(row[3] for row in rows)
    text = logged.text("substances")
    assert f"Half of all points come from {half} of the 324" in text
    assert f"an evening of 5 games shows {figure(evening)}." in text
    assert f"lacks the cards for 39, and {324 - 39 - len(rows)} more never appeared" in text
    assert f"{percent(strange)} are outside the school list" in text


def test_the_deck_is_set_against_nature(logged, play):
    # 74 of 256 cards; 2 of 256 against 28.2 atoms in a million.
    assert "O is 28.9% of the cards and 59.9% of the atoms" in logged.text("deck")
    assert "N is 277 times as common" in logged.text("deck")
    assert "O is worth 30, and the rarer Si only 2" in play(1, set={"value.O": 30}).text("deck")


def test_familiarity_goes_by_atoms_and_spares_elements_that_the_school_list_lacks():
    assert [is_unfamiliar(f) for f in ("FeSi", "H2O", "OH2", "CuO")] == [True, False, False, False]


def test_targets_give_minutes_and_where_the_cards_run_out(play):
    vary = {"target": [100, 1000], "closed_tricks": ["leave", "return"]}
    report = play(200, set={"seats": 4}, vary=vary, thresholds={"seconds_per_turn": 45})
    expected = report.rows("""
        SELECT avg(turns) * 0.75, avg((ending = 'cards')::INT)
        FROM games GROUP BY arm ORDER BY arm % 2, arm""")
    shown = [(row[3].mean, row[5].mean) for row in report.exhibits["target-table"].rows]
    assert np.array(shown) == pytest.approx(np.array(expected))
    sentence = report.findings["The cards run out"].sentence
    assert "100% of games end before anyone has 1,000 points." in sentence
    assert "returning" not in sentence


def test_one_of_anything_is_singular(play):
    limits = {"seconds_per_turn": 3, "games_per_evening": 1}
    report = play(400, thresholds=limits)
    assert "turns (1 minute)." in report.text("targets")
    assert "an evening of 1 game shows" in report.text("substances")
    report = play(20, thresholds={"seconds_per_turn": 1})
    assert "assume 1 second a turn" in report.text("targets")


def test_the_chance_of_holding_a_substance_is_that_of_counting_every_hand():
    deck = {"H": 4, "O": 3, "Na": 2, "Fe": 3}
    hands = list(map(Counter, combinations(Counter(deck).elements(), 5)))
    for formula in ("H2O", "NaOH", "Fe2O3", "Na", "Fe3O3"):
        held = np.mean([hand >= atoms_of(formula) for hand in hands])
        assert chance_of_holding(atoms_of(formula), deck, 5) == pytest.approx(held)


def test_an_outlier_does_not_move_the_usual_price():
    line = median_line(np.arange(6.0), np.array([1, 3, 5, 7, 9, 900]))
    assert line == pytest.approx([1, 3, 5, 7, 9, 11])


@pytest.mark.parametrize(
    ("games", "settings", "section", "says"),
    [
        (1, {}, "deck", "With only 1 game,"),
        (
            300,
            {"min_atoms": 50, "dealer_opening": False},
            "substances",
            "Nothing was ever captured.",
        ),
        (300, {"min_atoms": 50, "dealer_opening": False}, "scoring", "No trick ever scored"),
        (300, {"oxidisers": ["He"]}, "ladders", "No trick was ever upgraded."),
        (300, {"target": 1}, "targets", "The cards never ran out."),
        (300, {"count.O": 0}, "deck", "Si is 23.6% of the cards"),
    ],
)
@pytest.mark.slow
def test_odd_games_still_give_a_report(play, games, settings, section, says):
    assert says in play(games, set=settings).text(section)


def test_without_upgrades_there_are_no_ladders(play):
    report = play(300, vary={"upgrades": [False]})
    assert "ladders" not in report.sections
    assert "upgrades 0% and" in report.text("scoring")


def test_a_list_that_the_deck_cannot_make_at_all(play, folder):
    (folder / "gold.csv").write_text("formula\nAuCl3")
    report = play(300, set={"substances": "gold.csv"})
    assert "That is 100% of the deck" in report.findings["Dead cards"].sentence


@pytest.mark.slow
def test_a_deck_of_118_elements_and_a_list_without_classes(play, folder, open_page):
    cards = [f"{symbol},{60 if symbol == 'O' else 2},{z}" for z, symbol in enumerate(SYMBOLS, 1)]
    oxides = [f"{symbol}O{n}" for symbol in SYMBOLS if symbol != "O" for n in ("", 2)]
    (folder / "all.csv").write_text("\n".join(["element,count,value", *cards]))
    (folder / "oxides.csv").write_text("\n".join(["formula", *oxides]))
    report = play(500, set={"deck": "all.csv", "substances": "oxides.csv", "target": 500})
    assert len(report.exhibits["card-worth-0"].values) == 118
    assert "mix-class" not in report.exhibits
    with open_page(report.page, width=390) as page:
        page.click("#open-all")
        page.wait_for_function("!document.querySelector('.chart:not(:has(svg))')")


def test_the_sections_do_not_grow_with_the_games(play):
    def size(report):
        """How many figures there are, however many digits each has."""
        figures = []
        plain = json.dumps(
            report.own_sections, default=lambda x: x.start if isinstance(x, range) else vars(x)
        )
        json.loads(plain, parse_float=figures.append, parse_int=figures.append)
        return len(figures)

    assert size(play(60_000)) == pytest.approx(size(play(10_000)), rel=0.02)
