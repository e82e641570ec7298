"""Turns a field of distances from a threat into a field that leads away from it."""

from ...grid.kernels.graph import MOVES, STEP_LENGTH, Graph, step_of
from ...jit import Ints, inline, kernel, trailing_zeros
from .field import AT_GOAL, Field
from .heap import has_room, least_key, pop, push

# Staying somewhere costs this much for each cell that it is short of safety, so an agent will walk
# a few cells out of its way for each cell that it gains. That keeps it out of shallow dead ends.
EXPOSURE = 4.0


@inline
def _dread(distance: float, safe: float) -> float:
    """Getting nearer costs the rise in this. Brushing past the threat is never worth it."""
    return 3 * EXPOSURE * safe / (distance + 1.5)


@kernel
def plan_escape(
    graph: Graph, threat: Field, escape: Field, nodes: Ints, safe: float, per_cell: float
) -> bool:
    """Dijkstra from every one of `nodes` as a refuge. False if the heap ran out of room.

    `per_cell` turns the threat's costs into cells. `escape` must start out blank.
    """
    heap = escape.heap
    heap.size = 0
    if not has_room(heap, len(nodes)):
        return False
    for node in nodes:
        escape.distances[node] = EXPOSURE * max(safe - threat.distances[node] * per_cell, 0.0)
        escape.arrivals[node] = AT_GOAL
        push(heap, escape.distances[node], node)
    while heap.size and has_room(heap, 8):
        cost, node = least_key(heap), pop(heap)
        moves = graph.marks[node] & MOVES if cost == escape.distances[node] else 0
        dread = _dread(threat.distances[node] * per_cell, safe)
        while moves:
            direction = trailing_zeros(moves)
            moves &= moves - 1
            before = node + step_of(graph, direction)
            rise = max(dread - _dread(threat.distances[before] * per_cell, safe), 0.0)
            total = cost + STEP_LENGTH[direction] + rise
            if (
                total < escape.distances[before] - 1e-9
                and threat.distances[before] * per_cell < safe
            ):
                escape.distances[before], escape.arrivals[before] = total, direction
                push(heap, total, before)
    return heap.size == 0
