"""The moves and cards of a one-file game in words, whole or with some parts left untold."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sim.words import listing, seat_name

UNTOLD_PARTS = {"card": "a card", "cards": "some cards", "seat": "someone", "number": "?"}
SECRET_MOVE = "makes a secret move"


def with_counts(names: Iterable[str]) -> list[str]:
    """Each name once, as in "Copper ×3", in the order in which they first come."""
    return [f"{name} ×{n:,}" if n > 1 else name for name, n in Counter(names).items()]


def parts_in_words(told: Mapping[str, Any]) -> dict[str, str]:
    """What stands for each part in a move's wording. `told` is from `Engine.tell_move`."""
    return {
        "card": told.get("card", "nothing"),
        "cards": listing(with_counts(told.get("cards", []))) or "nothing",
        "seat": f"the {seat_name(told['to'])}" if "to" in told else "nobody",
        "number": f"{told.get('number', 0):,}",
    }


def sight_wording(viewer: str, pile: str, holder: int) -> str:
    """The wording for a card that is shown. `holder` is the pile's seat, or negative for none."""
    whose = "the" if holder < 0 else f"the {seat_name(holder)}'s"
    return f"{viewer} sees in {whose} {pile.replace('_', ' ').strip()}: {{card}}"


def without_parts(wording: str, parts: Collection[str]) -> str:
    """A wording that no longer names some parts: "plays {card}" becomes "plays a card"."""
    if "number" in parts:
        wording = re.sub(r"(\ban? )?(?<!\S)\{number\}$", "a number", wording)
    for part in parts:
        article = r"(\b(an?|the) )?" if part in ("card", "cards") else ""
        wording = re.sub(article + rf"\{{{part}\}}", UNTOLD_PARTS[part], wording)
    return wording
