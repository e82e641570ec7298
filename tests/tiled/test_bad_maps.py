import base64
import json
import random
import re
import tracemalloc
import zlib
from contextlib import suppress

import pytest
import zstandard
from PIL import Image

from pathing import LevelError, load_level
from pathing.tiled.drawing.picture import picture_of
from pathing.tiled.reading.documents import parse_document

from .maps import chunks, element, layer, map_text, objects, properties, save, thing, tile, tileset


def packed_layer(data, compression, side=2):
    text = base64.b64encode(data).decode()
    data = element("data", text, encoding="base64", compression=compression)
    return element("layer", data, name="Big", width=side, height=side)


def nested(tag, depth):
    return f"<{tag}>" * depth + f"</{tag}>" * depth


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BAD_MAPS = {
    "file is empty": "",
    "cut off": map_text(layer("a", "11"))[:-20],
    "'tileset' file": tileset(),
    "layer 'a': tile gid 13 is out of range": map_text(layer("a", [[13]])),
    "object 4 'pot': tile gid 99": map_text(objects("a", thing(4, 0, 0, gid=99, name="pot"))),
    "layer 'a': the tile data is damaged": map_text(layer("a", [[1, 1], [1]])),
    "gid is negative": map_text(layer("a", [[-1]])),
    "missing or not a whole": map_text(layer("a", [[1, "2 3"]])),
    "damaged .a gid is": map_text(layer("a", [[1, "2x"]])),
    "cannot read the tileset .*gone.tsx": map_text(
        tiles='<tileset firstgid="1" source="gone.tsx"/>'
    ),
    "cannot be read as an image": map_text(layer("a", "1"), tiles=tileset(image="map.tmx")),
    "not an ordinary file": map_text(layer("a", "1"), tiles=tileset(image=".")),
    "cannot read the template": map_text(objects("a", thing(1, 0, 0, template="gone.tx"))),
    "where a Tiled template": map_text(objects("a", thing(1, 0, 0, template="map.tmx"))),
    "'tilewidth' must be": map_text(tilewidth=0),
    "'orientation' must be": map_text(orientation="spherical"),
    "'x' must be": map_text(objects("a", thing(1, "nan", 0))),
    "100000 x 100000 tiles": map_text(size=(100_000, 100_000)),
    "1000001 x 1 tiles": map_text(chunks("a", {(0, 0): "1", (10**6, 0): "1"}), infinite=1),
    "limit of 67,108,864 tiles": map_text(*[packed_layer(b"", "zlib", 4096)] * 5),
    "unpacks to more than": map_text(packed_layer(zlib.compress(bytes(2**25)), "zlib")),
    "more than the 16 bytes": map_text(packed_layer(zstandard.compress(bytes(2**25)), "zstd")),
    "groups are nested deeper": map_text(nested("group", 100)),
    "it is nested deeper": map_text(nested("group", 100_000)),
    "entity": f'<!DOCTYPE map [<!ENTITY e0 "x">{ENTITIES}]>' + map_text("&e9;"),
}


@pytest.mark.parametrize("message", BAD_MAPS)
def test_bad_maps_are_refused_by_name_in_little_memory(write, message):
    load_level(write(layer("a", "1")))  # so that modules imported on first use are not counted
    Image.init()
    path = save(write(), BAD_MAPS[message])
    tracemalloc.start()
    try:
        with pytest.raises(LevelError, match=f"map.tmx.*{message}"):
            load_level(path)
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("depth", [200, 100_000])
def test_deep_json(tmp_path, depth):
    deep = '{"a":' * depth + "1" + "}" * depth
    text = f'{{"width":1, "height":1, "tilewidth":1, "tileheight":1, "properties":{deep}}}'
    with pytest.raises(LevelError, match="nested deeper"):
        load_level(save(tmp_path / "map.tmj", text))


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(LevelError, match=r"gone\.tmx"):
        load_level(tmp_path / "gone.tmx")
    with open(tmp_path / "huge.tmx", "wb") as file:
        file.truncate(2**26 + 1)
    with pytest.raises(LevelError, match="limit of 64 MiB"):
        load_level(tmp_path / "huge.tmx")


