"""The path search: a resumable A* that jumps over nodes where no cheapest path needs to turn.

This is jump point search (Harabor and Grastien) on precomputed straight jumps. Changes of cost,
links and other diagonal rules mark nodes as `SPECIAL`, where it falls back to plain A* steps.
There nodes go through in batches, and each stage is a short loop with few branches.
"""

import math

from ...grid.kernels.graph import (
    ANY_DIRECTION,
    CHEAPER,
    NO_ROW,
    ROOT_TWO,
    SPECIAL,
    STEP_LENGTH,
    Graph,
    first_link,
    onward_moves,
    step_of,
)
from ...jit import Floats, Ints, Struct, helper, inline, kernel, trailing_zeros
from .estimate import Estimate, aim_estimate, estimate_costs, usual_step_cost
from .frontier import (
    Frontier,
    add,
    bring_up_least,
    clear_frontier,
    has_room,
    seek_bucket,
    take_from_bucket,
)
from .heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM, least_key, pop

BUCKETS_PER_STEP = 48  # A bucket of the open list spans this fraction of a usual step.
BATCH = 8  # Nodes expanded together. With more, a search is slower to dive toward its goal.
MAX_DIAGONAL = 12  # Steps scanned at once, so that a short path costs little on a vast plain.
# A batch lowers this many nodes at most: two straight jumps for each step of a diagonal.
MOST_LOWERED = BATCH * (8 * MAX_DIAGONAL + 5)
NODES_PER_LINK = 48  # With links any denser, plain steps are quicker than jumps.
TOWARD_GOAL = 1 + 1e-10  # Weighs the estimate just enough to break ties toward the goal.

# `Search.parents` packs `parent << PARENT_SHIFT | EXPANDED | arrival direction`.
ARRIVAL = 15
EXPANDED = 16
PARENT_SHIFT = 5


class Search(Struct):
    costs: Floats  # From the start. Infinite except at `visited`, so a reset is never map-sized.
    parents: Ints
    visited: Ints
    visited_count: int
    frontier: Frontier
    estimate: Estimate
    goal: int
    jumps: bool  # Else it takes plain steps everywhere.
    work: int  # Of the latest call, in the scheduler's units.
    # Scratch: the nodes of a batch, its steps that gain, and the nodes that it has yet to enqueue.
    batch: Ints
    steps: Ints  # Packed like `parents`.
    lowered: Ints
    lowered_count: int


@inline
def _offer(search: Search, node: int, cost: float, parent: int, way: int) -> None:
    """Record a way to a node, if it is the cheapest yet."""
    if cost < search.costs[node] * CHEAPER:
        search.visited[search.visited_count] = node  # A branch here would be a coin toss.
        search.visited_count += search.costs[node] == math.inf
        search.costs[node] = cost
        search.parents[node] = parent << PARENT_SHIFT | way
        search.lowered[search.lowered_count] = node
        search.lowered_count += 1


@helper
def _enqueue_lowered(graph: Graph, search: Search) -> None:
    count, bounds = search.lowered_count, search.estimate.bounds
    estimate_costs(graph, search.estimate, search.lowered, count if search.goal else 0)
    for index in range(count):
        node = search.lowered[index]
        ahead = bounds[index] * TOWARD_GOAL if search.goal else 0.0
        add(search.frontier, search.costs[node] + ahead, node)
    search.work += 2 * count
    search.lowered_count = 0


@inline
def _cost_of(graph: Graph, node: int) -> float:
    return graph.costmap.cheapest if graph.costmap.uniform else graph.costs[node]


@inline
def _jump_straight(
    graph: Graph, search: Search, node: int, direction: int, cost: float, parent: int
) -> None:
    steps = int(graph.jumps[node, direction >> 1])
    step = step_of(graph, direction)
    to_goal = search.goal - node if step > 0 else node - search.goal
    if 0 < to_goal <= abs(steps * step) and to_goal % abs(step) == 0:
        steps = to_goal // abs(step)
    if steps > 0:  # Every node entered costs the same, or the jump would have stopped sooner.
        node += steps * step
        _offer(search, node, cost + steps * _cost_of(graph, node), parent, direction)


@inline
def _jump_diagonally(graph: Graph, search: Search, parent: int, direction: int) -> None:
    """Walk a diagonal, jumping straight out from each node of it."""
    node, cost, step = parent, search.costs[parent], step_of(graph, direction)
    for steps in range(1, MAX_DIAGONAL + 1):
        node += step
        cost += ROOT_TWO * _cost_of(graph, node)
        marks = graph.marks[node]
        search.work += 2
        if marks & SPECIAL or node == search.goal or steps == MAX_DIAGONAL:
            _offer(search, node, cost, parent, direction)
            return
        _jump_straight(graph, search, node, direction - 1, cost, parent)
        _jump_straight(graph, search, node, direction + 1 & 7, cost, parent)
        if not marks >> direction & 1:
            return


