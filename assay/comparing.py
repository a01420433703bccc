"""Two stored runs, set side by side as if they were the variants of one."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.comparisons import RUNS, RunFigures
from analysis.figures import ArmFigures
from analysis.store.reading import StoredRun
from sim.errors import InputError
from sim.review.estimates import counted, listing


def side_by_side(runs: Sequence[tuple[StoredRun, RunFigures]]) -> tuple[StoredRun, RunFigures]:
    """Each arm is paired with the other run's arm of the same number."""
    (first, figures), (second, _) = runs
    for what, a, b in (
        ("play different games", first.plan.game.title, second.plan.game.title),
        ("differ in size", *(counted(len(run.plan.arms), "arm") for run in (first, second))),
    ):
        if a != b:
            raise InputError(f"Runs {first.number} and {second.number} {what}: {a} and {b}.")

    arms: list[ArmFigures] = []
    for (run, its), (other, _), nth in zip(runs, reversed(runs), ("", " again"), strict=True):
        label = _label(run, other) + nth * (first.number == second.number)
        for own, template in zip(its.all_arms, first.plan.arms, strict=True):
            varied = {RUNS: label, **template.varied}
            arm = replace(
                template,
                number=len(arms),
                variant=own.arm.variant,
                strategies=own.arm.strategies,
                varied=varied,
            )
            arms.append(replace(own, arm=arm))
    plan = replace(
        first.plan,
        arms=[each.arm for each in arms],
        deals=[*first.plan.deals, *second.plan.deals],
        title=f"{first.plan.game.title}: run {first.number} against run {second.number}",
        command=f"{first.plan.command}\n{second.plan.command}",
        study="",
    )
    status = first.status if second.status == "complete" else second.status
    return replace(second, plan=plan, status=status), RunFigures(arms, figures.thresholds)


def _label(run: StoredRun, other: StoredRun) -> str:
    """The run's name, or else its number and what sets its first arm apart."""
    if run.name:
        return run.name
    arm, theirs = run.plan.arms[0], other.plan.arms[0]
    rules, options = arm.variant.rules, run.plan.game.options
    apart = [options.phrase(key, v) for key, v in rules.items() if v != theirs.variant.rules[key]]
    if not apart and arm.variant.components != theirs.variant.components:
        apart.append("its own version of the components")
    if set(arm.strategy_names) != set(theirs.strategy_names):
        apart.append("/".join(dict.fromkeys(arm.strategy_names)))
    return f"run {run.number}" + f" ({listing(apart, most=2)})" * bool(apart)
