"""Doors and crates: sprites whose cells stay closed wherever they go."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..grid.cell_grid import cells_of
from ..grid.cells import window
from ..search.grid import Grid
from .footprints import Footprint, Outline, as_sprites, footprint_of

if TYPE_CHECKING:
    from arcade import BasicSprite

    from .obstacle_sprites import ObstacleSprites

LEEWAY = 0.1  # In cells: how far an obstacle may reach into a cell and leave it open.


class Obstacles:
    """Keeps a grid's covered cells in step with sprites: on each update, and before a query."""

    def __init__(self, grid: Grid) -> None:
        self.footprints: dict[BasicSprite, Footprint] = {}
        self.version = 0  # Goes up when `footprints` changes.
        self._sprites: ObstacleSprites | None = None
        self._cells = cells_of(grid)
        self.move_to(grid)

    def move_to(self, grid: Grid) -> None:
        """Start afresh on another grid."""
        if self._cells.catch_up == self.catch_up:
            self._cells.catch_up = None
        self._grid, self._cells = grid, cells_of(grid)
        self._counts = np.zeros(self._cells.blocked.shape, np.int32)
        self._outlines: dict[BasicSprite, Outline] = {}
        self.footprints.clear()
        self.version += 1
        self.update()

    def add(self, given: Any) -> None:
        from .obstacle_sprites import ObstacleSprites  # Only now, as it imports Arcade.

        if self._sprites is None:
            self._sprites = ObstacleSprites(self._fall_behind)
        self._sprites.add(given)
        self.catch_up()

    def remove(self, given: Any) -> None:
        if self._sprites is None:
            as_sprites(given, "obstacles")
        else:
            self._sprites.remove(given)
            self.catch_up()

    def clear(self) -> None:
        if self._sprites is not None:
            self._sprites.close()
            self._sprites = None
            with self._cells.lock:
                self._cells.catch_up = None
                self._follow(dict.fromkeys(self._outlines))

    def update(self) -> None:
        """Look at every sprite, since Arcade does not report a new hit box."""
        if self._sprites is not None:
            self._sprites.drop_killed()
            self.catch_up(with_all=True)

    def catch_up(self, with_all: bool = False) -> None:
        """Follow the sprites that are known to have changed."""
        sprites = self._sprites
        if sprites is None:
            return
        with self._cells.lock:
            sprites.poll()
            self._cells.catch_up = self.catch_up if sprites.needs_polling else None
            if with_all or sprites.was_cleared:
                sprites.changed, sprites.was_cleared = {}, False
                # A hit box gives the same list until it changes, so comparing these is quick.
                outlines = {each: each.hit_box.get_adjusted_points() for each in sprites}
                if outlines != self._outlines:
                    self._follow(dict.fromkeys(self._outlines) | outlines)
            elif sprites.changed:
                changed, sprites.changed = sprites.changed, {}
                present = filter(sprites.__contains__, changed)
                outlines = {each: each.hit_box.get_adjusted_points() for each in present}
                self._follow(dict.fromkeys(changed) | outlines)

    def _fall_behind(self) -> None:
        self._cells.catch_up = self.catch_up

    def _follow(self, outlines: Mapping[BasicSprite, Outline | None]) -> None:
        """None is for a sprite that is no obstacle now."""
        touched = []
        for sprite, outline in outlines.items():
            if outline is self._outlines.get(sprite):
                continue
            if outline is None:
                del self._outlines[sprite]
            else:
                self._outlines[sprite] = outline
            touched += self._place(sprite, footprint_of(outline or (), self._grid, LEEWAY))
        self.version += bool(touched)
        # Only now, so that a cell that one obstacle hands to another never opens.
        cells = self._cells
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
