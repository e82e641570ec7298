"""Plane geometry on `(x, y)` tuples."""

import math

from ...jit import inline

Point = tuple[float, float]

GOLDEN_ANGLE = 2.399963  # Radians. Its multiples spread evenly round a circle.


@inline
def length_of(x: float, y: float) -> float:
    """Much quicker than `math.hypot`, whose care about overflow is not needed here."""
    return math.sqrt(x * x + y * y)


@inline
def distance(a: Point, b: Point) -> float:
    return length_of(b[0] - a[0], b[1] - a[1])


@inline
def turn(a: Point, b: Point, c: Point) -> float:
    """Positive when `c` is left of the line from `a` to `b`: twice the triangle's area."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@inline
def clamp(value: float, low: float, high: float) -> float:
    value = value if value > low else low
    return value if value < high else high


@inline
def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


@inline
def nearest_in_cell(point: Point, column: int, row: int) -> Point:
    return clamp(point[0], column, column + 1), clamp(point[1], row, row + 1)


@inline
def nearest_on_segment(point: Point, a: Point, b: Point) -> Point:
    x, y = b[0] - a[0], b[1] - a[1]
    share = ((point[0] - a[0]) * x + (point[1] - a[1]) * y) / (x * x + y * y + 1e-300)
    return between(a, b, clamp(share, 0.0, 1.0))


@inline
def run_per_rise(a: Point, b: Point) -> float:
    """How far a segment goes in x for each unit of y. A level one counts as all but level."""
    rise = b[1] - a[1]
    return (b[0] - a[0]) / (rise if abs(rise) > 1e-12 else 1e-12)


@inline
def span_between(a: Point, b: Point, slope: float, low: float, high: float) -> Point:
    """The least and greatest x of a segment from height `low` to `high`."""
    left, right = (a[0], b[0]) if a[0] < b[0] else (b[0], a[0])
    first = clamp(a[0] + (low - 1e-9 - a[1]) * slope, left, right)
    second = clamp(a[0] + (high + 1e-9 - a[1]) * slope, left, right)
    return (first, second) if first < second else (second, first)
