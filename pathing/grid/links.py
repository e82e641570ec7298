"""Links: ways between two points that need no ground between them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..checks import Point


class Course(NamedTuple):
    """Where a link goes, and what taking it costs."""

    start: Point
    end: Point
    cost: float
    bidirectional: bool


class Link:
    """A teleporter, stairs or a one-way drop. `add_link` of a `Grid` or a `Board` makes one.

    On a board its ends are tiles, and its cost is in moves.

    Attributes:
        data: Anything that your game wants to keep with it. For a link drawn in Tiled, this is a
            dict of its object's properties.
    """

    def __init__(self, links: "LinkSet", id: int, course: Course, data: Any) -> None:
        self._links, self._id, self._course = links, id, course
        self._enabled = True
        self.data = data

    @property
    def id(self) -> int:
        """A number that no other link of its grid has."""
        return self._id

    @property
    def start(self) -> Point:
        """The point where it is entered."""
        return self._course.start

    @property
    def end(self) -> Point:
        """The point where it comes out."""
        return self._course.end

    @property
    def cost(self) -> float:
        """What crossing it costs, as the pixels of ordinary ground that would cost the same."""
        return self._course.cost

    @property
    def bidirectional(self) -> bool:
        """Whether it can also be crossed from its end to its start."""
        return self._course.bidirectional

    @property
    def enabled(self) -> bool:
        """Set this to switch the link on or off. The next query sees it."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        if bool(enabled) != self._enabled:
            self._enabled = bool(enabled)
            self._links.report(self)

    def remove(self) -> None:
        """Take the link off its grid for good."""
        self._links.discard(self)

    def __repr__(self) -> str:
        return f"Link({self.start} {'<->' if self.bidirectional else '->'} {self.end})"


class LinkSet:
    """A grid's links, oldest first. `on_change` hears of each that comes, goes or changes.

    Each has two rows in the tables of every graph, for its two ways. Its row is the first.
    """

    def __init__(self, on_change: Callable[[Link, int], None]) -> None:
        self._on_change = on_change
        self._by_id: dict[int, Link] = {}
        self._next_id = 0
        self._rows: dict[int, int] = {}  # By id.
        self._by_row: list[Link | None] = []  # At half the row.
        self._free_rows: list[int] = []

    @property
    def row_count(self) -> int:
        return 2 * len(self._by_row)

    def at_row(self, row: int) -> Link | None:
        return self._by_row[row // 2]

    def row_of(self, link: Link) -> int:
        return self._rows[link.id]

    def report(self, link: Link) -> None:
        if link.id in self._rows:
            self._on_change(link, self._rows[link.id])

    def __iter__(self) -> Iterator[Link]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, id: int) -> Link | None:
        return self._by_id.get(id)

    def add(self, course: Course, data: Any) -> Link:
        link = Link(self, self._next_id, course, data)
        self._next_id += 1
        self._insert(link)
        return link

    def _insert(self, link: Link) -> None:
        if not self._free_rows:
            self._free_rows.append(self.row_count)
            self._by_row.append(None)
        row = self._rows[link.id] = self._free_rows.pop()
        self._by_id[link.id] = self._by_row[row // 2] = link
        self.report(link)

    def discard(self, link: Link) -> None:
        if self._by_id.pop(link.id, None):
            row = self._rows.pop(link.id)
            self._by_row[row // 2], link.enabled = None, False
            self._free_rows.append(row)
            self._on_change(link, row)

    def move(self, link: Link, course: Course) -> None:
        """It keeps its identity and its switch. One that was removed stays so."""
        if self.get(link.id) is link:
            link._course = course
            self.report(link)

    def take_over(self, old: "LinkSet") -> None:
        """Start with the links of a grid that this one replaces. Whoever holds one still does."""
        self._next_id = old._next_id
        for link in old:
            link._links = self
            self._insert(link)
