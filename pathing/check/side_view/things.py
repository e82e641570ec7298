"""What a level has for a player to reach, and where the player starts."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from ...platformer.engine.shapes import Outline
from ...scene.level.level import Level, LevelObject
from ...scene.side_view.layers import lists_named
from ...scene.side_view.outlines import look_of, outline_of
from ...tiled.model import TileLayer
from ...tiled.values import Point
from ..wording import object_name

# The tiles of a layer with one of these words in its name are things to reach.
ITEM_WORDS = re.compile(
    r"(coin|item|pick.?up|gem|key|star|collect[ai]ble|treasure|power.?up|goal|exit|flag|door)s?\b"
)
# Pictures with no name or class are not, on a layer with one of these.
SCENERY_WORDS = re.compile(
    r"(back|fore).?ground|\b[bf]g\b|parallax|deco|scenery|cloud|shad(ow|ing)|\blight(s|ing)?\b"
)
BODY_IN_TILES = 0.6, 0.9  # The player's width and height, when nothing says what they are.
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


def size_of(level: Level, start: LevelObject | None) -> Point:
    """The player's width and height: those of the start, if that is a picture."""
    if start is not None and start.shape == "tile":
        xs, ys = zip(*_outline_of(level, start).corners(), strict=True)
        return max(xs) - min(xs), max(ys) - min(ys)
    return level.tile_size[0] * BODY_IN_TILES[0], level.tile_size[1] * BODY_IN_TILES[1]


def things_of(
    level: Level, ground_layers: Collection[str], item_layers: Collection[str]
) -> Iterator[Thing]:
    """The tiles and objects of `item_layers`; or with none, those that look like items.

    Pictures with no name or class come last, as many of them are scenery.
    """
    for layer in level.contents.map.layers:
        name = layer.name
        is_likely = name not in ground_layers and bool(ITEM_WORDS.search(_words_of(name)))
        if isinstance(layer, TileLayer) and (name in item_layers if item_layers else is_likely):
            own = next(each for each in lists_named(level, name) if each.layer is layer)
            for sprite in own:
                yield Thing("tile", name, sprite.position, outline_of(look_of(sprite)))
    for item in sorted(level.contents.free_objects, key=_is_bare_picture):
        is_scenery = _is_bare_picture(item) and SCENERY_WORDS.search(_words_of(item.layer))
        is_likely = item.layer not in ground_layers and not is_scenery
        if item.shape != "polyline" and (item.layer in item_layers if item_layers else is_likely):
            yield Thing(object_name(item), item.layer, item.position, _outline_of(level, item))


def _words_of(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", name).casefold()


def _is_bare_picture(item: LevelObject) -> bool:
    return item.shape == "tile" and not (item.name or item.class_name)


def _outline_of(level: Level, item: LevelObject) -> Outline:
    """A tile object has its sprite's hit box."""
    x, y = item.position
    if item.shape == "tile":
        for sprite in chain(*lists_named(level, item.layer)):
            if abs(sprite.center_x - x) + abs(sprite.center_y - y) < SPECK:
                return outline_of(look_of(sprite))
    if min(item.size) <= 0:
        return box_outline(*(max(side, 2 * SPECK) for side in item.size))
    return Outline(tuple(dict.fromkeys((px - x, py - y) for px, py in item.points)))
