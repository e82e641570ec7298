"""Moves a body over a costmap, sliding along the walls in its way. Lengths are in world units."""

import math

from ...jit import helper, inline
from .costmap import Costmap, covered, is_clear, is_open, next_cell, push_clear
from .geometry import Point, length_of, nearest_in_cell
from .vectors import dot, in_cells, in_world, norm, scaled

MAX_PIECES = 32  # Of one step. A body that would go farther along a wall is slowed.
PIECE = 0.9  # Of its radius, so that its centre never enters a wall.
MOST_SETBACK = 0.25  # The share of a step that a box may cost where walls meet it on both sides.
CORNER_SKIN = 1e-6  # In cells. Arcade counts a hit box that only touches as colliding, at times.


@inline
def can_walk(costmap: Costmap, start: complex, end: complex, radius: float) -> bool:
    a, b = in_cells(costmap, start), in_cells(costmap, end)
    inside = is_open(costmap, a) and is_open(costmap, b)
    return inside and is_clear(costmap, a, b, radius / costmap.cell_size)


@inline
def is_far_from_walls(costmap: Costmap, centre: complex, reach: float) -> bool:
    """The quick test that most steps pass: no wall is in a square round this point."""
    (x, y), reach = in_cells(costmap, centre), reach / costmap.cell_size
    if not (reach < x < costmap.width - reach and reach < y < costmap.height - reach):
        return False
    left, right, bottom, top = int(x - reach), int(x + reach), int(y - reach), int(y + reach)
    if reach < 0.5:
        blocked, low, high = costmap.blocked, bottom * costmap.width, top * costmap.width
        return not (
            blocked[low + left]
            | blocked[low + right]
            | blocked[high + left]
            | blocked[high + right]
        )
    for row in range(bottom, top + 1):
        last = row * costmap.width + right
        if next_cell(costmap, row * costmap.width + left, last, True) <= last:
            return False
    return True


@helper
def _clear_corners(costmap: Costmap, point: Point, half: complex) -> Point:
    """Push a box straight away from each wall that it overlaps, so that it rounds corners."""
    bottom, top = covered(point[1] - half.imag, point[1] + half.imag, costmap.height)
    left, right = covered(point[0] - half.real, point[0] + half.real, costmap.width)
    for row in range(bottom, top + 1):
        for column in range(left, right + 1):
            if costmap.blocked[row * costmap.width + column]:
                wall = nearest_in_cell(point, column, row)
                x, y = point[0] - wall[0], point[1] - wall[1]
                inside = max(abs(x) / half.real, abs(y) / half.imag)
                if 0 < inside < 1 - CORNER_SKIN and x and y:
                    scale = 1 / inside + CORNER_SKIN / length_of(x, y)
                    point = (wall[0] + x * scale, wall[1] + y * scale)
    return point


@inline
def _square_up(
    costmap: Costmap, place: Point, radius: float, half: complex, step: complex
) -> Point:
    """Move a body until its box fits too, but not back out of a gap that pinches the box."""
    half = scaled(half, 1 / costmap.cell_size)
    squared = _clear_corners(costmap, place, half)
    if squared == place or not is_open(costmap, squared):
        return place
    fits, final = push_clear(costmap, squared, radius / costmap.cell_size)
    setback = dot(in_world(costmap, place) - in_world(costmap, final), step) / dot(step, step)
    # It is pinched if another wall has pushed it back, or if it still overlaps a corner.
    is_pinched = setback > MOST_SETBACK and _clear_corners(costmap, final, half) != squared
    return final if fits and not is_pinched else place


@helper
def slide(costmap: Costmap, start: complex, end: complex, radius: float, half: complex) -> complex:
    """Where a round body ends up. `half` is the size of a box whose corners stay clear too."""
    length, reach = norm(end - start), max(radius, norm(half))
    if length > radius and can_walk(costmap, start, end, reach):
        return end
    pieces = min(math.floor(length / (PIECE * radius)) + 1, MAX_PIECES)
    piece = scaled(end - start, min(1 / pieces, PIECE * radius / (length + 1e-300)))
    for _ in range(pieces):
        point = in_cells(costmap, end if pieces == 1 else start + piece)
        if not is_open(costmap, point):
            break
        fits, place = push_clear(costmap, point, radius / costmap.cell_size)
        if fits and reach > radius:
            place = _square_up(costmap, place, radius, half, piece)
        if not fits:
            break
        start = end if pieces == 1 and place == point else in_world(costmap, place)
    return start
