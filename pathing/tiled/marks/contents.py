"""One reading of a map, and everything worked out from it."""

from __future__ import annotations

import math
from numbers import Real

from ...errors import LevelError
from ..model import ObjectLayer, TiledMap
from ..objects import describe_object
from .ground import Ground, build_ground
from .links import LevelLink, find_links
from .patches import Survey
from .refusals import ambiguous, check_for_filler, unmarked
from .tags import Rules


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
        self._links = find_links(described, tiled_map.projection.scaling)
        self._rules = rules

    def ground(self, cell_size: float | None) -> Ground:
        if not (cell_size is None or (isinstance(cell_size, Real) and 0 < cell_size < math.inf)):
            raise LevelError(f"cell_size must be a positive number, not {cell_size!r}.")
        if cell_size not in self.grounds:
            self.grounds[cell_size] = self._build_ground(cell_size)
        return self.grounds[cell_size]

    def _build_ground(self, cell_size: float | None) -> Ground:
        """Faults in the marks are found here, since a game may want only the map's sprites."""
        survey = self.survey
        if self._rules.by_convention and not (survey.is_marked or self._links):
            raise unmarked(self.map)
        ground = build_ground(self.map, survey.patches, cell_size)
        if survey.doubtful_layers:
            sure = Survey(self.map, self._rules, back_walls=False).patches
            if (build_ground(self.map, sure, ground.cell_size).blocked != ground.blocked).any():
                raise ambiguous(self.map, survey.doubtful_layers)
        for layer in survey.solid_layers:
            check_for_filler(layer)
        for link, place in self._links.items():
            _check_ends(link, place, ground)
        ground.links = list(self._links)
        return ground


def _check_ends(link: LevelLink, place: str, ground: Ground) -> None:
    for verb, (x, y) in (("starts", link.start), ("ends", link.end)):
        cell = ground.cell_at((x, y))
        if cell is None or ground.blocked[cell[1], cell[0]]:
            where = "off the map" if cell is None else "in a wall"
            raise LevelError(
                f"{place}: this link {verb} {where}, at ({x:g}, {y:g}). Move it to open ground."
            )
