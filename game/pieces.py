"""Reads what a designer placed in Tiled into checked `Piece`s. Lengths in settings are tiles."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pathing import Level, LevelError, LevelObject

from .files import PROJECT

Point = tuple[float, float]
Settings = dict[str, Any]

HUNTERS = ("swarm", "brute", "guard", "swimmer")
MAX_CREATURES = 20_000
RANGES = {
    "blocks": (0, 999),
    "count": (0, MAX_CREATURES),
    "damage": (0, 99),
    "delay": (0, 3600),
    "health": (1, 20),
    "radius": (0.05, 4),
    "safe_distance": (1, 100),
    "seconds": (0, 3600),
    "sight": (0, 1000),
    "speed": (0.1, 15),  # Any faster, and the player could cross a thin wall in one step.
    "view": (5, 200),
    "water_speed": (0.1, 15),
}
TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Piece:
    """One object of ours. After a reload, a piece that compares equal is left as it is."""

    id: int  # Negative for a piece that the game made up.
    kind: str
    position: Point
    settings: Settings = field(hash=False)
    size: Point = (0, 0)
    rotation: float = 0
    route: tuple[Point, ...] = ()


@cache
def _classes() -> dict[str, Settings]:
    kinds = json.loads(PROJECT.read_text(encoding="utf-8"))["propertyTypes"]
    return {
        kind["name"]: {
            # Tiled saves a whole float without its point.
            member["name"]: float(member["value"]) if member["type"] == "float" else member["value"]
            for member in kind["members"]
        }
        for kind in kinds
        if kind["type"] == "class"
    }


def defaults(kind: str) -> Settings:
    """A class's properties, from the Tiled project: a map holds only those that were changed."""
    return dict(_classes()[kind])


def is_piece(item: LevelObject) -> bool:
    # Links belong to the library, and a route to the guards that point at it.
    return item.class_name in _classes() and item.class_name not in ("level", "link", "route")


def read_pieces(level: Level) -> list[Piece]:
    """Raises `LevelError` naming the object and the property, if one is unusable."""
    pieces = [_read_piece(level, item) for item in level.objects if is_piece(item)]
    players = [str(piece.id) for piece in pieces if piece.kind == "player"]
    if len(players) > 1:
        raise LevelError(f"{level.path}: objects {', '.join(players)} are all players. Keep one.")
    if sum(piece.settings.get("count", 0) for piece in pieces) > MAX_CREATURES:
        raise LevelError(f"{level.path}: the counts add up to more than {MAX_CREATURES} creatures.")
    return pieces


def read_level_settings(level: Level) -> Settings:
    return _read_settings("level", level.properties, f"{level.path}, map properties")


def _read_piece(level: Level, item: LevelObject) -> Piece:
    place = f"{level.path}, {item.class_name} object {item.id}"
    settings = _read_settings(item.class_name, item.properties, place)
    route: tuple[Point, ...] = ()
    if route_id := settings.get("route"):
        route = next((other.points for other in level.objects if other.id == route_id), ())
        if not route:
            raise LevelError(f"{place}: its route is object {route_id}, which does not exist.")
    return Piece(item.id, item.class_name, item.position, settings, item.size, item.rotation, route)


def _read_settings(kind: str, properties: Settings, place: str) -> Settings:
    settings = defaults(kind)
    for name in settings.keys() & properties.keys():
        settings[name] = _checked(name, properties[name], type(settings[name]), place)
    return settings


def _checked(name: str, value: Any, wanted: type, place: str) -> Any:
    given = value
    if isinstance(value, Path):  # A file property. One that is unset has no name.
        value = value.as_posix() if value.name else ""
    if wanted is str and not isinstance(value, dict | list):
        return str(value)
    if isinstance(value, str):  # A new property in Tiled is text until its type is changed.
        with suppress(ValueError, RecursionError):
            value = json.loads(value.lower())
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    fits = {bool: type(value) is bool, float: is_number, int: is_number and value % 1 == 0}
    if not fits.get(wanted):
        raise LevelError(f"{place}: {name} must be {TYPE_NAMES[wanted]}, not {given!r}.")
    if name in RANGES and not RANGES[name][0] <= value <= RANGES[name][1]:
        least, most = RANGES[name]
        raise LevelError(f"{place}: {name} must be from {least} to {most}, not {given!r}.")
    return wanted(value)
