"""The rules that say whether a tile, object or layer blocks, what it costs and what it is."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ...errors import LevelError
from ...limits import MAX_COST, MIN_COST
from ..fields import number_of, truth_of
from ..model import Layer, ObjectLayer, Taggable, TiledMap

_SINGULARS = ("wall", "obstacle", "collision", "blocking", "blocked", "solid")
_BLOCKING_WORDS = {word + ending for word in _SINGULARS for ending in ("", "s")}
_NEGATIONS = ("no", "non", "not")
BLOCKING_PROPERTIES = ("obstacle", "collides", "solid", "blocked")
HOW_TO_TAG = (
    "Name a layer 'Walls' or 'Collision', give a tile or object the class 'wall' or a true "
    "property 'collides', or draw collision shapes on tiles. Or pass obstacles=['layer name'] "
    "to load_level; obstacles=() declares open ground."
)


class Tags(NamedTuple):
    """What something says about the ground under it. None leaves it to a less specific mark."""

    blocks: bool | None = None
    cost: float | None = None
    terrain: str | None = None
    blocks_rule: str = ""  # the rules are for `pathing check`
    cost_rule: str = ""
    terrain_rule: str = ""

    def over(self, outer: Tags) -> Tags:
        """These tags, completed by those of something less specific."""
        blocks = outer if self.blocks is None else self
        cost = outer if self.cost is None else self
        terrain = outer if self.terrain is None else self
        rules = (blocks.blocks_rule, cost.cost_rule, terrain.terrain_rule)
        return Tags(blocks.blocks, cost.cost, terrain.terrain, *rules)


@lru_cache(maxsize=1024)
def name_blocks(name: str) -> bool | None:
    """True for "ObstacleLayer", False for "non-blocking", None for "wallpaper"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    # Read it with and without the breaks at capitals, for "wALLs" as well as "BackWalls".
    for text in (spaced, name):
        words = re.findall(r"[^\W\d_]+|\d+", text.lower())
        joined = {*words, *(first + second for first, second in pairwise(words))}
        if any(no + word in joined for no in _NEGATIONS for word in _BLOCKING_WORDS):
            return False
        if _BLOCKING_WORDS.intersection(words):
            return True
    return None


def find_property(properties: Mapping[str, object], name: str) -> object:
    """A property's value whatever the case of its name; None if absent or empty."""
    values = (value for key, value in properties.items() if key.strip().casefold() == name)
    return next((value for value in values if value != ""), None)


def with_defaults(item: Taggable, defaults: Mapping[str, object]) -> Taggable:
    """The item as Tiled shows it. A default cost of 0 is one that nobody has filled in."""
    if not defaults:
        return item
    inherited = {
        key: value
        for key, value in defaults.items()
        if key not in item.properties and (key.casefold(), value) != ("cost", 0)
    }
    return replace(item, properties=item.properties | inherited)


def checked_cost(value: object, place: str, low: float = MIN_COST) -> float:
    cost = number_of(value)
    if not low <= cost <= MAX_COST:
        raise LevelError(
            f"{place}: a cost must be a number from {low:g} to {MAX_COST:g}, but is "
            f"{reprlib.repr(value)}. Correct it, or remove it for ordinary ground."
        )
    return cost


