"""`assay tune`."""

import shutil
import textwrap
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from assay.cli import flags
from assay.cli.report import WIDEST_TEXT
from assay.shell import plug_ins_aside, show


def tune(
    goals: Annotated[
        str, Argument(metavar="GOALS.toml", help="The goals, and what may change to meet them.")
    ],
    output: Annotated[
        Path | None,
        Option(metavar="DIR", help="The search's own folder.  [default: named after the file]"),
    ] = None,
    threads: flags.Threads = None,
    json: flags.Json = False,
) -> None:
    """Search for rules and cards that meet your goals. The same command resumes a search.

    \b
    A goals file:
      game = "casino"
      [goals]
      seat_wins = { min = "49%", max = "51%" }
      turns = { min = 20, max = 30 }
      [change]
      target = "80:200:10"
      head_start = "0:10"

    \b
    Example:
      assay tune reports/tune-casino.toml
    """
    from assay import tuning

    with plug_ins_aside():
        tuned = tuning.tune(goals, output=output, threads=threads)
    if json:
        show(dumps(tuned.to_dict(), allow_nan=False))
        return
    width = min(shutil.get_terminal_size().columns, WIDEST_TEXT)
    for line in tuned.as_text().splitlines():
        show(textwrap.fill(line, width, subsequent_indent="  " * line.startswith("- ")))
    files = tuned.to_dict()["files"]
    show(f"\nThe report is {Path(files['report']).resolve()}")
    show(f"The page for table testers is {files['table_test']}")
    show(f"The deck is {files['deck']}, and {files['study']} plays it against the present design.")


COMMANDS = (tune,)
