import pytest

from pathing import LevelError, load_level

from .maps import drawn, element, layer, objects, save, thing, tile, tileset, write_sheet
from .pictures import scene_picture

WALLS = layer("Walls", "12.. .... ....")


def collection(*sources, **attributes):
    tiles = (
        tile(number, element("image", source=source, width=16, height=32))
        for number, source in enumerate(sources)
    )
    return element("tileset", *tiles, **{"firstgid": 1, "name": "things"} | attributes)


@pytest.mark.parametrize("source", ["E:\\art\\old.png", "gone.png", "drawing.svg"])
def test_an_unused_image_has_no_effect(write, tmp_path, caplog, source):
    save(tmp_path / "drawing.svg", "<svg/>")
    tiles = collection("tiles.png", "tiles.png", source) + tileset(image=source, firstgid=9)
    level = load_level(write(WALLS, tiles=tiles), ignore=["things:2"])
    assert level.ground().blocked.any() and len(level.scene["Walls"]) == 2
    assert not caplog.records


@pytest.mark.parametrize(
    ("tiles", "height", "expected"),
    [
        (tileset(image="C:/Users/me/gone.png"), 16, ".... ##.. ...."),
        (collection("gone.png", "gone.png"), 32, "##.. ##.. ...."),
    ],
)
def test_a_missing_image_is_a_marker_and_is_logged_once(
    write, window, caplog, tiles, height, expected
):
    level = load_level(write(layer("Walls", ".... 12.. ...."), tiles=tiles))
    level.reload()
    assert drawn(level.ground().blocked) == expected
    sprite = level.scene["Walls"][0]
    assert (sprite.left, sprite.right, sprite.bottom, sprite.top) == (0, 16, 16, 16 + height)
    picture = scene_picture(level, window)
    assert tuple(picture[31, 8]) == (255, 0, 0) and not picture[:, 32:].any()
    assert ["gone.png" in record.message for record in caplog.records] == [True]


def test_a_missing_backdrop_is_one_marker(write):
    sky = element("imagelayer", element("image", source="gone.png"), name="Sky", repeatx=1)
    assert len(load_level(write(sky, WALLS)).scene["Sky"]) == 1


def test_a_marker_for_a_huge_tile_is_small_and_stretched(write):
    things = objects("a", thing(1, 0, 0, gid=1))
    [sprite] = load_level(write(things, tiles=tileset(size=(10**6, 16), image="gone.png"))).scene[
        "a"
    ]
    assert (sprite.size, sprite.texture.size) == ((10**6, 16), (512, 16))


@pytest.mark.parametrize("source", ["tiles.png", "renamed.png"])
def test_a_reload_keeps_the_last_good_picture(write, tmp_path, window, caplog, source):
    level = load_level(write(WALLS))
    good = scene_picture(level, window)
    (tmp_path / "tiles.png").unlink()
    door = objects("Collision", thing(1, 48, 32, 16, 16))
    write(WALLS, door, tiles=tileset(image=source))
    level.reload()
    level.reload()
    assert (scene_picture(level, window) == good).all()
    assert drawn(level.ground().blocked) == "##.. .... ...#"
    assert [source in record.message for record in caplog.records] == [True]

    write_sheet(tmp_path / source, seed=1)
    assert any(level.poll() for _ in range(10_000))
    assert (scene_picture(level, window) == scene_picture(load_level(level.path), window)).all()
    assert (scene_picture(level, window) != good).any()


def test_a_damaged_frame_of_an_animation_is_found_with_the_map(write):
    frames = element("animation", element("frame", tileid=1, duration=100))
    tiles = collection("tiles.png", "map.tmx").replace("</tile>", f"{frames}</tile>", 1)
    with pytest.raises(LevelError, match="cannot be read as an image"):
        load_level(write(layer("a", "1"), tiles=tiles))
