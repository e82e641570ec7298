"""The flow field that the agents of one goal share."""

import math

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.kernels.placing import find_footing, locate
from ..search.distance_field import DistanceField
from ..search.finder import PathFinder
from ..search.kernels.escape import plan_escape
from ..search.kernels.heap import DONE, OUT_OF_ROOM
from ..search.kernels.query import NO_WAY, place_ends
from ..search.nav_graph import NavGraph
from ..search.path import Path
from ..search.requests import REQUEST_WORK
from ..search.scheduler import SLICE, Task
from .kernels.routes import list_followers
from .kernels.state import GoalField
from .records import GoalGroup
from .table import AgentTable

MARGIN = 12  # Cells that a field goes on past its farthest follower, who may be pushed about.
OVERSHOOT = 1.25  # One that flees runs to this many times its safe distance, so as not to stutter.
LAST_RESORT = 1e7  # Added to the way to a place that is only near the goal, in cheapest steps.


class SharedField:
    """A group's field. The next one is made aside, a slice at a time, while agents follow this."""

    def __init__(
        self, table: AgentTable, group: GoalGroup, index: int, goal_graph: NavGraph
    ) -> None:
        """`goal_graph` is the one on which distances from the goal are measured."""
        self.index = index  # In `Crowd.goal_fields`.
        self._current, self._spare = (DistanceField(group.nav_graph.graph) for _ in range(2))
        self.goal_field = GoalField(field=self._current.field)
        self.goal_field.flees = group.goal.safe_distance is not None
        self.wanted = True  # Set to have it made again though nothing has changed.
        self._table, self.goal, self.nav_graph = table, group.goal, group.nav_graph
        self._radius = group.nav_graph.graph.radius * group.nav_graph.cells.cell_size
        self._threat_graph = goal_graph
        self._threat = DistanceField(goal_graph.graph, traced=False)
        self._made_for: tuple[int, float, float, int] | None = None

    def _state(self) -> tuple[int, float, float, int]:
        """All that the field depends on: the goal's node and cell, and the graph's revision."""
        (x, y), cells = self.goal.position, self.nav_graph.cells
        column, row = (
            (x - cells.origin[0]) // cells.cell_size,
            (y - cells.origin[1]) // cells.cell_size,
        )
        return (
            locate(self.nav_graph.graph, (x, y), self._radius)[0],
            column,
            row,
            self.nav_graph.revision,
        )

    def is_stale(self) -> bool:
        if self.wanted or self._made_for != self._state():
            return True
        self.goal_field.goal_x, self.goal_field.goal_y = self.goal.position
        return False

    def path_from(self, finder: PathFinder, start: Point, radius: float) -> Path | None:
        goal_field = self.goal_field
        if not goal_field.ready:
            return None
        goals = {goal_field.goal_node: (goal_field.goal_x, goal_field.goal_y)}
        return finder.field_path(self.nav_graph, goal_field.field, goals, start, radius)

    def remake(self) -> Task:
        self.nav_graph.sync()
        goal_field, state, position = self.goal_field, self._state(), self.goal.position
        self.wanted = False
        safe_distance = self.goal.safe_distance
        yield from self._spare.clear()
        if safe_distance is None:
            yield from self._spread_to_followers(position, state[0])
        else:
            yield from self._plan_escape(position, safe_distance)
        self._current, self._spare = self._spare, self._current
        goal_field.field = self._current.field
        goal_field.goal_node = state[0] if safe_distance is None else 0
        if self._made_for is not None and self._made_for[-1] != state[-1]:
            agents = self._table.agents
            agents.needs_route[agents.goal_field == self.index] = True
        self._made_for, goal_field.ready = state, True
        goal_field.goal_x, goal_field.goal_y = position

    def _spread_to_followers(self, position: Point, goal_node: int) -> Task:
        self.nav_graph.sync()
        graph, crowd = self.nav_graph.graph, self._table.crowd
        nodes, regions = np.empty((2, crowd.count), np.int32)
        count = list_followers(crowd, self.index, nodes, regions)
        nodes, substitutes, before = nodes[:count], [], graph.work
        # One follower from each region finds out where that region's way should end.
        for node in _one_from_each(regions[:count], nodes):
            ends = (self.nav_graph.place_of(node), position)
            outcome = place_ends(graph, crowd.query, ends, self._radius, False, True)
            if outcome != NO_WAY and not crowd.query.complete:
                substitutes.append(crowd.query.goal_node)
                yield REQUEST_WORK + graph.work - before
                self.nav_graph.sync()
                before = graph.work
        seeds = [goal_node] * bool(goal_node) + substitutes
        distances = np.zeros(len(seeds))
        if graph.links.one_way_count:  # A way to the goal may also lead to a substitute.
            distances[bool(goal_node) :] = LAST_RESORT * graph.costmap.cheapest
        self._spare.start(seeds, distances)
        yield REQUEST_WORK + crowd.count // 2
        if not count:
            return
        for work in self._spare.cover(nodes, MARGIN * graph.costmap.cheapest):
            yield work
            self.nav_graph.sync()

    def _plan_escape(self, position: Point, safe_distance: float) -> Task:
        threat, escape, graph = self._threat, self._spare.field, self._threat_graph.graph
        yield from threat.clear()
        yield from self._threat_graph.catch_up()
        safe = OVERSHOOT * safe_distance / self.nav_graph.cells.cell_size
        node = locate(graph, find_footing(graph, position, 0.0)[1], 0.0)[0]
        threat.start([node] * bool(node))
        usual_cost = self._usual_cost(node, math.ceil(safe))
        while not threat.spread(SLICE // 8) and threat.field.frontier < (safe + 2) * usual_cost:
            yield threat.field.work
            yield from self._threat_graph.catch_up()
        node, end, status = threat.written.start, threat.written.stop, None
        escape.queue.heap.size, scale = 0, (safe, 1 / usual_cost)
        while status != DONE:
            escape.work = self.nav_graph.sync()
            status, node = plan_escape(
                self.nav_graph.graph, threat.field, escape, (node, end), scale, SLICE
            )
            if status == OUT_OF_ROOM:
                escape.queue.grow()
            yield escape.work
        self.goal_field.calm_below = safe * (1 - 1 / OVERSHOOT)

    def _usual_cost(self, node: int, reach: int) -> float:
        """Of the open ground within `reach` cells of a node. It turns costs into distances."""
        costmap, cells = self.nav_graph.graph.costmap, self.nav_graph.cells
        if costmap.uniform:
            return costmap.cheapest
        around = tuple(
            slice(max(middle - reach, 0), middle + reach + 1, reach // 16 + 1)
            for middle in divmod(node, cells.width)
        )
        costs, blocked = (
            table.reshape(cells.blocked.shape)[around] for table in (costmap.costs, costmap.blocked)
        )
        return costmap.cheapest if blocked.all() else float(np.median(costs[blocked == 0]))


def _one_from_each(regions: NDArray[np.int32], nodes: NDArray[np.int32]) -> list[int]:
    if len(regions) and (regions == regions[0]).all():
        return [int(nodes[0])]
    return nodes[np.unique(regions, return_index=True)[1]].tolist()
