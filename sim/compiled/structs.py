"""Structs: named fields that Python and compiled code share.

Compiled code passes a struct as one pointer. A NamedTuple of arrays would be passed as seven
words for each array, on every call to a strategy, and could hold no changing number.

    class Pile(Struct):
        size: int
        cards: Row[np.uint8]

Numbers start at 0 and can be assigned. Arrays and other structs are given to the constructor
and stay for good. The Python object owns the memory, so it must outlive any compiled call.
"""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, TypeVar, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, models, register_model, unbox

from sim.compiled.aliasing import mark

T = TypeVar("T", bound=np.generic)
# Spelled out, because what `NDArray` is made of differs between versions of NumPy.
Row = Annotated[np.ndarray[Any, np.dtype[T]], 1]
Grid = Annotated[np.ndarray[Any, np.dtype[T]], 2]
Cube = Annotated[np.ndarray[Any, np.dtype[T]], 3]
# Never negative, which lets the compiler simplify the loops and sums that use it.
Index = Annotated[int, "not negative"]

WORD = ir.IntType(64)
NUMBER_TYPES = {int: types.int64, bool: types.boolean, np.uint64: types.uint64}


class PointerType(types.Type):  # type: ignore[misc]
    """numba's type for an object of `python_class`, held as the address of its words."""

    def __init__(self, python_class: Any) -> None:
        self.python_class = python_class
        super().__init__(f"{python_class.__module__}.{python_class.__qualname__}")


class StructType(PointerType):
    pass


@dataclass(frozen=True)
class Field:
    type: Any
    offset: int = 0
    is_index: bool = False

    @property
    def is_number(self) -> bool:
        return self.type in NUMBER_TYPES.values()

    @property
    def is_copy(self) -> bool:
        """A constant struct is copied into its holder, which saves following a pointer."""
        return isinstance(self.type, StructType) and self.type.python_class._constant

    @property
    def size(self) -> int:
        if self.is_copy:
            return int(self.type.python_class._size)
        return 1 + self.type.ndim if isinstance(self.type, types.Array) else 1


class Struct:
    _numba_type_: ClassVar[StructType]
    _fields: ClassVar[dict[str, Field]] = {}
    _size: ClassVar[int] = 1
    _constant: ClassVar[bool] = False
    _numbers_are_in_an_array: ClassVar[bool] = False

    def __init_subclass__(cls, *, constant: bool = False) -> None:
        """`constant` promises that compiled code never assigns to the numbers."""
        hints = get_type_hints(cls, include_extras=True)
        declared = {
            name: Field(_numba_type(hint)) for name, hint in hints.items() if name[0] != "_"
        }
        cls._fields, cls._size, cls._constant = {}, 0, constant
        # Numbers come last, so that a tally can treat them as one run of counters.
        for name, field in sorted(declared.items(), key=lambda item: item[1].is_number):
            cls._fields[name] = Field(field.type, cls._size, is_index=hints[name] == Index)
            if field.is_number:
                setattr(cls, name, _number_property(cls._size, field.type))
            cls._size += field.size
        cls._numba_type_ = StructType(cls)

    def __init__(self, words: Row[np.int64] | None = None, /, **values: Any) -> None:
        assert (words is not None) == self._numbers_are_in_an_array
        # The padding keeps two threads' structs off one cache line.
        self._words = np.zeros(self._size + 8, np.int64) if words is None else words
        self._address = self._words.ctypes.data
        self._address_lists: list[Row[np.int64]] = []
        for name, field in self._fields.items():
            if not field.is_number:
                self._point_at(name, field, values.pop(name))
            elif name in values:
                setattr(self, name, values.pop(name))
        if values:
            raise TypeError(f"{type(self).__name__} has no field {next(iter(values))}")

    def _point_at(self, name: str, field: Field, value: Any) -> None:
        if isinstance(field.type, types.Array):
            if not _is_array_of(field.type, value):
                raise TypeError(f"{name} must be {field.type}, not {numba.typeof(value)}")
            words = [value.ctypes.data, *value.shape]
        elif isinstance(field.type, types.CPointer):
            self._address_lists.append(np.array([item._address for item in value], np.int64))
            words = [self._address_lists[-1].ctypes.data]
        elif field.is_copy:
            words = value._words[: field.size]
        else:
            words = [value._address]
        self._words[field.offset : field.offset + field.size] = words
        setattr(self, name, value)


