"""`assay strategies` and `assay fit`."""

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from assay.cli import flags
from assay.shell import show
from sim.errors import InputError

if TYPE_CHECKING:
    from strategies.catalogue import BuiltIn


def strategies(json: flags.Json = False) -> None:
    """List the built-in strategies and their parameters.

    \b
    Use one with other parameters, a restriction, or your own file:
      --players 'ismcts[simulations=200],greedy'
      --players 'greedy[upgrades=false],greedy'
      --players mine.py,careful
    """
    from assay.terminal import print_table
    from sim.games import find_game, game_names
    from strategies.specs import catalogue

    entries = [_entry(built_in) for built_in in catalogue()]
    if json:
        show(dumps(entries))
        return
    rows = []
    for entry in entries:
        rows.append((entry["strategy"], ", ".join(entry["games"]), entry["idea"]))
        for each in entry["parameters"]:
            default = "" if each["default"] is None else f"={each['default']}"
            rows.append((f"  {each['name']}{default}", "", each["help"]))
    for game in map(find_game, game_names()):
        rows += [(f"any[{name}=…]", game.name, text) for name, text in game.restrictions.items()]
    print_table(("strategy and parameters", "games", "meaning"), rows)
    show("\nWeights with no value shown are fitted: see `assay fit --help`.")


def _entry(built_in: "BuiltIn") -> dict[str, Any]:
    numbers = [
        {
            "name": each.name,
            "default": None if built_in.weights else each.default,
            "help": each.help,
        }
        for each in built_in.parameters.values()
    ]
    files = [{"name": f.name, "default": None, "help": f.help} for f in built_in.lists.values()]
    return {
        "strategy": built_in.name,
        "games": list(built_in.games),
        "idea": built_in.idea,
        "parameters": numbers + files,
    }


def fit(
    game: Annotated[str, Argument(metavar="GAME", help="casino or uranium.")],
    settings: flags.Set = None,
    output: Annotated[Path, Option(metavar="FILE", help="Where the weights go.")] = Path(
        "careful.toml"
    ),
    effort: Annotated[float, Option(metavar="X", help="Play this many times the usual games.")] = 1,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from the bundled weights.")
    ] = False,
    seed: flags.Seed = None,
    threads: flags.Threads = None,
) -> None:
    """Fit careful's weights to a variant by self-play. The file that it writes is a strategy.

    \b
    Example:
      assay fit casino --set cards_per_turn=2 --output two-cards.toml
      assay run casino --set cards_per_turn=2 --players two-cards.toml,greedy
    """
    from analysis.stats.estimates import Estimate
    from assay.study.studies import LARGEST_SEED
    from assay.study.values import checked_threads, read_settings, whole
    from assay.terminal import steps_progress
    from sim.files.drafts import check_destination
    from sim.games import find_game
    from sim.play.workers import available_cores
    from strategies.fitting import fit as fit_weights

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
        fitted = fit_weights(variant, seed, effort, cores, advance, from_scratch=from_scratch)
    fitted.write(output)
    show(f"Wrote {output}. On fresh deals, where an even share is 1 in {variant.seats}, it wins:")
    for rival, rate in fitted.against.items():
        show(f"  {Estimate(rate.mean, rate.low, rate.high, 'share').in_full()} against {rival}")


COMMANDS = (strategies, fit)
