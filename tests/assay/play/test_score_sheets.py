"""Score sheets as people keep them. Each real game is read, or its row is named."""

import csv
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assay.play.recording.score_sheet import read_score_sheet
from sim.errors import InputError
from sim.games import find_game

SHEETS = Path(__file__).with_name("score_sheets")
TINY = replace(find_game("casino"), title="Tiny")
TWO = "Player 1,Score 1,Player 2,Score 2"
pytestmark = pytest.mark.usefixtures("folder")


def read(sheet):
    """A sample by its name, or else the text of a sheet."""
    if "\n" in sheet:
        Path("t.csv").write_text(sheet, encoding="utf-8")
    return read_score_sheet("t.csv" if "\n" in sheet else SHEETS / sheet, TINY)


def told(sheet):
    """Each game, with a star for each winner, and a question mark if its order is unknown."""

    def seat(game, n):
        score = f" {game.scores[n]}" if game.scores else ""
        return game.players[n] + score + "*" * (n in game.winners)

    return "; ".join(
        ", ".join(seat(game, n) for n in range(len(game.players))) + " ?" * (not game.is_in_order)
        for game in read(sheet)
    )


@pytest.mark.parametrize(
    ("sample", "games"),
    [
        ("bgg-export.csv", "Bob 21, Ann 30*; Bob 24*, Ann 24; Bob 19, Ann 27*"),
        ("row-per-player.csv", "Ann 21*, Bob 18 ?; Ann 17, Bob 25* ?"),
        ("column-per-person.csv", "Ann 21*, Bob 18 ?; Ann 17, Bob 25* ?"),
        ("p1-headings.csv", "Ann 21*, Bob 18; Bob 17, Ann 25*"),
        (
            "players-as-count.csv",
            "Player 1 21*, Player 2 18; Player 1 17, Player 2 25*, Player 3 20",
        ),
        ("who-began.csv", "Bob 18, Ann 21*; Ann 17, Bob 25*"),
        ("winner-only.csv", "Ann*, Bob; Bob, Ann*"),
        ("named-mean.csv", "Ann 21*, Bob 18; Mean Machine 17, Bob 25*; Ann 20*, Bob 19"),
        (
            "last-game-is-sum.csv",
            "Player 1 2*, Player 2 1; Player 1 1, Player 2 2*; Player 1 3*, Player 2 3*",
        ),
    ],
)
def test_each_sample_gives_its_games(sample, games):
    assert told(sample) == games


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("Player,Score,Player,Score\nAnn,3,Bob,4", "Ann 3, Bob 4*"),
        ("First player,Second player,Score 1,Score 2\nAnn,Bob,3,4", "Ann 3, Bob 4*"),
        ("1st player,2nd player,1st score,2nd score\nAnn,Bob,3,4", "Ann 3, Bob 4*"),
        ("P1 name,Final score P1,P2 name,Score 2 (final)\nAnn,3,Bob,4", "Ann 3, Bob 4*"),
        ("Player 1,Player 2\n3,4", "Player 1 3, Player 2 4*"),
        ("Player 1,Player 2,Result\nAnn,Bob,3-4", "Ann 3, Bob 4*"),
        ("Players,Score 1,Score 2\nAnn vs Bob,3,4", "Ann 3, Bob 4*"),
        ("Players,Winner\nAnn & Bob,bob", "Ann, Bob*"),
        ("Players,Winner\n2,P2", "Player 1, Player 2*"),
        ("Winner,Loser,Winner score,Loser score\nBob,Ann,4,4", "Bob 4*, Ann 4 ?"),
        ("Winner,Loser\nBob,Ann", "Bob*, Ann ?"),
        (f"{TWO},Player 3,Score 3,Who began\nA,1,B,2,C,3,B", "B 2, C 3*, A 1"),
        (f"{TWO},Player 3,Score 3\nA,1,B,2,-,-", "A 1, B 2*"),
        (f"{TWO},1st player\nA,1,B,2,2\nA,1,B,2,", "B 2*, A 1; A 1, B 2* ?"),
        (f"{TWO},P1 order,P2 order\nA,1,B,2,,1\nA,1,B,2,,", "B 2*, A 1; A 1, B 2* ?"),
        (f"{TWO},Winner\nA,,B,,B\nA,1,B,,A\nA,1,B,2,", "A, B*; A*, B; A 1, B 2*"),
        (f"Game,{TWO}\n1,A,1,B,2\n2,,,,\n3,,,,", "A 1, B 2*"),
        (f"{TWO}\nA,1,B,2\nA,3,B,2\nTotal,4,,4", "A 1, B 2*; A 3*, B 2"),
        (f"Game,{TWO}\nTiny,A,1,B,2\nAzul,A,1.5,,\n,A,3,B,2", "A 1, B 2*; A 3*, B 2"),
        (f"Game name,{TWO}\nMy prototype,A,1,B,2", "A 1, B 2*"),
        ("#,Ann,Bob,Cy,Total,First\n1,,3,4,7,Cy\n2,5,-,4,9,", "Cy 4*, Bob 3; Ann 5*, Cy 4 ?"),
        ("Scores\nDate,J,Ann P.,Bob 2\n1,3,4,5", "J 3, Ann P. 4, Bob 2 5* ?"),
        ("Players,Score 1,Score 2\n2.0,3,4", "Player 1 3, Player 2 4*"),
        ("#,Game,Player,Score\n1,a,A,1\n2,a,B,2\n3,b,A,4\n4,b,B,3", "A 1, B 2* ?; A 4*, B 3 ?"),
        (f"Start,{TWO},Total score,Result\n19:00,A,1,B,2,3,close", "A 1, B 2*"),
        ("Game,Player,Score,Result\n1,A,3,W\n1,B,3,L", "A 3*, B 3 ?"),
        ("Weather,Ann's score,Bob points\nfine,3,4", "Ann 3, Bob 4* ?"),
        ("Game,Player,Seat,Score\n1,A,2,5\n2,A,1,6\n1,B,1,3\n2,B,2,7", "B 3, A 5*; A 6, B 7*"),
        ("Date,Name,Score\nMay 1,A,5\n,B,3\nMay 2,A,1\n,B,2", "A 5*, B 3 ?; A 1, B 2* ?"),
        ("Our games\nMatch,Player,Won\n1,A,\n1,B,yes", "A, B* ?"),
        ("Game,Player,Score,Winner\n1,A,3,\n1,B,3,x", "A 3, B 3* ?"),
    ],
)
def test_other_layouts_give_their_games(text, games):
    assert told(text) == games


