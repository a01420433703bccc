"""The course of a game of Casino, with the places where house rules are asked.

The four steps replace those in sim/play/state.py. They return 0 since a function that is called by
its address must return an integer.
"""

from sim.compiled.jit import compiled, entry_point, signed
from sim.games.casino.moves import list_captures
from sim.games.casino.options import ENDINGS
from sim.games.casino.recipes import CAPTURE, TRAIL, UPGRADE
from sim.games.casino.rules import clear_turn, end_if_due, end_on_scores, goes_on, lay_move, refill
from sim.games.casino.state import BY_TARGET, Casino
from sim.house.referee import (
    begin_game,
    begin_listing,
    begin_turn,
    check_begun,
    copy_house,
    count_listing,
    end_listing,
    finish,
    judge,
    react,
    take_move,
)
from sim.play.house import AFTER_DEAL, AFTER_MOVE, AFTER_TURN
from sim.play.results import standings
from sim.play.state import deal_game, find_moves, move_code, redeal
from sim.play.streams import Stream

BY_RULE = len(ENDINGS)  # the ending of a game that a house rule ended


@entry_point
def set_up(game: Casino, seed: int, deal: int) -> int:
    deal_game(game, seed, deal)
    begin_game(game, seed, deal)
    game.seat = game.turn = 0
    react(game, AFTER_DEAL)
    game.seat = game.seats - 1
    if not (game.rules.dealer_opening and may_score(game)):
        pass_play_on(game)
    check_begun(game)
    return 0


@entry_point
def list_moves(game: Casino) -> int:
    list_allowed(game)
    end_listing(game)
    return 0


@entry_point
def play(game: Casino, move: int) -> int:
    """Make a move, let the house rules react, and pass play on if the turn is over."""
    count_listing(game.house)
    take_move(game, move)
    if game.rules.recipes.kind[game.move_recipe[move]] == UPGRADE:
        game.last_owner = game.tricks.owner[game.move_trick[move]]
    kind = lay_move(game, move)
    # A trail or a pass scores only what house rules add, which `lay_move` does not count.
    if kind > UPGRADE:
        game.scores[game.seat] += game.points[move]
    react(game, AFTER_MOVE)
    if not is_over(game) and not (game.turn and has_more_moves(game, kind)):
        clear_turn(game)
        if game.turn:
            refill(game)
            react(game, AFTER_TURN)
        if not is_over(game):
            pass_play_on(game)
    finish(game, BY_RULE, True)
    return 0


@entry_point
def determinize(world: Casino, game: Casino, rng: Stream) -> int:
    redeal(world, game, rng)
    copy_house(world.house, game.house, rng)
    return 0


@entry_point
def list_allowed(game: Casino) -> None:
    """List the game's own moves, less those that a house rule forbids.

    `must_capture` applies only if a capture is left among them.
    """
    if game.captures_made:
        game.n_scoring = list_captures(game, 0)
    find_moves(game)
    begin_listing(game)
    kept, scoring, can_capture = 0, 0, False
    for move in range(game.n_moves):
        recipe = game.move_recipe[move]
        kind = game.rules.recipes.kind[recipe]
        if kind == TRAIL and can_capture and game.rules.must_capture:
            continue
        if judge(game, move_code(game, move), signed(game.points[move]), kept):
            game.move_recipe[kept] = recipe
            if kind == UPGRADE:
                game.move_trick[kept] = game.move_trick[move]
            kept += 1
            scoring += kind <= UPGRADE
            can_capture |= kind == CAPTURE
    game.n_moves, game.options, game.n_scoring = kept, kept, scoring


@compiled
def may_score(game: Casino) -> bool:
    """List the allowed moves, and say whether any of them scores.

    Some decisions are put only to a seat that can capture.
    """
    list_allowed(game)
    if not game.n_scoring:
        count_listing(game.house)
    return game.n_scoring > 0


@compiled
def has_more_moves(game: Casino, kind: int) -> bool:
    return goes_on(game, kind) and (kind == UPGRADE or may_score(game))


@compiled
def is_over(game: Casino) -> bool:
    """Whether the game is over, after ending it if a seat has reached the target.

    A rule can take anyone to the target, and not only the mover.
    """
    if not game.rules.finish_round and standings(game).top_score >= game.finish_line:
        end_on_scores(game, BY_TARGET)
    return game.is_over or game.house.is_ended


@entry_point
def pass_play_on(game: Casino) -> None:
    """Go on to the next turn that has a decision, or end the game if that is due."""
    while True:
        if game.turn:
            end_if_due(game, game.seat == game.seats - 1 and not game.house.plays_again)
        if game.is_over:
            return
        if begin_turn(game):
            if game.held[game.seat]:
                return
            refill(game)
