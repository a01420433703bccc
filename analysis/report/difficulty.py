"""How often a co-operative or solo game is won, with the faults of too few and too many wins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from analysis.report.arms import ReportArm, main_arms
from analysis.report.exhibits import BarChart, DataSeries, DataTable, Exhibit
from analysis.report.faults import Fault, under
from analysis.stats.comparisons import RunFigures, strategies_in_words
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from sim.model.metrics import WIN_RATE
from sim.words import capital, counted, listing

MOST_LISTED = 8
SKILL_FLAGS = "`--players random --players greedy --players trained`"


def win_rate(figures: ArmFigures) -> Estimate:
    return figures.metric(WIN_RATE.name)


def who_wins(arms: Sequence[ArmFigures]) -> str:
    return "the player wins" if all(each.seats == 1 for each in arms) else "the table wins"


def wins_clause(arms: Sequence[ArmFigures], names: Sequence[str]) -> str:
    """A clause such as "the table wins 20% of games with 2 players and 9% with 3 players"."""
    shares = [
        f"{win_rate(figures)}{'' if place else ' of games'} with {name}"
        for place, (figures, name) in enumerate(zip(arms, names, strict=True))
    ]
    return f"{who_wins(arms)} {listing(shares, most=MOST_LISTED)}"


def tables_of(run: RunFigures) -> list[ArmFigures]:
    """The arms without rivals that have the main rules, whatever their seats and players."""
    arms = [each for each in run.main.arms if each.arm.variant.is_cooperative][:1]
    usual = [each.rules | {"seats": 0} for each in arms]
    alike = (each for each in run.of_first_game.arms if each.rules | {"seats": 0} in usual)
    arms += [
        each for each in alike if each.arm.variant.is_cooperative and not each.arm.equal_length
    ]
    once = {(each.seats, strategies_in_words(each.arm)): each for each in reversed(arms)}
    return list(reversed(once.values()))


def by_skill(run: RunFigures) -> list[ArmFigures]:
    """The arms in which different players have the main rules and seats, most wins first."""
    tables = tables_of(run)
    alike = [each for each in tables if each.seats == tables[0].seats]
    return sorted(alike, key=lambda each: -win_rate(each).value) if len(alike) > 1 else []


def skill_clause(arms: Sequence[ArmFigures]) -> str:
    """A clause such as "trained players win 60% of games and random players 1%"."""
    first, *others = arms
    shares = [f"{strategies_in_words(first.arm)} win {win_rate(first)} of games"]
    shares += [f"{strategies_in_words(each.arm)} {win_rate(each)}" for each in others]
    return listing(shares, most=MOST_LISTED)


def solo_standings(run: RunFigures) -> Iterator[str]:
    """For a tournament that also varies the seats, a sentence on each variant without rivals."""
    variants = defaultdict(list)
    for figures in run.arms:
        if figures.arm.variant.is_cooperative:
            phrases = (run.phrase(figures.arm, option) for option in figures.arm.varied)
            variants[listing(phrases) or figures.arm.variant_name].append(figures)
    for name, arms in variants.items():
        yield f"With {name}, {skill_clause(arms)}."


def difficulty_remarks(run: RunFigures) -> Iterator[str]:
    """Sentences on the wins by number of players and by skill, or on how to measure those."""
    first, *_ = tables = tables_of(run)
    game, players = first.arm.variant.game, strategies_in_words(first.arm)
    sizes = [each for each in tables if strategies_in_words(each.arm) == players]
    sizes.sort(key=lambda each: each.seats)
    under_rules = "" if run.rival is None else f"With {run.variant_name(first)}, "
    if len(sizes) > 1 and run.axes[0] != "seats":
        clause = wins_clause(sizes, [counted(each.seats, "player") for each in sizes])
        yield capital(f"{under_rules}{clause}.")
    elif len(sizes) == 1 and len(game.teams) == 1 and len(game.seat_counts) > 1:
        fewest, *_, most = game.seat_counts
        yield f"To see the wins by number of players, add `--vary seats={fewest}:{most}`."
    if not (levels := by_skill(run)):
        yield f"To see the wins by skill, add {SKILL_FLAGS}."
    elif run.rival:  # otherwise the headline has them
        yield capital(f"{under_rules}{skill_clause(levels)}.")


def difficulty_exhibits(run: RunFigures) -> list[Exhibit]:
    """A chart and a table of the wins by number of players and by skill, if either varies."""
    tables = {(strategies_in_words(each.arm), each.seats): each for each in tables_of(run)}
    players, seats = list(dict.fromkeys(p for p, _ in tables)), sorted({n for _, n in tables})
    if len(players) == 1 and (len(seats) == 1 or run.axes[0] == "seats"):
        return []
    wins = {
        p: [win_rate(tables[p, n]) if (p, n) in tables else None for n in seats] for p in players
    }
    sizes, first = [counted(n, "player") for n in seats], next(iter(tables.values()))
    rules = f", with {run.variant_name(first)}" if run.rival and run.axes[0] != "seats" else ""
    varied = {"by number of players": len(seats), "by skill": len(players)}
    chart = BarChart(
        id="win-rates",
        title=f"Games won {listing(by for by, count in varied.items() if count > 1)}{rules}",
        categories=sizes,
        series=[DataSeries(capital(name), shares) for name, shares in wins.items()],
        unit="share",
    )
    table = DataTable(
        id="win-rates-table",
        title=f"Games won by each line-up{rules}",
        columns=["Players", *sizes],
        rows=[[capital(name), *shares] for name, shares in wins.items()],
    )
    return [chart, table]


def _is_cooperative(arm: ReportArm) -> bool:
    return arm.figures.arm.variant.is_cooperative


def _may_be_too_hard(arm: ReportArm) -> bool:
    """A game is not too hard if other players of the run surely win it often enough."""
    others = (each for each in arm.run.arms if each is not arm.figures and each.rules == arm.rules)
    fewest = arm.run.thresholds["fewest_wins"]
    return _is_cooperative(arm) and not any(win_rate(each).is_above(fewest) for each in others)


def _with_any_players(run: RunFigures) -> list[ArmFigures]:
    """The arms where faults are usually looked for, and those of other players with their rules."""
    main = main_arms(run)
    rules = [each.rules for each in main]
    return [
        *main,
        *(f for f in run.arms if f.rules in rules and f.arm not in {m.arm for m in main}),
    ]


def _loss_rate(figures: ArmFigures) -> Estimate:
    return figures.share_of_games(figures.count("games").all - figures.count("decided_games").all)


# Better players would win still more often, so any players can show that a game is too easy.
TOO_EASY = Fault(
    "too_easy",
    "Too easy",
    ReportArm,
    lambda arm: {"": under(_loss_rate(arm.figures), arm.run.thresholds["fewest_losses"])},
    lambda arm, _: f"{who_wins([arm.figures])} {win_rate(arm.figures)} of games.",
    "difficulty-table",
    _with_any_players,
    is_basic=True,
    applies=_is_cooperative,
    survives=lambda arm, part, challenge: True,
)
TOO_HARD = Fault(
    "too_hard",
    "Too hard",
    ReportArm,
    lambda arm: {"": under(win_rate(arm.figures), arm.run.thresholds["fewest_wins"])},
    lambda arm, _: (
        f"trained players win only {win_rate(arm.figures)} of games. People may do better."
    ),
    "difficulty-table",
    is_basic=True,
    needs_trained=True,
    applies=_may_be_too_hard,
    survives=lambda arm, _, lost: lost.wins.is_below(arm.run.thresholds["fewest_wins"]),
)
