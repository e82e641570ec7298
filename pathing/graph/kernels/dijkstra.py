"""Dijkstra's search over an adjacency list, which is A* when it has an estimate. It can resume."""

import math

from ...jit import Bytes, Floats, FloatTable, Ints, Struct, inline, kernel
from ...search.kernels.heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM
from .adjacency import Adjacency
from .queue import Queue, clear, drop, has_room, peek, put

NO_NODE = -1
NO_BUDGET = 1 << 60
# Bits of `SearchState.marks`.
LISTED, SETTLED, WANTED = 1, 2, 4
POP_WORK = 8  # Taking a node from the heap costs about as much as looking along this many edges.
KEY_ROUNDING = 1e-9  # The queue's keys differ from the true ones by less than this share.


class SearchState(Struct):
    # By node. Those that are not listed have an infinite cost and no marks.
    costs: Floats
    parents: Ints  # Where the cost is finite: the node before, or `NO_NODE` at a seed.
    marks: Bytes
    weights: Floats  # Multiplies the cost of each edge into the node.
    points: FloatTable

    listed: Ints  # All the nodes that the next search has to reset.
    listed_count: int
    queue: Queue
    axes: FloatTable
    scale: float  # Multiplies the axes.
    ceiling: float  # The axes never give more than this.
    # Until this many nodes are listed, ties go to those near `toward`, and near a line through it.
    # `across` is at right angles to that line. The longer it is, the more the line counts.
    guided_nodes: int
    across_x: float
    across_y: float
    toward: int  # The node that estimates are for, or `NO_NODE`.
    limit: float  # These two are as for `GraphSearch.start`.
    slack: float
    missing: int  # Wanted nodes that have yet to be settled.
    found: int  # The wanted node that was settled last.
    work: int  # Edges looked along; callers reset it.


@inline
def _offset(search: SearchState, node: int) -> tuple[float, float]:
    points, toward = search.points, search.toward
    return points[node, 0] - points[toward, 0], points[node, 1] - points[toward, 1]


@inline
def estimate(search: SearchState, node: int) -> float:
    if search.toward == NO_NODE:
        return 0.0
    (dx, dy), axes, most = _offset(search, node), search.axes, 0.0
    for axis in range(len(axes)):
        most = max(most, abs(axes[axis, 0] * dx + axes[axis, 1] * dy))
    return min(most * search.scale, search.ceiling)


@inline
def _list(search: SearchState, node: int) -> None:
    if not search.marks[node] & LISTED:
        search.marks[node] |= LISTED
        search.listed[search.listed_count] = node
        search.listed_count += 1


@inline
def lower(search: SearchState, node: int, cost: float, parent: int) -> None:
    """Give a node this cost and queue it, if that is the cheapest way to it so far."""
    if cost < search.costs[node] and cost <= search.limit and not search.marks[node] & SETTLED:
        _list(search, node)
        search.costs[node], search.parents[node] = cost, parent
        ahead, rank = estimate(search, node), 0.0
        if search.listed_count < search.guided_nodes:
            dx, dy = _offset(search, node)
            rank = ahead + abs(search.across_x * dx + search.across_y * dy)
        put(search.queue, cost + ahead, node, rank)


@inline
def forget(search: SearchState) -> None:
    """Forget the last search, in the time that it took."""
    for index in range(search.listed_count):
        node = search.listed[index]
        search.costs[node], search.marks[node] = math.inf, 0
    search.listed_count = 0
    clear(search.queue)
    search.found = NO_NODE


@inline
def want(search: SearchState, node: int) -> None:
    _list(search, node)
    search.marks[node] |= WANTED


@kernel
def begin_search(search: SearchState, wanted: Ints) -> None:
    forget(search)
    for node in wanted:
        want(search, node)
    search.missing = search.listed_count


@kernel
def seed_search(search: SearchState, nodes: Ints, costs: Floats) -> None:
    """The heap must have room for them all."""
    for index in range(len(nodes)):
        lower(search, nodes[index], costs[index], NO_NODE)


@kernel
def advance_search(search: SearchState, edges: Adjacency, budget: int) -> int:
    queue, marks, stop = search.queue, search.marks, search.work + budget
    heap = queue.heap
    while heap.size and heap.keys[1] <= search.limit + abs(search.limit) * KEY_ROUNDING:
        if search.work >= stop:
            return OUT_OF_BUDGET
        key, node = heap.keys[1], peek(queue)
        if not has_room(queue, edges.counts[node]):
            return OUT_OF_ROOM
        drop(queue)
        search.work += POP_WORK
        if marks[node] & SETTLED:
            continue
        marks[node] |= SETTLED
        if marks[node] & WANTED and search.missing:
            search.found, search.missing = node, search.missing - 1
            if not search.missing:
                search.limit = min(search.limit, key + search.slack)
                if not search.slack:
                    clear(queue)
                    break
        first, cost = edges.firsts[node], search.costs[node]
        base = node * edges.is_relative
        for edge in range(first, first + edges.counts[node]):
            target = base + edges.targets[edge]
            lower(search, target, cost + edges.costs[edge] * search.weights[target], node)
        search.work += edges.counts[node]
    return DONE
