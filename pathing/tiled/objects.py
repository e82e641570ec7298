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
    """An object that was placed in Tiled, with all that its template, tile and class give it.

    Attributes:
        id, name, visible: As in Tiled.
        class_name: Its class, which older versions of Tiled call its type.
        layer: The name of its layer.
        properties: A dict of its custom properties. One of the type object holds the other object's
            `id`.
        shape: `"rectangle"`, `"ellipse"`, `"capsule"`, `"point"`, `"polygon"`, `"polyline"`,
            `"text"` or `"tile"`.
        position: The centre of the upright box around it. For a polyline, its first point.
        size: The width and height of that box, in pixels.
        rotation: Degrees clockwise, as for a sprite.
        points: Its outline, or the points of a polyline. They are already rotated.
    """

    id: int
    name: str
    class_name: str
    layer: str
    shape: str
    position: Point
    size: Point
    points: tuple[Point, ...]
    rotation: float
    visible: bool
    properties: dict[str, Any]

    @property
    def type(self) -> str:
        """Another name for `class_name`."""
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
