"""`assay replay`."""

import re
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Option

from assay.cli import flags
from assay.shell import DATABASE, plug_ins_aside, show
from sim.errors import InputError


def replay(
    run: flags.Run = None,
    arm: Annotated[int, Option(metavar="A", help="The arm's number.")] = 0,
    game: Annotated[
        str, Option(metavar="G|FIRST:STOP", help="A game's number, or a range without STOP.")
    ] = "0",
    steps: Annotated[
        bool, Option("--steps", help="Show the table and the hands after each move.")
    ] = False,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page to step through, as FILE.html.")
    ] = None,
    db: flags.Db = DATABASE,
    json: flags.Json = False,
    trust_source: flags.TrustSource = False,
) -> None:
    """Show stored games, move by move.

    \b
    Examples:
      assay replay 1
      assay replay 1 --arm 1 --game 41 --steps
      assay replay 1 --game 0:5 --output games.html
      assay replay 1 --game 0:100 --json
    """
    span = re.fullmatch(r"([0-9]{1,15})(?::([0-9]{1,15}))?", game)
    if not span:
        raise InputError(f"--game cannot be '{game}'. It takes a number, or a range such as 0:10.")
    if steps + json + (output is not None) > 1:
        raise InputError("Give only one of --steps, --output and --json.")

    from analysis.store.database import Database
    from assay.watch import films as watching
    from assay.watch.replays import find_replays

    games = range(int(span[1]), int(span[2] or int(span[1]) + 1))
    replays = find_replays(Database(db), run, arm, games, trust_source)
    if output is not None:
        watching.write_page(replays, output, Database(db))
        show(f"The replay is {output.resolve()}")
        return
    while True:
        with plug_ins_aside():
            each = next(replays, None)
        if each is None:
            break
        if json:
            show(dumps(each.as_record()))
        else:
            for line in watching.step_by_step(each) if steps else watching.in_words(each):
                show(line)


COMMANDS = (replay,)
