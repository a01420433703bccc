"""What the page shows of a design's figures, as JSON. Its sentences are the report's.

The last arm of a run here is the design in hand, and any other is the pinned one.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from analysis.games import analysis_of
from analysis.report.arms import MOST_NAMED, ReportArm
from analysis.report.charts import draw
from analysis.report.exhibits import BarChart, Chart, DataSeries, Section
from analysis.report.faults import Fault, Trend
from analysis.report.review import figure_warnings, review_opening
from analysis.report.sections.card_table import card_table_section
from analysis.report.sections.factions import factions_section
from analysis.report.sections.fairness import fairness_section
from analysis.report.sections.teams import secret_teams_section
from analysis.report.strength import have_learned
from analysis.stats.card_table import CardMove, card_table_of
from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import Contrast, Direction
from analysis.stats.estimates import percent, signed_points, simultaneous
from analysis.stats.figures import ArmFigures
from sim.model.metrics import WIN_RATE
from sim.words import capital, listing

MAIN_FIGURES = ("comeback_rate", "draw_rate")  # beside the headline ones
STILL_LEARNING = "The players are still learning, so there is no verdict yet."
STAND_INS = (
    "These first figures come from players who have not fully learned these rules, so any of them "
    "may yet change."
)
MOST_CARDS = 8
PLAYERS_FLAG = re.compile(r"(?:add|use) `--players '?([^`']+)'?`")

JsonObject = dict[str, Any]


def figures_panel(run: RunFigures) -> JsonObject:
    """The right side of the page."""
    review = review_opening(run, analysis_of(run.arms[-1].arm.variant.game))
    return _panel(run, judges=True) | {
        "headline": review.headline,
        "remarks": [*_changed_marks(run), *review.results, *review.caveats],
        "warnings": list(map(_for_the_page, figure_warnings(run))),
        "players": {"verdict": _strength(run), "text": _for_the_page(review.audience)},
        "findings": sorted(
            _findings(run), key=lambda each: (each["trend"] == Trend.SAME, -each["severity"])
        ),
        "doubts": review.doubts.sentences,
        "charts": [{"title": c.title, "note": c.note, **draw(c)} for c in _charts(run)],
    }


def first_figures_panel(run: RunFigures) -> JsonObject:
    """The same for players who have not learned the rules: figures, and no judgement of them."""
    return _panel(run, judges=False) | {
        "headline": STILL_LEARNING,
        "remarks": [STAND_INS],
        "players": None,
        **{part: [] for part in ("warnings", "findings", "doubts", "charts")},
    }


def cards_panel(run: RunFigures) -> JsonObject:
    """By card, the faults that name it and its row of the card table, to show beside its cells."""
    pinned, now = run.arms[0], run.arms[-1]
    marks: dict[str, list[str]] = {}
    for kind, fault in _faults_of_cards(now).items():
        for card in fault.read(run, now).at_fault:
            marks.setdefault(card, []).append(kind)
    before = _card_rows(pinned) if pinned is not now else {}
    rows = {
        card: _card_figures(row) | {"pinned": card in before and _card_figures(before[card])}
        for card, row in _card_rows(now).items()
    }
    return {"marks": marks, "rows": rows}


def _faults_of_cards(figures: ArmFigures) -> dict[str, Fault[Any]]:
    """The faults that name cards, by the word that marks such a card, such as "dead"."""
    faults = analysis_of(figures.arm.variant.game).all_faults
    return {f.name.lower().removesuffix(" cards"): f for f in faults if f.name.endswith(" cards")}


def _changed_marks(run: RunFigures) -> Iterator[str]:
    """Sentences on the cards that a fault names in only one design. Its size may not show that."""
    pinned, now = run.arms[0], run.arms[-1]
    for kind, fault in _faults_of_cards(now).items():
        before, after = fault.read(run, pinned), fault.read(run, now)
        for when, has, lacks in (("no longer", before, after), ("now", after, before)):
            cards = [has.arm.named(card) for card in has.at_fault if card not in lacks.at_fault]
            if cards and not lacks.unmeasured:
                verb = "are" if len(cards) > 1 else "is"
                yield f"{listing(cards, most=MOST_NAMED)} {verb} {when} marked as {kind}."


def _card_rows(figures: ArmFigures) -> dict[str, CardMove]:
    """By card, the move that takes it, or else the one that is offered most."""
    table = card_table_of(figures)
    by_offers = sorted(table.rows.values(), key=lambda row: row.total("offers"))
    return {row.card: row for row in by_offers} | table.takings


def _card_figures(row: CardMove) -> dict[str, Any]:
    changes = {"denied": row.denied, "forced": row.forced} if row.is_tested else {}
    return {
        "move": row.kind.replace("_", " "),
        "taken": [
            percent(row.taken.value).replace("under ", "<").replace("over ", ">"),
            row.taken.in_full(),
        ],
        **{k: [signed_points(v.value), v.in_full(signed=True)] for k, v in changes.items()},
    }


def _panel(run: RunFigures, *, judges: bool) -> JsonObject:
    return {
        "games": run.arms[-1].games,
        "is_compared": len(run.arms) > 1,
        "has_stand_ins": not judges,
        "metrics": list(_metrics(run, judges=judges)),
    }


def _for_the_page(sentence: str) -> str:
    """A sentence that names the page's field where the report names a flag."""
    return PLAYERS_FLAG.sub(r"set Players to \1", sentence)


