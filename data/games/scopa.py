"""Capture table cards that add up to a card of your hand. Sweeps, coins and sevens score.

Lay four cards on the table and deal three each, and three more whenever all are played.

Play one card a turn. It takes a table card of its value, or else a set that adds up to it, or
else it stays. Clearing the table is a sweep, but not with the very last card.

When the deck is played out, the last to capture takes the rest. Score 1 each for the most cards,
the most coins, the seven of coins, and the best sum of your top primes in all four suits. A tie
scores nothing. The next seat leads the next hand, until a single leader has the target.

This is the Italian fishing game, with each seat for itself and no redeal for kings.
"""

from assay.kit import Cards, Game, Hands, Move, Number, PerSeat, Pile, counter, option

SUITS = ["coins", "cups", "swords", "clubs"]


class Scopa(Game, seats=(2, 4), most_moves=2000):
    target = option(11, 1, 1000, "The score that wins, once a hand is over.")
    sweep_points = option(1, 0, 10, "Points for clearing the table.")

    cards = Cards("scopa.csv", card=str, suit=str, value=int, prime=int)
    deck = Pile(cards)
    table = Pile(cards, public=True)
    hand = Hands(cards)
    taken = Hands(cards, public=True)

    # A name that begins with _ is not shown at the table.
    _last_taker = Number()
    _merit = PerSeat()

    CAPTURE = Move("takes {cards} with {card}")
    LAY = Move("lays {card}")

    hands = counter("Hands of forty cards that are played.")
    sweeps = counter("Times that the table is cleared, and scores.")

    def set_up(game):
        game.deal_a_hand()

    def moves(game):
        for card in game.hand[game.seat]:
            if not game.offer_matches(card) and not game.offer_sums(card):
                game.offer(game.LAY, card=card)

    def play(game, move):
        hand, taken = game.hand[game.seat], game.taken[game.seat]
        if move.kind == game.LAY:
            hand.give(move.card, game.table)
        else:
            hand.give(move.card, taken)
            for card in move.cards:
                game.table.give(card, taken)
            game._last_taker = game.seat
            if not game.table and game.cards_left():
                game.scores[game.seat] += game.sweep_points
                game.sweeps += 1
                game.say("a sweep")

        if not game.cards_left():
            game.score_the_hand()
        else:
            game.pass_the_turn()

    # What can be captured

    def offer_matches(game, card):
        """A table card of the same value must be taken rather than a sum."""
        found = False
        for other in game.table:
            if game.cards.value[other] == game.cards.value[card]:
                game.offer_capture(card, (other,))
                found = True
        return found

    def offer_sums(game, card):
        """Try each set of table cards, as the bits of a number, and back out of any too large."""
        table, wanted = game.table, game.cards.value[card]
        found, chosen, total, place = False, 0, 0, 0
        while place < len(table) or chosen:
            if place == len(table):
                while not chosen >> place & 1:
                    place -= 1
                chosen -= 1 << place
                total -= game.cards.value[table[place]]
            elif total + game.cards.value[table[place]] <= wanted:
                chosen += 1 << place
                total += game.cards.value[table[place]]
                if total == wanted:
                    game.offer_capture(
                        card, [table[i] for i in range(place + 1) if chosen >> i & 1]
                    )
                    found = True
            place += 1
        return found

    def offer_capture(game, card, captured):
        is_sweep = len(captured) == len(game.table) and game.cards_left() > 1
        game.offer(game.CAPTURE, card=card, cards=captured, points=game.sweep_points * is_sweep)

    # Dealing

    def cards_left(game):
        left = len(game.deck)
        for seat in range(game.seats):
            left += len(game.hand[seat])
        return left

    def deal_a_hand(game):
        for seat in range(game.seats):
            game.taken[seat].give_all(game.deck)
        game.deck.shuffle()
        game.deck.deal(game.table, 4)
        game.deal_three_each()
        game.next_turn(game.hands % game.seats)
        game.hands += 1

    def deal_three_each(game):
        """A deck that does not come out even gives the last seats fewer."""
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], min(3, len(game.deck)))

    def pass_the_turn(game):
        seat = (game.seat + 1) % game.seats
        if not game.hand[seat]:
            game.deal_three_each()
        while not game.hand[seat]:
            seat = (seat + 1) % game.seats
        game.next_turn(seat)

    # Scoring

    def score_the_hand(game):
        game.say("the hand is over")
        game.table.give_all(game.taken[game._last_taker])
        for prize in ["the cards", "the coins", "the seven of coins", "the prime"]:
            for seat in range(game.seats):
                game._merit[seat] = game.merit(game.taken[seat], prize)
            if game.has_single_best(game._merit):
                game.award(game._merit.argmax(), prize)
        if game.scores.max() >= game.target and game.has_single_best(game.scores):
            game.end()
        else:
            game.deal_a_hand()

    def award(game, seat, prize):
        game.scores[seat] += 1
        if prize == "the cards":
            game.say("{seat} scores 1 for the most cards", seat=seat)
        elif prize == "the coins":
            game.say("{seat} scores 1 for the most coins", seat=seat)
        elif prize == "the seven of coins":
            game.say("{seat} scores 1 for the seven of coins", seat=seat)
        else:
            game.say("{seat} scores 1 for the best primes", seat=seat)

    def has_single_best(game, by_seat):
        return (by_seat == by_seat.max()).sum() == 1

    def merit(game, taken, prize):
        if prize == "the prime":
            return game.prime(taken)
        merit = 0
        for card in taken:
            is_coin = game.cards.suit[card] == "coins"
            if prize == "the seven of coins":
                merit += is_coin and game.cards.value[card] == 7
            else:
                merit += is_coin or prize == "the cards"
        return merit

    def prime(game, taken):
        """The sum of the best card in each suit, or nothing without all four."""
        total = 0
        for suit in SUITS:
            best = 0
            for card in taken:
                if game.cards.suit[card] == suit:
                    best = max(best, game.cards.prime[card])
            if not best:
                return 0
            total += best
        return total
