"""`PlatformNavigation`: the plugin that a side-view game updates every frame."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ...checks import PointLike, as_number, as_point
from ...collector import collector_held
from ...platformer.moves.abilities import FASTEST_JUMP, Numbers, as_gravity, as_speed, check_jump
from ...platformer.runners.planner import Planner
from ...startup import warm_up
from ..agents.navigation import BaseNavigation
from ..level.level import Level
from .agent import PlatformAgent
from .driver import EVENT_BITS, PlatformDriver, Stage
from .layers import EngineLists, GivenLists, LevelLayers, Names, Source
from .sprite_sync import SpriteSync
from .targets import Targets
from .terrain import Terrain, layers_of

if TYPE_CHECKING:
    import arcade

    from .gizmos import PlatformGizmos

    SpriteLists = arcade.SpriteSequence[Any] | Iterable[arcade.SpriteSequence[Any]] | None

FRAME = 1 / 60  # Seconds that an update counts for, in `time` and in the pauses of orders.
STAND_IN_SPEED = 5.0  # Pixels per frame. An agent that is added at speed 0 plans with this.


class PlatformNavigation(BaseNavigation[PlatformAgent]):
    """Makes sprites walk, jump, climb and ride by the rules of `arcade.PhysicsEnginePlatformer`.

    Call `update` once for each update of the engine. Each of the first four arguments is a
    `SpriteList` or a list of them. It notices sprites that you add to those lists or kill.

    Args:
        walls: Solid sprites that stay where they are: the ground, walls and ceilings.
        ladders: Sprites to climb. While an agent touches one, it does not fall. By default none.
        platforms: Solid sprites that may move, such as lifts and doors. Your game moves them,
            or its player's engine does. By default none.
        hazards: Sprites that agents keep clear of, such as spikes and lava. By default none.
        gravity_constant: The engine's: pixels per frame that a fall speeds up by in each frame,
            from 0.01 to 9. The default is Arcade's, 0.5.
        seed: For the random choices of `wander`. The same seed and inputs give the same run.

    Events:
        on_reload(level): The level of `from_level` has been loaded again.
        on_reload_failed(error): A save was broken, so the last good level stays.
    """

    def __init__(
        self,
        walls: SpriteLists | Source,
        *,
        ladders: SpriteLists = None,
        platforms: SpriteLists = None,
        hazards: SpriteLists = None,
        gravity_constant: float = 0.5,
        seed: int = 0,
    ) -> None:
        given = {"walls": walls, "platforms": platforms, "ladders": ladders, "hazards": hazards}
        source = walls if isinstance(walls, Source) else GivenLists(given)
        self._source, self._gravity = source, as_gravity(gravity_constant, "gravity_constant")
        warm_up(game="side_view")
        super().__init__(source.level, source.watch, seed)
        self._planner = planner = Planner()
        self._stage = Stage(planner, SpriteSync(planner), Targets(planner.pieces.shapes))
        self._terrain = Terrain(planner.pieces)
        with collector_held():
            self._terrain.follow(layers_of(self._source.lists()))

    @classmethod
    def from_engine(
        cls, engine: arcade.PhysicsEnginePlatformer, *, hazards: SpriteLists = None, seed: int = 0
    ) -> Self:
        """Make one with the walls, ladders, platforms and gravity of an engine.

        It follows later changes to the engine's lists and gravity.

        Args:
            engine: The `arcade.PhysicsEnginePlatformer` of your player.
            hazards: A `SpriteList` to keep clear of, or a list of them. By default none.
            seed: For the random choices of `wander`.
        """
        _check_engine(engine)
        return cls(
            EngineLists(engine, hazards), gravity_constant=engine.gravity_constant, seed=seed
        )

    @classmethod
    def from_level(
        cls,
        level: Level,
        *,
        gravity_constant: float,
        watch: bool = False,
        walls: Names = None,
        ladders: Names = None,
        platforms: Names = None,
        hazards: Names = None,
        seed: int = 0,
    ) -> Self:
        """Make one from the layers of a level. It follows the level's reloads.

        Each of `walls`, `ladders`, `platforms` and `hazards` is the name of a layer or a group, or
        a list of names. By default it looks for the usual names, in any case and spacing.

        Args:
            level: What `load_level` returns.
            gravity_constant: The engine's, in pixels per frame, per frame.
            watch: Reload the level whenever one of its files is saved. Off by default.
            walls: Solid layers. Usually "Platforms", "Ground", "Terrain", "Floor" or "Walls".
            ladders: Layers to climb. Usually "Ladders".
            platforms: Solid layers that move. Usually "Moving Platforms", "Lifts" or "Elevators".
            hazards: Layers to keep clear of. Usually "Don't Touch", "Dangers", "Hazards", "Spikes"
                or "Lava".
            seed: For the random choices of `wander`.
        """
        names = {"walls": walls, "platforms": platforms, "ladders": ladders, "hazards": hazards}
        return cls(LevelLayers(level, names, watch), gravity_constant=gravity_constant, seed=seed)

    # What it was made from. These suit an engine's arguments of the same names.

    @property
    def walls(self) -> list[arcade.SpriteList[Any]]:
        """Its sprite lists of solid ground, in a new list that suits an engine's `walls`."""
        return list(self._source.lists()["walls"])

    @property
    def ladders(self) -> list[arcade.SpriteList[Any]]:
        """Its sprite lists of ladders, in a new list that suits an engine's `ladders`."""
        return list(self._source.lists()["ladders"])

    @property
    def platforms(self) -> list[arcade.SpriteList[Any]]:
        """Its sprite lists of moving platforms, in a new list."""
        return list(self._source.lists()["platforms"])

    @property
    def hazards(self) -> list[arcade.SpriteList[Any]]:
        """Its sprite lists of hazards, in a new list."""
        return list(self._source.lists()["hazards"])

    @property
    def gravity_constant(self) -> float:
        """Pixels per frame, per frame. It can be set, unless it was made by `from_engine`.

        One that was made from an engine follows that engine's gravity, so set it there.
        """
        return self._gravity

    @gravity_constant.setter
    def gravity_constant(self, gravity: float) -> None:
        gravity, drivers = as_gravity(gravity, "gravity_constant"), self._stage.sync.drivers
        for driver in drivers:
            check_jump(driver.numbers.jump_speed, gravity)
        self._gravity = gravity
        for driver in drivers:
            driver.set_numbers(driver.numbers._replace(gravity=gravity))

    def add_agent(
        self,
        sprite: arcade.Sprite,
        *,
        speed: float,
        jump_speed: float,
        climb_speed: float | None = None,
        max_drop: float | None = None,
        engine: arcade.PhysicsEnginePlatformer | None = None,
    ) -> PlatformAgent:
        """Make a sprite an agent, until it is killed or the agent is removed.

        Speeds are in pixels per frame, as `change_x` and `change_y` are. Agents with the same hit
        box and the same speeds share their moves, so pick speeds from a few values.

        Args:
            sprite: An `arcade.Sprite`. Its own hit box decides where it fits.
            speed: Its `change_x` as it walks, up to 40. Arcade's tutorial has 5. With 0 it stands
                still until you set `agent.speed`.
            jump_speed: Its `change_y` as it jumps, up to 100. Arcade's tutorial has 20. With 0 it
                is a walker, which turns at ledges.
            climb_speed: Its `change_y` on a ladder. By default its `speed`. With 0 it never climbs.
            max_drop: Pixels that it may land below where it left the ground. By default there is
                no limit, but a walker takes no drop of more than a step.
            engine: An `arcade.PhysicsEnginePlatformer` made for this sprite. We then only set
                `change_x` and `change_y`, as keys would, and your game updates that engine after
                `update`. By default we move the sprite ourselves, which is far quicker.
        """
        self._check_new_agent(sprite)
        if not hasattr(sprite, "change_y"):
            raise TypeError(
                f"sprite must be an arcade.Sprite, which has a velocity, not {sprite!r}"
            )
        as_point(sprite.velocity, "sprite.velocity")
        speed = as_speed(speed, "speed")
        jump_speed = as_speed(jump_speed, "jump_speed", fastest=FASTEST_JUMP)
        pace, climbs_at_speed = speed or STAND_IN_SPEED, climb_speed is None
        climb_speed = pace if climb_speed is None else as_speed(climb_speed, "climb_speed")
        if max_drop is None:
            max_drop = math.inf if jump_speed else 0.0
        max_drop = as_number(max_drop, "max_drop", zero=True, infinite=True)
        if engine is not None:
            self._check_own_engine(engine, sprite)
        self._terrain.follow(layers_of(self._source.lists()))
        numbers = Numbers(pace, jump_speed, climb_speed, max_drop, self._gravity, True)
        driver = PlatformDriver(sprite, self._director.clock, self._stage, numbers, engine)
        driver.runner.frozen = not speed
        return PlatformAgent(self._director, driver, climbs_at_speed)

    def _check_own_engine(self, engine: Any, sprite: arcade.Sprite) -> None:
        _check_engine(engine)
        if engine.player_sprite is not sprite:
            raise ValueError("engine must be the one made for this sprite, but it moves another")
        lifts = [each for each in engine.platforms if any(any(item.velocity) for item in each)]
        if not lifts:
            return
        others = [self._source.engine, *(each.engine for each in self._stage.sync.drivers)]
        for other in (each for each in others if each is not None and each is not engine):
            if any(own is theirs for own in lifts for theirs in other.platforms):
                raise ValueError(
                    "engine has moving platforms as its `platforms`, and so has another engine. "
                    "Each would move them, so give them to this one among its `walls`"
                )

    def agents_near(self, point: PointLike, distance: float = 0) -> list[PlatformAgent]:
        """The agents near a point, nearest first.

        Args:
            point: An `(x, y)` in the world, in pixels.
            distance: Pixels from the point to the box round an agent's hit box. The default, 0,
                gives the agents that cover the point.
        """
        point = as_point(point, "point")
        distance = as_number(distance, "distance", zero=True, infinite=True)
        drivers = self._stage.sync.drivers
        boxes = np.reshape([each.shape.box for each in drivers], (-1, 4))
        offsets = point - np.reshape([each.sprite.position for each in drivers], (-1, 2))
        gaps = np.hypot(*(offsets - np.clip(offsets, boxes[:, :2], boxes[:, 2:])).T)
        slots = np.flatnonzero(gaps <= distance)
        apart = np.hypot(*(offsets - (boxes[:, :2] + boxes[:, 2:]) / 2)[slots].T)
        return [drivers[slot].owner.agent for slot in slots[np.lexsort((apart, gaps[slots]))]]

    def agent_at(self, point: PointLike) -> PlatformAgent | None:
        """The agent whose body covers `point`, an `(x, y)` in the world, or `None`."""
        return next(iter(self.agents_near(point)), None)

    def update(self) -> None:
        """Move every agent by one frame of the engine, and fire their events.

        Call it after your player's engine and any `scene.update()`. It takes no `delta_time`, as
        the engine takes none: for `time` and for pauses, a frame counts as 1/60 of a second.
        """
        if self._closed:
            return
        clock, planner, (_, sync, targets) = time.perf_counter, self._planner, self._stage
        began = clock()
        self._follow_world()
        self._terrain.sweep()
        planner.begin_frame()
        followed = clock()
        sync.read()
        targets.follow(self._gravity)
        read = clock()
        self._director.think(FRAME)
        planner.plan()
        planned = clock()
        planner.step()
        self._report()
        stepped = clock()
        sync.write()
        self._director.clock.time += FRAME
        self._marks = (began, followed, read, planned, stepped, clock())
        self._director.fire_events()

    def _report(self) -> None:
        pack, drivers = self._planner.pack, self._stage.sync.drivers
        for slot in pack.reports[: pack.report_count].tolist() if pack.report_count else ():
            driver = drivers[slot]
            events, driver.runner.events = driver.runner.events, 0
            names = [name for name, bit in EVENT_BITS.items() if events & bit]
            self._director.report(driver.owner, names)

    @cached_property
    def gizmos(self) -> PlatformGizmos:
        """The switches for what `draw_gizmos` shows."""
        from .gizmos import PlatformGizmos  # Only now, as it imports Arcade.

        return PlatformGizmos(self, self._stage)

    def _follow_level(self) -> None:
        engine = self._source.engine
        if engine is not None and engine.gravity_constant != self._gravity:
            self.gravity_constant = engine.gravity_constant
        self._terrain.follow(layers_of(self._source.lists()))
        if self._reloads.is_new:
            self._terrain.look_at_all()
            self._reloads.announce()


def _check_engine(engine: Any) -> None:
    import arcade

    if not isinstance(engine, arcade.PhysicsEnginePlatformer):
        raise TypeError(f"engine must be an arcade.PhysicsEnginePlatformer, not {engine!r}")
