"""Numbers as spreadsheets and people write them."""

import re
import unicodedata

_PLAIN_MARKS = str.maketrans("−–－＋．，", "---+.,")
_NUMBER = re.compile(r"[+-]?(\d{1,30}(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?")
# 1,500.5 and 1.000.000 can be meant in only one way.
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?"
)


def read_number(cell: str, *, unclear: str = ",") -> float:
    """A number such as 2.5, 2,5, 1 000, 1,500.50 or $3. Raises ValueError for any other text.

    A single one of the `unclear` marks before three digits is refused, as in 1,000.
    """
    text = _without_currency(cell.translate(_PLAIN_MARKS).removeprefix("'"))
    if grouped := _GROUPED.fullmatch(text):
        if text.count(".") + text.count(",") > 1:
            text = text.replace(grouped["mark"], "")
        elif grouped["mark"] in unclear:
            point = "" if "." in unclear else ", or with a decimal point"
            raise ValueError(
                f"'{cell}' could be thousands or decimals; write it with no separator{point}"
            )
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", text).replace(",", ".")
    if not _NUMBER.fullmatch(text):
        raise ValueError(f"'{cell}' is not a number")
    return float(text)


def number_or_none(cell: str) -> float | None:
    """A cell's number, or None. A single comma or point is taken for the decimal mark."""
    try:
        return read_number(cell, unclear="")
    except ValueError:
        return None


def _without_currency(text: str) -> str:
    """The text without a currency sign before or after its digits, as in -$3 or 3 €."""
    parts = re.fullmatch(r"([+-]?)(\W) ?([+-]?\d.*)", text)
    if parts and unicodedata.category(parts[2]) == "Sc":
        return parts[1] + parts[3]
    return text[:-1].rstrip() if text and unicodedata.category(text[-1]) == "Sc" else text
