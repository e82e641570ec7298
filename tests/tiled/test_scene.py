import arcade
import numpy as np
from PIL import Image

from pathing import load_level

from .maps import element, layer, objects, properties, thing, tile, tileset
from .pictures import scene_picture


def test_a_list_for_each_layer_by_name(write):
    group = element("group", layer("a", "11"), objects("Things"), name="g", visible=0)
    scene = load_level(write(layer("a", "1"), group)).scene
    assert [len(scene[name]) for name in ("a", "a (2)", "Things")] == [1, 2, 0]
    assert (scene["a"].visible, scene["a (2)"].visible) == (True, False)
    assert scene["a"][0].position == (8, 40)


def test_sprites_own_their_properties_and_share_textures(write):
    tiles = tileset(tile(0, properties(worth=5), type="coin"))
    first, second = load_level(write(layer("a", "11"), tiles=tiles)).scene["a"]
    first.properties["worth"] = 0
    assert second.properties == {"worth": 5, "class": "coin", "tile_id": 0}
    assert first.texture is second.texture


def test_hit_boxes_follow_flipped_collision_shapes(write):
    tiles = tileset(tile(0, objects("", thing(1, 0, 0, 4, 8))))
    [sprite] = load_level(write(layer("a", [[1 | 1 << 31]]), tiles=tiles, size=(1, 1))).scene["a"]
    assert (sprite.left, sprite.right, sprite.bottom, sprite.top) == (12, 16, 8, 16)


def test_animated_tiles_and_the_games_sprites_animate(write):
    frames = [element("frame", tileid=number, duration=100 * number) for number in (1, 2)]
    tiles = tileset(tile(0, element("animation", *frames)))
    level = load_level(write(layer("a", "123"), tiles=tiles))
    animated, first, second = level.scene["a"]
    guest, steps = arcade.Sprite(), []
    guest.update_animation = steps.append
    level.scene.add_sprite("a", guest)
    shown = [animated.texture]
    for _ in range(4):
        level.scene.update_animation(0.08)
        shown.append(animated.texture)
    assert shown == [each.texture for each in (first, first, second, second, first)]
    guest.kill()
    level.update_animation(0.1)
    assert (animated.texture, steps) == (second.texture, [0.08] * 4)


def test_features_newer_than_the_oracle(write, window, tmp_path):
    """A part of an image, fitted to the cell, over an image that repeats."""
    part = tile(0, element("image", source="tiles.png"), x=8, y=4, width=32, height=32)
    tiles = element("tileset", part, firstgid=1, tilerendersize="grid")
    backdrop = element("imagelayer", element("image", source="tiles.png"), repeatx=1, offsetx=4)
    level = load_level(write(backdrop, layer("a", "1"), tiles=tiles, size=(8, 3)))
    sheet = np.asarray(Image.open(tmp_path / "tiles.png"))
    expected = np.roll(np.hstack([sheet, sheet]), 4, axis=1)
    expected[:16, :16] = sheet[4:36:2, 8:40:2]
    assert (scene_picture(level, window) == expected).all()


def test_text_is_drawn_in_its_box(write, window):
    text = element("text", "Hi you", color="#ff0000", wrap=1, halign="right", pixelsize=12)
    picture = scene_picture(load_level(write(objects("a", thing(1, 32, 8, 24, 32, text)))), window)
    rows, columns = np.nonzero(picture[..., 0])
    assert not picture[..., 1:].any()
    assert columns.min() >= 32 and 52 <= columns.max() < 56
    assert rows.min() >= 8 and np.ptp(rows) > 16  # two lines
