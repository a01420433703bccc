"""Reports of teams, co-op, solo, elimination, simultaneous moves and factions, set against SQL."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import assay
from analysis.games import analysis_of
from analysis.report.review import review_run
from analysis.report.summary import in_brief, in_full
from analysis.stats.estimates import percent
from analysis.stats.ratings import head_to_head_games
from analysis.stats.testers import per_game
from assay.design.grids import LineUp
from assay.runner.matches import Games
from sim.games import find_game
from sim.model.knowledge import read_knowledge
from sim.model.plan import Arm
from sim.play.self_play_stats import new_self_play_stats, play_and_note
from sim.play.stepper import Stepper
from strategies.evaluator import LocalEvaluator
from tests.helpers.made_up import challenged
from tests.helpers.own_games import EXAMPLES
from tests.helpers.processes import ROOT
from tests.helpers.reports import Report

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("folder")]

GAMES = ROOT / "tests/games"
WHIST, COOP, DUEL = EXAMPLES["whist"], EXAMPLES["coop"], EXAMPLES["duel"]
SABOTEUR, KNOCKOUT = GAMES / "saboteur.py", GAMES / "knockout.py"
WHIST_BOT, COOP_BOT = str(GAMES / "whist_bot.py"), str(GAMES / "coop_bot.py")
DIGGER = "def choose(view, moves, params, rng):\n    return 2 if len(moves.kind) > 2 else 1\n"
# The fault of a runaway leader goes by chances of winning, and not by scores.
ABOUT_THE_LEAD = (
    r"(?<!runaway )\blead|comeback|margin|that score|mover.{1,5}s score|scoring turn|stalling"
)
NEW_COUNTERS = ("winner_sets", "declared_draws", "lost_games", "extra_turns", "led_games")


def means(estimates):
    return [each["mean"] for each in estimates]


def found(results):
    return {finding["id"]: finding for finding in results.to_dict()["findings"]}


def words_of(report):
    """All that a page says, but for its scripts, its replayed moves and its list of thresholds."""
    page = report.page.read_text(encoding="utf-8").partition('<details class="part" id="examples"')
    titles = [each.title + each.note for each in report.results._gallery().replays]
    return " ".join([re.sub("<[^>]*>", " ", page[0].partition("<main>")[2]), *titles]).lower()


def test_partners_win_whole_games_and_draw_none():
    report = Report(assay.run(WHIST, players="greedy", games=2000))
    (arm,) = report.results.to_dict()["arms"]
    first = report.one("SELECT avg((winners = [0, 2])::INT) FROM games")
    assert means(arm["team_wins"]) == pytest.approx([first, 1 - first])
    assert means(arm["seat_wins"]) == pytest.approx([first, 1 - first] * 2)
    assert means(arm["strategy_wins"]) == [0.5] * 4
    assert report.results.wins.filter(of="team")["mean"].to_list() == means(arm["team_wins"])
    assert arm["metrics"]["draw_rate"]["mean"] == 0
    assert not found(report.results).keys() & {"many_draws", "seat_bias"}
    chart = report.exhibits["seats-4"]
    assert chart.categories == ["Team 1 (1st and 3rd seats)", "Team 2 (2nd and 4th seats)"]
    assert chart.reference == 0.5
    assert "ways to score" not in words_of(report)


def test_two_strategies_meet_as_teams():
    results = assay.tournament(WHIST, [WHIST_BOT, "greedy", "random"], games=1000)
    assert all(a == c != b == d for a, b, c, d in results.arms["strategies"])
    (tournament,) = results._figures.tournaments
    wins = results.sql(
        "SELECT avg(win_share) FROM seat_results WHERE arm = 0 AND strategy != 'greedy'"
    )
    assert tournament.head_to_head(WHIST_BOT, "greedy").mean == pytest.approx(wins.item())
    assert wins.item() > 0.6
    played = head_to_head_games(tournament.tables[0], WHIST_BOT, "greedy")
    assert played.won.mean() == pytest.approx(wins.item())
    assert ((played.lead > 0) == played.won).all()
    assert not results._review.warnings
    again = assay.run(from_run=results.run)
    assert again.ratings.equals(results.ratings)


def test_a_line_up_that_makes_partners_of_rivals_is_told_so_and_rates_no_skill():
    results = assay.run(WHIST, players=[WHIST_BOT, WHIST_BOT, "random", "random"], games=200)
    assert "are partners, so they share their wins" in results.verdict
    assert "- Skill (not measured). To measure it" in results.verdict


def test_secret_teams_are_described_and_not_judged():
    report = Report(assay.run(SABOTEUR, set={"seats": 4}, players="greedy", games=20_000))
    told = report.results.to_dict()
    (arm,) = told["arms"]
    wins = report.one("SELECT avg(win_share) FROM seat_results WHERE team = 'saboteur'")
    assert arm["teams"] == ["miners", "saboteur"]
    assert means(arm["team_wins"]) == pytest.approx([1 - wins, wins])
    assert abs(wins - 0.5) > 0.05
    average = report.one("SELECT avg(win_share) FROM seat_results")
    assert means(arm["strategy_wins"]) == pytest.approx([average] * 4)
    assert report.exhibits["seats-4"].reference == pytest.approx(average)
    assert (told["findings"], told["unsure"]) == ([], [])
    assert arm["metrics"]["lead_changes"]["mean"] is None
    assert not re.findall(ABOUT_THE_LEAD, words_of(report))


def test_a_card_has_no_worth_where_teams_are_secret():
    (figures,) = assay.run(WHIST, players="greedy", games=300)._figures.arms
    variant = figures.arm.variant
    secret = replace(variant, game=replace(variant.game, has_fixed_teams=False))
    assert figures.card_worth
    assert not replace(figures, arm=replace(figures.arm, variant=secret)).card_worth


def test_a_role_that_goes_with_a_seat_is_no_seat_bias():
    report = Report(assay.run(SABOTEUR, set={"is_first": True}, players="greedy", games=2000))
    first, second, _ = means(report.results.to_dict()["arms"][0]["seat_wins"])
    assert second - first > 0.2
    assert not found(report.results)
    assert "The seats are not compared" in report.text("fairness")


def test_ratings_count_no_win_over_a_secret_partner():
    Path("digger.py").write_text(DIGGER)
    results = assay.tournament(SABOTEUR, ["digger.py", "random"], games=900)
    (tournament,) = results._figures.tournaments
    share = results.sql("""
        SELECT sum(a.win_share) / sum(a.win_share + b.win_share)
        FROM seat_results a JOIN seat_results b USING (arm, game)
        WHERE a.strategy = 'digger.py' AND b.strategy = 'random' AND a.team != b.team""").item()
    assert tournament.head_to_head("digger.py", "random").mean == pytest.approx(share)
    assert share > 0.52
    assert "The teams of this game mix the strategies." in results.report().read_text(
        encoding="utf-8"
    )


def test_a_match_counts_a_challengers_wins_in_each_team():
    Path("digger.py").write_text(DIGGER)
    for players in (["digger.py", "random", "random"], ["random"]):
        results = assay.run(SABOTEUR, players=players, games=300, seed=0)
        (figures,) = results._figures.arms
        arm = replace(figures.arm, variant=find_game(str(SABOTEUR)).variant({}))
        with LocalEvaluator(0, keeps_rows=True) as evaluator:
            games = evaluator.games(arm, range(figures.deals))
        wins = results.sql(f"""
            SELECT avg(win_share) FROM seat_results
            WHERE run = {results.run} AND strategy = '{players[0]}' GROUP BY team ORDER BY team""")
        counted = [Games(arm, games).challengers_wins(team).estimate().mean for team in (0, 1)]
        assert counted == pytest.approx(wins.to_series().to_list())


def test_nothing_says_that_a_player_has_learned_unless_its_challenge_holds():
    trained = assay.train(SABOTEUR, effort=0.01)
    assert [each["team"] for each in trained["against_greedy"]["teams"]] == ["miners", "saboteur"]
    assert trained["challenge"]["team"] in ("miners", "saboteur")
    player = read_knowledge(Path("trained.json").read_text(encoding="utf-8"))
    for name, wins in (("good.json", 0.41), ("bad.json", 0.7), ("old.json", None)):
        record = wins and challenged(wins, fair=0.4, team="miners")
        Path(name).write_text(player.model_copy(update={"challenge": record}).as_text())
        report = Report(assay.run(SABOTEUR, players=name, games=300))
        page = report.page.read_text(encoding="utf-8").partition('id="charts"')[0].lower()
        brief, told = in_brief(report.review), report.results.to_dict()
        assert bool(re.findall("who have learned|has learned these", page)) == (wins == 0.41)
        assert ("one_line" in told["not_measured"]) == (wins != 0.41)
        assert (
            ("They were not challenged" in brief)
            == ("challenge" not in told["arms"][0])
            == (not wins)
        )
        assert ("no finding survives" in page) == ("can be beaten" in brief) == (wins == 0.7)
        assert "“one line of play” is three times their share" in report.text("habits")
        if wins == 0.7:
            assert "wins 70% of games in the miners team, against their 40%" in brief
            assert "`--players trained` in place of bad.json" in brief
            assert report.results.challenges["verdict", "team"].rows() == [("beaten", "miners")]


def test_kinds_of_move_that_are_never_made_are_named():
    Path("digger.py").write_text(DIGGER)
    report = Report(assay.run(SABOTEUR, players="digger.py", games=300))
    assert "The move “dig” is never chosen." in in_brief(report.review)
    assert "dig (" not in report.text("moves")
    assert "never" not in assay.run(SABOTEUR, players="greedy", games=300).verdict


def test_a_line_up_with_secret_teams_measures_neither_skill_nor_luck():
    Path("digger.py").write_text(DIGGER)
    report = Report(assay.run(SABOTEUR, players=[["random"], ["digger.py", "random"]], games=300))
    wins = report.one("SELECT avg(win_share) FROM seat_results WHERE strategy = 'digger.py'")
    assert f"each digger.py wins {percent(wins)}" in report.text("skill")
    assert report.sections["skill"].lean == "not measured"
    assert "luck" not in report.sections
    assert not re.findall("would be fair|is fair|understate|to measure it", words_of(report))


def test_no_number_of_players_is_called_the_livelier():
    report = Report(assay.run(SABOTEUR, vary={"seats": "3:5"}, players="greedy", games=300))
    wins = report.rows("""
        SELECT avg(win_share) FROM seat_results WHERE team = 'miners' GROUP BY arm ORDER BY arm""")
    told = re.findall(r"With (\d) players, (\S+) of games go to miners", report.review.headline)
    assert told == [(str(n), percent(won)) for n, (won,) in zip((3, 4, 5), wins, strict=True)]
    assert not re.findall("livelier|more dynamic|you get", words_of(report))
    assert report.sections["pace"].lean == ""
    for section in ("fairness", "lengths", "moves"):
        assert re.findall(r"With (\d) players", report.text(section)) == ["3", "4", "5"]


def test_a_report_on_many_variants_says_which_it_describes():
    report = Report(
        assay.run(EXAMPLES["pig"], vary={"target": "20:26"}, players="greedy", games=300)
    )
    assert re.fullmatch(r".*20.*, against .*2[56].*", report.sections["pace"].lean)
    assert report.text("lengths").endswith("the one that differs most from it.")


def test_a_report_lists_only_its_own_games_thresholds_and_has_one_median():
    report = Report(assay.run(KNOCKOUT, players="greedy", games=2001, log_moves=2))
    page = report.page.read_text(encoding="utf-8").partition('id="charts"')[0]
    assert "seat_bias" in page
    assert not re.findall("Casino|Uranium|substance|or pawns|house rule|evening", page)
    median = report.one("SELECT median(turns) FROM games")
    assert f"median length ({median:g} turns)" in report.results._gallery().replays[0].note


def test_a_cooperative_game_is_reported_by_players_and_by_skill():
    players = [["random"], [COOP_BOT]]
    results = assay.run(
        COOP, set={"hand_size": 3}, vary={"seats": "1:4"}, players=players, games=400
    )
    report = Report(results)
    wins = dict(report.rows("SELECT arm, avg((len(winners) > 0)::INT) FROM games GROUP BY arm"))
    wins = [wins[arm] for arm in range(8)]
    assert results.arms["win_rate"].to_list() == pytest.approx(wins)
    rows = {
        name: [each.mean for each in row] for name, *row in report.exhibits["win-rates-table"].rows
    }
    assert rows == {
        "Random players": pytest.approx(wins[::2]),
        "Coop_bot.py players": pytest.approx(wins[1::2]),
    }
    assert results._figures.main.base.arm.strategy_names == [COOP_BOT]
    assert results.verdict.startswith("The table wins")
    assert not re.findall(
        rf"{ABOUT_THE_LEAD}|\bdraw|1st seat|seat bias|rating|fair", words_of(report)
    )


@pytest.mark.parametrize("seats", [1, 2])
def test_a_plain_cooperative_run_says_how_to_see_more(seats):
    results = assay.run(COOP, set={"seats": seats}, players="greedy", games=300)
    assert "`--vary seats=1:4`" in results.verdict
    assert "`--players random --players greedy --players trained`" in results.verdict
    assert "too_hard" in results.to_dict()["not_measured"]
    won = results.sql("SELECT avg((len(winners) > 0)::INT) FROM games").item()
    listed = assay.runs(detailed=True)
    assert listed["first_seat_wins", "win_rate"].rows() == [(None, pytest.approx(won))]
    assert Report(results).results._gallery().replays


def test_a_cooperative_tournament_gives_each_entrant_a_table():
    results = assay.tournament(COOP, ["random", COOP_BOT], games=300)
    assert results.arms["strategies"].to_list() == [["random"] * 2, [COOP_BOT] * 2]
    assert results.ratings.is_empty()
    assert re.match(r"Coop_bot.py players win .* of games and random players", results.verdict)
    assert found(results)["too_easy"]["arm"] == 1


def test_advice_makes_a_game_that_is_too_easy_harder():
    assay.run(COOP, set={"seats": 1}, players=COOP_BOT, games=300)
    remedy, *_ = assay.advise().advice
    before, after = remedy["win_rate"]
    assert remedy["finding"] == "too_easy"
    assert 0.1 < after < 0.9 < before
    assert assay.run(from_run=1, set=remedy["set"]).arms["win_rate"][0] == pytest.approx(
        after, abs=0.08
    )


SMALL_SEARCH = "games = 1000\ncheck_games = 2000\nstronger_games = 100\nfit_effort = 0.01\n"


@pytest.mark.usefixtures("brief_training")
def test_tuning_aims_at_a_solo_win_rate():
    Path("goals.toml").write_text(f"""
        game = '{COOP}'
        players = '{COOP_BOT}'
        set.seats = 1
        goals.win_rate = {{ min = "60%", max = "80%" }}
        change.hand_size = "2:8"
        {SMALL_SEARCH}""")
    tuned = assay.tune("goals.toml")
    assert tuned.settings["hand_size"] == 3
    assert tuned.to_dict()["goals"][0]["verdict"] == "met"


@pytest.mark.usefixtures("brief_training")
def test_tuning_aims_at_a_teams_wins():
    Path("goals.toml").write_text(f"""
        game = '{SABOTEUR}'
        players = "greedy,greedy"
        goals.team_wins = {{ team = "saboteur", min = "45%", max = "65%" }}
        change.length = "1:9"
        {SMALL_SEARCH}""")
    tuned = assay.tune("goals.toml")
    goal = tuned.to_dict()["goals"][0]
    assert (tuned.settings["length"], goal["team"], goal["verdict"]) == (5, 1, "met")


@pytest.mark.parametrize(("game", "seats"), [(DUEL, 2), (KNOCKOUT, 3), (KNOCKOUT, 4)])
def test_every_matchup_agrees_with_sql(game, seats):
    report = Report(assay.run(game, set={"seats": seats}, players="greedy", games=1500))
    share = "sum(a.win_share) FILTER ({0}) / sum(a.win_share + b.win_share) FILTER ({0})"
    rows = report.rows(f"""
        SELECT a.faction, b.faction AS against,
            {", ".join(map(share.format, ("true", "a.seat < b.seat", "a.seat > b.seat")))}
        FROM seat_results a JOIN seat_results b USING (game) WHERE a.seat != b.seat GROUP BY ALL""")
    told = {
        (each["faction"], each["against"]): means(
            map(each.get, ("wins", "going_first", "going_second"))
        )
        for each in report.results.to_dict()["matchups"]
    }
    assert told == {(one, other): pytest.approx(shares) for one, other, *shares in rows}
    assert len(told) == report.results.matchups.height == (9 if seats == 4 else 6)
    chart = report.exhibits["faction-wins-0"]
    wins = dict(report.rows("SELECT faction, avg(win_share) FROM seat_results GROUP BY ALL"))
    shown = zip(chart.categories, chart.series[0].values, strict=True)
    assert {name.lower(): each.mean for name, each in shown} == pytest.approx(wins)


def test_an_unfair_matchup_is_blamed_on_no_seat_and_no_card():
    results = assay.run(DUEL, set={"faction": "vampire+knight"}, players="greedy", games=20_000)
    (finding,) = found(results).values()
    assert (finding["id"], finding["subjects"]) == ("unfair_matchup", ["vampire", "knight"])
    assert "seat_bias" not in results.to_dict()["unsure"]
    assert "card-worth-0" not in results.figures


def test_a_mirror_match_shows_only_the_first_move():
    results = assay.run(DUEL, set={"faction": "raider"}, players="greedy", games=1000)
    told = results.to_dict()
    (matchup,) = told["matchups"]
    assert matchup["wins"]["mean"] == 0.5
    assert matchup["going_first"]["mean"] == pytest.approx(told["arms"][0]["seat_wins"][0]["mean"])
    assert "seat_bias" in found(results)
    assert "unfair_matchup" not in [*found(results), *told["unsure"], *told["not_measured"]]


def test_games_that_nobody_wins_are_no_draws_and_no_seats_fault():
    report = Report(
        assay.run(KNOCKOUT, set={"giant_lives": 2}, players="greedy", games=3000, log_moves=3000)
    )
    (arm,) = report.results.to_dict()["arms"]
    lost = report.one("SELECT avg((len(winners) = 0)::INT) FROM games")
    assert arm["nobody_wins"]["mean"] == pytest.approx(lost)
    assert lost > 0.05
    assert arm["metrics"]["draw_rate"]["mean"] == 0
    assert report.exhibits["seats-3"].reference == pytest.approx((1 - lost) / 3)
    assert "unfair_matchup" not in found(report.results)
    assert "Nobody wins in" in report.results.verdict
    assert not re.findall(ABOUT_THE_LEAD, words_of(report))
    # A new round begins whenever the turn passes to an earlier seat. The last counts in part.
    rounds = report.one("""
        SELECT avg(laps + (last + 1) / 3) FROM (
            SELECT sum((seat <= before)::INT) AS laps, arg_max(seat, step) AS last FROM (
                SELECT *, lag(seat, 1, -1) OVER (PARTITION BY game ORDER BY step) AS before
                FROM moves
            ) GROUP BY game)""")
    assert arm["metrics"]["rounds"]["mean"] == pytest.approx(rounds)


def test_a_simultaneous_turn_is_a_round():
    report = Report(assay.run(EXAMPLES["draft"], players="greedy", games=100))
    assert report.results.arms["turns", "rounds"].row(0) == (30, 30)
    assert "after round 15, about half-way" in report.text("gap")


@pytest.mark.parametrize(("name", "pointer"), [("whist", "`teams=2`"), ("coop", "`teams=1`")])
def test_partners_who_share_wins_get_a_pointer_and_no_finding_on_draws(name, pointer):
    results = assay.run(GAMES / "before" / f"{name}.py", players="greedy", games=300)
    assert pointer in Report(results).review.warnings[0]
    assert "many_draws" not in found(results)
    assert "Lead changes" not in results.verdict

    # Assay 0.1 kept fewer counters.
    (figures,) = results._figures.arms
    totals = figures.totals | figures.load_details()
    totals = {key: totals[key] for key in totals.keys() - {*NEW_COUNTERS, "won_on_score"}}
    run = replace(results._figures, all_arms=[replace(figures, totals=totals, load_details=dict)])
    assert in_full(review_run(run, results._stored, analysis_of)) == results.verdict


@pytest.mark.parametrize("game", [WHIST, COOP, SABOTEUR, KNOCKOUT])
def test_the_figures_by_which_people_are_compared_are_the_reports(game):
    (figures,) = assay.run(game, players="greedy", games=300)._figures.arms
    values = {
        name: each.mean() for name, each in per_game(figures.first_games(), figures.arm).items()
    }
    if game == COOP:
        assert values == {
            name: pytest.approx(figures.metric(name).mean) for name in ("win_rate", "turns")
        }
    else:
        assert values["first_seat_wins"] == pytest.approx(figures.seat_wins()[0].mean)
        assert values["draw_rate"] == 0
    if game == WHIST:
        assert values["margin"] == pytest.approx(figures.metric("margin").mean)


@pytest.mark.parametrize(("game", "fair"), [(WHIST, 0.5), (COOP, pytest.approx(0.01, abs=0.02))])
@pytest.mark.usefixtures("brief_training")
def test_a_trained_player_is_examined_against_the_right_share(game, fair):
    assert assay.train(game, effort=0.01)["against_greedy"]["fair"] == fair


def test_an_eliminated_seat_is_no_longer_the_favourite():
    variant = find_game(str(KNOCKOUT)).variant({})
    arm, engine = (
        Arm(0, variant, LineUp(("trained",)).seated(variant)),
        variant.game.engine(variant),
    )
    (stats, _), stepper = new_self_play_stats(arm, engine), Stepper(engine, [{}] * 3)
    stepper.deal(0, 0)
    stats.progress.chances[:] = 0, 0.4, 0.9
    stepper.state.chance, stepper.state.eliminated[2] = 0.1, 1
    play_and_note(stats, stepper.state, 0)
    assert stats.progress.favourites[1] == 1
