"""How many games advice plays. It is counted in decisions, so it is the same on any computer."""

from dataclasses import dataclass

from sim.errors import InputError
from sim.model.plan import Arm, StrategySpec
from sim.play.engine import Engine
from strategies.plug_ins.plain import PlainPlugIn
from strategies.preparation import prepare

# Games of up to so many decisions are all played. Of longer ones there are fewer, in proportion.
USUAL_DECISIONS = 48
SMALLEST_SHARE = 1 / 20
MOST_DECISIONS = 10_000
# A decision in plain Python takes about as long as so many of a trained player's.
PLAIN_PYTHON_COST = 15


@dataclass(frozen=True)
class Stage:
    """A step of the search. Its deals lie far beyond a run's, and apart from the other steps'."""

    first_deal: int
    games: int

    def deals(self, share: float, rotations: int) -> range:
        """The deals for that share of its games."""
        count = max(int(share * self.games) // rotations, 1)
        return range(self.first_deal, self.first_deal + count)


PILOT = Stage(1 << 36, 32)
GLANCE = Stage(2 << 36, 4096)
LOOK = Stage(3 << 36, 16_384)
PROOF = Stage(4 << 36, 65_536)


def affordable_share(arm: Arm, decisions_per_game: float) -> float:
    """The share of each stage's games that the budget allows for an arm."""
    engine = arm.variant.game.engine(arm.variant)
    cost = sum(_decision_cost(spec, engine) for spec in arm.strategies) / len(arm.strategies)
    decisions = decisions_per_game * cost
    if decisions > MOST_DECISIONS:
        remedy = "with --players trained" if cost > 1 else "with shorter games"
        raise InputError(
            f"A game of these players costs as much as {decisions:,.0f} decisions, and advice can "
            f"afford {MOST_DECISIONS:,}. Play the design again {remedy}."
        )
    return max(USUAL_DECISIONS / max(decisions, USUAL_DECISIONS), SMALLEST_SHARE)


def _decision_cost(spec: StrategySpec, engine: Engine) -> float:
    """What one of a player's decisions counts as. Each simulation of a search counts as one."""
    if spec.built_in:
        return 1 + spec.params.get("simulations", 0)
    return PLAIN_PYTHON_COST if isinstance(prepare(spec, engine), PlainPlugIn) else 1
