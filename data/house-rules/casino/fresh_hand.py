"""After a trail, the player discards the rest of the hand, and draws a fresh one."""


def after_move(game, move, params):
    if move.is_trail:
        cards = game.hand.sum() + 1
        game.discard_hand(game.seat)
        game.draw(game.seat, cards)
