"""Working out the `Origin` of a run that an earlier release stored without one."""

import re

from sim.model.plan import Origin

# The flags by which a run decides its number of games.
COUNTING_FLAGS = ("--games", "--precision", "--seconds")
# A word of a command with its quotation marks, in either platform's form.
SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\S)+""")


def origin_of_old_run(command: str) -> Origin:
    """The origin that can be read from the text of a run's command."""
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
