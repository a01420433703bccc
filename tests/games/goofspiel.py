"""Goofspiel, by OpenSpiel's rules. Both bid a card at once, and the higher takes the prize."""

from assay.kit import Cards, Game, Move, PerSeat, Pile


class Goofspiel(Game, seats=2):
    cards = Cards("goofspiel.csv", card=str, rank=int)
    deck = Pile(cards)
    prizes = Pile(cards, public=True)
    spent = PerSeat(13)

    BID = Move("bids {number}", simultaneous=True)

    def set_up(game):
        game.deck.deal(game.prizes)

    def moves(game):
        for bid in range(1, 14):
            if not game.spent[game.seat, bid - 1]:
                game.offer(game.BID, number=bid)

    def reveal(game, moves):
        for seat in range(game.seats):
            game.spent[seat, moves[seat].number - 1] = 1
            if moves[seat].number > moves[1 - seat].number:
                game.scores[seat] += game.cards.rank[game.prizes[-1]]
        if game.deck:
            game.deck.deal(game.prizes)
            game.next_turn()
        else:
            game.end()
