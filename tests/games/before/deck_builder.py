"""Buy cards for your own deck. When the Castles or three piles run out, the most points win."""

from assay.kit import Cards, Game, Hands, Move, Number, Pile, counter, option


class DeckBuilder(Game, seats=(2, 2)):
    hand_size = option(5, 3, 7, "Cards drawn each turn.")
    empty_piles = option(3, 2, 5, "Empty piles that end the game.")

    cards = Cards(
        "../../../data/games/deck_builder.csv",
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
    deck = Hands(cards)
    discard = Hands(cards, public=True)
    in_play = Pile(cards, public=True)
    actions = Number()
    buys = Number()
    coins = Number()
    phase = Number()  # 0 act, 1 buy, 2 trash, 3 rival discards
    todo = Number()
    owner = Number()

    ACT = Move("plays {card}")
    BUY = Move("buys {card}")
    TRASH = Move("trashes {card}")
    DISCARD = Move("discards {card}")
    DONE = Move("is done")

    pile_endings = counter("Games that end on piles.")

    def draw(game, s, n):
        for _ in range(n):
            if not game.deck[s]:
                game.discard[s].give_all(game.deck[s])
                game.deck[s].shuffle()
            if game.deck[s]:
                game.deck[s].deal(game.hand[s])

    def gain(game, s, card):
        game.supply.give(card, game.discard[s])
        game.scores[s] += game.cards.vp[card]

    def resume(game):
        """Go on with actions if there are any, else lay the treasures."""
        hand = game.hand[game.owner]
        game.phase = 0
        if game.actions:
            for c in hand:
                if game.cards.type[c] == "action":
                    return
        game.to_buy()

    def to_buy(game):
        hand = game.hand[game.owner]
        game.phase = 1
        for c in list(hand):
            if game.cards.type[c] == "treasure":
                game.coins += game.cards.coins[c]
                hand.give(c, game.in_play)

    def begin(game, s):
        game.owner, game.actions, game.buys, game.coins = s, 1, 1, 0
        game.resume()

    def set_up(game):
        for s in range(game.seats):
            for i in range(10):
                game.gain(s, game.cards["Copper"] if i < 7 else game.cards["Cottage"])
            game.draw(s, game.hand_size)
        game.begin(0)

    def moves(game):
        hand = game.hand[game.seat]
        for c in game.cards:
            if game.phase == 1:
                if game.cards.cost[c] <= game.coins and c in game.supply:
                    game.offer(game.BUY, card=c, points=game.cards.vp[c])
            elif c in hand:
                if game.phase == 0 and game.cards.type[c] == "action":
                    game.offer(game.ACT, card=c)
                elif game.phase == 2:
                    game.offer(game.TRASH, card=c, points=-game.cards.vp[c])
                elif game.phase == 3:
                    game.offer(game.DISCARD, card=c)
        if game.phase != 3:
            game.offer(game.DONE)

    def play(game, move):
        me, c = game.seat, move.card
        hand, rival = game.hand[me], 1 - me
        if move.kind == game.ACT:
            hand.give(c, game.in_play)
            game.actions += game.cards.actions[c] - 1
            game.buys += game.cards.buys[c]
            game.coins += game.cards.coins[c]
            game.draw(me, game.cards.draw[c])
            for _ in range(game.cards.blights[c]):
                if game.cards["Blight"] in game.supply:
                    game.gain(rival, game.cards["Blight"])
            if game.cards.trash[c]:
                game.phase, game.todo = 2, game.cards.trash[c]
            elif 0 < game.cards.discard_to[c] < len(game.hand[rival]):
                game.phase, game.todo = 3, len(game.hand[rival]) - game.cards.discard_to[c]
                game.ask(rival)
            else:
                game.resume()
        elif move.kind == game.TRASH or move.kind == game.DISCARD:
            if move.kind == game.TRASH:
                hand.give(c, game.trashed)
                game.scores[me] -= game.cards.vp[c]
            else:
                hand.give(c, game.discard[me])
            game.todo -= 1
            if not game.todo:
                game.ask(game.owner)
                game.resume()
        elif move.kind == game.BUY:
            game.gain(me, c)
            game.coins -= game.cards.cost[c]
            game.buys -= 1
            if not game.buys:
                game.clean_up()
        elif game.phase == 2:
            game.resume()
        elif game.phase == 0:
            game.to_buy()
        else:
            game.clean_up()

    def clean_up(game):
        me = game.owner
        game.in_play.give_all(game.discard[me])
        game.hand[me].give_all(game.discard[me])
        game.draw(me, game.hand_size)
        empty = 0
        for c in game.cards:
            empty += c not in game.supply
        if game.cards["Castle"] not in game.supply or empty >= game.empty_piles:
            game.pile_endings += game.cards["Castle"] in game.supply
            game.end()
        else:
            game.next_turn()
            game.begin(1 - me)
