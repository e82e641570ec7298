"""Builds a graph's landmarks a piece at a time, and keeps them right through edits."""

import math

import numpy as np

from ..grid.kernels.costmap import Box
from ..grid.kernels.graph import Graph, Landmark
from .distance_field import DistanceField
from .kernels.landmarks import LandmarkFields, choose_landmark, disturb_landmarks

# Where the landmarks lie, as shares of the grid's width and height. Corners give the best bounds.
CORNERS = ((1.0, 1.0), (0.0, 1.0), (0.0, 0.0), (1.0, 0.0))
SIDES = ((1.0, 0.5), (0.5, 1.0), (0.0, 0.5), (0.5, 0.0))
CALL_WORK = 200  # The Python round one step, in the scheduler's units.


def _landmark_count(nodes: int) -> int:
    """A tiny grid is quick without any. On a huge one they would take too much memory."""
    if nodes < 2000:
        return 0
    return 8 if nodes < 1_200_000 else 4 if nodes < 2_500_000 else 2


class Landmarks:
    """An edit never starts a landmark afresh. At most it leaves it with more to do."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._count = graph, _landmark_count(len(graph.marks))
        self.drop()

    def drop(self) -> None:
        """Forget them all, as the graph is being built again."""
        self._fields: list[DistanceField] = []  # Of those that have been begun.
        self._next: DistanceField | None = None  # One that is being cleared.
        self._structs = LandmarkFields(fields=[])
        self._graph.landmarks = []
        self.missing = (1 << self._count) - 1  # A bit for each that is not ready.

    def build(self, budget: int) -> int:
        """Go on with the missing landmarks. Gives the work."""
        work = 0
        while self.missing and work < budget:
            index = (self.missing & -self.missing).bit_length() - 1
            work += CALL_WORK
            if index == len(self._fields):
                work += self._begin(index, budget - work)
                continue
            if self._fields[index].spread(budget - work + CALL_WORK):
                self._graph.landmarks[index].ready = True
                self.missing ^= 1 << index
            work += self._fields[index].field.work
        return work

    def _begin(self, index: int, budget: int) -> int:
        """One step toward a new landmark. Every region gets a goal of its own in the one field."""
        graph = self._graph
        new = self._next = self._next or DistanceField(graph, traced=False)
        if budget > len(graph.marks):
            new.clear_at_once()
        elif work := next(new.clear(), 0):
            return work
        # Over costs a landmark helps only the paths that lead toward it, or only those that lead
        # away. So the second four give distances outward, and over costs use the corners again.
        new.field.outward = index >= len(CORNERS)
        across, up = (CORNERS + (SIDES if graph.costmap.uniform else CORNERS))[index]
        sizes, nodes = np.zeros((2, graph.regions.label_count + 1), np.int32)
        spot, before = (across * graph.width, up * graph.costmap.height), graph.work
        choose_landmark(graph, spot, np.full(len(nodes), math.inf), sizes, nodes)
        new.start(nodes[nodes > 0])
        self._fields, self._next = [*self._fields, new], None
        self._structs.fields = [each.field for each in self._fields]
        landmark = Landmark(distances=new.field.distances, outward=new.field.outward)
        graph.landmarks = [*graph.landmarks, landmark]
        return graph.work - before

    def follow(self, box: Box, opens: bool) -> None:
        """Moves have changed in a box. `opens` if one may be new or cheaper."""
        while self._fields and (opens or self.missing):
            unsettled = disturb_landmarks(self._graph, self._structs, box, opens)
            if unsettled >= 0:
                self.missing |= unsettled
                return
            self._fields[-1 - unsettled].field.queue.grow()
