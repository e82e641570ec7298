"""An inspection as text."""

from __future__ import annotations

from collections.abc import Iterator

from ..tiled.marks.ground import Ground
from ..tiled.marks.links import LevelLink
from ..tiled.model import ObjectLayer, TileLayer
from ..tiled.objects import LevelObject
from .inspection import Inspection, Region
from .wording import count, map_summary, object_name, point, section, warnings


def report(inspection: Inspection) -> str:
    ground = inspection.ground
    lines = [
        *_summary(inspection),
        *section("Tagged", list(_findings(inspection))),
        *section("Layers that block nothing", list(_open_layers(inspection))),
        *section("Missing images", list(inspection.level.contents.map.images.missing.values())),
        *section("Terrain", list(_terrain(ground))),
        *section("Links", [_link(link) for link in ground.links]),
        *warnings("Sealed-off regions", [_region(region) for region in inspection.sealed]),
        *warnings("Objects inside walls", [_object(item) for item in inspection.in_walls]),
    ]
    for title, items in (
        ("Objects on blocked terrain", inspection.on_blocked_terrain),
        ("Objects off the map", inspection.off_map),
    ):
        if items:
            lines += warnings(title, [_object(item) for item in items])
    return "\n".join(lines)


def _summary(inspection: Inspection) -> Iterator[str]:
    ground = inspection.ground
    rows, columns = ground.blocked.shape
    yield map_summary(inspection.level)
    yield (
        f"Grid: {columns}x{rows} cells of {ground.cell_size:g} px from {point(ground.origin)}, "
        f"{ground.blocked.sum()} blocked ({ground.blocked.mean():.0%})"
    )


def _findings(inspection: Inspection) -> Iterator[str]:
    findings = inspection.level.contents.survey.findings
    in_use = {finding.layer for finding, number in findings.items() if number}
    for (layer, unit, effect, rule), number in findings.items():
        if number or layer not in in_use:
            yield f"layer {layer!r}: {count(number, unit)} {effect}, by {rule}"


def _open_layers(inspection: Inspection) -> Iterator[str]:
    """Here a designer sees a wall layer that has no mark."""
    contents = inspection.level.contents
    for layer in contents.map.layers:
        if layer in contents.survey.blocking_layers:
            continue
        if isinstance(layer, TileLayer):
            yield f"{layer.full_name!r}: {count(int((layer.cells >= 0).sum()), 'tile')}"
        elif isinstance(layer, ObjectLayer):
            yield f"{layer.full_name!r}: {count(len(layer.objects), 'object')}"


def _terrain(ground: Ground) -> Iterator[str]:
    for name, mask in ground.terrain.items():
        blocked = (mask & ground.blocked).sum()
        note = f", {blocked} of them blocked, except to agents with a cost for it"
        yield f"{name!r}: {count(mask.sum(), 'cell')}{note if blocked else ''}"


def _link(link: LevelLink) -> str:
    name = f" {link.name!r}" if link.name else ""
    ways = "both ways" if link.bidirectional else "one way"
    return (
        f"link {link.id}{name}: {point(link.start)} to {point(link.end)}, {ways}, "
        f"cost {link.cost:g}{'' if link.enabled else ', switched off'}"
    )


def _region(region: Region) -> str:
    held = ", ".join(object_name(item) for item in region.objects[:3])
    more = f" and {len(region.objects) - 3} more" if len(region.objects) > 3 else ""
    return f"{count(region.cells, 'cell')} at {point(region.point)}" + (
        f", holding {held}{more}" if held else ""
    )


def _object(item: LevelObject) -> str:
    return f"{object_name(item)} on layer {item.layer!r}, at {point(item.position)}"
