"""Playing games without a database, and setting the plain rules beside them."""

from pathlib import Path

from analysis.stats.figures import ArmFigures
from assay.runner.training import with_one_player
from sim.games import find_game
from sim.model.plan import Arm
from sim.model.totals import as_stored
from sim.play.dealer import Dealer
from strategies.jobs import job_maker
from strategies.specs import read_strategy
from tests.plain.casino import Casino
from tests.plain.uranium import Uranium


def arm_of(variant, line_up, number=0):
    names = (line_up * variant.seats)[: variant.seats]
    return with_one_player(
        Arm(number, variant, tuple(read_strategy(n, variant, Path()) for n in names))
    )


def table_of(variant, line_up, seed=0, logged=0):
    return Dealer(job_maker(seed, logged)(arm_of(variant, line_up)))


def play(variant, line_up, deals, seed=0, logged=0):
    return table_of(variant, line_up, seed, logged).play(deals)


def figures_of(table, deals):
    return ArmFigures(table.job.arm, as_stored(table.play(deals).totals))


def plain_twin(variant, piles):
    if variant.game.name == "uranium":
        board = variant.components["board"]
        return Uranium(variant.rules, board, piles["protons"], piles["neutrons"])
    values = {card["element"]: card["value"] for card in variant.components["deck"]}
    formulas = [substance["formula"] for substance in variant.components["substances"]]
    return Casino(variant.rules, values, formulas, piles["deck"])


def just_dealt(record):
    return plain_twin(find_game(record["game_name"]).variant(record["rules"]), record)
