"""Which arms of several stored runs are set against each other."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from analysis.store.reader import StoredRun
from assay.design.designs import Design
from assay.design.grids import dotted
from sim.errors import InputError
from sim.model.options import as_typed
from sim.model.plan import Arm
from sim.words import listing


def paired_arms(runs: Sequence[StoredRun]) -> list[list[Arm]]:
    """For each run, the arms to compare. Those at the same index belong together.

    They are the arms that the runs share. Runs of one size that do not share all of theirs are
    paired in order, since each arm may have been edited.
    """
    first = runs[0]
    for other in runs[1:]:
        if (title := first.plan.game.title) != other.plan.game.title:
            raise InputError(
                f"Runs {first.number} and {other.number} play different games: {title} and "
                f"{other.plan.game.title}."
            )
    shared = _shared_arms([run.plan.arms for run in runs])
    if len({len(run.plan.arms) for run in runs}) == 1 and len(shared) < len(first.plan.arms):
        return [list(run.plan.arms) for run in runs]
    if not shared:
        raise InputError(
            f"Runs {listing(run.number for run in runs)} differ in size and share no arm. An arm "
            "is shared if each run plays it with the same players and values, wherever those vary."
        )
    return [list(arms) for arms in zip(*shared, strict=True)]


def _shared_arms(runs: Sequence[Sequence[Arm]]) -> list[list[Arm]]:
    """For each arm of the first run that every other run has too, the list of those arms."""
    settings = {arm: _settings(arm) for arms in runs for arm in arms}
    designs = {arm: Design.of(arm) for arm in settings}
    varying = {
        key
        for first, *others in runs
        for arm in others
        for key, _ in settings[arm].items() ^ settings[first].items()
    }

    def partner(arm: Arm, others: Sequence[Arm]) -> Arm | None:
        own = settings[arm]
        alike = (a for a in others if all(settings[a].get(k) == own.get(k) for k in varying))
        # One run may set a card to the number that another has in its deck.
        same = (
            a for a in others if a.equal_length == arm.equal_length and designs[a] == designs[arm]
        )
        return next(alike, None) or next(same, None)

    shared, free = [], [list(arms) for arms in runs[1:]]
    for arm in runs[0]:
        partners = [found for arms in free if (found := partner(arm, arms))]
        if len(partners) == len(free):
            shared.append([arm, *partners])
            for arms, taken in zip(free, partners, strict=True):
                arms.remove(taken)
    return shared


def _settings(arm: Arm) -> dict[Any, str]:
    """All that can set an arm apart within its run. Keys in tuples cannot clash with options."""
    settings: dict[Any, Any] = {
        **dotted(arm.variant.rules),
        ("game",): arm.variant.game.name,
        ("players",): arm.strategy_names,
        ("equal length",): arm.equal_length,
    }
    return {key: as_typed(value) for key, value in settings.items()}


def common_places(paired: Sequence[Sequence[Arm]]) -> list[Arm]:
    """The first run's arms, each labelled only with what is true of its partners too."""
    firsts = paired[0]
    varied = dict.fromkeys(key for arms in paired for arm in arms for key in arm.varied)
    keys = [key for key in varied if len({as_typed(_value(arm, key)) for arm in firsts}) > 1]
    is_named = all(len({arm.variant_name for arm in arms}) > 1 for arms in paired)

    def label(arm: Arm) -> list[Any]:
        return [is_named and arm.variant_name, *(_value(arm, key) for key in keys)]

    if any(list(map(label, arms)) != list(map(label, firsts)) for arms in paired):
        return [replace(arm, varied={}, variant_name=f"arm {arm.number}") for arm in firsts]
    return [
        replace(a, varied={key: a.varied[key] for key in keys if key in a.varied}) for a in firsts
    ]


def _value(arm: Arm, key: str) -> Any:
    return arm.varied[key] if key in arm.varied else dotted(arm.variant.rules).get(key)
