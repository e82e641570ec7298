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
from ...startup import warm_up
from ..agents.navigation import BaseNavigation
from .agent import NavigationAgent, rehome, take_settings
from .driver import CrowdDriver
from .enrolling import enrol
from .groups import GroupMove, actors_of, as_formation, move_group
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
    """Moves agents over a manager's grid. Call `update` every tick, before stepping any physics.

    Its events are `on_reload(level)` and `on_reload_failed(error)`.

    Args:
        manager: By default, `GridManager.instance()` as it is now.
        physics: An engine or space whose bodies agents drive. The game goes on stepping it.
        watch: Reload the manager's level whenever any of its files is saved.
        seed: For `wander`. The same seed and inputs give the same run.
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
        warm_up()
        super().__init__(self.manager.level, watch, seed)
        self._table = AgentTable()
        self._planner = Planner(self._table, self.manager.grid)
        self._sync = PositionSync(self._table, physics)
        self._reports = Reports(self._planner, self._sync, self._director)
        self._last_dt = 0.0
        self._marks = (0.0,) * 6
        self.crowd = CrowdArrays(self._planner)

    @property
    def grid(self) -> Grid:
        return self.manager.grid

    @property
    def service(self) -> PathService:
        """The service that agents ask. A game may use it too: `update` serves it."""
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
        """Make a sprite an agent, until it is killed or the agent is removed.

        Args:
            speed: Pixels per second.
            radius: Of its round body. By default, half the longer side of the sprite's hit box.
            offset: From the sprite's position to the centre of its body. By default the body is
                centred on the hit box.
            priority: Of two agents, the lower gives way. By default the smaller does.
            team: Any name or number. Agents of two different teams never push or pass through
                each other.
            flying: It goes straight, over walls and obstacles, and avoids only other fliers.
            acceleration: Pixels per second, per second. By default it starts and turns at once.
            facing: Turns the sprite as it goes. Say which way its art points: `"right"`, `"up"`,
                `"left"`, `"down"`, or degrees anticlockwise from right.
            terrain_costs: Prices, opens or forbids named terrain for this agent.
            ground_slows: Divides its speed by the cost of costly ground.
            avoidance: Whether it keeps clear of other agents, and they of it.
            move: With `False` the game moves the sprite, by `velocity` or toward
                `get_next_path_position()`.
            body: With `physics`, the body to drive. By default it is the sprite's in the engine,
                or `sprite.body`, or else a new round one. `False` keeps it a plain sprite.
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

        It keeps its settings, its handlers and any order about a sprite. Orders about points are
        dropped. The other navigation may be closed already.

        Args:
            position: Where the centre of its body is to be.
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
        """Send agents to a point together, each to its own place round it.

        The formation narrows for a door and forms up again. A place that falls in a wall moves to
        open ground on the point's side. Repeating the call is free.

        Args:
            formation: `"keep"` for the way they stand now; `"box"`, `"line"` or `"wedge"`, facing
                the way they go; or an offset from the point for each agent in turn.
            match_speed: All go at the pace of the slowest, and arrive together.
        """
        actors = actors_of(agents, self._director)
        shape = as_formation(formation, len(actors))
        move = GroupMove(as_point(point, "point"), shape, bool(match_speed), object())
        if actors:
            self._follow_grid()
            move_group(actors, move, self._director, self._planner)

    def agents_near(
        self, point: PointLike, distance: float = 0, *, team: Hashable = None
    ) -> list[NavigationAgent]:
        """The agents whose bodies come within `distance` of a point, nearest first.

        With a `team`, only those of that team.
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
        """The agent whose body covers a point."""
        return next(iter(self.agents_near(point)), None)

    def update(self, dt: float) -> None:
        """Play `dt` seconds."""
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

    @property
    def timings(self) -> dict[str, float]:
        """Milliseconds that each phase of the last update took."""
        phases = ("edits", "read", "plan", "steer", "write")
        return dict(zip(phases, (np.diff(self._marks) * 1000).tolist(), strict=True))

    @cached_property
    def gizmos(self) -> Gizmos:
        """The switches for what `draw_gizmos` shows."""
        from .gizmos import Gizmos  # Only now, as it imports Arcade.

        return Gizmos(self)

    def draw_gizmos(self) -> None:
        """Draw over the scene, with the camera that drew it still in use."""
        self.gizmos.draw()

    def close(self) -> None:
        """Remove every agent, and stop watching. The sprites and the manager stay."""
        super().close()
        if "gizmos" in vars(self):
            vars(self).pop("gizmos").close()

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
