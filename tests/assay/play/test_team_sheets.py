"""Score sheets of games with teams, factions or a result that the whole table shares."""

from pathlib import Path

import pytest

from assay.play.recording.score_sheet import read_score_sheet
from sim.errors import InputError
from sim.games import find_game
from tests.helpers.own_games import toy

pytestmark = pytest.mark.usefixtures("folder")

FACTIONS = 'faction = Factions("raider", "knight", "elf")'
AT_ONCE = 'PLAY = Move("plays {card}", simultaneous=True)\ndef reveal(game, moves):\n    pass'
GAMES = {
    "pairs": ("seats=4, teams=2", ""),
    "few or many": ("seats=(2, 5), teams=2", ""),
    "siege": ('seats=4, teams=("attack", "defence")', ""),
    "secret": ('seats=(3, 5), teams=("loyal", "spy")', "def team(game, seat):\n    return 0"),
    "co-op": ("seats=(1, 4), teams=1", ""),
    "solo": ("seats=1", ""),
    "alone or not": ("seats=(1, 3)", ""),
    "duel": ("seats=2", FACTIONS),
    "at once": ("seats=2", AT_ONCE),
    "knock-out": ("seats=2", "out = Eliminated()"),
}
FOUR = "Player 1,Player 2,Player 3,Player 4"
SCORES = "Score 1,Score 2,Score 3,Score 4"


def read(game, text):
    flags, declared = GAMES[game]
    file = Path(toy(declared, flags))
    file.write_text(file.read_text().replace("Cards, Game", "Cards, Eliminated, Factions, Game"))
    Path("t.csv").write_text(text, encoding="utf-8")
    return read_score_sheet("t.csv", find_game(str(file)))


def told(game, text):
    """Each game's seats, with a star for each winner, and a question mark if they are in no order.

    A seat has its name, any faction or secret team, its score, and in brackets its team's.
    """

    def seat(each, n):
        parts = [each.players, each.factions, each.teams if game == "secret" else (), each.scores]
        parts.append([f"({score})" for score in each.team_scores])
        return " ".join(str(part[n]) for part in parts if part) + "*" * (n in each.winners)

    games = (
        ", ".join(seat(each, n) for n in range(len(each.players))) + " ?" * (not each.is_in_order)
        for each in read(game, text)
    )
    return "; ".join(games).replace("Player ", "P")


@pytest.mark.parametrize(
    ("game", "text", "games"),
    [
        ("pairs", f"{SCORES}\n3,2,0,2", "P1 3 (3), P2 2 (4)*, P3 0 (3), P4 2 (4)*"),
        ("pairs", f"{SCORES}\n3,2,1,2", "P1 3 (4)*, P2 2 (4)*, P3 1 (4)*, P4 2 (4)*"),
        ("pairs", f"{FOUR},Winner\nA,B,C,D,D", "A, B*, C, D*"),
        ("pairs", f"{FOUR},Winners\nA,B,C,D,A & C", "A*, B, C*, D"),
        ("pairs", f"{FOUR},Winning team\nA,B,C,D,Team 2\nA,B,C,D,1", "A, B*, C, D*; A*, B, C*, D"),
        (
            "pairs",
            f"{FOUR},Result\nA,B,C,D,team 2 wins\nA,B,C,D,all lost",
            "A, B*, C, D*; A, B, C, D",
        ),
        ("pairs", f"{FOUR},Winner,First player\nA,B,C,D,A,B", "B, C*, D, A*"),
        ("pairs", f"{FOUR},Team 1 score,Team 2 score\nA,B,C,D,2,3", "A (2), B (3)*, C (2), D (3)*"),
        ("pairs", "Team 1,Team 2,Winner\nA & C,B & D,2", "A, B*, C, D* ?"),
        ("pairs", "Team 1,Team 2,Winner,First player\nA+C,B+D,Team 1,D", "D, A*, B, C*"),
        ("pairs", "Team 1,Team 2,Winner,Who began\nA+C,B+D,Team 1,Team 2", "B, C*, D, A*"),
        ("pairs", "Team 1,Score 1,Team 2,Score 2\nA/C,3,B/D,2", "A (3)*, B (2), C (3)*, D (2) ?"),
        ("pairs", "Team 1,Team 2\n1,4", "P1 (1), P2 (4)*, P3 (1), P4 (4)* ?"),
        ("pairs", "Date,Us,Them\n1,4,1", "Us (4)*, Them (1), Us (4)*, Them (1) ?"),
        ("pairs", "Winners,Losers\nB & D,A & C", "B*, A, D*, C ?"),
        ("pairs", "Date,Winner\nMay 1,Team 2", "P1, P2*, P3, P4* ?"),
        ("pairs", "Game,Player,Win\n1,A,1\n1,C,1\n1,B,0\n1,D,0", "A*, B, C*, D ?"),
        (
            "pairs",
            "Game,Player,Team,Team score\n1,A,Red,2\n1,C,red,\n1,B,Blue,3\n1,D,Blue,3",
            "A (2), B (3)*, C (2), D (3)* ?",
        ),
        (
            "pairs",
            "P1,Team 1,P2,Team 2,P3,Team 3,P4,Team 4,Winner\nA,x,B,y,C,x,D,y,y",
            "A, B*, C, D*",
        ),
        ("few or many", "Score 1,Score 2\n1,2", "P1 1 (1), P2 2 (2)*"),
        ("few or many", "Team 1,Team 2,Winner\nB,A & C,B", "A, B*, C ?"),
        ("siege", "Defence,Attack,Winner\nB & D,A & C,defence", "A, B*, C, D* ?"),
        ("secret", 'Players,Spies,Winner\n"A, B, C",B,Spies', "A loyal, B spy*, C loyal"),
        ("secret", "Loyal,Spy,Winner\nA & C,B,C", "A loyal*, C loyal*, B spy ?"),
        ("secret", "Date,A,B,C,Winner\n1,spy,loyal,Loyal,spy", "A spy*, B loyal, C loyal ?"),
        (
            "secret",
            "Role 1,Role 2,Role 3,Winner\nspy,loyal,spy,the spies",
            "P1 spy*, P2 loyal, P3 spy*",
        ),
        (
            "secret",
            "Players,Roles,Result\nA/B/C,spy/loyal/loyal,draw",
            "A spy*, B loyal*, C loyal*",
        ),
        (
            "secret",
            "Game,Player,Role,Result\n1,A,spy,lost\n1,B,loyal,won\n1,C,loyal,won",
            "A spy, B loyal*, C loyal* ?",
        ),
        ("secret", "Players,Winners\nA/B/C,A & C", "A*, B, C*"),
        ("co-op", "Players,Result\nA & B,won\n3,Lost\nA,victory", "A*, B*; P1, P2, P3; A*"),
        ("co-op", "Players,Result\n2 players,won\n3p,lost", "P1*, P2*; P1, P2, P3"),
        ("co-op", "Players,Score,Won?\n2,17,no", "P1 (17), P2 (17)"),
        ("co-op", "Player 1,Player 2,Team score,Outcome\nA,B,9,win", "A (9)*, B (9)*"),
        ("co-op", "Players,Result\n2,won\nA & B,lost", "P1*, P2*; A, B"),
        ("co-op", "Players,Result\n2,1\n2,0", "P1*, P2*; P1, P2"),
        ("co-op", "Players,Winner\nA & B,nobody\nA & B,everyone", "A, B; A*, B*"),
        ("co-op", "Player 1 name,Player 1 win,Player 2 name,Player 2 win\nA,0,B,0", "A, B"),
        ("co-op", "Game,Player,Result\n1,A,W\n1,B,W\n2,A,L", "A*, B* ?; A"),
        ("co-op", "Date,Player,Result\nMay 1,A,W\nMay 1,A,L", "A*; A"),
        ("solo", "Date,Score,Result\n1,5,won\n1,9,lost", "P1 5*; P1 9"),
        ("solo", "Player,Won\nA,yes\nB,no", "A*; B"),
        ("alone or not", "Score 1,Score 2,Result\n5,,lost\n1,2,", "P1 5; P1 1, P2 2*"),
        (
            "duel",
            "Player 1,Faction 1,Player 2,Faction 2,Winner\nA,Elves,B,knight,B",
            "A elf, B knight*",
        ),
        ("duel", "P1 deck,P2 deck,Winning deck\nraider,elf,Raider", "P1 raider*, P2 elf"),
        ("duel", "Players,Factions,Scores\nA/B,elf vs elf,1/2", "A elf 1, B elf 2*"),
        ("duel", "Winner,Loser,Winner faction,Loser faction\nA,B,elf,raider", "A elf*, B raider ?"),
        (
            "duel",
            "Game,Player,Faction,Seat,Score\n1,A,elf,2,5\n1,B,raider,1,3",
            "B raider 3, A elf 5*",
        ),
        ("duel", "Player 1,Player 2,Winner\nknight,elf,elf", "knight knight, elf elf*"),
        ("duel", "Date,A,B,Faction\n1,1,2,elf/raider", "A elf 1, B raider 2* ?"),
        ("duel", "Score 1,Score 2,Faction 1,Faction 2\n1,2,elf,", "P1 1, P2 2*"),
    ],
)
def test_each_layout_gives_its_games(game, text, games):
    assert told(game, text) == games


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        ("pairs", f"{FOUR},Winner\nA,B,C,D,A & B", "row 2: the winners A and B are not partners"),
        ("pairs", f"{FOUR},{SCORES},Winner\nA,B,C,D,1,2,3,4,Team 3", "'Team 3' is not a team"),
        ("pairs", f"{FOUR},Winner\nA,B,C,D,nobody", "could mean 'draw' or 'all lost'"),
        ("pairs", f"{FOUR},Winner,First player\nA,B,C,D,Team 1,B", "'team 1' could be that of"),
        ("pairs", f"{FOUR},Win 1,Win 3\nA,B,C,D,1,0", "A won and C did not, but they are partners"),
        ("pairs", f"{FOUR},Team 1,Winner\nA,B,C,D,A & B,A", "by which team 1 has seats 1 and 3"),
        ("pairs", "Date,A,B,C,D\n1,1,2,3,4", "does not say who was in which team"),
        ("pairs", "Team 1,Team 2,Winner\nA,B+C+D,A", "the teams do not fit the rules"),
        ("pairs", "Team 1,Team 2,Winner\nA,B+C,A", "cannot be played by 3 players"),
        ("pairs", "Team 1,Team 2\n1,2\n3,", "row 3: the score of team 2 is missing"),
        ("pairs", "Team 1 score,Team 2 score\n1,2\n3,#REF!", "row 3: .* is the error #REF!"),
        ("pairs", f"{SCORES}\n1,2,,", "cannot be played by 2 players"),
        ("pairs", "Game,Player,Team,Winner\n1,A,1,2\n1,C,1,\n1,B,2,\n1,D,2,", "a team or a player"),
        ("pairs", "Weather\nfine", "Head it like this: Team 1, Team 2, Winner"),
        ("siege", "Attack,Defence,Winner,First player\nA/C,B/D,A,B", "attack has seats 1 and 3"),
        ("secret", "Players,Winner\nA/B/C,spy", "does not say who was in which team"),
        ("secret", "Players,Scores\nA/B/C,1/2/3", "does not say who was in which team"),
        ("secret", "Players,Spies,Winner\n4,2,spy", "does not say who was in which team"),
        ("secret", "Players,Spy,Winner\nA/B/C,D,spy", "'D', under spy, are not all among"),
        ("secret", "Players,Spy,Loyal,Winner\nA/B/C,A,A/B/C,spy", "A is in two teams"),
        ("secret", "Players,Roles,Winner\nA/B/C,spy/loyl/spy,A", "'loyl'. Did you mean 'loyal'"),
        ("secret", "Players,Roles,Winner\nA/B/C,spy/loyal,A", "a team for each of 3 players"),
        ("co-op", "Players,Score\nA & B,17", "row 2: the result is missing"),
        ("co-op", "Players,Result\n2,draw", "the result 'draw' is neither 'won' nor 'lost'"),
        ("co-op", "Game,Player,Win\n1,A,1\n1,B,0", "noted as both won and lost"),
        ("co-op", "Players,Score,Result\n2,9,won\n,9,won", "row 3: the players are missing"),
        ("co-op", "Players,Result\n2,won\nabout 2,won", "row 3: players 'about 2' is not a"),
        ("co-op", "Players,Result\n2 or 3,won", "row 2: players '2 or 3' is not a"),
        ("pairs", "Team 1,Team 2,Winner\nA+C,B+D,A\n,B+D,B", "row 3: the players of team 1 are"),
        ("co-op", "Date,Result\n1,won", "the players are missing"),
        ("alone or not", "Score 1,Score 2\n5,", "the result is missing"),
        ("duel", "Faction 1,Faction 2,Winner\nelf,night,1", "'night'. Did you mean 'knight'"),
        ("duel", "Faction 1,Faction 2,Winner\nelf,elf,elf", "the faction of several rivals"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(game, text, cause):
    with pytest.raises(InputError, match=cause):
        read(game, text)


@pytest.mark.parametrize(
    ("game", "text", "note"),
    [
        ("duel", "Score 1,Score 2,Deck 1,Deck 2\n1,2,elf,", "the faction of player 2 is missing"),
        ("secret", "Players,Role 1,Role 2,Role 3,Winner\nA/B/C,spy,,spy,B", "team of B is missing"),
        ("pairs", SCORES + "\n3,2,3,2" * 3, "partners always have the same score"),
        ("co-op", "Game,Player,Result\n1,A,won\n2,B,lost", "each is a game for one"),
        ("knock-out", "Score 1,Score 2,Turns each\n1,2,9", "the turns each are left out"),
    ],
)
def test_what_is_left_out_or_assumed_gets_a_note(notes, game, text, note):
    read(game, text)
    assert [note in each for each in notes] == [True]


@pytest.mark.parametrize(("game", "turns"), [("duel", 18), ("at once", 9), ("knock-out", None)])
def test_turns_each_become_the_turns_that_the_rules_count(game, turns):
    for text in ("Score 1,Score 2,Turns each\n1,2,9", "Player,Score,Turns each\nA,1,9\nB,2,9"):
        assert [each.turns for each in read(game, text)] == [turns]
