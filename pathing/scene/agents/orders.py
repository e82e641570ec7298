"""What an agent has been told to do. An order picks goals; its `Driver` finds the way."""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ...checks import Point
from .driver import Driver
from .status import Status

UNREACHABLE_PAUSE = 1.0  # Seconds that a patrol stands near a point that it cannot reach.
LONGEST_PAUSE = 0.8  # Seconds that a wanderer stands between walks.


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

    def sprite(self) -> Any:
        """The sprite whose kill ends this order."""
        return None

    def fallback(self) -> "Order":
        """The order that takes over then."""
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
    thinks: ClassVar[bool] = True
    leg: int = field(default=0, compare=False)
    leaves_at: float = field(default=math.inf, compare=False)

    def begin(self, driver: Driver) -> None:
        self.leaves_at = math.inf
        driver.go_to(self.points[self.leg])

    def goes_on(self) -> bool:
        return self.leg + 1 < len(self.points) or (self.loop and len(self.points) > 1)

    def arrive(self, driver: Driver) -> None:
        if self.goes_on():
            self.leaves_at = driver.clock.time + (0 if driver.reached else UNREACHABLE_PAUSE)
            self.think(driver)

    def think(self, driver: Driver) -> None:
        if driver.clock.time >= self.leaves_at:
            self.leg = (self.leg + 1) % len(self.points)
            self.begin(driver)


@dataclass
class Wander(Order):
    distance: float
    thinks: ClassVar[bool] = True
    leaves_at: float = field(default=0.0, compare=False)

    def begin(self, driver: Driver) -> None:
        """The walk is picked at the next thought, which spreads a crowd's over a few ticks."""
        driver.stop()
        self.leaves_at = 0

    def think(self, driver: Driver) -> None:
        if driver.clock.time >= self.leaves_at or driver.status == Status.STUCK:
            point = driver.random_point(self.distance)
            if point is not None:
                self.leaves_at = math.inf
                driver.go_to(point)

    def goes_on(self) -> bool:
        return True

    def arrive(self, driver: Driver) -> None:
        self.leaves_at = driver.clock.time + driver.clock.random.random() * LONGEST_PAUSE


@dataclass
class Chase(Order):
    target: Any
    stop_distance: float | None

    def begin(self, driver: Driver) -> None:
        driver.chase(self.target, self.stop_distance)

    def sprite(self) -> Any:
        return self.target


@dataclass
class ChaseOnSight(Chase):
    """Out of sight, go to where the target was last seen, then back to the routine."""

    sight_range: float
    routine: Order = field(compare=False)
    thinks: ClassVar[bool] = True
    sees: bool = field(default=False, compare=False)
    last_seen: Point | None = field(default=None, compare=False)

    def begin(self, driver: Driver) -> None:
        self.sees, self.last_seen = False, None
        self.routine.begin(driver)
        self.think(driver)

    def think(self, driver: Driver) -> None:
        seen_at = driver.can_see(self.target, self.sight_range)
        if seen_at is not None:
            self.last_seen = seen_at
            if not self.sees:
                super().begin(driver)
        elif self.last_seen is None:
            self.routine.think(driver)
        elif self.sees:
            driver.go_to(self.last_seen)
        self.sees = seen_at is not None

    def goes_on(self) -> bool:
        return not self.sees and (self.last_seen is not None or self.routine.goes_on())

    def has_target(self) -> bool:
        return self.sees or self.last_seen is None

    def status_at_rest(self, status: Status) -> Status:
        return status if self.sees else Status.WATCHING

    def arrive(self, driver: Driver) -> None:
        if self.last_seen is None:
            self.routine.arrive(driver)
        elif not self.sees:
            self.begin(driver)

    def fallback(self) -> Order:
        return self.routine


@dataclass
class Flee(Order):
    threat: Any
    safe_distance: float

    def begin(self, driver: Driver) -> None:
        driver.flee(self.threat, self.safe_distance)

    def status_at_rest(self, status: Status) -> Status:
        return status if status == Status.IDLE else Status.SAFE

    def sprite(self) -> Any:
        return self.threat
