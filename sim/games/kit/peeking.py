"""Finding moves that give away a secret: their list changes when the secrets are dealt anew."""

from typing import Any

from sim.compiled.jit import compiled, entry_point
from sim.errors import RuleError
from sim.games.kit.piles import LISTING
from sim.games.kit.state import Kit
from sim.play import steps
from sim.play.state import move_code
from sim.play.streams import Stream, below
from sim.words import listing

ENOUGH_MOVES = 3000


def check_no_peeking(engine: Any) -> None:
    """Raise if the moves on offer, or their points, depend on what the mover cannot see."""
    game, world = engine.new_state(), engine.new_state()
    try:
        peeks = _finds_peek(game, world, Stream())
    except Exception:
        # Any other mistake is left for a run to report, and for `assay step` to show.
        if not (game.house.line or world.house.line):
            raise
        peeks = bool(world.house.line) and world.house.hook == LISTING
    if peeks:
        raise RuleError(
            f"{engine.variant.game.title} ({engine.file.path}, line {game.lines[LISTING]}): in "
            f"turn {game.turn} of a trial game, the moves on offer give away a secret: they change "
            f"when {listing(engine.differences(world, game), 'or')} does. Make it public, or do "
            "not read it in moves."
        )


@entry_point
def _finds_peek(game: Kit, world: Kit, rng: Stream) -> bool:
    """Play random games. If two lists differ, the states are left at that position."""
    deal = moves = 0
    while moves < ENOUGH_MOVES:
        steps.deal(game, 0, deal)
        deal += 1
        while not game.is_over and moves < 10 * ENOUGH_MOVES:
            steps.list_legal(game)
            steps.redeal_into(world, game, rng)
            steps.list_legal(world)
            if not offer_the_same(game, world):
                return True
            steps.make(game, below(rng, game.n_moves))
            moves += 1
    return False


@compiled
def offer_the_same(game: Kit, world: Kit) -> bool:
    if game.n_moves != world.n_moves:
        return False
    for move in range(game.n_moves):
        if move_code(game, move) != move_code(world, move):
            return False
        if game.points[move] != world.points[move]:
            return False
    return True
