"""Printing a design, as `assay print` and `assay tune` do."""

import inspect
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from analysis.games import analysis_of
from analysis.printing.cards import card_size_named
from analysis.printing.notes import notes_on
from analysis.printing.page import render_prototype
from analysis.printing.parts import PrintedCard, Prototype
from analysis.printing.wording import Wording
from analysis.store.database import Database
from assay.results import check_report_path
from assay.runner.planning import design_of
from assay.shell import DATABASE
from sim.files.atomic_write import write_atomically
from sim.model.game import Variant

log = logging.getLogger("assay")


def print(
    design: str | int | Path,
    *,
    set: Mapping[str, Any] | None = None,
    output: str | Path = "prototype.html",
    language: str = "en",
    title: str | None = None,
    backs: bool = False,
    card_size: str = "poker",
    db: str | Path = DATABASE,
    trust_source: bool = False,
) -> Path:
    """Write the rules, hint table, score sheet and cards of a game, study or run, as one page.

    `backs` adds the cards' backs, for printing on both sides. `card_size` is poker, bridge, mini,
    tarot or square. A card whose type goes under 7 pt is named in a warning.
    """
    size, database = card_size_named(card_size), Database(db)
    check_report_path(Path(output), database, "prototype")
    chosen = design_of(design, set, database, trust_source)
    variant, title = chosen.design.variant, title or chosen.title
    prototype, say = _prototype(variant, language)
    for note in notes_on(variant, prototype, language, size):
        log.warning(note)
    page = render_prototype(
        variant, prototype, say, size, backs=backs, title=title, edition=chosen.edition
    )
    return write_atomically(Path(output), page)


def prototype_page(
    variant: Variant,
    language: str = "en",
    title: str = "",
    changes: Sequence[str] = (),
    warning: str = "",
    edition: str = "",
    *,
    backs: bool = False,
    card_size: str = "poker",
) -> str:
    """The HTML of a variant's prototype."""
    return render_prototype(
        variant,
        *_prototype(variant, language),
        card_size_named(card_size),
        backs=backs,
        title=title,
        changes=changes,
        warning=warning,
        edition=edition,
    )


def printed_cards(variant: Variant) -> Sequence[PrintedCard]:
    """A variant's cards, with what is printed on them in English."""
    return _prototype(variant, "en")[0].cards


def _prototype(variant: Variant, language: str) -> tuple[Prototype, Wording]:
    """A variant's prototype, and the game's own wording in which it is made."""
    make = analysis_of(variant.game).prototype
    own_wording = Path(inspect.getfile(make)).parent.glob("wording.toml")
    say = Wording(language, *own_wording)
    return make(variant, say), say
