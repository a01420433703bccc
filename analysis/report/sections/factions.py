"""The section on factions, with the matchup table and the fault of an unfair matchup."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from analysis.report.arms import MOST_NAMED, ReportArm, main_arms
from analysis.report.exhibits import BarChart, DataTable, Exhibit, HeatMap, Section
from analysis.report.faults import (
    FULL_SHARE,
    Fault,
    Outcome,
    Severities,
    keeps_edge,
    over,
    severities_of,
)
from analysis.report.strength import NO_FINDING
from analysis.report.sureness import what_it_takes
from analysis.stats.comparisons import RunFigures
from analysis.stats.estimates import Estimate, percent
from analysis.stats.factions import FactionMatchup, faction_matchups, faction_wins, first_seat_share
from sim.words import capital, listing

MOST_UNFAIR = 3


class FactionStats(ReportArm):
    """An arm's matchups, and how far each is from even."""

    @cached_property
    def matchups(self) -> list[FactionMatchup]:
        return faction_matchups(self.figures)

    @cached_property
    def pairs(self) -> list[FactionMatchup]:
        """Each matchup once, with the stronger faction first. The most uneven comes first."""
        ranked = sorted(self.matchups, key=lambda matchup: -matchup.wins.value)
        once: dict[frozenset[str], FactionMatchup] = {}
        for matchup in ranked:
            once.setdefault(frozenset((matchup.faction, matchup.against)), matchup)
        return list(once.values())

    @cached_property
    def severities(self) -> dict[FactionMatchup, Estimate]:
        """For each matchup of two different factions, with intervals that hold for all at once."""
        unlike = {pair: pair.wins for pair in self.pairs if pair.faction != pair.against}
        band = self.run.thresholds["matchup"]
        return severities_of(unlike, lambda _, wins: over(abs(wins.plus(-0.5)), band))

    @property
    def unfair(self) -> list[FactionMatchup]:
        named = UNFAIR_MATCHUP.read(self.run, self.figures).at_fault
        return [pair for pair in self.severities if _name(pair) in named]

    @property
    def is_duel(self) -> bool:
        """Whether two seats meet and one always wins, so that shares are of all games."""
        return self.figures.seats == 2 and not self.figures.nobody_wins

    @property
    def of_games(self) -> str:
        return "of games" if self.is_duel else "of the games that one of the two wins"


def factions_section(run: RunFigures) -> Section | None:
    arms = [FactionStats(run, each) for each in main_arms(run) if each.arm.variant.factions]
    if not arms:
        return None
    exhibits = [exhibit for arm in arms for exhibit in _exhibits(arm)]
    paragraphs = list(map(_summary, arms))
    if any(len({*arm.figures.arm.variant.factions}) > 1 for arm in arms):
        paragraphs.append("The factions are dealt at random, so each has every seat equally often.")
    return Section("factions", "Factions", paragraphs, exhibits)


def _summary(arm: FactionStats) -> str:
    wins = faction_wins(arm.figures)
    if len(wins) == 1:
        clause = f"every seat has {next(iter(wins))}."
    else:
        shown = list(wins) if len(wins) <= MOST_NAMED else [next(iter(wins)), list(wins)[-1]]
        best, *others = shown
        first = f"{wins[best]} of games with {best}"
        shares = listing([first, *(f"{wins[name]} with {name}" for name in others)])
        clause = f"a seat wins {shares}." if len(shown) == len(wins) else (
            f"a seat wins from {wins[others[0]]} of games with {others[0]} to {wins[best]} with "
            f"{best}."
        )  # fmt: skip
    return arm.says(clause, _fairness(arm), _first_move(arm))


def _fairness(arm: FactionStats) -> str:
    """A sentence on whether the matchups are fair."""
    if not arm.severities:
        return ""
    measurement = UNFAIR_MATCHUP.read(arm.run, arm.figures)
    if measurement.is_sure:
        return capital(measurement.clause)
    if arm.run.is_beaten(arm.figures):
        return NO_FINDING
    if all(severity.is_below(1) for severity in arm.severities.values()):
        most = percent(0.5 + arm.run.thresholds["matchup"])
        return f"No faction wins over {most} {arm.of_games} against another."
    return what_it_takes("to say whether every matchup is fair", measurement.open_parts)


