"""What the page shows of a design and of its figures, as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice
from typing import Any

from analysis.games import analysis_of
from analysis.games.parameters import (
    DesignParameter,
    cell_parameter,
    has_cell_option,
    option_parameters,
)
from analysis.report.arms import ReportArm
from analysis.report.changes import USUAL_CELLS
from analysis.report.charts import draw
from analysis.report.exhibits import BarChart, DataSeries
from analysis.report.faults import Trend, find_inconclusive
from analysis.report.sections.chances import doubts_about_players
from analysis.report.sections.fairness import fairness_section
from analysis.report.sections.house import idle_rules
from analysis.report.sections.teams import secret_teams_section, team_warnings
from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import Contrast
from analysis.stats.estimates import simultaneous
from assay.design.grids import DEFAULT_STRATEGY, dotted
from assay.design.restoring import TABLE_SUFFIXES
from assay.laboratory.folder import Folder, PlannedDraft
from sim.model.game import Variant
from sim.model.options import ALL_FACTIONS, HOUSE_RULES, as_typed
from sim.words import capital
from strategies.catalogue import built_ins_of

MAIN_FIGURES = ("comeback_rate", "draw_rate")  # beside the headline ones
STILL_LEARNING = (
    "The players are still learning. These first figures come from players who have not fully "
    "learned these rules, so any figure or fault may yet change."
)
MOST_CARDS = 8
MOST_MATCHUPS = 50  # that the field for factions suggests


def design_panel(planned: PlannedDraft, folder: Folder) -> dict[str, Any]:
    """The left side of the page: a field for each option and cell, and who plays how much."""
    variant, line_up, (grid,) = planned.variant, planned.line_up, planned.study.grids
    sheets = list(_sheets(variant))
    cells = {cell["key"] for sheet in sheets for row in sheet["rows"] for cell in row["cells"]}
    return {
        "title": planned.study.title or variant.game.title,
        "run": planned.draft.run,
        "players": ",".join(
            dict.fromkeys(line_up.strategies) if planned.arm.rotations == 1 else line_up.strategies
        ),
        "strategies": list(built_ins_of(variant.game.name)),
        "default_strategy": DEFAULT_STRATEGY,
        "games": line_up.games or grid.games,
        "seed": planned.study.seed,
        "seats": variant.seats,
        "is_cooperative": variant.is_cooperative,
        "edited": list(planned.draft.settings),
        "has_files": bool(variant.originals or variant.code_files),
        "options": sorted(
            (_field(each) for each in _options(variant, folder) if each.key not in cells),
            key=lambda each: each["key"] not in (*variant.game.components, HOUSE_RULES),
        ),
        "sheets": sheets,
    }


def _options(variant: Variant, folder: Folder) -> Iterator[DesignParameter]:
    """Every option, with the folder's files among its choices, and each edit of a single card."""
    for parameter in option_parameters(variant):
        if parameter.key in variant.game.components:
            yield replace(
                parameter,
                choices=[*parameter.choices, *folder.files(*TABLE_SUFFIXES)],
                meaning=f"{parameter.meaning} Click to choose a spreadsheet from this folder.",
            )
        elif parameter.key == variant.game.faction_option:
            tables = islice(combinations(variant.game.factions, variant.seats), MOST_MATCHUPS)
            yield replace(
                parameter,
                choices=[ALL_FACTIONS, *map("+".join, tables)],
                meaning=f"{parameter.meaning} Click to choose, or type names with + between them.",
            )
        elif parameter.key == HOUSE_RULES:
            files = ",".join(parameter.present) or "none"
            yield replace(parameter, present=files, choices=["none", *folder.files(".py")])
        else:
            yield parameter
    for option, edits in variant.rules.items():
        if isinstance(edits, dict):
            for card, value in dotted(edits).items():
                yield DesignParameter(
                    option, value, (), entry=card, meaning=variant.meaning(option)
                )


def _field(parameter: DesignParameter) -> dict[str, Any]:
    """The page's input field for a parameter."""
    return {
        "key": parameter.key,
        "value": as_typed(parameter.present),
        "help": parameter.meaning,
        "choices": list(map(as_typed, parameter.choices)),
        "is_menu": parameter.is_closed,
        "is_number": type(parameter.present) is int,
    }


