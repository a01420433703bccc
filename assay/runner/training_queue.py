"""Doing many trainings side by side, on local threads or on a Dask cluster."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from assay.runner import learning
from assay.runner.cluster import Cluster
from assay.runner.learning import Training
from assay.runner.matches import built_in_player
from assay.runner.player_cache import bot_content, cache_player, cached_player
from assay.runner.training_progress import TrainingProgress, training_progress
from assay.runner.training_task import TrainingTask
from assay.terminal import Watch
from sim.model.plan import TRAINED
from sim.play.dealer import HaltedError
from sim.play.workers import available_cores
from sim.waiting import GRACE_SECONDS, SPELL_SECONDS, start_call
from strategies.preparation import prepare

LEAST_EFFORT = 0.001

# Is given the work that a training has done, and the most that there can be.
Report = Callable[[int, int], None]


@dataclass(frozen=True)
class _Place:
    threads: int | None = None
    scheduler: str | None = None


_PLACE: ContextVar[_Place | None] = ContextVar("where players are trained", default=None)
_compiled: set[tuple[object, ...]] = set()  # the code that a training has run in this process


@contextmanager
def training_threads(threads: int | None, scheduler: str | None = None) -> Iterator[None]:
    """Limit the threads of all training within the block, or send it to a Dask scheduler.

    None keeps what holds around the block. That reaches the requests that a server answers, but not
    a thread that you start yourself.
    """
    outer = _PLACE.get() or _Place()
    token = _PLACE.set(_Place(threads or outer.threads, scheduler or outer.scheduler))
    try:
        yield
    finally:
        _PLACE.reset(token)


class TrainingWorkers(Protocol):
    """Something that does trainings: local threads, or a cluster."""

    most_threads: int  # that one training can use

    @property
    def size(self) -> int: ...

    def train(self, training: Training, threads: int, report: Report) -> Future[str]:
        """Begin a training, whose result is its checkpoint."""

    def look_in(self) -> None:
        """Called while trainings are awaited, to tell or raise why they may never end."""

    def close(self) -> None: ...


def train_all(tasks: Sequence[TrainingTask], watch: Watch | None = None) -> dict[TrainingTask, str]:
    """Each task's checkpoint, from the cache or newly trained.

    A player is cached as soon as it is trained, so an interrupted run loses only those in hand.
    """
    wanted = list(dict.fromkeys(tasks))
    players = {task: text for task in wanted if (text := cached_player(task.key))}
    starts = dict.fromkeys(task.after for task in wanted if task.after and task not in players)
    players |= {task: text for task in starts if (text := cached_player(task.key))}
    # The long ones come first, so that no thread is left with one at the end.
    missing = [task for task in dict.fromkeys([*starts, *wanted]) if task not in players]
    if missing:
        with (
            closing(_workers_for(missing)) as workers,
            training_progress(wanted, missing, players, watch) as progress,
        ):
            _train(missing, players, workers, progress)
    return players


def _train(
    tasks: Sequence[TrainingTask],
    players: dict[TrainingTask, str],
    workers: TrainingWorkers,
    progress: TrainingProgress,
) -> None:
    """Keep the workers busy with the tasks, and add each one's checkpoint to `players`."""
    waiting = list(tasks)
    # One that goes on from another is done early, to show how long the rest of its kind will take.
    if early := next((task for task in waiting if task.after), None):
        waiting.sort(key=lambda task: task != early)
    running: dict[Future[str], tuple[TrainingTask, int]] = {}  # with its number of threads
    while waiting or running:
        free = max(workers.size - sum(threads for _, threads in running.values()), 0)
        ready = [task for task in waiting if not task.after or task.after in players][:free]
        for task in ready:
            start = players[task.after] if task.after else task.training.start
            threads, report = min(free // len(ready), workers.most_threads), progress.begin(task)
            future = workers.train(replace(task.training, start=start), threads, report)
            running[future] = task, threads
            waiting.remove(task)
        for future in wait(running, SPELL_SECONDS, FIRST_COMPLETED).done:
            task, _ = running.pop(future)
            players[task] = future.result()
            cache_player(task.key, players[task])
            progress.finish(task)
        workers.look_in()
        progress.show(workers.size)


def _workers_for(tasks: Sequence[TrainingTask]) -> TrainingWorkers:
    place = _PLACE.get() or _Place()
    if place.scheduler:
        return Cluster(place.scheduler)
    threads = place.threads or available_cores()
    for task in tasks:
        _compile(task.training, threads)
    return _Threads(threads)


def _compile(training: Training, threads: int) -> None:
    """Compile what a training runs, by a tiny one on this thread, where Ctrl-C is answered."""
    variant = training.variant
    sources = [file.source for file in variant.code_files]
    code = (variant.game.name, *sources, *map(bot_content, training.bots))
    if code in _compiled:
        return
    player = learning.train(replace(training, effort=LEAST_EFFORT), threads, lambda *_: None)
    # So weak a player is beaten before it has met every challenger.
    searches = [
        built_in_player("ismcts", variant, {}),
        built_in_player(f"{TRAINED}[simulations=1]", variant, {}, player),
    ]
    engine = variant.game.engine(variant)
    for spec in (*training.bots, *searches):
        prepare(spec, engine)
    _compiled.add(code)


class _Threads:
    """Workers in this process. A training that is stopped ends when it next reports its work."""

    def __init__(self, size: int) -> None:
        self.size = self.most_threads = size
        self._halted = threading.Event()
        self._begun: list[Future[str]] = []

    def train(self, training: Training, threads: int, report: Report) -> Future[str]:
        self._begun.append(Future())
        start_call(partial(self._train, training, threads, report), self._begun[-1])
        return self._begun[-1]

    def _train(self, training: Training, threads: int, report: Report) -> str:
        def report_unless_halted(done: int, most: int) -> None:
            if self._halted.is_set():
                raise HaltedError
            report(done, most)

        return learning.train(training, threads, report_unless_halted).as_text()

    def look_in(self) -> None:
        pass

    def close(self) -> None:
        self._halted.set()
        wait(self._begun, GRACE_SECONDS)