Struct._numba_type_ = StructType(Struct)


def _numba_type(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        base, detail = get_args(hint)
        if base is int:
            return types.int64
        (scalar,) = get_args(get_args(base)[-1])
        return types.Array(numba.from_dtype(np.dtype(scalar)), detail, "C")
    if get_origin(hint) is tuple:
        return types.CPointer(get_args(hint)[0]._numba_type_)
    return NUMBER_TYPES.get(hint) or getattr(hint, "_numba_type_", None)


def _is_array_of(array_type: Any, value: Any) -> bool:
    """`numba.typeof` could tell too, but is slow enough to show in the time of a start."""
    return (
        isinstance(value, np.ndarray)
        and (value.dtype, value.ndim) == (array_type.dtype.name, array_type.ndim)
        and value.flags.carray
    )


def _number_property(offset: int, number_type: Any) -> property:
    storage = np.uint64 if number_type == types.uint64 else np.int64
    convert = bool if number_type == types.boolean else int

    def read(struct: Struct) -> int:
        return convert(struct._words.view(storage)[offset])

    def write(struct: Struct, value: int) -> None:
        struct._words.view(storage)[offset] = value

    return property(read, write)


def pass_as_pointer(pointer_type: type[PointerType]) -> None:
    """Tell numba that objects of this type are the address in their `_address`."""

    @register_model(pointer_type)
    class Model(models.PrimitiveModel):  # type: ignore[misc]
        def __init__(self, manager: Any, numba_type: Any) -> None:
            super().__init__(manager, numba_type, WORD.as_pointer())

    def from_python(numba_type: Any, obj: Any, c: Any) -> Any:
        address = c.pyapi.object_getattr_string(obj, "_address")
        pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), WORD.as_pointer())
        c.pyapi.decref(address)
        return NativeValue(pointer)

    unbox(pointer_type)(from_python)


pass_as_pointer(StructType)


@infer_getattr
class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        field = struct.python_class._fields.get(name)
        return field and field.type


def _read_field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    field = struct.python_class._fields[name]

    def word(position: int, *, is_index: bool) -> Any:
        loaded = builder.load(builder.gep(pointer, [WORD(field.offset + position)]))
        if struct.python_class._constant or not field.is_number:
            loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        else:
            _mark_number(loaded, struct, name)
        if is_index:
            loaded.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(1 << 40)]))
        return loaded

    if field.is_copy:
        return builder.gep(pointer, [WORD(field.offset)], inbounds=True)
    first = word(0, is_index=field.is_index)
    if field.is_number:
        return builder.trunc(first, context.get_value_type(field.type))
    if not isinstance(field.type, types.Array):
        return builder.inttoptr(first, context.get_value_type(field.type))

    array = context.make_array(field.type)(context, builder)
    shape = [word(1 + axis, is_index=True) for axis in range(field.type.ndim)]
    strides = [WORD(field.type.dtype.bitwidth // 8)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(first, array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


def _write_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    struct, value_type = signature.args
    field = struct.python_class._fields[name]
    if struct.python_class._constant or not field.is_number:
        raise numba.TypingError(f"{struct}.{name} cannot be assigned")
    value = builder.zext(context.cast(builder, args[1], value_type, field.type), WORD)
    _mark_number(builder.store(value, cgutils.gep(builder, args[0], field.offset)), struct, name)


def _mark_number(access: Any, struct: StructType, name: str) -> None:
    if not struct.python_class._numbers_are_in_an_array:
        mark(access, name)


imputils.lower_getattr_generic(StructType)(_read_field)
imputils.lower_setattr_generic(StructType)(_write_field)
