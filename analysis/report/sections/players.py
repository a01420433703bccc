"""The sections on matches between two strategies.

They show how often luck decides, what a rule is worth to a player, single named matches, and the
skill ladder, which is a strategy's wins as one of its parameters grows.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import starmap

from analysis.report.arms import draws_heading
from analysis.report.exhibits import BarChart, DataSeries, DataTable, LineChart, Section
from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import skill_matches
from analysis.stats.estimates import Estimate, percent
from analysis.stats.figures import ArmFigures
from sim.model.options import as_typed
from sim.model.plan import StrategySpec
from sim.words import capital, listing

FEWEST_LEVELS = 3  # values of a parameter that make a ladder


def luck_section(run: RunFigures) -> Section | None:
    """The section on how often the deal and the seat decide a game, whoever plays."""
    found = [
        (match, [run.under(match.comparison, variant) for variant in run.focus])
        for match in skill_matches(run)
        if not match.is_equal_length
    ]
    # People meet a deal only once, so their games cannot tell.
    found = [(match, arms) for match, arms in found if match.comparison.base.swaps_seats]
    if not found:
        return None

    def by_the_deal(figures: ArmFigures | None) -> Estimate | None:
        if figures is None:
            return None
        return figures.share(figures.count("deals_won_by_one_seat").all, figures.count("deals").all)

    winner = "seats win" if run.main.base.arm.variant.has_teams else "seat wins"
    chart = BarChart(
        id="luck-chart",
        title=f"How often the same {winner}, whoever sits there",
        note=(
            "Each game is played again with the same luck, until each player has had every seat. "
            "At 100%, luck and the seat alone decide."
        ),
        categories=[match.label for match, _ in found],
        series=[
            DataSeries(
                capital(run.variant_name(variant)),
                [by_the_deal(arms[i]) for _, arms in found],
                run.colour(variant),
            )
            for i, variant in enumerate(run.focus)
        ],
        unit="share",
    )
    sentences = [
        f"With {match.label} and the same luck, the same {winner} whoever sits there "
        + listing(
            f"{by_the_deal(arm)} of the time"
            + (f" with {run.variant_name(arm)}" if run.rival else "")
            for arm in arms
            if arm
        )
        + "."
        for match, arms in found
    ]
    return Section("luck", "Luck against skill", sentences, [chart])


def restricted_section(run: RunFigures) -> Section | None:
    """The section on players who are denied a rule, against the same players with it."""
    rows = []
    for figures in run.arms:
        for denied, free in _pairs(figures):
            if denied.restrictions and not free.restrictions and denied.source == free.source:
                rule = listing(starmap(run.game.options.phrase, denied.restrictions.items()))
                label = f"{free.name} held to {rule}, in the game with {_rules(run, figures)}"
                rows.append((label, figures, denied))
    note = (
        "Wins of a player who may not use a rule, against one who may. The further below the "
        "line, the more the rule is worth."
    )
    return _wins_section("restricted", "What a rule is worth", note, rows)


def named_matches_section(run: RunFigures) -> Section | None:
    """The section on those named variants of a tournament that are one match each."""
    on_ladders = {figures for levels in _ladders(run).values() for _, figures, _ in levels}
    rows = []
    for figures in run.arms:
        name, pairs = figures.arm.variant_name, _pairs(figures)
        if pairs and figures not in on_ladders and name not in run.tournament_variants:
            first, second = pairs[0]
            label = f"{name}: {first.name} against {second.name}, with {_rules(run, figures)}"
            rows.append((label, figures, first))
    return _wins_section("matches", "Single matches", "Wins of the first named.", rows)


def ladder_section(run: RunFigures) -> Section | None:
    """The section on a strategy's wins as one parameter grows, such as its search budget."""
    by_chart = defaultdict(list)
    fair_shares: dict[tuple[str, str, str], set[float]] = defaultdict(set)
    sentences = []
    for (name, parameter, rival, rules), levels in _ladders(run).items():
        wins = [figures.wins_per_seat(spec.name).estimate() for _, figures, spec in levels]
        fair_shares[name, parameter, rival] |= {figures.fair_share for _, figures, _ in levels}
        by_chart[name, parameter, rival].append(
            DataSeries(capital(rules), wins, _colour(run, levels[0][1]), [x for x, *_ in levels])
        )
        sentences.append(
            f"With {rules}, {name} wins {wins[0]} against {rival} at {levels[0][0]:g} {parameter}, "
            f"and {wins[-1]} at {levels[-1][0]:g}.{_for_one_seat(levels[0][1])}"
        )
    charts = [
        LineChart(
            id=f"ladder-{number}",
            title=f"Wins of {name} against {rival}",
            note="A curve that keeps rising marks a game with more to learn.",
            series=series,
            x_axis=parameter,
            axis="Share of wins, for one seat",
            unit="share",
            reference=_shared(fair_shares[name, parameter, rival]),
            log_x=all(x > 0 for each in series for x in each.x),  # type: ignore[operator, union-attr]
        )
        for number, ((name, parameter, rival), series) in enumerate(by_chart.items())
    ]
    return Section("ladder", "The skill ladder", sentences, charts) if charts else None


