"""A list of structs that kernels index, whose members are reused rather than removed."""

from collections.abc import Callable
from typing import Generic, TypeVar

Item = TypeVar("Item")

BATCH = 32  # Few enough to make within a frame, and enough that the list is seldom handed over.


class Pool(Generic[Item]):
    """`on_grow` gets the whole list whenever that is longer, to give to kernels."""

    def __init__(self, make: Callable[[], Item], on_grow: Callable[[list[Item]], None]) -> None:
        self.items: list[Item] = []
        self._make, self._on_grow = make, on_grow
        self._spare: list[int] = []

    def take(self) -> int:
        """The number of an item, which is as its last user left it."""
        if not self._spare:
            count = len(self.items)
            self.items += [self._make() for _ in range(min(count + 1, BATCH))]
            self._spare += reversed(range(count, len(self.items)))
            self._on_grow(self.items)
        return self._spare.pop()

    def give_back(self, number: int) -> None:
        self._spare.append(number)
