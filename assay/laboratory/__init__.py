"""`assay lab`: a local page on which a design answers as it is edited. See docs/lab.md."""

import socket
import webbrowser
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import copy_context
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import uvicorn

from analysis.store.database import Database
from assay.design.values import checked_threads, whole
from assay.laboratory.server import application
from assay.laboratory.session import Session
from assay.runner.training_queue import training_threads
from assay.shell import DATABASE, show
from sim.errors import InputError
from sim.waiting import SPELL_SECONDS, start_call

LOOPBACK = "127.0.0.1"
STOPPING_SECONDS = 2  # that the server has to answer its last requests

Call = tuple[Callable[[], Any], Future[Any]]


def lab(
    game: str | Path | None = None,
    *,
    port: int = 0,
    browser: bool = True,
    db: str | Path = DATABASE,
    threads: int | None = None,
    trust_source: bool = False,
) -> None:
    """Serve the lab for a game or a study until Ctrl-C. With neither, it goes on where it was."""
    listener = _listen(whole("port", port, 0, 65_535))
    source = None if game is None else str(game)
    with listener, Session(source, Database(db), checked_threads(threads), trust_source) as session:
        port = listener.getsockname()[1]
        calls: SimpleQueue[Call] = SimpleQueue()
        app, token = application(session, port, lambda *call: calls.put(call))
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none"))
        session.is_closing = lambda: server.should_exit
        served: Future[None] = Future()
        with training_threads(threads):
            start_call(partial(copy_context().run, server.run, [listener]), served)
        try:
            address = f"http://{LOOPBACK}:{port}/?token={token}"
            show(f"The lab is at {address}\nCtrl-C stops it. Your edits are kept.", flush=True)
            if browser:
                webbrowser.open(address)
            _make_calls(calls, served)
        except KeyboardInterrupt as interruption:
            if str(interruption):  # how to resume a run that was being kept
                show(str(interruption), aside=True)
            raise
        finally:
            server.should_exit = True
            wait([served], STOPPING_SECONDS)


def _make_calls(calls: SimpleQueue[Call], served: Future[None]) -> None:
    """Make the calls that the server hands over, for as long as it runs."""
    while not served.done():
        try:
            call, outcome = calls.get(timeout=SPELL_SECONDS)
        except Empty:
            continue
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)
    served.result()


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
