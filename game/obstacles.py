"""Doors, crates and blocks: solid for pymunk, and followed by the grid through one sprite list."""

import math

import arcade
from pymunk import Vec2d

from pathing import GridManager

from . import sprites
from .pieces import Piece, Point
from .player import Player, body_of, easing, push_toward

# In the pixels of the pictures. Each is under a tile, so that it closes one cell and no more.
OUTLINES = {"door": (47, 20), "block": (47, 47), "crate": (43, 43)}
CRATE_GRIP = 12  # How quickly a crate's velocity follows the pull, per second.
CRATE_PULL = 4  # Per second: its speed toward its tile's centre, over its distance from there.
CRATE_AT_REST = 0.01  # Tiles per second. Any slower, and it is stopped.
BLOCK_RADIUS = 0.45  # In tiles: the room that a new block needs from walls and the player.
CLEARANCE = 0.75  # In tiles: from its centre to that of any door, crate, teleporter or item.
DOOR_REACH = 1.9  # In tiles.


class Obstacles:
    def __init__(
        self, manager: GridManager, physics: arcade.PymunkPhysicsEngine, tile: float
    ) -> None:
        self._manager, self._physics, self._tile = manager, physics, tile
        self.solid: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
        self.doorways: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
        self.blocks: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
        self.crates: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
        self._doors: dict[arcade.Sprite, arcade.Sprite] = {}  # The shut ones, by doorway.
        manager.add_obstacles(self.solid)

    def add(self, piece: Piece) -> arcade.Sprite:
        if piece.kind != "door":
            return self._add_loose(piece.kind, piece.position)
        width = max(piece.size) or self._tile
        doorway = sprites.prop("door_open", piece.position, width, piece.rotation)
        sprites.set_outline(doorway, sprites.rectangle(*OUTLINES["door"]))
        self.doorways.append(doorway)
        if not piece.settings["open"]:
            self._shut(doorway)
        return doorway

    def _add_loose(self, kind: str, position: Point) -> arcade.Sprite:
        sprite = self._add_solid(kind, position, self._tile)
        (self.crates if kind == "crate" else self.blocks).append(sprite)
        return sprite

    def _add_solid(
        self, kind: str, position: Point, size: float, angle: float = 0
    ) -> arcade.Sprite:
        sprite, physics = sprites.prop(kind, position, size, angle), self._physics
        sprites.set_outline(sprite, sprites.rectangle(*OUTLINES[kind]))
        body_type = physics.DYNAMIC if kind == "crate" else physics.STATIC
        physics.add_sprite(sprite, friction=0, moment_of_inertia=math.inf, body_type=body_type)
        self.solid.append(sprite)
        return sprite

    def update(self, delta_time: float) -> None:
        """Ease crates onto tiles: one that is left on the corner of four would block all four."""
        for crate in self.crates:
            body = body_of(self._physics, crate)
            pull = (self.tile_center(body.position) - body.position) * CRATE_PULL
            if pull.length + body.velocity.length < self._tile * CRATE_AT_REST:
                body.velocity = (0, 0)
            else:
                push_toward(body, pull, easing(CRATE_GRIP, delta_time), delta_time)

    def tile_center(self, point: Point) -> Vec2d:
        origin = Vec2d(*self._manager.grid.origin)
        column, row = (point - origin) // self._tile
        return origin + Vec2d(column + 0.5, row + 0.5) * self._tile

    def remove(self, sprite: arcade.Sprite) -> None:
        if self.is_shut(sprite):
            self._doors.pop(sprite).kill()
        sprite.kill()

    def doorway_near(self, point: Point) -> arcade.Sprite | None:
        def distance(doorway: arcade.Sprite) -> float:
            return math.dist(doorway.position, point)

        nearest = min(self.doorways, key=distance, default=None)
        return nearest if nearest and distance(nearest) < DOOR_REACH * self._tile else None

    def is_shut(self, doorway: arcade.Sprite) -> bool:
        return doorway in self._doors

    def toggle(self, doorway: arcade.Sprite, player: Player) -> bool:
        """Open or shut a door. It will not shut on the player or a crate; creatures step aside."""
        if self.is_shut(doorway):
            self._doors.pop(doorway).kill()
        elif any(map(doorway.collides_with_sprite, [player.sprite, *self.solid])):
            return False
        else:
            self._shut(doorway)
        return True

    def _shut(self, doorway: arcade.Sprite) -> None:
        door = self._add_solid("door", doorway.position, doorway.width, doorway.angle)
        self._doors[doorway] = door

    def block_at(self, point: Point) -> arcade.Sprite | None:
        return next((block for block in self.blocks if block.collides_with_point(point)), None)

    def has_room(self, center: Point, player: Player) -> bool:
        """Whether a block fits on the tile with this centre."""
        grid, inside = self._manager.grid, self._tile * BLOCK_RADIUS
        ends = [end for link in grid.links for end in (link.start, link.end)]
        fixtures = [*ends, *(sprite.position for sprite in (*self.solid, *self.doorways))]
        gap_x, gap_y = (max(0, abs(offset) - inside) for offset in player.position - center)
        return (
            grid.has_line_of_sight(center, center, radius=inside)
            and math.hypot(gap_x, gap_y) >= player.radius
            and all(math.dist(center, fixture) > self._tile * CLEARANCE for fixture in fixtures)
        )

    def add_block(self, center: Point) -> None:
        self._add_loose("block", center)
