"""Keeps track of whose orders are about which sprites, so that they hear of each kill."""

from typing import Any, Generic, NamedTuple, TypeVar

from .kills import KillWatch

Pursuer = TypeVar("Pursuer")
Key = tuple[int, ...]  # The ids of some sprites.


class _Pursuit(NamedTuple):
    sprites: tuple[Any, ...]
    pursuers: dict[Any, None]  # A set that keeps its order, so that runs repeat.


class Pursuits(Generic[Pursuer]):
    """A thousand workers with the same hundred mines watch each mine once."""

    def __init__(self, kills: KillWatch) -> None:
        self._kills = kills
        self._pursuits: dict[Key, _Pursuit] = {}
        self._key_of: dict[Pursuer, Key] = {}
        self._keys_with: dict[int, dict[Key, None]] = {}  # By a sprite's id.

    def pursuers_of(self, sprite: Any) -> list[Pursuer]:
        keys = self._keys_with.get(id(sprite), ())
        return [pursuer for key in keys for pursuer in self._pursuits[key].pursuers]

    def set(self, pursuer: Pursuer, sprites: tuple[Any, ...]) -> None:
        old, new = self._key_of.pop(pursuer, ()), tuple(map(id, sprites))
        if new:
            self._key_of[pursuer] = new
            (self._pursuits.get(new) or self._add(new, sprites)).pursuers[pursuer] = None
        if old and old != new:
            del self._pursuits[old].pursuers[pursuer]
            if not self._pursuits[old].pursuers:
                self._drop(old)

    def _add(self, key: Key, sprites: tuple[Any, ...]) -> _Pursuit:
        for sprite in sprites:
            self._kills.watch(sprite)
            self._keys_with.setdefault(id(sprite), {})[key] = None
        pursuit = self._pursuits[key] = _Pursuit(sprites, {})
        return pursuit

    def _drop(self, key: Key) -> None:
        for sprite in self._pursuits.pop(key).sprites:
            self._kills.forget(sprite)
        for sprite_id in set(key):
            del self._keys_with[sprite_id][key]
            if not self._keys_with[sprite_id]:
                del self._keys_with[sprite_id]
