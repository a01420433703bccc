"""The check of a search's result, and the trade-offs that are offered for goals that it missed.

The check is an ordinary run of a study, which is written here. It plays the present and the tuned
design on fresh deals, with each of the goals' line-ups and again with a "stronger" one, in which a
trained player replaces the first strategy.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from analysis.report.review import Review
from analysis.stats.comparisons import players_in_words
from analysis.stats.estimates import Estimate
from analysis.stats.figures import ArmFigures
from analysis.store.database import Database
from assay.design.grids import LineUp
from assay.design.restoring import as_csv, study_text
from assay.results import Results
from assay.runner.evaluator import Evaluator
from assay.runner.planning import plan_for
from assay.runner.run import played_run
from assay.search.tuning.folder import DATABASE, DECK, STUDY, SearchFolder
from assay.search.tuning.goals import Goal, Verdict, default_guard, estimates_of
from assay.search.tuning.search import Found, find_design, shortfall
from assay.search.tuning.space import Candidate
from assay.search.tuning.spec import TuningSpec
from assay.search.tuning.trials import Stage, Trial, own_trial
from sim.model.plan import TRAINED, Arm, StrategySpec
from strategies.specs import take_apart

BEFORE, AFTER = "the present design", "the tuned design"
LOGGED_GAMES = 100
LEAST_EFFORT = 0.001


@dataclass(frozen=True)
class Check:
    """One goal or guard with one line-up, and its figures before and after tuning."""

    goal: Goal
    arm: Arm
    is_stronger: bool  # whether a trained player replaced the line-up's first strategy
    before: Sequence[Estimate]
    after: Sequence[Estimate]
    is_beaten: bool = False  # whether it rests on trained players who lost their challenge

    @property
    def verdict(self) -> Verdict:
        verdict = self.goal.verdict(self.after)
        return Verdict.UNPROVEN if self.is_beaten and verdict == Verdict.MET else verdict

    @property
    def is_missed(self) -> bool:
        """Whether the figures may lie outside the range, whoever played."""
        return self.goal.verdict(self.after) != Verdict.MET

    @property
    def has_worsened(self) -> bool:
        return not self.goal.is_guard and _is_surely_nearer(self.goal, self.before, self.after)

    @property
    def players(self) -> str:
        return players_in_words(self.arm)


@dataclass(frozen=True)
class TradeOff:
    """A design that comes nearer to an unmet goal, and what it gives up for that."""

    goal: Goal
    trial: Trial
    lost: Sequence[Goal]  # the goals and guards whose verdicts it makes worse
    lifted: str = ""  # the default of [keep] that it goes against, if any


class CheckedRun(Results):
    """The run of a search's study: the present design's arms, and then the tuned one's."""

    @property
    def review(self) -> Review:
        return self._review

    def page(self, review: Review) -> str:
        return self._page(review)

    def checks(self, spec: TuningSpec, default_guards: Sequence[Goal]) -> list[Check]:
        """Each goal's and guard's check with its own line-up, and then with any stronger one."""
        arms, shared = self._figures.all_arms, list(_stronger_line_ups(spec))
        before, after = arms[: len(arms) // 2], arms[len(arms) // 2 :]

        def check(goal: Goal, place: int) -> Check | None:
            was, now = (
                goal.own(estimates_of(arms[place], goal.figure)) for arms in (before, after)
            )
            is_stronger = place >= len(spec.line_ups)
            if is_stronger and goal.is_guard and goal.figure in spec.default_guards:
                # A default guard allows so much change, from wherever these players start.
                goal = default_guard(spec.game, goal.figure, goal.line_up, was[0].value, spec.goals)
            if not (given := goal.given(was)):
                return None
            is_relative = goal.lower_by is not None
            is_beaten = self._is_beaten(after[place]) or (
                is_relative and self._is_beaten(before[place])
            )
            return Check(given, after[place].arm, is_stronger, was, now, is_beaten)

        checks: dict[Any, Check] = {}
        for goal in (*spec.goals, *spec.guards, *default_guards):
            places = [spec.line_ups.index(goal.line_up)]
            if _has_stronger(goal.line_up):
                places.append(len(spec.line_ups) + shared.index(_vacated(goal.line_up)))
            for place in places:
                if made := check(goal, place):
                    # Goals of several line-ups can come to the same check of the stronger one.
                    checks[place, goal.subject, goal.is_guard, made.goal.wanted] = made
        return sorted(checks.values(), key=lambda each: each.is_stronger)

    def _is_beaten(self, figures: ArmFigures) -> bool:
        """Whether all of an arm's challenged players were beaten. One may be weak on purpose."""
        known = [challenge for _, challenge in self._figures.challenges(figures) if challenge]
        return bool(known) and all(challenge.is_beaten for challenge in known)


def play_check(
    spec: TuningSpec, changes: Mapping[str, Any], folder: SearchFolder, threads: int | None
) -> CheckedRun:
    """Write the deck and the study, and play that study as `assay run` would."""
    if spec.has_deck:
        folder.write(DECK, deck_csv(spec, changes))
    path = folder.write(STUDY, study_toml(spec, changes))
    database = Database(folder.path / DATABASE)
    plan, _ = plan_for(["run", str(path)], {}, database)
    plan = replace(plan, arms=[_with_plain_names(arm) for arm in plan.arms])
    with played_run(plan, database, threads) as number:
        return CheckedRun(database, number)


def _with_plain_names(arm: Arm) -> Arm:
    """The arm with no folders in its players' names."""

    def plain(player: StrategySpec) -> str:
        return (
            player.name.removeprefix(f"{Path(player.path).parent}{os.sep}")
            if player.path
            else player.name
        )

    return replace(arm, strategies=tuple(replace(s, name=plain(s)) for s in arm.strategies))


def trade_offs(
    spec: TuningSpec,
    found: Found,
    checks: Sequence[Check],
    folder: SearchFolder,
    threads: int | None,
) -> Iterator[TradeOff]:
    """For each goal that the search missed, the designs that came nearest, on the fresh deals."""
    own = {check.goal: check for check in checks if not check.is_stronger}
    fresh = _fresh_stage(spec)
    with Evaluator(spec.file.check_seed, threads) as evaluator:
        for goal, check in own.items():
            if goal.is_guard or check.verdict != Verdict.UNMET:
                continue
            others = (each for each in _nearest(goal, found) if each != found.candidate)
            trials = [own_trial(spec, folder, evaluator, each, fresh) for each in others]
            for trial in filter(None, trials):
                lost = [each.goal for each in own.values() if _does_worse(trial, each)]
                if _is_surely_nearer(goal, trial.estimates(goal), check.after):
                    yield TradeOff(goal, trial, lost)


def held_back(
    spec: TuningSpec, checks: Sequence[Check], folder: SearchFolder, threads: int | None
) -> Iterator[TradeOff]:
    """Trade-offs from searching again without each default of [keep], if a goal was missed."""
    own = [check for check in checks if not check.is_stronger]
    missed = [check for check in own if not check.goal.is_guard and check.is_missed]
    fresh = _fresh_stage(spec)
    for key, freed in spec.freed() if missed else ():
        found = find_design(freed, folder, threads, f"Searching without {key}")
        if spec.space.allowed(found.candidate) == found.candidate:
            continue  # so the default did not bar it
        with Evaluator(spec.file.check_seed, threads) as evaluator:
            trial = own_trial(freed, folder, evaluator, found.candidate, fresh)
        for check in missed:
            if trial and _is_surely_nearer(check.goal, trial.estimates(check.goal), check.after):
                yield TradeOff(
                    check.goal, trial, [c.goal for c in own if _does_worse(trial, c)], key
                )


def _fresh_stage(spec: TuningSpec) -> Stage:
    """As many deals as the check has."""
    return Stage("fresh", 0, spec.file.check_games / spec.file.games, is_reported=True)


def _does_worse(trial: Trial, chosen: Check) -> bool:
    """Whether a trial gets a worse verdict on a goal than the chosen design did."""
    return chosen.goal.verdict(trial.estimates(chosen.goal)).severity > chosen.verdict.severity


def _nearest(goal: Goal, found: Found) -> list[Candidate]:
    """The contender that is best for one goal and keeps the guards, and the best regardless."""
    ranked = sorted(
        found.contenders,
        key=lambda trial: (shortfall(trial, [goal]), shortfall(trial, found.goals)),
    )
    guarded = [trial for trial in ranked if not shortfall(trial, found.guards)]
    return list(
        {repr(trial.candidate): trial.candidate for trial in guarded[:1] + ranked[:1]}.values()
    )


def _is_surely_nearer(goal: Goal, other: Sequence[Estimate], chosen: Sequence[Estimate]) -> bool:
    """Whether `other` is nearer to a goal than even the best end of `chosen`'s intervals."""
    at_best = [
        replace(each, mean=min(max(goal.low, each.low or 0), each.high or 0)) for each in chosen
    ]
    return goal.miss(other) < goal.miss(at_best)


def deck_csv(spec: TuningSpec, changes: Mapping[str, Any]) -> str:
    return as_csv(spec.variant(changes).components[spec.tuning.deck])


def _vacated(line_up: LineUp) -> tuple[str, ...]:
    """A line-up's strategies, with "" in the seats that the trained player is to take."""
    return tuple("" if each == line_up.strategies[0] else each for each in line_up.strategies)


def _has_stronger(line_up: LineUp) -> bool:
    """Whether a trained player can replace the line-up's first strategy, which is not one yet."""
    return line_up.strategies[0] != TRAINED


def _stronger_line_ups(spec: TuningSpec) -> dict[tuple[str, ...], LineUp]:
    """By `_vacated` strategies, one line-up that gives them. Several may give the same."""
    return {_vacated(line_up): line_up for line_up in spec.line_ups if _has_stronger(line_up)}


def _check_games(spec: TuningSpec, line_up: LineUp) -> int:
    """A line-up's games in the check, scaled as its own number of games is in the search."""
    return -(-spec.file.check_games * (line_up.games or spec.file.games) // spec.file.games)


def study_toml(spec: TuningSpec, changes: Mapping[str, Any]) -> str:
    """The study that checks a search. Each variant has its line-ups, then the stronger ones."""
    in_deck = {numbers.option for numbers in spec.tuning.card_numbers(spec.variant({}))}
    effort = spec.file.fit_effort
    stronger = TRAINED if effort == 1 else f"{TRAINED}[effort={max(effort, LEAST_EFFORT):g}]"
    tuned = {**spec.grid.settings, **changes} | ({spec.tuning.deck: DECK} if spec.has_deck else {})
    tuned = {key: value for key, value in tuned.items() if key.partition(".")[0] not in in_deck}
    players = [_players(u.strategies, u.folder, _check_games(spec, u)) for u in spec.line_ups]
    players += [
        _players(names, line_up.folder, spec.file.stronger_games, stronger)
        for names, line_up in _stronger_line_ups(spec).items()
    ]
    table = {
        "game": spec.game.name_or_path,
        "title": spec.title,
        "seed": spec.file.check_seed,
        "log_moves": LOGGED_GAMES,
        "variants": [
            {"name": name, "players": players, "set": settings}
            for name, settings in ((BEFORE, spec.grid.settings), (AFTER, tuned))
        ],
    }
    return study_text(
        "Before and after tuning, on deals that the search never saw. Play it with `assay run`.",
        table,
    )


def _players(names: Sequence[str], folder: Path, games: int, stronger: str = "") -> list[str]:
    """A line-up as a study lists it, with `stronger` in place of each ""."""
    *others, last = (_from_anywhere(name, folder) if name else stronger for name in names)
    return [*others, f"{last}@{games}"]


def _from_anywhere(strategy: str, folder: Path) -> str:
    """The strategy with full paths, since the study does not lie beside the goals file."""
    typed = take_apart(strategy)
    head, bracket, settings = strategy.partition("[")
    if Path(typed.head).suffix:
        head = head.replace(typed.head, str(folder / Path(typed.head).expanduser()), 1)
    for value in typed.settings.values():
        if isinstance(value, str) and (folder / value).is_file():
            settings = settings.replace(value, str(folder / value), 1)
    return head + bracket + settings
