import math

import arcade
import numpy as np
import pymunk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathing import Grid, GridManager, load_level

from .maps import write_map

EVERYTHING = pymunk.ShapeFilter()


def walled(blocked, **options):
    manager, space = GridManager(Grid(blocked, **{"cell_size": 32} | options)), pymunk.Space()
    manager.add_walls(space)
    return manager, space


def is_solid(space, point, mask=EVERYTHING.mask):
    return bool(space.point_query(point, 1e-6, pymunk.ShapeFilter(mask=mask)))


def outlines(space):
    return sorted(
        (sorted(map(tuple, shape.get_vertices())), shape.filter.categories)
        for shape in space.shapes
    )


def random_blocks(dice, rows, columns):
    blocked = dice.random((rows, columns)) < dice.choice([0, 0.03, 0.5])
    for row, column, height, width in dice.integers(0, [rows, columns, 14, 25], (8, 4)):
        blocked[row : row + height, column : column + width] = dice.random() < 0.6
    return blocked


def add_body(space, position, make_shape):
    body = pymunk.Body(1, math.inf)
    body.position = position
    shape = make_shape(body)
    space.add(body, shape)
    return body, shape


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_shapes_fill_the_walls_and_leave_no_corner_on_a_face(seed):
    blocked = random_blocks(np.random.default_rng(seed), 11, 15)
    _, space = walled(blocked, cell_size=1)
    solid = np.pad(blocked, 12, constant_values=True)

    def is_wall(x, y):
        return solid[math.floor(y) + 12, math.floor(x) + 12]

    for row, column in np.argwhere(~blocked).tolist():
        for x in (-0.5, -0.01, 0.01, 0.5, 0.99, 1.01, 1.5):
            for y in (-0.5, -0.01, 0.01, 0.5, 0.99, 1.01, 1.5):
                if 0 < x < 1 or 0 < y < 1:
                    assert is_solid(space, (column + x, row + y)) == is_wall(column + x, row + y)
    for x, y in (corner for shape in space.shapes for corner in shape.get_vertices()):
        around = [is_wall(x + dx, y + dy) for dx in (-0.2, 0.2) for dy in (-0.2, 0.2)]
        assert sum(around) != 2 or around[0] == around[3], "a seam in a straight face"


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_local_repair_equals_building_afresh(seed):
    dice = np.random.default_rng(seed)
    water = {"water": random_blocks(dice, 40, 70)}
    manager, space = walled(random_blocks(dice, 40, 70), terrain=water)
    grid = manager.grid
    for _ in range(12):
        cell, size = dice.integers(0, [68, 38]), dice.integers(1, 4, 2)
        if dice.random() < 0.8:
            grid.set_blocked(cell, dice.random() < 0.5, size=size)
        else:
            grid.set_terrain(cell, "water", dice.random() < 0.5, size=size)
        manager.update()
    assert outlines(space) == outlines(walled(grid.blocked, terrain=grid.terrain)[1])


def test_an_edit_leaves_far_shapes_alone():
    manager, space = walled(np.random.default_rng(0).random((60, 60)) < 0.2)
    before = set(space.shapes)
    manager.grid.set_blocked((30, 30), size=(2, 2))
    manager.update()
    assert 0 < len(before ^ set(space.shapes)) < 30


def test_a_box_pressed_to_a_ragged_wall_slides_along_it():
    blocked = np.zeros((6, 60), bool)
    blocked[2] = True
    blocked[1, ::3] = blocked[0, ::6] = True
    _, space = walled(blocked)
    body, _ = add_body(space, (30, 108), lambda body: pymunk.Poly.create_box(body, (24, 24)))
    for _ in range(500):
        body.velocity = (200, -20)
        space.step(1 / 60)
    assert body.position.x == pytest.approx(30 + 200 * 500 / 60, abs=1)


@pytest.mark.parametrize("velocity", [(1400, 0), (-1400, 0), (0, 1400), (-1000, -1000)])
def test_a_fast_ball_stays_inside_the_walls_and_the_rim(velocity):
    for start in range(40, 70, 3):
        _, space = walled([[0, 0, 0, 1, 0]] * 3)
        body, _ = add_body(space, (start, start), lambda body: pymunk.Circle(body, 10))
        body.velocity = velocity
        for _ in range(60):
            space.step(1 / 60)
        assert 9 < min(body.position) <= max(body.position) < 87


def test_only_swimmers_pass_water_and_nobody_passes_a_door_on_it():
    terrain = {"water": [[0, 1, 1, 0, 0]], "reeds": [[0, 0, 1, 0, 0]]}
    manager, space = walled([[0, 1, 1, 0, 1]], terrain=terrain)

    def gets_to(costs):
        body, shape = add_body(space, (16, 16), lambda body: pymunk.Circle(body, 10))
        if costs is not None:
            shape.filter = pymunk.ShapeFilter(mask=manager.wall_mask(costs))
        body.velocity = (200, 0)
        for _ in range(60):
            space.step(1 / 60)
        space.remove(body, shape)
        return body.position.x // 32

    assert gets_to(None) == gets_to({}) == gets_to({"reeds": 1}) == 0
    assert gets_to({"water": 2}) == 3
    assert gets_to({"water": 2, "reeds": math.inf}) == 1
    manager.add_obstacles(arcade.SpriteSolidColor(32, 32, 80, 16))
    manager.update()
    assert gets_to({"water": 2}) == 1


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize("body_first", [False, True])
def test_doors_become_walls_and_crates_do_not(bare, body_first):
    manager, engine = (
        GridManager(Grid(np.zeros((3, 12)), cell_size=32)),
        arcade.PymunkPhysicsEngine(),
    )
    door, crate = arcade.SpriteSolidColor(32, 32, 336, 48), arcade.SpriteSolidColor(32, 32, 48, 48)
    manager.add_walls(engine.space if bare else engine)
    if body_first:
        engine.add_sprite(crate)
    manager.add_obstacles([door, crate])
    if not body_first:
        engine.add_sprite(crate)
    engine.set_velocity(crate, (600, 0))
    for tick in range(90):
        manager.update()
        engine.step()
        if tick == 19:
            assert crate.position == pytest.approx((248, 48))
    assert crate.center_x == pytest.approx(304, abs=1)
    assert not manager.grid.is_walkable(crate.position)
    door.kill()
    manager.update()
    assert not is_solid(engine.space, (336, 48))


def test_walls_follow_reloads_without_growing_and_go_on_close(tmp_path):
    pictures = ["#... ....", "..#. ....", ".#... ..... ....."]
    level = load_level(write_map(tmp_path, pictures[0]))
    manager, engine = GridManager.from_level(level), arcade.PymunkPhysicsEngine()
    manager.add_walls(engine)
    manager.add_walls(engine.space)
    for picture in pictures * 3:
        write_map(tmp_path, picture)
        level.reload()
        manager.update()
        engine.step()
        assert outlines(engine.space) == outlines(walled(level.ground().blocked)[1])
    manager.close()
    manager.close()
    manager.update()
    assert not engine.space.shapes
    assert not engine.space.bodies
