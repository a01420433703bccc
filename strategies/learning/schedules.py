"""How each kind of stage of training goes."""

import math
from typing import NamedTuple

# λ is 1 less this, scaled. The longer a game, the further back a result must reach.
TRACE_LOSS = 0.8


class Schedule(NamedTuple):
    """The settings of a stage. Each pair has a first value, and a last.

    The more decisions a seat has in a game, the less each one matters. So the settings that are
    marked as scaled are divided by the square root of that number.
    """

    batch: int  # the work of a round
    learning_rate: float  # at first; it falls to 0
    entropy: tuple[float, float]  # what variety is worth, in chances of winning; scaled
    exploration: tuple[float, float]  # the chance of a random move; scaled
    # A limit on the learning rate, scaled, so that a short stage does not undo a long one.
    rate_limit: float = math.inf
    pull: float = 0  # towards the magnet, as in `Learner`
    first_delta: float = 0.05  # the largest of the random first weights, if there is no start


class RoundSettings(NamedTuple):
    """The settings of one round."""

    learning_rate: float
    entropy: float
    exploration: float
    trace: float


STARTING = Schedule(160_000, 0.04, entropy=(0.08, 0.02), exploration=(0.07, 0.01))
GOING_ON = Schedule(160_000, 0.025, entropy=(0.04, 0.008), exploration=(0.01, 0))
# For a player that knows similar rules.
ADAPTING = GOING_ON._replace(exploration=(0.05, 0), rate_limit=0.07)
# Small rounds, much entropy and a magnet keep the sides from chasing each other in circles.
LEARNING_TO_MIX = Schedule(
    40_000, 0.025, (0.2, 0.12), exploration=(0.07, 0.01), pull=0.3, first_delta=0.3
)
MIXING = Schedule(40_000, 0.007, (0.2, 0.12), exploration=(0.01, 0), pull=0.6)
RESPONDING = Schedule(80_000, 0.03, (0.02, 0.004), exploration=(0.15, 0.04), rate_limit=0.045)
# For a player that is denied cards that it depends on, and so must try others.
DOING_WITHOUT = RESPONDING._replace(entropy=(0.06, 0.008))
WARM_UP_ROUNDS = 30


def settings_of(schedule: Schedule, done: int, rounds: int, decisions: float) -> RoundSettings:
    """The settings after so many rounds, in a game with so many decisions for each seat."""
    left, scale = 1 - done / rounds, 1 / math.sqrt(max(decisions, 1))

    def scaled(first: float, last: float) -> float:
        return (last + left * left * (first - last)) * scale

    rate = min(schedule.learning_rate, schedule.rate_limit * scale)
    return RoundSettings(
        learning_rate=rate * min(left, (done + 1) / WARM_UP_ROUNDS),
        entropy=scaled(*schedule.entropy),
        exploration=scaled(*schedule.exploration),
        trace=1 - TRACE_LOSS * scale,
    )
