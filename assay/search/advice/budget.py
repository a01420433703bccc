"""The stages of the search for advice, and how many games each plays.

The budget is counted in decisions and not in seconds, so it is the same on any computer.
"""

from dataclasses import dataclass

from sim.errors import InputError
from sim.model import reserved
from sim.play.dealer import Job
from strategies.jobs import decision_cost

# Games of up to this many decisions get each stage's full number of games. Longer ones get fewer,
# in proportion, down to `SMALLEST_SHARE`.
USUAL_DECISIONS = 48
SMALLEST_SHARE = 1 / 20
TABLE_SHARE = 1 / 4  # below which card tables get fewer deals too
MOST_DECISIONS = 10_000  # in one game; advice refuses longer games
# With more games than this, it is the luck of training that limits what a trial shows.
MOST_TRAINED_GAMES = 32_768
# A decision in plain Python takes about as long as so many of a trained player's.
PLAIN_PYTHON_COST = 15


@dataclass(frozen=True, eq=False)
class AdviceStage:
    """A step of the search for advice. Every change gets the same block of reserved deals."""

    first_deal: int
    games: int
    most_table_deals: int = 0  # of a card table

    def deals(self, share: float, rotations: int, *, is_trained: bool = False) -> range:
        """The deals for that share of its games."""
        games = int(share * self.games)
        count = max((min(games, MOST_TRAINED_GAMES) if is_trained else games) // rotations, 1)
        return range(self.first_deal, self.first_deal + count)

    def table_deals(self, share: float) -> range:
        """The deals of its card table, which needs them all unless the games are very long."""
        count = int(self.most_table_deals * min(share / TABLE_SHARE, 1))
        return range(self.first_deal, self.first_deal + count)


# The pilot weeds out changes that make games far longer or shorter. The glance screens every
# change, the look ranks the best, and the proof confirms them on deals that did not choose them.
PILOT = AdviceStage(reserved.ADVICE_PILOT_DEAL, 32)
GLANCE = AdviceStage(reserved.ADVICE_GLANCE_DEAL, 2048, 256)
LOOK = AdviceStage(reserved.ADVICE_LOOK_DEAL, 16_384, 1024)
PROOF = AdviceStage(reserved.ADVICE_PROOF_DEAL, 65_536, 1536)
# A card's costs are compared by players who have each gone on with this part of their effort.
COSTS, COST_EFFORT = AdviceStage(reserved.ADVICE_LOOK_DEAL, 2048, 512), 0.15


def affordable_share(job: Job, decisions_per_game: float) -> float:
    """The share of each stage's games that the budget allows for an arm."""
    cost = decision_cost(job, PLAIN_PYTHON_COST)
    decisions = decisions_per_game * cost
    if decisions > MOST_DECISIONS:
        remedy = "with --players trained" if cost > 1 else "with shorter games"
        raise InputError(
            f"A game of these players costs as much as {decisions:,.0f} decisions, and advice can "
            f"afford {MOST_DECISIONS:,}. Play the design again {remedy}."
        )
    return max(USUAL_DECISIONS / max(decisions, USUAL_DECISIONS), SMALLEST_SHARE)
