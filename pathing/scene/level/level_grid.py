"""A level's grid, which follows reloads and keeps the game's own edits."""

from __future__ import annotations

from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...grid.cell_grid import cells_of
from ...grid.links import Course, Link
from ...search.grid import Grid

if TYPE_CHECKING:
    from ...tiled.marks.ground import Ground
    from ...tiled.marks.links import LevelLink
    from .level import Level

Tables = list[NDArray[Any]]  # Walls, costs, then a mask for each terrain.


class LevelGrid:
    """Where a save changed the map, the map wins. Everywhere else the grid stays as it is."""

    def __init__(self, level: Level, cell_size: float | None) -> None:
        self.level = level
        self._cell_size = cell_size
        self._revision = level.revision
        self._ground = level.ground(cell_size)
        self._links: dict[object, tuple[LevelLink, Link]] = {}
        self.grid = _new_grid(self._ground)
        self._update_links()

    def links_named(self, name: str) -> list[Link]:
        links = [link for drawn, link in self._links.values() if drawn.name == name]
        if not links:
            names = sorted({repr(drawn.name) for drawn, _ in self._links.values() if drawn.name})
            raise ValueError(
                f"{self.level.path.name} has no link named {name!r}; "
                f"it has {', '.join(names) or 'no named links'}"
            )
        return links

    def update(self) -> None:
        if self._revision == self.level.revision:
            return
        old, new = self._ground, self.level.ground(self._cell_size)
        self._revision, self._ground = self.level.revision, new
        names = list({**self.grid.terrain, **new.terrain})
        if _frame(old) == _frame(new):
            self._apply_differences(old, new, names)
        else:
            self._replace_grid(old, new, names)
        self._update_links()

    def _apply_differences(self, old: Ground, new: Ground, names: list[str]) -> None:
        tables = zip(_tables(old, names), _tables(new, names), self._live(names), strict=True)
        _paste(self.grid, [np.where(was != now, now, live) for was, now, live in tables], names)

    def _replace_grid(self, old: Ground, new: Ground, names: list[str]) -> None:
        """Edits stay where they were in the world, as sprites do."""
        grid = _new_grid(new)
        rows, old_rows = _matching_cells(old, new, axis=0)
        columns, old_columns = _matching_cells(old, new, axis=1)
        here, there = np.ix_(rows, columns), np.ix_(old_rows, old_columns)
        tables = [table.copy() for table in _tables(new, names)]
        for table, was, live in zip(tables, _tables(old, names), self._live(names), strict=True):
            table[here] = np.where(live[there] != was[there], live[there], table[here])
        _paste(grid, tables, names)
        cells_of(grid).links.take_over(cells_of(self.grid).links)
        self.grid = grid

    def _live(self, names: list[str]) -> Tables:
        """The grid's own tables, without the obstacles on top."""
        grid = self.grid
        walls = cells_of(grid).walls[1:-1, 1:-1]
        return [walls, grid.costs, *_masks(grid.terrain, names, walls.shape)]

    def _update_links(self) -> None:
        before, self._links = self._links, {}
        links = cells_of(self.grid).links  # `add_link` would refuse an end that a crate stands on.
        for drawn in self._ground.links:
            has_own_id = drawn.id and drawn.id not in self._links
            key = drawn.id if has_own_id else (drawn.start, drawn.end)
            was, link = before.pop(key, None) or (None, links.add(_course(drawn), None))
            if was is not None and _course(was) != _course(drawn):
                links.move(link, _course(drawn))
            if was is None or was.properties != drawn.properties:
                link.data = deepcopy(drawn.properties)
            if was is None or was.enabled != drawn.enabled:
                link.enabled = drawn.enabled
            self._links[key] = drawn, link
        for _, link in before.values():
            link.remove()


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


def _masks(
    terrain: dict[str, NDArray[np.bool_]], names: list[str], shape: tuple[int, ...]
) -> Tables:
    """Terrain that is gone stays as an empty mask, so that agents' `terrain_costs` stay valid."""
    return [terrain.get(name, np.broadcast_to(False, shape)) for name in names]


def _tables(ground: Ground, names: list[str]) -> Tables:
    shape = ground.blocked.shape
    costs = np.broadcast_to(1.0, shape) if ground.costs is None else ground.costs
    return [ground.blocked, costs, *_masks(ground.terrain, names, shape)]


def _paste(grid: Grid, tables: Tables, names: list[str]) -> None:
    walls, costs, *masks = tables
    grid.paste(blocked=walls, costs=costs, terrain=dict(zip(names, masks, strict=True)))


def _matching_cells(old: Ground, new: Ground, axis: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The new rows or columns whose centres lie on the old ground, and the old ones there."""
    centers = new.origin[1 - axis] + (np.arange(new.blocked.shape[axis]) + 0.5) * new.cell_size
    beneath = np.floor((centers - old.origin[1 - axis]) / old.cell_size).astype(np.intp)
    inside = (beneath >= 0) & (beneath < old.blocked.shape[axis])
    return np.flatnonzero(inside), beneath[inside]
