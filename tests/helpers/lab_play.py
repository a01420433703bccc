"""Playing several games in one lab, by rewriting the study that it follows."""

import json
from pathlib import Path

from sim.files.atomic_write import write_atomically


def write_study(game, **settings):
    """A study whose figures cost next to nothing. Its title tells it from others."""
    title = json.dumps(_title(game, settings))
    lines = [f"game = '{game}'", f"title = {title}", "players = 'greedy'", "games = 2", "[set]"]
    lines += [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    # In one step, since a lab that catches the file empty shows a fault for a moment.
    write_atomically(Path("play.toml"), "\n".join(lines))
    return "play.toml"


def open_game(server, game, **settings):
    write_study(game, **settings)
    title = _title(game, settings)
    state = server.until(lambda state: state["design"]["title"] == title or state["file_fault"])
    assert not state["file_fault"], state["file_fault"]


def _title(game, settings):
    return " ".join([Path(game).stem, *map(str, settings.values())])
