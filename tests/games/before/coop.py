"""Lay twelve cards on one rising and one falling row. Everybody wins, or everybody loses."""

from assay.kit import Cards, Game, Hands, Move, Number, Pile, counter, option


class Coop(Game, seats=(2, 4)):
    hand_size = option(6, 2, 8, "Cards in hand.")
    cards = Cards("../../../data/games/coop.csv", card=str, rank=int)
    deck = Pile(cards)
    laid = Pile(cards, public=True)
    hand = Hands(cards)
    up = Number()
    down = Number()
    UP = Move("lays {card} on the rising row")
    DOWN = Move("lays {card} on the falling row")
    STUCK = Move("is stuck")
    team_wins = counter("Games that the team wins.")
    cards_laid = counter("Cards laid.")

    def set_up(game):
        game.down = 99
        for s in range(game.seats):
            game.deck.deal(game.hand[s], game.hand_size)

    def moves(game):
        stuck = True
        for c in game.hand[game.seat]:
            if game.cards.rank[c] > game.up:
                game.offer(game.UP, card=c)
                stuck = False
            if game.cards.rank[c] < game.down:
                game.offer(game.DOWN, card=c)
                stuck = False
        if stuck:
            game.offer(game.STUCK)

    def play(game, move):
        if move.kind == game.STUCK:
            game.end()
            return
        if move.kind == game.UP:
            game.up = game.cards.rank[move.card]
        else:
            game.down = game.cards.rank[move.card]
        game.hand[game.seat].give(move.card, game.laid)
        game.cards_laid += 1
        for s in range(game.seats):
            game.scores[s] += 1
        if game.deck:
            game.deck.deal(game.hand[game.seat])
        if len(game.laid) == 12:
            game.team_wins += 1
            for s in range(game.seats):
                game.win(s)
        else:
            game.next_turn()
