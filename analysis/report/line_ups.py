"""What a report's opening says of the players: who won, and whether greedy plays at random."""

from analysis.stats.comparisons import RunFigures
from analysis.stats.contrasts import seat_of, skill_matches
from analysis.stats.figures import ArmFigures
from analysis.stats.greed import GREEDY, is_greedy_random
from sim.model.plan import has_people, is_beginner
from sim.words import listing

MOST_TOLD = 4  # arms


def who_won(run: RunFigures) -> list[str]:
    """A sentence for each arm in focus where unlike strategies met under the main rules.

    If the opening's picture compares the variants on skill, only the main line-up is told.
    """
    is_pictured = run.rival and not all(is_beginner(each.loser) for each in skill_matches(run))
    others = [
        each
        for each in run.comparisons
        if each is not run.main
        and each.base.rules == run.main.base.rules
        and not each.base.arm.equal_length
    ]
    arms = (
        run.under(comparison, variant)
        for comparison in [run.main, *([] if is_pictured else others)]
        for variant in run.focus
    )
    return [_wins(run, each) for each in arms if each and _has_rival_bots(each)][:MOST_TOLD]


def _has_rival_bots(figures: ArmFigures) -> bool:
    """Whether unlike strategies played, and one could win more often than another."""
    arm = figures.arm
    if len({*arm.strategy_names}) == 1 or arm.variant.is_cooperative or has_people(arm):
        return False
    return not arm.variant.has_equal_sides or len({*map(tuple, figures.teams_of_places)}) > 1


def _wins(run: RunFigures, figures: ArmFigures) -> str:
    wins = {name: figures.wins_per_seat(name).estimate() for name in figures.arm.strategy_names}
    best, *others = sorted(wins, key=lambda name: -wins[name].value)
    shares = [f"{seat_of(figures, best)} wins {wins[best]} of games"]
    shares += [f"{seat_of(figures, name)} {wins[name]}" for name in others]
    return f"With {run.name(figures)}, {listing(shares)}."


def greedy_remarks(run: RunFigures) -> list[str]:
    """A sentence that greedy played at random, if it had no points to go by."""
    seated = (spec for each in run.of_first_game.arms for spec in each.arm.strategies)
    if not any((spec.built_in or "").rpartition(".")[2] == GREEDY for spec in seated):
        return []
    if all(is_greedy_random(each.arm.variant.game) for each in run.of_first_game.arms):
        return ["No move is offered with `points`, so greedy plays at random here."]
    if run.game.file and not run.has_points_on_offer:
        return [
            "No move was offered with `points` above 0, so greedy goes only by any that are below "
            "0, and otherwise plays at random."
        ]
    return []
