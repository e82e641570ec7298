"""Measures the room round a goal: how far back a crowd there has to reach, given the walls."""

import math

import numpy as np

from ..grid.kernels.graph import STRAIGHT_MOVES
from ..grid.kernels.placing import locate
from ..search.finder import PathFinder
from .kernels.state import CAPACITY_STEPS, NONE
from .kernels.tuning import CELL_PACKING, WALL_PACKING
from .records import GoalGroup
from .table import AgentTable


def measure_capacity(table: AgentTable, finder: PathFinder, group: GoalGroup) -> None:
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
    while True:
        nodes = finder.flood(nav_graph, node, limit * nav_graph.graph.costs[node])
        distances = finder.search.costs[nodes] / nav_graph.graph.costs[nodes].mean() * cell_size
        walls = np.bitwise_count(~nav_graph.graph.marks[nodes] & STRAIGHT_MOVES)
        packing = CELL_PACKING - WALL_PACKING * walls * min(2 * radius / cell_size, 1)
        order = np.argsort(distances)
        capacity = np.cumsum((packing * (distances >= hollow))[order]) * cell_size**2 / math.pi
        if capacity[-1] >= whole or len(nodes) == known:
            break
        limit, known = 2 * limit, len(nodes)
    goals.capacity_step[goal] = whole / (CAPACITY_STEPS - 1)
    goals.capacity[goal] = np.interp(
        np.linspace(0, whole, CAPACITY_STEPS), capacity, distances[order]
    )
