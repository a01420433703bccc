"""`assay step`: playing one game of a designer's own in plain Python, and printing it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assay.design.forms import plain
from assay.design.grids import DEFAULT_STRATEGY, MOST_GAMES, dotted, read_line_ups, variant_for
from assay.design.studies import LARGEST_SEED
from assay.design.values import whole
from assay.play.narration import say_deal, say_decisions, say_outcome, scene_lines, scores_of
from assay.play.session import GameSession
from assay.runner.training import PLAYERS, TrainingPlan
from assay.shell import show
from sim.errors import InputError
from sim.model.plan import Arm
from sim.words import capital


def step(
    game: str | Path,
    *,
    set: Mapping[str, Any] | None = None,
    players: Any = None,
    seed: int = 0,
    number: int = 0,
) -> dict[str, Any]:
    """Play game `number` of a one-file game in plain Python, print it, and give its result."""
    line_up, *_ = read_line_ups(DEFAULT_STRATEGY if players is None else players, Path())
    settings = {key: plain(value) for key, value in dotted(set or {}).items()}
    variant = variant_for(str(game), len(line_up.strategies), settings)
    if not variant.game.can_run_in_plain_python:
        raise InputError(f"Only a game of your own can be stepped. `assay replay` shows {game}.")
    arm = Arm(0, variant, line_up.seated(variant))
    seed, number = whole("seed", seed, 0, LARGEST_SEED), whole("game", number, 0, MOST_GAMES)
    # Of the players that a run would have, only the one that plays this deal is needed.
    (arm,) = TrainingPlan.of([arm], seed).trained_arms([number // arm.rotations % PLAYERS])

    seats = [f"seat {seat}" for seat in range(variant.seats)]
    session = GameSession(arm, seed, in_plain_python=True)
    session.begin(number)
    stepper = session.stepper
    show(say_deal(stepper, seats))
    while session.to_move is not None:
        scene, scores = session.host.scene(stepper), scores_of(variant.game, stepper)
        for line in scene_lines(scene, (), seats, scores):
            show(f"      {line}")
        session.play_bot()
        *_, words = say_decisions(variant.game, stepper.history[-2:], seats)
        show(f"Turn {stepper.history[-1].turn}: {words}")
    outcome = session.result().outcome
    show(capital(say_outcome(variant, outcome, seats)))
    return outcome
