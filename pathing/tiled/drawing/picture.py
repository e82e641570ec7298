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
from ..fields import number_of
from ..images import ImageFile, Marker
from ..model import ImageLayer, Layer, MapObject, ObjectLayer, Tile, TiledMap, TileLayer
from ..projection import Projection
from ..raster import TOLERANCE
from ..shapes import (
    Flips,
    Placement,
    add,
    collision_outline,
    place_in_cell,
    place_object,
    times,
    turn,
)
from ..values import Point
from .lettering import Lettering

# An object's properties that `arcade.load_tilemap` puts on its sprite, for moving platforms.
MOTION = (
    *("change_x", "change_y"),
    *("boundary_left", "boundary_right", "boundary_bottom", "boundary_top"),
)
_ELLIPSE_CORNERS = 8  # of a hit box, as in Arcade's own loader
_MOST_OBJECTS_COMPARED = 2048  # each with each, in about ten milliseconds


class Cut(NamedTuple):
    """Part of an image, and its flips. Equal cuts have equal pixels, also across reloads."""

    image: ImageFile | Lettering | Marker | None  # None is a tile with no image
    corner: tuple[int, int]
    size: tuple[int, int]
    flips: Flips = Flips()

    def pixels(self) -> Image.Image:
        """Before they are flipped."""
        if self.image is None:
            return Image.new("RGBA", self.size)
        left, top = self.corner
        return self.image.pixels.crop((left, top, left + self.size[0], top + self.size[1]))


class Keyframe(NamedTuple):
    cut: Cut
    milliseconds: int = 0
    tile_id: int = 0


@dataclass
class Look:
    """All there is to a sprite but its position."""

    frames: list[Keyframe]  # a still picture has one
    scale: Point  # of the first frame, once it is flipped
    angle: float = 0.0
    opacity: float = 1.0
    visible: bool = True
    is_animated: bool = False
    collision_shapes: tuple[tuple[Point, ...], ...] = ()  # from the first frame's centre, unscaled
    motion: dict[str, float] = field(default_factory=dict)  # by the name of a sprite's attribute
    properties: dict[str, Any] = field(default_factory=dict)

    @property
    def size(self) -> Point:
        cut = self.frames[0].cut
        width, height = cut.size[::-1] if cut.flips.diagonal else cut.size
        return width * self.scale[0], height * self.scale[1]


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
    shown = [(tile.tileset[number], duration) for number, duration in tile.frames] or [(tile, 0)]
    frames = [Keyframe(_cut_of(frame, flips), duration, frame.id) for frame, duration in shown]
    # The first frame is stretched to the size of the tile that it stands for.
    across, up = (own / first for own, first in zip(tile.size, frames[0].cut.size, strict=True))
    if flips.diagonal:
        across, up = up, across
    shapes = (
        [flips.apply(point, tile.size) for point in _hit_box_corners(shape, tile)]
        for shape in tile.shapes
    )
    return Look(
        frames=frames,
        scale=(placement.scale[0] * across, placement.scale[1] * up),
        angle=placement.angle,
        is_animated=bool(tile.frames),
        collision_shapes=tuple(
            tuple((x / across, y / up) for x, y in shape) for shape in shapes if len(shape) > 1
        ),
        properties=_named(tile.all_properties | {"tile_id": tile.id}, tile.class_name),
    )


def _cut_of(tile: Tile, flips: Flips) -> Cut:
    if isinstance(tile.image, ImageFile):
        return Cut(tile.image, tile.corner, tile.size, flips)
    marker = Marker.for_size(tile.size)
    return Cut(tile.image and marker, (0, 0), marker.size, flips)


