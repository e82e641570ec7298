"""What templates, tiles and the project's classes give to the things of a map."""

import json
from pathlib import Path

import pytest

from pathing import LevelError, load_level

from ..maps import drawn, element, layer, objects, project, properties, save, thing, tile, tileset

WALLS = layer("Walls", "...1")


@pytest.fixture
def write_project(tmp_path):
    return lambda *types, **classes: save(tmp_path / "a.tiled-project", project(*types, **classes))


def typed(name, *children, **attributes):
    return element("property", *children, name=name, **attributes)


def test_a_collision_shape_may_be_an_instance_of_a_template(write, tmp_path):
    (tmp_path / "sets").mkdir()
    save(tmp_path / "sets/box.tx", element("template", element("object", width=8, height=16)))
    shape = element("object", id=1, x=8, y=0, template="box.tx")
    save(tmp_path / "sets/a.tsx", tileset(tile(0, objects("", shape)), image="../tiles.png"))
    tiles = element("tileset", firstgid=1, source="sets/a.tsx")
    level = load_level(write(layer("a", "1"), tiles=tiles, size=(1, 1)))
    assert (drawn(level.ground().blocked), level.scene["a"][0].left) == (".# .#", 8)
    assert tmp_path / "sets/box.tx" in level.files


def test_the_order_is_object_template_tile_class(write, write_project, tmp_path):
    write_project(Prop={"collides": False, "a": "class", "b": "class", "c": "class", "d": "class"})
    tiles = tileset(tile(0, properties(collides=True, a="tile", b="tile", c="tile")))
    given = element("object", properties(a="template", b="template"), type="Prop")
    save(tmp_path / "a.tx", element("template", given))
    things = objects(
        "Things",
        thing(1, 0, 16, 0, 0, properties(a="object"), gid=1, template="a.tx"),
        thing(2, 16, 16, gid=2, type="Prop"),
    )
    level = load_level(write(things, tiles=tiles))
    expected = {"collides": True, "a": "object", "b": "template", "c": "tile", "d": "class"}
    assert level.objects[0].properties == expected
    assert level.scene["Things"][0].properties == expected | {"class": "Prop", "tile_id": 0}
    assert drawn(level.ground().blocked) == "#... .... ...."


def test_class_defaults_are_in_all_properties(write, write_project):
    glow = {"type": "color", "value": "#ff102030"}
    write_project(Thing={"hp": 3, "glow": glow, "song": {"type": "file", "value": "a.ogg"}})
    tiles = tileset(tile(0, type="Thing"))
    things = objects("b", thing(1, 0, 0, type="Thing"), thing(2, 0, 16, gid=1))
    level = load_level(write(layer("a", "1", class_="Thing"), things, tiles=tiles, class_="Thing"))
    found = [level.properties, level.scene["a"].properties, *(o.properties for o in level.objects)]
    expected = {"hp": 3, "glow": (16, 32, 48, 255), "song": Path("a.ogg")}
    assert found == [expected] * 4
    assert level.scene["a"][0].properties.items() > expected.items()


def test_a_class_does_not_give_a_platform_boundaries(write, write_project):
    write_project(Lift={"change_x": 0, "boundary_top": 0})
    lift = thing(1, 0, 16, 0, 0, properties(change_x=2), gid=1, type="Lift")
    [sprite] = load_level(write(objects("a", lift))).scene["a"]
    assert (sprite.change_x, sprite.boundary_top, sprite.properties["boundary_top"]) == (2, None, 0)


def test_links_have_their_classes_defaults(write, write_project):
    write_project(link={"cost": 7, "bidirectional": True, "enabled": False, "sound": "zap"})
    line = element("polyline", points="0,0 16,0")
    links = objects(
        "a",
        thing(1, 8, 8, 0, 0, line, type="link"),
        thing(2, 8, 24, 0, 0, line, properties(one_way=True, cost=1), type="link"),
    )
    found = load_level(write(links)).ground().links
    assert [(each.cost, each.bidirectional, each.enabled) for each in found] == [
        (7, True, False),
        (1, False, False),
    ]
    assert found[0].properties["sound"] == "zap"


def test_a_class_value_is_the_same_from_json_and_xml(write, write_project):
    inner = {"type": "class", "propertyType": "Body", "value": {"mass": 2}}
    write_project(
        Body={"mass": 1, "size": 1, "tint": {"type": "color", "value": "#ff000000"}},
        Enemy={"body": inner, "hp": 3, "loot": {"type": "list", "value": []}},
    )
    items = element("item", value="key"), element("item", type="int", value=2)
    sizes = element(
        "properties", typed("size", type="int", value=5), typed("tint", type="color", value="")
    )
    members = element(
        "properties",
        typed("loot", *items, type="list"),
        typed("body", sizes, type="class", propertytype="Body"),
    )
    path = write(element("properties", typed("boss", members, type="class", propertytype="Enemy")))
    loot = [{"type": "string", "value": "key"}, {"type": "int", "value": 2}]
    value = {"loot": loot, "body": {"size": 5, "tint": ""}}
    boss = {"name": "boss", "type": "class", "propertytype": "Enemy", "value": value}
    document = {"width": 1, "height": 1, "tilewidth": 1, "tileheight": 1, "properties": [boss]}
    twin = save(path.with_suffix(".tmj"), json.dumps(document))
    expected = {"body": {"mass": 2, "size": 5, "tint": None}, "hp": 3, "loot": ["key", 2]}
    assert load_level(path).properties == load_level(twin).properties == {"boss": expected}
    (path.parent / "a.tiled-project").unlink()
    assert load_level(twin).properties["boss"]["loot"] == ["key", 2]


@pytest.mark.parametrize(
    ("flags", "number", "name"),
    [(False, 0, "ice"), (False, 1, "water"), (False, 7, "7"), (True, 2, "water"), (True, 0, None)],
)
def test_an_enum_saved_as_a_number_names_terrain_by_its_label(
    write, write_project, flags, number, name
):
    enum = {"name": "Kind", "type": "enum", "values": ["ice", "water"], "valuesAsFlags": flags}
    write_project(enum, Pond={"terrain": {"type": "int", "propertyType": "Kind", "value": number}})
    own = element("properties", typed("terrain", type="int", propertytype="Kind", value=number))
    for pond in (thing(1, 0, 0, 16, 16, own), thing(1, 0, 0, 16, 16, type="Pond")):
        level = load_level(write(WALLS, objects("a", pond)))
        assert list(level.ground().terrain) == ([name] if name else [])
        assert level.objects[0].properties == {"terrain": number}


@pytest.mark.parametrize(("last", "message"), [("C0", "nested deeper"), ("none", "4,000,000")])
def test_classes_without_end_are_refused(write, write_project, last, message):
    names = [f"C{number}" for number in range(30)]
    classes = {
        name: dict.fromkeys("abcd", {"type": "class", "propertyType": inner, "value": {}})  # noqa: RUF024
        for name, inner in zip(names, [*names[1:], last], strict=True)
    }
    write_project(**classes)
    with pytest.raises(LevelError, match=f"tiled-project.*{message}"):
        load_level(write(objects("a", thing(1, 0, 0, type="C0"))))
