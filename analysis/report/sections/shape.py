"""The shape of a game: how long it runs, and how the gap between the players grows."""

from collections.abc import Sequence

import numpy as np

from analysis.report.exhibits import Lines, Section, Series
from analysis.stats.comparisons import RunFigures
from analysis.stats.figures import ArmFigures
from sim.model.totals import LENGTH_STEPS
from sim.words import capital

MOST_SERIES = 6
# Charts stop where this share of games is left, since later points rest on very few.
RARE_LENGTH, RARE_ROUND = 0.001, 0.02
STEP_WIDTHS = np.diff(LENGTH_STEPS, append=LENGTH_STEPS[-1] + 100)


def lengths_section(run: RunFigures) -> Section:
    lengths = Lines(
        id="lengths-chart",
        title="How many games end at each length",
        note="A narrow hump means games of a predictable length.",
        series=[_length_series(run, figures) for figures in _charted(run)],
        x_axis="Turns",
        axis="Share of games",
        unit="share",
    )
    return Section(
        "lengths", "Game length", [_length_sentence(run, f) for f in run.focus], [lengths]
    )


def gap_section(run: RunFigures) -> Section:
    gaps = {figures: _gap_series(run, figures) for figures in (*_charted(run), *run.focus)}
    gap = Lines(
        id="gap-chart",
        title="The leader's lead over the runner-up, round by round",
        note=(
            "Each point averages the games that reach that round. Lopsided games end sooner, so "
            "the curve can fall: what is left are the close ones."
        ),
        series=[gaps[figures] for figures in _charted(run)],
        x_axis="Round",
        axis="Lead in points",
    )
    sentences = [
        f"With {run.name(figures)}, the leader is {gaps[figures].values[0]} points ahead after the "
        f"first round, and the game is won by {figures.metric('margin')}."
        for figures in run.focus
        if gaps[figures].values
    ]
    return Section("gap", "How the score gap develops", sentences, [gap])


def _charted(run: RunFigures) -> Sequence[ArmFigures]:
    return run.main.arms if len(run.main.arms) <= MOST_SERIES else run.focus


def _length_at(figures: ArmFigures, share: float) -> int:
    """The place in LENGTH_STEPS that this share of games does not outlast."""
    by_step = figures.count("lengths").by_key()
    games = np.cumsum([by_step.get(str(step), 0) for step in LENGTH_STEPS])
    return int(np.searchsorted(games, share * games[-1]))


def _length_sentence(run: RunFigures, figures: ArmFigures) -> str:
    short, middle, long = (LENGTH_STEPS[_length_at(figures, share)] for share in (0.05, 0.5, 0.95))
    about = "about " * (long >= 100)
    return (
        f"With {run.name(figures)}, a typical game lasts {about}{middle} turns, and nine in ten "
        f"last from {about}{short} to {long}."
    )


def _length_series(run: RunFigures, figures: ArmFigures) -> Series:
    steps = range(_length_at(figures, RARE_LENGTH), _length_at(figures, 1 - RARE_LENGTH) + 1)
    lengths = figures.count("lengths")
    shares = [
        figures.share_of_games(lengths[LENGTH_STEPS[step]]).times(1 / STEP_WIDTHS[step])
        for step in steps
    ]
    x = [LENGTH_STEPS[step] for step in steps]
    return Series(capital(run.name(figures)), shares, run.colour(figures), x)


def _gap_series(run: RunFigures, figures: ArmFigures) -> Series:
    reached, gaps = figures.count("round_checkpoints"), figures.count("round_gaps")
    rounds = [
        step
        for step, width in zip(LENGTH_STEPS, STEP_WIDTHS, strict=True)
        if reached[step].sum() >= RARE_ROUND * figures.games * width
    ]
    values = [figures.mean(gaps[step], reached[step]) for step in rounds]
    return Series(capital(run.name(figures)), values, run.colour(figures), rounds)
