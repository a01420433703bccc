"""What each game adds to reports, printing, advice and tuning, in the folder of its name."""

import importlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from analysis.games.adjustments import Adjustment
from analysis.games.parameters import CardNumbers
from analysis.printing.parts import Prototype
from analysis.printing.wording import Wording
from analysis.report.review import GameReport
from analysis.stats.thresholds import COMMON, PLAYING_TIME, Thresholds
from sim.errors import InputError, unknown
from sim.model.game import GameSpec, Variant


def options_alone(variant: Variant, say: Wording) -> Prototype:
    """The default prototype: a list of the options, for a game with no written rules."""
    phrases = [variant.options.phrase(name, value) for name, value in variant.rules.items()]
    return Prototype(variant.game.title, {say("settings"): phrases})


@dataclass(frozen=True)
class TuningHints:
    """What `assay tune` and `assay advise` need to know about a game."""

    # The metric of turns with nothing to do, which a default guard limits.
    stuck_metric: str = "no_score_rate"
    deck: str = "deck"  # the component that holds the card numbers
    card_numbers: Callable[[Variant], Sequence[CardNumbers]] = lambda variant: ()
    # The options that list a number for each seat, each with the value for a seat that is left out.
    by_seat: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class GameAnalysis(GameReport):
    """All that analysis knows about one game. Each folder here exports one as `ANALYSIS`."""

    tuning: TuningHints = field(default_factory=TuningHints)
    # Its fixed wording is in the file wording.toml beside this function.
    prototype: Callable[[Variant, Wording], Prototype] = options_alone
    # The changes to try on a card or the like that a finding names.
    adjustments_for: Callable[[Variant, str], Iterable[Adjustment]] = lambda variant, subject: ()
    # The columns that advice may flatten or steepen, if those are not the ones that tuning changes.
    scales: Callable[[Variant], Iterable[CardNumbers]] | None = None
    # The cards that make up for a change in a card's copies. With none, any card does.
    substitutes_for: Callable[[Variant, str], Sequence[str]] = lambda variant, card: ()


def analysis_of(game: GameSpec) -> GameAnalysis:
    """A game's own analysis. One-file games share `kit`; one with no folder gets the defaults."""
    return _analyses().get(game.family, GameAnalysis())


def default_thresholds() -> Thresholds:
    """The thresholds of all games together, since one study can play several games."""
    own = {name: each for r in _analyses().values() for name, each in r.thresholds.items()}
    return Thresholds(COMMON | own | PLAYING_TIME)


def checked_ignore(given: Any) -> list[str]:
    """The findings to set aside: each a fault's id, or that and a card, as in "dead_cards:Ne"."""
    findings = [given] if isinstance(given, str) else given
    if not isinstance(findings, list | tuple) or not all(isinstance(f, str) for f in findings):
        raise InputError(f"ignore cannot be '{given}'. It takes a list, as in [\"seat_bias\"].")
    faults = {fault.id: fault for each in _analyses().values() for fault in each.all_faults}
    for finding in findings:
        fault, colon, part = finding.partition(":")
        if fault not in faults:
            raise unknown("finding", fault, faults)
        if colon and not (part and faults[fault].names_its_parts):
            raise InputError(f"Cannot ignore '{finding}'. To set it all aside, write {fault}.")
    return list(dict.fromkeys(findings))


@cache
def _analyses() -> dict[str, GameAnalysis]:
    names = sorted(path.parent.name for path in Path(__file__).parent.glob("*/__init__.py"))
    return {name: importlib.import_module(f"{__name__}.{name}").ANALYSIS for name in names}