def test_an_export_keeps_its_minutes_and_names_the_rows_of_other_games(notes):
    assert [game.minutes for game in read("bgg-export.csv")] == [20, 25, 15]
    assert any(note.endswith("row 5: left out, as the game is not Tiny.") for note in notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Game name,{TWO}\nAzul,A,1,B,2\nGo,A,1,B,2", "whether Tiny is the game 'Azul', 'Go'"),
        (f"Game,{TWO}\nAzul,A,1,B,2\nGo,A,1,B,2", "whether Tiny is the game 'Azul', 'Go'"),
        (f"Game,{TWO}\nTiny,A,1,B,2\nTiny v2,A,1,B,2", "whether Tiny is the game 'Tiny v2'"),
        (f"{TWO}\nA,1,B,2\nA,,B,", "row 3: the score 1 is missing, and no winner is noted"),
        (f"{TWO},Winner\nA,2,B,2,Cy", "row 2: the winner 'Cy' is not one player"),
        (f"A,1,B,2\n{TWO}\nA,1,B,2", "row 1: .* stands above the header"),
        ("Score 1,Score 2,Score 3\n1,,3", "row 2: the score 2 is missing"),
        ("Score 1,Score 2,Score 3\n1,2,#REF!", "row 2: the score 3 in cell C2 is the error #REF!"),
        ("Score 1,Score 2,Points 2\n1,2,3", "2 columns could be 'score 2'"),
        ("Players,Score 1,Score 2\n3,1,2", "row 2: there are 2 scores for 3 players"),
        ("Date,Player,Score\n1,A,1\n1,B,2\n1,A,3\n1,B,4", "row 2: A is in this game twice"),
        ("Game,Player,Score\n1,A,1\n1,B,2\n2,A,3", "row 4: no other row is of this game"),
        ("Game,Player,Score\n1,A,1\n1,B,", "row 3: the score is missing"),
        ("Date,Ann,Bob\n1,1,2\n2,1O,3", "row 3: score Ann '1O' is not a number"),
        ("Player,Hand 1,Hand 2\nAnn,1,2\nBob,3,4", "no header row for a score sheet"),
        ("Game,Player,Points,Total score\n1,A,1,1\n1,B,2,2", "2 columns could be 'score'"),
        ("element,count,value\nO,60,1\nH,24,2", "no header row for a score sheet"),
        ("Scores\n21:15\n2025-12-10", "row 3: score '2025-12-10' is a time or a date"),
        ("scores-as-time.xlsx", "row 2: score '21:15:00' is a time or a date"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_units_in_headings_are_converted():
    games = read("units-in-headings.csv")
    assert [(game.turns, game.minutes) for game in games] == [(12, 30), (12, 45)]
    assert [game.minutes for game in read("durations.csv")] == [45, 70]


@pytest.mark.parametrize(
    ("heading", "cells", "minutes"),
    [
        ("Minutes", ["1h10", "1 ч 10 мин", "~12 min", "2m 30s", "1.5 h"], [70, 70, 12, 2.5, 90]),
        ("Minutes", ["12:30", "9:30"], [12.5, 9.5]),
        ("Duration", ["0:45", "1:10", "20"], [45, 70, 20]),
        ("Duration", ["0:12:30", "1:10:00"], [12.5, 70]),
        ("Duration (h:mm)", ["1:10", "12:30"], [70, None]),
        ("Time (mm:ss)", ["1:30", "1 day, 1:30:00"], [1.5, 25.5]),
        ("duration_seconds", ["90"], [1.5]),
        ("Duration", ["1:10"], [None]),
        ("Duration", ["1", "1.5"], [None, None]),
        ("Duration (days)", ["5"], [None]),
        ("Minutes per turn", ["5"], [None]),
        ("Time", ["19:30"], [None]),
        ("Minutes", ["long", "0", "12"], [None, None, 12]),
    ],
)
def test_a_duration_is_converted_or_named(notes, heading, cells, minutes):
    games = read("\n".join([f"Score 1,Score 2,{heading}", *(f'1,2,"{cell}"' for cell in cells)]))
    assert [game.minutes for game in games] == minutes
    assert len(notes) == minutes.count(None)


def test_minutes_that_a_spreadsheet_made_a_time_are_named_as_unclear(notes):
    games = read("minutes-as-clock.xlsx")
    assert [game.minutes for game in games] == [None, None]
    assert "row 2: duration '09:30:00' could be hours or minutes; add (h:mm) or (mm:ss)" in notes[0]


def test_an_unreadable_optional_cell_costs_only_itself(notes):
    (game,) = read(f"{TWO},Turns,Minutes,Winner,First player\nA,1,B,2,many,9,Bobb,?")
    assert (game.scores, game.winners, game.turns, game.minutes) == ([1, 2], [1], None, 9)
    assert not game.is_in_order
    assert [note.split("'")[1] for note in notes] == ["many", "Bobb", "?"]


@pytest.mark.parametrize(
    ("heading", "cells", "turns"),
    [("Turns", ("12", ""), 12), ("Turns each", ("7", "6"), 13), ("Turns", ("6", "6"), None)],
)
def test_turns_in_a_row_for_each_player_are_the_tables_only_if_that_is_clear(heading, cells, turns):
    (game,) = read(f"Game,Player,Score,{heading}\n1,A,1,{cells[0]}\n1,B,2,{cells[1]}")
    assert game.turns == turns


def test_the_score_sheet_is_found_among_a_workbooks_sheets():
    book = openpyxl.Workbook()
    for name, rows in {
        "Dice": [["a", "b"], [1, 2]],
        "Log": [["Score 1", "Score 2"], [3, 4]],
    }.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("t.xlsx")
    assert [game.scores for game in read_score_sheet("t.xlsx", TINY)] == [[3, 4]]


NAMES = st.sampled_from(
    ["Ann", "Total Eclipse", "Mean Machine", "Score", "Player 1", "#1", "7", ""]
)
SMALL = st.integers(0, 3)


@settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(NAMES, SMALL, NAMES, SMALL), min_size=1, max_size=6))
def test_no_game_is_dropped_for_its_names_or_its_scores(rows):
    with Path("t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([TWO.split(","), *rows])
    assert [game.scores for game in read_score_sheet("t.csv", TINY)] == [[*r[1::2]] for r in rows]
