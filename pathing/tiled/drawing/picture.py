"""What to draw for each layer, as plain data for Arcade's sprites or for Pillow."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...errors import LevelError
from .. import limits
from ..images import ImageFile
from ..model import ImageLayer, Layer, MapObject, ObjectLayer, TiledMap, TileLayer
from ..projection import Projection
from ..shapes import Flips, Placement, add, collision_outline, place_in_cell, place_object, turn
from ..values import Point
from .lettering import Lettering


class Cut(NamedTuple):
    """Part of an image, flipped. Equal cuts have equal pixels, also across reloads."""

    image: ImageFile | Lettering | None  # None is a tile with no image
    corner: tuple[int, int]
    size: tuple[int, int]
    flips: Flips = Flips()

    def pixels(self) -> Image.Image:
        if self.image is None:
            pixels = Image.new("RGBA", self.size)
        else:
            left, top = self.corner
            pixels = self.image.pixels.crop((left, top, left + self.size[0], top + self.size[1]))
        ways = Image.Transpose
        methods = (ways.TRANSPOSE, ways.FLIP_LEFT_RIGHT, ways.FLIP_TOP_BOTTOM)
        for wanted, method in zip(self.flips, methods, strict=True):
            if wanted:
                pixels = pixels.transpose(method)
        return pixels


@dataclass
class Look:
    """All there is to a sprite but its position."""

    frames: list[tuple[Cut, float]]  # with seconds; a still picture has one
    size: Point
    angle: float = 0.0
    opacity: float = 1.0
    visible: bool = True
    collision_points: tuple[Point, ...] = ()  # from the centre, as fractions of the size
    properties: dict[str, Any] = field(default_factory=dict)


@dataclass
class PictureLayer:
    """A layer's sprites in drawing order. A key names the same sprite in the next reading."""

    layer: Layer
    looks: list[Look]
    look_indices: NDArray[np.intp]
    centers: NDArray[np.float64]
    keys: NDArray[np.int64]
    overlaps: bool  # whether the order shows


def picture_of(tiled_map: TiledMap) -> list[PictureLayer]:
    tile_layers = (layer for layer in tiled_map.layers if isinstance(layer, TileLayer))
    if sum(np.count_nonzero(layer.cells >= 0) for layer in tile_layers) > limits.MAX_SPRITES:
        raise LevelError(
            f"{tiled_map.path}: the limit for drawing is {limits.MAX_SPRITES:,} tiles. "
            "Split the map."
        )
    pictures = []
    for layer in tiled_map.layers:
        if isinstance(layer, TileLayer):
            pictures.append(_tile_picture(layer, tiled_map.projection))
        elif isinstance(layer, ObjectLayer):
            pictures.append(_object_picture(layer, tiled_map.projection))
        elif isinstance(layer, ImageLayer):
            pictures.append(_image_picture(layer, tiled_map))
    return pictures


def _tile_look(placement: Placement) -> Look:
    tile, flips = placement.tile, placement.flips
    shown = [(tile.tileset[number], duration / 1000) for number, duration in tile.frames]
    frames = [
        (Cut(frame.image, frame.corner, frame.size, flips), seconds)
        for frame, seconds in shown or [(tile, 0.0)]
    ]
    width, height = tile.size[::-1] if flips.diagonal else tile.size
    outlines = (collision_outline(shape, tile).points for shape in tile.shapes)
    corners = (
        flips.apply(point, tile.size) for each in outlines if len(each) > 1 for point in each
    )
    return Look(
        frames=frames,
        size=(width * placement.scale[0], height * placement.scale[1]),
        angle=placement.angle,
        collision_points=tuple((x / width, y / height) for x, y in corners),
        properties=_named(tile.properties | {"tile_id": tile.id}, tile.class_name),
    )


