"""Puts tested advice into words."""

from collections.abc import Mapping, Sequence

from analysis.report.faults import quoted
from analysis.stats.estimates import figure, percent
from sim.model.advice import Effect, Remedy
from sim.words import listing

# A game's length must change by more than this part to get a sentence.
FELT_LENGTH = 0.15


def say_remedy(remedy: Remedy, names: Mapping[str, str], *, briefly: bool = False) -> str:
    """A tested change and its effects. `names` gives each fault's name, by its id."""

    def told(effects: Sequence[Effect]) -> str:
        by_result: dict[str, list[str]] = {}
        for each in effects:
            by_result.setdefault(each.result, []).append(names.get(each.finding, each.finding))
        return listing(f"{result} {quoted(faults)}" for result, faults in by_result.items())

    gain, harms = f"{remedy.result} it", told(remedy.side_effects)
    if remedy.may_worsen is None:
        # Older stored advice: it ruled out no harm, and its sizes are on another scale.
        harm = f"but {harms}" if harms else "and no other fault was seen to get worse"
    else:
        risks = [names.get(fault, fault) for fault in remedy.may_worsen]
        harm = say_harm(harms, risks, all_measured=not remedy.not_measured)
        if remedy.result == "eases" and not briefly:
            gain += f" to {remedy.after:.1f} times the limit"
    wins = ""
    if remedy.win_rate:
        wins = " Then {1} of games are won, not {0}.".format(*map(percent, remedy.win_rate))
    if briefly:
        return f"{remedy.action}: that {gain}, {harm}.{wins}"
    if remedy.benefits:
        gain += f", also {told(remedy.benefits)}"
    return f"{remedy.action}: that {gain}, {harm}.{wins}{say_length(*remedy.turns)}"


def say_harm(harms: str, risks: Sequence[str], *, all_measured: bool) -> str:
    """What a change does to other faults: the sure harms, and the faults that may get worse."""
    if harms and risks:
        return f"but {harms}. It may also worsen {quoted(risks)}"
    if harms:
        return f"but {harms}"
    if risks:
        return f"though it may worsen {quoted(risks)}"
    return "and no other fault gets worse" if all_measured else "and no measured fault gets worse"


def say_length(before: float, after: float) -> str:
    """A sentence on the change in a game's length, or "" if it is slight."""
    if abs(after - before) <= FELT_LENGTH * before:
        return ""
    return f" Games then last {figure(after)} turns, not {figure(before)}."


def say_failure(tried: int) -> str:
    """The sentence for a finding with no advice. `tried` counts the changes for all findings."""
    if tried < 1:
        return "Assay found no option or card number that it could change for this."
    return "No single change that was tried surely helps. `assay tune` combines changes."
