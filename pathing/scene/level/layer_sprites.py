"""The sprites of one layer, changed in place to match each new reading of the map."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import arcade
import numpy as np
from arcade.hitbox import RotatableHitBox
from numpy.typing import NDArray

from ...tiled.drawing.picture import PictureLayer
from .tile_styles import Style

_SPRITES_PER_STEP = 500


class TileSprite(arcade.Sprite):
    """An ordinary sprite that copies its tile's properties only when they are asked for."""

    __slots__ = ("_own_properties", "style")

    def __init__(self, style: Style, x: float, y: float) -> None:
        texture = style.textures[0]
        super().__init__(texture, 1.0, x, y, style.angle)
        self.style = style
        self._own_properties: dict[str, Any] | None = None
        if style.size != texture.size or style.alpha != 255 or not style.visible:
            self.restyle(style)

    @property
    def properties(self) -> dict[str, Any]:
        if self._own_properties is None:
            self._own_properties = copy.deepcopy(self.style.properties)
        return self._own_properties

    @properties.setter
    def properties(self, value: dict[str, Any]) -> None:
        self._own_properties = value

    def restyle(self, style: Style) -> None:
        if style.properties != self.style.properties:
            self._own_properties = None
        self.style = style
        texture = style.textures[0]
        self.textures[:] = [texture]
        self.show(texture)
        self.angle, self.alpha, self.visible = style.angle, style.alpha, style.visible
        if texture.hit_box_points != self.hit_box.points:
            self.hit_box = RotatableHitBox(
                texture.hit_box_points, position=self.position, angle=self.angle, scale=self.scale
            )
        self.update_spatial_hash()

    def show(self, texture: arcade.Texture) -> None:
        self.texture = texture
        self.size = self.style.size


@dataclass
class _Animation:
    style: Style
    sprites: list[TileSprite]
    shown: arcade.Texture | None = None


