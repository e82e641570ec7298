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
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin, get_type_hints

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
        super().__init__(f"pathing.{name}")
        self.layout = layout
        # The name holds the class, so passing the wrong struct raises rather than corrupts.
        self.address_attribute = f"address_of_{name}"


class _Reference:
    """A field that is not a number. With no `__get__`, reads go straight to the instance's dict."""

    def __init__(self, name: str, hint: Any) -> None:
        self.name, self.slot = name, f"_{name}"
        self.hint, self.kind, self.details = hint, get_origin(hint), get_args(hint)

    def __set__(self, owner: "Struct", value: Any) -> None:
        if self.kind is Annotated:
            valid = (value.dtype.type, value.ndim) == self.details[1:] and value.flags.c_contiguous
            words = (value.ctypes.data, *value.shape)
        elif self.kind is list:
            valid = all(isinstance(item, self.details[0]) for item in value)
            value = tuple(value)
            addresses = (ctypes.c_void_p * len(value))(*map(ctypes.addressof, value))
            owner.__dict__[f"{self.name}_addresses"] = addresses
            words = (ctypes.addressof(addresses), len(value))
        else:
            valid, words = isinstance(value, self.hint), (ctypes.addressof(value),)
        if not valid:
            raise TypeError(f"{type(owner).__name__}.{self.name} must be {self.hint}")
        setattr(owner, self.slot, words)
        owner.__dict__[self.name] = value


class _StructClass(_PyCStructType):
    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> None:
        super().__init__(name, bases, namespace)
        hints = get_type_hints(cls, include_extras=True)
        if not hints:
            return
        slots = {
            field: field if hint in _C_NUMBERS else f"_{field}" for field, hint in hints.items()
        }
        cls._fields_ = [
            (slots[field], _C_NUMBERS.get(hint, _REFERENCE)) for field, hint in hints.items()
        ]
        layout = {}
        for field, hint in hints.items():
            layout[field] = (numba_type(hint), getattr(cls, slots[field]).offset)
            if hint not in _C_NUMBERS:
                setattr(cls, field, _Reference(field, hint))
        cls._numba_type_ = StructType(name, layout)


class Struct(ctypes.Structure, metaclass=_StructClass):
    """Fields are declared by annotation. Numbers start at zero; the rest must be assigned."""

    __hash__ = object.__hash__

    def __init__(self, **fields: Any) -> None:
        setattr(self, self._numba_type_.address_attribute, ctypes.addressof(self))
        for name, value in fields.items():
            setattr(self, name, value)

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
