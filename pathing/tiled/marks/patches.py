"""From tags to patches: the areas of the world that block, cost more or are named terrain."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model import FlippedTile, Layer, MapObject, ObjectLayer, Taggable, Tile, TiledMap, TileLayer
from ..raster import Outline
from ..shapes import Placement, collision_outline, object_outline, place_in_cell, place_object
from .links import is_link
from .tags import BLOCKING_PROPERTIES, Rules, Tags, find_property, name_blocks, with_defaults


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


class Survey:
    """The patches of a map from the bottom layer up, and how many things each rule tagged."""

    def __init__(self, tiled_map: TiledMap, rules: Rules) -> None:
        self.patches: list[Patch] = []
        self.findings: Counter[Finding] = Counter()
        self.ground_objects: set[MapObject] = set()  # those that made a patch
        self._projection = tiled_map.projection
        self._rules = rules
        self._class_defaults = tiled_map.class_defaults
        rules.check_names(tiled_map)
        for layer in tiled_map.layers:
            if isinstance(layer, TileLayer):
                self._add_tile_layer(layer, self._layer_tags(layer, "tile"))
            elif isinstance(layer, ObjectLayer):
                self._add_object_layer(layer, self._layer_tags(layer, "object"))

    def _tags_of(self, item: Taggable, kind: str) -> Tags:
        use = "layer" if kind == "group" else kind
        defaults = self._class_defaults.get((use, item.class_name), {})
        return self._rules.tags_of(with_defaults(item, defaults), kind)

    def _layer_tags(self, layer: Layer, unit: str) -> Tags:
        tags = self._tags_of(layer, "layer")
        for group in layer.groups:
            tags = tags.over(self._tags_of(group, "group"))
        self._note(layer, unit, tags, 0)  # a tagged layer counts even while it is empty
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

    def _add_tile_layer(self, layer: TileLayer, layer_tags: Tags) -> None:
        counts = np.bincount(layer.cells.ravel() + 1)[1:].tolist()
        kinds: dict[tuple[Effect, tuple[Outline, ...]], list[int]] = {}
        for index, flipped in enumerate(layer.palette):
            tags, shapes = self._tile_tags(flipped.tile, Tags(), layer_tags)
            self._note(layer, "tile", tags, counts[index])
            for footprint in self._cell_footprints(flipped, tags, shapes):
                kinds.setdefault(footprint, []).append(index)
        # Where footprints in one layer overlap, plain walls come last and so win.
        for effect, outlines in sorted(
            kinds, key=lambda kind: (kind[0].blocks, not kind[0].terrain)
        ):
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
        from_above = self._projection.orientation == "orthogonal"
        whole = (
            placement.outline() if from_above else Outline(self._projection.cell_outline(), True)
        )
        return _footprints(tags, whole, _placed(shapes, placement))

    def _tile_tags(self, tile: Tile, own: Tags, outer: Tags) -> tuple[Tags, list[Outline]]:
        """The tags of a tile under an object's `own`, and its collision shapes."""
        tags = own.over(self._tags_of(tile, "tile"))
        outlines = {shape: collision_outline(shape, tile) for shape in tile.shapes}
        drawn = [shape for shape in tile.shapes if len(outlines[shape].points) > 1]
        shapes = [
            outlines[shape]
            for shape in drawn
            if self._rules.blocks(shape, "object")[0] is not False
        ]
        undecided = tags.blocks is None and outer.blocks is not False
        if drawn and undecided and self._rules.by_convention:
            tags = tags._replace(blocks=bool(shapes), blocks_rule="tile collision shapes")
        return tags.over(outer), shapes

    def _add_object_layer(self, layer: ObjectLayer, layer_tags: Tags) -> None:
        # A property on the layer is a plain order; only its name leaves room for markers.
        has_markers = (
            self._rules.by_convention
            and layer_tags.blocks
            and not any(find_property(layer.properties, key) for key in BLOCKING_PROPERTIES)
            and any(name_blocks(item.name) for item in layer.objects)
        )
        for item in layer.objects:
            whole = object_outline(item, layer, self._projection)
            if len(whole.points) < 2 or item.text or is_link(item):
                continue
            tags = self._tags_of(item, "object")
            shapes: list[Outline] = []
            if item.tile:
                tags, shapes = self._tile_tags(item.tile.tile, tags, layer_tags)
                shapes = _placed(shapes, place_object(item, item.tile, layer, self._projection))
            elif has_markers and self._looks_like_marker(item):
                tags = tags.over(Tags(False, blocks_rule="being a small marker among named walls"))
            tags = tags.over(layer_tags)
            self._note(layer, "object", tags, 1)
            for effect, outlines in _footprints(tags, whole, shapes):
                self._add_outlines(effect, outlines, layer.place)
                self.ground_objects.add(item)

    def _looks_like_marker(self, item: MapObject) -> bool:
        """Games that name their rectangles "wall" keep spawn points on the same layer."""
        width, height = item.size
        small = (
            0 < width < self._projection.tile_width and 0 < height < self._projection.tile_height
        )
        plain = item.shape == "rectangle" and not item.rotation
        return small and plain and bool(item.name) and not name_blocks(item.name)

    def _add_outlines(self, effect: Effect, outlines: tuple[Outline, ...], place: str) -> None:
        last = self.patches[-1] if self.patches else None
        if last and last.anchors is None and (last.effect, last.place) == (effect, place):
            last.outlines += outlines
        else:
            self.patches.append(Patch(effect, list(outlines), place))


def _has_effect(tags: Tags) -> bool:
    return bool(tags.blocks or tags.cost or tags.terrain)


def _placed(shapes: list[Outline], placement: Placement) -> list[Outline]:
    return [placement.apply(shape) for shape in shapes]


def _footprints(tags: Tags, whole: Outline, shapes: list[Outline]) -> Footprints:
    """Cost and terrain cover the whole tile or object; with shapes, only those block."""
    effect = Effect(bool(tags.blocks), tags.cost, tags.terrain)
    if not (tags.blocks and shapes):
        return [(effect, (whole,))] if _has_effect(tags) else []
    return [*_footprints(tags._replace(blocks=False), whole, []), (effect, tuple(shapes))]
