"""What a seat knows of the cards: all that it has seen, and nothing else."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from sim.games import find_game
from sim.games.kit.memory import MOST_GROUPS, recall
from sim.games.kit.piles import is_seen
from sim.games.kit.steps import empty_log
from sim.play import steps
from sim.play.streams import Stream
from tests.helpers.own_games import EXAMPLES, secrets_changed, toy
from tests.helpers.possible_worlds import (
    CARDS,
    PILES,
    SEEN,
    first_worlds,
    narrowed,
    random_action,
    world_of,
)

HIDDEN = [pile for pile in PILES if pile not in SEEN]


@pytest.fixture(scope="module")
def bare_engine(tmp_path_factory):
    """A game that is only its piles, whose cards a test moves."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("game"))
        Path("toy.csv").write_text(CARDS)
        bodies = {"set_up": "pass", "moves": "game.offer(game.PLAY)", "play": "game.end()"}
        variant = find_game(toy("heap = Hands(cards, face_down=True)", **bodies)).variant({})
        return variant.game.engine(variant)


def positions_and_worlds(engine, *, with_hidden_choices):
    """Do random things to the piles. After each, give the state and the possible worlds."""
    state = engine.new_state()
    for seed in range(80):
        rng = random.Random(seed)
        steps.deal(state, 0, seed)
        worlds = first_worlds(state)
        for _ in range(14):
            action = random_action(world_of(state), rng)
            if with_hidden_choices or not action.hides_a_choice:
                worlds = narrowed(worlds, action, action.apply(state, rng))
                yield state, worlds


def contents(world):
    return tuple(tuple(sorted(pile)) for pile in world)


def test_what_a_seat_remembers_holds_in_every_possible_world_and_every_redeal(bare_engine):
    redealt, rng, remembered = bare_engine.new_state(), Stream(), 0
    for state, worlds in positions_and_worlds(bare_engine, with_hidden_choices=True):
        own = state.memories[0]
        recall(own)
        steps.redeal_into(redealt, state, rng)
        assert list(map(len, redealt.piles)) == list(map(len, state.piles))
        for pile in HIDDEN:
            order = own.known_order[pile].tolist()
            copies = Counter(dict(enumerate(own.known_copies[pile].tolist())))
            for cards in {world[pile] for world in (*worlds, world_of(redealt))}:
                assert copies <= Counter(cards)
                assert all(known in (-1, card) for known, card in zip(order, cards, strict=False))
            remembered += copies.total()
    assert remembered > 1000


def test_a_redeal_gives_piles_that_the_seat_cannot_rule_out(bare_engine):
    redealt, rng, changed = bare_engine.new_state(), Stream(), 0
    for state, worlds in positions_and_worlds(bare_engine, with_hidden_choices=False):
        possible = set(map(contents, worlds))
        for _ in range(4):
            steps.redeal_into(redealt, state, rng)
            assert contents(world_of(redealt)) in possible
            changed += contents(world_of(redealt)) != contents(world_of(state))
    assert changed > 500


def test_two_games_that_look_the_same_to_a_seat_give_it_the_same_memory_and_redeals(bare_engine):
    state, redealt, twins = bare_engine.new_state(), bare_engine.new_state(), 0
    for script in range(30):
        met = {}
        for deal in range(30):
            steps.deal(state, 0, deal)
            actions, choices, sight = random.Random(script), random.Random(deal), ()
            for step in range(6):
                sight += (random_action(world_of(state), actions).apply(state, choices),)
                recall(state.memories[0])
                steps.redeal_into(redealt, state, Stream(position=step))
                belief = state.memories[0].known_copies.tolist(), world_of(redealt)
                twins += sight in met and met[sight][1] != world_of(state)
                assert met.setdefault(sight, (belief, world_of(state)))[0] == belief
    assert twins > 1000


def test_a_card_that_was_seen_is_followed_through_a_swap_of_hidden_piles(bare_engine):
    state = bare_engine.new_state()
    steps.deal(state, 0, 0)
    hand, heap = state.own__hand[1], state.own__heap[1]
    card = state.own__deck.deal(hand)
    state.own__deck.deal(heap, 2)
    hand.show(0)
    hand.swap(heap)
    recall(state.memories[0])
    assert (len(hand), state.memories[0].known_order[heap.pile_number, 0]) == (2, card)


