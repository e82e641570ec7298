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
from .nav_graph import NavGraph
from .path import Path
from .scratch import UNLIMITED, grow_query, new_query, new_search

# Work is counted in nodes of a field. One node of a search takes about as long as this many.
SEARCH_NODE_WORK = 16
FIRST_LANDMARK_WORK = 9  # Per cell. It buys every landmark on most maps, and half on pure noise.


class PathFinder:
    """One query at a time. NavGraphCache must be in sync."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.query = new_query()
        self._credit = 0

    @cached_property
    def search(self) -> Search:
        return new_search(self.cells)

    def find(
        self,
        nav_graph: NavGraph,
        ends: tuple[Point, Point],
        radius: float,
        smooth: bool,
        partial: bool,
    ) -> Path | None:
        outcome = place_ends(nav_graph.graph, self.query, ends, radius, smooth, partial)
        if outcome == NO_WAY:
            return None
        if outcome == STRAIGHT:
            return self.straight_path(nav_graph)
        if nav_graph.landmarks.missing:
            self._pay_for_landmarks(nav_graph)
        self.advance(nav_graph, self.query.start_node, UNLIMITED)
        return self.searched_path(nav_graph)

    def _pay_for_landmarks(self, nav_graph: NavGraph) -> None:
        """Pay up front for a first search. Later, spend as much on them as searches take."""
        first = FIRST_LANDMARK_WORK * self.cells.blocked.size
        self._credit += self.search.work * SEARCH_NODE_WORK if nav_graph.searched else first
        nav_graph.searched = True
        if self._credit >= self.cells.blocked.size:
            nav_graph.landmarks.build(self._credit)
            self._credit = 0

    def advance(
        self, nav_graph: NavGraph, start: int, budget: int, limit: float = math.inf
    ) -> bool:
        """Search from `start` to the query's goal, or resume if it is 0. True when done."""
        search, graph, goal = self.search, nav_graph.graph, self.query.goal_node
        search.work = 0
        status = advance_search(graph, search, start, goal, limit, budget)
        while status == OUT_OF_ROOM:
            search.frontier.grow()
            status = advance_search(graph, search, 0, goal, limit, budget - search.work)
        return status == DONE

    def flood(self, nav_graph: NavGraph, start: int, limit: float) -> NDArray[np.int32]:
        """The nodes within a cost (in cells) of `start`. Their costs are in `search.costs`."""
        self.query.goal_node = 0
        limit *= 1 + 1e-12  # A sum that is the limit exactly may round up.
        self.advance(nav_graph, start, UNLIMITED, limit)
        nodes = self.search.visited[: self.search.visited_count]
        return nodes[self.search.costs[nodes] <= limit]

    def straight_path(self, nav_graph: NavGraph) -> Path:
        return self._path(nav_graph, shape_path(nav_graph.graph, self.query))

    def searched_path(self, nav_graph: NavGraph) -> Path:
        while True:
            trace_search(nav_graph.graph, self.search, self.query)
            if count := shape_path(nav_graph.graph, self.query):
                return self._path(nav_graph, count)
            grow_query(self.query)

    def field_path(
        self,
        nav_graph: NavGraph,
        field: Field,
        goals: dict[int, Point],
        start: Point,
        radius: float,
        smooth: bool = True,
        most_turns: int = UNLIMITED,
    ) -> Path | None:
        """The way down a field to one of its goals, which are world points by node."""
        graph, query = nav_graph.graph, self.query
        placed = place_ends(graph, query, (start, start), radius, smooth, False) != NO_WAY
        if not placed or field.distances[query.start_node] == math.inf:
            return None
        while True:
            query.complete = (
                trace_field(graph, field, query, most_turns) and query.goal_node in goals
            )
            if query.complete:
                query.asked[1] = goals[query.goal_node]
                query.goal_x, query.goal_y = locate(graph, goals[query.goal_node], radius)[1]
            else:
                query.goal_x, query.goal_y = query.trail.points[query.trail.size - 1]
            if count := shape_path(graph, query):
                return self._path(nav_graph, count)
            grow_query(query)

    def _path(self, nav_graph: NavGraph, count: int) -> Path:
        query = self.query
        line = query.smoother.line
        path = Path(line.points[:count].copy(), query.length, query.cost, query.complete)
        if query.link_count:
            kinds = enumerate(line.kinds[:count].tolist())
            path.links = {index: nav_graph.links[kind] for index, kind in kinds if kind >= 0}
        return path
