"""A game that switches from `arcade.load_tilemap` sees the same sprites."""

import json

import arcade
import numpy as np
import pytest

from pathing import LevelError, load_level

from .maps import blocked_at, element, layer, objects, properties, thing, tile, tileset

# All but test_map_6, whose tileset has a transparent colour that Arcade ignores and Tiled does not.
BUNDLED = [
    *("level_1", "level_2", "map", "map2_level_1", "map2_level_2", "map_with_ladders"),
    *("pymunk_test_map", "test_objects", *(f"test_map_{number}" for number in (1, 2, 3, 5, 7))),
]
ROUNDING = 0.0051  # Arcade puts a tile object on a hundredth of a pixel.
NUMBERS = ("position", "size", "scale", "angle", "velocity", "depth")
VALUES = (
    *("color", "visible", "properties"),
    *("boundary_left", "boundary_right", "boundary_bottom", "boundary_top"),
)


def assert_same_sprite(ours, theirs, pixels_seen):
    assert isinstance(ours, type(theirs))
    for name in NUMBERS:
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), abs=ROUNDING), name
    for name in VALUES:
        assert getattr(ours, name) == getattr(theirs, name), name
    corners = [np.array(sprite.hit_box.get_adjusted_points()) for sprite in (ours, theirs)]
    assert corners[0].shape == corners[1].shape and np.abs(corners[0] - corners[1]).max() < ROUNDING
    if (ours.texture, theirs.texture) not in pixels_seen:
        pixels_seen.add((ours.texture, theirs.texture))
        assert ours.texture.image.tobytes() == theirs.texture.image.tobytes()
        assert ours.texture._vertex_order == theirs.texture._vertex_order
        if theirs.texture.file_path:  # Arcade leaves it out for part of a sheet
            assert ours.texture.file_path.samefile(theirs.texture.file_path)


def has_tiles(sprites):
    """Arcade does not draw texts."""
    return any(sprite.texture.file_path for sprite in sprites)


def assert_same_scene(scene, tile_map):
    lists, pixels_seen = tile_map.sprite_lists, set()
    filled = [name for name, sprites in scene._name_mapping.items() if has_tiles(sprites)]
    assert filled == [name for name, sprites in lists.items() if len(sprites)]
    for name, theirs in lists.items():
        ours = scene[name]
        assert (len(ours), ours.visible, ours.color) == (len(theirs), theirs.visible, theirs.color)
        assert ours.properties == theirs.properties
        for pair in zip(ours, theirs, strict=True):
            assert_same_sprite(*pair, pixels_seen)


@pytest.mark.parametrize("scaling", [1, 0.3])
@pytest.mark.parametrize("name", BUNDLED)
def test_arcades_maps_give_the_same_scene(name, scaling):
    path = f":resources:tiled_maps/{name}.json"
    level = load_level(path, scaling=scaling)
    tile_map = arcade.load_tilemap(path, scaling=scaling, lazy=True)
    assert (level.properties, level.background_color) == (
        tile_map.properties or {},
        tile_map.background_color,
    )
    assert_same_scene(level.scene, tile_map)
    for layer_name, theirs in tile_map.object_lists.items():
        ours = [each for each in level.objects if each.layer == layer_name and each.shape != "tile"]
        assert [(each.name, each.type, each.properties) for each in ours] == [
            (each.name, each.type, each.properties or {}) for each in theirs
        ]


FRAMES = element("animation", *(element("frame", tileid=n, duration=100 * n) for n in (1, 2)))
ARCADE_NEEDS = {
    "tiledversion": "1.10.2",
    "renderorder": "right-down",
    "nextobjectid": 9,
    "nextlayerid": 9,
    "infinite": 0,
}


def both(write, *layers, tiles=(), scaling=1):
    sheet = tileset(*tiles, tilecount=12, columns=4).replace(
        "<image ", '<image width="64" height="48" '
    )
    layers = [each.replace(" name=", ' id="1" name=', 1) for each in layers]
    path = write(*layers, tiles=sheet, **ARCADE_NEEDS)
    tile_map = arcade.load_tilemap(path, scaling=scaling, lazy=True)
    return load_level(path, scaling=scaling).scene, tile_map


