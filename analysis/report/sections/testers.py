"""The sections on people's games: which bots they resemble, what is unexplained, and their pace."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit, Section
from analysis.report.units import with_unit
from analysis.stats.comparisons import RUNS, RunFigures
from analysis.stats.estimates import Estimate
from analysis.stats.intervals import Ratio
from analysis.stats.testers import STATISTICS, BaselineComparison, per_game
from sim.model.plan import RecordedGame, Settings, has_people
from sim.words import counted, listing

HOPELESS = 1000  # more games


def testers_of(run: RunFigures, settings: Settings) -> BaselineComparison | None:
    """The comparison of a run's people with the baseline bots, if it is a run of people."""
    arms = run.all_arms
    if RUNS in run.axes:  # several runs side by side, with the settings of just one
        return None
    if not (settings.rungs and all(each.games and has_people(each.arm) for each in arms)):
        return None
    values = []
    for each in arms:
        games = each.first_games()
        if recorded := [game for game in settings.recorded if game.arm == each.arm.number]:
            noted = [recorded[number] for number in games["game"]]
            games["is_in_order"] = np.array([game.is_in_order for game in noted])
            scores = np.array([game.team_scores or [np.nan] * each.seats for game in noted])
            games |= {f"team_score_{seat}": column for seat, column in enumerate(scores.T)}
        is_straight = ~np.isin(games["game"], list(settings.marks))
        if not is_straight.any():
            return None
        values.append(per_game({name: row[is_straight] for name, row in games.items()}, each.arm))
    return BaselineComparison(values, settings.rungs, run.game)


def resemblance(testers: BaselineComparison) -> str:
    """One sentence on which bots the people play like."""
    games, like = counted(testers.games, "game"), testers.consistent
    if len(like) == len(testers.distinct):
        return f"With {games}, these people could be any of the bots."
    if like:
        others = listing((baseline for baseline in testers.distinct if baseline not in like), "or")
        alike = listing(like, "or")
        return f"In {games}, these people play like {alike} bots, and not like {others} ones."
    return f"In {games}, these people play like none of the bots. The nearest is {testers.nearest}."


def remarks(testers: BaselineComparison, recorded: Sequence[RecordedGame]) -> list[str]:
    """Sentences on how many more games would tell the bots apart, and on the people's pace."""
    needs = {
        baseline: testers.games_to_tell(baseline)
        for baseline in testers.consistent
        if baseline != testers.nearest
    }
    by_games: dict[str, list[str]] = defaultdict(list)
    for baseline, n in needs.items():
        if n < HOPELESS:
            by_games[f"{float(f'{n:.1g}'):.0f}"].append(baseline)
    within = [
        f"from {listing(baselines, 'or')} in about {with_unit(n, 'more game')}"
        for n, baselines in by_games.items()
    ]
    beyond = listing((baseline for baseline, n in needs.items() if n >= HOPELESS), "or")
    lines = [f"The bots, from weak to strong, are {listing(testers.distinct)}."]
    if testers.is_greedy_random:
        lines.append("Greedy is left out: no move is offered with `points`, so it plays at random.")
    if within:
        lines.append(
            f"On all figures together the nearest is {testers.nearest}, "
            f"which could be told {listing(within)}."
        )
    if beyond:
        lines.append(f"Even {HOPELESS:,} games would hardly tell {testers.nearest} from {beyond}.")
    if 0 < len(testers.consistent) < len(testers.distinct):
        lines.append(f"For figures of players like them, use `--players {testers.nearest}`.")
    lines += _gaps(recorded)
    seconds = pace(testers, recorded)
    if seconds.mean:
        guessed = (
            ""
            if any(g.turns and g.minutes for g in recorded)
            else f", if they take as many turns as {testers.nearest}"
        )
        lines.append(
            f"A turn takes {seconds.in_full()} seconds{guessed}. For true minutes in reports, "
            f"add `--threshold seconds_per_turn={seconds.value:.3g}`."
        )
    return lines


def _gaps(recorded: Sequence[RecordedGame]) -> Iterator[str]:
    """The games that some figures leave out, and why."""
    if unordered := sum(not game.is_in_order for game in recorded):
        yield (
            f"No figure by seat comes from the {counted(unordered, 'game')} whose order of play "
            "is unknown; a column “First player” would give it."
        )
    if unscored := sum(not (game.scores or game.team_scores) for game in recorded):
        yield f"No figure of scores comes from the {counted(unscored, 'game')} with only a winner."


def pace(testers: BaselineComparison, recorded: Sequence[RecordedGame]) -> Estimate:
    """The seconds that people take for a turn. Missing turns are those of the nearest bot."""
    timed = [(game.minutes, game.turns) for game in recorded if game.minutes and game.turns]
    usual = testers.baselines[testers.nearest]
    timed = timed or [(g.minutes, usual[g.arm]["turns"][0]) for g in recorded if g.minutes]  # type: ignore[misc]
    minutes, turns = np.array(timed, float).reshape(-1, 2).T
    return Ratio(60 * minutes, turns, np.ones(len(turns))).estimate()


