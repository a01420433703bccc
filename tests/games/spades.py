"""One hand of Spades, as OpenSpiel 2.0 plays it: only a hand of spades alone may lead one.

A pair's score is kept by its first seat.
"""

from assay.kit import Cards, Game, Hands, Move, Number, PerSeat, Pile

SPADES, TRICKS = 3, 13


class Spades(Game, seats=4, teams=2):
    cards = Cards("spades.csv", card=str, suit=int, rank=int)
    deck = Pile(cards)
    trick = Pile(cards, public=True)
    gone = Pile(cards, public=True)
    hand = Hands(cards)
    bid = PerSeat()
    tricks = PerSeat()
    best = Number(of=cards)  # in this trick
    winning = Number()  # the seat that played it

    BID = Move("bids {number}")
    PLAY = Move("plays {card}")

    def set_up(game):
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], TRICKS)

    def moves(game):
        if game.turn <= game.seats:
            for bid in range(TRICKS + 1 - game.bid[(game.seat + 2) % 4]):
                game.offer(game.BID, number=bid)
            return
        hand = game.hand[game.seat]
        is_bound = any(game.is_proper(card) for card in hand)
        for card in hand:
            if not is_bound or game.is_proper(card):
                game.offer(game.PLAY, card=card)

    def is_proper(game, card):
        """Whether it follows suit, or may be led."""
        if game.trick:
            return game.cards.suit[card] == game.cards.suit[game.trick[0]]
        return game.cards.suit[card] != SPADES

    def play(game, move):
        if move.kind == game.BID:
            game.bid[game.seat] = move.number
            game.next_turn()
            return
        if not game.trick or game.beats_best(move.card):
            game.best, game.winning = move.card, game.seat
        game.hand[game.seat].give(move.card, game.trick)
        if len(game.trick) < game.seats:
            game.next_turn()
            return
        game.tricks[game.winning] += 1
        game.trick.give_all(game.gone)
        if game.hand[0]:
            game.next_turn(game.winning)
        else:
            game.score_pair(0, 2)
            game.score_pair(1, 3)
            game.end()

    def beats_best(game, card):
        if game.cards.suit[card] == game.cards.suit[game.best]:
            return game.cards.rank[card] > game.cards.rank[game.best]
        return game.cards.suit[card] == SPADES

    def score_pair(game, first, second):
        contract = game.bid[first] + game.bid[second]
        bags = game.tricks[first] + game.tricks[second] - contract
        game.scores[first] = 10 * contract + bags if bags >= 0 else -10 * contract
        if bags >= 10:
            game.scores[first] -= 100
        for seat in (first, second):
            if game.bid[seat] == 0:
                game.scores[first] += -100 if game.tricks[seat] else 100
