"""A growing list of points, some of which are the entrances of links."""

import numpy as np

from ...grid.kernels.geometry import Point
from ...jit import FloatTable, Ints, Struct, inline

# A point's kind is the index of the link that leaves it, or one of these.
LOOSE = -1
TAUT = -2  # Smoothing has nothing more to gain here unless a neighbour moves.


class Polyline(Struct):
    size: int
    overflowed: bool  # Points were lost. Callers grow the line and start over.
    points: FloatTable
    kinds: Ints

    def __init__(self, capacity: int = 256) -> None:
        super().__init__(points=np.empty((capacity, 2)), kinds=np.empty(capacity, np.int32))


@inline
def restart(line: Polyline) -> None:
    line.size, line.overflowed = 0, False


@inline
def point_at(line: Polyline, index: int) -> Point:
    return line.points[index, 0], line.points[index, 1]


@inline
def append(line: Polyline, point: Point, kind: int) -> None:
    if line.size == len(line.kinds):
        line.overflowed = True
        return
    index = line.size
    line.points[index, 0], line.points[index, 1] = point
    line.kinds[index] = kind
    line.size += 1
