"""Measures the room round a goal: how far back a throng there has to reach, given the walls."""

import math

import numpy as np

from ..grid.kernels.graph import STRAIGHT_MOVES
from ..grid.kernels.placing import locate
from ..search.finder import Finder
from .kernels.state import ROOM_STEPS
from .shared_field import Team
from .table import Roster

OPEN_PACKING = 0.85  # The share of a cell that settled agents cover.
LOST_TO_A_WALL = 0.19  # Less this for each wall beside it, if they are as wide as the cell.


def measure_room(roster: Roster, finder: Finder, team: Team) -> None:
    """Fill a goal's row of `Goals.room`."""
    agents, goals, network = roster.agents, roster.crowd.goals, team.network
    goal, cell_size = team.goal.index, network.cells.cell_size
    slots = np.flatnonzero(agents.goal[: len(roster.members)] == goal)
    radius, whole = agents.radius[slots].mean(), np.square(agents.radius[slots]).sum()
    hollow = max(agents.stop_distance[slots].min() - radius, 0)
    node = locate(network.graph, team.goal.position, network.graph.radius * cell_size)[0]
    if not node:
        return
    # Twice the radius of the throng in the open, doubled until that holds it or is all there is.
    limit, known = 2 * (hollow + math.sqrt(whole)) / cell_size + 1, 0
    while True:
        nodes = finder.flood(network, node, limit * network.graph.costs[node])
        distances = finder.search.costs[nodes] / network.graph.costs[nodes].mean() * cell_size
        walls = np.bitwise_count(~network.graph.marks[nodes] & STRAIGHT_MOVES)
        packing = OPEN_PACKING - LOST_TO_A_WALL * walls * min(2 * radius / cell_size, 1)
        order = np.argsort(distances)
        held = np.cumsum((packing * (distances >= hollow))[order]) * cell_size**2 / math.pi
        if held[-1] >= whole or len(nodes) == known:
            break
        limit, known = 2 * limit, len(nodes)
    goals.room_step[goal] = whole / (ROOM_STEPS - 1)
    goals.room[goal] = np.interp(np.linspace(0, whole, ROOM_STEPS), held, distances[order])
