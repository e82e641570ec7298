"""Sorts bodies into classes of size, and shares one `NavGraph` among all of a class."""

import math
from collections import deque
from functools import lru_cache
from weakref import WeakValueDictionary

from ..checks import TerrainCosts, TerrainKey, as_terrain_costs
from ..grid.cells import Cells
from ..grid.cost_layer import CostLayer
from ..grid.kernels.costmap import CLEAR, HAIR, NEVER, SLACK
from ..grid.kernels.graph import NARROW
from .nav_graph import NavGraph

CACHED_GRAPHS = 16
CACHED_NODES = 8_000_000  # In all, though two graphs are always kept.
PASSING_GRAPHS = 3  # Kept for sizes that a growing or shrinking body has gone through.
# Cells. A diameter is rounded up by this at most, and its graph needs as much again to find the
# way through a slanted gap. So a body passes every gap that is a quarter of a cell wider.
SIZE_STEP = 1 / 8


@lru_cache(maxsize=1024)
def _next_gap(squared_diameter: int) -> float:
    """Round up to the root of a sum of two squares: no other gap can lie between two walls."""
    sides = range(math.isqrt(squared_diameter) + 1)
    sums = (a * a + (math.isqrt(max(squared_diameter - a * a - 1, 0)) + 1) ** 2 for a in sides)
    return math.sqrt(min(sums))


def size_class(cells: Cells, radius: float) -> float:
    """The diameter, in cells, of the body that stands for this one. 0 may cut corners."""
    radius /= cells.cell_size
    if radius <= NARROW:
        return 0.0 if radius <= HAIR and cells.rule not in (CLEAR, NEVER) else 1.0
    diameter = 2 * radius - SLACK
    gap = _next_gap(math.ceil(diameter**2))
    return min(max(math.ceil(diameter / SIZE_STEP) * SIZE_STEP, gap - SIZE_STEP), gap)


class NavGraphCache:
    """Those that an agent or a field holds stay alive. Of the rest, the latest used are kept."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._layers: WeakValueDictionary[TerrainKey, CostLayer] = WeakValueDictionary()
        self._alive: WeakValueDictionary[tuple[TerrainKey, float], NavGraph] = WeakValueDictionary()
        self._recent: dict[tuple[TerrainKey, float], NavGraph] = {}
        self._capacity = min(max(CACHED_NODES // cells.blocked.size, 2), CACHED_GRAPHS)
        self._passing: deque[NavGraph] = deque(maxlen=min(PASSING_GRAPHS, self._capacity // 2))

    def get(self, radius: float, terrain_costs: TerrainCosts, *, passing: bool = False) -> NavGraph:
        """The graph for a body. It may be behind the cells: `sync` it before use.

        `passing` says that the size may soon change again, so that it is not kept for long.
        """
        costs = as_terrain_costs(terrain_costs, self.cells.terrain)
        key = (costs, size_class(self.cells, radius))
        nav_graph = self._alive.get(key)
        if nav_graph is None:
            layer = self._layers.get(costs) or self._layers.setdefault(
                costs, CostLayer(self.cells, costs)
            )
            nav_graph = self._alive[key] = NavGraph(layer, key[1])
        if not passing:
            self._recent[key] = self._recent.pop(key, nav_graph)
            if len(self._recent) > self._capacity:
                del self._recent[next(iter(self._recent))]
        elif nav_graph not in self._passing:
            self._passing.append(nav_graph)
        return nav_graph
