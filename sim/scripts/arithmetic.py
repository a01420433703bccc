"""Python's arithmetic where numba's differs, and the checks that need a loop. All are compiled."""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload, register_jitable

from sim.scripts.guards import MistakeError, UnlikePythonError

LARGEST_EXACT = 2**53  # a float holds every whole number up to this
LARGEST_WHOLE = 2.0**63
TOO_LARGE = "a number is too large for its place, or is no number at all. Keep it small, as with %"
UNDEFINED = "the result is not defined, as for the root of a negative number or the logarithm of 0"
NOT_TRUTH = "a list of True and False cannot hold a number. Start it with 0s"
FRACTION = (
    "a fraction would be cut off, as this holds whole numbers. Count in halves or tenths, or use "
    "round() or //. A list of your own can hold fractions if it starts with 0.0"
)
NEGATIVE_POWER = "a whole number's negative power is a fraction. Write 2.0 ** n, not 2 ** n"
# The operators whose result can overflow.
GROWING = {operator.add, operator.sub, operator.mul, operator.pow, operator.lshift}

Compilable = Callable[..., Any]


def items_of(numbers: Any) -> Any:
    """What a loop goes over to meet every number of an array, a list or a tuple."""


@overload(items_of, strict=False)
def _items_of(numbers: Any) -> Any:
    if isinstance(numbers, types.Array):
        return lambda numbers: numbers.ravel()
    return lambda numbers: numbers


def power(base: float, exponent: float) -> float:
    """Python's `**` for floats. numba would multiply many times over, which rounds differently."""
    base, exponent = base * 1.0, exponent * 1.0
    result = math.pow(base, exponent)
    if not math.isfinite(result) and math.isfinite(base) and math.isfinite(exponent):
        raise MistakeError(UNDEFINED)
    return result


def check_power(base: int, exponent: int) -> None:
    if exponent < 0:
        raise UnlikePythonError(NEGATIVE_POWER)
    if math.pow(abs(float(base)), float(exponent)) >= LARGEST_WHOLE:
        raise UnlikePythonError(TOO_LARGE)


def round_to(number: float, digits: int) -> float:
    """Python's `round` to a number of digits.

    numba rounds 1.115 * 100, which has become 111.5, and Python the exact 111.4999…
    """
    scale = math.pow(10.0, float(abs(digits)))
    scaled = number * scale if digits >= 0 else number / scale
    if not abs(scaled) < LARGEST_EXACT:
        return float(number)
    if digits > 0 and scaled % 1 == 0.5:
        scaled += 0.25 * np.sign(_error_of_product(float(number), scale))
    return float(np.rint(scaled) / scale if digits >= 0 else np.rint(scaled) * scale)


@register_jitable
def _error_of_product(one: float, other: float) -> float:
    """The rounding error of a product, by Dekker's method of splitting each factor in two."""
    # The constant is 2**27 + 1, which splits a float's 53 bits into halves.
    one_high = one * 134217729.0 - (one * 134217729.0 - one)
    other_high = other * 134217729.0 - (other * 134217729.0 - other)
    one_low, other_low = one - one_high, other - other_high
    error = one_high * other_high - one * other
    return error + one_high * other_low + one_low * other_high + one_low * other_low


def check_sum(numbers: Any) -> None:
    total = 0.0
    for number in items_of(numbers):
        total += abs(float(number))
    if total >= LARGEST_WHOLE:
        raise UnlikePythonError(TOO_LARGE)


def check_product(numbers: Any) -> None:
    product = 1.0
    for number in items_of(numbers):
        product *= abs(number * 1.0)
        if product >= LARGEST_WHOLE:
            raise UnlikePythonError(TOO_LARGE)


def check_indexes(array: Any, axis: int, indexes: Any) -> None:
    for index in items_of(indexes):
        if not -array.shape[axis] <= index < array.shape[axis]:
            raise IndexError


def check_mask(array: Any, axis: int, mask: Any) -> None:
    if len(mask) != array.shape[axis]:
        raise IndexError


def clear(array: Any) -> None:
    """Fill a new array with zeros, as what np.empty leaves there would differ from run to run."""
    array.fill(0)


def _named(function: Compilable, *parts: object) -> Compilable:
    """The function with a unique name, since cached machine code finds functions by name."""
    function.__qualname__ = "_".join(map(str, (function.__name__, *parts)))
    return function


@cache
def check_of_store(room: Any) -> Compilable:
    """The check that numbers fit into an array or a list of this type of item."""
    low, high = (0, 1) if room == types.boolean else (room.minval, room.maxval)

    def check(numbers: Any) -> None:
        for number in items_of(numbers):
            if not low <= number <= high:
                raise UnlikePythonError(TOO_LARGE)
            if number % 1:
                raise UnlikePythonError(FRACTION)

    return _named(check, room)


@cache
def check_of_items(function: Any, made: Any) -> Compilable | None:
    """The check of an operator on arrays that makes items of this type, if it needs one."""
    if function not in GROWING or not isinstance(made, types.Integer):
        return None
    low, high = float(made.minval), float(made.maxval)
    is_power, is_shift = function is operator.pow, function is operator.lshift
    estimate = operator.mul if is_shift else math.pow if is_power else function

    def check(left: Any, right: Any) -> None:
        for one, other in np.nditer((np.asarray(left), np.asarray(right))):
            first, second = one.item() * 1.0, other.item() * 1.0  # float() takes no bool
            if (is_power or is_shift) and second < 0:
                raise UnlikePythonError(NEGATIVE_POWER)
            if not low <= estimate(first, 2**second if is_shift else second) <= high:
                raise UnlikePythonError(TOO_LARGE)

    return _named(check, function.__name__, made)


@cache
def in_place(function: Any) -> Compilable:
    """A version of an operator such as += for arrays, which computes all before it writes.

    numba's own would read items that it has just changed.
    """

    def update(array: Any, other: Any) -> Any:
        result = function(array, other)
        array[:] = result
        if not np.array_equal(array, result):
            raise UnlikePythonError(FRACTION)
        return array

    return _named(update, function.__name__)
