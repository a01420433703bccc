"""Structs: named fields that Python and compiled code share.

Compiled code passes a struct as one pointer. A NamedTuple of arrays would be passed as seven
words for each array, on every call to a strategy, and could hold no changing number.

    class Stack(Struct):
        size: int
        cards: Row[np.uint8]

Numbers start at 0. Arrays and other structs are given to the constructor, and only Python can
replace them. The Python object owns the memory, so it must outlive any compiled call.

Numbers lie from the pointer upwards and all else below it, each in the order declared. So a
subclass leaves its parent's fields in place, and the numbers are one run, which a tally needs.
"""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, TypeVar, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)

T = TypeVar("T", bound=np.generic)
# Arrays of one, two and three axes. They are spelled out, because what `NDArray` is made of differs
# between versions of NumPy.
Row = Annotated[np.ndarray[Any, np.dtype[T]], 1]
Grid = Annotated[np.ndarray[Any, np.dtype[T]], 2]
Cube = Annotated[np.ndarray[Any, np.dtype[T]], 3]
# Never negative, which lets the compiler simplify the loops and sums that use it.
Index = Annotated[int, "not negative"]

WORD = ir.IntType(64)
NUMBER_TYPES = {
    int: types.int64,
    Index: types.int64,
    bool: types.boolean,
    float: types.float64,
    np.uint64: types.uint64,
}


class PointerType(types.Type):  # type: ignore[misc]
    """numba's type for an object of `python_class`, held as the address of its words."""

    def __init__(self, python_class: Any) -> None:
        self.python_class = python_class
        super().__init__(f"{python_class.__module__}.{python_class.__qualname__}")


class StructType(PointerType):
    """numba's type for a `Struct`."""


@dataclass
class Field:
    """A field's place among the words, and Python's access to it."""

    name: str
    type: Any
    is_index: bool
    offset: int = 0

    def __post_init__(self) -> None:
        self.is_number = isinstance(self.type, types.Number | types.Boolean)
        self._dtype = np.dtype(self.type.name) if self.is_number else None
        self._is_word = self.type == types.int64
        # A constant struct is copied into its holder, which saves following a pointer.
        self.is_copy = isinstance(self.type, StructType) and self.type.python_class._constant
        self.size = 1 + self.type.ndim if isinstance(self.type, types.Array) else 1
        if self.is_copy:
            self.size = self.type.python_class._below + self.type.python_class._numbers

    def __get__(self, struct: "Struct", owner: Any) -> Any:
        if not self.is_number:
            return struct._held[self.name][0]
        if self._is_word:  # the usual field, which a game in plain Python reads all the time
            return struct._words.item(struct._below + self.offset)
        return self._place(struct).view(self._dtype).item(0)

    def __set__(self, struct: "Struct", value: Any) -> None:
        if struct._constant and struct._is_made:
            raise AttributeError(f"{self.name} cannot be assigned: its struct is constant")
        if not self.is_number:
            words, *owners = self._words_for(value)
            self._place(struct)[:], struct._held[self.name] = words, (value, *owners)
        elif self.is_index and value < 0:
            raise ValueError(f"{self.name} cannot be negative")
        elif self._is_word:
            struct._words[struct._below + self.offset] = value
        else:
            self._place(struct).view(self._dtype)[0] = value

    def _place(self, struct: "Struct") -> Row[np.int64]:
        first = struct._below + self.offset
        return struct._words[first : first + self.size]

    def _words_for(self, value: Any) -> tuple[Any, ...]:
        """The words that stand for a value, and any memory made for them."""
        if isinstance(self.type, types.CPointer):
            addresses = np.array([item._address for item in value], np.int64)
            return addresses.ctypes.data, addresses
        if isinstance(self.type, types.Array) and numba.typeof(value) == self.type:
            return ([value.ctypes.data, *value.shape],)
        if isinstance(self.type, StructType) and isinstance(value, self.type.python_class):
            first = value._below - self.type.python_class._below
            return (value._words[first:][: self.size] if self.is_copy else value._address,)
        raise TypeError(f"{self.name} must be {self.type}, not {numba.typeof(value)}")


