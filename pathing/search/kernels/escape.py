"""Turns a field of distances from a threat into a field that leads away from it."""

import math

from ...grid.kernels.graph import LINKED, MOVES, STEP_LENGTH, Graph, first_at_least, step_of
from ...jit import Ints, inline, kernel, trailing_zeros
from .field import AT_GOAL, BY_LINK, Field
from .heap import has_room, least_key, pop, push

# Staying somewhere costs this much for each cell that it is short of safety, so an agent will walk
# a few cells out of its way for each cell that it gains. That keeps it out of shallow dead ends.
EXPOSURE = 4.0


@inline
def _dread(distance: float, safe: float) -> float:
    """Getting nearer costs the rise in this. Brushing past the threat is never worth it."""
    return 3 * EXPOSURE * safe / (distance + 1.5)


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
        escape.distances[before], escape.arrivals[before] = total, arrival
        push(escape.heap, total, before)


@kernel
def plan_escape(
    graph: Graph, threat: Field, escape: Field, nodes: Ints, safe: float, per_cell: float
) -> bool:
    """Dijkstra from every one of `nodes` as a refuge. False if the heap ran out of room.

    `per_cell` turns the threat's costs into cells. `escape` must start out blank.
    """
    heap = escape.heap
    heap.size, links = 0, graph.links
    if not has_room(heap, len(nodes) + len(links.targets)):
        return False
    for node in nodes:
        escape.distances[node] = EXPOSURE * max(safe - threat.distances[node] * per_cell, 0.0)
        escape.arrivals[node] = AT_GOAL
        push(heap, escape.distances[node], node)
    for link in range(len(links.targets)):  # A one-way link may lead clean out of reach.
        node = links.targets[link]
        if escape.distances[node] == math.inf and threat.distances[links.sources[link]] < math.inf:
            escape.distances[node], escape.arrivals[node] = 0.0, AT_GOAL
            push(heap, 0.0, node)
    while heap.size and has_room(heap, 8 + len(links.targets)):
        cost, node = least_key(heap), pop(heap)
        if cost != escape.distances[node]:
            continue
        moves = graph.marks[node] & MOVES
        while moves:
            direction = trailing_zeros(moves)
            moves &= moves - 1
            before = node + step_of(graph, direction)
            _offer(
                threat, escape, (before, node), STEP_LENGTH[direction], direction, safe, per_cell
            )
        index = (
            first_at_least(links.sorted_targets, node)
            if graph.marks[node] & LINKED
            else len(links.targets)
        )
        while index < len(links.targets) and links.sorted_targets[index] == node:
            link = links.by_target[index]
            _offer(
                threat,
                escape,
                (links.sources[link], node),
                1 + links.costs[link] * per_cell,
                BY_LINK + link,
                safe,
                per_cell,
            )
            index += 1
    return heap.size == 0
