"""Working out what Assay 0.1 left unsaid of a run: its `Origin`, and the players of its command."""

import json
import re
import tomllib

from duckdb import DuckDBPyConnection

from sim.model.plan import Origin

FORMER_DEFAULT = "greedy"  # it played wherever Assay 0.1 was given no players

# The flags by which a run decides its number of games.
COUNTING_FLAGS = ("--games", "--precision", "--seconds")
# The flags that follow `--players` in a stored command.
AFTER_PLAYERS = (*COUNTING_FLAGS, "--log-moves", "--threshold", "--seed")
# A word of a command with its quotation marks, in either platform's form.
SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")
OLD_RUNS = """
    SELECT run, command, study, players FROM runs JOIN arms USING (run)
    WHERE arm = 0 AND NOT contains(settings::VARCHAR, '"origin":')"""


def old_commands(connection: DuckDBPyConnection) -> dict[int, str]:
    """For each run that Assay 0.1 stored, the command that repeats it now."""
    rows = connection.execute(OLD_RUNS).fetchall()
    return {row[0]: command_of_old_run(*row) for row in rows}


def command_of_old_run(run: int, command: str, study: str, players: str) -> str:
    """A stored command, reworded if it relied on the former default. `players` is arm 0's JSON."""
    words = SHELL_WORD.findall(command)
    verb = words[1] if len(words) > 2 else ""
    if verb == "play" and "--players" in words[:-1]:
        place = words.index("--players") + 1
        is_seated = any(player["name"] == FORMER_DEFAULT for player in json.loads(players))
        if is_seated and FORMER_DEFAULT not in re.split("[,'\" ]", words[place]):
            words[place] = re.sub("(['\"]?)$", rf",{FORMER_DEFAULT}\1", words[place], count=1)
        return " ".join(words)
    if verb not in ("run", "robustness") or {"--players", "--from"} & set(words):
        return command
    try:
        table = tomllib.loads(study)
        variants = [table | variant for variant in table.get("variants") or [{}]]
    except (ValueError, TypeError, RecursionError):
        return command
    unsaid = [not variant.keys() & {"players", "tournament"} for variant in variants]
    if not any(unsaid):
        return command
    # The flag would replace the players of other variants, and those that robustness adds.
    if not all(unsaid) or verb == "robustness" or table.get("robustness"):
        return f"assay run --from {run}"
    place = next((n for n, word in enumerate(words) if word in AFTER_PLAYERS), len(words))
    return " ".join([*words[:place], "--players", FORMER_DEFAULT, *words[place:]])


def origin_of_old_run(command: str, reworded: str) -> Origin:
    """The origin that can be read from a run's command, as it was stored and as it is now."""
    parent = re.match(r"assay (?:run --from|record .* --like) (\d+)\b", command)
    words = iter(SHELL_WORD.findall(reworded))
    kept = []
    for word in words:
        if word in COUNTING_FLAGS:
            next(words, None)
        else:
            kept.append(word)
    return Origin(
        parent=int(parent[1]) if parent else None,
        command_without_counts=" ".join(kept),
        has_own_counts="@" in command,
    )
