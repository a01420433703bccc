"""Recognising a totals row by its label and its arithmetic."""

import re
from collections.abc import Sequence
from statistics import fmean

_TOTAL = r"((grand|sub)[ -]?)?(totals?|totaux|sum|somme|итого?|всего|сумма)"
_MEAN = r"average|avg|mean|moyenne|среднее"
STARTS_WITH_TOTAL = re.compile(rf"{_TOTAL}\b", re.IGNORECASE)
# The whole cell, so that "Total Eclipse" is a name.
LABEL = re.compile(
    rf"({_TOTAL}( (cards|copies|count|général|des? cartes|карт))?|(?P<mean>{_MEAN})) ?:?",
    re.IGNORECASE,
)
SUM_FORMULA = re.compile(r"(of:)?=(SUM|SUBTOTAL|AVERAGE)\(", re.IGNORECASE)


def is_total_of(cell: str, above: Sequence[str], *, is_mean: bool = False) -> bool:
    """Whether a cell shows the sum, or the mean, of the numbers among some other cells."""
    numbers = [number for each in above if (number := _number(each)) is not None]
    shown = _number(cell)
    if shown is None or not numbers:
        return False
    decimals = len(cell.replace(",", ".").partition(".")[2])
    rounding = 0.5 / 10 ** min(decimals, 9)
    return bool(abs(shown - (fmean(numbers) if is_mean else sum(numbers))) <= rounding)


def _number(cell: str) -> float | None:
    text = cell.replace(" ", "").replace(",", ".").replace("−", "-")
    return float(text) if re.fullmatch(r"[+-]?\d{1,30}(\.\d*)?", text) else None
