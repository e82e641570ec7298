"""Runs the kernels that turn two points into a `Path`, on scratch memory of its own."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.cells import Cells
from ..grid.kernels.placing import locate
from .kernels.astar import Search, advance_search
from .kernels.field import Field
from .kernels.heap import DONE, OUT_OF_ROOM
from .kernels.query import NO_WAY, STRAIGHT, place_ends, shape_path, trace_field, trace_search
from .nav_graph import Network
from .path import Path
from .scratch import UNLIMITED, grow_route, new_route, new_search

# Work is counted in nodes of a field. One node of a search takes about as long as this many.
SEARCH_NODE_WORK = 16
FIRST_LANDMARK_WORK = 9  # Per cell. It buys every landmark on most maps, and half on pure noise.


class Finder:
    """One query at a time. Networks must be in sync."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.route = new_route()
        self._credit = 0

    @cached_property
    def search(self) -> Search:
        return new_search(self.cells)

    def find(
        self,
        network: Network,
        ends: tuple[Point, Point],
        radius: float,
        smooth: bool,
        partial: bool,
    ) -> Path | None:
        outcome = place_ends(network.graph, self.route, ends, radius, smooth, partial)
        if outcome == NO_WAY:
            return None
        if outcome == STRAIGHT:
            return self.straight_path(network)
        if network.landmarks.missing:
            self._pay_for_landmarks(network)
        self.advance(network, self.route.start_node, UNLIMITED)
        return self.searched_path(network)

    def _pay_for_landmarks(self, network: Network) -> None:
        """Pay up front for a first search. Later, spend as much on them as searches take."""
        first = FIRST_LANDMARK_WORK * self.cells.blocked.size
        self._credit += self.search.work * SEARCH_NODE_WORK if network.searched else first
        network.searched = True
        if self._credit >= self.cells.blocked.size:
            network.landmarks.build(self._credit)
            self._credit = 0

    def advance(self, network: Network, start: int, budget: int, limit: float = math.inf) -> bool:
        """Search from `start` to the route's goal, or resume if it is 0. True when done."""
        search, graph, goal = self.search, network.graph, self.route.goal_node
        search.work = 0
        status = advance_search(graph, search, start, goal, limit, budget)
        while status == OUT_OF_ROOM:
            search.frontier.grow()
            status = advance_search(graph, search, 0, goal, limit, budget - search.work)
        return status == DONE

    def flood(self, network: Network, start: int, limit: float) -> NDArray[np.int32]:
        """The nodes within a cost (in cells) of `start`. Their costs are in `search.costs`."""
        self.route.goal_node = 0
        limit *= 1 + 1e-12  # A sum that is the limit exactly may round up.
        self.advance(network, start, UNLIMITED, limit)
        nodes = self.search.visited[: self.search.visited_count]
        return nodes[self.search.costs[nodes] <= limit]

    def straight_path(self, network: Network) -> Path:
        return self._path(network, shape_path(network.graph, self.route))

    def searched_path(self, network: Network) -> Path:
        while True:
            trace_search(network.graph, self.search, self.route)
            if count := shape_path(network.graph, self.route):
                return self._path(network, count)
            grow_route(self.route)

    def field_path(
        self,
        network: Network,
        field: Field,
        goals: dict[int, Point],
        start: Point,
        radius: float,
        smooth: bool = True,
        most_turns: int = UNLIMITED,
    ) -> Path | None:
        """The way down a field to one of its goals, which are world points by node."""
        graph, route = network.graph, self.route
        placed = place_ends(graph, route, (start, start), radius, smooth, False) != NO_WAY
        if not placed or field.distances[route.start_node] == math.inf:
            return None
        while True:
            route.complete = (
                trace_field(graph, field, route, most_turns) and route.goal_node in goals
            )
            if route.complete:
                route.asked[1] = goals[route.goal_node]
                route.goal_x, route.goal_y = locate(graph, goals[route.goal_node], radius)[1]
            else:
                route.goal_x, route.goal_y = route.trail.points[route.trail.size - 1]
            if count := shape_path(graph, route):
                return self._path(network, count)
            grow_route(route)

    def _path(self, network: Network, count: int) -> Path:
        route = self.route
        line = route.smoother.line
        path = Path(line.points[:count].copy(), route.length, route.cost, route.complete)
        if route.link_count:
            kinds = enumerate(line.kinds[:count].tolist())
            path.links = {index: network.links[kind] for index, kind in kinds if kind >= 0}
        return path
