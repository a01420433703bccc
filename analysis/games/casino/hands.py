"""Hands with no scoring move, and the size of the table, turn by turn."""

from collections.abc import Callable, Sequence

from analysis.games.casino.played import Played
from analysis.report.exhibits import Finding, Lines, Section, Series
from analysis.report.findings import first_found, severity
from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Buckets
from sim.model.totals import LENGTH_STEPS

# The curves stop where fewer games than this are left.
RARE_TURN = 0.05


def hands_section(arms: Sequence[Played]) -> Section:
    dry = Lines(
        id="dry-turns",
        title="Turns that begin with no scoring move",
        note="The player can only lay a card down.",
        x=[],
        series=[_by_turn(arm, "turn_dry_hands", arm.figures.share) for arm in arms],
        x_axis="Turn",
        unit="share",
        small=True,
    )
    table = Lines(
        id="table-size",
        title="Loose cards on the table",
        note="Each point averages the games that reach that turn.",
        x=[],
        series=[_by_turn(arm, "turn_table_cards", arm.figures.mean) for arm in arms],
        x_axis="Turn",
        axis="Cards",
        small=True,
    )
    findings = first_found(arms, _dry_hands, _crowded_table)
    return Section(
        "hands", "Hands and the table", list(map(_summary, arms)), [dry, table], findings
    )


def _turns_shown(arm: Played) -> list[int]:
    starts = arm.figures.count("turn_starts").by_key()
    widths = zip(LENGTH_STEPS, (*LENGTH_STEPS[1:], LENGTH_STEPS[-1] + 1), strict=True)
    least = RARE_TURN * arm.figures.games
    return [turn for turn, stop in widths if starts.get(str(turn), 0) >= least * (stop - turn)]


def _by_turn(arm: Played, counter: str, ratio: Callable[[Buckets, Buckets], Estimate]) -> Series:
    top, starts = arm.figures.count(counter), arm.figures.count("turn_starts")
    turns = _turns_shown(arm)
    return arm.series([ratio(top[turn], starts[turn]) for turn in turns], turns)


def _summary(arm: Played) -> str:
    figures, turns = arm.figures, _turns_shown(arm)
    if not turns:
        return arm.says("hardly a game gets past the dealer's opening.")
    starts = figures.count("turn_starts")
    first = figures.share(figures.count("turn_dry_hands")[1], starts[1])
    late = figures.mean(figures.count("turn_table_cards")[turns[-1]], starts[turns[-1]])
    return arm.says(
        f"{figures.metric('dry_turn_rate')} of turns begin with no scoring move; on the first "
        f"turn it is {first}.",
        f"The table holds {figures.metric('table_size')} loose cards on average, and {late} in "
        f"games that reach turn {turns[-1]:,}.",
    )


def _dry_hands(arm: Played) -> Finding | None:
    share, threshold = arm.figures.metric("dry_turn_rate"), arm.run.thresholds.dry_turns
    if not share.is_above(threshold):
        return None
    return Finding(
        severity=severity(share.value, threshold),
        sentence=arm.finds("Idle turns", f"{share} of turns begin with no way to score."),
        lever="cards_per_turn, table_cards or hand_size",
        exhibit="dry-turns",
        from_components=True,
    )


def _crowded_table(arm: Played) -> Finding | None:
    size, threshold = arm.figures.metric("table_size"), arm.run.thresholds.crowded_table
    if not size.is_above(threshold):
        return None
    return Finding(
        severity=severity(size.value, threshold),
        sentence=arm.finds("A crowded table", f"{size} loose cards lie on it at the average turn."),
        lever="target, cards_per_turn or deck",
        exhibit="table-size",
        from_components=True,
    )
