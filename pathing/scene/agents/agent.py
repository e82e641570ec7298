"""`Agent`: the orders, statuses and events that agents have in every kind of game."""

from collections.abc import Callable, Iterable
from typing import Any, Self

from pyglet.event import EventDispatcher

from ...checks import Point, PointLike, as_number, as_point, as_points, position_of
from .director import Director
from .driver import Driver
from .orders import Chase, ChaseOnSight, Flee, GoTo, Order, Patrol, Wander
from .status import AT_REST, EVENTS, Status

# The default distances of orders, in cells or the agent's own diameters, whichever is more.
SAFE_LENGTHS = 20
WANDER_LENGTHS = 10


class Agent(EventDispatcher):
    """The handle through which a game orders one sprite about. Repeating an order is free.

    Events follow pyglet's protocol, as in `agent.push_handlers(on_target_reached=attack)`. Each
    handler gets the agent, after the step, so it may give a new order or kill the sprite.
    """

    event_types = list(EVENTS)  # noqa: RUF012

    def __init__(self, director: Director, driver: Driver) -> None:
        self.sprite = driver.sprite
        self._director = director
        self._actor = director.add(driver, self)

    # Orders.

    @property
    def target_position(self) -> Point | None:
        """Where it is going, or what it flees. Set a point to send it there, or `None` to stop."""
        return self._actor.driver.goal

    @target_position.setter
    def target_position(self, point: PointLike | None) -> None:
        self._give(Order() if point is None else GoTo(as_point(point, "target_position")))

    @property
    def target(self) -> Any:
        """The sprite that it is chasing or fleeing right now, if any."""
        return self._actor.driver.target

    def chase(
        self, sprite: Any, *, stop_distance: float | None = None, sight_range: float | None = None
    ) -> Self:
        """Follow a sprite until told otherwise, or until it is killed.

        Args:
            stop_distance: Between the centres, along the path. By default, until the two touch.
            sight_range: Chase only while the sprite is this near with no wall between. Otherwise
                go to where it was last seen, and then on with an earlier patrol, wander or target.
        """
        position_of(sprite, "sprite")
        if stop_distance is not None:
            stop_distance = as_number(stop_distance, "stop_distance", zero=True)
        if sight_range is None:
            return self._give(Chase(sprite, stop_distance))
        sight_range = as_number(sight_range, "sight_range", infinite=True)
        order = self._actor.order
        routine = order if order.sprite() is None else order.fallback()
        return self._give(ChaseOnSight(sprite, stop_distance, sight_range, routine))

    def flee(self, sprite: Any, *, safe_distance: float | None = None) -> Self:
        """Keep `safe_distance` from a sprite, measured along paths, and stay out of dead ends.

        The default is 20 cells or 20 of its own diameters, whichever is more.
        """
        position_of(sprite, "sprite")
        if safe_distance is None:
            safe_distance = self._actor.driver.body_lengths(SAFE_LENGTHS)
        return self._give(Flee(sprite, as_number(safe_distance, "safe_distance")))

    def patrol(self, points: Iterable[PointLike], *, loop: bool = True) -> Self:
        """Visit points in turn. `on_target_reached` fires at each."""
        return self._give(Patrol(as_points(points, "points"), bool(loop)))

    def wander(self, *, distance: float | None = None) -> Self:
        """Stroll between random places up to `distance` apart: by default 10 cells or diameters."""
        if distance is None:
            distance = self._actor.driver.body_lengths(WANDER_LENGTHS)
        return self._give(Wander(as_number(distance, "distance", infinite=True)))

    def stop(self) -> Self:
        return self._give(Order())

    def remove(self) -> None:
        """Stop being an agent. The sprite stays; `sprite.kill()` does this too."""
        self._director.remove(self._actor)

    def _give(self, order: Order) -> Self:
        current = self._actor.order
        if isinstance(current, ChaseOnSight) and order == current.routine:
            order = current.routine  # It goes on from where it had got to.
        self._director.give(self._actor, order)
        return self

    # State. None of these searches, and they still answer once the agent is removed.

    @property
    def position(self) -> Point:
        return self._actor.driver.position

    @property
    def status(self) -> Status:
        status = self._actor.driver.status
        return self._actor.order.status_at_rest(status) if status in AT_REST else status

    def is_navigation_finished(self) -> bool:
        """Whether it has no order, or is as near its target as it will get."""
        return self._actor.driver.finished and not self._actor.order.goes_on()

    def is_target_reached(self) -> bool:
        """Whether it is at its target, or has settled against others that are."""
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
