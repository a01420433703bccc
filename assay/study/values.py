"""Values as a designer types them: `target=200`, `1,any`, `100:1000:100`."""

import re
import tomllib
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from sim.errors import InputError, unknown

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


def plain(value: Any) -> Any:
    """A notebook's value (a numpy number, a tuple, a path) as a study would hold it."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if hasattr(value, "__fspath__") else value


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
    """Check a count, which may be written 1e6."""
    value = plain(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not low <= value <= high:
        quoted = ", without quotes" * (isinstance(value, str) and value.isdigit())
        raise InputError(
            f"{name} cannot be '{value}'. It takes a whole number from {low:,} to {high:,}{quoted}."
        )
    return value


def typed(table: Mapping[str, Any], key: str, kind: type, default: Any) -> Any:
    value = plain(table.get(key, default))
    if not isinstance(value, kind):
        words = {str: "text in quotes", bool: "true or false", dict: "a table", list: "a list"}
        raise InputError(f"{key} cannot be '{value}'. It takes {words[kind]}.")
    return value


def positive(name: str, value: Any) -> float:
    """Check a size, which may be written as a percentage."""
    number = plain(value)
    if isinstance(number, str) and re.fullmatch(r"\d*\.?\d+ ?%", number):
        number = float(number.rstrip("% ")) / 100
    if type(number) not in (int, float) or not 0 < number < 1e9:
        raise InputError(f"{name} cannot be '{value}'. It takes a number above 0.")
    return float(number)


def check_keys(
    table: Mapping[str, Any], known: Sequence[str], options: Container[str] = ()
) -> None:
    for key in table:
        if key not in known and key in options:
            raise InputError(f"'{key}' is an option of the game, so it belongs under [set].")
        if key not in known:
            raise unknown("key", key, known)


def checked_threads(threads: Any) -> int | None:
    return None if threads is None else whole("threads", threads, 1, MOST_THREADS)
