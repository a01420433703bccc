"""Finding, in trial games, the kinds of move whose choice goes into a secret number.

Two moves of one position are compared. If they leave the secret numbers different and the table
looking the same, then to tell which was made would give a secret away.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

from sim.errors import RuleError
from sim.games.kit import declarations as kit
from sim.games.kit.declarations import declared
from sim.games.kit.fields import numbers_in
from sim.games.kit.piles import EVERYONE
from sim.play.stepper import Stepper

MOST_GAMES, MOST_MOVES = 100, 5000  # of the trial games together
POSITIONS_PER_KIND = 40
MOVES_PER_KIND = 4  # that are tried in one position


@dataclass
class TrialResult:
    """Kinds of move, by what the trial games showed of them."""

    secret_kinds: set[int] = field(default_factory=set)  # even that it was this kind is a secret
    secret_parts: set[int] = field(default_factory=set)
    # These change secret numbers, but which of their moves was made is no secret.
    cleared: set[int] = field(default_factory=set)


class _Position(NamedTuple):
    """A moment of a trial game."""

    deal: int
    choices: Sequence[int]  # of the whole game
    step: int


class _Effect(NamedTuple):
    """What one move has done."""

    kind: int
    code: int
    secrets: list[Any]
    in_sight: list[Any]


def secret_numbers(stepper: Stepper, rules: type[kit.Game]) -> list[Any]:
    fields = (each for each in declared(rules, kit.Numbers) if each.secret)
    return [numbers_in(stepper.state, rules, each).tolist() for each in fields]


def try_moves(engine: Any) -> TrialResult:
    """Compare moves in some random games. The result depends only on the variant."""
    stepper, rng, result = Stepper(engine, []), Random(0), TrialResult()
    changing, compared = set(), set()
    for position in _some_positions(stepper, rng):
        _go_to(stepper, position)
        before = secret_numbers(stepper, engine.rules)
        effects = list(_effects(stepper, position, rng, engine.rules))
        changing |= {effect.kind for effect in effects if effect.secrets != before}
        for one, other in combinations(effects, 2):
            if one.code == other.code:
                continue
            if one.kind == other.kind and not before == one.secrets == other.secrets:
                compared.add(one.kind)
            if one.secrets != other.secrets and one.in_sight == other.in_sight:
                found = result.secret_parts if one.kind == other.kind else result.secret_kinds
                found |= {one.kind, other.kind}
    result.secret_parts |= changing - compared
    result.cleared = compared - result.secret_parts
    return result


def _some_positions(stepper: Stepper, rng: Random) -> list[_Position]:
    """For each kind of move, a sample of the positions in which it was on offer."""
    by_kind: dict[int, list[_Position]] = defaultdict(list)
    moves = 0
    for deal in range(MOST_GAMES):
        choices: list[int] = []
        with suppress(RuleError):  # a mistake is reported when a real game meets it
            stepper.deal(0, deal)
            while not stepper.over and moves < MOST_MOVES:
                for kind in set(stepper.moves.kind.tolist()):
                    by_kind[kind].append(_Position(deal, choices, len(choices)))
                choices.append(rng.randrange(stepper.state.n_moves))
                moves += 1
                stepper.play(choices[-1])
    samples = (rng.sample(each, min(len(each), POSITIONS_PER_KIND)) for each in by_kind.values())
    return [position for sample in samples for position in sample]


def _go_to(stepper: Stepper, position: _Position) -> None:
    stepper.deal(0, position.deal)
    stepper.follow(position.choices[: position.step])


def _effects(
    stepper: Stepper, position: _Position, rng: Random, rules: type[kit.Game]
) -> Iterator[_Effect]:
    """Try some moves of each kind. With a simultaneous one, the others choose as they did."""
    kinds, codes = stepper.moves.kind.tolist(), stepper.codes()
    for kind in sorted(set(kinds)):
        moves = [move for move, each in enumerate(kinds) if each == kind]
        for move in rng.sample(moves, min(len(moves), MOVES_PER_KIND)):
            with suppress(RuleError):
                _go_to(stepper, position)
                stepper.play(move)
                for choice in position.choices[position.step + 1 :]:
                    if not stepper.state.sealed:
                        break
                    stepper.play(choice)
                if not stepper.state.sealed:
                    secrets = secret_numbers(stepper, rules)
                    yield _Effect(kind, codes[move], secrets, _in_sight(stepper, rules))


def _in_sight(stepper: Stepper, rules: type[kit.Game]) -> list[Any]:
    """What everyone sees, but for the scores, which may show only part of a secret."""
    state, numbers = stepper.state, declared(rules, kit.Numbers)
    shown = [each for each in numbers if not (each.secret or isinstance(each, kit.counter))]
    return [
        (state.seat, state.turn, state.is_over),
        [numbers_in(state, rules, each).tolist() for each in shown if each.name[0] != "_"],
        [list(pile) if pile.seen_by == EVERYONE else len(pile) for pile in state.piles],
        [event for event in state.house.told() if not event.hidden_from],
    ]
