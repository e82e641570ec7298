"""Carries out one top-down agent's orders, on its slot in the crowd."""

import math
from typing import Any

from ...checks import MAX_COORDINATE, Point
from ...crowd.kernels import state
from ...crowd.kernels.tuning import STUCK_TIME, TOUCH, WAITING_TIME
from ...crowd.planner import Planner
from ...crowd.records import AgentRecord
from ...grid.cell_grid import cells_of
from ...grid.links import Link
from ...search.grid import Grid
from ..agents.driver import Clock, Driver
from ..agents.status import EVENTS, Status
from .position_sync import PositionSync
from .targets import SpriteTarget

EVENT_BITS = dict(
    zip(
        EVENTS,
        (
            state.PATH_CHANGED,
            state.WAYPOINT_REACHED,
            state.STUCK,
            state.LINK_REACHED,
            state.TARGET_REACHED,
            state.FINISHED,
        ),
        strict=True,
    )
)
LEAST_RADIUS = 0.01  # In cells. Walls can only hold back a body with some size.


def checked_radius(grid: Grid, radius: float) -> float:
    return max(cells_of(grid).check_radius(radius), LEAST_RADIUS * grid.cell_size)


def within(half_size: complex, radius: float) -> complex:
    """A box is no wider than the body, or it would not fit where the body's paths go."""
    return complex(min(half_size.real, radius), min(half_size.imag, radius))


class CrowdDriver(Driver):
    def __init__(
        self, sprite: Any, clock: Clock, record: AgentRecord, planner: Planner, sync: PositionSync
    ) -> None:
        super().__init__(sprite, clock)
        self.record, self.planner, self.sync = record, planner, sync
        self.arrays = planner.table.agents
        self.link: Link | None = None  # The link that it is crossing.
        self._last_offset = 0j  # Once it is removed.

    @property
    def slot(self) -> int:
        if self.record.slot == state.NONE:
            raise RuntimeError("this agent has been removed, or its sprite killed")
        return self.record.slot

    @property
    def radius(self) -> float:
        return self.arrays.radius.item(self.slot)

    def resize(self, radius: float) -> None:
        radius = checked_radius(self.planner.grid, radius)
        if radius == self.radius:
            return
        self.planner.change_body(self.record, radius)
        if bodies := self.sync.bodies_with(self.record):
            bodies.resize(self.record, radius)
        self.arrays.half_size[self.slot] = within(self.arrays.half_size.item(self.slot), radius)
        if self.arrays.touches[self.slot]:
            self.arrays.stop_distance[self.slot] = self._reach(self.sync.target(self.target))

    def _start(self, holds: bool = False, touches: bool = False) -> None:
        """Each new goal begins with this."""
        self.arrays.touches[self.slot] = touches
        if bodies := self.sync.bodies_with(self.record):
            bodies.set_holding(self.record, holds)

    def stop(self) -> None:
        self._start()
        self.planner.stop(self.record)

    def hold(self) -> None:
        self._start(holds=True)
        self.planner.stop(self.record, holds=True)

    def go_to(self, point: Point) -> None:
        self._start()
        self.planner.go_to(self.record, point)

    def chase(self, sprite: Any, stop_distance: float | None) -> None:
        self._start(touches=stop_distance is None)
        target = self.sync.target(sprite)
        self.planner.chase(
            self.record, target, self._reach(target) if stop_distance is None else stop_distance
        )

    def _reach(self, target: SpriteTarget) -> float:
        """So near that the two hit boxes overlap, from any side and however they are turned."""
        return TOUCH * (target.radius() + self.sync.target(self.sprite).radius())

    def flee(self, sprite: Any, safe_distance: float) -> None:
        self._start()
        self.planner.flee(self.record, self.sync.target(sprite), safe_distance)

    @property
    def position(self) -> Point:
        if self.record.slot != state.NONE:
            return self.sync.sprites.centre(self.record.slot)
        x, y = self.sprite.position
        return x + self._last_offset.real, y + self._last_offset.imag

    @property
    def goal(self) -> Point | None:
        group = self.record.group
        return group.goal.position if group else None

    @property
    def target(self) -> Any:
        group = self.record.group
        return group.goal.target.sprite if group and group.goal.target else None

    @property
    def status(self) -> Status:
        arrays, slot = self.arrays, self.record.slot
        if slot == state.NONE:
            return Status.IDLE
        activity = arrays.activity[slot]
        if activity in (state.PLANNING, state.ON_LINK):
            return Status.PLANNING if activity == state.PLANNING else Status.ON_LINK
        if activity == state.WALKING and not arrays.finished[slot]:
            if arrays.speed[slot] and arrays.stall_time[slot] < WAITING_TIME:
                return Status.MOVING
            return Status.STUCK if arrays.queue_time[slot] >= STUCK_TIME else Status.WAITING
        if self.record.group is None:
            return Status.IDLE
        return Status.ARRIVED if arrays.route_complete[slot] else Status.UNREACHABLE

    @property
    def finished(self) -> bool:
        return self.record.group is None or bool(self.arrays.finished[self.record.slot])

    @property
    def reached(self) -> bool:
        arrays, slot = self.arrays, self.record.slot
        return bool(self.record.group and arrays.finished[slot] and arrays.route_complete[slot])

    @property
    def suspended(self) -> bool:
        return self.link is not None

    def can_see(
        self, sprite: Any, sight_range: float, see_over: tuple[str, ...] = ()
    ) -> Point | None:
        here, (x, y), costs = (
            self.position,
            self.sync.target(sprite).centre(),
            dict(self.record.terrain_costs or {}),
        )
        if see_over:
            costs = costs | dict.fromkeys(see_over, 1.0)
        in_range = math.dist(here, (x, y)) <= min(sight_range, MAX_COORDINATE / 2)
        if in_range and self.planner.grid.has_line_of_sight(here, (x, y), terrain_costs=costs):
            return x, y
        return None

    def random_point(self, distance: float, around: Point | None = None) -> Point | None:
        return self.planner.grid.random_point(
            around or self.position,
            within=distance,
            seed=self.clock.random,
            radius=self.radius,
            terrain_costs=self.record.terrain_costs,
        )

    def body_lengths(self, count: int) -> float:
        """Whole cells, so that agents of much the same size come to the same distance."""
        cell_size = self.planner.grid.cell_size
        return count * cell_size * max(round(2 * self.radius / cell_size), 1)

    def listen(self, event: str) -> None:
        if self.record.slot != state.NONE:
            self.arrays.wanted_events[self.record.slot] |= EVENT_BITS.get(event, 0)

    def remove(self, killed: bool) -> None:
        self.link, self._last_offset = None, self.arrays.offset.item(self.slot)
        self.stop()
        self.sync.remove(self.record, killed)
        self.planner.table.remove(self.record)
