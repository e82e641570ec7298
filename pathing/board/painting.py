"""Putting a map's patches onto its own tiles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..checks import Cell, Point
from ..errors import LevelError
from ..tiled.marks.ground import number_terrains
from ..tiled.marks.links import LevelLink
from ..tiled.marks.patches import Patch
from ..tiled.model import TiledMap, TileLayer
from ..tiled.raster import TOLERANCE, Indices, Outline
from .footprints import NOWHERE, Footprint, Places, Window, ground, obstacle, points_along
from .layout import Layout
from .tiles import MAX_TILES, SIZE_LIMIT, BorderTables

# A tile's own collision shapes block it if they reach into this much of its middle. So a trunk
# blocks its tile, and a fence along the side does not.
CORE = 0.5
# Of a tile's size. A layer raised by half a tile lies between tiles, and falls back onto its own.
TIE_BREAK = -1e-5, -1e-3
BATCH = 1 << 19  # Places in one step, which bounds the memory.
MAX_STAMPED = 1 << 27  # Places that all the copies of one tile cover.


@dataclass(eq=False)
class TileMarks:
    """What a board is made from. Arrays are [row, column], with row 0 at the bottom."""

    layout: Layout
    blocked: NDArray[np.bool_]
    costs: NDArray[np.float64] | None
    terrain: dict[str, NDArray[np.bool_]] = field(default_factory=dict)
    borders: BorderTables = field(default_factory=dict)
    links: list[LevelLink] = field(default_factory=list)

    def cell_at(self, point: Point) -> Cell | None:
        return self.layout.tile_at(point)


def paint_tiles(tiled_map: TiledMap, patches: list[Patch]) -> TileMarks:
    """Obstacles add up. For cost and terrain the top patch wins, and a wall hides terrain."""
    layout, numbers = _layout_of(tiled_map), number_terrains(tiled_map, patches)
    shape, cell = (layout.rows, layout.columns), np.array(tiled_map.projection.cell_outline())
    costs, kinds = np.ones(shape), np.zeros(shape, np.uint8)
    marks = TileMarks(layout, np.zeros(shape, bool), costs)
    for patch in patches:
        blocks, cost, terrain = patch.effect
        footprint, copies = _footprint(layout, cell, patch)
        for places in _stamped(footprint.tiles, copies, patch):
            tiles = _on_board(layout, places)
            marks.blocked[tiles] |= blocks
            if cost:
                costs[tiles] = cost
            if terrain or blocks:
                kinds[tiles] = numbers[terrain] if terrain else 0
        for direction, starts in footprint.steps.items():
            for places in _stamped(starts, copies, patch):
                _close_steps(marks, places, direction, terrain)
    marks.terrain = {name: kinds == number for name, number in numbers.items()}
    return marks


def _layout_of(tiled_map: TiledMap) -> Layout:
    projection, (left, top, columns, rows) = tiled_map.projection, tiled_map.extent
    if columns * rows > MAX_TILES:
        raise LevelError(f"{tiled_map.path}: the map has {columns} x {rows} tiles; {SIZE_LIMIT}.")
    cell, offset = np.array(projection.cell_outline()), _floor_offset(tiled_map)

    def center_of(column: int, row: int) -> Point:
        in_tiled = np.array([left + column]), np.array([top + rows - 1 - row])
        return projection.anchors(*in_tiled, offset)[0] + (cell.min(axis=0) + cell.max(axis=0)) / 2

    layout = Layout.measure(
        (columns, rows),
        center_of,
        stagger_axis=projection.stagger_axis,
        hexagon_size=tuple(np.ptp(cell, axis=0)) if projection.orientation == "hexagonal" else None,
    )
    if not layout.tile_area:
        raise LevelError(f"{tiled_map.path}: the map is skewed so far that its tiles have no area.")
    return layout


def _floor_offset(tiled_map: TiledMap) -> Point:
    """If every layer of tiles has an offset, the board lies where the lowest is drawn."""
    layers = (layer for layer in tiled_map.layers if isinstance(layer, TileLayer))
    offsets = [layer.offset for layer in layers if layer.palette]
    return offsets[0] if offsets and all(map(any, offsets)) else (0, 0)


def _footprint(layout: Layout, cell: NDArray[np.float64], patch: Patch) -> tuple[Footprint, Places]:
    """What a patch's first copy marks, and how far each copy is from that, in the lattice."""
    anchors = np.zeros((1, 2)) if patch.anchors is None else patch.anchors
    if not len(anchors):
        return Footprint(NOWHERE, {}), NOWHERE
    copies = np.rint(_in_lattice(layout, anchors) - _in_lattice(layout, anchors[:1]))
    whole, outlines = _split_whole_tiles(layout, cell, patch.outlines, anchors[0])
    if not outlines:
        return Footprint(whole, {}), copies
    window = _window(layout, copies)
    try:
        if not patch.effect.blocks:
            return Footprint(np.append(ground(layout, outlines, window).tiles, whole), {}), copies
        if patch.anchors is not None:
            own = _tiles_under(layout, cell, anchors[:1] + cell.mean(axis=0))
            whole = np.append(whole, own[[_reaches_core(layout, outlines, own[0])]])
        return obstacle(layout, outlines, window, also=whole), copies
    except ValueError as error:
        raise LevelError(f"{patch.place}: {error}. Simplify the shape.") from None


