"""The tiles: flagstones, ornaments, and the 47 shapes of each paintable terrain."""

import math
import random

import numpy as np
from PIL import Image

from .canvas import INK, TILE, Canvas, Shape, stroke, union

# In the order of Tiled's Wang IDs: clockwise from the top.
NEIGHBORS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
Joins = tuple[bool, ...]

# A corner only matters where both edges beside it join, which leaves 47 of the 256 cases.
BLOBS: list[Joins] = [
    joins
    for joins in (tuple(bool(bits >> side & 1) for side in range(8)) for bits in range(256))
    if all(
        joins[corner - 1] and joins[(corner + 1) % 8] for corner in (1, 3, 5, 7) if joins[corner]
    )
]

WALL_FACE = 13  # How much of a wall's south side shows, in pixels.


def blob(canvas: Canvas, joins: Joins, corner: float, lift: float = 0) -> Shape:
    """A tile's part of a painted patch, with rounded corners and its south edges lifted."""
    joined = dict(zip(NEIGHBORS, joins, strict=True))
    depths = [np.full_like(canvas.x, TILE)]
    for side_x, side_y in NEIGHBORS[1::2]:
        u = TILE / 2 - canvas.x * side_x
        v = TILE / 2 - canvas.y * side_y - (lift if side_y > 0 else 0)
        match joined[side_x, 0], joined[0, side_y], joined[side_x, side_y]:
            case False, False, _:
                rounded = corner - np.hypot(corner - u, corner - v)
                depths.append(np.where((u < corner) & (v < corner), rounded, np.minimum(u, v)))
            case False, True, _:
                depths.append(u)
            case True, False, _:
                depths.append(v)
            case True, True, False:
                depths.append(np.hypot(u, np.maximum(v, 0)))
    return -union(*depths)


def wobble(canvas: Canvas) -> Shape:
    """Noise within about ±1 that repeats every tile, so that ragged edges still meet."""
    x, y = canvas.x * math.tau / TILE, canvas.y * math.tau / TILE
    return (np.sin(x + 1) + np.sin(y + 2) + np.sin(2 * x + y) / 2 + np.sin(2 * y - x + 4) / 2) / 2.5


def wall(joins: Joins) -> Image.Image:
    canvas = Canvas()
    base, top = blob(canvas, joins, 7), blob(canvas, joins, 7, WALL_FACE)
    canvas.fill(base - 0.3, INK)
    face = base + 1.2
    for y, shift in ((14, 0), (20, 8)):
        for x in range(-32 + shift, 40, 16):
            canvas.fill(canvas.box(x, y, 14.8, 5, 1), "#6b5788", within=face)
    canvas.fill(canvas.y * -1 + 21, INK, 0.35, blur=10, within=base)
    canvas.fill(top, INK)
    canvas.fill(top + 1.1, "#a99bd0")
    canvas.fill(top + 3, "#7a6ca8")
    canvas.fill(top + 6.5, "#352d55")
    canvas.fill(top + 8.5, "#3f3663", blur=3)
    return canvas.image()


def water(joins: Joins) -> Image.Image:
    canvas = Canvas()
    pool = blob(canvas, joins, 16)
    canvas.fill(pool, "#8d7355")
    canvas.fill(pool + 1, "#f1e3c0")
    canvas.fill(pool + 4, "#1f6f8b")
    canvas.fill(pool + 5.2, "#d6f6f0")
    canvas.fill(pool + 7.2 + wobble(canvas) * 0.8, "#59c9cf")
    canvas.fill(pool + 16, "#2fa5bf", blur=14)
    for x, y in ((-10, -11), (11, 12)):
        wave = abs(canvas.y - y - np.sin((canvas.x - x) * 0.7) * 1.1) - 0.7
        canvas.fill(np.maximum(wave, abs(canvas.x - x) - 7), "#d6f6f0", 0.3, within=pool + 12)
    return canvas.image("#8d7355")


def mud(joins: Joins) -> Image.Image:
    canvas = Canvas()
    patch = blob(canvas, joins, 20) + 3 + wobble(canvas) * 2.2
    canvas.fill(patch, "#a07f56")
    canvas.fill(patch + 2.5, "#6e4c33")
    canvas.fill(patch + 6, "#7d593b", blur=4)
    for x, y, size in ((-11, -9, 7), (12, 11, 5.5), (10, -14, 2.6), (-9, 14, 3)):
        canvas.fill(canvas.ellipse(x, y + 1, size, size / 2), "#97704a", within=patch + 5)
        canvas.fill(canvas.ellipse(x, y, size, size / 2), "#66452e", within=patch + 5)
    return canvas.image("#a07f56")


