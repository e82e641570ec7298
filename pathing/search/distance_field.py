"""The cost from every node to the nearest of some goals, worked out only as far as it is needed.

Flow fields, landmarks, requests with one goal and crowds with one target all use this.
"""

import math

import numpy as np
from numpy._core.multiarray import _set_madvise_hugepage  # type: ignore[attr-defined]
from numpy.typing import ArrayLike, NDArray

from ..grid.kernels.graph import Graph
from .kernels.field import LONGEST_RUN, Field, advance_field, seed_field
from .kernels.heap import DONE, OUT_OF_ROOM, UNLIMITED
from .scheduler import SLICE, Task, slowness_of

# The work of clearing one node. Memory that is used for the first time is far slower, as the system
# has to find it. A large block is always such memory, and a megabyte of it can take 2 ms.
USED_WORK, NEW_WORK, LARGE_NEW_WORK = 1 / 16, 0.5, 1.5
LARGE_BLOCK = 100_000  # Nodes.


class DistanceField:
    """Owns a `Field` struct. Its map-sized arrays are made when it is first cleared."""

    def __init__(self, graph: Graph, *, traced: bool = True) -> None:
        """One that is not `traced` keeps only the distances, and not the ways."""
        self.graph, self.field, self._traced = graph, Field(), traced
        self._dirty, self._node_work = range(0), USED_WORK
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
        if not len(self.field.distances):
            # NumPy asks Linux for pages of 2 MB, and finding just one can stall a frame by 20 ms.
            allowed = _set_madvise_hugepage(False)
            try:
                self._allocate()
            finally:
                _set_madvise_hugepage(allowed)
        field = self.field
        self._note_written()
        while self._dirty:
            size = int(SLICE / self._node_work)
            part, self._dirty = self._dirty[:size], self._dirty[size:]
            field.distances[part.start : part.stop] = math.inf
            if self._node_work != USED_WORK:  # So that spreading meets no new memory.
                field.arrivals[part.start : part.stop] = 0
            yield int(len(part) * self._node_work) + 1

    def clear_at_once(self) -> None:
        """`clear`, for a caller that cannot pause. In all it takes less time."""
        if not len(self.field.distances):
            self._allocate()
        self._note_written()
        self.field.distances[self._dirty.start : self._dirty.stop] = math.inf
        self._dirty = range(0)

    def _allocate(self) -> None:
        field, nodes = self.field, len(self.graph.marks)
        field.distances, field.arrivals = np.empty(nodes), np.zeros(nodes * self._traced, np.int16)
        field.lowest, field.highest, self._dirty = nodes, 0, range(nodes)
        self._node_work = LARGE_NEW_WORK if nodes > LARGE_BLOCK else NEW_WORK

    def _note_written(self) -> None:
        if written := self.written:
            self._dirty, self._node_work = written, USED_WORK
            self.field.lowest, self.field.highest = len(self.field.distances), 0

    def start(self, goals: ArrayLike, distances: ArrayLike = 0.0) -> None:
        """Begin afresh from some nodes, which are at these distances. A task `clear`s first."""
        self.clear_at_once()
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
