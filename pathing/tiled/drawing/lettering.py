"""Text objects as images, in Pillow's own font, which is the same on every machine."""

from __future__ import annotations

import math
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from ...errors import LevelError
from ..limits import MAX_TEXT_LENGTH, MAX_TEXT_SIDE
from ..model import MapObject, Text

_SHARES = {"center": 0.5, "right": 1.0, "bottom": 1.0}  # of the spare room, before the text
_LINE_HEIGHT, _BOLD_STROKE = 1.2, 1 / 40  # in font sizes


class Lettering(NamedTuple):
    style: Text
    size: tuple[int, int]

    @classmethod
    def of(cls, item: MapObject) -> Lettering:
        assert item.text
        if max(item.size) > MAX_TEXT_SIDE or len(item.text.text) > MAX_TEXT_LENGTH:
            raise LevelError(
                f"{item.place}: the limit for a text is {MAX_TEXT_SIDE} pixels a side and "
                f"{MAX_TEXT_LENGTH:,} characters. Split it."
            )
        width, height = (max(1, math.ceil(side)) for side in item.size)
        return cls(item.text, (width, height))

    @property
    def pixels(self) -> Image.Image:
        style, (width, height) = self
        font = ImageFont.load_default(style.pixel_size)
        line_height = style.pixel_size * _LINE_HEIGHT
        lines = [line for text in style.text.splitlines() for line in self._wrapped(text, font)]
        image = Image.new("RGBA", self.size, (*style.color[:3], 0))
        draw = ImageDraw.Draw(image)
        y = (height - line_height * len(lines)) * _SHARES.get(style.vertical, 0)
        stroke = style.pixel_size * _BOLD_STROKE if style.bold else 0
        for line in lines:
            if -line_height < y < height:
                line = line[:width]  # no more letters than pixels can show
                x = (width - font.getlength(line)) * _SHARES.get(style.horizontal, 0)
                draw.text((x, y), line, style.color, font, stroke_width=stroke)
            y += line_height
        return image

    def _wrapped(self, text: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont) -> list[str]:
        if not self.style.wrap:
            return [text]
        first, *words = text.split(" ")
        lines = [first]
        for word in words:
            if font.getlength(f"{lines[-1]} {word}") <= self.size[0]:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines
