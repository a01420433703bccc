"""Take a card or a coin in each of four turns. Cards score at the end, and so do two dice."""

from assay.kit import Cards, Game, Hands, Move, Pile


class Market(Game, seats=2):
    cards = Cards("market.csv", card=str, worth=int)
    supply = Pile(cards, public=True)
    owned = Hands(cards, public=True)

    TAKE = Move("takes {card}")
    COIN = Move("takes a coin")

    def moves(game):
        game.offer(game.COIN, points=1)
        for card in game.cards:
            if card in game.supply:
                game.offer(game.TAKE, card=card)

    def play(game, move):
        if move.kind == game.COIN:
            game.scores[game.seat] += 1
        else:
            game.supply.give(move.card, game.owned[game.seat])
        if game.turn < 8:
            game.next_turn()
            return
        for seat in range(game.seats):
            game.scores[seat] += game.roll(6) + game.roll(6)
            for card in game.owned[seat]:
                game.scores[seat] += game.cards.worth[card]
        game.end()
