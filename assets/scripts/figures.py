"""The characters and props, seen from above. Creatures face right."""

import math
from collections.abc import Callable

import numpy as np

from .canvas import INK, TILE, Canvas, stroke, union

WHITE, GOLD, WOOD = "#ffffff", "#ffcf4a", "#c9823f"


def eye(canvas: Canvas, x: float, y: float, size: float, color: str = WHITE) -> None:
    canvas.inked(canvas.circle(x, y, size), color, 0.8)
    canvas.fill(canvas.circle(x + size * 0.35, y - size * 0.1, size * 0.55), INK)


def player(canvas: Canvas) -> None:
    canvas.mirror()
    canvas.inked(canvas.box(-14, 0, 11, 20, 4), "#1f5fd0")
    canvas.fill(canvas.box(-17, 4.5, 2.5, 5, 1), "#8ff0ff")
    canvas.inked(canvas.circle(6, 15, 4.4), "#2f80ff")
    body = canvas.circle(0, 0, 14.5)
    canvas.inked(body, "#c5d6f2", 1.8)
    canvas.fill(canvas.circle(1.5, 0, 12.3), WHITE, within=body)
    canvas.fill(canvas.box(-8, 0, 16, 5.5), "#2f80ff", within=body)
    canvas.fill(canvas.ellipse(8, 0, 8, 10.5), INK, within=body + 1.2)
    canvas.fill(canvas.ellipse(7.5, 4, 2.9, 2), "#8ff0ff")


def swarm(canvas: Canvas, stride: int = 1) -> None:
    for side in (-1, 1):
        for x, swing in ((4, 1), (-1, -1), (-6, 1)):
            foot = x * 2 + 1 + 2 * swing * side * stride
            leg = canvas.line(1.9, (x, 5 * side), ((x + foot) / 2, 10 * side), (foot, 12 * side))
            canvas.fill(leg, INK)
    canvas.mirror()
    canvas.fill(canvas.line(1.7, (10, 3), (14, 4), (15.5, 1.8)), INK)
    canvas.inked(canvas.circle(7, 0, 4.6), "#5a1f3d", 1.2)
    shell = canvas.ellipse(-2, 0, 9.5, 8)
    canvas.inked(shell, "#c81e45")
    canvas.fill(canvas.ellipse(-1, 0, 7.8, 6.2), "#f5424f")
    canvas.fill(canvas.ellipse(0, 3.6, 3.6, 1.4), "#ffa08f")
    canvas.fill(canvas.line(1.2, (-11, 0), (6, 0)), "#7d1638")
    canvas.fill(canvas.circle(9.6, 2.4, 1.4), "#fff1a8")


def brute(canvas: Canvas, stride: int = 1) -> None:
    for side in (-1, 1):
        for x in (-19, -8, 3):
            foot = (x - 4 + 3 * side * stride, 35 * side)
            canvas.inked(canvas.line(5, (x + 3, 20 * side), (x, 30 * side), foot), "#a8391f")
    canvas.mirror()
    canvas.inked(canvas.line(8, (6, 18), (17, 28)), "#a8391f")
    claw = np.maximum(canvas.ellipse(29, 24, 14, 11), -canvas.polygon((28, 23), (47, 13), (47, 26)))
    canvas.inked(claw, "#e2592a", 2)
    canvas.fill(canvas.ellipse(25, 28, 7, 3), "#ff9552")
    shell = canvas.ellipse(-3, 0, 25, 27)
    canvas.inked(shell, "#c4451f", 2.2)
    canvas.fill(canvas.ellipse(-2, 0, 21, 23), "#f0712f")
    canvas.fill(canvas.ellipse(-4, 0, 13, 15), "#ff9552", blur=6)
    for x, y, size in ((-15, 0, 5), (-11, 14, 4), (-1, 7, 4.5)):
        spike = canvas.polygon((x + size, y - size), (x - size * 1.5, y), (x + size, y + size))
        canvas.inked(spike + 0.4, "#ffe9c7", 1.2)
    eye(canvas, 17, 8, 4.8, "#fff1a8")
    canvas.fill(canvas.line(3, (15.5, 2.5), (11, 13)), INK)


def guard(canvas: Canvas, stride: int = 1) -> None:
    x = 10.5 + 1.5 * stride
    canvas.inked(canvas.line(2.2, (x - 28, 16), (x + 1, 16)), WOOD, 1.1)
    canvas.inked(canvas.polygon((x, 12.6), (x + 9.5, 16), (x, 19.4)), "#eef1fa", 1.1)
    canvas.inked(canvas.ellipse(8.5 - 1.5 * stride, -14, 4, 7.5), GOLD)
    canvas.mirror()
    canvas.inked(canvas.polygon((0, 0), (0, 12), (-17, 11), (-14, 5), (-19, 0)) - 1, "#8a2a9e")
    canvas.inked(canvas.circle(-1, 11.5, 5.6), "#c04fd6")
    helmet = canvas.circle(1, 0, 11)
    canvas.inked(helmet, "#8f97b8")
    canvas.fill(canvas.circle(0.5, 0, 8.8), "#d5daee")
    canvas.fill(canvas.box(9.5, 0, 7, 15, 2), INK, within=helmet)
    canvas.fill(canvas.ellipse(8.7, 3.2, 1.6, 2), "#ff6b6b")
    canvas.inked(canvas.ellipse(-4, 0, 9, 2.6), "#e0368c", 1)


