"""A game as plain data: all that reading and reporting a run needs, with none of its code."""

from dataclasses import asdict
from typing import Annotated, Any, NoReturn

from pydantic import create_model

from sim.errors import InputError
from sim.files.layouts import FileLayout
from sim.model.components import Component
from sim.model.game import GameFile, GameSpec
from sim.model.metrics import Metric
from sim.model.options import About, Options

FACTS = (
    "name",
    "title",
    "credit",
    "version",
    "endings",
    "length_option",
    "has_points",
    "lowest_wins",
    "teams",
    "has_fixed_teams",
    "factions",
    "faction_option",
    "can_be_lost_by_all",
    "turns_per_round",
)


def describe(game: GameSpec) -> dict[str, Any]:
    """The description of a game that is stored with each run."""
    options = {
        name: [field.default, about.help, about.phrase, list(about.phrases.items())]
        for name, field in game.options.model_fields.items()
        for about in [game.options.about(name)]
    }
    return {
        "facts": {fact: getattr(game, fact) for fact in FACTS},
        "options": options,
        "seat_counts": game.seat_counts,
        "components": {name: dict(each.bundled) for name, each in game.components.items()},
        "metrics": list(map(asdict, game.metrics)),
    }


def described_game(description: dict[str, Any], file: GameFile | None = None) -> GameSpec:
    """A game that can be reported on, but not played."""

    def no_rules(_: object) -> NoReturn:
        raise InputError(f"The rules of {description['facts']['title']} are not installed.")

    fields: dict[str, Any] = {}
    for name, (default, meaning, phrase, phrases) in description["options"].items():
        readings = description.get("seat_counts", ()) if name == "seats" else ()
        about = About(meaning, phrase, dict(phrases), readings=readings)
        fields[name] = Annotated[Any, about], default
    return GameSpec(
        **description["facts"],
        options=create_model("StoredOptions", __base__=Options, **fields),
        components={
            name: Component(FileLayout(name, (), 0), bundled, is_own=file is not None)
            for name, bundled in description["components"].items()
        },
        metrics=tuple(Metric(**metric) for metric in description["metrics"]),
        settle=no_rules,
        doubts=no_rules,
        engine=no_rules,
        say_move=no_rules,
        host=no_rules,
        file=file,
    )
