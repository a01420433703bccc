"""Reading numba's long error messages, for what went wrong and on which line of a file."""

import re
from pathlib import PurePath
from typing import NamedTuple


class CompileFailure(NamedTuple):
    """What numba said when it could not compile a designer's file."""

    cause: str  # one or more lines, without colours or the steps that led there
    line: int | None  # of the file, if numba names one

    @property
    def summary(self) -> str:
        """The cause in one short line, without numba's own terms."""
        lines = (line.strip() for line in self.cause.splitlines())
        gist = next((line for line in lines if line and not line.startswith("Failed in")), "")
        gist = re.sub(r"Function\(<(?:built-in )?(?:function|class) '?([\w.]+).*?>\)", r"\1", gist)
        gist = re.sub(
            r" found for signature:|:? Cannot determine Numba type.*|\. Raised from.*", "", gist
        )
        return gist[:160].rstrip(".:")


def read_failure(error: Exception, path: str) -> CompileFailure:
    """Take apart an error that numba raised while it compiled the file at `path`."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    file = re.escape(PurePath(path).name)
    place = re.search(rf'[ "/\\]{file}(?: \(|", line )(\d+)', text)
    cause = text.partition("During:")[0].partition("candidate implementations")[0]
    return CompileFailure(cause, int(place[1]) if place else None)
