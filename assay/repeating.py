"""The command line that plays a run's games again."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.grids import dotted, read_line_ups
from assay.shell import command_line
from assay.studies import EVERY_FIGURE, Study
from assay.values import plain
from sim.options import as_typed


def repeat_command(words: Sequence[str], flags: Mapping[str, Any], study: Study) -> str:
    """`words` begin the command. A time budget's pilot adds the counts that it settles on."""
    flags = {key: value for key, value in flags.items() if value is not None}
    pairs = [("--set", f"{key}={as_typed(plain(v))}") for key, v in dotted(flags, "set").items()]
    for key in dotted(flags, "vary"):
        pairs.append(("--vary", f"{key}={','.join(map(as_typed, study.grids[0].vary[key]))}"))
    for line_up in read_line_ups(flags["players"], Path()) if "players" in flags else []:
        own_games = f"@{line_up.games}" if line_up.games else ""
        pairs.append(("--players", ",".join(line_up.strategies) + own_games))
    if not study.seconds and ("games" in flags or not study.text):
        pairs.append(("--games", as_typed(list(study.games_by_arm) or study.grids[0].games)))
    for name, reach in study.precision.items() if "precision" in flags else []:
        pairs.append(("--precision", f"{reach:g}" if name == EVERY_FIGURE else f"{name}={reach:g}"))
    if "log_moves" in flags:
        pairs.append(("--log-moves", str(flags["log_moves"])))
    pairs += [("--threshold", f"{key}={v}") for key, v in flags.get("thresholds", {}).items()]
    pairs.append(("--seed", str(study.seed)))
    switches = ["--totals-only"] * bool(flags.get("totals_only"))
    return command_line(["assay", *words, *switches, *(word for pair in pairs for word in pair)])
