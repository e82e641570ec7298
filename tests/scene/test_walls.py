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


def shoot(engine, kind, position=(16, 16), **options):
    sprite = arcade.SpriteSolidColor(8, 8, *position)
    engine.add_sprite(sprite, collision_type=kind, moment_of_inertia=math.inf, **options)
    engine.set_velocity(sprite, (200, 0))
    return sprite


def engine_with_a_wall(**options):
    engine = arcade.PymunkPhysicsEngine()
    manager = GridManager(Grid([[0, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0] * 5], cell_size=32))
    manager.add_walls(engine, **options)
    return manager, engine


def play(engine, steps=40):
    for _ in range(steps):
        engine.step()


@pytest.mark.parametrize("walls_first", [False, True])
def test_walls_are_not_taken_for_the_games_first_type(walls_first):
    manager, engine = GridManager(Grid([[0, 0, 1, 0]], cell_size=32)), arcade.PymunkPhysicsEngine()
    if walls_first:
        manager.add_walls(engine)
    engine.add_collision_handler("enemy", "player", begin_handler=lambda *_: False)
    manager.add_walls(engine)
    player = shoot(engine, "player")
    play(engine)
    assert player.right == pytest.approx(64, abs=1)


def test_sprites_that_have_no_type_are_not_taken_for_walls():
    _, engine = engine_with_a_wall()
    hits = []
    engine.add_collision_handler("bullet", "wall", post_handler=lambda *hit: hits.append(hit))
    engine.add_sprite_list([arcade.SpriteSolidColor(8, 8, 32, 16)])
    bullet = shoot(engine, "bullet")
    play(engine, 10)
    assert engine.get_physics_object(bullet).body.velocity.x < 150 and not hits


@pytest.mark.parametrize("phase", ["begin", "pre", "post", "separate"])
@pytest.mark.parametrize("name", ["wall", "rock"])
def test_handlers_get_a_sprite_that_stands_for_the_wall(phase, name):
    manager, engine = engine_with_a_wall(collision_type=name)
    hits = []

    def handler(bullet, wall, arbiter, space, data):
        hits.append((bullet, wall.rect.lrbt, wall.properties["class"]))
        wall.kill()
        return True

    engine.add_collision_handler("bullet", name, **{f"{phase}_handler": handler})
    bullet = shoot(engine, "bullet", (16, 48))
    play(engine)
    assert bullet.right == pytest.approx(64, abs=1)
    manager.close()
    assert set(hits) == {(bullet, (64, 96, 32, 64), name)}
    assert list(engine.sprites) == [bullet]


def test_friction_and_elasticity_apply_to_old_and_new_shapes():
    manager, engine = engine_with_a_wall()
    manager.add_walls(engine, friction=0.6, elasticity=1)
    manager.grid.set_blocked((2, 0))
    manager.update()
    assert {(shape.friction, shape.elasticity) for shape in engine.space.shapes} == {(0.6, 1)}
    ball = shoot(engine, "ball", elasticity=0.5)
    play(engine, 20)
    assert engine.get_physics_object(ball).body.velocity.x == pytest.approx(-100, abs=1)


def test_a_bare_space_takes_a_number():
    manager, space = walled([[0, 1]])
    assert 0 not in {shape.collision_type for shape in space.shapes}
    manager.add_walls(space, collision_type=7)
    assert {shape.collision_type for shape in space.shapes} == {7}


@pytest.mark.parametrize(
    ("physics", "options"),
    [
        (pymunk.Space, {"collision_type": "rock"}),
        (pymunk.Space, {"collision_type": -1}),
        (arcade.PymunkPhysicsEngine, {"collision_type": None}),
        (arcade.PymunkPhysicsEngine, {"friction": -1}),
        (arcade.PymunkPhysicsEngine, {"elasticity": math.nan}),
    ],
)
def test_bad_wall_settings_are_named(physics, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        GridManager(Grid([[0]])).add_walls(physics(), **options)


def test_arcades_top_down_demo_plays_with_our_walls(window, capsys):
    """Its own handlers and sprites, with its walls taken out of the engine."""
    from arcade.examples.pymunk_demo_top_down import GameView

    game = GameView()
    game.setup()
    engine, player = game.physics_engine, game.player_sprite
    for wall in game.wall_list:
        engine.remove_sprite(wall)
    manager = GridManager.from_sprites(
        game.wall_list, origin=(-32, -32), cell_size=64, size=(16, 11)
    )
    manager.add_walls(engine, friction=0.6)
    game.on_mouse_press(player.center_x, 0, arcade.MOUSE_BUTTON_LEFT, 0)
    game.on_key_press(arcade.key.LEFT, 0)
    for _ in range(90):
        game.on_update(1 / 60)
    assert (capsys.readouterr().out, len(game.bullet_list)) == ("Wall\n", 0)
    assert player.left == pytest.approx(32, abs=2)
