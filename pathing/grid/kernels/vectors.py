"""A 2-D vector as one complex number, `x + y * 1j`, in world units."""

import math

from ...jit import inline
from .costmap import Costmap, to_cells, to_world
from .geometry import Point


@inline
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inline
def cross(a: complex, b: complex) -> float:
    """Positive when `b` points to the left of `a`."""
    return a.real * b.imag - a.imag * b.real


@inline
def norm(vector: complex) -> float:
    return math.sqrt(dot(vector, vector))


@inline
def scaled(vector: complex, factor: float) -> complex:
    """Half the work of `vector * factor`, which is a full complex product."""
    return complex(vector.real * factor, vector.imag * factor)


@inline
def rotated(vector: complex, turn: complex) -> complex:
    """By the angle of a unit vector. It is `vector * turn`, which is slow to compile."""
    x = vector.real * turn.real - vector.imag * turn.imag
    return complex(x, vector.real * turn.imag + vector.imag * turn.real)


@inline
def unit(vector: complex) -> complex:
    """The vector with a length of 1. Zero stays zero."""
    return scaled(vector, 1 / (norm(vector) + 1e-300))


@inline
def to_left(vector: complex) -> complex:
    return complex(-vector.imag, vector.real)


@inline
def limited(vector: complex, length: float) -> complex:
    square = dot(vector, vector)
    return vector if square <= length * length else scaled(vector, length / math.sqrt(square))


@inline
def in_cells(costmap: Costmap, position: complex) -> Point:
    return to_cells(costmap, (position.real, position.imag))


@inline
def in_world(costmap: Costmap, point: Point) -> complex:
    x, y = to_world(costmap, point)
    return complex(x, y)
