"""Finding what a designer should look at: sealed-off regions and objects in walls."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..scene.level.level import Level, LevelObject
from ..search.grid import Grid
from ..tiled.marks.ground import Ground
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
        reached = _reached_from(set(by_size[:1]), labels, ground)
        self.sealed = [regions[number] for number in by_size if number not in reached]
        self.sealed_cells = ~np.isin(labels, [0, *reached])


def _label_at(point: Point, labels: NDArray[np.integer], ground: Ground) -> int | None:
    cell = ground.cell_at(point)
    return None if cell is None else int(labels[cell[1], cell[0]])


def _reached_from(starts: set[int], labels: NDArray[np.integer], ground: Ground) -> set[int]:
    ways: dict[int, set[int]] = {}
    for link in ground.links:
        start, end = (_label_at(point, labels, ground) for point in (link.start, link.end))
        if link.enabled and start and end:
            ways.setdefault(start, set()).add(end)
            if link.bidirectional:
                ways.setdefault(end, set()).add(start)
    reached, waiting = set(starts), list(starts)
    while waiting:
        new = ways.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached
