"""Builds a graph's landmarks a piece at a time, and keeps them right through edits."""

import math

import numpy as np

from ..grid.cells import Cells
from ..grid.kernels.costmap import Box
from ..grid.kernels.graph import Graph
from .distance_field import DistanceField
from .kernels.landmarks import choose_landmark, repair_landmarks

# Headings of the landmarks, in eighths of a turn. Corners give the best bounds, so they go first.
HEADINGS = (1, 3, 5, 7, 0, 2, 4, 6)


def _landmark_count(nodes: int) -> int:
    """A small grid is quick without any. On a huge one they would take too much memory."""
    if nodes < 10_000:
        return 0
    return 8 if nodes < 1_200_000 else 4 if nodes < 2_500_000 else 2


class Landmarks:
    def __init__(self, cells: Cells, graph: Graph) -> None:
        self._cells, self._graph = cells, graph
        self._distances = DistanceField(graph)
        self._field = self._distances.field
        self._building: int | None = None
        self.missing = _landmark_count(cells.blocked.size)
        graph.landmark_ready = np.zeros(self.missing, bool)
        graph.landmarks = np.empty((self.missing, 0))  # Until a search wants them.

    def build(self, budget: int) -> int:
        """Go on with the missing landmarks. Gives the nodes expanded."""
        graph, work = self._graph, 0
        while self.missing and work < budget:
            if self._building is None:
                self._building = int(graph.landmark_ready.argmin())
                self._begin(self._building)
            if self._distances.spread(budget - work):
                graph.landmark_ready[self._building] = True
                self._building = None
                self.missing -= 1
            work += self._field.work
        return work

    def _begin(self, landmark: int) -> None:
        """Every region gets a goal of its own in the one field."""
        graph = self._graph
        if not graph.landmarks.size:
            graph.landmarks = np.empty((len(graph.landmark_ready), self._cells.blocked.size))
        self._field.distances = graph.landmarks[landmark]
        nodes = np.zeros(graph.label_count + 1, np.int32)
        heading = HEADINGS[landmark] * math.pi / 4 + 1e-3  # Askew, so that no wall is a tie.
        choose_landmark(graph, heading, np.full(len(nodes), -math.inf), nodes)
        self._distances.start(nodes[nodes > 0])

    def repair(self, opened: list[Box]) -> None:
        """Follow edits; `opened` are the boxes in which a move may be new or cheaper."""
        self._building = None  # A half-made field cannot be trusted across any edit.
        if opened and self.missing < len(self._graph.landmark_ready):
            for box in opened:
                repair_landmarks(self._graph, self._field, box, self._cells.blocked.size // 8)
            self.missing = self._graph.landmark_ready.tolist().count(False)

    def drop(self) -> None:
        self._building = None
        self._graph.landmark_ready[:] = False
        self.missing = len(self._graph.landmark_ready)
