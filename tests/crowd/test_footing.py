"""Agents keep clear of walls, are never put through one, and never jump."""

import math

import arcade
import numpy as np
import pytest

from benchmarks.scenes import TICK, Scene, centre

from .places import room, speeds, trail


def watch(scene, agent, ticks, each=lambda: None):
    points = [agent.position]
    for _ in range(ticks):
        each()
        scene.tick()
        points.append(agent.position)
    return np.array(points)


@pytest.mark.parametrize("crate_height", [160, 288])
def test_a_crate_pushes_smoothly_and_not_through_a_wall(mover, crate_height):
    blocked = np.zeros((9, 30), bool)
    blocked[:, 15] = True
    scene, crate = Scene(blocked, mover), arcade.SpriteSolidColor(64, crate_height, 300, 144)
    scene.manager.add_obstacles(crate)
    agent = scene.add((380, 144), speed=100)

    def push():
        crate.right = min(crate.right + 1, 479)

    points = watch(scene, agent, 240, push)
    assert points[:, 0].max() < 470.6 and points[100, 0] > 432
    assert speeds(points).max() * TICK < 8
    assert scene.grid.is_walkable(agent.position)


@pytest.mark.parametrize("start", [(-200, 300), (900, 100), (-80, -80), (400, 700)])
def test_one_spawned_off_the_map_walks_in(mover, start):
    scene = room(mover)
    agent = scene.add(start)
    agent.target_position = centre(12, 7)
    points = watch(scene, agent, 420)
    assert speeds(points).max() < 161 and agent.is_target_reached()


def test_one_off_a_walled_map_comes_in_by_the_gate():
    blocked = np.pad(np.zeros((10, 10), bool), 1, constant_values=True)
    blocked[9, 0] = False
    scene = Scene(blocked)
    agent = scene.add((-100, 50))
    agent.target_position = centre(6, 3)
    points = watch(scene, agent, 420)
    assert agent.is_target_reached()
    assert all(scene.grid.is_walkable(point) for point in points if point[0] > 0)


def test_idle_agents_stay_where_they_are_parked_off_the_map():
    scene = room()
    agents = scene.fill(3, range(5), range(5))
    scene.tick()
    for agent in agents:
        agent.sprite.position = (-1000, -1000)
    for _ in range(30):
        scene.tick()
    assert {agent.position for agent in agents} == {(-1000, -1000)}


def test_it_keeps_a_little_clear_of_a_long_wall(mover):
    blocked = np.zeros((20, 40), bool)
    blocked[:12, 8:32] = True
    scene = Scene(blocked, mover)
    agent = scene.add((100, 100))
    agent.target_position = (1180, 100)
    points = trail(scene, agent, 9)
    beside = points[(points[:, 0] > 256) & (points[:, 0] < 1024), 1] - 384 - agent.radius
    assert beside.min() > 1 and beside.max() < 8


@pytest.mark.parametrize("speed", [150, 600])
def test_with_acceleration_it_does_not_brake_for_a_slight_bend(speed):
    blocked = np.zeros((9, 200), bool)
    blocked[:5, 100] = True
    scene = Scene(blocked)
    agent = scene.add(centre(2, 2), speed=speed, acceleration=400)
    agent.target_position = centre(197, 2)
    points = trail(scene, agent, 3600 / speed + 2)
    passing = np.abs(points[1:, 0] - centre(100, 0)[0]) < 300
    assert speeds(points)[passing].min() > 0.97 * speed
    assert math.dist(points[-1], centre(2, 2)) > 3400
