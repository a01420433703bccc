"""Teams, co-operative games and solo games: their results in words, in matches and on paper."""

import re
from pathlib import Path

import pytest

import assay
from analysis.printing.score_sheet import score_headings
from analysis.printing.wording import Wording
from assay.play.narration import say_outcome
from assay.play.recording.score_sheet import read_score_sheet
from sim.games import find_game
from tests.helpers.own_games import EXAMPLES

TEST_GAMES = Path(__file__).parents[2] / "games"
NAMES = ["Ann", "Bob", "Cy", "Di"]


@pytest.mark.parametrize(
    ("game", "scores", "winners", "words"),
    [
        (
            "whist",
            [1, 2, 0, 2],
            [1, 3],
            "Bob and Di win as team 2 after 9 turns. Scores: 1 for team 1 and 4 for team 2.",
        ),
        (
            "whist",
            [1, 2, 1, 0],
            [0, 1, 2, 3],
            "Draw after 9 turns. Scores: 2 for team 1 and 2 for team 2.",
        ),
        ("coop", [6, 6], [0, 1], "Everyone wins after 9 turns. Score: 12 in all."),
        ("coop", [4, 4], [], "Everyone loses after 9 turns. Score: 8 in all."),
        ("coop", [12], [0], "Ann wins after 9 turns. Score: 12."),
        ("coop", [8], [], "Ann loses after 9 turns. Score: 8."),
        ("liars_dice", [0, 0], [1], "Bob wins after 9 turns."),
        ("duel", [0, 0], [], "Nobody wins after 9 turns. Scores: 0 for Ann and 0 for Bob."),
    ],
)
def test_a_result_is_told_by_sides(game, scores, winners, words):
    variant = find_game(EXAMPLES[game]).variant({"seats": len(scores)})
    outcome = {"scores": scores, "winners": winners, "turns": 9, "ending": "end"}
    teams = {"teams": ["team 1", "team 2"] * 2} if game == "whist" else {}
    assert say_outcome(variant, outcome | teams, NAMES) == words


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("game", "settings", "said", "unsaid"),
    [
        ("whist", {}, ["Team 2 has these places in the order of play: 2, 4.", "the sum of"], []),
        ("coop", {}, ["win or lose together"], ["score wins"]),
        ("coop", {"seats": 1}, ["For one player."], ["score wins", "lose together"]),
        ("liars_dice", {}, ["Sixes count as any face."], ["score wins"]),
        ("duel", {"faction": "raider+knight"}, ["at random: raider, knight."], ["faction ="]),
        ("deck_builder", {}, ["cost: 0", "discard to: 3", "highest score wins"], ["blights: 0"]),
    ],
)
def test_the_printed_rules_fit_the_game(game, settings, said, unsaid):
    page = re.sub("</?b>", "", assay.print(EXAMPLES[game], set=settings).read_text("utf-8"))
    assert [words for words in said + unsaid if words in page] == said


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("language", ["en", "ru", "fr"])
@pytest.mark.parametrize(
    ("game", "row", "winners"),
    [
        (EXAMPLES["whist"], "Ann,Bob,Cy,Di,1,4,", [1, 3]),
        (EXAMPLES["coop"], "Ann,Bob,12,{won}", [0, 1]),
        (EXAMPLES["coop"], "Ann,Bob,7,{lost}", []),
        (EXAMPLES["duel"], "Ann,raider,0,Bob,knight,4,", [1]),
        (EXAMPLES["liars_dice"], "Ann,Bob,Bob", [1]),
        (TEST_GAMES / "spies.py", "Ann,loyal,Bob,spy,Cy,loyal,Di,loyal,Cy", [0, 2, 3]),
    ],
)
def test_the_printed_score_sheet_can_be_recorded(game, row, winners, language):
    won, lost = {"en": "won lost", "ru": "победа поражение", "fr": "victoire défaite"}[
        language
    ].split()
    spec = find_game(str(game))
    headings = ",".join(score_headings(spec.variant({}), Wording(language)))
    text = f"{headings}\n1,{row.format(won=won, lost=lost)},9,5,\n"
    Path("scores.csv").write_text(text, encoding="utf-8")
    (recorded,) = read_score_sheet("scores.csv", spec)
    assert list(recorded.winners) == winners
    sides = {"whist": [1, 4, 1, 4], "coop": [12 if winners else 7] * 2}
    assert list(recorded.team_scores) == sides.get(spec.name, [])
    assert list(recorded.factions) == (["raider", "knight"] if spec.factions else [])


@pytest.fixture
def match(cli, monkeypatch):
    """Plays a match by always making the first move, without the comparison with bots after it."""
    monkeypatch.setattr("assay.play.match.Match._compare", lambda _: None)

    def play(game, *flags):
        result = cli("play", EXAMPLES[game], "--match", 2, "--seed", 1, *flags, input="1\n" * 99)
        return " ".join(result.stdout.split())

    return play


@pytest.mark.slow
def test_partners_win_a_match_together_and_its_games_replay(match, cli):
    said = match("whist", "--players", "human:Ann,random,greedy,random")
    assert re.search("(Ann and greedy|random 1 and random 2) win the match", said)
    assert " win as team " in cli("replay", 1).stdout


@pytest.mark.slow
def test_one_player_alone_plays_a_match_against_the_game(match, cli):
    assert "Won: 0. Lost: 2. The match is lost." in match("coop", "--set", "seats=1")
    assert "Seat 0 loses after" in cli("replay", 1).stdout


@pytest.mark.slow
def test_a_replay_of_a_game_without_scores_shows_none(cli, open_page):
    cli("run", EXAMPLES["liars_dice"], "--players", "greedy", "--games", 1, "--no-report")
    assert "score" not in cli("replay", "--steps").stdout.lower()
    cli("replay", "--output", "replay.html")
    with open_page(Path("replay.html")) as page:
        page.click("[data-go=last]")
        assert "calls it a lie" in page.inner_text(".replay-words")
        assert "score" not in page.inner_text(".replay").lower()


@pytest.mark.slow
def test_check_points_from_shared_wins_to_teams():
    (found,) = assay.check(TEST_GAMES / "before/whist.py")
    assert any("put teams=2" in doubt for doubt in found.doubts)
