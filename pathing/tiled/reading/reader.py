"""Reading a map, with its tilesets, templates and images, into the model."""

from __future__ import annotations

from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

from .. import limits
from ..fields import Fields
from ..files import Files
from ..images import Images
from ..model import TILE_BITS, ImageLayer, Layer, MapObject, ObjectLayer, TiledMap, TileLayer
from ..projection import read_projection
from ..values import WHITE
from .documents import read_document
from .object_reader import apply_template, place_of, read_object
from .properties import PropertyTypes
from .sources import Sources
from .tile_data import Pieces, check_size, decode_layer, enclose, read_pieces
from .tilesets import TileTable

_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer", "group")


def read_map(
    path: Path, files: Files, scaling: float, previous: TiledMap | None = None
) -> TiledMap:
    """Read a map. An infinite one keeps the origin of its `previous` reading as it grows."""
    fields = read_document(files, path, "map", "")
    infinite = fields.flag("infinite")
    size = tuple(fields.integer(key, None, 0 if infinite else 1) for key in ("width", "height"))
    if infinite and previous and previous.infinite:
        size = previous.projection.size
    columns, rows = size
    if not infinite:
        check_size(fields, columns, rows)
    projection = read_projection(fields, (columns, rows), scaling)
    sources = Sources(path, files, Images(files, previous.images if previous else None))
    reader = _LayerReader(fields, path, sources, infinite)
    reader.read_members(fields, ())
    extent = (0, 0, max(columns, 1), max(rows, 1))
    if infinite:
        tile_layers = (layer for layer in reader.layers if isinstance(layer, TileLayer))
        extent = enclose(layer.extent for layer in tile_layers) or extent
        check_size(fields, *extent[2:])
    reader.decode_tiles()
    properties = sources.types.defaults(fields.text("class"), "map") | sources.types.own(fields)
    return TiledMap(
        path=path,
        projection=projection,
        infinite=infinite,
        extent=extent,
        layers=reader.layers,
        tilesets=list(reader.tiles.tilesets),
        properties=deepcopy(properties),
        background_color=fields.color("backgroundcolor"),
        class_members=sources.types.member_names,
        images=sources.images,
    )


