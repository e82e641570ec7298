"""Landmarks: distance fields to far-flung nodes, which bound the cost between any two nodes.

All that the bound needs is that no move lowers a field by more than it costs. That stays true when
ground closes or gets costlier. When it opens or gets cheaper, the drop is spread from there.
"""

import math

from ...grid.kernels.costmap import Box
from ...grid.kernels.graph import OPEN, STRAIGHT_MOVES, Graph
from ...grid.kernels.regions import region_of
from ...jit import Floats, Ints, kernel
from .field import AT_GOAL, Field, clear_queue, spread
from .heap import DONE, has_room, push


@kernel
def choose_landmark(graph: Graph, heading: float, reaches: Floats, nodes: Ints) -> None:
    """Find each region's outermost node in a heading (radians). Both arrays are by region."""
    east, north = math.cos(heading), math.sin(heading)
    for row in range(1, graph.costmap.height - 1):
        for column in range(1, graph.width - 1):
            node = row * graph.width + column
            if graph.marks[node] & (OPEN | STRAIGHT_MOVES) in (0, OPEN | STRAIGHT_MOVES):
                continue  # Closed, or with open nodes on all four sides.
            region, reach = region_of(graph, node), column * east + row * north
            if reach > reaches[region]:
                reaches[region], nodes[region] = reach, node


@kernel
def repair_landmarks(graph: Graph, field: Field, box: Box, budget: int) -> None:
    """Follow `update_graph`. A landmark that would take more than `budget` is dropped."""
    for landmark in range(len(graph.landmark_ready)):
        if not graph.landmark_ready[landmark]:
            continue
        distances = graph.landmarks[landmark]
        graph.landmark_ready[landmark] = False
        if not has_room(field.heap, (box[2] - box[0]) * (box[3] - box[1])):
            continue
        clear_queue(graph, field)
        for row in range(box[1], box[3]):
            for node in range(row * graph.width + box[0], row * graph.width + box[2]):
                if distances[node] < math.inf:
                    field.arrivals[node] = AT_GOAL
                    push(field.heap, distances[node], node)
        graph.landmark_ready[landmark] = spread(graph, field, distances, budget) == DONE
