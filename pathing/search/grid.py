"""`Grid`: square cells, and every question that can be asked of them."""

import math
import random
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..checks import Cell, Point, PointLike, TerrainCosts, as_number, as_point, as_points
from ..grid.cell_grid import CellGrid
from ..grid.cells import Cells, locked
from ..grid.kernels.costmap import sees
from ..grid.kernels.graph import ALLOWED, OPEN, STEP_X, STEP_Y
from ..grid.kernels.placing import find_footing, locate
from .finder import PathFinder
from .flow_field import FlowField
from .graph_cache import NavGraphCache
from .kernels.query import NO_WAY, place_ends
from .nav_graph import NavGraph
from .path import Path

RANDOM_TRIES = 64  # If so many random cells are out of reach, few are within it: list them.


class SearchState(NamedTuple):
    """What a grid stores, what is precomputed from that, and the scratch memory of its queries."""

    cells: Cells
    nav_graphs: NavGraphCache
    finder: PathFinder


class Grid(CellGrid):
    """A map of open and blocked cells that finds paths. It needs neither Arcade nor a window.

    >>> grid = Grid([[0, 0, 0], [1, 1, 0], [0, 0, 0]], cell_size=32)
    >>> grid.find_path((16, 16), (16, 80), smooth=False).length
    192.0

    A query sees every edit made before it. A grid can be copied, pickled, and shared between
    threads, which take turns.

    Args:
        blocked: A 2-D array or list that is true for each wall. Row 0 is at the bottom. It is
            copied, as are the other arrays.
        costs: How costly each cell is to cross. At 2, it counts as twice as far. The default is 1.
        origin: The point at the bottom-left corner.
        cell_size: The width and height of a cell, in pixels.
        diagonals: When a step may be diagonal. `"clear"`: if both cells beside it are open.
            `"one_side"`: if one is. `"always"`. `"never"`: paths keep to rows and columns. A body
            with a radius never cuts a corner.
        terrain: A dict of names, such as `"water"`, each with an array that is true where it lies.

    Shared:
        radius: The radius of the round body that is to travel, in pixels.
        terrain_costs: That body's own cost for each named terrain, such as `{"water": 2}`. A number
            opens that terrain even if it is blocked. `math.inf` forbids it.
        smooth: Straighten the path, so that it runs at any angle. With `False` it lists the centre
            of every cell on the cheapest way.
        size: Edit a rectangle of this many `(columns, rows)`, with `cell` at its bottom left.
    """

    def __init__(
        self,
        blocked: ArrayLike,
        *,
        costs: ArrayLike | None = None,
        origin: PointLike = (0, 0),
        cell_size: float = 1,
        diagonals: str = "clear",
        terrain: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        super().__init__(blocked, costs, origin, cell_size, diagonals, terrain)
        self.__setstate__(self._cells)

    def __getstate__(self) -> Cells:
        """A copy or a pickle holds only the cells. The rest is derived from them."""
        return self._cells

    def __copy__(self) -> "Grid":
        """A grid with cells and links of its own. Only the links' `data` is shared."""
        return deepcopy(self, {id(link.data): link.data for link in self.links})

    def __setstate__(self, cells: Cells) -> None:
        self._cells = cells
        self._nav_graphs = NavGraphCache(self._cells)
        self._finder = PathFinder(self._cells)
        self._state = SearchState(cells, self._nav_graphs, self._finder)
        # Finding the nav_graph takes as long as a short search, so the last one is kept at hand.
        self._latest: tuple[NavGraph, float] | None = None
        self._latest_radius = 0.0

    def _nav_graph(self, radius: float, terrain_costs: TerrainCosts) -> tuple[NavGraph, float]:
        """The nav_graph for a body, in step with every edit, and the checked radius."""
        if self._cells.catch_up:  # As `current` does, less a call that would slow a short query.
            self._cells.catch_up()
        latest = self._latest
        if latest is None or radius is not self._latest_radius or terrain_costs is not None:
            checked = self._cells.check_radius(radius)
            latest = self._nav_graphs.get(checked, terrain_costs), checked
            if terrain_costs is None and isinstance(radius, int | float):
                self._latest, self._latest_radius = latest, radius
        if latest[0].version != self._cells.version:
            latest[0].sync()
        return latest

    def neighbors(self, cell: Cell) -> list[Cell]:
        """A list of the open cells that are one step from a cell."""
        column, row = self._check_cell(cell)
        is_open = ~self._cells.current().blocked[row + 1 + STEP_Y, column + 1 + STEP_X]
        moves = ALLOWED[self._cells.rule, np.packbits(is_open, bitorder="little")[0]]
        steps = enumerate(zip(STEP_X.tolist(), STEP_Y.tolist(), strict=True))
        return [(column + x, row + y) for direction, (x, y) in steps if moves >> direction & 1]

    def find_path(
        self,
        start: PointLike,
        goal: PointLike,
        *,
        radius: float = 0,
        smooth: bool = True,
        partial: bool = False,
        terrain_costs: TerrainCosts = None,
    ) -> Path | None:
        """The `Path` from `start` to `goal`, or `None` if there is no way.

        If the goal is too near a wall for the body, a smooth path ends at the nearest place where
        the body fits. A start or a goal inside a wall gives `None`.

        Args:
            partial: If there is no way, give the path to the nearest place that can be reached.
        """
        ends = as_point(start, "start"), as_point(goal, "goal")
        with self._cells.lock:  # As `locked` does, less a call that would slow a short query.
            nav_graph, radius = self._nav_graph(radius, terrain_costs)
            return self._finder.find(nav_graph, ends, radius, smooth, partial)

    def find_nearest(
        self,
        start: PointLike,
        goals: Iterable[PointLike],
        *,
        radius: float = 0,
        smooth: bool = True,
        terrain_costs: TerrainCosts = None,
    ) -> Path | None:
        """The `Path` from `start` to the cheapest to reach of some `goals`, or `None`."""
        start = as_point(start, "start")
        return self._field(goals, radius, terrain_costs, lazy=True).path_from(start, smooth=smooth)

    def flow_field(
        self, goals: Iterable[PointLike], *, radius: float = 0, terrain_costs: TerrainCosts = None
    ) -> FlowField:
        """A `FlowField`, which knows the way from everywhere to the nearest of some `goals`."""
        return self._field(goals, radius, terrain_costs, lazy=False)

    @locked
    def _field(
        self, goals: Iterable[PointLike], radius: float, terrain_costs: TerrainCosts, lazy: bool
    ) -> FlowField:
        points = as_points(goals, "goals")
        nav_graph, radius = self._nav_graph(radius, terrain_costs)
        return FlowField(nav_graph, self._finder, points, radius, lazy)

    @locked
    def has_line_of_sight(
        self, a: PointLike, b: PointLike, *, radius: float = 0, terrain_costs: TerrainCosts = None
    ) -> bool:
        """Whether a body can go straight from `a` to `b`.

        It may touch a wall on the way. Costs and links do not count.
        """
        a, b = as_point(a, "a"), as_point(b, "b")
        radius = self._cells.current().check_radius(radius)
        layer = self._nav_graphs.get(0, terrain_costs).layer
        layer.sync()
        return sees(layer.costmap, a, b, radius)

    @locked
    def is_reachable(
        self, a: PointLike, b: PointLike, *, radius: float = 0, terrain_costs: TerrainCosts = None
    ) -> bool:
        """Whether there is a way from `a` to `b`. This is much quicker than finding the path."""
        ends = as_point(a, "a"), as_point(b, "b")
        nav_graph, radius = self._nav_graph(radius, terrain_costs)
        return place_ends(nav_graph.graph, self._finder.query, ends, radius, True, False) != NO_WAY

    @locked
    def cells_within(
        self,
        start: PointLike,
        budget: float,
        *,
        radius: float = 0,
        terrain_costs: TerrainCosts = None,
    ) -> dict[Cell, float]:
        """A dict of the cells that can be reached from `start`, each with its cost.

        Args:
            budget: The most that the walk may cost, in pixels of ordinary ground.
        """
        start, budget = (
            as_point(start, "start"),
            as_number(budget, "budget", zero=True, infinite=True),
        )
        nav_graph, radius = self._nav_graph(radius, terrain_costs)
        nodes = self._flood(nav_graph, start, radius, budget)
        rows, columns = np.divmod(nodes, self._cells.width)
        cells = zip((columns - 1).tolist(), (rows - 1).tolist(), strict=True)
        costs = self._finder.search.costs[nodes] * self.cell_size
        return dict(zip(cells, costs.tolist(), strict=True))

    def _flood(
        self, nav_graph: NavGraph, start: Point, radius: float, budget: float
    ) -> NDArray[np.int32]:
        node = locate(nav_graph.graph, start, radius)[0]
        if not node:
            return np.empty(0, np.int32)
        return self._finder.flood(nav_graph, node, budget / self.cell_size)

    @locked
    def nearest_walkable(
        self, point: PointLike, *, radius: float = 0, terrain_costs: TerrainCosts = None
    ) -> Point | None:
        """The nearest place to a point where a body fits, or `None` if it fits nowhere."""
        point = as_point(point, "point")
        nav_graph, radius = self._nav_graph(radius, terrain_costs)
        found, place = find_footing(nav_graph.graph, point, radius)
        return place if found else None

    @locked
    def random_point(
        self,
        start: PointLike,
        *,
        within: float = math.inf,
        seed: int | random.Random | None = None,
        radius: float = 0,
        terrain_costs: TerrainCosts = None,
    ) -> Point | None:
        """A random place that can be reached from `start`. `None` if the body does not fit there.

        Args:
            within: The most that the walk may cost, in pixels of ordinary ground. Each cell in
                reach is equally likely.
            seed: A number or a `random.Random`, to make the choice repeatable.
        """
        start, within = (
            as_point(start, "start"),
            as_number(within, "within", zero=True, infinite=True),
        )
        nav_graph, radius = self._nav_graph(radius, terrain_costs)
        dice = seed if isinstance(seed, random.Random) else random.Random(seed and int(seed))
        for _ in range(RANDOM_TRIES if within == math.inf else 0):
            node = dice.randrange(self._cells.blocked.size)
            if nav_graph.graph.marks[node] & OPEN:
                place = nav_graph.place_of(node)
                if self.is_reachable(start, place, radius=radius, terrain_costs=terrain_costs):
                    return place
        nodes = np.sort(self._flood(nav_graph, start, radius, within))
        return nav_graph.place_of(int(nodes[dice.randrange(len(nodes))])) if len(nodes) else None

    @locked
    def regions(
        self, *, radius: float = 0, terrain_costs: TerrainCosts = None
    ) -> NDArray[np.int32]:
        """An array with the same number in all cells that are joined on foot.

        It is 0 where the body cannot stand.
        """
        labels = self._nav_graph(radius, terrain_costs)[0].regions()
        return labels.reshape(self._cells.blocked.shape)[1:-1, 1:-1]

    def __repr__(self) -> str:
        return (
            f"Grid({self.columns}x{self.rows}, origin={self.origin}, cell_size={self.cell_size:g})"
        )


def search_state(grid: Grid) -> SearchState:
    """For the rest of this package. Hold `cells.lock` while using it."""
    return grid._state
