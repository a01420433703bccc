"""The compiled engine against the plain statement of the rules."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest

from sim.games import find_game
from sim.games.casino.chemistry import Chemistry
from sim.play.stepper import Stepper
from tests.helpers.games import play
from tests.plain.casino import Casino
from tests.plain.measures import measures

CASINO = find_game("casino")
FILES = {}
CHOICES = {
    "seats": [2, 3, 4],
    "cards_per_turn": [1, 2, 3, "any"],
    "target": [1, 30, 100, 250],
    "hand_size": [1, 3, 6, 8],
    "table_cards": [0, 1, 5],
    "trick_bonus": [0, 1, 4],
    "atom_bonus": [0, 1, 3],
    "upgrade_bonus": [0, 2],
    "dealer_opening": [True, True, False],
    "upgrades": [True, True, True, False],
    "closed_tricks": ["leave", "return"],
    "max_open_tricks": ["any", "any", 0, 1, 3],
    "refill": ["full", "one"],
    "captures_per_turn": [1, 2, "any"],
    "upgrade_rule": ["oxidation", "containing"],
    "min_atoms": [1, 2, 2, 3],
    "min_table_cards": [0, 0, 1, 2],
    "must_capture": [True, False],
    "upgrade_steals": [True, False],
    "oxidisers": [["F", "O", "Cl", "S"], ["H", "O"]],
    "finish_round": [True, False],
    "head_start": [[], [], [0, 7], [9, 0, 3, 4, 5]],
    "max_turns": [5, 60, 60],
    "deck": ["sqrt", "crust", "flat"],
    "substances": ["full", "school"],
    "price": [{}, {}, {"H2O": 9, "CaO": 1}],
    "without": [[], [], ["CO2", "FeO"]],
}
ELSEWHERE = ("prices", "house_rules")  # these have tests of their own
# A deck this small runs out, and goes round and round when tricks return.
SMALL_DECK = {"O": 14, "H": 5, "Fe": 5, "Si": 4, "Ca": 3, "S": 2, "Na": 2, "C": 2}


def random_variant(seed):
    rng = random.Random(seed)
    settings = {option: rng.choice(values) for option, values in CHOICES.items()}
    if settings["target"] == 1:
        settings["head_start"] = []
    if seed % 2:
        elements = [card["element"] for card in CASINO.variant({}, FILES).components["deck"]]
        settings |= {"count": {e: SMALL_DECK.get(e, 0) for e in elements}, "value": {"Fe": 2}}
        settings["target"] *= 4
    return CASINO.variant(settings, FILES)


def side_by_side(variant, seed, deal, rotation=0, twin=Casino):
    stepper = Stepper(CASINO.engine(variant), [{}] * variant.seats)
    stepper.deal(seed, deal, rotation)
    values = {card["element"]: card["value"] for card in variant.components["deck"]}
    return stepper, twin(variant.rules, values, Chemistry(variant).listed, stepper.piles["deck"])


def sorted_moves(moves):
    return sorted(json.dumps(move, sort_keys=True) for move in moves)


def test_every_option_is_drawn():
    assert set(CASINO.options.model_fields) == {*CHOICES, "count", "value", *ELSEWHERE}


@pytest.mark.parametrize("seed", range(120))
def test_every_legal_move_score_and_ending_agrees(seed):
    check_move_by_move(random_variant(seed), seed)


def check_move_by_move(variant, seed, twin=Casino):
    rng = random.Random(seed)
    deck = Counter({card["element"]: card["count"] for card in variant.components["deck"]})
    stepper, plain = side_by_side(variant, seed, deal=seed, twin=twin)
    elements = stepper.engine.chemistry.elements
    while not plain.ending:
        state, view = stepper.state, stepper.view
        moves = [stepper.tell(move) for move in range(state.n_moves)]
        assert sorted_moves(moves) == sorted_moves(plain.legal_moves())
        assert (state.seat, state.turn, list(state.scores)) == (
            plain.seat,
            plain.turn,
            plain.scores,
        )
        assert list(stepper.moves.points) == [move["points"] for move in moves]
        assert list(view.trick_number) == sorted(plain.tricks)

        def named(counts):
            return +Counter(dict(zip(elements, counts.tolist(), strict=True)))

        assert (named(view.hand), named(view.table)) == (+plain.hand, +plain.table)
        in_tricks = named(view.atoms[view.trick_substance].sum(axis=0))
        assert named(view.hand + view.table + view.unseen) + in_tricks + plain.gone == +deck

        scoring = [i for i, move in enumerate(moves) if "substance" in move]
        assert scoring == list(range(stepper.moves.scoring))
        choice = rng.choice(scoring if scoring and rng.random() < 0.7 else range(len(moves)))
        stepper.play(choice)
        plain.play(moves[choice])
    assert stepper.over
    assert CASINO.endings[stepper.state.ending] == plain.ending
    assert (stepper.winners, list(stepper.state.scores)) == (plain.winners, plain.scores)
    assert (stepper.state.turn, stepper.state.scoring_turns) == (plain.turn, plain.scoring_turns)


def test_the_random_options_reach_every_ending_and_draws():
    played = [play(random_variant(seed), ["greedy"], range(5)).games for seed in range(40)]
    assert {ending for games in played for ending in games["ending"]} == {0, 1, 2}
    assert any(int(winners).bit_count() > 1 for games in played for winners in games["winners"])


@pytest.mark.parametrize("seed", range(200, 230))
def test_rows_and_totals_agree_with_the_plain_measures(seed):
    variant = random_variant(seed)
    chunk = play(variant, ["greedy", "random"], range(2), seed=seed, logged=100)
    expected = Counter()
    for game in chunk.games["game"]:
        stepper, plain = side_by_side(variant, seed, *divmod(game, variant.seats))
        for choice in chunk.moves["choice"][chunk.moves["game"] == game].tolist():
            legal = plain.legal_moves()
            scoring = sum("substance" in move for move in legal)
            expected.update(
                options=len(legal), rich_decisions=scoring > 1, dry_decisions=not scoring
            )
            plain.play(stepper.tell(choice))
            stepper.play(choice)
        found = measures(plain, variant.rules["target"] / 2)
        assert chunk.games["lead_changes"][game] == found["lead_changes"]
        assert chunk.games["turns"][game] == plain.turn
        expected.update(
            margin=found["margin"],
            comebacks=found["comeback"] is True,
            comeback_games=found["comeback"] is not None,
            decided_at=(found["decided_at"] or 0) * 10**9,
            draws=len(plain.winners) > 1,
            round_checkpoints=sum(turn > 0 for turn, _ in plain.checkpoints),
            round_gaps=sum(sorted(s)[-1] - sorted(s)[-2] for turn, s in plain.checkpoints if turn),
        )
    for counter, total in expected.items():
        rounding = len(chunk.games["game"]) * (counter == "decided_at")
        assert chunk.totals[counter].all.sum() == pytest.approx(total, abs=rounding), counter


def test_the_worked_examples():
    stepper, _ = side_by_side(CASINO.variant({}), 0, 0)
    recipes = range(len(stepper.engine.recipes.kind))
    told = map(stepper.engine.stored_move, recipes)
    scores = zip(told, stepper.engine.recipes.points, strict=True)
    points = {(move.move, move.subject, move.cards): n for move, n in scores}
    assert points["capture", "H2O", "H"] == 12
    assert points["capture", "CaO", "Ca"] == 8
    assert points["upgrade", "CaO2", "O"] == 9


def test_the_default_data():
    chemistry = Chemistry(CASINO.variant({}))
    higher = chemistry.higher_oxidations
    assert (sum(map(len, higher.values())), len(higher)) == (261, 121)
    assert len(chemistry.listed) - len(chemistry.formulas) == 39
    assert "Fe2O3" in higher["FeO"]
    assert "FeS2" in higher["FeS"]
    assert "CaO2" not in higher
    assert "O2" not in higher


@pytest.mark.parametrize(
    ("deck", "strategy", "cards", "turns", "decisions", "options", "first_seat"),
    [
        ("sqrt", "greedy", 1, 17.15, 21.83, 5.30, 0.484),
        ("sqrt", "greedy", "any", 10.23, 12.46, 8.18, 0.515),
        ("sqrt", "random", 1, 27.44, 30.94, 8.50, 0.488),
        ("sqrt", "random", "any", 22.32, 24.52, 11.85, 0.500),
        ("crust", "greedy", 1, 24.87, 32.87, 3.92, 0.524),
        ("crust", "greedy", "any", 14.14, 15.61, 7.74, 0.548),
    ],
)
def test_means_agree_with_the_c_program(
    deck, strategy, cards, turns, decisions, options, first_seat
):
    variant = CASINO.variant({"deck": deck, "cards_per_turn": cards})
    chunk = play(variant, [strategy], range(100_000))
    assert chunk.games["turns"].mean() == pytest.approx(turns, rel=0.004)
    assert chunk.games["decisions"].mean() == pytest.approx(decisions, rel=0.004)
    mean_options = chunk.totals["options"].all.sum() / chunk.games["decisions"].sum()
    assert mean_options == pytest.approx(options, rel=0.004)
    assert (chunk.games["winners"] == 1).mean() == pytest.approx(first_seat, abs=0.005)


@pytest.mark.parametrize(
    ("settings", "cards", "turns", "scoring_rate", "lead_changes"),
    [
        ({}, 1, 17.0, 0.63, 1.14),
        ({}, "any", 10.2, 0.88, 0.77),
        ({"refill": "one"}, 1, 18.6, 0.58, 1.17),
        ({"refill": "one"}, "any", 18.3, 0.58, 1.27),
        ({"min_table_cards": 1}, 1, 17.0, 0.63, 1.14),
        ({"min_table_cards": 1}, "any", 16.0, 0.57, 0.85),
        ({"substances": "school"}, 1, 23.8, 0.43, 1.44),
        ({"substances": "school"}, "any", 16.1, 0.59, 0.99),
        ({"deck": "crust"}, 1, 25.1, 0.72, 1.67),
        ({"deck": "crust"}, "any", 14.2, 0.98, 0.89),
        ({"target": 160}, "any", 17.2, 0.84, 1.05),
    ],
)
def test_means_agree_with_an_independent_sample(settings, cards, turns, scoring_rate, lead_changes):
    """The reference figures are from 2,000 games: allow three of their standard errors."""
    games = play(
        CASINO.variant(settings | {"cards_per_turn": cards}), ["greedy"], range(30_000)
    ).games
    for column, mean, rounding in (("turns", turns, 0.05), ("lead_changes", lead_changes, 0.005)):
        assert games[column].mean() == pytest.approx(
            mean, abs=3 * games[column].std() / 2000**0.5 + rounding
        )
    assert games["scoring_turns"].sum() / games["turns"].sum() == pytest.approx(
        scoring_rate, abs=0.012
    )


def golden_playthroughs():
    lines = []
    for settings in ({}, {"cards_per_turn": "any", "seats": 3, "closed_tricks": "return"}):
        variant = CASINO.variant(settings)
        chunk = play(variant, ["greedy", "random"], range(3, 4), seed=7, logged=100)
        game = chunk.games["game"][1]
        stepper, _ = side_by_side(variant, 7, 3, rotation=1)
        lines += [f"{settings}, seed 7, game {game}", " ".join(stepper.piles["deck"][:30])]
        for choice in chunk.moves["choice"][chunk.moves["game"] == game].tolist():
            state, said = stepper.state, CASINO.say_move(stepper.tell(choice))
            lines.append(f"move {choice} of {state.n_moves}: seat {state.seat} {said}")
            stepper.play(choice)
        lines += [f"scores {stepper.state.scores.tolist()}", ""]
    return "\n".join(lines)


@pytest.mark.golden
def test_a_seed_names_its_games_for_good():
    golden = Path(__file__).with_name("golden.txt")
    assert golden_playthroughs() == golden.read_text(encoding="utf-8")
