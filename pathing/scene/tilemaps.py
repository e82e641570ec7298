"""The grid of a map that a game loaded with `arcade.load_tilemap`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..checks import Point, as_number, as_point
from ..search.grid import Grid
from ..tiled.raster import TOLERANCE, rasterize
from ..tiled.shapes import add, shape_corners, times, turn
from .footprints import grid_of_sprites

if TYPE_CHECKING:
    from arcade import TileMap

ROUNDING = 0.02  # Pixels. Arcade rounds the place of a tile object to a hundredth.


class Frame(NamedTuple):
    """How a layer lies in the world. Arcade applies its `layer_options` and then forgets them."""

    scaling: float
    offset: Point

    def to_world(self, point: Point) -> Point:
        """From the map's pixels, y up."""
        return add(times(point, self.scaling), self.offset)

    @classmethod
    def through(cls, scaling: float, on_map: Point, in_world: Point) -> Frame:
        return cls(scaling, add(in_world, times(on_map, -scaling)))

    def is_like(self, other: Frame) -> bool:
        return math.isclose(self.scaling, other.scaling) and (
            math.dist(self.offset, other.offset) < ROUNDING
        )


def grid_of_tilemap(
    tile_map: TileMap, obstacles: str | Iterable[str], cell_size: float | None
) -> Grid:
    """A grid on which the sprites and shapes of the named layers and groups are blocked.

    It covers the map and each of those layers, and its cells line up with the finest layer's tiles.
    """
    if not hasattr(tile_map, "tiled_map"):
        raise ValueError(f"tile_map must be what arcade.load_tilemap returns, not {tile_map!r}")
    own = Frame(tile_map.scaling, as_point(tile_map.offset, "the tile map's offset"))
    layers = _named_layers(tile_map, obstacles)
    found = [_frame_of(layer, tile_map, own) for layer in layers]
    frames = [own if frame is None or frame.is_like(own) else frame for frame in found]
    known = (frame for frame, evidence in zip(frames, found, strict=True) if evidence)
    finest = min(known, key=lambda frame: frame.scaling, default=own)
    if cell_size is None:
        sides = int(tile_map.tile_width), int(tile_map.tile_height)
        cell_size = max(math.gcd(*sides), min(sides) / 4) * finest.scaling
    cell_size = as_number(cell_size, "cell_size")

    size = tile_map.width * tile_map.tile_width, tile_map.height * tile_map.tile_height
    corners = [each.to_world(corner) for each in (own, *frames) for corner in ((0, 0), size)]
    cells = (np.array(corners) - finest.offset) / cell_size
    low, high = np.floor(cells.min(axis=0) + TOLERANCE), np.ceil(cells.max(axis=0) - TOLERANCE)
    origin = as_point(finest.offset + low * cell_size, "the tile map's offset")
    columns, rows = map(int, high - low)
    sprites = [sprite for layer in layers for sprite in tile_map.sprite_lists.get(layer.name, ())]
    grid = grid_of_sprites(sprites, origin, cell_size, (columns, rows))

    blocked = grid.blocked.copy()
    for layer, frame in zip(layers, frames, strict=True):
        for item in getattr(layer, "tiled_objects", ()):
            outlines = [[frame.to_world(corner) for corner in _outline_of(item, tile_map)]]
            shapes = ([], outlines) if _kind_of(item) == "polyline" else (outlines, [])
            rasterize(blocked, origin, cell_size, *shapes)
    grid.paste(blocked=blocked)
    return grid


def _layers_within(layers: Iterable[Any]) -> Iterator[Any]:
    for layer in layers:
        yield layer
        yield from _layers_within(getattr(layer, "layers", None) or ())


def _named_layers(tile_map: TileMap, obstacles: str | Iterable[str]) -> list[Any]:
    if not isinstance(obstacles, Iterable):
        raise ValueError(f"obstacles must be a layer's name or a list of names, not {obstacles!r}")
    names = [obstacles] if isinstance(obstacles, str) else list(obstacles)
    layers = list(_layers_within(tile_map.tiled_map.layers))
    known = [layer.name for layer in layers]
    for name in names:
        if name not in known:
            raise ValueError(
                f"obstacles names the layer {name!r}, but the tile map has only "
                + ", ".join(map(repr, known))
            )
    return list(_layers_within(layer for layer in layers if layer.name in names))


