"""One reading of a map, and everything worked out from it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...errors import LevelError
from ..model import ObjectLayer, TiledMap
from ..objects import describe_object
from ..values import Point
from .ground import Ground, build_ground
from .links import LevelLink, find_links
from .patches import Patch, Survey
from .refusals import ambiguous, check_for_filler, unmarked
from .tags import Rules


class Painting(Protocol):
    """A map's marks on cells of some shape. Arrays are [row, column], row 0 at the bottom."""

    blocked: NDArray[np.bool_]
    costs: NDArray[np.float64] | None
    terrain: dict[str, NDArray[np.bool_]]
    links: list[LevelLink]

    def cell_at(self, point: Point) -> tuple[int, int] | None: ...


Result = TypeVar("Result", bound=Painting)
Painter = Callable[[TiledMap, list[Patch]], Result]


class Contents:
    def __init__(self, tiled_map: TiledMap, rules: Rules) -> None:
        self.map = tiled_map
        self.survey = Survey(tiled_map, rules)
        described = {
            item: describe_object(item, layer, tiled_map.projection)
            for layer in tiled_map.layers
            if isinstance(layer, ObjectLayer)
            for item in layer.objects
        }
        self.objects = list(described.values())
        self.free_objects = [
            description
            for item, description in described.items()
            if item not in self.survey.ground_objects and not item.text
        ]
        """Spawn points, pickups and the like: objects that are not part of the ground."""
        self.grounds: dict[float | None, Ground] = {}
        self.paintings: dict[Painter[Any], Any] = {}
        self._links = find_links(described, tiled_map.projection.scaling)
        self._rules = rules

    def ground(self, cell_size: float | None) -> Ground:
        if not (cell_size is None or (isinstance(cell_size, Real) and 0 < cell_size < math.inf)):
            raise LevelError(f"cell_size must be a positive number, not {cell_size!r}.")
        if cell_size not in self.grounds:
            self.grounds[cell_size] = self._checked(
                partial(build_ground, cell_size=cell_size),
                lambda ground: partial(build_ground, cell_size=ground.cell_size),
            )
        return self.grounds[cell_size]

    def painting(self, paint: Painter[Result]) -> Result:
        """As `ground`, for cells that are not a grid's. Callers share it."""
        if paint not in self.paintings:
            self.paintings[paint] = self._checked(paint, lambda _: paint)
        return self.paintings[paint]

    def paint_like(self, other: Contents) -> None:
        """Make all that was asked of an earlier reading, so that any fault shows now."""
        for cell_size in list(other.grounds):
            self.ground(cell_size)
        for paint in list(other.paintings):
            self.painting(paint)

    def _checked(
        self, paint: Painter[Result], alike: Callable[[Result], Painter[Result]]
    ) -> Result:
        """Faults in the marks are found here, since a game may want only the map's sprites.

        `alike` gives a painter that uses the same cells as a painting does.
        """
        survey = self.survey
        if self._rules.by_convention and not (survey.is_marked or self._links):
            raise unmarked(self.map)
        painting = paint(self.map, survey.patches)
        if survey.doubtful_layers:
            sure = Survey(self.map, self._rules, back_walls=False).patches
            if (alike(painting)(self.map, sure).blocked != painting.blocked).any():
                raise ambiguous(self.map, survey.doubtful_layers)
        for layer in survey.solid_layers:
            check_for_filler(layer)
        for link, place in self._links.items():
            _check_ends(link, place, painting)
        painting.links = list(self._links)
        return painting


def _check_ends(link: LevelLink, place: str, painting: Painting) -> None:
    for verb, (x, y) in (("starts", link.start), ("ends", link.end)):
        cell = painting.cell_at((x, y))
        if cell is None or painting.blocked[cell[1], cell[0]]:
            where = "off the map" if cell is None else "in a wall"
            raise LevelError(
                f"{place}: this link {verb} {where}, at ({x:g}, {y:g}). Move it to open ground."
            )
