"""Which cells sprites cover, and grids made from the sprites that a game has."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import Cell, PointLike, as_cell, check_size
from ..grid.cells import window
from ..grid.kernels.costmap import Box
from ..search.grid import Grid
from ..tiled.raster import TOLERANCE, rasterize

if TYPE_CHECKING:
    import arcade

Outline = Sequence[Any]  # The corners of a hit box, in the world.


class Footprint(NamedTuple):
    """Covered cells: a box in padded cells, and the bytes of a mask over it unless it is full."""

    box: Box
    bits: bytes | None

    def mask(self) -> NDArray[np.bool_]:
        left, bottom, right, top = self.box
        shape = top - bottom, right - left
        if self.bits is None:
            return np.ones(shape, bool)
        return np.frombuffer(self.bits, bool).reshape(shape)


def footprint_of(outline: Outline, grid: Grid, leeway: float) -> Footprint | None:
    """The cells that a polygon overlaps by more than `leeway` cells, or `None` if none."""
    if not len(outline):
        return None
    xs, ys = (
        _shrunk([(value - start) / grid.cell_size for value in values], leeway)
        for values, start in zip(zip(*outline, strict=True), grid.origin, strict=True)
    )
    if not math.isfinite(sum(xs) + sum(ys)):
        return None
    (left, right), (bottom, top) = _span(xs), _span(ys)
    is_full = right - left == 1 or top - bottom == 1 or _is_upright_rectangle(xs, ys)
    left, bottom = max(left, 0), max(bottom, 0)
    right, top = min(right, grid.columns), min(top, grid.rows)
    if left >= right or bottom >= top:
        return None
    padded = left + 1, bottom + 1, right + 1, top + 1
    if is_full:
        return Footprint(padded, None)
    mask = np.zeros((top - bottom, right - left), bool)
    rasterize(mask, (left, bottom), 1, [list(zip(xs, ys, strict=True))])
    return Footprint(padded, mask.tobytes())


def _shrunk(values: list[float], leeway: float) -> list[float]:
    """Draw both ends in along one axis. A thin shape keeps half its width, so it still blocks."""
    low, high = min(values), max(values)
    middle = (low + high) / 2
    scale = max(1 - 2 * leeway / (high - low), 0.5) if high > low else 1
    return [middle + (value - middle) * scale for value in values]


def _span(values: list[float]) -> tuple[int, int]:
    first = math.floor(min(values))
    return first, max(math.ceil(max(values)), first + 1)


def _is_upright_rectangle(xs: list[float], ys: list[float]) -> bool:
    return len(set(xs)) == len(set(ys)) == 2 and len(set(zip(xs, ys, strict=True))) == 4


def as_sprites(sprites: Any, name: str) -> list[arcade.BasicSprite]:
    """One sprite or any collection of them, as a checked list."""
    items = list(sprites) if isinstance(sprites, Iterable) else [sprites]
    for item in items:
        if not hasattr(item, "hit_box"):
            raise ValueError(f"{name} must be a sprite, or a SpriteList or list of them: {item!r}")
    return items


def grid_of_sprites(walls: Any, origin: PointLike, cell_size: float, size: Cell) -> Grid:
    """A grid on which every cell that a sprite's hit box overlaps is blocked."""
    columns, rows = as_cell(size, "size")
    if min(columns, rows) < 1:
        raise ValueError(f"size must be a positive number of (columns, rows), not {size!r}")
    check_size(rows, columns, "the grid")
    grid = Grid(np.zeros((rows, columns), bool), origin=origin, cell_size=cell_size)
    blocked = np.zeros((rows + 2, columns + 2), bool)
    for sprite in as_sprites(walls, "walls"):
        if footprint := footprint_of(sprite.hit_box.get_adjusted_points(), grid, TOLERANCE):
            blocked[window(footprint.box)] |= footprint.mask()
    grid.paste(blocked=blocked[1:-1, 1:-1])
    return grid