def _named(properties: dict[str, Any], class_name: str, name: str = "") -> dict[str, Any]:
    """Add the class and name under the keys that Arcade's own loader uses."""
    return properties | {key: text for key, text in (("class", class_name), ("name", name)) if text}


def _tile_picture(layer: TileLayer, projection: Projection) -> PictureLayer:
    placements = [place_in_cell(flipped, projection) for flipped in layer.palette]
    looks = [_tile_look(placement) for placement in placements]
    rows, columns = np.nonzero(layer.cells >= 0)
    indices = layer.cells[rows, columns].astype(np.intp)
    columns, rows = columns + layer.extent[0], rows + layer.extent[1]
    shifts = np.array([placement.center for placement in placements], float).reshape(-1, 2)
    centers = projection.anchors(columns, rows, layer.offset) + shifts[indices]
    order = np.lexsort(projection.draw_order(columns, rows)[::-1])
    keys = (rows.astype(np.int64) << 32) + columns
    cell = (projection.tile_width, projection.tile_height)
    overlaps = (
        projection.orientation != "orthogonal"
        or any(look.size != cell for look in looks)
        or bool((shifts != shifts[:1]).any())
    )
    return PictureLayer(layer, looks, indices[order], centers[order], keys[order], overlaps)


def _object_picture(layer: ObjectLayer, projection: Projection) -> PictureLayer:
    items = [item for item in layer.objects if item.tile or item.text]
    if layer.sorted_by_y:
        items.sort(key=lambda item: projection.project(*item.position)[1])
    drawn = [_object_look(item, layer, projection) for item in items]
    keys = np.array([item.id for item in items], np.int64)
    if len(np.unique(keys)) < len(keys):  # maps from before Tiled 0.11 have no ids
        keys = np.arange(len(keys), dtype=np.int64)
    centers = np.array([center for _, center in drawn], float).reshape(-1, 2)
    looks = [look for look, _ in drawn]
    return PictureLayer(layer, looks, np.arange(len(items)), centers, keys, True)


def _object_look(item: MapObject, layer: Layer, projection: Projection) -> tuple[Look, Point]:
    if item.tile:
        placement = place_object(item, item.tile, layer, projection)
        look, center = _tile_look(placement), placement.center
    else:
        lettering = Lettering.of(item)
        width, height = lettering.size
        look = Look([(Cut(lettering, (0, 0), lettering.size), 0.0)], lettering.size, item.rotation)
        position = projection.object_to_world(item.position, layer.offset)
        center = add(position, turn((width / 2, -height / 2), item.rotation))
    look.opacity, look.visible = item.opacity, item.visible
    look.properties = _named(look.properties | item.properties, item.class_name, item.name)
    return look, center


def _image_picture(layer: ImageLayer, tiled_map: TiledMap) -> PictureLayer:
    looks, centers = [], np.zeros((0, 2))
    if layer.image:
        width, height = size = layer.image.size
        looks = [Look([(Cut(layer.image, (0, 0), size), 0.0)], size)]
        x, y = tiled_map.projection.to_world(*layer.offset)
        left, bottom, right, top = tiled_map.bounds
        across = _repeats(x, width, left, right) if layer.repeat[0] else range(1)
        up = _repeats(y - height, height, bottom, top) if layer.repeat[1] else range(1)
        if (across.stop - across.start) * (up.stop - up.start) > limits.MAX_ELEMENTS:
            raise LevelError(
                f"{layer.place}: the image repeats more than the limit of "
                f"{limits.MAX_ELEMENTS:,} times. Use a larger image."
            )
        steps = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)
        centers = steps * size + (x + width / 2, y - height / 2)
    count = len(centers)
    keys = np.arange(count, dtype=np.int64)
    return PictureLayer(layer, looks, np.zeros(count, np.intp), centers, keys, False)


def _repeats(start: float, step: float, low: float, high: float) -> range:
    """The copies of an image that reach from `low` to `high`."""
    return range(math.floor((low - start) / step), math.ceil((high - start) / step))
