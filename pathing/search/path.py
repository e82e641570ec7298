"""The answer to a query."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.links import Link

NO_LINKS: Mapping[int, Link] = MappingProxyType({})


class Path:
    """The waypoints of a path. Use it like a list of `(x, y)` points.

    Attributes:
        points: The waypoints, as an array with a row for each.
        length: The pixels walked. Links add nothing to it.
        cost: Each stretch's length times the cost of its ground, plus the costs of its links.
        complete: `False` for a partial path, which ends short of the goal.
        links: A dict of the links that it takes. The key `i` is for the step from `points[i]`.
    """

    __slots__ = ("complete", "cost", "length", "links", "points")

    def __init__(
        self,
        points: NDArray[np.float64],
        length: float,
        cost: float,
        complete: bool,
        links: Mapping[int, Link] = NO_LINKS,
    ) -> None:
        self.points = points
        self.length = length
        self.cost = cost
        self.complete = complete
        self.links = links

    def copy(self) -> "Path":
        """A path with its own `points`, which you may change."""
        return Path(self.points.copy(), self.length, self.cost, self.complete, self.links)

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[Point]:
        return map(tuple, self.points.tolist())

    def __getitem__(self, index: int) -> Point:
        if isinstance(index, slice):
            return list(self)[index]
        x, y = self.points[index].tolist()
        return x, y

    def __repr__(self) -> str:
        partial = "" if self.complete else ", partial"
        return f"Path({len(self)} points, length={self.length:g}, cost={self.cost:g}{partial})"
