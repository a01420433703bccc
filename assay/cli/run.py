"""The commands that play games: `run`, `tournament` and `robustness`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from assay.cli import flags
from assay.cli.report import check_report_flags, present
from assay.shell import DATABASE, plug_ins_aside

if TYPE_CHECKING:
    from assay.results import Results

GameOrStudy = Annotated[
    str, Argument(metavar="GAME|STUDY.toml", help="casino, uranium, or a study file.")
]


def _play(
    start: Callable[..., "Results"],
    *,
    settings: flags.Set = None,
    vary: flags.Vary = None,
    players: flags.Players = None,
    games: flags.Games = None,
    precision: flags.Precision = None,
    seconds: flags.Seconds = None,
    seed: flags.Seed = None,
    threads: flags.Threads = None,
    scheduler: flags.Scheduler = None,
    log_moves: flags.LogMoves = None,
    totals_only: flags.TotalsOnly = False,
    threshold: flags.Threshold = None,
    name: flags.Name = None,
    db: flags.Db = DATABASE,
    report: flags.Report = None,
    no_report: flags.NoReport = False,
    json: flags.Json = False,
) -> None:
    from assay.study.studies import EVERY_FIGURE
    from assay.study.values import read_pairs, read_settings, read_value, split_list

    check_report_flags(report, no_report, db)
    named = [text if "=" in text else f"{EVERY_FIGURE}={text}" for text in precision or []]
    with plug_ins_aside():
        results = start(
            set=read_settings("--set", settings),
            vary=read_pairs("--vary", vary or []),
            players=[split_list(line_up) for line_up in players] if players else None,
            games=None if games is None else read_value(games),
            precision=read_settings("--precision", named) or None,
            seconds=seconds,
            seed=seed,
            threads=threads,
            scheduler=scheduler,
            log_moves=None if log_moves is None else read_value(log_moves),
            totals_only=totals_only or None,
            thresholds=read_settings("--threshold", threshold),
            name=name,
            db=db,
        )
    present(results, report, no_report, json)


def _with_playing_flags(command: Callable[..., "Results"]) -> Callable[..., None]:
    """Give a command all the flags of `_play`, which reach it as the Python API's keywords."""
    *own, _ = inspect.signature(command).parameters.values()
    _, *shared = inspect.signature(_play).parameters.values()

    @wraps(command)
    def whole(**given: Any) -> None:
        arguments = {parameter.name: given.pop(parameter.name) for parameter in own}
        _play(lambda **keywords: command(**arguments, **keywords), **given)

    whole.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    whole.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
    return whole


@_with_playing_flags
def run(game: GameOrStudy, **keywords: Any) -> "Results":
    """Play games, store them, and write a report.

    \b
    Examples:
      assay run casino --vary cards_per_turn=1,any --games 1000000
      assay run casino --players greedy --vary seats=2,3,4
      assay run casino --vary target=100:500:100 --precision 1%
      assay run casino --set deck=my.csv --players careful,greedy
      assay run reports/cards-per-turn.toml
    """
    from assay import api

    return api.run(game, **keywords)


@_with_playing_flags
def tournament(
    game: GameOrStudy,
    strategies: Annotated[
        list[str], Argument(metavar="STRATEGY...", help="Two or more. NAME@500 plays fewer games.")
    ],
    field: Annotated[
        bool, Option("--field", help="The first plays alone against a table of each of the others.")
    ] = False,
    **keywords: Any,
) -> "Results":
    """Play strategies against each other, and rate them.

    \b
    Examples:
      assay tournament casino random novice greedy careful
      assay tournament casino mine.py greedy careful --field --set seats=4
      assay tournament uranium greedy careful ismcts --seconds 30
    """
    from assay import api
    from assay.study.values import split_list

    names = [name for text in strategies for name in split_list(text)]
    return api.tournament(game, names, field=field, **keywords)


@_with_playing_flags
def robustness(game: GameOrStudy, **keywords: Any) -> "Results":
    """Find where a comparison's answer holds, and where it flips.

    It repeats the comparison for each skill level, player count, bundled component and open
    reading of the rules.

    \b
    Example:
      assay robustness casino --vary cards_per_turn=1,any --games 20000
    """
    from assay import api

    return api.robustness(game, **keywords)


COMMANDS = (run, tournament, robustness)
