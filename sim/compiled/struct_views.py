"""Restricted views of a struct, which are all that a strategy or a house rule is given.

A view is a class of properties, which work the same compiled and in plain Python; a house rule's
have methods too. Compiled code cannot reach past them to the struct behind.
"""

from functools import cache
from inspect import Parameter, Signature
from types import FunctionType
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numba.core import types
from numba.core.imputils import impl_ret_borrowed
from numba.extending import lower_builtin, overload_attribute, overload_method, type_callable
from numpy.typing import NDArray

from sim.compiled.jit import INNER_OPTIONS
from sim.compiled.structs import PointerType, Struct, pass_as_pointer

S = TypeVar("S", bound=Struct)


class StructViewType(PointerType):
    """numba's type for a `StructView`."""


class MethodViewType(StructViewType):
    """numba's type for a view that has methods.

    numba finds a method on every type of a class, where it would hide a property.
    """


pass_as_pointer(StructViewType)
pass_as_pointer(MethodViewType)


class StructView(Generic[S]):
    """The base of a class that shows part of a struct, through properties and methods."""

    __slots__ = ("_address", "_struct")
    _numba_type_: ClassVar[StructViewType]
    _onto: ClassVar[type[Struct]]

    def __init_subclass__(cls, *, onto: type[Struct] | None = None) -> None:
        public = (getattr(cls, name) for name in dir(cls) if not name.startswith("_"))
        has_methods = any(isinstance(member, FunctionType) for member in public)
        cls._numba_type_ = (MethodViewType if has_methods else StructViewType)(cls)
        if onto:
            cls._onto = onto
        for name, member in vars(cls).items():
            if isinstance(member, property):
                _compile_property(name)
            elif isinstance(member, FunctionType) and not name.startswith("_"):
                _compile_method(name, member.__code__.co_argcount)

    def __init__(self, struct: S) -> None:
        self._struct = struct
        self._address = struct._address


@cache
def _compile_property(name: str) -> None:
    """Make a property available to compiled code.

    This is done once for all views, since numba keeps only the last definition of each name.
    """

    def getter(self: StructViewType) -> Any:
        member = getattr(self.python_class, name, None)
        return member.fget if isinstance(member, property) else None

    # numba lets a function return an array only with reference counting, which inlining removes.
    options = INNER_OPTIONS | {"_nrt": True}
    overload_attribute(StructViewType, name, jit_options=options, strict=False)(getter)


@cache
def _compile_method(name: str, n_arguments: int) -> None:
    """Make a method available to compiled code.

    No property of a view with methods may have the same name.
    """

    def version(self: StructViewType, *_: Any) -> Any:
        return getattr(self.python_class, name, None)

    # numba lays out a call by this signature.
    takes = [Parameter(f"_{n}", Parameter.POSITIONAL_OR_KEYWORD) for n in range(n_arguments)]
    version.__signature__ = Signature(takes)  # type: ignore[attr-defined]
    overload_method(MethodViewType, name, jit_options=INNER_OPTIONS, strict=False)(version)


def own_type(python_class: Any) -> Any:
    """numba's type for a class itself, even if compiled code usually takes it for its parent."""
    return getattr(python_class, "_own_type_", python_class._numba_type_)


def behind(view: StructView[S]) -> S:
    """The struct that a view shows."""
    return view._struct


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """The array, safe from writes. Plain Python gets wide integers, as compiled sums do."""
    shown = array.astype(np.int64) if array.dtype.kind in "iu" else array.view()
    shown.flags.writeable = False
    return shown


def _same_value(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return impl_ret_borrowed(context, builder, signature.return_type, args[0])


type_callable(behind)(lambda _: lambda view: own_type(view.python_class._onto))
lower_builtin(behind, StructViewType)(_same_value)
type_callable(read_only)(lambda _: lambda array: array.copy(readonly=True))
lower_builtin(read_only, types.Array)(_same_value)
