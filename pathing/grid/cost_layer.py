"""A grid's cells as seen with one set of terrain costs."""

import numpy as np

from .cells import Cells, window
from .kernels.costmap import Box, Costmap, pack_walls

TerrainKey = tuple[tuple[str, float], ...]  # Terrain costs, sorted by name.


class CostLayer:
    """Keeps a `Costmap` in step with the cells. With no terrain_costs it shares their arrays."""

    def __init__(self, cells: Cells, terrain_costs: TerrainKey) -> None:
        self.cells = cells
        self.terrain_costs = terrain_costs
        self.version = -1
        self.blocked = cells.blocked.copy() if terrain_costs else cells.blocked
        self.costs = cells.costs.copy() if terrain_costs else cells.costs
        self._row_cheapest = np.full(cells.height, np.inf)
        self._row_costliest = np.zeros(cells.height)
        self.costmap = Costmap(
            width=cells.width,
            height=cells.height,
            origin_x=cells.origin[0],
            origin_y=cells.origin[1],
            cell_size=cells.cell_size,
            diagonals=cells.rule,
            blocked=self.blocked.ravel(),
            wall_bits=np.full(cells.blocked.size // 64 + 1, np.iinfo(np.uint64).max, np.uint64),
            costs=self.costs.ravel(),
        )

    def sync(self) -> None:
        if self.version == self.cells.version:
            return
        for change in self.cells.changes_since(self.version):
            if self.terrain_costs:
                self._apply_terrain_costs(change.box)
            if change.costs:
                self._measure_costs(change.box)
            pack_walls(self.costmap, change.box)
        self.version = self.cells.version

    def _apply_terrain_costs(self, box: Box) -> None:
        """Where priced terrains overlap, the costliest counts."""
        cells, part = self.cells, window(box)
        override = np.zeros(cells.costs[part].shape)
        for name, cost in self.terrain_costs:
            np.maximum(override, cost, out=override, where=cells.terrain[name][part])
        walls = np.where(override > 0, np.isinf(override), cells.walls[part])
        self.blocked[part] = walls | cells.covered[part]
        self.costs[part] = np.where(
            (override > 0) & np.isfinite(override), override, cells.costs[part]
        )

    def _measure_costs(self, box: Box) -> None:
        rows = slice(box[1], box[3])
        self._row_cheapest[rows] = self.costs[rows, 1:-1].min(axis=1)
        self._row_costliest[rows] = self.costs[rows, 1:-1].max(axis=1)
        self.costmap.cheapest = self._row_cheapest.min()
        self.costmap.uniform = bool(self.costmap.cheapest == self._row_costliest.max())
