"""Values as a designer types them: `target=200`, `1,any`, `100:1000:100`."""

import re
import tomllib
from collections.abc import Iterable
from typing import Annotated, Any

from assay.design.forms import between, checked, plain
from sim.errors import InputError

MOST_ARMS = 2000
MOST_THREADS = 1024
RANGE = re.compile(r"(-?\d{1,18}):(-?\d{1,18})(?::(-?\d{1,18}))?")


def read_value(text: str) -> Any:
    """A TOML value, or else a bare word. Lists may hold bare words too."""
    text = text.strip()
    if text.count("[") > 20:
        raise InputError(f"'{text[:20]}…' has too many brackets.")
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        if text.startswith("[") and text.endswith("]"):
            return [read_value(item) for item in split_list(text[1:-1])]
        return {"true": True, "false": False}.get(text.lower(), text)


def split_list(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    items, depth = [""], 0
    for token in re.findall(r'"[^"]*"|.', text):
        depth += (token in "[{") - (token in "]}")
        if token == "," and depth <= 0:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items]


def read_sweep(option: str, given: Any) -> list[Any]:
    """The values to try, from a list, or from text such as `1,any`. Ranges include their end."""
    if isinstance(given, str):
        given = [read_value(item) for item in split_list(given)]
    elif not isinstance(given, Iterable) or isinstance(given, dict):
        given = [given]
    values: list[Any] = []
    for item in given:
        ranged = RANGE.fullmatch(item) if isinstance(item, str) else None
        values += _steps(option, ranged) if ranged else [plain(item)]
        if len(values) > MOST_ARMS:
            raise InputError(f"{option} is given over {MOST_ARMS:,} values, which is the limit.")
    if not values:
        raise InputError(f"{option} is varied over no values.")
    return values


def _steps(option: str, ranged: re.Match[str]) -> list[int]:
    first, last, step = int(ranged[1]), int(ranged[2]), int(ranged[3] or 1)
    if step < 1 or last < first:
        raise InputError(
            f"The range {ranged[0]} of {option} is empty. Write FIRST:LAST:STEP, as in 100:500:100."
        )
    return list(range(first, last + 1, step)[: MOST_ARMS + 1])


def read_pairs(flag: str, texts: Iterable[str]) -> dict[str, str]:
    """The KEY=VALUE texts of a repeated flag."""
    pairs: dict[str, str] = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and value):
            raise InputError(f"{flag} {text} is not of the form KEY=VALUE, as in target=200.")
        if key in pairs:
            raise InputError(f"{flag} names {key} twice.")
        pairs[key] = value
    return pairs


def read_settings(flag: str, texts: Iterable[str] | None) -> dict[str, Any]:
    return {key: read_value(value) for key, value in read_pairs(flag, texts or []).items()}


def whole(name: str, value: Any, low: int, high: int) -> int:
    """A value, checked to be a whole number from `low` to `high`. An error calls it `name`."""
    return int(checked(name, value, Annotated[int, *between(low, high)]))


def checked_threads(threads: Any) -> int | None:
    return None if threads is None else whole("threads", threads, 1, MOST_THREADS)
