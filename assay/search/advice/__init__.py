"""`advise`, which looks for the change that helps a run most, and its result.

The search itself is in search.py. See docs/advice.md.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from analysis.report.advice import TIED, say_failure
from analysis.report.faults import quoted
from analysis.report.strength import beaten_warnings
from analysis.store.database import Database
from analysis.store.writer import amend_settings
from assay.design.values import checked_threads
from assay.results import Results
from assay.runner.planning import playable_plan
from assay.runner.training_queue import training_threads
from assay.search.advice.search import seek_advice
from assay.shell import DATABASE
from assay.terminal import log
from sim.errors import AssayError
from sim.model.advice import Advice
from sim.model.plan import Settings
from sim.words import counted

__all__ = ["Advised", "advise"]


@dataclass(frozen=True, repr=False)
class Advised:
    """The result of `assay advise`."""

    results: Results  # the run's, whose report now has the advice

    @property
    def advice(self) -> list[dict[str, Any]]:
        """Best first."""
        review = self.results._review
        return [
            remedy.model_dump(mode="json")
            | {
                "text": review.text_of(remedy),
                "command": review.command_for(remedy),
                "ties": [
                    tie.model_dump(mode="json") | {"command": review.command_for(tie)}
                    for tie in remedy.ties
                ],
            }
            for remedy in self._advice.remedies
        ]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        helped = {remedy.finding for remedy in self._advice.remedies}
        return {
            "run": self.results.run,
            "advice": self.advice,
            "unhelped": [each for each in self._advice.examined if each not in helped],
            "changes_tried": self._advice.tried,
            "remarks": {key: list(words) for key, words in self._advice.remarks.items() if words},
            "caveats": self._caveats,
        }

    def as_text(self) -> str:
        if not self._advice.examined:
            opening = f"Run {self.results.run} has no finding, so there is nothing to advise."
            return " ".join([opening, *self._caveats])
        review, data = self.results._review, self.to_dict()
        details = {each.fault.id: review.details_on(each) for each in review.findings}
        lines: list[str] = []
        commands = set()
        for each in data["advice"]:
            if each["command"] not in commands:
                commands.add(each["command"])
                lines.append(
                    self._item(each["finding"], each["text"], details.pop(each["finding"], []))
                )
                lines.append(f"    {each['command']}")
                if each["ties"]:
                    lines += [f"  {TIED}", *(f"  - {tie['action']}." for tie in each["ties"])]
        for fault in data["unhelped"]:
            intended = f"If you intend it, set it aside with `--ignore {fault}`."
            failure = say_failure(self._advice.tried)
            lines.append(self._item(fault, failure, [*details[fault], intended]))
        if data["advice"]:
            tried = counted(self._advice.tried, "change")
            lines.insert(0, f"Assay tried {tried}. These held on fresh deals, best first:")
        return "\n".join([*lines, *self._caveats])

    def _item(self, fault: str, text: str, details: Sequence[str]) -> str:
        return " ".join([f"- {self.results._review.fault_names[fault]}.", text, *details])

    @property
    def _caveats(self) -> list[str]:
        """Sentences on the faults that the advice does not cover."""
        review = self.results._review
        if not review.faults:
            return ["No fault was measured: that takes finished games of bots, in no tournament."]
        sentences = [*beaten_warnings(review.figures), *review.doubts.sentences]
        milder = [f.fault.name for f in review.findings if f.fault.id not in self._advice.examined]
        if milder:
            sentences.insert(0, f"No change was sought for the milder findings: {quoted(milder)}.")
        return sentences

    @property
    def _advice(self) -> Advice:
        advice = self.results._review.advice
        assert advice is not None
        return advice

    def __repr__(self) -> str:
        return self.as_text()


def advise(
    run: int | str | None = None,
    *,
    db: str | Path = DATABASE,
    thresholds: Mapping[str, float] | None = None,
    ignore: str | Sequence[str] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    trust_source: bool = False,
) -> Advised:
    """Try changes against a run's worst findings, and keep the advice for its report."""
    database, threads = Database(db), checked_threads(threads)
    results = Results(database, run, thresholds, ignore)
    with training_threads(threads):  # people's games may still lack their bots
        findings, advice = results._review.findings, Advice(remedies=[], examined=[], tried=0)
    if findings:
        plan, originals = playable_plan(database, results.run, trust_source)
        advice = seek_advice(
            plan, originals, findings, results._figures.thresholds, threads, scheduler=scheduler
        )
    results._review = replace(results._review, advice=advice)
    try:
        with database.writing() as connection:
            amend_settings(connection, results.run, Settings(advice=advice))
    except AssayError as error:
        log.warning(f"The advice is not kept with the run. {error}")
    return Advised(results)
