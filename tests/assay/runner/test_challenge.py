"""Real challenges, of players whose strength is known."""

from pathlib import Path

import pytest

from assay.runner.challenge import challenge, edge_over
from assay.runner.learning import Training, train
from assay.runner.starts import shipped_player
from sim.games import find_game
from sim.model.knowledge import read_knowledge
from sim.play.dealer import HaltedError
from strategies.specs import read_strategy
from tests.helpers.own_games import EXAMPLES

pytestmark = pytest.mark.slow

CASINO = find_game("casino").variant({})


def challenge_of(variant, player, bots=(), threads=1):
    return challenge(variant, {}, player, bots, effort=1, seed=0, threads=threads)


@pytest.fixture(scope="module")
def shipped():
    return read_knowledge(shipped_player(CASINO, 0))


@pytest.fixture(scope="module")
def undertrained():
    return train(Training(CASINO, {}, effort=0.001), 1)


def test_casinos_shipped_player_holds_against_every_challenger(shipped):
    result = challenge_of(CASINO, shipped)
    assert not result.is_beaten
    assert [match.by for match in result.matches] == ["tree search", "search", "best response"]
    assert challenge_of(CASINO, shipped, threads=2) == result


def test_an_undertrained_player_is_beaten_even_by_a_challenge_of_its_own_effort(undertrained):
    result = undertrained.challenge
    assert result.is_beaten
    # With two seats, what the challenger wins in one the player loses in the other.
    for own, rival in zip(result.challenger_by_seat, result.player_by_seat[::-1], strict=True):
        assert own.mean + rival.mean == pytest.approx(1, abs=1e-4)
    wins = sum(each.mean for each in result.challenger_by_seat) / 2
    assert wins == pytest.approx(0.5 + result.edge, abs=1e-4)


def test_the_challenge_ends_with_the_first_bot_that_surely_wins(undertrained, folder):
    Path("bot.py").write_text(
        "def choose(view, moves, params, rng):\n    return moves.points.argmax()\n"
    )
    bot = read_strategy(str(folder / "bot.py"), CASINO, Path())
    result = challenge_of(CASINO, undertrained, [bot, read_strategy("careful", CASINO, Path())])
    assert result.is_beaten
    assert [match.by for match in result.matches] in (["bot.py"], ["bot.py", "careful"])


def test_a_player_that_never_mixes_its_moves_is_beaten_in_a_game_of_bluff():
    variant = find_game(EXAMPLES["liars_dice"]).variant({})
    player = train(Training(variant, {}, effort=0.05), 1).model_copy(update={"mixes": False})
    assert player.against_greedy.low > 0.5
    result = challenge_of(variant, player)
    assert result.is_beaten
    assert result.edge > 0.1


def test_the_edge_of_one_player_over_another(shipped, undertrained):
    ahead = edge_over(CASINO, {}, shipped, undertrained, 200, 1)
    assert ahead.is_above(0.1)
    behind = edge_over(CASINO, {}, undertrained, shipped, 200, 1)
    assert behind.mean == pytest.approx(-ahead.mean, abs=0.05)
    assert edge_over(CASINO, {}, shipped, shipped, 200, 1).mean == 0


def test_a_challenge_can_be_stopped_while_its_games_are_played(shipped):
    def stop():
        raise HaltedError

    with pytest.raises(HaltedError):
        challenge(CASINO, {}, shipped, effort=1, seed=0, threads=1, poll=stop)
