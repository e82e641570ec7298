"""Picks places on a graph: the end of a stroll, a building's edge, a formation's places."""

import math

from ...jit import Flags, Floats, Ints, Vectors, helper, inline, kernel
from .costmap import Box, is_clear, to_cells, to_world
from .geometry import Point, distance, nearest_in_cell
from .graph import OPEN, STEP_LENGTH, Graph, grown, place_of, step_of
from .placing import attach
from .vectors import dot, norm

# Headings are in eighths of a turn, like directions.
STROLL_WOBBLE = 1.02  # How far either way each step may stray, so that a stroll finds doors.
SHARP_TURN = 2.13  # A step this far off the heading means that a wall has turned the stroll.
STEP_WORK = 2  # In the scheduler's units.


@inline
def _next_random(state: int) -> int:
    """A linear congruential generator of 31 bits."""
    return (state * 1103515245 + 12345) & 0x7FFFFFFF


@inline
def _turn(heading: float, direction: int) -> float:
    turn = abs(direction - heading)
    return min(turn, abs(8 - turn))


@inline
def _best_step(
    graph: Graph, node: int, last: int, heading: float, home: Point, reach: float
) -> int:
    """The way nearest a heading that stays within reach of home. It turns back only if it must."""
    best, least = -1, math.inf
    for direction in range(8):
        turn = _turn(heading, direction) + 8 * (last >= 0 and 3 <= direction - last & 7 <= 5)
        if turn < least and graph.marks[node] >> direction & 1:
            ahead = node + step_of(graph, direction)
            if reach == math.inf or distance(place_of(graph, ahead), home) <= reach:
                best, least = direction, turn
    return best


@kernel
def stroll(
    graph: Graph, start: Point, radius: float, budget: float, home: Point, reach: float, seed: int
) -> tuple[bool, Point]:
    """Where a random walk of at most that length ends, in time that grows only with its length.

    With a finite `reach`, the straight way there stays that near `home`. All is in world units.
    """
    costmap, size = graph.costmap, graph.costmap.cell_size
    node, start = attach(graph, to_cells(costmap, start), radius / size)
    home, state, end, last = to_cells(costmap, home), _next_random(seed), node, -1
    heading, budget = (
        (state >> 8) / 2**20,
        budget / size - distance(start, place_of(graph, node)),
    )
    for steps in range(graph.width + costmap.height if node else 0):
        state = _next_random(state)
        wobble = ((state >> 8) / 2**22 - 1) * STROLL_WOBBLE
        direction = _best_step(graph, node, last, heading + wobble, home, reach / size)
        if direction < 0:
            break
        node, last = node + step_of(graph, direction), direction
        budget -= STEP_LENGTH[direction]
        if budget < 0:
            break
        if _turn(heading, direction) > SHARP_TURN:
            heading = float(direction)
        graph.work += STEP_WORK if reach == math.inf else STEP_WORK + 1 + steps // 4
        if reach == math.inf or is_clear(costmap, start, place_of(graph, node), radius / size):
            end = node
    return end != 0, to_world(costmap, place_of(graph, end))


@helper
def _nearest_solid(graph: Graph, box: Box, point: Point) -> Point:
    nearest, reach = (math.inf, math.inf), int(graph.radius) + 1
    for row in range(max(box[1], int(point[1]) - reach), min(box[3], int(point[1]) + reach + 1)):
        for column in range(
            max(box[0], int(point[0]) - reach), min(box[2], int(point[0]) + reach + 1)
        ):
            wall = nearest_in_cell(point, column, row)
            if graph.costmap.blocked[row * graph.width + column] and distance(
                point, wall
            ) < distance(point, nearest):
                nearest = wall
    return nearest


@kernel
def list_edge(graph: Graph, box: Box, radius: float, nodes: Ints, places: Vectors) -> int:
    """The nodes beside the blocked cells of a box, each with the world place that touches them."""
    beside, count = math.ceil(2 * graph.radius) / 2 + 0.01, 0
    left, bottom, right, top = grown(graph, box, int(beside) + 2)
    radius /= graph.costmap.cell_size
    for row in range(bottom, top):
        for node in range(row * graph.width + left, row * graph.width + right):
            if graph.marks[node] & OPEN and count < len(nodes):
                place = place_of(graph, node)
                wall = _nearest_solid(graph, grown(graph, box, 0), place)
                if distance(place, wall) <= max(beside, 0.51):
                    share = min(radius / distance(place, wall), 1.0)
                    touching = (
                        wall[0] + (place[0] - wall[0]) * share,
                        wall[1] + (place[1] - wall[1]) * share,
                    )
                    x, y = to_world(
                        graph.costmap,
                        touching if is_clear(graph.costmap, place, touching, radius) else place,
                    )
                    nodes[count], places[count] = node, complex(x, y)
                    count += 1
    return count


@kernel
def relocate(places: Vectors, radii: Floats, fits: Flags, spots: Vectors, tolls: Floats) -> bool:
    """Move each place that does not fit to the free spot with the least distance plus toll.

    False if the spots ran out. `fits` and `tolls` are changed.
    """
    widest = 0.0
    for index in range(len(places)):
        widest = max(widest, radii[index] * (not fits[index]))
    for turn in range(2 * len(places)):  # First those that fit take their ground, then the rest.
        index = turn % len(places)
        if fits[index] != (turn < len(places)):
            continue
        if not fits[index]:
            best, least = -1, math.inf
            for spot in range(len(spots)):
                cost = tolls[spot] + norm(spots[spot] - places[index])
                best, least = (spot, cost) if cost < least else (best, least)
            if best < 0:
                return False
            places[index] = spots[best]
        for spot in range(len(spots)):
            offset = spots[spot] - places[index]
            tolls[spot] = (
                math.inf if dot(offset, offset) < (radii[index] + widest) ** 2 else tolls[spot]
            )
    return True


@kernel
def match_places(starts: Vectors, places: Vectors, passes: int) -> None:
    """Reorder places by swapping pairs, toward the least sum of squared distances.

    That keeps the group's order in every direction, so nobody has to pass or cross another.
    """
    for _ in range(passes):
        swapped = False
        for first in range(len(starts)):
            for second in range(first):
                if dot(starts[first] - starts[second], places[first] - places[second]) < 0:
                    places[first], places[second], swapped = places[second], places[first], True
        if not swapped:
            break
