"""A grid's cells as seen with one set of terrain costs."""

import numpy as np

from .cells import Cells, window
from .kernels.costmap import Box, Surface, pack_walls

Prices = tuple[tuple[str, float], ...]  # Terrain costs, sorted by name.


class View:
    """Keeps a `Surface` in step with the cells. With no prices it shares their arrays."""

    def __init__(self, cells: Cells, prices: Prices) -> None:
        self.cells = cells
        self.prices = prices
        self.version = -1
        self.blocked = cells.blocked.copy() if prices else cells.blocked
        self.costs = cells.costs.copy() if prices else cells.costs
        self._row_cheapest = np.full(cells.height, np.inf)
        self._row_dearest = np.zeros(cells.height)
        self.surface = Surface(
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
            if self.prices:
                self._apply_prices(change.box)
            if change.prices:
                self._measure_costs(change.box)
            pack_walls(self.surface, change.box)
        self.version = self.cells.version

    def _apply_prices(self, box: Box) -> None:
        """Where priced terrains overlap, the dearest counts."""
        cells, part = self.cells, window(box)
        price = np.zeros(cells.costs[part].shape)
        for name, cost in self.prices:
            np.maximum(price, cost, out=price, where=cells.terrain[name][part])
        walls = np.where(price > 0, np.isinf(price), cells.walls[part])
        self.blocked[part] = walls | cells.covered[part]
        self.costs[part] = np.where((price > 0) & np.isfinite(price), price, cells.costs[part])

    def _measure_costs(self, box: Box) -> None:
        rows = slice(box[1], box[3])
        self._row_cheapest[rows] = self.costs[rows, 1:-1].min(axis=1)
        self._row_dearest[rows] = self.costs[rows, 1:-1].max(axis=1)
        self.surface.cheapest = self._row_cheapest.min()
        self.surface.uniform = bool(self.surface.cheapest == self._row_dearest.max())
