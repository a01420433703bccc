"""What a game's report sections may ask of a run. `analysis` supplies the answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from sim.arms import Arm
from sim.review.estimates import Estimate
from sim.review.thresholds import Thresholds
from sim.totals import Count

Buckets = NDArray[Any]


@dataclass(frozen=True)
class CardWorth:
    """What one more copy in the opening hand, in place of a random card, adds to the win chance."""

    card: str
    worth: Estimate
    beyond_band: bool  # by a test that allows for the number of cards looked at


class ArmFigures(Protocol):
    @property
    def arm(self) -> Arm: ...

    @property
    def games(self) -> int: ...

    @property
    def cut_off(self) -> Buckets: ...

    @property
    def rules(self) -> dict[str, Any]: ...

    def count(self, counter: str) -> Count: ...

    def metric(self, name: str) -> Estimate: ...

    def mean(self, top: Buckets, bottom: Buckets) -> Estimate: ...

    def share(self, top: Buckets, bottom: Buckets) -> Estimate: ...

    def per_game(self, top: Buckets) -> Estimate: ...

    def seat_wins(self) -> list[Estimate]: ...

    def strategy_wins(self) -> list[Estimate]: ...

    def card_worth(self, band: float) -> list[CardWorth]: ...


class RunFigures(Protocol):
    @property
    def arms(self) -> Sequence[ArmFigures]:
        """Every arm that has played a game."""

    @property
    def focus(self) -> Sequence[ArmFigures]:
        """The one or two arms that the report is chiefly about."""

    @property
    def thresholds(self) -> Thresholds: ...

    def name(self, arm: Any) -> str:
        """What sets an arm apart from the others of the run."""

    def colour(self, arm: Any) -> int:
        """The number of the arm's variant, for `Series.variant`."""
