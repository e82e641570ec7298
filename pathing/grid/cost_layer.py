"""A grid's cells as seen with one set of terrain costs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..checks import TerrainKey
from .cells import Cells, Change, area, bands, window
from .kernels.costmap import Box, Costmap, pack_walls

BAND_CELLS = 16_384  # So many are worked out in one step.
CELLS_PER_WORK = 2  # In the scheduler's units.
TOLL = 1e4  # Times a cell's cost. So a detour of up to this many cells is worth taking.


class CostLayer:
    """Keeps a `Costmap` in step with the cells. With no terrain costs it shares their arrays."""

    is_detour = False

    def __init__(self, cells: Cells, terrain_costs: TerrainKey) -> None:
        self.cells = cells
        self.terrain_costs = terrain_costs
        self.version = -1
        self._pending: list[Change] = []  # Up to that version, but not yet followed.
        self.blocked = np.ones_like(cells.blocked) if terrain_costs else cells.blocked
        self.walls = np.ones_like(cells.walls) if terrain_costs else cells.walls
        self.costs = np.zeros(cells.costs.shape) if terrain_costs else cells.costs
        self._row_cheapest = np.full(cells.height, np.inf)
        self._row_costliest = np.zeros(cells.height)
        self.costmap = self._new_costmap(self.blocked, self.costs)
        self.ground = self._new_costmap(self.walls, self.costs)  # Without obstacle sprites.

    def _new_costmap(self, blocked: NDArray[np.bool_], costs: NDArray[np.float64]) -> Costmap:
        cells = self.cells
        return Costmap(
            width=cells.width,
            height=cells.height,
            origin_x=cells.origin[0],
            origin_y=cells.origin[1],
            cell_size=cells.cell_size,
            diagonals=cells.rule,
            blocked=blocked.ravel(),
            wall_bits=np.full(blocked.size // 64 + 1, np.iinfo(np.uint64).max, np.uint64),
            costs=costs.ravel(),
        )

    def sync(self) -> None:
        if self.version != self.cells.version or self._pending:
            self._take_changes()
            while self._pending:
                self._refresh(self._pending.pop())

    def catch_up(self) -> Iterator[int]:
        """Follow the edits so far, a band at a time. Each step gives its work."""
        self._take_changes()
        while self._pending:
            change = self._pending.pop()
            self._refresh(change)
            yield area(change.box) // CELLS_PER_WORK + 1

    def _take_changes(self) -> None:
        for change in self.cells.changes_since(self.version):
            if area(change.box) > BAND_CELLS:
                self._pending += [change._replace(box=box) for box in bands(change.box, BAND_CELLS)]
            elif change.link is None:
                self._pending.append(change)
        self.version = self.cells.version

    def _refresh(self, change: Change) -> None:
        if self.terrain_costs:
            self._apply_terrain_costs(change.box)
        if change.costs:
            self._update_costs(change.box)
        pack_walls(self.costmap, change.box)
        pack_walls(self.ground, change.box)

    def _apply_terrain_costs(self, box: Box) -> None:
        """Where terrains with costs overlap, the costliest counts."""
        cells, part = self.cells, window(box)
        override = np.zeros(cells.costs[part].shape)
        for name, cost in self.terrain_costs:
            np.maximum(override, cost, out=override, where=cells.terrain[name][part])
        self.walls[part] = walls = np.where(override > 0, np.isinf(override), cells.walls[part])
        self.blocked[part] = walls | cells.covered[part]
        self.costs[part] = np.where(
            (override > 0) & np.isfinite(override), override, cells.costs[part]
        )

    def _update_costs(self, box: Box) -> None:
        rows, costs = slice(box[1], box[3]), self.costmap.costs.reshape(self.costs.shape)
        self._row_cheapest[rows] = costs[rows, 1:-1].min(axis=1)
        self._row_costliest[rows] = costs[rows, 1:-1].max(axis=1)
        self.costmap.cheapest = self._row_cheapest.min()
        self.costmap.uniform = bool(self.costmap.cheapest == self._row_costliest.max())


class TollLayer(CostLayer):
    """The same ground, but with a huge toll on some cells. Tolls are no edit of the grid."""

    is_detour = True

    def __init__(self, cells: Cells, terrain_costs: TerrainKey) -> None:
        super().__init__(cells, terrain_costs)
        self._tolled = np.zeros(cells.blocked.shape, bool)
        self._nodes = np.empty(0, np.intp)
        self._tolled_costs = np.zeros(self.costs.shape)
        self.costmap.costs = self._tolled_costs.ravel()

    def set_tolls(self, nodes: NDArray[np.intp]) -> list[Change]:
        """Charge these cells and no others. The layer's graph has to `repair` the changes."""
        changed, self._nodes = np.setxor1d(self._nodes, nodes), nodes
        self._tolled.flat[changed] ^= True
        changes = []
        for row, column in zip(*np.divmod(changed, self.cells.width), strict=True):
            box = int(column), int(row), int(column) + 1, int(row) + 1
            changes.append(Change(box, opens=not self._tolled[row, column], costs=True))
            self._update_costs(box)
        return changes

    def _update_costs(self, box: Box) -> None:
        part = window(box)
        self._tolled_costs[part] = self.costs[part] * np.where(self._tolled[part], TOLL, 1)
        super()._update_costs(box)
