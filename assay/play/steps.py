"""One game of a designer's own in plain Python, told as it goes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assay.design.forms import plain
from assay.design.grids import MOST_GAMES, dotted, read_line_ups, variant_for
from assay.design.studies import LARGEST_SEED
from assay.design.values import whole
from assay.play.narration import say_deal, say_decision, say_outcome, scene_lines
from assay.play.replays import outcome_of
from assay.runner.training import with_training
from assay.shell import show
from sim.errors import InputError
from sim.model.plan import Arm
from sim.play.bots import Bots
from sim.play.stepper import Stepper
from sim.words import capital
from strategies.preparation import prepare


def step(
    game: str | Path,
    *,
    set: Mapping[str, Any] | None = None,
    players: Any = "greedy,greedy",
    seed: int = 0,
    number: int = 0,
) -> dict[str, Any]:
    """Play game `number` of a one-file game in plain Python, print it, and give its result."""
    line_up, *_ = read_line_ups(players, Path())
    settings = {key: plain(value) for key, value in dotted(set or {}).items()}
    variant = variant_for(str(game), len(line_up.strategies), settings)
    if not variant.game.file:
        raise InputError(f"Only a game of your own can be stepped. `assay replay` shows {game}.")
    arm = with_training(Arm(0, variant, line_up.seated(variant)))
    engine = variant.game.engine(variant)
    seed, number = whole("seed", seed, 0, LARGEST_SEED), whole("game", number, 0, MOST_GAMES)
    deal, rotation = divmod(number, arm.rotations)
    strategies = {place: prepare(spec, engine) for place, spec in enumerate(arm.strategies)}

    engine.is_plain = True
    stepper = Stepper(engine, [])
    # The games that a search imagines stay compiled, or they would drown the real one.
    engine.is_plain = not any(
        spec.built_in and spec.params.get("simulations") for spec in arm.strategies
    )
    bots, host = Bots(stepper, strategies, []), variant.game.host(variant)
    engine.is_plain = True

    seats = [f"seat {seat}" for seat in range(variant.seats)]
    stepper.deal(seed, deal, rotation)
    bots.begin_game(seed, number, rotation)
    show(say_deal(stepper, seats))
    while not stepper.over:
        scores, everyone = stepper.view.scores.tolist(), range(variant.seats)
        for line in scene_lines(host.scene(stepper), (), seats, scores, everyone):
            show(f"      {line}")
        turn, choices = stepper.view.turn, bots.choose((stepper.view.seat + rotation) % len(seats))
        show(f"Turn {turn}: {say_decision(variant.game, stepper.decide(choices), seats)}")
    outcome = outcome_of(stepper, variant.endings)
    show(capital(say_outcome(variant.game, outcome, seats)))
    return outcome
