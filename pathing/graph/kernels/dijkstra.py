"""Dijkstra's search over an adjacency list, which is A* when it has an estimate. It can resume."""

import math

from ...jit import Bytes, Floats, FloatTable, Ints, Struct, inline, kernel
from ...search.kernels.heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM, Heap, has_room, pop, push
from .adjacency import Adjacency

NO_NODE = -1
# Bits of `SearchState.marks`.
LISTED, SETTLED, WANTED = 1, 2, 4
POP_WORK = 8  # Taking a node from the heap costs about as much as looking along this many edges.
# Of equally good nodes, the one nearest the goal goes first. This is far below any real cost.
TIE_BREAK = 1 + 1e-9


class SearchState(Struct):
    # By node. Those that are not listed have an infinite cost and no marks.
    costs: Floats
    parents: Ints
    marks: Bytes
    weights: Floats
    points: FloatTable

    listed: Ints  # All the nodes that the next search has to reset.
    listed_count: int
    heap: Heap
    axes: FloatTable
    toward: int  # The node that estimates are for, or `NO_NODE`.
    limit: float
    slack: float
    missing: int  # Wanted nodes that have yet to be settled.
    found: int  # The wanted node that was settled last.
    work: int  # Edges looked along; callers reset it.


@inline
def _estimate(search: SearchState, node: int) -> float:
    if search.toward == NO_NODE:
        return 0.0
    points, axes, most = search.points, search.axes, 0.0
    dx = points[node, 0] - points[search.toward, 0]
    dy = points[node, 1] - points[search.toward, 1]
    for axis in range(len(axes)):
        most = max(most, abs(axes[axis, 0] * dx + axes[axis, 1] * dy))
    return most * TIE_BREAK


@inline
def _list(search: SearchState, node: int) -> None:
    if not search.marks[node] & LISTED:
        search.marks[node] |= LISTED
        search.listed[search.listed_count] = node
        search.listed_count += 1


@inline
def _lower(search: SearchState, node: int, cost: float, parent: int) -> None:
    if cost < search.costs[node] and cost <= search.limit and not search.marks[node] & SETTLED:
        _list(search, node)
        search.costs[node], search.parents[node] = cost, parent
        push(search.heap, cost + _estimate(search, node), node)


@kernel
def begin_search(search: SearchState, wanted: Ints) -> None:
    """Forget the last search, in the time that it took."""
    for index in range(search.listed_count):
        node = search.listed[index]
        search.costs[node], search.marks[node] = math.inf, 0
    search.listed_count = search.heap.size = 0
    search.found = NO_NODE
    for node in wanted:
        _list(search, node)
        search.marks[node] |= WANTED
    search.missing = search.listed_count


@kernel
def seed_search(search: SearchState, nodes: Ints, costs: Floats) -> None:
    """The heap must have room for them all."""
    for index in range(len(nodes)):
        _lower(search, nodes[index], costs[index], NO_NODE)


@kernel
def advance_search(search: SearchState, edges: Adjacency, budget: int) -> int:
    heap, marks, stop = search.heap, search.marks, search.work + budget
    while heap.size and heap.keys[1] <= search.limit * TIE_BREAK:
        if search.work >= stop:
            return OUT_OF_BUDGET
        if not has_room(heap, edges.counts[heap.nodes[1]]):
            return OUT_OF_ROOM
        key, node = heap.keys[1], pop(heap)
        search.work += POP_WORK
        if marks[node] & SETTLED:
            continue
        marks[node] |= SETTLED
        if marks[node] & WANTED and search.missing:
            search.found, search.missing = node, search.missing - 1
            if not search.missing:
                search.limit = min(search.limit, key + search.slack)
                if not search.slack:
                    heap.size = 0
                    break
        first, cost = edges.firsts[node], search.costs[node]
        for edge in range(first, first + edges.counts[node]):
            target = edges.targets[edge]
            _lower(search, target, cost + edges.costs[edge] * search.weights[target], node)
        search.work += edges.counts[node]
    return DONE


@kernel
def trace_parents(search: SearchState, node: int, path: Ints) -> int:
    """Write the nodes from this one back to its seed, and give their count."""
    count = 0
    while node != NO_NODE:
        path[count], node = node, search.parents[node]
        count += 1
    return count
