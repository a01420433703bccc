"""All the ways that a few cards could lie, given what seat 0 has seen, found by brute force.

A world is a tuple of piles, each a tuple of cards from the bottom up.
"""

from dataclasses import dataclass
from itertools import permutations

from sim.games.kit.piles import ALL_SEATS, PLAYING

CARDS = (
    "name,rank,weight,suit,count\nLow,1,1,a,2\nMid,2,1,a,1\nHigh,3,1,a,1\nTop,4,1,a,1\nAce,5,1,a,1"
)
DECK, STACK, OWN_HAND, RIVAL_HAND, OWN_HEAP, RIVAL_HEAP = PILES = range(6)
SEEN = (STACK, OWN_HAND)
VERBS = (
    "shuffle",
    "deal",
    "give",
    "give_under",
    "give_all",
    "swap",
    "show",
    "show_top",
    "show_card",
)


@dataclass(frozen=True)
class Action:
    """What all can see of something done to a pile. Which card it concerns is chosen in secret."""

    verb: str
    pile: int
    to: int
    is_told: bool  # whether seat 0 is told the card, or is the one who is shown it

    @property
    def hides_a_choice(self):
        is_choice = self.verb in ("give", "give_under")
        return is_choice and not (self.is_told or self.pile in SEEN or self.to in SEEN)

    def outcomes(self, world):
        """Each world that may follow, with what seat 0 sees of it."""
        for after, told in self._results(world):
            yield after, (told if self.is_told else None, *(after[pile] for pile in SEEN))

    def _results(self, world):
        pile = world[self.pile]
        if self.verb == "shuffle":
            return [(_with(world, self.pile, order), None) for order in set(permutations(pile))]
        if self.verb == "deal":
            return [(self._moved(world, pile[:-1], pile[-1:]), None)]
        if self.verb == "give_all":
            return [(self._moved(world, (), pile), None)]
        if self.verb == "swap":
            return [(_with(_with(world, self.pile, world[self.to]), self.to, pile), None)]
        if self.verb in ("show", "show_top"):
            return [(world, pile if self.verb == "show" else pile[-1])]
        if self.verb == "show_card":
            return [(world, card) for card in set(pile)]
        uppermost = {card: place for place, card in enumerate(pile)}
        return [
            (self._moved(world, pile[:place] + pile[place + 1 :], (card,)), card)
            for card, place in uppermost.items()
        ]

    def _moved(self, world, left, cards):
        world = _with(world, self.pile, left)
        target = world[self.to]
        return _with(
            world, self.to, cards + target if self.verb == "give_under" else target + cards
        )

    def apply(self, state, rng):
        """Do it with the engine's piles, and return what seat 0 sees."""
        pile, to, seat = state.piles[self.pile], state.piles[self.to], int(not self.is_told)
        card, told = rng.choice(list(pile)), None
        state.house.hook, state.house.n_events = PLAYING, 0
        if self.verb == "shuffle":
            pile.shuffle()
        elif self.verb in ("deal", "give_all", "swap"):
            getattr(pile, self.verb)(to)
        elif self.verb == "show":
            pile.show(seat)
            told = tuple(pile)
        elif self.verb == "show_top":
            pile.show(seat, top=1)
            told = pile[-1]
        elif self.verb == "show_card":
            pile.show(seat, card=card)
            told = card
        else:
            state.log.named[card], state.log.witnesses = 1, ALL_SEATS if self.is_told else 1 << 1
            getattr(pile, self.verb)(card, to)
            told = card
        return (told if self.is_told else None, *(tuple(state.piles[each]) for each in SEEN))


def random_action(world, rng):
    pile = rng.choice([each for each in PILES if world[each]])
    to = rng.choice([each for each in PILES if each != pile])
    (verb,) = rng.choices(VERBS, weights=(3, 8, 5, 1, 1, 1, 0.3, 1, 1))
    return Action(verb, pile, to, rng.random() < 0.5)


def world_of(state):
    return tuple(tuple(pile) for pile in state.piles)


def first_worlds(state):
    return {(order, *[()] * (len(PILES) - 1)) for order in permutations(state.piles[DECK])}


def narrowed(worlds, action, seen):
    return {after for each in worlds for after, would in action.outcomes(each) if would == seen}


def _with(world, pile, cards):
    return (*world[:pile], cards, *world[pile + 1 :])
