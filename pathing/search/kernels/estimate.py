"""A lower bound on the cost from a node to one goal: the best of octile distance and landmarks."""

import math

from ...grid.kernels.costmap import NEVER
from ...grid.kernels.graph import ROOT_TWO, Graph, cell_of
from ...jit import Floats, FloatTable, Ints, Struct, helper, inline

ACTIVE_LANDMARKS = 4  # Each costs a cache miss per node, so a search uses only its best.
MAX_GATES = 32


class Estimate(Struct):
    goal_column: int
    goal_row: int
    straight_cost: float  # The least that a step can cost.
    diagonal_extra: float  # What a diagonal one adds to that.
    landmarks: Ints
    landmark_count: int
    at_goal: Floats  # Each active landmark's distance at the goal.
    backward: float  # -1 when every move costs the same both ways, so that bounds do too; else 0.
    # Gates are link entrances from which the goal may be nearer than it is on foot.
    # A row is a gate's column, row, and the least cost from there; the cheapest come first.
    gates: FloatTable
    gate_count: int
    other_gates: float  # The least cost from any gate that there was no room for.
    link_bounds: Floats  # Scratch: the least cost from each link's entrance; -1 once a gate.


@inline
def _on_foot(estimate: Estimate, columns: float, rows: float) -> float:
    columns, rows = abs(columns), abs(rows)
    longer, shorter = (columns, rows) if columns > rows else (rows, columns)
    return longer * estimate.straight_cost + shorter * estimate.diagonal_extra


@inline
def _landmark_bound(estimate: Estimate, at_node: float, at_goal: float) -> float:
    ahead = at_node - at_goal
    behind = ahead * estimate.backward
    return behind if behind > ahead else ahead


@inline
def cost_to_goal(graph: Graph, estimate: Estimate, node: int, column: int, row: int) -> float:
    bound = _on_foot(estimate, column - estimate.goal_column, row - estimate.goal_row)
    if estimate.gate_count:
        bound = min(bound, estimate.other_gates)
        for gate in range(estimate.gate_count):
            gates = estimate.gates
            if gates[gate, 2] >= bound:
                break
            walk = _on_foot(estimate, column - gates[gate, 0], row - gates[gate, 1])
            bound = min(bound, walk + gates[gate, 2])
    for slot in range(estimate.landmark_count):
        at_node = graph.landmarks[estimate.landmarks[slot], node]
        other = _landmark_bound(estimate, at_node, estimate.at_goal[slot])
        bound = other if other > bound else bound
    return bound


@helper
def _walk_between(graph: Graph, estimate: Estimate, a: int, b: int) -> float:
    a_cell, b_cell = cell_of(graph, a), cell_of(graph, b)
    return _on_foot(estimate, a_cell[0] - b_cell[0], a_cell[1] - b_cell[1])


@helper
def _choose_gates(graph: Graph, estimate: Estimate, goal: int) -> None:
    """Dijkstra over the links alone, back from the goal, as if there were no walls."""
    links, bounds = graph.links, estimate.link_bounds
    for link in range(len(links.sources)):
        bounds[link] = math.inf
    estimate.gate_count = 0
    place, rest = goal, 0.0
    while True:
        best, least = -1, math.inf
        for link in range(len(links.sources)):
            via = rest + links.costs[link]
            via += _walk_between(graph, estimate, links.targets[link], place)
            if via < bounds[link] and via < _walk_between(
                graph, estimate, links.sources[link], goal
            ):
                bounds[link] = via
            if 0 <= bounds[link] < least:
                best, least = link, bounds[link]
        if best < 0 or estimate.gate_count == MAX_GATES:
            estimate.other_gates = least
            return
        place, rest, bounds[best] = links.sources[best], least, -1.0
        gate = estimate.gates[estimate.gate_count]
        gate[0], gate[1] = cell_of(graph, place)
        gate[2] = rest
        estimate.gate_count += 1


@helper
def _choose_landmarks(graph: Graph, estimate: Estimate, start: int, goal: int) -> None:
    """Take those that give the highest bounds at the start."""
    taken = estimate.landmark_count = 0
    for slot in range(ACTIVE_LANDMARKS if estimate.backward else 2):
        best, highest = -1, -math.inf
        for landmark in range(len(graph.landmark_ready)):
            usable = graph.landmark_ready[landmark] and not taken >> landmark & 1
            at_goal = graph.landmarks[landmark, goal] if usable else math.inf
            if at_goal < math.inf:
                bound = _landmark_bound(estimate, graph.landmarks[landmark, start], at_goal)
                if bound > highest:
                    best, highest = landmark, bound
        if best < 0:
            return
        taken |= 1 << best
        estimate.landmarks[slot], estimate.at_goal[slot] = best, graph.landmarks[best, goal]
        estimate.landmark_count += 1


@helper
def aim_estimate(graph: Graph, estimate: Estimate, start: int, goal: int) -> None:
    costmap = graph.costmap
    estimate.goal_column, estimate.goal_row = cell_of(graph, goal)
    estimate.straight_cost = costmap.cheapest
    estimate.diagonal_extra = costmap.cheapest * (1 if graph.diagonals == NEVER else ROOT_TWO - 1)
    estimate.backward = -1.0 if costmap.uniform and graph.links.two_way else 0.0
    _choose_gates(graph, estimate, goal)
    _choose_landmarks(graph, estimate, start, goal)
