"""A garden draft: pick a card, pass the hand. Three rounds; the most points win."""

from assay.kit import Cards, Game, Hands, Move, Number, Pile, option


class Draft(Game, seats=(2, 5)):
    rounds = option(3, 1, 3, "Rounds in a game.")
    trellis_times = option(3, 1, 5, "What a trellis multiplies by.")
    lantern_prize = option(6, 0, 12, "Points for the most lanterns.")
    oak_prize = option(6, 0, 12, "Points for the most oaks.")

    cards = Cards(
        "../../../data/games/draft.csv",
        card=str,
        lanterns=int,
        crop=int,
        set_size=int,
        set_points=int,
    )
    deck = Pile(cards)
    gone = Pile(cards, public=True)
    _passing = Pile(cards)
    hand = Hands(cards)
    picked = Hands(cards)
    garden = Hands(cards, public=True)
    round = Number()

    PICK = Move("picks {card}")
    TWO = Move("uses gloves for {cards}")

    def deal_round(game):
        game.round += 1
        for s in range(game.seats):
            game.deck.deal(game.hand[s], 12 - game.seats)

    def set_up(game):
        game.deal_round()

    def moves(game):
        hand = game.hand[game.seat]
        for a in game.cards:
            if a in hand:
                game.offer(game.PICK, card=a)
                if game.cards["Gloves"] in game.garden[game.seat]:
                    for b in game.cards:
                        if hand.count(b) > (a == b):
                            game.offer(game.TWO, cards=[a, b])

    def award(game, amounts, prize):
        top = max(amounts)
        n = amounts.count(top)
        for s in range(game.seats):
            if amounts[s] == top:
                game.scores[s] += int(prize / n)
        return n

    def score_round(game):
        lanterns = [0] * game.seats
        for s in range(game.seats):
            garden, trellis = game.garden[s], 0
            for c in garden:
                lanterns[s] += game.cards.lanterns[c]
                if c == game.cards["Trellis"]:
                    trellis += 1
                elif game.cards.crop[c]:
                    game.scores[s] += game.cards.crop[c] * (game.trellis_times if trellis else 1)
                    trellis = max(0, trellis - 1)
            for c in game.cards:
                if game.cards.set_size[c]:
                    game.scores[s] += (
                        garden.count(c) // game.cards.set_size[c] * game.cards.set_points[c]
                    )
            d = min(5, garden.count(game.cards["Daisy"]))
            game.scores[s] += d * (d + 1) // 2
            for c in list(garden):
                if c != game.cards["Oak"]:
                    garden.give(c, game.gone)
        top = max(lanterns)
        if top > 0 and game.award(lanterns, game.lantern_prize) == 1:
            rest = [m if m < top else -1 for m in lanterns]
            if max(rest) > 0:
                game.award(rest, game.lantern_prize // 2)

    def play(game, move):
        me = game.seat
        if move.kind == game.PICK:
            game.hand[me].give(move.card, game.picked[me])
        else:
            for c in move.cards:
                game.hand[me].give(c, game.picked[me])
        if me == game.seats - 1:
            for s in range(game.seats):
                if len(game.picked[s]) == 2:
                    game.garden[s].give(game.cards["Gloves"], game.hand[s])
                for c in list(game.picked[s]):
                    game.picked[s].give(c, game.garden[s])
            game.hand[game.seats - 1].give_all(game._passing)
            for s in range(game.seats - 1, 0, -1):
                game.hand[s - 1].give_all(game.hand[s])
            game._passing.give_all(game.hand[0])
            if not game.hand[0]:
                game.score_round()
                if game.round == game.rounds:
                    oaks = [len(game.garden[s]) for s in range(game.seats)]
                    if max(oaks) > min(oaks):
                        game.award(oaks, game.oak_prize)
                        if game.seats > 2:
                            game.award([-p for p in oaks], -game.oak_prize)
                    game.end()
                    return
                game.deal_round()
        game.next_turn()
