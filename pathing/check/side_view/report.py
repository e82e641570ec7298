"""A side-view inspection as text and as a picture."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from PIL import Image

from ...platformer.engine.kernels.world import NONE
from ...platformer.moves.kernels import nodes
from ..sheet import RGB, Sheet
from ..wording import count, map_summary, point, section, warnings
from .inspection import Area, Mask, SideInspection

REACHED, ONE_WAY, TRAP, OUT_OF_REACH = (70, 235, 90), (255, 220, 0), (200, 70, 255), (255, 50, 50)
START, THING = (0, 255, 255), (255, 255, 255)
ROLES = {"walls": "solid", "platforms": "moving", "ladders": "ladders", "hazards": "hazards"}


def report(inspection: SideInspection) -> str:
    missed = [
        f"{thing.name} on layer {thing.layer!r}, at {point(_rounded(*thing.position))}"
        for thing in inspection.out_of_reach
    ]
    lines = [
        *_summary(inspection),
        *section("Layers", list(_layers(inspection))),
        *warnings("Items and objects out of reach", missed),
        *warnings("Ledges out of reach", [_area(inspection, area) for area in inspection.ledges]),
        *warnings("Traps, with no way out", [_area(inspection, area) for area in inspection.traps]),
    ]
    if inspection.one_way:
        areas = [_area(inspection, area) for area in inspection.one_way]
        lines += warnings("Places with a way on, but none back to the start", areas)
    return "\n".join(lines)


def _rounded(x: float, y: float) -> tuple[int, int]:
    return round(x), round(y)


def _summary(inspection: SideInspection) -> Iterator[str]:
    numbers, (width, height) = inspection.numbers, inspection.size
    apex = inspection.graph.abilities.apex
    tiles = apex / inspection.level.tile_size[1]
    yield map_summary(inspection.level)
    yield (
        f"Player: {width:.0f}x{height:.0f} px, speed {numbers.speed:g}, jump speed "
        f"{numbers.jump_speed:g}, gravity {numbers.gravity:g}: "
        f"jumps {apex:.0f} px ({tiles:.1f} tiles)"
    )
    yield f"Start: {point(_rounded(*inspection.start))}, {inspection.start_reason}"
    total = len(inspection.things)
    yield f"In reach: {total - len(inspection.out_of_reach)} of {total} items and objects"


def _layers(inspection: SideInspection) -> Iterator[str]:
    roles = {word: inspection.layers.layer_names(role) for role, word in ROLES.items()}
    roles["items and objects"] = list(dict.fromkeys(thing.layer for thing in inspection.things))
    used = {name for names in roles.values() for name in names}
    roles["ignored"] = [
        layer.name for layer in inspection.level.contents.map.layers if layer.name not in used
    ]
    for word, names in roles.items():
        if names:
            yield f"{word}: {', '.join(map(repr, names))}"


def _area(inspection: SideInspection, area: Area) -> str:
    across = f"x {round(area.left)} to {round(area.right)}"
    is_level = area.top - area.bottom < inspection.size[1] / 2
    bottom, top = _rounded(area.bottom, area.top)
    upward = f"y {top}" if is_level else f"y {bottom} to {top}"
    return f"{count(area.ledge_count, 'ledge')}: " * (area.ledge_count > 1) + f"{across}, {upward}"


def draw(inspection: SideInspection) -> Image.Image:
    sheet, graph = Sheet(inspection.level), inspection.graph

    def draw_floors(chosen: Mask, color: RGB, label: str) -> None:
        for node in np.flatnonzero(chosen & (graph.flags & nodes.FLOOR != 0)):
            other = graph.neighbors[node, 1]
            end = graph.points[node if other == NONE else other]
            sheet.line(graph.points[node], end, color, label)

    draw_floors(inspection.returning, REACHED, "in reach")
    one_way = inspection.reached & ~inspection.returning & ~inspection.trapped
    draw_floors(one_way, ONE_WAY, "no way back")
    draw_floors(inspection.trapped, TRAP, "trap")
    draw_floors(inspection.missed, OUT_OF_REACH, "out of reach")
    for thing in inspection.things:
        sheet.dot(thing.position, 3, THING, "item or object")
    for thing in inspection.out_of_reach:
        sheet.dot(thing.position, 9, OUT_OF_REACH, "out of reach")
    sheet.dot(inspection.start, 9, START, "start")
    return sheet.with_key()
