"""A small vector painter. A shape is an array of signed distances, negative inside.

Distances make anti-aliasing, outlines and glows one line each. The union of shapes is `union`,
their overlap is `np.maximum`, and `shape - 2` is the shape grown by two pixels.
"""

from functools import reduce
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

Shape = NDArray[np.float64]
Point = tuple[float, float]

TILE = 48
SAMPLES = 3  # Per pixel, each way.
INK = "#241d3b"


def union(*shapes: Shape) -> Shape:
    return reduce(np.minimum, shapes)


def stroke(shape: Shape, width: float) -> Shape:
    return abs(shape) - width / 2


class Canvas:
    """A square picture with (0, 0) in its middle and y down, measured in pixels."""

    def __init__(self, size: int = TILE) -> None:
        self.size = size
        steps = (np.arange(size * SAMPLES) + 0.5) / SAMPLES - size / 2
        self.x, self.y = np.meshgrid(steps, steps)
        self.everywhere = np.full_like(self.x, -np.inf)
        self._pixels = np.zeros((*self.x.shape, 4))  # Premultiplied by alpha.

    def mirror(self) -> None:
        """Draw every later shape on both sides of the x axis, as a creature facing right is."""
        self.y = abs(self.y)

    def circle(self, x: float, y: float, radius: float) -> Shape:
        return np.hypot(self.x - x, self.y - y) - radius

    def ellipse(self, x: float, y: float, across: float, down: float) -> Shape:
        u, v = (self.x - x) / across, (self.y - y) / down
        length = np.hypot(u, v)
        return length * (length - 1) / (np.hypot(u / across, v / down) + 1e-9)

    def box(self, x: float, y: float, width: float, height: float, corner: float = 0) -> Shape:
        u, v = abs(self.x - x) - width / 2 + corner, abs(self.y - y) - height / 2 + corner
        outside = np.hypot(np.maximum(u, 0), np.maximum(v, 0))
        return outside + np.minimum(np.maximum(u, v), 0) - corner

    def line(self, width: float, *points: Point) -> Shape:
        return union(*(self._segment(a, b) for a, b in pairwise(points))) - width / 2

    def polygon(self, *points: Point) -> Shape:
        inside = np.zeros(self.x.shape, bool)
        for (x0, y0), (x1, y1) in pairwise((*points, points[0])):
            if y0 != y1:
                crossing = x0 + (self.y - y0) * (x1 - x0) / (y1 - y0)
                inside ^= ((y0 > self.y) != (y1 > self.y)) & (self.x < crossing)
        return self.line(0, *points, points[0]) * np.where(inside, -1, 1)

    def _segment(self, a: Point, b: Point) -> Shape:
        x, y, run, rise = self.x - a[0], self.y - a[1], b[0] - a[0], b[1] - a[1]
        along = np.clip((x * run + y * rise) / (run**2 + rise**2), 0, 1)
        return np.hypot(x - along * run, y - along * rise)

    def fill(
        self,
        shape: Shape,
        color: str,
        alpha: float = 1,
        *,
        blur: float = 0.6,
        within: Shape | None = None,
    ) -> None:
        cover = np.clip(0.5 - shape / blur, 0, 1)
        cover = cover * cover * (3 - 2 * cover) * alpha
        if within is not None:
            cover = cover * np.clip(0.5 - within / 0.6, 0, 1)
        paint = np.array([*ImageColor.getrgb(color), 255]) / 255
        self._pixels += (paint - self._pixels) * cover[..., None]

    def inked(self, shape: Shape, color: str, outline: float = 1.5) -> None:
        """Fill a shape and give it the dark outline that everything movable has."""
        self.fill(shape - outline, INK)
        self.fill(shape, color)

    def image(self, bleed: str = INK) -> Image.Image:
        """The picture. Clear pixels take the colour `bleed`, which shows when it is scaled."""
        pixels = self._pixels.reshape(self.size, SAMPLES, self.size, SAMPLES, 4).mean((1, 3))
        alpha = pixels[..., 3:]
        clear = np.array(ImageColor.getrgb(bleed)) / 255
        color = np.where(alpha > 0.002, pixels[..., :3] / np.maximum(alpha, 0.002), clear)
        return Image.fromarray((np.dstack([color, alpha]) * 255).round().astype(np.uint8))
