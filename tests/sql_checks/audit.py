"""Finds every figure in a report, and sets it against the check that is registered for it."""

import re
from dataclasses import dataclass
from math import isnan

import pytest

from analysis.report import exhibits
from analysis.stats.estimates import Estimate
from sim.elements import place_on_table
from tests.sql_checks.rows import Rows, copy_of

EXHIBIT_CHECKS, SENTENCE_CHECKS = {}, {}
NUMBER = r"(?:under 0\.1%|over 99\.9%|[+−]?\d(?:[\d,]*\d)?(?:\.\d+)?%?)"
# Digits in a name, such as 1st, 7-coins, CO2 or ×5, are no figure.
FIGURE = re.compile(rf"(?<![\w.×=-]){NUMBER}(?![\w-]|\.\d)")


def exhibit(pattern):
    """Registers the check of the charts or tables whose ids match.

    A chart's check is given a `Point`, and returns its right value. A table's is given a `Point`
    with the row's texts, and returns the right figures for the row's other cells, in order.
    """
    return lambda check: EXHIBIT_CHECKS.setdefault(pattern, check)


def sentence(pattern):
    """Registers the check of some words, in which each # stands for a figure.

    It is given the audit, the arm that the words are about and the pattern's named groups. It
    returns the right figures in order. Those of percentage points are times 100.
    """
    return lambda check: SENTENCE_CHECKS.setdefault(pattern, check)


@dataclass
class Point:
    audit: "Audit"
    exhibit: exhibits.Exhibit
    series: str  # or a map's row; in a table, the first cell
    key: object  # a category, a place on the axis or a map's column; in a table, the whole row

    @property
    def arm(self):
        """The arm that the series or the key names, or else the id; by default the base."""
        audit, number = self.audit, re.search(r"-(\d+)$", self.exhibit.id)
        named = audit.named(self.series) or audit.named(str(self.key))
        return named or (audit.arms[int(number[1])] if number else audit.base)


def agrees(shown, right):
    """Whether a number is right, or a text is right to its last digit."""
    shown = shown.mean if isinstance(shown, Estimate) else shown
    is_blank, is_undefined = shown in (None, "", "–"), right is None or isnan(right)
    if is_blank or is_undefined:
        return is_blank and is_undefined
    if not isinstance(shown, str):
        return shown == pytest.approx(float(right), rel=1e-4, abs=1e-9)
    if shown.startswith(("under", "&lt;", "over", "&gt;")):
        return 0 < min(right, 1 - right) < 0.0005
    digits = shown.replace(",", "").replace("−", "-").removesuffix("%")
    decimals = len(digits.partition(".")[2])
    if shown.endswith("%"):
        right, decimals = 100 * right, 1
    return abs(float(digits) - float(right)) <= 0.5001 * 10**-decimals


