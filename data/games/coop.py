"""Together, lay twelve cards on two rows. If anyone is stuck first, you all lose.

On your turn, lay a card that is higher than the last on the rising row, or lower than the last on
the falling row. Then draw a card, if any are left.
"""

from assay.kit import Cards, Game, Hands, Move, Number, Pile, counter, option


class Coop(Game, seats=(1, 4), teams=1):
    hand_size = option(6, 2, 8, "Cards in hand.")

    cards = Cards("coop.csv", card=str, rank=int)
    deck = Pile(cards)
    laid = Pile(cards, public=True)
    hand = Hands(cards)
    up = Number()  # the last rank on the rising row
    down = Number()  # and on the falling row

    UP = Move("lays {card} on the rising row")
    DOWN = Move("lays {card} on the falling row")
    STUCK = Move("is stuck")

    cards_laid = counter("Cards laid.")

    def set_up(game):
        game.down = 99
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], game.hand_size)

    def moves(game):
        hand = game.hand[game.seat]
        for card in hand:
            if game.cards.rank[card] > game.up:
                game.offer(game.UP, card=card)
            if game.cards.rank[card] < game.down:
                game.offer(game.DOWN, card=card)
        if all(game.down <= game.cards.rank[card] <= game.up for card in hand):
            game.offer(game.STUCK)

    def play(game, move):
        if move.kind == game.STUCK:
            game.lose()
            return
        if move.kind == game.UP:
            game.up = game.cards.rank[move.card]
        else:
            game.down = game.cards.rank[move.card]
        game.hand[game.seat].give(move.card, game.laid)
        game.scores[game.seat] += 1
        game.cards_laid += 1
        if game.deck:
            game.deck.deal(game.hand[game.seat])
        if len(game.laid) == 12:
            game.win()
        else:
            game.next_turn()
