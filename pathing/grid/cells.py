"""What a grid stores, and a log of its edits for everything that is derived from it."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import islice
from threading import RLock
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..checks import Point, as_number
from .kernels.costmap import Box
from .links import Link, LinkSet

LOGGED_CHANGES = 1024  # Whoever has missed more than this starts afresh.
NARROWEST_BAND = 32  # Columns. Fewer would waste most of each line of the processor's cache.
PATCH = 32  # Scattered changes are logged by patches of this many cells a side.


Method = TypeVar("Method", bound=Callable[..., Any])


def locked(method: Method) -> Method:
    """Run a method of anything that has `_cells` under their lock."""

    @wraps(method)
    def run(self: Any, *arguments: Any, **options: Any) -> Any:
        with self._cells.lock:
            return method(self, *arguments, **options)

    return cast(Method, run)


class LinkSlot(NamedTuple):
    id: int
    row: int


class Change(NamedTuple):
    box: Box  # In padded cells.
    opens: bool  # Some way may be new or cheaper. Otherwise ways only closed or got costlier.
    costs: bool = False  # Costs or terrain changed.
    links: bool = False
    link: LinkSlot | None = None  # The one link that changed, if that is all.


def window(box: Box) -> tuple[slice, slice]:
    return slice(box[1], box[3]), slice(box[0], box[2])


def area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def bands(box: Box, cells: int, upright: bool = False) -> list[Box]:
    """A box cut into bands of whole rows, or of whole columns, with about so many cells each."""
    left, bottom, right, top = box
    if upright:
        step = max(cells // max(top - bottom, 1), NARROWEST_BAND)
        return [(x, bottom, min(x + step, right), top) for x in range(left, right, step)]
    step = cells // max(right - left, 1) + 1
    return [(left, y, right, min(y + step, top)) for y in range(bottom, top, step)]


def boxes_around(differs: NDArray[np.bool_], left: int, bottom: int) -> list[Box]:
    """Boxes that cover the true cells of a window whose corner is at `(left, bottom)`."""
    rows, columns = np.nonzero(differs)
    if not len(rows):
        return []
    patches = rows // PATCH * differs.shape[1] + columns // PATCH
    order = np.argsort(patches, kind="stable")
    firsts = np.flatnonzero(np.diff(patches[order], prepend=-1))
    cells = np.column_stack([columns[order] + left, rows[order] + bottom])
    corners = np.hstack(
        [np.minimum.reduceat(cells, firsts), np.maximum.reduceat(cells, firsts) + 1]
    )
    return [tuple(box) for box in corners.tolist()]


class Cells:
    """Arrays are `[row, column]`, padded with one blocked cell all round."""

    def __init__(self, shape: tuple[int, ...], origin: Point, cell_size: float, rule: int) -> None:
        self.height, self.width = shape[0] + 2, shape[1] + 2
        self.origin = origin
        self.cell_size = cell_size
        self.rule = rule
        self.blocked = np.ones((self.height, self.width), bool)
        # `blocked` is always `walls | covered`, so that obstacles never lose what lies beneath.
        self.walls = self.blocked.copy()
        self.covered = np.zeros_like(self.blocked)
        self.costs = np.ones((self.height, self.width))
        self.terrain: dict[str, NDArray[np.bool_]] = {}
        self.links = LinkSet(self._record_link)
        self.inside: Box = (1, 1, self.width - 1, self.height - 1)
        self.version = 0
        self.lock = RLock()  # Queries share scratch memory, so threads take turns.
        # Set while `covered` may lag behind the obstacle sprites. A query calls it first.
        self.catch_up: Callable[[], None] | None = None
        self._log: deque[Change] = deque(maxlen=LOGGED_CHANGES)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.current()) | {"lock": None, "catch_up": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=RLock())

    def current(self) -> "Cells":
        """These cells, with every obstacle where its sprite is now."""
        if self.catch_up:
            self.catch_up()
        return self

    @contextmanager
    def obstacles_at_rest(self) -> Iterator[None]:
        """For many queries with no code of the game's between them: they look for no changes."""
        catch_up, self.catch_up = self.current().catch_up, None
        try:
            yield
        finally:
            self.catch_up = self.catch_up or catch_up

    def check_radius(self, radius: float) -> float:
        """Any radius past the grid's width is as good as that one, which kernels can handle."""
        return min(as_number(radius, "radius", zero=True), self.width * self.cell_size)

    def record(self, change: Change) -> None:
        with self.lock:
            self._log.append(change)
            self.version += 1

    def _record_link(self, link: Link, row: int) -> None:
        self.record(
            Change((1, 1, 1, 1), opens=link.enabled, links=True, link=LinkSlot(link.id, row))
        )

    def changes_since(self, version: int) -> list[Change]:
        """The latest come first."""
        missed = self.version - version
        if version < 0 or missed > len(self._log):
            return [Change(self.inside, opens=True, costs=True, links=True)]
        return list(islice(reversed(self._log), missed))

    def write(self, table: NDArray[Any], box: Box, values: Any) -> None:
        """Assign to a box of one of our arrays, and log the cells that really changed."""
        old = table[window(box)]
        differs = old != values
        is_cost = table is not self.walls and table is not self.covered
        opens = (is_cost and table is not self.costs) or bool(np.any(values < old))
        old[...] = values
        if not is_cost:
            self.blocked[window(box)] = self.walls[window(box)] | self.covered[window(box)]
        for changed in [box] if differs.all() else boxes_around(differs, box[0], box[1]):
            self.record(Change(changed, opens, is_cost))
