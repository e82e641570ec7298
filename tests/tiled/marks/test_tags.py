import pytest

from pathing import LevelError, load_level

from ..maps import (
    blocked_at,
    drawn,
    element,
    layer,
    map_text,
    objects,
    project,
    properties,
    save,
    thing,
    tile,
    tileset,
)

ROW = ".... 1234 ...."
BLOCKED, OPEN = ".... #### ....", ".... .... ...."
EMPTY_WALLS = layer("Walls", OPEN)


def blocked(path, **options):
    return drawn(load_level(path, **options).ground().blocked)


def middle_costs(path, **options):
    return load_level(path, **options).ground().costs[1].tolist()


@pytest.mark.parametrize(
    "name",
    [
        *("Walls", "WALL", "wALLs", "trees_blocking", "collision-line", "ObstacleLayer"),
        *(
            "Collisions",
            "Blocked 2",
            "solid1",
            "NPCWalls",
            "no exit walls",
            "No 2 walls",
            "Стена wall",
        ),
    ],
)
def test_names_that_block(write, name):
    assert blocked(write(layer(name, ROW))) == BLOCKED


@pytest.mark.parametrize(
    "name",
    [
        *("wallpaper", "Drywall", "consolidated", "unblocked", "nonblocking", "trees_nonblocking"),
        *("non-blocking", "no_collision", "NoCollisions", "walls_non_blocking", "not solid"),
    ],
)
def test_names_that_do_not(write, name):
    assert blocked(write(layer("Walls", "1"), layer(name, ROW))) == "#... .... ...."


@pytest.mark.parametrize("key", ["obstacle", "collides", "Solid", "BLOCKED"])
@pytest.mark.parametrize("value", [True, "true", " True ", 1])
def test_true_properties_block(write, key, value):
    assert blocked(write(layer("a", ROW, properties(**{key: value})))) == BLOCKED


def test_the_most_specific_mark_wins(write):
    tiles = tileset(
        tile(0, properties(collides="False")),
        tile(1, type="wall"),
        tile(2, properties(solid=False), class_="wall"),
    )
    assert blocked(write(layer("Walls", ROW), tiles=tiles)) == ".... .#.# ...."
    opened = layer("a", ROW, properties(collides=False))
    assert blocked(write(element("group", opened, name="Walls"), tiles=tiles)) == ".... .#.. ...."


def test_an_open_tile_does_not_open_another_layers_wall(write):
    above = layer("Above", ROW, properties(collides=False))
    assert blocked(write(layer("Walls", ROW), above)) == BLOCKED


def test_groups_tag_their_layers_and_hiding_changes_nothing(write):
    inner = element("group", layer("a", ROW, opacity=0), name="b")
    assert blocked(write(element("group", inner, name="Obstacles", visible=0))) == BLOCKED


def test_objects_block_by_class_or_layer(write):
    things = objects("a", thing(1, 0, 0, 16, 16, type="wall"), thing(2, 16, 0, 16, 16, name="rock"))
    walls = objects("Collision", thing(3, 48, 32, 16, 16), thing(4, 8, 24, 0, 0, "<point/>"))
    assert blocked(write(things, walls)) == "#... .... ...#"


def test_a_tile_object_inherits_and_overrides_its_tile(write):
    things = objects(
        "a", thing(1, 0, 16, gid=1), thing(2, 16, 16, 0, 0, properties(solid=False), gid=1)
    )
    assert blocked(write(things, tiles=tileset(tile(0, type="wall")))) == "#... .... ...."


def test_small_named_markers_among_named_walls_stay_open(write):
    rock, player = thing(1, 16, 0, 16, 16, name="rock"), thing(2, 36, 20, 8, 8, name="player")
    wall = thing(3, 0, 0, 16, 16, name="wall")
    assert blocked(write(objects("Obstacles", wall, rock, player))) == "##.. .... ...."
    assert blocked_at(load_level(write(objects("Obstacles", rock, player))).ground(), (40, 24))


@pytest.mark.parametrize(
    ("small", "marks"),
    [
        (thing(2, 36, 20, 8, 8, "<ellipse/>", name="pillar"), ""),
        (thing(2, 40, 18, 8, 8, name="chair", rotation=45), ""),
        (thing(2, 36, 20, 8, 8, name="post"), properties(collides=True)),
    ],
)
def test_only_plain_rectangles_under_a_layers_name_are_markers(write, small, marks):
    path = write(objects("Obstacles", marks, thing(1, 0, 0, 16, 16, name="wall"), small))
    assert blocked_at(load_level(path).ground(), (40, 24))


def test_classes_bring_their_defaults_from_the_project(write, tmp_path):
    tiles = tileset(
        tile(0, type="Rock"),
        tile(1, properties(collides=False), type="Rock"),
        tile(2, type="Body"),
        tile(3, type="Bog"),
    )
    things = objects("a", thing(1, 0, 0, 16, 16, type="Rock"))
    hedge = element("group", layer("b", ".... .... ...3"), class_="Rock")
    path = write(layer("c", ROW), things, hedge, tiles=tiles)
    rock = {"collides": True, "cost": 0}
    file = save(tmp_path / "a.tiled-project", project(Rock=rock, Body=rock, Bog={"cost": 4}))
    assert blocked(path) == blocked(path, obstacles=["collides"]) == "#... #... ...#"
    assert middle_costs(path) == [1, 1, 1, 4]
    level = load_level(path)
    save(file, "{")
    with pytest.raises(LevelError, match=r"a\.tiled-project: cannot be read"):
        level.reload()
    save(file, project(Bog={"solid": True}))
    assert any(level.poll() for _ in range(1000))
    assert drawn(level.ground().blocked) == ".... ...# ...."


