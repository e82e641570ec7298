import base64
import gzip
import json
import zlib

import numpy as np
import pytest
import zstandard

from pathing import load_level

from .maps import drawn, element, gids, layer, objects, properties, save, thing, tile, tileset

WALLS = "12.. ...3 4..."
EXPECTED = "##.. ...# #..."
RAW = np.array(gids(WALLS), "<u4").tobytes()


@pytest.mark.parametrize(
    ("compression", "packed"),
    [
        ("", RAW),
        ("zlib", zlib.compress(RAW)),
        ("gzip", gzip.compress(RAW, mtime=0)),
        ("zstd", zstandard.compress(RAW)),
    ],
)
def test_base64_encodings(write, compression, packed):
    text = f"\n  {base64.b64encode(packed).decode()}\n"
    data = element("data", text, encoding="base64", compression=compression)
    path = write(element("layer", data, name="Walls", width=4, height=3))
    assert drawn(load_level(path).ground().blocked) == EXPECTED


def test_an_element_for_each_tile(write):
    cells = (f'\n <tile gid="{gid}"/>' if gid else "<tile/>" for row in gids(WALLS) for gid in row)
    path = write(element("layer", element("data", *cells, "\n"), name="Walls", width=4, height=3))
    assert drawn(load_level(path).ground().blocked) == EXPECTED


@pytest.mark.parametrize(
    ("prefix", "encoding"),
    [
        ("", "utf-8-sig"),
        ("", "utf-16"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>', "latin-1"),
        ('<!DOCTYPE map SYSTEM "map.dtd">', "utf-8"),
    ],
)
def test_files_as_other_programs_save_them(write, prefix, encoding):
    path = write(layer("Walls é", WALLS), tiles=tileset(image="..\\tiles.png"))
    (path.parent / "maps").mkdir()
    text = prefix + path.read_text("utf-8").replace("\n", "\r\n")
    level = load_level(save(path.parent / "maps" / "MAP.TMX", text.encode(encoding)))
    assert drawn(level.ground().blocked) == EXPECTED
    assert level.contents.map.layers[0].name == "Walls é"


def test_json_from_before_tiled_1_2(write):
    sheet = {"firstgid": 1, "image": "tiles.png", "tilewidth": 16, "tileheight": 16}
    sheet |= {"tiles": {"0": {"type": "wall"}}, "tileproperties": {"2": {"solid": True}}}
    tiles = {"type": "tilelayer", "width": 3, "height": 1, "data": [1, 2.0, 3]}
    document = {"width": 3, "height": 1, "tilewidth": 16, "tileheight": 16, "tilesets": [sheet]}
    document |= {"layers": [tiles], "properties": {"music": "calm"}}
    level = load_level(save(write().with_suffix(".json"), json.dumps(document)))
    assert (drawn(level.ground().blocked), level.properties) == ("#.#", {"music": "calm"})


def test_property_values(write):
    items = (element("item", value="a"), element("item", type="int", value=2))
    values = element(
        "properties",
        element("property", "two\nlines", name="text"),
        element("property", name="unset", type="color", value=""),
        element("property", name="other", type="object", value=7),
        element("property", properties(speed=1.5, flies=True), name="stats", type="class"),
        element("property", *items, name="list", type="list"),
    )
    level = load_level(write(values, backgroundcolor="#80102030"))
    assert level.background_color == (16, 32, 48, 128)
    assert level.properties == {
        "text": "two\nlines",
        "unset": None,
        "other": 7,
        "stats": {"speed": 1.5, "flies": True},
        "list": ["a", 2],
    }


def test_objects_are_in_world_coordinates(write):
    things = objects(
        "Things",
        thing(1, 10, 8, 0, 0, "<point/>", name="start", type="spawn"),
        thing(2, 16, 0, 32, 16),
        thing(3, 0, 48, 0, 0, properties(hp=5), gid=2),
        thing(4, 8, 8, 0, 0, element("polyline", points="0,0 16,8")),
        offsetx=1,
    )
    tiles = tileset(tile(1, properties(hp=1, loot="key"), type="chest"))
    level = load_level(write(element("group", things, name="g", offsety=2), tiles=tiles))
    start, room, chest, route = level.objects
    assert (start.name, start.type, start.layer, start.position) == (
        "start",
        "spawn",
        "Things",
        (11, 38),
    )
    assert (room.position, room.size) == ((33, 38), (32, 16))
    assert (chest.class_name, chest.position, chest.size) == ("chest", (9, 6), (16, 16))
    assert chest.properties == {"hp": 5, "loot": "key"}
    assert route.points == ((9, 38), (25, 30))


def test_isometric_objects_stand_on_their_tiles(write):
    path = write(objects("a", thing(1, 16, 0, 16, 16)), orientation="isometric", tilewidth=32)
    assert load_level(path).objects[0].points == ((64, 48), (80, 40), (64, 32), (48, 40))


def test_templates_across_formats_with_overrides(write, tmp_path):
    (tmp_path / "parts").mkdir()
    save(tmp_path / "own.tsx", tileset(tile(1, type="barrel")))
    values = [{"name": key, "type": "int", "value": 1} for key in ("hp", "gold")]
    template = {
        "type": "template",
        "tileset": {"firstgid": 5, "source": "../own.tsx"},
        "object": {"gid": 6, "name": "keg", "width": 16, "height": 32, "properties": values},
    }
    save(tmp_path / "parts" / "keg.tj", json.dumps(template))
    plain = element("object", id=1, x=0, y=48, template="parts/keg.tj")
    changed = thing(2, 0, 48, 8, 8, properties(hp=9), template="parts/keg.tj", gid=2, name="tin")
    level = load_level(write(objects("a", plain, changed), tiles=tileset(tile(1, type="can"))))
    assert [(item.name, item.type, item.size, item.properties) for item in level.objects] == [
        ("keg", "barrel", (16, 32), {"hp": 1, "gold": 1}),
        ("tin", "can", (8, 8), {"hp": 9, "gold": 1}),
    ]


def test_arcades_resource_paths():
    assert load_level(":resources:tiled_maps/map.json").tile_size == (128, 128)


def test_hexagons_of_an_odd_height_are_spaced_as_in_todays_tiled(write):
    options = {"tilewidth": 120, "tileheight": 139, "hexsidelength": 69, "size": (3, 40)}
    assert load_level(write(orientation="hexagonal", **options)).bounds == (0, 0, 420, 4195)
