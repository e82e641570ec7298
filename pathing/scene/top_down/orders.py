"""The orders that only top-down agents take."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from ...checks import Point
from ...crowd.nearest import Choice
from ..agents.driver import Driver
from ..agents.orders import GoTo, Order, SpriteOrder, progress
from ..agents.status import Status
from .driver import CrowdDriver, top_down

RETRY = 1.0  # Seconds after which it looks again for a way that other agents may have blocked.
FORESIGHT = 0.25  # Seconds of a leader's motion that a follower allows for: over two thoughts.


@dataclass
class Hold(Order):
    """A guard that has left its post for a chase walks back there first."""

    post: Point | None = progress(None)

    def begin(self, driver: Driver) -> None:
        self.post = self.post or driver.position
        if self.post == driver.position:
            top_down(driver).hold()
        else:
            driver.go_to(self.post)

    def arrive(self, driver: Driver) -> None:
        top_down(driver).hold()

    def has_target(self) -> bool:
        return False


@dataclass
class GoNear(GoTo):
    stop_distance: float

    def begin(self, driver: Driver) -> None:
        top_down(driver).go_to(self.point, self.stop_distance)


@dataclass
class TakePlace(GoTo):
    """Go to a place in a formation."""

    group_move: tuple[Any, ...]  # The same for all who were sent together.


@dataclass
class FollowPath(Order):
    points: list[Point]
    passed: int = progress(0)  # How many it had reached at its last thought.
    thinks: ClassVar[bool] = True

    def begin(self, driver: Driver) -> None:
        top_down(driver).follow_path(self.points[self.passed :])

    def think(self, driver: Driver) -> None:
        """A guard that leaves the path for a chase takes it up again where it left off."""
        self.passed = len(self.points) - top_down(driver).points_ahead


@dataclass
class GoToNearest(Order):
    """Go to the nearest of some points and sprites, by path."""

    options: tuple[Any, ...]  # Points are plain tuples. A sprite that is killed is taken out.
    stop_distance: float | None
    thinks: ClassVar[bool] = True
    killed: tuple[Any, ...] = progress(())
    chosen: Any = progress(None)
    chosen_at: Point = progress((0.0, 0.0))  # Where that was then, or when it was reached.
    is_solid: bool = progress(False)
    version: Hashable = progress(None)  # Of the map, at the last choice. `None` while it chooses.
    chosen_time: float = progress(0.0)
    is_done: bool = progress(False)

    def __eq__(self, other: object) -> bool:
        """A game that repeats the order may still list the dead. One back in a list is alive."""
        if not isinstance(other, GoToNearest) or other.stop_distance != self.stop_distance:
            return False
        if any(order.is_done and order.chosen is None for order in (self, other)):
            return False  # It has let a sprite go, so this sends it there again.
        dead = {id(each) for each in self.killed + other.killed if not each.sprite_lists}
        if not dead or self.options == other.options:
            return self.options == other.options
        ours, theirs = ([x for x in order.options if id(x) not in dead] for order in (self, other))
        return ours == theirs

    def begin(self, driver: Driver) -> None:
        self.chosen, self.is_done = None, False
        if self.options:
            top_down(driver).await_choice()
            self._choose(top_down(driver))
        else:
            driver.stop()

    def _choose(self, driver: CrowdDriver) -> None:
        self.version = None
        driver.choose(self.options, partial(self._take, driver, self.options))

    def _take(self, driver: CrowdDriver, options: tuple[Any, ...], choice: Choice | None) -> None:
        """With no way to any, it goes as near as it can to the one that is nearest in a line."""
        self.version, self.chosen_time = driver.map_version, driver.clock.time
        if driver.suspended or (choice is None and self.chosen is not None and not self.is_solid):
            return
        if choice is None:
            self.chosen = min(options, key=lambda o: math.dist(driver.place_of(o), driver.position))
        else:
            self.chosen = options[choice.number]
        self.chosen_at, self.is_solid = driver.place_of(self.chosen), bool(choice and choice.edge)
        if choice and choice.edge:
            beyond_edge = (self.stop_distance or 0) - math.dist(choice.edge, self.chosen_at)
            driver.go_to(choice.edge, max(beyond_edge, 0))
        elif type(self.chosen) is tuple:
            driver.go_to(self.chosen, self.stop_distance or 0)
        else:
            driver.chase(self.chosen, self.stop_distance)

    def think(self, driver: Driver) -> None:
        driver = top_down(driver)
        if self.version is None or self.chosen is None:
            return
        has_moved = math.dist(driver.place_of(self.chosen), self.chosen_at) > driver.radius
        if self.is_done and has_moved:  # Unlike a chaser, it lets the sprite go.
            self.chosen = None
            driver.stop()
        elif self.is_solid and (has_moved or (not self.is_done and driver.is_goal_taken())):
            self._choose(driver)
        elif not driver.has_way or driver.status == Status.STUCK:
            is_due = (
                driver.planner.table.has_solids and driver.clock.time > self.chosen_time + RETRY
            )
            if is_due or self.version != driver.map_version:
                self._choose(driver)

    def arrive(self, driver: Driver) -> None:
        if driver.reached and self.chosen is not None:
            self.is_done, self.chosen_at = True, top_down(driver).place_of(self.chosen)

    def target(self, driver: Driver) -> Any:
        return None if type(self.chosen) is tuple else self.chosen

    def sprites(self) -> tuple[Any, ...]:
        return tuple([option for option in self.options if type(option) is not tuple])

    def without(self, sprite: Any, driver: Driver) -> Order:
        self.options = tuple([option for option in self.options if option is not sprite])
        self.killed += (sprite,)
        is_choosing = self.version is None and not self.is_done
        if (sprite is self.chosen or is_choosing) and not driver.suspended:
            self.begin(driver)
        return self

    def on_new_map(self) -> Order:
        return GoToNearest(self.sprites(), self.stop_distance) if self.sprites() else Order()


@dataclass
class Follow(SpriteOrder):
    """Chase while the leader is far, and else stand where it suits them both."""

    near: float
    far: float
    thinks: ClassVar[bool] = True
    is_chasing: bool = progress(False)
    last_seen: tuple[complex, float] | None = progress(None)  # The leader's place, and the time.
    placed_for: complex | None = progress(None)  # Where the leader was when it last picked a place.

    def begin(self, driver: Driver) -> None:
        self.is_chasing, self.last_seen, self.placed_for = False, None, None
        driver.stop()

    def think(self, driver: Driver) -> None:
        driver = top_down(driver)
        here, leader = complex(*driver.position), complex(*driver.centre_of(self.sprite))
        ahead = self._predict(leader, driver.clock.time)
        gap, is_coming = abs(ahead - here), abs(ahead - here) < abs(leader - here)
        if self.is_chasing and not (driver.finished and ahead == leader) and not is_coming:
            return
        is_placed = (self.is_chasing and driver.reached) or self.placed_for == leader
        if gap > self.far or not (is_placed or driver.has_clear_line_to(self.sprite)):
            if not self.is_chasing:
                self.is_chasing, self.placed_for = True, None
                driver.chase(self.sprite, (self.near + self.far) / 2)
        elif self.placed_for != leader:
            self.placed_for = leader
            place = driver.place_beside(self.sprite, ahead, self.near, self.far)
            if place is not None:
                driver.go_to(place)
            elif self.is_chasing:
                driver.stop()
            self.is_chasing = False

    def _predict(self, leader: complex, now: float) -> complex:
        (last, then), self.last_seen = self.last_seen or (leader, now), (leader, now)
        return leader + (leader - last) / (now - then) * FORESIGHT if now > then else leader

    def goes_on(self) -> bool:
        return True

    def has_target(self) -> bool:
        return self.is_chasing

    def status_at_rest(self, status: Status) -> Status:
        return status if self.is_chasing else Status.ARRIVED

    def target(self, driver: Driver) -> Any:
        return self.sprite
