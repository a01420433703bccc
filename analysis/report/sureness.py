"""Sentences on what a run's intervals cover, and on what would narrow them."""

from collections.abc import Iterable, Iterator

from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from sim.model.knowledge import players_in
from sim.words import listing

MORE_EFFORT = "More games will not help, but training them with a higher `effort` may."


def what_it_takes(purpose: str, estimates: Iterable[Estimate]) -> str:
    """A sentence on what would narrow these intervals for a purpose, such as "to say which"."""
    if any(each.is_limited_by_training for each in estimates):
        return f"The trained players differ too much {purpose}. {MORE_EFFORT}"
    return f"It takes more games {purpose}."


def single_players(arms: Iterable[ArmFigures]) -> Iterator[str]:
    """A sentence on the strategies that were trained only once, if there are any."""
    specs = (spec for figures in arms for spec in figures.arm.strategies)
    if names := dict.fromkeys(spec.name for spec in specs if len(players_in(spec.knowledge)) == 1):
        each = "each of " if len(names) > 1 else ""
        yield (
            f"Here {each}{listing(names, most=3)} is a single trained player, so the intervals are "
            "for that one player. Another training could give figures outside them."
        )
