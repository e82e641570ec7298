"""The cost from every node to the nearest of some goals, worked out only as far as it is needed.

Flow fields, landmarks, requests with one goal and crowds with one target all use this.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..grid.kernels.graph import Graph
from .kernels.field import BUCKETS, Field, advance_field, seed_field
from .kernels.heap import DONE, OUT_OF_ROOM, Heap
from .scheduler import SLICE, Task
from .scratch import UNLIMITED


class DistanceField:
    """Owns a `Field` struct. Its map-sized arrays are made when it is first started."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        wave = 4 * (graph.width + graph.costmap.height)  # A bucket holds one front of the wave.
        self.field = Field.blank(
            buckets=np.empty((BUCKETS, wave), np.int32),
            bucket_sizes=np.zeros(BUCKETS, np.int32),
            heap=Heap(),
        )

    def clear(self) -> None:
        """Set every distance to infinity."""
        field, nodes = self.field, len(self.graph.marks)
        if not len(field.distances):
            field.distances = np.empty(nodes)
        if not len(field.arrivals):
            field.arrivals = np.empty(nodes, np.int16)
        field.distances.fill(math.inf)

    def start(self, goals: ArrayLike, distances: ArrayLike = 0.0) -> None:
        """Begin afresh from some nodes, which are at these distances."""
        self.clear()
        field, nodes = self.field, np.array(goals, np.int32)
        while len(field.heap.keys) < len(nodes) + 2:
            field.heap.grow()
        field.distances[nodes] = distances
        seed_field(self.graph, field, nodes)

    def spread(self, budget: int = UNLIMITED) -> bool:
        """Expand up to `budget` nodes, and say in `field.work` how many. True once it is whole."""
        field = self.field
        field.work = 0
        while (status := advance_field(self.graph, field, budget - field.work)) == OUT_OF_ROOM:
            field.heap.grow()
        return status == DONE

    def cover(self, nodes: NDArray[np.int32], margin: float = 0.0, size: int = SLICE) -> Task:
        """Spread, in slices of that size, until these nodes and a margin past them are final."""
        field, farthest = self.field, nodes[0]
        while True:
            if field.distances[farthest] + margin <= field.frontier:
                farthest = nodes[field.distances[nodes].argmax()]
                if field.distances[farthest] + margin <= field.frontier:
                    return
            if self.spread(size):
                return
            yield field.work