def suspect_games(
    testers: BaselineComparison, recorded: Sequence[RecordedGame], run: RunFigures
) -> list[str]:
    """A warning about games that may be mistyped or unfinished. They are counted all the same."""

    def doubts(game: RecordedGame) -> Iterator[str]:
        variant = run.all_arms[game.arm].arm.variant
        by_seat = game.team_scores or game.scores
        sides = variant.sides if by_seat and not variant.is_cooperative else []
        scores = {side: by_seat[side[0]] for side in sides}
        best = (min if variant.game.lowest_wins else max)(scores.values(), default=None)
        leaders = {seat for side in sides if scores[side] == best for seat in side}
        if leaders and game.winners and leaders.isdisjoint(game.winners):
            yield "its winner does not have the best score"
        for figure, seen, words in (
            ("best_score", best, "a winning score of {:,}"),
            ("turns", game.turns, "{:,} turn" if game.turns == 1 else "{:,} turns"),
        ):
            if seen is None:
                continue
            low, high = testers.span(game.arm, figure)
            if not low <= seen <= high:
                yield f"no bot's game had {words.format(seen)}"

    odd = [
        f"{n} ({listing(found)})"
        for n, game in enumerate(recorded, 1)
        if (found := list(doubts(game)))
    ]
    if not odd:
        return []
    noun = "games" if len(odd) > 1 else "game"
    return [
        f"Check the sheet's {noun} {listing(odd, most=5)}. "
        "A typing slip or an unfinished game would mislead all that follows."
    ]


def warnings(testers: BaselineComparison) -> list[str]:
    """A warning about the people's figures that no bot explains."""

    def beside(name: str) -> str:
        means = sorted(testers.expected(baseline, name).mean for baseline in testers.distinct)
        low, high = (
            str(Estimate(mean, unit=STATISTICS[name].unit)) for mean in (means[0], means[-1])
        )
        span = low if low == high else f"{low} to {high}"
        return f"{testers.label(name).lower()} ({testers.estimate(name)}, where bots give {span})"

    if not testers.unexplained:
        return []
    rounds = " Or were rounds counted, and not turns?" if "turns" in testers.unexplained else ""
    return [
        f"No bot explains {listing(map(beside, testers.unexplained))}. A rule may have been played "
        f"differently, so ask before you trust these games.{rounds}"
    ]


def testers_section(testers: BaselineComparison) -> Section:
    names = ["People", *testers.distinct]
    rows = {
        name: [
            testers.estimate(name),
            *(testers.expected(r, name).estimate(STATISTICS[name].unit) for r in testers.distinct),
        ]
        for name in testers.seen
    }
    exhibits: list[Exhibit] = [
        BarChart(
            id=f"testers-{name}",
            title=testers.label(name),
            categories=names,
            series=[DataSeries(testers.label(name), values)],
            variants=[1, *[0] * len(testers.distinct)],
            unit=STATISTICS[name].unit,
            small=True,
        )
        for name, values in rows.items()
    ]
    exhibits.append(
        DataTable(
            id="testers-table",
            title="People and bots, in figures",
            columns=["Figure", *names],
            rows=[[testers.label(name), *values] for name, values in rows.items()],
            folded=True,
        )
    )
    paragraphs = [
        "The people's thin line shows where their true figure very likely lies. A bot's shows what "
        "it would give in just as few games.",
        *(
            f"They differ from {baseline} in {listing(labels)}."
            for baseline in testers.distinct
            if (labels := [testers.label(name).lower() for name in testers.misfits(baseline)])
        ),
    ]
    return Section("testers", "People beside the bots", paragraphs, exhibits)


def _players(game: RecordedGame) -> Iterator[str]:
    """Each player's name, with any team and faction."""
    teams = game.teams if len(set(game.teams)) > 1 else ()
    for seat, name in enumerate(game.players):
        roles = ", ".join(names[seat] for names in (teams, game.factions) if names)
        yield f"{name} ({roles})" if roles else name


def _team_scores(game: RecordedGame) -> str:
    scores = dict(zip(game.teams, game.team_scores, strict=False))
    return ", ".join(
        f"{team}: {score}" if len(scores) > 1 else str(score) for team, score in scores.items()
    )


def recorded_section(recorded: Sequence[RecordedGame]) -> Section:
    """The section that lists the games of a score sheet."""
    table = DataTable(
        id="recorded-table",
        title="Every game",
        columns=["Game", "Players", "Scores", "Winner", "Turns", "Minutes", "Remark"],
        rows=[
            [
                number,
                ", ".join(_players(game)) + ("" if game.is_in_order else " (order unknown)"),
                ", ".join(map(str, game.scores)) or _team_scores(game),
                listing(game.players[seat] for seat in game.winners) or "nobody",
                game.turns,
                game.minutes,
                game.remark,
            ]
            for number, game in enumerate(recorded, 1)
        ],
    )
    return Section("recorded", "The games, as they were noted", [], [table])
