"""Puts tested advice into words."""

from collections.abc import Mapping, Sequence

from analysis.report.arms import MOST_NAMED
from analysis.report.faults import quoted
from analysis.stats.estimates import figure, percent
from sim.model.advice import Effect, Remedy
from sim.words import listing

# A game's length must change by more than this part to get a sentence.
FELT_LENGTH = 0.15
TIED = "These did about as well in the screening, but were not confirmed:"


def say_remedy(remedy: Remedy, names: Mapping[str, str], *, briefly: bool = False) -> str:
    """A tested change and its effects. `names` gives each fault's name, by its id."""
    gain = f"{remedy.result} it" + (f" for {remedy.only_for}" if remedy.only_for else "")
    if remedy.benefits and not briefly:
        gain += f", also {listing(_effects(remedy.benefits, names))}"
    sentences = [f"{remedy.action}: that {gain}, {_harm(remedy, names, briefly=briefly)}."]
    if remedy.win_rate:
        sentences.append(
            "Then {1} of games are won, not {0}.".format(*map(percent, remedy.win_rate))
        )
    if not briefly:
        sentences += [remedy.outcome, say_length(*remedy.turns).strip()]
    return " ".join(filter(None, sentences))


def say_details(remedy: Remedy) -> list[str]:
    """Sentences on what is left of a remedy's fault, and on the size of its side effects."""
    sentences = []
    if remedy.remains:
        verb = "has" if len(remedy.remains) == 1 else "have"
        sentences.append(
            f"Afterwards, {listing(remedy.remains, most=MOST_NAMED)} {verb} the fault."
        )
    if remedy.may_remain:
        cards = listing(remedy.may_remain, most=MOST_NAMED)
        sentences.append(
            f"So may {cards}." if remedy.remains else f"Afterwards, {cards} may have the fault."
        )
    if sizes := " ".join(each.outcome for each in remedy.side_effects).strip():
        sentences.append(f"Side effects: {sizes}")
    return sentences


def _effects(effects: Sequence[Effect], names: Mapping[str, str]) -> list[str]:
    by_result: dict[str, list[str]] = {}
    for each in effects:
        by_result.setdefault(each.result, []).append(names.get(each.finding, each.finding))
    return [f"{result} {quoted(faults)}" for result, faults in by_result.items()]


def _harm(remedy: Remedy, names: Mapping[str, str], *, briefly: bool) -> str:
    """What a remedy surely does, and may do, to the other faults and to the headline figures."""
    effects = _effects(remedy.side_effects, names)
    if remedy.may_worsen is None:  # older stored advice, which ruled out no harm
        return f"but {listing(effects)}" if effects else "and no other fault was seen to get worse"

    risks = [names.get(fault, fault) for fault in remedy.may_worsen]
    phrases = [
        effects,
        [f"gives {listing(remedy.duller)}"] if remedy.duller else [],
        [f"worsen {quoted(risks)}"] if risks else [],
        [f"give {listing(remedy.may_be_duller)}"] if remedy.may_be_duller else [],
    ]
    if briefly:  # only the gravest kind
        phrases = [[] if any(phrases[:place]) else each for place, each in enumerate(phrases)]
    harms = list_of_clauses(phrases[0] + phrases[1])
    if risk := list_of_clauses(phrases[2] + phrases[3]):
        return f"but {harms}. It may also {risk}" if harms else f"though it may {risk}"
    if harms or remedy.duller is None or say_length(*remedy.turns):
        return say_harm(harms, (), all_measured=not remedy.not_measured)
    return (
        "and nothing that was measured gets worse"
        if remedy.not_measured
        else "and nothing gets worse"
    )


def list_of_clauses(clauses: Sequence[str]) -> str:
    """A list of clauses, which may have lists of their own."""
    *others, last = clauses or [""]
    return f"{', '.join(others)}, and {last}" if others else last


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
