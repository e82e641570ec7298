"""Maps from games, other loaders' test suites and Tiled itself. These need --data."""

import numpy as np
import pytest

from pathing import LevelError, load_level

from .maps import blocked_at
from .pictures import scene_picture, tiled_picture, wrong_share

BROKEN = ("halfsaved_", "missing_tileset", "gid_out_of")
# Tiled 1.8 draws these otherwise: it has its own marker for a missing image, lacks a feature, or
# pads a small chunk.
BEYOND_THE_ORACLE = (
    "cross_template",
    "b64_zstd",
    "missing_image",
    "v19_sub",
    "v19_tile",
    "oblique",
    "forest",
    "all_layer_types",
    "infinite_map/",
)


def maps_in(data):
    real, features = data / "tiled" / "real", data / "tiled" / "features"
    small = [path for path in features.iterdir() if path.suffix.lower() in (".tmx", ".tmj")]
    return [real / name for name in (real / "MAPS.txt").read_text().split()] + sorted(small)


def is_among(path, parts):
    return any(part in "/".join(path.parts[-2:]) for part in parts)


def test_every_map_loads_unless_it_is_broken(data):
    for path in maps_in(data):
        if is_among(path, BROKEN):
            with pytest.raises(LevelError):
                load_level(path)
        else:
            assert not load_level(path, obstacles=()).ground().blocked.all(), path


def test_both_formats_load_alike(data):
    def summary(path):
        level = load_level(path)
        try:
            blocked = level.ground().blocked.tolist()
        except LevelError:  # nothing is tagged
            blocked = None
        return blocked, level.objects, [each.properties for each in level.contents.map.layers]

    twins = [path for path in maps_in(data) if path.suffix == ".tmj" and not is_among(path, BROKEN)]
    twins = [path for path in twins if path.with_suffix(".tmx").exists()]
    assert len(twins) > 40
    for path in twins:
        assert summary(path) == summary(path.with_suffix(".tmx")), path


def test_pictures_match_tileds(data, window, run_tiled, tmp_path):
    for path in maps_in(data):
        if not is_among(path, BROKEN + BEYOND_THE_ORACLE):
            ours = scene_picture(load_level(path), window)
            theirs = tiled_picture(path, run_tiled, tmp_path)
            window.ctx.gc()
            assert not wrong_share(ours, theirs) or wrong_share(ours, theirs, 1) < 1e-3, path


def test_mana_world_blocks_its_collision_layer(data):
    path = data / "tiled/real/manaworld/maps/009-2.tmx"
    text = path.read_text().split('name="Collision"')[1].split('"csv">')[1].split("<")[0]
    expected = np.array([row.strip(",").split(",") for row in text.split()]) != "0"
    assert (load_level(path).ground().blocked[::-1] == expected).all()


@pytest.mark.parametrize(
    ("name", "walls", "open_ground"),
    [
        ("kidscancode_kenney/maps/level1.tmx", "wall", "zombie"),
        ("tuxemon/maps/candy_town.tmx", "collision", None),
        ("phaser_tutorial/tilemaps/tuxemon-town.json", None, "Spawn Point"),
    ],
)
def test_games_need_no_arguments(data, name, walls, open_ground):
    level = load_level(data / "tiled/real" / name)
    ground = level.ground()
    assert 0.05 < ground.blocked.mean() < 0.6
    for kind, expected in ((walls, True), (open_ground, False)):
        things = [item for item in level.objects if kind in (item.name, item.type)]
        found = {blocked_at(ground, item.position) for item in things if item.shape != "polygon"}
        assert found == ({expected} if kind else set())
