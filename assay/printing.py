"""Printing a design, as `assay print` and `assay tune` do."""

import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from analysis.games import analysis_of
from analysis.printing.page import render_prototype
from analysis.printing.wording import Wording
from analysis.store.database import Database
from assay.results import check_report_path
from assay.runner.planning import design_of
from assay.shell import DATABASE
from sim.files.atomic_write import write_atomically
from sim.model.game import Variant


def print(
    design: str | int | Path,
    *,
    set: Mapping[str, Any] | None = None,
    output: str | Path = "prototype.html",
    language: str = "en",
    title: str | None = None,
    db: str | Path = DATABASE,
    trust_source: bool = False,
) -> Path:
    """Write the rules, hint table, score sheet and cards of a game, study or run, as one page."""
    database = Database(db)
    check_report_path(Path(output), database, "prototype")
    chosen = design_of(design, set, database, trust_source)
    page = prototype_page(
        chosen.design.variant, language, title or chosen.title, edition=chosen.edition
    )
    return write_atomically(Path(output), page)


def prototype_page(
    variant: Variant,
    language: str = "en",
    title: str = "",
    changes: Sequence[str] = (),
    warning: str = "",
    edition: str = "",
) -> str:
    """The HTML of a variant's prototype, in the game's own wording."""
    make = analysis_of(variant.game).prototype
    own_wording = Path(inspect.getfile(make)).parent.glob("wording.toml")
    say = Wording(language, *own_wording)
    return render_prototype(variant, make(variant, say), say, title, changes, warning, edition)