@dataclass
class LayerChange:
    """How to get from one reading of a layer to the next. Arrays index the new sprites."""

    picture: PictureLayer
    styles: list[Style]
    sources: NDArray[np.intp]  # the index that each had before, or -1
    restyled: NDArray[np.intp]
    moved: NDArray[np.intp]
    removed: NDArray[np.intp]  # indices of old sprites

    @classmethod
    def between(
        cls, old: LayerChange | None, picture: PictureLayer, styles: list[Style]
    ) -> LayerChange:
        sources = np.full(len(picture.keys), -1, np.intp)
        if old is None:
            none = np.zeros(0, np.intp)
            return cls(picture, styles, sources, none, none, none)
        before = old.picture
        _, kept, was = np.intersect1d(picture.keys, before.keys, True, return_indices=True)
        sources[kept] = was
        # Compare each pair of styles once, however many sprites share it.
        count = max(len(old.styles), 1)
        pair_numbers = picture.look_indices[kept] * count + before.look_indices[was]
        pairs, pair_of = np.unique(pair_numbers, return_inverse=True)
        differs = [styles[pair // count] != old.styles[pair % count] for pair in pairs.tolist()]
        restyled = kept[np.array(differs, bool)[pair_of]]
        moved = kept[(picture.centers[kept] != before.centers[was]).any(axis=1)]
        gone = np.ones(len(before.keys), bool)
        gone[was] = False
        return cls(picture, styles, sources, restyled, moved, np.flatnonzero(gone))


class LayerSprites(arcade.SpriteList):
    """A layer's sprite list. The game may add its own sprites to it, and kill any."""

    def __init__(self, capacity: int) -> None:
        super().__init__(capacity=capacity, lazy=True)
        self.latest: LayerChange | None = None
        self._tiles: NDArray[np.object_] = np.empty(0, object)  # in the latest picture's order
        self._guests: list[arcade.BasicSprite] = []
        self._animations: list[_Animation] = []
        self._time = 0.0

    def append(self, sprite: arcade.BasicSprite) -> None:
        super().append(sprite)
        self._guests.append(sprite)

    def insert(self, index: int, sprite: arcade.BasicSprite) -> None:
        super().insert(index, sprite)
        self._guests.append(sprite)

    def update_animation(self, delta_time: float = 1 / 60, *args: Any, **kwargs: Any) -> None:
        """Visit only the tiles whose frame changes, and the game's own sprites."""
        self._time += delta_time
        self._show_frames()
        for sprite in list(self._guests):
            sprite.update_animation(delta_time, *args, **kwargs)

    def pop(self, index: int = -1) -> arcade.BasicSprite:
        sprite = super().pop(index)
        self._forget(sprite)
        return sprite

    def remove(self, sprite: arcade.BasicSprite) -> None:
        super().remove(sprite)
        self._forget(sprite)

    def clear(self, *, capacity: int | None = None, deep: bool = True) -> None:
        super().clear(capacity=capacity, deep=deep)
        self._guests = []

    def apply(self, change: LayerChange) -> Iterator[None]:
        """Make the change, pausing often so that a large one can take several frames."""
        picture, old_tiles = change.picture, self._tiles
        is_kept = change.sources >= 0
        tiles = np.empty(len(is_kept), object)
        tiles[is_kept] = old_tiles[change.sources[is_kept]]
        self._animations = []
        self._take_settings(picture)
        yield from self._remove(old_tiles[change.removed].tolist())
        for batch in _batches(change.moved):
            for sprite, (x, y) in zip(tiles[batch], picture.centers[batch].tolist(), strict=True):
                sprite.position = (x, y)
            yield
        for batch in _batches(change.restyled):
            for sprite, look in zip(tiles[batch], picture.look_indices[batch], strict=True):
                self._restyle(sprite, change.styles[look])
            yield
        for batch in _batches(np.flatnonzero(~is_kept)):
            tiles[batch] = self._add(change, batch)
            yield
        in_order = is_kept.all() and (np.diff(change.sources) > 0).all()
        if self.latest and picture.overlaps and not (in_order and self.latest.picture.overlaps):
            ranks = dict(zip(tiles.tolist(), range(len(tiles)), strict=True))
            yield
            self.sort(key=lambda sprite: ranks.get(sprite, len(ranks)))
        self._tiles, self.latest = tiles, change
        self._start_animations(change)

    def remove_tiles(self) -> Iterator[None]:
        yield from self._remove(self._tiles.tolist())

    def _forget(self, sprite: arcade.BasicSprite) -> None:
        if sprite in self._guests:
            self._guests.remove(sprite)

    def _take_settings(self, picture: PictureLayer) -> None:
        """Only what the designer changed, so a layer that the game hid stays hidden."""
        layer, before = picture.layer, self.latest.picture.layer if self.latest else None
        if not before or layer.visible != before.visible:
            self.visible = layer.visible
        if not before or layer.tint != before.tint:
            self.color_normalized = layer.tint  # type: ignore[assignment]
        self.properties = copy.deepcopy(layer.properties)

    def _add(self, change: LayerChange, batch: NDArray[np.intp]) -> list[TileSprite]:
        looks, styles = change.picture.look_indices[batch].tolist(), change.styles
        xs, ys = change.picture.centers[batch].T.tolist()
        sprites = list(map(TileSprite, [styles[look] for look in looks], xs, ys))
        append = super().append
        for sprite in sprites:
            append(sprite)
        return sprites

    def _restyle(self, sprite: TileSprite, style: Style) -> None:
        sprite.restyle(style)
        if sprite not in self:  # the game killed the old tile, but this is a new one
            super().append(sprite)

    def _remove(self, sprites: list[TileSprite]) -> Iterator[None]:
        """Pop by index: `remove` would search the whole list for each sprite."""
        if not sprites:
            return
        doomed = set(sprites)
        indices = [index for index, sprite in enumerate(self) if sprite in doomed][::-1]
        found = [self[index] for index in indices]
        for count, (index, sprite) in enumerate(zip(indices, found, strict=True)):
            if index < len(self) and self[index] is sprite:  # the game may have changed the list
                self.pop(index)
            sprite.remove_from_sprite_lists()
            if count % _SPRITES_PER_STEP == 0:
                yield

    def _start_animations(self, change: LayerChange) -> None:
        indices = change.picture.look_indices
        self._animations = [
            _Animation(style, self._tiles[indices == index].tolist())
            for index, style in enumerate(change.styles)
            if len(style.textures) > 1
        ]
        self._show_frames()

    def _show_frames(self) -> None:
        for animation in self._animations:
            texture = animation.style.texture_at(self._time)
            if texture is not animation.shown:
                animation.shown = texture
                for sprite in animation.sprites:
                    sprite.show(texture)


def _batches(indices: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    for first in range(0, len(indices), _SPRITES_PER_STEP):
        yield indices[first : first + _SPRITES_PER_STEP]
