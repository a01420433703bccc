"""A folder of files for a designer to start from."""

from pathlib import Path

from sim.errors import InputError
from sim.files.atomic_write import write_atomically
from sim.games import find_game, game_names
from sim.model.components import data_folder


def init(folder: str | Path) -> list[Path]:
    """Write each game's components, a study, and examples of strategies, rules and games.

    Gives the new files. One that exists already is left as it is.
    """
    written = []
    for path, original in starter_files(folder).items():
        if path.exists() or path.is_symlink():
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        written.append(write_atomically(path, original.read_bytes()))
    return written


def starter_files(folder: str | Path) -> dict[Path, Path]:
    """Where each file goes, and the bundled file that it copies."""
    data, files = data_folder(), {}
    for game in map(find_game, game_names()):
        home = Path(folder).expanduser() / game.name
        files[home / "study.toml"] = data / game.name / "study.toml"
        for name, component in game.components.items():
            files[home / f"{name}.csv"] = data / next(iter(component.bundled.values()))
        for example in sorted((data / "examples").glob(f"{game.name}_*.*")):
            files[home / example.name.removeprefix(f"{game.name}_")] = example
        for rule in sorted((data / "house-rules" / game.name).glob("*.py")):
            files[home / rule.name] = rule
    for example in sorted((data / "games").glob("*.*")):
        files[Path(folder).expanduser() / "games" / example.name] = example
    return files
