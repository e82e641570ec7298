"""Doors and crates: sprites whose cells stay closed wherever they go."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import numpy as np

from ..grid.cell_grid import cells_of
from ..grid.cells import window
from ..search.grid import Grid
from .footprints import Footprint, Outline, as_sprites, footprint_of

if TYPE_CHECKING:
    from arcade import BasicSprite

LEEWAY = 0.1  # In cells: how far an obstacle may reach into a cell and leave it open.


class ObstacleSource:
    """What one call of `add_obstacles` was given. `sprites` are those that count now."""

    def __init__(self, given: Any, sprites: list[BasicSprite]) -> None:
        import arcade

        self.given = given
        self._seen: list[BasicSprite] = []
        # `kill()` takes a sprite out of sprite lists only, so others get one behind the scenes.
        self.sprites = (
            given if isinstance(given, arcade.SpriteList) else arcade.SpriteList(lazy=True)
        )
        if self.sprites is not given:
            self._mirror(sprites)

    def update(self) -> None:
        is_plain_list = self.sprites is not self.given and isinstance(self.given, Collection)
        if is_plain_list and list(self.given) != self._seen:
            self._mirror(as_sprites(self.given, "obstacles"))

    def is_spent(self) -> bool:
        return not isinstance(self.given, Collection) and not len(self.sprites)

    def close(self) -> None:
        self._mirror([])

    def _mirror(self, sprites: list[BasicSprite]) -> None:
        before = set(self._seen)
        for sprite in before.difference(sprites):
            if sprite in self.sprites:
                self.sprites.remove(sprite)
        self.sprites.extend([sprite for sprite in dict.fromkeys(sprites) if sprite not in before])
        self._seen = sprites


class Obstacles:
    """Keeps a grid's covered cells in step with sprites."""

    def __init__(self, grid: Grid) -> None:
        self.footprints: dict[BasicSprite, Footprint] = {}
        self.version = 0  # Goes up when `footprints` changes.
        self._sources: list[ObstacleSource] = []
        self._excused: WeakSet[BasicSprite] = WeakSet()  # Removed, but in a list that is followed.
        self.move_to(grid)

    def move_to(self, grid: Grid) -> None:
        """Start afresh on another grid. The next update covers it."""
        self._grid = grid
        self._counts = np.zeros(cells_of(grid).blocked.shape, np.int32)
        self._outlines: dict[BasicSprite, Outline] = {}
        self.footprints.clear()
        self.version += 1

    def add(self, given: Any) -> None:
        sprites = as_sprites(given, "obstacles")
        self._excused.difference_update(sprites)
        if not any(source.given is given and not source.is_spent() for source in self._sources):
            self._sources.append(ObstacleSource(given, sprites))

    def remove(self, given: Any) -> None:
        self._excused.update(as_sprites(given, "obstacles"))
        self._drop([source for source in self._sources if source.given is given])

    def clear(self) -> None:
        self._drop(self._sources.copy())

    def _drop(self, sources: Iterable[ObstacleSource]) -> None:
        for source in sources:
            self._sources.remove(source)
            source.close()

    def update(self) -> None:
        if not self._sources and not self._outlines:
            return
        for source in self._sources:
            source.update()
        self._drop([source for source in self._sources if source.is_spent()])
        # A hit box gives the same list until it changes, so comparing these is one quick pass.
        outlines = {
            sprite: sprite.hit_box.get_adjusted_points()
            for source in self._sources
            for sprite in source.sprites
        }
        for sprite in self._excused:
            outlines.pop(sprite, None)
        if outlines != self._outlines:
            self._follow(outlines)

    def _follow(self, outlines: dict[BasicSprite, Outline]) -> None:
        touched = []
        for sprite in self._outlines | outlines:
            outline = outlines.get(sprite, ())
            if outline is not self._outlines.get(sprite):
                touched += self._place(sprite, footprint_of(outline, self._grid, LEEWAY))
        self._outlines = outlines
        self.version += bool(touched)
        # Only now, so that a cell that one obstacle hands to another never opens.
        cells = cells_of(self._grid)
        for footprint in touched:
            cells.write(cells.covered, footprint.box, self._counts[window(footprint.box)] > 0)

    def _place(self, sprite: BasicSprite, new: Footprint | None) -> list[Footprint]:
        """Gives the footprints that came and went."""
        old = self.footprints.get(sprite)
        if old == new:
            return []
        if old:
            self._counts[window(old.box)] -= self.footprints.pop(sprite).mask()
        if new:
            self._counts[window(new.box)] += new.mask()
            self.footprints[sprite] = new
        return [footprint for footprint in (old, new) if footprint]
