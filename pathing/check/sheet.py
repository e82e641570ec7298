"""A picture of a map to draw marks on, with a key to their colours."""

from __future__ import annotations

import math

from PIL import Image, ImageDraw, ImageFont

from ..scene.level.level import Level
from ..tiled.values import Point
from .painter import paint_map

RGB = tuple[int, int, int]

_BACKGROUND = (30, 32, 38)
_SMALLEST, _LARGEST = 640, 2560  # pixels on the longer side
_KEY_WIDTH, _KEY_LINE = 190, 24


class Sheet:
    def __init__(self, level: Level) -> None:
        left, bottom, right, top = level.bounds
        longer = max(right - left, top - bottom)
        self._scale = min(math.ceil(_SMALLEST / longer), _LARGEST / longer)
        self._corner = (left, top)
        picture = paint_map(level.contents.map, self._scale)
        self._canvas = Image.new("RGB", picture.size, _BACKGROUND)
        self._canvas.paste(picture, mask=picture)
        self._draw = ImageDraw.Draw(self._canvas)
        self._key: dict[str, RGB] = {}

    def _pixel(self, point: Point) -> Point:
        left, top = self._corner
        return (point[0] - left) * self._scale, (top - point[1]) * self._scale

    def line(self, start: Point, end: Point, color: RGB, label: str) -> None:
        self._draw.line([self._pixel(start), self._pixel(end)], color, 7)
        self._key[label] = color

    def dot(self, point: Point, radius: int, color: RGB, label: str) -> None:
        x, y = self._pixel(point)
        if 0 <= x <= self._canvas.width and 0 <= y <= self._canvas.height:
            self._draw.circle((x, y), radius, color, "black")
            self._key[label] = color

    def with_key(self) -> Image.Image:
        width, height = self._canvas.size
        size = (width + _KEY_WIDTH, max(height, _KEY_LINE * (len(self._key) + 1)))
        image = Image.new("RGB", size, _BACKGROUND)
        image.paste(self._canvas)
        draw, font = ImageDraw.Draw(image), ImageFont.load_default(15)
        for line, (label, color) in enumerate(self._key.items()):
            x, y = width + 14, 14 + line * _KEY_LINE
            draw.rectangle((x, y, x + 14, y + 14), color)
            draw.text((x + 22, y - 2), label, "white", font)
        return image
