"""The section on substances: which get made, which give the points, and how many players see.

Its faults are unfamiliar substances, one that dominates, and unused ones. The "school list" is the
bundled list of the substances that a school course teaches.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from analysis.games.casino.arms import CasinoArm
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit, LineChart, Section
from analysis.report.faults import Fault, Outcome, Severities, over, severities_of
from analysis.report.units import with_unit
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent, share_below
from sim.games.casino.components import SUBSTANCES
from sim.games.casino.formulas import atoms_of
from sim.words import capital, counted, listing

TOP_SUBSTANCES = 10
MOST_ROWS = 400
MOST_LISTED = 150
GAMES_CHARTED = (1, 3, 5, 10, 15, 20)  # numbers of games, in the chart of variety
LARGEST_SIZE = 7  # substances with this many atoms or more share a bar
MOST_CLASSES = 12
NO_CLASS = "no class"
FAMILIARITY = ("On the school list", "Not on it")


@cache
def _school() -> tuple[set[frozenset[tuple[str, int]]], set[str]]:
    """The school list's substances by their atoms, and the elements that it covers."""
    formulas = [atoms_of(row["formula"]) for row in SUBSTANCES.read("school")]
    return {frozenset(atoms.items()) for atoms in formulas}, set().union(*formulas)


def is_unfamiliar(formula: str) -> bool:
    """Whether the school list lacks a substance, though it covers all of its elements."""
    substances, elements = _school()
    atoms = atoms_of(formula)
    return atoms.keys() <= elements and frozenset(atoms.items()) not in substances


def substances_section(run: RunFigures) -> Section:
    arms = CasinoArm.in_focus(run)
    scoring = [arm for arm in arms if arm.times_made]
    exhibits: list[Exhibit] = list(map(_unused_table, arms))
    if scoring:
        # The tables also part the small charts into pairs.
        exhibits = [
            *(_top_chart(arm, small=len(scoring) > 1) for arm in scoring),
            *map(_table, scoring),
            _school_chart(scoring),
            _variety_chart(scoring),
            *exhibits,
            *_mix_charts(scoring),
        ]
    return Section("substances", "Substances in play", list(map(_summary, arms)), exhibits)


def substances_seen(arm: CasinoArm, games: float) -> Estimate:
    """How many different substances so many games show, with an interval by the delta method."""
    seen, played = arm.count("substance_games").values, arm.count("games").all
    games = max(games, 1)
    chance = seen.sum(axis=0) / played.sum()
    expected = (1 - (1 - chance) ** games).sum()
    slopes = games * (1 - chance) ** (games - 1)
    return arm.figures.per_game(expected * played + (seen - np.outer(played, chance)) @ slopes)


def _points(arm: CasinoArm) -> dict[str, int]:
    """The points from each substance that the deck can make, most first."""
    points = dict.fromkeys(arm.prices, 0) | arm.count("substance_points").by_key()
    return dict(sorted(points.items(), key=lambda item: -item[1]))


def _unmakeable(arm: CasinoArm) -> list[str]:
    return [formula for formula in arm.chemistry.listed if formula not in arm.prices]


def _never_made(arm: CasinoArm) -> list[str]:
    return [formula for formula in arm.prices if formula not in arm.times_made]


def _share_of_games(arm: CasinoArm, formula: str) -> Estimate:
    return arm.figures.share_of_games(arm.count("substance_games")[formula])


def _summary(arm: CasinoArm) -> str:
    listed = counted(len(arm.chemistry.listed), "listed substance")
    if not arm.times_made:
        makes = f"The deck can make {len(arm.prices):,} of the {listed}."
        return arm.says("nothing was ever captured.", makes)
    points = _points(arm)
    running = np.cumsum(list(points.values()))
    half = list(points)[: int(np.searchsorted(running, running[-1] / 2)) + 1]
    evening = arm.run.thresholds["games_per_evening"]
    variety = f"a game shows {arm.metric('distinct_substances')} different substances"
    if arm.has_enough_games:
        games = with_unit(f"{evening:g}", "game")
        variety += f", and an evening of {games} shows {substances_seen(arm, evening)}"
    leaders = f"Half of all points come from {len(half):,} of the {listed}: {arm.listed(half)}."
    return arm.says(
        f"{variety}.",
        leaders if running[-1] else "",
        f"The deck lacks the cards for {len(_unmakeable(arm)):,}, and "
        f"{len(_never_made(arm)):,} more never appeared in "
        f"{counted(arm.figures.games, 'game')}.",
        _mix_sentence(arm),
    )


def _top_chart(arm: CasinoArm, *, small: bool) -> BarChart:
    top = [formula for formula in _points(arm) if formula in arm.times_made][:TOP_SUBSTANCES]
    return BarChart(
        id=arm.id("top-substances"),
        title=arm.title("The substances that give most points"),
        note="Share of all points. A star marks those outside the school list.",
        categories=[
            arm.named(formula) + (" *" if is_unfamiliar(formula) else "") for formula in top
        ],
        series=[arm.series([arm.share_of_points(formula) for formula in top])],
        unit="share",
        small=small,
    )


