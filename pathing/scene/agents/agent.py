"""`Agent`: the orders, statuses and events that agents have in every kind of game."""

from collections.abc import Callable, Iterable
from typing import Any, Self

from pyglet.event import EventDispatcher

from ...checks import (
    Point,
    PointLike,
    as_number,
    as_point,
    as_points,
    as_range,
    as_terrain_names,
    position_of,
)
from .director import Director
from .driver import Driver
from .guard import Guard
from .orders import Chase, Flee, GoTo, Order, Patrol, Wander
from .status import AT_REST, EVENTS, ORDER_EVENTS, Status

# The default distances of orders, in cells or the agent's own diameters, whichever is more.
SAFE_LENGTHS = 20
WANDER_LENGTHS = 10
WANDER_PAUSE = (0.0, 0.8)  # The least and most seconds between strolls, by default.


class Agent(EventDispatcher):
    """The orders and state that top-down and side-view agents share."""

    event_types = [*EVENTS, *ORDER_EVENTS]  # noqa: RUF012

    def __init__(self, director: Director, driver: Driver) -> None:
        self.sprite = driver.sprite
        self._director = director
        self._actor = director.add(driver, self)

    # Orders.

    @property
    def target_position(self) -> Point | None:
        """The point that it is going to or fleeing from, or `None`.

        Set a point to send it there, or set `None` to stop it.
        """
        return self._actor.driver.goal

    @target_position.setter
    def target_position(self, point: PointLike | None) -> None:
        self._give(Order() if point is None else GoTo(as_point(point, "target_position")))

    @property
    def target(self) -> Any:
        """The sprite that it is going to, following, chasing or fleeing right now, or `None`."""
        return self._actor.order.target(self._actor.driver)

    def chase(
        self,
        sprite: Any,
        *,
        stop_distance: float | None = None,
        sight_range: float | None = None,
        leash: float | None = None,
        see_over: str | Iterable[str] = (),
    ) -> Self:
        """Go after a sprite until the next order, or until the sprite is killed.

        With `sight_range` or `leash` the agent keeps its earlier order, such as a patrol, for when
        it is not chasing. It then fires `on_target_spotted` and `on_target_lost`.

        Args:
            sprite: What to chase. All chasers of one sprite share one search.
            stop_distance: Stop this many pixels from it, between centres and along the path. By
                default the agent goes on until their hit boxes overlap.
            sight_range: Chase only while the sprite is within this many pixels, with no wall
                between. If it goes out of sight, the agent looks where it last saw it. By default
                the agent always knows where the sprite is.
            leash: Give up this many pixels from where the agent stood when it first saw the sprite,
                and walk back. It then ignores the sprite while that is beyond the leash.
            see_over: Names of terrain that cannot be walked on but can be seen across, such as
                `"water"`.
        """
        position_of(sprite, "sprite")
        if stop_distance is not None:
            stop_distance = as_number(stop_distance, "stop_distance", zero=True)
        known = self._actor.driver.terrain_names()
        names = tuple(as_terrain_names(see_over, "see_over", known)) if see_over else ()
        if sight_range is None and leash is None:
            return self._give(Chase(sprite, stop_distance))
        if sight_range is not None:
            sight_range = as_number(sight_range, "sight_range", infinite=True)
        if leash is not None:
            leash = as_number(leash, "leash", infinite=True)
        routine = self._actor.order.as_routine()
        return self._give(Guard(sprite, stop_distance, sight_range, leash, names, routine))

    def flee(self, sprite: Any, *, safe_distance: float | None = None) -> Self:
        """Run from a sprite, and keep out of dead ends.

        Args:
            sprite: What to run from.
            safe_distance: It rests once the sprite would have to walk this many pixels to reach it.
                The default is 20 cells or 20 of its own widths, whichever is more.
        """
        position_of(sprite, "sprite")
        if safe_distance is None:
            safe_distance = self._actor.driver.body_lengths(SAFE_LENGTHS)
        return self._give(Flee(sprite, as_number(safe_distance, "safe_distance")))

    def patrol(self, points: Iterable[PointLike], *, loop: bool = True, wait: float = 0) -> Self:
        """Visit some points in turn. `on_target_reached` fires at each.

        Args:
            points: The `(x, y)` of each stop.
            loop: Start again after the last. To repeat a patrol that has ended, call `stop` first.
            wait: Seconds to stand at each stop.
        """
        wait = as_number(wait, "wait", zero=True)
        return self._give(Patrol(as_points(points, "points"), bool(loop), wait))

    def wander(
        self,
        *,
        distance: float | None = None,
        around: PointLike | None = None,
        pause: float | tuple[float, float] | None = None,
    ) -> Self:
        """Walk from one random place to the next.

        Args:
            distance: The longest walk, in pixels. The default is 10 cells or 10 of its own widths,
                whichever is more.
            around: A home point. Every walk stays within `distance` of it, though the agent may
                step outside to pass another.
            pause: Seconds to stand between walks, or a pair for the least and the most. The default
                is `(0, 0.8)`.
        """
        if distance is None:
            distance = self._actor.driver.body_lengths(WANDER_LENGTHS)
        return self._give(
            Wander(
                as_number(distance, "distance", infinite=True),
                None if around is None else as_point(around, "around"),
                WANDER_PAUSE if pause is None else as_range(pause, "pause"),
            )
        )

    def stop(self) -> Self:
        """Drop its order and stand. Other agents can still push it aside."""
        return self._give(Order())

    def remove(self) -> None:
        """Stop being an agent, and leave the sprite as it is. Killing the sprite also does this."""
        self._director.remove(self._actor)

    def _give(self, order: Order) -> Self:
        self._director.give(self._actor, order)
        return self

    # State. None of these searches, and they still answer once the agent is removed.

    @property
    def position(self) -> Point:
        """The centre of its body. With most art this is a little below the sprite's position."""
        return self._actor.driver.position

    @property
    def status(self) -> Status:
        """What it is doing, or why it is not moving: a `Status`."""
        status = self._actor.driver.status
        return self._actor.order.status_at_rest(status) if status in AT_REST else status

    def is_navigation_finished(self) -> bool:
        """Whether it has no order, or is as near its target as it will get."""
        return self._actor.driver.finished and not self._actor.order.goes_on()

    def is_target_reached(self) -> bool:
        """Whether it is at its target, or at the edge of a group that has gathered there."""
        return self._actor.driver.reached

    # pyglet has two ways to add a handler. Both have to tell the driver what to report.

    def set_handler(self, name: str, handler: Callable[..., Any]) -> None:
        super().set_handler(name, handler)
        self._actor.driver.listen(name)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in EVENTS:
            self._actor.driver.listen(name)

    def __repr__(self) -> str:
        kind = type(self).__name__
        return f"{kind}({self.status.value}, target_position={self.target_position})"
