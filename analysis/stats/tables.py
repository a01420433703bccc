"""A run's figures as the JSON of `--json`, and as tables."""

from typing import TYPE_CHECKING, Any

from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from analysis.stats.ratings import tournaments
from sim.model.options import as_typed

if TYPE_CHECKING:
    import polars as pl

ESTIMATE = {"mean": float, "low": float, "high": float}


def arm_summary(figures: ArmFigures) -> dict[str, Any]:
    return {
        "arm": figures.arm.number,
        "game_name": figures.arm.variant.game.name,
        "variant": figures.arm.variant_name,
        "rules": figures.rules,
        "strategies": figures.arm.strategy_names,
        "games": figures.games,
        "metrics": {name: figures.metric(name).as_dict() for name in figures.metrics},
        "seat_wins": [wins.as_dict() for wins in figures.seat_wins()],
        "strategy_wins": [wins.as_dict() for wins in figures.strategy_wins()],
    }


def difference_records(run: RunFigures) -> list[dict[str, Any]]:
    return [
        {"arm": other.arm.number, "against": base.arm.number, "option": option, "metric": name}
        | other.ratio(name).minus(base.ratio(name)).as_dict()
        for option, other, base in run.differences()
        for name in base.metrics
    ]


def rating_records(run: RunFigures) -> list[dict[str, Any]]:
    return [
        {"strategy": name, **rating.as_dict(), "variant": arm.variant_name, "varied": arm.varied}
        for tournament in tournaments(run)
        for arm in [tournament.tables[0].arm]
        for name, rating in tournament.ratings.items()
    ]


def ratings_frame(run: RunFigures) -> "pl.DataFrame":
    rows = [row | {"varied": as_typed(row["varied"])[1:-1]} for row in rating_records(run)]
    labels = dict.fromkeys(("variant", "varied", "strategy"), str)
    return _frame(rows, {**labels, **ESTIMATE})


def arms_frame(run: RunFigures) -> "pl.DataFrame":
    """One row for each arm, with the varied options and each metric's mean."""
    varied = {option: [each.arm.varied.get(option) for each in run.all_arms] for option in run.axes}
    columns = {
        option: _one_type(values)
        for option, values in varied.items()
        if any(v is not None for v in values)
    }
    rows = [
        {
            "arm": figures.arm.number,
            "variant": figures.arm.variant_name,
            **{option: values[row] for option, values in columns.items()},
            "strategies": figures.arm.strategy_names,
            "games": figures.games,
            **{name: figures.metric(name).mean for name in figures.metrics},
        }
        for row, figures in enumerate(run.all_arms)
    ]
    return _frame(rows)


def _one_type(values: list[Any]) -> list[Any]:
    """A column cannot hold both 1 and "any", so mixed values become text."""
    if len({type(value) for value in values if value is not None}) == 1:
        return values
    return [None if value is None else as_typed(value) for value in values]


def metrics_frame(run: RunFigures) -> "pl.DataFrame":
    rows = [
        {"arm": figures.arm.number, "metric": name} | figures.metric(name).as_dict()
        for figures in run.all_arms
        for name in figures.metrics
    ]
    return _frame(rows, {"arm": int, "metric": str, **ESTIMATE})


def differences_frame(run: RunFigures) -> "pl.DataFrame":
    labels = {"arm": int, "against": int, "option": str, "metric": str}
    return _frame(difference_records(run), {**labels, **ESTIMATE})


def wins_frame(run: RunFigures) -> "pl.DataFrame":
    rows = [
        {"arm": figures.arm.number, "of": of, "place": place, "strategy": name} | wins.as_dict()
        for figures in run.all_arms
        for of, names, shares in (
            ("seat", [None] * figures.arm.variant.seats, figures.seat_wins()),
            ("strategy", figures.arm.strategy_names, figures.strategy_wins()),
        )
        for place, (name, wins) in enumerate(zip(names, shares, strict=True))
    ]
    labels = {"arm": int, "of": str, "place": int, "strategy": str}
    return _frame(rows, {**labels, **ESTIMATE})


def _frame(rows: list[dict[str, Any]], schema: dict[str, type] | None = None) -> "pl.DataFrame":
    import polars as pl  # here, so that a run does not wait for it

    return pl.DataFrame(rows, schema, infer_schema_length=None)
