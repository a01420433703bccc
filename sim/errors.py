"""The errors that a user is meant to read."""

import difflib
from collections.abc import Iterable, Sequence


class AssayError(Exception):
    """Something went wrong, and the message says what in plain words."""


class InputError(AssayError, ValueError):
    """An option, name or file that the user gave cannot be used."""


class StrategyError(AssayError):
    """A strategy raised an exception or chose a move that does not exist."""


class RuleError(AssayError):
    """A house rule, or a designer's own game, failed in play."""


class ClusterError(AssayError):
    """The other machines have failed, and not the game."""


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known word that this is probably a slip for, if there is one."""
    by_lower_case = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def some_of(names: Sequence[str], most: int = 12) -> str:
    """A list that is short enough for a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def unknown(what: str, word: str, known: Iterable[str], hint: str = "") -> InputError:
    """An error that names the unknown word, and the known one that was probably meant."""
    names = list(known)
    message = f"Unknown {what} '{word}'."
    # Half of a name, such as `hand` for `hand_size`, is no slip but as sure a sign.
    parts = [name for name in names if word.lower() in name.lower().split("_")]
    if guess := nearest(word, names) or (parts[0] if len(parts) == 1 else None):
        message += f" Did you mean '{guess}'?"
    if 1 < len(names) <= 12 or (names and not guess and not hint):
        message += f" Choose from: {some_of(names, 40)}."
    return InputError(f"{message} {hint}".strip())
