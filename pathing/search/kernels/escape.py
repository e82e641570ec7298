"""Turns a field of distances from a threat into a field that leads away from it."""

import math

from ...grid.kernels.geometry import Point
from ...grid.kernels.graph import MOVES, NO_ROW, STEP_LENGTH, Graph, first_link, step_of
from ...jit import inline, kernel, trailing_zeros
from .field import AT_GOAL, BY_LINK, Field
from .heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM, has_room, least_key, pop, push

# Staying somewhere costs this much for each cell that it is short of safety, so an agent will walk
# a few cells out of its way for each cell that it gains. That keeps it out of shallow dead ends.
EXPOSURE = 4.0
NODE_WORK, SCANNED_PER_WORK = 8, 16  # In the scheduler's units.


@inline
def _dread(distance: float, safe: float) -> float:
    """Getting nearer costs the rise in this. Brushing past the threat is never worth it."""
    return 3 * EXPOSURE * safe / (distance + 1.5)


@inline
def _lower(escape: Field, node: int, cost: float, arrival: int) -> None:
    escape.distances[node], escape.arrivals[node] = cost, arrival
    escape.lowest, escape.highest = min(escape.lowest, node), max(escape.highest, node)
    push(escape.queue.heap, cost, node)


@inline
def _offer(
    threat: Field,
    escape: Field,
    step: tuple[int, int],
    length: float,
    arrival: int,
    safe: float,
    per_cell: float,
) -> None:
    """Let the first node of a step escape by way of the second, if that is better."""
    before, node = step
    exposed = threat.distances[before] * per_cell
    rise = max(_dread(threat.distances[node] * per_cell, safe) - _dread(exposed, safe), 0.0)
    total = escape.distances[node] + length + rise
    if total < escape.distances[before] - 1e-9 and exposed < safe:
        _lower(escape, before, total, arrival)


@inline
def _add_refuge(graph: Graph, threat: Field, escape: Field, node: int, cost: float) -> None:
    """Any node that the threat can reach is one. So is the exit of a link clean out of reach."""
    _lower(escape, node, cost, AT_GOAL)
    links, row = graph.links, first_link(graph, node)
    while row != NO_ROW:
        if links.usable[row] and threat.distances[links.sources[row ^ 1]] == math.inf:
            _lower(escape, links.sources[row ^ 1], 0.0, AT_GOAL)
        row = links.next_rows[row]
    escape.work += NODE_WORK // 2


@inline
def _spread(
    graph: Graph, threat: Field, escape: Field, node: int, safe: float, per_cell: float
) -> None:
    links, moves, row = graph.links, graph.marks[node] & MOVES, first_link(graph, node)
    effort = max(graph.costs[node] * per_cell, 1.0)
    while moves:
        way = trailing_zeros(moves)
        moves &= moves - 1
        step = node + step_of(graph, way), node
        _offer(threat, escape, step, STEP_LENGTH[way] * effort, way, safe, per_cell)
    while row != NO_ROW:
        if links.usable[row ^ 1]:
            before, length = links.sources[row ^ 1], 1 + links.costs[row] * per_cell
            _offer(threat, escape, (before, node), length, BY_LINK + (row ^ 1), safe, per_cell)
        row = links.next_rows[row]
    escape.work += NODE_WORK


@kernel
def plan_escape(
    graph: Graph, threat: Field, escape: Field, nodes: tuple[int, int], scale: Point, budget: int
) -> tuple[int, int]:
    """Dijkstra from every refuge in a range of nodes, until `escape.work` reaches the budget.

    `scale` is the safe distance in cells, and the cells for each unit of the threat's costs.
    `escape` must start out blank. Gives how it stopped, and the node from which to go on.
    """
    heap, (node, end), (safe, per_cell) = escape.queue.heap, nodes, scale
    while escape.work < budget:
        if not has_room(heap, 8 + graph.links.usable_count):
            return OUT_OF_ROOM, node
        if node < end:
            if threat.distances[node] < math.inf:
                cost = EXPOSURE * max(safe - threat.distances[node] * per_cell, 0.0)
                _add_refuge(graph, threat, escape, node, cost)
            node += 1
            escape.work += node % SCANNED_PER_WORK == 0
        elif not heap.size:
            return DONE, node
        else:
            cost, nearest = least_key(heap), pop(heap)
            if cost == escape.distances[nearest]:
                _spread(graph, threat, escape, nearest, safe, per_cell)
    return OUT_OF_BUDGET, node
