"""The parameters that a strategy or a house rule declares in its `PARAMS`."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from sim.errors import InputError
from sim.model.options import as_typed

DETAILS = ("default", "low", "high", "whole", "help", "step")
LARGEST: Any = sys.float_info.max


@dataclass(frozen=True)
class Parameter:
    """A number that a strategy or a rule is given."""

    name: str
    default: float = 0
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    help: str = ""
    step: float = 0  # how far a fit first tries moving it; 0 leaves it at its default

    @property
    def allowed(self) -> str:
        words = "a whole number" if self.whole else "a number"
        if self.low > -math.inf:
            words += f" from {self.low:,}"
        if self.high < math.inf:
            words += f" up to {self.high:,}"
        return words

    def check(self, value: Any, owner: str, kind: str = "strategy") -> float:
        if is_number(value) and self.low <= value <= self.high and not (self.whole and value % 1):
            return float(value)
        raise InputError(
            f"Parameter {self.name} of {kind} '{owner}' cannot be '{as_typed(value)}'. "
            f"It takes {self.allowed}."
        )


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and abs(value) <= LARGEST


def read_parameters(declared: Any, file: str) -> dict[str, Parameter]:
    """Check and read a file's parameters.

    Each entry of `PARAMS` is a default, or a dict with the default, limits and help.
    """
    if not isinstance(declared, Mapping) or not all(isinstance(name, str) for name in declared):
        raise InputError(f"PARAMS in {file} must be a dict, such as {{'caution': 0.5}}.")
    parameters = {}
    for name, entry in declared.items():
        details = entry if isinstance(entry, Mapping) else {"default": entry}
        numbers = [details[key] for key in ("default", "low", "high") if key in details]
        if not (set(details) <= set(DETAILS) and all(map(is_number, numbers))):
            raise InputError(
                f"PARAMS['{name}'] in {file} must be a number, or a dict with any of "
                f"{', '.join(DETAILS)}."
            )
        parameters[name] = Parameter(name, **details)
    return parameters
