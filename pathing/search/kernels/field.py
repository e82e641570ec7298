"""Distance fields: the cost from every node to the nearest goal, by a resumable Dijkstra.

Nodes wait in a ring of buckets, each as wide as the cheapest step, so no node in a bucket can
improve another and their order does not matter. What lies beyond the ring, or does not fit in its
bucket, waits in a heap. Each node passes its distance on only along `onward_moves`.
"""

from ...grid.kernels.graph import (
    ANY_DIRECTION,
    CHEAPER,
    LINKED,
    ROOT_TWO,
    Graph,
    first_at_least,
    onward_moves,
    step_of,
)
from ...jit import Floats, Ints, IntTable, Shorts, Struct, helper, inline, kernel, trailing_zeros
from .heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM, Heap, has_room, least_key, pop, push

BUCKETS = 32
LONGEST_RUN = 16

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
    buckets_per_cost: float
    frontier: float  # The least distance in that bucket: all below it are final.
    heap: Heap
    work: int  # Nodes looked at; callers reset it.


@helper
def clear_queue(graph: Graph, field: Field) -> None:
    for bucket in range(BUCKETS):
        field.bucket_sizes[bucket] = 0
    field.heap.size = field.bucket = 0
    field.bucket_width, field.buckets_per_cost = graph.costmap.cheapest, 1 / graph.costmap.cheapest
    field.frontier = -2 * field.bucket_width * BUCKETS  # So that the first seed starts the ring.


@inline
def _enqueue(field: Field, node: int, distance: float) -> None:
    buckets_ahead = max(distance - field.frontier, 0.0) * field.buckets_per_cost
    if buckets_ahead < BUCKETS:
        bucket = field.bucket + int(buckets_ahead) & BUCKETS - 1
        size = field.bucket_sizes[bucket]
        if size < len(field.buckets[bucket]):
            field.buckets[bucket, size] = node
            field.bucket_sizes[bucket] = size + 1
            return
    push(field.heap, distance, node)


@helper
def _refill(field: Field) -> bool:
    """Fill the current bucket from the heap, or else go on to the next. False when all is done."""
    heap, sizes = field.heap, field.bucket_sizes
    for _ in range(BUCKETS):
        bucket, limit = field.bucket, field.frontier + field.bucket_width
        while heap.size and least_key(heap) <= limit and sizes[bucket] < len(field.buckets[bucket]):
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


@inline
def _pass_on(graph: Graph, field: Field, distances: Floats, node: int, direction: int) -> int:
    """Lower the next node, and straight on from it up to where the way may turn. Gives how many.

    Running ahead may write a distance that is lowered later, but it saves a trip through the queue.
    """
    # The walk runs against the wave, so it is `node` that is entered. The run costs the same.
    cost = graph.costmap.cheapest if graph.costmap.uniform else graph.costs[node]
    jump = 1 if direction & 1 else graph.jumps[node, direction >> 1]
    step, stride = step_of(graph, direction), cost * (ROOT_TWO if direction & 1 else 1.0)
    distance, steps = distances[node], min(abs(jump), LONGEST_RUN)
    for done in range(steps):
        node += step
        distance += stride
        if distance >= distances[node] * CHEAPER:
            return done + 1
        distances[node], field.arrivals[node] = distance, direction
    if steps != -jump:  # Else it ran up to a wall.
        _enqueue(field, node, distance)
    return steps


@helper
def spread(graph: Graph, field: Field, distances: Floats, budget: int) -> int:
    """Do about `budget` nodes, lowering `distances`: the field's own or a landmark's."""
    status, work, room = OUT_OF_BUDGET, 0, 8 + len(graph.links.sources)
    while work < budget:
        if field.bucket_sizes[field.bucket] == 0 and not _refill(field):
            status = DONE
            break
        if not has_room(field.heap, room):
            status = OUT_OF_ROOM
            break
        field.bucket_sizes[field.bucket] -= 1
        node = field.buckets[field.bucket, field.bucket_sizes[field.bucket]]
        work += 1
        moves = onward_moves(graph, node, min(field.arrivals[node], ANY_DIRECTION))
        while moves:
            work += _pass_on(graph, field, distances, node, trailing_zeros(moves))
            moves &= moves - 1
        if graph.marks[node] & LINKED:
            _cross_links(graph, field, distances, node)
    field.work += work
    return status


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