def _frame_of(layer: Any, tile_map: TileMap, own: Frame) -> Frame | None:
    """Read back from where Arcade put the layer's things. None if they do not tell."""
    sprites = list(tile_map.sprite_lists.get(layer.name, ()))
    if hasattr(layer, "tiled_objects"):
        return _frame_of_rectangle(layer, tile_map) or _frame_of_objects(layer, sprites, tile_map)
    if sprites and hasattr(layer, "data"):
        return _frame_of_tiles(layer, sprites, tile_map, own)
    return None


def _frame_of_objects(layer: Any, sprites: list[Any], tile_map: TileMap) -> Frame | None:
    items = [item for item in layer.tiled_objects if _kind_of(item) == "tile"]
    if len(items) != len(sprites):
        return None
    frames = []
    for item, sprite in zip(items, sprites, strict=True):
        if item.size.width:
            half = turn(times(item.size, 0.5), item.rotation or 0)
            center = add(_anchor_of(item, tile_map), half)
            frames.append(Frame.through(sprite.width / item.size.width, center, sprite.position))
    return _agreed(frames)


def _frame_of_tiles(layer: Any, sprites: list[Any], tile_map: TileMap, own: Frame) -> Frame | None:
    scaling, sizes = sprites[0].scale_x, np.array([each.size for each in sprites])
    corners = np.array([each.position for each in sprites]) - sizes / 2
    tile = np.array([tile_map.tile_width, tile_map.tile_height])
    rows, columns = np.nonzero(layer.data)
    if len(rows) == len(sprites):
        places = np.column_stack([columns, tile_map.height - 1 - rows]) * tile
        ends = (Frame.through(scaling, places[at].tolist(), corners[at].tolist()) for at in (0, -1))
        if frame := _agreed(list(ends)):
            return frame
    # The game has added, killed or sorted some. Do they still lie on tiles from the map's corner?
    steps = (corners - own.offset) / (tile * (scaling or math.nan))
    is_tiled = scaling > 0 and np.median(np.abs(steps - np.rint(steps)).max(axis=1)) < TOLERANCE
    return Frame(scaling, own.offset) if is_tiled else None


def _agreed(frames: list[Frame]) -> Frame | None:
    """The frame that the first and the last share. None if the game has moved or resized one."""
    is_sure = frames and frames[0].scaling > 0 and frames[0].is_like(frames[-1])
    return frames[0] if is_sure else None


def _frame_of_rectangle(layer: Any, tile_map: TileMap) -> Frame | None:
    """A rectangle is the only shape that Arcade scales. Its list has no entry for a first text."""
    items = [item for item in layer.tiled_objects if _kind_of(item) != "tile"]
    entries = tile_map.object_lists.get(layer.name, [])
    for item, entry in zip(reversed(items), reversed(entries), strict=False):
        corners: Any = entry.shape
        if _kind_of(item) == "rectangle" and item.size.width and np.shape(corners) == (4, 2):
            scaling = (corners[1][0] - corners[0][0]) / item.size.width
            return _agreed([Frame.through(scaling, _anchor_of(item, tile_map), corners[0])])
    return None


def _kind_of(item: Any) -> str:
    return type(item).__name__.lower()


def _anchor_of(item: Any, tile_map: TileMap) -> Point:
    return item.coordinates.x, tile_map.height * tile_map.tile_height - item.coordinates.y


def _outline_of(item: Any, tile_map: TileMap) -> list[Point]:
    """From the parsed map, since `object_lists` drops rotation and misplaces all but rectangles."""
    kind = _kind_of(item)
    is_sized = kind in ("rectangle", "ellipse")
    corners = shape_corners(kind, item.size) if is_sized else getattr(item, "points", [])
    return [add(_anchor_of(item, tile_map), turn((x, -y), item.rotation or 0)) for x, y in corners]
