"""Tested advice, in words."""

from collections.abc import Mapping, Sequence

from analysis.stats.estimates import figure
from sim.model.advice import Effect, Remedy
from sim.words import listing

# A smaller change in the length of a game is not worth a sentence.
FELT_LENGTH = 0.15


def say_remedy(remedy: Remedy, names: Mapping[str, str], *, briefly: bool = False) -> str:
    """`names` gives each fault's name, by its id."""

    def told(effects: Sequence[Effect]) -> str:
        by_result: dict[str, list[str]] = {}
        for each in effects:
            by_result.setdefault(each.result, []).append(
                f"“{names.get(each.finding, each.finding).lower()}”"
            )
        return listing(f"{result} {listing(faults)}" for result, faults in by_result.items())

    sizes = f" to {remedy.after:.1f} times the limit"
    gain = "that fixes it" if remedy.result == "fixes" else f"that eases it{sizes}"
    also = f", also {told(remedy.benefits)}" * bool(remedy.benefits)
    harm = f"but {told(remedy.side_effects)}" if remedy.side_effects else "and nothing gets worse"
    if briefly:
        return f"{remedy.action}: that {remedy.result} it, {harm}."
    return f"{remedy.action}: {gain}{also}, {harm}.{say_length(*remedy.turns)}"


def say_length(before: float, after: float) -> str:
    is_felt = abs(after - before) > FELT_LENGTH * before
    return f" Games then last {figure(after)} turns, not {figure(before)}." * is_felt


def say_failure(tried: int) -> str:
    return f"None of the {tried:,} single changes tried surely helps. `assay tune` combines them."
