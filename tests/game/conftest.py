import pytest

from game.world import World
from pathing import load_level

from .maps import write_map


@pytest.fixture
def open_world():
    """Opens the world of a map file, and closes it after the test."""
    worlds = []

    def open_world(path, **options):
        worlds.append(World(load_level(path), **options))
        return worlds[-1]

    yield open_world
    for world in worlds:
        world.close()


@pytest.fixture
def map_path(tmp_path):
    return tmp_path / "map.tmx"


@pytest.fixture
def play(open_world, map_path):
    """Opens the world of a map drawn as text."""
    return lambda picture, **settings: open_world(write_map(map_path, picture, **settings))
