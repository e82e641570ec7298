"""The geometry of single tiles and objects in the world, shared by the picture and the grid."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from .model import (
    FLIP_DIAGONAL,
    FLIP_HORIZONTAL,
    FLIP_VERTICAL,
    TURN_120,
    FlippedTile,
    Layer,
    MapObject,
    Tile,
)
from .projection import Projection
from .raster import Outline
from .values import Point

_QUARTER_STEPS = 12  # straight pieces to a quarter of an ellipse: within 0.3% of its radius


def turn(point: Point, degrees: float) -> Point:
    """Turn clockwise about (0, 0), with y up."""
    if not degrees:
        return point
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return point[0] * cosine + point[1] * sine, point[1] * cosine - point[0] * sine


def add(first: Point, second: Point) -> Point:
    return first[0] + second[0], first[1] + second[1]


def times(point: Point, factor: float) -> Point:
    return point[0] * factor, point[1] * factor


def box(width: float, height: float) -> list[Point]:
    return [(0, 0), (width, 0), (width, height), (0, height)]


class Flips(NamedTuple):
    """Tiled's flips, in the order they apply."""

    diagonal: bool = False
    horizontal: bool = False
    vertical: bool = False

    def apply(self, point: Point, size: Point) -> Point:
        """From pixels of an image, y down, to the flipped image's centre, y up."""
        x, y = point[0] - size[0] / 2, point[1] - size[1] / 2
        if self.diagonal:
            x, y = y, x
        return -x if self.horizontal else x, y if self.vertical else -y


class Placement(NamedTuple):
    """How a tile's image is drawn: flipped, then scaled, then turned about its centre."""

    tile: Tile
    flips: Flips
    scale: Point
    angle: float  # degrees clockwise
    center: Point

    def apply(self, outline: Outline) -> Outline:
        """Carry an outline from the tile's own pixels to where the tile is drawn."""
        flipped = (self.flips.apply(point, self.tile.size) for point in outline.points)
        scaled = ((x * self.scale[0], y * self.scale[1]) for x, y in flipped)
        points = tuple(add(turn(point, self.angle), self.center) for point in scaled)
        return Outline(points, outline.closed)

    def outline(self) -> Outline:
        return self.apply(Outline(tuple(box(*self.tile.size)), True))


def place_in_cell(flipped: FlippedTile, projection: Projection) -> Placement:
    """A tile of a tile layer, from its cell's anchor."""
    cell_size = (projection.tile_width, projection.tile_height)
    size = cell_size if flipped.tile.tileset.fills_cell else flipped.tile.size
    return _place(flipped, size, projection)


def place_object(
    item: MapObject, flipped: FlippedTile, layer: Layer, projection: Projection
) -> Placement:
    """A tile object, in the world."""
    placement = _place(flipped, item.size, projection)
    across, up = flipped.tile.tileset.alignment or projection.object_alignment
    to_corner = times((-across * item.size[0], -up * item.size[1]), projection.scaling)
    center = add(placement.center, to_corner)
    position = projection.object_to_world(item.position, layer.offset)
    return placement._replace(
        center=add(position, turn(center, item.rotation)), angle=placement.angle + item.rotation
    )


def _place(flipped: FlippedTile, size: Point, projection: Projection) -> Placement:
    """A tile fitted to a box of this size in Tiled, whose bottom-left corner is (0, 0)."""
    tile, flags = flipped
    width, height = size
    scale_x, scale_y = width / tile.size[0], height / tile.size[1]
    if tile.tileset.keeps_aspect:
        scale_x = scale_y = min(scale_x, scale_y)
    shift = (tile.tileset.offset[0] * scale_x, -tile.tileset.offset[1] * scale_y)
    diagonal, angle = bool(flags & FLIP_DIAGONAL), 0
    if projection.orientation == "hexagonal":
        diagonal, angle = False, 60 * diagonal + 120 * bool(flags & TURN_120)
    if diagonal:
        width, height, scale_x, scale_y = height, width, scale_y, scale_x
    flips = Flips(diagonal, bool(flags & FLIP_HORIZONTAL), bool(flags & FLIP_VERTICAL))
    scale, center = (scale_x, scale_y), add((width / 2, height / 2), shift)
    return Placement(
        tile, flips, times(scale, projection.scaling), angle, times(center, projection.scaling)
    )


def object_outline(item: MapObject, layer: Layer, projection: Projection) -> Outline:
    """An object's outline in the world. That of a point has one corner."""
    if item.tile:
        return place_object(item, item.tile, layer, projection).outline()
    position = projection.object_to_world(item.position, layer.offset)
    corners = _corners(item, None if item.text else projection.project)
    return _outline(item, (add(position, times(corner, projection.scaling)) for corner in corners))


def collision_outline(
    shape: MapObject, tile: Tile, corners: Sequence[Point] | None = None
) -> Outline:
    """A collision shape in its tile's own pixels, y down. `corners` stand in for its own."""
    x, y = shape.position
    project = None
    if tile.tileset.isometric_grid:
        width, height = tile.tileset.isometric_grid

        def project(x: float, y: float) -> Point:
            return (x - y) * width / (2 * height), (x + y) / 2

        x, y = add(project(x, y), (width / 2, tile.size[1] - height))
    turned = _corners(shape, project, corners)
    return _outline(shape, ((x + right, y - up) for right, up in turned))


def _outline(item: MapObject, points: Iterable[Point]) -> Outline:
    return Outline(tuple(points), item.shape != "polyline")


def _corners(
    item: MapObject,
    project: Callable[[float, float], Point] | None,
    corners: Sequence[Point] | None = None,
) -> list[Point]:
    """From the object's position, y up. Tiled projects a shape first and turns it after."""
    corners = corners or item.points or shape_corners(item.shape, item.size)
    if project:
        corners = [project(x, y) for x, y in corners]
    return [turn((x, -y), item.rotation) for x, y in corners]


def shape_corners(shape: str, size: Point) -> list[Point]:
    """The corners of an object that is given by its size, from its position, y down."""
    width, height = size
    if shape == "point" or not (width or height):
        return [(0, 0)]
    if shape == "ellipse":
        return _rounded_box(width, height, width / 2, height / 2)
    if shape == "capsule":
        radius = min(width, height) / 2
        return _rounded_box(width, height, radius, radius)
    return box(width, height)


def _rounded_box(width: float, height: float, radius_x: float, radius_y: float) -> list[Point]:
    left, top, right, bottom = radius_x, radius_y, width - radius_x, height - radius_y
    corners = []
    for quarter, (x, y) in enumerate([(right, bottom), (left, bottom), (left, top), (right, top)]):
        for step in range(_QUARTER_STEPS + 1):
            angle = (quarter + step / _QUARTER_STEPS) * math.pi / 2
            corners.append((x + radius_x * math.cos(angle), y + radius_y * math.sin(angle)))
    return corners
