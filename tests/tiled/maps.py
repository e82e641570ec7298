"""Small maps for tests, written as TMX text with 16 px tiles."""

import json
import os
from xml.sax.saxutils import quoteattr

import numpy as np
from PIL import Image

TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


def element(tag, *children, **attributes):
    """An XML element. A trailing underscore is dropped from a name, as in `class_`."""
    text = "".join(f" {key.rstrip('_')}={quoteattr(str(v))}" for key, v in attributes.items())
    return f"<{tag}{text}>{''.join(children)}</{tag}>"


def properties(**values):
    def one(name, value):
        text = str(value).lower() if isinstance(value, bool) else value
        return element("property", name=name, type=TYPES[type(value)], value=text)

    return element("properties", *(one(name, value) for name, value in values.items()))


def gids(drawing):
    """Rows from the top, split by spaces: "." is empty and a digit is a gid."""
    return [[0 if mark == "." else int(mark) for mark in row] for row in drawing.split()]


def layer(name, rows, *children, **attributes):
    rows = gids(rows) if isinstance(rows, str) else rows
    text = ",\n".join(",".join(map(str, row)) for row in rows)
    data = element("data", text, encoding="csv")
    size = {"width": len(rows[0]), "height": len(rows)}
    return element("layer", *children, data, name=name, **size, **attributes)


def chunks(name, pieces):
    """A layer of an infinite map, from {(column, row): drawing}."""

    def one(corner, rows):
        text = ",".join(str(gid) for row in rows for gid in row)
        return element(
            "chunk", text, x=corner[0], y=corner[1], width=len(rows[0]), height=len(rows)
        )

    parts = (one(corner, gids(drawing)) for corner, drawing in pieces.items())
    return element("layer", element("data", *parts, encoding="csv"), name=name, width=4, height=3)


def objects(name, *children, **attributes):
    return element("objectgroup", *children, name=name, **attributes)


def thing(number, x, y, width=0, height=0, *children, **attributes):
    return element(
        "object", *children, id=number, x=x, y=y, width=width, height=height, **attributes
    )


def tile(number, *children, **attributes):
    return element("tile", *children, id=number, **attributes)


def tileset(*children, size=(16, 16), image="tiles.png", **attributes):
    attributes = {"firstgid": 1, "name": "tiles"} | attributes
    source = element("image", source=image)
    return element(
        "tileset", source, *children, tilewidth=size[0], tileheight=size[1], **attributes
    )


def write_sheet(path, seed=0):
    """64x48 pixels of blocks in random colours, so that any wrong flip or shift shows."""
    blocks = np.random.default_rng(seed).integers(40, 256, (12, 16, 3), np.uint8)
    Image.fromarray(blocks.repeat(4, axis=0).repeat(4, axis=1)).save(path)


def map_text(*layers, tiles=None, size=(4, 3), **attributes):
    usual = {"version": "1.8", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    children = (tileset() if tiles is None else tiles, *layers)
    return element("map", *children, width=size[0], height=size[1], **usual | attributes)


def project(*others, **classes):
    """A Tiled project file with these classes and their default properties."""

    def member(name, value):
        return {"name": name} | (value if isinstance(value, dict) else {"value": value})

    kinds = [
        {
            "name": name,
            "type": "class",
            "useAs": ["property"] if name == "Body" else ["tile", "object", "layer", "map"],
            "members": [member(*pair) for pair in members.items()],
        }
        for name, members in classes.items()
    ]
    return json.dumps({"propertyTypes": [*kinds, {"name": "Side", "type": "enum"}, *others]})


def save(path, content):
    """Rename a new file over the old one, as Tiled does."""
    temporary = path.with_suffix(".saving")
    temporary.write_bytes(content.encode() if isinstance(content, str) else content)
    os.replace(temporary, path)
    return path


def drawn(mask):
    """A mask as rows from the top, to compare with a drawing."""
    return " ".join("".join("#" if cell else "." for cell in row) for row in mask[::-1])


def blocked_at(ground, point):
    column, row = ground.cell_at(point)
    return bool(ground.blocked[row, column])
