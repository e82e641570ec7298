"""`GraphSearch`: the Python side of the search over an adjacency list."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..search.kernels.heap import DONE, OUT_OF_ROOM
from .kernels.adjacency import Adjacency
from .kernels.dijkstra import (
    NO_BUDGET,
    NO_NODE,
    SearchState,
    advance_search,
    begin_search,
    seed_search,
)
from .kernels.queue import Queue, has_room

Nodes = NDArray[np.int32]


class GraphSearch:
    """Scratch for one search at a time, each of which costs only as much as it explores.

        search = GraphSearch(edges)
        search.start([home], wanted=[shop])
        search.advance()
        cost = search.costs[shop]

    Nodes are not checked: the caller sees to it that they are in the graph.

    Args:
        points: An `(n, 2)` array with a place for each node. With `axes` it makes the search A*.
        axes: Rows `(a, b)` such that no path between two places `(dx, dy)` apart costs less than
            `abs(a * dx + b * dy)`. Unit steps on squares have `[(1, 1), (1, -1)]`, and on
            hexagons in axial coordinates `[(1, 0), (0, 1), (1, 1)]`.
    """

    def __init__(
        self, edges: Adjacency, points: ArrayLike | None = None, axes: ArrayLike = ()
    ) -> None:
        self.edges = edges
        count = len(edges.counts)
        self.state = SearchState.blank(
            count,
            costs=np.full(count, math.inf),
            weights=np.ones(count),
            points=np.zeros((count, 2)) if points is None else np.ascontiguousarray(points, float),
            axes=np.array(axes, float).reshape(-1, 2),
            scale=1,
            ceiling=math.inf,
            queue=Queue(),
        )

    @property
    def weights(self) -> NDArray[np.float64]:
        """By node, to edit: what the cost of an edge into it is multiplied by. `inf` closes it."""
        return self.state.weights

    @property
    def costs(self) -> NDArray[np.float64]:
        """By node: the cheapest way found from a seed, or `inf`."""
        return self.state.costs

    @property
    def found(self) -> int | None:
        """The last wanted node that was needed, once all of those have been found."""
        return None if self.state.missing or self.state.found == NO_NODE else self.state.found

    def start(
        self,
        seeds: ArrayLike,
        costs: ArrayLike = 0.0,
        *,
        wanted: ArrayLike = (),
        any_one: bool = False,
        limit: float = math.inf,
        slack: float = 0.0,
    ) -> None:
        """Begin a search from some nodes, each at a cost.

        Args:
            wanted: It ends when it has the cheapest way to all of these. With none, it goes
                everywhere. With just one, it uses the estimate.
            any_one: End at the first of the wanted nodes instead.
            limit: It finds no way that costs more.
            slack: Go on past the last wanted node, to ways that cost this much more.
        """
        state, wanted = self.state, np.asarray(wanted, np.int32)
        begin_search(state, wanted)
        state.toward = wanted[0] if state.missing == 1 else NO_NODE
        state.limit, state.slack = limit, slack
        if any_one:
            state.missing = min(state.missing, 1)
        self.seed(seeds, costs)

    def seed(self, seeds: ArrayLike, costs: ArrayLike = 0.0) -> None:
        """Add more seeds. Nodes that are settled keep their costs."""
        nodes, queue = np.asarray(seeds, np.int32), self.state.queue
        while not has_room(queue, len(nodes)):
            queue.grow()
        seed_search(self.state, nodes, np.full(len(nodes), costs, float))

    def advance(self, budget: int = NO_BUDGET) -> bool:
        """Look along about `budget` edges, and count them in `state.work`. True once it is done."""
        stop = self.state.work + budget
        while (status := advance_search(self.state, self.edges, budget)) == OUT_OF_ROOM:
            self.state.queue.grow()
            budget = stop - self.state.work
        return status == DONE

    def reached(self) -> Nodes:
        """The nodes that have a way. If it ended at a wanted node, some may have a cheaper one."""
        listed = self.state.listed[: self.state.listed_count]
        return listed[self.state.costs[listed] < math.inf]
