"""Puts a body on the graph: from a point to the node that it walks to first or last.

Node 0 is padding, so it stands for "none".
"""

import math

from ...jit import helper, kernel
from .costmap import HAIR, cell_index, is_clear, onto_ground, push_clear, to_cells, to_world
from .geometry import Point, clamp, distance
from .graph import NARROW, OPEN, Graph, grown, place_of
from .regions import mark_reachable, region_of


@helper
def _node_in_sight(graph: Graph, point: Point, radius: float, reach: float) -> int:
    """The nearest open node within `reach` that a body can go straight to."""
    column, row = int(point[0]), int(point[1])
    left, bottom, right, top = grown(graph, (column, row, column + 1, row + 1), int(reach) + 1)
    nearest = 0
    for row in range(bottom, top):
        for node in range(row * graph.width + left, row * graph.width + right):
            if graph.marks[node] & OPEN:
                place = place_of(graph, node)
                if distance(point, place) < reach and is_clear(graph.costmap, point, place, radius):
                    nearest, reach = node, distance(point, place)
    return nearest


@helper
def attach(graph: Graph, point: Point, radius: float) -> tuple[int, Point]:
    """The node for a point, and the nearest place where the body fits and covers the point."""
    costmap = graph.costmap
    on_ground, point = onto_ground(costmap, point)
    if not on_ground:
        return 0, point
    fits, place = push_clear(costmap, point, radius)
    if graph.radius <= NARROW:
        node = cell_index(costmap, point)
        return node, place if fits else place_of(graph, node)
    if fits and distance(point, place) <= radius * 1.5:  # Out of a room's corner is 1.41 radii.
        node = _node_in_sight(graph, place, radius, 2.5)
        if node:
            return node, place
    node = _node_in_sight(graph, point, HAIR, radius)
    return node, place_of(graph, node)


@helper
def _nearest_in_square(graph: Graph, node: int, point: Point, extent: float) -> Point:
    x, y = place_of(graph, node)
    return clamp(point[0], x - extent, x + extent), clamp(point[1], y - extent, y + extent)


@helper
def nearest_node(graph: Graph, point: Point, start: int, extent: float) -> int:
    """The node nearest any point, counting each as a square of half-width `extent`.

    With a `start`, only nodes that it leads to count, and ties go to the one nearer it.
    """
    width, height = graph.width, graph.costmap.height
    inside = (clamp(point[0], 1, width - 2), clamp(point[1], 1, height - 2))
    column, row = int(inside[0]), int(inside[1])
    outside = distance(point, inside)
    origin = place_of(graph, start) if start else inside
    if start:
        mark_reachable(graph, start, True)
    nearest, least = 0, math.inf
    for ring in range(max(width, height)):
        if outside**2 + max(ring - 1.5, 0) ** 2 > least**2:
            break
        for y in range(max(row - ring, 1), min(row + ring + 1, height - 1)):
            for x in range(
                column - ring, column + ring + 1, 1 if abs(y - row) == ring else 2 * ring
            ):
                node = y * width + x
                if not (0 < x < width - 1 and graph.marks[node] & OPEN):
                    continue
                if start and not graph.label_reached[region_of(graph, node)]:
                    continue
                gap = distance(point, _nearest_in_square(graph, node, point, extent))
                gap += 1e-10 * distance(origin, place_of(graph, node))
                if gap < least:
                    nearest, least = node, gap
    if start:
        mark_reachable(graph, start, False)
    return nearest


@helper
def nearest_fit(graph: Graph, point: Point, radius: float) -> tuple[bool, Point]:
    """The nearest place to any point where a body fits. False if there is none."""
    node, place = attach(graph, point, radius)
    if node:
        return True, place
    extent = 0.5 - HAIR if graph.radius <= NARROW else 0.0
    node = nearest_node(graph, point, 0, extent)
    if node == 0:
        return False, point
    return True, attach(graph, _nearest_in_square(graph, node, point, extent), radius)[1]


@kernel
def locate(graph: Graph, point: Point, radius: float) -> tuple[int, Point]:
    """`attach` for a world point and radius. The place stays in cells."""
    costmap = graph.costmap
    return attach(graph, to_cells(costmap, point), max(radius / costmap.cell_size, HAIR))


@kernel
def find_footing(graph: Graph, point: Point, radius: float) -> tuple[bool, Point]:
    """`nearest_fit` in world units."""
    costmap = graph.costmap
    radius = max(radius / costmap.cell_size, HAIR)
    found, place = nearest_fit(graph, to_cells(costmap, point), radius)
    return found, to_world(costmap, place)
