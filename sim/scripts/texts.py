"""Text in compiled code. numba's own strings take seconds to compile, and memory to make.

A `Text` is a number that stands for a string. It can be compared and passed on, and no more.
"""

import hashlib
import operator
from typing import Any

from numba.core import types
from numba.core.imputils import lower_constant
from numba.extending import (
    box,
    lower_builtin,
    models,
    overload,
    register_model,
    type_callable,
    typeof_impl,
)

from sim.compiled.structs import WORD

_STRINGS: dict[int, str] = {}


class TextType(types.Type):  # type: ignore[misc]
    """numba's type for a text, which is held as its code."""

    def __init__(self) -> None:
        super().__init__("text")


TEXT = TextType()


class Text(str):
    """A string that compiled code can use as a constant."""


typeof_impl.register(Text)(lambda text, context: TEXT)


def code_for(string: str) -> int:
    """The number that stands for a string.

    It is the same in every process, since compiled code is cached.
    """
    code = int.from_bytes(hashlib.sha256(string.encode(errors="replace")).digest()[:7])
    _STRINGS[code] = str(string)
    return code


def known(string: str) -> Text:
    """A string as a `Text` constant, registered so that even cached code can look it up."""
    code_for(string)
    return Text(string)


def string_of(code: int) -> str:
    return _STRINGS[code]


@register_model(TextType)
class _TextModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, text_type: TextType) -> None:
        super().__init__(manager, text_type, WORD)


lower_constant(TextType)(lambda context, builder, _, text: WORD(code_for(text)))


def _same_word(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return args[0]


def code_of(text: str) -> int:
    """`code_for`, in a form that compiled code can call."""
    return code_for(text)


type_callable(code_of)(lambda _: lambda text: types.int64 if text == TEXT else None)
lower_builtin(code_of, TextType)(_same_word)


def text_of(code: int) -> str:
    """`string_of`, in a form that compiled code can call."""
    return string_of(code)


type_callable(text_of)(lambda _: lambda code: TEXT(types.int64))
lower_builtin(text_of, types.int64)(_same_word)


@overload(operator.eq, strict=False)
def _equal(left: Any, right: Any) -> Any:
    return (lambda left, right: code_of(left) == code_of(right)) if left == right == TEXT else None


@overload(operator.ne, strict=False)
def _unequal(left: Any, right: Any) -> Any:
    return (lambda left, right: code_of(left) != code_of(right)) if left == right == TEXT else None


@box(TextType)
def _for_print(text_type: TextType, code: Any, c: Any) -> Any:
    look_up = c.pyapi.unserialize(c.pyapi.serialize_object(string_of))
    number = c.pyapi.long_from_longlong(code)
    string = c.pyapi.call_function_objargs(look_up, [number])
    for each in (look_up, number):
        c.pyapi.decref(each)
    return string
