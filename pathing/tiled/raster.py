"""Which cells of a square grid polygons and polylines cover.

A polygon covers the cells that its inside overlaps, so one that ends on a cell border leaves the
neighbour alone. A line covers the cells it runs through; along a border, those above or right
of it. Inside this module lengths are in cells, and cells are flat indices: row * columns + column.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

TOLERANCE = 1e-4  # a corner this near to a cell border, in cells, is on it
_NUDGE = 1e-7  # settles ties that rounding would settle at random
_BATCH = 1 << 19  # array elements in one step, which bounds the memory
_MAX_CROSSINGS = 1 << 22  # of one shape's edges with rows
_MAX_STAMP_CELLS = 1 << 12  # in the box round a shape that is scanned once and then copied


class Outline(NamedTuple):
    """A polygon if closed, or else a polyline."""

    points: tuple[tuple[float, float], ...]
    closed: bool


class Frame(NamedTuple):
    """A grid's place in the world."""

    origin: tuple[float, float]
    cell_size: float
    rows: int
    columns: int


class _Edges(NamedTuple):
    """Straight pieces of shapes, each from its lower end to its upper, in order of shape."""

    low: Floats  # (n, 2)
    high: Floats
    shape: Indices
    is_line: NDArray[np.bool_]
    is_traced: NDArray[np.bool_]  # whether the cells that it runs through count

    def part(self, which: slice | NDArray[np.bool_]) -> _Edges:
        return _Edges._make(column[which] for column in self)


def rasterize(
    mask: NDArray[np.bool_],
    origin: tuple[float, float],
    cell_size: float,
    polygons: Iterable[ArrayLike] = (),
    polylines: Iterable[ArrayLike] = (),
) -> None:
    """Set the cells of `mask`, [row, column], that shapes given in world points cover.

    `origin` is the world point at the bottom-left corner of `mask[0, 0]`. The mask may be a view
    of part of a grid. Whatever lies outside it is ignored.
    """
    outlines = [
        Outline(tuple(map(tuple, np.asarray(points, float).tolist())), closed)
        for shapes, closed in ((polygons, True), (polylines, False))
        for points in shapes
    ]
    for cells in covered_cells(outlines, Frame(origin, cell_size, *mask.shape)):
        mask.flat[cells] = True


