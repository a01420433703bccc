"""The command line that repeats a run, and the `Origin` that is stored with it.

`words` are a command's first words, such as ["run", "casino"], and `flags` its keywords.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from assay.design.forms import plain
from assay.design.studies import EVERY_FIGURE, Overrides
from assay.shell import command_line
from sim.model.options import as_typed
from sim.model.plan import Origin, Plan


def with_command(plan: Plan, words: Sequence[str], flags: Mapping[str, Any]) -> Plan:
    """The plan, with the command that repeats it and that command's origin."""
    return replace(plan, command=repeat_command(words, flags), origin=origin_of(words, flags))


def repeat_command(words: Sequence[str], flags: Mapping[str, Any]) -> str:
    """The command that begins with `words` and has these flags, however they were typed."""
    keys, games = _read(flags), flags.get("games")
    pairs = [("--set", f"{key}={as_typed(plain(value))}") for key, value in keys.set.items()]
    pairs += [
        ("--vary", f"{key}={','.join(map(as_typed, each))}") for key, each in keys.vary.items()
    ]
    for line_up in keys.players:
        own_games = f"@{line_up.games}" if line_up.games else ""
        pairs.append(("--players", ",".join(line_up.strategies) + own_games))
    if games is not None:
        pairs.append(("--games", as_typed(plain(games))))
    for name, half_width in keys.precision.items():
        pairs.append(
            ("--precision", f"{half_width:g}" if name == EVERY_FIGURE else f"{name}={half_width:g}")
        )
    if keys.has("log_moves"):
        pairs.append(("--log-moves", str(flags["log_moves"])))
    pairs += [("--threshold", f"{key}={value}") for key, value in keys.thresholds.items()]
    pairs += [("--ignore", finding) for finding in keys.ignore]
    pairs.append(("--seed", str(keys.seed)))
    if flags.get("files"):
        pairs.append(("--files", flags["files"]))
    switches = ["--totals-only"] if keys.totals_only else []
    return command_line(["assay", *words, *switches, *(word for pair in pairs for word in pair)])


def origin_of(words: Sequence[str], flags: Mapping[str, Any]) -> Origin:
    """What code needs to know of the command that `repeat_command` gives for these arguments."""
    keys = _read(flags)
    return Origin(
        parent=flags.get("from_run"),
        command_without_counts=repeat_command(words, {**flags, "games": None, "precision": None}),
        has_own_counts=any(line_up.games for line_up in (*keys.players, *keys.tournament)),
    )


def recounted_command(origin: Origin, games: int | Sequence[int]) -> str:
    """A run's command with another number of games, or one for each arm.

    "" if it had no command.
    """
    if not origin.command_without_counts:
        return ""
    return f"{origin.command_without_counts} {command_line(['--games', as_typed(plain(games))])}"


def _read(flags: Mapping[str, Any]) -> Overrides:
    """The flags that were given, checked. `games` is left out, since it may be a list."""
    return Overrides.read({k: v for k, v in flags.items() if v is not None and k != "games"})
