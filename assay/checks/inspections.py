"""`Inspection`, which holds what was found in one file, and helpers that fill it.

A run stops at the first mistake. These helpers carry on, so as to find them all.
"""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from assay.design.forms import FormError
from sim.errors import InputError
from sim.files.tables import TableError
from sim.model.file_cache import FileCache
from sim.model.game import GameSpec, Variant
from sim.model.options import HOUSE_RULES, rule_names

log = logging.getLogger("assay")


@dataclass
class Inspection:
    """What `assay check` found in one file.

    Faults stop a run. Doubts do not, but are probably not what was meant.
    """

    path: str
    kind: str | None  # None for a file that was skipped
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if self.kind is None:
            return f"{self.path}: skipped, as it is no component, study or strategy."
        state = "has faults" if self.faults else "can be used" if self.doubts else "is fine"
        lines = [f"  Note: {doubt}" for doubt in self.doubts]
        return "\n".join([f"{self.path}: this {self.kind} {state}.", *lines])

    def doubt(self, text: str) -> None:
        if text not in self.doubts:
            self.doubts.append(text)

    def fault(self, text: str) -> None:
        """Add a fault for each line of the text. One that names no place gets the file's path."""
        placed = (
            line if self.path in line or ", row " in line else f"{self.path}: {line}"
            for line in text.splitlines()
        )
        self.faults = list(dict.fromkeys([*self.faults, *placed]))

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Keep the block's input error as a fault and its warnings as doubts, and carry on."""

        def keep(record: logging.LogRecord) -> bool:
            if record.levelno >= logging.WARNING:
                self.doubt(record.getMessage())
            return record.levelno < logging.WARNING

        log.addFilter(keep)
        try:
            yield
        except (TableError, FormError) as error:
            self.fault("\n".join(error.faults))
        except InputError as error:
            self.fault(str(error))
        finally:
            log.removeFilter(keep)


def settings_for(game: GameSpec, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that are options of this game, or of the house rules among them."""
    options = [*game.options.model_fields, *rule_names(settings.get(HOUSE_RULES, []))]
    return {key: value for key, value in settings.items() if key.partition(".")[0] in options}


def sound_variant(
    inspection: Inspection, game: GameSpec, settings: Mapping[str, Any], file_cache: FileCache
) -> Variant | None:
    """The variant, or None if it has faults. Those of every option and component are noted."""
    sound = _sound_settings(inspection, game, settings)
    options, rules = game.read_settings(sound)
    read = []
    for name in game.components:
        with inspection.noting():
            read.append(game.read_component(name, options, rules, file_cache))
    if len(sound) == len(settings) and len(read) == len(game.components):
        with inspection.noting():
            variant = game.variant(settings, file_cache)
            game.engine(variant)  # which refuses what is past its limits, and wrong house rules
            return variant
    return None


def _sound_settings(
    inspection: Inspection, game: GameSpec, settings: Mapping[str, Any]
) -> dict[str, Any]:
    """The settings that the game accepts. Each refusal is noted, and its setting dropped."""

    def refusal(kept: Mapping[str, Any], but: str | None = None) -> str | None:
        try:
            game.read_settings({key: value for key, value in kept.items() if key != but})
        except InputError as error:
            return str(error)
        return None

    kept = dict(settings)
    while fault := refusal(kept):
        inspection.fault(fault)
        culprit = next((key for key in kept if refusal(kept, but=key) != fault), next(iter(kept)))
        del kept[culprit]
        kept = settings_for(game, kept) if culprit == HOUSE_RULES else kept
    return kept
