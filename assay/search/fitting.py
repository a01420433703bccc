"""The work of `assay fit`: fit a strategy's weights, write them to a file, and say how they do."""

from pathlib import Path

from analysis.stats.estimates import Estimate
from assay.design.studies import LARGEST_SEED
from assay.design.values import checked_threads, read_settings, whole
from assay.shell import show
from assay.terminal import steps_progress
from sim.errors import InputError
from sim.files.atomic_write import check_destination
from sim.games import find_game
from sim.play.workers import available_cores
from strategies.fitting import fit


def fit_and_write(
    game: str,
    settings: list[str] | None,
    output: Path,
    effort: float,
    from_scratch: bool,
    seed: int | None,
    threads: int | None,
) -> None:
    """Check the command's arguments, run `strategies.fitting.fit`, and print the win rates."""
    variant = find_game(game).variant(read_settings("--set", settings))
    check_destination(output, "weights")
    if output.suffix != ".toml" or output.exists():
        raise InputError(
            f"Cannot write {output}: give --output a new file name that ends in .toml."
        )
    cores, seed = (
        checked_threads(threads) or available_cores(),
        whole("seed", seed or 0, 0, LARGEST_SEED),
    )
    with steps_progress("Fitting") as advance:
        fitted = fit(variant, seed, effort, cores, advance, from_scratch=from_scratch)
    fitted.write(output)
    show(f"Wrote {output}. On fresh deals, where an even share is 1 in {variant.seats}, it wins:")
    for rival, rate in fitted.against.items():
        show(f"  {Estimate(rate.mean, rate.low, rate.high, 'share').in_full()} against {rival}")
