"""A plug-in run as plain Python, as strictly as compiled code would, through a C callback."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from reprlib import repr as short_repr
from typing import Any

import numba
import numpy as np

from sim.compiled.callbacks import PythonCallback, call_back
from sim.compiled.intrinsics import address_of
from sim.compiled.jit import entry_point
from sim.compiled.struct_views import StructView, behind, own_type, read_only
from sim.errors import nearest
from sim.files.sources import describe
from sim.model.plan import StrategySpec
from sim.play.loop import Player
from sim.play.streams import Stream
from strategies.kit import Params

Chooser = Callable[[Any, Any, Params, Stream], Any]


def usual_types(view_class: Any, moves_class: Any, *, own: bool = False) -> tuple[Any, ...]:
    """numba's types for the four arguments that every strategy takes. `own` is for a designer's."""
    params = numba.types.Array(numba.float64, 1, "C")
    view = own_type(view_class) if own else view_class._numba_type_
    return view, moves_class._numba_type_, params, Stream._numba_type_


class WrongAnswerError(Exception):
    """A plug-in returned something that is not a legal move's number."""


class Snapshot:
    """A read-only stand-in for `view` or `moves` in one call. It fetches each field once."""

    def __init__(self, view: StructView[Any], argument: str) -> None:
        vars(self).update(_view=view, _argument=argument)

    def __getattr__(self, name: str) -> Any:
        view_class = type(self._view)
        if not isinstance(getattr(view_class, name, None), property):
            fields = [field for field in dir(view_class) if not field.startswith("_")]
            guess = f" (the nearest is {near})" if (near := nearest(name, fields)) else ""
            raise AttributeError(f"there is no {self._argument}.{name}{guess}")
        value = vars(self)[name] = getattr(self._view, name)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"{name} is read-only")


class _Arithmetic:
    """Takes NumPy's warnings, and raises as compiled code would on a scalar division by 0."""

    def write(self, complaint: str) -> None:
        if "scalar" in complaint and complaint.rstrip().endswith(("divide", "remainder", "divmod")):
            raise ZeroDivisionError("division by zero")


def ask(choose: Chooser, view: Any, moves: Any, params: Params, rng: Stream) -> int:
    """Call a plug-in in plain Python, and check that it returns a legal move's index."""
    with np.errstate(all="ignore", divide="log", invalid="log", call=_Arithmetic()):
        move = choose(Snapshot(view, "view"), Snapshot(moves, "moves"), read_only(params), rng)
    if isinstance(move, bool) or not isinstance(move, int | np.integer):
        shown = short_repr(move.item() if isinstance(move, np.generic) else move)
        raise WrongAnswerError(f"it returned {shown}, but a move's index is a whole number")
    n_moves = behind(moves).n_moves
    if not 0 <= move < n_moves:
        raise WrongAnswerError(f"it chose move {move}, but the moves are 0 to {n_moves - 1}")
    return int(move)


def explain_fault(error: BaseException, path: str | None) -> str:
    """What went wrong in a plug-in, in words, with the line of its file if that is known."""
    return str(error) if isinstance(error, WrongAnswerError) else describe(error, path)


@dataclass
class PlainPlugIn:
    """A designer's strategy, ready to play as plain Python."""

    spec: StrategySpec
    choose: Chooser
    params: Params

    def take_place(self, view: Any, moves: Any) -> Player:
        rng, callback = Stream(), PythonCallback()
        callback.set_function(partial(ask, self.choose, view, moves, self.params, rng))
        argument_types = (*usual_types(type(view), type(moves)), PythonCallback._numba_type_)
        return Player(
            params=self.params,
            rng=rng,
            scratch=callback,
            address=address_of(_ask_python, argument_types),
            reads_details=True,
            uses_scratch=True,
        )

    def explain(self, error: Exception, view: Any, moves: Any, player: Player) -> str:
        assert isinstance(player.scratch, PythonCallback)
        if isinstance(fault := player.scratch._raised or error, KeyboardInterrupt):
            raise fault
        return explain_fault(fault, self.spec.path)


@entry_point
def _ask_python(view: Any, moves: Any, params: Params, rng: Stream, holder: PythonCallback) -> int:
    return call_back(holder)
