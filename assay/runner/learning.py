"""Teaching one player one variant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assay.runner.challenge import challenge
from assay.runner.exam import examine
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import Checkpoint, read_knowledge, rules_digest
from sim.model.options import HOUSE_RULES
from sim.model.plan import StrategySpec
from strategies.learning.training import Schedule, Trainer

WORK = 800_000_000  # of self-play at effort 1, in inputs weighed
# A player that starts from another's weights needs only this part of the training.
FROM_NEARBY = 0.2


@dataclass(frozen=True)
class Training:
    """All that decides the weights of one player."""

    variant: Variant
    restrictions: Restrictions
    effort: float = 1
    seed: int = 0
    start: str = ""  # the checkpoint that it goes on from, if any
    bots: Sequence[StrategySpec] = ()  # the designer's own, which challenge it


def train(
    training: Training, threads: int, progress: Callable[[int, int], None] = lambda *_: None
) -> Checkpoint:
    """Learn by self-play. `progress` is given the work that is done, and the most there can be."""
    variant, restrictions, start = training.variant, training.restrictions, training.start
    first = read_knowledge(start) if start else None
    trainer = Trainer(variant.game.engine(variant), restrictions, training.seed, first)
    work = WORK * training.effort * (FROM_NEARBY if start else 1)
    trainer.run(Schedule(), work, threads, lambda done: progress(int(done), int(work)))
    changes = {option: variant.rules[option] for option in variant.changed_options}
    for option in changes.keys() & {*variant.game.components, HOUSE_RULES}:
        changes[option] = "changed"  # a path would show its author's folders
    player = Checkpoint(
        game=variant.game.name,
        changes=changes,
        rules_digest=rules_digest(variant, restrictions),
        effort=training.effort,
        seed=training.seed,
        games=trainer.games,
        **trainer.learned(mixes=False),
    )
    record = examine(variant, restrictions, player, threads)
    result = challenge(
        variant, restrictions, player, training.bots,
        effort=training.effort, seed=training.seed, threads=threads,
    )  # fmt: skip
    return player.model_copy(update={"against_greedy": record, "challenge": result})
