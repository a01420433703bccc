"""Playing chunks and training players on a Dask cluster. Each task carries all that it needs."""

import asyncio
import logging
import pickle
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from assay import __version__
from assay.runner import learning
from assay.runner.player_cache import training_code_digest
from sim.compiled.cache import source_digest
from sim.errors import AssayError, ClusterError, InputError
from sim.model.plan import Arm
from sim.model.totals import Chunk
from sim.play.dealer import Dealer
from sim.play.workers import MOST_ASKS
from sim.waiting import SPELL_SECONDS
from strategies.jobs import job_maker

T = TypeVar("T")

log = logging.getLogger("assay")

CONNECT_SECONDS = 4
LOOK_SECONDS = 1  # between two counts of the workers
SILENT_SECONDS = 10  # after which a scheduler counts as lost
PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
_worker_thread = threading.local()


class Cluster:
    """Workers on other machines. Dask does a lost worker's tasks again on the rest."""

    # Each chunk's totals cross the network to one writer, so chunks are longer than on local
    # threads.
    chunk_seconds = 2.0
    most_threads = 1  # of a training

    def __init__(
        self, address: str, seed: int = 0, logged_games: int = 0, keeps_rows: bool = False
    ) -> None:
        self._address = address
        self._client = _connect(address)
        self._pickled = lru_cache(4)(
            lambda arm: pickle.dumps((arm, seed, logged_games, keeps_rows))
        )
        self._threads: int | None = None
        self._next_look = 0.0
        try:
            self.look_in()
            while not self._threads:
                time.sleep(SPELL_SECONDS)
                self.look_in()
            self._check_workers()
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        return self._threads or 1

    def submit(self, arm: Arm, deals: range) -> Future[Chunk]:
        """Have a worker play some deals of an arm."""
        return self._submit(play_on_worker, self._pickled(arm), deals)

    def train(self, training: learning.Training, threads: int, report: object) -> Future[str]:
        """Have a worker do a whole training. It does not report its work as it goes."""
        return self._submit(train_on_worker, pickle.dumps(training), threads)

    def _submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        async def done() -> T:
            with self._reaching():
                result: T = await self._client.submit(function, *task, pure=False)
                return result

        task = engine_version(), *arguments
        return asyncio.run_coroutine_threadsafe(done(), self._client.loop.asyncio_loop)

    def look_in(self) -> None:
        """Count the workers' threads again, if that is due, and warn when there are none."""
        if time.monotonic() < self._next_look:
            return
        with self._reaching():
            by_worker = self._client.nthreads(callback_timeout=SILENT_SECONDS)
        if not by_worker and self._threads != 0:
            log.warning(f"Waiting for a worker. Start one with: dask worker {self._address}")
        self._threads, self._next_look = sum(by_worker.values()), time.monotonic() + LOOK_SECONDS

    def close(self) -> None:
        with suppress(OSError):  # which a lost scheduler's silence gives
            self._client.close(timeout=1)

    def _check_workers(self) -> None:
        """Refuse workers with another Python or Assay, and have their warnings sent here."""

        # A local function is sent whole, so it also runs on a worker that lacks Assay.
        def installed() -> str:
            try:
                return str(import_module("assay.runner.cluster").engine_version())
            except ImportError:
                return "no Assay"

        with self._reaching():
            # That function travels as bytecode, which would crash another Python.
            for worker, has in self._client.get_versions()["workers"].items():
                python = ".".join(has["host"]["python"].split(".")[:2])
                _check_version(f"The worker {worker}", f"Python {python}", PYTHON)
            for worker, version in self._client.run(installed).items():
                _check_version(f"The worker {worker}", version, engine_version())
            self._client.forward_logging(log.name, logging.WARNING)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        """Turn any failure of Dask within the block into a `ClusterError`."""
        try:
            yield
        except AssayError:
            raise
        # Dask has no one class for the ways in which a cluster fails.
        except (Exception, asyncio.CancelledError) as error:
            cause = f"{type(error).__name__}: {error}".rstrip(": ")
            raise ClusterError(f"The cluster at {self._address} failed ({cause}).") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install Assay with its extra: pip install '.[cluster]'"
        ) from None
    for name in ("distributed", "distributed.client"):  # their tracebacks tell a designer nothing
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):  # of versions, which are checked later
            return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"'{address}' is no scheduler address like tcp://HOST:8786: {error}."
        ) from None
    except OSError:
        raise AssayError(
            f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} seconds. "
            "Start one with `dask scheduler`, and use the address that it prints."
        ) from None


@cache
def engine_version() -> str:
    """What must be the same on every worker for it to play the same games and train alike."""
    root = Path(__file__).parents[2]
    digest = source_digest(root / "sim", root / "strategies")
    return f"Assay {__version__}, engine {digest}, trainer {training_code_digest()}, on {PYTHON}"


def _check_version(who: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise AssayError(
            f"{who} has {theirs}, but this run needs {ours}. Install the same version on "
            "every worker."
        )


def play_on_worker(version: str, pickled: bytes, deals: range) -> Chunk:
    """Play deals of a pickled arm on a worker. Workers can join late, so it checks the version."""
    _check_version("A worker", engine_version(), version)
    if getattr(_worker_thread, "pickled", None) != pickled:
        arm, *how = pickle.loads(pickled)
        _worker_thread.dealer, _worker_thread.pickled = Dealer(job_maker(*how)(arm)), pickled
    dealer: Dealer = _worker_thread.dealer
    return dealer.play(deals, MOST_ASKS)


def train_on_worker(version: str, pickled: bytes, threads: int) -> str:
    """Do a pickled training on a worker, and give its checkpoint."""
    _check_version("A worker", engine_version(), version)
    return learning.train(pickle.loads(pickled), threads).as_text()