def test_a_long_game_keeps_what_is_remembered(bare_engine):
    state, redealt = bare_engine.new_state(), bare_engine.new_state()
    steps.deal(state, 0, 0)
    deck, heap = state.own__deck, state.own__heap[1]
    deck.show(0, top=1)
    card = deck.deal(heap)
    for _ in range(3):
        for _ in range(len(state.log.rows) // 2 + 1):
            heap.shuffle()
        empty_log(state)
    steps.redeal_into(redealt, state, Stream())
    assert list(redealt.own__heap[1]) == [card]


def test_memory_stays_true_with_more_groups_than_it_has_room_for(bare_engine):
    variant = bare_engine.variant.game.variant(
        {f"cell.{name}.count": 60 for name in bare_engine.names}
    )
    engine, rng, most_groups = variant.game.engine(variant), random.Random(0), 0
    state, redealt = engine.new_state(), engine.new_state()
    steps.deal(state, 0, 0)
    own, stack = state.memories[0], state.own__stack
    hidden = [state.piles[number] for number in HIDDEN]
    for step in range(600):
        source, target = rng.choice([pile for pile in hidden if pile]), rng.choice(hidden)
        source.deal(stack)
        stack.deal(target)
        target.shuffle()
        target.deal(rng.choice(hidden))
        if step % 10 == 0:
            recall(own)
            most_groups = max(most_groups, own.groups.bit_count())
            steps.redeal_into(redealt, state, Stream(position=step))
            for pile in HIDDEN:
                for game in (state, redealt):
                    assert (own.known_copies[pile] <= game.piles[pile].copies).all()
    assert most_groups > MOST_GROUPS - 3


def positions_of(example, deals, share=1.0, **settings):
    """A share of the positions of some random games, with their moves listed."""
    variant = find_game(EXAMPLES[example]).variant(settings)
    engine, rng = variant.game.engine(variant), random.Random(0)
    state, spare = engine.new_state(), engine.new_state()
    for deal in range(deals):
        steps.deal(state, 0, deal)
        while not state.is_over:
            steps.list_legal(state)
            if rng.random() < share:
                yield engine, state, spare
            steps.make(state, rng.randrange(state.n_moves))


SETTINGS = {
    "pig": {"target": 20},
    "scopa": {"seats": 3, "target": 2},
    "draft": {"seats": 4, "rounds": 2, "share": 0.5},
    "coop": {"seats": 3},
    "deck_builder": {"cell.Castle.count": 2, "share": 0.1},
    "chemical_casino": {"share": 0.1},
}


def seen_in(engine, state):
    view, moves = engine.view_class(state), engine.moves_class(state)
    return {
        (part, name): np.array(getattr(each, name)).tobytes()
        for part, each in enumerate((view, moves))
        for name in dir(each)
        if not name.startswith("_") and name != "stage"
    }


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_no_view_changes_with_what_the_seat_cannot_know(example):
    rng = np.random.default_rng(0)
    for engine, state, _ in positions_of(example, 3, **SETTINGS.get(example, {})):
        seen = seen_in(engine, state)
        with secrets_changed(state, rng):
            steps.list_legal(state)
            assert seen_in(engine, state) == seen


def cards_owned(state):
    """In the duel and the deck-builder, all have seen what went into each seat's deck."""
    held = [pile for pile in state.piles if pile.holder >= 0]
    return [sorted(c for p in held if p.holder == seat for c in p) for seat in range(state.seats)]


def hands_passed_on(state):
    """In the draft, the mover has held the hands of the next few seats in this round."""
    picks = (state.turn - 1) % (12 - state.seats)
    return [sorted(state.own__hand[(state.seat + n) % state.seats]) for n in range(picks + 1)]


ALSO_KNOWN = {
    "duel": cards_owned,
    "deck_builder": cards_owned,
    "draft": hands_passed_on,
    "liars_dice": lambda state: state.own__die[state.seat],
}


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_every_redeal_agrees_with_what_the_seat_has_seen(example):
    def known(state):
        seen = [list(pile) if is_seen(pile, state.seat) else len(pile) for pile in state.piles]
        cards = sorted(card for pile in state.piles for card in pile)
        return seen, cards, state.scores.tolist(), ALSO_KNOWN.get(example, bool)(state)

    rng, changed = Stream(), 0
    for _, state, redealt in positions_of(example, 6, **SETTINGS.get(example, {})):
        steps.redeal_into(redealt, state, rng)
        assert known(redealt) == known(state)
        changed += (world_of(redealt), list(redealt.cells)) != (world_of(state), list(state.cells))
    assert changed or example == "pig"