def _for_one_seat(figures: ArmFigures) -> str:
    fair = percent(figures.fair_share)
    return f" That is for one seat, where {fair} would be fair." if fair != "50%" else ""


def _shared(fair_shares: Collection[float]) -> float | None:
    """The fair share of a chart, unless its tables differ in size."""
    return min(fair_shares) if len(set(fair_shares)) == 1 else None


def _ladders(
    run: RunFigures,
) -> dict[tuple[str, str, str, str], list[tuple[float, ArmFigures, StrategySpec]]]:
    """The sets of matches that differ only in one parameter of one strategy.

    The key is (strategy, parameter, rival, rules in words). Each match is (the parameter's value,
    the arm, the strategy's spec), lowest value first.
    """
    levels = defaultdict(list)
    for figures in run.arms:
        for spec, rival in _pairs(figures):
            for parameter, value in spec.params.items():
                others = as_typed({key: v for key, v in spec.params.items() if key != parameter})
                ladder = (spec.name.partition("[")[0], parameter, rival.name, _rules(run, figures))
                levels[ladder, others, figures.arm.variant_name].append((value, figures, spec))
    return {
        ladder: sorted(steps, key=lambda step: step[0])
        for (ladder, *_), steps in levels.items()
        if len({value for value, *_ in steps}) >= FEWEST_LEVELS
    }


def _pairs(figures: ArmFigures) -> list[tuple[StrategySpec, StrategySpec]]:
    """Both orders of a line-up's strategies, if it has just two."""
    specs = list({spec.name: spec for spec in figures.arm.strategies}.values())
    return [(specs[0], specs[1]), (specs[1], specs[0])] if figures.is_match else []


def _rules(run: RunFigures, figures: ArmFigures) -> str:
    """An arm's varied and changed options, as a phrase."""
    arm, game = figures.arm, figures.arm.variant.game
    changed = [name for name in arm.variant.changed_options if name not in arm.varied]
    phrases = [run.phrase(arm, option) for option in (*arm.varied, *changed)]
    return listing(phrases) or f"{game.title}'s default rules"


def _colour(run: RunFigures, figures: ArmFigures) -> int | None:
    return run.colour(figures) if run.axes[0] in figures.arm.varied else None


def _wins_section(
    id: str, title: str, note: str, rows: Sequence[tuple[str, ArmFigures, StrategySpec]]
) -> Section | None:
    """A section with one strategy's wins in each of some matches."""
    if not rows:
        return None
    labels = [capital(label) for label, *_ in rows]
    wins = [figures.wins_per_seat(spec.name).estimate() for _, figures, spec in rows]
    fair = [figures.fair_share for _, figures, _ in rows]
    sentences = [
        f"{label}: wins {share}{' for one seat' if even < 0.5 else ''}, {_edge(share, even)}."
        for label, share, even in zip(labels, wins, fair, strict=True)
    ]
    chart = BarChart(
        id=f"{id}-chart",
        title="Share of wins, for one seat",
        note=note,
        categories=labels,
        series=[DataSeries("Wins", wins)],
        unit="share",
        reference=_shared(fair),
    )
    table = DataTable(
        id=f"{id}-table",
        title=f"{title}, in figures",
        columns=["Match", "Wins", draws_heading(f for _, f, _ in rows)],
        rows=[
            [label, share, f.metric("draw_rate")]
            for label, share, (_, f, _) in zip(labels, wins, rows, strict=True)
        ],
        folded=True,
    )
    return Section(id, title, sentences[:8], [chart, table])


def _edge(wins: Estimate, even: float) -> str:
    side = "not surely different from"
    if wins.is_above(even) or wins.is_below(even):
        side = "surely more than" if wins.is_above(even) else "surely less than"
    return f"which is {side} an even {percent(even)}"
