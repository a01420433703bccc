"""`assay run`."""

from typing import Annotated

from typer import Argument, Option

from assay.commands import flags
from assay.commands.report import check_report_flags, present
from assay.defaults import DATABASE


def run(
    game: Annotated[
        str, Argument(metavar="GAME|STUDY.toml", help="casino, uranium, or a study file.")
    ],
    settings: flags.Set = None,
    vary: flags.Vary = None,
    players: Annotated[
        list[str] | None,
        Option(metavar="A,B,...", help="Add a line-up of strategies.  [default: greedy,greedy]"),
    ] = None,
    games: flags.Games = None,
    seed: flags.Seed = None,
    threads: flags.Threads = None,
    log_moves: flags.LogMoves = None,
    threshold: flags.Threshold = None,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    """Play games, store them, and write a report.

    \b
    Examples:
      assay run casino --vary cards_per_turn=1,any --games 1000000
      assay run casino --players greedy --vary seats=2,3,4
      assay run casino --set deck=my.csv --players greedy,random
      assay run reports/cards-per-turn.toml
    """
    from assay import api
    from assay.values import read_pairs, read_settings, read_value, split_list

    check_report_flags(report, no_report, db)
    results = api.run(
        game,
        set=read_settings("--set", settings),
        vary=read_pairs("--vary", vary or []),
        players=[split_list(line_up) for line_up in players] if players else None,
        games=None if games is None else read_value(games),
        seed=seed,
        threads=threads,
        log_moves=None if log_moves is None else read_value(log_moves),
        thresholds=read_settings("--threshold", threshold),
        db=db,
    )
    present(results, report, no_report, json)


COMMANDS = (run,)
