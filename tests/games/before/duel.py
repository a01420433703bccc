"""Two factions duel; bring the rival's life to 0."""

from assay.kit import Cards, Game, Hands, Move, PerSeat, Pile, option


class Duel(Game, seats=(2, 2)):
    first = option(0, 0, 2, "The 1st seat's faction: 0 raider, 1 knight, 2 vampire.")
    second = option(1, 0, 2, "The 2nd seat's faction.")
    cards = Cards("duel.csv", card=str, faction=int, hit=int, block=int, heal=int)
    box = Pile(cards)
    used = Pile(cards, public=True)
    deck = Hands(cards)
    hand = Hands(cards)
    armour = PerSeat()
    PLAY = Move("plays {card}")

    def set_up(game):
        for s in range(2):
            game.scores[s] = 15
            for c in list(game.box):
                if (
                    game.cards.faction[c] == (game.second if s else game.first)
                    and len(game.deck[s]) < 12
                ):
                    game.box.give(c, game.deck[s])
            game.deck[s].deal(game.hand[s], 3)

    def moves(game):
        for c in game.cards:
            if c in game.hand[game.seat]:
                game.offer(game.PLAY, card=c, points=game.cards.hit[c] + game.cards.heal[c])

    def play(game, move):
        me, you, c = game.seat, 1 - game.seat, move.card
        game.hand[me].give(c, game.used)
        game.scores[you] -= max(0, game.cards.hit[c] - game.armour[you])
        game.scores[me] += game.cards.heal[c]
        game.armour[me] = game.cards.block[c]
        if game.deck[me]:
            game.deck[me].deal(game.hand[me])
        if min(game.scores[0], game.scores[1]) <= 0 or not game.hand[you]:
            game.end()
        else:
            game.next_turn()
