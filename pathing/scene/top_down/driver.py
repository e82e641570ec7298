"""Carries out one top-down agent's orders, on its slot in the crowd."""

import math
from typing import Any

from ...checks import MAX_COORDINATE, Point
from ...crowd.kernels import state
from ...crowd.planner import Planner
from ...crowd.records import AgentRecord
from ...grid.cell_grid import cells_of
from ...grid.links import Link
from ...search.grid import Grid
from ..agents.driver import Clock, Driver
from ..agents.status import EVENTS, Status
from .position_sync import PositionSync
from .sprites import radius_of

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
WAITING_TIME = 0.4  # Seconds without progress that count as waiting.
LEAST_RADIUS = 0.01  # In cells. Walls can only hold back a body with some size.
# The default stop distance, as a share of both radii. Plain sprites overlap a little, so that
# Arcade's collision checks see them touch. Bodies cannot, and would shove their target.
PLAIN_REACH, BODY_REACH = 0.95, 1.02


def checked_radius(grid: Grid, radius: float) -> float:
    return max(cells_of(grid).check_radius(radius), LEAST_RADIUS * grid.cell_size)


class CrowdDriver(Driver):
    def __init__(
        self, sprite: Any, clock: Clock, record: AgentRecord, planner: Planner, sync: PositionSync
    ) -> None:
        super().__init__(sprite, clock)
        self.record, self.planner, self.sync = record, planner, sync
        self.arrays = planner.table.agents
        self.link: Link | None = None  # The link that it is crossing.
        self._touches_target = False  # Whether its stop distance comes from the two bodies.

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
        if self._touches_target and self.target is not None:
            self.arrays.stop_distance[self.slot] = self._reach(self.target)

    def stop(self) -> None:
        self.planner.stop(self.record)

    def go_to(self, point: Point) -> None:
        self.planner.go_to(self.record, point)

    def chase(self, sprite: Any, stop_distance: float | None) -> None:
        self._touches_target = stop_distance is None
        stop_distance = self._reach(sprite) if stop_distance is None else stop_distance
        self.planner.chase(self.record, sprite, self._radius_of(sprite), stop_distance)

    def _reach(self, target: Any) -> float:
        share = BODY_REACH if self.sync.bodies_with(self.record) else PLAIN_REACH
        return (self._radius_of(target) + self.radius) * share

    def _radius_of(self, target: Any) -> float:
        """One body has to stay clear of another's corners too."""
        bodies = self.sync.bodies_with(self.record)
        return max(radius_of(target), bodies.reach_of_sprite(target) if bodies else 0.0)

    def flee(self, sprite: Any, safe_distance: float) -> None:
        self._touches_target = False
        self.planner.flee(self.record, sprite, safe_distance)

    @property
    def position(self) -> Point:
        x, y = self.sprite.position
        return x, y

    @property
    def goal(self) -> Point | None:
        group = self.record.group
        return group.goal.position if group else None

    @property
    def target(self) -> Any:
        group = self.record.group
        return group.goal.target if group else None

    @property
    def status(self) -> Status:
        arrays, slot = self.arrays, self.record.slot
        if slot == state.NONE:
            return Status.IDLE
        activity = arrays.activity[slot]
        if activity in (state.PLANNING, state.ON_LINK):
            return Status.PLANNING if activity == state.PLANNING else Status.ON_LINK
        if activity == state.WALKING and not arrays.finished[slot]:
            if arrays.stall_time[slot] < WAITING_TIME:
                return Status.MOVING
            return Status.STUCK if arrays.blocked_time[slot] >= state.STUCK_TIME else Status.WAITING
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
        here, (x, y), costs = self.position, sprite.position, dict(self.record.terrain_costs or {})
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
        self.link = None
        self.planner.stop(self.record)
        self.sync.remove(self.record, killed)
        self.planner.table.remove(self.record)