@pytest.mark.parametrize("scaling", [1, 2.5])
def test_shapes_flips_tints_and_objects_are_the_same(write, scaling):
    notch = element("polygon", points="0,0 12,0 6,4 12,12 0,12 0,0")
    shapes = [
        thing(1, 1, 2, 0, 0, notch),
        thing(1, 2, 1, 12, 8, "<ellipse/>"),
        thing(1, 1, 1, 4, 9),
    ]
    tiles = [tile(number, objects("", shape, id=1)) for number, shape in enumerate(shapes)]
    rows = [[gid | flips << 30 for flips in range(4)] for gid in (1, 2, 3)]
    lift = properties(change_x=2, boundary_left=1.5, boundary_top=70)
    things = objects(
        "Things",
        thing(1, 40, 40, 8, 24, lift, gid=3, rotation=30, name="lift", type="moving"),
        thing(2, 0, 16, 16, 16, gid=4),
    )
    picture = element("image", source="tiles.png")
    scene, tile_map = both(
        write,
        element("imagelayer", properties(depth=3), picture, name="Sky", offsetx=3, offsety=4),
        layer("a", rows, properties(x=1), opacity=0.5, tintcolor="#ff8040", visible=0),
        layer("b", [[4 | flips << 29 for flips in range(first, first + 4)] for first in (0, 4, 0)]),
        things,
        tiles=tiles,
        scaling=scaling,
    )
    assert_same_scene(scene, tile_map)


def test_objects_are_in_the_files_order_unless_that_would_look_wrong(write):
    def order(x):
        things = objects(
            "a", thing(1, 0, 40, gid=1, name="low"), thing(2, x, 32, gid=1, name="high")
        )
        return [sprite.properties["name"] for sprite in load_level(write(things)).scene["a"]]

    assert (order(16), order(15)) == (["low", "high"], ["high", "low"])


def test_a_lift_carries_the_player_in_arcades_engine():
    def ride(scene):
        lift = scene["Moving Platforms"][0]
        player = arcade.SpriteSolidColor(20, 20, lift.center_x, lift.top + 11)
        engine = arcade.PhysicsEnginePlatformer(player, scene["Moving Platforms"])
        return [(engine.update(), player.position)[1] for _ in range(300)]

    path = ":resources:tiled_maps/map_with_ladders.json"
    track = ride(load_level(path, scaling=0.5).scene)
    assert track == ride(arcade.Scene.from_tilemap(arcade.load_tilemap(path, 0.5, lazy=True)))
    assert np.ptp(track, axis=0).max() > 200


def test_a_save_changes_only_the_motion_that_the_designer_changed(write):
    def save(**motion):
        return write(objects("a", thing(1, 0, 16, 0, 0, properties(**motion), gid=1)))

    level = load_level(save(change_x=2, change_y=1, boundary_left=0, boundary_top="high"))
    [lift] = level.scene["a"]
    assert lift.boundary_top is None
    lift.change_x, lift.scale = -2, 3
    save(change_x=2, boundary_right=90)
    level.reload()
    assert (lift.velocity, lift.boundary_left, lift.boundary_right) == ((-2, 0), None, 90)
    assert lift.scale == (3, 3)


def hold_back(scene):
    scene["a"][0].time -= 0.12


def move_to_another_list(scene):
    scene.add_sprite("b", scene["a"].pop(0))


def kill_and_put_back(scene):
    sprite = scene["a"][1]
    sprite.kill()
    scene.update_animation(0.125)
    scene["a"].append(sprite)


def play_backwards(scene):
    sprite = scene["a"][0]
    sprite.animation = arcade.TextureAnimation(list(sprite.animation.keyframes[::-1]))


def grow(scene):
    scene["a"][0].scale = 3


def update_one(scene):
    scene["a"][1].update_animation(0.125)


