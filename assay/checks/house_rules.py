"""Checking a house rule. It is loaded, compiled, and compared with plain Python on a few games."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assay.checks.inspections import Inspection, settings_for, sound_variant
from sim.errors import InputError
from sim.files.sources import read_source
from sim.games import find_game, game_names
from sim.model.file_cache import FileCache
from sim.model.game import GameSpec
from sim.model.house_rules import HOOKS
from sim.model.options import HOUSE_RULES

# A hook is recognised by its name or its arguments, so that a misspelt one is found too.
HOOK = re.compile(rf"^def (({'|'.join(HOOKS)})\b|\w+\((view|game)\b[^)]*\bparams\))", re.MULTILINE)


def is_house_rule(path: str) -> bool:
    try:
        source = read_source(Path(path))
    except InputError:
        return False
    return bool(HOOK.search(source)) and not re.search(r"^def .*\brng\b", source, re.MULTILINE)


def check_house_rule(path: str, settings: Mapping[str, Any]) -> Inspection:
    """Check a rule for the game that its folder is named after, or else the one it fits best."""
    folder = Path(path).absolute().parent.name
    names = [folder] if folder in game_names() else game_names()
    inspections = []
    for game in map(find_game, names):
        inspections.append(_inspect(path, game, settings))
        if not (inspections[-1].faults or inspections[-1].doubts):
            break
    return min(inspections, key=lambda each: (len(each.faults), len(each.doubts)))


def _inspect(path: str, game: GameSpec, settings: Mapping[str, Any]) -> Inspection:
    """Check a rule for one game.

    In a folder from `assay init`, it uses the components there, unless others are set.
    """
    folder = Path(path).absolute().parent
    beside = {name: folder / f"{name}.csv" for name in game.components if folder.name == game.name}
    chosen = {name: str(file) for name, file in beside.items() if file.is_file()}
    chosen |= settings_for(game, {**settings, HOUSE_RULES: path})
    inspection = Inspection(path, f"{game.title} house rule")
    sound_variant(inspection, game, chosen, FileCache())
    inspection.doubts = [doubt for doubt in inspection.doubts if Path(path).name in doubt]
    return inspection
