"""The `assay` command. Each command imports its libraries when it runs, so help comes at once."""

import errno
import gc
import io
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial, wraps
from types import FrameType
from typing import Annotated, Any

import typer

from assay import __version__
from assay.cli import designs, players, runs, store
from assay.shell import show
from sim.errors import AssayError, InputError

WRONG_INPUT, FAILURE, INTERRUPTED = 2, 1, 130  # exit codes

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        show(f"assay {__version__}")
        raise typer.Exit


@app.callback()
def assay(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """A playtesting lab: play millions of games, and read what a rule changes.

    \b
    Examples:
      assay run casino --vary cards_per_turn=1,any
      assay rules casino
      assay replay 1 --game 7
    """


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with its expected errors shown as a message and an exit code."""

    @wraps(command)
    def guarded(**arguments: Any) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except AssayError as error:
            show(f"Error: {error}", aside=True)
            raise typer.Exit(WRONG_INPUT if isinstance(error, InputError) else FAILURE) from None
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
            sys.stdout = io.StringIO()  # or Python would try the write again as it exits
            show("Error: There is no room left on the disk for the output.", aside=True)
            raise typer.Exit(FAILURE) from None
        except KeyboardInterrupt as interruption:
            show(str(interruption) or "Interrupted.", aside=True)
            raise typer.Exit(INTERRUPTED) from None

    return guarded


COMMANDS: list[Callable[..., None]] = [
    runs.run, designs.lab, runs.advise, designs.check, runs.compare, store.delete, store.export,
    players.fit, designs.init, store.name, players.play, designs.print, runs.record,
    players.replay, runs.report, store.restore, runs.resume, runs.robustness, designs.rules,
    store.runs, store.sql, players.step, players.strategies, runs.tournament, players.train,
    designs.tune,
]  # fmt: skip
for each in COMMANDS:
    app.command(each.__name__)(_with_plain_errors(each))


def _interrupt(_: int, frame: FrameType | None, tries: int = 20) -> None:
    """The handler of Ctrl-C, which raises KeyboardInterrupt.

    Inside an import, a finaliser or LLVM, that would crash or be lost. So there it tries again a
    moment later, up to `tries` times.
    """
    stack = [each.f_code for each, _ in traceback.walk_stack(frame)]
    is_delicate = any(
        code.co_name in ("exec_module", "__del__") or "llvmlite" in code.co_filename
        for code in stack
    )
    if not (is_delicate and tries):
        signal.signal(signal.SIGINT, _interrupt)
        raise KeyboardInterrupt
    signal.signal(signal.SIGINT, partial(_interrupt, tries=tries - 1))
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    # Assay does no large matrix work, and idle BLAS threads would spin on the engine's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Importing makes many objects that all stay, and collecting among them costs half a second.
    gc.set_threshold(1_000_000)
    try:
        app(prog_name="assay")
    finally:
        gc.freeze()
