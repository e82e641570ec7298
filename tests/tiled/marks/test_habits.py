"""The ways in which small games really mark their walls, and the arguments that correct them."""

import re
from ast import literal_eval

import pytest
from PIL import Image

from pathing import LevelError, load_level

from ..maps import drawn, element, layer, objects, properties, thing, tile, tileset

TOP, MIDDLE = "1111 .... ....", ".... 1234 ...."
TOP_BLOCKED, MIDDLE_BLOCKED, BOTH_BLOCKED = "#### .... ....", ".... #### ....", "#### #### ...."
WALLS = layer("Walls", TOP)
SHAPE = objects("", thing(1, 0, 0, 16, 16))


def blocked(path, **options):
    return drawn(load_level(path, **options).ground().blocked)


def remedies(path):
    """The arguments that the error says to paste. The map itself loads, with its sprites."""
    level = load_level(path)
    assert len(level.scene)
    with pytest.raises(LevelError) as refusal:
        level.ground()
    found = re.findall(r"(\w+)=(\[.*?\])", str(refusal.value))
    return {argument: literal_eval(names) for argument, names in found}


@pytest.mark.parametrize("name", ["Platforms", "platform", "PlatformLayer", "platforms_2"])
def test_platforms_block_unless_another_layer_has_a_walls_name(write, name):
    others = layer("Moving Platforms", TOP), layer("bg walls", TOP), layer("no_collision", TOP)
    assert blocked(write(layer(name, MIDDLE), *others)) == MIDDLE_BLOCKED
    path = write(layer(name, MIDDLE), WALLS)
    assert blocked(path) == TOP_BLOCKED
    assert blocked(path, ignore=["Walls"]) == MIDDLE_BLOCKED


@pytest.mark.parametrize(
    "name",
    ["wall_background", "bg walls", "wall_decor", "BGWalls", "BackGroundWall", "Wall Shadows"],
)
def test_a_backdrop_is_open(write, name):
    tiles = tileset(tile(1, SHAPE))
    assert blocked(write(layer(name, MIDDLE), WALLS, tiles=tiles)) == TOP_BLOCKED
    assert remedies(write(layer(name, MIDDLE))) == {"obstacles": [name]}


@pytest.mark.parametrize("name", ["decor_collision", "solid background", "Walls and Decor"])
def test_the_collisions_of_a_backdrop_are_not(write, name):
    assert blocked(write(layer(name, MIDDLE), WALLS)) == BOTH_BLOCKED


def test_a_backdrops_class_neither_blocks_nor_makes_a_hole(write):
    tiles = tileset(tile(0, type="wall_decor"))
    assert blocked(write(WALLS, layer("a", MIDDLE), tiles=tiles)) == TOP_BLOCKED


@pytest.mark.parametrize("in_group", [False, True])
def test_a_back_wall_beside_walls_is_refused_with_both_remedies(write, in_group):
    back = layer("walls_back_base", MIDDLE)
    path = write(element("group", back, name="Scenery") if in_group else back, WALLS)
    given = remedies(path)
    assert blocked(path, ignore=given["ignore"]) == TOP_BLOCKED
    assert blocked(path, extra_obstacles=given["extra_obstacles"]) == BOTH_BLOCKED


def test_a_back_wall_is_in_doubt_only_where_that_matters(write):
    assert blocked(write(layer("BackWalls", MIDDLE))) == MIDDLE_BLOCKED
    assert blocked(write(layer("BackWalls", TOP), WALLS)) == TOP_BLOCKED
    for value, expected in ((True, BOTH_BLOCKED), (False, TOP_BLOCKED)):
        marked = layer("BackWalls", MIDDLE, properties(collides=value))
        assert blocked(write(marked, WALLS)) == expected


@pytest.mark.parametrize("key", ["walkable", "can_walk", "passable", "isWalkable", "CanWalk"])
def test_tiles_that_cannot_be_walked_on_block(write, key):
    values = ({key: False}, {key: True}, {key: "false", "collides": False})
    tiles = tileset(*(tile(number, properties(**each)) for number, each in enumerate(values)))
    path = write(layer("Ground", MIDDLE), tiles=tiles)
    assert blocked(path) == ".... #.#. ...."
    assert blocked(path, obstacles=()) == ".... .... ...."


def test_a_true_walkable_takes_back_only_a_false_one(write):
    tiles = tileset(tile(0, properties(walkable=True)))
    lake = layer("Lake", MIDDLE, properties(walkable=False))
    assert blocked(write(lake, WALLS, tiles=tiles)) == "#### .### ...."
    assert remedies(write(layer("Floor", TOP), tiles=tiles)) == {"obstacles": ["Floor"]}


