"""Commands that explain what there is to play."""

from json import dumps
from typing import Annotated

from typer import Argument

from assay.cli import flags
from assay.shell import show


def rules(
    game: Annotated[str, Argument(metavar="GAME", help="casino or uranium.")],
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


COMMANDS = (rules,)
