"""The commands about players and single games.

They are `strategies`, `fit`, `train`, `replay`, `step` and `play`.
"""

import re
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import assay
from assay.cli import flags
from assay.shell import DATABASE, plug_ins_aside, show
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
    """A built-in strategy's record in the JSON of `assay strategies`."""
    numbers = [
        {
            "name": each.name,
            "default": None if built_in.weights_files else each.default,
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
    game: Annotated[str, Argument(metavar="GAME", help="A game, such as casino, or GAME.py.")],
    settings: flags.Set = None,
    output: Annotated[Path, Option(metavar="FILE", help="Where the weights go.")] = Path(
        "careful.toml"
    ),
    effort: Annotated[float, Option(metavar="X", help="Play this many times the usual games.")] = 1,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from the bundled weights.")
    ] = False,
    seed: flags.Seed = None,
    threads: flags.ThreadsFlag = None,
) -> None:
    """Fit careful's weights to a variant by self-play. The file that it writes is a strategy.

    \b
    Example:
      assay fit casino --set cards_per_turn=2 --output two-cards.toml
      assay run casino --set cards_per_turn=2 --players two-cards.toml,greedy
    """
    from assay.search.fitting import fit_and_write

    fit_and_write(game, settings, output, effort, from_scratch, seed, threads)


def train(
    game: Annotated[str, Argument(metavar="GAME", help="A game, such as casino, or GAME.py.")],
    settings: flags.Set = None,
    effort: Annotated[float, Option(metavar="X", help="Train this many times as long.")] = 1,
    output: Annotated[Path, Option(metavar="FILE", help="Where the player goes.")] = Path(
        "trained.json"
    ),
    start: Annotated[
        Path | None,
        Option(metavar="FILE", help="Go on from this player.  [default: a shipped one]"),
    ] = None,
    from_scratch: Annotated[bool, Option("--from-scratch", help="Start from nothing.")] = False,
    seed: Annotated[int, Option(metavar="S", help="Another seed gives another player.")] = 0,
    threads: flags.ThreadsFlag = None,
    json: flags.Json = False,
) -> None:
    """Teach a player any rules by self-play. The file that it writes is a strategy.

    Naming `trained` in a run trains four such players, with no file to keep.

    \b
    Example:
      assay train casino --set hand_size=8 --output eight.json
      assay run casino --set hand_size=8 --players eight.json,greedy
    """
    from assay.design.values import read_settings
    from sim.model.knowledge import WinRecord

    with plug_ins_aside():
        learned = assay.train(
            game,
            set=read_settings("--set", settings),
            effort=effort,
            seed=seed,
            output=output,
            start=start,
            from_scratch=from_scratch,
            threads=threads,
        )
    record = WinRecord(**learned["against_greedy"])
    result = record.wins_sentence(is_cooperative=learned.get("is_cooperative", False))
    if learned.get("challenge", {}).get("verdict") == "beaten":
        result += " A challenger beats it, so give it a higher --effort."
    show(dumps(learned) if json else f"Wrote {output}. {result}")


def replay(
    run: flags.Run = None,
    arm: Annotated[int, Option(metavar="A", help="The arm's number.")] = 0,
    game: Annotated[
        str, Option(metavar="G|FIRST:STOP", help="A game's number, or a range without STOP.")
    ] = "0",
    steps: Annotated[
        bool, Option("--steps", help="Show the table and the hands after each move.")
    ] = False,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page to step through, as FILE.html.")
    ] = None,
    chances: Annotated[
        bool,
        Option("--chances", help="Give each move's chance of winning, as for trained players."),
    ] = False,
    db: flags.Db = DATABASE,
    json: flags.Json = False,
    trust_source: flags.TrustSource = False,
) -> None:
    """Show stored games, move by move.

    \b
    Examples:
      assay replay 1
      assay replay 1 --arm 1 --game 41 --steps
      assay replay 1 --game 0:5 --output games.html
      assay replay 1 --game 0:100 --json
    """
    span = re.fullmatch(r"([0-9]{1,15})(?::([0-9]{1,15}))?", game)
    if not span:
        raise InputError(f"--game cannot be '{game}'. It takes a number, or a range such as 0:10.")
    if steps + json + (output is not None) > 1:
        raise InputError("Give only one of --steps, --output and --json.")

    from analysis.store.database import Database
    from assay.play import rendering
    from assay.play.replays import find_replays

    games = range(int(span[1]), int(span[2] or int(span[1]) + 1))
    replays = find_replays(Database(db), run, arm, games, trust_source, chances)
    if output is not None:
        rendering.write_page(replays, output, Database(db))
        show(f"The replay is {output.resolve()}")
        return
    while True:
        with plug_ins_aside():
            each = next(replays, None)
        if each is None:
            break
        if json:
            show(dumps(each.as_record()))
        else:
            for line in rendering.step_by_step(each) if steps else rendering.in_words(each):
                show(line)


def step(
    game: Annotated[str, Argument(metavar="GAME.py", help="A game of your own.")],
    settings: flags.Set = None,
    players: Annotated[
        str | None, Option(metavar="A,B,...", help="The line-up.  [default: trained]")
    ] = None,
    seed: flags.Seed = None,
    number: Annotated[int, Option("--game", metavar="G", help="The game's number.")] = 0,
) -> None:
    """Play one game in plain Python, so that print() and breakpoint() work.

    It is the same game as in a run with the same flags.

    \b
    Example:
      assay step pig.py --players random --game 7
    """
    from assay.design.values import read_settings

    changes = read_settings("--set", settings)
    assay.step(game, set=changes, players=players, seed=seed or 0, number=number)


def play(
    game: Annotated[str, Argument(metavar="GAME", help="A game, such as casino, or GAME.py.")],
    settings: flags.Set = None,
    players: Annotated[
        str,
        Option(metavar="A,B,...", help="Strategies and people. A person is me or human:Name."),
    ] = "me",
    seed: Annotated[
        int | None,
        Option(metavar="S", help="The same seed gives the same deals.  [default: a fresh one]"),
    ] = None,
    match: Annotated[
        int | None, Option(metavar="N", help="Play a match, to the first with N wins.")
    ] = None,
    db: flags.Db = DATABASE,
    no_store: Annotated[bool, Option("--no-store", help="Store no games.")] = False,
) -> None:
    """Play at the keyboard, against the computer or each other.

    \b
    Examples:
      assay play casino
      assay play casino --set cards_per_turn=any --players me,careful --match 3
      assay play uranium --players human:Ann,human:Bob,trained
    """
    from assay.play.match import play_at_keyboard

    play_at_keyboard(game, settings or [], players, seed, match, None if no_store else db)
