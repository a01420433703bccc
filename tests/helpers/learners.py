"""Playing a trained player's checkpoint."""

from dataclasses import replace
from pathlib import Path

from sim.model.plan import TRAINED, Arm
from sim.play.dealer import Dealer
from strategies.jobs import job_maker
from strategies.specs import read_strategy
from tests.helpers.games import figures_of

TEST_GAMES = Path(__file__).parents[1] / "games"


def figures_with(variant, player, rival, deals):
    """The player has the first side, and the rival the others. With no rival it has them all."""
    own = replace(read_strategy(TRAINED, variant, Path()), knowledge=player.as_text())
    other = read_strategy(str(rival), variant, Path()) if rival else own
    line_up = tuple(own if seat in variant.sides[0] else other for seat in range(variant.seats))
    return figures_of(Dealer(job_maker(0)(Arm(0, variant, line_up))), range(deals))


def wins_against(variant, player, rival, deals):
    return figures_with(variant, player, rival, deals).strategy_wins()[0].value