def moss(joins: Joins) -> Image.Image:
    canvas = Canvas()
    patch = blob(canvas, joins, 20) + 3.5 - wobble(canvas) * 2.6
    canvas.fill(patch, "#7f9d58")
    canvas.fill(patch + 1.6, "#a9c473")
    canvas.fill(patch + 8, "#9cba69", blur=8)
    for x, y in ((-12, -8), (10, 14), (13, -13)):
        tuft = canvas.line(
            1.2, (x - 3, y - 3), (x - 1, y), (x, y - 4.5), (x + 1, y), (x + 3, y - 3)
        )
        canvas.fill(tuft, "#7f9d58", 0.8, within=patch + 4)
    return canvas.image("#7f9d58")


WHOLE = [(0, 0, 48, 48)]
HALVES = [(0, -12, 48, 24), (0, 12, 48, 24)]
MIXED = [(-12, 0, 24, 48), (12, -12, 24, 24), (12, 12, 24, 24)]
QUARTERS = [(x, y, 24, 24) for x in (-12, 12) for y in (-12, 12)]
FLAGSTONES = [WHOLE, WHOLE, WHOLE, WHOLE, HALVES, MIXED, QUARTERS, WHOLE]


def floor(variant: int) -> Image.Image:
    canvas, dice = Canvas(), random.Random(variant)
    canvas.fill(canvas.everywhere, "#c6ab7f")
    for index, (x, y, width, height) in enumerate(FLAGSTONES[variant]):
        color = ("#d9c196", "#d6bd91", "#dbc49a", "#d4ba8e")[(variant + index) % 4]
        canvas.fill(canvas.box(x, y, width - 1.6, height - 1.6, 3.5), "#e2cea7")
        canvas.fill(canvas.box(x, y + 0.6, width - 1.6, height - 2.8, 3.5), color)
    for _ in range(3):
        speck = canvas.circle(dice.uniform(-19, 19), dice.uniform(-19, 19), dice.uniform(0.7, 1.4))
        canvas.fill(speck, "#c6ab7f", 0.6)
    if variant == len(FLAGSTONES) - 1:
        crack = canvas.line(1.1, (-23, -6), (-12, -3), (-7, 5), (3, 7), (8, 14))
        canvas.fill(union(crack, canvas.line(1, (-7, 5), (-10, 13))), "#bda073")
    return canvas.image()


def mosaic() -> Image.Image:
    canvas = Canvas()
    canvas.fill(canvas.everywhere, "#bb9670")
    canvas.fill(canvas.box(0, 0, 46.4, 46.4, 3.5), "#cfa47c")
    diamond = (abs(canvas.x) + abs(canvas.y) - 18) / math.sqrt(2)
    canvas.fill(stroke(diamond, 2), "#e2cea7", 0.8)
    canvas.fill(diamond + 8, "#bf8a68")
    return canvas.image()


def pebbles() -> Image.Image:
    canvas = Canvas()
    for x, y, size in ((-8, 4, 4.5), (1, 10, 2.8), (9, -7, 3.2)):
        canvas.fill(canvas.ellipse(x + 0.6, y + 1.4, size, size * 0.8), "#a78d66")
        canvas.fill(canvas.ellipse(x, y, size, size * 0.75), "#e8d9b8")
    return canvas.image("#a78d66")


def fern() -> Image.Image:
    canvas = Canvas()
    for count, length, color in ((7, 15, "#5f8a4e"), (5, 9, "#82ad5c")):
        for leaf in range(count):
            x, y = math.cos(leaf * math.tau / count), math.sin(leaf * math.tau / count)
            middle_x, middle_y = x * length * 0.6, y * length * 0.6
            left, right = (middle_x - y * 2, middle_y + x * 2), (middle_x + y * 2, middle_y - x * 2)
            canvas.fill(canvas.polygon((0, 0), left, (x * length, y * length), right) - 1, color)
    return canvas.image("#5f8a4e")


def flowers() -> Image.Image:
    canvas = Canvas()
    for x, y in ((-9, -6), (8, -1), (-2, 11)):
        turns = np.arange(5) * math.tau / 5 + x
        petals = [canvas.circle(x + 2.6 * math.cos(t), y + 2.6 * math.sin(t), 1.8) for t in turns]
        canvas.fill(union(*petals), "#fbf4df")
        canvas.fill(canvas.circle(x, y, 1.5), "#e9b44c")
    return canvas.image("#fbf4df")


def lily() -> Image.Image:
    canvas = Canvas()
    for x, y, size in ((-5, -3, 9), (11, 10, 5.5)):
        notch = canvas.polygon((x, y), (x + 12, y - 8), (x + 12, y - 1))
        pad = np.maximum(canvas.circle(x, y, size), -notch)
        canvas.fill(pad - 1, "#27808a")
        canvas.fill(pad, "#7cc47f")
    return canvas.image("#27808a")