def _first_move(arm: FactionStats) -> str:
    if not arm.matchups:
        return ""
    share = first_seat_share(arm.figures).in_full()
    if arm.figures.seats == 2:
        over_all = "over all matchups, " if len(arm.pairs) > 1 else ""
        return capital(f"{over_all}whoever has the first seat wins {share} {arm.of_games}.")
    return f"Of two rivals, whoever sits earlier wins {share} {arm.of_games}."


def _exhibits(arm: FactionStats) -> Iterator[Exhibit]:
    wins = faction_wins(arm.figures)
    if arm.severities:
        by_pair = {(each.faction, each.against): each.wins for each in arm.matchups}
        yield HeatMap(
            id=arm.id("matchups"),
            title=arm.title("Matchups"),
            note=f"How often the row beats the column, as a share {arm.of_games}, from either "
            "seat. Draws are shared.",
            rows=list(map(capital, wins)),
            columns=list(map(capital, wins)),
            values=[[by_pair.get((row, column)) for column in wins] for row in wins],
            unit="share",
            centre=0.5,
        )
    if arm.matchups:
        orders = ["In the first seat", "In the second seat"]
        if arm.figures.seats > 2:
            orders = ["Sitting earlier", "Sitting later"]
        yield DataTable(
            id=arm.id("matchups-table"),
            title=arm.title("Each matchup, and what the order of play does to it"),
            note=f"The faction's share {arm.of_games}. The gap between the last two columns is "
            "owed to the order of play, and not to the factions.",
            columns=["Faction", "Against", "Wins", *orders],
            rows=[
                [capital(p.faction), capital(p.against), p.wins, p.going_first, p.going_second]
                for p in arm.pairs
            ],
            folded=len(arm.pairs) > 15,
        )
    if len(wins) > 1:
        yield BarChart(
            id=arm.id("faction-wins"),
            title=arm.title("The wins of a seat with each faction"),
            note=f"The dotted line is the average seat's wins, {percent(arm.figures.fair_share)}.",
            categories=list(map(capital, wins)),
            series=[arm.series(list(wins.values()))],
            unit="share",
            reference=arm.figures.fair_share,
        )


def _unfairness(arm: FactionStats) -> Severities:
    """The severity of "an unfair matchup" for each matchup."""
    return {_name(pair): severity for pair, severity in arm.severities.items()}


def _name(matchup: FactionMatchup) -> str:
    return f"{matchup.faction}+{matchup.against}"


def _weight(arm: FactionStats, _: str) -> Estimate:
    """A matchup counts in full unless there are so many that players seldom meet it."""
    weight = min(1 / len(arm.severities) / FULL_SHARE, 1)
    return Estimate(weight, weight, weight)


def _unfair_factions(arm: FactionStats) -> list[str]:
    return list(dict.fromkeys(name for p in arm.unfair for name in (p.faction, p.against)))


def _unfair_clause(arm: FactionStats, _: Sequence[str]) -> str:
    worst, *others = arm.unfair
    clause = f"{worst.faction} beats {worst.against} in {worst.wins} {arm.of_games}."
    more = (f"{each.faction} against {each.against} ({each.wins})" for each in others)
    return f"{clause} Also unfair: {listing(more, most=MOST_UNFAIR)}." if others else clause


def _has_rival_factions(arm: FactionStats) -> bool:
    variant = arm.figures.arm.variant
    return len({*variant.factions}) > 1 and not variant.is_cooperative


UNFAIR_MATCHUP = Fault(
    "unfair_matchup",
    "An unfair matchup",
    FactionStats,
    _unfairness,
    _unfair_clause,
    "matchups",
    involved=_unfair_factions,
    is_basic=True,
    applies=_has_rival_factions,
    weight=_weight,
    survives=lambda arm, matchup, challenge: keeps_edge(
        challenge.matchup_wins(matchup).plus(-0.5), arm.run.thresholds["matchup"]
    ),
    outcome=Outcome(
        "in the matchup {part}, the first then wins {new} of games, not {old}",
        lambda arm, name: next((m.wins for m in arm.matchups if _name(m) == name), None),
    ),
)
