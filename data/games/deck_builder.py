"""Buy cards for your own deck. When the Castles or three piles run out, the most points win.

Each player starts with seven Coppers and three Cottages. On your turn you may play one action card,
and then buy one card with the coins of your treasures. Action cards can give more cards, actions,
buys and coins. They can also give your rival Blights, make them discard, or let you trash cards.
Then discard all that you hold and have played, and draw a new hand.
"""

from assay.kit import Cards, Game, Hands, Move, Number, Pile, counter, option

ACTING, BUYING, TRASHING, DISCARDING = range(4)


class DeckBuilder(Game, seats=2):
    hand_size = option(5, 3, 7, "Cards drawn each turn.")
    empty_piles = option(3, 2, 5, "Empty piles that end the game.")

    cards = Cards(
        "deck_builder.csv",
        card=str,
        type=str,
        cost=int,
        coins=int,
        vp=int,
        draw=int,
        actions=int,
        buys=int,
        blights=int,
        discard_to=int,
        trash=int,
    )
    supply = Pile(cards, public=True)
    trashed = Pile(cards, public=True)
    hand = Hands(cards)
    deck = Hands(cards, face_down=True)
    discard = Hands(cards, public=True)
    in_play = Pile(cards, public=True)
    actions = Number()
    buys = Number()
    coins = Number()
    _phase = Number()
    _cards_to_lose = Number()  # by trashing or discarding

    ACT = Move("plays {card}")
    BUY = Move("buys {card}")
    TRASH = Move("trashes {card}")
    DISCARD = Move("discards {card}")
    DONE = Move("is done")

    pile_endings = counter("Games that end on piles.")

    def set_up(game):
        for seat in range(game.seats):
            for _ in range(7):
                game.gain(seat, game.cards["Copper"])
            for _ in range(3):
                game.gain(seat, game.cards["Cottage"])
            game.draw(seat, game.hand_size)
        game.begin_turn()

    def moves(game):
        for card in game.cards:
            if game._phase == BUYING:
                if card in game.supply and game.cards.cost[card] <= game.coins:
                    game.offer(game.BUY, card=card, points=game.cards.vp[card])
            elif card in game.hand[game.seat]:
                if game._phase == TRASHING:
                    game.offer(game.TRASH, card=card, points=-game.cards.vp[card])
                elif game._phase == DISCARDING:
                    game.offer(game.DISCARD, card=card)
                elif game.cards.type[card] == "action":
                    game.offer(game.ACT, card=card)
        if game._phase != DISCARDING:
            game.offer(game.DONE)

    def play(game, move):
        if move.kind == game.ACT:
            game.act(move.card)
        elif move.kind == game.BUY:
            game.buy(move.card)
        elif move.kind == game.TRASH:
            game.trash(move.card)
        elif move.kind == game.DISCARD:
            game.give_up(move.card)
        elif game._phase == TRASHING:
            game.go_on_acting()
        elif game._phase == ACTING:
            game.begin_buying()
        else:
            game.end_turn()

    def begin_turn(game):
        game.actions, game.buys, game.coins = 1, 1, 0
        game.go_on_acting()

    def go_on_acting(game):
        game._phase = ACTING
        hand = game.hand[game.seat]
        if not (game.actions and any(game.cards.type[card] == "action" for card in hand)):
            game.begin_buying()

    def act(game, card):
        rival = 1 - game.seat
        game.hand[game.seat].give(card, game.in_play)
        game.actions += game.cards.actions[card] - 1
        game.buys += game.cards.buys[card]
        game.coins += game.cards.coins[card]
        game.draw(game.seat, game.cards.draw[card])
        for _ in range(min(game.cards.blights[card], game.supply.count(game.cards["Blight"]))):
            game.gain(rival, game.cards["Blight"])
        too_many = len(game.hand[rival]) - game.cards.discard_to[card]
        if game.cards.trash[card]:
            game._phase, game._cards_to_lose = TRASHING, game.cards.trash[card]
        elif game.cards.discard_to[card] and too_many > 0:
            game._phase, game._cards_to_lose = DISCARDING, too_many
            game.ask(rival)
        else:
            game.go_on_acting()

    def trash(game, card):
        game.hand[game.seat].give(card, game.trashed)
        game.scores[game.seat] -= game.cards.vp[card]
        game._cards_to_lose -= 1
        if not game._cards_to_lose:
            game.go_on_acting()

    def give_up(game, card):
        """Discard in the rival's turn, which goes on after the last card."""
        game.hand[game.seat].give(card, game.discard[game.seat])
        game._cards_to_lose -= 1
        if not game._cards_to_lose:
            game.ask(1 - game.seat)
            game.go_on_acting()

    def begin_buying(game):
        game._phase = BUYING
        hand = game.hand[game.seat]
        for card in list(hand):
            if game.cards.type[card] == "treasure":
                game.coins += game.cards.coins[card]
                hand.give(card, game.in_play)

    def buy(game, card):
        game.gain(game.seat, card)
        game.coins -= game.cards.cost[card]
        game.buys -= 1
        if not game.buys:
            game.end_turn()

    def end_turn(game):
        game.in_play.give_all(game.discard[game.seat])
        game.hand[game.seat].give_all(game.discard[game.seat])
        game.draw(game.seat, game.hand_size)
        empty = 0
        for card in game.cards:
            empty += card not in game.supply
        if game.cards["Castle"] not in game.supply:
            game.end()
        elif empty >= game.empty_piles:
            game.pile_endings += 1
            game.end()
        else:
            game.next_turn()
            game.begin_turn()

    def gain(game, seat, card):
        game.supply.give(card, game.discard[seat])
        game.scores[seat] += game.cards.vp[card]

    def draw(game, seat, cards):
        deck = game.deck[seat]
        for _ in range(cards):
            if not deck:
                game.discard[seat].give_all(deck)
                deck.shuffle()
            if deck:
                deck.deal(game.hand[seat])
