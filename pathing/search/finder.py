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
from .kernels.heap import DONE, OUT_OF_ROOM, UNLIMITED
from .kernels.query import (
    NO_WAY,
    PAUSED,
    STRAIGHT,
    place_ends,
    shape_path,
    trace_field,
    trace_search,
)
from .nav_graph import NavGraph
from .path import Path
from .scratch import grow_query, new_query, new_search

# In the scheduler's units of work.
FIRST_LANDMARK_WORK = 32  # Per cell. It buys every landmark.
LARGE_GRID = 10_000  # Cells. A smaller one gets landmarks only once a search has been long:
LONG_SEARCH = 2048
SETTLING_WORK = 32_768  # Enough for the landmarks to follow most edits.


class PathFinder:
    """One query at a time. The graph that it is given must be in sync."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.query = new_query()
        self._is_large = cells.blocked.size >= LARGE_GRID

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
        if outcome != STRAIGHT:
            if nav_graph.landmarks.missing and (self._is_large or self.search.work > LONG_SEARCH):
                self._pay_for_landmarks(nav_graph)
            self.advance(nav_graph, self.query.start_node, UNLIMITED)
            self.trace(nav_graph)
        return self.shape(nav_graph)

    def _pay_for_landmarks(self, nav_graph: NavGraph) -> None:
        """Pay up front for a first search. Later, spend as much on them as searches take."""
        first = FIRST_LANDMARK_WORK * self.cells.blocked.size
        later = SETTLING_WORK + self.search.work
        nav_graph.landmarks.build(later if nav_graph.searched else first)
        nav_graph.searched = True

    def advance(
        self, nav_graph: NavGraph, start: int, budget: int, limit: float = math.inf
    ) -> bool:
        """Search from `start` to the query's goal, or resume if it is 0. True when done."""
        search, graph, goal = self.search, nav_graph.graph, self.query.goal_node
        status = advance_search(graph, search, start, goal, limit, budget)
        while status == OUT_OF_ROOM:
            search.frontier.grow()
            work = search.work
            status = advance_search(graph, search, 0, goal, limit, budget - work)
            search.work += work
        return status == DONE

    def flood(self, nav_graph: NavGraph, start: int, limit: float) -> NDArray[np.int32]:
        """The nodes within a cost (in cells) of `start`. Their costs are in `search.costs`."""
        self.query.goal_node = 0
        limit *= 1 + 1e-12  # A sum that is the limit exactly may round up.
        self.advance(nav_graph, start, UNLIMITED, limit)
        nodes = self.search.visited[: self.search.visited_count]
        return nodes[self.search.costs[nodes] <= limit]

    def trace(self, nav_graph: NavGraph) -> None:
        """Take the trail from a search that has reached its goal."""
        while not trace_search(nav_graph.graph, self.search, self.query):
            grow_query(self.query)

    def trace_down(
        self,
        nav_graph: NavGraph,
        field: Field,
        goals: dict[int, Point],
        radius: float,
        most_turns: int = UNLIMITED,
    ) -> None:
        """Take the trail down a field to one of its goals, which are world points by node."""
        graph, query = nav_graph.graph, self.query
        at_end = trace_field(graph, field, query, most_turns)
        while query.trail.overflowed:
            grow_query(query)
            at_end = trace_field(graph, field, query, most_turns)
        query.complete = at_end and query.goal_node in goals
        goal = goals[query.goal_node] if query.complete else nav_graph.place_of(query.goal_node)
        query.asked[1] = goal
        query.goal_x, query.goal_y = locate(graph, goal, radius)[1]

    def shape(self, nav_graph: NavGraph, budget: int = UNLIMITED) -> Path | None:
        """The path along the trail. `None` if the budget ran out: then the next call goes on."""
        query = self.query
        while not (count := shape_path(nav_graph.graph, query, budget)):
            grow_query(query)
        if count == PAUSED:
            return None
        line = query.smoother.line
        path = Path(line.points[:count].copy(), query.length, query.cost, query.complete)
        if query.link_count:
            rows, at_row = enumerate(line.kinds[:count].tolist()), self.cells.links.at_row
            path.links = {index: link for index, row in rows if row >= 0 and (link := at_row(row))}
        return path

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
        """The way down a field from a point. See `trace_down`."""
        outcome = place_ends(nav_graph.graph, self.query, (start, start), radius, smooth, False)
        if outcome == NO_WAY or field.distances[self.query.start_node] == math.inf:
            return None
        self.trace_down(nav_graph, field, goals, radius, most_turns)
        return self.shape(nav_graph)
