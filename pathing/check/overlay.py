"""An inspection drawn over its map, with a key."""

from __future__ import annotations

import math
from itertools import cycle

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..tiled.marks.links import LevelLink
from .inspection import Inspection
from .sheet import RGB, Sheet

BLOCKED, SEALED = (235, 45, 45), (200, 70, 255)
COSTLY, CHEAP = (255, 165, 0), (90, 230, 90)
LINK, SWITCHED_OFF = (0, 255, 255), (160, 160, 160)
OBJECT, MISPLACED = (255, 255, 255), (255, 255, 0)
_TERRAINS = ((40, 110, 255), (0, 175, 145), (255, 120, 190), (150, 110, 50), (170, 190, 255))


def draw_inspection(inspection: Inspection) -> Image.Image:
    return _Overlay(inspection).image()


class _Overlay(Sheet):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection.level)
        self._inspection = inspection

    def image(self) -> Image.Image:
        inspection, ground = self._inspection, self._inspection.ground
        if ground.costs is not None:
            self._shade(ground.costs > 1, COSTLY, "costly ground")
            self._shade(ground.costs < 1, CHEAP, "cheap ground")
        self._shade(ground.blocked, BLOCKED, "blocked")
        for (name, mask), color in zip(ground.terrain.items(), cycle(_TERRAINS)):
            self._shade(mask, color, f"terrain {name[:12]!r}")
        self._shade(inspection.sealed_cells, SEALED, "sealed off")
        for link in ground.links:
            self._link(link)
        for item in inspection.level.contents.free_objects:
            self.dot(item.position, 3, OBJECT, "object")
        for item in inspection.in_walls:
            self.dot(item.position, 7, MISPLACED, "object in a wall")
        return self.with_key()

    def _shade(self, cells: NDArray[np.bool_], color: RGB, label: str) -> None:
        """A tint with a solid edge, which reads over any art."""
        if not cells.any():
            return
        ground, (width, height) = self._inspection.ground, self._canvas.size
        step, origin_y = ground.cell_size * self._scale, self._pixel(ground.origin)[1]
        columns = ((np.arange(width) + 0.5) / step).astype(int)
        rows = ((origin_y - np.arange(height) - 0.5) / step).astype(int)
        area = cells.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
        around = np.pad(area, 1)
        inner = around[2:, 1:-1] & around[:-2, 1:-1] & around[1:-1, 2:] & around[1:-1, :-2]
        opacity = area * np.where(inner, np.uint8(105), np.uint8(255))
        self._canvas.paste(color, mask=Image.fromarray(opacity))
        self._key[label] = color

    def _link(self, link: LevelLink) -> None:
        color, label = (LINK, "link") if link.enabled else (SWITCHED_OFF, "link, switched off")
        start, end = self._pixel(link.start), self._pixel(link.end)
        self._draw.line([start, end], color, 3)
        for tail, (x, y) in [(start, end), (end, start)][: 1 + link.bidirectional]:
            back = math.atan2(tail[1] - y, tail[0] - x)
            wings = (back - 0.45, back + 0.45)
            corners = [(x + 16 * math.cos(wing), y + 16 * math.sin(wing)) for wing in wings]
            self._draw.polygon([(x, y), *corners], color)
        self._key[label] = color
