"""Why a map's marks do not tell where its walls are, each with the argument that would."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...errors import LevelError
from ..images import ImageFile
from ..model import Layer, ObjectLayer, Taggable, Tile, TiledMap, TileLayer
from .names import listed
from .tags import WALKING_PROPERTIES

_MOST_NAMES = 40  # in a line to paste


def unmarked(tiled_map: TiledMap) -> LevelError:
    layers = listed(layer.name for layer in tiled_map.layers) or "none"
    names = list(dict.fromkeys(_likely_obstacles(tiled_map)))[:_MOST_NAMES]
    advice = f"Pass obstacles={names!r} to load_level, keeping only the names that block. "
    return LevelError(
        f"{tiled_map.path}: nothing is tagged as an obstacle. Its layers: {layers}. "
        f"{advice if names else ''}In Tiled you can name a layer 'Walls' or 'Collision', give a "
        "tile or object the class 'wall' or a true property 'collides', or draw collision shapes "
        "on tiles. For a map with no walls, pass obstacles=()."
    )


def ambiguous(tiled_map: TiledMap, layers: Iterable[Layer]) -> LevelError:
    names = list(dict.fromkeys(layer.full_name for layer in layers))
    return LevelError(
        f"{tiled_map.path}: {listed(names)} may be a backdrop or real walls, as another layer has "
        f"a wall's name too. Pass ignore={names!r} to load_level for a backdrop, or "
        f"extra_obstacles={names!r} for walls. Or give the layer a property 'collides' in Tiled."
    )


def check_for_filler(layer: TileLayer) -> None:
    """Refuse a layer that blocks the whole map, if its open ground was painted with a blank."""
    blanks = list(dict.fromkeys(each.tile for each in layer.palette if _is_blank(each.tile)))
    if blanks:
        names = [tile.tileset.name_of(tile.id) for tile in blanks[:_MOST_NAMES]]
        tile = blanks[0]
        kind = f", of the class {tile.class_name!r}" if tile.class_name else ""
        raise LevelError(
            f"{layer.place}: it leaves no open ground, as it is filled with a transparent tile: "
            f"tile {tile.id} of the tileset {tile.tileset.name!r}{kind}. Pass ignore={names!r} to "
            "load_level, or erase that tile in Tiled."
        )


def _is_blank(tile: Tile) -> bool:
    if not isinstance(tile.image, ImageFile):
        return tile.image is None
    (left, top), (width, height) = tile.corner, tile.size
    return tile.image.pixels.crop((left, top, left + width, top + height)).getbbox() is None


def _likely_obstacles(tiled_map: TiledMap) -> Iterator[str]:
    """Layers that have areas and are no floor, and then what tells the tiles apart."""
    yield from (layer.name for layer in tiled_map.layers if layer.name and _has_gaps(layer))
    for item in _tiles_in(tiled_map):
        if item.class_name:
            yield item.class_name
        truths = (key for key, value in item.all_properties.items() if value is True)
        yield from (key for key in truths if key.casefold() not in WALKING_PROPERTIES)


def _has_gaps(layer: Layer) -> bool:
    if isinstance(layer, ObjectLayer):
        return any(any(item.size) or item.points for item in layer.objects if not item.text)
    return isinstance(layer, TileLayer) and bool(layer.palette) and not layer.is_full


def _tiles_in(tiled_map: TiledMap) -> Iterator[Taggable]:
    for layer in tiled_map.layers:
        if isinstance(layer, TileLayer):
            yield from (flipped.tile for flipped in layer.palette)
