"""The ground as one kind of agent sees it: walls and costs, and what a round body can do there.

Kernels measure in cells, on a grid padded with one solid cell all round, so that no step needs a
bounds test. Cell `(column, row)` covers `[column, column + 1)` by `[row, row + 1)`, and its index
is `row * width + column`.
"""

import numpy as np

from ...jit import Flags, Floats, Struct, Words, helper, inline, kernel, trailing_zeros
from .geometry import (
    Point,
    clamp,
    distance,
    length_of,
    nearest_in_cell,
    nearest_on_segment,
    run_per_rise,
    span_between,
)

# The diagonal rules, in the order of their names in `checks`.
CLEAR, ONE_SIDE, ALWAYS, NEVER = range(4)

HAIR = 2e-6  # The radius that stands in for zero, so that waypoints lie inside open cells.
SLACK = 1e-7  # A body may be this far inside a wall: exactly touching is not overlapping.

Box = tuple[int, int, int, int]  # Left, bottom, right, top; right and top are exclusive.


class Costmap(Struct):
    width: int
    height: int
    origin_x: float  # The grid's corner in the world, which is (1, 1) here.
    origin_y: float
    cell_size: float
    diagonals: int
    blocked: Flags
    wall_bits: Words  # `blocked` again, a bit per cell, to test 64 cells of a row at once.
    costs: Floats
    cheapest: float
    uniform: bool  # Whether every cell costs `cheapest`.


@inline
def to_cells(costmap: Costmap, point: Point) -> Point:
    size = costmap.cell_size
    return (point[0] - costmap.origin_x) / size + 1, (point[1] - costmap.origin_y) / size + 1


@inline
def to_world(costmap: Costmap, point: Point) -> Point:
    size = costmap.cell_size
    return (point[0] - 1) * size + costmap.origin_x, (point[1] - 1) * size + costmap.origin_y


@inline
def cell_index(costmap: Costmap, point: Point) -> int:
    return int(point[1]) * costmap.width + int(point[0])


@inline
def is_open(costmap: Costmap, point: Point) -> bool:
    inside = 0 < point[0] < costmap.width and 0 < point[1] < costmap.height
    return inside and not costmap.blocked[cell_index(costmap, point)]


@kernel
def pack_walls(costmap: Costmap, box: Box) -> None:
    """Copy a box of `blocked` into `wall_bits`."""
    for row in range(box[1], box[3]):
        for index in range(row * costmap.width + box[0], row * costmap.width + box[2]):
            shift = np.uint64(index & 63)
            others = costmap.wall_bits[index >> 6] & ~(np.uint64(1) << shift)
            costmap.wall_bits[index >> 6] = others | np.uint64(costmap.blocked[index]) << shift


@inline
def next_cell(costmap: Costmap, index: int, last: int, wall: bool) -> int:
    """The first wall, or open cell, from `index` on. Past `last` means that there is none."""
    flip = np.uint64(int(wall) - 1)
    while index <= last:
        bits = (costmap.wall_bits[index >> 6] ^ flip) >> np.uint64(index & 63)
        if bits:
            return index + int(np.int64(trailing_zeros(bits)))
        index = (index | 63) + 1
    return index


@inline
def covered(low: float, high: float, size: int) -> tuple[int, int]:
    """The first and last cell that a range along one axis reaches."""
    return max(int(low), 0), min(int(high), size - 1)


@helper
def _hits_wall(costmap: Costmap, a: Point, b: Point, radius: float, column: int, row: int) -> bool:
    """Whether a body going from `a` to `b` overlaps this wall cell."""
    x, y = b[0] - a[0], b[1] - a[1]
    offset = x * (row + 0.5 - a[1]) - y * (column + 0.5 - a[0])
    depth = (abs(x) + abs(y)) / 2 - abs(offset)  # Positive when the line crosses the cell.
    east = (y > 0) == (offset > 0)  # Which of the cell's corners is nearest the line.
    north = (x < 0) == (offset > 0)
    beside = abs(a[0] + x / 2 - column - 0.5) > (abs(x) + 1) / 2
    above = abs(a[1] + y / 2 - row - 0.5) > (abs(y) + 1) / 2
    if depth > SLACK * (abs(x) + abs(y)) and not beside and not above:
        return True
    corner = (float(column + east), float(row + north))
    reach = radius - SLACK
    grazes = distance(corner, nearest_on_segment(corner, a, b)) < reach
    if radius <= HAIR and costmap.diagonals in (ONE_SIDE, ALWAYS):
        opposite = (corner[0] + east - 0.5, corner[1] + north - 0.5)
        return grazes and costmap.diagonals == ONE_SIDE and not is_open(costmap, opposite)
    return (
        grazes
        or distance(a, nearest_in_cell(a, column, row)) < reach
        or distance(b, nearest_in_cell(b, column, row)) < reach
    )


