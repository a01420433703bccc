"""Whole games, against the plain statement of the rules."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from sim.games.uranium.options import ENDINGS, SIDES
from sim.model.totals import WHOLE_GAME, WHOLE_WIN
from tests.helpers.uranium import (
    atoms_listed,
    by_side,
    cards_listed,
    engine_for,
    plain_twin,
    play_chunk,
    random_settings,
    sit_down,
)
from tests.plain.measures import measures
from tests.plain.uranium import ways_to_build


def check_view(stepper, game):
    view, engine = stepper.view, stepper.engine
    assert (view.seat, view.turn, view.scores.tolist()) == (game.seat, game.turn, game.scores)
    assert view.pawns.tolist() == game.pawns
    assert [np.repeat(view.star_values, row).tolist() for row in view.stars] == [
        sorted(stars) for stars in game.stars
    ]
    taken = {symbol for built in game.built for symbol in built} - {game.rules["goal"]}
    assert view.free.tolist() == [symbol not in taken for symbol in engine.symbols]
    assert by_side(view, view.hand) == tuple(tuple(sorted(game.hand[side])) for side in SIDES)
    others = [hand for hand in [*game.hands, game.piles] if hand is not game.hand]
    assert by_side(view, view.unseen) == tuple(
        tuple(sorted(card for cards in others for card in cards[side])) for side in SIDES
    )


def check_cards_are_conserved(stepper):
    engine = stepper.engine
    for name in SIDES:
        side = getattr(stepper.state, name)
        pile = side.pile
        in_pile = np.roll(pile.cards[: pile.capacity], -pile.top)[: pile.size]
        cards = np.concatenate([in_pile, *engine.handfuls.cards[side.hands]])
        counts = np.bincount(cards, minlength=len(engine.deck))
        assert counts.tolist() == [row[name] for row in engine.deck]


def check_atoms(stepper, game):
    atoms, moves, goal = atoms_listed(stepper), stepper.moves, game.rules["goal"]
    assert atoms == sorted(game.buildable(), key=lambda symbol: game.board[symbol]["protons"])
    swap = [0] * game.can_swap()
    assert moves.points.tolist() == [game.board[symbol]["protons"] for symbol in atoms] + swap
    assert moves.kind.tolist() == [0] * len(atoms) + [1] * len(swap)
    assert moves.options == moves.scoring == len(atoms)
    assert moves.goal == (atoms.index(goal) if goal in atoms else -1)
    assert not moves.from_hand.any()


def check_cards(stepper, game, symbol):
    atom = game.board.get(symbol)
    stars = game.stars[game.seat]
    expected = ways_to_build(atom, game.hand, stars, game.rules) if atom else game.swaps()
    listed = cards_listed(stepper)
    assert sorted(listed) == sorted(expected)
    assert stepper.moves.cards.tolist() == [len(p + n) for p, n in listed]
    assert set(stepper.moves.points) == {atom["protons"] if atom else 0}
    assert (stepper.view.stage, stepper.moves.goal) == (1, -1)
    assert stepper.moves.scoring == len(listed)


def check_stored(stored, told, cards):
    assert (stored.move, stored.subject) == (told["move"], told.get("atom"))
    parts = {part[0]: tuple(map(int, part[2:].split())) for part in stored.cards.split(", ")}
    assert (parts.get("p", ()), parts.get("n", ())) == cards


@pytest.mark.parametrize("seed", range(50))
def test_every_move_of_a_game_agrees(seed, full_board):
    rng = random.Random(seed)
    stepper = sit_down(engine_for(random_settings(rng, full_board)), seed, deal=3)
    check_game(stepper, plain_twin(stepper), rng)


def check_game(stepper, game, rng):
    while not stepper.over:
        check_view(stepper, game)
        check_cards_are_conserved(stepper)
        check_atoms(stepper, game)
        options, goal = stepper.state.options, stepper.moves.goal
        move = goal if goal >= 0 and rng.random() < 0.7 else rng.randrange(stepper.state.n_moves)
        choice = stepper.tell(move)
        stepper.play(move)
        assert stepper.state.options == stepper.state.n_scoring == options
        check_cards(stepper, game, choice.get("atom"))
        move = rng.randrange(stepper.state.n_moves)
        told = stepper.tell(move)
        assert choice == {key: told[key] for key in told if key not in SIDES}
        check_stored(stepper.stored(move), told, cards_listed(stepper)[move])
        game.play(told)
        stepper.play(move)
    assert (ENDINGS[stepper.state.ending], stepper.winners) == (game.ending, game.winners)
    assert (stepper.state.scores.tolist(), stepper.state.turn) == (game.scores, game.turn)


def count_move(counts, game, move):
    """Add a move that the plain game is about to make."""
    this_round = (game.turn - 1) // game.rules["seats"] + 1
    options, has_pawn = len(game.buildable()), game.pawns[game.seat] > 0
    cards = len(move["protons"] + move["neutrons"])
    counts["options"][""] += options
    counts["stuck_turns"][""] += not options
    counts["stuck_turns_with_pawns"][""] += has_pawn and not options
    counts["pawnless_turns"][""] += not has_pawn
    if move["move"] == "swap":
        counts["swaps"][""] += 1
        counts["cards_swapped"][""] += cards
        return
    counts["cards_laid"][""] += cards
    counts["atom_builds"][move["atom"]] += 1
    counts["atom_rounds"][move["atom"]] += this_round
    if move["atom"] == game.rules["goal"] and not goal_builders(game):
        stars = Counter(game.stars[game.seat])
        useful = sorted((stars & Counter(dict.fromkeys(stars, 2))).elements())
        counts["goal_games"][""] += 1
        counts["goal_rounds"][""] += this_round
        counts["goal_lengths"][str(this_round)] += 1
        counts["goal_star_copies"].update(map(str, stars.elements()))
        counts["goal_star_holders"].update(map(str, stars))
        counts["goal_star_sets"][" ".join(map(str, useful)) or "none"] += 1


def goal_builders(game):
    return sum(game.rules["goal"] in built for built in game.built)


def count_game(counts, game, opening_hands, measured):
    counts["pawnless_games"][""] += 0 in game.pawns
    counts["shared_goal_games"][""] += goal_builders(game) > 1
    counts["margin"][""] += measured["margin"]
    counts["comebacks"][""] += bool(measured["comeback"])
    counts["comeback_games"][""] += measured["comeback"] is not None
    for seat, hand in enumerate(opening_hands):
        cards = [f"{seat}:{value} {side}" for side in SIDES for value in hand[side]]
        counts["opening_copies"].update(cards)
        for card in cards:
            counts["opening_wins"][card] += WHOLE_WIN // len(game.winners) * (seat in game.winners)
    for seat in game.winners if game.ending == "goal" else []:
        counts["route_lengths"][str(len(game.built[seat]))] += 1
        counts["atom_winner_builds"].update(game.built[seat])
        for step, symbol in enumerate(game.built[seat], start=1):
            counts["route_atoms"][f"{step}:{symbol}"] += 1
            counts["route_periods"][f"{step}:{game.board[symbol]['period']}"] += 1


def check_chunk(engine, strategy, games, seed):
    chunk = play_chunk(engine, strategy, games, seed, logged_games=games)
    counts, decided_at = defaultdict(Counter), 0
    for number in range(games):
        stepper = sit_down(engine, seed, number)
        game = plain_twin(stepper)
        opening_hands = [{side: list(hand[side]) for side in SIDES} for hand in game.hands]
        for row in np.flatnonzero(chunk.moves["game"] == number):
            stepper.play(int(chunk.moves["choice"][row]))
            told = stepper.tell(chunk.moves["second_choice"][row])
            assert chunk.moves["subject"][row] == told.get("atom", "")
            stepper.play(chunk.moves["second_choice"][row])
            count_move(counts, game, told)
            game.play(told)
        measured = measures(game, game.board[game.rules["goal"]]["protons"] / 2)
        count_game(counts, game, opening_hands, measured)
        decided_at += measured["decided_at"] or 0
        assert {name: column[number] for name, column in chunk.games.items()} == {
            "game": number,
            "winners": sum(1 << seat for seat in game.winners),
            "ending": ENDINGS.index(game.ending),
            "turns": game.turn,
            "decisions": game.turn,
            "scoring_turns": game.scoring_turns,
            "lead_changes": measured["lead_changes"],
            **{f"score_{seat}": score for seat, score in enumerate(game.scores)},
        }
    for name, expected in counts.items():
        assert +Counter(chunk.totals[name].by_key()) == +expected, name
    assert chunk.totals["decided_at"].values.sum() / WHOLE_GAME == pytest.approx(decided_at)
    return chunk


@pytest.mark.parametrize("seed", range(100, 120))
def test_outcomes_and_counters_agree(seed, full_board):
    engine = engine_for(random_settings(random.Random(seed), full_board))
    check_chunk(engine, ("greedy", "random")[seed % 2], games=3, seed=seed)


def test_the_tie_break_agrees_when_it_decides_and_when_it_cannot():
    settings = {"seats": 4, "goal": "C", "finish_round": True, "tie_break": "fewest_protons"}
    totals = check_chunk(engine_for(settings | {"hand_size": 2}), "greedy", 60, seed=1).totals
    assert 0 < totals["draws"].values.sum() < totals["shared_goal_games"].values.sum()
