"""The course of a game of Uranium, with the places where house rules are asked.

An atom is listed if some set of cards for it is allowed, and has the points of the best set. The
four steps return 0 since a function that is called by its address must return an integer.
"""

from sim.compiled.jit import compiled, entry_point, signed
from sim.games.uranium.handfuls import NO_CARDS
from sim.games.uranium.moves import code_for
from sim.games.uranium.options import ENDINGS
from sim.games.uranium.rules import end_if_due, lay_move
from sim.games.uranium.state import CHOOSING_ATOM, CHOOSING_CARDS, SWAP, Uranium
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
from sim.play.state import deal_game, find_moves, move_code, redeal
from sim.play.streams import Stream

BY_RULE = len(ENDINGS)  # the ending of a game that a house rule ended
BARRED = -(1 << 40)  # stands for the points of a forbidden move


@entry_point
def set_up(game: Uranium, seed: int, deal: int) -> int:
    deal_game(game, seed, deal)
    begin_game(game, seed, deal)
    game.turn = 0
    react(game, AFTER_DEAL)
    game.seat = game.seats - 1
    pass_play_on(game)
    check_begun(game)
    return 0


@entry_point
def list_moves(game: Uranium) -> int:
    begin_listing(game)
    if game.stage == CHOOSING_ATOM:
        list_atoms(game)
    else:
        best_points(game, game.atom, True)
    end_listing(game)
    return 0


@entry_point
def play(game: Uranium, move: int) -> int:
    """Make a choice. Once the move is whole, let the house rules react and pass play on."""
    house, seat = game.house, game.seat
    if game.stage == CHOOSING_ATOM:
        count_listing(house)
        game.atom, game.stage = game.move_atom[move], CHOOSING_CARDS
        return 0
    # The game sets a score to the heaviest atom and does not add to it, so the rules' points are
    # taken out meanwhile.
    game.scores[seat] -= house.given[seat]
    take_move(game, move)
    lay_move(game, move)
    game.scores[seat] += house.given[seat]
    react(game, AFTER_MOVE)
    if not house.is_ended and (game.rules.finish_round or not game.goal_builders):
        react(game, AFTER_TURN)
    if not house.is_ended:
        house.plays_again &= not game.goal_builders >> seat & 1
        pass_play_on(game)
    finish(game, BY_RULE, False)
    return 0


@entry_point
def determinize(world: Uranium, game: Uranium, rng: Stream) -> int:
    redeal(world, game, rng)
    copy_house(world.house, game.house, rng)
    return 0


@compiled
def list_atoms(game: Uranium) -> None:
    """List the atoms that the house rules allow. Whoever is allowed none is stuck, and may swap."""
    by_cards = False
    for rule in range(game.house.n_rules):
        by_cards |= game.house.rules[rule].stages > 1
    find_moves(game)
    atoms, kept = game.options, 0
    for move in range(atoms + 1):
        atom = signed(game.move_atom[move])
        if atom == SWAP:
            game.options = kept
            if kept and not game.rules.may_always_swap:
                break
        points = best_points(game, atom, by_cards)
        if points != BARRED:
            game.move_atom[kept], game.atom_points[kept] = atom, points
            kept += 1
    game.stage, game.n_moves, game.n_scoring, game.goal_move = CHOOSING_ATOM, kept, game.options, -1
    for move in range(kept):
        game.points[move] = game.atom_points[move]
        if game.move_atom[move] == game.rules.goal:
            game.goal_move = move


@entry_point
def best_points(game: Uranium, atom: int, by_cards: bool) -> int:
    """The most points for an atom or the swap, or BARRED if the house rules forbid it.

    `by_cards` lists the sets of cards that are allowed, too.
    """
    points = 0 if atom == SWAP else signed(game.rules.protons[atom])
    game.stage, game.n_moves = CHOOSING_ATOM, 0
    if not judge(game, code_for(atom, NO_CARDS, NO_CARDS), points, 0):
        return BARRED
    if not by_cards:
        return signed(game.points[0])
    game.atom, game.stage = atom, CHOOSING_CARDS
    find_moves(game)
    best, kept = BARRED, 0
    for move in range(game.n_moves):
        if judge(game, move_code(game, move), points, kept):
            game.protons.move_part[kept] = game.protons.move_part[move]
            game.neutrons.move_part[kept] = game.neutrons.move_part[move]
            best = max(best, game.points[kept])
            kept += 1
    game.n_moves = kept
    return best


@compiled
def pass_play_on(game: Uranium) -> None:
    """Go on to the next turn that is not missed, or end the game if that is due."""
    while True:
        end_if_due(game, game.seat == game.seats - 1 and not game.house.plays_again)
        if game.is_over or begin_turn(game):
            return
