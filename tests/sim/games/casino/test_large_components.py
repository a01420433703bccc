"""Components that outgrow the engine's quick paths, against the plain statement of the rules."""

import random

import numpy as np
import pytest

from sim.compiled.lists import LIST_LANES
from sim.elements import ATOMIC_NUMBER
from sim.games.casino.counters import MOST_PENDING_MOVES
from sim.games.casino.sieve import TESTS
from sim.play.stepper import Stepper
from tests.helpers.games import play
from tests.sim.games.casino.test_rules import CASINO, check_move_by_move

SYMBOLS = sorted(ATOMIC_NUMBER, key=ATOMIC_NUMBER.get)


def formula(atoms):
    return "".join(f"{symbol}{n}" for symbol, n in atoms.items())


def many_elements(rng):
    """Every element is in the deck; a few, spread over the table, are common enough to combine."""
    common = ["O", *rng.sample(SYMBOLS[10:], 7)]
    deck = dict.fromkeys(SYMBOLS, 1) | dict.fromkeys(common, 25)
    picks = (rng.sample(common, rng.randint(1, 6)) for _ in range(60))
    substances = [{symbol: rng.choice([1, 1, 2]) for symbol in pick} for pick in picks]
    substances += [{symbol: 1, "O": n} for symbol in SYMBOLS[10:] for n in (1, 2)]
    return deck, substances, {"hand_size": 8, "table_cards": 12}


def high_counts(rng):
    """Neighbouring elements that are needed in many amounts, and upgrade in many ways."""
    deck = dict.fromkeys(["H", "Li", "C", "O"], 60)
    substances = [
        {symbol: rng.randint(1, 12) for symbol in rng.sample(list(deck), 2)} for _ in range(70)
    ]
    substances += [{"H": h, "C": c} for h in range(1, 6) for c in range(1, 6)]
    substances += [{"H": 7, "Li": 7, "C": 7, "O": n} for n in range(3, 10)]
    return deck, substances, {"hand_size": 16, "table_cards": 24, "upgrade_rule": "containing"}


def many_substances(rng):
    """More one-card captures than one block holds."""
    deck = dict.fromkeys(SYMBOLS[:12], 12)
    picks = (rng.sample(list(deck), rng.randint(2, 4)) for _ in range(420))
    substances = [{symbol: rng.choice([1, 1, 2]) for symbol in pick} for pick in picks]
    return deck, substances, {"hand_size": 4, "table_cards": 10}


def variant_of(components, cards, seed, folder):
    deck, substances, settings = components(random.Random(seed))
    distinct = {frozenset(atoms.items()): formula(atoms) for atoms in substances}
    rows = [f"{symbol},{count},1" for symbol, count in deck.items()]
    (folder / "deck.csv").write_text("\n".join(["element,count,value", *rows]))
    (folder / "substances.csv").write_text("\n".join(["formula", *distinct.values()]))
    files = {name: str(folder / f"{name}.csv") for name in ("deck", "substances")}
    rules = {"cards_per_turn": cards, "captures_per_turn": 2, "max_turns": 14, "target": 10_000}
    return CASINO.variant(files | rules | settings)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("cards", [1, 2, "any"])
@pytest.mark.parametrize("components", [many_elements, high_counts, many_substances])
@pytest.mark.slow
def test_every_legal_move_agrees(components, cards, seed, tmp_path):
    check_move_by_move(variant_of(components, cards, seed, tmp_path), seed)


def test_these_components_leave_every_quick_path(tmp_path):
    def engine(components, cards):
        return CASINO.engine(variant_of(components, cards, 0, tmp_path))

    wide, wide_any = engine(many_elements, 1), engine(many_elements, "any")
    assert (wide.recipes.width, wide.sieve.is_exact) == (128, True)
    assert not wide_any.sieve.is_exact
    assert wide_any.sieve.splits.tested.shape[1] > TESTS

    many = engine(many_substances, 1)
    assert (many.sieve.is_exact, len(many.sieve.rows)) == (True, 2)

    high = engine(high_counts, 1)
    assert not high.sieve.is_exact
    assert (high.sieve.dial.most < high.recipes.atoms.max(axis=0)).any()
    assert not high.upgrades.questions_suffice
    assert len(engine(high_counts, "any").sieve.rows) > 1
    assert np.diff(high.recipes.first_upgrade).max() > LIST_LANES


@pytest.mark.parametrize(
    ("table_cards", "turns"), [pytest.param(9900, 30, marks=pytest.mark.slow), (0, 600)]
)
def test_a_huge_table_and_a_long_game_are_counted_whole(table_cards, turns, tmp_path):
    (tmp_path / "deck.csv").write_text("element,count,value\nH,9000,1\nO,1000,1")
    rules = {"table_cards": table_cards, "target": 10_000, "max_turns": turns}
    variant = CASINO.variant({"deck": str(tmp_path / "deck.csv")} | rules)
    chunk = play(variant, ["random"], range(1), logged=1)
    assert len(chunk.games["game"]) == 1

    stepper, waiting, turn = Stepper(CASINO.engine(variant), [{}, {}]), 0, 0
    stepper.deal(0, 0, 0)
    for choice in chunk.moves["choice"].tolist():
        if stepper.view.turn > turn:
            turn = stepper.view.turn
            waiting += np.array([stepper.view.hand, stepper.view.table])
        stepper.play(choice)
    assert waiting.max() > 2**16 or len(chunk.moves["move"]) > 2 * MOST_PENDING_MOVES
    for kind, counter in (("capture", "substance_captures"), ("trail", "element_trailed")):
        assert chunk.totals[counter].values.sum() == (chunk.moves["move"] == kind).sum()
    counted = [
        chunk.totals[f"element_{where}_turns"].values.sum(axis=0) for where in ("hand", "table")
    ]
    assert np.array_equal(counted, waiting)
