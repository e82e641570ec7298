"""From tags to patches: the areas of the world that block, cost more or are named terrain."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model import (
    FlippedTile,
    ImageLayer,
    Layer,
    MapObject,
    ObjectLayer,
    Tile,
    TiledMap,
    TileLayer,
)
from ..raster import Outline
from ..shapes import (
    Placement,
    collision_outline,
    object_outline,
    place_in_cell,
    place_object,
    shape_corners,
)
from .links import is_link
from .names import check_names
from .tags import BLOCKING_PROPERTIES, CLASS_MEANINGS, Basis, Rules, Tags, Verdict, marks_of
from .words import Meaning, meaning_of, names_a_wall


class Effect(NamedTuple):
    blocks: bool
    cost: float | None
    terrain: str | None


@dataclass
class Patch:
    """Outlines with one effect: in the world, or repeated from each of the anchors."""

    effect: Effect
    outlines: list[Outline]
    place: str
    anchors: NDArray[np.float64] | None = None


class Finding(NamedTuple):
    """One line of what was tagged."""

    layer: str
    unit: str  # "tile" or "object"
    effect: str
    rule: str


Footprints = list[tuple[Effect, tuple[Outline, ...]]]


_MARKER = Tags(Verdict(False, "being a small marker among named walls"))


class Survey:
    """The patches of a map from the bottom layer up, and how many things each rule tagged.

    With `back_walls=False`, a name such as "walls_back" marks no layer.
    """

    def __init__(self, tiled_map: TiledMap, rules: Rules, back_walls: bool = True) -> None:
        self.patches: list[Patch] = []
        self.findings: Counter[Finding] = Counter()
        self.ground_objects: set[MapObject] = set()  # those that made a patch
        self.blocking_layers: set[Layer] = set()
        self.solid_layers: list[TileLayer] = []  # those that block every tile of the map
        self.is_marked = False  # whether anything on the map has a mark
        self._map, self._projection, self._rules = tiled_map, tiled_map.projection, rules
        check_names(rules.arguments, tiled_map)
        self._meanings = CLASS_MEANINGS | {Meaning.BACKDROP: False}
        self.doubtful_layers = self._read_layer_names()
        """Those whose names may mean a backdrop, beside others that surely mean walls."""
        if not back_walls:
            del self._meanings[Meaning.BACK_WALL]
        for layer in tiled_map.layers:
            if isinstance(layer, TileLayer):
                self._add_tile_layer(layer, self._layer_tags(layer, "tile"))
            elif isinstance(layer, ObjectLayer):
                self._add_object_layer(layer, self._layer_tags(layer, "object"))

    def _read_layer_names(self) -> list[Layer]:
        """What a layer's name means can depend on the other layers'. Gives those in doubt."""
        named = [
            (layer, meaning_of(name))
            for layer in self._map.layers
            if not isinstance(layer, ImageLayer) and not self._is_ignored(layer)
            for name in (layer.name, layer.class_name)
        ]
        if not any(meaning.blocks for _, meaning in named):
            self._meanings[Meaning.PLATFORMS] = True
        if not any(meaning is Meaning.WALL for _, meaning in named):
            return []
        sure = self._meanings | {Meaning.BACK_WALL: False}
        return [
            layer
            for layer, meaning in named
            if meaning is Meaning.BACK_WALL
            and self._rules.tags_of(layer, "layer", sure) != self._rules.tags_of(layer, "layer")
        ]

    def _is_ignored(self, layer: Layer) -> bool:
        return any(
            self._rules.tags_of(each, "layer").ignore_rule for each in (layer, *layer.groups)
        )

    def _layer_tags(self, layer: Layer, unit: str) -> Tags:
        tags = self._rules.tags_of(layer, "layer", self._meanings)
        for group in layer.groups:
            tags = tags.over(self._rules.tags_of(group, "group", self._meanings))
        self._note(layer, unit, tags, 0)  # so that `pathing check` shows it while it is empty
        return tags

    def _note(self, layer: Layer, unit: str, tags: Tags, count: int) -> None:
        effects = []
        if tags.blocks is not None:
            effects.append(("blocked" if tags.blocks else "open", tags.blocks_rule))
        if tags.cost is not None:
            effects.append((f"cost {tags.cost:g}", tags.cost_rule))
        if tags.terrain is not None:
            effects.append((f"terrain {tags.terrain!r}", tags.terrain_rule))
        for effect, rule in effects:
            self.findings[Finding(layer.full_name, unit, effect, rule)] += count
        is_only_backdrop = len(effects) == 1 and tags.verdict.basis is Basis.BACKDROP
        if count and effects and not is_only_backdrop:
            self.is_marked = True
        if count and tags.blocks:
            self.blocking_layers.add(layer)

    def _add_tile_layer(self, layer: TileLayer, layer_tags: Tags) -> None:
        counts = np.bincount(layer.cells.ravel() + 1)[1:].tolist()
        kinds: dict[tuple[Effect, tuple[Outline, ...]], list[int]] = {}
        is_solid = layer.extent == self._map.extent
        for index, flipped in enumerate(layer.palette):
            tags, shapes = self._tile_tags(flipped.tile, Tags(), layer_tags)
            self._note(layer, "tile", tags, counts[index])
            is_solid = is_solid and bool(tags.blocks) and not shapes
            for footprint in self._cell_footprints(flipped, tags, shapes):
                kinds.setdefault(footprint, []).append(index)
        if is_solid and layer.is_full:
            self.solid_layers.append(layer)
        # Where footprints in one layer overlap, plain walls come last and so win.
        in_order = sorted(kinds, key=lambda kind: (kind[0].blocks, not kind[0].terrain))
        for effect, outlines in in_order:
            chosen = np.zeros(len(layer.palette) + 1, bool)  # the last is for empty cells
            chosen[kinds[effect, outlines]] = True
            rows, columns = np.nonzero(chosen[layer.cells])
            column, row = layer.extent[:2]
            anchors = self._projection.anchors(columns + column, rows + row, layer.offset)
            self.patches.append(Patch(effect, list(outlines), layer.place, anchors))

    def _cell_footprints(
        self, flipped: FlippedTile, tags: Tags, shapes: list[Outline]
    ) -> Footprints:
        if not _has_effect(tags):
            return []
        placement = place_in_cell(flipped, self._projection)
        # Seen at an angle, a tile's picture rises above the ground that it stands on.
        if self._projection.orientation == "orthogonal":
            whole = placement.outline()
        else:
            whole = Outline(self._projection.cell_outline(), True)
        return _footprints(tags, whole, _placed(shapes, placement))

    def _tile_tags(self, tile: Tile, own: Tags, outer: Tags) -> tuple[Tags, list[Outline]]:
        """The tags of a tile under an object's `own`, and its collision shapes."""
        tags = own.over(self._rules.tags_of(tile, "tile"))
        outlines = {shape: collision_outline(shape, tile) for shape in tile.shapes}
        drawn = [shape for shape in tile.shapes if len(outlines[shape].points) > 1]
        shapes = [
            outlines[shape]
            for shape in drawn
            if self._rules.tags_of(shape, "object").verdict.blocks is not False
        ]
        undecided = tags.blocks is None and outer.blocks is not False
        if drawn and undecided and self._rules.by_convention:
            tags = tags._replace(verdict=Verdict(bool(shapes), "tile collision shapes"))
        return tags.over(outer), shapes

    def _add_object_layer(self, layer: ObjectLayer, layer_tags: Tags) -> None:
        # A layer has markers only if it blocks by its name. With a property, all of it blocks.
        has_markers = (
            self._rules.by_convention
            and layer_tags.blocks
            and not any(map(marks_of(layer).get, BLOCKING_PROPERTIES))
            and any(meaning_of(item.name).blocks for item in layer.objects)
        )
        for item in layer.objects:
            if _is_point(item) or item.text or is_link(item):
                continue
            tags = self._rules.tags_of(item, "object")
            shapes: list[Outline] = []
            if item.tile:
                tags, shapes = self._tile_tags(item.tile.tile, tags, layer_tags)
            elif has_markers and self._looks_like_marker(item):
                tags = tags.over(_MARKER)
            tags = tags.over(layer_tags)
            # An object's name is the weakest mark of all.
            if tags.blocks is None and self._rules.by_convention and names_a_wall(item.name):
                tags = tags._replace(verdict=Verdict(True, "being named as walls"))
            self._note(layer, "object", tags, 1)
            if _has_effect(tags):
                self._add_object(item, layer, tags, shapes)

    def _add_object(self, item: MapObject, layer: Layer, tags: Tags, shapes: list[Outline]) -> None:
        if item.tile and shapes:
            shapes = _placed(shapes, place_object(item, item.tile, layer, self._projection))
        whole = object_outline(item, layer, self._projection)
        for effect, outlines in _footprints(tags, whole, shapes):
            self._add_outlines(effect, outlines, layer.place)
        self.ground_objects.add(item)

    def _looks_like_marker(self, item: MapObject) -> bool:
        """Games that name their rectangles "wall" keep spawn points on the same layer."""
        (width, height), projection = item.size, self._projection
        small = 0 < width < projection.tile_width and 0 < height < projection.tile_height
        plain = item.shape == "rectangle" and not item.rotation
        return small and plain and bool(item.name) and not meaning_of(item.name).blocks

    def _add_outlines(self, effect: Effect, outlines: tuple[Outline, ...], place: str) -> None:
        last = self.patches[-1] if self.patches else None
        if last and last.anchors is None and (last.effect, last.place) == (effect, place):
            last.outlines += outlines
        else:
            self.patches.append(Patch(effect, list(outlines), place))


def _is_point(item: MapObject) -> bool:
    return not item.tile and len(item.points or shape_corners(item.shape, item.size)) < 2


def _has_effect(tags: Tags) -> bool:
    return bool(tags.blocks or tags.cost or tags.terrain)


def _placed(shapes: list[Outline], placement: Placement) -> list[Outline]:
    return [placement.apply(shape) for shape in shapes]


def _footprints(tags: Tags, whole: Outline, shapes: list[Outline]) -> Footprints:
    """Cost and terrain cover the whole tile or object; with shapes, only those block."""
    effect = Effect(bool(tags.blocks), tags.cost, tags.terrain)
    if not (tags.blocks and shapes):
        return [(effect, (whole,))] if _has_effect(tags) else []
    return [*_footprints(tags._replace(verdict=Verdict()), whole, []), (effect, tuple(shapes))]
