"""What the terminal shows of many trainings: one bar, the time left, and each variant's result."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from statistics import fmean
from time import monotonic

from analysis.report.strength import result_of_training
from analysis.stats.challenges import challenge_of_players
from assay.runner.learning import Training
from assay.runner.training_task import TrainingTask
from assay.terminal import Watch, log, steps_progress
from sim.model.knowledge import read_knowledge, rules_digest
from sim.words import counted

FIRST_FORECAST_SECONDS = 3  # after which the pace is taken as known
SHORTEST_WAIT_TOLD = 15  # seconds


class TrainingProgress:
    """Follows the `missing` tasks, as their checkpoints are added to `players`."""

    def __init__(
        self,
        wanted: Sequence[TrainingTask],
        missing: Sequence[TrainingTask],
        players: Mapping[TrainingTask, str],
        show: Callable[[float, int], None],
    ) -> None:
        self._players, self._show, self._started = players, show, monotonic()
        self._shares = dict.fromkeys(missing, 0.0)  # of the most work that each can take
        self._begun: dict[TrainingTask, float] = {}  # when
        self._seconds: dict[TrainingTask, float] = {}  # that each finished one took
        self._has_told_limit = self._has_told_estimate = False
        ensembles = defaultdict(list)
        for task in wanted:
            training = task.training
            rules = rules_digest(training.variant, training.restrictions)
            ensembles[rules, training.effort].append(task)
        self._ensembles = {task: tasks for tasks in ensembles.values() for task in tasks}

    def begin(self, task: TrainingTask) -> Callable[[int, int], None]:
        """Note that a task begins, and give the function to which its thread reports its work."""

        def report(done: int, most: int) -> None:
            self._shares[task] = done / max(most, 1)

        self._begun[task] = monotonic()
        return report

    def finish(self, task: TrainingTask) -> None:
        """Note that a task has ended. After a variant's last, say what its players have learned."""
        self._shares[task], self._seconds[task] = 1, monotonic() - self._begun[task]
        ensemble = self._ensembles.get(task, ())
        if ensemble and all(each in self._players for each in ensemble):
            log.info(_result(task.training, [self._players[each] for each in ensemble]))

    def show(self, workers: int) -> None:
        """Move the bar, and say how long a long wait will be, once that can be measured."""
        self._show(sum(self._shares.values()), len(self._shares))
        if self._has_told_estimate or monotonic() - self._started < FIRST_FORECAST_SECONDS:
            return
        is_measured = {task.goes_on for task in self._shares} == {t.goes_on for t in self._seconds}
        if self._has_told_limit and not is_measured:
            return
        if (seconds := self._seconds_left(workers)) is None:
            return
        self._has_told_limit, self._has_told_estimate = True, is_measured
        if seconds < SHORTEST_WAIT_TOLD:
            return
        players, left = counted(len(self._shares), "player"), _duration(seconds)
        if is_measured:
            log.info(f"Training {players} will take about {left} more.")
        else:
            log.info(
                f"At this pace, training {players} will take up to {left} more. "
                "It ends sooner if they stop improving."
            )

    def _seconds_left(self, workers: int) -> float | None:
        """How long the unfinished tasks will take, or None while nothing shows that.

        Each is taken to last as the finished ones of its kind did. Until there are some, it is
        taken to do the most work that it can, at the pace so far.
        """
        now = monotonic()
        longest = [
            (now - begun) / self._shares[task]
            for task, begun in self._begun.items()
            if self._shares[task] and task not in self._seconds
        ]
        by_kind = defaultdict(list)
        for task, seconds in self._seconds.items():
            by_kind[task.goes_on].append(seconds)
        unfinished = [task for task in self._shares if task not in self._seconds]
        samples = [by_kind[task.goes_on] or longest for task in unfinished]
        if not (unfinished and all(samples)):
            return None
        left = [
            max(fmean(sample) - (now - self._begun.get(task, now)), 0)
            for task, sample in zip(unfinished, samples, strict=True)
        ]
        return max(sum(left) / workers, *left)


@contextmanager
def training_progress(
    wanted: Sequence[TrainingTask],
    missing: Sequence[TrainingTask],
    players: Mapping[TrainingTask, str],
    watch: Watch | None,
) -> Iterator[TrainingProgress]:
    with steps_progress("Training players", watch) as show:
        yield TrainingProgress(wanted, missing, players, show)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return counted(5 * round(seconds / 5), "second")
    return counted(round(seconds / 60), "minute")


def _result(training: Training, checkpoints: Sequence[str]) -> str:
    """What a variant's players learned, and how they fared in their challenge."""
    variant, game = training.variant, training.variant.game
    changes = {option: variant.rules[option] for option in variant.changed_options}
    settings = {**changes, **training.restrictions}
    rules = ", ".join(game.options.phrase(*each) for each in settings.items())
    what = f"{game.title} with {rules}" if rules else game.title
    players = list(map(read_knowledge, checkpoints))
    challenge = challenge_of_players([player.challenge for player in players])
    result = result_of_training(challenge, len(players), variant.is_cooperative)
    games = f"{sum(player.games for player in players):,} games"
    if len(players) == 1:
        return f"Trained a player on {what}, for {games}. {result}"
    return f"Trained {len(players)} players on {what}, for {games} in all. {result}"
