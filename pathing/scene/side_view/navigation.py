"""`PlatformNavigation`: the plugin that a side-view game updates every frame."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ...checks import PointLike, as_number, as_point
from ...platformer.moves.abilities import FASTEST_JUMP, Numbers, as_gravity, as_speed, check_jump
from ...platformer.runners.planner import Planner
from ...startup import warm_up
from ..agents.navigation import BaseNavigation
from ..collector import collector_held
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


class PlatformNavigation(BaseNavigation[PlatformAgent]):
    """Makes sprites walk, jump, climb and ride by the rules of `arcade.PhysicsEnginePlatformer`.

    Call `update` once for each update of the engine. Each of the first four arguments is a
    `SpriteList` or a list of them, and sprites that are added to those or killed are followed.

    Args:
        walls: Solid ground.
        ladders: While it touches one of these, a body does not fall, and can climb.
        platforms: Solid ground that may move. The game, or its player's engine, moves it.
        hazards: What agents never touch by choice.
        gravity_constant: Pixels per frame, per frame.
        seed: For `wander`. The same seed and inputs give the same run.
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
        """With the walls, ladders, platforms and gravity of an engine, as they change too."""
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
        """With the layers of a level from `load_level`, which it follows through reloads.

        Its events are `on_reload(level)` and `on_reload_failed(error)`.

        Args:
            watch: Reload the level whenever any of its files is saved.
            walls, ladders, platforms, hazards: The names of layers or groups, in place of the
                usual ones, such as "Platforms", "Ladders", "Moving Platforms" and "Don't Touch".
        """
        names = {"walls": walls, "platforms": platforms, "ladders": ladders, "hazards": hazards}
        return cls(LevelLayers(level, names, watch), gravity_constant=gravity_constant, seed=seed)

    # What it was made from. These suit an engine's arguments of the same names.

    @property
    def walls(self) -> list[arcade.SpriteList[Any]]:
        return list(self._source.lists()["walls"])

    @property
    def ladders(self) -> list[arcade.SpriteList[Any]]:
        return list(self._source.lists()["ladders"])

    @property
    def platforms(self) -> list[arcade.SpriteList[Any]]:
        return list(self._source.lists()["platforms"])

    @property
    def hazards(self) -> list[arcade.SpriteList[Any]]:
        return list(self._source.lists()["hazards"])

    @property
    def gravity_constant(self) -> float:
        """It can be set. One that was made from an engine follows the engine's."""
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

        Agents with the same hit box and the same numbers share one graph of moves.

        Args:
            speed: Its `change_x` as it walks, in pixels per frame.
            jump_speed: Its `change_y` as it jumps. 0 makes a walker.
            climb_speed: Its `change_y` on a ladder: by default its `speed`. With 0 it never climbs.
            max_drop: Pixels that it may land below where it left the ground. By default there is
                no limit, except that a walker takes no drop at all.
            engine: The sprite's own. We then only set `change_x` and `change_y`, as keys would,
                and the game updates that engine after `update`. Otherwise we move the sprite.
        """
        self._check_new_agent(sprite)
        if not hasattr(sprite, "change_y"):
            raise TypeError(
                f"sprite must be an arcade.Sprite, which has a velocity, not {sprite!r}"
            )
        as_point(sprite.velocity, "sprite.velocity")
        speed, jump_speed = (
            as_speed(speed, "speed", zero=False),
            as_speed(jump_speed, "jump_speed", fastest=FASTEST_JUMP),
        )
        climb_speed = speed if climb_speed is None else as_speed(climb_speed, "climb_speed")
        if max_drop is None:
            max_drop = math.inf if jump_speed else 0.0
        max_drop = as_number(max_drop, "max_drop", zero=True, infinite=True)
        if engine is not None:
            self._check_own_engine(engine, sprite)
        self._terrain.follow(layers_of(self._source.lists()))
        numbers = Numbers(speed, jump_speed, climb_speed, max_drop, self._gravity, True)
        driver = PlatformDriver(sprite, self._director.clock, self._stage, numbers, engine)
        return PlatformAgent(self._director, driver)

    def _check_own_engine(self, engine: Any, sprite: arcade.Sprite) -> None:
        _check_engine(engine)
        if engine.player_sprite is not sprite:
            raise ValueError("engine must be the one made for this sprite, but it moves another")
        lifts = [each for each in engine.platforms if any(any(item.velocity) for item in each)]
        others = (
            [self._source.engine, *(each.engine for each in self._stage.sync.drivers)]
            if lifts
            else []
        )
        for other in (each for each in others if each is not None and each is not engine):
            if any(own is theirs for own in lifts for theirs in other.platforms):
                raise ValueError(
                    "engine has moving platforms as its `platforms`, and so has another engine. "
                    "Each would move them, so give them to this one among its `walls`"
                )

    def agents_near(self, point: PointLike, distance: float = 0) -> list[PlatformAgent]:
        """The agents whose hit boxes' bounds come within `distance` of a point, nearest first."""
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
        """The agent whose body covers a point."""
        return next(iter(self.agents_near(point)), None)

    def update(self) -> None:
        """Play one frame of the engine."""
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
