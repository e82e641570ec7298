"""Makes the working memory of searches and fields, and grows it when a kernel asks."""

import math

import numpy as np

from ..grid.cells import Cells
from .kernels.astar import BATCH, MOST_LOWERED, Search
from .kernels.estimate import ACTIVE_LANDMARKS, MAX_GATES, MOST_GATED_LINKS, Estimate
from .kernels.frontier import Frontier
from .kernels.polyline import Polyline
from .kernels.query import PathQuery
from .kernels.smoothing import Smoother


def new_search(cells: Cells) -> Search:
    nodes = cells.blocked.size
    estimate = Estimate(
        landmarks=np.zeros(ACTIVE_LANDMARKS, np.int32),
        at_goal=np.zeros(ACTIVE_LANDMARKS),
        bounds=np.zeros(MOST_LOWERED),
        gates=np.zeros((MAX_GATES, 3)),
        link_rows=np.empty(MOST_GATED_LINKS + 1, np.int32),
        link_bounds=np.empty(MOST_GATED_LINKS + 1),
    )
    return Search(  # All is written now, so that no search waits for the system to find memory.
        costs=np.full(nodes, math.inf),
        parents=np.full(nodes, 0, np.int32),
        visited=np.empty(nodes, np.int32),
        batch=np.empty(BATCH + 1, np.int32),
        steps=np.empty(8 * BATCH + 1, np.int32),
        lowered=np.empty(MOST_LOWERED, np.int32),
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