@helper
def is_clear(costmap: Costmap, a: Point, b: Point, radius: float) -> bool:
    """Whether a body can go straight from `a` to `b`, both on the grid, touching walls at most."""
    reach = radius - SLACK
    slope = run_per_rise(a, b)
    bottom, top = covered(min(a[1], b[1]) - reach, max(a[1], b[1]) + reach, costmap.height)
    for row in range(bottom, top + 1):
        left, right = span_between(a, b, slope, row - reach, row + 1 + reach)
        first, last = covered(left - reach, right + reach, costmap.width)
        base = row * costmap.width
        wall = next_cell(costmap, base + first, base + last, True)
        while wall <= base + last:
            if _hits_wall(costmap, a, b, radius, wall - base, row):
                return False
            wall = next_cell(costmap, wall + 1, base + last, True)
    return True


@helper
def nearest_wall(costmap: Costmap, point: Point, reach: float) -> tuple[float, Point]:
    """The distance to the nearest wall within `reach`, and the point on it; else `reach`."""
    least, nearest = reach, point
    bottom, top = covered(point[1] - reach, point[1] + reach, costmap.height)
    first, last = covered(point[0] - reach, point[0] + reach, costmap.width)
    for row in range(bottom, top + 1):
        base = row * costmap.width
        wall = next_cell(costmap, base + first, base + last, True)
        while wall <= base + last:
            after = min(next_cell(costmap, wall, base + last, False), base + last + 1)
            contact = clamp(point[0], wall - base, after - base), clamp(point[1], row, row + 1)
            gap = distance(point, contact)
            if gap < least:
                least, nearest = gap, contact
            wall = next_cell(costmap, after, base + last, True)
    return least, nearest


@helper
def push_clear(costmap: Costmap, point: Point, radius: float) -> tuple[bool, Point]:
    """Move a body whose centre is on open ground out of the walls. False if it does not fit."""
    for _ in range(6):
        gap, wall = nearest_wall(costmap, point, radius)
        if gap >= radius - SLACK / 2:
            return True, point
        if gap == 0:
            break
        scale = radius / gap
        point = (wall[0] + (point[0] - wall[0]) * scale, wall[1] + (point[1] - wall[1]) * scale)
        if not is_open(costmap, point):
            break
    return False, point


@helper
def onto_ground(costmap: Costmap, point: Point) -> tuple[bool, Point]:
    """Move a point a hair off its cell's borders, which may be a wall's too. False in a wall."""
    if not is_open(costmap, point):
        return False, point
    column, row = int(point[0]), int(point[1])
    x = clamp(point[0], column + HAIR, column + 1 - HAIR)
    return True, (x, clamp(point[1], row + HAIR, row + 1 - HAIR))


@helper
def walk_cost(costmap: Costmap, a: Point, b: Point) -> tuple[float, float]:
    """The cost of a straight walk, and of the costliest cell on it."""
    x, y = b[0] - a[0], b[1] - a[1]
    length = length_of(x, y)
    if costmap.uniform:
        return length * costmap.cheapest, costmap.cheapest
    # Shares of the way: from one cell border to the next, and up to the coming one.
    column_share, row_share = 1 / (abs(x) + 1e-300), 1 / (abs(y) + 1e-300)
    next_column = (1 - a[0] % 1 if x >= 0 else a[0] % 1) * column_share
    next_row = (1 - a[1] % 1 if y >= 0 else a[1] % 1) * row_share
    index = cell_index(costmap, a)
    done = total = costliest = 0.0
    while done < 1:
        until = min(next_column, next_row, 1.0)
        if (until - done) * length > 4 * HAIR:  # Less only grazes a corner.
            costliest = max(costliest, costmap.costs[index])
        total += (until - done) * costmap.costs[index]
        done = until
        if next_column < next_row:
            index += 1 if x >= 0 else -1
            next_column += column_share
        else:
            index += costmap.width if y >= 0 else -costmap.width
            next_row += row_share
    return total * length, costliest


@kernel
def sees(costmap: Costmap, a: Point, b: Point, radius: float) -> bool:
    """`is_clear` for any two world points and a world radius."""
    a_is_open, a = onto_ground(costmap, to_cells(costmap, a))
    b_is_open, b = onto_ground(costmap, to_cells(costmap, b))
    return (
        a_is_open and b_is_open and is_clear(costmap, a, b, max(radius / costmap.cell_size, HAIR))
    )
