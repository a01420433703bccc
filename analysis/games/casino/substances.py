"""Which substances get made, which give the points, and how many a player meets."""

from collections.abc import Sequence

import numpy as np

from analysis.games.casino.mix import (
    classes,
    crowding_out,
    is_unfamiliar,
    mix_charts,
    mix_sentence,
    school_chart,
)
from analysis.games.casino.played import Played, named
from analysis.report.exhibits import Bars, Exhibit, Finding, Lines, Section, Table
from analysis.report.findings import first_found, severity
from analysis.stats.estimates import Estimate, percent
from analysis.stats.intervals import surely_below
from sim.games.casino.formulas import with_subscripts
from sim.words import counted

TOP_SUBSTANCES = 10
MOST_ROWS = 400
MOST_LISTED = 150
SITTINGS = (1, 3, 5, 10, 15, 20)


def substances_section(arms: Sequence[Played]) -> Section:
    scoring = [arm for arm in arms if arm.times_made]
    exhibits: list[Exhibit] = list(map(_unused_table, arms))
    if scoring:
        # The tables also part the small charts into pairs.
        exhibits = [
            *(_top_chart(arm, small=len(scoring) > 1) for arm in scoring),
            *map(_table, scoring),
            school_chart(scoring),
            _variety_chart(scoring),
            *exhibits,
            *mix_charts(scoring),
        ]
    return Section(
        "substances",
        "Substances in play",
        list(map(_summary, arms)),
        exhibits,
        first_found(arms, crowding_out, _one_substance_rules, _unused_list),
    )


def met_in(arm: Played, games: float) -> Estimate:
    """How many different substances so many games show, with an interval by the delta method."""
    seen, played = arm.figures.count("substance_games").values, arm.figures.count("games").all
    games = max(games, 1)
    chance = seen.sum(axis=0) / played.sum()
    expected = (1 - (1 - chance) ** games).sum()
    slopes = games * (1 - chance) ** (games - 1)
    return arm.figures.per_game(expected * played + (seen - np.outer(played, chance)) @ slopes)


def _points(arm: Played) -> dict[str, int]:
    """For each substance that the deck can make, most first."""
    points = dict.fromkeys(arm.prices, 0) | arm.figures.count("substance_points").by_key()
    return dict(sorted(points.items(), key=lambda item: -item[1]))


def _unmakeable(arm: Played) -> list[str]:
    return [formula for formula in arm.chemistry.listed if formula not in arm.prices]


def _never_made(arm: Played) -> list[str]:
    return [formula for formula in arm.prices if formula not in arm.times_made]


def _share_of_games(arm: Played, formula: str) -> Estimate:
    count = arm.figures.count
    return arm.figures.share_of_games(count("substance_games")[formula])


def _summary(arm: Played) -> str:
    listed = counted(len(arm.chemistry.listed), "listed substance")
    if not arm.times_made:
        makes = f"The deck can make {len(arm.prices):,} of the {listed}."
        return arm.says("nothing was ever captured.", makes)
    points = _points(arm)
    running = np.cumsum(list(points.values()))
    half = list(points)[: int(np.searchsorted(running, running[-1] / 2)) + 1]
    evening = arm.run.thresholds.games_per_evening
    variety = f"a game shows {arm.figures.metric('distinct_substances')} different substances"
    if arm.has_enough_games:
        variety += f", and an evening of {evening:g} games shows {met_in(arm, evening)}"
    return arm.says(
        f"{variety}.",
        f"Half of all points come from {len(half):,} of the {listed}: {named(half)}."
        * bool(running[-1]),
        f"The deck lacks the cards for {len(_unmakeable(arm)):,}, and "
        f"{len(_never_made(arm)):,} more never appeared in "
        f"{counted(arm.figures.games, 'game')}.",
        mix_sentence(arm),
    )


