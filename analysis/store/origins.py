"""Where a run came from: its parent, and how to word its command for another number of games."""

import re

from pydantic import BaseModel

# The flags by which a run decides its number of games.
COUNTING_FLAGS = ("--games", "--precision", "--seconds")
# A word of a command with its quotation marks, in either platform's form.
SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")


class Origin(BaseModel, frozen=True, defer_build=True):
    """The facts behind a run's command, stored so that nothing has to be read out of its text."""

    parent: int | None = None  # the run that it was started from, or recorded like
    command_without_counts: str = ""  # has none of the COUNTING_FLAGS
    has_own_counts: bool = False  # whether it gives a line-up games of its own, as in greedy@500


def origin_of_old_run(command: str) -> Origin:
    """Migrate a run that was stored with no origin, of which only its command tells."""
    parent = re.match(r"assay (?:run --from|record .* --like) (\d+)\b", command)
    words = iter(SHELL_WORD.findall(command))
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
