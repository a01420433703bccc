"""Where the points come from, and how much of a game one big trick decides."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from analysis.games.casino.played import Played
from analysis.games.casino.prices import (
    Prices,
    different_prices,
    overpaid_substances,
    price_chart,
    price_paragraph,
)
from analysis.report.exhibits import Bars, Exhibit, Finding, Section, Table
from analysis.report.findings import first_found, severity
from analysis.report.subjects import Subject, too_few_games
from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Buckets
from sim.words import capital

LOST = "lost to upgrades"
SOURCES = {
    "card values": "Card values",
    "atom bonus": "Atom bonus",
    "trick bonus": "Trick bonus",
    "own upgrades": "Upgrading one's own trick",
    "others' upgrades": "Upgrading a rival's trick",
    "dealer's opening": "The dealer's opening",
    "head start": "Head start",
    LOST: "Lost again to an upgrade",
}


def points_section(subjects: Sequence[Subject]) -> Section:
    arms = [Prices(subject.run, subject.figures) for subject in subjects]
    sources = [s for s in SOURCES if any(a.figures.count("point_sources")[s].any() for a in arms)]
    priced = different_prices(arms)
    alone = len(priced) == 1 and all(arm.priced for arm in arms)
    exhibits: list[Exhibit] = [price_chart(arm, alone=alone) for arm in priced]
    if sources:
        exhibits = [
            _sources_chart(arms, sources),
            _sources_table(arms, sources),
            _big_trick_chart(arms),
            *exhibits,
        ]
    return Section(
        "scoring",
        "Scoring balance",
        [
            *too_few_games(arms),
            *map(_summary, arms),
            *(price_paragraph(arm, alone=alone) for arm in priced),
        ],
        exhibits,
        first_found(arms, _big_trick, partial(overpaid_substances, alone=alone)),
    )


def _points(arm: Played, sources: Iterable[str]) -> Buckets:
    return np.asarray(sum(arm.figures.count("point_sources")[source] for source in sources))


def _share(arm: Played, *sources: str) -> Estimate:
    """Of all points gained, before any are lost again."""
    return arm.figures.share(np.abs(_points(arm, sources)), _points(arm, SOURCES.keys() - {LOST}))


def _won_by_one_trick(arm: Played) -> Estimate:
    count = arm.figures.count
    return arm.figures.share(count("won_by_one_trick").all, count("decided_games").all)


def _summary(arm: Played) -> str:
    if not arm.figures.count("substance_points").all.any():
        return arm.says("no trick ever scored a point.")
    upgrades = _share(arm, "own upgrades", "others' upgrades")
    opening = _share(arm, "dealer's opening")
    big = arm.figures.metric("big_trick_share")
    return arm.says(
        f"the values of captured cards give {_share(arm, 'card values')} of the points, the atom "
        f"and trick bonuses {_share(arm, 'atom bonus', 'trick bonus')}, upgrades "
        f"{upgrades} and the dealer's opening {opening}.",
        f"The winner's biggest trick is {big} of their score, and is larger than the winning "
        f"margin in {_won_by_one_trick(arm)} of wins." * (big.mean is not None),
    )


def _sources_chart(arms: Sequence[Played], sources: Sequence[str]) -> Bars:
    return Bars(
        id="point-sources",
        title="Where the points come from",
        note="Share of all points gained. An upgrade or opening counts whole, with its bonuses.",
        categories=[SOURCES[source] for source in sources],
        series=[arm.series([_share(arm, source) for source in sources]) for arm in arms],
        unit="share",
    )


def _sources_table(arms: Sequence[Played], sources: Sequence[str]) -> Table:
    def row(label: str, *summed: str) -> list[Estimate | str]:
        return [label, *(arm.figures.per_game(_points(arm, summed)) for arm in arms)]

    return Table(
        id="point-sources-table",
        title="Points per game, by source",
        note="For all players together.",
        columns=["Source", *(capital(arm.name) for arm in arms)],
        rows=[*(row(SOURCES[source], source) for source in sources), row("Final scores", *SOURCES)],
        folded=True,
    )


def _big_trick_chart(arms: Sequence[Played]) -> Bars:
    return Bars(
        id="big-trick",
        title="The winner's biggest trick",
        note="Where it exceeds the margin, the winner would not have been ahead without it.",
        categories=["Its share of the winner's score", "Wins where it exceeds the margin"],
        series=[
            arm.series([arm.figures.metric("big_trick_share"), _won_by_one_trick(arm)])
            for arm in arms
        ],
        unit="share",
    )


def _big_trick(arm: Played) -> Finding | None:
    share, threshold = arm.figures.metric("big_trick_share"), arm.run.thresholds.big_trick
    if not share.is_above(threshold):
        return None
    return Finding(
        severity=severity(share.value, threshold),
        sentence=arm.finds(
            "One trick decides",
            f"the winner's biggest trick is {share} of their score.",
        ),
        lever="target, or the values in deck",
        exhibit="big-trick",
        from_components=True,
    )
