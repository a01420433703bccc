"""Renders a prototype as one HTML page, which prints on both A4 and Letter."""

import base64
import csv
import io
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.printing.parts import Prototype
from analysis.printing.wording import Wording
from sim.model.game import Variant
from sim.model.house_rules import HouseRule

SHEET_GAMES = 16  # rows of the score sheet


def render_prototype(
    variant: Variant,
    prototype: Prototype,
    say: Wording,
    title: str = "",
    changes: Sequence[str] = (),
    warning: str = "",
    edition: str = "",
) -> str:
    """The HTML of a prototype. `changes` lists what is new since an earlier design."""
    rules = {**prototype.rules, say("house_rules"): list(map(_in_words, variant.house_rules))}
    rules = {heading: lines for heading, lines in ({say("new"): changes} | rules).items() if lines}
    headings = score_headings(variant, say)
    environment = Environment(
        loader=PackageLoader("analysis.printing", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fitted"] = _fitted
    return environment.get_template("prototype.html").render(
        say=say,
        title=title or prototype.title,
        prototype=prototype,
        warning=warning,
        edition=edition,
        rules=rules,
        cards=[card for card in prototype.cards for _ in range(card.copies)],
        piles=list(dict.fromkeys(card.pile for card in prototype.cards)),
        headings=headings,
        games=SHEET_GAMES,
        spreadsheet=_as_link(headings),
        is_guessed=bool(variant.guessed_components),
    )


def score_headings(variant: Variant, say: Wording) -> list[str]:
    """The score sheet's columns, as `assay record` reads them."""
    is_needed = {
        "player": True,
        "seat_faction": bool(variant.factions),
        "seat_team": variant.has_secret_teams,
        "score": variant.game.keeps_scores,
    }
    keys = [key for key in is_needed if is_needed[key]]
    by_seat = [say(key, n=seat + 1) for seat in range(variant.seats) for key in keys]
    result = "table_result" if variant.is_cooperative else "winner"
    return [say("game"), *by_seat, *map(say, (result, "turns", "minutes", "remark"))]


def _as_link(headings: Sequence[str]) -> str:
    """A link that holds an empty score sheet as a CSV file."""
    text = io.StringIO()
    csv.writer(text).writerow(headings)
    return "data:text/csv;base64," + base64.b64encode(text.getvalue().encode("utf-8-sig")).decode()


def _in_words(rule: HouseRule) -> str:
    """A house rule's summary, with its settings."""
    numbers = ", ".join(f"{key.partition('.')[2]} = {n:g}" for key, n in rule.settings.items())
    summary = rule.summary or f"{rule.name}.py"
    return f"{summary} ({numbers})" if numbers else summary


def _fitted(lines: Sequence[str] | str, width: float, height: float, most: float) -> str:
    """The CSS font size at which text fits a box with its words whole. Sizes are in millimetres."""
    lines = [lines] if isinstance(lines, str) else lines
    longest = max((len(word) for line in lines for word in line.split()), default=1)
    # A letter is about 0.7 of the size wide and 1.3 high, and a line may end half empty.
    size = min(most, max(width / (0.72 * longest), most / 3))
    while (
        size > 1
        and sum(-(-len(line) * 0.78 * size // width) for line in lines) * 1.3 * size > height
    ):
        size *= 0.95
    return f"font-size: {size:.2f}mm"
