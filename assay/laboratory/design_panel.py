"""What the page shows of a design, as JSON: a field for each option and cell."""

from collections.abc import Iterator, Mapping, Sequence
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
from analysis.report.changes import USUAL_CELLS, shows_in_row
from assay.design.grids import DEFAULT_STRATEGY, dotted
from assay.laboratory.folder import PlannedDraft
from assay.laboratory.offered_files import PLAYERS
from sim.model.game import Variant
from sim.model.options import ALL_FACTIONS, HOUSE_RULES, as_typed
from sim.model.plan import TRAINED
from strategies.catalogue import built_ins_of

MOST_MATCHUPS = 50  # that the field for factions suggests
USUAL_OPTIONS = 4  # a built-in game declares its most used options first
QUICK_PLAYERS = f"{TRAINED}[effort=0.1]"

Offered = Mapping[str, Sequence[str]]  # by field, the files that fit it


def design_panel(planned: PlannedDraft, offered: Offered) -> dict[str, Any]:
    """The left side of the page, and who plays how much."""
    variant, line_up, (grid,) = planned.variant, planned.line_up, planned.study.grids
    strategies = [*built_ins_of(variant.game.name), *offered.get(PLAYERS, ())]
    files = (*variant.game.components, HOUSE_RULES)
    options = sorted(_options(variant, offered), key=lambda each: each.key not in files)
    return {
        "title": planned.study.title or variant.game.title,
        "run": planned.draft.run,
        "players": ",".join(
            dict.fromkeys(line_up.strategies) if planned.arm.rotations == 1 else line_up.strategies
        ),
        "strategies": strategies,
        "line_ups": list(dict.fromkeys([DEFAULT_STRATEGY, QUICK_PLAYERS, *strategies])),
        "default_strategy": DEFAULT_STRATEGY,
        "games": line_up.games or grid.games,
        "seed": planned.study.seed,
        "seats": variant.seats,
        "is_cooperative": variant.is_cooperative,
        "edited": list(planned.draft.settings),
        "is_own_game": has_cell_option(variant),
        "has_files": bool(variant.originals or variant.code_files),
        "notes": planned.notes,
        "options": [_field(each, variant) for each in options],
        "sheets": [_sheet(planned, name) for name in card_sheets(variant)],
    }


def card_sheets(variant: Variant) -> list[str]:
    """The components whose cells the lab edits."""
    deck = analysis_of(variant.game).tuning.deck
    return [name for name in variant.components if name == deck or has_cell_option(variant)]


def takes_fractions(variant: Variant, key: str) -> bool:
    """Whether a field holds a number that need not be whole."""
    column = key.rpartition(".")[2] if "." in key else ""
    cells = (row.get(column) for rows in variant.components.values() for row in rows)
    return any(isinstance(value, float) for value in (variant.rules.get(key), *cells))


def _options(variant: Variant, offered: Offered) -> Iterator[DesignParameter]:
    """Every option, with the folder's files among its choices, and edits that no cell shows."""
    game = variant.game
    for parameter in option_parameters(variant):
        key = parameter.key
        if key in game.components:
            own = game.components[key].bundled.values() if game.components[key].is_own else ()
            files = [file for file in offered.get(key, ()) if file not in own]
            yield replace(parameter, choices=list(dict.fromkeys([*parameter.choices, *files])))
        elif key == game.faction_option:
            tables = islice(combinations(game.factions, variant.seats), MOST_MATCHUPS)
            meaning = f"{parameter.meaning} Choose some, or type names with + between them."
            yield replace(
                parameter, choices=[ALL_FACTIONS, *map("+".join, tables)], meaning=meaning
            )
        elif key == HOUSE_RULES:
            present = ",".join(parameter.present) or "none"
            yield replace(parameter, present=present, choices=["none", *offered.get(key, ())])
        elif key == "seats":
            yield replace(parameter, choices=game.allowed_seats)
        else:
            yield parameter
    sheets = {name: variant.components[name] for name in card_sheets(variant)}
    for option, edits in variant.rules.items():
        for card, value in dotted(edits).items() if isinstance(edits, dict) else ():
            if not (has_cell_option(variant) or shows_in_row(sheets, f"{option}.{card}", value)):
                meaning = variant.meaning(option)
                yield DesignParameter(option, value, (), entry=card, meaning=meaning)


def _field(parameter: DesignParameter, variant: Variant) -> dict[str, Any]:
    """The page's control for a parameter."""
    choices = list(map(as_typed, parameter.choices))
    kind = "menu" if parameter.is_closed else "text"
    return {
        "key": parameter.key,
        "value": as_typed(parameter.present),
        "help": parameter.meaning,
        "kind": "switch" if parameter.is_closed and choices == ["true", "false"] else kind,
        "choices": choices,
        "is_rare": _is_rare(parameter.key, variant),
    }


def _is_rare(key: str, variant: Variant) -> bool:
    """Whether an option is folded away. Those that a designer has declared never are."""
    game = variant.game
    declared = list(game.options.model_fields)
    if key == "seats":
        return len(game.allowed_seats) == 1
    if game.file:
        return key in ("max_turns", *game.components)
    usual = (*declared[:USUAL_OPTIONS], *game.components, HOUSE_RULES, game.length_option)
    return key in declared and key not in usual


def _sheet(planned: PlannedDraft, name: str) -> dict[str, Any]:
    variant, edited = planned.variant, planned.edited_sheets.get(name)
    rows, blank = variant.components[name], USUAL_CELLS if has_cell_option(variant) else {}
    first, *columns = {column: None for row in (*rows, blank) for column in row}

    def cell(card: str, column: str, value: Any) -> dict[str, Any]:
        parameter = cell_parameter(variant, card, column, value)
        shown = str(int(value) if isinstance(value, bool) else value)
        return {"key": parameter.key if parameter else None, "value": shown}

    return {
        "name": name,
        "columns": [first, *columns],
        "rows": [
            {
                "name": (card := str(row[first])),
                "is_new": bool(edited and card in edited.added),
                "cells": [cell(card, c, row.get(c, blank.get(c, ""))) for c in columns],
            }
            for row in rows
        ],
        "takes_rows": name in variant.originals,
        "removed": edited.removed if edited else [],
    }