def _strength(run: RunFigures) -> str:
    """How the players stood up to their challenge, in a few words."""
    if run.has_beaten_players:
        return "beaten"
    if have_learned(run):
        return "held"
    is_challenged = any(map(run.challenge, run.arms))
    return "of unsure strength" if is_challenged else "not challenged"


def _metrics(run: RunFigures, *, judges: bool) -> Iterator[JsonObject]:
    pinned, now = run.arms[0], run.arms[-1]
    game = now.arm.variant.game
    own = () if analysis_of(game).is_reconstruction else game.metrics  # a designer's counters
    voting = {metric.name: metric for metric in run.metrics_on()} if judges else {}
    for metric in sorted(now.metrics.values(), key=lambda each: each.name != WIN_RATE.name):
        is_main = metric.headline or metric.name in MAIN_FIGURES or metric in own
        if is_main and run.applies(metric.name) and now.metric(metric.name).mean is not None:
            judged = voting.get(metric.name, replace(metric, livelier=0))
            contrast = Contrast(judged, pinned, now, run.thresholds)
            is_compared = pinned is not now and contrast.change is not Direction.UNLIKE
            yield {
                "name": metric.name,
                "label": metric.label,
                "meaning": metric.meaning,
                "mean": contrast.after.mean,
                "now": contrast.after.in_full(),
                "pinned": str(contrast.before) if is_compared else "",
                "change": contrast.change.value if is_compared and judges else "",
                "judgement": _judgement(run, contrast) if is_compared and judges else "",
            }


def _judgement(run: RunFigures, contrast: Contrast) -> str:
    """Whether a sure change is good or bad. As in advice, a game's length is neither.

    Nor is any change between tables of unlike size or without rivals, which no report ranks.
    """
    if not contrast.change.sign:
        return ""
    is_unranked = run.varies_seats or run.is_cooperative
    if contrast.livelier is None or contrast.metric.name == "turns" or is_unranked:
        return "taste"
    return "good" if contrast.livelier is contrast.other else "bad"


def _findings(run: RunFigures) -> Iterator[JsonObject]:
    pinned, now = run.arms[0], run.arms[-1]
    for fault in analysis_of(now.arm.variant.game).all_faults:
        reading = fault.read(run, now)
        before = reading if pinned is now else fault.read(run, pinned)
        trend = reading.trend_from(before)
        if trend is Trend.UNMEASURED:
            trend = Trend.SAME  # the page then shows no change, and no size from before
        if reading.is_sure or trend is not Trend.SAME:
            yield {
                "id": fault.id,
                "name": fault.name,
                "text": capital(reading.clause) if reading.is_sure else "",
                "severity": reading.severity,
                "size": size_in_words(
                    reading.severity, None if trend is Trend.SAME else before.severity
                ),
                "trend": str(trend),
            }


def size_in_words(now: float, before: float | None) -> str:
    """A fault's size, with enough digits to tell it from its earlier size and from its limit."""
    sizes = {max(each, 0) for each in (now, before, 1) if each is not None}
    digits = next((n for n in (1, 2) if len({f"{s:.{n}f}" for s in sizes}) == len(sizes)), 3)
    was = "" if before is None else f", from {max(before, 0):.{digits}f}×"
    return f"{max(now, 0):.{digits}f}× the limit{was}"


def _charts(run: RunFigures) -> Iterator[Chart]:
    """The matchups, the wins by team or seat, and what the cards are worth."""

    def first_chart(section: Section | None) -> list[Chart]:
        exhibits = section.exhibits if section else ()
        return [each for each in exhibits if isinstance(each, Chart)][:1]

    now = run.arms[-1]
    alone = RunFigures([replace(now, arm=replace(now.arm, varied={}))], run.thresholds)
    yield from first_chart(factions_section(alone))
    yield from first_chart(secret_teams_section(run))
    yield from (worth := first_chart(card_table_section(alone)))
    yield from first_chart(fairness_section(alone if run.varies_seats else run))
    if not worth:
        yield from _worth_chart(run)


def _worth_chart(run: RunFigures) -> Iterator[BarChart]:
    """The cards that are most surely out of line, in either version."""
    arms = [ReportArm(run, figures) for figures in run.arms]
    sizes: dict[str, float] = {}
    for arm in arms:
        for card, worth in simultaneous(arm.figures.card_worth).items():
            sizes[card] = max(sizes.get(card, -1), abs(worth.value) - worth.half_width)
    if cards := sorted(sizes, key=lambda card: -sizes[card])[:MOST_CARDS]:
        yield BarChart(
            id="card-worth",
            title="What a card in the opening hand is worth",
            note="Percentage points added to the chance of winning, surest first. "
            "Where the thin line crosses 0, it may be luck.",
            categories=list(map(arms[-1].named, cards)),
            series=[
                DataSeries(
                    capital(run.variant_name(a.figures)),
                    list(map(a.figures.card_worth.get, cards)),
                    run.colour(a.figures),
                )
                for a in arms
            ],
            unit="points",
        )
