"""`tune`, which searches for rules and components that meet a designer's goals.

spec.py reads the goals file, search.py chooses a design, verification.py checks it on fresh deals,
and outcome.py and review.py put the result in words. See docs/advice.md.
"""

from contextlib import suppress
from pathlib import Path

from analysis.report.strength import beaten_warnings
from analysis.store.origins import FORMER_DEFAULT
from assay.design.values import checked_threads
from assay.printing import prototype_page
from assay.runner.training_queue import training_threads
from assay.search.tuning.folder import (
    CHANGES,
    HANDOUT,
    REPORT,
    SearchFolder,
    is_search_of,
    own_folder,
)
from assay.search.tuning.outcome import Tuned
from assay.search.tuning.review import tuning_review
from assay.search.tuning.search import Found, find_design
from assay.search.tuning.spec import TuningSpec, open_spec
from assay.search.tuning.verification import held_back, play_check, trade_offs
from assay.terminal import log
from sim.errors import InputError

__all__ = ["Tuned", "tune"]


def tune(
    goals: str | Path, *, output: str | Path | None = None, threads: int | None = None
) -> Tuned:
    """Search for a design that meets a goals file, and check it on fresh deals.

    The trials, deck, study, report and page for table testers go to the folder `output`, by
    default named after the file. The same call resumes a search that was stopped.
    """
    path = Path(output or Path(goals).stem)
    spec, threads = _spec_for(goals, path), checked_threads(threads)
    try:
        with own_folder(path, spec.fingerprint) as folder, training_threads(threads):
            return _check_and_report(spec, find_design(spec, folder, threads), folder, threads)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(
            f"Interrupted. The trials are kept in {path}, and the same command goes on."
        ) from None


def _spec_for(goals: str | Path, folder: Path) -> TuningSpec:
    """A goals file's spec. A search that Assay 0.1 began keeps the players that it had."""
    spec = open_spec(goals)
    if folder.exists() and not is_search_of(folder, spec.fingerprint):
        with suppress(InputError):
            former = open_spec(goals, FORMER_DEFAULT)
            if is_search_of(folder, former.fingerprint):
                log.info(
                    f"The search in {folder} began with {FORMER_DEFAULT} players, and keeps them."
                )
                return former
    return spec


def _check_and_report(
    spec: TuningSpec, found: Found, folder: SearchFolder, threads: int | None
) -> Tuned:
    """Check the chosen design on fresh deals, look for trade-offs, and write the result files."""
    log.info("Checking the result on fresh deals.")
    changes = spec.space.settings(found.candidate)
    run = play_check(spec, changes, folder, threads)
    checks = run.checks(spec, found.default_guards)
    offers = list(trade_offs(spec, found, checks, folder, threads))
    offers += held_back(spec, checks, folder, threads)
    tuned = Tuned(
        spec, found, checks, offers, folder.path, list(beaten_warnings(run.review.figures))
    )
    folder.write(CHANGES, tuned.as_text() + "\n")
    folder.write(REPORT, run.page(tuning_review(run.review, tuned)))
    title = spec.file.title
    page = prototype_page(spec.variant(changes), "en", title, tuned.changes, tuned.warning)
    folder.write(HANDOUT, page)
    return tuned