def swimmer(canvas: Canvas, stride: int = 1) -> None:
    canvas.y = canvas.y + stride * np.minimum(canvas.x, 0) ** 2 / 110  # Bends the tail.
    canvas.mirror()
    for leg in (((3, 6), (5, 13), (9, 14)), ((-7, 5), (-11, 12), (-8, 14))):
        canvas.inked(canvas.line(3.6, *leg), "#1c7a4a", 1.3)
    tail = canvas.polygon((-6, 0), (-6, 6), (-21.5, 0.4), (-21.5, 0)) - 0.6
    body = union(canvas.ellipse(-2, 0, 12, 8.6), canvas.box(13, 0, 18, 10, 4.5), tail)
    canvas.inked(body, "#1f9455")
    canvas.fill(body + 2.6, "#46c46b")
    for x in (-13, -8, -3):
        canvas.fill(canvas.line(1.6, (x + 2.5, 3), (x, 0)), "#14603f")
    canvas.fill(canvas.circle(19, 2, 0.9), INK)
    eye(canvas, 8, 4.6, 3, "#fff1a8")


def wisp(canvas: Canvas, stride: int = 1) -> None:
    canvas.mirror()
    canvas.fill(canvas.circle(0, 0, 15), "#fff6c2", 0.8, blur=17)
    canvas.inked(canvas.ellipse(-6 + stride, 9.5 + 1.5 * stride, 6, 6.5 + stride), "#fffbe8", 1.1)
    body = union(canvas.circle(3, 0, 10), canvas.polygon((0, 0), (0, 9), (-17, 0)) - 0.5)
    canvas.inked(body, "#ffab2e")
    canvas.fill(body + 2.2, "#ffe066")
    eye(canvas, 7, 4, 3.2)


def gem(canvas: Canvas) -> None:
    canvas.fill(canvas.circle(0, 0, 16), "#fff6c2", 0.85, blur=15)
    stone = canvas.polygon((-7, -10), (7, -10), (13, -3), (0, 13), (-13, -3))
    canvas.inked(stone, "#ffb627", 1.7)
    canvas.fill(canvas.polygon((-7, -10), (7, -10), (13, -3), (-13, -3)), "#ffe066")
    canvas.fill(canvas.polygon((0, -10), (5, -3), (-5, -3)), "#fffbe0")
    canvas.fill(canvas.polygon((-5, -3), (5, -3), (0, 13)), GOLD)
    canvas.fill(canvas.polygon((5, -3), (13, -3), (0, 13)), "#ec8a1c")


def heart(canvas: Canvas) -> None:
    point = canvas.polygon((-9.6, 1), (0, -4), (9.6, 1), (0, 11)) - 1
    shape = union(canvas.circle(-5.6, -3.6, 7), canvas.circle(5.6, -3.6, 7), point)
    canvas.inked(shape, "#ff5c8a", 1.7)
    canvas.fill(canvas.ellipse(-6, -5.5, 3, 2.2), "#ffd3df")


def flare(canvas: Canvas) -> None:
    canvas.fill(canvas.circle(0, 0, 16), "#d8fbff", 0.85, blur=15)
    canvas.inked(canvas.circle(0, 0, 13), "#2f80ff", 1.7)
    bolt = canvas.polygon((3, -10), (-6, 2), (-1, 2), (-3, 10), (6, -2), (1, -2))
    canvas.fill(bolt - 0.4, WHITE)


def crate(canvas: Canvas) -> None:
    canvas.inked(canvas.box(0, 0, 41, 41, 3), "#e0a458", 1.7)
    inner = canvas.box(0, 0, 29, 29, 1)
    canvas.fill(inner - 1, "#6e4424")
    for x in (-10, 0, 10):
        canvas.fill(canvas.box(x, 0, 9, 29), "#b9773a", within=inner)
    brace = canvas.line(6.5, (-15, 15), (15, -15))
    canvas.fill(brace - 1, "#6e4424", within=inner)
    canvas.fill(brace, "#e0a458", within=inner - 1.5)
    canvas.fill(np.hypot(abs(canvas.x) - 17.3, abs(canvas.y) - 17.3) - 1.2, "#6e4424")


def block(canvas: Canvas) -> None:
    canvas.inked(canvas.box(0, 0, 45, 45, 5), "#3f5fa8", 1.4)
    canvas.fill(canvas.box(0, -4.5, 45, 36, 5), "#b4cdf7")
    canvas.fill(canvas.box(0, -4, 40, 31, 3.5), "#7fa3e8")
    diamond = (abs(canvas.x) + abs(canvas.y + 4) - 9) / math.sqrt(2)
    canvas.fill(stroke(diamond, 2.4), "#e6f0ff")


