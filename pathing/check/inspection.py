"""Finding what a designer should look at: sealed-off regions and objects in walls."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..grid.cell_grid import cells_of
from ..grid.links import Course
from ..scene.level.level import Level, LevelObject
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
        self.ground = ground = level.ground(cell_size)
        grid = Grid(ground.blocked, origin=ground.origin, cell_size=ground.cell_size)
        labels = grid.regions()
        numbers, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
        regions = {
            number: Region(size, grid.center_of(divmod(first, grid.columns)[::-1]))
            for number, first, size in zip(
                numbers.tolist(), firsts.tolist(), sizes.tolist(), strict=True
            )
            if number
        }
        self.in_walls: list[LevelObject] = []
        self.on_blocked_terrain: list[LevelObject] = []  # right for a swimmer, wrong for a key
        self.off_map: list[LevelObject] = []
        for item in level.contents.free_objects:
            cell = ground.cell_at(item.position)
            if cell is None:
                self.off_map.append(item)
            elif number := labels[cell[::-1]]:
                regions[number].objects.append(item)
            elif any(mask[cell[::-1]] for mask in ground.terrain.values()):
                self.on_blocked_terrain.append(item)
            else:
                self.in_walls.append(item)
        by_size = sorted(regions, key=lambda number: -regions[number].cells)
        # `add_link` would refuse an end in a wall.
        for link in filter(lambda link: link.enabled, ground.links):
            cells_of(grid).links.add(
                Course(link.start, link.end, link.cost, link.bidirectional), None
            )
        sealed = [
            number
            for number in by_size
            if not grid.is_reachable(regions[by_size[0]].point, regions[number].point)
        ]
        self.sealed_cells = np.isin(labels, sealed)
        self.sealed = [regions[number] for number in sealed]
