"""Owns the table of hit boxes. Sprites that look alike share a row, freed with the last."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from ...checks import Point
from .kernels.index import Box
from .kernels.shapes import Shapes

MOST_CORNERS = 256
LONGEST_SIDE = 1e6  # Pixels.
RADIUS_PER_SIDE = 0.71  # Arcade takes a sprite to lie within this many of its longer sides.


class Outline(NamedTuple):
    """A hit box as a sprite describes it."""

    points: tuple[Point, ...]
    scale: Point = (1.0, 1.0)
    angle: float = 0.0  # Degrees clockwise.
    longer_side: float = math.inf  # Of the sprite's picture, as drawn.

    def corners(self) -> list[Point]:
        scale_x, scale_y = self.scale
        corners = [(x * scale_x, y * scale_y) for x, y in self.points]
        if not self.angle:
            return corners
        cos, sin = math.cos(math.radians(-self.angle)), math.sin(math.radians(-self.angle))
        return [(x * cos - y * sin, x * sin + y * cos) for x, y in corners]


class Shape:
    """A row of the table. In Arcade, one with no corners or a repeated one never `collides`."""

    __slots__ = ("__weakref__", "_spare_rows", "box", "collides", "outline", "row")

    def __init__(
        self, outline: Outline, corners: list[Point], row: int, spare_rows: list[int]
    ) -> None:
        self.outline, self.row, self._spare_rows = outline, row, spare_rows
        xs, ys = zip(*corners or [(0.0, 0.0)], strict=True)
        self.box: Box = min(xs), min(ys), max(xs), max(ys)
        self.collides = bool(corners) and (0, 0) not in _edges(corners)

    def __del__(self) -> None:
        self._spare_rows.append(self.row)

    @property
    def size(self) -> Point:
        left, bottom, right, top = self.box
        return right - left, top - bottom

    @property
    def center(self) -> Point:
        left, bottom, right, top = self.box
        return (left + right) / 2, (bottom + top) / 2


class ShapeTable:
    def __init__(self) -> None:
        self.arrays = Shapes.blank(boxes=np.zeros((0, 4)))
        self._shapes: WeakValueDictionary[Outline, Shape] = WeakValueDictionary()
        self._spare_rows: list[int] = []

    def get(self, outline: Outline, name: str = "sprite") -> Shape:
        """Keep the shape for as long as its row is used. `name` is for errors."""
        shape = self._shapes.get(outline)
        if shape is None:
            corners = outline.corners()
            if len(corners) > MOST_CORNERS:
                raise ValueError(f"{name} has a hit box of over {MOST_CORNERS} corners")
            if not all(abs(x) + abs(y) < LONGEST_SIDE for x, y in corners):
                raise ValueError(f"{name} has a hit box that is not within {LONGEST_SIDE:,.0f} px")
            row = self._take_row(len(corners))
            shape = self._shapes[outline] = Shape(outline, corners, row, self._spare_rows)
            self._write(shape, corners)
        return shape

    def _take_row(self, corner_count: int) -> int:
        arrays = self.arrays
        if not self._spare_rows:
            count = len(arrays.boxes)
            arrays.resize(2 * count + 32)
            self._spare_rows += reversed(range(count, len(arrays.boxes)))
        if (more := corner_count - arrays.corners.shape[1] // 2) > 0:
            arrays.corners = np.hstack([arrays.corners, np.zeros((len(arrays.boxes), 2 * more))])
            arrays.slants = np.hstack([arrays.slants, np.zeros((len(arrays.boxes), 4 * more))])
        return self._spare_rows.pop()

    def _write(self, shape: Shape, corners: list[Point]) -> None:
        arrays, row, slants = self.arrays, shape.row, _slants(corners)
        arrays.boxes[row] = shape.box
        arrays.radii[row] = RADIUS_PER_SIDE * shape.outline.longer_side
        arrays.corner_counts[row], arrays.slant_counts[row] = len(corners), len(slants) // 4
        arrays.corners[row, : 2 * len(corners)] = [part for corner in corners for part in corner]
        arrays.slants[row, : len(slants)] = slants


def _edges(corners: Sequence[Point]) -> list[Point]:
    return [(x - corners[at - 1][0], y - corners[at - 1][1]) for at, (x, y) in enumerate(corners)]


def _slants(corners: Sequence[Point]) -> list[float]:
    """See `Shapes.slants`."""
    slants = []
    for rise in dict.fromkeys(dy / dx for dx, dy in _edges(corners) if dx and dy):
        length = math.hypot(rise, 1)
        nx, ny = -rise / length, 1 / length
        along = [nx * x + ny * y for x, y in corners]
        slants += [nx, ny, min(along), max(along)]
    return slants