class Struct:
    """The base of a record whose annotated fields Python and compiled code share."""

    _numba_type_: ClassVar[StructType]
    _fields: ClassVar[dict[str, Field]] = {}
    _numbers: ClassVar[int] = 0
    _below: ClassVar[int] = 0  # how many words lie below the pointer
    _constant: ClassVar[bool] = False
    _is_made = False

    def __init_subclass__(cls, *, constant: bool = False) -> None:
        """Lay out the annotated fields. A `constant` struct cannot change once it is made."""
        cls._fields, cls._constant = dict(cls._fields), constant or cls._constant
        for name, hint in get_type_hints(cls, include_extras=True).items():
            if name.startswith("_") or name in cls._fields:
                continue
            field = cls._fields[name] = Field(name, _numba_type(hint), hint == Index)
            if field.is_number:
                field.offset, cls._numbers = cls._numbers, cls._numbers + 1
            else:
                cls._below += field.size
                field.offset = -cls._below
            setattr(cls, name, field)
        cls._numba_type_ = StructType(cls)

    def __init__(self, words: Row[np.int64] | None = None, /, **values: Any) -> None:
        # The padding keeps two threads' structs off one cache line.
        size = self._below + self._numbers + 8
        self._words = np.zeros(size, np.int64) if words is None else words
        self._address = self._words.ctypes.data + self._words.itemsize * self._below
        self._held: dict[str, tuple[Any, ...]] = {}
        needed = {name for name, field in self._fields.items() if not field.is_number}
        if wrong := (needed - values.keys()) | (values.keys() - self._fields.keys()):
            raise TypeError(f"{type(self).__name__} lacks, or has no field, {min(wrong)}")
        for name, value in values.items():
            setattr(self, name, value)
        self._is_made = True


Struct._numba_type_ = StructType(Struct)


def _numba_type(hint: Any) -> Any:
    if hint in NUMBER_TYPES:
        return NUMBER_TYPES[hint]
    if get_origin(hint) is Annotated:
        array, axes = get_args(hint)
        (scalar,) = get_args(get_args(array)[-1])
        return types.Array(numba.from_dtype(np.dtype(scalar)), axes, "C")
    if get_origin(hint) is tuple:
        return types.CPointer(get_args(hint)[0]._numba_type_)
    if isinstance(hint, type) and issubclass(hint, Struct):
        return hint._numba_type_
    raise TypeError(f"a struct cannot hold {hint}")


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
    """Tells numba the type of each field of a struct."""

    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        field = struct.python_class._fields.get(name)
        return field and field.type


def _read_field(context: Any, builder: Any, struct: StructType, pointer: Any, name: str) -> Any:
    """Generate the machine code that reads one field of a struct."""
    field = struct.python_class._fields[name]
    # Code that reads a struct loops over a few seats, cards or moves. Unless told, LLVM would
    # unroll and vectorise those loops for thousands of rounds, which costs a tenth of the speed.
    builder.function.attributes.add("optsize")
    builder.function.attributes.add("noimplicitfloat")

    def word(position: int, *, is_index: bool) -> Any:
        loaded = builder.load(builder.gep(pointer, [WORD(field.offset + position)]))
        if struct.python_class._constant or not field.is_number:
            loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
        if is_index:
            loaded.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(1 << 40)]))
        return loaded

    if field.is_copy:
        return builder.gep(pointer, [WORD(field.offset + field.type.python_class._below)])
    first = word(0, is_index=field.is_index)
    if field.is_number:
        convert = builder.bitcast if field.type == types.float64 else builder.trunc
        return convert(first, context.get_value_type(field.type))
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
    convert = builder.bitcast if field.type == types.float64 else builder.zext
    value = convert(context.cast(builder, args[1], value_type, field.type), WORD)
    builder.store(value, cgutils.gep(builder, args[0], field.offset))


lower_getattr_generic(StructType)(_read_field)
lower_setattr_generic(StructType)(_write_field)
