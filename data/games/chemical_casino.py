"""Make substances from your hand and the table, and raise tricks to higher oxidations.

Chemical Casino is by Dmitry Lesnoy, with Olga Gulish. This is the same reading of their rule sheet
as the built-in game's default, to start from where a house rule is not enough. A joker stands for
one card of the hand in a capture, and is worth nothing; a capture takes one at most.
"""

import re
from collections import Counter

import numpy as np

from assay.kit import Cards, Game, Hands, Move, Number, Numbers, Pile, counter, option, table

OXIDISERS = ["F", "O", "Cl", "S"]  # strongest first
MOST_TRICKS = 200  # open at once


class ChemicalCasino(Game, seats=(2, 4), most_moves=5000):
    target = option(100, 1, 100_000, "The score that ends the game.")
    cards_per_turn = option(1, 1, 30, "How many cards of the hand a capture may use.", any=30)
    hand_size = option(6, 1, 30, "Cards in a full hand.")
    trick_bonus = option(1, 0, 1000, "Points for each capture.")
    atom_bonus = option(1, 0, 1000, "Points for each atom after the first.")
    jokers = option(0, 0, 100, "Jokers in the deck.")

    elements = Cards("../casino/deck.csv", element=str, value=int).plus("Joker", jokers)
    substances = Cards("../casino/substances.csv", formula=str)

    deck = Pile(elements)
    table_cards = Pile(elements, public=True)
    hand = Hands(elements)
    _in_tricks = Pile(elements, public=True)

    open_tricks = Numbers(MOST_TRICKS, of=substances)
    _upgraded_in_turn = Numbers(MOST_TRICKS)
    _places_used = Number()
    _is_opening = Number()
    _has_upgraded = Number()

    OPEN = Move("captures {card} as the dealer's opening")
    UPGRADE = Move("upgrades trick {number} to {card} with {cards}")
    CAPTURE = Move("captures {card} with {cards}")
    TRAIL = Move("trails {card}")
    PASS = Move("passes")

    jokers_played = counter("Captures made with a joker.")
    dry_decks = counter("Games that run out of cards before anyone reaches the target.")

    # Chemistry, worked out once. Substances are numbered on from the elements.

    @table
    def atoms(game):
        """By substance and element. One that needs an element that the deck lacks has none."""
        symbols = list(game.elements.element)
        atoms = np.zeros((len(symbols) + len(game.substances), len(symbols)), int)
        for substance in game.substances:
            needed = atoms_of(game.substances.formula[substance])
            if needed.keys() <= set(symbols):
                atoms[substance] = [needed[symbol] for symbol in symbols]
        return atoms

    @table
    def parts(game):
        """By substance: its elements, and then −1."""
        return padded([np.flatnonzero(row).tolist() for row in game.atoms])

    @table
    def prices(game):
        values = game.atoms @ list(game.elements.value)
        return values + game.atom_bonus * (game.atoms.sum(axis=1) - 1)

    @table
    def higher(game):
        """By substance: its higher oxidations, and then −1."""
        atoms = {each: atoms_of(game.substances.formula[each]) for each in game.substances}
        higher = [[high for high in atoms if is_higher(low, atoms[high])] for low in atoms.values()]
        return padded([[]] * len(game.elements) + higher)

    # The game

    def set_up(game):
        for seat in range(game.seats):
            game.deck.deal(game.hand[seat], game.hand_size)
        game.deck.deal(game.table_cards)
        if game.lone_substance() >= 0:
            game._is_opening = True
            game.ask(game.seats - 1)

    def moves(game):
        if game._is_opening:
            lone = game.lone_substance()
            game.offer(game.OPEN, card=lone, points=game.prices[lone] + game.trick_bonus)
            game.offer(game.PASS)
            return
        held, loose = game.counts(game.hand[game.seat]), game.counts(game.table_cards)
        game.offer_upgrades(held)
        game.offer_captures(held, loose)
        for element in game.elements:
            if held[element]:
                game.offer(game.TRAIL, card=element)
        if game._has_upgraded:
            game.offer(game.PASS)

    def play(game, move):
        hand = game.hand[game.seat]
        game.scores[game.seat] += move.points
        for card in move.cards:
            hand.give(card, game._in_tricks)
        if move.kind == game.TRAIL:
            hand.give(move.card, game.table_cards)
        elif move.kind == game.UPGRADE:
            game.lay_trick(move.number, move.card)
            game._upgraded_in_turn[move.number] = game.turn
            game._has_upgraded = True
        elif move.kind != game.PASS:
            game.capture(move)

        if game.scores[game.seat] >= game.target:
            game.end()
        elif game._is_opening:
            game._is_opening = False
            game.ask(0)
        elif move.kind != game.UPGRADE or not hand:
            game.end_turn()

    # What can be played

    def counts(game, pile):
        counts = np.zeros(len(game.elements), np.int64)
        for card in pile:
            counts[card] += 1
        return counts

    def lone_substance(game):
        """What the face-up card is by itself, or −1."""
        card = game.table_cards[0]
        for substance in game.substances:
            if game.atoms[substance, card] == 1 and game.atoms[substance].sum() == 1:
                return substance
        return -1

    def offer_upgrades(game, held):
        for trick in range(game._places_used):
            low = game.open_tricks[trick]
            if low < 0 or game._upgraded_in_turn[trick] == game.turn:
                continue
            for high in game.higher[low]:
                if high < 0:
                    break
                added = game.atoms[high] - game.atoms[low]
                if game.parts[high, 0] >= 0 and (added <= held).all():
                    cards, price = spelt_out(added), game.prices[high]
                    game.offer(game.UPGRADE, card=high, cards=cards, number=trick, points=price)

    def offer_captures(game, held, loose):
        has_joker = held[game.elements["Joker"]] > 0
        for substance in game.substances:
            part = lacking = 0
            while game.parts[substance, part] >= 0 and lacking <= has_joker:
                element = game.parts[substance, part]
                lacking += max(game.atoms[substance, element] - held[element] - loose[element], 0)
                part += 1
            if lacking <= has_joker and game.atoms[substance].sum() >= 2:
                game.offer_splits(substance, held, loose, -1)
                for element in game.parts[substance, : part * has_joker]:
                    game.offer_splits(substance, held, loose, element)

    def offer_splits(game, substance, held, loose, replaced):
        """Each way to share the atoms between hand and table. A joker is the atom `replaced`."""
        needed, price = game.atoms[substance].copy(), game.prices[substance] + game.trick_bonus
        if replaced >= 0:
            needed[replaced] -= 1
            price -= game.elements.value[replaced]
        fewest, most = np.maximum(needed - loose, 0), np.minimum(needed, held)
        if (fewest > most).any():
            return
        fewest[-1] = most[-1] = replaced >= 0
        given = fewest.copy()
        while True:
            if 1 <= given.sum() <= game.cards_per_turn:
                game.offer(game.CAPTURE, substance, spelt_out(given), number=replaced, points=price)
            # Count on like an odometer.
            wheel = 0
            while wheel < len(given) and given[wheel] == most[wheel]:
                given[wheel] = fewest[wheel]
                wheel += 1
            if wheel == len(given):
                return
            given[wheel] += 1

    # What a move does

    def capture(game, move):
        from_table = game.atoms[move.card].copy()
        for card in move.cards:
            is_joker = game.elements.element[card] == "Joker"
            from_table[move.number if is_joker else card] -= 1
            game.jokers_played += is_joker
        for card in spelt_out(from_table):
            game.table_cards.give(card, game._in_tricks)
        trick = 0
        while game.open_tricks[trick] >= 0:
            trick += 1
        game._places_used = max(game._places_used, trick + 1)
        game._upgraded_in_turn[trick] = 0
        game.lay_trick(trick, move.card)

    def lay_trick(game, trick, substance):
        """It closes if nothing is higher."""
        game.open_tricks[trick] = substance if game.higher[substance, 0] >= 0 else -1

    def end_turn(game):
        """The turn of an empty hand counts, but has no move."""
        game._has_upgraded = False
        while True:
            hand = game.hand[game.seat]
            game.deck.deal(hand, min(game.hand_size - len(hand), len(game.deck)))
            if not any(len(game.hand[seat]) for seat in range(game.seats)):
                game.dry_decks += 1
                game.end()
                return
            game.next_turn()
            if game.hand[game.seat]:
                return


