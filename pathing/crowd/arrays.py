"""The whole crowd as arrays in world units, for gizmos and other readers."""

import math

import numpy as np
from numpy.typing import NDArray

from ..grid.kernels.graph import STEP_LENGTH, STEP_X, STEP_Y
from ..search.kernels.field import AT_GOAL
from .kernels.state import NONE, WALKING
from .planner import Planner

Table = NDArray[np.float64]


def _pairs(vectors: NDArray[np.complex128]) -> Table:
    return np.array(vectors).view(np.float64).reshape(-1, 2)


class CrowdArrays:
    """Rows are agents' slots, which change when an agent is removed. Every array is a copy."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._crowd = planner.table.crowd
        self._agents = planner.table.agents

    def positions(self) -> Table:
        return _pairs(self._agents.game_position[: self._crowd.count])

    def velocities(self) -> Table:
        return _pairs(self._agents.velocity[: self._crowd.count])

    def radii(self) -> Table:
        return self._agents.radius[: self._crowd.count].copy()

    def route_segments(self) -> Table:
        """`x0, y0, x1, y1` of each leg ahead. One that shares a field holds only the next few."""
        agents, waypoints = self._agents, self._crowd.waypoints.position
        slots = np.flatnonzero(agents.activity[: self._crowd.count] == WALKING)
        counts = agents.route_last[slots] - agents.route_next[slots] + 1
        firsts = np.cumsum(counts) - counts
        rows = np.arange(counts.sum()) + np.repeat(agents.route_next[slots] - firsts, counts)
        starts = waypoints[rows - 1]
        starts[firsts] = agents.game_position[slots]
        return np.column_stack([starts, waypoints[rows]]).view(np.float64)

    def flow(
        self, slot: int | None, box: tuple[float, float, float, float], stride: int = 1
    ) -> tuple[Table, Table]:
        """Points in a box, `stride` cells apart, and the way that a shared field goes at each.

        It is the field of the agent in `slot`, or any for `None`.
        """
        fields = self._planner.goals.fields
        index = 0 if slot is None else self._agents.goal_field[slot]
        if index == NONE or not fields or not fields[index].goal_field.ready:
            return np.empty((0, 2)), np.empty((0, 2))
        field, nav_graph = fields[index].goal_field.field, fields[index].nav_graph
        cells = nav_graph.cells
        low, high = (
            (np.array(xy) - cells.origin) / cells.cell_size + 1 for xy in (box[:2], box[2:])
        )
        columns, rows = (
            np.arange(
                max(int(low[axis]) // stride * stride, 0), int(min(high[axis] + 1, size)), stride
            )
            for axis, size in enumerate((cells.width, cells.height))
        )
        nodes = (rows[:, None] * cells.width + columns).ravel()
        nodes = nodes[(field.distances[nodes] < math.inf) & (field.arrivals[nodes] < AT_GOAL)]
        arrivals = field.arrivals[nodes]
        steps = np.column_stack([STEP_X[arrivals], STEP_Y[arrivals]]) / -STEP_LENGTH[arrivals, None]
        return np.column_stack(nav_graph.place_of(nodes)), steps
