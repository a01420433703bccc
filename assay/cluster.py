"""Playing chunks on a Dask cluster. Components and strategies travel with each chunk."""

import logging
import pickle
import threading
from concurrent.futures import CancelledError, Future
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from assay import __version__
from assay.playing import job_maker
from sim.arms import Arm
from sim.caches import source_digest
from sim.chunks import Table
from sim.errors import AssayError, InputError
from sim.results import Chunk

log = logging.getLogger("assay")

CONNECT_SECONDS = 4
_worker_thread = threading.local()


class Cluster:
    """Workers on other machines. Dask plays a lost worker's chunks again on the rest."""

    # Each chunk's totals cross the network to one writer, so chunks are longer than at home.
    chunk_seconds = 2.0

    def __init__(self, address: str, seed: int, logged_games: int, keeps_rows: bool) -> None:
        self._address = address
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._parcel = lru_cache(4)(lambda arm: pickle.dumps((arm, seed, logged_games, keeps_rows)))
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    @property
    def size(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, arm: Arm, deals: range) -> Future[Chunk]:
        outcome: Future[Chunk] = Future()

        def pass_on(remote: Future[Chunk]) -> None:
            try:
                outcome.set_result(remote.result())
            except AssayError as error:
                outcome.set_exception(error)
            except (Exception, CancelledError) as error:
                outcome.set_exception(self._lost(error))

        try:
            remote = self._executor.submit(play_parcel, engine_version(), self._parcel(arm), deals)
        except Exception as error:
            raise self._lost(error) from error
        remote.add_done_callback(pass_on)
        return outcome

    def close(self) -> None:
        self._client.close(timeout=CONNECT_SECONDS)

    def _check_workers(self) -> None:
        if not self._client.nthreads():
            log.info(f"Waiting for a worker. Start one with: dask worker {self._address}")
            self._client.wait_for_workers(1)

        # A local function is sent whole, so it also runs on a worker that lacks Assay.
        def installed() -> str:
            try:
                from assay.cluster import engine_version
            except ImportError:
                return "no Assay"
            return engine_version()

        for worker, version in self._client.run(installed).items():
            _check_version(f"The worker {worker}", version, engine_version())

    def _lost(self, error: BaseException) -> AssayError:
        cause = f"{type(error).__name__}: {error}"
        return AssayError(
            f"The cluster at {self._address} failed ({cause}). Finished games are kept."
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install Assay with its extra: pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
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
    root = Path(__file__).parents[1]
    return f"Assay {__version__}, engine {source_digest(root / 'sim', root / 'strategies')}"


def _check_version(who: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise AssayError(
            f"{who} has {theirs}, but this run needs {ours}. Install the same version on "
            "every worker."
        )


def play_parcel(version: str, parcel: bytes, deals: range) -> Chunk:
    """Runs on a worker. It checks its version each time, since workers can join late."""
    _check_version("A worker", engine_version(), version)
    if getattr(_worker_thread, "parcel", None) != parcel:
        arm, *how = pickle.loads(parcel)
        _worker_thread.table, _worker_thread.parcel = Table(job_maker(*how)(arm)), parcel
    table: Table = _worker_thread.table
    return table.play(deals)
