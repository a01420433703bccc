"""From a file's bytes to rows of text cells, in every way that the file might be meant."""

import codecs
import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sim.errors import InputError, unknown

LARGEST_FILE = 20_000_000
LARGEST_UNPACKED_WORKBOOK = 100_000_000
MOST_ROWS = 50_000
SEPARATORS = ",;\t|"
MOST_WORKBOOK_CELLS = 5_000_000
FAR_CELL = re.compile(rb'<c r="(?:[A-Z]+\d{6,}|[A-Z]{3}\d{4,})"[^>/]*><(?!/)')
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class Sheet:
    """One reading of a file: a workbook's sheet, or text under one encoding and separator."""

    rows: list[list[str]]
    name: str | None = None


def read_bytes(path: Path) -> bytes:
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
    return next(_decodings(path, read_bytes(path)))


def readings(path: Path, sheet_name: str | None = None) -> Iterator[Sheet]:
    content = read_bytes(path)
    if content.startswith(WORKBOOK_SIGNATURES):
        yield from _workbook_sheets(path, content, sheet_name)
        return
    for text in _decodings(path, content):
        if text.count("\n") > MOST_ROWS:
            raise InputError(f"{path} is too long: the limit is {MOST_ROWS:,} rows.")
        # Those that the text lacks would all give the same reading.
        first_lacking = next((mark for mark in SEPARATORS if mark not in text), None)
        for separator in (mark for mark in SEPARATORS if mark in text or mark == first_lacking):
            lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            try:
                yield Sheet(list(lines))
            except csv.Error as error:
                raise InputError(f"{path}, row {lines.line_num}: not a table ({error}).") from None


def _decodings(path: Path, content: bytes) -> Iterator[str]:
    readable = False
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            readable = True
            yield text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if not readable:
        raise InputError(f"{path} is not readable text. Save it as CSV UTF-8, or as .xlsx.")


def _likely_encodings(content: bytes) -> list[str]:
    for mark, encoding in BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return [encoding]
    if content.count(0) > len(content) / 20:
        big_endian = content[::2].count(0) > content[1::2].count(0)
        return ["utf-16-be" if big_endian else "utf-16-le"]
    try:
        content.decode("utf-8")
    except UnicodeError:
        return _code_pages(content)
    return ["utf-8"]


def _code_pages(content: bytes) -> list[str]:
    """Windows-1251 and -1252, the likelier first."""
    # A table has too little prose for statistics, but Russian words are runs of bytes above
    # ASCII, where French accents stand among plain letters.
    russian = len(re.findall(rb"[\xc0-\xff]{3,}", content))
    french = len(re.findall(rb"[a-z][\xe0-\xff]|[\xe0-\xff][a-z]", content))
    if russian != french:
        return ["cp1251", "cp1252"] if russian > french else ["cp1252", "cp1251"]
    from charset_normalizer import from_bytes

    code_pages = ["cp1252", "cp1251"]
    ranked = [match.encoding for match in from_bytes(content, cp_isolation=code_pages)]
    return list(dict.fromkeys(ranked + code_pages))


def _workbook_sheets(path: Path, content: bytes, wanted: str | None) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    too_large = InputError(f"{path} is too large: keep the table near the top of its sheet.")
    try:
        if content.startswith(b"PK") and _unpacks_too_large(content):
            raise too_large
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if wanted is not None and wanted not in workbook.sheet_names:
            raise unknown(f"sheet of {path}", wanted, workbook.sheet_names)
        for name in workbook.sheet_names if wanted is None else [wanted]:
            sheet = workbook.get_sheet_by_name(name)
            last_row, last_column = sheet.end or (0, 0)
            if last_row > MOST_ROWS or last_row * last_column > MOST_WORKBOOK_CELLS:
                raise too_large
            rows = sheet.to_python(skip_empty_area=False) if sheet.end else []
            yield Sheet([[_as_shown(cell) for cell in row] for row in rows], name)
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a readable workbook ({error}).") from None


def _unpacks_too_large(content: bytes) -> bool:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_WORKBOOK:
        return True
    # Calamine allocates every cell up to the farthest one: gigabytes for one stray entry.
    sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    return any(FAR_CELL.search(archive.read(name)) for name in sheets)


def _as_shown(cell: object) -> str:
    """Spreadsheets show 15 digits, so a formula's 3.0000000000000004 is 3."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
