"""Reads what the game has done to agents' sprites, and writes what the agents do."""

from itertools import compress, count
from operator import ne
from typing import Any, Protocol

from ...checks import MAX_COORDINATE, Point
from ...platformer.runners.kernels.state import Runner
from ...platformer.runners.planner import Planner
from ..agents.columns import SpriteColumn

# Hit boxes are looked at in every frame if there are few agents, and else a handful at a time.
FEW_AGENTS, SWEEP = 64, 8
ROUNDING = 1e-6  # Pixels. `can_jump` moves a sprite down and back, which may not be exact.
# Frames that one `Sprite.update` may stand for: if the game has just been calling it, and if not.
# A longer move along a sprite's velocity is a push.
LONGEST_UPDATE, LONGEST_FIRST_UPDATE = 30.0, 2.5
UPDATE_MEMORY = 2  # Frames for which one such call is remembered.
FASTEST = 1e6  # Pixels per frame. It keeps a body's look-ups within reason.


class Synced(Protocol):
    sprite: Any
    engine: Any
    runner: Runner
    slot: int

    def follow_body(self) -> bool:
        """Catch up with its hit box and its engine's settings. True if they have changed."""


class SpriteSync:
    """Lists that run parallel to the pack's slots."""

    def __init__(self, planner: Planner) -> None:
        self._planner, self._pack = planner, planner.pack
        self.drivers: list[Any] = []
        self._positions, self._velocities = SpriteColumn("position"), SpriteColumn("velocity")
        self._with_engines: dict[Synced, None] = {}
        self._cursor = 0
        self._updates_until = -1  # The last frame in which the game is expected to update sprites.

    def add(self, driver: Synced) -> None:
        sprite = driver.sprite
        if driver.engine is None:  # Or the game's next `Sprite.update` would move it, however far.
            sprite.change_x = 0.0
        driver.slot = len(self.drivers)
        self.drivers.append(driver)
        self._positions.add(sprite)
        self._velocities.add(sprite)
        if driver.engine is not None:
            self._with_engines[driver] = None
        self._adopt(driver.slot, sprite.position, sprite.velocity)
        self._planner.locate([driver.slot])

    def remove(self, driver: Synced) -> None:
        self._with_engines.pop(driver, None)
        self._planner.remove_runner(driver.slot)
        self.drivers[-1].slot = driver.slot
        self._positions.remove(driver.slot)
        self._velocities.remove(driver.slot)
        self.drivers[driver.slot] = self.drivers[-1]
        self.drivers.pop()

    def read(self) -> None:
        sprites, drivers = self._positions.sprites, self.drivers
        first = self._cursor if self._cursor < len(drivers) else 0
        self._cursor = first + (SWEEP if len(drivers) > FEW_AGENTS else FEW_AGENTS)
        swept = [each for each in drivers[first : self._cursor] if each.engine is None]
        changed = [each.slot for each in (*swept, *self._with_engines) if each.follow_body()]
        positions = [sprite.position for sprite in sprites]
        velocities = [sprite.velocity for sprite in sprites]
        # These are quick, as they are mostly the very tuples that we wrote.
        if positions != self._positions.known or velocities != self._velocities.known:
            states = zip(positions, velocities, strict=True)
            known = zip(self._positions.known, self._velocities.known, strict=True)
            for slot in list(compress(count(), map(ne, states, known))):
                if self._follow(slot, positions[slot], velocities[slot]):
                    changed.append(slot)
        if changed:
            self._planner.locate(changed)

    def _follow(self, slot: int, position: Point, velocity: Point) -> bool:
        """True if the game has really moved it, or changed its rise or fall."""
        known, known_velocity = self._positions.known[slot], self._velocities.known[slot]
        dx, dy = position[0] - known[0], position[1] - known[1]
        from_origin = abs(position[0]) + abs(position[1])
        is_sane = from_origin < MAX_COORDINATE and abs(velocity[1]) < FASTEST
        is_ours = self.drivers[slot].engine is None
        if not is_sane or (is_ours and self._is_coasting(dx, dy, known_velocity)):
            self._positions.sprites[slot].position = position = known
            dx, dy, velocity = 0.0, 0.0, velocity if is_sane else known_velocity
        self._adopt(slot, position, velocity)
        runner = self.drivers[slot].runner
        if abs(dx) + abs(dy) + abs(velocity[1] - known_velocity[1]) < ROUNDING:
            return False
        runner.disturbed = True
        if abs(dx) + abs(dy) > self.drivers[slot].fields.builder.abilities.pitch:
            runner.settled = False
            runner.moving = runner.moving and runner.move.airborne
        return True

    def _is_coasting(self, dx: float, dy: float, velocity: Point) -> bool:
        """Whether a move is just the sprite's own `update` adding the velocity that we gave it."""
        (vx, vy), frame = velocity, self._pack.frame
        if not (vx or vy):
            return False
        frames = (dx * vx + dy * vy) / (vx * vx + vy * vy)
        longest = LONGEST_UPDATE if frame <= self._updates_until else LONGEST_FIRST_UPDATE
        if not 0 < frames < longest or abs(dx - frames * vx) + abs(dy - frames * vy) > ROUNDING:
            return False
        self._updates_until = frame + UPDATE_MEMORY
        return True

    def _adopt(self, slot: int, position: Point, velocity: Point) -> None:
        body = self.drivers[slot].runner.body
        self._pack.positions[slot] = self._positions.known[slot] = position
        self._pack.velocities[slot] = self._velocities.known[slot] = velocity
        (body.x, body.y), body.vy = position, velocity[1]

    def write(self) -> None:
        pack = self._pack
        moved, turned = pack.moved[: pack.moved_count], pack.turned[: pack.turned_count]
        self._positions.write(moved, pack.positions[moved])
        self._velocities.write(turned, pack.velocities[turned])
        for driver in self._with_engines:  # These are where their engines are expected to go.
            slot = driver.slot
            driver.sprite.velocity = tuple(pack.keys[slot].tolist())
            self._positions.known[slot] = tuple(pack.positions[slot].tolist())
            self._velocities.known[slot] = tuple(pack.velocities[slot].tolist())
