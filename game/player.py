"""The player: a pymunk body that walks, dashes, teleports and gets hurt."""

import math

import arcade
import pymunk
from pymunk import Vec2d

from pathing import Grid

from . import sprites
from .pieces import Piece, Point
from .placing import footing

GRIP = 16  # How quickly the velocity follows the keys, per second.
TURN_RATE = 20  # How quickly the sprite turns to face its way, per second.
DASH_SPEED, DASH_SECONDS, DASH_WAIT = 16, 0.17, 1.1  # Speeds are tiles per second.
KNOCKBACK_SPEED = 11
MERCY_SECONDS = 1.4  # After a hit, no other counts for this long.
PAD_RADIUS = 0.5  # Of a teleporter, in tiles.
LUNGE_STEPS = 2  # A dash or a knockback looks so many physics steps ahead for a wall.
LUNGE_WIDTH = 0.7  # It looks with this share of the player's radius, so that it can graze one.


def body_of(physics: arcade.PymunkPhysicsEngine, sprite: arcade.Sprite) -> pymunk.Body:
    body = physics.get_physics_object(sprite).body
    assert body is not None
    return body


def easing(rate: float, delta_time: float) -> float:
    """The share of a gap to close in this step, which makes easing the same at any frame rate."""
    return 1 - math.exp(-rate * delta_time)


def push_toward(body: pymunk.Body, velocity: Vec2d, share: float, delta_time: float) -> None:
    """Close a share of the gap to a velocity by force. pymunk moves a body by a velocity that is
    assigned to it before it looks at contacts, so that would creep through walls."""
    if delta_time:
        body.force = (velocity - body.velocity) * body.mass * share / delta_time


class Player:
    def __init__(
        self, piece: Piece, grid: Grid, physics: arcade.PymunkPhysicsEngine, tile: float
    ) -> None:
        self.speed: float = piece.settings["speed"] * tile
        self.radius: float = piece.settings["radius"] * tile
        self.full_health: int = piece.settings["health"]
        self.health = self.full_health
        self.blocks: int = piece.settings["blocks"]
        self.heading = Vec2d(0, 0)
        """Where the keys point. Its length does not matter."""
        self.dash_wait = self.mercy = 0.0  # Seconds left.
        self._tile = tile
        self._facing, self._knockback = Vec2d(1, 0), Vec2d(0, 0)
        self._is_on_pad = True  # So that starting on a teleporter does not set it off.
        start = footing(grid, piece.position, self.radius)
        self.sprite = sprites.figure("player", start, self.radius)
        sprites.set_outline(self.sprite, sprites.circle(sprites.ART_RADII["player"]))
        physics.add_sprite(self.sprite, friction=0, moment_of_inertia=physics.MOMENT_INF)
        self._body = body_of(physics, self.sprite)

    @property
    def position(self) -> Vec2d:
        return self._body.position

    @property
    def velocity(self) -> Vec2d:
        return self._body.velocity

    @property
    def is_dashing(self) -> bool:
        return self.dash_wait > DASH_WAIT - DASH_SECONDS

    def move_to(self, point: Point) -> None:
        self._body.position = self.sprite.position = point

    def dash(self) -> bool:
        if self.dash_wait:
            return False
        self._facing = self.heading.normalized() if self.heading.length else self._facing
        self.dash_wait = DASH_WAIT
        return True

    def steer(self, grid: Grid, delta_time: float) -> None:
        """Push the body for the coming physics step."""
        body = self._body
        lunge = self._facing * DASH_SPEED * self._tile if self.is_dashing else self._knockback
        self._knockback = Vec2d(0, 0)
        # Giving up a lunge just short of a wall spares the body from sinking into it.
        ahead, radius = self.position + lunge * delta_time * LUNGE_STEPS, self.radius * LUNGE_WIDTH
        if lunge.length and grid.has_line_of_sight(self.position, ahead, radius=radius):
            wanted, grip = lunge, 1.0
        else:
            cell, direction = grid.cell_at(self.position), self.heading.normalized()
            cost = grid.node(cell).cost if cell else 1
            wanted = direction * min(self.speed / cost, DASH_SPEED * self._tile)
            grip = 1.0 if lunge.length else easing(GRIP, delta_time)
            self._facing = direction if direction.length else self._facing
        push_toward(body, wanted, grip, delta_time)
        turn = math.remainder(self._facing.angle - body.angle, math.tau)
        body.angle += turn * easing(TURN_RATE, delta_time)
        self.dash_wait = max(0, self.dash_wait - delta_time)
        self.mercy = max(0, self.mercy - delta_time)

    def use_teleporter(self, grid: Grid) -> bool:
        """Cross a link on stepping onto its end. Agents do that by themselves."""
        links = [link for link in grid.links if link.enabled]
        trips = [(link.start, link.end) for link in links]
        trips += [(link.end, link.start) for link in links if link.bidirectional]
        reach = PAD_RADIUS * self._tile
        ends = [end for start, end in trips if math.dist(start, self.position) < reach]
        was_on_pad, self._is_on_pad = self._is_on_pad, bool(ends)
        if was_on_pad or not ends:
            return False
        self.move_to(footing(grid, ends[0], self.radius))
        return True

    def hurt(self, damage: int, source: Point) -> bool:
        if self.mercy or self.is_dashing or not damage:
            return False
        self.health = max(0, self.health - damage)
        self.mercy = MERCY_SECONDS
        self._knockback = (self.position - source).normalized() * KNOCKBACK_SPEED * self._tile
        return True