@inline
def _list_steps(graph: Graph, search: Search, node: int, moves: int, count: int) -> int:
    """Add to `steps` the plain A* steps that gain. Each is a coin toss, so there is no branch."""
    cost = search.costs[node]
    while moves:
        direction = trailing_zeros(moves)
        moves &= moves - 1
        ahead = node + step_of(graph, direction)
        total = cost + STEP_LENGTH[direction] * graph.costs[ahead]
        search.steps[count] = node << PARENT_SHIFT | direction
        count += total < search.costs[ahead] * CHEAPER
    return count


@inline
def _take_steps(graph: Graph, search: Search, count: int) -> None:
    for index in range(count):
        node, direction = search.steps[index] >> PARENT_SHIFT, search.steps[index] & ARRIVAL
        ahead = node + step_of(graph, direction)
        total = search.costs[node] + STEP_LENGTH[direction] * graph.costs[ahead]
        _offer(search, ahead, total, node, direction)


@inline
def _jump(graph: Graph, search: Search, node: int, moves: int) -> None:
    while moves:
        direction = trailing_zeros(moves)
        moves &= moves - 1
        if direction & 1:
            _jump_diagonally(graph, search, node, direction)
        else:
            _jump_straight(graph, search, node, direction, search.costs[node], node)


@inline
def _cross_links(graph: Graph, search: Search, node: int) -> None:
    links, row = graph.links, first_link(graph, node)
    while row != NO_ROW:
        if links.usable[row]:
            cost = search.costs[node] + links.costs[row]
            _offer(search, links.sources[row ^ 1], cost, node, ANY_DIRECTION)
        if search.lowered_count >= BATCH:  # There is no limit to the links at one node.
            _enqueue_lowered(graph, search)
        row = links.next_rows[row]


@inline
def _expand(graph: Graph, search: Search, count: int) -> None:
    """Offer every move from so many nodes of the batch."""
    steps = 0
    for index in range(count):
        node = search.batch[index]
        marks = graph.marks[node]
        moves = onward_moves(marks, search.parents[node] & ARRIVAL)
        if marks & SPECIAL or not search.jumps:
            steps = _list_steps(graph, search, node, moves, steps)
        else:
            _jump(graph, search, node, moves)
        _cross_links(graph, search, node)
    _take_steps(graph, search, steps)
    _enqueue_lowered(graph, search)
    search.work += 2 * count


@inline
def _add_to_batch(search: Search, node: int, count: int, may_gain: bool) -> int:
    """Gives the batch's new size. An entry whose node has been expanded since is dropped."""
    bits, search.batch[count] = search.parents[node], node
    search.parents[node] = bits | EXPANDED * may_gain
    return count + (may_gain & (not bits & EXPANDED))


@inline
def _take_unsorted(search: Search) -> int:
    """Fill the batch with nodes whose keys are within a bucket of the least. Gives how many."""
    frontier, best, count = search.frontier, search.costs[search.goal], 0
    while count == 0 and seek_bucket(frontier) and frontier.floor < best:
        while frontier.heads[frontier.bucket] and count < BATCH:
            entry = take_from_bucket(frontier)
            count = _add_to_batch(search, frontier.nodes[entry], count, frontier.keys[entry] < best)
    return count


@helper
def _begin(graph: Graph, search: Search, start: int, goal: int) -> None:
    for index in range(search.visited_count):
        search.costs[search.visited[index]] = math.inf
    search.visited_count = 0
    search.goal, step_cost = goal, graph.costmap.cheapest
    # A flood has to visit every node. Among many links, jumps only fill the open list with them.
    search.jumps = goal != 0 and graph.links.usable_count * NODES_PER_LINK < len(graph.marks)
    if goal:
        aim_estimate(graph, search.estimate, start, goal)
        step_cost = usual_step_cost(graph, search.estimate, start, goal)
    clear_frontier(search.frontier, step_cost / BUCKETS_PER_STEP)
    _offer(search, start, 0.0, 0, ANY_DIRECTION)
    _enqueue_lowered(graph, search)


@kernel
def advance_search(
    graph: Graph, search: Search, start: int, goal: int, limit: float, budget: int
) -> int:
    """Do about `budget` of work. A `start` of 0 resumes.

    A `goal` of 0 floods: it finds the cost of every node that is within `limit`.
    """
    search.work, frontier = 0, search.frontier
    if start:
        _begin(graph, search, start, goal)
    for slot in range(search.estimate.landmark_count):
        if search.estimate.landmarks[slot] >= len(graph.landmarks):
            search.estimate.landmark_count = 0  # The graph was built afresh during a pause.
    heap, room = frontier.heap, MOST_LOWERED + graph.links.usable_count
    # Over costs or many links, keys seldom tie. A node now and then expanded twice costs less than
    # sorting all of them.
    may_skip_sorting = search.goal != 0 and not (graph.costmap.uniform and search.jumps)
    while search.work < budget:
        if not has_room(frontier, room):
            return OUT_OF_ROOM
        count = _take_unsorted(search) if may_skip_sorting else 0
        if not count:
            bring_up_least(frontier, search.parents, EXPANDED)
            if least_key(heap) > limit or least_key(heap) >= search.costs[search.goal]:
                return DONE
            count = _add_to_batch(search, pop(heap), 0, True)
        _expand(graph, search, count)
    return OUT_OF_BUDGET