def test_a_template_cycle(write, tmp_path):
    save(tmp_path / "loop.tx", element("template", element("object", template="loop.tx")))
    with pytest.raises(LevelError, match=r"loop\.tx: a template cannot use a template"):
        load_level(write(objects("a", thing(1, 0, 0, template="loop.tx"))))


def varied_map(**options):
    frames = element("animation", element("frame", tileid=1, duration=100))
    tiles = tileset(
        element("tileoffset", x=0, y=1),
        element("grid", orientation="isometric", width=16, height=8),
        tile(0, objects("", thing(1, 2, 2, 8, 8, "<ellipse/>", rotation=10)), frames),
        tile(1, properties(cost=2.5, terrain="mud", solid=False), type="a", width=16),
        margin=0,
        spacing=0,
    )
    things = objects(
        "Walls",
        thing(1, 3, 30, 16, 16, gid=2, rotation=5),
        thing(2, 9, 9, 0, 0, element("polygon", points="0,0 9,1 4,7")),
        thing(3, 9, 9, 30, 9, element("text", "a b", wrap=1, pixelsize=8, color="#ff0000")),
        thing(4, 44, 20, 0, 0, element("polyline", points="0,0 2,0"), type="link"),
    )
    return map_text(
        element("group", layer("a", "12.. .... ....", opacity=1), name="g", offsetx=1),
        packed_layer(zlib.compress(bytes(16)), "zlib"),
        element("imagelayer", element("image", source="tiles.png", trans="ff00ff"), repeatx=1),
        chunks("b", {(0, 0): "2. .."}),
        things,
        tiles=tiles,
        **options,
    )


ODD_VALUES = [0, -1, 1, 3, 0.5, 1e-300, 10**9, 2**32, 10**400, float("nan"), "", "a", "\0", "1,1"]
ODD_JSON = [*ODD_VALUES, None, True, [], {}, [[]], [1], [{}], {"a": []}]


def mutate_text(text, dice):
    if dice.random() < 0.2:
        start = dice.randrange(len(text))
        return text[:start] + text[start + dice.randrange(1, 30) :]
    found = dice.choice(list(re.finditer(r'(?<==")[^"]*|\d+', text)))
    return text[: found.start()] + str(dice.choice(ODD_VALUES)) + text[found.end() :]


def mutate_json(text, dice):
    def slots(parent):
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            yield parent, key
            if isinstance(parent[key], dict | list):
                yield from slots(parent[key])

    document = json.loads(text)
    parent, key = dice.choice(list(slots(document)))
    parent[key] = dice.choice(ODD_JSON)
    return json.dumps(document)


def use(path):
    level = load_level(path)
    for picture in picture_of(level.contents.map):
        for look in picture.looks:
            look.frames[0][0].pixels()
    level.ground()


def fuzz(path, mutate, seeds):
    text = path.read_text()
    use(path)
    for seed in seeds:
        save(path, mutate(text, random.Random(seed)))
        with suppress(LevelError):
            use(path)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("orientation", ["orthogonal", "hexagonal"])
def test_damaged_xml_gives_a_level_or_a_level_error(write, orientation):
    text = varied_map(orientation=orientation, hexsidelength=8)
    fuzz(save(write(), text), mutate_text, range(300))


@pytest.mark.filterwarnings("error")
def test_damaged_json_gives_a_level_or_a_level_error(write):
    path = write()
    document = parse_document(path, varied_map().encode())  # in the shape of the JSON format
    document["layers"][0]["layers"][0]["data"] = [1, 2] + [0] * 10
    fuzz(save(path.with_suffix(".tmj"), json.dumps(document)), mutate_json, range(400))


def test_a_half_written_image_is_refused(write, tmp_path):
    path, image = write(layer("Walls", "12")), (tmp_path / "tiles.png").read_bytes()
    for end in range(0, len(image) - 12, 7):
        save(tmp_path / "tiles.png", image[:end])
        with pytest.raises(LevelError, match=r"tiles\.png"):
            use(path)
