"""`Struct`: named numbers and arrays that Python and kernels share by address.

Numba has no cacheable class, and a tuple of arrays is unpacked and reference-counted on every
call, which costs more than a short search. A struct is one pointer:

    class Heap(Struct):
        size: int
        keys: Floats

Kernels read any field and assign numbers. Only Python assigns arrays, structs and lists of structs.
It checks their types and keeps them alive, so kernels need neither allocation nor reference counts.
"""

import ctypes
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Self, get_args, get_origin, get_type_hints

import numpy as np
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)
from numpy.typing import NDArray

from .spans import Span

if TYPE_CHECKING:
    from _ctypes import _PyCStructType
else:
    _PyCStructType = type(ctypes.Structure)

# All are C-contiguous; the number is the count of dimensions.
Flags = Annotated[NDArray[np.bool_], np.bool_, 1]
Bytes = Annotated[NDArray[np.uint8], np.uint8, 1]
Shorts = Annotated[NDArray[np.int16], np.int16, 1]
Ints = Annotated[NDArray[np.int32], np.int32, 1]
Words = Annotated[NDArray[np.uint64], np.uint64, 1]
Floats = Annotated[NDArray[np.float64], np.float64, 1]
Vectors = Annotated[NDArray[np.complex128], np.complex128, 1]
ShortTable = Annotated[NDArray[np.int16], np.int16, 2]
IntTable = Annotated[NDArray[np.int32], np.int32, 2]
FloatTable = Annotated[NDArray[np.float64], np.float64, 2]

_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64, complex: types.complex128}
_C_NUMBERS: dict[type, Any] = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}
_REFERENCE = ctypes.c_int64 * 3  # An address, then an array's shape.
_set_slot = ctypes.Structure.__setattr__


def numba_type(hint: Any) -> Any:
    """The Numba type that a field's or a kernel's annotation stands for."""
    if get_origin(hint) is Annotated:
        _, element, dimensions = get_args(hint)
        return Span(getattr(types, np.dtype(element).name), dimensions)
    if get_origin(hint) is tuple:
        return types.Tuple([numba_type(item) for item in get_args(hint)])
    if get_origin(hint) is list:  # Of structs: an array of their addresses.
        return Span(numba_type(get_args(hint)[0]), 1)
    if hint is type(None):
        return types.none
    return _NUMBERS.get(hint) or hint._numba_type_


class StructType(types.Type):
    """The Numba side of one `Struct` class: each field's type and byte offset."""

    def __init__(self, name: str, layout: dict[str, tuple[Any, int]]) -> None:
        super().__init__(name)  # Numba tells types apart by name, so it has the module in it.
        self.layout = layout
        # The name holds the class, so passing the wrong struct raises rather than corrupts.
        self.address_attribute = f"address_of_{name}"


def _address_of(array: NDArray[Any]) -> int:
    """The first way is three times as quick, which counts for a field on a small grid."""
    if array.size and array.flags.writeable:
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    return array.ctypes.data if array.size else 0


class _Reference:
    """A field that is not a number: an array, a struct, or a list of structs."""

    def __init__(self, name: str, hint: Any) -> None:
        self.name, self.slot = name, f"_{name}"
        self.hint, self.kind, self.details = hint, get_origin(hint), get_args(hint)

    def accepts(self, value: Any) -> bool:
        if self.kind is Annotated:
            is_array = isinstance(value, np.ndarray) and value.flags.c_contiguous
            return is_array and (value.dtype.type, value.ndim) == self.details[1:]
        if self.kind is list:
            return all(isinstance(item, self.details[0]) for item in value)
        return isinstance(value, self.hint)

    def assign(self, owner: "Struct", value: Any) -> None:
        """Kernels get the address. Python reads the value from the instance's dict."""
        if not self.accepts(value):
            raise TypeError(f"{type(owner).__name__}.{self.name} must be {self.hint}")
        if self.kind is Annotated:
            words = (_address_of(value), *value.shape)
        elif self.kind is list:
            value = tuple(value)
            addresses = (ctypes.c_void_p * len(value))(*map(ctypes.addressof, value))
            vars(owner)[f"{self.name}_addresses"] = addresses
            words = (ctypes.addressof(addresses), len(value))
        else:
            words = (ctypes.addressof(value),)
        _set_slot(owner, self.slot, words)
        vars(owner)[self.name] = value


