"""Small Tiled maps, written from pictures: `#` wall, `~` deep water, `m` mud."""

import json

from PIL import Image

TILE = 32
TILES = {
    "#": {"solid": True},
    "~": {"solid": True, "terrain": "water"},
    "m": {"cost": 3.0},
}
KINDS = {bool: "bool", str: "string", float: "float"}


def properties(values):
    return [{"name": key, "type": KINDS[type(item)], "value": item} for key, item in values.items()]


def link(number, name, start, end, **values):
    """A link object between two points in Tiled's pixels, y down."""
    line = [{"x": 0, "y": 0}, {"x": end[0] - start[0], "y": end[1] - start[1]}]
    return shape(number, *start, name=name, type="link", polyline=line) | {
        "properties": properties(values)
    }


def shape(number, x, y, **fields):
    blank = {"name": "", "type": "", "width": 0, "height": 0, "rotation": 0, "visible": True}
    return blank | {"id": number, "x": x, "y": y} | fields


def write_map(folder, picture, objects=()):
    rows = picture.split()
    size = {"width": len(rows[0]), "height": len(rows)}
    tile_size = {"tilewidth": TILE, "tileheight": TILE}
    if not (folder / "tiles.png").exists():
        Image.new("RGBA", (TILE * len(TILES), TILE), "gray").save(folder / "tiles.png")
    tileset = tile_size | {
        "firstgid": 1,
        "name": "tiles",
        "image": "tiles.png",
        "imagewidth": TILE * len(TILES),
        "imageheight": TILE,
        "columns": len(TILES),
        "tilecount": len(TILES),
        "margin": 0,
        "spacing": 0,
        "tiles": [{"id": n, "properties": properties(v)} for n, v in enumerate(TILES.values())],
    }
    layer = {"visible": True, "opacity": 1, "x": 0, "y": 0}
    tiles = ["".join(TILES).find(mark) + 1 for mark in "".join(rows)]
    things = {"id": 2, "name": "Things", "type": "objectgroup", "draworder": "index"}
    document = {
        "type": "map",
        "version": "1.10",
        "tiledversion": "1.10.2",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "infinite": False,
        "nextlayerid": 3,
        "nextobjectid": 100,
        "tilesets": [tileset],
        "layers": [
            layer | size | {"id": 1, "name": "Tiles", "type": "tilelayer", "data": tiles},
            layer | things | {"objects": list(objects)},
        ],
    }
    path = folder / "map.tmj"
    path.write_text(json.dumps(document | size | tile_size))
    return path


def picture_of(grid):
    """The blocked cells, top row first."""
    return " ".join("".join(".#"[cell] for cell in row) for row in grid.blocked[::-1].tolist())
