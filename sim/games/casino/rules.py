"""Casino's rules: the deal, what each move does, and the end.

Turn 0 is the dealer's opening. Rows by element are worked on with SIMD: see sim/compiled/lanes.py.
"""

import numpy as np

from sim.compiled.jit import compiled, signed
from sim.compiled.lanes import lanes, put, strides
from sim.compiled.structs import Row
from sim.games.casino.moves import list_captures, list_openings
from sim.games.casino.offers import add_offers, withdraw_offers
from sim.games.casino.recipes import CAPTURE, ELEMENT_LANES, UPGRADE
from sim.games.casino.state import BY_CARDS, BY_TARGET, BY_TURNS, Casino, Tricks
from sim.play.piles import draw, gather, put_under
from sim.play.results import end_game, standings
from sim.play.state import deal_game, make_move, restart_play


@deal_game.of(Casino)
def deal_cards(game: Casino, seed: int, deal: int) -> None:
    """Start a new game, with the deal that the seed and its number give."""
    rules, tricks = game.rules, game.tricks
    restart_play(game)
    gather(game.deck, seed, deal)
    tricks.count = tricks.n_open = tricks.oldest = game.offers.count = 0
    for at in strides(rules.recipes.width, ELEMENT_LANES):
        put(game.table, at, 0)
        for half in (at, at + ELEMENT_LANES // 2):
            put(game.drawn, half, 0)
            put(game.returned, half, 0)
        for seat in range(game.seats):
            put(game.hands[seat], at, 0)
    game.games_counted += 1
    for seat in range(game.seats):
        game.best_trick[seat] = 0
        game.scores[seat], game.held[seat] = rules.head_start[seat], rules.hand_size
        for _ in range(rules.hand_size):
            draw_into(game, game.hands[seat])
    for _ in range(rules.table_cards):
        draw_into(game, game.table)
    game.table_size = rules.table_cards
    for seat in range(game.seats):
        for at in strides(rules.recipes.width, ELEMENT_LANES):
            put(game.opening_hands[seat], at, lanes(game.hands[seat], at))

    game.seat = game.seats - 1
    clear_turn(game)
    if not (rules.dealer_opening and list_openings(game)):
        game.seat, game.turn = 0, 1


@make_move.of(Casino)
def play_move(game: Casino, move: int) -> None:
    kind = lay_move(game, move)
    if game.scores[game.seat] >= game.finish_line and not game.rules.finish_round:
        end_on_scores(game, BY_TARGET)
    elif game.turn == 0:
        clear_turn(game)
        game.seat, game.turn = 0, 1
    elif not goes_on(game, kind):
        end_turn(game)


@compiled
def lay_move(game: Casino, move: int) -> int:
    """Move the cards and score any trick. Gives the move's kind."""
    recipe, points = game.move_recipe[move], game.points[move]
    kind = signed(game.rules.recipes.kind[recipe])
    move_cards(game, recipe)
    if kind == UPGRADE:
        upgrade(game, recipe, game.move_trick[move], points)
    elif kind == CAPTURE:
        capture(game, recipe, points)
    return kind


@compiled
def goes_on(game: Casino, kind: int) -> bool:
    """Whether the turn has another decision. After a capture, this lists the next captures."""
    if kind == UPGRADE:
        return bool(game.held[game.seat] > 0)
    if kind != CAPTURE or game.captures_made == game.rules.captures_per_turn:
        return False
    game.n_scoring = list_captures(game, 0)
    return game.n_scoring > 0


@compiled
def move_cards(game: Casino, recipe: int) -> None:
    """Take a move's cards from the hand and the table. This is all that a trail does."""
    recipes, hand = game.rules.recipes, game.hands[game.seat]
    for at in strides(recipes.width, ELEMENT_LANES):
        put(hand, at, lanes(hand, at) - lanes(recipes.from_hand[recipe], at))
        put(game.table, at, lanes(game.table, at) - lanes(recipes.from_table[recipe], at))
    game.held[game.seat] -= recipes.cards[recipe]
    game.table_size -= recipes.table_cards[recipe]


@compiled
def capture(game: Casino, recipe: int, points: int) -> None:
    rules, tricks = game.rules, game.tricks
    tricks.count += 1
    score(game, recipe, tricks.count - 1, points)
    if tricks.n_open > rules.max_open_tricks:
        oldest = oldest_open(tricks)
        withdraw_offers(game.offers, oldest)
        close_trick(game, oldest)

    game.captures_made += 1
    game.cards_played += rules.recipes.cards[recipe]


@compiled
def upgrade(game: Casino, recipe: int, trick: int, points: int) -> None:
    """Take over a trick as a higher oxidation."""
    tricks = game.tricks
    if game.rules.upgrade_steals:
        game.scores[tricks.owner[trick]] -= tricks.points[trick]
    withdraw_offers(game.offers, trick)
    tricks.n_open -= 1
    score(game, recipe, trick, points)


@compiled
def score(game: Casino, recipe: int, trick: int, points: int) -> None:
    game.scores[game.seat] += points
    game.tricks.points[trick] = points
    game.scoring_turns += (game.turn > 0) & (not game.has_scored)
    game.has_scored = True
    place_trick(game, trick, recipe)


@compiled
def end_turn(game: Casino) -> None:
    """Refill and pass play on. The turn of an empty hand counts, but has no decision."""
    clear_turn(game)
    while True:
        refill(game)
        is_last_seat = game.seat == game.seats - 1
        end_if_due(game, is_last_seat)
        if game.is_over:
            return
        game.seat = 0 if is_last_seat else game.seat + 1
        game.turn += 1
        if game.held[game.seat]:
            return


@compiled
def end_if_due(game: Casino, is_round_over: bool) -> None:
    rules = game.rules
    if rules.finish_round and is_round_over and standings(game).top_score >= game.finish_line:
        end_on_scores(game, BY_TARGET)
    elif game.deck.size == 0 and hands_are_empty(game):
        end_on_scores(game, BY_CARDS)
    elif game.turn == rules.max_turns:
        end_on_scores(game, BY_TURNS)


@compiled
def refill(game: Casino) -> None:
    wanted = min(game.rules.hand_size - game.held[game.seat], game.rules.most_drawn, game.deck.size)
    for _ in range(wanted):
        draw_into(game, game.hands[game.seat])
    game.held[game.seat] += max(wanted, 0)  # a house rule can overfill a hand


@compiled
def draw_into(game: Casino, cards: Row[np.int16]) -> None:
    element = draw(game.deck)
    cards[element] += 1
    game.drawn[element] += 1


@compiled
def clear_turn(game: Casino) -> None:
    """Forget the turn's captures, and let the tricks that it made be upgraded."""
    game.has_scored = False
    game.captures_made = game.cards_played = 0
    game.offers.n_ready = game.offers.count


@compiled
def hands_are_empty(game: Casino) -> bool:
    cards = 0
    for held in game.held:
        cards += held
    return cards == 0


@compiled
def end_on_scores(game: Casino, ending: int) -> None:
    end_game(game, ending, standings(game).leaders)


@compiled
def place_trick(game: Casino, trick: int, recipe: int) -> None:
    """Give the mover a trick of what the recipe makes. It closes if nothing is higher."""
    recipes, tricks = game.rules.recipes, game.tricks
    substance = tricks.substance[trick] = recipes.substance[recipe]
    tricks.owner[trick] = game.seat
    tricks.is_open[trick] = recipes.stays_open[substance]
    tricks.n_open += recipes.stays_open[substance]
    if game.rules.closed_tricks_return and not recipes.stays_open[substance]:
        return_cards(game, substance)
    first, stop = recipes.first_upgrade[substance], recipes.first_upgrade[substance + 1]
    add_offers(game.offers, game.rules.upgrades, trick, signed(first), signed(stop))


@compiled
def oldest_open(tricks: Tricks) -> int:
    while not tricks.is_open[tricks.oldest]:
        tricks.oldest += 1
    return tricks.oldest


@compiled
def close_trick(game: Casino, trick: int) -> None:
    game.tricks.is_open[trick] = False
    game.tricks.n_open -= 1
    if game.rules.closed_tricks_return:
        return_cards(game, game.tricks.substance[trick])


@compiled
def return_cards(game: Casino, substance: int) -> None:
    """Put the cards of a closed trick under the deck."""
    for element in range(len(game.rules.counts)):
        for _ in range(game.rules.recipes.atoms[substance, element]):
            put_under(game.deck, element)
            game.returned[element] += 1