def _split_whole_tiles(
    layout: Layout, cell: NDArray[np.float64], outlines: list[Outline], anchor: NDArray[np.float64]
) -> tuple[Places, list[Outline]]:
    """Gives the one tile that each tile-sized shape marks, wherever it lies, and other shapes."""
    width, height = np.ptp(cell, axis=0).tolist()
    middles, others = [], []
    x, y = anchor.tolist()
    for points, closed in outlines:
        xs, ys = zip(*points, strict=True)
        misfit = abs((max(xs) - min(xs)) / width - 1) + abs((max(ys) - min(ys)) / height - 1)
        if closed and len(points) in (4, len(cell)) and misfit < TOLERANCE:
            middles.append((x + (min(xs) + max(xs)) / 2, y + (min(ys) + max(ys)) / 2))
        elif len(points) > 1:
            moved = tuple(layout.from_world(x + dx, y + dy) for dx, dy in points)
            others.append(Outline(moved, closed))
    return _tiles_under(layout, cell, np.array(middles).reshape(-1, 2)), others


def _tiles_under(layout: Layout, cell: NDArray[np.float64], points: NDArray[np.float64]) -> Places:
    places = _in_lattice(layout, points + np.ptp(cell, axis=0) * TIE_BREAK)
    u, v = layout.snap(places.real, places.imag)
    return u + v * 1j


def _reaches_core(layout: Layout, outlines: list[Outline], tile: complex) -> bool:
    corners = [complex(*point) for outline in outlines for point in outline.points]
    points = (np.append(points_along(outlines, (tile, tile)), corners) - tile) / (CORE - TOLERANCE)
    u, v = layout.snap(points.real, points.imag)
    return bool(((u == 0) & (v == 0)).any())


def _in_lattice(layout: Layout, points: NDArray[np.float64]) -> NDArray[np.complex128]:
    u, v = layout.from_world(*points.T)
    return u + v * 1j


def _window(layout: Layout, copies: Places) -> Window:
    """All that some copy brings onto the board, with room for its jagged rim."""
    right, top = layout.columns - 1, layout.rows - 1
    u, v = layout.place_of(np.array([0, right, 0, right]), np.array([0, 0, top, top]))
    low = complex(u.min() - copies.real.max() - 1, v.min() - copies.imag.max() - 1)
    return low, complex(u.max() - copies.real.min() + 1, v.max() - copies.imag.min() + 1)


def _stamped(pattern: Places, copies: Places, patch: Patch) -> Iterator[Places]:
    if len(pattern) * len(copies) > MAX_STAMPED:
        raise LevelError(
            f"{patch.place}: its tiles' shapes cover over {MAX_STAMPED:,} tiles in all."
        )
    if len(pattern):
        per_batch = max(1, BATCH // len(pattern))
        for first in range(0, len(copies), per_batch):
            yield (copies[first : first + per_batch, None] + pattern).ravel()


def _tiles_at(layout: Layout, places: Places) -> tuple[Indices, Indices]:
    return layout.tile_of(places.real.astype(np.intp), places.imag.astype(np.intp))


def _on_board(layout: Layout, places: Places) -> tuple[Indices, Indices]:
    """Rows and columns, to index with."""
    columns, rows = _tiles_at(layout, places)
    inside = layout.holds(columns, rows)
    return rows[inside], columns[inside]


def _close_steps(marks: TileMarks, starts: Places, direction: int, terrain: str | None) -> None:
    layout = marks.layout
    ends = starts + complex(*layout.directions[direction])
    inside = layout.holds(*_tiles_at(layout, starts)) & layout.holds(*_tiles_at(layout, ends))
    if not inside.any():
        return
    if terrain not in marks.borders:
        marks.borders[terrain] = np.zeros(marks.blocked.shape, np.uint8)
    for places, bit in (starts, direction), (ends, direction + len(layout.directions) // 2):
        tiles = _on_board(layout, places[inside])
        for bits in marks.borders.values():
            bits[tiles] &= 0xFF ^ (1 << bit)
        marks.borders[terrain][tiles] |= 1 << bit
