"""`assay report`, and how every command shows a run's results."""

import shutil
import textwrap
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from assay.cli import flags
from assay.shell import DATABASE, show
from sim.errors import InputError

if TYPE_CHECKING:
    from assay.results import Results

WIDEST_TEXT = 100

Output = Annotated[
    Path | None,
    Option("--output", metavar="FILE", help="Where it goes.  [default: beside the database]"),
]


def report(
    run: flags.Run = None,
    db: flags.Db = DATABASE,
    output: Output = None,
    threshold: flags.Threshold = None,
    json: flags.Json = False,
) -> None:
    """Write the report of a stored run.

    \b
    Examples:
      assay report
      assay report 2 --output targets.html
      assay report --json
    """
    from assay import api
    from assay.study.values import read_settings

    results = api.load(run, db=db, thresholds=read_settings("--threshold", threshold))
    present(results, output, no_report=json and output is None, json=json)


def compare(
    first: Annotated[str, Argument(metavar="RUN", help="The run to compare with.")],
    second: Annotated[str, Argument(metavar="RUN", help="The run that changed something.")],
    db: flags.Db = DATABASE,
    output: Output = None,
    threshold: flags.Threshold = None,
    json: flags.Json = False,
) -> None:
    """Write a report that compares two stored runs, arm by arm.

    \b
    Example:
      assay compare 1 2
    """
    from assay import api
    from assay.study.values import read_settings

    thresholds = read_settings("--threshold", threshold)
    results = api.compare(first, second, db=db, thresholds=thresholds)
    present(results, output, no_report=json and output is None, json=json)


def check_report_flags(report: Path | None, no_report: bool, db: Path) -> None:
    """Refuse before playing what could not be written after."""
    from analysis.store.database import Database
    from assay.results import check_report_path

    if report and no_report:
        raise InputError("--report and --no-report cannot both be given.")
    if report:
        check_report_path(report, Database(db))


def present(results: "Results", report: Path | None, no_report: bool, json: bool) -> None:
    path = None if no_report else results.report(report)
    if json:
        show(dumps(results.to_dict(), allow_nan=False))
    else:
        width = min(shutil.get_terminal_size().columns, WIDEST_TEXT)
        for line in results.verdict.splitlines():
            show(
                textwrap.fill(
                    line,
                    width,
                    break_on_hyphens=False,
                    subsequent_indent="  " * line.startswith("- "),
                )
            )
    where = f"Run {results.run}." + (f" The report is {path.resolve()}" if path else "")
    show(where if json else f"\n{where}", aside=json)


COMMANDS = (report, compare)
