"""`assay lab`: a local page on which a design answers as it is edited. See docs/lab.md."""

import socket
import webbrowser
from pathlib import Path

import uvicorn

from analysis.store.database import Database
from assay.design.values import checked_threads, whole
from assay.laboratory.server import application
from assay.laboratory.session import Session
from assay.runner.training_queue import training_threads
from assay.shell import DATABASE, show
from sim.errors import InputError

LOOPBACK = "127.0.0.1"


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
        app, token = application(session, port)
        address = f"http://{LOOPBACK}:{port}/?token={token}"
        show(f"The lab is at {address}\nCtrl-C stops it. Your edits are kept.", flush=True)
        if browser:
            webbrowser.open(address)
        settings = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
        server = uvicorn.Server(settings)
        session.is_closing = lambda: server.should_exit
        with training_threads(threads):
            server.run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
