"""Chasers trip the game's own collision checks, and bodies lie where hit boxes do."""

import cmath
import math

import arcade
import numpy as np
import pymunk
import pytest

from benchmarks.scenes import TICK, Scene, centre, city

from .places import room

PEOPLE = ":resources:images/animated_characters/"
ART = {
    "zombie": PEOPLE + "zombie/zombie_idle.png",
    "person": PEOPLE + "female_person/femalePerson_idle.png",
    "slime": ":resources:images/enemies/slimeBlue.png",
    "laser": ":resources:images/space_shooter/laserBlue01.png",
}
MIDDLE = complex(*centre(30, 30))


def stock(name, place, scale=0.5):
    return arcade.Sprite(ART[name], scale, place.real, place.imag)


def around(count, distance=150):
    return [MIDDLE + cmath.rect(distance, side * math.tau / count) for side in range(count)]


@pytest.mark.parametrize("pair", [("zombie", "person"), ("slime", "laser"), ("laser", "slime")])
@pytest.mark.parametrize("acceleration", [None, 600])
@pytest.mark.parametrize("pace", [0, 100])
def test_arcades_check_fires_from_every_side(pair, acceleration, pace):
    for start in around(12):
        scene, player = Scene(np.zeros((60, 60))), stock(pair[1], MIDDLE)
        player.angle = start.real % 90 if pair[1] == "laser" else 0
        enemy = stock(pair[0], start)
        scene.nav.add_agent(enemy, speed=160, acceleration=acceleration).chase(player)
        touching = []
        for _ in range(300):
            scene.tick()
            player.center_x += pace * TICK  # After the update, which is the harder order.
            touching.append(arcade.check_for_collision(enemy, player))
        assert all(touching[-30:]), start


@pytest.mark.parametrize("enemy_body", ["polygon", "ours"])
@pytest.mark.parametrize("player_kind", ["standing", "walking", "agent"])
def test_a_pymunk_handler_fires_and_the_target_is_not_shoved(enemy_body, player_kind):
    for start in around(8):
        scene, player = Scene(np.zeros((60, 60)), "engine"), stock("person", MIDDLE)
        engine, enemy, hits = scene.physics, stock("zombie", start), []
        engine.add_sprite(player, moment_of_inertia=math.inf, collision_type="player")
        if enemy_body == "polygon":
            engine.add_sprite(enemy, moment_of_inertia=math.inf)
        if player_kind == "agent":
            scene.nav.add_agent(player, speed=100)
        engine.add_collision_handler(
            "default", "player", post_handler=lambda *_, h=hits: h.append(1)
        )
        scene.nav.add_agent(enemy, speed=160).chase(player)
        walks = player_kind == "walking" and start.real < MIDDLE.real - 1
        for _ in range(240):
            if walks:
                engine.set_velocity(player, (80, 0))
            scene.tick()
        assert hits, start
        assert math.dist(player.position, (MIDDLE.real + 320 * walks, MIDDLE.imag)) < 1.5


@pytest.mark.parametrize("move", [True, False])
def test_stock_art_crosses_a_town_without_touching_a_wall(window, move):
    blocked, walls = city(24, seed=4), arcade.SpriteList(use_spatial_hash=True)
    blocked[:, 12], blocked[[3, 12, 20], 11:14] = True, False
    walls.extend(Scene.sprite(centre(column, row), 16) for row, column in np.argwhere(blocked))
    scene = Scene(blocked)
    sprite = stock("person", complex(*scene.open_points(1)[0]), 0.3)
    agent = scene.nav.add_agent(sprite, speed=200, move=move)
    engine = arcade.PhysicsEngineSimple(sprite, walls)
    sprite.position = np.subtract(
        scene.grid.nearest_walkable(agent.position, radius=16), agent.offset
    ).tolist()
    for point in scene.open_points(8):
        agent.target_position = goal = scene.grid.nearest_walkable(point, radius=16)
        for _ in range(600):
            scene.tick()
            if not move:
                sprite.change_x, sprite.change_y = (part * TICK for part in agent.velocity)
                engine.update()
            assert not arcade.check_for_collision_with_list(sprite, walls)
            if agent.is_target_reached():
                break
        middle = (sprite.left + sprite.right) / 2, (sprite.bottom + sprite.top) / 2
        assert agent.position == pytest.approx(middle) and math.dist(middle, goal) < 3


@pytest.mark.parametrize("facing", [None, "up"])
def test_an_offset_moves_the_body(mover, facing):
    scene = room(mover)
    agent = scene.add(centre(3, 3), offset=(0, -12), facing=facing)
    assert agent.position == (centre(3, 3)[0], centre(3, 3)[1] - 12)
    agent.target_position = x, y = 500, agent.position[1]
    for _ in range(240):
        scene.tick()
    assert agent.position == pytest.approx((x, y), abs=0.5)
    assert agent.sprite.position == pytest.approx((x + 12, y) if facing else (x, y + 12), abs=0.6)


@pytest.mark.parametrize(
    "settings",
    [{"damping": 1e-9}, {"max_velocity": 50}, {"max_horizontal_velocity": 30, "damping": 0.01}],
)
def test_a_sprites_own_damping_or_limit_is_no_push(settings):
    scene = room("engine")
    sprite = scene.sprite(centre(1, 1), 10)
    scene.physics.add_sprite(sprite, moment_of_inertia=math.inf, **settings)
    scene.nav.add_agent(sprite, speed=160).target_position = centre(20, 12)
    for _ in range(120):
        scene.tick()
    assert math.dist(sprite.position, centre(1, 1)) == pytest.approx(320, abs=3)


@pytest.mark.parametrize("own_body", [False, True])
@pytest.mark.parametrize("physics", ["engine", "space"])
def test_an_agent_can_be_added_in_a_collision_handler(physics, own_body):
    scene, added = room(physics), []
    space = getattr(scene.physics, "space", scene.physics)

    def spawn(*_):
        sprite = scene.sprite(centre(9, 9), 10)
        if own_body and physics == "engine":
            scene.physics.add_sprite(sprite, moment_of_inertia=math.inf)
        elif own_body:
            sprite.body = pymunk.Body(1, math.inf)
            sprite.body.position = sprite.position
            space.add(sprite.body, pymunk.Circle(sprite.body, 10))
        added.append(scene.nav.add_agent(sprite, speed=160))
        added[-1].target_position = centre(15, 9)
        return False

    body = pymunk.Body(1, 1)
    body.position = centre(3, 3)
    shapes = pymunk.Circle(body, 5), pymunk.Circle(space.static_body, 5, centre(3, 3))
    shapes[0].collision_type, shapes[1].collision_type = 77, 78
    space.add(body, *shapes)
    space.add_collision_handler(77, 78).begin = spawn
    scene.tick()
    count = len(space.shapes)
    assert scene.run(3, added[0].is_target_reached) < 2
    added[0].sprite.kill()
    assert len(space.shapes) == count - (not own_body or physics == "engine")


def test_distances_are_between_hit_boxes_centres():
    scene, player = Scene(np.zeros((60, 60))), stock("person", MIDDLE, 1)
    agent = scene.add(centre(30, 20)).chase(player, stop_distance=100)
    scene.run(3)
    middle = (player.left + player.right) / 2, (player.bottom + player.top) / 2
    assert agent.target_position == pytest.approx(middle)
    assert math.dist(agent.position, middle) == pytest.approx(100)
