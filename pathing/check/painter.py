"""Drawing a map with Pillow, which needs no window."""

from __future__ import annotations

import math
from itertools import compress

import numpy as np
from PIL import Image

from ..tiled.drawing.picture import Look, PictureLayer, picture_of
from ..tiled.limits import MAX_IMAGE_PIXELS
from ..tiled.model import TiledMap

_FLIPS = Image.Transpose.TRANSPOSE, Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM


def paint_map(tiled_map: TiledMap, scale: float = 1) -> Image.Image:
    """The visible layers over the map's bounds, on a transparent ground."""
    left, bottom, right, top = tiled_map.bounds
    size = (math.ceil((right - left) * scale), math.ceil((top - bottom) * scale))
    canvas = Image.new("RGBA", size)
    for picture in picture_of(tiled_map):
        if picture.layer.visible:
            _paint_layer(canvas, picture, (left, top), scale)
    return canvas


def _paint_layer(
    canvas: Image.Image, picture: PictureLayer, corner: tuple[float, float], scale: float
) -> None:
    stamps = [_stamp(look, picture.layer.tint, scale) for look in picture.looks]
    centers = (picture.centers - corner) * (scale, -scale)
    for index, (x, y) in zip(picture.look_indices.tolist(), centers.tolist(), strict=True):
        if stamp := stamps[index]:
            x, y = math.floor(x - stamp.width / 2 + 0.5), math.floor(y - stamp.height / 2 + 0.5)
            if -stamp.width < x < canvas.width and -stamp.height < y < canvas.height:
                canvas.alpha_composite(stamp, (x, y))


def _stamp(look: Look, tint: tuple[float, ...], scale: float) -> Image.Image | None:
    # Rounding up leaves no seams between tiles.
    width, height = (max(1, math.ceil(abs(side) * scale - 1e-6)) for side in look.size)
    if not look.visible or width**2 + height**2 > MAX_IMAGE_PIXELS:
        return None
    method = Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.BOX
    cut = look.frames[0].cut
    image = cut.pixels()
    for flip in compress(_FLIPS, cut.flips):
        image = image.transpose(flip)
    image = image.resize((width, height), method)
    tinted = np.asarray(image) * np.multiply(tint, (1, 1, 1, look.opacity), dtype=np.float32)
    return Image.fromarray(tinted.round().astype(np.uint8)).rotate(-look.angle, expand=True)
