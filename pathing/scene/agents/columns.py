"""Writes one property of many sprites, as quickly as Python can."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


class SpriteColumn:
    """A property that holds a pair of numbers, such as `position`. Lists are by slot."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.sprites: list[Any] = []
        self._setters: list[Callable[[Any, Any], None]] = []
        self.known: list[Any] = []  # Each sprite's value when we last read or wrote it.

    def add(self, sprite: Any) -> None:
        self.sprites.append(sprite)
        self._setters.append(_setter_of(type(sprite), self._name))
        self.known.append(getattr(sprite, self._name))

    def remove(self, slot: int) -> None:
        """The last sprite takes over the slot."""
        for items in (self.sprites, self._setters, self.known):
            items[slot] = items[-1]
            items.pop()

    def write(self, slots: NDArray[np.integer], pairs: NDArray[Any]) -> None:
        """`pairs` holds two floats, or one complex number, for each of `slots`."""
        sprites, setters, known = self.sprites, self._setters, self.known
        # Making each tuple only as it is needed reuses the memory of the one that it replaces.
        for slot, pair in zip(slots.data, struct.iter_unpack("dd", pairs.data), strict=True):
            known[slot] = pair
            setters[slot](sprites[slot], pair)


def _setter_of(kind: type, name: str) -> Callable[[Any, Any], None]:
    """What an assignment would call. Calling it ourselves saves about 6% of the time."""
    found = getattr(kind, name, None)
    if type(found) is property and found.fset and kind.__setattr__ is object.__setattr__:
        return found.fset
    return lambda sprite, value: setattr(sprite, name, value)
