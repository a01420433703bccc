"""Line-ups that have people in them: seating and naming the players."""

import re
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assay.design.grids import DEFAULT_STRATEGY
from sim.errors import InputError
from sim.model.game import Variant
from sim.model.plan import PERSON, Arm, StrategySpec, game_number, is_person
from strategies.specs import read_strategy

TYPED_PERSON = re.compile(r"(?:me|human)(?: *:(?P<name>.*))?", re.IGNORECASE | re.DOTALL)
LONGEST_NAME = 40
FRESH_SEEDS = 10**9  # a random seed is below this


def fresh_seed() -> int:
    """A random seed, so that people do not meet the same deals each time."""
    return secrets.randbelow(FRESH_SEEDS)


def seat_players(typed: Sequence[str], variant: Variant) -> Arm:
    """The arm for a line-up with people in it. Its computer players repeat to fill spare seats."""
    if len(typed) > variant.seats:
        raise InputError(f"The line-up {','.join(typed)} is too long for {variant.seats} seats.")
    bots = [text for text in typed if not TYPED_PERSON.fullmatch(text)]
    if len(bots) == len(typed):
        raise InputError(
            "Nobody is playing. Put me or human:Name in --players, as in me,trained; "
            "`assay run` plays computers against each other."
        )
    bots = bots or [DEFAULT_STRATEGY]
    texts = [*typed, *(bots[i % len(bots)] for i in range(variant.seats - len(typed)))]
    specs = [_read_player(text, place, texts, variant) for place, text in enumerate(texts)]
    ((name, times),) = Counter(spec.name for spec in specs if is_person(spec)).most_common(1)
    if times > 1:
        raise InputError(f"{name} is in the line-up twice. Give each person a name of their own.")
    return Arm(0, variant, tuple(specs))


def seat_to_take_over(stored: Arm, game: int, own_seat: int, bot: StrategySpec) -> tuple[Arm, int]:
    """The arm in which a person has one seat of a stored game, and that game's number in it.

    The bot has the other seats. Each seat keeps the restrictions of whoever sat there.
    """
    variant, seats = stored.variant, stored.variant.seats
    deal, rotation = divmod(game, stored.rotations)
    person = seat_players(["me"], variant).strategies[0]
    by_seat = [
        replace(
            person if seat == own_seat else bot,
            restrictions=stored.strategies[(seat + rotation) % seats].restrictions,
        )
        for seat in range(seats)
    ]
    arm = Arm(0, variant, tuple(by_seat[(place - deal) % seats] for place in range(seats)))
    return arm, game_number(arm, deal)


def player_names(arm: Arm) -> list[str]:
    """By place, what to call each player. Like strategies are told apart by a number."""
    names = [
        spec.name.partition(":")[2] or "Player" if is_person(spec) else spec.name
        for spec in arm.strategies
    ]
    return [
        f"{name} {names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def _read_player(text: str, place: int, texts: Sequence[str], variant: Variant) -> StrategySpec:
    person = TYPED_PERSON.fullmatch(text)
    if not person:
        return read_strategy(text, variant, Path())
    name = (person["name"] or "").strip()
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise InputError(f"A person's name is plain text of at most {LONGEST_NAME} characters.")
    if not name and sum(bool(TYPED_PERSON.fullmatch(each)) for each in texts) > 1:
        name = f"Player {place + 1}"
    name = f"{PERSON}:{name}" if name else PERSON
    # Each person gets a different source, so that `Arm.rotations` takes them for different players.
    return StrategySpec(name, source=f"Played at the keyboard by {name}.", built_in=PERSON)
