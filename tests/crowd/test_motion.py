"""How an agent moves along its path."""

import math

import arcade
import numpy as np
import pytest

from benchmarks.scenes import TICK, Scene, centre, picture

from .places import TWO_DOORS, room, speeds, trail


@pytest.mark.parametrize("dt", [1 / 240, 1 / 60, 1 / 13, 0.5])
@pytest.mark.parametrize(("speed", "radius"), [(100, 10), (2500, 2)])
def test_it_walks_its_path_at_its_speed_at_any_frame_rate(dt, speed, radius):
    scene = Scene(TWO_DOORS)
    agent = scene.add(centre(1, 3), speed=speed, radius=radius)
    agent.target_position = centre(11, 4)
    length = scene.grid.find_path(centre(1, 3), centre(11, 4), radius=radius).length
    time = scene.run(6, agent.is_target_reached, dt)
    assert length / speed <= time < 1.015 * length / speed + dt  # It keeps a little off corners.
    assert agent.position == pytest.approx(centre(11, 4))


def test_followers_of_a_field_walk_straight_at_any_angle():
    scene = Scene(np.zeros((60, 60)))
    scene.player.position = centre(55, 22)
    agents = [scene.add(centre(2, row)).chase(scene.player) for row in (2, 12, 35, 55)]
    starts = scene.positions()
    scene.run(4)
    walked, wanted = (
        (scene.positions() - starts) @ [1, 1j],
        (scene.player.position - starts) @ [1, 1j],
    )
    assert walked == pytest.approx(wanted / np.abs(wanted) * 640, abs=3)
    assert agents[0].path[-1] == scene.player.position


def test_acceleration_is_limited_and_nothing_overshoots(mover):
    scene = room(mover)
    agent = scene.add(centre(1, 7), speed=200, acceleration=300)
    agent.target_position = centre(20, 7)
    points = trail(scene, agent, 5)
    assert np.abs(np.diff(speeds(points))).max() / TICK < 300 * (1.5 if mover == "plain" else 3)
    assert speeds(points).max() == pytest.approx(200)
    assert points[:, 0].max() <= centre(20, 7)[0] + 0.01 and agent.is_target_reached()


def test_one_with_inertia_gets_through_doors(mover):
    scene = Scene(TWO_DOORS, mover)
    agent = scene.add(centre(5, 4), speed=300, acceleration=250).patrol([centre(7, 3)], loop=False)
    assert scene.run(8, agent.is_navigation_finished) < 5


@pytest.mark.parametrize(("art", "angle"), [("right", 315), ("up", 45), ("left", 135), (300, 255)])
def test_facing(mover, art, angle):
    scene = room(mover)
    agent = scene.add(centre(1, 1), facing=art)
    agent.target_position = centre(12, 12)
    scene.run(1.5)
    assert agent.sprite.angle % 360 == pytest.approx(angle, abs=0.1)


@pytest.mark.parametrize(("slows", "speed"), [(False, 160), (True, 40)])
def test_dear_ground_can_slow(slows, speed):
    scene = Scene(np.zeros((1, 20)), costs=np.full((1, 20), 4))
    agent = scene.add(centre(0, 0), ground_slows=slows)
    agent.target_position = centre(19, 0)
    scene.run(0.5)
    assert agent.velocity == pytest.approx((speed, 0))


def test_speed_and_radius_change_on_the_way(mover):
    scene = Scene(
        np.pad(picture(*["#"] * 2, ".", *["#"] * 4, ".", ".", "#"), ((0, 0), (5, 5))), mover
    )
    agent = scene.add(centre(1, 7), speed=50)
    agent.target_position = centre(9, 7)
    scene.run(0.5)
    agent.speed, agent.radius = 200, 24
    points = trail(scene, agent, 4)
    assert points[:, 1].min() < 3 * 32 and speeds(points).max() == pytest.approx(200)
    assert agent.is_target_reached()


def test_only_agents_whose_way_changed_plan_again(listen):
    scene = Scene(TWO_DOORS)
    low, high = scene.add(centre(1, 1), speed=20), scene.add(centre(1, 6), speed=20)
    low.target_position, high.target_position = centre(11, 1), centre(11, 6)
    doors = arcade.SpriteList(lazy=True)
    scene.manager.add_obstacles(doors)
    scene.tick()
    heard = listen(low), listen(high)
    doors.append(scene.sprite(centre(6, 1), 16))
    scene.run(0.2)
    doors[0].kill()
    scene.run(0.2)
    assert heard == (["path_changed"] * 2, [])


@pytest.mark.parametrize("by", ["velocity", "next position"])
def test_a_game_can_keep_movement_for_itself(window, by):
    scene, walls = Scene(TWO_DOORS), arcade.SpriteList(lazy=True)
    walls.extend(scene.sprite(centre(column, row), 16) for row, column in np.argwhere(TWO_DOORS))
    agent = scene.add(centre(1, 3), move=False)
    engine = arcade.PhysicsEngineSimple(agent.sprite, walls)
    agent.target_position = centre(11, 4)
    scene.run(0.5)
    assert agent.position == centre(1, 3)
    for _ in range(240):
        scene.nav.update(TICK)
        step = np.multiply(agent.velocity, TICK)
        if by == "next position":
            step = np.subtract(agent.get_next_path_position(), agent.position)
            step *= min(1, 160 * TICK / (np.linalg.norm(step) + 1e-9))
        agent.sprite.change_x, agent.sprite.change_y = step.tolist()
        engine.update()
    assert agent.is_target_reached() and math.dist(agent.position, centre(11, 4)) < 3


def test_one_swept_far_from_its_goal_walks_back():
    scene = Scene(np.zeros((1, 40)))
    parked = scene.add(centre(12, 0), radius=14)
    parked.target_position = centre(12, 0)
    for index, agent in enumerate(scene.fill(8, range(9), range(1), radius=14)):
        agent.target_position = centre(39 - index, 0)
    scene.run(40)
    assert math.dist(parked.position, centre(12, 0)) < 14
