"""The plain rules' game for a replay's record, to check what Assay shows against."""

from sim.games import find_game
from tests.plain.casino import Casino
from tests.plain.uranium import Uranium


def plain_twin(variant, piles):
    if variant.game.name == "uranium":
        board = variant.components["board"]
        return Uranium(variant.rules, board, piles["protons"], piles["neutrons"])
    values = {card["element"]: card["value"] for card in variant.components["deck"]}
    formulas = [substance["formula"] for substance in variant.components["substances"]]
    return Casino(variant.rules, values, formulas, piles["deck"])


def just_dealt(record):
    return plain_twin(find_game(record["game_name"]).variant(record["rules"]), record)
