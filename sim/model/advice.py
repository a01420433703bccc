"""Advice that was tested, as a run keeps it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel


class Effect(BaseModel, frozen=True, defer_build=True):
    """What a change did to one fault's severity, on fresh deals."""

    finding: str  # the fault's id
    before: float
    after: float
    result: Literal["fixes", "eases", "worsens", "causes"]
    outcome: str = ""  # a sentence in the game's own units


class Tie(BaseModel, frozen=True, defer_build=True):
    """A change that the screening could not tell from a remedy, and that had no proof."""

    set: Mapping[str, Any]
    action: str


class Remedy(Effect, frozen=True):
    """A tested change of settings, with its effect on the fault and on the others."""

    arm: int
    set: Mapping[str, Any]
    action: str  # such as "Cut Al from 24 cards to 8"
    side_effects: Sequence[Effect]
    benefits: Sequence[Effect]  # the other faults that it helps
    turns: tuple[float, float]  # before and after
    games: int  # that confirmed it
    win_rate: tuple[float, float] | None = None  # before and after, in a co-operative game
    # The other faults that may have got worse, and those that were not measured. Advice that was
    # stored before these were checked has None.
    may_worsen: Sequence[str] | None = None
    not_measured: Sequence[str] | None = None
    # The headline figures that surely get less lively, and those that may, as in "fewer comebacks".
    duller: Sequence[str] | None = None
    may_be_duller: Sequence[str] = ()
    only_for: str = ""  # the card that it surely helps, if the fall of the whole fault is not sure
    remains: Sequence[str] = ()  # the cards or the like that surely have the fault afterwards
    may_remain: Sequence[str] = ()  # those that are then past the limit, but not surely
    ties: Sequence[Tie] = ()


class Advice(BaseModel, frozen=True, defer_build=True):
    """The remedies that were found for a run, and how much was searched."""

    remedies: Sequence[Remedy]  # best first
    examined: Sequence[str]  # the ids of the findings for which changes were sought
    tried: int  # how many changes
    remarks: Mapping[str, Sequence[str]] = {}  # by finding, sentences on the costs that were tried
