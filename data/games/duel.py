"""Bring your rival's life down to 0. If the cards run out first, the most life wins.

Each player starts with 15 life, and a shuffled deck of twelve of their faction's cards, which both
have seen. On your turn, play one of your three cards and draw another. Its hit, less your rival's
armour, comes off their life. Its heal is added to your own, and its block is your armour until
your next turn.
"""

from assay.kit import Cards, Factions, Game, Hands, Move, PerSeat, Pile


class Duel(Game, seats=2):
    faction = Factions("raider", "knight", "vampire")

    cards = Cards("duel.csv", card=str, faction=str, hit=int, block=int, heal=int)
    _box = Pile(cards, public=True)
    used = Pile(cards, public=True)
    deck = Hands(cards, face_down=True)
    hand = Hands(cards)
    armour = PerSeat()

    PLAY = Move("plays {card}")

    def set_up(game):
        for seat in range(game.seats):
            game.scores[seat] = 15
            deck = game.deck[seat]
            for card in list(game._box):
                if game.cards.faction[card] == game.faction[seat] and len(deck) < 12:
                    game._box.give(card, deck)
            deck.shuffle()
            deck.deal(game.hand[seat], 3)

    def moves(game):
        for card in game.cards:
            if card in game.hand[game.seat]:
                life = game.cards.hit[card] + game.cards.heal[card]
                game.offer(game.PLAY, card=card, points=life)

    def play(game, move):
        me, rival, card = game.seat, 1 - game.seat, move.card
        game.hand[me].give(card, game.used)
        game.scores[rival] -= max(0, game.cards.hit[card] - game.armour[rival])
        game.scores[me] += game.cards.heal[card]
        game.armour[me] = game.cards.block[card]
        if game.deck[me]:
            game.deck[me].deal(game.hand[me])
        if min(game.scores) <= 0 or not game.hand[rival]:
            game.end()
        else:
            game.next_turn()
