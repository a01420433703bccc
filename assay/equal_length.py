"""Setting variants' targets so that their games are equally long.

A shorter game has fewer of everything. Equal lengths show what a rule changes besides length.
"""

from dataclasses import replace

from assay.playing import local_workers, measure
from sim.arms import Arm
from sim.errors import InputError
from sim.plans import Plan
from sim.runner import Workers

# The pilot's deals lie far beyond any that a run plays, so the run judges on fresh ones.
FIRST_PILOT_DEAL = 1 << 38
PILOT_DEALS = 4000
MOST_TRIES = 6
HIGHEST_SETTING = 100_000


def equalise_lengths(plan: Plan, threads: int | None) -> Plan:
    """Match each arm of an `equal_length` variant to that variant's first with its line-up."""
    arms = list(plan.arms)
    wanted: dict[tuple[str, int], float] = {}
    with local_workers(plan.seed, threads) as workers:
        for arm in filter(lambda arm: arm.equal_length, plan.arms):
            option = plan.game.length_option
            if option is None or option in arm.varied or not arm.varied:
                raise InputError(
                    "equal_length needs a game with a target, and a varied option other than that."
                )
            pilot = range(
                FIRST_PILOT_DEAL, FIRST_PILOT_DEAL + min(PILOT_DEALS, plan.deals[arm.number])
            )
            if (arm.variant_name, arm.line_up) in wanted:
                turns = wanted[arm.variant_name, arm.line_up]
                arms[arm.number] = _matched(arm, option, turns, workers, pilot)
            else:
                wanted[arm.variant_name, arm.line_up] = _turns(arm, workers, pilot)
    return replace(plan, arms=arms)


def _matched(arm: Arm, option: str, wanted: float, workers: Workers, pilot: range) -> Arm:
    """Length grows about in step with the setting, so rescaling it closes in quickly."""
    misses: dict[Arm, float] = {}
    for _ in range(MOST_TRIES):
        turns = _turns(arm, workers, pilot)
        misses[arm] = abs(turns - wanted)
        scaled = arm.variant.rules[option] * wanted / max(turns, 1)
        setting = min(max(int(float(f"{scaled:.2g}")), 1), HIGHEST_SETTING)
        if any(tried.variant.rules[option] == setting for tried in misses):
            break
        options = arm.variant.game.options.from_settings(arm.variant.rules | {option: setting})
        arm = replace(arm, variant=replace(arm.variant, options=options))
    return min(misses, key=misses.__getitem__)


def _turns(arm: Arm, workers: Workers, pilot: range) -> float:
    return measure(workers, [arm], pilot)[0].metric("turns").value
