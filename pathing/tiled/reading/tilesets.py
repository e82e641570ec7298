"""Tilesets, and finding the tile that a gid names."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ..fields import Fields
from ..files import beside
from ..images import ImageFile, Marker
from ..model import TILE_BITS, FlippedTile, MapObject, Taggable, Tile, Tileset
from .documents import read_document
from .object_reader import apply_template, read_object
from .sources import Sources

_Part = tuple[tuple[int, int], tuple[int, int]]  # of an image: a corner and a size

# Where a tile object's position is on its picture, as fractions from the bottom-left corner.
ALIGNMENTS = {
    "unspecified": None,
    "topleft": (0.0, 1.0),
    "top": (0.5, 1.0),
    "topright": (1.0, 1.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 0.0),
    "bottom": (0.5, 0.0),
    "bottomright": (1.0, 0.0),
}
# Tiled's built-in tileset for automapping rules is not a file. Its tiles draw nothing here.
_BUILT_IN_PREFIXES = (":/", "qrc:")
_BUILT_IN = {"name": "Automapping Rules", "tiles": [{"id": number} for number in range(16)]}


class TilesetFile(Tileset):
    """One image cut into tiles, or a collection of images. Only what is used is read."""

    def __init__(self, fields: Fields, home: Path, sources: Sources) -> None:
        self.name = fields.text("name")
        fields = self._fields = fields.at(f"{home}, tileset {self.name!r}")
        offset, grid = fields.child("tileoffset"), fields.child("grid")
        self.offset = (offset.number("x"), offset.number("y"))
        self.alignment = ALIGNMENTS[fields.choice("objectalignment", ALIGNMENTS, "unspecified")]
        self.fills_cell = fields.text("tilerendersize") == "grid"
        self.keeps_aspect = fields.text("fillmode") == "preserve-aspect-fit"
        self.isometric_grid = None
        if grid.text("orientation") == "isometric":
            self.isometric_grid = (grid.integer("width", None, 1), grid.integer("height", None, 1))
        self._entries = _read_entries(fields)
        self._home, self._sources = home, sources
        self._is_sheet = sources.images.mention(fields, home)
        for entry in self._entries.values():
            sources.images.mention(entry, home)
        self._tiles: dict[int, Tile] = {}

    @cached_property
    def _sheet(self) -> _Sheet:
        image = self._sources.images.read(self._fields, self._home)
        assert image
        return _Sheet(image, self._fields)

    def __contains__(self, number: int) -> bool:
        return number in (self._sheet if self._is_sheet else self._entries)

    def __getitem__(self, number: int) -> Tile:
        if number not in self._tiles:
            self._tiles[number] = self._read_tile(number)
        return self._tiles[number]

    def described(self) -> Iterator[Taggable]:
        for entry in self._entries.values():
            properties = self._sources.types.own(entry)
            yield Taggable(place=entry.place, class_name=entry.class_name(), properties=properties)

    def _read_tile(self, number: int) -> Tile:
        entry = self._entries.get(number) or Fields({}, f"{self._fields.place}, tile {number}")
        types = self._sources.types
        if self._is_sheet:
            image, (corner, size) = self._sheet.image, self._sheet.part(number)
        else:
            image = self._sources.images.read(entry, self._home)
            corner, size = _part_of(image, entry)
        frames = [
            (frame.integer("tileid", None), frame.integer("duration", low=0))
            for frame in entry.children("animation")
        ]
        shapes = entry.child("objectgroup").children("objects")
        return Tile(
            place=entry.place,
            class_name=entry.class_name(),
            properties=types.own(entry),
            defaults=types.defaults(entry.class_name(), "tile"),
            id=number,
            tileset=self,
            image=image,
            corner=corner,
            size=size,
            shapes=[self._read_shape(shape) for shape in shapes],
            frames=[frame for frame in frames if frame[0] in self],
        )

    def _read_shape(self, fields: Fields) -> MapObject:
        if fields.text("template"):
            _, template = self._sources.template(fields, self._home)
            fields = apply_template(template.child("object"), fields, self._sources.types)
        return read_object(fields, self._sources.types)


class _Sheet:
    """Its tiles are counted from the image, as Tiled does: saved counts may be absent or stale."""

    def __init__(self, image: ImageFile | Marker, fields: Fields) -> None:
        self.image: ImageFile | Marker | None = image
        self._size = (fields.integer("tilewidth", None, 1), fields.integer("tileheight", None, 1))
        self._margin = fields.integer("margin", low=0)
        self._spacing = fields.integer("spacing", low=0)
        self._columns, self._rows = (
            max(0, (side - self._margin + self._spacing) // (tile_side + self._spacing))
            for side, tile_side in zip(image.size, self._size, strict=True)
        )
        if isinstance(image, Marker):  # Nobody knows how many it has.
            self._columns, self._rows = 1, TILE_BITS

    def __contains__(self, number: int) -> bool:
        return 0 <= number < self._columns * self._rows

    def part(self, number: int) -> _Part:
        row, column = divmod(number, self._columns)
        left = self._margin + column * (self._size[0] + self._spacing)
        top = self._margin + row * (self._size[1] + self._spacing)
        return (left, top), self._size


def _part_of(image: ImageFile | Marker | None, entry: Fields) -> _Part:
    if not isinstance(image, ImageFile):  # The size that it had, or Tiled's for a tile with none.
        width, height = (
            entry.integer(side, low=0) or entry.integer(f"image{side}", low=0) or 32
            for side in ("width", "height")
        )
        return (0, 0), (width, height)
    width, height = image.size
    corner = (entry.integer("x", 0, 0, width), entry.integer("y", 0, 0, height))
    size = (entry.integer("width", 0, 0, width), entry.integer("height", 0, 0, height))
    return corner, (size[0] or width, size[1] or height)


def _read_entries(fields: Fields) -> dict[int, Fields]:
    """What the file says about single tiles, by id."""
    if isinstance(fields.raw.get("tiles"), dict) or "tileproperties" in fields:
        # JSON before Tiled 1.2 has two tables keyed by id.
        tiles, properties = fields.child("tiles"), fields.child("tileproperties")
        entries = [
            Fields(tiles.child(key).raw | {"id": key, "properties": values}, fields.place)
            for key, values in (dict.fromkeys(tiles.raw) | properties.raw).items()
        ]
    else:
        entries = fields.children("tiles")
    by_id = {entry.integer("id", None, 0): entry for entry in entries}
    return {number: entry.at(f"{fields.place}, tile {number}") for number, entry in by_id.items()}


class TileTable:
    """The tilesets of a map or template, in order of their first gids."""

    def __init__(self, references: list[Fields], home: Path, sources: Sources) -> None:
        # The sort is stable: of two tilesets with one first gid, the earlier is empty.
        references = sorted(references, key=_first_gid)
        self._first_gids = [_first_gid(reference) for reference in references]
        self.tilesets = [_read_tileset(reference, home, sources) for reference in references]

    def find(self, gid: int, user: Fields) -> FlippedTile:
        number = gid & TILE_BITS
        index = bisect_right(self._first_gids, number) - 1
        if index < 0 or number - self._first_gids[index] not in self.tilesets[index]:
            raise user.error(
                f"tile gid {number} is out of range: no tileset has it. "
                "Restore the tileset or its image, or erase the tile in Tiled."
            )
        tile = self.tilesets[index][number - self._first_gids[index]]
        for frame, _ in tile.frames:
            tile.tileset[frame]  # Read its image now, with the map's other files.
        return FlippedTile(tile, gid - number)


def _first_gid(reference: Fields) -> int:
    return reference.integer("firstgid", None, 1)


def _read_tileset(reference: Fields, home: Path, sources: Sources) -> TilesetFile:
    source = reference.text("source")
    if not source:
        return TilesetFile(reference, home, sources)
    if source.startswith(_BUILT_IN_PREFIXES):
        return TilesetFile(Fields(_BUILT_IN, reference.place), home, sources)
    path = beside(home, source)
    document = read_document(sources.files, path, "tileset", reference.place)
    return TilesetFile(document, path, sources)
