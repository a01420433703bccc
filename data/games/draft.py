"""Plant the best garden. All pick a card at once, and pass their hands on. The most points win.

When the hands are empty, the round is scored. Doves and Roses score in full sets. Daisies score 1,
3, 6, 10 or 15. A crop scores its number, multiplied if it is the first crop after a free Trellis.
The most lanterns win a prize, and the second most win half of it. Gloves in your garden let you
pick two cards, and then go back into the hand.

Only Oaks stay from round to round. At the end the most Oaks win a prize, and with three or more
players the fewest lose as much. Players who tie share a prize.
"""

from assay.kit import Cards, Game, Hands, Move, Number, Pile, option


class Draft(Game, seats=(2, 5)):
    rounds = option(3, 1, 3, "Rounds in a game.")
    trellis_times = option(3, 1, 5, "What a trellis multiplies by.")
    lantern_prize = option(6, 0, 12, "Points for the most lanterns.")
    oak_prize = option(6, 0, 12, "Points for the most oaks.")

    cards = Cards("draft.csv", card=str, lanterns=int, crop=int, set_size=int, set_points=int)
    deck = Pile(cards)
    gone = Pile(cards, public=True)
    hand = Hands(cards)
    garden = Hands(cards, public=True)
    round = Number()

    PICK = Move("picks {card}", simultaneous=True)
    TWO = Move("uses gloves for {cards}", simultaneous=True)

    def set_up(game):
        game.deal_round()

    def deal_round(game):
        game.round += 1
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], 12 - game.seats)

    def moves(game):
        hand = game.hand[game.seat]
        has_gloves = game.cards["Gloves"] in game.garden[game.seat]
        for card in game.cards:
            if card in hand:
                game.offer(game.PICK, card=card)
                for second in game.cards:
                    if has_gloves and hand.count(second) > (second == card):
                        game.offer(game.TWO, cards=(card, second))

    def reveal(game, moves):
        for seat in range(game.seats):
            game.plant(seat, moves[seat])
        game.hand.pass_on()
        if not game.hand[0]:
            game.score_round()
            if game.round == game.rounds:
                game.score_oaks()
                game.end()
                return
            game.deal_round()
        game.next_turn()

    def plant(game, seat, move):
        hand, garden = game.hand[seat], game.garden[seat]
        if move.kind == game.PICK:
            hand.give(move.card, garden)
        else:
            garden.give(game.cards["Gloves"], hand)
            for card in move.cards:
                hand.give(card, garden)

    def score_round(game):
        game.say("round {number} is over", number=game.round)
        game.score_lanterns()
        for seat in range(game.seats):
            garden = game.garden[seat]
            crops, sets = game.crop_points(garden), game.set_points(garden)
            game.scores[seat] += crops + sets
            if crops:
                game.say("{seat} scores {number} for crops", seat=seat, number=crops)
            if sets:
                game.say("{seat} scores {number} for sets and Daisies", seat=seat, number=sets)
            for card in list(garden):
                if card != game.cards["Oak"]:
                    garden.give(card, game.gone)

    def crop_points(game, garden):
        points = free_trellises = 0
        for card in garden:
            if card == game.cards["Trellis"]:
                free_trellises += 1
            elif game.cards.crop[card] and free_trellises:
                points += game.cards.crop[card] * game.trellis_times
                free_trellises -= 1
            else:
                points += game.cards.crop[card]
        return points

    def set_points(game, garden):
        daisies = min(5, garden.count(game.cards["Daisy"]))
        points = daisies * (daisies + 1) // 2
        for card in game.cards:
            if game.cards.set_size[card]:
                sets = garden.count(card) // game.cards.set_size[card]
                points += sets * game.cards.set_points[card]
        return points

    def score_lanterns(game):
        lanterns = [0] * game.seats
        for seat in range(game.seats):
            for card in game.garden[seat]:
                lanterns[seat] += game.cards.lanterns[card]
        most = max(lanterns)
        second = max([0 if count == most else count for count in lanterns])
        if most:
            game.share(game.lantern_prize, lanterns, most, "lanterns")
        if second and lanterns.count(most) == 1:
            game.share(game.lantern_prize // 2, lanterns, second, "lanterns")

    def score_oaks(game):
        oaks = [len(game.garden[seat]) for seat in range(game.seats)]
        if max(oaks) > min(oaks):
            game.share(game.oak_prize, oaks, max(oaks), "Oaks")
            if game.seats > 2:
                game.share(-game.oak_prize, oaks, min(oaks), "Oaks")

    def share(game, prize, counts, winning_count, what):
        """Share a prize among the seats that have this count, dropping any fraction."""
        for seat in range(game.seats):
            if counts[seat] == winning_count:
                points = int(prize / counts.count(winning_count))
                game.scores[seat] += points
                if what == "Oaks":
                    game.say("{seat} scores {number} for Oaks", seat=seat, number=points)
                else:
                    game.say("{seat} scores {number} for lanterns", seat=seat, number=points)
