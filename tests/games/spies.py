"""Find the spy. The game has one move for each way of keeping a secret."""

from assay.kit import Cards, Eliminated, Game, Hands, Move, PerSeat, Pile, option


class Spies(Game, seats=4, teams=("loyal", "spy")):
    choosing = option("in turn", among=("in turn", "at once"), help="How the seats move.")

    cards = Cards("../../data/games/coop.csv", card=str, rank=int)
    deck = Pile(cards)
    table = Pile(cards, public=True)
    hand = Hands(cards)
    vault = Hands(cards, face_down=True)
    is_spy = PerSeat(secret=True)
    sign = PerSeat(secret=True)
    out = Eliminated()

    PEEK = Move("peeks", secret=False)
    PASS = Move("passes {card} to {seat}")
    SHOW = Move("shows {card} to {seat}")
    ROB = Move("lays {card} and robs {seat}")
    BURY = Move("buries {card}", secret="buries something")
    BANK = Move("banks {card}", secret=False)
    ROCK = Move("signs rock")
    PAPER = Move("signs paper")
    SHOOT = Move("shoots {seat}")

    HIDE = Move("hides {card}", simultaneous=True, secret=True)
    STORE = Move("stores {card}", simultaneous=True, secret=False)
    DROP = Move("drops the first", simultaneous=True)
    WAIT = Move("waits", simultaneous=True)

    def set_up(game):
        game.is_spy[1] = 1
        game.say("you are the spy", to=1)
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], 3)

    def team(game, seat):
        return "spy" if game.is_spy[seat] else "loyal"

    def moves(game):
        hand = game.hand[game.seat]
        if game.choosing == "at once":
            for card in hand:
                game.offer(game.HIDE, card=card, points=game.cards.rank[card])
                game.offer(game.STORE, card=card)
            if hand:
                game.offer(game.DROP, card=hand[0])
            game.offer(game.WAIT)
            return
        for kind in (game.PEEK, game.ROCK, game.PAPER):
            game.offer(kind)
        for card in hand:
            game.offer(game.BURY, card=card, points=game.cards.rank[card])
            game.offer(game.BANK, card=card)
        for seat in range(game.seats):
            if seat != game.seat and not game.out[seat]:
                game.offer(game.SHOOT, seat=seat)
                for card in hand:
                    for kind in (game.PASS, game.SHOW, game.ROB):
                        game.offer(kind, card=card, seat=seat)

    def play(game, move):
        hand = game.hand[game.seat]
        if move.kind == game.PEEK:
            game.deck.show(to=game.seat, top=3)
        elif move.kind == game.PASS:
            hand.give(move.card, game.hand[move.seat])
        elif move.kind == game.SHOW:
            hand.show(to=move.seat, card=move.card)
            game.say("briefly")
        elif move.kind == game.ROB:
            hand.give(move.card, game.table)
            if game.hand[move.seat]:
                game.hand[move.seat].give(game.hand[move.seat][0], hand)
        elif move.kind == game.BURY or move.kind == game.BANK:
            hand.give(move.card, game.vault[game.seat])
        elif move.kind == game.SHOOT:
            game.out[move.seat] = 1
            if game.is_spy[move.seat]:
                game.win("loyal")
            elif game.out.sum() == 2:
                game.win("spy")
        else:
            game.sign[game.seat] = 1 if move.kind == game.ROCK else 2
        game.next_turn()

    def reveal(game, moves):
        for seat in range(game.seats):
            if moves[seat].kind != game.WAIT:
                game.hand[seat].give(moves[seat].card, game.vault[seat])
        if not game.hand[0]:
            game.lose()
        game.next_turn()
