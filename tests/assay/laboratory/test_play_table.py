from assay.laboratory.play_table import pieces_of
from assay.play.session import LegalMove
from sim.model.scenes import Spread

SPREADS = [
    Spread("Supply", ["Copper ×46", "Silver ×40", "Forge"]),
    Spread("Discard", ["Copper", "Forge"], seat=0),
    Spread("Hand", ["Copper", "Forge", "Oak"], seat=1),
]


def places(*moves):
    legal = [
        LegalMove((0,), True, kind, "", 0, [("", card) for card in cards]) for kind, *cards in moves
    ]
    return [[piece["places"] for piece in pieces] for pieces in pieces_of(legal, SPREADS, seat=1)]


def test_a_card_is_clicked_where_all_the_cards_of_its_kind_of_move_lie():
    moves = ("buy", "Copper"), ("buy", "Silver"), ("play", "Forge"), ("pass",)
    assert places(*moves) == [[[0]], [[0]], [[2]], []]


def test_cards_that_lie_apart_are_clicked_wherever_they_are():
    assert places(("swap", "Oak", "Silver"), ("guess", "Rose")) == [[[2], [0]], [[]]]
