"""`Navigation`: the plugin that a game updates every tick."""

from __future__ import annotations

import time
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...checks import PointLike, as_number, as_point
from ...crowd.arrays import CrowdArrays
from ...crowd.kernels.footing import find_footings
from ...crowd.kernels.stepping import step_crowd
from ...crowd.planner import Planner
from ...crowd.table import AgentTable
from ...grid.cell_grid import cells_of
from ...search.grid import Grid, TerrainCosts
from ...search.service import PathService
from ...startup import start_top_down
from ..agents.navigation import BaseNavigation
from .agent import NavigationAgent, rehome, take_settings
from .driver import CrowdDriver
from .enrolling import enrol
from .groups import GroupMove, members_of, move_group
from .manager import GridManager
from .position_sync import PositionSync
from .reports import Reports
from .settings import Settings, as_team

if TYPE_CHECKING:
    import arcade
    import pymunk

    from .gizmos import Gizmos

LONGEST_UPDATE = 2.0  # Seconds. Of a longer pause, only this much is played.
SHORTEST_UPDATE = 1e-9  # Less counts as none, since velocities divide by it.


class Navigation(BaseNavigation[NavigationAgent]):
    """Moves the agents of a top-down game. Call `update` once in every tick.

    Args:
        manager: The `GridManager` whose grid the agents walk on. By default, the newest one.
        physics: An `arcade.PymunkPhysicsEngine` or a `pymunk.Space`. Agents then move through their
            pymunk bodies. Your game still steps the physics, after `update`.
        watch: Reload the level whenever one of its files is saved. The manager must come from
            `GridManager.from_level`.
        seed: For the random choices of `wander`. The same seed and inputs give the same run.

    Attributes:
        manager, watch: As given.
        crowd: All agents at once, as NumPy arrays: `crowd.positions()`, `crowd.velocities()` and
            `crowd.radii()` have a row for each `agent.slot`. `crowd.route_segments()` has `x0, y0,
            x1, y1` for each stretch of path ahead.

    Events:
        on_reload(level): The level was saved, and is now in play.
        on_reload_failed(error): A save could not be loaded, so the last good level stays. This is
            also logged, as a warning of the logger `pathing`.
    """

    def __init__(
        self,
        manager: GridManager | None = None,
        *,
        physics: arcade.PymunkPhysicsEngine | pymunk.Space | None = None,
        watch: bool = False,
        seed: int = 0,
    ) -> None:
        self.manager = GridManager.instance() if manager is None else manager
        if not isinstance(self.manager, GridManager):
            raise TypeError(
                f"manager must be a GridManager, such as GridManager(grid): {manager!r}"
            )
        if watch and self.manager.level is None:
            raise ValueError("watch=True needs a manager made by GridManager.from_level")
        start_top_down()
        super().__init__(self.manager.level, watch, seed)
        self._table = AgentTable()
        self._planner = Planner(self._table, self.manager.grid)
        self._sync = PositionSync(self._table, physics)
        self._reports = Reports(self._planner, self._sync, self._director)
        self._last_dt = 0.0
        self.crowd = CrowdArrays(self._planner)

    @property
    def grid(self) -> Grid:
        """The manager's `Grid`, for your own queries and edits."""
        return self.manager.grid

    @property
    def service(self) -> PathService:
        """The `PathService` that finds the agents' paths. You may use it too: `update` runs it."""
        return self._planner.service

    def add_agent(
        self,
        sprite: arcade.BasicSprite,
        *,
        speed: float,
        radius: float | None = None,
        offset: PointLike | None = None,
        priority: float | None = None,
        team: Hashable = None,
        flying: bool = False,
        acceleration: float | None = None,
        facing: str | float | None = None,
        terrain_costs: TerrainCosts = None,
        ground_slows: bool = False,
        avoidance: bool = True,
        move: bool = True,
        body: pymunk.Body | bool | None = None,
    ) -> NavigationAgent:
        """Make a sprite an agent. It stays one until it is killed or the agent is removed.

        Args:
            sprite: Any Arcade sprite.
            speed: Its top speed, in pixels per second.
            radius: The radius of its round body, in pixels. By default it is half the longer side
                of the sprite's hit box. It is at least a hundredth of a cell.
            offset: From the sprite's position to the centre of its body, in pixels. By default the
                body is centred on the hit box.
            priority: When two agents meet, the lower number gives way. By default the smaller body
                gives way.
            team: Any name or number. Agents of two different teams never push each other or squeeze
                past.
            flying: It flies straight over walls and obstacles, and avoids only other fliers.
            acceleration: In pixels per second, per second. By default it starts, turns and stops at
                once.
            facing: Turns the sprite to face where it goes. Say which way the picture points:
                `"right"`, `"up"`, `"left"`, `"down"`, or degrees anticlockwise from right. By
                default the sprite is not turned.
            terrain_costs: This agent's own cost for each named terrain, such as `{"water": 2}`. A
                number opens that terrain even if it is a wall to others. `math.inf` forbids it.
            ground_slows: Divide its speed by the cost of the ground, where that is over 1. By
                default a cost only changes which path it takes.
            avoidance: With `False` it walks through other agents, and they through it.
            move: With `False` your game moves the sprite, using `agent.velocity`.
            body: With `physics`, the pymunk body to move. By default this is the sprite's body in
                the engine, or `sprite.body`, or else a new round one. `False` gives it no body.
        """
        settings = Settings(
            speed,
            radius,
            offset,
            priority,
            team,
            flying,
            acceleration,
            facing,
            terrain_costs,
            ground_slows,
            avoidance,
            move,
            body,
        )
        return NavigationAgent(self._director, self._new_driver(sprite, settings))

    def _new_driver(self, sprite: arcade.BasicSprite, settings: Settings) -> CrowdDriver:
        self._check_new_agent(sprite)
        self._follow_grid()
        record = enrol(sprite, settings, self.manager, self._planner, self._sync)
        clock = self._director.clock
        return CrowdDriver(sprite, settings, clock, record, self._planner, self._sync)

    def adopt(self, agent: NavigationAgent, position: PointLike) -> NavigationAgent:
        """Bring an agent here from another `Navigation`, as when the player changes maps.

        Args:
            agent: It stays the same object, and keeps its settings, its handlers and any order
                about a sprite. Orders about points are dropped. Its old navigation may be closed
                already.
            position: Where to put the centre of its body.
        """
        if not isinstance(agent, NavigationAgent):
            raise TypeError(f"agent must be what Navigation.add_agent returns, not {agent!r}")
        centre = complex(*as_point(position, "position"))
        if self._closed:
            raise ValueError("this Navigation is closed")
        settings = take_settings(agent)
        driver = self._new_driver(agent.sprite, settings.on_new_map(self.grid, self._sync.space))
        driver.settings.terrain_costs = settings.terrain_costs  # A later map may have the rest.
        driver.teleport(centre)
        rehome(agent, self._director, driver)
        return agent

    def move_group(
        self,
        agents: Iterable[NavigationAgent],
        point: PointLike,
        *,
        formation: str | Iterable[PointLike] = "keep",
        match_speed: bool = True,
    ) -> None:
        """Send agents to a point together, in formation.

        The formation narrows for a door and forms up again. A place that falls in a wall moves to
        open ground on the same side as the point. Repeating the call changes nothing.

        Args:
            agents: The group. Agents that have been removed are skipped.
            point: Where the centre of the formation is to be.
            formation: `"keep"` keeps the shape that they stand in now. `"box"`, `"line"` and
                `"wedge"` face the way that they travel. Or give a list of `(x, y)` offsets from the
                point, in pixels: one for each agent, in the same order.
            match_speed: The group goes at the speed of its slowest member, and arrives together.
                With `False` each goes at its own speed.
        """
        actors, shape = members_of(agents, formation, self._director)
        move = GroupMove(as_point(point, "point"), shape, bool(match_speed), object())
        if actors:
            self._follow_grid()
            move_group(actors, move, self._director, self._planner)

    def agents_near(
        self, point: PointLike, distance: float = 0, *, team: Hashable = None
    ) -> list[NavigationAgent]:
        """A list of the agents that were near a point at the last update, nearest first.

        Args:
            point: Where to look.
            distance: In pixels, from the point to the edge of an agent's body.
            team: List only the agents of this team. By default, list all.
        """
        centre = complex(*as_point(point, "point"))
        distance = as_number(distance, "distance", zero=True, infinite=True)
        arrays, records = self._table.agents, self._table.records
        gaps = np.abs(arrays.game_position[: len(records)] - centre) - arrays.radius[: len(records)]
        slots = np.flatnonzero(gaps <= distance)
        if as_team(team) is not None:
            slots = slots[arrays.team[slots] == self._table.teams.get(team)]
        return [records[slot].owner.agent for slot in slots[np.argsort(gaps[slots])].tolist()]

    def agent_at(self, point: PointLike) -> NavigationAgent | None:
        """The agent whose body covers `point`, or `None`."""
        return next(iter(self.agents_near(point)), None)

    def update(self, dt: float) -> None:
        """Move every agent, and then fire their events.

        Args:
            dt: The seconds since the last update. At most 2 are played, in steps of at most 1/29 s.
        """
        dt = min(as_number(dt, "dt", zero=True, infinite=True), LONGEST_UPDATE)
        if not self._closed:
            with cells_of(self.service.grid).lock:
                self._play(dt if dt > SHORTEST_UPDATE else 0.0)

    def _play(self, dt: float) -> None:
        clock, crowd = time.perf_counter, self._table.crowd
        began = clock()
        self._follow_world()
        edited = self._planner.follow_edits()
        followed = clock()
        self._sync.read()
        if find_footings(crowd, self._last_dt) or edited:
            self._reports.collect(0.0)
        read = clock()
        with cells_of(self.grid).obstacles_at_rest():
            self._director.think(dt)
            self._planner.update(dt)
        planned = clock()
        self._table.size_bins()
        self._sync.prepare_step(dt)
        step_crowd(crowd, dt, self._table.longest_step())
        self._reports.collect(dt)
        stepped = clock()
        self._sync.write()
        self._last_dt = dt
        self._director.clock.time += dt
        self._marks = (began, followed, read, planned, stepped, clock())
        self._director.fire_events()

    @cached_property
    def gizmos(self) -> Gizmos:
        """The switches for what `draw_gizmos` shows."""
        from .gizmos import Gizmos  # Only now, as it imports Arcade.

        return Gizmos(self)

    def _follow_level(self) -> None:
        self.manager.update()
        self._follow_grid()
        if not self._reloads.is_new:
            return
        bodies = self._sync.bodies
        for record in bodies.driven if bodies else ():
            if bodies and record.terrain_costs:
                bodies.set_filters(record, self.manager.wall_mask(record.terrain_costs))
        self._reloads.announce()
        self._follow_grid()  # A handler may have reloaded again.

    def _follow_grid(self) -> None:
        if self.manager.grid is not self._planner.grid:
            self._planner.move_to(self.manager.grid)
