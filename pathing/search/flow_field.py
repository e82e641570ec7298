"""The cheapest way to the nearest of some goals, from everywhere at once."""

import math

import numpy as np
from numpy.typing import NDArray

from ..checks import Point, PointLike, as_point
from ..grid.cells import locked
from ..grid.kernels.placing import locate
from .distance_field import DistanceField
from .finder import PathFinder
from .kernels.heap import UNLIMITED
from .nav_graph import NavGraph
from .path import Path

LOOK_AHEAD = 24  # Turns of the way that `direction_at` pulls taut.
SLICE = 2048  # Nodes to expand between looks at whether a point has been reached.


class FlowField:
    """The way from every cell to the nearest goal. `Grid.flow_field` makes it. It follows edits."""

    def __init__(
        self, nav_graph: NavGraph, finder: PathFinder, goals: list[Point], radius: float, lazy: bool
    ) -> None:
        self._nav_graph, self._finder, self._radius = nav_graph, finder, radius
        self._cells, self._goals = nav_graph.cells, goals
        self._goal_nodes: dict[int, Point] = {}
        self._distances = DistanceField(nav_graph.graph)
        self._field = self._distances.field
        self._version = -1
        if not lazy:
            self._complete()

    def _seed(self) -> None:
        nav_graph = self._nav_graph
        if self._version != nav_graph.cells.current().version:
            nav_graph.sync()
            self._version = nav_graph.version
            nodes = {
                locate(nav_graph.graph, goal, self._radius)[0]: goal for goal in self._goals[::-1]
            }
            self._goal_nodes = {node: goal for node, goal in nodes.items() if node}
            self._distances.start(list(self._goal_nodes))

    def _cover(self, point: Point) -> int:
        """Spread the field as far as a point, if it is not there yet. Gives the point's node."""
        self._seed()
        node = locate(self._nav_graph.graph, point, self._radius)[0]
        if node and self._field.distances[node] > self._field.frontier:
            for _ in self._distances.cover(np.array([node], np.int32), size=SLICE):
                pass
        return node

    @locked
    def _complete(self) -> None:
        """Spread the field over the whole grid now, rather than as it is read."""
        self._seed()
        self._distances.spread()

    @locked
    def cost_at(self, point: PointLike) -> float:
        """The cost of walking from a point's cell to the nearest goal's, or `math.inf`."""
        node = self._cover(as_point(point, "point"))
        return float(self._field.distances[node]) * self._cells.cell_size

    def direction_at(self, point: PointLike) -> Point:
        """The way to walk from a point, as an `(x, y)` of length 1.

        It is `(0, 0)` on a goal, at the start of a link to take, and where there is no way.
        """
        path = self._path(as_point(point, "point"), True, LOOK_AHEAD)
        if path is None or len(path) < 2 or 0 in path.links:
            return 0.0, 0.0
        (x, y), (next_x, next_y) = path[0], path[1]
        length = math.hypot(next_x - x, next_y - y)
        return ((next_x - x) / length, (next_y - y) / length) if length else (0.0, 0.0)

    def path_from(self, point: PointLike, *, smooth: bool = True) -> Path | None:
        """The `Path` from a point to the nearest goal, or `None`. `smooth` is as for `Grid`."""
        return self._path(as_point(point, "point"), bool(smooth), UNLIMITED)

    @locked
    def _path(self, start: Point, smooth: bool, most_turns: int) -> Path | None:
        self._cover(start)
        return self._finder.field_path(
            self._nav_graph, self._field, self._goal_nodes, start, self._radius, smooth, most_turns
        )

    @property
    def costs(self) -> NDArray[np.float64]:
        """`cost_at` for every cell, as a new `[row, column]` array."""
        cells = self._cells
        self._complete()
        distances = self._field.distances.reshape(cells.height, cells.width)
        return distances[1:-1, 1:-1] * cells.cell_size
