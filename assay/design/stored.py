"""From a stored run back to a study that plays it, with no file but the database."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from assay.design.grids import LineUp, StudyGrid, dotted
from assay.design.studies import Study
from sim.errors import InputError
from sim.model.file_cache import Choice, FileCache
from sim.model.game import GameSpec
from sim.model.options import HOUSE_RULES, as_typed, rule_files
from sim.model.plan import Arm, Plan, StrategySpec, is_person
from strategies.specs import take_apart


def study_of(plan: Plan, originals: Mapping[Choice, bytes]) -> Study:
    """The study that gives a stored plan again. `originals` are the run's spreadsheets."""
    games = {arm: deals * arm.rotations for arm, deals in zip(plan.arms, plan.deals, strict=True)}
    by_name: dict[str, dict[Arm, int]] = defaultdict(dict)
    for arm, count in games.items():
        by_name[arm.variant_name][arm] = count
    return Study(
        [
            grid_of(arms, originals, name in plan.settings.tournaments)
            for name, arms in by_name.items()
        ],
        title=plan.title,
        seed=plan.seed,
        logged_games=plan.logged_games,
        totals_only=plan.settings.totals_only,
        games_by_arm=list(games.values()),
        thresholds=plan.settings.thresholds,
        ignore=plan.settings.ignore,
        change=plan.settings.change,
        keep=plan.settings.keep,
    )


def grid_of(
    games: Mapping[Arm, int], originals: Mapping[Choice, bytes], is_tournament: bool = False
) -> StudyGrid:
    """The grid that gave some arms of one named variant. `games` has each arm's number of games."""
    arms, usual = list(games), max(games.values())
    first = arms[0]
    if not all(_is_sound(arm, first) for arm in arms):
        raise InputError("The run is damaged: what it varies is not what it played.")
    vary = {
        key: list({as_typed(a.varied[key]): a.varied[key] for a in arms}.values())
        for key in first.varied
    }
    settings: dict[str, Any] = {}
    for arm in reversed(arms):  # a house rule's parameter shows only where the rule does
        settings |= dotted({key: arm.variant.rules[key] for key in arm.variant.changed_options})
    if first.equal_length and (option := first.variant.game.length_option):
        settings[option] = first.variant.rules[option]
    # With line-ups of unlike length, it is they that give the number of seats.
    is_seated_by_players = len({a.variant.seats for a in arms}) > 1 and "seats" not in vary
    if is_seated_by_players:
        settings.pop("seats", None)

    def line_up(names: Sequence[str], arms: Sequence[Arm]) -> LineUp:
        specs = {s.name: s for arm in arms for s in arm.strategies if not _is_known_by_name(s)}
        count = max(games[arm] for arm in arms)
        return LineUp(tuple(names), games=None if count == usual else count, stored=specs)

    by_place, by_entrant = defaultdict(list), defaultdict(list)
    for arm in arms:
        by_place[arm.line_up].append(arm)
        for name in arm.strategy_names:
            by_entrant[name].append(arm)

    def shortened(arm: Arm) -> list[str]:
        names = arm.strategy_names
        return names if is_seated_by_players else _period(names, arm.variant.game)

    return StudyGrid(
        first.variant.game,
        first.variant_name,
        {key: value for key, value in settings.items() if key not in vary},
        vary,
        [line_up(shortened(each[0]), each) for each in by_place.values()],
        has_named_players=True,
        entrants=[line_up([name], each) for name, each in by_entrant.items() if is_tournament],
        against_field=is_tournament and all(_is_lone(first.strategy_names[0], a) for a in arms),
        games=usual,
        equal_length=first.equal_length,
        house_rules=frozenset(rule.name for arm in arms for rule in arm.variant.house_rules),
        file_cache=_file_cache(arms, originals),
    )


def line_up_of(players: Sequence[StrategySpec], game: GameSpec) -> LineUp:
    """The line-up that seats these players at any variant of their game, reading no file."""
    stored = {spec.name: spec for spec in players if not _is_known_by_name(spec)}
    return LineUp(tuple(_period([spec.name for spec in players], game)), stored=stored)


def _is_sound(arm: Arm, first: Arm) -> bool:
    """Whether an arm names only files that it holds. The database may be a stranger's."""
    variant, varied = arm.variant, arm.varied
    files = variant.rules.get(HOUSE_RULES, [])
    return (
        varied.keys() == first.varied.keys()
        and len(files) == len(variant.house_rules)
        and rule_files(varied.get(HOUSE_RULES, files)) == files
        and variant.components.keys() == variant.game.components.keys()
        and all(
            varied.get(name, variant.rules[name]) == variant.rules[name]
            for name in variant.components
        )
    )


def _is_known_by_name(spec: StrategySpec) -> bool:
    """Whether a strategy can be made again from its name alone, with no file read."""
    if is_person(spec):
        return False
    typed = take_apart(spec.name)
    is_built_in = typed.head == str(spec.built_in).rpartition(".")[2] and not spec.path
    return is_built_in and typed.settings.keys() <= {*spec.params, *spec.restrictions}


def _period(names: Sequence[str], game: GameSpec) -> list[str]:
    """The shortest line-up that repeats into this one, so that it suits other numbers of seats."""
    # One that is shorter than the number of teams would be seated by team, and not by seat.
    lengths = (n for n in range(1, len(names) + 1) if n in (1, len(names)) or n >= len(game.teams))
    starts = (list(names[:length]) for length in lengths)
    return next(start for start in starts if (start * len(names))[: len(names)] == list(names))


def _is_lone(name: str, arm: Arm) -> bool:
    """Whether the named strategy has the first side, against a table of one other."""
    sides = len(arm.variant.sides) if arm.variant.has_equal_sides else arm.variant.seats
    first, *others = arm.strategy_names[:sides]
    return first == name and len(set(others)) == 1


def _file_cache(arms: Sequence[Arm], originals: Mapping[Choice, bytes]) -> FileCache:
    """What the arms' spreadsheets and house rules held, to be read in place of the files."""
    variants = [arm.variant for arm in reversed(arms)]
    rows = {(name, v.rules[name]): rows for v in variants for name, rows in v.components.items()}
    return FileCache(
        {choice: file for choice, file in originals.items() if choice in rows},
        rows,
        {
            file: rule
            for each in variants
            for file, rule in zip(each.rules.get(HOUSE_RULES, []), each.house_rules, strict=True)
        },
    )
