"""Measures the room round a goal: how far back a crowd there has to reach, given the walls."""

import math

import numpy as np
from numpy.typing import NDArray

from ..grid.kernels.graph import STRAIGHT_MOVES
from ..grid.kernels.placing import locate
from ..search.distance_field import DistanceField
from ..search.scheduler import SLICE, Task
from .kernels.state import CAPACITY_STEPS, NONE
from .kernels.tuning import CELL_PACKING, WALL_PACKING
from .records import GoalGroup
from .table import AgentTable

MOST_SAMPLES = 2048  # Of more cells than this, an even sample is measured.


def measure_capacity(table: AgentTable, flood: DistanceField, group: GoalGroup) -> Task:
    """Fill a goal's row of `Goals.capacity`."""
    agents, goals, nav_graph = table.agents, table.crowd.goals, group.nav_graph
    goal, cell_size = group.goal.index, nav_graph.cells.cell_size
    slots = np.flatnonzero(agents.goal[: len(table.records)] == goal)
    radius, whole = agents.radius[slots].mean(), np.square(agents.radius[slots]).sum()
    hollow = max(agents.stop_distance[slots].min() - radius, 0)
    # Where the routes end, which is short of a goal that is out of reach.
    routed = slots[agents.finished[slots] & (agents.route_next[slots] != NONE)]
    end = (
        table.crowd.waypoints.position[agents.route_last[routed[0]]]
        if len(routed)
        else math.inf + 0j
    )
    node = locate(nav_graph.graph, (end.real, end.imag), nav_graph.graph.radius * cell_size)[0]
    if not node:
        return
    # Twice the radius of the crowd in the open, doubled until that holds it or is all there is.
    limit, known = 2 * (hollow + math.sqrt(whole)) / cell_size + 1, 0
    graph, field = nav_graph.graph, flood.field
    flood.graph, field.outward = graph, True
    yield from flood.clear()
    flood.start([node])
    while True:
        while field.frontier <= limit * graph.costs[node]:
            flood.spread(SLICE // 4)
            yield field.work
        nodes = _within(flood, limit * graph.costs[node])
        stride = len(nodes) // MOST_SAMPLES + 1
        sample = nodes[::stride]
        distances = field.distances[sample] / graph.costs[sample].mean() * cell_size
        walls = np.bitwise_count(~graph.marks[sample] & STRAIGHT_MOVES)
        packing = CELL_PACKING - WALL_PACKING * walls * min(2 * radius / cell_size, 1)
        order, area = np.argsort(distances), stride * cell_size**2 / math.pi
        capacity = np.cumsum((packing * (distances >= hollow))[order]) * area
        if capacity[-1] >= whole or len(nodes) == known:
            break
        limit, known = 2 * limit, len(nodes)
        yield SLICE
    if group.records:  # Else its row may be another goal's by now.
        goals.capacity_step[goal] = whole / (CAPACITY_STEPS - 1)
        steps = np.linspace(0, whole, CAPACITY_STEPS)
        goals.capacity[goal] = np.interp(steps, capacity, distances[order])
    yield SLICE


def _within(flood: DistanceField, limit: float) -> NDArray[np.intp]:
    written = flood.written
    distances = flood.field.distances[written.start : written.stop]
    return np.flatnonzero(distances <= limit * (1 + 1e-12)) + written.start
