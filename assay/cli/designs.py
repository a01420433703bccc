"""The commands about a design: `init`, `check`, `rules`, `tune`, `print` and `lab`."""

from contextlib import suppress
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import assay
from assay.cli import flags
from assay.shell import DATABASE, plug_ins_aside, show, show_wrapped
from sim.errors import InputError


def init(folder: Annotated[Path, Argument(metavar="DIR", help="Made if it is missing.")]) -> None:
    """Write components, studies, strategies, rules and games to edit. No file is overwritten.

    \b
    Example:
      assay init my-game
      assay run my-game/casino/study.toml
    """
    from assay.design import starter

    written = starter.init(folder)
    for path in starter.starter_files(folder):
        show(f"Wrote {path}" if path in written else f"Kept {path}, which was there already")
    show("\nEdit the files, look them over with `assay check`, and `assay run` a study.toml.")


def check(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Files of yours, or folders of them.")
    ],
    settings: flags.Set = None,
) -> None:
    """Find what is wrong or suspicious in your files.

    Components that are given together are checked against each other. Python files are run, and
    a game of your own is played a little.

    \b
    Examples:
      assay check my-game
      assay check deck.xlsx substances.csv --set target=300
    """
    from assay.design.values import read_settings
    from sim.files.tables import first_faults

    with plug_ins_aside():
        inspections = assay.check(*paths, set=read_settings("--set", settings))
    for inspection in inspections:
        show(inspection)
    if faults := dict.fromkeys(fault for inspection in inspections for fault in inspection.faults):
        heading = "Found 1 fault." if len(faults) == 1 else f"Found {len(faults):,} faults."
        shown = (fault for inspection in inspections for fault in first_faults(inspection.faults))
        raise InputError("\n".join([heading, *dict.fromkeys(shown)]))


def rules(
    game: Annotated[str, Argument(metavar="GAME", help="A game, such as casino, or GAME.py.")],
    json: flags.Json = False,
) -> None:
    """List a game's options, with their defaults and the values that they take.

    \b
    Example:
      assay rules casino
    """
    from assay.terminal import print_table
    from sim.games import find_game
    from sim.model.options import as_typed

    found = find_game(game)
    options = found.options.manual()
    if json:
        show(dumps(options))
        return
    show(f"{found.credit} Change an option with --set KEY=VALUE.\n")
    rows = [(o["option"], as_typed(o["default"]), o["meaning"], o["takes"]) for o in options]
    print_table(("option", "default", "meaning", "takes"), rows)


def tune(
    goals: Annotated[
        str, Argument(metavar="GOALS.toml", help="The goals, and what may change to meet them.")
    ],
    output: Annotated[
        Path | None,
        Option(metavar="DIR", help="The search's own folder.  [default: named after the file]"),
    ] = None,
    threads: flags.ThreadsFlag = None,
    json: flags.Json = False,
) -> None:
    """Search for rules and cards that meet your goals. The same command resumes a search.

    \b
    A goals file:
      game = "casino"
      [goals]
      seat_wins = { min = "49%", max = "51%" }
      turns = { min = 20, max = 30 }
      [change]
      target = "80:200:10"
      head_start = "0:10"

    \b
    Example:
      assay tune reports/tune-casino.toml
    """

    with plug_ins_aside():
        tuned = assay.tune(goals, output=output, threads=threads)
    if json:
        show(dumps(tuned.to_dict(), allow_nan=False))
        return
    show_wrapped(tuned.as_text())
    files = tuned.to_dict()["files"]
    show(f"\nThe report is {Path(files['report']).resolve()}")
    show(f"The page for table testers is {files['table_test']}")
    deck = f"The deck is {files['deck']}, and " if "deck" in files else ""
    show(f"{deck}{files['study']} plays it against the present design.")


def print(
    design: Annotated[
        str, Argument(metavar="GAME|STUDY.toml|RUN", help="A game, a study, or a stored run.")
    ],
    settings: flags.Set = None,
    output: Annotated[Path, Option(metavar="FILE", help="Where the page goes.")] = Path(
        "prototype.html"
    ),
    language: Annotated[str, Option(metavar="en|ru|fr", help="Of the fixed wording.")] = "en",
    title: Annotated[str | None, Option(metavar="TEXT", help="Your name for the game.")] = None,
    backs: Annotated[
        bool, Option("--backs", help="Add the cards' backs, for printing on both sides.")
    ] = False,
    card_size: Annotated[
        str, Option(metavar="SIZE", help="poker, bridge, mini, tarot or square.")
    ] = "poker",
    db: flags.Db = DATABASE,
    trust_source: flags.TrustSource = False,
) -> None:
    """Make a page to print: the rules, hint table, score sheet and every card.

    \b
    Examples:
      assay print casino --set deck=my.xlsx --language ru
      assay print 3 --output third-draft.html
      assay print games/deck_builder.py --backs --card-size mini
    """
    from assay.design.values import read_settings

    changes = read_settings("--set", settings)
    with plug_ins_aside():
        page = assay.print(
            design,
            set=changes,
            output=output,
            language=language,
            title=title,
            backs=backs,
            card_size=card_size,
            db=db,
            trust_source=trust_source,
        )
    sides = " Print any cards on both sides, flipped on the long edge." if backs else ""
    show(f"Open {page.resolve()} in a browser, and print it at 100% scale.{sides}")


def lab(
    game: Annotated[
        str | None,
        Argument(metavar="[GAME|STUDY.toml]", help="By default the last one here, or else casino."),
    ] = None,
    port: Annotated[
        int, Option(metavar="N", help="[default: any that is free]", show_default=False)
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    threads: flags.ThreadsFlag = None,
    db: flags.Db = DATABASE,
    trust_source: flags.TrustSource = False,
) -> None:
    """Open a page on which you change a card or a rule, and see the effect as you type.

    \b
    Examples:
      assay lab casino
      assay lab my-game/casino/study.toml
    """
    with suppress(KeyboardInterrupt):
        assay.lab(
            game,
            port=port,
            browser=not no_browser,
            db=db,
            threads=threads,
            trust_source=trust_source,
        )
