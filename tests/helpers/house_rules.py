"""Writing house rules, and playing under them."""

from pathlib import Path
from textwrap import dedent

from sim.games import find_game
from sim.model.components import data_folder

EXAMPLES = {path.stem: str(path) for path in (data_folder() / "house-rules").glob("*/*.py")}


def written(source, name="rule", folder=Path()):
    path = folder / f"{name}.py"
    path.write_text(dedent(source).lstrip(), encoding="utf-8")
    return str(path)


def under(game, *rules, **settings):
    """A variant with these examples or files. In a setting's name, __ stands for a dot."""
    files = [EXAMPLES.get(rule, rule) for rule in rules]
    dotted = {key.replace("__", "."): value for key, value in settings.items()}
    return find_game(game).variant({**dotted, "house_rules": files})


def rows_of(chunk):
    return [{name: c.tolist() for name, c in rows.items()} for rows in (chunk.games, chunk.moves)]


def total(chunk, counter, key=None):
    count = chunk.totals[counter]
    return int((count.all if key is None else count[key]).sum())
