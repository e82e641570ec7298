"""A map as plain data, the same from either format. Lengths are Tiled's pixels, y down."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .images import ImageFile, Images, Marker
from .projection import Projection
from .values import Color, Point, Rectangle

# The top four bits of a gid.
FLIP_HORIZONTAL = 1 << 31
FLIP_VERTICAL = 1 << 30
FLIP_DIAGONAL = 1 << 29  # on a hexagonal map, a turn of 60 degrees
TURN_120 = 1 << 28
TILE_BITS = TURN_120 - 1


class Tileset(Protocol):
    """A set of tiles, and how they are drawn."""

    name: str
    offset: Point
    alignment: Point | None  # of a tile object, as fractions from its bottom-left corner
    fills_cell: bool
    keeps_aspect: bool
    isometric_grid: tuple[int, int] | None  # the size of the grid that collision shapes lie on

    def described(self) -> Iterator[Taggable]:
        """The class and properties of each tile that has any, used or not."""
        ...

    def name_of(self, number: int) -> str:
        """How an argument of `load_level` names one tile."""
        return f"{self.name}:{number}"

    def __contains__(self, number: int) -> bool: ...

    def __getitem__(self, number: int) -> Tile: ...


@dataclass(eq=False, kw_only=True)
class Taggable:
    """What tiles, objects, layers and groups have in common."""

    place: str  # for messages: "yard.tmx, layer 'Walls'"
    name: str = ""
    class_name: str = ""
    properties: dict[str, Any] = field(default_factory=dict)  # its own
    defaults: dict[str, Any] = field(default_factory=dict)  # its class's

    @property
    def all_properties(self) -> dict[str, Any]:
        """As the editor shows them. Copy the values before handing them to a game."""
        return self.defaults | self.properties


@dataclass(eq=False, kw_only=True)
class Tile(Taggable):
    id: int
    tileset: Tileset
    image: ImageFile | Marker | None
    corner: tuple[int, int]  # of its part of the image
    size: tuple[int, int]
    shapes: list[MapObject]  # collision shapes
    frames: list[tuple[int, int]]  # tile id and milliseconds


class FlippedTile(NamedTuple):
    tile: Tile
    flags: int


@dataclass(frozen=True)
class Text:
    text: str
    pixel_size: int
    color: Color
    wrap: bool
    bold: bool
    horizontal: str
    vertical: str


@dataclass(eq=False, kw_only=True)
class MapObject(Taggable):
    id: int
    shape: str  # rectangle, ellipse, capsule, point, polygon, polyline, text or tile
    position: Point
    size: Point
    rotation: float  # degrees clockwise about the position
    visible: bool
    opacity: float
    points: list[Point]  # of a polygon or polyline, from the position
    tile: FlippedTile | None
    text: Text | None

    @property
    def shown_class(self) -> str:
        return self.class_name or (self.tile.tile.class_name if self.tile else "")

    @property
    def all_properties(self) -> dict[str, Any]:
        """The object's and its template's, then its tile's, then its class's."""
        if self.tile is None:
            return super().all_properties
        tile = self.tile.tile
        inherited = tile.properties if self.class_name else tile.all_properties
        return self.defaults | inherited | self.properties


@dataclass(eq=False, kw_only=True)
class Layer(Taggable):
    """A group, or the base of the other layers. Offset, tint and visibility include its groups'."""

    groups: tuple[Layer, ...] = ()  # innermost first
    offset: Point = (0.0, 0.0)
    tint: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # the last includes the opacity
    visible: bool = True

    @property
    def full_name(self) -> str:
        return "/".join(layer.name for layer in (*reversed(self.groups), self))


@dataclass(eq=False, kw_only=True)
class TileLayer(Layer):
    extent: Rectangle
    cells: NDArray[np.int32]  # [row from the top, column]: an index into the palette, or -1
    palette: list[FlippedTile]

    @property
    def is_full(self) -> bool:
        return bool(self.palette) and bool((self.cells >= 0).all())


@dataclass(eq=False, kw_only=True)
class ObjectLayer(Layer):
    objects: list[MapObject]
    sorted_by_y: bool


@dataclass(eq=False, kw_only=True)
class ImageLayer(Layer):
    image: ImageFile | Marker | None
    repeat: tuple[bool, bool]


@dataclass(eq=False, kw_only=True)
class TiledMap:
    path: Path
    projection: Projection
    infinite: bool
    extent: Rectangle
    layers: list[Layer]  # bottom first, each group before its members
    tilesets: list[Tileset]
    properties: dict[str, Any]
    background_color: Color | None
    class_members: set[str]  # the names of the properties of all the project's classes
    images: Images

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top in the world."""
        return self.projection.bounds(*self.extent)
