"""The phrases and lists that every kind of report is made of."""

from __future__ import annotations

from ..scene.level.level import Level, LevelObject
from ..tiled.values import Point

_MOST_LINES = 20  # of one list; the image shows them all


def map_summary(level: Level) -> str:
    tiled_map = level.contents.map
    kind = ("infinite " if tiled_map.infinite else "") + tiled_map.projection.orientation
    (_, _, across, down), (width, height) = tiled_map.extent, level.tile_size
    return f"Map: {level.path.name}, {kind}, {across}x{down} tiles of {width:g}x{height:g} px"


def section(title: str, lines: list[str]) -> list[str]:
    return ["", f"{title}:", *(f"  {line}" for line in lines)] if lines else []


def warnings(title: str, lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_LINES} more"] if len(lines) > _MOST_LINES else []
    shown = (f"  {line}" for line in lines[:_MOST_LINES] + more)
    return ["", f"{title}: {len(lines) or 'none'}", *shown]


def object_name(item: LevelObject) -> str:
    name = item.name or item.class_name
    return f"object {item.id}" + (f" {name!r}" if name else "")


def point(place: Point) -> str:
    return f"({place[0]:g}, {place[1]:g})"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
