"""A run's report, as the tests of each game's own sections read it."""

import re
from itertools import product
from pathlib import Path

from analysis.games import analysis_of


def fair_casino(*extra_cards, **changes):
    """Settings under which all cards are alike, and both seats have as many turns."""
    metals, halogens = ("Na", "K", "Li", "Rb"), ("F", "Cl", "Br", "I")
    deck = [f"{symbol},16,5" for symbol in (*metals, *halogens, *extra_cards)]
    Path("deck.csv").write_text("\n".join(["element,count,value", *deck]))
    Path("salts.csv").write_text("\n".join(["formula", *map("".join, product(metals, halogens))]))
    own = {"deck": "deck.csv", "substances": "salts.csv"}
    return {**own, "cards_per_turn": "any", "finish_round": True, **changes}


class Report:
    """Making one also checks what must hold for every report."""

    def __init__(self, results):
        self.results, self.review = results, results._review
        run = self.review.figures
        self.own_sections = [s for make in analysis_of(run.game).sections if (s := make(run))]
        self.sections = {section.id: section for section in self.review.sections}
        shown = [exhibit for section in self.review.sections for exhibit in section.exhibits]
        self.exhibits = {exhibit.id: exhibit for exhibit in shown}
        self.findings = {f.fault.name: f for f in self.review.findings}
        self.page = results.report()

        anchors = [part.id for part in (*self.review.sections, *shown)]
        assert len(anchors) == len(set(anchors))
        assert set(map(self.review.exhibit_of, self.review.findings)) <= self.exhibits.keys()
        for section in self.own_sections:
            assert not re.search(r"\b(nan|inf|None)\b|–", self.text(section.id))

    def text(self, section):
        return " ".join(self.sections[section].paragraphs)

    def table(self, exhibit, key):
        table = self.exhibits[exhibit]
        rows = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
        return {row[key]: row for row in rows}

    def rows(self, query):
        return self.results.sql(query).rows()

    def one(self, query):
        return float(self.results.sql(query).item())
