"""Draws the world: the map, what stands on it, shadows, and the markers that guide the player."""

import math
from typing import Any

import arcade
from arcade.types import Color
from pymunk import Vec2d

from .. import sprites
from ..autopilot import first_leg, way_to_nearest
from ..creatures import Mood, Pack
from ..pieces import Point, is_piece
from ..player import easing
from ..world import Outcome, World
from .camera import FollowCamera
from .effects import EFFECTS, Sparks

BACKGROUND = Color(36, 29, 59)
SHADOW = Color(36, 20, 59, 62)
WALL_LAYER, SHADOW_LAYER = "Walls", "Shadows of walls"
MARKER_LAYERS = ("Collision", "Collisions", "collision", "collisions")  # Painted over the art.
MAX_ANIMATED = 200  # In a larger crowd, legs are too small to be worth a texture swap each.
GUIDE_SECONDS = 0.25  # Between searches for the arrow that points to the next gem.
GUIDE_TURN_RATE = 10  # Per second.
PIXEL_ART_TILE = 32  # Maps with tiles up to this size are magnified without blurring.


def draw_shadow(sprite_list: arcade.SpriteList, camera: arcade.Camera2D, height: float) -> None:
    """Draw a list again, dark and shifted, which needs no second set of sprites."""
    color, position = sprite_list.color, camera.position
    sprite_list.color, camera.position = SHADOW, (position.x - height * 0.7, position.y + height)
    camera.use()
    sprite_list.draw()
    sprite_list.color, camera.position = color, position
    camera.use()


class WallShadows(arcade.SpriteList):
    """Sits in the scene just under the walls, so that shadows follow every save."""

    def __init__(self, world: World, camera: arcade.Camera2D) -> None:
        super().__init__()
        self._level, self._camera, self._height = world.level, camera, world.tile * 0.17

    def draw(self, **options: Any) -> None:
        level, height = self._level, self._height
        if WALL_LAYER in level.scene:
            draw_shadow(level.scene[WALL_LAYER], self._camera, height)
            # Paint over what fell beyond the map's edge.
            (left, bottom, right, top), color = level.bounds, level.background_color or BACKGROUND
            arcade.draw_lrbt_rectangle_filled(left, right + height, bottom - height, bottom, color)
            arcade.draw_lrbt_rectangle_filled(right, right + height, bottom, top, color)


