"""`Navigation`: the plugin that a game updates every tick."""

from __future__ import annotations

import gc
import logging
import math
import random
import time
from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from pyglet.event import EventDispatcher

from ..checks import PointLike, as_number, as_point
from ..crowd.arrays import CrowdArrays
from ..crowd.kernels import state as crowd
from ..crowd.kernels.stepping import step_crowd
from ..crowd.kernels.walls import find_footings
from ..crowd.planner import Planner
from ..crowd.table import AgentTable
from ..errors import LevelError
from ..grid.cell_grid import cells_of
from ..search.grid import Grid, TerrainCosts, search_state
from ..search.service import PathService
from ..startup import warm_up
from .agent import NavigationAgent
from .events import Events
from .kills import KillWatch
from .manager import GridManager
from .orders import Chase, ChaseOnSight, Order
from .position_sync import PositionSync
from .sprites import art_angle, position_of, radius_of

if TYPE_CHECKING:
    import arcade
    import pymunk

    from .gizmos import Gizmos

LONGEST_UPDATE = 2.0  # Seconds. Of a longer pause, only this much is played.
SHORTEST_UPDATE = 1e-9  # Less counts as none, since velocities divide by it.
LEAST_RADIUS = 0.01  # In cells. Walls can only hold back a body with some size.
THINKING_INTERVAL = 0.1  # Seconds between an agent's looks for its target, or for a new stroll.

logger = logging.getLogger("pathing")


