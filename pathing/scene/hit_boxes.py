"""The measures of a sprite's hit box that decide where its body is."""

import cmath
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..checks import Point


class Extent(NamedTuple):
    """A shape's bounding box, with the sprite's scale but before it is turned."""

    centre: complex  # From the sprite's position.
    half_size: complex
    inradius: float  # Of the largest circle about the centre that the shape holds.

    @property
    def radius(self) -> float:
        """Half the longer side."""
        return max(self.half_size.real, self.half_size.imag)


NOTHING = Extent(0j, 0j, 0.0)


def extent_of(sprite: Any) -> Extent:
    box = getattr(sprite, "hit_box", None)
    if box is None or not len(box.points):
        return NOTHING
    return measure(tuple(map(tuple, box.points)), tuple(box.scale))


@lru_cache(maxsize=256)
def measure(points: Sequence[Point], scale: Point = (1, 1)) -> Extent:
    corners = [complex(x * scale[0], y * scale[1]) for x, y in points]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
    centre = (low + high) / 2
    edges = zip(corners, corners[1:] + corners[:1], strict=True)
    gaps = [abs(((centre - a) / (b - a)).imag * (b - a)) for a, b in edges if a != b]
    return Extent(centre, (high - low) / 2, min(gaps, default=0.0))


def bounds_of(sprite: Any) -> tuple[float, float, float, float] | None:
    """Left, bottom, right and top, in the world."""
    box = getattr(sprite, "hit_box", None)
    if box is None or not len(box.points):
        return None
    xs, ys = zip(*box.get_adjusted_points(), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def turned(offset: complex, sprite: Any) -> complex:
    """An offset on a sprite, as its hit box is turned now. Arcade's angles are clockwise."""
    angle = getattr(getattr(sprite, "hit_box", None), "angle", 0)
    return offset * cmath.rect(1, -math.radians(angle)) if angle else offset
