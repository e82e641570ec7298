"""Where a board's tiles lie in the world."""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np

from ..checks import Cell, Point, as_number, as_point
from .kernels.lattice import Lattice, to_lattice, to_tile

Numbers = Any  # A number, or an array of them.

SQUARE_DIRECTIONS = (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)
HEXAGON_DIRECTIONS = (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)
LAYOUTS = "square", "odd-r", "even-r", "odd-q", "even-q"
HEXAGON_PITCH = 0.75  # Between rows of regular hexagons, as a share of their length tip to tip.


@dataclass(frozen=True)
class Layout:
    """A lattice, and the world's place for it. The first six fields are those of `Lattice`."""

    columns: int
    rows: int
    staggered: bool
    even: bool
    transposed: bool
    diamonds: bool
    origin: Point  # The centre of the tile (0, 0).
    u_step: Point
    v_step: Point
    slant: float  # The height of a hexagon's pointed end, in rows.

    @classmethod
    def measure(
        cls,
        size: Cell,
        center_of: Callable[[int, int], Point],
        *,
        stagger_axis: str | None = None,
        hexagon_size: Point | None = None,
    ) -> Self:
        """From where a few tiles are. A `stagger_axis` of "x" shifts columns, and "y" rows."""
        staggered, transposed = stagger_axis is not None, stagger_axis == "x"
        origin = center_of(0, 0)
        right, up = (np.subtract(center_of(*tile), origin) for tile in ((1, 0), (0, 1)))
        u_step, v_step = (up, right) if transposed else (right, up)
        even = staggered and bool(v_step @ u_step < 0)
        v_step = v_step + even * u_step
        diamonds, across = staggered and hexagon_size is None, int(not transposed)
        slant = hexagon_size[across] / v_step[across] - 1 if hexagon_size else 0.0
        u_step = u_step - diamonds * v_step
        place = _point(origin), _point(u_step), _point(v_step)
        return cls(*size, staggered, even, transposed, diamonds, *place, float(slant))

    @classmethod
    def named(cls, name: str, size: Cell, origin: Any, tile_size: Any) -> Self:
        """From the arguments of `Board`, which this checks."""
        if not isinstance(name, str) or name not in LAYOUTS:
            raise ValueError(f"layout must be one of {LAYOUTS}, not {name!r}")
        (left, bottom), (width, height) = as_point(origin, "origin"), _tile_size(tile_size, name)
        if min(width, height) < 1e-9 * max(abs(left), abs(bottom), 1):
            raise ValueError(f"tile_size {tile_size} is too small to tell tiles apart at {origin}")

        def center_of(column: int, row: int) -> Point:
            x, y, even = float(column), float(row), name.startswith("even")
            if name.endswith("-r"):
                x, y = column + (row + even) % 2 / 2, HEXAGON_PITCH * row
            elif name.endswith("-q"):
                x, y = HEXAGON_PITCH * column, row + (column + even) % 2 / 2
            return left + (x + 0.5) * width, bottom + (y + 0.5) * height

        if name == "square":
            return cls.measure(size, center_of)
        axis = "x" if name.endswith("-q") else "y"
        return cls.measure(size, center_of, stagger_axis=axis, hexagon_size=(width, height))

    def __reduce__(self) -> Any:
        return type(self), astuple(self)  # Without the lattice, which holds addresses.

    @cached_property
    def is_hexagonal(self) -> bool:
        return self.staggered and not self.diamonds

    @property
    def directions(self) -> tuple[Cell, ...]:
        return HEXAGON_DIRECTIONS if self.is_hexagonal else SQUARE_DIRECTIONS

    @property
    def sides(self) -> range:
        """The directions that are not diagonal."""
        return range(0, len(self.directions), 1 if self.is_hexagonal else 2)

    @cached_property
    def lattice(self) -> Lattice:
        return Lattice(
            columns=self.columns,
            rows=self.rows,
            directions=np.array(self.directions, np.int32),
            staggered=self.staggered,
            even=self.even,
            transposed=self.transposed,
            diamonds=self.diamonds,
        )

    @cached_property
    def tile_area(self) -> float:
        """Negative if `v` is clockwise from `u`."""
        return self.u_step[0] * self.v_step[1] - self.u_step[1] * self.v_step[0]

    @property
    def step_length(self) -> float:
        """The mean distance between the centres of two tiles that share a side."""
        places = [self.to_world(*self.directions[side]) for side in self.sides]
        return sum(math.dist(place, self.origin) for place in places) / len(places)

    def holds(self, column: Numbers, row: Numbers) -> Numbers:
        return (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)

    def place_of(self, column: Numbers, row: Numbers) -> tuple[Numbers, Numbers]:
        """A tile's `(u, v)`."""
        return to_lattice(self.lattice, column, row)

    def tile_of(self, u: Numbers, v: Numbers) -> tuple[Numbers, Numbers]:
        return to_tile(self.lattice, u, v)

    def to_world(self, u: Numbers, v: Numbers) -> tuple[Numbers, Numbers]:
        (x, y), (ux, uy), (vx, vy) = self.origin, self.u_step, self.v_step
        return x + u * ux + v * vx, y + u * uy + v * vy

    def from_world(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        (ux, uy), (vx, vy) = self.u_step, self.v_step
        x, y, area = x - self.origin[0], y - self.origin[1], self.tile_area
        return (x * vy - y * vx) / area, (y * ux - x * uy) / area

    def snap(self, u: Numbers, v: Numbers) -> tuple[Numbers, Numbers]:
        """The centre of the tile that holds a place. The results are whole, but still floats."""
        row = (v + 0.5) // 1
        if self.is_hexagonal:
            # Between two rows runs a zigzag, which is furthest from a tile at its middle.
            sideways = abs((u + (v - row) / 2 + 0.5) % 1 - 0.5)
            reach = 0.5 + self.slant * (0.5 - 2 * sideways)
            row = row + (v - row >= reach) - (v - row < -reach)
            u = u + (v - row) / 2
        return (u + 0.5) // 1, row

    def tile_at(self, point: Point) -> Cell | None:
        u, v = self.snap(*self.from_world(*point))
        column, row = self.tile_of(int(u), int(v))
        return (column, row) if self.holds(column, row) else None

    def center_of(self, tile: tuple[Numbers, Numbers]) -> tuple[Numbers, Numbers]:
        return self.to_world(*self.place_of(*tile))

    @cached_property
    def corners(self) -> list[Point]:
        """Of the tile at (0, 0) in the lattice, anticlockwise in the world."""
        half = [(0.5, -0.5), (0.5, 0.5)]
        if self.is_hexagonal:
            side, tip = (1 - self.slant) / 2, (1 + self.slant) / 2
            half = [(x - y / 2, y) for x, y in ((0.5, -side), (0.5, side), (0, tip))]
        corners = half + [(-u, -v) for u, v in half]
        return corners[::-1] if self.tile_area < 0 else corners

    def direction_between(self, tile: Cell, other: Cell) -> int | None:
        (u, v), (other_u, other_v) = self.place_of(*tile), self.place_of(*other)
        step = other_u - u, other_v - v
        return self.directions.index(step) if step in self.directions else None


def _point(pair: Any) -> Point:
    return float(pair[0]), float(pair[1])


def _tile_size(value: Any, layout: str) -> Point:
    if not isinstance(value, Real):
        width, height = as_point(value, "tile_size, if it is not a number,")
        return as_number(width, "tile_size[0]"), as_number(height, "tile_size[1]")
    across = as_number(value, "tile_size")
    tip_to_tip = across if layout == "square" else across * 2 / math.sqrt(3)
    return (tip_to_tip, across) if layout.endswith("-q") else (across, tip_to_tip)
