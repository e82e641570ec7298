import gc
import os
import threading
import time
import tracemalloc
from contextlib import suppress

import arcade
import numpy as np
import pytest

from pathing import LevelError, load_level
from pathing.tiled import files

from .maps import (
    drawn,
    element,
    layer,
    objects,
    properties,
    save,
    thing,
    tile,
    tileset,
    write_sheet,
)
from .pictures import scene_picture

EXTERNAL = element("tileset", firstgid=1, source="tiles.tsx")


def poll_until_reloaded(level):
    deadline = time.monotonic() + 10
    while not level.poll():
        assert time.monotonic() < deadline, "the save was not noticed"


def assert_quiet(level):
    assert not any(level.poll() for _ in range(20))


def test_every_save_is_followed(write):
    level = load_level(write(layer("Walls", "1..."), size=(4, 1)))
    level.ground()
    for revision, walls in enumerate([".1..", "..1.", "...1"], 1):
        assert_quiet(level)
        write(layer("Walls", walls), objects("a", thing(1, revision, 0)), size=(4, 1))
        poll_until_reloaded(level)
        assert (level.revision, level.objects[0].position) == (revision, (revision, 16))
        assert drawn(level.ground().blocked) == walls.replace("1", "#")


def test_a_save_that_changes_no_timestamp_is_noticed(write, monkeypatch):
    stamp = (time.time_ns() // 10**9 * 10**9,) * 4  # a file system that counts whole seconds
    monkeypatch.setattr(files._Snapshot, "_read_stamp", lambda _: stamp)
    monkeypatch.setattr(time, "time_ns", lambda: stamp[0])
    level = load_level(write(layer("Walls", "1."), size=(2, 1)))
    assert_quiet(level)
    write(layer("Walls", ".1"), size=(2, 1))
    poll_until_reloaded(level)
    assert drawn(level.ground().blocked) == ".#"


def test_tilesets_templates_and_images_are_watched(write, tmp_path, window):
    save(tmp_path / "tiles.tsx", tileset(tile(0, type="wall")))
    save(tmp_path / "a.tx", element("template", element("object", name="old")))
    things = objects("b", thing(1, 0, 0, template="a.tx"))
    level = load_level(write(layer("a", "12"), things, tiles=EXTERNAL, size=(2, 1)))
    before = scene_picture(level, window)

    save(tmp_path / "tiles.tsx", tileset(tile(1, type="wall")))
    poll_until_reloaded(level)
    assert drawn(level.ground().blocked) == ".#"
    save(tmp_path / "a.tx", element("template", element("object", name="new")))
    poll_until_reloaded(level)
    assert level.objects[0].name == "new"
    write_sheet(tmp_path / "tiles.png", seed=1)
    poll_until_reloaded(level)
    after = scene_picture(level, window)
    assert (after != before).any()
    assert (after == scene_picture(load_level(level.path), window)).all()


def test_the_last_of_many_files_is_watched(write, tmp_path):
    for number in range(30):
        write_sheet(tmp_path / f"{number}.png")
    images = (element("image", source=f"{number}.png") for number in range(30))
    level = load_level(write(*(element("imagelayer", image) for image in images)))
    write_sheet(tmp_path / "29.png", seed=1)
    poll_until_reloaded(level)
    assert level.revision == 1


LINK_INTO_WALL = thing(1, 24, 8, 0, 0, element("polyline", points="0,0 -16,0"), type="link")
BREAKAGES = {
    "cut off": lambda write: save(write(), "<map><lay"),
    "deleted": lambda write: os.remove(write()),
    "nothing tagged": lambda write: write(layer("Grass", "11")),
    "bad cost": lambda write: write(layer("Walls", "11", properties(cost=-1))),
    "link in a wall": lambda write: write(layer("Walls", "1."), objects("a", LINK_INTO_WALL)),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_broken_save_is_reported_once_and_keeps_the_level(write, breakage):
    level = load_level(write(layer("Walls", ".1")))
    ground, sprites = level.ground(), list(level.scene["Walls"])
    BREAKAGES[breakage](write)
    with pytest.raises(LevelError):
        poll_until_reloaded(level)
    assert_quiet(level)
    with pytest.raises(LevelError):
        level.reload()
    assert (level.revision, level.ground(), list(level.scene["Walls"])) == (0, ground, sprites)
    write(layer("Walls", ".1"))
    poll_until_reloaded(level)
    assert level.revision == 1


def test_a_missing_file_that_appears_is_picked_up(write, tmp_path):
    level = load_level(write(layer("Walls", "1")))
    write(layer("Walls", "11"), tiles=EXTERNAL)
    with pytest.raises(LevelError, match=r"tiles\.tsx"):
        poll_until_reloaded(level)
    save(tmp_path / "tiles.tsx", tileset())
    poll_until_reloaded(level)
    assert level.ground().blocked.sum() == 2


def test_the_games_own_things_stay(write):
    level = load_level(write(layer("Floor", "111"), layer("Old", "1"), layer("Roof", "1")))
    scene = level.scene
    coin, untouched, _ = scene["Floor"]
    coin.kill()
    guest = scene.add_sprite("Floor", arcade.Sprite())
    actors = scene.add_sprite_list_before("Actors", "Roof")
    scene["Roof"].visible = False
    write(layer("Floor", "11."), layer("Actors", "2"), layer("Roof", "1"))
    level.reload()
    assert level.scene is scene
    assert list(scene["Floor"]) == [untouched, guest]
    assert scene["Actors"] is actors and not scene["Roof"].visible
    assert scene._sprite_lists == [
        scene[name] for name in ("Floor", "Actors (2)", "Actors", "Roof")
    ]


def test_a_new_tint_colours_the_tiles_and_revives_none(write):
    level = load_level(write(layer("Coins", "11")))
    taken, left = level.scene["Coins"]
    taken.kill()
    write(layer("Coins", "11", tintcolor="#ff8000", opacity=0.5))
    level.reload()
    assert (list(level.scene["Coins"]), left.color) == ([left], (255, 128, 0, 127))


def test_tiles_start_and_stop_being_animated(write):
    frames = (element("frame", tileid=number, duration=100) for number in (1, 2))
    tiles = tileset(tile(0, element("animation", *frames)))
    level = load_level(write(layer("a", "1223"), tiles=tiles))
    sprites = level.scene["a"]
    write(layer("a", "2123"), tiles=tiles)
    level.reload()
    level.update_animation(0.15)
    shown = [sprite.texture for sprite in sorted(sprites, key=lambda sprite: sprite.center_x)]
    assert len(shown) == 4 and shown[:2] == shown[2:]


def test_a_repainted_tile_gets_its_new_hit_box(write):
    tiles = tileset(tile(1, objects("", thing(1, 0, 0, 4, 16))))
    level = load_level(write(layer("a", "1"), tiles=tiles))
    level.scene["a"].enable_spatial_hashing(4)
    assert arcade.get_sprites_at_point((12, 40), level.scene["a"])
    write(layer("a", "2"), tiles=tiles)
    level.reload()
    found = [len(arcade.get_sprites_at_point((x, 40), level.scene["a"])) for x in (2, 12)]
    assert found == [1, 0]


def test_a_tile_object_keeps_its_sprite(write):
    level = load_level(write(objects("a", thing(5, 0, 16, gid=1))))
    [sprite] = level.scene["a"]
    sprite.position = (1, 2)
    write(objects("a", thing(4, 0, 0, gid=1), thing(5, 0, 16, 0, 0, properties(hp=3), gid=2)))
    level.reload()
    assert level.scene["a"][1] is sprite
    assert (sprite.position, sprite.properties["hp"]) == ((1, 2), 3)


@pytest.mark.parametrize("tile_size", [(16, 16), (20, 24)])
def test_a_reloaded_scene_looks_like_a_fresh_one(write, window, tile_size):
    dice = np.random.default_rng(0)

    def random_save():
        size = dice.integers(3, 6, 2)
        layers = [
            layer(name, dice.integers(0, 4, size[::-1]).tolist(), opacity=dice.choice([0.5, 1]))
            for name in dice.choice(list("abc"), dice.integers(1, 5))
        ]
        things = (
            thing(
                number, *dice.integers(8, 48, 2), *dice.choice([16, 32], 2), gid=dice.integers(1, 4)
            )
            for number in dice.permutation(6)[:4]
        )
        layers.insert(dice.integers(len(layers)), objects("things", *things))
        return write(*layers, size=size, tiles=tileset(size=tile_size))

    level = load_level(random_save())
    for _ in range(25):
        fresh = scene_picture(load_level(level.path), window)
        assert (scene_picture(level, window) == fresh).all()
        random_save()
        level.reload()


def test_a_reload_in_small_steps_changes_the_revision_last(write, monkeypatch):
    monkeypatch.setattr("pathing.scene.level.level._SECONDS_PER_POLL", 0)
    level = load_level(write(layer("Walls", "1"), size=(50, 50)))
    walls, counts = level.scene["Walls"], set()
    write(layer("Walls", [[1] * 50] * 50), size=(50, 50))
    while not level.poll():
        assert (level.revision, level.ground().blocked.sum()) == (0, 1)
        counts.add(len(walls))
    assert len(counts) > 3
    assert (len(walls), level.ground().blocked.sum()) == (2500, 2500)


def test_reloading_leaks_nothing(write, tmp_path, window):
    level = load_level(write(layer("Walls", "1")))

    def memory_after(reloads):
        for count in range(reloads):
            write_sheet(tmp_path / "tiles.png", seed=count)
            level.reload()
            write(layer("Walls", [[count % 2, 2, 3, 4] * 5] * 20))
            poll_until_reloaded(level)
            level.ground()
            level.scene.draw()
        gc.collect()
        return tracemalloc.get_traced_memory()[0], threading.active_count()

    tracemalloc.start()
    try:
        sizes, threads = zip(*map(memory_after, (10, 50, 50)), strict=True)
    finally:
        tracemalloc.stop()
    # A leak shows in both stretches. One of Python's own tables may double in either.
    assert min(sizes[1] - sizes[0], sizes[2] - sizes[1]) < 50_000
    assert len(set(threads)) == 1


@pytest.mark.parametrize("name", ["map.tmx", "tiles.tsx", "tiles.png"])
def test_a_save_that_is_seen_while_it_is_locked_is_read_once_it_is_free(
    write, tmp_path, monkeypatch, name
):
    save(tmp_path / "tiles.tsx", tileset())
    level = load_level(write(layer("Walls", "1"), tiles=EXTERNAL))
    before = level.scene["Walls"][0].texture

    def open_unless_locked(path, mode):
        if path.endswith(name):
            raise PermissionError(13, "Permission denied")
        return open(path, mode)

    monkeypatch.setattr(files, "open", open_unless_locked, raising=False)
    monkeypatch.setattr(files, "_FINE_TICK", 0)
    monkeypatch.setattr(files, "_COARSE_TICK", 0)
    write_sheet(tmp_path / "tiles.png", seed=1)
    write(layer("Walls", "11"), tiles=EXTERNAL)
    with suppress(LevelError):
        poll_until_reloaded(level)
    assert_quiet(level)
    monkeypatch.delattr(files, "open")
    poll_until_reloaded(level)
    assert level.ground().blocked.sum() == 2 and level.scene["Walls"][0].texture is not before
    assert_quiet(level)
