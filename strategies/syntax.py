"""Taking apart a strategy as it is typed, such as `my_bot.py:bold[caution=0.2]`."""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from sim.errors import InputError

WITH_SETTINGS = re.compile(r"(?P<head>.*)\[(?P<settings>[^\[\]]*)\]", re.DOTALL)
WITH_FUNCTION = re.compile(r"(?P<file>.*\.py):(?P<function>.*)", re.IGNORECASE)
# Up to the next comma that is not in quotes.
SETTING = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,])+""")


@dataclass(frozen=True)
class Typed:
    head: str  # a built-in's name, or a file
    function: str
    settings: dict[str, Any]


def take_apart(text: str) -> Typed:
    bracketed = WITH_SETTINGS.fullmatch(text)
    head, inside = (bracketed["head"].strip(), bracketed["settings"]) if bracketed else (text, "")
    if head.count("[") != head.count("]") or head.endswith("]"):
        raise InputError(
            f"Strategy '{text}' needs one pair of brackets, as in ismcts[simulations=200]."
        )
    settings = {}
    for setting in filter(str.strip, SETTING.findall(inside)):
        key, _, value = (part.strip() for part in setting.partition("="))
        if not (key and value):
            raise InputError(f"In strategy '{text}', write '{setting.strip()}' as KEY=VALUE.")
        if key in settings:
            raise InputError(f"Strategy '{text}' sets {key} twice.")
        settings[key] = _value(value)
    if named := WITH_FUNCTION.fullmatch(head):
        return Typed(named["file"], named["function"], settings)
    return Typed(head, "choose", settings)


def _value(text: str) -> Any:
    """A TOML value, a number that TOML would refuse such as .5, or a bare word."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        return float(text) if re.fullmatch(r"[-+]?(\.\d+|\d+\.)", text) else text
