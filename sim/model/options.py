"""Declaring a game's options once, so that checks, help and labels all follow."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from sim.errors import InputError, nearest, unknown
from sim.words import listing

WHERE_LISTED = "`assay rules GAME` lists the options."
# Where a phrase takes the value or the entry. `str.format` is not used, since it would let a phrase
# from a database look into the value.
PLACE = re.compile(r"\{(0?|entry)\}")
MILLION = 1_000_000
HOUSE_RULES = "house_rules"
MOST_HOUSE_RULES = 16
ALL_FACTIONS = "all"
CountOrAny = Annotated[int, Field(ge=1, le=MILLION)] | Literal["any"]


@dataclass(frozen=True)
class About:
    """What an option means, and how a report speaks of its values."""

    help: str
    phrase: str  # with {} for the value
    phrases: Mapping[Any, str] = field(default_factory=dict)  # for values with words of their own
    # Other values that the rule sheet allows or leaves open.
    readings: Sequence[Any] = ()


def rule_files(given: Any) -> list[str]:
    """The value of `house_rules` as a list: it may be given as one file, as several, or as none."""
    files = re.split(r"(?<=\.py) *, *", given) if isinstance(given, str) else given
    if not isinstance(files, list) or not all(isinstance(file, str) for file in files):
        raise InputError(
            f"Option {HOUSE_RULES} cannot be '{as_typed(given)}'. It takes a .py file, a list of "
            "them in square brackets, or none."
        )
    if len(files) > MOST_HOUSE_RULES:
        raise InputError(f"That is {len(files)} house rules; the limit is {MOST_HOUSE_RULES}.")
    return [file for file in files if file != "none"]


def rule_names(given: Any) -> list[str]:
    return [PurePath(file).stem for file in rule_files(given)]


def factions_named(given: str, factions: Sequence[str]) -> list[str]:
    """The factions that a setting names: all of them, or some with + between."""
    named = list(factions) if given == ALL_FACTIONS else [n.strip() for n in given.split("+")]
    for name in named:
        if name not in factions:
            raise unknown("faction", name, factions, f"Join names with +, or write {ALL_FACTIONS}.")
    return named


HouseRules = Annotated[
    list[Annotated[str, Field(description="a .py file; or one such file, or none")]],
    BeforeValidator(rule_files),
    About("Files with rules of your own. Their PARAMS are options too, as in sweep.bonus.", "{}"),
]


class Options(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", defer_build=True)

    seats: int

    @classmethod
    def about(cls, name: str) -> About:
        notes = cls.model_fields[name.partition(".")[0]].metadata
        return next(note for note in notes if isinstance(note, About))

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """Check settings, where `count.O` is one entry of the table `count`."""
        values: dict[str, Any] = {}
        for key, value in settings.items():
            name, dotted, entry = key.partition(".")
            if name not in cls.model_fields:
                hint = f" For a parameter of {name}.py, set {HOUSE_RULES} too." if dotted else ""
                raise unknown("option", key, cls.model_fields, WHERE_LISTED + hint)
            if dotted and not isinstance(cls.model_fields[name].default, dict):
                raise unknown("option", key, [name])
            if dotted and isinstance(values.setdefault(name, {}), dict):
                values[name] = values[name] | {entry: value}
            else:
                values[name] = value
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            if "error" in fault.get("ctx", {}):
                raise InputError(str(fault["ctx"]["error"])) from None
            name, entry, *_ = *map(str, fault["loc"]), ""
            if isinstance(values[name], dict) and entry in values[name]:
                takes = cls._schema(name)["additionalProperties"]
                raise _wrong_value(f"{name}.{entry}", values[name][entry], takes) from None
            raise _wrong_value(name, values[name], cls._schema(name)) from None

    @classmethod
    def manual(cls) -> list[dict[str, Any]]:
        """A record for each option, for `assay rules` and the docs."""
        return [
            {
                "option": name,
                "default": cls.model_fields[name].default,
                "meaning": cls.about(name).help,
                "takes": _in_words(schema),
            }
            for name, schema in cls.model_json_schema()["properties"].items()
        ]

    @classmethod
    def phrase(cls, key: str, value: Any) -> str:
        """A setting in a designer's words, such as "one card per turn"."""
        owner, _, entry = key.partition(".")
        if key == HOUSE_RULES:
            names = rule_names(value)
            some = f"the house rule{'s' if len(names) > 1 else ''} {listing(names)}"
            return some if names else "no house rule"
        if owner not in cls.model_fields:  # but a house rule
            return f"{owner} {entry} {as_typed(value)}"
        about = cls.about(key)
        if isinstance(value, dict):
            return ", ".join(cls.phrase(f"{key}.{name}", n) for name, n in value.items()) or "as is"
        if not isinstance(value, list) and value in about.phrases:
            return about.phrases[value]
        shown = "/".join(map(str, value)) or "(none)" if isinstance(value, list) else value
        return PLACE.sub(lambda place: entry if place[1] == "entry" else str(shown), about.phrase)

    @classmethod
    def words_of(cls, name: str) -> list[Any]:
        """The values of an option that are not numbers, such as "any" or True."""
        schema = cls._schema(name)
        if schema.get("type") == "boolean":
            return [True, False]
        return [word for kind in schema.get("anyOf", [schema]) for word in _words(kind)]

    @classmethod
    def takes_numbers(cls, name: str) -> bool:
        schema = cls._schema(name)
        return any(
            kind.get("type") in ("integer", "number") for kind in schema.get("anyOf", [schema])
        )

    @classmethod
    def _schema(cls, name: str) -> dict[str, Any]:
        return dict(_schemas(cls)[name])


@lru_cache(16)
def _schemas(options: Any) -> Any:
    return options.model_json_schema()["properties"]


def as_typed(value: Any) -> str:
    """A value as it is written after `--set KEY=`."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}={as_typed(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _in_words(schema: dict[str, Any]) -> str:
    """What a JSON schema allows, in words."""
    if "anyOf" in schema:
        return ", or ".join(dict.fromkeys(map(_in_words, schema["anyOf"])))
    if words := _words(schema):
        return " or ".join(words)
    match schema["type"]:
        case "integer" | "number" if "minimum" not in schema:
            return "a number"
        case "integer":
            return f"a whole number from {schema['minimum']:,} to {schema['maximum']:,}"
        case "number":
            return f"a number from {schema['minimum']:,g} to {schema['maximum']:,g}"
        case "array":
            return f"a list in square brackets, each {_in_words(schema['items'])}"
        case "object":
            return f"for one card at a time, {_in_words(schema['additionalProperties'])}"
    return str(schema.get("description", "text"))


def _words(schema: dict[str, Any]) -> list[str]:
    if schema.get("type") == "boolean":
        return ["true", "false"]
    return [schema["const"]] if "const" in schema else list(schema.get("enum", []))


def _wrong_value(name: str, value: Any, schema: dict[str, Any]) -> InputError:
    message = f"Option {name} cannot be '{as_typed(value)}'. It takes {_in_words(schema)}."
    guess: object = None
    for kind in schema.get("anyOf", [schema]):
        if kind.get("type") == "integer" and type(value) in (int, float) and not math.isnan(value):
            guess = round(
                min(max(value, kind.get("minimum", -MILLION)), kind.get("maximum", MILLION))
            )
        elif kind.get("type") == "array" and type(value) in (int, str):
            guess = f"[{value}]"
        elif guess is None:
            guess = nearest(as_typed(value), _words(kind), cutoff=0.6)
    return InputError(message if guess is None else f"{message} Did you mean {guess}?")
