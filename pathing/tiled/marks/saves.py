"""Bringing a save into the cells of a running game, for grids and boards.

Where a save changed the map, the map wins. Everywhere else the game's own edits stay.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...grid.cell_grid import CellGrid, cells_of
from ...grid.links import Course, Link, LinkSet
from .contents import Painting
from .links import LevelLink

Tables = list[NDArray[Any]]  # Walls, costs, then a mask for each terrain.


def apply_differences(grid: CellGrid, old: Painting, new: Painting) -> None:
    """For a save that left every cell in its place."""
    names = list({**grid.terrain, **new.terrain})
    tables = zip(_tables(old, names), _tables(new, names), _live(grid, names), strict=True)
    _paste(grid, [np.where(was != now, now, live) for was, now, live in tables], names)


def carry_edits(
    grids: tuple[CellGrid, CellGrid], old: Painting, new: Painting, there: Any, here: Any
) -> None:
    """From an old grid to a new one, whose cells at the index `here` were at `there`. Links too."""
    old_grid, grid = grids
    names = list({**old_grid.terrain, **new.terrain})
    tables = [table.copy() for table in _tables(new, names)]
    for table, was, live in zip(tables, _tables(old, names), _live(old_grid, names), strict=True):
        table[here] = np.where(live[there] != was[there], live[there], table[here])
    _paste(grid, tables, names)
    cells_of(grid).links.take_over(cells_of(old_grid).links)


class DrawnLinks:
    """The `Link` for each link that is drawn on a map. It stays the same object across saves."""

    def __init__(self, map_name: str) -> None:
        self._map_name = map_name
        self._links: dict[object, tuple[LevelLink, Link]] = {}

    def all(self) -> set[Link]:
        return {link for _, link in self._links.values()}

    def named(self, name: str) -> list[Link]:
        links = [link for drawn, link in self._links.values() if drawn.name == name]
        if not links:
            names = sorted({repr(drawn.name) for drawn, _ in self._links.values() if drawn.name})
            raise ValueError(
                f"{self._map_name} has no link named {name!r}; "
                f"it has {', '.join(names) or 'no named links'}"
            )
        return links

    def update(
        self, links: LinkSet, saved: list[LevelLink], course_of: Callable[[LevelLink], Course]
    ) -> None:
        before, self._links = self._links, {}
        for drawn in saved:
            has_own_id, course = drawn.id and drawn.id not in self._links, course_of(drawn)
            key = drawn.id if has_own_id else (drawn.start, drawn.end)
            was, link = before.pop(key, None) or (None, links.add(course, None))
            if (link.start, link.end, link.cost, link.bidirectional) != course:
                links.move(link, course)
            if was is None or was.properties != drawn.properties:
                link.data = deepcopy(drawn.properties)
            if was is None or was.enabled != drawn.enabled:
                link.enabled = drawn.enabled
            self._links[key] = drawn, link
        for _, link in before.values():
            link.remove()


def _masks(
    terrain: dict[str, NDArray[np.bool_]], names: list[str], shape: tuple[int, ...]
) -> Tables:
    """Terrain that is gone stays as an empty mask, so that a game's `terrain_costs` stay valid."""
    return [terrain.get(name, np.broadcast_to(False, shape)) for name in names]


def _tables(painting: Painting, names: list[str]) -> Tables:
    shape = painting.blocked.shape
    costs = np.broadcast_to(1.0, shape) if painting.costs is None else painting.costs
    return [painting.blocked, costs, *_masks(painting.terrain, names, shape)]


def _live(grid: CellGrid, names: list[str]) -> Tables:
    """The grid's own tables, without the obstacles on top."""
    walls = cells_of(grid).walls[1:-1, 1:-1]
    return [walls, grid.costs, *_masks(grid.terrain, names, walls.shape)]


def _paste(grid: CellGrid, tables: Tables, names: list[str]) -> None:
    walls, costs, *masks = tables
    grid.paste(blocked=walls, costs=costs, terrain=dict(zip(names, masks, strict=True)))
