"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Run = Annotated[
    str | None, Argument(metavar="[RUN]", help="A run's number or name. The latest by default.")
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
ThreadsFlag = Annotated[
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
ThresholdFlag = Annotated[
    list[str] | None,
    Option("--threshold", metavar="KEY=VALUE", help="Change a threshold. The report lists them."),
]
Ignore = Annotated[
    list[str] | None,
    Option("--ignore", metavar="FINDING", help="Set aside a finding that you intend, by its id."),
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
    Option("--trust-source", help="Run stored Python code even if its file is changed or gone."),
]
Players = Annotated[
    list[str] | None,
    Option(
        "--players",
        metavar="A,B,...",
        help="Add a line-up; A,B@500 plays 500 games.  [default: trained]",
    ),
]
Precision = Annotated[
    list[str] | None,
    Option(
        "--precision",
        metavar="X|FIGURE=X",
        help="Play until figures are within ±X, as in 1% or turns=0.1.",
    ),
]
Seconds = Annotated[
    float | None,
    Option(
        "--seconds", metavar="T", help="Play for about this long, shared equally among the arms."
    ),
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster.")
]
TotalsOnly = Annotated[
    bool, Option("--totals-only", help="Store the exact totals, but no row for each game.")
]
Name = Annotated[str | None, Option("--name", metavar="NAME", help="A name to find the run by.")]
Files = Annotated[
    str | None,
    Option(metavar="DIGEST", help="Play your files as they were when this command was printed."),
]
