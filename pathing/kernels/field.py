"""Distance fields: the cost from every node to the nearest goal, by a resumable Dijkstra.

Nodes wait in a ring of buckets, each as wide as the cheapest step, so no node in a bucket can
improve another and their order does not matter. What lies beyond the ring, or does not fit in its
bucket, waits in a heap. Each node passes its distance on only along `onward_moves`.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from .compiler import helper, inline, kernel
from .graph import (
    ANY_DIRECTION,
    CHEAPER,
    LINKED,
    STEP_LENGTH,
    Graph,
    first_at_least,
    onward_moves,
    step_of,
)
from .heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM, Heap, has_room, least_key, pop, push
from .structs import Floats, Ints, IntTable, Shorts, Struct

BUCKETS = 32

# `Field.arrivals` holds the direction in which the wave came to a node, or one of these.
AT_GOAL = ANY_DIRECTION
BY_LINK = AT_GOAL + 1  # Plus the link's index.


class Field(Struct):
    distances: Floats
    arrivals: Shorts
    buckets: IntTable
    bucket_sizes: Ints
    bucket: int  # The one being emptied.
    bucket_width: float
    frontier: float  # The least distance in that bucket: all below it are final.
    heap: Heap
    work: int  # Nodes expanded; callers reset it.


@helper
def clear_queue(graph: Graph, field: Field) -> None:
    for bucket in range(BUCKETS):
        field.bucket_sizes[bucket] = 0
    field.heap.size = field.bucket = 0
    field.bucket_width = graph.surface.cheapest
    field.frontier = -2 * field.bucket_width * BUCKETS  # So that the first seed starts the ring.


@inline
def _enqueue(field: Field, node: int, buckets_ahead: float, distance: float) -> None:
    if buckets_ahead < BUCKETS:
        bucket = np.uint64(field.bucket + int(buckets_ahead) & BUCKETS - 1)
        size = field.bucket_sizes[bucket]
        if size < field.buckets.shape[1]:
            field.buckets[bucket, np.uint64(size)] = node
            field.bucket_sizes[bucket] = size + 1
            return
    push(field.heap, distance, node)


@helper
def _refill(field: Field) -> bool:
    """Fill the current bucket from the heap, or else go on to the next. False when all is done."""
    heap, sizes = field.heap, field.bucket_sizes
    for _ in range(BUCKETS):
        bucket, limit = field.bucket, field.frontier + field.bucket_width
        while least_key(heap) <= limit and sizes[bucket] < field.buckets.shape[1]:
            field.buckets[bucket, sizes[bucket]] = pop(heap)
            sizes[bucket] += 1
        if sizes[bucket]:
            return True
        field.bucket, field.frontier = (bucket + 1) % BUCKETS, limit
    field.frontier = least_key(heap)
    if heap.size:
        field.buckets[field.bucket, 0] = pop(heap)
        sizes[field.bucket] = 1
    return sizes[field.bucket] > 0


@helper
def _cross_links(graph: Graph, field: Field, distances: Floats, node: int) -> None:
    links = graph.links
    index = first_at_least(links.sorted_targets, node)
    while index < len(links.targets) and links.sorted_targets[index] == node:
        link = links.by_target[index]
        source, distance = links.sources[link], distances[node] + links.costs[link]
        if distance < distances[source] * CHEAPER:
            distances[source] = distance
            field.arrivals[source] = BY_LINK + link
            push(field.heap, distance, source)
        index += 1


@helper
def spread(graph: Graph, field: Field, distances: Floats, budget: int) -> int:
    """Expand up to `budget` nodes, lowering `distances`: the field's own or a landmark's."""
    uniform, cost = graph.surface.uniform, graph.surface.cheapest
    per_bucket, room = 1 / field.bucket_width, 8 + len(graph.links.sources)
    for _ in range(budget):
        if field.bucket_sizes[np.uint64(field.bucket)] == 0 and not _refill(field):
            return DONE
        if not has_room(field.heap, room):
            return OUT_OF_ROOM
        bucket = np.uint64(field.bucket)
        field.bucket_sizes[bucket] -= 1
        node = np.uint64(field.buckets[bucket, np.uint64(field.bucket_sizes[bucket])])
        field.work += 1
        here, frontier = distances[node], field.frontier
        if not uniform:  # The walk runs against the wave, so it is this node that is entered.
            cost = graph.costs[node]
        moves = onward_moves(graph, node, min(field.arrivals[node], ANY_DIRECTION))
        while moves:
            direction = trailing_zeros(moves)
            moves &= moves - 1
            neighbour = np.uint64(np.int64(node) + step_of(graph, direction))
            distance = here + cost * STEP_LENGTH[np.uint64(direction)]
            if distance < distances[neighbour] * CHEAPER:
                distances[neighbour] = distance
                field.arrivals[neighbour] = direction
                _enqueue(field, neighbour, max(distance - frontier, 0.0) * per_bucket, distance)
        if graph.marks[node] & LINKED:
            _cross_links(graph, field, distances, node)
    return OUT_OF_BUDGET


@kernel
def seed_field(graph: Graph, field: Field, goals: Ints) -> None:
    """Start the queue afresh from goal nodes, whose distances are set. The heap must have room."""
    clear_queue(graph, field)
    for goal in goals:
        field.arrivals[goal] = AT_GOAL
        push(field.heap, field.distances[goal], goal)


@kernel
def advance_field(graph: Graph, field: Field, budget: int) -> int:
    return spread(graph, field, field.distances, budget)
