"""Textures for a map's tiles: each made once, and kept over reloads while its pixels stay."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Any

import arcade
import pymunk.autogeometry
from arcade.types import Color

from ...tiled.drawing.picture import Cut, Look
from ...tiled.images import ImageFile
from ...tiled.shapes import Flips
from ...tiled.values import Point

_Key = tuple[str, Path | None, Flips]  # The digest of its pixels, and their file.
_FLIPS = (
    arcade.Texture.flip_diagonally,
    arcade.Texture.flip_horizontally,
    arcade.Texture.flip_vertically,
)


@dataclass
class Style:
    """A look with its textures. Sprites of equal styles show the same tile in the same way."""

    texture: arcade.Texture
    frames: list[tuple[arcade.Texture, int, int]]  # with milliseconds and tile id, if animated
    scale: Point
    angle: float
    opacity: float
    visible: bool
    hit_box: tuple[Point, ...] | None  # None is the texture's own, which fits its pixels
    motion: dict[str, float]
    properties: dict[str, Any]
    color: Color = field(compare=False)  # not compared: a new layer tint leaves it the same tile


class Textures:
    """The textures of one reading. Arcade's cache goes by path, so it would miss edited images."""

    def __init__(self) -> None:
        self._digests: dict[Cut, str] = {}
        self._textures: dict[_Key, arcade.Texture] = {}

    def style_of(self, look: Look, tint: tuple[float, ...], earlier: Textures) -> Style:
        frames = [(self._texture(cut, earlier), time, id) for cut, time, id in look.frames]
        red, green, blue = (round(255 * part) for part in tint[:3])
        return Style(
            texture=frames[0][0],
            frames=frames if look.is_animated else [],
            scale=look.scale,
            angle=look.angle,
            opacity=look.opacity,
            visible=look.visible,
            hit_box=_hit_box(look.collision_shapes),
            motion=look.motion,
            properties=look.properties,
            color=Color(red, green, blue, int(255 * tint[3] * look.opacity)),
        )

    def _texture(self, cut: Cut, earlier: Textures) -> arcade.Texture:
        """A saved image has new cuts, but those whose pixels are the same keep their textures."""
        digest = self._digests.get(cut) or earlier._digests.get(cut) or _digest_of(cut)
        self._digests[cut] = digest
        key = (digest, cut.image.path if isinstance(cut.image, ImageFile) else None, cut.flips)
        if key not in self._textures:
            self._textures[key] = earlier._textures.get(key) or _new_texture(cut, key)
        return self._textures[key]


def _digest_of(cut: Cut) -> str:
    return f"{hashlib.sha256(cut.pixels().tobytes()).hexdigest()}{cut.size}"


def _new_texture(cut: Cut, key: _Key) -> arcade.Texture:
    """Made as by Arcade's own loader, so that its hit box has the same corners."""
    digest, path, flips = key
    texture = arcade.Texture(cut.pixels(), hash=digest)
    texture.file_path = path
    for flip in compress(_FLIPS, flips):
        texture = flip(texture)
    return texture


def _hit_box(shapes: tuple[tuple[Point, ...], ...]) -> tuple[Point, ...] | None:
    """A sprite has one hit box: its tile's collision shape, or the hull round several."""
    corners = [corner for shape in shapes for corner in shape]
    if len(corners) < 3:
        return None
    hull = pymunk.autogeometry.to_convex_hull(corners, 0)[:-1]  # it ends where it starts
    if len(hull) < 3:
        return None
    return shapes[0] if len(shapes) == 1 else tuple((x, y) for x, y in hull)
