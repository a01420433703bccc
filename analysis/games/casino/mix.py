"""What a game teaches: the mix of substances by class, by size and by familiarity."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from analysis.games.casino.played import Played, named
from analysis.report.exhibits import Bars, Finding, Series
from analysis.report.findings import severity
from sim.games.casino.components import SUBSTANCES
from sim.games.casino.formulas import atoms_of, with_subscripts
from sim.words import capital, listing

LARGEST_SIZE = 7
MOST_CLASSES = 12
NO_CLASS = "no class"
FAMILIARITY = ("On the school list", "Not on it")


@cache
def _school() -> tuple[set[frozenset[tuple[str, int]]], set[str]]:
    """The school list's substances by their atoms, and the elements that it covers."""
    formulas = [atoms_of(row["formula"]) for row in SUBSTANCES.read("school")]
    return {frozenset(atoms.items()) for atoms in formulas}, set().union(*formulas)


def is_unfamiliar(formula: str) -> bool:
    """The list says nothing of elements that it lacks, so their substances are not judged."""
    substances, elements = _school()
    atoms = atoms_of(formula)
    return atoms.keys() <= elements and frozenset(atoms.items()) not in substances


def classes(arm: Played) -> dict[str, str]:
    rows = arm.figures.arm.variant.components["substances"]
    return {row["formula"]: row.get("class") or NO_CLASS for row in rows}


def _unfamiliar(arm: Played) -> list[str]:
    return list(filter(is_unfamiliar, arm.times_made))


def _size(formula: str) -> str:
    atoms = atoms_of(formula).total()
    return f"{LARGEST_SIZE} or more" if atoms >= LARGEST_SIZE else str(atoms)


def mix_sentence(arm: Played) -> str:
    pairs = arm.share_of_tricks(f for f in arm.times_made if atoms_of(f).total() == 2)
    strange = _unfamiliar(arm)
    outside = (
        f"{arm.share_of_tricks(strange)} are outside the school list, led by {named(strange[:3])}"
        if strange
        else "none is known to be outside the school list"
    )
    return f"Of all tricks, {pairs} have just two atoms, and {outside}."


def mix_charts(arms: Sequence[Played]) -> list[Bars]:
    class_of = {arm: classes(arm) for arm in arms}
    sizes = sorted({_size(formula) for arm in arms for formula in arm.chemistry.listed})
    by_size = _chart(arms, "mix-size", "Tricks by number of atoms", lambda _, f: _size(f), sizes)
    if all(name == NO_CLASS for by_formula in class_of.values() for name in by_formula.values()):
        return [by_size]
    return [_chart(arms, "mix-class", "Tricks by class", lambda arm, f: class_of[arm][f]), by_size]


def school_chart(arms: Sequence[Played]) -> Bars:
    title = "Tricks that a school course would know"
    return _chart(
        arms, "mix-school", title, lambda _, f: FAMILIARITY[is_unfamiliar(f)], FAMILIARITY
    )


def _chart(
    arms: Sequence[Played],
    chart_id: str,
    title: str,
    group_of: Callable[[Played, str], str],
    order: Sequence[str] = (),
) -> Bars:
    groups: dict[Played, dict[str, list[str]]] = {arm: defaultdict(list) for arm in arms}
    for arm in arms:
        for formula in arm.chemistry.listed:
            groups[arm][group_of(arm, formula)].append(formula)
    first = arms[0]
    if not order:
        names = dict.fromkeys(name for arm in arms for name in groups[arm])
        order = sorted(names, key=lambda name: -first.share_of_tricks(groups[first][name]).value)
        order = order[:MOST_CLASSES]
    in_list = [len(groups[first][name]) / len(first.chemistry.listed) for name in order]
    played = [arm.series([arm.share_of_tricks(groups[arm][n]) for n in order]) for arm in arms]
    same_list = all(arm.chemistry.listed == first.chemistry.listed for arm in arms)
    return Bars(
        id=chart_id,
        title=title,
        note="A bar longer than the list's means that play favours that kind.",
        categories=[capital(name) for name in order],
        series=[Series("Share of the list" if same_list else "The first list", in_list), *played],
        unit="share",
        small=True,
    )


def crowding_out(arm: Played) -> Finding | None:
    strange, threshold = _unfamiliar(arm), arm.run.thresholds.unfamiliar
    share = arm.share_of_tricks(strange)
    if not share.is_above(threshold):
        return None
    leading = listing(f"{with_subscripts(f)} ({arm.share_of_tricks([f])})" for f in strange[:3])
    household = [formula for formula in ("H2O", "NaCl") if formula in arm.prices]
    beside = listing(f"{with_subscripts(f)} is {arm.share_of_tricks([f])}" for f in household)
    return Finding(
        severity=severity(share.value, threshold),
        sentence=arm.finds(
            "Unfamiliar substances",
            f"{share} of tricks are outside the school list, led by {leading}"
            + (f", while {beside}." if beside else "."),
        ),
        lever="substances",
        exhibit="mix-school",
        from_components=True,
    )
