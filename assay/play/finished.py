"""A game that a session has played to its end, and its rows and totals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import Any

import numpy as np

from sim.model.plan import Arm
from sim.model.totals import Chunk, Count
from sim.play.dealer import Dealer, Job
from sim.play.engine import Engine
from strategies.plug_ins.plain import PlainPlugIn

EVERY_GAME = 10**12  # a number of logged games that no run exceeds
COUNTERS_BY_PLACE = ("place_wins", "place_points")
# What may set a game apart from people's own play, and how that is said.
MARKS = {
    "taken_back": "A move was taken back.",
    "taken_over": "It began as a stored game.",
    "with_chances": "The moves' chances were shown.",
}


@dataclass(frozen=True)
class FinishedGame:
    """A finished game: who sat where, what they chose, and how it came out."""

    arm: Arm
    engine: Engine
    seed: int
    number: int  # as in a run
    places: Sequence[int]  # by seat, the place in the line-up of whoever sat there
    choices: Sequence[int]  # every answer given, in order
    outcome: dict[str, Any]
    marks: Sequence[str]  # keys of MARKS

    @cached_property
    def chunk(self) -> Chunk:
        """The game's rows and totals.

        The game goes through the real play loop once more, with its answers read back, so these
        are made by the same code as those of any run.
        """
        arm, deal = self.arm, self.number // self.arm.rotations
        # A cycle, since the loop plays a long game twice to make room for its moves.
        answers = cycle(self.choices)
        seated = tuple(arm.strategies[place] for place in self.places)
        readers = [PlainPlugIn(spec, lambda *_: next(answers), np.zeros(0)) for spec in seated]
        seating = _FixedSeating(arm.number, arm.variant, seated)
        job = Job(seating, self.engine, readers, self.seed, EVERY_GAME)
        chunk = Dealer(job).play(range(deal, deal + 1))

        # The loop took the seats for the line-up's places, and the deal for the game's number.
        assert chunk.moves
        for rows in (chunk.games, chunk.moves):
            rows["game"] = np.full_like(rows["game"], self.number)
        seats = np.argsort(self.places)
        by_place = {
            name: Count(chunk.totals[name].keys, chunk.totals[name].values[:, seats])
            for name in COUNTERS_BY_PLACE
        }
        return replace(chunk, totals=chunk.totals | by_place)


class _FixedSeating(Arm):
    """A line-up as it sat for one game, so with no rotation."""

    @property
    def rotations(self) -> int:
        return 1
