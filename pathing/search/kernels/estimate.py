"""A lower bound on the cost from a node to one goal: the best of octile distance and landmarks."""

import math

from ...grid.kernels.costmap import NEVER
from ...grid.kernels.graph import NARROW, ROOT_TWO, Graph, cell_of
from ...jit import Floats, FloatTable, Ints, Struct, helper, inline

ACTIVE_LANDMARKS = 4  # A search uses only its best. With eight, it visits only 4% fewer nodes.
# A landmark's rounding errors grow with its distance. Past this many times the bound that it gives,
# they could outweigh whole steps of the path.
FARTHEST_LANDMARK = 1e4
MAX_GATES = 32
MOST_GATED_LINKS = 128  # Choosing gates among more would take longer than the search.


ActiveLandmark = tuple[Floats, float, float]  # Its distances, `at_goal`, and 1 or -1 if outward.


class Estimate(Struct):
    goal_column: int
    goal_row: int
    straight_cost: float  # The least that a step can cost.
    diagonal_extra: float  # What a diagonal one adds to that.
    landmarks: Ints
    landmark_count: int
    at_goal: Floats  # Each active landmark's distance at the goal.
    two_way: bool  # Whether every move costs the same both ways, so that bounds hold both ways.
    bounds: Floats  # The answer, for each node that was asked about.
    # Gates are link entrances from which the goal may be nearer than it is on foot.
    # A row is a gate's column, row, and the least cost from there; the cheapest come first.
    gates: FloatTable
    gate_count: int
    other_gates: float  # The least cost from any gate that there was no room for.
    # Scratch: the usable links, and the least cost from each one's entrance; -1 once a gate.
    link_rows: Ints
    link_bounds: Floats


@inline
def _on_foot(estimate: Estimate, columns: float, rows: float) -> float:
    columns, rows = abs(columns), abs(rows)
    longer, shorter = (columns, rows) if columns > rows else (rows, columns)
    return longer * estimate.straight_cost + shorter * estimate.diagonal_extra


@inline
def _without_walls(graph: Graph, estimate: Estimate, node: int) -> float:
    column, row = cell_of(graph, node)
    bound = _on_foot(estimate, column - estimate.goal_column, row - estimate.goal_row)
    if estimate.gate_count:
        bound = min(bound, estimate.other_gates)
        for gate in range(estimate.gate_count):
            gates = estimate.gates
            if gates[gate, 2] >= bound:
                break
            walk = _on_foot(estimate, column - gates[gate, 0], row - gates[gate, 1])
            bound = min(bound, walk + gates[gate, 2])
    return bound


@inline
def _active(graph: Graph, estimate: Estimate, slot: int) -> ActiveLandmark:
    """Spare slots repeat the last landmark. With none at all, the bound is 0."""
    slot = min(slot, estimate.landmark_count - 1)
    if slot < 0:
        return graph.costs, 0.0, 0.0
    landmark = graph.landmarks[estimate.landmarks[slot]]
    return landmark.distances, estimate.at_goal[slot], 1.0 - 2.0 * landmark.outward


@inline
def _raised(bound: float, estimate: Estimate, landmark: ActiveLandmark, node: int) -> float:
    distances, at_goal, sign = landmark
    other = (distances[node] - at_goal) * sign
    other = abs(other) if estimate.two_way else other
    return other if other > bound else bound


@helper
def estimate_costs(graph: Graph, estimate: Estimate, nodes: Ints, count: int) -> None:
    """Fill `bounds` for so many nodes. The landmarks are looked up once for all of them."""
    first, second = _active(graph, estimate, 0), _active(graph, estimate, 1)
    third, fourth = _active(graph, estimate, 2), _active(graph, estimate, 3)
    for index in range(count):
        node = nodes[index]
        bound = _raised(_without_walls(graph, estimate, node), estimate, first, node)
        bound = _raised(bound, estimate, second, node)
        bound = _raised(bound, estimate, third, node)
        estimate.bounds[index] = _raised(bound, estimate, fourth, node)