def door_open(canvas: Canvas) -> None:
    canvas.fill(canvas.box(0, 0, 48, 16), "#6e4424", 0.28)
    for x in (-11, 0, 11):
        canvas.fill(canvas.box(x, 0, 6, 3, 1.5), "#6e4424", 0.55)
    door_posts(canvas, "#5fe08a")


def door(canvas: Canvas) -> None:
    canvas.inked(canvas.box(0, 0, 48, 19), WOOD)
    for y in (-3.3, 3.3):
        canvas.fill(canvas.box(0, y, 48, 1), "#8c5226")
    canvas.inked(canvas.box(0, 0, 9, 12, 2), GOLD, 1.2)
    canvas.fill(canvas.box(0, 0, 1.4, 20), INK)
    door_posts(canvas, "#ff5c5c")


def door_posts(canvas: Canvas, lamp: str) -> None:
    for x in (-22, 22):
        canvas.inked(canvas.box(x, 0, 7, 27, 2), "#e0a458")
        canvas.inked(canvas.box(x, 0, 3, 10, 1.5), lamp, 0.8)


def teleporter(canvas: Canvas) -> None:
    canvas.inked(canvas.circle(0, 0, 21.5), "#e9defc")
    well = canvas.circle(0, 0, 18)
    canvas.inked(well, "#5b2fd0", 1)
    distance, turn = np.hypot(canvas.x, canvas.y), np.arctan2(canvas.y, canvas.x)
    arms = (0.3 - np.sin(3 * turn + distance * 0.38)) * distance / 5
    canvas.fill(arms, "#b48cff", blur=1.2, within=well)
    canvas.fill(canvas.circle(0, 0, 5), WHITE, blur=8)


def exit_shut(canvas: Canvas) -> None:
    stairs(canvas, "#8f97b8", ("#4a4468", "#3f3a5c", "#353050", "#2b2642"))
    for x in (-15, -5, 5, 15):
        canvas.inked(canvas.box(x, 0, 3, 48), "#b9c0da", 1)
    canvas.inked(stroke(canvas.circle(0, -5, 5.5), 2.5), "#eef1fa", 1.2)
    canvas.inked(canvas.box(0, 3, 18, 14, 3), GOLD)
    canvas.fill(canvas.line(3, (0, 1), (0, 5)), INK)


def exit_open(canvas: Canvas) -> None:
    canvas.fill(canvas.box(0, 0, 70, 70, 22), "#b8ffcf", 0.9, blur=24)
    stairs(canvas, "#5fe08a", ("#2c9c68", "#5fd08f", "#aef2c2", "#f4fff4"))
    canvas.inked(canvas.line(4.5, (-8, 5), (0, -4), (8, 5)), WHITE)


def stairs(canvas: Canvas, frame: str, steps: tuple[str, ...]) -> None:
    canvas.inked(canvas.box(0, 0, 60, 60, 8), frame, 2)
    canvas.fill(canvas.box(0, 0, 50, 50, 3), INK)
    for index, color in enumerate(steps):
        canvas.fill(canvas.box(0, 18 - index * 12, 47, 11, 1.5), color)


def alert(canvas: Canvas) -> None:
    canvas.inked(canvas.circle(0, 0, 11), "#f5424f")
    canvas.fill(union(canvas.line(3.6, (0, -6), (0, 1)), canvas.circle(0, 6, 2)), WHITE)


def arrow(canvas: Canvas) -> None:
    canvas.inked(canvas.polygon((7, 0), (-5, 7), (-2, 0), (-5, -7)) - 0.5, WHITE, 1.3)


def spark(canvas: Canvas) -> None:
    canvas.fill(canvas.circle(0, 0, 22), WHITE, blur=3)


def ring(canvas: Canvas) -> None:
    canvas.fill(stroke(canvas.circle(0, 0, 90), 5), WHITE, blur=3)
    canvas.fill(-canvas.circle(0, 0, 80), WHITE, 0.35, blur=30, within=canvas.circle(0, 0, 90))


def pointer(canvas: Canvas) -> None:
    corners = np.maximum(stroke(canvas.box(0, 0, 43, 43, 6), 2.6), 11 - abs(canvas.x))
    canvas.inked(np.maximum(corners, 11 - abs(canvas.y)), WHITE, 1)


# These are drawn twice, the second time as NAME_step, in mid-stride.
WALKERS = [swarm, brute, guard, swimmer, wisp]
FIGURES: list[Callable[[Canvas], None]] = [
    *(player, *WALKERS, gem, heart, flare, crate, block, door, door_open, teleporter),
    *(exit_shut, exit_open, alert, arrow, spark, ring, pointer),
]
SIZES = dict.fromkeys(["brute", "exit_shut", "exit_open"], 2 * TILE) | {"ring": 4 * TILE}
GLOWING = ["spark", "ring", "gem", "flare", "wisp", "exit_open"]
