"""Pictures and footprints of our own random maps, against Tiled's `tmxrasterizer`."""

import numpy as np
import pytest
from PIL import Image

from pathing import load_level
from pathing.check.painter import paint_map

from .maps import chunks, element, layer, objects, thing, tile, tileset
from .pictures import on_black, scene_picture, tiled_picture, wrong_share


def random_layer(name="a", flags=0b1110, count=4, size=(7, 6), **attributes):
    dice = np.random.default_rng(count)
    numbers = dice.integers(0, count + 1, size[::-1])
    flips = (dice.integers(0, 16, size[::-1]) & flags) << 28
    return layer(name, np.where(numbers, numbers | flips, 0).tolist(), **attributes)


def tile_objects(name="Things"):
    return objects(
        name,
        thing(1, 40, 60, 32, 48, gid=1),
        thing(2, 34, 50, gid=2 | 1 << 31),
        thing(3, 70, 30, 16, 32, gid=3 | 1 << 30, rotation=90),
        thing(4, 10, 90, gid=4, visible=0),
    )


def staggered(orientation, axis, index):
    options = {"orientation": orientation, "staggeraxis": axis, "staggerindex": index}
    flags = 0b1100 if orientation == "hexagonal" else 0b1110
    return [random_layer(flags=flags), tile_objects()], options | {"hexsidelength": 6}


TALL = tileset(element("tileoffset", x=3, y=-5), size=(16, 24))
MAPS = {
    "flips": ([random_layer()], {}),
    "margins": ([random_layer()], {"tiles": tileset(margin=2, spacing=3)}),
    "isometric": ([random_layer(), tile_objects()], {"orientation": "isometric", "tileheight": 8}),
    "hexagon turns": ([random_layer(flags=0b1111)], {"orientation": "hexagonal"}),
    "infinite": (
        [chunks("a", dict.fromkeys([(-16, -16), (16, 0)], "1234...4321.2..3 " * 16))],
        {"infinite": 1},
    ),
    "groups": (
        [
            element("imagelayer", element("image", source="tiles.png"), offsetx=20, offsety=9),
            element(
                "group", random_layer(opacity=0.8), offsetx=5, opacity=0.5, tintcolor="#ff8040"
            ),
            element("group", random_layer(count=5), visible=0),
        ],
        {},
    ),
    **{
        order: ([random_layer()], {"tiles": TALL, "renderorder": order})
        for order in ("right-down", "right-up", "left-down", "left-up")
    },
    **{
        where: ([tile_objects()], {"tiles": tileset(objectalignment=where)})
        for where in ("unspecified", "topleft", "center", "right", "bottom")
    },
    **{
        f"{orientation} {axis} {index}": staggered(orientation, axis, index)
        for orientation in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    },
}


@pytest.mark.parametrize("name", MAPS)
def test_pictures_match_tileds(write, name, window, run_tiled, tmp_path):
    layers, options = MAPS[name]
    path = write(*layers, size=(7, 6), **options)
    level, expected = load_level(path), tiled_picture(path, run_tiled, tmp_path)
    assert expected.any()
    # Programs round the pixels of a slanted tile differently.
    slack, allowed = (1, 0.03) if name == "hexagon turns" else (0, 0)
    assert wrong_share(scene_picture(level, window), expected, slack) <= allowed
    assert wrong_share(on_black(paint_map(level.contents.map)), expected, slack) <= allowed


@pytest.mark.parametrize("with_shapes", [False, True])
def test_obstacles_lie_where_tiled_draws_them(write, with_shapes, run_tiled, tmp_path):
    """The tile is white just where it blocks, so the picture is the expected grid."""
    boxes = [(0, 0, 6, 4), (8, 10, 8, 14)] if with_shapes else [(0, 0, 16, 24)]
    image = Image.new("RGBA", (16, 24))
    for x, y, width, height in boxes:
        image.paste("white", (x, y, x + width, y + height))
    image.save(tmp_path / "white.png")
    shapes = objects("", *(thing(1, *box) for box in boxes if with_shapes))
    tiles = tileset(
        element("tileoffset", x=3, y=-5), tile(0, shapes), size=(16, 24), image="white.png"
    )
    things = objects("Walls", thing(1, 20, 100, 32, 48, gid=1 | 1 << 31, rotation=90))
    path = write(random_layer("Walls", count=1, offsety=7), things, tiles=tiles, size=(9, 9))
    expected = tiled_picture(path, run_tiled, tmp_path)[::-1, :, 0] > 0
    assert (load_level(path).ground(1).blocked == expected).all()


@pytest.mark.parametrize("name", ["isometric", "staggered x even", "hexagonal y odd"])
def test_slanted_walls_lie_under_their_pictures(write, name, run_tiled, tmp_path):
    options = MAPS[name][1]
    height = options.get("tileheight", 16)
    dot = Image.new("RGBA", (16, height))
    dot.paste("white", (7, height // 2 - 1, 9, height // 2 + 1))
    dot.save(tmp_path / "dot.png")
    tiles = tileset(size=dot.size, image="dot.png")

    def dots(cells):
        path = write(
            layer("Walls", cells.astype(int).tolist()), tiles=tiles, size=(7, 6), **options
        )
        return tiled_picture(path, run_tiled, tmp_path)[::-1, :, 0] > 0, path

    walls = np.random.default_rng(0).random((6, 7)) < 0.5
    on_floors, _ = dots(~walls)
    on_walls, path = dots(walls)
    blocked = load_level(path).ground(1).blocked
    assert blocked[on_walls].all() and not blocked[on_floors].any()
