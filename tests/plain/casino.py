"""Chemical Casino, stated slowly and plainly. It shares no code with the engine that it checks."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import product

PERIODIC_TABLE = """
    H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br
    Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho
    Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es
    Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og
"""
ATOMIC_NUMBER = {symbol: z for z, symbol in enumerate(PERIODIC_TABLE.split(), start=1)}
PASS = {"move": "pass", "hand": [], "points": 0}


@cache
def atoms(formula):
    """Ca(OH)2 is one Ca, two O and two H."""
    symbols = []
    for part in formula.split("·"):
        copies, body = re.fullmatch(r"(\d*)(.*)", part).groups()
        groups = [[]]
        for token, count in re.findall(r"([A-Z][a-z]?|\D)(\d*)", body):
            if token in "([{":
                groups.append([])
            else:
                unit = groups.pop() if token in ")]}" else [token]
                groups[-1] += unit * int(count or 1)
        symbols += groups[0] * int(copies or 1)
    return Counter(symbols)


def in_order(cards):
    return sorted(Counter(cards).elements(), key=ATOMIC_NUMBER.get)


def limit(option):
    return math.inf if option == "any" else option


def is_higher(low, high, upgrade_rule, oxidisers):
    a, b = atoms(low), atoms(high)
    if not a < b:
        return False
    if upgrade_rule == "containing":
        return True
    x = next((element for element in oxidisers if element in b), None)
    if x is None or set(a) == {x}:
        return False
    multiples = (Counter({e: k * n for e, n in a.items()}) for k in range(1, b.total()))
    return any(ka < b and set(b - ka) == {x} for ka in multiples)


@cache
def higher_oxidations(substances, upgrade_rule, oxidisers):
    return {
        low: [high for high in substances if is_higher(low, high, upgrade_rule, oxidisers)]
        for low in substances
    }


@dataclass
class Trick:
    substance: str
    owner: int
    points: int
    upgraded_in_turn: int | None = None


class Casino:
    """One game. Hands and the table are Counters; `tricks` holds the open ones by number."""

    def __init__(self, rules, cards, substances, deck):
        self.rules, self.values, self.deck = rules, cards, list(deck)
        self.substances = tuple(substances)
        self.higher = higher_oxidations(
            self.substances, rules["upgrade_rule"], tuple(rules["oxidisers"])
        )
        seats = rules["seats"]
        self.hands = [self._draw(rules["hand_size"]) for _ in range(seats)]
        self.table = self._draw(rules["table_cards"])
        self.scores = [*rules["head_start"], *[0] * seats][:seats]
        self.tricks, self.tricks_made, self.gone = {}, 0, Counter()
        self.ending, self.winners, self.checkpoints, self.scoring_turns = None, [], [], 0
        self.seat = self.dealer = seats - 1
        self.turn, self.this_turn = 0, []
        if not (rules["dealer_opening"] and self._openings()):
            self._next_turn()

    @property
    def hand(self):
        return self.hands[self.seat]

    def all_cards(self):
        in_tricks = [atoms(trick.substance) for trick in self.tricks.values()]
        return sum([*self.hands, self.table, *in_tricks, self.gone], Counter(self.deck))

    def legal_moves(self):
        if self.ending:
            return []
        if self.turn == 0:
            return [*self._openings(), PASS]
        captures = self._captures()
        if self._captures_made():
            return [*captures, PASS]
        trails = [{"move": "trail", "hand": [card], "points": 0} for card in self.hand]
        if self.rules["must_capture"] and captures:
            trails = []
        return self._upgrades() + captures + trails + ([PASS] if self.this_turn else [])

    def play(self, move):
        move = {key: value for key, value in move.items() if key not in ("seat", "options")}
        assert move in self.legal_moves(), f"illegal in turn {self.turn}: {move}"
        if move["move"] in ("capture", "upgrade") and self.turn > 0 and not self.this_turn:
            self.scoring_turns += 1
        self.this_turn.append(move)
        self.hands[self.seat] -= Counter(move["hand"])
        self.scores[self.seat] += move["points"]
        match move["move"]:
            case "capture":
                self._capture(move)
            case "upgrade":
                self._upgrade(move)
            case "trail":
                self.table += Counter(move["hand"])

        if self.scores[self.seat] >= self.rules["target"] and not self.rules["finish_round"]:
            self._end("target")
        elif self.turn == 0:
            self._next_turn()
        elif not self._turn_goes_on(move):
            self._finish_turn()
            self._next_turn()

    # What may be played

    def _move(self, kind, substance, from_hand, bonus):
        cards = atoms(substance)
        price = sum(self.values[card] for card in cards.elements())
        price += self.rules["atom_bonus"] * (cards.total() - 1)
        points = self.rules["price"].get(substance, price) + self.rules[bonus]
        return {"move": kind, "substance": substance, "hand": in_order(from_hand), "points": points}

    def _openings(self):
        return [
            self._move("capture", substance, [], "trick_bonus")
            for substance in self.substances
            if atoms(substance).total() == 1 and atoms(substance) <= self.table
        ]

    def _upgrades(self):
        return [
            self._move("upgrade", high, added, "upgrade_bonus") | {"trick": number}
            for number, trick in self.tricks.items()
            if trick.upgraded_in_turn != self.turn
            for high in self.higher[trick.substance]
            if (added := atoms(high) - atoms(trick.substance)) <= self.hand
            and added.total() <= self.rules["hand_size"]
        ]

    def _captures(self):
        spent = sum(len(move["hand"]) for move in self._captures_made())
        allowance = min(limit(self.rules["cards_per_turn"]), self.rules["hand_size"]) - spent
        return [
            self._move("capture", substance, from_hand, "trick_bonus")
            for substance in self._within_reach()
            if (size := atoms(substance).total()) >= self.rules["min_atoms"]
            for from_hand in self._shares_of_hand(atoms(substance))
            if 1 <= from_hand.total() <= allowance
            and size - from_hand.total() >= self.rules["min_table_cards"]
        ]

    def _within_reach(self):
        cards = self.hand + self.table
        return [s for s in self.substances if all(cards[e] >= n for e, n in atoms(s).items())]

    def _shares_of_hand(self, needed):
        """Every part of the needed cards that the hand can give, if the table gives the rest."""
        for counts in product(*(range(n + 1) for n in needed.values())):
            share = Counter(dict(zip(needed, counts, strict=True)))
            if all(needed[e] - self.table[e] <= share[e] <= self.hand[e] for e in needed):
                yield share

    def _captures_made(self):
        return [move for move in self.this_turn if move["move"] == "capture"]

    # What happens to tricks

    def _capture(self, move):
        self.table -= atoms(move["substance"]) - Counter(move["hand"])
        self.tricks_made += 1
        self._lay(self.tricks_made - 1, Trick(move["substance"], self.seat, move["points"]))

    def _upgrade(self, move):
        old = self.tricks[move["trick"]]
        if self.rules["upgrade_steals"]:
            self.scores[old.owner] -= old.points
        self._lay(move["trick"], Trick(move["substance"], self.seat, move["points"], self.turn))

    def _lay(self, number, trick):
        self.tricks[number] = trick
        if not (self.rules["upgrades"] and self.higher[trick.substance]):
            self._close(number)
        elif len(self.tricks) > limit(self.rules["max_open_tricks"]):
            self._close(min(self.tricks))

    def _close(self, number):
        cards = atoms(self.tricks.pop(number).substance)
        if self.rules["closed_tricks"] == "return":
            self.deck += in_order(cards)
        else:
            self.gone += cards

    # The course of the game

    def _draw(self, count):
        drawn, self.deck = self.deck[:count], self.deck[count:]
        return Counter(drawn)

    def _turn_goes_on(self, move):
        if move["move"] == "capture":
            allowed = len(self._captures_made()) < limit(self.rules["captures_per_turn"])
            return allowed and bool(self._captures())
        return move["move"] == "upgrade" and bool(self.hand)

    def _refill(self):
        missing = max(self.rules["hand_size"] - self.hand.total(), 0)
        self.hand.update(self._draw(min(missing, 1) if self.rules["refill"] == "one" else missing))

    def _finish_turn(self):
        self._refill()
        round_over = self.seat == self.dealer
        if self.rules["finish_round"] and round_over and max(self.scores) >= self.rules["target"]:
            self._end("target")
        elif not self.deck and not any(self.hands):
            self._end("cards")
        elif self.turn == self.rules["max_turns"]:
            self._end("turns")
        elif round_over:
            self.checkpoints.append((self.turn, list(self.scores)))

    def _next_turn(self):
        """Move on to the next seat that has a card to play, unless the game ends first."""
        while not self.ending:
            self.seat = self.turn % self.rules["seats"]
            self.turn, self.this_turn = self.turn + 1, []
            if self.hand:
                return
            self._finish_turn()

    def _end(self, ending):
        self.ending = ending
        self.winners = [seat for seat, score in enumerate(self.scores) if score == max(self.scores)]
        self.checkpoints.append((self.turn, list(self.scores)))
