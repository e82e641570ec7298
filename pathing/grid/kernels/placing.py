"""Puts a body on the graph: from a point to the node that it walks to first or last.

Node 0 is padding, so it stands for "none".
"""

import math

from ...jit import helper, inline, kernel
from .costmap import HAIR, cell_index, onto_ground, push_clear, to_cells, to_world
from .gaps import count_legs
from .geometry import Point, clamp, distance
from .graph import NARROW, OPEN, Graph, grown, place_of
from .regions import TILE, box_of_tile, region_leads_to, region_of, region_of_piece

SIGHT = 2.5  # Cells. A wide body looks this far for a node, from where it fits.
CORNER = 1.5  # Radii that it may be moved to fit. Out of a room's corner is 1.41.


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
                if distance(point, place) < reach and count_legs(
                    graph.costmap, point, place, radius
                ):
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
    if fits and distance(point, place) <= radius * CORNER:
        node = _node_in_sight(graph, place, radius, SIGHT)
        if node:
            return node, place
    node = _node_in_sight(graph, point, HAIR, radius)
    return node, place_of(graph, node)


@inline
def _nearest_in_square(graph: Graph, node: int, point: Point, extent: float) -> Point:
    x, y = place_of(graph, node)
    return clamp(point[0], x - extent, x + extent), clamp(point[1], y - extent, y + extent)


@inline
def _counts(graph: Graph, start_region: int, number: int, tile: int) -> bool:
    return not start_region or region_leads_to(
        graph, start_region, region_of_piece(graph, number, tile)
    )


@inline
def _nearest_in_tile(
    graph: Graph, tile: int, point: Point, start: int, extent: float, best: tuple[int, float]
) -> tuple[int, float]:
    """The better of `best`, a node and its distance, and those of a tile."""
    left, bottom, right, top = box_of_tile(graph, tile)
    if (
        distance(
            point, (clamp(point[0], left - 1, right + 1), clamp(point[1], bottom - 1, top + 1))
        )
        > best[1]
    ):
        return best
    region, origin = region_of(graph, start), place_of(graph, start) if start else point
    for number in range(graph.regions.piece_counts[tile], 0, -1):
        if _counts(graph, region, number, tile):
            break
    else:
        return best
    graph.work += TILE * TILE // 2
    for row in range(bottom, top):
        for node in range(row * graph.width + left, row * graph.width + right):
            if graph.regions.pieces[node]:
                gap = distance(point, _nearest_in_square(graph, node, point, extent))
                if gap < best[1] and _counts(graph, region, graph.regions.pieces[node], tile):
                    gap += 1e-10 * distance(origin, place_of(graph, node))
                    best = (node, gap) if gap < best[1] else best
    return best


@helper
def nearest_node(graph: Graph, point: Point, start: int, extent: float) -> int:
    """The node nearest any point, counting each as a square of half-width `extent`.

    With a `start`, only nodes that it leads to count, and ties go to the one nearer it.
    """
    columns = graph.regions.tile_columns
    rows = graph.regions.tile_count // columns
    inside = (clamp(point[0], 1, graph.width - 2), clamp(point[1], 1, graph.costmap.height - 2))
    column, row = int(inside[0]) // TILE, int(inside[1]) // TILE
    outside, best = distance(point, inside), (0, math.inf)
    for ring in range(max(columns, rows)):  # Of tiles.
        if outside**2 + max((ring - 1) * TILE - 2, 0) ** 2 > best[1] ** 2:
            break
        graph.work += 4 * ring
        for y in range(max(row - ring, 0), min(row + ring + 1, rows)):
            stride = 1 if abs(y - row) == ring else 2 * ring
            for x in range(column - ring, column + ring + 1, stride):
                if 0 <= x < columns:
                    best = _nearest_in_tile(graph, y * columns + x, point, start, extent, best)
    return best[0]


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
