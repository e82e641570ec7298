"""Groups on the march: one search for all, and a few times a second a new stretch for each."""

from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.kernels.costmap import sees
from ..search.path import Path
from ..search.requests import PathRequest, Question, RequestQueue
from .goals import GoalRegistry
from .kernels.marching import Formation, march, swap_places
from .kernels.state import NEEDS_PLAN, NONE
from .records import AgentRecord
from .table import AgentTable

Places = NDArray[np.complex128]

# The arrays of a `Formation` that have an entry for each member.
BY_MEMBER = (
    "slots",
    "offsets",
    "places",
    "legs",
    "guided",
    "to_go",
    "least_to_go",
    "farthest",
    "wasted",
)
SLACK = 0.99  # Of a radius, since a path grazes its corners.
GUIDING_INTERVAL = 0.06  # Seconds. It is under `NEW_ROUTE_TIME`, so that no stretch goes stale.


class March:
    def __init__(
        self, records: list[AgentRecord], goal: Point, formation: Formation, swaps: bool
    ) -> None:
        self.records, self.goal, self.formation = records, goal, formation
        self.swaps = swaps  # Whether any member may take any place.
        self.request: PathRequest | None = None
        self.has_answer = False
        self.unguided_time = GUIDING_INTERVAL  # Seconds.


class Marches:
    def __init__(self, table: AgentTable, queue: RequestQueue, goals: GoalRegistry) -> None:
        self._table, self._queue, self._goals = table, queue, goals
        self._march_of: dict[AgentRecord, March] = {}
        self._marches: list[March] = []

    def __contains__(self, record: AgentRecord) -> bool:
        return record in self._march_of

    def start(self, march: March, members: list[AgentRecord]) -> None:
        """The members already have their places as their goals. The rest are left out."""
        for record in members:
            self._march_of[record] = march
            self._table.reserve_route(record.slot, 2)
        self._drop_leavers(march)
        if march.records:
            self._marches.append(march)
            self._search(march)

    def leave(self, record: AgentRecord) -> None:
        if self._march_of.pop(record, None):
            self._table.agents.speed_limit[record.slot] = np.inf

    def follow_edits(self) -> None:
        for each in self._marches:
            self._drop_leavers(each)
            if (
                each.records
                and (each.request is None or each.request.done)
                and not self._is_open(each)
            ):
                self._search(each)

    def _widest(self, march: March) -> AgentRecord:
        return max(march.records, key=lambda record: (not record.flies, self._table.radius(record)))

    def _is_open(self, march: March) -> bool:
        """A group keeps to its path while it can, as a new one makes it form up afresh."""
        widest, points = self._widest(march), march.formation.points
        costmap, radius = widest.nav_graph.graph.costmap, self._table.radius(widest)
        legs = pairwise(zip(points.real.tolist(), points.imag.tolist(), strict=True))
        return len(points) > 1 and all(sees(costmap, a, b, SLACK * radius) for a, b in legs)

    def _search(self, march: March) -> None:
        """From the middle of the group, for the widest of those that walk."""
        agents, slots = self._table.agents, [record.slot for record in march.records]
        positions = agents.position[slots]
        middle = positions.mean()
        nearest = positions[np.abs(positions - middle).argmin()]
        widest = self._widest(march)
        radius = agents.radius.item(widest.slot)
        start, inside = (middle.real, middle.imag), (nearest.real, nearest.imag)
        if not sees(widest.nav_graph.graph.costmap, inside, start, 0.0):
            start = inside
        question = Question(widest.nav_graph, start, march.goal, radius, False)
        march.request = self._queue.ask(question, partial(self._take_path, march))

    def _take_path(self, march: March, path: Path | None) -> None:
        """Across a link, or where the widest has no way, each finds its own."""
        formation, march.has_answer = march.formation, True
        points = (
            path.points @ np.array([1, 1j]) if path and not path.links else np.empty(0, complex)
        )
        formation.points = points
        formation.along = np.cumsum(np.abs(np.diff(points, prepend=points[:1])))
        formation.legs[:], formation.centre_to_go = 0, -1.0
        formation.farthest[:], formation.least_to_go[:] = -np.inf, np.inf
        march.unguided_time = GUIDING_INTERVAL
        for record in march.records if len(points) else ():
            if self._march_of.get(record) is march and record.request is None:
                record.path = path

    def update(self, dt: float) -> None:
        for each in self._marches.copy():
            each.unguided_time += dt
            if each.unguided_time < GUIDING_INTERVAL or not each.has_answer:
                continue
            elapsed, each.unguided_time = each.unguided_time, 0.0
            self._drop_leavers(each)
            each.formation.slots[:] = [record.slot for record in each.records]
            if each.swaps and len(each.formation.points):
                self._swap_places(each)
            if not march(self._table.crowd, each.formation, elapsed):
                self._marches.remove(each)
                for record in each.records:
                    self.leave(record)

    def _swap_places(self, march: March) -> None:
        formation = march.formation
        before = formation.places.copy()
        swap_places(self._table.crowd, formation)
        for member in np.flatnonzero(formation.places != before).tolist():
            place = formation.places.item(member)
            self._goals.join(march.records[member], self._goals.at_point((place.real, place.imag)))
            if not formation.guided[member]:
                self._table.agents.events[formation.slots[member]] |= NEEDS_PLAN

    def _drop_leavers(self, march: March) -> None:
        stays = [
            self._march_of.get(record) is march and record.slot != NONE for record in march.records
        ]
        if not all(stays):
            march.records = [
                record for record, kept in zip(march.records, stays, strict=True) if kept
            ]
            for name in BY_MEMBER:
                setattr(march.formation, name, getattr(march.formation, name)[stays])
