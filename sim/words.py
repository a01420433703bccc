"""Lists, counts and seats, as a sentence has them."""

from collections.abc import Iterable


def listing(items: Iterable[object], last: str = "and", most: int = 100) -> str:
    """Items as a sentence lists them: "a, b and c", with `last` in place of "and".

    The list is cut short after `most` items, if that leaves out two or more.
    """
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(n: int, noun: str) -> str:
    """A number with its noun, such as "1 game" or "2,000 games"."""
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def seat_name(seat: int) -> str:
    return f"{ordinal(seat + 1)} seat"


def ordinal(n: int) -> str:
    suffix = "th" if 11 <= n % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
    return f"{n}{suffix}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
