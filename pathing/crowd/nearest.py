"""Finds the nearest by path of some points and sprites, and where to stand at a solid one."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.kernels.costmap import sees
from ..grid.kernels.places import list_edge
from ..grid.kernels.placing import locate
from ..search.distance_field import DistanceField
from ..search.grid import search_state
from ..search.nav_graph import NavGraph
from ..search.requests import REQUEST_WORK, RequestQueue
from ..search.scheduler import Task
from .goals import GoalRegistry
from .records import AgentRecord
from .table import AgentTable

Bounds = tuple[float, float, float, float]  # Left, bottom, right and top.


class Candidate(NamedTuple):
    centre: Point
    bounds: Bounds | None = None  # Of a sprite, which is solid if its centre is in a blocked cell.


class Choice(NamedTuple):
    number: int  # Which of the candidates.
    edge: Point | None  # Where to stand, if it is solid.


OnChoice = Callable[[Choice | None], None]  # `None` if there is no way to any.


class _Batch(NamedTuple):
    """Agents of one size with the same candidates, who share one field."""

    key: Hashable
    candidates: Callable[[], Sequence[Candidate]]
    waiting: dict[AgentRecord, OnChoice]


class Chooser:
    def __init__(self, table: AgentTable, queue: RequestQueue, goals: GoalRegistry) -> None:
        self._table, self._queue, self._goals = table, queue, goals
        self._batches: dict[tuple[NavGraph, Hashable], _Batch] = {}
        self._batch_of: dict[AgentRecord, _Batch] = {}
        self._field: DistanceField | None = None

    def ask(
        self,
        record: AgentRecord,
        key: Hashable,
        candidates: Callable[[], Sequence[Candidate]],
        on_choice: OnChoice,
    ) -> None:
        """Equal keys mean the same candidates, which are measured only when their turn comes."""
        self.cancel(record)
        batch = self._batches.setdefault((record.nav_graph, key), _Batch(key, candidates, {}))
        batch.waiting[record], self._batch_of[record] = on_choice, batch
        self._queue.scheduler.start(self, self._serve)

    def cancel(self, record: AgentRecord) -> None:
        if batch := self._batch_of.pop(record, None):
            del batch.waiting[record]

    def forget_grid(self) -> None:
        """Ask again for those that wait, who are on the new grid's graphs by now."""
        self._field = None
        self._batches.clear()
        for record, batch in list(self._batch_of.items()):
            self.ask(record, batch.key, batch.candidates, batch.waiting[record])

    def _serve(self) -> Task:
        while self._batches:
            nav_graph, _ = key = next(iter(self._batches))
            batch = self._batches.pop(key)
            if batch.waiting:
                yield from self._serve_batch(nav_graph, batch)

    def _serve_batch(self, nav_graph: NavGraph, batch: _Batch) -> Task:
        radius, graph = self._table.radius(next(iter(batch.waiting))), nav_graph.graph
        yield from nav_graph.catch_up()
        candidates = batch.candidates()
        numbers: dict[int, int] = {}  # Of the candidate that each node leads in to.
        for number, candidate in reversed(list(enumerate(candidates))):
            numbers |= dict.fromkeys(_ways_in(nav_graph, candidate, radius)[0].tolist(), number)
            yield REQUEST_WORK
        shared = self._field = self._field or DistanceField(graph)
        shared.graph = graph
        yield from shared.clear()
        shared.start(list(numbers))
        for record in list(batch.waiting):
            if record in batch.waiting:
                node = locate(graph, self._table.route_start(record), self._table.radius(record))[0]
                yield from shared.cover(np.array([node], np.int32))
            if record in batch.waiting:
                on_choice = batch.waiting[record]
                node = self._node_reached(record, nav_graph, shared)
                self.cancel(record)
                if node not in numbers:
                    on_choice(None)
                else:
                    number = numbers[node]
                    on_choice(self._choice(record, nav_graph, candidates[number], number, node))
                yield 2 * REQUEST_WORK

    def _node_reached(self, record: AgentRecord, nav_graph: NavGraph, shared: DistanceField) -> int:
        finder, table = search_state(self._queue.grid).finder, self._table
        path = finder.field_path(
            nav_graph, shared.field, {}, table.route_start(record), table.radius(record), False
        )
        return finder.query.goal_node if path else 0

    def _choice(
        self, record: AgentRecord, nav_graph: NavGraph, candidate: Candidate, number: int, node: int
    ) -> Choice | None:
        """At a solid one, the nearest place to that node that is free, so workers spread out."""
        radius, start = self._table.radius(record), nav_graph.place_of(node)
        places = _ways_in(nav_graph, candidate, radius)[1]
        if places is None:
            return Choice(number, None)
        places = places[~self._table.is_covered(record, places)]
        nearest = places[np.argsort(np.abs(places - complex(*start)), kind="stable")]
        points = list(zip(nearest.real.tolist(), nearest.imag.tolist(), strict=True))
        has_way = partial(
            self._queue.grid.is_reachable, start, radius=radius, terrain_costs=record.terrain_costs
        )
        free = (point for point in points if not self._goals.is_taken(point, record))
        edge = next(filter(has_way, chain(free, points)), None)
        return edge and Choice(number, edge)


def _ways_in(
    nav_graph: NavGraph, candidate: Candidate, radius: float
) -> tuple[NDArray[np.int32], NDArray[np.complex128] | None]:
    """The nodes at which a candidate is reached and, if it is solid, the places there."""
    graph, (centre, bounds) = nav_graph.graph, candidate
    if bounds is None or sees(graph.costmap, centre, centre, 0.0):
        node = locate(graph, centre, radius)[0]
        return np.array([node] * bool(node), np.int32), None
    cells = nav_graph.cells
    corners = (np.array(bounds) - cells.origin * 2) / cells.cell_size + 1
    left, bottom, right, top = (
        np.floor(corners + np.array([1e-6, 1e-6, 1 - 1e-6, 1 - 1e-6]))
        .clip(0, cells.width + cells.height)
        .astype(int)
        .tolist()
    )
    most = 4 * (right - left + top - bottom + 4 * int(graph.radius) + 4)
    nodes, places = np.empty(most, np.int32), np.empty(most, complex)
    count = list_edge(graph, (left, bottom, right, top), radius, nodes, places)
    return nodes[:count], places[:count]
