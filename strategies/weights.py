"""Weights files: a strategy as a number for each of a game's move features."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import tomlkit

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
    """The text of a weights file, with the heading and each feature's meaning as comments."""
    features, document = weighted_built_in(game).parameters, tomlkit.document()
    for line in heading.splitlines():
        document.add(tomlkit.comment(line))
    document.add("game", tomlkit.item(game))
    document.add(tomlkit.nl())
    items = {name: tomlkit.item(int(w) if w == int(w) else w) for name, w in weights.items()}
    lengths = {name: len(name) + len(item.as_string()) for name, item in items.items()}
    for name, item in items.items():
        item.comment(features[name].help)
        item.trivia.comment_ws = " " * (max(lengths.values()) - lengths[name] + 2)
        document.add(name, item)
    return tomlkit.dumps(document)
