"""Fairness by seat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from analysis.report.exhibits import Bars, Exhibit, Finding, Section, Series, Table
from analysis.report.subjects import draws_clause, draws_heading, seat_columns, seat_wins, severity
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import percent
from analysis.stats.figures import ArmFigures
from analysis.stats.intervals import FEWEST_DEALS, holm
from sim.words import capital, listing, seat_name

MOST_SERIES = 6


def fairness_section(run: RunFigures, seat_lever: str, draw_lever: str) -> Section:
    arms = _by_seat_count(run)
    by_seats = defaultdict(list)
    for figures in arms:
        by_seats[figures.seats].append(figures)
    charts: list[Exhibit] = [
        _chart(run, seats, group, len(by_seats) > 1) for seats, group in sorted(by_seats.items())
    ]
    most_seats = max(by_seats)
    table = Table(
        id="seats-table",
        title=f"Wins by seat, and {draws_heading(arms).lower()}",
        note="A draw gives each tied seat an equal share of the win.",
        columns=["Variant", *seat_columns(most_seats), draws_heading(arms)],
        rows=[
            [capital(run.name(f)), *seat_wins(f, most_seats), f.metric("draw_rate")] for f in arms
        ],
        folded=len(arms) > 12,
    )
    findings = _worst([_seat_bias(run, figures) for figures in arms], seat_lever)
    findings += _worst([_too_many_draws(run, figures) for figures in arms], draw_lever)
    paragraphs = [_summary(run, figures) for figures in run.focus]
    return Section("fairness", "Fairness by seat", paragraphs, [*charts, table], findings)


def _by_seat_count(run: RunFigures) -> list[ArmFigures]:
    """The main comparison, and its repeats with other numbers of the same players."""

    def but_for_seats(figures: ArmFigures) -> object:
        return figures.rules | {"seats": 0}, set(figures.arm.strategy_names)

    usual = but_for_seats(run.main.base)
    alike = [
        each
        for each in run.repeats
        if but_for_seats(each.base) == usual and not each.base.arm.equal_length
    ]
    return [figures for comparison in (run.main, *alike) for figures in comparison.arms]


def _chart(run: RunFigures, seats: int, group: Sequence[ArmFigures], small: bool) -> Bars:
    shown = group if len(group) <= MOST_SERIES else [group[0], group[-1]]
    return Bars(
        id=f"seats-{seats}",
        title=f"Share of wins with {seats} players",
        note=f"The dotted line is a fair share, {percent(1 / seats)}.",
        categories=seat_columns(seats),
        series=[Series(capital(run.variant_name(f)), f.seat_wins(), run.colour(f)) for f in shown],
        unit="share",
        reference=1 / seats,
        small=small,
    )


def _summary(run: RunFigures, figures: ArmFigures) -> str:
    wins, fair, band = figures.seat_wins(), 1 / figures.seats, run.thresholds["seat_bias"]
    if _seat_bias(run, figures):
        reading = "That is not fair."
    elif all(share.is_above(fair - band) and share.is_below(fair + band) for share in wins):
        reading = f"Every seat is within {100 * band:g} points of its fair share."
    else:
        reading = "It takes more games to say whether that is fair."
    return (
        f"With {run.name(figures)}, the seats win {listing(wins)} in order of play, and "
        f"{draws_clause(figures)}. {reading}"
    )


def _seat_bias(run: RunFigures, figures: ArmFigures) -> Finding | None:
    seats, band = figures.seats, run.thresholds["seat_bias"]
    shares = [figures.win_ratio("seat_wins", [seat]) for seat in range(seats)]
    chances = [share.chance_near(1 / seats, band) for share in shares]
    if figures.deals < FEWEST_DEALS or not any(holm(chances)):
        return None
    wins = figures.seat_wins()
    best, worst = (pick(range(seats), key=lambda seat: wins[seat].value) for pick in (max, min))
    return Finding(
        severity=severity(max(abs(share.value - 1 / seats) for share in wins), band),
        sentence=(
            f"Seat bias: with {run.name(figures)}, the {seat_name(best)} wins {wins[best]} of "
            f"games and the {seat_name(worst)} {wins[worst]}, where {percent(1 / seats)} would "
            "be fair."
        ),
        exhibit=f"seats-{seats}",
    )


def _too_many_draws(run: RunFigures, figures: ArmFigures) -> Finding | None:
    played_out = (figures.count("draws").all - figures.cut_off).clip(0)
    draws = figures.share_of_games(played_out)
    if not draws.is_above(run.thresholds["draws"]):
        return None
    return Finding(
        severity=severity(draws.value, run.thresholds["draws"]),
        sentence=f"Many draws: with {run.name(figures)}, {draws} of games have no single winner.",
        exhibit="seats-table",
    )


def _worst(found: Sequence[Finding | None], lever: str) -> list[Finding]:
    """One finding for a fault that several variants share."""
    findings = sorted(filter(None, found), key=lambda finding: -finding.severity)
    also = f" It shows in {len(findings)} of the {len(found)} variants charted."
    return [
        replace(worst, sentence=worst.sentence + also * (len(findings) > 1), lever=lever)
        for worst in findings[:1]
    ]
