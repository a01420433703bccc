"""Recognising a totals row by its label and its arithmetic."""

import re
from collections.abc import Sequence
from statistics import fmean

from sim.files.numerals import number_or_none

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
    numbers = [number for each in above if (number := number_or_none(each)) is not None]
    shown = number_or_none(cell)
    if shown is None or not numbers:
        return False
    decimals = len(fraction[1]) if (fraction := re.search(r"[.,](\d+)\D*$", cell)) else 0
    rounding = 0.5 / 10 ** min(decimals, 9)
    return bool(abs(shown - (fmean(numbers) if is_mean else sum(numbers))) <= rounding)