class _LayerReader:
    def __init__(self, fields: Fields, path: Path, sources: Sources, infinite: bool) -> None:
        self.tiles = TileTable(fields.children("tilesets"), path, sources)
        self.layers: list[Layer] = []
        self._path = path
        self._sources = sources
        self._infinite = infinite
        self._template_tiles: dict[Path, TileTable] = {}
        self._undecoded: list[tuple[TileLayer, Fields, Pieces]] = []
        self._tile_count = self._corner_count = 0

    def read_members(self, parent: Fields, groups: tuple[Layer, ...]) -> None:
        if len(groups) > limits.MAX_NESTING:
            raise parent.error(f"groups are nested deeper than the limit of {limits.MAX_NESTING}.")
        for fields in parent.children("layers"):
            fields = fields.at(f"{self._path}, layer {fields.text('name')!r}")
            if len(self.layers) == limits.MAX_LAYERS:
                raise fields.error(f"the map passes the limit of {limits.MAX_LAYERS} layers.")
            common = _read_common(fields, groups, self._sources.types)
            match fields.choice("type", _LAYER_TYPES, ""):
                case "tilelayer":
                    self.layers.append(self._read_tile_layer(fields, common))
                case "objectgroup":
                    self.layers.append(self._read_object_layer(fields, common))
                case "imagelayer":
                    self.layers.append(self._read_image_layer(fields, common))
                case "group":
                    self.layers.append(group := Layer(**common))
                    self.read_members(fields, (group, *groups))

    def decode_tiles(self) -> None:
        """Left until every size is known to be within the limits."""
        for layer, fields, pieces in self._undecoded:
            gids = decode_layer(fields, pieces, layer.extent)
            empty = gids & TILE_BITS == 0
            distinct = np.unique(gids[~empty])
            if len(distinct) > limits.MAX_DISTINCT_TILES:
                raise fields.error(
                    f"it passes the limit of {limits.MAX_DISTINCT_TILES:,} different tiles."
                )
            layer.palette = [self.tiles.find(gid, fields) for gid in distinct.tolist()]
            layer.cells = np.searchsorted(distinct, gids).astype(np.int32)
            layer.cells[empty] = -1

    def _read_tile_layer(self, fields: Fields, common: dict[str, Any]) -> TileLayer:
        pieces = read_pieces(fields, self._infinite)
        extent = enclose(rectangle for rectangle, _ in pieces) or (0, 0, 0, 0)
        check_size(fields, *extent[2:])
        decoded = sum(columns * rows for (_, _, columns, rows), _ in pieces)
        self._tile_count += max(decoded, extent[2] * extent[3])
        if self._tile_count > limits.MAX_TOTAL_TILES:
            raise fields.error(
                f"the layers pass the limit of {limits.MAX_TOTAL_TILES:,} tiles. Split the map."
            )
        layer = TileLayer(**common, extent=extent, cells=np.zeros((0, 0), np.int32), palette=[])
        self._undecoded.append((layer, fields, pieces))
        return layer

    def _read_object_layer(self, fields: Fields, common: dict[str, Any]) -> ObjectLayer:
        objects = [self._read_object(member) for member in fields.children("objects")]
        sorted_by_y = fields.text("draworder") != "index"
        return ObjectLayer(**common, objects=objects, sorted_by_y=sorted_by_y)

    def _read_image_layer(self, fields: Fields, common: dict[str, Any]) -> ImageLayer:
        # Before Tiled 0.15 an image layer had a position in place of an offset.
        x, y = common["offset"]
        common["offset"] = (x + fields.number("x"), y + fields.number("y"))
        repeat = (fields.flag("repeatx"), fields.flag("repeaty"))
        self._sources.images.mention(fields, self._path)
        image = self._sources.images.read(fields, self._path)
        return ImageLayer(**common, image=image, repeat=repeat)

    def _read_object(self, fields: Fields) -> MapObject:
        tiles, types = self.tiles, self._sources.types
        if fields.text("template"):
            path, template = self._sources.template(fields, self._path)
            if "gid" not in fields:
                tiles = self._tiles_of_template(path, template)
            fields = apply_template(template.child("object"), fields, types)
        named = fields.at(place_of(fields))
        gid = named.integer("gid", 0, 0, 2**32 - 1)
        item = read_object(fields, types, tiles.find(gid, named) if gid & TILE_BITS else None)
        self._corner_count += len(item.points)  # a template multiplies what the files hold
        if self._corner_count > limits.MAX_ELEMENTS:
            raise named.error(f"the map passes the limit of {limits.MAX_ELEMENTS:,} corners.")
        return item

    def _tiles_of_template(self, path: Path, template: Fields) -> TileTable:
        if path not in self._template_tiles:
            references = [template.child("tileset")] if "tileset" in template else []
            self._template_tiles[path] = TileTable(references, path, self._sources)
        return self._template_tiles[path]


def _read_common(fields: Fields, groups: tuple[Layer, ...], types: PropertyTypes) -> dict[str, Any]:
    parent = groups[0] if groups else Layer(place="")
    tint = [part / 255 for part in fields.color("tintcolor") or WHITE]
    tint[3] *= fields.fraction("opacity")
    x, y = parent.offset
    return {
        "place": fields.place,
        "name": fields.text("name"),
        "class_name": fields.text("class"),
        "properties": types.own(fields),
        "defaults": types.defaults(fields.text("class"), "layer"),
        "groups": groups,
        "offset": (x + fields.number("offsetx"), y + fields.number("offsety")),
        "tint": tuple(own * outer for own, outer in zip(tint, parent.tint, strict=True)),
        "visible": parent.visible and fields.flag("visible", True),
    }