class Rules:
    """The conventions, as changed by the arguments of `load_level`."""

    def __init__(self, obstacles: Iterable[str] | None, costs: Mapping[str, float] | None) -> None:
        self.by_convention = obstacles is None
        if isinstance(obstacles, str):
            obstacles = [obstacles]
        if not isinstance(obstacles, Iterable | None):
            raise LevelError(f"obstacles must be a list of names, not {obstacles!r}.")
        if not isinstance(costs, Mapping | None):
            raise LevelError(f"costs must be a dict of names and numbers, not {costs!r}.")
        self._given = [("obstacles", name) for name in (() if obstacles is None else obstacles)]
        self._given += [("costs", name) for name in costs or ()]
        for argument, name in self._given:
            if not isinstance(name, str):
                raise LevelError(f"{argument} must hold names as text, not {name!r}.")
        self._obstacles = [name.casefold() for kind, name in self._given if kind == "obstacles"]
        self._costs = {
            name.casefold(): checked_cost(cost, f"costs[{name!r}]")
            for name, cost in (costs or {}).items()
        }

    def check_names(self, tiled_map: TiledMap) -> None:
        """Refuse an argument that names nothing in the map."""
        if not self._given:
            return
        known: dict[str, set[str]] = {}
        for kind, name in _names_in(tiled_map):
            if name:
                known.setdefault(kind, set()).add(name)
        folded = {name.casefold() for names in known.values() for name in names}
        for argument, name in self._given:
            if name.casefold() not in folded:
                listing = "; ".join(f"{kind} {listed(names)}" for kind, names in known.items())
                raise LevelError(
                    f"{tiled_map.path}: {name!r} in {argument}= matches nothing. "
                    f"The map has: {listing or 'no names at all'}."
                )

    def tags_of(self, item: Taggable, kind: str) -> Tags:
        """The tags on `item` itself. `kind` is "tile", "object", "layer" or "group"."""
        if not (item.name or item.class_name or item.properties):
            return Tags()
        blocks, blocks_rule = self.blocks(item, kind)
        cost, cost_rule = self._cost(item, kind)
        return Tags(
            blocks, cost, _terrain(item), blocks_rule, cost_rule, f"{kind} property 'terrain'"
        )

    def blocks(self, item: Taggable, kind: str) -> tuple[bool | None, str]:
        """The verdict and its rule. A property outranks a name, and true outranks false."""
        keys = BLOCKING_PROPERTIES if self.by_convention else self._obstacles
        truths = {key: truth_of(find_property(item.properties, key)) for key in keys}
        for wanted in (True, False):
            for key, truth in truths.items():
                if truth is wanted:
                    return truth, f"{kind} property {key!r}"
        for what, name in _names_of(item):
            verdict: bool | None
            if not self.by_convention:
                verdict = name.casefold() in self._obstacles or None
            elif what == "path" or (kind, what) == ("object", "name"):
                continue  # groups speak for themselves, and a "wall switch" is no wall
            else:
                verdict = name_blocks(name)
            if verdict is not None:
                return verdict, f"{kind} {what} {name!r}"
        return None, ""

    def _cost(self, item: Taggable, kind: str) -> tuple[float | None, str]:
        true_properties = [("property", key) for key, on in item.properties.items() if truth_of(on)]
        for what, name in (*_names_of(item), *true_properties):
            if name.casefold() in self._costs:
                return self._costs[name.casefold()], f"costs= for {kind} {what} {name!r}"
        value = find_property(item.properties, "cost")
        if value is None:
            return None, ""
        return checked_cost(value, item.place), f"{kind} property 'cost'"


def listed(names: Iterable[str], most: int = 60) -> str:
    ordered = sorted(set(names))
    rest = f" and {len(ordered) - most} more" if len(ordered) > most else ""
    return ", ".join(map(repr, ordered[:most])) + rest


def _terrain(item: Taggable) -> str | None:
    value = find_property(item.properties, "terrain")
    name = str(value).strip()
    if value is None or isinstance(value, dict | list) or name.lower() in ("true", "false"):
        return None  # no name: the game has its own meaning for the word
    return name or None


def _names_of(item: Taggable) -> list[tuple[str, str]]:
    names = [("class", item.class_name), ("name", item.name)]
    if isinstance(item, Layer) and item.groups:
        names.append(("path", item.full_name))
    return [(what, name) for what, name in names if name]


def _names_in(tiled_map: TiledMap) -> Iterator[tuple[str, str]]:
    items: list[Taggable] = list(tiled_map.layers)
    for layer in tiled_map.layers:
        yield from (("layers", layer.name), ("layers", layer.full_name))
        for item in layer.objects if isinstance(layer, ObjectLayer) else ():
            yield "objects", item.name
            items += [item, item.tile.tile] if item.tile else [item]
    # Unused tiles count, so that erasing the last of a kind does not break the level.
    for tileset in tiled_map.tilesets:
        items += [tileset[number] for number in tileset.entries if number in tileset]
    for thing in items:
        yield "classes", thing.class_name
        yield from (("properties", key) for key in thing.properties)
    for members in tiled_map.class_defaults.values():
        yield from (("properties", key) for key in members)
