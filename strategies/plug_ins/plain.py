"""A plug-in run as plain Python, which the compiled loop reaches through a C callback."""

import ctypes
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from sim.arms import StrategySpec
from sim.compiled.calls import address_of
from sim.compiled.jit import entry_point
from sim.compiled.structs import Struct
from sim.loop import Player
from sim.streams import Stream
from strategies.kit import Params
from strategies.plug_ins.asking import Chooser, ask, explain_fault, usual_types

NO_ANSWER = -1


class Relay(Struct):
    """One player's line to Python. A C callback cannot raise, so its fault waits here."""

    _fault: BaseException
    callback: int
    answer: int

    def __init__(self, choose: Chooser, *arguments: Any) -> None:
        def answer() -> None:
            try:
                self.answer = ask(choose, *arguments)
            except BaseException as fault:
                self._fault = fault

        self._callback = ctypes.CFUNCTYPE(None)(answer)
        super().__init__(callback=ctypes.cast(self._callback, ctypes.c_void_p).value)


@dataclass
class PlainPlugIn:
    spec: StrategySpec
    choose: Chooser
    params: Params

    def take_place(self, view: Any, moves: Any) -> Player:
        rng = Stream()
        argument_types = (*usual_types(type(view), type(moves)), Relay._numba_type_)
        return Player(
            params=self.params,
            rng=rng,
            scratch=Relay(self.choose, view, moves, self.params, rng),
            address=address_of(_ask_python, argument_types),
            reads_details=True,
            uses_scratch=True,
        )

    def explain(self, error: Exception, view: Any, moves: Any, player: Player) -> str:
        assert isinstance(player.scratch, Relay)
        if isinstance(fault := player.scratch._fault, KeyboardInterrupt):
            raise fault
        return explain_fault(fault, self.spec.path)


@intrinsic  # type: ignore[untyped-decorator]
def _call_back(typing: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.call(builder.inttoptr(args[0], ir.FunctionType(ir.VoidType(), []).as_pointer()), [])

    return types.void(address), generate


@entry_point
def _ask_python(view: Any, moves: Any, params: Params, rng: Stream, relay: Relay) -> int:
    relay.answer = NO_ANSWER
    _call_back(relay.callback)
    if relay.answer == NO_ANSWER:
        raise RuntimeError("the plug-in gave no answer")
    return relay.answer