def _sheets(variant: Variant) -> Iterator[dict[str, Any]]:
    """The components with cells that an option can change."""

    def cell(card: str, column: str, value: Any) -> dict[str, Any]:
        parameter = cell_parameter(variant, card, column, value)
        return {"key": parameter.key if parameter else None, "value": str(value)}

    blank = USUAL_CELLS if has_cell_option(variant) else {}
    for name, rows in variant.components.items():
        if name != analysis_of(variant.game).tuning.deck and not has_cell_option(variant):
            continue
        first, *columns = {column: None for row in (*rows, blank) for column in row}
        cells: list[dict[str, Any]] = [
            {
                "name": str(row[first]),
                "cells": [
                    cell(str(row[first]), column, row.get(column, blank.get(column, "")))
                    for column in columns
                ],
            }
            for row in rows
        ]
        if any(cell["key"] for row in cells for cell in row["cells"]):
            yield {"name": name, "columns": [first, *columns], "rows": cells}


def figures_panel(run: RunFigures, *, has_stand_ins: bool = False) -> dict[str, Any]:
    """The right side of the page.

    The last arm is the edited design, and any other the pinned one.
    """
    now = run.arms[-1]
    doubts = [STILL_LEARNING] if has_stand_ins else doubts_about_players(run)
    warnings = [*team_warnings(run), *idle_rules(run), *doubts]
    if now.cut_off.any():
        warnings.insert(0, f"{now.share_of_games(now.cut_off)} of games were cut off by max_turns.")
    fairness, challenge = fairness_section(run), run.challenge(now)
    charts = [*(fairness.exhibits[-2:-1] if fairness else ()), *_worth_chart(run)]
    if teams := secret_teams_section(run):
        charts.insert(0, teams.exhibits[0])
    return {
        "games": now.games,
        "is_compared": len(run.arms) > 1,
        "warnings": warnings,
        "challenge": challenge.as_dict() if challenge and not challenge.is_of_other_rules else None,
        "metrics": list(_metrics(run)),
        "findings": sorted(
            _findings(run), key=lambda each: (each["trend"] == Trend.SAME, -each["severity"])
        ),
        "doubts": find_inconclusive(
            run, analysis_of(now.arm.variant.game).all_faults, [now]
        ).sentences,
        "charts": [
            {"title": c.title, "note": c.note, **draw(c)} for c in charts if isinstance(c, BarChart)
        ],
    }


def _metrics(run: RunFigures) -> Iterator[dict[str, Any]]:
    pinned, now = run.arms[0], run.arms[-1]
    game = now.arm.variant.game
    own = () if analysis_of(game).is_reconstruction else game.metrics  # a designer's counters
    for metric in now.metrics.values():
        is_main = metric.headline or metric.name in MAIN_FIGURES or metric in own
        if is_main and run.applies(metric.name) and now.metric(metric.name).mean is not None:
            contrast = Contrast(metric, pinned, now, run.thresholds)
            yield {
                "name": metric.name,
                "label": metric.label,
                "meaning": metric.meaning,
                "mean": contrast.after.mean,
                "now": contrast.after.in_full(),
                "pinned": str(contrast.before),
                "change": contrast.change.value if pinned is not now else "",
            }


def _findings(run: RunFigures) -> Iterator[dict[str, Any]]:
    pinned, now = run.arms[0], run.arms[-1]
    for fault in analysis_of(now.arm.variant.game).all_faults:
        reading = fault.read(run, now)
        before = reading if pinned is now else fault.read(run, pinned)
        trend = reading.trend_from(before)
        if trend is Trend.UNMEASURED:
            trend = Trend.SAME  # the page then shows no change, and no size from before
        if reading.is_sure or trend is not Trend.SAME:
            yield {
                "id": fault.id,
                "name": fault.name,
                "text": capital(reading.clause) if reading.is_sure else "",
                "severity": reading.severity,
                "pinned": before.severity,
                "trend": str(trend),
            }


def _worth_chart(run: RunFigures) -> Iterator[BarChart]:
    """The cards that are most surely out of line, in either version."""
    arms = [ReportArm(run, figures) for figures in run.arms]
    sizes: dict[str, float] = {}
    for arm in arms:
        for card, worth in simultaneous(arm.figures.card_worth).items():
            sizes[card] = max(sizes.get(card, -1), abs(worth.value) - worth.half_width)
    if cards := sorted(sizes, key=lambda card: -sizes[card])[:MOST_CARDS]:
        yield BarChart(
            id="card-worth",
            title="What a card in the opening hand is worth",
            note="Percentage points added to the chance of winning, surest first. "
            "Where the thin line crosses 0, it may be luck.",
            categories=list(map(arms[-1].named, cards)),
            series=[
                DataSeries(
                    capital(run.variant_name(a.figures)),
                    list(map(a.figures.card_worth.get, cards)),
                    run.colour(a.figures),
                )
                for a in arms
            ],
            unit="points",
        )
