"""The sprites of tiles, which a game cannot tell from those of `arcade.load_tilemap`."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

import arcade
from arcade.hitbox import RotatableHitBox

from .tile_styles import Style


class TileSprite(arcade.Sprite):
    """An ordinary sprite that copies its tile's properties only when they are asked for."""

    __slots__ = ("_own_properties", "_style")

    def __init__(self, style: Style, x: float, y: float) -> None:
        arcade.Sprite.__init__(self, style.texture, style.scale, x, y, style.angle)
        self._style = style
        self._own_properties: dict[str, Any] | None = None
        self.color = style.color
        if style.hit_box:
            self._fit_hit_box()
        if style.motion or not style.visible:
            self.visible = style.visible
            self._set_motion({})

    @property
    def properties(self) -> dict[str, Any]:
        if self._own_properties is None:
            self._own_properties = copy.deepcopy(self._style.properties)
        return self._own_properties

    @properties.setter
    def properties(self, value: dict[str, Any]) -> None:
        self._own_properties = value

    def take_style(self, style: Style) -> None:
        """Follow a save. What the designer did not change stays as the game has it."""
        old, self._style = self._style, style
        if style.properties != old.properties:
            self._own_properties = None
        if style.texture is not old.texture:
            self.textures[:] = [style.texture]
        for name in ("texture", "scale", "angle", "color", "visible"):
            if getattr(style, name) != getattr(old, name):
                setattr(self, name, getattr(style, name))
        if style.texture is not old.texture or style.hit_box != old.hit_box:
            self._fit_hit_box()
        self._set_motion(old.motion)

    def _fit_hit_box(self) -> None:
        points = self._style.hit_box or self._style.texture.hit_box_points
        self.hit_box = RotatableHitBox(
            points, position=self.position, angle=self.angle, scale=self.scale
        )
        self.update_spatial_hash()

    def _set_motion(self, before: dict[str, float]) -> None:
        motion = self._style.motion
        for name in motion.keys() | before.keys():
            if motion.get(name) != before.get(name):
                setattr(self, name, motion.get(name, 0.0 if name.startswith("change") else None))


class SharedAnimation:
    """One clock for all of a layer's sprites of a tile, which are visited only on a new frame.

    `on_leave` hears of each sprite that goes on by a clock of its own.
    """

    def __init__(self, style: Style, on_leave: Callable[[AnimatedTileSprite], None]) -> None:
        self.animation = _animation_of(style)
        self.time = 0.0
        self.sprites: dict[AnimatedTileSprite, None] = {}
        self.on_leave = on_leave
        self._shown: arcade.Texture | None = None

    def show(self, time: float) -> None:
        self.time = time
        texture = _texture_at(self.animation, time)
        if texture is not self._shown:
            self._shown = texture
            for sprite in self.sprites:
                sprite.texture = texture


class AnimatedTileSprite(TileSprite, arcade.TextureAnimationSprite):
    """It shares its tile's clock until the game sets its time or animation, or updates it alone."""

    def __init__(self, style: Style, x: float, y: float) -> None:
        super().__init__(style, x, y)
        self._shared: SharedAnimation | None = None
        self._own_time = 0.0
        self._own_animation: arcade.TextureAnimation | None = None
        self._has_left = False

    @property
    def time(self) -> float:
        return self._shared.time if self._shared else self._own_time

    @time.setter
    def time(self, value: float) -> None:
        self.leave_shared_animation()
        self._own_time = value

    @property
    def animation(self) -> arcade.TextureAnimation:
        if self._own_animation is None:
            self._own_animation = _animation_of(self._style)
        return self._own_animation

    @animation.setter
    def animation(self, value: arcade.TextureAnimation) -> None:
        self.leave_shared_animation()
        self._own_animation = value
        self.texture = value.keyframes[0].texture
        self.sync_hit_box_to_texture()

    def update_animation(self, delta_time: float = 1 / 60, *args: Any, **kwargs: Any) -> None:
        self.time += delta_time
        self.texture = _texture_at(self.animation, self.time)

    def take_style(self, style: Style) -> None:
        if style.frames != self._style.frames:
            self._own_animation = None
        super().take_style(style)

    def share_animation(self, shared: SharedAnimation) -> None:
        if not self._has_left:
            self._shared = shared
            shared.sprites[self] = None

    def leave_shared_animation(self) -> None:
        self._own_time, self._has_left = self.time, True
        if shared := self._shared:
            self._shared = None
            del shared.sprites[self]
            shared.on_leave(self)


class _Animation(arcade.TextureAnimation):
    """As in Tiled, a frame with no duration is the last, and stays."""

    def get_keyframe(self, time: float, loop: bool = True) -> tuple[int, arcade.TextureKeyframe]:
        return super().get_keyframe(time, loop and bool(self.keyframes[-1].duration))


def _animation_of(style: Style) -> arcade.TextureAnimation:
    keyframes = []
    for texture, milliseconds, tile_id in style.frames:
        keyframes.append(arcade.TextureKeyframe(texture, milliseconds, tile_id))
        if not milliseconds:
            break
    return _Animation(keyframes)


def _texture_at(animation: arcade.TextureAnimation, time: float) -> arcade.Texture:
    return animation.get_keyframe(time)[1].texture
