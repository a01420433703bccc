"""What a report says of trained players that have not surely learned the game."""

from collections.abc import Iterable

from analysis.stats.figures import ArmFigures
from sim.model.game import Variant
from sim.model.knowledge import (
    has_passed_exam,
    is_examined_by_team,
    players_in,
    read_knowledge,
    rules_digest,
)
from sim.model.plan import StrategySpec


def has_failed(spec: StrategySpec, variant: Variant) -> bool:
    """Whether a strategy was trained, and its exam does not show that it learned."""
    return bool(spec.knowledge) and not has_passed_exam(spec.knowledge, variant)


def is_for_other_rules(spec: StrategySpec, variant: Variant) -> bool:
    """Whether a strategy was trained on rules other than those that it plays."""
    digest = rules_digest(variant, spec.restrictions)
    return any(read_knowledge(each).rules_digest != digest for each in players_in(spec.knowledge))


def failed_players(arms: Iterable[ArmFigures]) -> list[str]:
    """The names of the trained players that failed the exam for any of these arms."""
    seated = ((spec, each.arm.variant) for each in arms for spec in each.arm.strategies)
    return list(dict.fromkeys(spec.name for spec, variant in seated if has_failed(spec, variant)))


def exam_result(spec: StrategySpec, variant: Variant) -> str:
    """The figures of a trained player's exam, in sentences. Of several, it is one that failed."""
    player = min(players_in(spec.knowledge), key=lambda each: has_passed_exam(each, variant))
    record = read_knowledge(player).against_greedy
    if record is None:
        return "It was never measured against greedy."
    if is_examined_by_team(variant) and not record.teams:
        return "It was not measured against greedy in each team."
    return record.wins_sentence(is_cooperative=variant.is_cooperative)
