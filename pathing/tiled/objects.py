"""A map's objects as a game sees them, in world coordinates."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any

from .model import MapObject, ObjectLayer
from .projection import Projection
from .shapes import object_outline
from .values import Point


@dataclass(frozen=True)
class LevelObject:
    """An object from Tiled, with what its template, its tile and its class give it."""

    id: int
    name: str
    class_name: str
    layer: str
    shape: str
    """rectangle, ellipse, capsule, point, polygon, polyline, text or tile."""
    position: Point
    """The centre of the box around it; for a polyline, its first point."""
    size: Point
    """The width and height of the upright box around it."""
    points: tuple[Point, ...]
    """Its outline, or the points of a polyline."""
    rotation: float
    """Degrees clockwise, as for a sprite. `points` are already turned."""
    visible: bool
    properties: dict[str, Any]
    """An object property holds the other object's id."""

    @property
    def type(self) -> str:
        """The class, by the name that it has in most of Tiled's files."""
        return self.class_name

    def __hash__(self) -> int:
        return hash((self.id, self.position))


def describe_object(item: MapObject, layer: ObjectLayer, projection: Projection) -> LevelObject:
    points = tuple((float(x), float(y)) for x, y in object_outline(item, layer, projection).points)
    xs, ys = zip(*points, strict=True)
    center = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2)
    return LevelObject(
        id=item.id,
        name=item.name,
        class_name=item.shown_class,
        layer=layer.name,
        shape=item.shape,
        position=points[0] if item.shape == "polyline" else center,
        size=(max(xs) - min(xs), max(ys) - min(ys)),
        points=points,
        rotation=item.rotation,
        visible=item.visible and layer.visible,
        properties=copy.deepcopy(item.all_properties),
    )
