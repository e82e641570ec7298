"""Pulls a polyline taut round the corners of walls and of costlier ground.

Each bend `a, b, c` is dropped if the body can go straight from `a` to `c`. Otherwise `b` gives way
to the convex hull of the corners inside the triangle. Either is only a proposal: it is kept if the
body is clear of the walls all along it and it costs no more. Passes repeat until nothing moves.
"""

import math

from ...grid.kernels.costmap import HAIR, Costmap, covered, is_clear, next_cell, walk_cost
from ...grid.kernels.geometry import Point, distance, run_per_rise, span_between, turn
from ...jit import Struct, helper, inline
from .polyline import LOOSE, TAUT, Polyline, append, point_at, restart

MAX_PASSES = 12
OCTAGON = math.tan(math.pi / 8)
GAIN = 1e-9  # A smaller share of a cost is rounding.

# Work, in the scheduler's units: for a try at a bend, and for each cell of the way round it.
BEND_WORK, EVEN_CELL_WORK, UNEVEN_CELL_WORK = 3, 0.3, 1.0

Triangle = tuple[Point, Point, Point]


class Smoother(Struct):
    line: Polyline  # In and out.
    spare: Polyline
    corners: Polyline
    radius: float
    # Smoothing pauses when `work` reaches `budget`, and goes on from this pass and point.
    work: int
    budget: int
    passes: int
    next_point: int
    moved: bool  # Whether any point has moved in this pass.


@inline
def _is_ahead(point: Point, a: Point, b: Point, c: Point) -> bool:
    """Whether a point is in front of the triangle's corner `a`, along its bisector."""
    to_b, to_c = distance(a, b), distance(a, c)
    x = (b[0] - a[0]) * to_c + (c[0] - a[0]) * to_b
    y = (b[1] - a[1]) * to_c + (c[1] - a[1]) * to_b
    return (point[0] - a[0]) * x + (point[1] - a[1]) * y > 0


@helper
def _add_corner(
    smoother: Smoother, bend: Triangle, corner: Point, outward: Point, radius: float
) -> None:
    """Note where the body's centre would pass a corner, if that is in the way of the shortcut."""
    a, b, c = bend
    side = math.copysign(1.0, turn(a, b, c))
    if side * turn(a, b, corner) < -GAIN or side * turn(b, c, corner) < -GAIN:
        return
    # One waypoint per corner always fits a narrow body. A wide one needs a closer fit: two.
    facets = 1 if radius <= 0.5 else 2
    for facet in range(facets):
        x = corner[0] + outward[0] * radius * (OCTAGON if facet == 1 else 1.0)
        y = corner[1] + outward[1] * radius * (OCTAGON if facet == facets - 2 else 1.0)
        point = (x, y)
        if side * turn(a, c, point) < 0 and _is_ahead(point, a, b, c) and _is_ahead(point, c, b, a):
            append(smoother.corners, point, LOOSE)


@inline
def _is_obstacle(costmap: Costmap, index: int, costliest: float) -> bool:
    return costmap.blocked[index] or (not costmap.uniform and costmap.costs[index] > costliest)


@helper
def _scan_row(
    costmap: Costmap, smoother: Smoother, bend: Triangle, row: int, span: Point, costliest: float
) -> None:
    """Note the jutting corners of the obstacles in part of a row."""
    first, last = covered(span[0], span[1], costmap.width)
    base = row * costmap.width
    index, end = base + first, base + last
    while index <= end:
        if costmap.uniform:
            index = next_cell(costmap, index, end, True)
        if index <= end and _is_obstacle(costmap, index, costliest):
            radius = smoother.radius if costmap.blocked[index] else HAIR
            for corner in range(4):
                east, north = corner & 1, corner >> 1
                beside, above = index + 2 * east - 1, index + (2 * north - 1) * costmap.width
                if _is_obstacle(costmap, beside, costliest) or _is_obstacle(
                    costmap, above, costliest
                ):
                    continue
                place = (float(index - base + east), float(row + north))
                _add_corner(smoother, bend, place, (2.0 * east - 1, 2.0 * north - 1), radius)
            if costmap.uniform:  # Only the last wall of a run has more corners.
                index = max(index, min(next_cell(costmap, index, end, False), end + 1) - 2)
        index += 1


