"""After a trail, the player discards the rest of the hand, and draws a fresh one.

ru: Выложив карту на стол, игрок сбрасывает остальные карты с руки и набирает новую руку.

fr: Après avoir posé une carte sur la table, le joueur défausse le reste de sa main et en pioche
une nouvelle.
"""


def after_move(game, move, params):
    if move.is_trail:
        cards = game.hand.sum() + 1
        game.discard_hand(game.seat)
        game.draw(game.seat, cards)
