"""`assay play`."""

import secrets
from typing import Annotated

from typer import Argument, Option

from assay.cli import flags
from assay.shell import DATABASE, command_line
from sim.errors import InputError

FRESH_SEEDS = 10**9
LARGEST_SEED = 2**63 - 1
LONGEST_MATCH = 1000
FEWEST_SEATS = 2


def play(
    game: Annotated[str, Argument(metavar="GAME", help="casino or uranium.")],
    settings: flags.Set = None,
    players: Annotated[
        str,
        Option(metavar="A,B,...", help="Strategies and people. A person is me or human:Name."),
    ] = "me,greedy",
    seed: Annotated[
        int | None,
        Option(metavar="S", help="The same seed gives the same deals.  [default: a fresh one]"),
    ] = None,
    match: Annotated[
        int | None, Option(metavar="N", help="Play a match, to the first with N wins.")
    ] = None,
    db: flags.Db = DATABASE,
    no_store: Annotated[bool, Option("--no-store", help="Store no games.")] = False,
) -> None:
    """Play at the keyboard, against the computer or each other.

    \b
    Examples:
      assay play casino
      assay play casino --set cards_per_turn=any --players me,careful --match 3
      assay play uranium --players human:Ann,human:Bob,greedy
    """
    from analysis.store.database import Database
    from assay.study.values import read_settings, split_list, whole
    from assay.table.people import seat_players
    from sim.games import find_game

    line_up = split_list(players)
    if not all(line_up):
        raise InputError(f"players cannot be '{players}'. A line-up is like me,greedy.")
    seats = {"seats": max(len(line_up), FEWEST_SEATS)}
    arm = seat_players(line_up, find_game(game).variant(seats | read_settings("--set", settings)))
    seed = secrets.randbelow(FRESH_SEEDS) if seed is None else whole("seed", seed, 0, LARGEST_SEED)
    command = ["assay", "play", game, *(w for each in settings or [] for w in ("--set", each))]
    command += ["--players", players, "--seed", str(seed)]
    if match is not None:
        command += ["--match", str(whole("match", match, 1, LONGEST_MATCH))]

    from assay.table.live import LiveTable
    from assay.table.match import Match
    from assay.table.recorder import Recorder

    recorder = None if no_store else Recorder(Database(db), arm, seed, command_line(command))
    Match(LiveTable(arm, seed), match, recorder).play()


COMMANDS = (play,)
