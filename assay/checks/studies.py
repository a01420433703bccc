"""Checking a study, with every component and strategy that it names."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from assay.checks.inspections import Inspection, Readings, settings_for, sound_variant
from assay.study.grids import Grid
from assay.study.plans import plan_study
from assay.study.studies import STUDY_KEYS, VARIANT_KEYS, Study, game_of, open_study
from assay.study.values import MOST_ARMS
from sim.errors import some_of
from sim.games import find_game, game_names
from sim.model.game import Game
from sim.model.options import as_typed
from strategies.specs import read_strategy


def check_study(path: str, table: Mapping[str, Any], settings: Mapping[str, Any]) -> Inspection:
    inspection = Inspection(path, "study")
    with inspection.noting():
        if table.get("game") in game_names():
            game = find_game(table["game"])
            _check_keys(inspection, table, game)
            settings = settings_for(game, settings)
        if not inspection.faults:
            study = open_study(path, {"set": dict(settings)})
            if sum(math.prod(map(len, grid.vary.values())) for grid in study.grids) <= MOST_ARMS:
                _check_variants(inspection, study)
            if not inspection.faults:
                plan_study(study)
    return inspection


def _check_keys(inspection: Inspection, table: Mapping[str, Any], game: Game) -> None:
    variants = table.get("variants")
    entries = (
        [each for each in variants if isinstance(each, dict)] if type(variants) is list else []
    )
    for part, known in [(table, STUDY_KEYS), *((entry, VARIANT_KEYS) for entry in entries)]:
        for key in part:
            with inspection.noting():
                game_of({"game": game.name, key: part[key]}, known)


def _check_variants(inspection: Inspection, study: Study) -> None:
    readings: Readings = {}
    places = defaultdict(list)  # by doubt
    cells = [(grid, *cell) for grid in study.grids for cell in _cells(grid)]
    for grid, label, settings in cells:
        variant = sound_variant(inspection, grid.game, settings, readings)
        for doubt in grid.game.doubts(variant) if variant else ():
            places[doubt].append(label)
        for line_up in grid.entrants or grid.line_ups:
            for strategy in line_up.strategies:
                with inspection.noting():
                    read_strategy(
                        strategy, variant or grid.game.variant({}, readings), line_up.folder
                    )
    for doubt, labels in places.items():
        inspection.doubt(doubt if len(labels) == len(cells) else f"{doubt} ({some_of(labels, 3)})")


def _cells(grid: Grid) -> Iterator[tuple[str, dict[str, Any]]]:
    """The settings of each variant of a grid, with words that tell it from the others."""
    seats = {"seats": max(2, *(len(line_up.strategies) for line_up in grid.line_ups))}
    for values in product(*grid.vary.values()):
        varied = dict(zip(grid.vary, values, strict=True))
        words = [grid.name, *(f"{key}={as_typed(value)}" for key, value in varied.items())]
        yield " ".join(words).strip(), {**seats, **grid.settings, **varied}
