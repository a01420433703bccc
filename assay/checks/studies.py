"""Checking a study, with every component and strategy that it names."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assay.checks.inspections import Inspection, settings_for, sound_variant
from assay.design.plans import plan_study
from assay.design.studies import Study, open_study
from assay.design.values import MOST_ARMS
from sim.errors import some_of
from sim.games import find_game, is_game
from sim.model.file_cache import FileCache
from sim.model.options import as_typed
from strategies.specs import read_strategy


def check_study(path: str, table: Mapping[str, Any], settings: Mapping[str, Any]) -> Inspection:
    inspection = Inspection(path, "study")
    with inspection.noting():
        if is_game(table.get("game")):
            settings = settings_for(find_game(table["game"], Path(path).parent), settings)
        study = open_study(path, {"set": settings})
        if sum(grid.cell_count for grid in study.grids) <= MOST_ARMS:
            _check_cells(inspection, study)
        if not inspection.faults:
            plan_study(study)
    return inspection


def _check_cells(inspection: Inspection, study: Study) -> None:
    """Check each variant of a study. A doubt that concerns only some of them names those."""
    file_cache = FileCache()
    places = defaultdict(list)  # by doubt
    cells = [(grid, varied) for grid in study.grids for varied in grid.cells()]
    for grid, varied in cells:
        settings = grid.settings_with(varied, *grid.line_ups)
        variant = sound_variant(inspection, grid.game, settings, file_cache)
        words = [grid.name, *(f"{key}={as_typed(value)}" for key, value in varied.items())]
        for doubt in grid.game.doubts(variant) if variant else ():
            places[doubt].append(" ".join(words).strip())
        for line_up in grid.entrants or grid.line_ups:
            for strategy in line_up.strategies:
                with inspection.noting():
                    read_strategy(
                        strategy, variant or grid.game.variant({}, file_cache), line_up.folder
                    )
    for doubt, labels in places.items():
        inspection.doubt(doubt if len(labels) == len(cells) else f"{doubt} ({some_of(labels, 3)})")
