"""Where a navigation's sprite lists come from: its arguments, an engine, or a level's layers."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from itertools import count, takewhile
from typing import Any

from ...errors import LevelError
from ...tiled.marks.words import Meaning, meaning_of
from ..level.level import Level, LevelObject

Lists = dict[str, list[Any]]  # Sprite lists, by the name of the argument that they stand for.
Names = str | Iterable[str] | None

# As `_plain` spells them.
USUAL_NAMES = {
    "walls": ("ground", "terrain", "floor", "floors"),  # And all that mean walls from above.
    "platforms": ("movingplatforms", "movingplatform", "lifts", "elevators"),
    "ladders": ("ladders", "ladder"),
    "hazards": ("donttouch", "dangers", "danger", "hazards", "hazard", "spikes", "lava"),
}
AREAS = ("rectangle", "ellipse", "capsule", "polygon")


def lists_named(level: Level, name: str) -> list[Any]:
    """The sprite lists of all layers with one name. The scene numbers all but the first."""
    scene = level.scene
    repeats = takewhile(scene.__contains__, (f"{name} ({number})" for number in count(2)))
    return [scene[each] for each in (name, *repeats) if each in scene]


def _as_lists(value: Any, name: str) -> list[Any]:
    """Unlike the engine it keeps an empty list, which may be filled later."""
    import arcade

    if value is None or isinstance(value, arcade.SpriteSequence):
        return [] if value is None else [value]
    lists = list(value) if isinstance(value, Iterable) else [value]
    for item in lists:
        if not isinstance(item, arcade.SpriteSequence):
            raise TypeError(
                f"{name} must be a SpriteList, or a list of SpriteLists, but has {item!r}"
            )
    return lists


class Source(ABC):
    level: Level | None = None
    watch = False
    engine: Any = None

    @abstractmethod
    def lists(self) -> Lists:
        """As they are now."""


class GivenLists(Source):
    def __init__(self, given: Mapping[str, Any]) -> None:
        self._lists = {name: _as_lists(value, name) for name, value in given.items()}

    def lists(self) -> Lists:
        return self._lists


class EngineLists(Source):
    def __init__(self, engine: Any, hazards: Any) -> None:
        self.engine, self._hazards = engine, _as_lists(hazards, "hazards")

    def lists(self) -> Lists:
        own = {name: getattr(self.engine, name) for name in ("walls", "platforms", "ladders")}
        return own | {"hazards": self._hazards}


class LevelLayers(Source):
    """Finds the layers by their own names or their groups', again after each reload."""

    def __init__(self, level: Level, names: Mapping[str, Names], watch: bool = False) -> None:
        if not isinstance(level, Level):
            raise TypeError(f"level must be what pathing.load_level returns, not {level!r}")
        self.level = self._level = level
        self.watch, self._revision = watch, -1
        self._named = {
            role: _as_names(given, role) for role, given in names.items() if given is not None
        }
        self._lists: Lists = {}
        self._shapes: dict[str, Any] = {}  # By role: a sprite list for objects with no picture.
        self._check()

    def lists(self) -> Lists:
        if self._revision != self._level.revision:
            self._revision = self._level.revision
            self._lists = {role: self._find(role) for role in USUAL_NAMES}
        return self._lists

    def layer_names(self, role: str) -> list[str]:
        """A layer that the game has named for one role has no other by its usual name."""
        named = {name for names in self._named.values() for name in names}
        found: dict[str, None] = {}
        for layer in self._level.contents.map.layers:
            names = [each.name for each in (layer, *layer.groups)]
            known_as = [*names, layer.full_name]
            if role in self._named:
                has_role = not self._named[role].isdisjoint(known_as)
            else:
                has_role = named.isdisjoint(known_as) and _usual_role(names) == role
            if has_role:
                found[layer.name] = None
        return list(found)

    def check_names(self, argument: str, names: Iterable[str]) -> None:
        layers = self._level.contents.map.layers
        known = {name for layer in layers for name in (layer.name, layer.full_name)}
        if unknown := sorted(set(names) - known):
            raise LevelError(
                f"{argument} names {unknown[0]!r}, but {self._level.path.name} has no such "
                f"layer. Its layers are {self._listed()}."
            )

    def _listed(self) -> str:
        names = dict.fromkeys(layer.name for layer in self._level.contents.map.layers)
        return ", ".join(map(repr, names)) or "none"

    def _check(self) -> None:
        file, listed = self._level.path.name, self._listed()
        for role, names in self._named.items():
            self.check_names(role, names)
        if "walls" not in self._named and not self.layer_names("walls"):
            raise LevelError(
                f"No layer of {file} has a usual name for solid ground, such as 'Platforms', "
                f"'Ground' or 'Walls'. Its layers are {listed}: say which are solid, as in "
                "walls=['Rocks']."
            )

    def _find(self, role: str) -> list[Any]:
        names = self.layer_names(role)
        lists = [sprites for name in names for sprites in lists_named(self._level, name)]
        areas = [
            item for item in self._level.objects if item.layer in names and item.shape in AREAS
        ]
        if areas or role in self._shapes:
            lists.append(self._shape_list(role, areas))
        return lists

    def _shape_list(self, role: str, areas: list[LevelObject]) -> Any:
        """It stays the same list, so that an engine that was given it follows reloads too."""
        import arcade

        sprites = self._shapes.setdefault(role, arcade.SpriteList(lazy=True, visible=False))
        sprites.clear()
        for item in (item for item in areas if min(item.size) > 0):
            (x, y), (width, height) = item.position, item.size
            sprite = arcade.SpriteSolidColor(math.ceil(width), math.ceil(height), x, y)
            corners = dict.fromkeys((px - x, py - y) for px, py in item.points)
            sprite.hit_box = arcade.hitbox.HitBox(tuple(corners), (x, y))
            sprites.append(sprite)
        return sprites


def _as_names(given: Any, role: str) -> set[str]:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise TypeError(f"{role} must be the name of a layer, or a list of names, not {given!r}")
    return set(names)


def _plain(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def _usual_role(names: list[str]) -> str | None:
    """The layer's own name counts first, and then those of its groups, from the innermost."""
    for name in names:
        for role, usual in USUAL_NAMES.items():
            if _plain(name) in usual:
                return role
        if meaning_of(name) in (Meaning.WALL, Meaning.PLATFORMS):
            return "walls"
    return None
