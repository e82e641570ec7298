"""The path search: a resumable A* that jumps over nodes where no cheapest path needs to turn.

This is jump point search (Harabor and Grastien) on precomputed straight jumps. Changes of cost,
links and other diagonal rules mark nodes as `SPECIAL`, where it falls back to plain A* steps.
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
from .estimate import Estimate, aim_estimate, cost_to_goal, usual_step_cost
from .frontier import Frontier, add, bring_up_least, clear_frontier, has_room, take_unsorted
from .heap import DONE, OUT_OF_BUDGET, OUT_OF_ROOM, pop

BUCKETS_PER_STEP = 16  # A bucket of the open list spans this fraction of a usual step.
MAX_DIAGONAL = 12  # Steps scanned at once, so that a short path costs little on a vast plain.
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


@inline
def _reach(graph: Graph, search: Search, node: int, cost: float, parent_bits: int) -> None:
    """Record a cheaper way to a node."""
    search.visited[search.visited_count] = node  # A branch here would be a coin toss.
    search.visited_count += search.costs[node] == math.inf
    search.costs[node] = cost
    search.parents[node] = parent_bits
    search.work += 2
    if search.goal:
        cost += cost_to_goal(graph, search.estimate, node) * TOWARD_GOAL
    add(search.frontier, cost, node)


@inline
def _offer(graph: Graph, search: Search, node: int, cost: float, parent: int, way: int) -> None:
    if cost < search.costs[node] * CHEAPER:
        _reach(graph, search, node, cost, parent << PARENT_SHIFT | way)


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
        _offer(graph, search, node, cost + steps * _cost_of(graph, node), parent, direction)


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
            _offer(graph, search, node, cost, parent, direction)
            return
        _jump_straight(graph, search, node, direction - 1, cost, parent)
        _jump_straight(graph, search, node, direction + 1 & 7, cost, parent)
        if not marks >> direction & 1:
            return


@inline
def _step(graph: Graph, search: Search, node: int, moves: int) -> None:
    """Plain A* steps. Which ones gain is a coin toss, so that is found without a branch each."""
    cost, gains = search.costs[node], 0
    for direction in range(8):
        ahead = node + step_of(graph, direction)
        total = cost + STEP_LENGTH[direction] * graph.costs[ahead]
        gains |= (total < search.costs[ahead] * CHEAPER) << direction
    moves &= gains
    while moves:
        direction = trailing_zeros(moves)
        moves &= moves - 1
        ahead = node + step_of(graph, direction)
        total = cost + STEP_LENGTH[direction] * graph.costs[ahead]
        _reach(graph, search, ahead, total, node << PARENT_SHIFT | direction)


@inline
def _expand(graph: Graph, search: Search, node: int) -> None:
    cost, marks = search.costs[node], graph.marks[node]
    moves = onward_moves(marks, search.parents[node] & ARRIVAL)
    if marks & SPECIAL or not search.jumps:
        _step(graph, search, node, moves)
        moves = 0
    while moves:
        direction = trailing_zeros(moves)
        moves &= moves - 1
        if direction & 1:
            _jump_diagonally(graph, search, node, direction)
        else:
            _jump_straight(graph, search, node, direction, cost, node)
    links, row = graph.links, first_link(graph, node)
    while row != NO_ROW:
        if links.usable[row]:
            _offer(
                graph, search, links.sources[row ^ 1], cost + links.costs[row], node, ANY_DIRECTION
            )
        row = links.next_rows[row]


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
    _reach(graph, search, start, 0.0, ANY_DIRECTION)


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
    heap, room = frontier.heap, 8 * MAX_DIAGONAL + 4 + graph.links.usable_count
    # Over costs or many links, keys seldom tie. Until the goal is met, a node now and then expanded
    # twice costs less than sorting all of them.
    may_skip_sorting = search.goal != 0 and not (graph.costmap.uniform and search.jumps)
    while search.work < budget:
        if not has_room(frontier, room):
            return OUT_OF_ROOM
        node = (
            take_unsorted(frontier)
            if may_skip_sorting and search.costs[search.goal] == math.inf
            else 0
        )
        if not node:
            bring_up_least(frontier, search.parents, EXPANDED)
            if heap.size == 0 or heap.keys[1] > limit:
                return DONE
            node = pop(heap)
            if node == search.goal:
                return DONE
        if not search.parents[node] & EXPANDED:
            search.parents[node] |= EXPANDED
            _expand(graph, search, node)
            search.work += 2
    return OUT_OF_BUDGET
