"""How long a game took, in minutes, from the ways that people and spreadsheets write it."""

import re
import unicodedata
from collections.abc import Sequence

LONGEST = 600
# Where a heading has no unit, numbers that are all below this are as likely to be hours.
FEWEST_SURE_MINUTES = 4
MINUTES_IN = {"hours": 60, "minutes": 1, "seconds": 1 / 60}

_NUMBER = r"\d{1,5}(?:[.,]\d+)?(?:E[+-]\d\d)?"
_BARE = re.compile(_NUMBER, re.IGNORECASE)
_WITH_UNITS = re.compile(
    rf"(?:(?P<hours>{_NUMBER}) ?(?:h|hrs?|hours?|heures?|ч|час(?:а|ов)?)\.?,? ?)?"
    rf"(?:(?P<minutes>{_NUMBER}) ?(?:m|mn|mins?|minutes?|м|мин|минут[аы]?|['′]|$)\.?,? ?)?"
    rf"(?:(?P<seconds>{_NUMBER}) ?(?:s|secs?|seconde?s?|с|сек|секунд[аы]?|\")\.?)?",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"(?:(\d) days?, )?(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")


class Durations:
    """The reader of one column. Its cells together may show what 1:10 means."""

    def __init__(self, unit: str, cells: Sequence[str]) -> None:
        """The unit is the heading's, if it has one. It ends in a colon for h:mm and mm:ss."""
        self._unit = unit.rstrip(":")
        bare = [_number(cell) for cell in cells if _BARE.fullmatch(cell)]
        if not unit and max(bare, default=0) >= FEWEST_SURE_MINUTES:
            self._unit = "minutes"
        if unit in ("hours", "hours:", "minutes:"):
            self._clock_units = {self._unit}
        else:
            possible = (_clock_readings(cell).keys() for cell in cells)
            both = {"hours", "minutes"}
            self._clock_units = both.intersection(*filter(None, possible)) or both

    def __call__(self, cell: str) -> float:
        """Raises ValueError with the cause."""
        text = unicodedata.normalize("NFKC", cell).lstrip("~≈ ")
        if readings := _clock_readings(text):
            fitting = [readings[unit] for unit in readings if unit in self._clock_units]
            if len(fitting) > 1:
                raise ValueError(
                    f"'{cell}' could be hours or minutes; add (h:mm) or (mm:ss) to its heading"
                )
            minutes = fitting[0] if fitting else 0
        elif _BARE.fullmatch(text):
            if not self._unit:
                raise ValueError(
                    f"'{cell}' could be hours or minutes; add (hours) or (minutes) to its heading"
                )
            minutes = _number(text) * MINUTES_IN[self._unit]
        else:
            parts = match.groupdict("0") if (match := _WITH_UNITS.fullmatch(text)) else {}
            minutes = sum(_number(part) * MINUTES_IN[unit] for unit, part in parts.items())
        if not 0 < minutes <= LONGEST:
            raise ValueError(f"'{cell}' is not a time of up to {LONGEST} minutes, such as 12.5 min")
        return minutes


def _clock_readings(cell: str) -> dict[str, float]:
    """The minutes that a cell such as 9:30 may stand for, by the unit of its first number.

    A spreadsheet turns 9:30 into 09:30:00, so that is no clearer.
    """
    if not (clock := _CLOCK.fullmatch(cell)):
        return {}
    days, first, second, third = map(int, clock.groups("0"))
    as_hours = 60 * (24 * days + first) + second + third / 60
    readings = {"hours": as_hours} if third else {"hours": as_hours, "minutes": as_hours / 60}
    return {unit: minutes for unit, minutes in readings.items() if 1 <= minutes <= LONGEST}


def _number(text: str) -> float:
    return float(text.replace(",", "."))
