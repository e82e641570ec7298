"""Carries out one top-down agent's orders, on its slot in the crowd."""

import math
from collections.abc import Collection, Hashable
from functools import partial
from typing import Any

import numpy as np

from ...checks import MAX_COORDINATE, Point
from ...crowd.kernels import state
from ...crowd.kernels.tuning import STUCK_TIME, TOUCH, WAITING_TIME
from ...crowd.nearest import Candidate, OnChoice
from ...crowd.planner import Planner
from ...crowd.records import AgentRecord
from ...grid.cell_grid import cells_of
from ...grid.kernels.costmap import sees
from ...grid.kernels.escorting import place_beside
from ...grid.links import Link
from ...search.grid import Grid
from ..agents.driver import Clock, Driver
from ..agents.status import EVENTS, Status
from ..hit_boxes import bounds_of, extent_of
from .position_sync import PositionSync
from .settings import Settings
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
TAKEN_RANGE = 4  # Body lengths from a goal within which it sees who stands there.
LEAST_RADIUS = 0.01  # In cells. Walls can only hold back a body with some size.


def checked_radius(grid: Grid, radius: float) -> float:
    return max(cells_of(grid).check_radius(radius), LEAST_RADIUS * grid.cell_size)


def within(half_size: complex, radius: float) -> complex:
    """A box is no wider than the body, or it would not fit where the body's paths go."""
    return complex(min(half_size.real, radius), min(half_size.imag, radius))


