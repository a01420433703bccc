"""Lists the differences between two designs, down to single cards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sim.files.layouts import name_of
from sim.files.tables import Record
from sim.model.game import Variant
from sim.model.options import HOUSE_RULES, as_typed
from sim.model.plan import Arm
from sim.words import listing

MOST_LISTED = 40
# The values of cells that a row lacks: a card with no count has one copy.
USUAL_CELLS: Record = {"count": 1}


def changes_between(before: Arm, after: Arm) -> list[str]:
    """A short line for each change of an option, a card, a file or a player."""
    old, new = before.variant, after.variant
    options, code = list(_option_changes(old, new)), list(_code_changes(old, new))
    cells: list[str] = []
    for name, rows in new.components.items():
        cells += _cell_changes(name, old.components.get(name, []), rows)
        # Another file, option or rule would account for other columns or another order.
        if not options and not code:
            cells += _layout_changes(name, old.components.get(name, []), rows)
    lines = [*options, *cells, *code]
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
                owner = new if entry in value else old
                setting = owner.rules[key][entry]
                is_in_row = shows_in_row(owner.components, f"{key}.{entry}", setting)
                if was.get(entry) != value.get(entry) and not is_in_row:
                    yield f"{key}.{entry}: {was.get(entry, 'usual')} → {value.get(entry, 'usual')}"
        elif was != value and key == HOUSE_RULES:
            before, after = (new.game.options.phrase(key, files) for files in (was, value))
            if before != after:
                yield f"{before} → {after}"
        elif was != value:
            yield f"{key}: {as_typed(was)} → {as_typed(value)}"


def shows_in_row(components: Mapping[str, Sequence[Record]], key: str, value: Any) -> bool:
    """Whether a setting, such as `count.O` or `cell.Ace.rank`, shows in its card's row."""
    option, dot, entry = key.partition(".")
    name, _, column = entry.partition(".")
    rows = (row for rows in components.values() for row in rows)
    return bool(dot) and value in (r.get(column or option) for r in rows if name_of(r) == name)


def _code_changes(old: Variant, new: Variant) -> Iterator[str]:
    if old.game.file and new.game.file and old.game.file.source != new.game.file.source:
        yield "the game's file was edited"
    sources = {rule.name: rule.source for rule in old.house_rules}
    for rule in new.house_rules:
        if sources.get(rule.name, rule.source) != rule.source:
            yield f"the house rule {rule.name} was edited"


def _cell_changes(name: str, old: Sequence[Record], new: Sequence[Record]) -> Iterator[str]:
    """The changed cells of one component, then its new and removed rows."""
    before, after = ({name_of(row): USUAL_CELLS | row for row in rows} for rows in (old, new))
    new_columns = _columns(new)
    columns = [column for column in _columns(old) if column in new_columns]
    for key in filter(before.__contains__, after):
        for column in columns:
            was, now = before[key].get(column), after[key].get(column)
            if was != now:
                yield f"{key}: {column} {_shown(was)} → {_shown(now)}"
    for what, rows, others in (("new in", after, before), ("gone from", before, after)):
        if keys := [key for key in rows if key not in others]:
            yield f"{what} the {name}: {listing(keys, most=MOST_LISTED)}"


def _layout_changes(name: str, old: Sequence[Record], new: Sequence[Record]) -> Iterator[str]:
    """A component's new and removed columns, and a new order of its rows."""
    for what, rows, others in (("new in", new, old), ("gone from", old, new)):
        known = _columns(others)
        for column in _columns(rows):
            if column not in known:
                yield f"{what} the {name}: the column {column}"
    before, after = (list(map(name_of, rows)) for rows in (old, new))
    shared = set(before) & set(after)
    if [key for key in before if key in shared] != [key for key in after if key in shared]:
        yield f"the rows of the {name} are in another order"


def _columns(rows: Sequence[Record]) -> dict[str, None]:
    return {column: None for row in (*rows, USUAL_CELLS) for column in row}


def _shown(cell: Any) -> str:
    return "empty" if cell in (None, "") else str(cell)
