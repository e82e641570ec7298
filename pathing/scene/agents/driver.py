"""The narrow interface between an order and whatever moves an agent."""

import random
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

from ...checks import Point
from .status import Status


class Clock:
    """The time and the random numbers of one navigation, so that its runs repeat."""

    def __init__(self, seed: int) -> None:
        self.time = 0.0  # Seconds played.
        self.random = random.Random(seed)


class Driver(ABC):
    """Moves one agent toward one goal at a time. Each kind of game has its own.

    Orders choose the goals, and know nothing else about how the agent moves. Arguments have been
    checked. Every getter still answers once the agent is removed.
    """

    def __init__(self, sprite: Any, clock: Clock) -> None:
        self.sprite = sprite
        self.clock = clock
        self.news: list[str] = []  # Events of the order, until the director takes them.

    # Goals. Each replaces the one before.

    @abstractmethod
    def stop(self) -> None: ...

    @abstractmethod
    def go_to(self, point: Point) -> None:
        """Or as near to it as there is a way."""

    @abstractmethod
    def chase(self, sprite: Any, stop_distance: float | None) -> None:
        """Keep up with a sprite. With no `stop_distance`, until the two touch."""

    @abstractmethod
    def flee(self, sprite: Any, safe_distance: float) -> None: ...

    # How it is getting on.

    @property
    @abstractmethod
    def position(self) -> Point: ...

    @property
    @abstractmethod
    def goal(self) -> Point | None:
        """Where the point or sprite of its goal is."""

    @property
    @abstractmethod
    def target(self) -> Any:
        """The sprite of its goal, if it has one."""

    @property
    @abstractmethod
    def status(self) -> Status:
        """Never `WATCHING` or `SAFE`, which are for an order to say."""

    @property
    @abstractmethod
    def finished(self) -> bool:
        """Whether it has no goal, or is as near to it as it will get."""

    @property
    @abstractmethod
    def reached(self) -> bool:
        """Whether it has finished at its goal, rather than just near it."""

    @property
    def suspended(self) -> bool:
        """Whether the game has taken it over for now. A new order waits until that ends."""
        return False

    # Questions about its surroundings.

    def centre_of(self, sprite: Any) -> Point:
        x, y = sprite.position
        return x, y

    def terrain_names(self) -> Collection[str]:
        return ()

    @abstractmethod
    def can_see(
        self, sprite: Any, sight_range: float, see_over: tuple[str, ...] = ()
    ) -> Point | None:
        """Where a sprite is, if in range with no wall between. `see_over` terrain is no wall."""

    @abstractmethod
    def random_point(self, distance: float, around: Point | None = None) -> Point | None:
        """A place that it can walk to, within that distance of a point or else of where it is."""

    @abstractmethod
    def body_lengths(self, count: int) -> float:
        """A distance in proportion to the agent and the map, for the defaults of orders."""

    # Events.

    def listen(self, event: str) -> None:  # noqa: B027
        """The game has a handler for this event, so it has to be reported from now on."""

    @abstractmethod
    def remove(self, killed: bool) -> None:
        """Give back all that the agent took. `killed` means that `sprite.kill()` is running."""
