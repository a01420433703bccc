"""Uranium's own metrics and report sections."""

from typing import TYPE_CHECKING

from sim.review.metrics import Metric

if TYPE_CHECKING:
    from sim.review.exhibits import Section
    from sim.review.sources import RunFigures

METRICS = (
    Metric(
        name="rounds_to_goal",
        label="Rounds to the goal",
        meaning="The round in which the goal is first built, over the games that reach it.",
        top="goal_rounds",
        bottom="goal_games",
        more="a longer race",
        less="a shorter race",
    ),
    Metric(
        name="stuck_rate",
        label="Turns stuck",
        meaning="The share of turns in which the mover can build no atom.",
        top="stuck_turns",
        bottom="turns",
        unit="share",
        more="more turns with nothing to build",
        less="fewer turns with nothing to build",
    ),
    Metric(
        name="out_of_pawns_rate",
        label="Turns out of pawns",
        meaning="The share of turns in which the mover has no pawn, and can build only the goal.",
        top="pawnless_turns",
        bottom="turns",
        unit="share",
        more="more turns without a pawn",
        less="fewer turns without a pawn",
    ),
    Metric(
        name="pawns_run_out_rate",
        label="Games where pawns run out",
        meaning="The share of games in which someone places their last pawn.",
        top="pawnless_games",
        bottom="games",
        unit="share",
        more="more games in which pawns run out",
        less="fewer games in which pawns run out",
    ),
    Metric(
        name="swap_rate",
        label="Swaps",
        meaning="The share of turns spent on swapping cards.",
        top="swaps",
        bottom="turns",
        unit="share",
        more="more swaps",
        less="fewer swaps",
    ),
    Metric(
        name="cards_per_build",
        label="Cards per atom",
        meaning="How many cards are laid to build an atom, protons and neutrons together.",
        top="cards_laid",
        bottom="scoring_turns",
        more="longer sums",
        less="shorter sums",
    ),
    Metric(
        name="shared_goal_rate",
        label="Goal built by several",
        meaning="The share of games in which two or more build the goal, before any tie-break.",
        top="shared_goal_games",
        bottom="games",
        unit="share",
        more="more dead heats",
        less="fewer dead heats",
    ),
)


def sections(run: "RunFigures") -> list["Section"]:
    return []
