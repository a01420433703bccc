"""The grids of `assay robustness`, which repeats a comparison with other players and rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from assay.design.grids import LineUp, StudyGrid
from sim.errors import InputError
from sim.model.game import GameSpec
from sim.model.plan import TRAINED
from strategies.catalogue import built_ins_of

# Strategies from beginner to expert, each with the number by which its games are divided.
SKILL_LEVELS = {"novice": 1, "greedy": 1, "careful": 1, "ismcts[simulations=100]": 40}
FEWEST_GAMES = 100
DUEL = ("careful", "greedy")  # a stronger strategy against a weaker, to show how much skill counts
# The opponent of a trained player, for the same purpose.
SENSIBLE = f"{TRAINED}[greed=1]"
# A small run should not spend its time on training.
GAMES_FOR_FULL_EFFORT, LEAST_EFFORT = 20_000, 0.02


def robustness_grids(variants: Sequence[StudyGrid]) -> list[StudyGrid]:
    """Each of a study's variants, followed by the grids that repeat it with one thing changed.

    If there are several variants, each repeat's name begins with its variant's.
    """
    grids = []
    for variant in variants:
        base, *changes = _with_changes(variant)
        prefix = f"{base.name}, " if len(variants) > 1 else ""
        grids += [base, *(replace(change, name=prefix + change.name) for change in changes)]
    return grids


def _with_changes(base: StudyGrid) -> list[StudyGrid]:
    """The base with every skill level, then one change at a time: each open reading, player
    count and bundled component. Options that the designer has set or varied stay as they are.

    Unless the designer names the players, each change is played by players who have learned it.
    """
    if not base.vary:
        where = f" in '{base.name}'" if base.name else ""
        raise InputError(
            f"Robustness repeats a comparison, so vary an option{where}: --vary KEY=V1,V2."
        )
    line_ups, usual, duel = [*base.line_ups, *_levels(base)], base.line_ups[0], []
    at_equal_length = usual
    if not base.has_named_players:
        effort = round(max(base.games / GAMES_FOR_FULL_EFFORT, LEAST_EFFORT), 2)
        duel = [LineUp((TRAINED, SENSIBLE))]
        seats = base.vary.get("seats") or [base.settings.get("seats", base.game.usual_seats)]
        if len(base.game.teams) == 1 or 1 in seats:
            duel = []  # there is no rival to beat
        usual = LineUp((f"{TRAINED}[effort={effort}]",)) if effort < 1 else at_equal_length
        line_ups += duel
    unnamed = "the rules as set" if base.settings else "the default rules"
    grids = [replace(base, name=base.name or unnamed, line_ups=line_ups)]
    grids += [
        replace(base, name=name, settings={**base.settings, option: value}, line_ups=[usual])
        for name, option, value in _readings(base.game)
        if option not in base.settings and option not in base.vary
        if option != "seats" or value >= len(usual.strategies)
    ]
    length = base.game.length_option
    if length and length not in base.vary and not base.equal_length:
        name = "equally long games"
        grids.append(replace(base, name=name, equal_length=True, line_ups=[at_equal_length, *duel]))
    return grids


def _levels(base: StudyGrid) -> Iterator[LineUp]:
    """A line-up for each skill level, and the duel, if the game has them and the grid does not."""
    present = [set(line_up.strategies) for line_up in base.line_ups]
    for name, slowness in SKILL_LEVELS.items():
        if {name} not in present and name.partition("[")[0] in built_ins_of(base.game.name):
            games = min(base.games, max(base.games // slowness, FEWEST_GAMES))
            yield LineUp((name,) * len(base.line_ups[0].strategies), games=games)
    if set(DUEL) not in present and set(DUEL) <= built_ins_of(base.game.name).keys():
        yield LineUp(DUEL)


def _readings(game: GameSpec) -> Iterator[tuple[str, str, Any]]:
    """Each other reading of the rules that an option declares, as (phrase, option, value)."""
    for option in game.options.model_fields:
        for value in game.options.about(option).readings:
            yield game.options.phrase(option, value), option, value
