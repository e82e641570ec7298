"""A grid's cells: where they are, what they hold, and edits to them."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..checks import (
    DIAGONAL_RULES,
    Cell,
    Point,
    PointLike,
    as_cell,
    as_cost,
    as_costs,
    as_mask,
    as_number,
    as_point,
)
from ..limits import MAX_LINKS
from .cells import Cells, Change, locked
from .kernels.costmap import Box
from .links import Course, Link


class Node(NamedTuple):
    """What one cell held when `Grid.node` was called.

    Attributes:
        cell: Its `(column, row)`.
        index: Its number, as `Grid.index_of` gives.
        center: The point at its middle.
        walkable: Whether it is open.
        cost: How costly it is to cross. Ordinary ground costs 1.
    """

    cell: Cell
    index: int  # type: ignore[assignment]
    center: Point
    walkable: bool
    cost: float


class CellGrid:
    """The half of `Grid` that never searches."""

    def __init__(
        self,
        blocked: ArrayLike,
        costs: ArrayLike | None,
        origin: PointLike,
        cell_size: float,
        diagonals: str,
        terrain: Mapping[str, ArrayLike] | None,
    ) -> None:
        mask = as_mask(blocked, "blocked")
        if diagonals not in DIAGONAL_RULES:
            raise ValueError(f"diagonals must be one of {DIAGONAL_RULES}, not {diagonals!r}")
        corner, size = as_point(origin, "origin"), as_number(cell_size, "cell_size")
        if size < 1e-9 * max(abs(corner[0]), abs(corner[1]), 1):
            raise ValueError(f"cell_size {size:g} is too small to tell cells apart at {corner}")
        self._cells = cells = Cells(mask.shape, corner, size, DIAGONAL_RULES.index(diagonals))
        cells.blocked[1:-1, 1:-1] = cells.walls[1:-1, 1:-1] = mask
        if costs is not None:
            cells.costs[1:-1, 1:-1] = as_costs(costs, "costs", mask.shape)
        for name, ground in _checked_terrain(terrain, mask.shape).items():
            self._terrain_table(name)[1:-1, 1:-1] = ground

    @property
    def origin(self) -> Point:
        """The point at the grid's bottom-left corner."""
        return self._cells.origin

    @property
    def cell_size(self) -> float:
        """The width and height of a cell, in pixels."""
        return self._cells.cell_size

    @property
    def columns(self) -> int:
        """How many cells wide it is."""
        return self._cells.width - 2

    @property
    def rows(self) -> int:
        """How many cells high it is."""
        return self._cells.height - 2

    @property
    def diagonals(self) -> str:
        """The rule for diagonal steps that it was made with."""
        return DIAGONAL_RULES[self._cells.rule]

    @property
    def version(self) -> int:
        """A number that goes up with every edit that changes something."""
        return self._cells.current().version

    @property
    def blocked(self) -> NDArray[np.bool_]:
        """An array that is true for each wall. It is read-only, and follows edits."""
        return _read_only(self._cells.current().blocked)

    @property
    def costs(self) -> NDArray[np.float64]:
        """An array of each cell's cost. It is read-only, and follows edits."""
        return _read_only(self._cells.costs)

    @property
    def terrain(self) -> dict[str, NDArray[np.bool_]]:
        """A dict with an array for each named terrain. They are read-only, and follow edits."""
        return {name: _read_only(table) for name, table in self._cells.terrain.items()}

    @property
    def links(self) -> tuple[Link, ...]:
        """Its links, each a `Link`."""
        return tuple(self._cells.links)

    def cell_at(self, point: PointLike) -> Cell | None:
        """The cell that holds a point, or `None` outside the grid.

        A point on a border belongs to the cell on its right, or above it.
        """
        (x, y), (left, bottom) = as_point(point, "point"), self.origin
        column, row = (
            math.floor((x - left) / self.cell_size),
            math.floor((y - bottom) / self.cell_size),
        )
        return (column, row) if 0 <= column < self.columns and 0 <= row < self.rows else None

    def center_of(self, cell: Cell) -> Point:
        """The point at the middle of a cell."""
        (column, row), (left, bottom) = as_cell(cell, "cell"), self.origin
        return left + (column + 0.5) * self.cell_size, bottom + (row + 0.5) * self.cell_size

    def index_of(self, cell: Cell) -> int:
        """A cell's number: `row * columns + column`."""
        column, row = self._check_cell(cell)
        return row * self.columns + column

    def cell_of(self, index: int) -> Cell:
        """The cell that has this `index`."""
        row, column = divmod(index, self.columns)
        return self._check_cell((column, row))

    def is_walkable(self, point: PointLike) -> bool:
        """Whether a point is in an open cell."""
        cell = self.cell_at(point)
        return cell is not None and not self._cells.current().blocked[cell[1] + 1, cell[0] + 1]

    def node(self, cell: Cell) -> Node:
        """A `Node` that describes a cell."""
        column, row = cell = self._check_cell(cell)
        walkable = not self._cells.current().blocked[row + 1, column + 1]
        cost = float(self._cells.costs[row + 1, column + 1])
        return Node(cell, self.index_of(cell), self.center_of(cell), walkable, cost)

    @locked
    def set_blocked(self, cell: Cell, blocked: bool = True, *, size: Cell | None = None) -> None:
        """Make a cell a wall, or open it with `blocked=False`."""
        cells, blocked = self._cells, bool(blocked)
        box = self._box(cell, size)
        if size is not None:
            cells.write(cells.walls, box, blocked)
        elif cells.walls[box[1], box[0]] != blocked:  # The common case, without array overhead.
            cells.walls[box[1], box[0]] = blocked
            cells.blocked[box[1], box[0]] = blocked or cells.covered[box[1], box[0]]
            cells.record(Change(box, opens=not blocked))

    @locked
    def set_cost(self, cell: Cell, cost: float, *, size: Cell | None = None) -> None:
        """Set the `cost` of a cell. At 2, crossing it counts as twice as far."""
        self._cells.write(self._cells.costs, self._box(cell, size), as_cost(cost, "cost"))

    @locked
    def set_terrain(
        self, cell: Cell, name: str, present: bool = True, *, size: Cell | None = None
    ) -> None:
        """Put the terrain called `name` on a cell, or take it off with `present=False`."""
        box = self._box(cell, size)
        self._cells.write(self._terrain_table(_checked_name(name)), box, bool(present))

    @locked
    def paste(
        self,
        cell: Cell = (0, 0),
        *,
        blocked: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        terrain: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        """Write whole arrays of `blocked`, `costs` or `terrain`, with `cell` at their bottom left.

        Only the cells that differ count as edits.
        """
        cells = self._cells
        writes: list[tuple[Any, NDArray[Any]]] = list(_checked_terrain(terrain, None).items())
        if blocked is not None:
            writes.append((cells.walls, as_mask(blocked, "blocked")))
        if costs is not None:
            writes.append((cells.costs, as_costs(costs, "costs", None)))
        boxes = [self._box(cell, (values.shape[1], values.shape[0])) for _, values in writes]
        for (table, values), box in zip(writes, boxes, strict=True):
            cells.write(
                self._terrain_table(table) if isinstance(table, str) else table, box, values
            )

    @locked
    def add_link(
        self,
        a: PointLike,
        b: PointLike,
        *,
        cost: float = 0,
        bidirectional: bool = True,
        data: Any = None,
    ) -> Link:
        """Join two points with a teleporter, stairs or a drop, and return the `Link`.

        Args:
            a, b: Its start and its end. Both must be in open cells.
            cost: What crossing it costs, as the pixels of ordinary ground that would cost the same.
            bidirectional: With `False` it goes only from `a` to `b`.
            data: Anything that your game wants to keep with it.
        """
        start, end = as_point(a, "a"), as_point(b, "b")
        for name, point in (("a", start), ("b", end)):
            if not self.is_walkable(point):
                place = "off the grid" if self.cell_at(point) is None else "in a wall"
                raise ValueError(f"a link must end on open ground, but {name}={point} is {place}")
        if len(self._cells.links) == MAX_LINKS:
            raise ValueError(f"a grid has at most {MAX_LINKS} links")
        course = Course(start, end, as_number(cost, "cost", zero=True), bool(bidirectional))
        return self._cells.links.add(course, data)

    def _terrain_table(self, name: str) -> NDArray[np.bool_]:
        if name not in self._cells.terrain:
            self._cells.terrain[name] = np.zeros_like(self._cells.blocked)
        return self._cells.terrain[name]

    def _check_cell(self, cell: Cell) -> Cell:
        column, row = cell = as_cell(cell, "cell")
        if not (0 <= column < self._cells.width - 2 and 0 <= row < self._cells.height - 2):
            raise ValueError(f"cell {cell} is outside the {self.columns}x{self.rows} grid")
        return cell

    def _box(self, cell: Cell, size: Cell | None) -> Box:
        column, row = self._check_cell(cell)
        if size is None:
            return column + 1, row + 1, column + 2, row + 2
        columns, rows = as_cell(size, "size")
        if not (0 < columns <= self.columns - column and 0 < rows <= self.rows - row):
            raise ValueError(
                f"size {size} from cell {cell} does not fit the {self.columns}x{self.rows} grid"
            )
        return column + 1, row + 1, column + 1 + columns, row + 1 + rows


def cells_of(grid: CellGrid) -> Cells:
    """A grid's padded arrays and its log of edits, for the rest of this package."""
    return grid._cells


def _read_only(padded: NDArray[Any]) -> NDArray[Any]:
    view = padded[1:-1, 1:-1]
    view.flags.writeable = False
    return view


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise ValueError(f"a terrain's name must be a string, not {name!r}")
    return name


def _checked_terrain(
    terrain: Mapping[str, ArrayLike] | None, shape: tuple[int, ...] | None
) -> dict[str, NDArray[np.bool_]]:
    if terrain is not None and not isinstance(terrain, Mapping):
        raise ValueError("terrain must be a dict of names and masks")
    return {
        _checked_name(name): as_mask(mask, f"terrain[{name!r}]", shape)
        for name, mask in (terrain or {}).items()
    }
