"""An inspection as text."""

from __future__ import annotations

from collections.abc import Iterator

from ..tiled.marks.ground import Ground
from ..tiled.marks.links import LevelLink
from ..tiled.model import ObjectLayer, TileLayer
from ..tiled.objects import LevelObject
from ..tiled.values import Point
from .inspection import Inspection, Region

_MOST_LINES = 20  # of regions or objects; the image shows them all


def report(inspection: Inspection) -> str:
    ground = inspection.ground
    lines = [
        *_summary(inspection),
        *_section("Tagged", list(_findings(inspection))),
        *_section("Layers that block nothing", list(_open_layers(inspection))),
        *_section("Missing images", list(inspection.level.contents.map.images.missing.values())),
        *_section("Terrain", list(_terrain(ground))),
        *_section("Links", [_link(link) for link in ground.links]),
        *_warnings("Sealed-off regions", [_region(region) for region in inspection.sealed]),
        *_warnings("Objects inside walls", [_object(item) for item in inspection.in_walls]),
    ]
    for title, items in (
        ("Objects on blocked terrain", inspection.on_blocked_terrain),
        ("Objects off the map", inspection.off_map),
    ):
        if items:
            lines += _warnings(title, [_object(item) for item in items])
    return "\n".join(lines)


def _summary(inspection: Inspection) -> Iterator[str]:
    level, ground = inspection.level, inspection.ground
    tiled_map = level.contents.map
    kind = ("infinite " if tiled_map.infinite else "") + tiled_map.projection.orientation
    (_, _, across, down), (width, height) = tiled_map.extent, level.tile_size
    rows, columns = ground.blocked.shape
    yield f"Map: {level.path.name}, {kind}, {across}x{down} tiles of {width:g}x{height:g} px"
    yield (
        f"Grid: {columns}x{rows} cells of {ground.cell_size:g} px from {_point(ground.origin)}, "
        f"{ground.blocked.sum()} blocked ({ground.blocked.mean():.0%})"
    )


def _findings(inspection: Inspection) -> Iterator[str]:
    findings = inspection.level.contents.survey.findings
    in_use = {finding.layer for finding, count in findings.items() if count}
    for (layer, unit, effect, rule), count in findings.items():
        if count or layer not in in_use:
            yield f"layer {layer!r}: {_count(count, unit)} {effect}, by {rule}"


def _open_layers(inspection: Inspection) -> Iterator[str]:
    """Here a designer sees a wall layer that has no mark."""
    contents = inspection.level.contents
    for layer in contents.map.layers:
        if layer in contents.survey.blocking_layers:
            continue
        if isinstance(layer, TileLayer):
            yield f"{layer.full_name!r}: {_count(int((layer.cells >= 0).sum()), 'tile')}"
        elif isinstance(layer, ObjectLayer):
            yield f"{layer.full_name!r}: {_count(len(layer.objects), 'object')}"


def _terrain(ground: Ground) -> Iterator[str]:
    for name, mask in ground.terrain.items():
        blocked = (mask & ground.blocked).sum()
        opened = f", {blocked} of them blocked but open to agents that price it" if blocked else ""
        yield f"{name!r}: {_count(mask.sum(), 'cell')}{opened}"


def _section(title: str, lines: list[str]) -> list[str]:
    return ["", f"{title}:", *(f"  {line}" for line in lines)] if lines else []


def _warnings(title: str, lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_LINES} more"] if len(lines) > _MOST_LINES else []
    shown = (f"  {line}" for line in lines[:_MOST_LINES] + more)
    return ["", f"{title}: {len(lines) or 'none'}", *shown]


def _link(link: LevelLink) -> str:
    name = f" {link.name!r}" if link.name else ""
    ways = "both ways" if link.bidirectional else "one way"
    return (
        f"link {link.id}{name}: {_point(link.start)} to {_point(link.end)}, {ways}, "
        f"cost {link.cost:g}{'' if link.enabled else ', switched off'}"
    )


def _region(region: Region) -> str:
    held = ", ".join(_name(item) for item in region.objects[:3])
    more = f" and {len(region.objects) - 3} more" if len(region.objects) > 3 else ""
    return f"{_count(region.cells, 'cell')} at {_point(region.point)}" + (
        f", holding {held}{more}" if held else ""
    )


def _object(item: LevelObject) -> str:
    return f"{_name(item)} on layer {item.layer!r}, at {_point(item.position)}"


def _name(item: LevelObject) -> str:
    name = item.name or item.class_name
    return f"object {item.id}" + (f" {name!r}" if name else "")


def _point(point: Point) -> str:
    return f"({point[0]:g}, {point[1]:g})"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
