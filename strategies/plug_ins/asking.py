"""Asking a plug-in for its move in plain Python, as strictly as compiled code would."""

from collections.abc import Callable
from reprlib import repr as short_repr
from typing import Any

import numba
import numpy as np

from sim.compiled.windows import Window, behind, read_only
from sim.errors import nearest
from sim.streams import Stream
from strategies.kit import Params
from strategies.sources import describe

Chooser = Callable[[Any, Any, Params, Stream], Any]


def usual_types(view_class: Any, moves_class: Any) -> tuple[Any, ...]:
    """numba's types for the four arguments that every strategy takes."""
    params = numba.types.Array(numba.float64, 1, "C")
    return view_class._numba_type_, moves_class._numba_type_, params, Stream._numba_type_


class WrongAnswerError(Exception):
    pass


class Snapshot:
    """A window for one call. Each column is fetched once, however often a loop names it."""

    def __init__(self, window: Window[Any]) -> None:
        vars(self)["_window"] = window

    def __getattr__(self, name: str) -> Any:
        window_class = type(self._window)
        if not isinstance(getattr(window_class, name, None), property):
            fields = [field for field in dir(window_class) if not field.startswith("_")]
            guess = f" (the nearest is {near})" if (near := nearest(name, fields)) else ""
            raise AttributeError(f"there is no {window_class.__name__.lower()}.{name}{guess}")
        value = vars(self)[name] = getattr(self._window, name)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"{name} is read-only")


class _Arithmetic:
    """Takes NumPy's complaints. Compiled code raises only when a lone number is divided by 0."""

    def write(self, complaint: str) -> None:
        if "scalar" in complaint and complaint.rstrip().endswith(("divide", "remainder", "divmod")):
            raise ZeroDivisionError("division by zero")


def ask(choose: Chooser, view: Any, moves: Any, params: Params, rng: Stream) -> int:
    with np.errstate(all="ignore", divide="log", invalid="log", call=_Arithmetic()):
        move = choose(Snapshot(view), Snapshot(moves), read_only(params), rng)
    if isinstance(move, bool) or not isinstance(move, int | np.integer):
        shown = short_repr(move.item() if isinstance(move, np.generic) else move)
        raise WrongAnswerError(f"it returned {shown}, but a move's index is a whole number")
    n_moves = behind(moves).n_moves
    if not 0 <= move < n_moves:
        raise WrongAnswerError(f"it chose move {move}, but the moves are 0 to {n_moves - 1}")
    return int(move)


def explain_fault(error: BaseException, path: str | None) -> str:
    return str(error) if isinstance(error, WrongAnswerError) else describe(error, path)