def _hit_box_corners(shape: MapObject, tile: Tile) -> tuple[Point, ...]:
    """The corners that Arcade's own loader gives a collision shape."""
    corners = None
    if shape.shape == "ellipse" and any(shape.size):
        x, y = times(shape.size, 0.5)
        angles = (step * math.tau / _ELLIPSE_CORNERS for step in range(_ELLIPSE_CORNERS))
        corners = [(x + x * math.cos(angle), y + y * math.sin(angle)) for angle in angles]
    points = collision_outline(shape, tile, corners).points
    return points[:-1] if points[0] == points[-1] else points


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
    keys = (rows.astype(np.int64) << 32) + columns
    overlaps = (
        projection.orientation != "orthogonal"
        or any(not np.allclose(look.size, projection.tile_size) for look in looks)
        or bool((shifts != shifts[:1]).any())
    )
    # Where the order does not show, it is Arcade's: by rows, from the top left.
    order = np.lexsort(projection.draw_order(columns, rows)[::-1]) if overlaps else slice(None)
    return PictureLayer(layer, looks, indices[order], centers[order], keys[order], overlaps)


def _object_picture(layer: ObjectLayer, projection: Projection) -> PictureLayer:
    items = [item for item in layer.objects if item.tile or item.text]
    drawn = [_object_look(item, layer, projection) for item in items]
    keys = np.array([item.id for item in items], np.int64)
    if len(np.unique(keys)) < len(keys):  # maps from before Tiled 0.11 have no ids
        keys = np.arange(len(keys), dtype=np.int64)
    centers = np.array([center for _, center in drawn], float).reshape(-1, 2)
    looks = [look for look, _ in drawn]
    order = np.arange(len(items))
    if layer.sorted_by_y and items:
        by_y = np.argsort([projection.project(*item.position)[1] for item in items], kind="stable")
        if _order_shows(by_y, looks, centers):
            order = by_y
    return PictureLayer(layer, looks, order, centers[order], keys[order], True)


def _order_shows(order: NDArray[np.intp], looks: list[Look], centers: NDArray[np.float64]) -> bool:
    """Whether it puts any object over one that covers it in the file's order, which is Arcade's."""
    if len(order) > _MOST_OBJECTS_COMPARED:
        return True
    halves = np.abs([look.size for look in looks]) / 2
    angles = np.radians([[look.angle] for look in looks])
    reaches = halves * np.abs(np.cos(angles)) + halves[:, ::-1] * np.abs(np.sin(angles))
    lows, highs = (centers - reaches + TOLERANCE)[order], (centers + reaches)[order]
    before = (lows[:, None, 0] < highs[:, 0]) & (lows[:, None, 1] < highs[:, 1])
    return bool(np.triu(before & before.T & (order[:, None] > order)).any())


def _object_look(item: MapObject, layer: Layer, projection: Projection) -> tuple[Look, Point]:
    if item.tile:
        placement = place_object(item, item.tile, layer, projection)
        look, center = _tile_look(placement), placement.center
    else:
        lettering = Lettering.of(item)
        width, height = times(lettering.size, projection.scaling)
        look = _whole_look(lettering, projection)
        look.angle = item.rotation
        position = projection.object_to_world(item.position, layer.offset)
        center = add(position, turn((width / 2, -height / 2), item.rotation))
    look.opacity, look.visible = item.opacity, item.visible
    tile_id = {"tile_id": item.tile.tile.id} if item.tile else {}
    look.properties = _named(item.all_properties | tile_id, item.shown_class, item.name)
    # Only its own: a class that has all six would pin a platform to boundaries of 0.
    numbers = {name: number_of(item.properties[name]) for name in MOTION if name in item.properties}
    look.motion = {name: number for name, number in numbers.items() if math.isfinite(number)}
    return look, center


def _whole_look(image: ImageFile | Lettering | Marker, projection: Projection) -> Look:
    scale = (projection.scaling, projection.scaling)
    return Look([Keyframe(Cut(image, (0, 0), image.size))], scale)


def _image_picture(layer: ImageLayer, tiled_map: TiledMap) -> PictureLayer:
    looks, centers = [], np.zeros((0, 2))
    if layer.image:
        looks = [_whole_look(layer.image, tiled_map.projection)]
        looks[0].properties = layer.all_properties
        width, height = size = looks[0].size
        x, y = tiled_map.projection.to_world(*layer.offset)
        left, bottom, right, top = tiled_map.bounds
        repeat = (False, False) if isinstance(layer.image, Marker) else layer.repeat
        across = _repeats(x, width, left, right) if repeat[0] else range(1)
        up = _repeats(y - height, height, bottom, top) if repeat[1] else range(1)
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
