"""Renders a prototype as one HTML page, which prints on both A4 and Letter."""

from collections.abc import Iterator, Sequence

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from analysis.printing.cards import SMALLEST_TYPE, CardLayout, CardSize, sheets_of
from analysis.printing.parts import Prototype
from analysis.printing.passages import Passage, passages_of
from analysis.printing.score_sheet import score_headings, score_help
from analysis.printing.wording import Wording
from analysis.report.csv_links import csv_link
from analysis.report.rule_wording import filled_in, unsaid_parameters, wording_in
from sim.model.game import Variant
from sim.model.house_rules import HouseRule
from sim.words import capital

# With more headings, the score sheet has them down its side, to leave room to write.
MOST_SCORE_COLUMNS = 13


def render_prototype(
    variant: Variant,
    prototype: Prototype,
    say: Wording,
    size: CardSize,
    *,
    backs: bool = False,
    title: str = "",
    changes: Sequence[str] = (),
    warning: str = "",
    edition: str = "",
) -> str:
    """The HTML of a prototype. `changes` lists what is new since an earlier design."""
    house_rules = [each for rule in variant.house_rules for each in _in_words(rule, say.language)]
    sections = [(say("new"), changes), *prototype.rules.items(), (say("house_rules"), house_rules)]
    rules = {
        heading: [Passage(each, "item") if isinstance(each, str) else each for each in passages]
        for heading, passages in sections
        if passages
    }
    headings = score_headings(variant, say)
    folders = [PackageLoader("analysis.printing", "."), PackageLoader("analysis.report")]
    environment = Environment(
        loader=ChoiceLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("prototype.html").render(
        say=say,
        title=title or prototype.title,
        prototype=prototype,
        warning=warning,
        edition=edition,
        rules=rules,
        size=size,
        backs=backs,
        smallest_type=SMALLEST_TYPE,
        sheets=sheets_of([CardLayout(card, size) for card in prototype.cards], size),
        piles=list(dict.fromkeys(card.pile for card in prototype.cards)),
        headings=headings,
        has_row_per_game=len(headings) <= MOST_SCORE_COLUMNS,
        score_help=" ".join(score_help(variant, say)),
        spreadsheet=csv_link([headings]),
        is_guessed=bool(variant.guessed_components),
    )


def _in_words(rule: HouseRule, language: str) -> Iterator[Passage]:
    """A house rule as an item of a list. Numbers that its wording lacks are listed below it."""
    wording = wording_in(rule, language)
    first, *rest = passages_of(filled_in(wording, rule, language)) or [Passage(f"{rule.name}.py")]
    yield Passage(first.text, "item")
    yield from (Passage(each.text, each.kind, each.marker, each.depth + 1) for each in rest)
    for name in unsaid_parameters(wording, rule):
        meaning = rule.parameters[f"{rule.name}.{name}"].help.rstrip(".") or name.replace("_", " ")
        number = filled_in(f"{{{name}}}", rule, language)
        yield Passage(f"{capital(meaning)}: {number}.", "item", depth=1)
