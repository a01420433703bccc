"""Win more of the five tricks than the other pair. Partners sit opposite each other.

Each player is dealt five cards. Follow the suit that was led if you can. The highest spade wins
the trick, or else the highest card of the suit led, and its player leads the next.
"""

from assay.kit import Cards, Game, Hands, Move, Number, Pile

SPADES = 0


class Whist(Game, seats=4, teams=2):
    cards = Cards("whist.csv", card=str, suit=int, rank=int)
    deck = Pile(cards)
    trick = Pile(cards, public=True)
    gone = Pile(cards, public=True)
    hand = Hands(cards)
    led = Number()  # the trick's suit
    top = Number()  # the power of its best card
    winning = Number()  # the seat that played that card

    PLAY = Move("plays {card}")

    def set_up(game):
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], 5)

    def moves(game):
        hand = game.hand[game.seat]
        must_follow = len(game.trick) > 0 and any(game.follows(card) for card in hand)
        for card in hand:
            if game.follows(card) or not must_follow:
                game.offer(game.PLAY, card=card)

    def play(game, move):
        if not game.trick:
            game.led, game.top = game.cards.suit[move.card], 0
        if game.power(move.card) > game.top:
            game.top, game.winning = game.power(move.card), game.seat
        game.hand[game.seat].give(move.card, game.trick)
        if len(game.trick) < game.seats:
            game.next_turn()
        else:
            game.take_trick()

    def take_trick(game):
        game.say("{seat} takes the trick", seat=game.winning)
        game.scores[game.winning] += 1
        game.trick.give_all(game.gone)
        if game.hand[game.winning]:
            game.next_turn(game.winning)
        else:
            game.end()

    def follows(game, card):
        return game.cards.suit[card] == game.led

    def power(game, card):
        if game.cards.suit[card] == SPADES:
            return game.cards.rank[card] + 20
        return game.cards.rank[card] + (10 if game.follows(card) else 0)
