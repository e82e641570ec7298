"""A level's grid, which follows reloads and keeps the game's own edits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...grid.cell_grid import cells_of
from ...grid.links import Course, Link
from ...search.grid import Grid
from ...tiled.marks.saves import DrawnLinks, apply_differences, carry_edits

if TYPE_CHECKING:
    from ...tiled.marks.ground import Ground
    from ...tiled.marks.links import LevelLink
    from .level import Level


class LevelGrid:
    def __init__(self, level: Level, cell_size: float | None) -> None:
        self.level = level
        self._cell_size = cell_size
        self._revision = level.revision
        self._ground = level.ground(cell_size)
        self._links = DrawnLinks(level.path.name)
        self.grid = _new_grid(self._ground)
        self._update_links()

    def links_named(self, name: str) -> list[Link]:
        return self._links.named(name)

    def update(self) -> None:
        if self._revision == self.level.revision:
            return
        old, new = self._ground, self.level.ground(self._cell_size)
        self._revision, self._ground = self.level.revision, new
        if _frame(old) == _frame(new):
            apply_differences(self.grid, old, new)
        else:
            self._replace_grid(old, new)
        self._update_links()

    def _replace_grid(self, old: Ground, new: Ground) -> None:
        """Edits stay where they were in the world, as sprites do."""
        grid = _new_grid(new)
        rows, old_rows = _matching_cells(old, new, axis=0)
        columns, old_columns = _matching_cells(old, new, axis=1)
        there, here = np.ix_(old_rows, old_columns), np.ix_(rows, columns)
        carry_edits((self.grid, grid), old, new, there, here)
        self.grid = grid

    def _update_links(self) -> None:
        links = cells_of(self.grid).links  # `add_link` would refuse an end that a crate stands on.
        self._links.update(links, self._ground.links, _course)


def _course(link: LevelLink) -> Course:
    return Course(link.start, link.end, link.cost, link.bidirectional)


def _new_grid(ground: Ground) -> Grid:
    return Grid(
        ground.blocked,
        costs=ground.costs,
        origin=ground.origin,
        cell_size=ground.cell_size,
        terrain=ground.terrain,
    )


def _frame(ground: Ground) -> tuple[object, ...]:
    return ground.blocked.shape, ground.origin, ground.cell_size


def _matching_cells(old: Ground, new: Ground, axis: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The new rows or columns whose centres lie on the old ground, and the old ones there."""
    centers = new.origin[1 - axis] + (np.arange(new.blocked.shape[axis]) + 0.5) * new.cell_size
    beneath = np.floor((centers - old.origin[1 - axis]) / old.cell_size).astype(np.intp)
    inside = (beneath >= 0) & (beneath < old.blocked.shape[axis])
    return np.flatnonzero(inside), beneath[inside]
