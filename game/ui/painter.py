"""Draws panels, icons and text in screen space, as if from scratch each frame."""

from functools import cache, lru_cache

import arcade
from arcade.hitbox import algo_bounding_box
from arcade.types import Color, Rect
from PIL import Image, ImageDraw
from pyglet.graphics import Batch

from .. import sprites

WHITE, DIM, INK = Color(255, 255, 255), Color(200, 192, 228), Color(36, 29, 59)
GOLD, GREEN, RED = Color(255, 214, 92), Color(112, 232, 152), Color(255, 112, 122)
BLUE = Color(143, 240, 255)

# A corner radius, a fill and an outline.
PANEL_STYLES = {
    "panel": (12, "#241d3bee", "#6a5d99"),
    "key": (5, "#ece7fa", "#9a8fc4"),
    "floor": (12, "#d9c196", "#a99bd0"),
}
OVERSAMPLING = 3  # A panel is drawn so many times larger and shrunk, to smooth its corners.


@lru_cache(64)
def _panel_texture(style: str, width: int, height: int) -> arcade.Texture:
    """`arcade.gui` has nine-patch textures, but it cannot be imported without a display."""
    radius, fill, outline = PANEL_STYLES[style]
    image = Image.new("RGBA", (width * OVERSAMPLING, height * OVERSAMPLING))
    box = (0, 0, image.width - 1, image.height - 1)
    ImageDraw.Draw(image).rounded_rectangle(box, radius * OVERSAMPLING, fill, outline, 4)
    return arcade.Texture(image.reduce(OVERSAMPLING), hit_box_algorithm=algo_bounding_box)


@cache
def _load_fonts() -> None:
    arcade.resources.load_liberation_fonts()


class Painter:
    """Laying text out is slow, so a label is kept for as long as each frame asks for it again."""

    def __init__(self) -> None:
        _load_fonts()
        self._batch = Batch()
        self._spare: dict[tuple[object, ...], list[arcade.Text]] = {}
        self._used: dict[tuple[object, ...], list[arcade.Text]] = {}

    def label(
        self, text: str, size: float = 13, color: Color = WHITE, wrap: int | None = None
    ) -> arcade.Text:
        """A label to measure and then `put`. It is drawn by `finish`, over panels and icons."""
        key = (text, size, color, wrap)
        if self._spare.get(key):
            label = self._spare[key].pop(0)
        else:
            label = arcade.Text(
                *(text, 0, 0, color, size),
                font_name="Liberation Sans",
                bold=True,
                anchor_y="center",
                multiline=wrap is not None,
                width=wrap,
                batch=self._batch,
            )
        self._used.setdefault(key, []).append(label)
        return label

    def put(self, label: arcade.Text, x: float, y: float, anchor: float = 0) -> float:
        """Place a label and return its right edge. `anchor` is 0 for its left, 1 for its right."""
        position = (round(x - label.content_width * anchor), round(y))
        if (label.x, label.y) != position:
            label.position = position
        return position[0] + label.content_width

    def panel(self, rectangle: Rect, style: str = "panel") -> None:
        left, bottom, width, height = map(round, rectangle.lbwh)
        texture = _panel_texture(style, width, height)
        arcade.draw_texture_rect(texture, arcade.LBWH(left, bottom, width, height))

    def icon(self, name: str, x: float, y: float, size: float = 48, color: Color = WHITE) -> None:
        rectangle = arcade.XYWH(x, y, size, size)
        arcade.draw_texture_rect(sprites.texture(name), rectangle, color=color)

    def meter(self, rectangle: Rect, share: float, color: Color) -> None:
        arcade.draw_rect_filled(rectangle, (90, 80, 130))
        left, bottom, width, height = rectangle.lbwh
        arcade.draw_lbwh_rectangle_filled(left, bottom, width * share, height, color)

    def finish(self) -> None:
        for labels in self._spare.values():
            for label in labels:
                label.label.delete()
        self._spare, self._used = self._used, {}
        self._batch.draw()
