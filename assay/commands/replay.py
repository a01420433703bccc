"""`assay replay`."""

import re
from json import dumps
from typing import Annotated, Any

from typer import Option

from assay.commands import flags
from assay.defaults import DATABASE
from sim.errors import InputError


def replay(
    run: flags.Run = None,
    arm: Annotated[int, Option(metavar="A", help="The arm's number.")] = 0,
    game: Annotated[
        str, Option(metavar="G|FIRST:STOP", help="A game's number, or a range without STOP.")
    ] = "0",
    db: flags.Db = DATABASE,
    json: flags.Json = False,
    trust_source: flags.TrustSource = False,
) -> None:
    """Show stored games, move by move.

    \b
    Examples:
      assay replay 1
      assay replay 1 --arm 1 --game 41
      assay replay 1 --game 0:100 --json
    """
    from analysis.store.database import Database
    from assay.replaying import replay_games

    span = re.fullmatch(r"(\d{1,15})(?::(\d{1,15}))?", game)
    if not span:
        raise InputError(f"--game cannot be '{game}'. It takes a number, or a range such as 0:10.")
    games = range(int(span[1]), int(span[2] or int(span[1]) + 1))
    for record in replay_games(Database(db), run, arm, games, trust_source):
        print(dumps(record) if json else in_words(record))


def in_words(record: dict[str, Any]) -> str:
    from sim.games import find_game
    from sim.review.estimates import counted, listing

    game = find_game(record["game_name"])
    seats = ", ".join(f"seat {seat} {name}" for seat, name in enumerate(record["strategies"]))
    lines = [f"{game.title}, game {record['game']}: {seats}"]
    for step, move in enumerate(record["moves"]):
        points = f"  +{move['points']}" if move.get("points") else ""
        lines.append(f"{step:4}  seat {move['seat']} {game.say_move(move)}{points}")
    result = "Draw" if record["winner"] is None else f"Seat {record['winner']} wins"
    turns, scores = counted(record["turns"], "turn"), listing(record["scores"])
    return "\n".join(
        [*lines, f"{result} after {turns} (ending: {record['ending']}). Scores: {scores}.\n"]
    )


COMMANDS = (replay,)
