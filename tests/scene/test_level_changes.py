"""Levels come and go, while the player and some of the game's lists stay."""

import gc
import weakref

import arcade
import numpy as np
import pytest

from pathing import Grid, GridManager, Navigation, load_level
from pathing.collector import CELL_BYTES, GARBAGE_BYTES
from pathing.grid.cell_grid import cells_of

from .maps import write_map


@pytest.mark.parametrize("close", [False, True])
def test_nothing_of_an_earlier_level_stays(tmp_path, window, close):
    path = write_map(tmp_path, "#.... ..... ....#")
    player, shield, gate = (arcade.SpriteSolidColor(20, 20, x, 48) for x in (16, 80, 112))
    doors, gates = arcade.SpriteList(), [gate]

    def play():
        level = load_level(path)
        manager, engine = GridManager.from_level(level), arcade.PymunkPhysicsEngine()
        doors.clear()
        doors.append(arcade.SpriteSolidColor(32, 32, 144, 80))
        for obstacles in (doors, shield, gates):
            manager.add_obstacles(obstacles)
        manager.add_walls(engine)
        navigation, enemy = (
            Navigation(manager, physics=engine),
            arcade.SpriteSolidColor(9, 9, 48, 16),
        )
        navigation.add_agent(enemy, speed=99).chase(player)
        navigation.update(1 / 60)
        level.scene.draw()
        parts = level, level.scene["Tiles"][0], manager, cells_of(manager.grid), engine, enemy
        if close:
            navigation.close()
            manager.close()
        return [weakref.ref(part) for part in (*parts, navigation, doors[0])]

    earlier = [part for _ in range(3) for part in play()]
    for _ in range(2):
        gc.collect()
        play()
    gc.collect()
    assert [part() for part in earlier if part() is not None] == []
    assert max(len(sprite.sprite_lists) for sprite in (shield, gate)) <= (0 if close else 2)


def test_dropped_grids_do_not_wait_for_the_collector():
    side, grids = 256, []
    usual = gc.get_threshold()
    gc.set_threshold(10**9)
    try:
        for _ in range(12):
            grids.append(weakref.ref(cells_of(GridManager(Grid(np.zeros((side, side)))).grid)))
    finally:
        gc.set_threshold(*usual)
    alive = sum(grid() is not None for grid in grids)
    assert alive <= GARBAGE_BYTES / (side**2 * CELL_BYTES) + 2 < len(grids)
