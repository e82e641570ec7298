"""A grid's walls as static pymunk shapes, which follow its edits."""

from __future__ import annotations

from typing import Any

import numpy as np
import pymunk
from numpy.typing import NDArray

from ...collector import collector_held
from ...grid.cell_grid import cells_of
from ...grid.cells import window
from ...grid.kernels.costmap import Box
from ...search.grid import Grid
from ..obstacles import Obstacles
from .doors import Doors
from .wall_plan import DEPTH, OPEN, REACH, SOLID, Pieces, WallKinds, corners_of, near, plan_pieces
from .wall_shapes import Surface, WallShape

RIM = DEPTH + 1  # Cells of wall around the padded grid, so that the rim has pieces like any wall.
KIND = 5  # Here each piece has its kind of wall in one more column.
EVERYWHERE: Box = (0, 0, 1 << 16, 1 << 16)


def space_of(physics: Any) -> pymunk.Space:
    """The space of an `arcade.PymunkPhysicsEngine`, or a space itself."""
    space = getattr(physics, "space", physics)
    if not isinstance(space, pymunk.Space):
        raise ValueError(
            f"physics must be an arcade.PymunkPhysicsEngine or a pymunk.Space, not {physics!r}"
        )
    return space


class Walls:
    """The shapes in one space. Only those near a change are planned again."""

    def __init__(
        self, physics: Any, obstacles: Obstacles, kinds: WallKinds, surface: Surface
    ) -> None:
        self._surface = surface
        self.space = space_of(physics)
        self._body = pymunk.Body(body_type=pymunk.Body.STATIC)
        self.space.add(self._body)
        self._doors = Doors(physics, self.space, obstacles, self._body)
        self._wall_kinds = kinds
        self._grid: Grid | None = None
        self._version = -1
        self._kinds: NDArray[np.uint8] = np.empty((0, 0), np.uint8)  # With the rim all round.
        self._pieces: Pieces = np.empty((0, 6), np.int64)
        self._shapes: dict[tuple[int, ...], WallShape] = {}  # By piece, with its kind last.

    def close(self) -> None:
        self.space.remove(*self._shapes.values(), self._body)
        self._shapes.clear()

    def resurface(self, surface: Surface) -> None:
        self._surface = surface
        for shape in self._shapes.values():
            shape.take_surface(surface)

    def update(self, grid: Grid) -> None:
        boxes = self._doors.update()
        if grid is not self._grid:
            self._move_to(grid)
        elif boxes or self._version != grid.version:
            changes = cells_of(grid).changes_since(self._version)
            boxes += [change.box for change in changes if change.costs or not change.links]
            if changed := self._read_kinds(grid, boxes):
                self._replan(grid, changed)
        self._version = grid.version

    def _move_to(self, grid: Grid) -> None:
        """A map that was only resized keeps most of its shapes."""
        old, self._grid = self._grid, grid
        if old is None or (old.origin, old.cell_size) != (grid.origin, grid.cell_size):
            self.space.remove(*self._shapes.values())
            self._shapes.clear()
            self._pieces = self._pieces[:0]
        self._kinds = np.full(np.add(cells_of(grid).walls.shape, 2 * RIM), SOLID, np.uint8)
        self._read_kinds(grid, [cells_of(grid).inside])
        self._replan(grid, EVERYWHERE)

    def _read_kinds(self, grid: Grid, boxes: list[Box]) -> Box | None:
        """Bring `_kinds` up to date. Gives a box, in its cells, around what really changed."""
        if not boxes:
            return None
        box = _around(np.array(boxes), 0)
        part = window(box)
        doors = np.zeros(cells_of(grid).walls.shape, bool)
        for door in self._doors.footprints:
            doors[window(door.box)] |= door.mask()
        kinds = np.where(doors[part], SOLID, self._wall_kinds.of_cells(grid, part))
        known = self._kinds[RIM:-RIM, RIM:-RIM][part]
        rows, columns = (np.flatnonzero((kinds != known).any(axis)) for axis in (1, 0))
        if not len(rows):
            return None
        known[...] = kinds
        left, bottom = box[0] + RIM, box[1] + RIM
        return left + columns[0], bottom + rows[0], left + columns[-1] + 1, bottom + rows[-1] + 1

    @collector_held()
    def _replan(self, grid: Grid, changed: Box) -> None:
        # Faces within reach of the change must be seen whole, and their old pieces show how far.
        in_reach = self._pieces[near(self._pieces, changed, DEPTH + 2 * REACH), :4]
        left, bottom, right, top = _around(np.vstack([in_reach, changed]), DEPTH + 2 * REACH)
        left, bottom = max(left, 0), max(bottom, 0)
        kinds = self._kinds[bottom:top, left:right]
        planned = [self._pieces[:0]]
        for kind in np.flatnonzero(np.bincount(kinds.ravel())):
            if kind != OPEN:
                pieces = plan_pieces(kinds == kind) + np.array([left, bottom, left, bottom, 0])
                planned.append(np.insert(pieces[near(pieces, changed, REACH)], KIND, kind, axis=1))
        stale = near(self._pieces, changed, REACH)
        old, new = _distinct(self._pieces[stale]), _distinct(np.vstack(planned))
        self._pieces = np.vstack([self._pieces[~stale], _as_rows(new)])
        self.space.remove(*map(self._shapes.pop, _difference(old, new)))
        self.space.add(*(self._new_shape(grid, piece) for piece in _difference(new, old)))

    def _new_shape(self, grid: Grid, piece: tuple[int, ...]) -> WallShape:
        size, (left, bottom) = grid.cell_size, grid.origin
        corners = [
            (left + (x - RIM - 1) * size, bottom + (y - RIM - 1) * size)
            for x, y in corners_of(piece)
        ]
        shape = self._shapes[piece] = WallShape(self._body, corners)
        shape.take_surface(self._surface)
        if piece[KIND] != SOLID:
            shape.filter = pymunk.ShapeFilter(categories=self._wall_kinds.category(piece[KIND]))
        return shape


def _around(boxes: Pieces, margin: int) -> Box:
    (left, bottom), (right, top) = boxes[:, :2].min(0) - margin, boxes[:, 2:].max(0) + margin
    return left, bottom, right, top


def _distinct(pieces: Pieces) -> Any:
    """Each row as one value, so that NumPy's set operations apply."""
    return np.unique(pieces.astype(">u2").view("V12"))


def _difference(values: Any, others: Any) -> list[tuple[int, ...]]:
    return list(map(tuple, _as_rows(np.setdiff1d(values, others, assume_unique=True)).tolist()))


def _as_rows(values: Any) -> Pieces:
    return values.view(">u2").reshape(-1, 6).astype(np.int64)
