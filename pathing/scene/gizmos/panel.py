"""Text over the picture: a table in a corner, and a banner for an error."""

from typing import Any, NamedTuple

import arcade
from pyglet.graphics import Batch
from pyglet.math import Mat4

from . import palette
from .canvas import Canvas, plain_blending
from .palette import Color

FONT = ("Segoe UI", "Helvetica Neue", "DejaVu Sans", "Arial")
FONT_SIZE = 10
WIDTH, LINE, PADDING, MARGIN = 224, 17, 9, 10  # In pixels.
LONGEST_LABEL, LONGEST_ERROR = 20, 600  # In characters.
CORNERS = ("top right", "top left", "bottom right", "bottom left")


class Row(NamedTuple):
    label: str
    value: str = ""
    swatch: Color | None = None


class Panel:
    """Laying text out is costly, so each label is kept and changed only when its words do."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        self._context = context
        self._batch = Batch()
        self._cells: list[tuple[arcade.Text, arcade.Text]] = []
        self._banner: arcade.Text | None = None

    def draw(self, canvas: Canvas, rows: list[Row], error: str, corner: str) -> None:
        """In pixels of the active viewport. The camera is left as it was."""
        context = self._context
        projection, view = context.projection_matrix, context.view_matrix
        width, height = (max(side, 1) for side in context.viewport[2:])
        context.projection_matrix = Mat4.orthogonal_projection(0, width, 0, height, -1, 1)
        context.view_matrix = Mat4()
        try:
            has_swatches = any(row.swatch for row in rows)
            if has_swatches:
                canvas.begin()
            left = MARGIN if "left" in corner else width - MARGIN - WIDTH
            top = height - MARGIN if "top" in corner else MARGIN + 2 * PADDING + LINE * len(rows)
            self._lay_table(canvas, rows, left, top)
            self._lay_banner(error, width, height)
            if has_swatches:
                with plain_blending(context):  # Arcade's rectangles switch blending off.
                    canvas.finish()
            self._batch.draw()
        finally:
            context.projection_matrix, context.view_matrix = projection, view

    def _text(self, color: Color, **options: Any) -> arcade.Text:
        return arcade.Text("", 0, 0, color, FONT_SIZE, font_name=FONT, batch=self._batch, **options)

    def _lay_table(self, canvas: Canvas, rows: list[Row], left: int, top: int) -> None:
        while len(self._cells) < len(rows):
            pair = self._text(palette.DIM_TEXT), self._text(palette.TEXT, anchor_x="right")
            self._cells.append(pair)
        if rows:
            bottom = top - 2 * PADDING - LINE * len(rows)
            arcade.draw_lrbt_rectangle_filled(left, left + WIDTH, bottom, top, palette.PANEL)
        for number, (label, value) in enumerate(self._cells):
            row = rows[number] if number < len(rows) else Row("")
            x, y = left + PADDING, top - PADDING - LINE * (number + 1) + 4
            if row.swatch:
                canvas.dots((x + 4, y + 5), row.swatch, 9)
            _show(label, _clipped(row.label, LONGEST_LABEL), x + 14 * bool(row.swatch), y)
            _show(value, row.value, left + WIDTH - PADDING, y)

    def _lay_banner(self, error: str, width: int, height: int) -> None:
        if not error:
            if self._banner is not None:
                _show(self._banner, "", 0, 0)
            return
        text_width = max(min(width - 4 * MARGIN, 720), 40)
        if self._banner is None:
            self._banner = self._text(
                palette.TEXT, multiline=True, width=text_width, anchor_y="bottom"
            )
        if self._banner.width != text_width:
            self._banner.width = text_width
        left, bottom = (width - text_width) // 2, height // 8
        _show(self._banner, _clipped(error, LONGEST_ERROR), left, bottom)
        box = arcade.LBWH(left, bottom, text_width, self._banner.content_height)
        padded = box.resize(box.width + 2 * PADDING, box.height + 2 * PADDING)
        arcade.draw_rect_filled(padded, palette.ERROR_PANEL)


def _clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _show(label: arcade.Text, words: str, x: int, y: int) -> None:
    if label.text != words:
        label.text = words
    if words and (label.x, label.y) != (x, y):
        label.position = x, y
