"""Spans: how kernels see the arrays of a struct.

A span is a pointer and a shape. It has `len` and indexing, and a table's `[row]` is a span too.
Unlike Numba's arrays it has no negative indices, which makes kernels faster, and it takes far less
code, which makes them compile sooner. With `NUMBA_BOUNDSCHECK=1` every index is checked.
"""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, lower_cast, models, register_model


class Span(types.Type):
    def __init__(self, element: Any, dimensions: int) -> None:
        super().__init__(f"pathing.Span({element}, {dimensions})")
        self.element, self.dimensions = element, dimensions

    def can_convert_from(self, context: Any, other: Any) -> Any:
        """A kernel may pass on an array that it was given."""
        return Conversion.safe if other == types.Array(self.element, self.dimensions, "C") else None


@register_model(Span)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: Span) -> None:
        shape = [(f"size{axis}", types.intp) for axis in range(span.dimensions)]
        super().__init__(manager, span, [("data", types.CPointer(span.element)), *shape])


def _indexing(span: Any, index: Any) -> tuple[Any, Any] | None:
    """What an index gives, and the type that it is cast to."""
    if not isinstance(span, Span):
        return None
    if isinstance(index, types.BaseTuple):
        return span.element, types.UniTuple(types.intp, span.dimensions)
    return span.element if span.dimensions == 1 else Span(span.element, 1), types.intp


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        return signature(types.intp, *arguments) if isinstance(arguments[0], Span) else None


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        found = _indexing(*arguments)
        return found and signature(found[0], arguments[0], found[1])


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        found = _indexing(*arguments[:2])
        return found and signature(types.none, arguments[0], found[1], found[0])


def _address(context: Any, builder: Any, call: Any, span: Any, index: Any) -> Any:
    indices = [index] if call.args[1] == types.intp else cgutils.unpack_tuple(builder, index)
    if context.enable_boundscheck:
        for axis, value in enumerate(indices):
            cgutils.do_boundscheck(context, builder, value, builder.extract_value(span, axis + 1))
    offset = indices[0]
    if call.args[0].dimensions == 2:
        offset = builder.mul(offset, builder.extract_value(span, 2))
        offset = builder.add(offset, indices[1]) if len(indices) == 2 else offset
    return builder.gep(builder.extract_value(span, 0), [offset], inbounds=True)


@lower_builtin(len, Span)
def _length(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.extract_value(arguments[0], 1)


@lower_builtin(operator.getitem, Span, types.Any)
def _get_item(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    address = _address(context, builder, call, *arguments)
    if isinstance(call.return_type, Span):
        row = [address, builder.extract_value(arguments[0], 2)]
        return cgutils.make_anonymous_struct(builder, row)
    return context.unpack_value(builder, call.return_type, address)


@lower_builtin(operator.setitem, Span, types.Any, types.Any)
def _set_item(context: Any, builder: Any, call: Any, arguments: Any) -> None:
    address = _address(context, builder, call, *arguments[:2])
    context.pack_value(builder, call.args[2], arguments[2], address)


@lower_cast(types.Array, Span)
def _from_array(context: Any, builder: Any, array: Any, span: Span, value: Any) -> Any:
    parts = context.make_array(array)(context, builder, value)
    return cgutils.make_anonymous_struct(
        builder, [parts.data, *cgutils.unpack_tuple(builder, parts.shape)]
    )
