"""Picks where wanderers walk next, within their share of an update's budget."""

import cmath
import math
from random import Random

from ..checks import Point
from ..grid.kernels.costmap import sees
from ..grid.kernels.places import stroll
from ..search.grid import Grid
from ..search.service import PathService, queue_of
from .records import AgentRecord
from .table import AgentTable

TRIES = 4  # A random walk may end where it began. After these, it waits for a new thought.
ORDER_WORK = 1200  # In the scheduler's units: picking a goal and giving it.


class Strolls:
    def __init__(self, table: AgentTable, service: PathService) -> None:
        self._table, self._service = table, service
        self._work = 0  # In this update.

    def renew_budget(self) -> None:
        self._work = 0

    def _charge(self, work: int) -> None:
        self._work += ORDER_WORK + work
        queue_of(self._service).scheduler.charge(ORDER_WORK + work)

    def pick(
        self,
        record: AgentRecord,
        grid: Grid,
        here: Point,
        distance: float,
        around: Point | None,
        dice: Random,
    ) -> Point | None:
        """The end of a random walk, as a flood of all that is in reach would cost far more.

        Picking may take half of an update's budget. After that it gives `None`, until the next.
        """
        if self._work > self._service.budget // 2:
            return None
        if around is None and distance > (grid.columns + grid.rows) * grid.cell_size:
            self._charge(0)
            radius, costs = self._table.radius(record), record.terrain_costs
            return grid.random_point(here, seed=dice, radius=radius, terrain_costs=costs)
        return self._walk(record, here, distance, around, dice)

    def _walk(
        self, record: AgentRecord, here: Point, distance: float, around: Point | None, dice: Random
    ) -> Point | None:
        radius, home = self._table.radius(record), around or here
        # One that is at home keeps a little inside the rim, as others may push it.
        reach = distance - min(2 * radius, distance / 4) if around else math.inf
        is_away = math.dist(here, home) > reach
        start = home if is_away else here
        record.nav_graph.sync()
        graph = record.nav_graph.graph
        for _ in range(TRIES):
            length = distance * math.sqrt(dice.random())  # As for places picked evenly in a disc.
            before = graph.work
            found, point = stroll(graph, start, radius, length, home, reach, dice.getrandbits(31))
            self._charge(graph.work - before)
            is_inside = math.dist(point, home) <= min(reach, distance)
            if found and is_inside and math.dist(point, here) > graph.costmap.cell_size / 4:
                return point
            # The cells are too large for so short a walk, so it goes straight.
            end = complex(*home) + cmath.rect(min(length, reach), dice.uniform(0, math.tau))
            if sees(graph.costmap, start, (end.real, end.imag), radius):
                return end.real, end.imag
        return home if is_away else None