@pytest.mark.parametrize(
    "act", [hold_back, move_to_another_list, kill_and_put_back, play_backwards, grow, update_one]
)
def test_animated_tiles_answer_the_game_in_the_same_way(write, act):
    ours, tile_map = both(write, layer("a", "111. .... ...."), tiles=[tile(0, FRAMES)], scaling=2)
    scenes = ours, arcade.Scene.from_tilemap(tile_map)
    pairs = list(zip(ours["a"], scenes[1]["a"], strict=True))
    for step in range(30):
        for scene in scenes:
            if step == 10:
                act(scene)
            scene.update_animation(1 / 32)
        for pair in pairs:
            assert_same_sprite(*pair, set())
            assert pair[0].time == pair[1].time


def test_a_frame_with_no_duration_ends_the_animation_as_in_tiled(write):
    frames = (element("frame", tileid=n, duration=time) for n, time in enumerate((100, 0, 100)))
    level = load_level(
        write(layer("a", "12"), tiles=tileset(tile(0, element("animation", *frames))))
    )
    animated, last = level.scene["a"]
    for _ in range(5):
        level.update_animation(0.11)
        assert animated.texture is last.texture


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "hexagonal", "oblique"])
@pytest.mark.parametrize("scaling", [0.3, 2])
def test_scaling_multiplies_every_length(write, orientation, scaling):
    line = element("polyline", points="0,0 8,4")
    things = objects(
        "Walls",
        thing(1, 4, 4, 12, 8, rotation=20),
        thing(2, 50, 20, 8, 12, gid=1),
        thing(3, 30, 30, 0, 0, line, properties(cost=10), type="link"),
        thing(4, 9, 9, 30, 9, element("text", "hi")),
        offsetx=2,
    )
    tiles = tileset(element("tileoffset", x=1, y=2), tile(0, objects("", thing(1, 0, 0, 8, 8))))
    sky = element("imagelayer", element("image", source="tiles.png"), name="Sky", repeatx=1)
    options = {"orientation": orientation, "hexsidelength": 6, "skewx": 4, "tiles": tiles}
    path = write(sky, layer("Solid", "1... .... ...2"), things, **options)

    def lengths(level):
        ground, [link] = level.ground(), level.ground().links
        sprites = [sprite for name in ("Sky", "Solid", "Walls") for sprite in level.scene[name]]
        parts = [level.bounds, level.tile_size, ground.origin, ground.cell_size, link.cost]
        parts += [link.start, link.end, *(item.points for item in level.objects)]
        parts += [(sprite.size, *sprite.hit_box.get_adjusted_points()) for sprite in sprites]
        return np.hstack([np.ravel(part) for part in parts])

    plain, scaled = load_level(path), load_level(path, scaling=scaling)
    scaled.reload()
    assert lengths(scaled) == pytest.approx(lengths(plain) * scaling)
    assert np.array_equal(scaled.ground().blocked, plain.ground().blocked)


@pytest.mark.parametrize("scaling", [0, -1, 1e9, float("nan"), "2", None, (1, 2)])
def test_a_bad_scaling_is_named(write, scaling):
    with pytest.raises(LevelError, match="scaling must be a number"):
        load_level(write(), scaling=scaling)


def test_all_of_arcades_maps_load(caplog):
    folder = arcade.resources.resolve(":resources:tiled_maps")
    maps = [path for path in folder.iterdir() if "layers" in json.loads(path.read_bytes())]
    assert {path.stem for path in maps} >= {*BUNDLED, "test_map_6"}
    for path in maps:
        level = load_level(path)
        assert len(level.scene)
        if "Platforms" in level.scene:
            ground = level.ground()
            for sprite in level.scene["Platforms"]:
                corners = np.array(sprite.hit_box.get_adjusted_points())
                assert blocked_at(ground, 0.98 * corners[0] + 0.02 * corners.mean(axis=0)), path
    assert not caplog.records


def test_colours_and_files_have_the_same_types(write):
    values = element(
        "properties",
        element("property", name="glow", type="color", value="#80102030"),
        element("property", name="sound", type="file", value="../sounds/a.wav"),
        element("property", name="unset", type="file", value=""),
    )
    things = objects("a", thing(1, 0, 16, 16, 16, values, gid=1))
    scene, tile_map = both(write, things)
    ours, theirs = scene["a"][0].properties, tile_map.sprite_lists["a"][0].properties
    assert ours == theirs and ours["glow"].alpha == 128
    assert all(type(ours[key]) is type(theirs[key]) for key in theirs)
