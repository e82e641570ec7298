"""A path or a range on a board, each in one call: the graph's search, and what goes round it."""

import math

from ...graph.kernels.dijkstra import (
    NO_BUDGET,
    NO_NODE,
    SearchState,
    advance_search,
    estimate,
    forget,
    lower,
    want,
)
from ...jit import Ints, Struct, helper, inline, kernel
from ...search.kernels.heap import DONE
from .lattice import place_of
from .steps import Steps
from .straightening import Trail, straighten
from .surface import cost_of

QUEUE_FULL = -1  # In place of a count. The caller grows the queue, and asks again.
# Of two equally good tiles, one this many steps further from the goal goes first if it is one tile
# nearer the straight line. More than this finds hardly straighter paths, and takes longer.
LINE_PULL = 2.0
# Tiles looked at, for each of the straight line's. A search that needs more has left the line, and
# is a third quicker for not trying to keep to it.
GUIDED_PER_STEP = 6
ROUNDING = 1e-9  # Sums of costs such as 0.1 may pass a range's limit by this share of it.


class Mover(Struct):
    search: SearchState  # Its weights are the `tile_costs` of the steps that it goes over.
    units: Ints  # The nodes that are occupied, and then those that are passable.
    answer: Trail


@inline
def _close(mover: Mover, first: int, end: int) -> None:
    """Take the tiles of some of the units off the board, until `_reopen`."""
    for index in range(first, end):
        mover.search.weights[mover.units[index]] = math.inf


@helper
def _reopen(mover: Mover, steps: Steps, first: int, end: int) -> None:
    for index in range(first, end):
        steps.tile_costs[mover.units[index]] = cost_of(steps.surface, mover.units[index])


@inline
def _begin(mover: Mover, steps: Steps, occupied: int, units: int) -> None:
    forget(mover.search)
    _close(mover, 0, occupied)
    _reopen(mover, steps, occupied, units)


@helper
def _aim(search: SearchState, steps: Steps, start: int, goal: int, cheapest: float) -> None:
    """Set the estimate. No way by a link costs less than its last link and the walk from there."""
    search.toward, search.scale, search.ceiling = goal, cheapest, math.inf
    start_u, start_v = place_of(steps.surface.lattice, start)
    goal_u, goal_v = place_of(steps.surface.lattice, goal)
    length = max(abs(goal_u - start_u), abs(goal_v - start_v), 1)
    ceiling = math.inf
    for link in range(len(steps.link_targets)):
        ceiling = min(ceiling, steps.link_costs[link] + estimate(search, steps.link_targets[link]))
    search.guided_nodes = GUIDED_PER_STEP * length
    search.ceiling, pull = ceiling, LINE_PULL * cheapest / length
    search.across_x, search.across_y = pull * (goal_v - start_v), pull * (start_u - goal_u)


@inline
def _trace(search: SearchState, goal: int, trail: Trail) -> int:
    count, node = 0, goal
    while node != NO_NODE:
        count, node = count + 1, search.parents[node]
    node = goal
    for index in range(count - 1, -1, -1):
        trail.nodes[index], trail.costs[index] = node, search.costs[node]
        node = search.parents[node]
    return count


@kernel
def find_path(
    mover: Mover, steps: Steps, start: int, goal: int, occupied: int, units: int, cheapest: float
) -> int:
    """Write the path's nodes, and give their count: 0 for no way."""
    search, count = mover.search, 0
    _begin(mover, steps, occupied, units)
    _aim(search, steps, start, goal, cheapest)
    want(search, goal)
    steps.tile_costs[goal] = cost_of(steps.surface, goal)
    search.missing, search.limit = 1, math.inf
    if steps.tile_costs[goal] < math.inf or goal == start:
        lower(search, start, 0.0, NO_NODE)
    if advance_search(search, steps.edges, NO_BUDGET) != DONE:
        count = QUEUE_FULL
    elif search.found == goal:
        count = straighten(steps, mover.answer, _trace(search, goal, mover.answer))
    _reopen(mover, steps, 0, occupied)
    return count


@kernel
def find_reach(
    mover: Mover, steps: Steps, start: int, moves: float, occupied: int, units: int
) -> int:
    """Write the nodes where a unit can stop and their costs, and give their count."""
    search, count = mover.search, 0
    _begin(mover, steps, occupied, units)
    search.toward, search.guided_nodes = NO_NODE, 0
    search.missing, search.limit = 0, moves * (1 + ROUNDING)
    lower(search, start, 0.0, NO_NODE)
    if advance_search(search, steps.edges, NO_BUDGET) != DONE:
        count = QUEUE_FULL
    else:
        _close(mover, occupied, units)
        for index in range(search.listed_count):
            node = search.listed[index]
            if node == start or search.weights[node] < math.inf:
                mover.answer.nodes[count] = node
                mover.answer.costs[count] = min(search.costs[node], moves)
                count += 1
    _reopen(mover, steps, 0, units)
    return count
