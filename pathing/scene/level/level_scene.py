"""A level's `arcade.Scene`: one sprite list a layer, among whatever lists the game adds."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from typing import NamedTuple

import arcade

from ...collector import SPRITE_BYTES, collector_held, make_room
from ...tiled.drawing.picture import picture_of
from ...tiled.model import TiledMap
from .layer_sprites import LayerChange, LayerSprites
from .tile_styles import Textures

_LayerKey = tuple[str, int]  # its name, and how many earlier layers have that name
_MANY_OBJECTS = 250_000  # about 30,000 sprites


class SceneChange(NamedTuple):
    layers: dict[_LayerKey, LayerChange]
    textures: Textures


class LevelScene:
    def __init__(self, tiled_map: TiledMap) -> None:
        self.scene = arcade.Scene()
        self._lists: dict[_LayerKey, LayerSprites] = {}
        self._names: dict[_LayerKey, str] = {}
        self._textures = Textures()
        with collector_held():
            change = self.prepare(tiled_map)
            make_room(SPRITE_BYTES * sum(len(each.sources) for each in change.layers.values()))
            for _ in self.apply(change):
                pass
            if gc.isenabled() and gc.get_count()[0] > _MANY_OBJECTS:
                gc.collect()  # A long pass is due: better now than in the middle of play.

    def prepare(self, tiled_map: TiledMap) -> SceneChange:
        """Do all that can fail. It changes nothing and needs no OpenGL, so any thread may."""
        change = SceneChange({}, Textures())
        for picture in picture_of(tiled_map):
            name = picture.layer.name
            key = (name, sum(earlier == name for earlier, _ in change.layers))
            styles = [
                change.textures.style_of(look, picture.layer.tint, self._textures)
                for look in picture.looks
            ]
            old = self._lists[key].latest if key in self._lists else None
            change.layers[key] = LayerChange.between(old, picture, styles)
        return change

    def apply(self, change: SceneChange) -> Iterator[None]:
        """Bring the scene up to date, in small steps."""
        for key in [key for key in self._lists if key not in change.layers]:
            yield from self._lists[key].remove_tiles()
            sprites, _ = self._lists.pop(key), self._names.pop(key)
            if sprites in self.scene and not len(sprites):
                self.scene.remove_sprite_list_by_object(sprites)
        self._arrange(change)
        for key, layer_change in change.layers.items():
            yield from self._lists[key].apply(layer_change)
        self._textures = change.textures

    def update_animation(self, delta_time: float) -> None:
        for sprites in self._lists.values():
            sprites.update_animation(delta_time)

    def _arrange(self, change: SceneChange) -> None:
        """Add new layers and follow a change of order. The rest stay as the game left them."""
        old_ranks = {key: rank for rank, key in enumerate(self._lists)}
        shown = [self._names[key] for key in self._lists if self._is_in_scene(key)]
        below, highest_rank = None, -1
        for key, layer_change in change.layers.items():
            if key not in old_ranks:
                self._lists[key] = LayerSprites(len(layer_change.sources))
                self._names[key] = self._free_name(key, change)
                self._insert(key, below, shown[0] if shown else None)
            elif not self._is_in_scene(key):
                continue
            elif old_ranks[key] < highest_rank:
                self.scene.remove_sprite_list_by_object(self._lists[key])
                self._insert(key, below, None)
            highest_rank = max(highest_rank, old_ranks.get(key, -1))
            below = self._names[key]
        self._lists = {key: self._lists[key] for key in change.layers}

    def _is_in_scene(self, key: _LayerKey) -> bool:
        """The game may have removed the list, or put one of its own under that name."""
        name = self._names[key]
        return name in self.scene and self.scene[name] is self._lists[key]

    def _insert(self, key: _LayerKey, below: str | None, above: str | None) -> None:
        name, sprites = self._names[key], self._lists[key]
        if below is not None:
            self.scene.add_sprite_list_after(name, below, sprite_list=sprites)
        elif above is not None:
            self.scene.add_sprite_list_before(name, above, sprite_list=sprites)
        else:
            self.scene.add_sprite_list(name, sprite_list=sprites)

    def _free_name(self, key: _LayerKey, change: SceneChange) -> str:
        """The layer's name, or "Walls (2)" and so on if a layer or the game has taken it."""
        name, number = key[0], 1
        while name in self.scene or (number > 1 and (name, 0) in change.layers):
            number += 1
            name = f"{key[0]} ({number})"
        return name
