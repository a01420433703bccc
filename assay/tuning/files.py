"""The deck file and the study that a search hands over."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.grids import LineUp
from assay.tuning.brief import Brief
from assay.tuning.folder import DECK, WEIGHTS
from strategies.syntax import take_apart

BEFORE, AFTER = "the present design", "the tuned design"
LOGGED_GAMES = 100


def deck_csv(brief: Brief, changes: Mapping[str, Any]) -> str:
    name, text = brief.game.tuning.deck, io.StringIO()
    columns = [column.name for column in brief.game.components[name].layout.columns]
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(brief.variant(changes).components[name])
    return text.getvalue()


def with_stronger_player(line_up: LineUp, name: str) -> tuple[str, ...]:
    """The line-up with another strategy wherever its first one sat."""
    return tuple(name if each == line_up.strategies[0] else each for each in line_up.strategies)


def stronger_line_ups(brief: Brief) -> dict[tuple[str, ...], LineUp]:
    """Line-ups that differ only in their first strategy share one stronger line-up."""
    return {with_stronger_player(line_up, ""): line_up for line_up in brief.line_ups}


def check_games(brief: Brief, line_up: LineUp) -> int:
    """A line-up with fewer games in the search has as many fewer in the check."""
    return -(-brief.check_games * (line_up.games or brief.games) // brief.games)


def study_toml(brief: Brief, changes: Mapping[str, Any]) -> str:
    """Each variant has the search's line-ups, and then the stronger ones."""
    in_deck = {numbers.option for numbers in brief.game.tuning.card_numbers(brief.variant({}))}
    tuned = {**brief.settings, **changes, brief.game.tuning.deck: DECK}
    tuned = {key: value for key, value in tuned.items() if key.partition(".")[0] not in in_deck}
    lines = [
        "# Before and after tuning, on deals that the search never saw. Play it with `assay run`.",
        f"game = {_toml(brief.game.name)}",
        f"title = {_toml(brief.title)}",
        f"seed = {brief.check_seed}",
        f"log_moves = {LOGGED_GAMES}",
    ]
    for name, settings, weights in zip(
        (BEFORE, AFTER), (brief.settings, tuned), WEIGHTS, strict=True
    ):
        players = [_players(u.strategies, u.folder, check_games(brief, u)) for u in brief.line_ups]
        players += [
            _players(names, line_up.folder, brief.stronger_games, weights)
            for names, line_up in stronger_line_ups(brief).items()
        ]
        lines += ["", "[[variants]]", f"name = {_toml(name)}", "players = ["]
        lines += [*(f"    {_toml(each)}," for each in players), "]", "", "[variants.set]"]
        lines += [f"{_key(key)} = {_toml(value)}" for key, value in settings.items()]
    return "\n".join(lines) + "\n"


def _players(names: Sequence[str], folder: Path, games: int, stronger: str = "") -> list[str]:
    *others, last = (_from_anywhere(name, folder) if name else stronger for name in names)
    # A single name in a list of line-ups would be read as one seat of a line-up.
    return [*(others or [last]), f"{last}@{games}"]


def _from_anywhere(strategy: str, folder: Path) -> str:
    """The strategy with full paths, since the study does not lie beside the goals file."""
    typed = take_apart(strategy)
    head, bracket, settings = strategy.partition("[")
    if Path(typed.head).suffix:
        head = head.replace(typed.head, str(folder / Path(typed.head).expanduser()), 1)
    for value in typed.settings.values():
        if isinstance(value, str) and (folder / value).is_file():
            settings = settings.replace(value, str(folder / value), 1)
    return head + bracket + settings


def _key(key: str) -> str:
    return key if key.isidentifier() else _toml(key)


def _toml(value: Any) -> str:
    """JSON's strings, numbers and lists are also TOML's, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
