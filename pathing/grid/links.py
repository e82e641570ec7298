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
    """A teleporter, stairs or a drop between two points. `Grid.add_link` makes one.

    Attributes:
        data: Anything that the game wants to keep with it. For a link drawn in Tiled, a dict of
            its object's properties.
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
        return self._course.start

    @property
    def end(self) -> Point:
        return self._course.end

    @property
    def cost(self) -> float:
        """In world units, like the cost of a walk."""
        return self._course.cost

    @property
    def bidirectional(self) -> bool:
        return self._course.bidirectional

    @property
    def enabled(self) -> bool:
        """Set this to switch the link on or off. The next query sees it."""
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        if bool(enabled) != self._enabled:
            self._enabled = bool(enabled)
            self._links.on_change(self)

    def remove(self) -> None:
        """Take the link off its grid for good."""
        self._links.discard(self)

    def __repr__(self) -> str:
        return f"Link({self.start} {'<->' if self.bidirectional else '->'} {self.end})"


class LinkSet:
    """A grid's links, oldest first. `on_change` hears of each that comes, goes or changes."""

    def __init__(self, on_change: Callable[[Link], None]) -> None:
        self.on_change = on_change
        self._by_id: dict[int, Link] = {}
        self._next_id = 0

    def __iter__(self) -> Iterator[Link]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def get(self, id: int) -> Link | None:
        return self._by_id.get(id)

    def add(self, course: Course, data: Any) -> Link:
        link = self._by_id[self._next_id] = Link(self, self._next_id, course, data)
        self._next_id += 1
        self.on_change(link)
        return link

    def discard(self, link: Link) -> None:
        if self._by_id.pop(link.id, None):
            link.enabled = False

    def move(self, link: Link, course: Course) -> None:
        """It keeps its identity and its switch. One that was removed stays so."""
        if self.get(link.id) is link:
            link._course = course
            self.on_change(link)

    def take_over(self, old: "LinkSet") -> None:
        """Start with the links of a grid that this one replaces. Whoever holds one still does."""
        self._by_id, self._next_id = dict(old._by_id), old._next_id
        for link in self:
            link._links = self
            self.on_change(link)
