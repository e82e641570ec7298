"""Finding what a designer should look at: sealed-off regions and objects in walls."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..scene.level.level import Level, LevelObject
from ..scene.level.level_grid import LevelGrid
from ..search.grid import Grid
from ..tiled.values import Point


@dataclass
class Region:
    cells: int
    point: Point  # somewhere inside
    objects: list[LevelObject] = field(default_factory=list)


class Inspection:
    """Sealed-off means that no walk and no link leads there from the largest open region."""

    def __init__(self, level: Level, cell_size: float | None = None) -> None:
        self.level = level
        self.ground = level.ground(cell_size)
        grid = LevelGrid(level, cell_size).grid
        labels = grid.regions()
        regions = _regions_of(grid, labels)
        self.in_walls: list[LevelObject] = []
        self.on_blocked_terrain: list[LevelObject] = []  # right for a swimmer, wrong for a key
        self.off_map: list[LevelObject] = []
        self._sort_objects(labels, regions)

        by_size = sorted(regions, key=lambda number: -regions[number].cells)
        sealed = [
            number
            for number in by_size
            if not grid.is_reachable(regions[by_size[0]].point, regions[number].point)
        ]
        self.sealed_cells = np.isin(labels, sealed)
        self.sealed = [regions[number] for number in sealed]

    def _sort_objects(self, labels: NDArray[np.int32], regions: dict[int, Region]) -> None:
        for item in self.level.contents.free_objects:
            cell = self.ground.cell_at(item.position)
            if cell is None:
                self.off_map.append(item)
            elif number := labels[cell[::-1]]:
                regions[number].objects.append(item)
            elif any(mask[cell[::-1]] for mask in self.ground.terrain.values()):
                self.on_blocked_terrain.append(item)
            else:
                self.in_walls.append(item)


def _regions_of(grid: Grid, labels: NDArray[np.int32]) -> dict[int, Region]:
    numbers, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    return {
        number: Region(size, grid.center_of(grid.cell_of(first)))
        for number, first, size in np.column_stack([numbers, firsts, sizes]).tolist()
        if number
    }