def _variety_chart(arms: Sequence[CasinoArm]) -> LineChart:
    # A run cannot say what more games than it played would show.
    charted = [games for games in GAMES_CHARTED if all(games <= arm.figures.games for arm in arms)]
    return LineChart(
        id="variety",
        title="How many different substances players meet",
        note="The flatter the curve, the sooner the game repeats itself.",
        x=charted,
        series=[arm.series([substances_seen(arm, games) for games in charted]) for arm in arms],
        x_axis="Games played",
        axis="Different substances",
        small=True,
    )


def _unused_table(arm: CasinoArm) -> DataTable:
    groups = {
        "The deck lacks the cards": _unmakeable(arm),
        "Never made in this run": _never_made(arm),
        f"Made in under {percent(arm.run.thresholds['rare'])} of games": [
            formula for formula in _rare(arm) if formula in arm.times_made
        ],
    }
    return DataTable(
        id=arm.id("unused"),
        title=arm.title("Substances that players will hardly see"),
        columns=["Why", "How many", "Which"],
        rows=[[why, len(group), arm.listed(group, MOST_LISTED)] for why, group in groups.items()],
        folded=True,
    )


def _table(arm: CasinoArm) -> DataTable:
    class_of = _classes(arm)
    cut = f" These are the first {MOST_ROWS}." if len(arm.prices) > MOST_ROWS else ""
    return DataTable(
        id=arm.id("substance-list"),
        title=arm.title("Every substance that the deck can make"),
        note="Those that give most points come first." + cut,
        columns=["Substance", "Class", "Price", "Share of games", "Share of points"],
        rows=[
            [
                arm.named(formula),
                class_of[formula],
                arm.prices[formula],
                _share_of_games(arm, formula),
                arm.share_of_points(formula),
            ]
            for formula in list(_points(arm))[:MOST_ROWS]
        ],
        folded=True,
    )


def _rare(arm: CasinoArm) -> list[str]:
    """The substances that the deck can make, but that appear in too small a share of games."""
    level = arm.run.thresholds["rare"] * arm.figures.games
    games = arm.count("substance_games").by_key()
    return [formula for formula in arm.prices if games.get(formula, 0) < level]


def _dominance(arm: CasinoArm) -> Severities:
    """The severity of "one substance dominates" for the substances that score most."""
    shares = {f: arm.share_of_points(f) for f in list(_points(arm))[:TOP_SUBSTANCES]}
    return severities_of(shares, lambda _, share: over(share, arm.run.thresholds["top_substance"]))


def _dominance_clause(arm: CasinoArm, formulas: Sequence[str]) -> str:
    top, *others = formulas
    clause = f"{arm.named(top)} gives {arm.share_of_points(top)} of all points."
    also = listing((f"{arm.named(f)} ({arm.share_of_points(f)})" for f in others), most=3)
    return f"{clause} Also past the limit: {also}." if others else clause


def _unused_share(arm: CasinoArm) -> Estimate:
    """The share of the list that is rare or cannot be made.

    Only the rare substances need real estimates. The rest get stand-ins: 1 for those that are not
    rare, and -1, which is below any threshold, for those that cannot be made. All count towards the
    number of tests that the intervals allow for.
    """
    shares = dict.fromkeys(arm.chemistry.listed, Estimate(1, 1, 1))
    shares |= {formula: _share_of_games(arm, formula) for formula in _rare(arm)}
    shares |= dict.fromkeys(_unmakeable(arm), Estimate(-1, -1, -1))
    return share_below(shares, arm.run.thresholds["rare"])


def _unused_clause(arm: CasinoArm, _: Sequence[str]) -> str:
    share, listed, unmakeable = _unused_share(arm), len(arm.chemistry.listed), len(_unmakeable(arm))
    rare, level = round(share.value * listed) - unmakeable, percent(arm.run.thresholds["rare"])
    clause = (
        f"players will hardly see {share} of the list. Of its {listed:,}, the deck cannot make "
        f"{unmakeable:,}"
    )
    if rare:
        clause += f", and at least {rare:,} more appear in under {level} of games"
    return f"{clause}."


def _classes(arm: CasinoArm) -> dict[str, str]:
    rows = arm.figures.arm.variant.components["substances"]
    return {row["formula"]: row.get("class") or NO_CLASS for row in rows}


def _unfamiliar(arm: CasinoArm) -> list[str]:
    return list(filter(is_unfamiliar, arm.times_made))


def _size_label(formula: str) -> str:
    atoms = atoms_of(formula).total()
    return f"{LARGEST_SIZE} or more" if atoms >= LARGEST_SIZE else str(atoms)


