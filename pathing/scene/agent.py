"""`NavigationAgent`: the handle through which a game orders one sprite about."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from pyglet.event import EventDispatcher

from ..checks import Point, PointLike, as_number, as_point, as_points
from ..crowd.crossing import exit_ahead
from ..crowd.kernels import state as crowd
from ..crowd.planner import Planner
from ..crowd.table import AgentRecord
from ..grid.links import Link
from ..search.path import Path
from .orders import Chase, ChaseOnSight, Flee, GoTo, Order, Patrol, Wander
from .sprites import position_of

if TYPE_CHECKING:
    from .navigation import Navigation

# In the order in which they fire within one update.
EVENTS = {
    "on_path_changed": crowd.PATH_CHANGED,
    "on_waypoint_reached": crowd.WAYPOINT_REACHED,
    "on_stuck": crowd.STUCK,
    "on_link_reached": crowd.LINK_REACHED,
    "on_target_reached": crowd.TARGET_REACHED,
    "on_navigation_finished": crowd.FINISHED,
}
WAITING_TIME = 0.4  # Seconds without progress that count as waiting.


class Status(StrEnum):
    """What an agent is doing, or why it is not moving."""

    IDLE = "idle"  # It has no order, or pauses between wanderings.
    PLANNING = "planning"  # Its path is not ready yet.
    MOVING = "moving"
    WAITING = "waiting"  # Others are in its way.
    STUCK = "stuck"  # It has got nowhere for three seconds, and keeps trying.
    ARRIVED = "arrived"
    UNREACHABLE = "unreachable"  # It is as near its target as it can get.
    ON_LINK = "on_link"  # The game is taking it across a link.
    WATCHING = "watching"  # The sprite that it is to chase is out of sight.
    SAFE = "safe"  # It has fled as far as it needs to, or can.


class NavigationAgent(EventDispatcher):
    """`Navigation.add_agent` makes one. Giving it the order that it already has is free.

    Events follow pyglet's protocol, as in `agent.push_handlers(on_target_reached=attack)`. Each
    handler gets the agent, after the step, so it may give a new order or kill the sprite.
    """

    event_types = list(EVENTS)  # noqa: RUF012

    def __init__(self, navigation: Navigation, sprite: Any, record: AgentRecord) -> None:
        self.__dict__.update(
            sprite=sprite,
            link=None,
            _navigation=navigation,
            _planner=navigation._planner,
            _arrays=navigation._table.agents,
            _record=record,
            _order=Order(),
        )

    sprite: Any
    link: Link | None  # The link that it is crossing.
    _navigation: Navigation
    _planner: Planner
    _arrays: crowd.Agents
    _record: AgentRecord
    _order: Order

    # Orders.

    @property
    def target_position(self) -> Point | None:
        """Where it is going, or what it flees. Set a point to send it there, or `None` to stop."""
        group = self._record.group
        return group.goal.position if group else None

    @target_position.setter
    def target_position(self, point: PointLike | None) -> None:
        self._give(Order() if point is None else GoTo(as_point(point, "target_position")))

    @property
    def target(self) -> Any:
        """The sprite that it is chasing or fleeing right now, if any."""
        group = self._record.group
        return group.goal.target if group else None

    def chase(
        self, sprite: Any, *, stop_distance: float | None = None, sight_range: float | None = None
    ) -> NavigationAgent:
        """Follow a sprite until told otherwise, or until it is killed.

        Args:
            stop_distance: Between the centres, along the path. By default, until the two touch;
                with physics, until they all but do.
            sight_range: Chase only while the sprite is this near with no wall between. Otherwise
                go to where it was last seen, and then on with an earlier patrol, wander or target.
        """
        position_of(sprite, "sprite")
        if stop_distance is not None:
            stop_distance = as_number(stop_distance, "stop_distance", zero=True)
        if sight_range is None:
            return self._give(Chase(sprite, stop_distance))
        sight_range = as_number(sight_range, "sight_range", infinite=True)
        routine = self._order.routine if isinstance(self._order, ChaseOnSight) else self._order
        routine = Order() if routine.sprite() is not None else routine
        return self._give(ChaseOnSight(sprite, stop_distance, sight_range, routine))

    def flee(self, sprite: Any, *, safe_distance: float | None = None) -> NavigationAgent:
        """Keep `safe_distance` from a sprite, measured along paths, and stay out of dead ends.

        The default is 20 cells or 20 of its own diameters, whichever is more.
        """
        position_of(sprite, "sprite")
        distance = self._lengths(20) if safe_distance is None else safe_distance
        return self._give(Flee(sprite, as_number(distance, "safe_distance")))

    def patrol(self, points: Iterable[PointLike], *, loop: bool = True) -> NavigationAgent:
        """Visit points in turn. `on_target_reached` fires at each."""
        return self._give(Patrol(as_points(points, "points"), bool(loop)))

    def wander(self, *, distance: float | None = None) -> NavigationAgent:
        """Stroll between random places up to `distance` apart: by default 10 cells or diameters."""
        distance = self._lengths(10) if distance is None else distance
        return self._give(Wander(as_number(distance, "distance", infinite=True)))

    def stop(self) -> NavigationAgent:
        return self._give(Order())

    def remove(self) -> None:
        """Stop being an agent. The sprite stays; `sprite.kill()` does this too."""
        self._navigation._remove(self)

    def finish_link(self) -> None:
        """Hand the agent back, wherever it now is, after `on_link_reached` returned True."""
        if self.link is not None:
            self.link = None
            self._arrays.needs_wall_check[self.slot] = True
            self._planner.stop(self._record)
            self._order.begin(self)

    def _lengths(self, count: int) -> float:
        """Whole cells, so that agents of much the same size come to the same distance."""
        cell_size = self._navigation.grid.cell_size
        return count * cell_size * max(round(2 * self.radius / cell_size), 1)

    def _give(self, order: Order) -> NavigationAgent:
        if isinstance(self._order, ChaseOnSight) and order == self._order.routine:
            order = self._order.routine  # It goes on from where it had got to.
        if order != self._order and self._record.slot != crowd.NONE:
            self._navigation._change_order(self, order)
        return self

    # Settings.

    @property
    def slot(self) -> int:
        """Its row in the arrays of `Navigation.crowd`, until another agent is removed."""
        if self._record.slot == crowd.NONE:
            raise RuntimeError("this agent has been removed, or its sprite killed")
        return self._record.slot

    @property
    def speed(self) -> float:
        """Pixels per second."""
        return self._arrays.speed.item(self.slot)

    @speed.setter
    def speed(self, speed: float) -> None:
        self._arrays.speed[self.slot] = as_number(speed, "speed")

    @property
    def radius(self) -> float:
        return self._arrays.radius.item(self.slot)

    @radius.setter
    def radius(self, radius: float) -> None:
        self._navigation._resize(self, radius)

    @property
    def terrain_costs(self) -> dict[str, float] | None:
        return dict(self._record.terrain_costs) if self._record.terrain_costs else None

    def _has_body(self) -> bool:
        return self._arrays.moved_by[self.slot] == crowd.BY_PHYSICS

    # State. None of these searches, and they still answer once the agent is removed.

    @property
    def position(self) -> Point:
        x, y = self.sprite.position
        return x, y

    @property
    def velocity(self) -> Point:
        """Pixels per second over the last update; with `move=False`, what the game should apply."""
        slot = self._record.slot
        velocity = 0j if slot == crowd.NONE else self._arrays.velocity.item(slot)
        return velocity.real, velocity.imag

    @property
    def path(self) -> Path | None:
        """The way that it follows: as planned, or from where it is now if it shares a field."""
        return self._planner.path_of(self._record)

    @property
    def link_exit(self) -> Point | None:
        """Where the link that it is crossing comes out."""
        if self.link is None:
            return None
        exit = exit_ahead(self._navigation._table, self._record)
        return exit.real, exit.imag

    @property
    def status(self) -> Status:
        arrays, slot, order = self._arrays, self._record.slot, self._order
        if slot == crowd.NONE:
            return Status.IDLE
        activity = arrays.activity[slot]
        if activity in (crowd.PLANNING, crowd.ON_LINK):
            return Status.PLANNING if activity == crowd.PLANNING else Status.ON_LINK
        if activity == crowd.WALKING and not arrays.finished[slot]:
            if arrays.stall_time[slot] < WAITING_TIME:
                return Status.MOVING
            return Status.STUCK if arrays.blocked_time[slot] >= crowd.STUCK_TIME else Status.WAITING
        if isinstance(order, ChaseOnSight) and not order.sees:
            return Status.WATCHING
        if self._record.group is None or (order.goes_on() and arrays.route_complete[slot]):
            return Status.IDLE
        if isinstance(order, Flee):
            return Status.SAFE
        return Status.ARRIVED if arrays.route_complete[slot] else Status.UNREACHABLE

    def get_next_path_position(self) -> Point:
        """The point to walk straight to; its own position when there is nowhere to go."""
        return self._planner.next_point(self._record) or self.position

    def is_navigation_finished(self) -> bool:
        """Whether it has no order, or is as near its target as it will get."""
        record = self._record
        finished = record.group is None or bool(self._arrays.finished[record.slot])
        return finished and not self._order.goes_on()

    def is_target_reached(self) -> bool:
        """Whether it is at its target, or has settled against others that are."""
        arrays, slot = self._arrays, self._record.slot
        return bool(self._record.group and arrays.finished[slot] and arrays.route_complete[slot])

    def is_target_reachable(self) -> bool:
        target, record = self.target_position, self._record
        return target is not None and self._navigation.grid.is_reachable(
            self.position, target, radius=self.radius, terrain_costs=record.terrain_costs
        )

    # pyglet has two ways to add a handler. Both have to tell the kernels what to report.

    def set_handler(self, name: str, handler: Callable[..., Any]) -> None:
        super().set_handler(name, handler)
        self._listen(name)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in EVENTS:
            self._listen(name)

    def _listen(self, name: str) -> None:
        if self._record.slot != crowd.NONE:
            self._arrays.wanted_events[self._record.slot] |= EVENTS.get(name, 0)

    def __repr__(self) -> str:
        return f"NavigationAgent({self.status.value}, target_position={self.target_position})"