def test_the_nearest_project_above_the_map_counts(tmp_path):
    (tmp_path / "game" / "maps").mkdir(parents=True)
    text = map_text(objects("a", thing(1, 0, 0, 16, 16, type="Rock")), tiles="")
    save(tmp_path / "other.tiled-project", project(Rock={"solid": False}))
    save(tmp_path / "game" / "game.tiled-project", project(Rock={"solid": True}))
    save(tmp_path / "game" / "._game.tiled-project", b"\0\5")
    assert blocked(save(tmp_path / "game" / "maps" / "map.tmx", text)) == "#... .... ...."


@pytest.mark.parametrize("value", [True, False, "true", "False"])
def test_a_truth_is_no_terrain_name(write, value):
    assert not load_level(write(layer("Walls", ROW, properties(terrain=value)))).ground().terrain


def test_only_collision_shapes_block(write):
    tiles = tileset(tile(0, objects("", thing(1, 0, 0, 8, 8), thing(2, 9, 9, 0, 0, "<point/>"))))
    for name in ("Decor", "Walls"):
        assert blocked(write(layer(name, "1"), tiles=tiles, size=(1, 1))) == "#. .."
    assert blocked(write(layer("no_collision", "1"), tiles=tiles, size=(1, 1))) == "."


def test_obstacles_replace_the_conventions(write):
    tiles = tileset(tile(0, type="Rock"), tile(1, properties(deep=True)), tile(2, type="wall"))
    things = objects("Things", thing(1, 0, 0, 16, 16, name="crate"))
    path = write(layer("Walls", ROW), layer("Trees", ".... .... ...4"), things, tiles=tiles)
    assert blocked(path, obstacles=["rock", "deep", "crate", "Trees"]) == "#... ##.. ...#"
    assert blocked(path, obstacles="Trees") == ".... .... ...#"
    assert blocked(path, obstacles=()) == OPEN


@pytest.mark.parametrize(
    "options",
    [
        {"costs": {"Wals": 2}},
        *({name: ["Wals"]} for name in ("obstacles", "extra_obstacles", "ignore")),
    ],
)
def test_an_unknown_name_lists_what_the_map_has(write, options):
    with pytest.raises(LevelError, match=r"'Wals'.*layers 'Walls'.*classes 'Rock'"):
        load_level(write(EMPTY_WALLS, tiles=tileset(tile(0, type="Rock"))), **options)


def test_nothing_tagged_is_an_error_only_for_the_ground(write):
    level = load_level(write(layer("Grass", ROW)))
    with pytest.raises(LevelError, match=r"map.tmx.*'Grass'.*obstacles=\(\)"):
        level.ground()


def test_costs_by_specificity_and_then_from_the_top(write):
    tiles = tileset(tile(1, properties(cost="2.5")))
    mud = layer("Mud", ".... 121. ....", properties(cost=3))
    road = objects("a", thing(1, 32, 0, 16, 48, properties(cost=0.5)))
    assert middle_costs(write(mud, road, tiles=tiles)) == [3, 2.5, 0.5, 1]
    assert load_level(write(layer("Walls", ROW))).ground().costs is None


def test_the_costs_argument_adds_to_the_conventions(write):
    tiles = tileset(tile(0, type="Bog"), tile(1, properties(cost=7)), tile(2, properties(wet=True)))
    path = write(layer("Mud", ROW), layer("Walls", "1... .... ...."), tiles=tiles)
    costs = {"Mud": 3, "bog": 4, "wet": 5}
    assert middle_costs(path, costs=costs) == [4, 7, 5, 3]
    assert blocked(path, costs=costs) == "#... .... ...."


def test_a_strip_thinner_than_a_cell_still_costs(write):
    path = write(objects("a", thing(1, 17, 0, 3, 48, properties(cost=9))))
    assert middle_costs(path) == [1, 9, 1, 1]


@pytest.mark.parametrize("cost", [0, -1, 1e12, float("nan"), "inf", "dear", "2,5", True])
def test_bad_costs_name_their_place(write, cost):
    with pytest.raises(LevelError, match=r"map.tmx, layer 'Mud': a cost must be"):
        load_level(write(layer("Mud", ROW, properties(cost=cost))))
    with pytest.raises(LevelError, match=r"costs\['Mud'\]"):
        load_level(write(layer("Mud", ROW)), costs={"Mud": cost})


@pytest.mark.parametrize(
    "options",
    [
        {"obstacles": 3},
        {"obstacles": [3]},
        {"costs": ["Mud"]},
        {"ignore": 3},
        {"extra_obstacles": [None]},
    ],
)
def test_bad_arguments_are_named(write, options):
    with pytest.raises(LevelError, match=next(iter(options))):
        load_level(write(EMPTY_WALLS), **options)


def test_terrain_comes_from_tiles_layers_and_objects(write):
    tiles = tileset(tile(1, properties(terrain="lava")))
    pond = layer("Pond", ROW, properties(terrain="water", solid=True))
    ice = objects("a", thing(1, 0, 0, 32, 16, properties(terrain="ice")))
    ground = load_level(write(pond, layer("Walls", ".... ...1 ...."), ice, tiles=tiles)).ground()
    assert drawn(ground.blocked) == BLOCKED
    assert {name: drawn(mask) for name, mask in ground.terrain.items()} == {
        "water": ".... #.#. ....",  # the wall on top hides it
        "lava": ".... .#.. ....",
        "ice": "##.. .... ....",
    }


def test_blocking_terrain_has_no_rim_of_plain_wall(write):
    pond = thing(1, 5, 5, 50, 37, properties(terrain="water", solid=True), "<ellipse/>")
    ground = load_level(write(objects("a", pond))).ground()
    assert ground.blocked.any()
    assert (ground.terrain["water"] == ground.blocked).all()
