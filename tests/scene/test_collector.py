import gc

import pytest

from pathing import LevelError, load_level
from pathing.collector import collector_held

from ..tiled.maps import map_text, objects, save, thing


@pytest.fixture(autouse=True)
def own_threshold():
    usual = gc.get_threshold()
    gc.set_threshold(500, 11, 12)
    yield
    gc.set_threshold(*usual)


def test_a_reload_sets_off_few_passes_and_leaves_the_settings(tmp_path):
    things = objects("Walls", *(thing(number, 0, 0, 16, 16) for number in range(1, 2000)))
    level = load_level(save(tmp_path / "map.tmx", map_text(things, tiles="")))
    gc.collect()
    before = sum(stats["collections"] for stats in gc.get_stats())
    level.reload()
    assert sum(stats["collections"] for stats in gc.get_stats()) - before <= 2
    save(level.path, "")
    with pytest.raises(LevelError):
        level.reload()
    assert gc.isenabled() and gc.get_threshold() == (500, 11, 12)


def test_what_the_game_sets_meanwhile_is_kept():
    with collector_held(), collector_held():
        gc.set_threshold(900)
    assert gc.get_threshold() == (900, 11, 12)
