"""Players that give the lab its first figures, while a design's own are still being trained."""

from collections.abc import Sequence
from dataclasses import replace

from assay.runner.starts import common_variant, shipped_players
from assay.runner.training import learns, one_player
from assay.terminal import Watch
from sim.model.knowledge import knowledge_of
from sim.model.plan import Arm, StrategySpec

BRIEF_EFFORT = 0.05  # as a share of the strategy's own


def with_stand_ins(arm: Arm, trained: Sequence[Arm], watch: Watch) -> Arm:
    """The arm with the best players that need little or no waiting.

    They are the shipped ones, or else those of the first similar arm in `trained`, or else one that
    is trained briefly.
    """

    def knowledge(spec: StrategySpec) -> str:
        if shipped := shipped_players(arm.variant):
            return knowledge_of(shipped)
        for other in trained:
            if common_variant(arm.variant, [other.variant]) is other.variant:
                for theirs in other.strategies:
                    if replace(theirs, knowledge="").plays_like(spec):
                        return theirs.knowledge
        effort = spec.params["effort"] * BRIEF_EFFORT
        return one_player(arm.variant, spec.restrictions, effort, watch=watch)

    seated = (replace(s, knowledge=knowledge(s)) if learns(s) else s for s in arm.strategies)
    return replace(arm, strategies=tuple(seated))
