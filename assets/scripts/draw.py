"""Draws every picture in assets/ and writes the two tilesets: `python -m assets.scripts.draw`.

Levels refer to tiles by their place in these lists, so add new ones at the end.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from PIL import Image

from . import figures, ground
from .canvas import INK, TILE, Canvas

ASSETS = Path(__file__).parent.parent
LEVELS = ASSETS.parent / "levels"
COLUMNS = 16
TERRAIN_TILES = 3 * COLUMNS  # Each terrain starts on a row of its own.

# A terrain's painter, its colour in Tiled's brush, and the properties of its tiles.
TERRAINS: dict[str, tuple[Callable[[ground.Joins], Image.Image], str, dict[str, object]]] = {
    "Wall": (ground.wall, "#7a6ca8", {"collides": True}),
    "Water": (ground.water, "#2fa5bf", {"collides": True, "terrain": "water"}),
    "Mud": (ground.mud, "#7d593b", {"cost": 2.5}),
    "Moss": (ground.moss, "#9cba69", {}),
}
ORNAMENTS = [ground.mosaic, ground.pebbles, ground.fern, ground.flowers, ground.lily]

# The classes that a designer places as pictures, and their sprites where the name differs.
PLACED = [
    *("player", "swarm", "brute", "guard", "swimmer", "wisp"),
    *("gem", "heart", "flare", "crate", "block", "door", "exit"),
]
SPRITE_NAMES = {"exit": "exit_shut"}


def add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: as_text(value) for name, value in attributes.items()})


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def save(root: Element, path: Path) -> None:
    indent(root, " ")
    root.tail = "\n"
    ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)


def new_tileset(name: str, size: int, count: int, columns: int) -> Element:
    sizes = {"tilewidth": size, "tileheight": size, "tilecount": count, "columns": columns}
    return add(Element("file"), "tileset", version="1.8", name=name, **sizes)


def draw_ground() -> None:
    tiles = dict(enumerate(ground.floor(variant) for variant in range(len(ground.FLAGSTONES))))
    tiles |= dict(enumerate((draw() for draw in ORNAMENTS), len(tiles)))
    count = COLUMNS + len(TERRAINS) * TERRAIN_TILES
    sheet = Image.new("RGBA", (COLUMNS * TILE, count // COLUMNS * TILE))
    tileset = new_tileset("ground", TILE, count, COLUMNS)
    add(tileset, "image", source="ground.png", width=sheet.width, height=sheet.height)
    wang_sets = Element("wangsets")
    for index, (name, (draw, color, properties)) in enumerate(TERRAINS.items()):
        first = COLUMNS + index * TERRAIN_TILES
        wang_set = add(wang_sets, "wangset", name=name, type="mixed", tile=first)
        add(wang_set, "wangcolor", name=name, color=color, tile=first, probability=1)
        for tile, joins in enumerate(ground.BLOBS, first):
            tiles[tile] = draw(joins)
            describe_tile(tileset, tile, properties)
            if any(joins):  # Tiled takes an ID of all zeros to mean no terrain.
                add(wang_set, "wangtile", tileid=tile, wangid=",".join(f"{j:d}" for j in joins))
    tileset.append(wang_sets)
    for tile, image in tiles.items():
        sheet.paste(image, (tile % COLUMNS * TILE, tile // COLUMNS * TILE))
    sheet.save(ASSETS / "ground.png", optimize=True)
    save(tileset, ASSETS / "ground.tsx")


def describe_tile(tileset: Element, tile: int, properties: dict[str, object]) -> None:
    if properties:
        holder = add(add(tileset, "tile", id=tile), "properties")
        for name, value in properties.items():
            kind = "string" if isinstance(value, str) else type(value).__name__
            add(holder, "property", name=name, type=kind, value=value)


def draw_sprite(name: str, draw: Callable[[Canvas], None], suffix: str = "") -> None:
    canvas = Canvas(figures.SIZES.get(name, TILE))
    draw(canvas)
    image = canvas.image(figures.WHITE if name in figures.GLOWING else INK)
    image.save(ASSETS / "sprites" / f"{name}{suffix}.png", optimize=True)


def draw_figures() -> None:
    for draw in figures.FIGURES:
        draw_sprite(draw.__name__, draw)
    for walk in figures.WALKERS:
        draw_sprite(walk.__name__, partial(walk, stride=-1), "_step")
    tileset = new_tileset("things", 2 * TILE, len(PLACED), 0)
    add(tileset, "grid", orientation="orthogonal", width=1, height=1)
    for index, kind in enumerate(PLACED):
        name = SPRITE_NAMES.get(kind, kind)
        size = figures.SIZES.get(name, TILE)
        tile = add(tileset, "tile", id=index, type=kind)
        add(tile, "image", width=size, height=size, source=f"sprites/{name}.png")
    save(tileset, ASSETS / "things.tsx")


def write_object_types() -> None:
    """Repeat the project's classes in the file from which Tiled 1.8 reads them."""
    project = json.loads((LEVELS / "demo.tiled-project").read_text(encoding="utf-8"))
    root = Element("objecttypes")
    for kind in project["propertyTypes"]:
        if "object" in kind["useAs"]:
            holder = add(root, "objecttype", name=kind["name"], color=kind["color"])
            for member in kind["members"]:
                name, default = member["name"], member["value"]
                add(holder, "property", name=name, type=member["type"], default=default)
    save(root, LEVELS / project["objectTypesFile"])


if __name__ == "__main__":
    draw_ground()
    draw_figures()
    write_object_types()