@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        *((name, True) for name in ("Wall", "wall_12", "LeftWall", "collision", "Obstacle 3")),
        *((name, False) for name in ("wall switch", "fake wall", "wallpaper", "left", "3")),
    ],
)
def test_rectangles_named_wall_block_on_any_layer(write, name, blocks):
    rectangle = thing(1, 0, 16, 64, 16, name=name)
    assert blocked(write(WALLS, objects("Objects", rectangle))) == (
        BOTH_BLOCKED if blocks else TOP_BLOCKED
    )
    assert blocked(write(WALLS, objects("no collision", rectangle))) == TOP_BLOCKED


@pytest.mark.parametrize(
    "empty",
    [
        objects("Collisions"),
        objects("Collisions", thing(1, 8, 8, 0, 0, "<point/>")),
        layer("Walls", "...."),
        layer("Mud", "....", properties(cost=2)),
    ],
)
def test_an_empty_layer_is_no_mark(write, empty):
    assert remedies(write(empty, layer("Trees", TOP))) == {"obstacles": ["Trees"]}


@pytest.mark.parametrize("kind", [{}, {"type": "void"}])
def test_a_blank_filler_is_named(write, tmp_path, kind):
    sheet = Image.new("RGBA", (32, 16), (9, 9, 9, 0))
    sheet.paste("gray", (0, 0, 16, 16))
    sheet.save(tmp_path / "tiles.png")
    path = write(layer("Obstacles", "1111 2222 2222"), tiles=tileset(tile(1, **kind)))
    assert remedies(path) == {"ignore": ["tiles:1"]}
    assert blocked(path, ignore=["tiles:1", *kind.values()]) == TOP_BLOCKED
    # An invisible wall is an ordinary mark, and solid rock is for the game to dig.
    assert blocked(write(layer("Obstacles", "2222 .... ...."))) == TOP_BLOCKED
    assert blocked(write(layer("Obstacles", "1111 1111 1111"))) == "#### #### ####"


def test_names_in_another_language_get_a_line_to_paste(write):
    floor = layer("Suelo", "1111 1111 1111")
    path = write(floor, layer("Muros d'été", MIDDLE), objects("Inicio", thing(1, 8, 8)))
    assert blocked(path, **remedies(path)) == MIDDLE_BLOCKED
    tiles = tileset(tile(1, type="Mauer"), tile(2, properties(fest=True, wert=1)))
    path = write(layer("Welt", "2233 1111 1111"), tiles=tiles)
    assert blocked(path, **remedies(path)) == TOP_BLOCKED


def test_extra_obstacles_are_marks_beside_the_maps(write):
    tiles = tileset(
        tile(1, SHAPE), tile(2, properties(collides=False)), tile(3, properties(deep=False))
    )
    path = write(layer("Border", "1134 .... ...."), layer("Plants", MIDDLE), tiles=tiles)
    assert blocked(path, extra_obstacles="border") == "##.# .#.. ...."
    assert blocked(path, extra_obstacles=["Border", "deep", "tiles:2"]) == "#### .##. ...."
    assert blocked(path, obstacles=["Border"], extra_obstacles=["tiles:0"]) == "#### #... ...."
    with pytest.raises(LevelError, match="'tiles:12' in ignore= matches nothing"):
        load_level(path, ignore=["tiles:12"])


def test_what_is_ignored_never_blocks_and_keeps_its_cost(write):
    tiles = tileset(
        tile(0, properties(collides=True, cost=3)),
        tile(1, SHAPE, type="Canopy"),
        tile(2, properties(soft=True)),
        tile(3, type="Gate"),
    )
    group = element("group", layer("Walls", MIDDLE), name="Town")
    things = objects("a", thing(1, 0, 48, 0, 0, properties(collides=True), gid=4))
    path = write(group, things, tiles=tiles)
    assert blocked(path) == ".... #### #..."
    assert blocked(path, ignore=["canopy", "soft", "gate"]) == ".... #... ...."
    assert blocked(path, obstacles=["Walls"], ignore=["canopy"]) == ".... #.## ...."
    for name in ("Walls", "Town", "Town/Walls"):
        ground = load_level(path, ignore=[name]).ground()
        assert (drawn(ground.blocked), ground.costs[1, 0]) == (".... .... #...", 3)
