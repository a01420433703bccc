"""Each move feature means what its help says, checked against a plain working of it."""

from itertools import product
from math import comb
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from sim.compiled.jit import entry_point
from sim.compiled.struct_views import behind
from strategies.built_in.casino import careful as casino
from strategies.built_in.casino.odds import count_cards
from strategies.built_in.uranium import careful as uranium
from strategies.specs import read_strategy
from tests.helpers.strategies import positions, set_up

Features = dict[str, float]


def casino_features(view: Any, moves: Any, move: int) -> Features:
    played, taken, made = moves.from_hand[move], moves.from_table[move], moves.substance[move]
    hand, loose, atoms, prices = view.hand - played, view.table - taken, view.atoms, view.prices
    oxygen = view.atomic_numbers.tolist().index(8)
    unseen, n = view.unseen, view.hand_sizes[1 - view.seat]

    def holds(cards: Any) -> float:
        chance = 1.0
        for element in np.flatnonzero(cards):
            p, least = unseen[element] / unseen.sum(), cards[element]
            tail = sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(least, n + 1))
            chance *= tail * (least <= unseen[element])
        return chance

    def higher(low: int) -> list[int]:
        targets = view.upgrade_targets[view.upgrade_starts[low] : view.upgrade_starts[low + 1]]
        return sorted(targets, key=lambda high: -prices[high]) if low >= 0 else []

    def threat(low: int) -> float:
        chances = np.maximum.accumulate([0, *(holds(atoms[h] - atoms[low]) for h in higher(low))])
        return float(np.diff(chances) @ prices[higher(low)])

    lacking = (atoms - loose).clip(0) * (atoms.sum(axis=1, keepdims=True) > 1)
    short, is_held = lacking.sum(axis=1), (lacking <= hand).all(axis=1)
    outs = [
        (prices[(short == 1) & (column == 1)].max(initial=0), e)
        for e, column in enumerate(lacking.T)
    ]
    leaves_capture = 0.0
    for price, element in sorted(outs):
        chance = holds(np.eye(len(hand), dtype=int)[element]) if price else 0
        leaves_capture = chance * price + (1 - chance) * leaves_capture
    upgraded = view.trick_substance[view.trick_number == moves.trick[move]]
    return {
        "points": moves.points[move],
        "capture": moves.kind[move] == 0,
        "upgrade": moves.kind[move] == 1,
        "passes": moves.kind[move] == 3,
        "cards": played.sum(),
        "card_values": played @ view.values,
        "oxygen": played[oxygen],
        "keeps_oxygen": hand[oxygen] > 0,
        "keeps_kinds": (hand > 0).sum(),
        "keeps_capture": prices[is_held & (short == 1)].max(initial=0),
        "keeps_substance": prices[is_held & (short >= 1)].max(initial=0),
        "keeps_upgrade": max(
            (prices[h] for h in higher(made) if (atoms[h] - atoms[made] <= hand).all()), default=0
        ),
        "leaves_upgrade": threat(made),
        "denies_upgrade": sum(map(threat, upgraded)),
        "leaves_capture": leaves_capture,
        "leaves_values": -taken @ view.values,
        "leaves_oxygen": -taken[oxygen],
    }


def uranium_features(view: Any, moves: Any, move: int) -> Features:
    """At stage 1, with hands of two, few enough to try every draw and every sum."""
    atom, stars, values = moves.atom[move], view.stars[view.seat].copy(), view.star_values
    star = view.star_given[atom]
    gain = values[star] * (atom >= 0)
    stars[star] += atom >= 0
    kept = np.split(view.hand - moves.from_hand[move], 2)
    top = np.flatnonzero(view.star_given == len(values) - 1)

    def chance(side: int, cards: Any, factors: Any, atoms: Any) -> float:
        wanted = (view.protons, view.neutrons)[side][atoms]
        signed = [0, 1, -1, *factors, *-factors]
        held = np.repeat(np.arange(1, 6), cards).tolist()
        hands = [[*held, *drawn] for drawn in product(range(1, 6), repeat=2 - len(held))]
        totals = [{a * x + b * y for x in signed for y in signed} for a, b in hands]
        return float(np.mean([[each in made for each in wanted.tolist()] for made in totals]))

    def splits(cards: Any, atoms: Any) -> Any:
        shares = product(*[(0, 1) if n == 1 else (n // 2,) for n in stars])
        return np.array(
            [
                [chance(i, cards[i], values[s > 0], atoms) for i, s in enumerate((p, stars - p))]
                for p in map(np.array, shares)
            ]
        )

    goal = splits(kept, [view.goal])
    return {
        "points": moves.points[move],
        "swap": atom < 0,
        "last_pawn": atom >= 0 and view.pawns[view.seat] == 1,
        "new_star": gain * (stars[star] == 1),
        "second_star": gain * (stars[star] == 2),
        "star_chance": splits(np.zeros((2, 5), int), [view.goal]).prod(axis=1).max(),
        "cards": moves.cards[move],
        "goal_chance": goal.prod(axis=1).max(),
        "proton_chance": goal[:, 0].max(),
        "neutron_chance": goal[:, 1].max(),
        "reach": splits(kept, top).prod(axis=1).max(),
    }


@entry_point
def _note_casino(view: Any, moves: Any, move: int, after: Any) -> None:
    count_cards(after.odds, view)
    casino.note_features(view, moves, move, after)


@entry_point
def _note_uranium(view: Any, moves: Any, move: int, after: Any) -> None:
    uranium.note_atom(behind(view), moves.atom[move], after)
    uranium.note_cards(behind(view), move, after)


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("casino", {"target": 1000, "max_turns": 25}),
        ("uranium", {"hand_size": 2, "pawns": 5, "goal": "Ne", "max_turns": 20, "swap": "always"}),
    ],
)
@pytest.mark.slow
def test_features(game: str, rules: dict[str, Any]) -> None:
    careful, note, plainly = WORKINGS[game]
    variant, engine = set_up(game, **rules)
    after = careful.new_scratch(read_strategy("careful", variant, Path()), engine)
    seen = set()
    for stepper in positions(game, 3, **rules):
        view, moves = stepper.view, stepper.moves
        if game == "uranium" and view.stage == 0:
            continue
        for move in range(len(moves.points)):
            note(view, moves, move, after)
            features = dict(zip(careful.PARAMS, after.features.tolist(), strict=True))
            expected = {name: float(value) for name, value in plainly(view, moves, move).items()}
            assert features == pytest.approx(expected)
            seen |= {name for name, value in features.items() if value}
    assert seen == set(careful.PARAMS)


WORKINGS: dict[str, Any] = {
    "casino": (casino, _note_casino, casino_features),
    "uranium": (uranium, _note_uranium, uranium_features),
}
