"""Text that is safe in a terminal: what is shown there, and commands to paste into it."""

import re
import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path

WIDEST_TEXT = 100
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

DATABASE = Path("assay.duckdb")


def visible(text: object) -> str:
    """The text with its control codes written out, since a terminal would obey them."""
    return CONTROL.sub(lambda code: f"\\x{ord(code[0]):02x}", str(text).replace("\r\n", "\n"))


def show(text: object = "", *, aside: bool = False, flush: bool = False) -> None:
    """Print a result, or with `aside` a remark on standard error."""
    print(visible(text), file=sys.stderr if aside else sys.stdout, flush=flush)


def show_wrapped(text: str, *, hanging: bool = False) -> None:
    """Print prose, wrapped to the terminal.

    A list entry gets a hanging indent, and with `hanging` so does every line.
    """
    width = min(shutil.get_terminal_size().columns, WIDEST_TEXT)
    for line in text.split("\n"):
        if line.lstrip().startswith("assay "):  # a command must stay whole to be pasted
            show(line)
            continue
        indent = " " * (len(line) - len(line.lstrip()) + 2 * (hanging or line.startswith("- ")))
        show(textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False))


def plug_ins_aside() -> AbstractContextManager[object]:
    """Send what a designer's code prints to standard error, where it cannot spoil JSON."""
    return redirect_stdout(sys.stderr)


def command_line(words: Iterable[object]) -> str:
    """Words as a command for this platform's shell. `shlex.split` reads either form back."""
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, map(str, words)))


def _for_windows(word: str) -> str:
    """A word quoted for both cmd and PowerShell.

    They agree only on double quotes with nothing escaped inside. Paths work as well with forward
    slashes, and TOML's text with single quotes.
    """
    word = word.replace("\\", "/").replace('"', "'")
    return word if re.fullmatch(r"[\w=:./+-]+", word) else f'"{word}"'
