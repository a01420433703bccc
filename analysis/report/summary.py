"""A report's opening as text: in full, and cut to one screen of a terminal."""

from collections.abc import Iterator

from analysis.report.faults import Finding
from analysis.report.pictures import Picture
from analysis.report.review import Review
from analysis.report.sections.house import HOUSE
from sim.words import capital, listing

MOST_FINDINGS, MOST_CHANGES, MOST_ROWS = 3, 4, 5


def in_full(review: Review) -> str:
    """The report's opening as text, with every answer and its scope."""
    answers = [
        f"- {capital(answer.question)}{_bracketed(answer.lean)}. "
        + " ".join([answer.sentence, *answer.remarks]).strip()
        for answer in review.answers
    ]
    worst = [
        " ".join([f"- {finding.sentence}", *review.advice_on(finding)])
        for finding in review.findings[:MOST_FINDINGS]
    ]
    return _joined(
        _warnings(review),
        [line for each in review.sections if each.id == "versions" for line in each.paragraphs],
        [
            " ".join([review.headline, *review.caveats]),
            *review.results,
            *([review.audience] if review.testers else []),
            *review.line_ups,
            *answers,
            *(f"- Ratings. {line}" for line in review.ratings),
        ],
        [line for each in review.sections if each.id == HOUSE for line in each.paragraphs],
        [*review.scope[:1], *(f"- {sentence}" for sentence in review.scope[1:])],
        [_heading(review), *worst] if worst else [],
        review.doubts.sentences,
    )


def in_brief(review: Review) -> str:
    """The report's opening, cut to one screen of a terminal."""
    changes = "; ".join(review.changes[:MOST_CHANGES])
    if len(review.changes) > MOST_CHANGES:
        changes += "; …"
    changed = [f"What changed: {changes}"] if review.changes else []
    worst = [_brief(review, finding) for finding in review.findings[:MOST_FINDINGS]]
    hint = [review.advice_hint] if review.advice_hint else []
    return _joined(
        _warnings(review),
        [
            *changed,
            review.headline,
            *review.results,
            *_rows(review.evidence),
            *(f"- Ratings. {line}" for line in review.ratings),
            *filter(None, [review.audience]),
            *review.line_ups,
        ],
        [_heading(review), *worst, *hint] if worst else review.doubts.sentences,
    )


def _brief(review: Review, finding: Finding) -> str:
    """One line on a finding: its best advice, or else its first sentence."""
    advice = review.advice_on(finding, briefly=True)[:1]
    named = listing(map(finding.measurement.arm.named, finding.measurement.subjects), most=3)
    if advice:
        return f"- {finding.fault.name}{_bracketed(named)}. {advice[0]}"
    return f"- {finding.fault.name}: {finding.clause.partition('. ')[0].removesuffix('.')}."


def _rows(picture: Picture | None) -> Iterator[str]:
    """The opening picture as lines of text."""
    if picture and picture.rows and picture.legend:
        legend = " / ".join(picture.legend.values())
        yield f"{legend}, in multiples of a fault's limit" if picture.mark else legend
    for row in picture.rows[:MOST_ROWS] if picture else ():
        note = _bracketed(row.note)
        yield f"- {row.label}: {' / '.join(bar.text for bar in row.bars)}{note}"


def _bracketed(text: str) -> str:
    return f" ({text})" if text else ""


def _warnings(review: Review) -> list[str]:
    return [f"Warning: {warning}" for warning in review.warnings]


def _heading(review: Review) -> str:
    found = len(review.findings)
    return f"What to fix ({min(found, MOST_FINDINGS)} of {found}, worst first):"


def _joined(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)
