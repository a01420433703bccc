"""Turning a file's bytes into rows of text cells, in every way that the file might be meant.

Each way is a "reading": one sheet of a workbook, or a text under one encoding and separator.
"""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from sim.errors import InputError
from sim.files.sheets import MOST_ROWS, Sheet

LARGEST_FILE = 20_000_000
SEPARATORS = ",;\t|"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Of two that give equally tidy text, the earlier is preferred.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1251", "cp866", "cp1252", "utf_16_le", "utf_16_be"]


def read_bytes(path: Path) -> bytes:
    """A file's content, unless it is larger than any spreadsheet that Assay reads."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file.")
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is too large: the limit is {LARGEST_FILE // 10**6} MB.")
    return content


def read_text(path: Path) -> str:
    """A text file in its likeliest encoding, with plain line ends."""
    return next(iter(_texts(path, read_bytes(path)).values()))


def read_sheets(path: Path, sheet_name: str | None = None) -> Iterator[Sheet]:
    return sheets_in(path, read_bytes(path), sheet_name)


def sheets_in(path: Path, content: bytes, sheet_name: str | None = None) -> Iterator[Sheet]:
    """Each way to read a file as a grid of cells: its sheets, or its encodings and separators.

    The path is only for messages.
    """
    if content.startswith(WORKBOOK_SIGNATURES):
        from sim.files.workbooks import workbook_sheets  # its libraries are slow to load

        yield from workbook_sheets(path, content, sheet_name)
        return
    for encoding, text in _texts(path, content).items():
        if text.count("\n") > MOST_ROWS:
            raise InputError(f"{path} is too long: the limit is {MOST_ROWS:,} rows.")
        # All the separators that the text lacks would give the same cells, so only one is tried.
        first_lacking = next((mark for mark in SEPARATORS if mark not in text), None)
        for separator in (mark for mark in SEPARATORS if mark in text or mark == first_lacking):
            yield _split(path, text, separator, encoding)


def _split(path: Path, text: str, separator: str, encoding: str) -> Sheet:
    """Split a text into cells at one separator, and note the rows with an unclosed quote."""
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    unclosed, start = set(), 0
    try:
        for cells in reader:
            own_lines, start = lines[start : reader.line_num], reader.line_num
            if len(own_lines) > 1 and not _quotes_are_closed(own_lines, separator):
                unclosed.add(len(rows))
            rows.append(cells)
    except csv.Error as error:
        raise InputError(f"{path}, row {reader.line_num}: not a table ({error}).") from None
    return Sheet(rows, encoding=encoding, separator=separator, unclosed=unclosed)


def _quotes_are_closed(lines: list[str], separator: str) -> bool:
    unpadded = (re.sub(r'" +', '"', line) for line in lines)
    try:
        list(csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _texts(path: Path, content: bytes) -> dict[str, str]:
    """The file's text in each encoding that can read it, the likeliest first; or UTF-8 alone."""
    # A table is no prose, so no match is dropped for looking untidy or unlike a language.
    matches = from_bytes(
        content,
        steps=1,
        chunk_size=100_000,
        threshold=math.inf,
        language_threshold=math.inf,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    )
    texts = {}
    for match in sorted(matches, key=lambda match: (match.chaos, ENCODINGS.index(match.encoding))):
        text = str(match).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        # A wrong encoding gives null characters, or swallows the line ends.
        if "\0" not in text and ("\n" in text or b"\n" not in content):
            texts[match.encoding] = text
    if not texts:
        raise InputError(f"{path} is not readable text. Save it as CSV UTF-8, or as .xlsx.")
    return {"utf_8": texts["utf_8"]} if "utf_8" in texts else texts