@helper
def _walk_between(graph: Graph, estimate: Estimate, a: int, b: int) -> float:
    a_cell, b_cell = cell_of(graph, a), cell_of(graph, b)
    return _on_foot(estimate, a_cell[0] - b_cell[0], a_cell[1] - b_cell[1])


@inline
def _choose_gates(graph: Graph, estimate: Estimate, goal: int) -> None:
    """Dijkstra over the links alone, back from the goal, as if there were no walls."""
    links, rows, bounds, count = graph.links, estimate.link_rows, estimate.link_bounds, 0
    for row in range(links.row_count):
        rows[count], bounds[count] = row, math.inf
        count += links.usable[row]
    place, rest = goal, 0.0
    while True:
        best, least = -1, math.inf
        for link in range(count):
            source, target = links.sources[rows[link]], links.sources[rows[link] ^ 1]
            via = rest + links.costs[rows[link]] + _walk_between(graph, estimate, target, place)
            if via < bounds[link] and via < _walk_between(graph, estimate, source, goal):
                bounds[link] = via
            if 0 <= bounds[link] < least:
                best, least = link, bounds[link]
        if best < 0 or estimate.gate_count == MAX_GATES:
            estimate.other_gates = least
            return
        place, rest, bounds[best] = links.sources[rows[best]], least, -1.0
        gate = estimate.gates[estimate.gate_count]
        gate[0], gate[1] = cell_of(graph, place)
        gate[2] = rest
        estimate.gate_count += 1


@inline
def _choose_landmarks(graph: Graph, estimate: Estimate, start: int, goal: int) -> None:
    """Take those that give the highest bounds at the start."""
    taken, least_cost = 0, _walk_between(graph, estimate, start, goal)
    for slot in range(ACTIVE_LANDMARKS):
        best, highest = -1, -math.inf
        for index in range(len(graph.landmarks)):
            landmark = graph.landmarks[index]
            if landmark.ready and not taken >> index & 1:
                at_goal = landmark.distances[goal]
                active = landmark.distances, at_goal, 1.0 - 2.0 * landmark.outward
                bound = _raised(-math.inf, estimate, active, start)
                if bound > highest and at_goal < FARTHEST_LANDMARK * max(bound, least_cost):
                    best, highest = index, bound
        if best < 0:
            return
        taken |= 1 << best
        estimate.landmarks[slot] = best
        estimate.at_goal[slot] = graph.landmarks[best].distances[goal]
        estimate.landmark_count += 1


@helper
def aim_estimate(graph: Graph, estimate: Estimate, start: int, goal: int) -> None:
    costmap, links = graph.costmap, graph.links
    estimate.goal_column, estimate.goal_row = cell_of(graph, goal)
    estimate.two_way = costmap.uniform and not links.one_way_count
    estimate.gate_count = estimate.landmark_count = 0
    by_gates = links.usable_count <= MOST_GATED_LINKS
    rate = costmap.cheapest if by_gates else min(costmap.cheapest, links.least_rate)
    by_axes = by_gates and graph.diagonals == NEVER and graph.radius <= NARROW
    estimate.straight_cost, estimate.diagonal_extra = rate, rate * (1 if by_axes else ROOT_TWO - 1)
    if by_gates and links.usable_count:
        _choose_gates(graph, estimate, goal)
    _choose_landmarks(graph, estimate, start, goal)


@inline
def usual_step_cost(graph: Graph, estimate: Estimate, start: int, goal: int) -> float:
    """A guess, from the estimate at the start. In a maze that is high, so the ends cap it."""
    (x, y), cheapest = cell_of(graph, start), graph.costmap.cheapest
    steps = max(abs(x - estimate.goal_column), abs(y - estimate.goal_row), 1)
    bound = _without_walls(graph, estimate, start)
    bound = _raised(bound, estimate, _active(graph, estimate, 0), start)
    guess = min(bound / steps, graph.costs[start] + graph.costs[goal])
    return cheapest if graph.costmap.uniform else max(guess, cheapest)
