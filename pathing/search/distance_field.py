"""The cost from every node to the nearest of some goals, worked out only as far as it is needed.

Flow fields, landmarks, requests with one goal and crowds with one target all use this.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..grid.kernels.graph import Graph
from .kernels.field import LONGEST_RUN, Field, advance_field, seed_field
from .kernels.heap import DONE, OUT_OF_ROOM, UNLIMITED
from .scheduler import SLICE, Task, slowness_of

CLEARED_PER_WORK = 16  # Nodes. Memory that is used for the first time is several times slower.
NEW_PER_WORK = 2


class DistanceField:
    """Owns a `Field` struct. Its map-sized arrays are made when it is first cleared."""

    def __init__(self, graph: Graph, *, traced: bool = True) -> None:
        """One that is not `traced` keeps only the distances, and not the ways."""
        self.graph, self.field, self._traced = graph, Field(), traced
        self._dirty, self._rate = range(0), NEW_PER_WORK
        self._slowness = slowness_of(len(graph.marks))

    @property
    def written(self) -> range:
        """Nodes outside this have no distance."""
        field, margin = self.field, LONGEST_RUN * self.graph.width
        if field.lowest > field.highest:
            return range(0)
        end = min(field.highest + margin + 1, len(field.distances))
        return range(max(field.lowest - margin, 0), end)

    def clear(self) -> Task:
        """Set every distance to infinity. A new call goes on where an unfinished one stopped."""
        field, nodes = self.field, len(self.graph.marks)
        if not len(field.distances):
            field.distances, self._dirty = np.empty(nodes), range(nodes)
            field.arrivals = np.empty(nodes * self._traced, np.int16)
        elif written := self.written:
            self._dirty, self._rate = written, CLEARED_PER_WORK
        field.lowest, field.highest = nodes, 0
        while self._dirty:
            size = SLICE * self._rate
            part, self._dirty = self._dirty[:size], self._dirty[size:]
            field.distances[part.start : part.stop] = math.inf
            if self._rate == NEW_PER_WORK:
                field.arrivals[part.start : part.stop] = 0
            yield len(part) // self._rate + 1

    def start(self, goals: ArrayLike, distances: ArrayLike = 0.0) -> None:
        """Begin afresh from some nodes, which are at these distances. A task `clear`s first."""
        for _ in self.clear():
            pass
        field, nodes = self.field, np.array(goals, np.int32)
        while len(field.queue.keys) < len(nodes) + 2:
            field.queue.grow()
        field.distances[nodes] = distances
        seed_field(self.graph, field, nodes)

    def spread(self, budget: int = UNLIMITED) -> bool:
        """Do about `budget` of work, and say in `field.work` how much. True once it is whole."""
        field, budget = self.field, math.ceil(budget / self._slowness)
        field.work = 0
        while (status := advance_field(self.graph, field, budget)) == OUT_OF_ROOM:
            field.queue.grow()
        field.work = int(field.work * self._slowness)
        return status == DONE

    def cover(self, nodes: NDArray[np.int32], margin: float = 0.0, size: int = SLICE) -> Task:
        """Spread, in slices of that size, until these nodes and a margin past them are final."""
        field, farthest = self.field, nodes[0]
        while True:
            if field.distances[farthest] + margin <= field.frontier:
                farthest = nodes[field.distances[nodes].argmax()]
                if field.distances[farthest] + margin <= field.frontier:
                    return
            self.spread(size)
            yield field.work
