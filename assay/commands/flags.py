"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Run = Annotated[
    str | None, Argument(metavar="[RUN]", help="A run's number. The latest by default.")
]
Db = Annotated[Path, Option("--db", metavar="FILE", help="The database.")]
Json = Annotated[bool, Option("--json", help="Print JSON, for another program to read.")]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Set an option. `assay rules GAME` lists them."),
]
Vary = Annotated[
    list[str] | None,
    Option(
        "--vary",
        metavar="KEY=V1,V2",
        help="Compare an option's values, or a range FIRST:LAST:STEP. Several make a grid.",
    ),
]
Games = Annotated[
    str | None, Option("--games", metavar="N", help="Games for each arm.  [default: 100000]")
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="S", help="The same seed gives the same games.  [default: 0]"),
]
Threads = Annotated[
    int | None, Option("--threads", metavar="N", help="Cores to use.  [default: all]")
]
LogMoves = Annotated[
    str | None,
    Option(
        "--log-moves",
        metavar="N|all",
        help="Games of each arm whose moves are stored.  [default: 1000]",
    ),
]
Threshold = Annotated[
    list[str] | None,
    Option("--threshold", metavar="KEY=VALUE", help="Change a threshold. The report lists them."),
]
Report = Annotated[
    Path | None,
    Option(
        "--report", metavar="FILE", help="Where the report goes.  [default: beside the database]"
    ),
]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.")]
TrustSource = Annotated[
    bool,
    Option(
        "--trust-source", help="Run a strategy's stored source even if its file is changed or gone."
    ),
]
