"""Pilots: short runs that calibrate a plan's sizes and game lengths before it is stored."""

import time
from dataclasses import replace

from assay.runner.evaluator import Evaluator
from assay.runner.training import TrainingPlan
from assay.shell import command_line
from sim.errors import InputError
from sim.model.plan import Arm, Plan
from sim.model.reserved import RUN_PILOT_DEAL

LENGTH_DEALS = 4000  # played to measure the length of an arm's games
MOST_TRIES = 6  # settings tried for one arm, to match another's length
HIGHEST_SETTING = 100_000
PILOT_SHARE_OF_BUDGET = 0.05
LONGEST_TIMING = 0.2  # seconds spent on timing one arm
# What storing costs, roughly, so that a budget allows for it.
STORING_SECONDS_PER_GAME, STORING_SECONDS_PER_ARM = 0.7e-6, 0.08


def fit_to_time(plan: Plan, evaluator: Evaluator) -> Plan:
    """Give each arm an equal share of the time budget, so slow line-ups get fewer games."""
    if not (budget := plan.settings.seconds):
        return plan
    started = time.monotonic()
    timing = min(budget * PILOT_SHARE_OF_BUDGET / len(plan.arms), LONGEST_TIMING)
    costs = [_seconds_per_deal(arm, evaluator, timing) for arm in plan.arms]
    share = (budget - (time.monotonic() - started)) / len(plan.arms)
    share = max(share - STORING_SECONDS_PER_ARM, share / 2)
    deals = [
        min(most, max(1, int(share * evaluator.worker_count / cost)))
        for most, cost in zip(plan.deals, costs, strict=True)
    ]
    # Another machine would fit other counts into the time, so the repeat command names them.
    games = ",".join(str(n * arm.rotations) for n, arm in zip(deals, plan.arms, strict=True))
    return replace(
        plan, deals=deals, command=f"{plan.command} {command_line(['--games', f'[{games}]'])}"
    )


def _seconds_per_deal(arm: Arm, evaluator: Evaluator, timing: float) -> float:
    """Time more and more deals, until they take a fair part of `timing` seconds."""
    deals = 1
    while True:
        seconds = evaluator.seconds(arm, _pilot_deals(deals))
        if seconds >= timing / 4:
            return seconds / deals + STORING_SECONDS_PER_GAME * arm.rotations
        deals *= 4


def equalise_lengths(plan: Plan, evaluator: Evaluator) -> Plan:
    """Make the arms of each `equal_length` variant last about equally many turns.

    For each line-up, the first arm stays as it is. The others get another value of the game's
    `length_option`, such as its target. A shorter game has fewer of everything, so equal lengths
    show what else a rule changes.
    """
    changes: list[tuple[Arm, Arm]] = []
    wanted: dict[tuple[str, int], float] = {}
    for arm in filter(lambda arm: arm.equal_length, plan.arms):
        option, group = arm.variant.game.length_option, (arm.variant_name, arm.line_up)
        if option is None or option in arm.varied or not arm.varied:
            raise InputError(
                "equal_length needs a game with a target, and a varied option other than that."
            )
        if group in wanted:
            changes.append((arm, _matched(arm, option, wanted[group], evaluator)))
        else:
            wanted[group] = _turns(arm, evaluator)
    matched = {
        arm.number: arm for arm in TrainingPlan.of(plan.arms, plan.seed).trained_changes(changes)
    }
    return replace(plan, arms=[matched.get(arm.number, arm) for arm in plan.arms])


def _matched(arm: Arm, option: str, wanted: float, evaluator: Evaluator) -> Arm:
    """The arm with the setting of `option` whose games last nearest to the `wanted` turns.

    Length grows about in step with the setting, so rescaling it closes in quickly.
    """
    misses: dict[Arm, float] = {}
    for _ in range(MOST_TRIES):
        turns = _turns(arm, evaluator)
        misses[arm] = abs(turns - wanted)
        scaled = arm.variant.rules[option] * wanted / max(turns, 1)
        setting = min(max(int(float(f"{scaled:.2g}")), 1), HIGHEST_SETTING)
        if any(tried.variant.rules[option] == setting for tried in misses):
            break
        arm = replace(arm, variant=arm.variant.with_option(option, setting))
    return min(misses, key=misses.__getitem__)


def _turns(arm: Arm, evaluator: Evaluator) -> float:
    return evaluator.figures([arm], _pilot_deals(LENGTH_DEALS))[0].metric("turns").value


def _pilot_deals(deals: int) -> range:
    return range(RUN_PILOT_DEAL, RUN_PILOT_DEAL + deals)
