"""Makes the working memory of searches and fields, and grows it when a kernel asks."""

import math

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import Cells
from ..grid.kernels.graph import Graph
from ..limits import MAX_LINKS
from .kernels.astar import Search
from .kernels.estimate import ACTIVE_LANDMARKS, MAX_GATES, Estimate
from .kernels.field import BUCKETS, Field, advance_field, seed_field
from .kernels.frontier import Frontier
from .kernels.heap import DONE, OUT_OF_ROOM, Heap
from .kernels.polyline import Polyline
from .kernels.query import PathQuery
from .kernels.smoothing import Smoother

UNLIMITED = 1 << 60  # A budget that no kernel can use up.


def new_search(cells: Cells) -> Search:
    nodes = cells.blocked.size
    estimate = Estimate(
        landmarks=np.zeros(ACTIVE_LANDMARKS, np.int32),
        at_goal=np.zeros(ACTIVE_LANDMARKS),
        gates=np.zeros((MAX_GATES, 3)),
        link_bounds=np.empty(2 * MAX_LINKS),
    )
    return Search(
        costs=np.full(nodes, math.inf),
        parents=np.empty(nodes, np.int32),
        visited=np.empty(nodes, np.int32),
        frontier=Frontier(),
        estimate=estimate,
    )


def new_query(capacity: int = 256) -> PathQuery:
    smoother = Smoother(line=Polyline(capacity), spare=Polyline(capacity), corners=Polyline(1024))
    return PathQuery(asked=np.zeros((2, 2)), trail=Polyline(capacity), smoother=smoother)


def grow_query(query: PathQuery) -> None:
    capacity = 4 * len(query.trail.kinds)
    for line in (query.trail, query.smoother.line, query.smoother.spare):
        line.resize(capacity)


def new_field(cells: Cells) -> Field:
    """A field with no distances yet: see `blank_field`."""
    wave = 4 * (cells.width + cells.height)  # A bucket holds one front of the wave.
    return Field(
        distances=np.empty(0),
        arrivals=np.empty(0, np.int16),
        buckets=np.empty((BUCKETS, wave), np.int32),
        bucket_sizes=np.zeros(BUCKETS, np.int32),
        heap=Heap(),
    )


def blank_field(field: Field, cells: Cells) -> None:
    """Set every distance to infinity."""
    if not len(field.distances):
        field.distances = np.empty(cells.blocked.size)
    if not len(field.arrivals):
        field.arrivals = np.empty(cells.blocked.size, np.int16)
    field.distances.fill(math.inf)


def add_goals(
    graph: Graph,
    field: Field,
    nodes: NDArray[np.int32],
    distances: NDArray[np.float64] | None = None,
) -> None:
    """Start a blank field from some nodes, at distance 0 unless told."""
    while len(field.heap.keys) < len(nodes) + 2:
        field.heap.grow()
    field.distances[nodes] = 0 if distances is None else distances
    seed_field(graph, field, nodes)


def spread_field(graph: Graph, field: Field, budget: int = UNLIMITED) -> bool:
    """Expand up to `budget` nodes, and say in `field.work` how many. True once it is whole."""
    field.work = 0
    while (status := advance_field(graph, field, budget - field.work)) == OUT_OF_ROOM:
        field.heap.grow()
    return status == DONE