class Audit:
    """`wrong` lists the figures that differ from SQL, and `unchecked` those that have no check."""

    def __init__(self, results):
        self.review = results._review
        self.run = self.review.figures
        connection = copy_of(results._database.path)
        self.arms = [Rows(connection, each.arm.number) for each in self.run.all_arms]
        self.main = self.rows_of(self.run.main.arms)
        self.focus, self.base = self.rows_of(self.run.focus), self.main[0]
        self.names = {self.run.name(f).lower(): self.arms[f.arm.number] for f in self.run.arms}
        self.names |= {
            self.run.variant_name(f).lower(): self.arms[f.arm.number] for f in self.run.main.arms
        }
        self.metrics = self.run.main.base.metrics.values()
        self.wrong, self.unchecked, self.used, self.checked = [], [], set(), 0

    def rows_of(self, arms):
        return [self.arms[each.arm.number] for each in arms]

    def named(self, name):
        return self.names.get(name.lower())

    def find(self, like, strategies=None, **rules):
        """The first arm with another's rules but for these, and with its or these strategies."""
        wanted = (like.rules | rules, set(strategies or like.strategies))
        return next(arm for arm in self.arms if (arm.rules, set(arm.strategies)) == wanted)

    def metric_called(self, words):
        """The name of the metric with this label, or with this phrase for more or less of it."""
        names = {w.lower(): m.name for m in self.metrics for w in (m.label, m.more, m.less)}
        return names[words.lower()]

    def key_of(self, name):
        """What the database calls a substance or card that the report names."""
        names = {n: key for f in self.run.arms for key, n in f.arm.variant.names.items()}
        return names.get(name, name)

    def check_report(self):
        review, drawn = self.review, self.review.charts(for_notebook=True)
        for section in review.sections:
            for each in (*section.exhibits, *section.for_notebooks):
                self.check_exhibit(each, drawn.get(each.id))
                if each.note not in (metric.meaning for metric in self.metrics):
                    self.check_text(each.note)
            for paragraph in section.paragraphs:
                self.check_text(paragraph)
        opening = [review.headline, review.audience, *review.caveats, *review.warnings]
        for text in (*opening, *(answer.sentence for answer in review.answers)):
            self.check_text(text)
        for finding in review.findings:
            for reading in filter(None, (finding.measurement, finding.beginners)):
                if reading.is_sure:
                    self.check_text(reading.clause, self.arms[reading.arm.figures.arm.number])
        for row in review.evidence.rows if review.evidence else ():
            self.check_text(f"{row.label}: {' / '.join(bar.text for bar in row.bars)}")
        return self

    def compare(self, where, shown, right):
        self.checked += len(shown)
        if len(shown) != len(right) or not all(map(agrees, shown, right)):
            self.wrong.append(f"{where}: shows {list(map(str, shown))}, but SQL gives {right}")

    def check_exhibit(self, each, drawn):
        pattern = next((p for p in EXHIBIT_CHECKS if re.fullmatch(p, each.id)), None)
        if pattern is None:
            self.unchecked.append(each.id)
            return
        self.used.add(pattern)
        for series, key, shown in _points(each, drawn):
            right = EXHIBIT_CHECKS[pattern](Point(self, each, series, key))
            right = list(right) if isinstance(right, list | tuple) else [right]
            self.compare(f"{each.id}, {series}, {key}", shown, right)

    def check_text(self, text, arm=None):
        names = sorted(self.names, key=len, reverse=True)
        spoken_of = (name for name in names if f"with {name}, " in text.lower())
        arm, left = arm or self.names.get(next(spoken_of, ""), self.base), text
        for pattern, check in SENTENCE_CHECKS.items():
            for found in re.finditer(pattern.replace("#", f"({NUMBER})"), left, re.IGNORECASE):
                self.used.add(pattern)
                names_at = found.re.groupindex.values()
                shown = [g for n, g in enumerate(found.groups(), 1) if g and n not in names_at]
                right = check(self, arm, **found.groupdict())
                self.compare(f"“{found[0]}”", shown, list(right))
                left = left.replace(found[0], "…", 1)
        for name in filter(None, [*names, *map(self.run.setting, self.run.arms)]):
            left = re.sub(re.escape(name), "…", left, flags=re.IGNORECASE)
        if FIGURE.search(left):
            self.unchecked.append(left)


def _points(each, drawn):
    """Each (series, key, figures) of an exhibit. A chart's figures are those that Plotly gets."""
    traces = drawn["data"] if drawn else []
    match each:
        case exhibits.DataTable():
            for row in each.rows:
                cells = dict(zip(each.columns, row, strict=True))
                yield row[0], cells, [f for cell in row[1:] for f in _figures_in(cell)]
        case exhibits.BarChart():
            bars = [trace for trace in traces if trace["type"] == "bar"]
            for series, trace in zip(each.series, bars, strict=True):
                for category, value in zip(each.categories, trace["x"], strict=True):
                    yield series.name, category, [value]
        case exhibits.LineChart():
            for series, trace in zip(each.series, traces[1::2], strict=True):
                for x, y, hint in zip(trace["x"], trace["y"], trace["hovertext"], strict=True):
                    span = re.search(r" at (\d+) to (\d+):", hint)
                    assert not span or x == (int(span[1]) + int(span[2])) / 2
                    yield series.name, range(int(span[1]), int(span[2]) + 1) if span else x, [y]
        case exhibits.HeatMap() | exhibits.TextGrid():
            for name, row in zip(each.rows, traces[0]["text"], strict=True):
                for column, text in zip(each.columns, row, strict=True):
                    yield name, column, _figures_in_cell(text)
        case exhibits.PeriodicTable():
            for symbol in each.values:
                row, column = place_on_table(symbol)
                text = "".join(trace["text"][row - 1][column - 1] for trace in traces)
                yield "", symbol, [text.removeprefix(f"<b>{symbol}</b><br>")]
        case exhibits.ScatterChart():
            for label, x, y in zip(each.labels, traces[0]["x"], traces[0]["y"], strict=True):
                yield "", label, [x, y]
        case exhibits.SankeyChart():
            nodes, links = traces[0]["node"]["label"], traces[0]["link"]
            parts = (links[part] for part in ("source", "target", "label", "value"))
            for source, target, kind, value in zip(*parts, strict=True):
                yield kind, (nodes[source], nodes[target]), [value]
        case _:
            raise NotImplementedError(f"How is a {type(each).__name__} read?")


def _figures_in(cell):
    """Of a table's texts, only "2 of 3" and shares in brackets are figures."""
    if not isinstance(cell, str):
        return [cell]
    counts = re.fullmatch(r"(\d+) of (\d+)", cell)
    return list(counts.groups()) if counts else re.findall(rf"\(({NUMBER})\)", cell)


def _figures_in_cell(text):
    """A map's cell has one figure, or two with an arrow and one percent sign between them."""
    *first, last = text.partition("<br>")[0].split("→")
    return [*(each + "%" * last.endswith("%") for each in first), last]
