"""The sprites of one layer, changed in place to match each new reading of the map."""

from __future__ import annotations

import copy
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

import arcade
import numpy as np
from numpy.typing import NDArray

from ...tiled.drawing.picture import PictureLayer
from ...tiled.model import Layer
from .tile_sprites import AnimatedTileSprite, SharedAnimation, TileSprite
from .tile_styles import Style

_SPRITES_PER_STEP = 500  # Between chances to pause: a few milliseconds of work.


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
        # A sprite's class cannot change, so a tile that starts or stops being animated is new.
        same_kind = _animated(picture)[kept] == _animated(before)[was]
        kept, was = kept[same_kind], was[same_kind]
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


def _animated(picture: PictureLayer) -> NDArray[np.bool_]:
    return np.array([look.is_animated for look in picture.looks], bool)[picture.look_indices]


class LayerSprites(arcade.SpriteList):
    """A layer's sprite list. The game may add its own sprites to it, and kill any."""

    def __init__(self, capacity: int) -> None:
        super().__init__(capacity=capacity, lazy=True)
        self.latest: LayerChange | None = None
        # In the latest picture's order. Not an array, which would hide them from the collector.
        self._tiles: list[TileSprite] = []
        self._self_animated: dict[arcade.BasicSprite, None] = {}  # such as the game's own
        self._animations: list[SharedAnimation] = []
        self._time = 0.0

    @property
    def layer(self) -> Layer | None:
        """The layer of the map that it shows."""
        return self.latest.picture.layer if self.latest else None

    def append(self, sprite: arcade.BasicSprite) -> None:
        super().append(sprite)
        self._animate_alone(sprite)

    def insert(self, index: int, sprite: arcade.BasicSprite) -> None:
        super().insert(index, sprite)
        self._animate_alone(sprite)

    def __setitem__(self, index: int, sprite: arcade.BasicSprite) -> None:
        old = self[index]
        super().__setitem__(index, sprite)
        self._forget(old)
        self._animate_alone(sprite)

    def update_animation(self, delta_time: float = 1 / 60, *args: Any, **kwargs: Any) -> None:
        """Visit only the tiles whose frame changes, and the game's own sprites."""
        self._time += delta_time
        for animation in self._animations:
            animation.show(self._time)
        for sprite in list(self._self_animated):
            sprite.update_animation(delta_time, *args, **kwargs)

    def pop(self, index: int = -1) -> arcade.BasicSprite:
        sprite = super().pop(index)
        self._forget(sprite)
        return sprite

    def remove(self, sprite: arcade.BasicSprite) -> None:
        super().remove(sprite)
        self._forget(sprite)

    def clear(self, *, capacity: int | None = None, deep: bool = True) -> None:
        sprites = list(self)
        super().clear(capacity=capacity, deep=deep)
        for sprite in sprites:
            self._forget(sprite)

    def apply(self, change: LayerChange) -> Iterator[None]:
        """Make the change, pausing often so that a large one can take several frames."""
        picture, old_tiles = change.picture, self._tiles
        is_kept = change.sources >= 0
        tiles = yield from _rearranged(old_tiles, change.sources)
        self._animations = []
        self._take_settings(picture)
        yield from self._remove([old_tiles[index] for index in change.removed.tolist()])
        for batch in _batches(change.moved):
            for index, (x, y) in zip(batch, picture.centers[batch].tolist(), strict=True):
                tiles[index].position = (x, y)
            yield
        yield from self._restyle(tiles, change)
        for batch in _batches(np.flatnonzero(~is_kept)):
            for index, sprite in zip(batch, self._add(change, batch), strict=True):
                tiles[index] = sprite
            yield
        in_order = is_kept.all() and (np.diff(change.sources) > 0).all()
        if self.latest and picture.overlaps and not (in_order and self.latest.picture.overlaps):
            ranks = dict(zip(tiles, range(len(tiles)), strict=True))
            yield
            self.sort(key=lambda sprite: ranks.get(sprite, len(ranks)))
        self._tiles, self.latest = tiles, change
        self._start_animations(change)

    def remove_tiles(self) -> Iterator[None]:
        yield from self._remove(self._tiles)

    def _animate_alone(self, sprite: arcade.BasicSprite) -> None:
        if sprite in self:
            self._self_animated[sprite] = None

    def _forget(self, sprite: arcade.BasicSprite) -> None:
        self._self_animated.pop(sprite, None)
        if isinstance(sprite, AnimatedTileSprite):
            sprite.leave_shared_animation()

    def _take_settings(self, picture: PictureLayer) -> None:
        """Only what the designer changed, so a layer that the game hid stays hidden."""
        layer, before = picture.layer, self.layer
        if not before or layer.visible != before.visible:
            self.visible = layer.visible
        self.properties = copy.deepcopy(layer.all_properties) or None

    def _add(self, change: LayerChange, batch: list[int]) -> list[TileSprite]:
        styles = [change.styles[look] for look in change.picture.look_indices[batch].tolist()]
        sprites = [
            (AnimatedTileSprite if style.frames else TileSprite)(style, x, y)
            for style, x, y in zip(styles, *change.picture.centers[batch].T.tolist(), strict=True)
        ]
        append = super().append
        for sprite in sprites:
            append(sprite)
        return sprites

    def _restyle(self, tiles: list[TileSprite], change: LayerChange) -> Iterator[None]:
        picture = change.picture
        is_tinted = self.layer and self.layer.tint != picture.layer.tint
        restyled = np.flatnonzero(change.sources >= 0) if is_tinted else change.restyled
        for batch in _batches(restyled):
            for index, look in zip(batch, picture.look_indices[batch].tolist(), strict=True):
                tiles[index].take_style(change.styles[look])
            yield
        for batch in _batches(change.restyled):
            for index in batch:
                if tiles[index] not in self:  # the game killed the old tile, but this is a new one
                    self.append(tiles[index])
            yield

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
        animations: dict[int, SharedAnimation] = {}
        indices = np.flatnonzero(_animated(change.picture))
        looks = change.picture.look_indices[indices].tolist()
        for index, look in zip(indices.tolist(), looks, strict=True):
            if look not in animations:
                animations[look] = SharedAnimation(change.styles[look], self._animate_alone)
            sprite = self._tiles[index]
            assert isinstance(sprite, AnimatedTileSprite)
            sprite.share_animation(animations[look])
        self._animations = list(animations.values())
        for animation in self._animations:
            animation.show(self._time)


def _rearranged(
    tiles: list[TileSprite], sources: NDArray[np.intp]
) -> Generator[None, None, list[Any]]:
    """The tiles at these indices, and None for -1. Most saves keep long runs, which copy fast."""
    if np.array_equal(sources, np.arange(len(tiles))):
        return tiles
    is_new = sources < 0
    goes_on = (np.diff(sources) == ~is_new[1:]) & (is_new[1:] == is_new[:-1])
    firsts = np.flatnonzero(np.concatenate([[True], ~goes_on])[: len(sources)])
    counts = np.diff(firsts, append=len(sources))
    arranged: list[Any] = []
    for batch in _batches(np.arange(len(firsts))):
        starts, lengths = sources[firsts[batch]].tolist(), counts[batch].tolist()
        for first, count in zip(starts, lengths, strict=True):
            arranged += [None] * count if first < 0 else tiles[first : first + count]
        yield
    return arranged


def _batches(indices: NDArray[np.intp]) -> Iterator[list[int]]:
    for first in range(0, len(indices), _SPRITES_PER_STEP):
        yield indices[first : first + _SPRITES_PER_STEP].tolist()
