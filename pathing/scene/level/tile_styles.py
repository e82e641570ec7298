"""Textures for a map's tiles: each made once, and kept over reloads while its pixels stay."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import Any

import arcade
import pymunk.autogeometry

from ...tiled.drawing.picture import Cut, Look
from ...tiled.values import Point

_Key = tuple[Cut, tuple[Point, ...]]


@dataclass
class Style:
    """A look with its textures. Sprites of equal styles need no change."""

    textures: tuple[arcade.Texture, ...]
    seconds: tuple[float, ...]
    size: Point
    angle: float
    alpha: int
    visible: bool
    properties: dict[str, Any]

    def texture_at(self, time: float) -> arcade.Texture:
        """As in Tiled, a frame with no duration ends the animation."""
        if all(self.seconds):
            time %= sum(self.seconds)
        for texture, seconds in zip(self.textures, self.seconds, strict=True):
            if time < seconds or not seconds:
                return texture
            time -= seconds
        return self.textures[0]


class Textures:
    """The textures of one reading. Arcade's cache goes by path, so it would miss edited images."""

    def __init__(self) -> None:
        self._by_cut: dict[_Key, arcade.Texture] = {}
        self._by_pixels: dict[tuple[str, tuple[Point, ...]], arcade.Texture] = {}

    def style_of(self, look: Look, earlier: Textures) -> Style:
        textures = (self._texture((cut, look.collision_points), earlier) for cut, _ in look.frames)
        return Style(
            textures=tuple(textures),
            seconds=tuple(seconds for _, seconds in look.frames),
            size=look.size,
            angle=look.angle,
            alpha=round(255 * look.opacity),
            visible=look.visible,
            properties=look.properties,
        )

    def _texture(self, key: _Key, earlier: Textures) -> arcade.Texture:
        if key not in self._by_cut:
            texture = self._by_cut[key] = earlier._by_cut.get(key) or self._make(*key, earlier)
            self._by_pixels[texture.image_data.hash, key[1]] = texture
        return self._by_cut[key]

    def _make(self, cut: Cut, collision: tuple[Point, ...], earlier: Textures) -> arcade.Texture:
        image = cut.pixels()
        name = f"{hashlib.sha256(image.tobytes()).hexdigest()}{image.size}"
        if known := self._by_pixels.get((name, collision)) or earlier._by_pixels.get(
            (name, collision)
        ):
            return known
        corners = [(x * image.width, y * image.height) for x, y in collision]
        return arcade.Texture(image, hash=name, hit_box_points=_hit_box(corners))


def _hit_box(corners: list[Point]) -> tuple[Point, ...] | None:
    """A sprite has one convex hit box. With None, Arcade fits one to the pixels."""
    if len(corners) < 3:
        return None
    hull = pymunk.autogeometry.to_convex_hull(corners, 0)[:-1]  # it ends where it starts
    return tuple((x, y) for x, y in hull) if len(hull) > 2 else None
