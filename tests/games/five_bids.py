"""Goofspiel with five cards. Both bid a card in secret for the prize; the higher takes it."""

from assay.kit import Cards, Game, Move, Number, PerSeat, Pile


class FiveBids(Game, seats=2):
    cards = Cards("five_bids.csv", card=str, rank=int)
    deck = Pile(cards)
    shown = Pile(cards, public=True)
    prize = Number()
    spent = PerSeat(5)
    sealed = PerSeat(secret=True)

    BID = Move("bids {number}")

    def set_up(game):
        game.prize = game.cards.rank[game.deck.deal(game.shown)]

    def guess(game):
        if game.seat == 1:
            bid = game.roll(5)
            while game.spent[0, bid - 1]:
                bid = game.roll(5)
            game.sealed[0] = bid

    def moves(game):
        for bid in range(1, 6):
            if not game.spent[game.seat, bid - 1]:
                game.offer(game.BID, number=bid)

    def play(game, move):
        game.sealed[game.seat] = move.number
        if game.seat == 1:
            if game.sealed[0] != game.sealed[1]:
                game.scores[0 if game.sealed[0] > game.sealed[1] else 1] += game.prize
            for seat in range(2):
                game.spent[seat, game.sealed[seat] - 1] = 1
                game.sealed[seat] = 0
            if not game.deck:
                game.end()
                return
            game.prize = game.cards.rank[game.deck.deal(game.shown)]
        game.next_turn()
