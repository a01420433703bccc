"""A training that is yet to be done, and that may have to wait for another."""

from dataclasses import dataclass
from functools import cached_property

from assay.runner.learning import Training
from assay.runner.player_cache import key_of


@dataclass(frozen=True, eq=False)
class TrainingTask:
    """A training, and the one whose player it goes on from. Equal tasks give equal players."""

    training: Training
    after: "TrainingTask | None" = None

    @cached_property
    def key(self) -> str:
        """The name of its player in the cache."""
        return key_of(self.training, self.after.key if self.after else "")

    @property
    def goes_on(self) -> bool:
        """Whether it starts from another player, which takes far less time than from nothing."""
        return bool(self.after or self.training.start)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TrainingTask) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)
