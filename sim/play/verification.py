"""The checks that a designer's game or house rule must pass before any command plays it."""

import hashlib
import random
import threading
from collections.abc import Callable
from typing import Any

from sim.compiled.cache import keep_newest, read_checked, write_checked
from sim.compiled.jit import cache_folder
from sim.errors import RuleError
from sim.play.engine import Engine
from sim.play.stepper import Stepper
from sim.scripts.guards import UnlikePythonError

# Plain Python is slow, so its work is counted: in moves offered, and rounds of the loops that
# offered them. Games are played until there has been enough of one of these.
ENOUGH_MOVES, ENOUGH_WORK, ENOUGH_GAMES = 400, 10_000, 40
# A game is left unfinished at either of these.
MOST_MOVES, MOST_WORK = 2000, 50_000
MOST_KEPT = 2000  # records of passed checks, in the cache folder

_passed: set[str] = set()
_checking = threading.RLock()


def once(check: Callable[[], None], *content: object) -> None:
    """Run a check, unless this content has passed it before on this computer."""
    digest = hashlib.sha256(repr(content).encode()).hexdigest()[:24]
    folder = cache_folder("sim")
    file = folder / "checks" / digest if folder else None
    with _checking:
        if digest not in _passed and not (file and read_checked(file)):
            check()
            if file:
                write_checked(file, b"passed")
                keep_newest(file.parent, MOST_KEPT)
        _passed.add(digest)


def compare_with_plain(
    engine: Engine, make_plain: Callable[[Any], None], snapshot: Callable[[Any], Any], who: str
) -> None:
    """Raise if random games differ between the compiled code and the Python that it came from.

    An ordinary mistake is left for a run to report, and for `assay step` to show.
    """
    compiled, plain = Stepper(engine, []), Stepper(engine, [])
    make_plain(plain.state)
    rng, moves, work = random.Random(0), 0, 0

    def position(stepper: Stepper) -> tuple[Any, ...]:
        state = stepper.state
        listed = None if stepper.over else (stepper.codes(), stepper.moves.points.tolist())
        return listed, state.scores.tolist(), state.seat, state.turn, state.winners, snapshot(state)

    def both(step: Callable[..., None], *arguments: int) -> bool:
        """Take a step in each, and say whether the game goes on."""
        try:
            step(compiled, *arguments)
        except RuleError as error:
            if isinstance(error.__context__, UnlikePythonError):
                raise
            return False
        step(plain, *arguments)
        if position(compiled) != position(plain):
            raise RuleError(
                f"{who}: by turn {compiled.state.turn} of a trial game, plain Python plays another "
                "game than the compiled file. Look for sums of True and False from an array of "
                "your own, np.argsort with ties, or a comparison of fractions that nearly tie."
            )
        return not compiled.over

    for deal in range(ENOUGH_GAMES):
        goes_on = both(Stepper.deal, 0, deal)
        while goes_on and moves < MOST_MOVES and work < MOST_WORK:
            moves, work = moves + 1, work + compiled.state.n_moves + compiled.state.house.steps
            goes_on = both(Stepper.play, rng.randrange(compiled.state.n_moves))
        if moves >= ENOUGH_MOVES or work >= ENOUGH_WORK:
            return