def spelt_out(counts):
    """[2, 0, 1] is the cards 0, 0 and 2."""
    return [card for card in range(len(counts)) for _ in range(counts[card])]


# Only the tables call these, so they may be any Python.


def atoms_of(formula):
    """Ca(OH)2 is one Ca, two O and two H."""
    groups = [Counter()]
    for token, copies in re.findall(r"([A-Z][a-z]?|[()\[\]])(\d*)", formula):
        if token in "([":
            groups.append(Counter())
        else:
            unit = groups.pop() if token in ")]" else Counter([token])
            groups[-1].update({symbol: n * int(copies or 1) for symbol, n in unit.items()})
    return groups[0]


def is_higher(low, high):
    """Whether `high` is copies of `low`, with more of its strongest oxidiser."""
    oxidiser = next((symbol for symbol in OXIDISERS if symbol in high), None)
    others = low.keys() - {oxidiser}
    if oxidiser is None or not others or others != high.keys() - {oxidiser}:
        return False
    copies = max(high[symbol] // low[symbol] for symbol in others)
    in_step = all(high[symbol] == copies * low[symbol] for symbol in others)
    return in_step and high[oxidiser] > copies * low[oxidiser]


def padded(rows):
    width = max(map(len, rows)) + 1
    return [row + [-1] * (width - len(row)) for row in rows]