def covered_cells(
    outlines: Sequence[Outline],
    frame: Frame,
    anchors: Floats | None = None,
    *,
    by_center: bool = False,
) -> Iterator[Indices]:
    """Yield the covered cells in batches, with a copy of the outlines at each of `anchors`.

    With `by_center`, a polygon at least a cell across covers only the cells whose centres it holds.
    """
    outlines = [outline for outline in outlines if len(outline.points) > 1]
    if anchors is None:
        anchors = np.zeros((1, 2))
    if not outlines or not len(anchors):
        return
    corners = np.array([point for outline in outlines for point in outline.points], float)
    if not np.isfinite(corners).all():
        raise ValueError("a shape has a corner that is not a finite point")
    corners /= frame.cell_size
    per_batch = max(1, _BATCH // (4 * len(corners)))
    for first in range(0, len(anchors), per_batch):
        shifts = (anchors[first : first + per_batch] - frame.origin) / frame.cell_size
        steps = np.rint(shifts - shifts[0])
        in_step = len(shifts) > 1 and np.abs(shifts - shifts[0] - steps).max() < _NUDGE
        if in_step and (np.ptp(corners, axis=0) + 2).prod() <= _MAX_STAMP_CELLS:
            yield from _stamp(outlines, corners + shifts[0], steps, frame, by_center)
        else:
            edges = _edges_of(outlines, corners + shifts[:, None], by_center)
            yield from _scan(edges, frame.rows, frame.columns)


def enclosed_cells(polygons: Sequence[Outline], rows: int, columns: int) -> Iterator[Indices]:
    """Yield in batches the cells whose centres lie in polygons, which are measured in cells."""
    if polygons:
        corners = np.array([point for polygon in polygons for point in polygon.points], float)
        edges = _edges_of(polygons, corners[None], by_center=True)
        yield from _scan(edges._replace(is_traced=np.zeros_like(edges.is_traced)), rows, columns)


def _stamp(
    outlines: Sequence[Outline], corners: Floats, steps: Floats, frame: Frame, by_center: bool
) -> Iterator[Indices]:
    """Copies that lie whole cells apart cover the same pattern, so scan only one."""
    low = np.floor(corners.min(axis=0))
    wide, high = (corners.max(axis=0) - low + 2).astype(int)
    edges = _edges_of(outlines, (corners - low)[None], by_center)
    pattern_rows, pattern_columns = np.divmod(np.concatenate([*_scan(edges, high, wide)]), wide)
    starts = np.clip(steps + low, -(2**31), 2**31).astype(np.intp)
    per_batch = max(1, _BATCH // max(1, len(pattern_rows)))
    for first in range(0, len(starts), per_batch):
        columns = starts[first : first + per_batch, :1] + pattern_columns
        rows = starts[first : first + per_batch, 1:] + pattern_rows
        inside = (columns >= 0) & (columns < frame.columns) & (rows >= 0) & (rows < frame.rows)
        yield (rows * frame.columns + columns)[inside]


def _edges_of(outlines: Sequence[Outline], copies: Floats, by_center: bool) -> _Edges:
    """`copies` is (copy, corner, 2): all the outlines' corners, once for each copy."""
    counts = np.tile([len(outline.points) for outline in outlines], len(copies))
    closed = np.tile([outline.closed for outline in outlines], len(copies))
    corners = copies.reshape(-1, 2)
    borders = np.rint(corners)
    corners = np.where(np.abs(corners - borders) < TOLERANCE, borders, corners)
    firsts = np.cumsum(counts) - counts
    following = np.arange(1, len(corners) + 1)
    following[firsts + counts - 1] = np.where(closed, firsts, firsts + counts - 1)
    sizes = np.maximum.reduceat(corners, firsts) - np.minimum.reduceat(corners, firsts)
    thickness = sizes.min(axis=1)
    is_line = ~closed | (thickness == 0)
    is_traced = is_line | (thickness < 1 - TOLERANCE) | (not by_center)
    shape = np.repeat(np.arange(len(counts)), counts)
    ends = corners[following]
    rising = (corners[:, 1] <= ends[:, 1])[:, None]
    low, high = np.where(rising, corners, ends), np.where(rising, ends, corners)
    edges = _Edges(low, high, shape, is_line[shape], is_traced[shape])
    return edges.part((corners != ends).any(axis=1))


def _scan(edges: _Edges, rows: int, columns: int) -> Iterator[Indices]:
    heights = np.clip(edges.high[:, 1], 0, rows) - np.clip(edges.low[:, 1], 0, rows)
    if heights.sum() > _BATCH and edges.shape[0] != edges.shape[-1]:
        half = int(np.searchsorted(edges.shape, (edges.shape[0] + edges.shape[-1]) / 2, "right"))
        yield from _scan(edges.part(slice(half)), rows, columns)
        yield from _scan(edges.part(slice(half, None)), rows, columns)
        return
    if heights.sum() > _MAX_CROSSINGS:
        raise ValueError(f"a shape's edges cross more than the limit of {_MAX_CROSSINGS:,} rows")
    traced = _traced_spans(edges.part(edges.is_traced), rows)
    filled = _filled_spans(edges.part(~edges.is_line), rows)
    row, left, right = (np.concatenate(pair) for pair in zip(traced, filled, strict=True))
    starts, stops = (row * columns + np.clip(x, 0, columns).astype(np.intp) for x in (left, right))
    # Trim each span by those before it, so that no cell is listed twice.
    order = np.argsort(starts)
    starts, stops = starts[order], stops[order]
    starts[1:] = np.maximum(starts[1:], np.maximum.accumulate(stops)[:-1])
    yield expand(starts, stops)[1]


def _traced_spans(edges: _Edges, rows: int) -> tuple[Indices, Floats, Floats]:
    """Row, first column and end column of the cells that edges run through."""
    first, stop = np.floor(edges.low[:, 1]), np.ceil(edges.high[:, 1])
    stop = np.maximum(stop, first + edges.is_line)
    edge, row = expand(np.clip(first, 0, rows), np.clip(stop, 0, rows))
    low, high = edges.low[edge], edges.high[edge]
    enter = np.where(row <= low[:, 1], low[:, 0], _x_at(low, high, row))
    leave = np.where(row + 1 >= high[:, 1], high[:, 0], _x_at(low, high, row + 1))
    left = np.floor(np.minimum(enter, leave) + _NUDGE)
    right = np.ceil(np.maximum(enter, leave) - _NUDGE)
    return row, left, np.maximum(right, left + edges.is_line[edge])


def _filled_spans(edges: _Edges, rows: int) -> tuple[Indices, Floats, Floats]:
    """The same for cells whose centres are inside, by the even-odd rule that Tiled draws with."""
    center = 0.5 + _NUDGE
    first, stop = (np.clip(np.ceil(end[:, 1] - center), 0, rows) for end in (edges.low, edges.high))
    edge, row = expand(first, stop)
    x = _x_at(edges.low[edge], edges.high[edge], row + 0.5)
    order = np.lexsort((x, edges.shape[edge] * rows + row))
    column = np.ceil(x[order] - center)
    return row[order][::2], column[::2], column[1::2]


def _x_at(low: Floats, high: Floats, y: NDArray[np.number]) -> Floats:
    rise = high[:, 1] - low[:, 1]
    share = np.clip(y - low[:, 1], 0, rise) / np.where(rise > 0, rise, 1)
    return low[:, 0] + share * (high[:, 0] - low[:, 0])


def expand(starts: Floats | Indices, stops: Floats | Indices) -> tuple[Indices, Indices]:
    """Every whole number of every range, and which range it is from."""
    counts = np.maximum(stops - starts, 0).astype(np.intp)
    source = np.repeat(np.arange(len(counts)), counts)
    offsets = starts.astype(np.intp) - (np.cumsum(counts) - counts)
    return source, np.arange(len(source)) + offsets[source]
