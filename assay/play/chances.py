"""A trained player's estimate of the chance of winning after each legal move of a single game."""

from analysis.report.replays import RatedMove
from sim.model.game import GameSpec
from sim.model.knowledge import read_knowledge
from sim.play.stepper import Stepper
from strategies.learning.network import chances_of_moves, network_for


class MoveRater:
    """Rates the legal moves of a stepper's position, with a trained player's network."""

    def __init__(self, knowledge: str, game: GameSpec, stepper: Stepper) -> None:
        self._game, self._stepper = game, stepper
        self._net = network_for(read_knowledge(knowledge), stepper.engine)

    def chances(self) -> list[float]:
        """By legal move, the mover's chance of winning after it, from what the mover can see."""
        state = self._stepper.state
        chances_of_moves(self._net, state)
        return list(self._net.odds[: state.n_moves].tolist())

    def choices(self, made: int | None = None) -> list[RatedMove]:
        """The legal moves with their chances, best first. `made` is the move that was chosen.

        Of moves with the same words, only one is kept: the one made, or else the best.
        """
        chances, by_words = self.chances(), {}
        for move in sorted(range(len(chances)), key=lambda m: (m == made, chances[m])):
            words = self._game.say_move(self._stepper.tell(move))
            by_words[words] = RatedMove(words, chances[move], move == made)
        return sorted(by_words.values(), key=lambda choice: (-choice.chance, not choice.is_made))
