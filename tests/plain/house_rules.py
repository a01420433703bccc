"""The example house rules, stated again on top of the plain rules. Each is a mix-in."""

from collections import Counter

from tests.plain.casino import atoms, in_order


class Sweep:
    def extra_points(self, move):
        taken = atoms(move["substance"]) - Counter(move["hand"])
        clears = move["move"] == "capture" and taken and taken == +self.table
        return super().extra_points(move) + self.rules["sweep.bonus"] * bool(clears)


class DoubleAcids:
    def extra_points(self, move):
        return super().extra_points(move) + move["points"] * (move["substance"] in self.acids)


class NoOxygenTrail:
    def legal_moves(self):
        has_others = set(+self.hand) != {"O"}
        barred = {"move": "trail", "hand": ["O"], "points": 0}
        return [move for move in super().legal_moves() if not (has_others and move == barred)]


class FreshHand:
    def _turn_goes_on(self, move):
        if move["move"] == "trail":
            cards = self.hand.total() + 1
            self.deck += in_order(self.hand)
            self.hands[self.seat] = self._draw(cards)
        return super()._turn_goes_on(move)


class CatchUp:
    def _refill(self):
        super()._refill()
        self.extra_cards = getattr(self, "extra_cards", Counter())
        is_behind = max(self.scores) - self.scores[self.seat] >= self.rules["catch_up.behind"]
        may_draw = self.extra_cards[self.seat] < self.rules["catch_up.times"]
        if self.this_turn and is_behind and may_draw:
            self.extra_cards[self.seat] += 1
            self.hand.update(self._draw(1))


class ExtraPoints:
    """Goes last among Casino's mix-ins."""

    def extra_points(self, move):
        return 0

    def _move(self, *parts):
        move = super()._move(*parts)
        return move | {"points": move["points"] + self.extra_points(move)}


class NobleGases:
    def _build(self, symbol):
        super()._build(symbol)
        is_noble = symbol in ("He", "Ne", "Ar", "Kr", "Xe", "Rn")
        self.plays_again = is_noble and self.rules["goal"] not in self.built[self.seat]


class Decay:
    """Only for a chance of 1."""

    def _build(self, symbol):
        super()._build(symbol)
        if self.board[symbol]["protons"] >= self.rules["decay.protons"]:
            self.stars[self.seat].pop()