class Navigation(EventDispatcher):
    """Moves agents over a manager's grid. Call `update` every tick, before stepping any physics.

    Its events are `on_reload(level)` and `on_reload_failed(error)`.

    Args:
        manager: By default, `GridManager.instance()` as it is now.
        physics: An engine or space whose bodies agents drive. The game goes on stepping it.
        watch: Reload the manager's level whenever any of its files is saved.
        seed: For `wander`. The same seed and inputs give the same run.
    """

    event_types = ["on_reload", "on_reload_failed"]  # noqa: RUF012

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
        if watch:  # Start-up leaves a full collection due, which would stall_time the first reload.
            gc.collect()
        self.watch = watch
        self.time = 0.0  # Seconds played.
        self.random = random.Random(seed)
        self.reload_error: LevelError | None = None  # Why the latest save was not loaded.
        self._table = AgentTable()
        self._planner = Planner(self._table, self.manager.grid)
        self._sync = PositionSync(self._table, physics)
        self._events = Events(self._planner, self._sync)
        self._kills = KillWatch(self._on_kill)
        self._agents: dict[int, NavigationAgent] = {}  # By the sprite's id, oldest first.
        self._pursuers: dict[int, dict[NavigationAgent, None]] = {}  # By their sprite's id.
        self._thinkers: deque[tuple[NavigationAgent, Order]] = deque()
        self._thoughts_owed = 0.0
        self._revision = self.manager.level.revision if self.manager.level else 0
        self._marks = (0.0,) * 6
        self._closed = False
        self.crowd = CrowdArrays(self._planner)

    @property
    def grid(self) -> Grid:
        return self.manager.grid

    @property
    def service(self) -> PathService:
        """The service that agents ask. A game may use it too: `update` serves it."""
        return self._planner.service

    @property
    def agents(self) -> list[NavigationAgent]:
        """A new list of the agents, oldest first."""
        return list(self._agents.values())

    def add_agent(
        self,
        sprite: arcade.BasicSprite,
        *,
        speed: float,
        radius: float | None = None,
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
            acceleration: Pixels per second, per second. By default it starts and turns at once.
            facing: Turns the sprite as it goes. Say which way its art points: `"right"`, `"up"`,
                `"left"`, `"down"`, or degrees anticlockwise from right.
            terrain_costs: TerrainKey, opens or forbids named terrain for this agent.
            ground_slows: Divides its speed by the cost of costly ground.
            avoidance: Whether it keeps clear of other agents, and they of it.
            move: With `False` the game moves the sprite, by `velocity` or toward
                `get_next_path_position()`.
            body: With `physics`, the body to drive. By default it is the sprite's in the engine,
                or `sprite.body`, or else a new round one. `False` keeps it a plain sprite.
        """
        position = position_of(sprite, "sprite")
        if self._closed or id(sprite) in self._agents:
            raise ValueError(
                "this Navigation is closed" if self._closed else "sprite is already an agent"
            )
        speed = as_number(speed, "speed")
        acceleration = math.inf if acceleration is None else acceleration
        acceleration = as_number(acceleration, "acceleration", infinite=True)
        angle = None if facing is None else art_angle(facing)
        bodies = self._sync.bodies if move and body is not False else None
        if body and bodies is None:
            raise ValueError("body needs Navigation(physics=...) and move=True")
        own_body = bodies.body_of(sprite, body) if bodies else None
        if radius is None:
            radius = radius_of(sprite)
            if bodies and own_body:
                radius = bodies.radius_for(own_body, radius, self.grid.cell_size)
        radius = self._check_radius(radius)
        self._follow_grid()
        nav_graph = search_state(self.grid).nav_graphs.get(radius, terrain_costs)

        record = self._table.add(position, radius, nav_graph, terrain_costs and dict(terrain_costs))
        arrays, slot = self._table.agents, record.slot
        arrays.speed[slot], arrays.acceleration[slot] = speed, acceleration
        arrays.avoids[slot], arrays.ground_slows[slot] = bool(avoidance), bool(ground_slows)
        arrays.moved_by[slot] = (
            crowd.BY_PHYSICS if bodies else crowd.BY_US if move else crowd.BY_GAME
        )
        self._sync.sprites.add(sprite, angle)
        if bodies:
            bodies.add(record, sprite, own_body)
            bodies.set_filters(record, self.manager.wall_mask(terrain_costs))
        agent = record.owner = self._agents[id(sprite)] = NavigationAgent(self, sprite, record)
        self._kills.watch(sprite)
        return agent

    def agents_near(self, point: PointLike, distance: float = 0) -> list[NavigationAgent]:
        """The agents whose bodies come within `distance` of a point, nearest first."""
        centre = complex(*as_point(point, "point"))
        distance = as_number(distance, "distance", zero=True, infinite=True)
        arrays, records = self._table.agents, self._table.records
        gaps = np.abs(arrays.game_position[: len(records)] - centre) - arrays.radius[: len(records)]
        slots = np.flatnonzero(gaps <= distance)
        return [records[slot].owner for slot in slots[np.argsort(gaps[slots])].tolist()]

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
        clock, state = time.perf_counter, self._table.crowd
        began = clock()
        edited = self._follow_world()
        followed = clock()
        self._sync.read()
        if find_footings(state) or edited:
            self._events.collect(0.0)
        read = clock()
        self._think(dt)
        self._planner.update(dt)
        planned = clock()
        self._table.size_bins()
        step_crowd(state, dt)
        self._events.collect(dt)
        stepped = clock()
        self._sync.write(dt)
        self.time += dt
        self._marks = (began, followed, read, planned, stepped, clock())
        self._events.fire()

    @property
    def timings(self) -> dict[str, float]:
        """Milliseconds that each phase of the last update took."""
        phases = ("edits", "read", "plan", "steer", "write")
        return dict(zip(phases, (np.diff(self._marks) * 1000).tolist(), strict=True))

    def reload(self) -> bool:
        """Read the level again now. If it is broken, keep the last good one and give False."""
        if self.manager.level is None:
            raise ValueError("only a manager made by GridManager.from_level has a level to reload")
        try:
            self.manager.level.reload()
        except LevelError as error:
            self._reload_failed(error)
            return False
        self._follow_level()
        return True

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
        for agent in self.agents:
            self._remove(agent)
        self._events.clear()
        self._thinkers.clear()
        if "gizmos" in vars(self):
            vars(self).pop("gizmos").close()
        self._closed = True

    def _follow_world(self) -> bool:
        """Apply saves, kills, obstacles and edits. True if the grid changed."""
        level = self.manager.level
        if self.watch and level is not None:
            try:
                level.poll()
            except LevelError as error:
                self._reload_failed(error)
        self._kills.poll()
        self._follow_level()
        return self._planner.follow_edits()

    def _follow_level(self) -> None:
        self.manager.update()
        self._follow_grid()
        level, bodies = self.manager.level, self._sync.bodies
        if level is None or level.revision == self._revision:
            return
        self._revision, self.reload_error = level.revision, None
        for record in bodies.driven if bodies else ():
            if bodies and record.terrain_costs:
                bodies.set_filters(record, self.manager.wall_mask(record.terrain_costs))
        self.dispatch_event("on_reload", level)
        self._follow_grid()  # A handler may have reloaded again.

    def _follow_grid(self) -> None:
        if self.manager.grid is not self.service.grid:
            self._planner.move_to(self.manager.grid)

    def _reload_failed(self, error: LevelError) -> None:
        self.reload_error = error
        logger.warning("Keeping the last good level. %s", error)
        self.dispatch_event("on_reload_failed", error)

    def _think(self, dt: float) -> None:
        """Give orders their turns in rotation, so that each tick takes a like share."""
        thinkers = self._thinkers
        self._thoughts_owed += len(thinkers) * min(dt / THINKING_INTERVAL, 1)
        while thinkers and self._thoughts_owed > 0:
            self._thoughts_owed -= 1
            agent, order = thinkers.popleft()
            if agent._order is order:
                thinkers.append((agent, order))
                if agent.link is None:
                    order.think(agent)

    def _change_order(self, agent: NavigationAgent, order: Order) -> None:
        """An agent that the game is taking across a link starts on it when it is handed back."""
        old, new = agent._order.sprite(), order.sprite()
        if new is not None:
            self._kills.watch(new)
            self._pursuers.setdefault(id(new), {})[agent] = None
        if old is not None:
            self._kills.forget(old)
            if old is not new:
                del self._pursuers[id(old)][agent]
                if not self._pursuers[id(old)]:
                    del self._pursuers[id(old)]
        agent._order = order
        if order.thinks:
            self._thinkers.append((agent, order))
        if agent.link is None:
            order.begin(agent)

    def _check_radius(self, radius: float) -> float:
        return max(cells_of(self.grid).check_radius(radius), LEAST_RADIUS * self.grid.cell_size)

    def _resize(self, agent: NavigationAgent, radius: float) -> None:
        radius = self._check_radius(radius)
        if radius == agent.radius:
            return
        self._follow_grid()
        self._planner.change_body(agent._record, radius)
        if self._sync.bodies and agent._has_body():
            self._sync.bodies.resize(agent._record, radius)
        if isinstance(agent._order, Chase) and agent.target is not None:
            self._table.agents.stop_distance[agent.slot] = agent._order.reach(agent)

    def _remove(self, agent: NavigationAgent) -> None:
        if agent._record.slot == crowd.NONE:
            return
        agent.link = None
        self._change_order(agent, Order())
        self._sync.remove(agent._record, self._kills.is_dying(agent.sprite))
        self._table.remove(agent._record)
        self._kills.forget(agent.sprite)
        del self._agents[id(agent.sprite)]

    def _on_kill(self, sprite: Any) -> None:
        for agent in list(self._pursuers.get(id(sprite), ())):
            order = agent._order
            self._change_order(agent, order.routine if isinstance(order, ChaseOnSight) else Order())
            if agent.is_navigation_finished():
                self._events.announce_finished(agent)
        if id(sprite) in self._agents:
            self._remove(self._agents[id(sprite)])
