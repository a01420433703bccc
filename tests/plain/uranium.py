"""Uranium, stated slowly and plainly. It shares no code with the engine that it checks."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import combinations, product

KINDS = ("protons", "neutrons")


@lru_cache(maxsize=2000)
def sums(cards, star_values, subtraction):
    """All that one side's sorted cards can make, as {total: {(cards laid, stars used), ...}}."""
    signs = (1, -1) if subtraction else (1,)
    made = {(0, (), frozenset())}
    for card in cards:
        made |= {
            (total + sign * factor * card, (*laid, card), (used | {factor}) - {1})
            for total, laid, used in made
            for factor in (1, *star_values)
            for sign in signs
        }
    by_total = defaultdict(set)
    for total, laid, used in made:
        by_total[total].add((laid, used))
    return dict(by_total)


def stars_suffice(for_protons, for_neutrons, stars, rules):
    """Cards with the same factor share one star, but the two sides cannot."""
    most = rules["stars_per_side"]
    if most != "any" and max(len(for_protons), len(for_neutrons)) > most:
        return False
    return Counter([*for_protons, *for_neutrons]) <= Counter(stars)


def _ways(atom, hand, stars, rules):
    sides = [
        sums(tuple(sorted(hand[kind])), frozenset(stars), rules["subtraction"]).get(atom[kind], ())
        for kind in KINDS
    ]
    for (protons, proton_stars), (neutrons, neutron_stars) in product(*sides):
        if stars_suffice(proton_stars, neutron_stars, stars, rules):
            yield protons, neutrons


def ways_to_build(atom, hand, stars, rules):
    """Every (proton cards, neutron cards) that makes the atom, each as a sorted tuple."""
    return set(_ways(atom, hand, stars, rules))


def subsets(cards):
    return {part for size in range(len(cards) + 1) for part in combinations(sorted(cards), size)}


class Uranium:
    """One game. By seat, `stars` lists the values held and `pawns` counts those left."""

    def __init__(self, rules, board, protons, neutrons):
        self.rules = rules
        self.board = {atom["element"]: atom for atom in board}
        self.piles = {"protons": list(protons), "neutrons": list(neutrons)}
        seats = range(rules["seats"])
        self.hands = [{kind: self._draw(kind, rules["hand_size"]) for kind in KINDS} for _ in seats]
        self.stars = [[] for _ in seats]
        self.pawns = [rules["pawns"] for _ in seats]
        self.built = [[] for _ in seats]
        self.seat, self.turn, self.plays_again = 0, 1, False
        self.ending, self.winners, self.checkpoints, self.scoring_turns = None, [], [], 0

    @property
    def hand(self):
        return self.hands[self.seat]

    @property
    def scores(self):
        return [self._score(built) for built in self.built]

    def buildable(self):
        return {
            symbol
            for symbol, atom in self.board.items()
            if self._has_room_for(symbol)
            and any(_ways(atom, self.hand, self.stars[self.seat], self.rules))
        }

    def can_swap(self):
        return self.rules["swap"] == "always" or not self.buildable()

    def swaps(self):
        if not self.can_swap():
            return set()
        return set(product(*(subsets(self.hand[kind]) for kind in KINDS))) - {((), ())}

    def play(self, move):
        assert not self.ending, "the game is over"
        if move["move"] == "swap":
            spent = {kind: sorted(move[kind]) for kind in KINDS}
            assert tuple(map(tuple, spent.values())) in self.swaps(), f"illegal swap: {move}"
        else:
            self._check_build(move)
            spent = {kind: sorted(value for value, _ in move[kind]) for kind in KINDS}
            self._build(move["atom"])
        for kind, cards in spent.items():
            for card in cards:
                self.hand[kind].remove(card)
            self.piles[kind] += cards
            self.hand[kind] += self._draw(kind, len(cards))
        self._finish_turn()

    def _draw(self, kind, count):
        drawn, self.piles[kind] = self.piles[kind][:count], self.piles[kind][count:]
        return drawn

    def _has_room_for(self, symbol):
        if symbol == self.rules["goal"]:
            return True
        return self.pawns[self.seat] > 0 and not any(symbol in built for built in self.built)

    def _check_build(self, move):
        assert move["move"] == "build", f"no such move: {move}"
        assert self._has_room_for(move["atom"]), f"no pawn, or the cell is taken: {move}"
        for kind in KINDS:
            laid = move[kind]
            total = sum(value * factor for value, factor in laid)
            assert total == self.board[move["atom"]][kind], f"the {kind} make {total}: {move}"
            assert Counter(v for v, _ in laid) <= Counter(self.hand[kind]), f"not in hand: {move}"
            assert self.rules["subtraction"] or all(f > 0 for _, f in laid), f"subtracts: {move}"
        used = [{abs(factor) for _, factor in move[kind]} - {1} for kind in KINDS]
        assert stars_suffice(*used, self.stars[self.seat], self.rules), f"too many stars: {move}"

    def _build(self, symbol):
        self.scoring_turns += 1
        self.built[self.seat].append(symbol)
        self.stars[self.seat].append(
            self.rules["stars_by_period"][self.board[symbol]["period"] - 1]
        )
        if symbol != self.rules["goal"]:
            self.pawns[self.seat] -= 1

    def _protons(self, symbols):
        return [self.board[symbol]["protons"] for symbol in symbols]

    def _score(self, built):
        heaviest, goal = max(self._protons(built), default=0), self.rules["goal"]
        return heaviest if goal in built else min(heaviest, self.board[goal]["protons"] - 1)

    def _finish_turn(self):
        seats = range(self.rules["seats"])
        builders = [seat for seat in seats if self.rules["goal"] in self.built[seat]]
        round_over = self.seat == seats[-1] and not self.plays_again
        out_of_turns = self.turn == self.rules["max_turns"]
        if builders and (round_over or out_of_turns or not self.rules["finish_round"]):
            self.ending, self.winners = "goal", self._break_tie(builders)
        elif out_of_turns:
            self.ending, self.winners = "turns", list(seats)
        if round_over or self.ending:
            self.checkpoints.append((self.turn, self.scores))
        if not self.ending:
            self.seat = self.seat if self.plays_again else (self.seat + 1) % len(seats)
            self.turn, self.plays_again = self.turn + 1, False

    def _break_tie(self, builders):
        if self.rules["tie_break"] == "draw":
            return builders
        protons = {seat: sum(self._protons(self.built[seat])) for seat in builders}
        return [seat for seat in builders if protons[seat] == min(protons.values())]
