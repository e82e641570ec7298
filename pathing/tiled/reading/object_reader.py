"""Reading one object, of a map or of a tile's collision shapes."""

from __future__ import annotations

from ..fields import Fields
from ..model import FlippedTile, MapObject, Text
from ..values import Color
from .properties import Properties, PropertyTypes

_SHAPES = ("polygon", "polyline", "text", "ellipse", "capsule", "point")


def place_of(fields: Fields) -> str:
    name = fields.text("name")
    return f"{fields.place}, object {fields.integer('id')}" + (f" {name!r}" if name else "")


def apply_template(template: Fields, instance: Fields, types: PropertyTypes) -> Fields:
    """The template's object with what the instance overrides."""
    merged = dict(template.raw)
    if _shape_of(instance) != "rectangle":
        merged.update(dict.fromkeys(_SHAPES))
    merged.update(instance.raw)
    merged["class"] = instance.class_name() or template.class_name()
    merged["properties"] = types.own(template) | types.own(instance)
    return Fields(merged, instance.place)


def read_object(fields: Fields, types: PropertyTypes, tile: FlippedTile | None = None) -> MapObject:
    fields = fields.at(place_of(fields))
    shape = "tile" if tile else _shape_of(fields)
    width, height = fields.number("width"), fields.number("height")
    if tile:
        width, height = width or tile.tile.size[0], height or tile.tile.size[1]
    corners = fields.children(shape) if shape in ("polygon", "polyline") else []
    return MapObject(
        place=fields.place,
        name=fields.text("name"),
        class_name=fields.class_name(),
        properties=types.own(fields),
        defaults=_defaults(fields.class_name(), tile, types),
        id=fields.integer("id"),
        shape=shape,
        position=(fields.number("x"), fields.number("y")),
        size=(width, height),
        rotation=fields.number("rotation"),
        visible=fields.flag("visible", True),
        opacity=fields.fraction("opacity"),
        points=[(corner.number("x"), corner.number("y")) for corner in corners],
        tile=tile,
        text=_read_text(fields.child("text")) if shape == "text" else None,
    )


def _defaults(class_name: str, flipped: FlippedTile | None, types: PropertyTypes) -> Properties:
    """An object's class counts for less than its tile does."""
    if flipped is None:
        return types.defaults(class_name, "object")
    tile = flipped.tile
    defaults = types.defaults(class_name or tile.class_name, "object")
    given = {key.casefold() for key in (tile.properties if class_name else tile.all_properties)}
    return {key: value for key, value in defaults.items() if key.casefold() not in given}


def _shape_of(fields: Fields) -> str:
    return next((shape for shape in _SHAPES if fields.raw.get(shape)), "rectangle")


def _read_text(fields: Fields) -> Text:
    return Text(
        text=fields.text("text"),
        pixel_size=fields.integer("pixelsize", 16, 1, 2048),
        color=fields.color("color") or Color(0, 0, 0, 255),
        wrap=fields.flag("wrap"),
        bold=fields.flag("bold"),
        horizontal=fields.text("halign", "left"),
        vertical=fields.text("valign", "top"),
    )
