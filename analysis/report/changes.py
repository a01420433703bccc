"""What sets one design apart from another, down to the card."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.files.tables import Record
from sim.model.game import Variant
from sim.model.options import HOUSE_RULES, as_typed
from sim.model.plan import Arm
from sim.words import listing

MOST_LISTED = 40


def changes_between(before: Arm, after: Arm) -> list[str]:
    """A short line for each."""
    old, new = before.variant, after.variant
    cells = dict(
        cell
        for name in new.components
        for cell in _cell_changes(name, old.components.get(name, []), new.components[name])
    )
    lines = [*_option_changes(old, new, cells), *cells.values()]
    if old.game.file and new.game.file and old.game.file.source != new.game.file.source:
        lines.append("the game's file was edited")
    sources = {rule.name: rule.source for rule in old.house_rules}
    lines += [
        f"the house rule {rule.name} was edited"
        for rule in new.house_rules
        if sources.get(rule.name, rule.source) != rule.source
    ]
    players = ["/".join(dict.fromkeys(arm.strategy_names)) for arm in (before, after)]
    if players[0] != players[1]:
        return [*lines, f"players: {players[0]} → {players[1]}"]
    pairs = zip(before.strategies, after.strategies, strict=False)
    edited = (b.name for a, b in pairs if a.path and b.path and not a.plays_like(b))
    return lines + [f"the player {name} was edited" for name in dict.fromkeys(edited)]


def _option_changes(old: Variant, new: Variant, cells: dict[tuple[str, str], str]) -> Iterator[str]:
    """An option such as count.O shows in its card's row, and is told there."""
    for key, value in new.rules.items():
        was = old.rules.get(key, value)
        if isinstance(value, dict) and isinstance(was, dict):
            for entry in {**was, **value}:
                row, _, column = entry.partition(".")
                if was.get(entry) != value.get(entry) and (row, column or key) not in cells:
                    yield f"{key}.{entry}: {was.get(entry, 'usual')} → {value.get(entry, 'usual')}"
        elif was != value and key == HOUSE_RULES:
            if (
                len(
                    phrases := list(
                        dict.fromkeys(new.game.options.phrase(key, v) for v in (was, value))
                    )
                )
                > 1
            ):
                yield " → ".join(phrases)
        elif was != value:
            yield f"{key}: {as_typed(was)} → {as_typed(value)}"


def _cell_changes(
    name: str, old: Sequence[Record], new: Sequence[Record]
) -> Iterator[tuple[tuple[str, str], str]]:
    """By row and column."""
    before, after = ({str(next(iter(row.values()))): row for row in rows} for rows in (old, new))
    for key in filter(before.__contains__, after):
        for column in {**before[key], **after[key]}:
            was, now = before[key].get(column), after[key].get(column)
            if was != now and all(any(column in row for row in rows) for rows in (old, new)):
                yield (key, column), f"{key}: {column} {_shown(was)} → {_shown(now)}"
    for what, rows, others in (("new in", after, before), ("gone from", before, after)):
        if keys := [key for key in rows if key not in others]:
            yield (name, what), f"{what} the {name}: {listing(keys, most=MOST_LISTED)}"


def _shown(cell: Any) -> str:
    return "empty" if cell in (None, "") else str(cell)