@helper
def _gather_corners(costmap: Costmap, smoother: Smoother, bend: Triangle, costliest: float) -> None:
    low, middle, high = bend
    if low[1] > middle[1]:
        low, middle = middle, low
    if middle[1] > high[1]:
        middle, high = high, middle
    if low[1] > middle[1]:
        low, middle = middle, low
    slopes = run_per_rise(low, high), run_per_rise(low, middle), run_per_rise(middle, high)
    reach = smoother.radius + HAIR
    restart(smoother.corners)
    bottom, top = covered(low[1] - reach, high[1] + reach, costmap.height - 1)
    for row in range(max(bottom, 1), top + 1):
        under, over = row - reach, row + 1 + reach
        left, right = span_between(low, high, slopes[0], under, over)
        if under <= middle[1]:
            span = span_between(low, middle, slopes[1], under, over)
            left, right = min(left, span[0]), max(right, span[1])
        if over >= middle[1]:
            span = span_between(middle, high, slopes[2], under, over)
            left, right = min(left, span[0]), max(right, span[1])
        _scan_row(costmap, smoother, bend, row, (left - reach, right + reach), costliest)


@inline
def _append_hull(corners: Polyline, bend: Triangle, output: Polyline) -> None:
    """Gift-wrap the corners from `a` to `c`."""
    here, b, c = bend
    side = math.copysign(1.0, turn(here, b, c))
    for _ in range(corners.size):
        outermost, found = c, False
        for index in range(corners.size):
            corner = point_at(corners, index)
            if side * turn(here, outermost, corner) < -GAIN:
                outermost, found = corner, True
        if not found:
            return
        append(output, outermost, LOOSE)
        here = outermost


@helper
def _is_shortcut(
    costmap: Costmap, radius: float, output: Polyline, first: int, c: Point, limits: Point
) -> bool:
    """Whether the points from `first` on, and then `c`, are clear and within both limits."""
    budget, costliest = limits
    for index in range(first, output.size):
        a = point_at(output, index)
        b = point_at(output, index + 1) if index + 1 < output.size else c
        inside = 1 <= b[0] < costmap.width - 1 and 1 <= b[1] < costmap.height - 1
        if not inside:
            return False
        cost, peak = walk_cost(costmap, a, b)
        budget -= cost
        if budget < 0 or peak > costliest or not is_clear(costmap, a, b, radius):
            return False
    return True


@inline
def _tighten(
    costmap: Costmap, smoother: Smoother, bend: Triangle, output: Polyline, wrap: bool
) -> bool:
    """Append what replaces `b` to `output`, which ends with `a`. False if nothing beats it."""
    a, b, c = bend
    before, after = walk_cost(costmap, a, b), walk_cost(costmap, b, c)
    cost, costliest = before[0] + after[0], max(before[1], after[1])
    first, length = output.size - 1, distance(a, b) + distance(b, c) + 2 * smoother.radius
    work = BEND_WORK + int(length * (EVEN_CELL_WORK if costmap.uniform else UNEVEN_CELL_WORK))
    smoother.work += work
    if _is_shortcut(costmap, smoother.radius, output, first, c, (cost * (1 + GAIN), costliest)):
        return True
    if not wrap:
        return False
    smoother.work += 2 * work + (0 if costmap.uniform else int(abs(turn(a, b, c))) // 8)
    _gather_corners(costmap, smoother, bend, costliest)
    _append_hull(smoother.corners, bend, output)
    limits = (cost * (1 - GAIN), costliest)
    if output.size > first + 1 and _is_shortcut(costmap, smoother.radius, output, first, c, limits):
        return True
    output.size = first + 1
    return False


@inline
def _pull(costmap: Costmap, smoother: Smoother, line: Polyline, output: Polyline) -> bool:
    """Go on with a pass from `line` into `output`. True when it is over.

    The first pass only drops points, which leaves fewer to wrap.
    """
    if not smoother.next_point:
        restart(output)
        append(output, point_at(line, 0), line.kinds[0])
        smoother.next_point, smoother.moved = 1, False
    for index in range(smoother.next_point, line.size):
        if smoother.work >= smoother.budget:
            smoother.next_point = index
            return False
        last, kind = output.size - 1, line.kinds[index]
        if kind == LOOSE and index + 1 < line.size and output.kinds[last] < 0:
            bend = (point_at(output, last), point_at(line, index), point_at(line, index + 1))
            if _tighten(costmap, smoother, bend, output, smoother.passes > 0):
                output.kinds[last] = LOOSE
                line.kinds[index + 1] = max(line.kinds[index + 1], LOOSE)
                smoother.moved = True
                continue
            kind = TAUT if smoother.passes else LOOSE
        append(output, point_at(line, index), kind)
    smoother.next_point = 0
    return True


@helper
def pull_taut(costmap: Costmap, smoother: Smoother) -> bool:
    """Go on smoothing `smoother.line`. False if the budget ran out."""
    line, spare = smoother.line, smoother.spare
    while smoother.passes < MAX_PASSES:
        source, output = (spare, line) if smoother.passes & 1 else (line, spare)
        if not _pull(costmap, smoother, source, output):
            return False
        smoother.passes += 1
        if smoother.passes & 1 == 0:
            line.overflowed |= spare.overflowed
            if line.overflowed or not smoother.moved:
                break
    return True