class Stage:
    def __init__(self, world: World) -> None:
        self.world = world
        self.camera = FollowCamera(world)
        self._sparks = Sparks(world.tile)
        self._pads: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._player: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._moods: dict[Pack, Mood | None] = {}
        self._clock = self._guide_due = 0.0
        self._guide_angle: float | None = None
        self._guide_shown = 0.0
        self._revision: int | None = None
        self.update(0)

    def show(self, event: str, position: Point) -> None:
        self._sparks.burst(EFFECTS[event], position)
        self.camera.shake = max(self.camera.shake, EFFECTS[event].shake)

    def update(self, delta_time: float) -> None:
        self._clock += delta_time
        if self._revision != self.world.level.revision:
            self._revision = self.world.level.revision
            self._dress_scene()
            self._place_pads()
        self.world.level.update_animation(delta_time)
        self._sparks.update(delta_time)
        self._animate_props()
        self._animate_creatures()
        self._animate_player()
        self._aim_guide(delta_time)

    def draw(self, pointer: Point | None) -> None:
        world, camera = self.world, self.camera
        arcade.get_window().clear(world.level.background_color or BACKGROUND)
        camera.use()
        world.level.scene.draw(pixelated=world.tile <= PIXEL_ART_TILE and camera.zoom > 1)
        self._pads.draw()
        world.obstacles.doorways.draw()
        world.item_sprites.draw()
        for layer, height in ((world.obstacles.solid, 0.14), (world.figures, 0.08)):
            draw_shadow(layer, camera, height * world.tile)
            layer.draw()
        self._sparks.draw()
        draw_shadow(self._player, camera, 0.1 * world.tile)
        self._player.draw()
        self._draw_alerts()
        if not world.outcome:
            self._draw_guide()
            if pointer:
                self._draw_pointer(pointer)

    def _dress_scene(self) -> None:
        """Hide what is meant only for the designer, and put shadows under the walls."""
        level, scene = self.world.level, self.world.level.scene
        for name in MARKER_LAYERS:
            if name in scene:
                scene[name].visible = False
        stand_ins = [item for item in level.objects if item.shape == "tile" and is_piece(item)]
        for layer in {item.layer for item in stand_ins if item.layer in scene}:
            for sprite in scene[layer]:
                if any(math.dist(sprite.position, item.position) < 0.5 for item in stand_ins):
                    sprite.visible = False
        if SHADOW_LAYER in scene:
            scene.remove_sprite_list_by_name(SHADOW_LAYER)
        if WALL_LAYER in scene:
            shadows = WallShadows(self.world, self.camera)
            scene.add_sprite_list_before(SHADOW_LAYER, WALL_LAYER, sprite_list=shadows)

    def _place_pads(self) -> None:
        self._pads.clear()
        for link in self.world.nav.grid.links:
            self._pads.append(sprites.prop("teleporter", link.start, self.world.tile * 1.15))
            self._pads.append(end := sprites.prop("teleporter", link.end, self.world.tile * 1.15))
            end.alpha = 255 if link.bidirectional else 70

    def _animate_props(self) -> None:
        exit_texture = sprites.texture("exit_shut" if self.world.gem_places else "exit_open")
        for piece, sprite in self.world.items.items():
            if piece.kind == "exit":
                sprite.texture = exit_texture
            else:
                bob = math.sin(self._clock * 3.5 + piece.id) * 0.07 * self.world.tile
                sprite.center_y = piece.position[1] + bob
        for pad in self._pads:
            pad.angle = self._clock * 140

    def _animate_creatures(self) -> None:
        packs, is_crowded = self.world.packs.values(), len(self.world.figures) > MAX_ANIMATED
        for pack in packs:
            if is_crowded and self._moods.get(pack) is pack.mood:
                continue
            kind = pack.piece.kind
            texture = sprites.pale_texture if pack.mood is Mood.AFRAID else sprites.texture
            beats = self._clock * (6 if kind in ("brute", "guard") else 13)
            for index, agent in enumerate(pack.agents):
                is_moving = kind == "wisp" or math.hypot(*agent.velocity) > self.world.tile / 4
                is_striding = is_moving and (beats + index * 0.37) % 2 > 1
                agent.sprite.texture = texture(f"{kind}_step" if is_striding else kind)
        self._moods = {pack: pack.mood for pack in packs}

    def _animate_player(self) -> None:
        player = self.world.player
        if player.sprite not in self._player:
            self._player.append(player.sprite)
        blinks = player.mercy % 0.2 > 0.1
        player.sprite.alpha = 90 if blinks or self.world.outcome is Outcome.LOST else 255
        if player.is_dashing:
            self._sparks.trail(player.position)

    def _aim_guide(self, delta_time: float) -> None:
        world = self.world
        if self._clock >= self._guide_due:
            self._guide_due = self._clock + GUIDE_SECONDS
            start = world.player.position
            path = way_to_nearest(world.goals, world.nav.grid, world.player)
            if path:
                self._guide_angle = first_leg(path, start, world.tile).angle
            elif world.goals:  # Something is in the way, so point straight at it.
                self._guide_angle = (min(world.goals, key=start.get_distance) - start).angle
            else:
                self._guide_angle = None
        if self._guide_angle is not None:
            turn = math.remainder(self._guide_angle - self._guide_shown, math.tau)
            self._guide_shown += turn * easing(GUIDE_TURN_RATE, delta_time)

    def _draw_guide(self) -> None:
        if self._guide_angle is not None:
            world, angle = self.world, self._guide_shown
            place = world.player.position + Vec2d(world.tile * 0.95, 0).rotated(angle)
            color = Color(255, 224, 102) if world.gem_places else Color(95, 224, 138)
            self._stamp("arrow", place, color, -math.degrees(angle))

    def _draw_alerts(self) -> None:
        for piece, pack in self.world.packs.items():
            if piece.kind != "swarm" and piece.settings.get("sight") and pack.mood is Mood.AWAKE:
                for agent in pack.agents:
                    if agent.target is not None:
                        x, y = agent.sprite.position
                        self._stamp("alert", (x, y + agent.radius + self.world.tile * 0.45))

    def _draw_pointer(self, pointer: Point) -> None:
        if block := self.world.obstacles.block_at(pointer):
            self._stamp("pointer", block.position)
        elif self.world.can_build(pointer):
            center = self.world.obstacles.tile_center(pointer)
            self._stamp("block", center, Color(255, 255, 255, 110))
            self._stamp("pointer", center)

    def _stamp(
        self, name: str, position: Point, color: Color = arcade.color.WHITE, angle: float = 0
    ) -> None:
        rectangle = arcade.XYWH(*position, self.world.tile, self.world.tile)
        arcade.draw_texture_rect(sprites.texture(name), rectangle, color=color, angle=angle)
