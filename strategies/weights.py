"""Weights files: a strategy as a number for each of a game's move features."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from sim.errors import InputError, unknown
from sim.files.sources import read_source
from strategies.catalogue import weighted_built_in


def read_weights(path: Path, game: str) -> dict[str, float]:
    """A weight for every feature, in order. Those that the file leaves out weigh 0."""
    try:
        written = tomllib.loads(read_source(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"Cannot read {path} as TOML: {error}.") from None
    if (meant_for := written.pop("game", game)) != game:
        raise InputError(f"{path} has weights for {meant_for}, but the game is {game}.")
    if not written:
        raise InputError(f"{path} has no weights. Give each a line, such as: points = 1")
    features = weighted_built_in(game).parameters
    for name in written:
        if name not in features:
            hint = f"Each line of {path} gives a feature of {game} its weight, as in: points = 1"
            raise unknown("feature", name, features, hint)
    return {name: each.check(written.get(name, 0), str(path)) for name, each in features.items()}


def weights_as_toml(weights: Mapping[str, float], game: str, heading: str) -> str:
    features = weighted_built_in(game).parameters
    settings = {name: f"{name} = {weight:.10g}" for name, weight in weights.items()}
    width = max(map(len, settings.values()))
    lines = [f"# {line}" for line in heading.splitlines()] + [f'game = "{game}"', ""]
    lines += [f"{setting:{width}}  # {features[name].help}" for name, setting in settings.items()]
    return "\n".join(lines) + "\n"
