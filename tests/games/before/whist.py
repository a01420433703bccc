"""Short whist in partnerships: spades are trumps; the pair with more of the five tricks wins."""

from assay.kit import Cards, Game, Hands, Move, Number, Pile


class Whist(Game, seats=(4, 4)):
    cards = Cards("../../../data/games/whist.csv", card=str, suit=int, rank=int)
    deck = Pile(cards)
    trick = Pile(cards, public=True)
    gone = Pile(cards, public=True)
    hand = Hands(cards)
    led = Number()
    top = Number()
    winning = Number()

    PLAY = Move("plays {card}")

    def set_up(game):
        for s in range(4):
            game.deck.deal(game.hand[s], 5)

    def moves(game):
        hand, follow = game.hand[game.seat], False
        for c in hand:
            follow = follow or (len(game.trick) > 0 and game.cards.suit[c] == game.led)
        for c in hand:
            if not follow or game.cards.suit[c] == game.led:
                game.offer(game.PLAY, card=c)

    def play(game, move):
        suit = game.cards.suit[move.card]
        if not game.trick:
            game.led, game.top = suit, 0
        power = game.cards.rank[move.card] + (20 if suit == 0 else 10 if suit == game.led else 0)
        if power > game.top:
            game.top, game.winning = power, game.seat
        game.hand[game.seat].give(move.card, game.trick)
        if len(game.trick) < 4:
            game.next_turn()
            return
        game.scores[game.winning] += 1
        game.scores[(game.winning + 2) % 4] += 1
        game.trick.give_all(game.gone)
        if game.hand[0]:
            game.next_turn(game.winning)
        else:
            game.end()
