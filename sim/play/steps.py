"""A game's steps, each compiled once, for Python and for code that need not have them inlined."""

from typing import Any

from sim.compiled.jit import entry_point
from sim.play.state import describe_moves, determinize, list_moves, play, set_up
from sim.play.streams import Stream


@entry_point
def deal(state: Any, seed: int, number: int) -> None:
    set_up(state, seed, number)


@entry_point
def list_legal(state: Any) -> None:
    list_moves(state)


@entry_point
def describe(state: Any) -> None:
    describe_moves(state)


@entry_point
def make(state: Any, move: int) -> None:
    play(state, move)


@entry_point
def redeal_into(world: Any, state: Any, rng: Stream) -> None:
    determinize(world, state, rng)
