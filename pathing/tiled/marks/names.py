"""The names that a game gives to `load_level`, and the things of a map that they match."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...errors import LevelError
from ..fields import truth_of
from ..model import Layer, ObjectLayer, Taggable, Tile, TiledMap


class Names:
    """One argument: names of layers, groups, classes, objects, tiles or properties, in any case."""

    def __init__(self, argument: str, names: Iterable[str] | None) -> None:
        if not isinstance(names, Iterable | None):
            raise LevelError(f"{argument} must be a list of names, not {names!r}.")
        self.argument = argument
        self.given = [names] if isinstance(names, str) else list(() if names is None else names)
        for name in self.given:
            if not isinstance(name, str):
                raise LevelError(f"{argument} must hold names as text, not {name!r}.")
        self.folded = dict.fromkeys(name.casefold() for name in self.given)

    def match(self, item: Taggable, kind: str) -> tuple[str, str] | None:
        """The folded name that is one of the item's or a true property of it, and the rule."""
        if not self.given:
            return None
        truths = [
            ("property", key) for key, value in item.all_properties.items() if truth_of(value)
        ]
        for what, name in (*names_of(item), *truths):
            if name.casefold() in self.folded:
                return name.casefold(), f"{self.argument}= for {kind} {what} {name!r}"
        return None


def names_of(item: Taggable) -> list[tuple[str, str]]:
    """All that an item answers to, each after what kind of name it is."""
    names = [("class", item.class_name), ("name", item.name)]
    if isinstance(item, Layer) and item.groups:
        names.append(("path", item.full_name))
    if isinstance(item, Tile):
        names.append(("id", item.tileset.name_of(item.id)))
    return [(what, name) for what, name in names if name]


def check_names(arguments: Iterable[Names], tiled_map: TiledMap) -> None:
    """Refuse a name that matches nothing in the map."""
    given = [(names.argument, name) for names in arguments for name in names.given]
    if not given:
        return
    known: dict[str, set[str]] = {}
    for kind, name in _names_in(tiled_map):
        if name:
            known.setdefault(kind, set()).add(name)
    folded = {name.casefold() for names in known.values() for name in names}
    for argument, name in given:
        if name.casefold() not in folded and not _is_tile(name, tiled_map):
            listing = "; ".join(f"{kind} {listed(names)}" for kind, names in known.items())
            raise LevelError(
                f"{tiled_map.path}: {name!r} in {argument}= matches nothing. "
                f"The map has: {listing or 'no names at all'}."
            )


def listed(names: Iterable[str], most: int = 60) -> str:
    ordered = sorted(set(names))
    rest = f" and {len(ordered) - most} more" if len(ordered) > most else ""
    return ", ".join(map(repr, ordered[:most])) + rest


def _is_tile(name: str, tiled_map: TiledMap) -> bool:
    digits = name.rpartition(":")[2]
    if not (digits.isdecimal() and len(digits) < 10):
        return False
    return any(
        tileset.name_of(int(digits)).casefold() == name.casefold() and int(digits) in tileset
        for tileset in tiled_map.tilesets
    )


def _names_in(tiled_map: TiledMap) -> Iterator[tuple[str, str]]:
    items: list[Taggable] = list(tiled_map.layers)
    for layer in tiled_map.layers:
        yield from (("layers", layer.name), ("layers", layer.full_name))
        for item in layer.objects if isinstance(layer, ObjectLayer) else ():
            yield "objects", item.name
            items += [item, item.tile.tile] if item.tile else [item]
    # Unused tiles count, so that erasing the last of a kind does not break the level.
    for tileset in tiled_map.tilesets:
        items += tileset.described()
    for thing in items:
        yield "classes", thing.class_name
        yield from (("properties", key) for key in thing.properties)
    yield from (("properties", key) for key in tiled_map.class_members)
