"""Lists the differences between two designs, down to single cards."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.files.tables import Record
from sim.model.game import Variant
from sim.model.options import HOUSE_RULES, as_typed
from sim.model.plan import Arm
from sim.words import listing

MOST_LISTED = 40


def changes_between(before: Arm, after: Arm) -> list[str]:
    """A short line for each change of an option, a card, a file or a player."""
    old, new = before.variant, after.variant
    lines = list(_option_changes(old, new))
    for name, rows in new.components.items():
        lines += _cell_changes(name, old.components.get(name, []), rows)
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


def _option_changes(old: Variant, new: Variant) -> Iterator[str]:
    """The changed options. A file's name is no change, and `count.O` shows in its card's row."""
    for key, value in new.rules.items():
        was = old.rules.get(key, value)
        if key in new.components and old.components.get(key) == new.components[key]:
            continue
        if isinstance(value, dict) and isinstance(was, dict):
            for entry in {**was, **value}:
                is_in_row = _is_in_row(new if entry in value else old, key, entry)
                if was.get(entry) != value.get(entry) and not is_in_row:
                    yield f"{key}.{entry}: {was.get(entry, 'usual')} → {value.get(entry, 'usual')}"
        elif was != value and key == HOUSE_RULES:
            before, after = (new.game.options.phrase(key, files) for files in (was, value))
            if before != after:
                yield f"{before} → {after}"
        elif was != value:
            yield f"{key}: {as_typed(was)} → {as_typed(value)}"


def _is_in_row(variant: Variant, option: str, entry: str) -> bool:
    """Whether the value of a dotted option, such as `count.O`, shows in its card's row."""
    name, _, column = entry.partition(".")
    rows = (row for rows in variant.components.values() for row in rows)
    cells = [row.get(column or option) for row in rows if str(next(iter(row.values()))) == name]
    return variant.rules[option][entry] in cells


def _cell_changes(name: str, old: Sequence[Record], new: Sequence[Record]) -> Iterator[str]:
    """The changed cells of one component, then its new and removed rows."""
    before, after = ({str(next(iter(row.values()))): row for row in rows} for rows in (old, new))
    for key in filter(before.__contains__, after):
        for column in {**before[key], **after[key]}:
            was, now = before[key].get(column), after[key].get(column)
            if was != now and all(any(column in row for row in rows) for rows in (old, new)):
                yield f"{key}: {column} {_shown(was)} → {_shown(now)}"
    for what, rows, others in (("new in", after, before), ("gone from", before, after)):
        if keys := [key for key in rows if key not in others]:
            yield f"{what} the {name}: {listing(keys, most=MOST_LISTED)}"


def _shown(cell: Any) -> str:
    return "empty" if cell in (None, "") else str(cell)
