"""Reads sprites' hit boxes."""

import math
from typing import Any

from ...platformer.engine.shapes import Outline

Look = tuple[Any, Any, float, float]  # An `Outline` that is quick to make and to compare.


def look_of(sprite: Any) -> Look:
    box = sprite.hit_box
    return box.points, box.scale, getattr(box, "angle", 0.0), max(sprite.width, sprite.height)


def outline_of(look: Look) -> Outline:
    points, scale, angle, longer_side = look
    return Outline(tuple(map(tuple, points)), (scale[0], scale[1]), angle, longer_side)


def spun_outline(look: Look) -> Outline:
    """An octagon round all that a hit box sweeps as it turns."""
    radius = max((math.hypot(*corner) for corner in outline_of(look).corners()), default=0.0)
    near = radius * math.tan(math.pi / 8)
    half = [(radius, -near), (radius, near), (near, radius), (-near, radius)]
    return Outline((*half, *((-x, -y) for x, y in half)))
