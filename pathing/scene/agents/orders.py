"""What an agent has been told to do. An order picks goals; its `Driver` finds the way."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ...checks import Point
from .driver import Driver
from .status import Status

UNREACHABLE_PAUSE = 1.0  # Seconds that a patrol stands near a point that it cannot reach.


def progress(default: Any) -> Any:
    """A field for how far an order has got. It does not count in comparing, or carry to a copy."""
    return field(default=default, compare=False, init=False)


@dataclass
class Order:
    """No order: stand still. Equal orders are the same, so giving one again changes nothing."""

    thinks: ClassVar[bool] = False  # Whether `think` is to be called several times a second.

    def begin(self, driver: Driver) -> None:
        driver.stop()

    def think(self, driver: Driver) -> None:
        pass

    def arrive(self, driver: Driver) -> None:
        """Called at the end of each walk, after the game's handlers."""

    def goes_on(self) -> bool:
        """Whether the current walk is only one of several."""
        return False

    def has_target(self) -> bool:
        """Whether the current walk ends at something that the game asked for."""
        return True

    def status_at_rest(self, status: Status) -> Status:
        """What the driver's status means under this order, when that is one of `AT_REST`."""
        return Status.IDLE if status == Status.ARRIVED and self.goes_on() else status

    def target(self, driver: Driver) -> Any:
        """The sprite that the agent is busy with right now."""
        return driver.target

    def as_routine(self) -> "Order":
        """What is left of it for a guard to do while there is nobody to chase."""
        return self

    def sprites(self) -> tuple[Any, ...]:
        """The sprites whose kills it has to hear of."""
        return ()

    def without(self, sprite: Any, driver: Driver) -> "Order":
        """The order that takes over when one of those is killed. It may be this one."""
        return Order()

    def on_new_map(self) -> "Order":
        """What is left of it when the agent changes maps, where points mean nothing."""
        return Order()


@dataclass
class GoTo(Order):
    point: Point

    def begin(self, driver: Driver) -> None:
        driver.go_to(self.point)


@dataclass
class Patrol(Order):
    points: list[Point]
    loop: bool
    wait: float
    thinks: ClassVar[bool] = True
    leg: int = progress(0)
    leaves_at: float = progress(math.inf)

    def begin(self, driver: Driver) -> None:
        self.leaves_at = math.inf
        driver.go_to(self.points[self.leg])

    def goes_on(self) -> bool:
        return self.leg + 1 < len(self.points) or (self.loop and len(self.points) > 1)

    def arrive(self, driver: Driver) -> None:
        if self.goes_on():
            wait = self.wait if driver.reached else max(self.wait, UNREACHABLE_PAUSE)
            self.leaves_at = driver.clock.time + wait
            self.think(driver)

    def think(self, driver: Driver) -> None:
        if driver.clock.time >= self.leaves_at:
            self.leg = (self.leg + 1) % len(self.points)
            self.begin(driver)


@dataclass
class Wander(Order):
    distance: float
    around: Point | None
    pause: tuple[float, float]  # The least and most seconds between walks.
    thinks: ClassVar[bool] = True
    leaves_at: float = progress(0.0)

    def begin(self, driver: Driver) -> None:
        """The walk is picked at the next thought, which spreads a crowd's over a few ticks."""
        driver.stop()
        self.leaves_at = 0

    def think(self, driver: Driver) -> None:
        if driver.clock.time >= self.leaves_at or driver.status == Status.STUCK:
            point = driver.random_point(self.distance, self.around)
            if point is not None:
                self.leaves_at = math.inf
                driver.go_to(point)

    def goes_on(self) -> bool:
        return True

    def arrive(self, driver: Driver) -> None:
        self.leaves_at = driver.clock.time + driver.clock.random.uniform(*self.pause)


@dataclass
class SpriteOrder(Order):
    """An order about one sprite. It ends when that is killed, and holds on any map."""

    sprite: Any

    def sprites(self) -> tuple[Any, ...]:
        return (self.sprite,)

    def on_new_map(self) -> Order:
        return replace(self)


@dataclass
class Chase(SpriteOrder):
    stop_distance: float | None

    def begin(self, driver: Driver) -> None:
        driver.chase(self.sprite, self.stop_distance)

    def as_routine(self) -> Order:
        return Order()


@dataclass
class Flee(SpriteOrder):
    safe_distance: float

    def begin(self, driver: Driver) -> None:
        driver.flee(self.sprite, self.safe_distance)

    def status_at_rest(self, status: Status) -> Status:
        return status if status == Status.IDLE else Status.SAFE

    def as_routine(self) -> Order:
        return Order()
