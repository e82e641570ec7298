"""A level's tiles, which follow reloads and keep the game's own edits."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

import numpy as np

from ..checks import Point
from ..grid.links import Course
from ..tiled.marks.contents import Contents
from ..tiled.marks.links import LevelLink
from ..tiled.marks.saves import DrawnLinks, apply_differences, carry_edits
from .layout import Layout
from .painting import TileMarks, paint_tiles
from .tiles import Tile, Tiles


class TiledLevel(Protocol):
    """What a board needs of a `pathing.Level`."""

    path: Path
    contents: Contents


class LevelFollower:
    def __init__(self, level: TiledLevel) -> None:
        if not isinstance(getattr(level, "contents", None), Contents):
            raise ValueError(f"level must be what pathing.load_level returns, not {level!r}")
        self._level, self._contents = level, level.contents
        self._marks = level.contents.painting(paint_tiles)
        self.tiles = _new_tiles(self._marks)
        self.links = DrawnLinks(level.path.name)
        self.links.update(self.tiles.cells.links, self._marks.links, self._course)

    def is_behind(self) -> bool:
        return self._contents is not self._level.contents

    def update(self) -> None:
        """This cannot fail: the level has painted the save already, or refused it."""
        contents = self._level.contents
        old, new = self._marks, contents.painting(paint_tiles)
        if old.layout == new.layout:
            apply_differences(self.tiles.grid, old, new)
            self.tiles.flip_borders(old.borders, new.borders)
        else:
            self._replace_tiles(old, new)
        self._marks, self._contents = new, contents
        self.links.update(self.tiles.cells.links, new.links, self._course)

    def _replace_tiles(self, old: TileMarks, new: TileMarks) -> None:
        """Edits stay where they were in the world, as sprites do."""
        before, self.tiles = self.tiles, _new_tiles(new)
        rows, columns = np.indices(new.blocked.shape).reshape(2, -1)
        u, v = old.layout.snap(*old.layout.from_world(*new.layout.center_of((columns, rows))))
        old_columns, old_rows = old.layout.tile_of(u.astype(np.intp), v.astype(np.intp))
        kept = old.layout.holds(old_columns, old_rows)
        there, here = (old_rows[kept], old_columns[kept]), (rows[kept], columns[kept])
        carry_edits((before.grid, self.tiles.grid), old, new, there, here)
        for ends, closed in before.edited_borders(old.borders):
            if moved := _moved(ends, old.layout, new.layout):
                self.tiles.set_border(*moved, closed)
        for link in set(self.tiles.cells.links) - self.links.all():
            if moved := _moved((link.start, link.end), old.layout, new.layout):
                self.tiles.cells.links.move(link, Course(*moved, link.cost, link.bidirectional))
            else:
                link.remove()

    def _course(self, link: LevelLink) -> Course:
        layout = self._marks.layout
        start, end = layout.tile_at(link.start), layout.tile_at(link.end)
        assert start and end  # The painting was checked.
        return Course(start, end, link.cost / layout.step_length, link.bidirectional)


def _new_tiles(marks: TileMarks) -> Tiles:
    tiles = Tiles(marks.layout, marks.blocked, marks.costs, marks.terrain)
    tiles.flip_borders({}, marks.borders)
    return tiles


def _moved(ends: tuple[Point, Point], old: Layout, new: Layout) -> tuple[Tile, Tile] | None:
    """The tiles that are now where two were, if both are still on the board."""
    first, second = (new.tile_at(old.center_of(end)) for end in ends)
    return (first, second) if first and second else None
