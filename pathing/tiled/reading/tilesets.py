"""Tilesets, and finding the tile that a gid names."""

from __future__ import annotations

from bisect import bisect_right
from pathlib import Path

from ..fields import Fields
from ..files import Files, beside
from ..images import ImageFile, read_image
from ..model import TILE_BITS, FlippedTile, Tile, Tileset
from .documents import parse_document
from .object_reader import read_object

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


def read_document(files: Files, path: Path, kind: str, user: str) -> Fields:
    """Read a map, tileset, template or project. `user` is the place that needs it, if any."""
    wanted = f"{user}: cannot read the {kind}" if user else f"Cannot read the {kind}"
    fields = Fields(files.load(path, wanted, parse_document), str(path))
    if (found := fields.text("type", kind)) != kind:
        raise fields.error(f"this is a {found!r} file, where a Tiled {kind} is needed.")
    return fields


class TilesetFile(Tileset):
    """One image cut into tiles, or a collection of images. Tiles are read as they are used."""

    def __init__(self, fields: Fields, home: Path, files: Files) -> None:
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
        self.entries = _read_entries(fields)
        self._sheet = read_image(fields, home, files)
        self._tiles: dict[int, Tile] = {}
        self._images: dict[int, ImageFile | None] = {}
        if self._sheet:
            self._measure_sheet(self._sheet)
        else:
            self._images = {
                number: read_image(entry, home, files) for number, entry in self.entries.items()
            }

    def _measure_sheet(self, sheet: ImageFile) -> None:
        """Count tiles from the image, as Tiled does: saved counts may be absent or stale."""
        fields = self._fields
        self._size = (fields.integer("tilewidth", None, 1), fields.integer("tileheight", None, 1))
        self._margin = fields.integer("margin", low=0)
        self._spacing = fields.integer("spacing", low=0)
        self._columns, self._rows = (
            max(0, (side - self._margin + self._spacing) // (tile_side + self._spacing))
            for side, tile_side in zip(sheet.size, self._size, strict=True)
        )

    def __contains__(self, number: int) -> bool:
        return 0 <= number < self._columns * self._rows if self._sheet else number in self.entries

    def __getitem__(self, number: int) -> Tile:
        if number not in self._tiles:
            self._tiles[number] = self._read_tile(number)
        return self._tiles[number]

    def _read_tile(self, number: int) -> Tile:
        entry = self.entries.get(number) or Fields({}, f"{self._fields.place}, tile {number}")
        image = self._sheet or self._images[number]
        corner, size = self._part_of_sheet(number) if self._sheet else _part_of(image, entry)
        frames = [
            (frame.integer("tileid", None), frame.integer("duration", low=0))
            for frame in entry.children("animation")
        ]
        shapes = entry.child("objectgroup").children("objects")
        return Tile(
            place=entry.place,
            class_name=entry.class_name(),
            properties=entry.properties(),
            id=number,
            tileset=self,
            image=image,
            corner=corner,
            size=size,
            shapes=[read_object(shape) for shape in shapes],
            frames=[frame for frame in frames if frame[0] in self],
        )

    def _part_of_sheet(self, number: int) -> tuple[tuple[int, int], tuple[int, int]]:
        row, column = divmod(number, self._columns)
        left = self._margin + column * (self._size[0] + self._spacing)
        top = self._margin + row * (self._size[1] + self._spacing)
        return (left, top), self._size


def _part_of(image: ImageFile | None, entry: Fields) -> tuple[tuple[int, int], tuple[int, int]]:
    width, height = image.size if image else (32, 32)  # Tiled's size for a tile with no image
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

    def __init__(self, references: list[Fields], home: Path, files: Files) -> None:
        # The sort is stable: of two tilesets with one first gid, the earlier is empty.
        references = sorted(references, key=_first_gid)
        self._first_gids = [_first_gid(reference) for reference in references]
        self.tilesets = [_read_tileset(reference, home, files) for reference in references]

    def find(self, gid: int, user: Fields) -> FlippedTile:
        number = gid & TILE_BITS
        index = bisect_right(self._first_gids, number) - 1
        if index < 0 or number - self._first_gids[index] not in self.tilesets[index]:
            raise user.error(
                f"tile gid {number} is out of range: no tileset has it. "
                "Restore the tileset or its image, or erase the tile in Tiled."
            )
        return FlippedTile(self.tilesets[index][number - self._first_gids[index]], gid - number)


def _first_gid(reference: Fields) -> int:
    return reference.integer("firstgid", None, 1)


def _read_tileset(reference: Fields, home: Path, files: Files) -> TilesetFile:
    source = reference.text("source")
    if not source:
        return TilesetFile(reference, home, files)
    if source.startswith(_BUILT_IN_PREFIXES):
        return TilesetFile(Fields(_BUILT_IN, reference.place), home, files)
    path = beside(home, source)
    return TilesetFile(read_document(files, path, "tileset", reference.place), path, files)