class CrowdDriver(Driver):
    def __init__(
        self,
        sprite: Any,
        settings: Settings,
        clock: Clock,
        record: AgentRecord,
        planner: Planner,
        sync: PositionSync,
    ) -> None:
        super().__init__(sprite, clock)
        self.record, self.planner, self.sync = record, planner, sync
        self.settings = settings  # The arrays own the speed, until it is removed.
        self.arrays = planner.table.agents
        self._last_offset = 0j  # Once it is removed.
        self.listened: frozenset[str] = frozenset()
        self._last_facing = (-1j, -1j)
        self.link: Link | None = None  # The link that it is crossing.
        self._watched: SpriteTarget | None = None  # Kept, since measuring a hit box is slow.

    @property
    def slot(self) -> int:
        if self.record.slot == state.NONE:
            raise RuntimeError("this agent has been removed, or its sprite killed")
        return self.record.slot

    @property
    def radius(self) -> float:
        return self.arrays.radius.item(self.slot)

    def resize(self, radius: float) -> None:
        self.settings.radius = radius = checked_radius(self.planner.grid, radius)
        if radius == self.radius:
            return
        self.planner.change_body(self.record, radius)
        if bodies := self.sync.bodies_with(self.record):
            bodies.resize(self.record, radius)
        self.arrays.half_size[self.slot] = within(self.arrays.half_size.item(self.slot), radius)
        if self.arrays.touches[self.slot]:
            self.arrays.stop_distance[self.slot] = self._reach(self.sync.target(self.target))

    def take_over_from(self, old: "CrowdDriver") -> None:
        """Face as the agent did on its last map, and report the same events."""
        self.arrays.heading[self.slot], self.arrays.direction[self.slot] = old.facing
        for event in old.listened:
            self.listen(event)

    def teleport(self, centre: complex) -> None:
        self.arrays.position[self.slot] = self.arrays.game_position[self.slot] = centre
        self.sync.place(self.record, centre)

    def _start(self, holds: bool = False, touches: bool = False) -> None:
        """Each new goal begins with this."""
        self.arrays.touches[self.slot], self._watched = touches, None
        if bodies := self.sync.bodies_with(self.record):
            bodies.set_holding(self.record, holds)

    def stop(self) -> None:
        self._start()
        self.planner.stop(self.record)

    def hold(self) -> None:
        self._start(holds=True)
        self.planner.stop(self.record, holds=True)

    def go_to(self, point: Point, stop_distance: float = 0.0) -> None:
        self._start()
        if self.record.flies and not self.grid.is_walkable(point):  # It is off the map.
            way = complex(*point) - complex(*self.position)
            end = complex(*point) - way * min(stop_distance / (abs(way) or 1), 1)
            self.planner.follow_path(self.record, [(end.real, end.imag)])
        else:
            self.planner.go_to(self.record, point, stop_distance)

    def follow_path(self, points: list[Point]) -> None:
        self._start()
        self.planner.follow_path(self.record, points)

    def await_choice(self) -> None:
        self._start()
        self.planner.await_choice(self.record)

    def choose(self, options: tuple[Any, ...], on_choice: OnChoice) -> None:
        """Find the nearest of some points and sprites, in a later update. A new goal cancels it."""
        key = tuple([each if type(each) is tuple else id(each) for each in options])
        self.planner.chooser.ask(self.record, key, partial(self._candidates, options), on_choice)

    def is_goal_taken(self) -> bool:
        """Whether it is nearly at its goal, and an agent that it cannot pass stands there."""
        goal, near = self.goal, self.body_lengths(TAKEN_RANGE)
        if goal is None or math.dist(goal, self.position) > near:
            return False
        return bool(self.planner.table.is_covered(self.record, np.array([complex(*goal)]))[0])

    def _candidates(self, options: tuple[Any, ...]) -> list[Candidate]:
        return [
            Candidate(self.place_of(each), None if type(each) is tuple else bounds_of(each))
            for each in options
        ]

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
    def facing(self) -> tuple[complex, complex]:
        """Its heading, and the axis that goes with that."""
        if (slot := self.record.slot) == state.NONE:
            return self._last_facing
        return self.arrays.heading.item(slot), self.arrays.direction.item(slot)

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
        slot = self.record.slot
        if self.record.group is None:
            return slot == state.NONE or self.arrays.activity.item(slot) != state.PLANNING
        return bool(self.arrays.finished[slot])

    @property
    def has_way(self) -> bool:
        """Whether its latest route leads all the way to its goal."""
        return bool(self.arrays.route_complete[self.slot])

    @property
    def points_ahead(self) -> int:
        return self.arrays.route_last.item(self.slot) - self.arrays.route_next.item(self.slot) + 1

    @property
    def map_version(self) -> Hashable:
        return self.planner.grid, self.planner.grid.version

    @property
    def grid(self) -> Grid:
        """The one that it plans on."""
        return self.planner.grid_for(self.record.flies)

    @property
    def reached(self) -> bool:
        arrays, slot = self.arrays, self.record.slot
        return bool(self.record.group and arrays.finished[slot] and arrays.route_complete[slot])

    @property
    def suspended(self) -> bool:
        return self.link is not None

    def centre_of(self, sprite: Any) -> Point:
        if self._watched is None or self._watched.sprite is not sprite:
            self._watched = self.sync.target(sprite)
        return self._watched.centre()

    def place_of(self, option: Any) -> Point:
        """Of a point or a sprite."""
        return option if type(option) is tuple else self.centre_of(option)

    def terrain_names(self) -> Collection[str]:
        return cells_of(self.planner.grid).terrain

    def can_see(
        self, sprite: Any, sight_range: float, see_over: tuple[str, ...] = ()
    ) -> Point | None:
        """It sees over all that it can walk on. Terrain that it only keeps off hides nothing."""
        here, there = self.position, self.centre_of(sprite)
        if not math.dist(here, there) <= min(sight_range, MAX_COORDINATE / 2):
            return None
        opened = [
            name for name, cost in (self.record.terrain_costs or {}).items() if cost < math.inf
        ]
        names = [name for name in see_over if name in self.terrain_names()]  # Maps may change.
        clear = None if self.record.flies else dict.fromkeys((*opened, *names), 1.0) or None
        is_seen = partial(self.grid.has_line_of_sight, here, terrain_costs=clear)
        if is_seen(there) or (not self.grid.is_walkable(there) and is_seen(self._before(sprite))):
            return there
        return None

    def _before(self, sprite: Any) -> Point:
        """The nearest point that is clear of a solid sprite's cells, which hide its centre."""
        (x, y), margin = self.position, self.grid.cell_size
        left, bottom, right, top = bounds_of(sprite) or self.centre_of(sprite) * 2
        return min(max(x, left - margin), right + margin), min(
            max(y, bottom - margin), top + margin
        )

    def has_clear_line_to(self, sprite: Any) -> bool:
        there = self.centre_of(sprite)
        return sees(self.record.nav_graph.graph.costmap, self.position, there, 0.0)

    def place_beside(self, sprite: Any, soon: complex, near: float, far: float) -> Point | None:
        """A better place for a follower of that sprite than where it stands, if there is one."""
        leader = complex(*self.centre_of(sprite)), soon, extent_of(sprite).radius
        costmap, here = self.record.nav_graph.graph.costmap, complex(*self.position)
        place = place_beside(costmap, here, self.arrays.radius[self.slot], leader, near, far)
        return None if place == here else (place.real, place.imag)

    def random_point(self, distance: float, around: Point | None = None) -> Point | None:
        here, dice = self.position, self.clock.random
        return self.planner.strolls.pick(self.record, self.grid, here, distance, around, dice)

    def body_lengths(self, count: int) -> float:
        """Whole cells, so that agents of much the same size come to the same distance."""
        cell_size = self.planner.grid.cell_size
        return count * cell_size * max(round(2 * self.radius / cell_size), 1)

    def listen(self, event: str) -> None:
        self.listened |= {event}
        if self.record.slot != state.NONE:
            self.arrays.wanted_events[self.record.slot] |= EVENT_BITS.get(event, 0)

    def remove(self, killed: bool) -> None:
        self.link, self._last_offset = None, self.arrays.offset.item(self.slot)
        self.settings.speed = self.arrays.speed.item(self.slot)
        self._last_facing = self.facing
        self.stop()
        self.sync.remove(self.record, killed)
        self.planner.table.remove(self.record)


def top_down(driver: Driver) -> CrowdDriver:
    assert isinstance(driver, CrowdDriver)
    return driver
