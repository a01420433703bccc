"""Every strategy, in every game: legal, repeatable, and blind to hidden cards."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from sim.compiled.jit import entry_point
from sim.games import game_names
from sim.games.casino.state import Casino
from sim.games.uranium.state import Uranium
from sim.play import steps
from sim.play.loop import Batch, ask
from sim.play.piles import DrawPile
from sim.play.state import list_moves
from strategies.specs import catalogue
from tests.helpers.house_rules import EXAMPLES as RULES
from tests.helpers.own_games import EXAMPLES as OWN_GAMES
from tests.helpers.own_games import secrets_changed
from tests.helpers.strategies import EXAMPLES, SEED, moves_of, table

SLOW = pytest.mark.slow
VARIANTS: dict[str, list[dict[str, Any]]] = {
    "casino": [
        {},
        {"cards_per_turn": "any", "seats": 3, "captures_per_turn": "any", "must_capture": True},
        # Long enough to draw the cards that returned, or to run out.
        {
            "closed_tricks": "return",
            "max_open_tricks": 1,
            "target": 700,
            "count.O": 9,
            "count.Si": 2,
        },
        {"cards_per_turn": 2, "target": 5000, "count.O": 0, "count.Si": 0, "min_atoms": 1},
    ],
    "uranium": [
        {},
        {"seats": 4, "swap": "always", "finish_round": True, "max_turns": 40},
        {"pawns": 2, "subtraction": False, "hand_size": 3, "goal": "Fe", "max_turns": 30},
    ],
}
PUPILS = ("trained[effort=0.01]", "trained[effort=0.01,simulations=12,slips=0.1]")
HOUSE_RULES = {
    "casino": [RULES[name] for name in ("sweep", "no_oxygen_trail", "fresh_hand")],
    "uranium": [RULES["decay"], RULES["noble_gases"]],
}
OWN_VARIANTS: dict[str, dict[str, Any]] = {
    "pig": {"seats": 3, "target": 30},
    "scopa": {"seats": 3, "target": 2},
    "chemical_casino": {"cards_per_turn": "any", "jokers": 8},
    "coop": {"seats": 3},
    "deck_builder": {"cell.Castle.count": 1},
    "draft": {"seats": 3, "rounds": 1},
    "duel": {},
    "liars_dice": {},
    "whist": {},
}


def strategies_of(game: str) -> list[str]:
    built_ins = [
        each.name + "[simulations=12]" * ("simulations" in each.parameters)
        for each in catalogue()
        if game in each.games and each.name != "trained"
    ]
    return built_ins + sorted(path.name for path in EXAMPLES.glob(f"{game}_*"))


@pytest.mark.parametrize(
    ("game", "rules", "strategy"),
    [
        pytest.param(game, rules, strategy, id=f"{game}-{number}-{strategy}")
        for game in game_names()
        for number, rules in enumerate(VARIANTS[game])
        for strategy in strategies_of(game)
    ]
    + [
        pytest.param(path, OWN_VARIANTS[name], strategy, id=f"{name}-{strategy}", marks=SLOW)
        for name, path in OWN_GAMES.items()
        for strategy in ("random", "greedy", "ismcts[simulations=12]", *PUPILS)
    ]
    + [
        pytest.param(game, rules, strategy, id=f"{game}-{number}-{strategy}", marks=SLOW)
        for game in game_names()
        for number, rules in enumerate([*VARIANTS[game], {"house_rules": HOUSE_RULES[game]}])
        for strategy in PUPILS
    ],
)
@pytest.mark.usefixtures("brief_training")
def test_conformance(game: str, rules: dict[str, Any], strategy: str) -> None:
    # The loop stops with an error at an illegal move.
    together = table(game, [strategy, "random"], **rules).play(range(6))
    other_table = table(game, [strategy, "random"], **rules)
    late, early = other_table.play(range(2, 6)), other_table.play(range(2))
    assert moves_of(early, late) == moves_of(together) != []
    assert not sees_hidden_cards(game, rules, strategy)


@pytest.mark.parametrize(
    ("game", "peek"),
    [
        ("casino", "behind(view).hands[1 - view.seat].argmax()"),
        ("casino", "behind(view).deck.cards[behind(view).deck.top]"),
        ("uranium", "behind(view).neutrons.hands[1 - view.seat]"),
        pytest.param(OWN_GAMES["scopa"], "behind(view).own__deck.slots[0]", marks=SLOW, id="own"),
    ],
)
def test_a_cheat_would_be_caught(game: str, peek: str, tmp_path: Path) -> None:
    (tmp_path / "cheat.py").write_text(
        "from sim.compiled.struct_views import behind\n"
        f"def choose(view, moves, params, rng): return int({peek}) % len(moves.points)"
    )
    assert sees_hidden_cards(game, {}, str(tmp_path / "cheat.py"))


def sees_hidden_cards(game: str, rules: dict[str, Any], strategy: str) -> bool:
    """Ask twice at each decision, with the same random numbers and the hidden cards moved."""
    seats = table(game, [strategy], **rules)
    state, player = seats.state, seats.players[0]
    batch, _ = seats._play(range(0), 0)
    shuffler = np.random.default_rng(SEED)
    for deal in range(2):
        steps.deal(state, SEED, deal)
        while not state.is_over:
            answers = set()
            position = int(shuffler.integers(1 << 62))
            for _ in range(2):
                with MOVE_HIDDEN.get(game, secrets_changed)(state, shuffler) or nullcontext():
                    player.rng.position = np.uint64(position)
                    answers.add(_ask(batch, state, seats.view, seats.moves, seats.world))
            if len(answers) > 1:
                return True
            steps.make(state, answers.pop())
    return False


@entry_point
def _ask(batch: Batch, state: Any, view: Any, moves: Any, world: Any) -> int:
    list_moves(state)
    return ask(batch, batch.players[0], state, (view, moves, world))


def exchange(pile: DrawPile, depth: int, cards: list[int], rng: np.random.Generator) -> list[int]:
    """Shuffle cards into the top of a pile, and take as many back."""
    places = (pile.top + np.arange(depth)) % pile.capacity
    mixed = rng.permutation([*pile.cards[places].tolist(), *cards])
    pile.cards[places] = mixed[:depth]
    pile.shuffle.position = np.uint64(rng.integers(1 << 62))
    return list(mixed[depth:].tolist())


def move_hidden_elements(game: Casino, rng: np.random.Generator) -> None:
    for seat in set(range(game.seats)) - {game.seat}:
        hand = game.hands[seat]
        held = np.repeat(np.arange(len(hand)), hand).tolist()
        # Cards that were put under the deck are in plain sight, so only the rest are moved.
        taken = np.array(exchange(game.deck, game.deck.unshuffled, held, rng), np.int64)
        new_hand = np.bincount(taken, minlength=len(hand))
        game.drawn[:] += new_hand - hand
        hand[:] = new_hand


def move_hidden_particles(game: Uranium, rng: np.random.Generator) -> None:
    handfuls = game.rules.handfuls
    for side in (game.protons, game.neutrons):
        for seat in set(range(game.seats)) - {game.seat}:
            held, hand = handfuls.cards[side.hands[seat]].tolist(), 0
            for card in exchange(side.pile, side.pile.size, held, rng):
                hand = handfuls.with_card[hand, card]
            side.hands[seat] = hand


MOVE_HIDDEN: dict[str, Any] = {"casino": move_hidden_elements, "uranium": move_hidden_particles}
