"""Inside the stated limits nothing is cut short, and past them the refusal is clear."""

import json
import random
from pathlib import Path

import pytest

from sim.elements import SYMBOLS
from sim.games import find_game
from sim.play.stepper import Stepper
from tests.helpers.processes import query
from tests.plain import casino as plain

COMMON = ("H", "C", "N", "O", "F", "S", "Cl")
LARGEST = {"hand_size": 12, "cards_per_turn": "any", "table_cards": 30, "target": 200}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """All 118 elements on 2,000 cards, and 5,000 substances."""
    folder, chance = tmp_path_factory.mktemp("largest"), random.Random(1)
    counts = {symbol: 127 if symbol in COMMON else 10 for symbol in SYMBOLS} | {"O": 128}
    cards = [f"{symbol},{n},{chance.randint(1, 9)}" for symbol, n in counts.items()]
    (folder / "deck.csv").write_text("\n".join(["element,count,value", *cards]))
    formulas = set()
    while len(formulas) < 5000:
        symbols = {chance.choice(SYMBOLS), *chance.sample(COMMON, chance.randint(1, 2))}
        formulas.add("".join(f"{s}{chance.choice((1, 1, 2, 3, 4))}" for s in sorted(symbols)))
    (folder / "substances.csv").write_text("\n".join(["formula", *sorted(formulas)]))
    return {name: str(folder / f"{name}.csv") for name in ("deck", "substances")}


def higher_when_asked(substances, upgrade_rule, oxidisers):
    """The plain rules' table of upgrades, without comparing all 25 million pairs first."""

    class Table(dict):
        def __missing__(self, low):
            holders = (s for s in substances if plain.atoms(low).keys() <= plain.atoms(s).keys())
            self[low] = [s for s in holders if plain.is_higher(low, s, upgrade_rule, oxidisers)]
            return self[low]

    return Table()


@pytest.mark.parametrize("upgrade_rule", ["oxidation", "containing"])
@pytest.mark.slow
def test_the_largest_game_lists_the_moves_of_the_plain_rules(files, monkeypatch, upgrade_rule):
    monkeypatch.setattr(plain, "higher_oxidations", higher_when_asked)
    variant = find_game("casino").variant(files | LARGEST | {"upgrade_rule": upgrade_rule})
    values = {card["element"]: card["value"] for card in variant.components["deck"]}
    formulas = [substance["formula"] for substance in variant.components["substances"]]
    stepper, chance = Stepper(variant.game.engine(variant), [{}, {}]), random.Random(2)
    longest, kinds = 0, set()
    for deal in range(2):
        stepper.deal(0, deal)
        game = plain.Casino(variant.rules, values, formulas, stepper.piles["deck"])
        while not stepper.over:
            moves = [stepper.tell(move) for move in range(stepper.state.n_moves)]
            assert in_order(moves) == in_order(game.legal_moves())
            choice = chance.randrange(len(moves))
            longest, kinds = max(longest, len(moves)), kinds | {move["move"] for move in moves}
            game.play(moves[choice])
            stepper.play(choice)
        assert (stepper.state.scores.tolist(), stepper.winners) == (game.scores, game.winners)
    assert longest > 100
    assert "upgrade" in kinds


def in_order(moves):
    return sorted(json.dumps(move, sort_keys=True) for move in moves)


@pytest.mark.slow
def test_the_largest_game_runs_and_its_counters_add_up(cli, files):
    settings = [
        word for pair in (files | LARGEST).items() for word in ("--set", "{}={}".format(*pair))
    ]
    cli("run", "casino", "--players", "greedy", *settings, "--games", 300, "--log-moves", 5)
    ((scored,),) = query("SELECT sum(list_sum(scores)) FROM games")
    assert query("SELECT sum(points) FROM substances") == [(scored,)]
    balance = "sum(drawn - scored - left_in_hand - left_on_table), count(*)"
    assert query(f"SELECT {balance} FROM elements") == [(0, 118)]


def test_refuses_a_gigabyte(cli):
    for name in ("huge.csv", "huge.toml", "huge.py"):
        with Path(name).open("wb") as file:
            file.truncate(10**9)
        assert "limit" in cli("check", name, status=2).stderr
    assert "20 MB" in cli("run", "casino", "--set", "deck=huge.csv", status=2).stderr


def test_refuses_brackets_a_thousand_deep(cli):
    deep = "[" * 1000 + "1" + "]" * 1000
    Path("list.csv").write_text(f"formula\n{'(' * 1000}H2O{')' * 1000}")
    Path("study.toml").write_text(f'game = "casino"\nset.head_start = {deep}')
    assert "longer than 100" in cli("check", "list.csv", status=2).stderr
    assert "not valid TOML" in cli("check", "study.toml", status=2).stderr
    assert (
        "too many brackets" in cli("run", "casino", "--set", f"head_start={deep}", status=2).stderr
    )


def test_refuses_a_grid_of_a_million_arms(cli, folder):
    Path("grid.toml").write_text('game = "casino"\n[vary]\ntarget = "1:1000"\nmax_turns = "1:1000"')
    for command in ("check", "run"):
        assert "1,000,000 arms" in cli(command, "grid.toml", status=2).stderr
    assert not Path("assay.duckdb").exists()


def test_refuses_too_many_ways_to_capture(cli):
    Path("list.csv").write_text("formula\nO9Si9Al9H9Na6Ca6Fe6Mg6K3C2")
    flags = ("--set", "hand_size=30", "--set", "cards_per_turn=any")
    assert "over 1,000,000 ways" in cli("check", "list.csv", *flags, status=2).stderr
