"""Putting patches onto a square grid, and choosing how fine that grid is."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...errors import LevelError
from .. import limits
from ..model import TiledMap
from ..raster import TOLERANCE, Frame, Indices, Outline, covered_cells
from ..values import Point
from .links import LevelLink
from .patches import Patch

# Cells to a tile's shorter side. Free shapes get the finest on a small map, since a gap loses up
# to a cell on each side. A larger map gets the usual, unless that closes a gap altogether.
_USUAL_DIVISIONS, _FINEST_DIVISIONS = 4, 8
# Finer grids cost search time and memory, so large maps stop early.
_USUAL_MAX_CELLS, _FINEST_MAX_CELLS = 1 << 23, 1 << 21
_SMALL_MAP_CELLS = 512 * 512  # Up to so many at the finest, a map is small.


@dataclass(eq=False)
class Ground:
    """What a grid is made from. Arrays are [row, column], with row 0 at the bottom."""

    blocked: NDArray[np.bool_]
    costs: NDArray[np.float64] | None
    terrain: dict[str, NDArray[np.bool_]]
    origin: Point
    cell_size: float
    links: list[LevelLink] = field(default_factory=list)

    def cell_at(self, point: Point) -> tuple[int, int] | None:
        """The column and row of a world point, or None off the grid."""
        column = math.floor((point[0] - self.origin[0]) / self.cell_size)
        row = math.floor((point[1] - self.origin[1]) / self.cell_size)
        rows, columns = self.blocked.shape
        return (column, row) if 0 <= column < columns and 0 <= row < rows else None


def build_ground(tiled_map: TiledMap, patches: list[Patch], cell_size: float | None) -> Ground:
    if cell_size is not None:
        return _paint(tiled_map, patches, cell_size)
    tile = min(tiled_map.projection.tile_size)
    sizes = {
        divisions: tile / divisions
        for divisions in range(1, _FINEST_DIVISIONS + 1)
        if divisions == 1 or _is_small_enough(tiled_map, tile / divisions, divisions)
    }
    for size in sizes.values():
        if _fits_exactly(tiled_map, patches, size):
            return _paint(tiled_map, patches, size)
    usual = max(divisions for divisions in sizes if divisions <= _USUAL_DIVISIONS)
    finest = _paint(tiled_map, patches, sizes[max(sizes)])
    if max(sizes) == usual or finest.blocked.size <= _SMALL_MAP_CELLS:
        return finest
    ground = _paint(tiled_map, patches, sizes[usual])
    return ground if _euler_number(ground) == _euler_number(finest) else finest


def _frame(tiled_map: TiledMap, cell_size: float) -> Frame:
    left, bottom, right, top = tiled_map.bounds
    sides = (min(side / cell_size, 2**31) for side in (top - bottom, right - left))
    rows, columns = (max(1, math.ceil(side - TOLERANCE)) for side in sides)
    return Frame((left, bottom), float(cell_size), rows, columns)


def _is_small_enough(tiled_map: TiledMap, cell_size: float, divisions: int) -> bool:
    _, _, rows, columns = _frame(tiled_map, cell_size)
    most = _USUAL_MAX_CELLS if divisions <= _USUAL_DIVISIONS else _FINEST_MAX_CELLS
    return limits.fits(columns, rows) and rows * columns <= most


def _fits_exactly(tiled_map: TiledMap, patches: list[Patch], cell_size: float) -> bool:
    """Whether the map's edges and every obstacle's edges run along cell borders."""

    def whole(lengths: NDArray[np.float64]) -> bool:
        cells = lengths / cell_size
        return bool(np.abs(cells - np.rint(cells)).max() < TOLERANCE)

    projection = tiled_map.projection
    tile_size = np.array(projection.tile_size, float)
    if projection.orientation != "orthogonal" or not whole(tile_size):
        return False
    for patch in patches:
        if patch.effect.blocks:
            # Anchors are whole tiles apart, so the first stands for all.
            anchor = 0 if patch.anchors is None else patch.anchors[0]
            corners = np.array([point for outline in patch.outlines for point in outline.points])
            if not (whole(corners + anchor) and all(map(_is_upright_area, patch.outlines))):
                return False
    return True


def _is_upright_area(outline: Outline) -> bool:
    xs, ys = zip(*outline.points, strict=True)
    return (
        outline.closed
        and min(max(xs) - min(xs), max(ys) - min(ys)) > TOLERANCE
        and all(
            min(abs(xs[index] - xs[index - 1]), abs(ys[index] - ys[index - 1])) < TOLERANCE
            for index in range(len(xs))
        )
    )


def _euler_number(ground: Ground) -> int:
    """Open regions minus the islands in them. Every gap that closes adds one."""
    is_open = ~ground.blocked
    across, up = is_open[:, 1:] & is_open[:, :-1], is_open[1:] & is_open[:-1]
    count = np.count_nonzero
    return int(count(is_open) - count(across) - count(up) + count(across[1:] & across[:-1]))


def _paint(tiled_map: TiledMap, patches: list[Patch], cell_size: float) -> Ground:
    """Obstacles add up. For cost and terrain the top patch wins, and a wall hides terrain."""
    frame = _frame(tiled_map, cell_size)
    shape = (frame.rows, frame.columns)
    if not limits.fits(*shape):
        raise LevelError(
            f"{tiled_map.path}: at a cell size of {cell_size:g} the grid has {frame.columns} x "
            f"{frame.rows} cells; {limits.SIZE_LIMIT}. Pass a larger cell_size."
        )
    numbers = number_terrains(tiled_map, patches)
    blocked, kinds = np.zeros(shape, bool), np.zeros(shape, np.uint8)
    costs = np.ones(shape) if any(patch.effect.cost for patch in patches) else None
    for patch in patches:
        blocks, cost, terrain = patch.effect
        for cells in _cells_of(patch, frame):
            if blocks:
                blocked.ravel()[cells] = True
            if cost and costs is not None:
                costs.ravel()[cells] = cost
            if terrain or (blocks and numbers):
                kinds.ravel()[cells] = numbers[terrain] if terrain else 0
    if tiled_map.projection.orientation != "orthogonal":
        outside = _outside(tiled_map, frame)
        blocked[outside], kinds[outside] = True, 0
    terrain_masks = {name: kinds == number for name, number in numbers.items()}
    return Ground(blocked, costs, terrain_masks, frame.origin, frame.cell_size)


def number_terrains(tiled_map: TiledMap, patches: list[Patch]) -> dict[str, int]:
    """A number for each name, from 1."""
    names = dict.fromkeys(patch.effect.terrain for patch in patches if patch.effect.terrain)
    if len(names) > limits.MAX_TERRAINS:
        raise LevelError(f"{tiled_map.path}: the limit is {limits.MAX_TERRAINS} terrain names.")
    return {name: number for number, name in enumerate(names, 1)}


def _cells_of(patch: Patch, frame: Frame) -> Iterator[Indices]:
    """Nothing may pass through an obstacle, so it takes every cell that it reaches into."""
    try:
        by_center = not patch.effect.blocks
        yield from covered_cells(patch.outlines, frame, patch.anchors, by_center=by_center)
    except ValueError as error:
        raise LevelError(f"{patch.place}: {error}. Simplify the shape.") from None


def _outside(tiled_map: TiledMap, frame: Frame) -> NDArray[np.bool_]:
    """The cells beyond the slanted or jagged edge of a map that is not orthogonal."""
    column, row, columns, rows = tiled_map.extent
    projection, outside = tiled_map.projection, np.ones((frame.rows, frame.columns), bool)
    # The rim's tiles, two deep, and one polygon through the corner tiles for all the rest.
    rim = np.ones((rows, columns), bool)
    rim[2:-2, 2:-2] = False
    rim_rows, rim_columns = np.nonzero(rim)
    cell = Outline(projection.cell_outline(), True)
    pieces = [([cell], projection.anchors(rim_columns + column, rim_rows + row))]
    if not rim.all():
        corner_columns = column + np.array([0, columns - 1, columns - 1, 0])
        corner_rows = row + np.array([0, 0, rows - 1, rows - 1])
        centers = projection.anchors(corner_columns, corner_rows) + np.mean(cell.points, axis=0)
        pieces.append(([Outline(tuple(map(tuple, centers)), True)], np.zeros((1, 2))))
    for outlines, anchors in pieces:
        for cells in covered_cells(outlines, frame, anchors):
            outside.ravel()[cells] = False
    return outside
