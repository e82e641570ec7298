"""Hit boxes, and whether two of them overlap, with the same verdict as Arcade's own check."""

import math

from ....jit import Floats, FloatTable, Ints, Struct, helper, inline

LEFT, BOTTOM, RIGHT, TOP = range(4)  # The columns of any table of boxes.
TIE = 1e-6  # Pixels. Nearer to touching than this, rounding decides, so we round as Arcade does.


class Shapes(Struct):
    """One row a shape, about its sprite's position."""

    boxes: FloatTable
    radii: Floats  # Arcade ignores an overlap between sprites further apart than both of these.
    corner_counts: Ints
    corners: FloatTable  # x, y, x, y, ...
    slant_counts: Ints
    # Four numbers for each direction of edge that is neither level nor upright: its unit normal,
    # which points up, and the least and most that the shape reaches along that.
    slants: FloatTable


@inline
def extent(shapes: Shapes, shape: int, nx: float, ny: float) -> tuple[float, float]:
    """The least and most that a shape reaches along a direction that points up."""
    if shapes.slant_counts[shape] == 0:
        box = shapes.boxes[shape]
        left, right = nx * box[LEFT], nx * box[RIGHT]
        return min(left, right) + ny * box[BOTTOM], max(left, right) + ny * box[TOP]
    return _project(shapes, shape, 0.0, 0.0, nx, ny)


@helper
def _project(
    shapes: Shapes, shape: int, x: float, y: float, nx: float, ny: float
) -> tuple[float, float]:
    corners, least, most = shapes.corners[shape], math.inf, -math.inf
    for at in range(shapes.corner_counts[shape]):
        along = nx * (corners[2 * at] + x) + ny * (corners[2 * at + 1] + y)
        least, most = min(least, along), max(most, along)
    return least, most


@helper
def _depth_along_slants(shapes: Shapes, owner: int, other: int, dx: float, dy: float) -> float:
    """How far another shape, at this offset, is past the owner's slanted edges."""
    slants, depth = shapes.slants[owner], math.inf
    for at in range(shapes.slant_counts[owner]):
        nx, ny = slants[4 * at], slants[4 * at + 1]
        least, most = extent(shapes, other, nx, ny)
        along = nx * dx + ny * dy
        from_below = most + along - slants[4 * at + 2]
        from_above = slants[4 * at + 3] - least - along
        depth = min(depth, min(from_below, from_above))
    return depth


@helper
def _edge_separates(
    shapes: Shapes, a: int, ax: float, ay: float, b: int, bx: float, by: float
) -> bool:
    """Whether an edge of `a` keeps them apart, worked out in the world's coordinates."""
    corners, count = shapes.corners[a], shapes.corner_counts[a]
    for at in range(count):
        following = at + 1 if at + 1 < count else 0
        nx = (corners[2 * following + 1] + ay) - (corners[2 * at + 1] + ay)
        ny = (corners[2 * at] + ax) - (corners[2 * following] + ax)
        least_a, most_a = _project(shapes, a, ax, ay, nx, ny)
        least_b, most_b = _project(shapes, b, bx, by, nx, ny)
        if most_a <= least_b or most_b <= least_a:
            return True
    return False


@inline
def within_radii(shapes: Shapes, a: int, b: int, dx: float, dy: float) -> bool:
    radius = shapes.radii[a] + shapes.radii[b]
    return dx * dx + dy * dy <= radius * radius


@helper
def overlap(shapes: Shapes, a: int, ax: float, ay: float, b: int, bx: float, by: float) -> bool:
    """Shapes that only touch do not overlap."""
    one, other = shapes.boxes[a], shapes.boxes[b]
    across = min((one[RIGHT] + ax) - (other[LEFT] + bx), (other[RIGHT] + bx) - (one[LEFT] + ax))
    upward = min((one[TOP] + ay) - (other[BOTTOM] + by), (other[TOP] + by) - (one[BOTTOM] + ay))
    depth, dx, dy = min(across, upward), bx - ax, by - ay
    if depth <= 0 or not within_radii(shapes, a, b, dx, dy):
        return False
    depth = min(depth, _depth_along_slants(shapes, a, b, dx, dy))
    if shapes.slant_counts[b]:
        depth = min(depth, _depth_along_slants(shapes, b, a, -dx, -dy))
    if abs(depth) > TIE:
        return depth > 0
    if _edge_separates(shapes, b, bx, by, a, ax, ay):
        return False
    return not _edge_separates(shapes, a, ax, ay, b, bx, by)


@helper
def resting_height(shapes: Shapes, upper: int, lower: int, dx: float) -> tuple[float, float]:
    """How far above one shape's position another rests, `dx` to the right, and how steeply."""
    height, slope = shapes.boxes[lower, TOP] - shapes.boxes[upper, BOTTOM], 0.0
    for side in range(2):
        owner, other = (lower, upper) if side else (upper, lower)
        slants = shapes.slants[owner]
        for at in range(shapes.slant_counts[owner]):
            nx, ny = slants[4 * at], slants[4 * at + 1]
            least, most = extent(shapes, other, nx, ny)
            apart = slants[4 * at + 3] - least if side else most - slants[4 * at + 2]
            if apart - nx * dx < height * ny:
                height, slope = (apart - nx * dx) / ny, abs(nx) / ny
    return height, slope


@inline
def _clip(
    start: float, run: float, least: float, most: float, span: tuple[float, float]
) -> tuple[float, float]:
    """Narrow a span of a ray to where it is between two parallel lines."""
    if run == 0:
        return span if least <= start <= most else (1.0, 0.0)
    one, other = (least - start) / run, (most - start) / run
    return max(span[0], min(one, other)), min(span[1], max(one, other))


@helper
def ray_entry(shapes: Shapes, shape: int, x: float, y: float, dx: float, dy: float) -> float:
    """The share of a ray, in the shape's own terms, that comes before it; `inf` if it misses."""
    box, slants = shapes.boxes[shape], shapes.slants[shape]
    span = _clip(x, dx, box[LEFT], box[RIGHT], (0.0, 1.0))
    span = _clip(y, dy, box[BOTTOM], box[TOP], span)
    for at in range(shapes.slant_counts[shape]):
        nx, ny = slants[4 * at], slants[4 * at + 1]
        least, most = slants[4 * at + 2], slants[4 * at + 3]
        span = _clip(nx * x + ny * y, nx * dx + ny * dy, least, most, span)
    return span[0] if span[0] <= span[1] else math.inf