class _StructClass(_PyCStructType):
    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        hints = get_type_hints(cls, include_extras=True)
        if not hints:
            return
        cls._numbers_ = {field for field, hint in hints.items() if hint in _C_NUMBERS}
        cls._references_ = {
            field: _Reference(field, hint)
            for field, hint in hints.items()
            if hint not in _C_NUMBERS
        }
        slots = {field: field if field in cls._numbers_ else f"_{field}" for field in hints}
        cls._fields_ = [
            (slots[field], _C_NUMBERS.get(hint, _REFERENCE)) for field, hint in hints.items()
        ]
        layout = {
            field: (numba_type(hint), getattr(cls, slots[field]).offset)
            for field, hint in hints.items()
        }
        cls._numba_type_ = StructType(f"{cls.__module__}.{name}", layout)


class Struct(ctypes.Structure, metaclass=_StructClass):
    """Fields are declared by annotation. Numbers start at zero; the rest must be given at once.

    So no kernel ever meets a null pointer.
    """

    __hash__ = object.__hash__

    def __init__(self, **fields: Any) -> None:
        for name, value in fields.items():
            setattr(self, name, value)
        if missing := [name for name in self._references_ if name not in fields]:
            raise TypeError(f"{type(self).__name__} needs {', '.join(missing)}")
        vars(self)[self._numba_type_.address_attribute] = ctypes.addressof(self)

    @classmethod
    def blank(cls, length: int = 0, **fields: Any) -> Self:
        """A struct whose arrays, other than those given, are zeros with this many rows."""
        for name, reference in cls._references_.items():
            if reference.kind is Annotated and name not in fields:
                _, element, dimensions = reference.details
                fields[name] = np.zeros((length, 0)[:dimensions], element)
        return cls(**fields)

    def clear(self) -> None:
        """Set every number to zero."""
        for name in self._numbers_:
            _set_slot(self, name, 0)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Its array fields, by name."""
        fields = self._references_.values()
        return {field.name: vars(self)[field.name] for field in fields if field.kind is Annotated}

    def resize(self, length: int, names: Iterable[str] | None = None) -> None:
        """Give the named arrays, or all, this many rows: what fits is kept, and the rest is 0."""
        arrays = self.arrays()
        for name in arrays if names is None else names:
            old = arrays[name]
            new = np.zeros((length, *old.shape[1:]), old.dtype)
            new[: len(old)] = old[:length]
            setattr(self, name, new)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self._numbers_:
            _set_slot(self, name, value)
        elif name in self._references_:
            self._references_[name].assign(self, value)
        else:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}")

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} holds memory addresses and cannot be copied")


register_model(StructType)(models.OpaqueModel)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        return struct.layout[name][0] if name in struct.layout else None


@unbox(StructType)
def _unbox(struct: StructType, value: Any, unboxing: Any) -> Any:
    api, builder = unboxing.pyapi, unboxing.builder
    address = api.object_getattr_string(value, struct.address_attribute)
    pointer = cgutils.alloca_once_value(builder, cgutils.voidptr_t(None))
    missing = cgutils.is_null(builder, address)
    with builder.if_then(builder.not_(missing)):
        builder.store(api.long_as_voidptr(address), pointer)
        api.decref(address)
    return NativeValue(builder.load(pointer), is_error=missing)


def _pointer(builder: Any, struct: Any, offset: int, pointee: Any) -> Any:
    return builder.bitcast(builder.gep(struct, [cgutils.intp_t(offset)]), pointee.as_pointer())


def _load_reference(builder: Any, struct: Any, offset: int, pointee: Any) -> Any:
    """Load what no kernel can change, and tell LLVM so: it then hoists the load out of loops."""
    value = builder.load(_pointer(builder, struct, offset, pointee))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, struct: StructType, value: Any, name: str) -> Any:
    field, offset = struct.layout[name]
    if isinstance(field, StructType):
        return _load_reference(builder, value, offset, cgutils.voidptr_t)
    if not isinstance(field, Span):
        pointer = _pointer(builder, value, offset, context.get_data_type(field))
        return context.unpack_value(builder, field, pointer)
    span = context.get_value_type(field)
    words = enumerate(span.elements)
    parts = [_load_reference(builder, value, offset + 8 * index, word) for index, word in words]
    return cgutils.make_anonymous_struct(builder, parts, span)


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field, offset = signature.args[0].layout[name]
    if isinstance(field, (Span, StructType)):
        raise TypeError(f"a kernel can assign only numbers, not {name}")
    value = context.cast(builder, arguments[1], signature.args[1], field)
    pointer = _pointer(builder, arguments[0], offset, context.get_data_type(field))
    context.pack_value(builder, field, value, pointer)
