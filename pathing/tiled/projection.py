"""Where each orientation puts tiles and objects in the world. Tiled's y is flipped here, once.

"Screen" means Tiled's drawing space, y down. The world is the same with y up, with y = 0 at
the bottom of the map, and with every length multiplied by the game's `scaling`.
"""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .fields import Fields
from .raster import Indices
from .values import Point

Numbers = Any  # a number, or an array of them
_RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")


class Projection:
    """An orthogonal map, and the base of the others."""

    orientation = "orthogonal"
    object_alignment = (0.0, 0.0)  # of a tile object, as fractions from its bottom-left corner
    stagger_axis: str | None = None  # "x" if every other column is shifted, "y" if every other row

    def __init__(self, fields: Fields, size: tuple[int, int], scaling: float) -> None:
        self.size = size  # columns and rows; on an infinite map they only place the origin
        self.scaling = scaling
        self.tile_width = fields.integer("tilewidth", None, 1)  # both on the screen
        self.tile_height = fields.integer("tileheight", None, 1)
        self._render_order = fields.choice("renderorder", _RENDER_ORDERS, "right-down")

    @property
    def tile_size(self) -> Point:
        """The width and height of a tile in the world."""
        return self.tile_width * self.scaling, self.tile_height * self.scaling

    def project(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """A step in object coordinates, as a step on the screen."""
        return x, y

    def object_to_world(self, point: Point, offset: Point) -> Point:
        """An object's position, on a layer with this offset."""
        x, y = self.project(*point)
        return self.to_world(x + self._origin_x + offset[0], y + offset[1])

    def to_world(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        return x * self.scaling, (self._bottom - y) * self.scaling

    def anchors(
        self, columns: Indices, rows: Indices, offset: Point = (0.0, 0.0)
    ) -> NDArray[np.float64]:
        """The world points, (n, 2), where these cells' pictures have their bottom-left corners."""
        x, y = self._screen_anchors(columns, rows)
        return np.stack(self.to_world(x + float(offset[0]), y + float(offset[1])), axis=-1)

    def cell_outline(self) -> tuple[Point, ...]:
        """The ground that a cell covers in the world, from its anchor."""
        return tuple((x * self.scaling, y * self.scaling) for x, y in self._cell_corners())

    def _cell_corners(self) -> tuple[Point, ...]:
        """The same in Tiled's pixels, y up."""
        width, height = self.tile_width, self.tile_height
        return (0, 0), (width, 0), (width, height), (0, height)

    def draw_order(self, columns: Indices, rows: Indices) -> tuple[Indices, Indices]:
        """Two sort keys, the major first, that put cells in the order Tiled draws them."""
        across, down = self._render_order.split("-")
        return rows if down == "down" else -rows, columns if across == "right" else -columns

    def bounds(
        self, column: int, row: int, columns: int, rows: int
    ) -> tuple[float, float, float, float]:
        """Left, bottom, right and top in the world of a rectangle of cells."""
        left, top, right, bottom = self._screen_bounds(column, row, columns, rows)
        return *self.to_world(left, bottom), *self.to_world(right, top)

    @property
    def _origin_x(self) -> float:
        return 0

    @cached_property
    def _bottom(self) -> float:
        return self._screen_bounds(0, 0, *self.size)[3]

    def _screen_anchors(self, columns: Indices, rows: Indices) -> tuple[Numbers, Numbers]:
        return self.project(columns * self.tile_width, (rows + 1) * self.tile_height)

    def _screen_bounds(
        self, column: int, row: int, columns: int, rows: int
    ) -> tuple[float, float, float, float]:
        # Two cells deep at each corner, since every other row or column may be staggered.
        across, down = column + _outer_two(columns), row + _outer_two(rows)
        x, y = self._screen_anchors(*np.meshgrid(across, down))
        right, up = np.array(self._cell_corners(), float).T
        return (
            float(x.min() + right.min()),
            float(y.min() - up.max()),
            float(x.max() + right.max()),
            float(y.max() - up.min()),
        )


def _outer_two(count: int) -> Indices:
    """The first two and the last two of so many rows or columns."""
    return np.clip([0, 1, count - 2, count - 1], min(count - 1, 0), count - 1)


class Oblique(Projection):
    orientation = "oblique"

    def __init__(self, fields: Fields, size: tuple[int, int], scaling: float) -> None:
        super().__init__(fields, size, scaling)
        self._skew_x, self._skew_y = fields.number("skewx"), fields.number("skewy")

    def project(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        return x + y * self._skew_x / self.tile_height, y + x * self._skew_y / self.tile_width

    def _cell_corners(self) -> tuple[Point, ...]:
        corners = (self.project(x, -y) for x, y in super()._cell_corners())
        return tuple((x, -y) for x, y in corners)


class Isometric(Projection):
    orientation = "isometric"
    object_alignment = (0.5, 0.0)

    def project(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        # Objects measure both axes in tile heights.
        return (x - y) * self.tile_width / (2 * self.tile_height), (x + y) / 2

    def _cell_corners(self) -> tuple[Point, ...]:
        width, height = self.tile_width, self.tile_height
        return (width / 2, 0), (width, height / 2), (width / 2, height), (0, height / 2)

    def draw_order(self, columns: Indices, rows: Indices) -> tuple[Indices, Indices]:
        return columns + rows, columns

    @property
    def _origin_x(self) -> float:
        return self.size[1] * self.tile_width / 2

    def _screen_anchors(self, columns: Indices, rows: Indices) -> tuple[Numbers, Numbers]:
        x, y = self.project(columns * self.tile_height, rows * self.tile_height)
        return x + self._origin_x - self.tile_width / 2, y + self.tile_height


class Staggered(Projection):
    """Diamonds with every other row or column shifted: hexagons whose side has no length."""

    orientation = "staggered"

    def __init__(self, fields: Fields, size: tuple[int, int], scaling: float) -> None:
        super().__init__(fields, size, scaling)
        self.stagger_axis = fields.choice("staggeraxis", ("x", "y"), "y")
        self._along_x = self.stagger_axis == "x"
        self._even = fields.choice("staggerindex", ("odd", "even"), "odd") == "even"
        side = fields.integer("hexsidelength", low=0) if self.orientation == "hexagonal" else 0
        side_x, side_y = (side, 0) if self._along_x else (0, side)
        self._step_x, self._width = _hexagon_span(self.tile_width, side_x)
        self._step_y, self._height = _hexagon_span(self.tile_height, side_y)

    def _cell_corners(self) -> tuple[Point, ...]:
        width, height, x, y = self._width, self._height, self._step_x, self._step_y
        if self._along_x:
            return (0, y), (width - x, 0), (x, 0), (width, y), (x, height), (width - x, height)
        return (x, 0), (width, height - y), (width, y), (x, height), (0, y), (0, height - y)

    def draw_order(self, columns: Indices, rows: Indices) -> tuple[Indices, Indices]:
        return (2 * rows + self._shifted(columns) if self._along_x else rows), columns

    def _shifted(self, indices: Indices) -> Indices:
        return (indices & 1) ^ self._even

    def _screen_anchors(self, columns: Indices, rows: Indices) -> tuple[Numbers, Numbers]:
        if self._along_x:
            top = rows * self._height + self._shifted(columns) * self._step_y
            return columns * self._step_x, top + self._height
        left = columns * self._width + self._shifted(rows) * self._step_x
        return left, rows * self._step_y + self._height


def _hexagon_span(length: int, side: int) -> tuple[int, int]:
    """Along one axis: the step to the next shifted cell, and the length of a cell.

    Tiled cuts each slanted end to whole pixels, so a cell may be a pixel shorter than its tile.
    """
    slant = int((max(length, 2) - side) / 2)
    return slant + side, 2 * slant + side


class Hexagonal(Staggered):
    orientation = "hexagonal"


_PROJECTIONS = {
    kind.orientation: kind for kind in (Projection, Isometric, Staggered, Hexagonal, Oblique)
}


def read_projection(fields: Fields, size: tuple[int, int], scaling: float) -> Projection:
    kind = _PROJECTIONS[fields.choice("orientation", _PROJECTIONS, "orthogonal")]
    return kind(fields, size, scaling)
