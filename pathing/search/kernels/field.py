"""Distance fields: the cost from every node to the nearest goal, by a resumable Dijkstra.

Each bucket of the queue is as wide as the cheapest step, so no node in a bucket can improve another
and their order does not matter. Each node passes its distance on only along `onward_moves`.

Which nodes are stale or special, and which steps gain, are coin tosses on uneven ground. So nodes
go through in batches, each of which is sorted out with no branches.
"""

import math

import numpy as np

from ...grid.kernels.graph import (
    ANY_DIRECTION,
    CHEAPER,
    LINKED,
    NO_ROW,
    ROOT_TWO,
    SPECIAL,
    STEP_LENGTH,
    Graph,
    first_link,
    onward_moves,
    step_of,
)
from ...jit import Floats, Ints, Shorts, Struct, helper, inline, kernel, trailing_zeros
from .frontier import (
    Frontier,
    add,
    clear_frontier,
    has_room,
    next_bucket,
    put_in_bucket,
    take_from_bucket,
)
from .heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM, least_key, pop

LONGEST_RUN = 16
BATCH = 32

# `Field.arrivals` holds the direction in which the wave came to a node, or one of these.
AT_GOAL = ANY_DIRECTION
BY_LINK = AT_GOAL + 1  # Plus the link's row.

# The queue holds `node << NODE_SHIFT | arrival`, where any arrival but a step is `AT_GOAL`.
NODE_SHIFT, ARRIVAL = 4, 15


class Field(Struct):
    distances: Floats
    arrivals: Shorts  # Empty if nobody will trace the way.
    outward: bool  # Whether distances are from the goals instead.
    frontier: float  # All distances below this are final.
    queue: Frontier
    # All that it has written is within a run of the nodes between these.
    lowest: int
    highest: int
    # Scratch: the plain and the special nodes of a batch, and those that the latter have lowered.
    plain: Ints
    special: Ints
    lowered: Ints
    work: int  # In the scheduler's units; callers reset it.

    def __init__(self) -> None:
        plain, special, lowered = np.empty((3, 8 * BATCH + 1), np.int32)
        super().__init__(
            distances=np.empty(0),
            arrivals=np.empty(0, np.int16),
            queue=Frontier(),
            plain=plain,
            special=special,
            lowered=lowered,
        )


@inline
def enqueue(field: Field, node: int, arrival: int) -> None:
    """A node whose distance has been lowered."""
    if len(field.arrivals):
        field.arrivals[node] = arrival
    field.lowest, field.highest = min(field.lowest, node), max(field.highest, node)
    add(field.queue, field.distances[node], node << NODE_SHIFT | min(arrival, AT_GOAL))


@inline
def _refill(queue: Frontier) -> bool:
    """Go on to a bucket that has something in it. False when all is done."""
    heap = queue.heap
    while True:
        if not queue.waiting:
            queue.floor = least_key(heap)
        while heap.size and least_key(heap) <= queue.floor + queue.bucket_width:
            put_in_bucket(queue, queue.bucket, least_key(heap), pop(heap))
        if queue.heads[queue.bucket] or not queue.waiting:
            return queue.waiting > 0
        next_bucket(queue)


@inline
def _take_batch(graph: Graph, field: Field) -> tuple[int, int]:
    """Gives how many plain and special nodes it has. Those lowered since they were queued drop."""
    queue, plain, special = field.queue, 0, 0
    while queue.heads[queue.bucket] and plain + special < BATCH:
        entry = take_from_bucket(queue)
        item = field.plain[plain] = field.special[special] = queue.nodes[entry]
        is_fresh = queue.keys[entry] == field.distances[item >> NODE_SHIFT]
        is_special = graph.marks[item >> NODE_SHIFT] & SPECIAL != 0
        plain += is_fresh & (not is_special)
        special += is_fresh & is_special
    return plain, special