def _mix_sentence(arm: CasinoArm) -> str:
    """A sentence on the shares of tricks with two atoms, and from outside the school list."""
    pairs = arm.share_of_tricks(f for f in arm.times_made if atoms_of(f).total() == 2)
    unfamiliar = _unfamiliar(arm)
    leaders = arm.listed(unfamiliar[:3])
    outside = (
        f"{arm.share_of_tricks(unfamiliar)} are outside the school list, led by {leaders}"
        if unfamiliar
        else "none is known to be outside the school list"
    )
    return f"Of all tricks, {pairs} have just two atoms, and {outside}."


def _mix_charts(arms: Sequence[CasinoArm]) -> list[BarChart]:
    class_of = {arm: _classes(arm) for arm in arms}
    sizes = sorted({_size_label(formula) for arm in arms for formula in arm.chemistry.listed})
    by_size = _mix_chart(
        arms, "mix-size", "Tricks by number of atoms", lambda _, f: _size_label(f), sizes
    )
    if all(name == NO_CLASS for by_formula in class_of.values() for name in by_formula.values()):
        return [by_size]
    return [
        _mix_chart(arms, "mix-class", "Tricks by class", lambda arm, f: class_of[arm][f]),
        by_size,
    ]


def _school_chart(arms: Sequence[CasinoArm]) -> BarChart:
    title = "Tricks that a school course would know"
    return _mix_chart(
        arms, "mix-school", title, lambda _, f: FAMILIARITY[is_unfamiliar(f)], FAMILIARITY
    )


def _mix_chart(
    arms: Sequence[CasinoArm],
    chart_id: str,
    title: str,
    group_of: Callable[[CasinoArm, str], str],
    order: Sequence[str] = (),
) -> BarChart:
    """A chart of each group's share of the tricks, beside its share of the list."""
    groups: dict[CasinoArm, dict[str, list[str]]] = {arm: defaultdict(list) for arm in arms}
    for arm in arms:
        for formula in arm.chemistry.listed:
            groups[arm][group_of(arm, formula)].append(formula)
    first = arms[0]
    if not order:
        names = dict.fromkeys(name for arm in arms for name in groups[arm])
        order = sorted(names, key=lambda name: -first.share_of_tricks(groups[first][name]).value)
        order = order[:MOST_CLASSES]
    in_list = [len(groups[first][name]) / len(first.chemistry.listed) for name in order]
    played = [arm.series([arm.share_of_tricks(groups[arm][n]) for n in order]) for arm in arms]
    same_list = all(arm.chemistry.listed == first.chemistry.listed for arm in arms)
    return BarChart(
        id=chart_id,
        title=title,
        note="A bar longer than the list's means that play favours that kind.",
        categories=[capital(name) for name in order],
        series=[
            DataSeries("Share of the list" if same_list else "The first list", in_list),
            *played,
        ],
        unit="share",
        small=True,
    )


def _unfamiliar_severity(arm: CasinoArm) -> Severities:
    """The severity of "unfamiliar substances"."""
    return {"": over(arm.share_of_tricks(_unfamiliar(arm)), arm.run.thresholds["unfamiliar"])}


def _unfamiliar_clause(arm: CasinoArm, leaders: Sequence[str]) -> str:
    leading = listing(f"{arm.named(f)} ({arm.share_of_tricks([f])})" for f in leaders)
    household = [formula for formula in ("H2O", "NaCl") if formula in arm.prices]
    beside = listing(f"{arm.named(f)} is {arm.share_of_tricks([f])}" for f in household)
    return (
        f"{arm.share_of_tricks(_unfamiliar(arm))} of tricks are outside the school list, led by "
        + (f"{leading}, while {beside}." if beside else f"{leading}.")
    )


UNFAMILIAR = Fault(
    "unfamiliar_substances",
    "Unfamiliar substances",
    CasinoArm,
    _unfamiliar_severity,
    _unfamiliar_clause,
    "mix-school",
    involved=lambda arm: _unfamiliar(arm)[:3],
    outcome=Outcome(
        "{new} of tricks are then outside the school list, not {old}",
        lambda arm, _: arm.share_of_tricks(_unfamiliar(arm)),
    ),
)
TOP_SUBSTANCE = Fault(
    "top_substance",
    "One substance dominates",
    CasinoArm,
    _dominance,
    _dominance_clause,
    "top-substances",
    weight=lambda arm, formula: Estimate(1, 1, 1),  # a share of all points needs no other weight
    outcome=Outcome(
        "{part} then gives {new} of all points, not {old}",
        lambda arm, formula: arm.share_of_points(formula),
    ),
)
UNUSED = Fault(
    "unused_substances",
    "Unused substances",
    CasinoArm,
    lambda arm: {"": over(_unused_share(arm), arm.run.thresholds["unused"])},
    _unused_clause,
    "unused",
    survives=lambda arm, part, challenge: (
        len(_unmakeable(arm)) > arm.run.thresholds["unused"] * len(arm.chemistry.listed)
    ),
    outcome=Outcome(
        "players then hardly see {new} of the list, not {old}", lambda arm, _: _unused_share(arm)
    ),
)
