"""Taking the folders out of paths, for reports and exports, which get passed around."""

import re
from collections.abc import Iterable

ROOT = r"(?:[A-Za-z]:[/\\]|[/\\](?!\s))"
FILE = r"[^/\\\n]*\.(?:py|toml|json|csv|tsv|txt|xlsx|xlsm|xls|ods)\b(?![/\\])"
# A folder's name may hold any mark, so the name of a file is the surest end of its folders.
UP_TO_A_FILE = (
    r"(?:(?! --).)*?[/\\](?=[^/\\\n]*\.(?:py|toml|json|[ct]sv|txt|xls[xm]?|ods)\b(?![/\\]))"
)
# A spreadsheet may have any other name too. Then a flag or a quotation mark ends the path.
UP_TO_A_MARK = r"""(?:(?! -)[^'",=\n])*[/\\]"""
FOLDERS = re.compile(rf"""(?<![^\s'"=,\[]){ROOT}(?:{UP_TO_A_FILE}|{UP_TO_A_MARK})""", re.IGNORECASE)
LEFT_OUT = "…/"


def text_without_folders(text: str) -> str:
    """Remove the folders from every absolute path in a command or a study."""
    return FOLDERS.sub(LEFT_OUT, text)


def short_names(texts: Iterable[str]) -> dict[str, str]:
    """The file's name for each text that is an absolute path.

    Files of one name keep as many folders as it takes to tell them apart.
    """
    parts = {path: re.split(r"[/\\]", path) for path in texts if re.match(rf"{ROOT}.*[/\\]", path)}
    short = {}
    for path, own in parts.items():
        ends = (own[-n:] for n in range(1, len(own) + 1))
        unique = (end for end in ends if sum(p[-len(end) :] == end for p in parts.values()) == 1)
        short[path] = "/".join(next(unique, own))
    return short
