"""The built-ins play as they say, and each rung beats those below it."""

import re
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from sim.compiled.jit import entry_point
from sim.games.casino.formulas import atoms_of
from sim.play.dealer import HaltedError
from sim.play.loop import Halt
from sim.play.state import describe_moves, determinize, list_moves
from sim.play.streams import Stream
from tests.helpers.strategies import (
    first_place_moves,
    least_win_rate,
    moves_of,
    play,
    positions,
    set_up,
    table,
)

ANY = {"cards_per_turn": "any"}
SEARCH, GLANCE = "ismcts[simulations=300]", "ismcts[simulations=30]"


@pytest.mark.parametrize(
    ("game", "rules", "stronger", "weaker", "deals"),
    [
        *[
            (game, rules, stronger, weaker, deals)
            for game, rules in (("casino", {}), ("casino", ANY), ("uranium", {}))
            for stronger, weaker, deals in (
                ("greedy", "random", 300),
                ("greedy", "novice", 300),
                ("careful", "greedy", 1000),
                (SEARCH, GLANCE, 300),
            )
        ],
        ("casino", {}, SEARCH, "greedy", 80),
        ("casino", ANY, SEARCH, "greedy", 200),
    ],
)
@pytest.mark.slow
def test_ordering(game: str, rules: dict[str, Any], stronger: str, weaker: str, deals: int) -> None:
    assert least_win_rate(play(game, [stronger, weaker], deals, **rules)) > 0.5


def test_search_plays_for_its_own_seat_among_three() -> None:
    assert least_win_rate(play("casino", [SEARCH, "random"], 20, seats=3)) > 0.6


def test_search_stops_when_halted() -> None:
    halt = Halt()
    seats = table("casino", ["ismcts[simulations=1000000]"], halt, target=1000)
    seats.play(range(0))
    threading.Timer(0.1, setattr, (halt, "requested", True)).start()
    started = time.perf_counter()
    with pytest.raises(HaltedError):
        seats.play(range(1))
    assert time.perf_counter() - started < 1


@entry_point
def _determinize(world: Any, state: Any, rng: Stream) -> None:
    determinize(world, state, rng)
    list_moves(world)
    describe_moves(world)


def test_an_imagined_casino_looks_the_same_and_hides_other_cards() -> None:
    rules = ANY | {"seats": 3, "captures_per_turn": 2, "closed_tricks": "return"}
    _, engine = set_up("casino", **rules)
    world, rng, redealt = engine.new_state([{}] * 3), Stream(), 0
    views = engine.view_class(world), engine.moves_class(world)
    for stepper in positions("casino", 10, **rules):
        _determinize(world, stepper.state, rng)
        for real, imagined in zip((stepper.view, stepper.moves), views, strict=True):
            for field in (name for name in dir(real) if not name.startswith("_")):
                assert np.array_equal(getattr(real, field), getattr(imagined, field)), field
        known = stepper.state.deck.size - stepper.state.deck.unshuffled
        real_deck, deck = (
            np.roll(pile.cards[: pile.capacity], -pile.top)[: pile.size].tolist()
            for pile in (stepper.state.deck, world.deck)
        )
        assert deck[len(deck) - known :] == real_deck[len(deck) - known :]
        cards = np.bincount(deck, minlength=world.hands.shape[1]) + world.hands.sum(axis=0)
        assert cards[:24].tolist() == (stepper.view.unseen + stepper.view.hand).tolist()
        redealt += not np.array_equal(world.hands, stepper.state.hands)
    assert redealt > 100


def made_by(strategy: str, **rules: Any) -> set[str]:
    rows = first_place_moves(play("casino", [strategy, "greedy"], 100, **rules))
    return {row["subject"] for row in rows if row["subject"] and row["turn"]}


def test_a_novice_knows_the_simplest_and_commonest_first() -> None:
    made = made_by("novice[knows=3]", **ANY)
    assert {"O2", "SiO"} <= made
    assert len(made) == 3
    assert made_by("novice[overlooks=1]") == set()


def test_a_novice_knows_a_list_however_its_formulas_are_written(tmp_path: Path) -> None:
    (tmp_path / "lesson.csv").write_text("formula\nOH2\nSiO2\n")
    made = made_by(f"novice[list={tmp_path / 'lesson.csv'}]", **ANY)
    assert sorted(map(atoms_of, made), key=sorted) == [atoms_of("H2O"), atoms_of("SiO2")]


def test_a_novice_in_uranium_lays_few_cards_unless_forced() -> None:
    def most_cards(strategy: str) -> int:
        rows = first_place_moves(play("uranium", [strategy, "greedy"], 50, swap="always"))
        return max(len(re.findall(r"\d+", row["cards"])) for row in rows if row["move"] == "build")

    assert [most_cards(f"novice[cards={n}]") for n in (1, 2, 3)] == [2, 4, 6]


def test_patient_puts_off_low_oxides() -> None:
    def low_oxides(strategy: str) -> int:
        rows = first_place_moves(
            play("casino", [strategy, "greedy"], 100, target=300, max_turns=12)
        )
        return sum(row["move"] == "capture" and row["subject"] in ("CaO", "SiO") for row in rows)

    assert low_oxides("patient") == 0
    assert low_oxides("patient[risk=1]") > 20


@pytest.mark.parametrize("name", ["greedy", "careful", GLANCE, "casino_wary.py"])
def test_restrictions_bind_one_player_only(name: str) -> None:
    head, _, rest = name.rstrip("]").partition("[")
    chunk = play("casino", [f"{head}[upgrades=false,cards_per_turn=1,{rest}]", name], 30, **ANY)
    held = first_place_moves(chunk)
    free = [row for row in moves_of(chunk) if row["seat"] != row["game"] % 2]
    assert {row["move"] for row in free} - {row["move"] for row in held} >= {"upgrade"}
    assert max(len(row["cards"].split()) for row in held) == 1
    assert max(len(row["cards"].split()) for row in free) > 1
