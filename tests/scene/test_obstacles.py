import copy
import gc
import math
import random
import weakref

import arcade
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathing import Grid, GridManager, PathService
from pathing.grid.cell_grid import cells_of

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


START, MIDDLE, GOAL = (16, 16), (48, 16), (80, 16)


def served(service):
    request = service.request(START, GOAL)
    service.update()
    return request.path


def links(grid):
    try:
        grid.add_link(START, MIDDLE).remove()
    except ValueError:
        return False
    return True


QUERIES = {  # Each is true when the middle cell is open.
    "find_path": lambda grid, _: grid.find_path(START, GOAL),
    "find_nearest": lambda grid, _: grid.find_nearest(START, [GOAL]),
    "is_reachable": lambda grid, _: grid.is_reachable(START, GOAL, radius=4),
    "has_line_of_sight": lambda grid, _: grid.has_line_of_sight(START, GOAL),
    "cells_within": lambda grid, _: len(grid.cells_within(START, 99)) == 3,
    "nearest_walkable": lambda grid, _: grid.nearest_walkable(MIDDLE) == MIDDLE,
    "random_point": lambda grid, _: grid.random_point(MIDDLE),
    "regions": lambda grid, _: grid.regions().all(),
    "neighbors": lambda grid, _: grid.neighbors((0, 0)),
    "is_walkable": lambda grid, _: grid.is_walkable(MIDDLE),
    "node": lambda grid, _: grid.node((1, 0)).walkable,
    "blocked": lambda grid, _: not grid.blocked.any(),
    "version": lambda grid, _: grid.version % 2 == 0,
    "add_link": lambda grid, _: links(grid),
    "copy": lambda grid, _: copy.copy(grid).is_walkable(MIDDLE),
    "cost_at": lambda _, kept: kept["field"].cost_at(START) < math.inf,
    "costs": lambda _, kept: kept["field"].costs.max() < math.inf,
    "path_from": lambda _, kept: kept["field"].path_from(START),
    "request": lambda _, kept: served(kept["service"]),
}


@pytest.mark.parametrize("container", [list, lambda: arcade.SpriteList(lazy=True)])
@pytest.mark.parametrize("query", QUERIES)
def test_the_very_next_query_sees_a_tower(query, container):
    manager, towers, tower = open_ground(3, 1), container(), crate(1)
    grid = manager.grid
    kept = {"field": grid.flow_field([GOAL]), "service": PathService(grid)}
    manager.add_obstacles(towers)
    answers = []
    for change in (
        lambda: None,
        lambda: towers.append(tower),
        lambda: setattr(tower, "center_y", 500),
        lambda: setattr(tower, "height", 1000),
        tower.kill,
    ):
        change()
        answers.append(bool(QUERIES[query](grid, kept)))
    assert answers == [True, False, True, False, True]


@settings(max_examples=40)
@given(st.integers())
def test_every_change_to_a_sprite_list_is_seen_at_once(seed):
    dice, crates = random.Random(seed), arcade.SpriteList(lazy=True)
    managers = [open_ground(4, 3), open_ground(4, 3)]

    def new():
        return crate(dice.randrange(4), dice.randrange(3), width=dice.choice([32, 96]))

    changes = [
        lambda: crates.append(new()),
        lambda: crates.insert(0, new()),
        lambda: crates.extend([new(), new()]),
        lambda: crates.__setitem__(0, new()),
        lambda: crates.remove(dice.choice(crates)),
        lambda: dice.choice(crates).kill(),
        lambda: setattr(dice.choice(crates), "angle", dice.choice([0, 90])),
        lambda: setattr(dice.choice(crates), "size", (32, 96)),
        lambda: crates.move(dice.choice([-32, 32]), 0),
        crates.pop,
        crates.shuffle,
        crates.clear,
    ]
    for manager in managers:
        manager.add_obstacles(crates)
    for _ in range(25):
        for _ in range(dice.randrange(1, 4)):
            dice.choice(changes if len(crates) else changes[:3])()
        grid = dice.choice(managers).grid
        for center in map(grid.center_of, np.ndindex(4, 3)):
            assert grid.is_walkable(center) != any(
                box.collides_with_point(center) for box in crates
            )
    for manager in managers:
        manager.close()
    assert type(crates.sprite_slot) is dict


class CountedCrate(arcade.SpriteSolidColor):
    looks = 0

    @property
    def hit_box(self):
        CountedCrate.looks += 1
        return super().hit_box


def test_a_query_looks_only_at_the_sprites_that_changed():
    manager, crates = open_ground(9, 9), arcade.SpriteList(lazy=True)
    crates.extend(CountedCrate(32, 32, 32 * column + 16, 48) for column in range(8))
    manager.add_obstacles(crates)
    manager.add_obstacles(CountedCrate(32, 32, 80, 80))
    CountedCrate.looks = 0
    manager.grid.find_path(START, GOAL)
    assert (CountedCrate.looks, cells_of(manager.grid).catch_up) == (0, None)
    crates[0].center_y = 16
    assert manager.grid.find_path(START, GOAL) is manager.grid.find_path(START, GOAL) is None
    assert CountedCrate.looks == 1


def test_a_plain_list_is_not_looked_at_while_obstacles_are_at_rest():
    manager, crates = open_ground(3, 1), []
    manager.add_obstacles(crates)
    crates.append(crate(0))
    with cells_of(manager.grid).obstacles_at_rest():
        crates.append(crate(1))
        assert picture_of(manager.grid) == "#.."
    assert picture_of(manager.grid) == "##."


def test_a_new_hit_box_is_followed_by_the_next_update():
    manager, door = open_ground(3, 1), crate(1, width=96)
    manager.add_obstacles(door)
    corners = [(-9, -9), (9, -9), (9, 9), (-9, 9)]
    door.hit_box = arcade.hitbox.HitBox(corners, door.position)
    assert after_update(manager) == ".#."


def test_a_door_that_leaves_its_last_list_opens_and_one_that_had_none_stays():
    manager, drawn, other = open_ground(3, 1), *(arcade.SpriteList(lazy=True) for _ in range(2))
    gone, moved, invisible = crate(0), crate(1), crate(2)
    drawn.extend([gone, moved])
    for door in (gone, moved, invisible):
        manager.add_obstacles(door)
    drawn.clear()
    other.append(moved)
    assert after_update(manager) == ".##"
    manager.add_obstacles(gone)
    assert after_update(manager) == "###"


def test_a_sprite_in_two_plain_lists_blocks_until_it_has_left_both():
    manager, box = open_ground(1, 1), crate(0)
    first, second = [box], {box}
    manager.add_obstacles(first)
    manager.add_obstacles(second)
    first.clear()
    assert picture_of(manager.grid) == "#"
    second.clear()
    assert (picture_of(manager.grid), box.sprite_lists) == (".", [])
