"""Teaching one player one variant: stages of self-play, until it stops improving and holds.

Whether it mixes its moves is found by trial. Mixing gives away a little in every game, and pays
only where a rival can exploit a predictable player.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from assay.runner.challenge import LEAST_EFFORT, challenge, edge_over
from assay.runner.exam import examine
from assay.runner.matches import challengers_seats
from sim.model.game import Restrictions, Variant
from sim.model.knowledge import Checkpoint, read_knowledge, rules_digest
from sim.model.options import HOUSE_RULES
from sim.model.plan import StrategySpec
from strategies.learning import schedules
from strategies.learning.schedules import Schedule
from strategies.learning.training import Trainer, best_response

MILLION = 1_000_000
# The work of each stage at effort 1, in millions of inputs weighed.
STAGES_FROM_NOTHING, STAGES_FROM_A_START = (100, 200, 700), (100, 150, 250)
WORK_OF_A_MIXING_TRIAL = 100
# A stage is compared with the one before on a game for each so many that it played.
GAMES_OF_A_COMPARISON, FEWEST_DEALS = 20, 50
# Training from nothing goes on while a stage may have gained the first share of wins. A player that
# knows similar rules already goes on only if it has surely gained the second.
POSSIBLE_GAIN, SURE_GAIN = 0.005, 0.01
# Mixing is tried where a best response gains twice this, and is kept if it takes this much away.
WORTH_MIXING = 0.05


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
    """Learn by self-play.

    `progress` is given the work that is done, and the most there can be. It can stop the training
    by raising, so it is also called during the matches.
    """
    course = _Course(training, threads, progress)
    player = course.run()
    record = examine(training.variant, training.restrictions, player, threads, course.report)
    return player.model_copy(update={"against_greedy": record})


class _Course:
    """The stages of one training, and the matches between them."""

    def __init__(
        self, training: Training, threads: int, progress: Callable[[int, int], None]
    ) -> None:
        self._training, self._threads, self._progress = training, threads, progress
        self._engine = training.variant.game.engine(training.variant)
        self._stages = STAGES_FROM_A_START if training.start else STAGES_FROM_NOTHING
        self._stages_run = self._games = 0
        self._deals = FEWEST_DEALS  # of a match
        self._done = 0.0  # work, in the units of the stages
        self._response_edge: tuple[Checkpoint | None, float] = None, 0  # the latest measured

    def run(self) -> Checkpoint:
        """Train for as long as the player improves or is beaten, and the stages last."""
        start = read_knowledge(self._training.start) if self._training.start else None
        player, may_mix = start, not self._training.variant.is_cooperative
        for number, work in enumerate(self._stages, 1):
            before, can_go_on = player, number < len(self._stages)
            player = self._stage(before, self._schedule_after(before), work)
            if can_go_on and before and self._is_improving(player, before):
                continue
            if before:
                player = self._challenged(player)
                if player.challenge and not player.challenge.is_beaten:
                    break
            if can_go_on and may_mix and not player.mixes:
                player, may_mix = self._less_exploitable(player), False
        assert player
        return player.model_copy(update={"games": self._games})

    def report(self, work_of_stage: float = 0) -> None:
        most = sum(self._stages) + WORK_OF_A_MIXING_TRIAL
        self._progress(int(self._done + work_of_stage), most)

    def _schedule_after(self, player: Checkpoint | None) -> Schedule:
        if player is None:
            return schedules.STARTING
        if player.mixes:
            is_close = self._edge_of_best_response(player) < 3 * WORTH_MIXING
            return schedules.MIXING if is_close else schedules.LEARNING_TO_MIX
        return schedules.ADAPTING if self._training.start else schedules.GOING_ON

    def _stage(self, start: Checkpoint | None, schedule: Schedule, work: float) -> Checkpoint:
        training, variant = self._training, self._training.variant
        unit = MILLION * training.effort
        seeds = training.seed, self._stages_run
        trainer = Trainer(self._engine, training.restrictions, schedule, seeds, start)
        trainer.run(work * unit, self._threads, lambda done: self.report(done / unit))
        self._stages_run, self._done = self._stages_run + 1, self._done + work
        self._games += trainer.games
        self._deals = max(trainer.games // GAMES_OF_A_COMPARISON // variant.seats, FEWEST_DEALS)
        changes = {option: variant.rules[option] for option in variant.changed_options}
        for option in changes.keys() & {*variant.game.components, HOUSE_RULES}:
            changes[option] = "changed"  # a path would show its author's folders
        return Checkpoint(
            game=variant.game.name,
            changes=changes,
            rules_digest=rules_digest(variant, training.restrictions),
            effort=training.effort,
            seed=training.seed,
            games=self._games,
            **trainer.learned(),
        )

    def _is_improving(self, player: Checkpoint, before: Checkpoint) -> bool:
        """A player that mixes gets harder to exploit without winning more, so it always goes on."""
        if player.mixes and not self._training.start:
            return True
        low, high = self._edge(player, before)[1:]
        return low > SURE_GAIN if self._training.start else high > POSSIBLE_GAIN

    def _challenged(self, player: Checkpoint) -> Checkpoint:
        training = self._training
        result = challenge(
            training.variant,
            training.restrictions,
            player,
            training.bots,
            effort=training.effort,
            seed=training.seed,
            threads=self._threads,
            poll=self.report,
        )
        return player.model_copy(update={"challenge": result})

    def _less_exploitable(self, player: Checkpoint) -> Checkpoint:
        """The player, or a new one that mixes, if a best response gains less against that."""
        edge = self._edge_of_best_response(player)
        if edge < 2 * WORTH_MIXING:
            return player
        # A new network learns to mix better than one that has learned to be sure of its moves.
        start = player if self._training.start else None
        mixer = self._stage(start, schedules.LEARNING_TO_MIX, WORK_OF_A_MIXING_TRIAL)
        return mixer if self._edge_of_best_response(mixer) < edge - WORTH_MIXING else player

    def _edge_of_best_response(self, player: Checkpoint) -> float:
        if player is self._response_edge[0]:
            return self._response_edge[1]
        training, effort = self._training, max(self._training.effort, LEAST_EFFORT)
        seats = challengers_seats(training.variant)
        response = best_response(
            self._engine,
            training.restrictions,
            player,
            seats,
            effort,
            training.seed,
            self._threads,
            self.report,
        )
        self._response_edge = player, self._edge(response, player)[0]
        return self._response_edge[1]

    def _edge(self, player: Checkpoint, rival: Checkpoint) -> tuple[float, float, float]:
        """The player's wins over its fair share, and the ends of their interval.

        They are rounded, since processors may differ in an interval's last digits.
        """
        training = self._training
        edge = edge_over(
            training.variant,
            training.restrictions,
            player,
            rival,
            self._deals,
            self._threads,
            self.report,
        )
        mean, low, high = (round(each or 0, 5) for each in (edge.mean, edge.low, edge.high))
        return mean, low, high
