"""Decoding the gids of a tile layer, in every encoding."""

from __future__ import annotations

import base64
import zlib
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from .. import limits
from ..fields import Fields
from ..values import Rectangle

Pieces = list[tuple[Rectangle, Fields]]


def enclose(rectangles: Iterable[Rectangle]) -> Rectangle | None:
    """The smallest rectangle around those that are not empty."""
    edges = [(x, y, x + wide, y + high) for x, y, wide, high in rectangles if wide and high]
    if not edges:
        return None
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    return min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)


def check_size(fields: Fields, columns: int, rows: int) -> None:
    if not limits.fits(columns, rows):
        raise fields.error(f"it spans {columns} x {rows} tiles; {limits.SIZE_LIMIT}. Split it.")


def read_pieces(layer: Fields, infinite: bool) -> Pieces:
    """A layer's chunks, or the layer as one piece, before any is decoded."""
    pieces = layer.children("chunks")
    data = layer.get("data", "")
    has_data = data.strip() if isinstance(data, str) else data
    if not pieces and (has_data or not infinite):
        pieces = [layer]
    return [(_rectangle_of(piece), piece) for piece in pieces]


def _rectangle_of(piece: Fields) -> Rectangle:
    columns, rows = piece.integer("width", None, 0), piece.integer("height", None, 0)
    check_size(piece, columns, rows)
    return piece.integer("x"), piece.integer("y"), columns, rows


def decode_layer(layer: Fields, pieces: Pieces, extent: Rectangle) -> NDArray[np.uint32]:
    """The gids over `extent`, as [row from the top, column]."""
    left, top, columns, rows = extent
    gids = np.zeros((rows, columns), np.uint32)
    for (x, y, wide, high), piece in pieces:
        if wide and high:
            values = _decode(layer, piece.get("data", ""), wide * high).reshape(high, wide)
            gids[y - top : y - top + high, x - left : x - left + wide] = values
    return gids


def _decode(layer: Fields, data: Any, count: int) -> NDArray[np.number]:
    encoding = layer.choice("encoding", ("csv", "base64"), "csv")
    compression = layer.choice("compression", ("none", "zlib", "gzip", "zstd"), "none")
    try:
        if not isinstance(data, str):
            values = _checked(np.asarray(array("d", data)))
        elif encoding == "csv":
            values = _decode_csv(data, count)
        else:
            values = np.frombuffer(_unpack(base64.b64decode(data), compression, 4 * count), "<u4")
        if len(values) != count:
            raise ValueError(f"{len(values):,} tiles where its size needs {count:,}")
    except (ValueError, TypeError, OverflowError, zlib.error, zstandard.ZstdError) as error:
        raise layer.error(
            f"the tile data is damaged ({error}). Save the map again from Tiled."
        ) from None
    return values


def _decode_csv(text: str, count: int) -> NDArray[np.number]:
    if not text.strip():
        return np.zeros(0, np.int64)
    if text.count(",") > count:
        raise ValueError(f"more than the {count:,} tiles that its size needs")
    # Before NumPy 2.3, `fromstring` stops at a fault with only a warning. `loadtxt` is 4x slower.
    data = text.encode()
    fields = b"," + data.translate(None, b" \t\r\n").removesuffix(b",")
    is_digit = np.frombuffer(b"," + data, np.uint8) >= ord("0")
    numbers = np.count_nonzero(is_digit[1:] > is_digit[:-1])
    if fields.translate(None, b"0123456789,") or b",," in fields or fields.count(b",") != numbers:
        raise ValueError("a gid is negative, missing or not a whole number")
    return _checked(np.fromstring(text.strip(), np.int64, sep=","))


def _checked(values: NDArray[np.number]) -> NDArray[np.number]:
    if not ((values >= 0) & (values < 2**32) & (values == values.round())).all():
        raise ValueError("a gid is negative, too large or not whole")
    return values


def _unpack(data: bytes, compression: str, size: int) -> bytes:
    """Decompress to at most `size` bytes, so a small file cannot fill the memory."""
    if compression == "zstd":
        data = zstandard.ZstdDecompressor().stream_reader(data).read(size + 1)
    elif compression != "none":
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # 32: a zlib or a gzip header
        data = unpacker.decompress(data, size + 1)
        if len(data) <= size and not unpacker.eof:
            raise ValueError("it is cut off")
    if len(data) > size:
        raise ValueError(f"it unpacks to more than the {size:,} bytes that its size needs")
    return data