def _top_chart(arm: Played, *, small: bool) -> Bars:
    top = [formula for formula in _points(arm) if formula in arm.times_made][:TOP_SUBSTANCES]
    return Bars(
        id=arm.id("top-substances"),
        title=arm.title("The substances that give most points"),
        note="Share of all points. A star marks those outside the school list.",
        categories=[with_subscripts(formula) + " *" * is_unfamiliar(formula) for formula in top],
        series=[arm.series([arm.share_of_points(formula) for formula in top])],
        unit="share",
        small=small,
    )


def _variety_chart(arms: Sequence[Played]) -> Lines:
    # A run cannot say what more games than it played would show.
    sittings = [games for games in SITTINGS if all(games <= arm.figures.games for arm in arms)]
    return Lines(
        id="variety",
        title="How many different substances players meet",
        note="The flatter the curve, the sooner the game repeats itself.",
        x=sittings,
        series=[arm.series([met_in(arm, games) for games in sittings]) for arm in arms],
        x_axis="Games played",
        axis="Different substances",
        small=True,
    )


def _unused_table(arm: Played) -> Table:
    groups = {
        "The deck lacks the cards": _unmakeable(arm),
        "Never made in this run": _never_made(arm),
        f"Made in under {percent(arm.run.thresholds.rare)} of games": [
            formula for formula in _rare(arm) if formula in arm.times_made
        ],
    }
    return Table(
        id=arm.id("unused"),
        title=arm.title("Substances that players will hardly see"),
        columns=["Why", "How many", "Which"],
        rows=[[why, len(group), named(group, MOST_LISTED)] for why, group in groups.items()],
        folded=True,
    )


def _table(arm: Played) -> Table:
    class_of = classes(arm)
    cut = f" These are the first {MOST_ROWS}." * (len(arm.prices) > MOST_ROWS)
    return Table(
        id=arm.id("substance-list"),
        title=arm.title("Every substance that the deck can make"),
        note="Those that give most points come first." + cut,
        columns=["Substance", "Class", "Price", "Share of games", "Share of points"],
        rows=[
            [
                with_subscripts(formula),
                class_of[formula],
                arm.prices[formula],
                _share_of_games(arm, formula),
                arm.share_of_points(formula),
            ]
            for formula in list(_points(arm))[:MOST_ROWS]
        ],
        folded=True,
    )


def _rare(arm: Played) -> list[str]:
    level = arm.run.thresholds.rare * arm.figures.games
    games = arm.figures.count("substance_games").by_key()
    return [formula for formula in arm.prices if games.get(formula, 0) < level]


def _one_substance_rules(arm: Played) -> Finding | None:
    share, threshold = arm.figures.metric("top_substance_share"), arm.run.thresholds.top_substance
    if not share.is_above(threshold):
        return None
    top = with_subscripts(next(iter(_points(arm))))
    return Finding(
        severity=severity(share.value, threshold),
        sentence=arm.finds("One substance dominates", f"{top} gives {share} of all points."),
        lever=f"deck, or {top} in substances",
        exhibit=arm.id("top-substances"),
        from_components=True,
    )


def _unused_list(arm: Played) -> Finding | None:
    limits, listed = arm.run.thresholds, len(arm.chemistry.listed)
    # Those that were not rare in this run cannot pass, but count among the tests.
    shares = dict.fromkeys(arm.prices, Estimate(None))
    shares |= {formula: _share_of_games(arm, formula) for formula in _rare(arm)}
    rare, unmakeable = len(surely_below(shares, limits.rare)), len(_unmakeable(arm))
    if rare + unmakeable <= limits.unused * listed:
        return None
    return Finding(
        severity=severity((rare + unmakeable) / listed, limits.unused),
        sentence=arm.finds(
            "Unused substances",
            f"players will hardly see {percent((rare + unmakeable) / listed)} of the list. Of its "
            f"{listed:,}, the deck cannot make {unmakeable:,}"
            + f", and at least {rare:,} more appear in under {percent(limits.rare)} of games"
            * bool(rare)
            + ".",
        ),
        lever="deck or substances",
        exhibit=arm.id("unused"),
        from_components=True,
    )
