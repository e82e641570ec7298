"""Draws the tiles of the tactics example: `python -m assets.scripts.hexagons`."""

from pathlib import Path

import numpy as np
from PIL import Image

from .canvas import Canvas, Shape, stroke

WIDTH, HEIGHT = 56, 64
SHEET = Path(__file__).parents[2] / "docs" / "examples" / "tactics.png"


def ground(canvas: Canvas, color: str, rim: str) -> Shape:
    """It reaches a little past its outline, so that no seam shows between two tiles."""
    x, y = WIDTH / 2, HEIGHT / 4
    hexagon = canvas.polygon((0, -2 * y), (x, -y), (x, y), (0, 2 * y), (-x, y), (-x, -y))
    canvas.fill(hexagon - 0.8, rim)
    canvas.fill(hexagon + 1, color)
    return hexagon


def grass(canvas: Canvas) -> None:
    ground(canvas, "#9cc76c", "#86b35b")


def meadow(canvas: Canvas) -> None:
    grass(canvas)
    for x, y in (-11, -6), (10, 3), (-3, 15):
        canvas.fill(canvas.line(1.6, (x - 3, y - 4), (x, y), (x + 3, y - 5)), "#74a24e")


def forest(canvas: Canvas) -> None:
    ground(canvas, "#72a857", "#63974c")
    for x, y in (1, -7), (-12, 7), (11, 10):
        canvas.fill(canvas.box(x, y + 7, 3.5, 8), "#6b4a32")
        canvas.inked(canvas.polygon((x, y - 15), (x + 8, y + 5), (x - 8, y + 5)), "#2f7d4f", 1)


def mountain(canvas: Canvas) -> None:
    ground(canvas, "#8f8a9c", "#787387")
    peak = canvas.polygon((-22, 14), (-5, -20), (5, -4), (11, -10), (22, 14), (0, 19))
    canvas.inked(peak, "#c0bccb", 1.2)
    canvas.fill(
        canvas.polygon((-5, -20), (30, -20), (30, 22), (2, 22), (-6, 0)), "#77718c", within=peak
    )
    canvas.fill(canvas.y + 11 + np.sin(canvas.x) * 1.3, "#ffffff", within=peak)


def water(canvas: Canvas) -> None:
    ground(canvas, "#4cb1d6", "#42a2c7")
    for x, y in (-6, -9), (7, 9):
        wave = stroke(canvas.y - y - np.sin(canvas.x / 2) * 1.4, 1.8)
        canvas.fill(wave, "#a9e2f3", within=canvas.box(x, y, 20, 10))


def bridge(canvas: Canvas) -> None:
    hexagon = ground(canvas, "#4cb1d6", "#42a2c7")
    canvas.fill(canvas.box(0, 0, WIDTH, 32), "#6b4a32", within=hexagon - 0.8)
    for x in range(-24, 28, 8):
        canvas.fill(canvas.box(x, 0, 6.6, 26, 1), "#cf9f62")


def portal(canvas: Canvas) -> None:
    grass(canvas)
    canvas.inked(canvas.circle(0, 0, 18), "#7a4fc9", 1.2)
    for radius in 5, 12:
        canvas.fill(stroke(canvas.circle(0, 0, radius), 2.4), "#dcc8ff")


# The map refers to tiles by their place here, so add new ones at the end.
TILES = [grass, meadow, forest, mountain, water, bridge, portal]

if __name__ == "__main__":
    sheet = Image.new("RGBA", (len(TILES) * WIDTH, HEIGHT))
    for index, draw in enumerate(TILES):
        canvas, margin = Canvas(HEIGHT), (HEIGHT - WIDTH) // 2
        draw(canvas)
        picture = canvas.image("#86b35b").crop((margin, 0, margin + WIDTH, HEIGHT))
        sheet.paste(picture, (index * WIDTH, 0))
    sheet.save(SHEET, optimize=True)
