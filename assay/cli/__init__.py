"""The `assay` command."""

import errno
import gc
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any

import typer

from assay import __version__
from assay.shell import show
from sim.errors import AssayError, InputError

WRONG_INPUT, FAILURE, INTERRUPTED = 2, 1, 130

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


def _add_commands() -> None:
    modules = [import_module(f"assay.cli.{m.name}") for m in iter_modules(__path__)]
    found = [command for module in modules for command in getattr(module, "COMMANDS", ())]
    for command in sorted(found, key=lambda each: (each.__name__ != "run", each.__name__)):
        app.command(command.__name__)(_with_plain_errors(command))


_add_commands()


def main() -> None:
    # Assay does no large matrix work, and idle BLAS threads would spin on the engine's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Importing makes many objects that all stay, and collecting among them costs half a second.
    gc.set_threshold(1_000_000)
    # Typer would first build every command's flags.
    named = [each for each in app.registered_commands if [each.name] == sys.argv[1:2]]
    app.registered_commands = named or app.registered_commands
    try:
        app(prog_name="assay")
    finally:
        gc.freeze()