@inline
def _run(graph: Graph, field: Field, node: int, direction: int) -> int:
    """Lower the next node, and straight on from it up to where the way may turn. Gives how many.

    Running ahead may write a distance that is lowered later, but it saves a trip through the queue.
    """
    cost = (
        graph.costmap.cheapest if graph.costmap.uniform else graph.costs[node]
    )  # For all the run.
    jump = 1 if direction & 1 else graph.jumps[node, direction >> 1]
    step, stride = step_of(graph, direction), cost * (ROOT_TWO if direction & 1 else 1.0)
    distance, steps = field.distances[node], min(abs(jump), LONGEST_RUN)
    for done in range(steps):
        node += step
        distance += stride
        if distance >= field.distances[node] * CHEAPER:
            return done + 1
        field.distances[node] = distance
        if len(field.arrivals):
            field.arrivals[node] = direction
    if steps != -jump:  # Else it ran up to a wall.
        enqueue(field, node, direction)
    return steps


@helper
def _cross_links(graph: Graph, field: Field, node: int) -> None:
    links, distances, row = graph.links, field.distances, first_link(graph, node)
    while row != NO_ROW:
        way, other = row ^ (not field.outward), links.sources[row ^ 1]
        distance = distances[node] + links.costs[row]
        if links.usable[way] and distance < distances[other] * CHEAPER:
            distances[other] = distance
            enqueue(field, other, BY_LINK + way)
        row = links.next_rows[row]


@helper
def step_from(graph: Graph, field: Field, count: int) -> None:
    """Take plain steps and links from so many of `field.special`."""
    distances, costs, lowered, seen = field.distances, graph.costs, 0, 0
    for index in range(count):
        node = field.special[index] >> NODE_SHIFT
        moves = onward_moves(graph.marks[node], field.special[index] & ARRIVAL)
        distance, seen = distances[node], seen | graph.marks[node]
        while moves:
            direction = trailing_zeros(moves)
            moves &= moves - 1
            ahead = node + step_of(graph, direction)
            # A walk to the goal runs against the wave, so it is `node` that is entered.
            total = distance + STEP_LENGTH[direction] * costs[ahead if field.outward else node]
            old = distances[ahead]
            gains = total < old * CHEAPER
            field.lowered[lowered] = ahead << NODE_SHIFT | direction
            distances[ahead] = total if gains else old
            lowered += gains
    for index in range(lowered):
        enqueue(field, field.lowered[index] >> NODE_SHIFT, field.lowered[index] & ARRIVAL)
    for index in range(count if seen & LINKED else 0):
        _cross_links(graph, field, field.special[index] >> NODE_SHIFT)
    field.work += 2 * count


@inline
def has_room_for_batch(graph: Graph, field: Field) -> bool:
    return has_room(field.queue, 8 * BATCH + graph.links.usable_count)


@kernel
def advance_field(graph: Graph, field: Field, budget: int) -> int:
    """Go on until `field.work` reaches the budget."""
    queue = field.queue
    while field.work < budget:
        if not has_room_for_batch(graph, field):
            return OUT_OF_ROOM
        is_done = not _refill(queue)
        field.frontier = queue.floor
        if is_done:
            return DONE
        (plain, special), work = _take_batch(graph, field), 1
        for index in range(plain):
            node = field.plain[index] >> NODE_SHIFT
            moves = onward_moves(graph.marks[node], field.plain[index] & ARRIVAL)
            work += 2
            while moves:
                work += _run(graph, field, node, trailing_zeros(moves))
                moves &= moves - 1
        field.work += work // 2 + 1
        if special:
            step_from(graph, field, special)
    return OUT_OF_BUDGET


@kernel
def seed_field(graph: Graph, field: Field, goals: Ints) -> None:
    """Start the queue afresh from goal nodes, whose distances are set. It must have room."""
    clear_frontier(field.queue, graph.costmap.cheapest)
    field.frontier = -math.inf
    for index in range(len(goals)):
        enqueue(field, goals[index], AT_GOAL)
