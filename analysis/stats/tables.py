"""A run's tables of figures, stacked from its arms' own frames, and the JSON of `--json`."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from analysis.stats.card_table import card_table_of
from analysis.stats.challenges import ArmChallenge
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import INTERVAL, estimate_frame
from analysis.stats.factions import faction_matchups
from analysis.stats.figures import ArmFigures
from sim.model.options import as_typed


def arms(run: RunFigures) -> pl.DataFrame:
    """One row for each arm, with the varied options and each metric's mean."""
    values = {option: [each.arm.varied.get(option) for each in run.all_arms] for option in run.axes}
    varied = {o: _one_type(each) for o, each in values.items() if any(v is not None for v in each)}
    rows = [
        {
            "arm": figures.arm.number,
            "variant": figures.arm.variant_name,
            **{option: column[row] for option, column in varied.items()},
            "strategies": figures.arm.strategy_names,
            "games": figures.games,
            **dict(figures.metric_frame()["name", "mean"].rows()),
        }
        for row, figures in enumerate(run.all_arms)
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def _one_type(values: list[Any]) -> list[Any]:
    """A column cannot hold both 1 and "any", so mixed values become text."""
    if len({type(value) for value in values if value is not None}) == 1:
        return values
    return [None if value is None else as_typed(value) for value in values]


def metrics(run: RunFigures) -> pl.DataFrame:
    """One row for each arm and metric, with its interval."""
    parts = ((each.metric_frame(), each.arm.number) for each in run.all_arms)
    return _stacked(parts, "metric", arm=int)


def differences(run: RunFigures) -> pl.DataFrame:
    """One row for each metric of each arm that differs from a base by one option."""
    parts = (
        (other.metric_frame(minus=base), other.arm.number, base.arm.number, option)
        for option, other, base in run.differences()
    )
    return _stacked(parts, "metric", arm=int, against=int, option=str)


def wins(run: RunFigures) -> pl.DataFrame:
    """One row for each seat of each arm, for each place in its line-up, and for each team."""
    parts = []
    for each in run.all_arms:
        frames = {
            "seat": each.win_frame[: each.seats],
            "strategy": each.win_frame[each.seats :],
            "team": estimate_frame((None, share) for share in each.team_wins()),
        }
        for of, frame in frames.items():
            parts += [(frame[place], each.arm.number, of, place) for place in range(frame.height)]
    return _stacked(parts, "strategy", arm=int, of=str, place=int)


def matchups(run: RunFigures) -> pl.DataFrame:
    """One row for each faction against each that it met, in each arm."""
    parts = (
        (estimate_frame([(matchup.against, matchup.wins)]), each.arm.number, matchup.faction)
        for each in run.all_arms
        for matchup in faction_matchups(each)
    )
    return _stacked(parts, "against", arm=int, faction=str)


def cards(run: RunFigures) -> pl.DataFrame:
    """One row for each figure of each card move, in each arm that has a card table."""
    parts = (
        (estimate_frame(row.figures_by_name.items()), each.arm.number, row.card, row.kind)
        for each in run.all_arms
        for row in card_table_of(each).rows.values()
    )
    return _stacked(parts, "figure", arm=int, card=str, move=str)


def challenges(run: RunFigures) -> pl.DataFrame:
    """One row for each arm whose trained players were challenged, with the challenger's wins."""
    parts = (
        (estimate_frame([(c.by, c.wins)]), each.arm.number, c.verdict, c.fair, c.team or None)
        for each in run.all_arms
        if (c := _own_challenge(run, each))
    )
    return _stacked(parts, "by", arm=int, verdict=str, fair=float, team=str)


def _own_challenge(run: RunFigures, figures: ArmFigures) -> ArmChallenge | None:
    """An arm's challenge, if that was held under its own rules."""
    challenge = run.challenge(figures)
    return challenge if challenge and not challenge.is_of_other_rules else None


def ratings(run: RunFigures) -> pl.DataFrame:
    """One row for each strategy of each tournament."""
    parts = (
        (each.rating_frame, each.arm.variant_name, as_typed(each.arm.varied)[1:-1])
        for each in run.tournaments
    )
    return _stacked(parts, "strategy", variant=str, varied=str)


def _stacked(parts: Iterable[tuple[Any, ...]], name: str, **labels: type) -> pl.DataFrame:
    """Frames of estimates, one below another. Each comes with a value for each of the labels."""
    frames, rows = [estimate_frame([])], []
    for frame, *values in parts:
        frames.append(frame)
        rows += [values] * frame.height
    estimates = pl.concat(frames).select(pl.col("name").alias(name), *INTERVAL)
    return pl.DataFrame(rows, labels, orient="row").hstack(estimates)


def as_json(run: RunFigures) -> dict[str, Any]:
    told = {
        "arms": [_arm_as_json(each, _own_challenge(run, each)) for each in run.all_arms],
        "differences": differences(run).to_dicts(),
        "ratings": [
            {"strategy": name, **rating.as_dict()}
            | {"variant": each.arm.variant_name, "varied": each.arm.varied}
            for each in run.tournaments
            for name, rating in each.ratings.items()
        ],
    }
    if any(each.arm.variant.factions for each in run.all_arms):
        told["matchups"] = [
            {"arm": each.arm.number, **matchup.as_dict()}
            for each in run.all_arms
            for matchup in faction_matchups(each)
        ]
    if tables := [card_table_of(each) for each in run.all_arms if each.total("table_games")]:
        told["cards"] = [
            {"arm": table.figures.arm.number, **row.as_dict()}
            for table in tables
            for row in table.rows.values()
        ]
    return told


def _arm_as_json(figures: ArmFigures, challenge: ArmChallenge | None) -> dict[str, Any]:
    by_metric = figures.metric_frame().select("name", *INTERVAL)
    shares = figures.win_frame.select(*INTERVAL).to_dicts()
    told = {
        "arm": figures.arm.number,
        "game_name": figures.arm.variant.game.name,
        "variant": figures.arm.variant_name,
        "rules": figures.rules,
        "strategies": figures.arm.strategy_names,
        "games": figures.games,
        "metrics": by_metric.rows_by_key("name", named=True, unique=True),
        "seat_wins": shares[: figures.seats],
        "strategy_wins": shares[figures.seats :],
    }
    if teams := figures.team_wins():
        told["teams"] = list(figures.arm.variant.game.teams)
        told["team_wins"] = [share.as_dict() for share in teams]
    if figures.nobody_wins:
        told["nobody_wins"] = figures.nobody_wins.as_dict()
    if challenge:
        told["challenge"] = challenge.as_dict()
    return told
