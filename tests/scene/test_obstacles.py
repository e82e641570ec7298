import gc
import math
import random
import weakref

import arcade
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathing import Grid, GridManager

from .maps import picture_of


def open_ground(columns, rows):
    return GridManager(Grid(np.zeros((rows, columns)), cell_size=32))


def crate(column, row=0, width=32, height=32):
    return arcade.SpriteSolidColor(width, height, 32 * column + 16, 32 * row + 16)


def after_update(manager):
    manager.update()
    return picture_of(manager.grid)


@pytest.mark.parametrize("container", [list, lambda: arcade.SpriteList(lazy=True)])
def test_lists_are_followed(container):
    manager, crates = open_ground(4, 1), container()
    first, second, third = crate(0), crate(1), crate(2)
    crates.extend([first, second])
    manager.add_obstacles(crates)
    assert picture_of(manager.grid) == "##.."
    first.center_x += 96
    crates.append(third)
    assert after_update(manager) == ".###"
    second.kill()
    assert after_update(manager) == "..##"
    crates.remove(third)
    assert after_update(manager) == "...#"
    manager.remove_obstacles(first)
    assert after_update(manager) == "...."
    manager.add_obstacles(crates)
    assert after_update(manager) == "...#"
    manager.remove_obstacles(crates)
    crates.append(third)
    assert after_update(manager) == "...."


def test_one_sprite_is_followed_until_killed_and_then_let_go():
    manager, door = open_ground(3, 3), crate(1, 1, width=96, height=4)
    manager.add_obstacles(door)
    assert after_update(manager) == "... ### ..."
    door.angle = 90
    assert after_update(manager) == ".#. .#. .#."
    door.width = 32
    assert after_update(manager) == "... .#. ..."
    door.kill()
    manager.add_obstacles(door)
    assert after_update(manager) == "... .#. ..."
    door.kill()
    assert after_update(manager) == "... ... ..."
    gone, door = weakref.ref(door), None
    gc.collect()
    assert gone() is None


def test_a_crate_a_hair_off_the_grid_closes_one_cell():
    manager, box = open_ground(3, 3), crate(1, 1)
    box.position, box.angle = (49.5, 46.5), 1
    manager.add_obstacles(box)
    assert after_update(manager) == "... .#. ..."
    box.center_x = 56
    assert after_update(manager) == "... .## ..."


def test_a_thin_door_blocks_at_any_place_and_angle():
    manager, door = open_ground(5, 5), crate(2, 2, width=400, height=2)
    manager.add_obstacles(door)
    for door.center_y in (64, 65, 80, 95.9):
        for door.angle in (0, 3, -20, 30):
            manager.update()
            assert not manager.grid.is_reachable((80, 1), (80, 159))


def test_a_door_over_water_stops_swimmers():
    river = [[0, 1, 0]]
    manager = GridManager(Grid(river, cell_size=32, terrain={"water": river}))
    door = crate(1)

    def can_swim():
        return manager.grid.is_reachable((16, 16), (80, 16), terrain_costs={"water": 1})

    assert can_swim()
    manager.add_obstacles(door)
    assert not can_swim()
    manager.remove_obstacles(door)
    assert can_swim()
    assert picture_of(manager.grid) == ".#."


def test_a_move_within_its_cells_is_no_edit():
    manager, box = open_ground(4, 1), crate(1.5)
    manager.add_obstacles(box)
    version = manager.grid.version
    box.center_x += 3
    manager.update()
    assert manager.grid.version == version


@pytest.mark.parametrize("x", [-500, 1e300, math.inf, math.nan])
def test_an_obstacle_off_the_grid_closes_nothing(x):
    manager, box = open_ground(2, 1), crate(1)
    manager.add_obstacles(box)
    box.center_x = x
    assert after_update(manager) == ".."


@settings(max_examples=30)
@given(st.integers())
def test_overlaps_and_edits_beneath_are_restored(seed):
    dice = random.Random(seed)
    manager, crates, walls = open_ground(4, 3), [], np.zeros((3, 4), bool)
    manager.add_obstacles(crates)
    for _ in range(60):
        column, row, action = dice.randrange(4), dice.randrange(3), dice.randrange(5)
        if action < 2:
            walls[row, column] = action
            manager.grid.set_blocked((column, row), action, size=dice.choice([None, (1, 1)]))
        elif action == 2 or not crates:
            crates.append(crate(column, row, width=dice.choice([32, 96])))
        elif action == 3:
            crates.remove(dice.choice(crates))
        else:
            dice.choice(crates).position = manager.grid.center_of((column, row))
        manager.update()
        for row, column in np.ndindex(3, 4):
            center = manager.grid.center_of((column, row))
            covered = any(box.collides_with_point(center) for box in crates)
            assert manager.grid.is_walkable(center) != (walls[row, column] or covered)
    manager.close()
    assert np.array_equal(manager.grid.blocked, walls)
