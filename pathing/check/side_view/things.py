"""What a level has for a player to reach, and where the player starts."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from ...platformer.engine.shapes import Outline
from ...scene.level.level import Level, LevelObject
from ...scene.side_view.outlines import look_of, outline_of
from ...tiled.model import TileLayer
from ...tiled.values import Point
from ..wording import object_name

# The tiles of a layer with one of these words in its name are things to reach.
ITEM_WORDS = re.compile(
    r"(coin|item|pick.?up|gem|key|star|collect[ai]ble|treasure|power.?up|goal|exit|flag|door)s?\b"
)
START_NAMES = re.compile(r"(player|hero)?(start|spawn)?(point|position)?")
SPECK = 1.0  # Pixels from the middle of a point to its edge.


@dataclass(frozen=True)
class Thing:
    name: str
    layer: str
    position: Point
    outline: Outline


def box_outline(width: float, height: float) -> Outline:
    x, y = width / 2, height / 2
    return Outline(((-x, -y), (x, -y), (x, y), (-x, y)))


def find_start(level: Level) -> LevelObject | None:
    """The object whose name or class is such as "player", "start" or "PlayerSpawn".

    One that says "player" outranks a bare "spawn", which may be an enemy's.
    """
    found: list[tuple[bool, bool, int, LevelObject]] = []
    for item in level.objects:
        for name in (item.name, item.class_name, item.layer):
            match = START_NAMES.fullmatch(re.sub("[^a-z]", "", name.casefold()))
            if match and (match[1] or match[2]):
                found.append((not match[1], match[2] == "spawn", len(found), item))
    return min(found)[-1] if found else None


def things_of(
    level: Level, ground_layers: Collection[str], item_layers: Collection[str]
) -> Iterator[Thing]:
    """All objects, and the tiles of layers that are named in `item_layers` or look like items."""
    tile_layers = [
        layer.name for layer in level.contents.map.layers if isinstance(layer, TileLayer)
    ]
    for name in dict.fromkeys(tile_layers):
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", name).casefold()
        if name in item_layers or (name not in ground_layers and ITEM_WORDS.search(words)):
            for sprite in level.scene[name]:
                yield Thing("tile", name, sprite.position, outline_of(look_of(sprite)))
    for item in level.contents.free_objects:
        if item.layer not in ground_layers and item.shape != "polyline":
            yield Thing(object_name(item), item.layer, item.position, _outline_of(level, item))


def _outline_of(level: Level, item: LevelObject) -> Outline:
    """A tile object has its sprite's hit box."""
    x, y = item.position
    if item.shape == "tile" and item.layer in level.scene:
        for sprite in level.scene[item.layer]:
            if abs(sprite.center_x - x) + abs(sprite.center_y - y) < SPECK:
                return outline_of(look_of(sprite))
    if min(item.size) <= 0:
        return box_outline(*(max(side, 2 * SPECK) for side in item.size))
    return Outline(tuple(dict.fromkeys((px - x, py - y) for px, py in item.points)))
