"""Companions."""

import math

import numpy as np
import pytest

from benchmarks.scenes import TICK, Scene, centre, picture

from ..crowd.places import room, speeds, trail

HOUSE = picture(
    "........#........",
    "........#........",
    "........#........",
    "........#........",
    ".................",
    "........#........",
    "........#........",
    "........#........",
    "........#........",
)


def walk(scene, dog, *points, speed=120):
    """Move the player through points, blind to the dog. Gives their distances on each tick."""
    gaps = []
    for point in points:
        while (gap := math.dist(scene.player.position, point)) > speed * TICK:
            here = np.array(scene.player.position)
            scene.player.position = tuple(here + (point - here) / gap * speed * TICK)
            scene.run(TICK)
            gaps.append(math.dist(dog.position, scene.player.position))
    return np.array(gaps)


def test_it_keeps_between_the_two_distances(mover):
    scene = room(mover)
    scene.player.position = centre(5, 7)
    dog = scene.add(centre(3, 7)).follow(scene.player, near=48, far=110)
    gaps = walk(scene, dog, centre(20, 7), centre(20, 11), centre(6, 4), centre(6, 11))
    assert gaps.min() > 40 and gaps.max() < 112
    scene.run(1)
    assert 48 <= math.dist(dog.position, scene.player.position) <= 110
    assert not speeds(trail(scene, dog, 2)).any()
    assert (dog.target, dog.status) == (scene.player, "arrived")


def test_it_backs_off_from_one_who_stands_too_near():
    scene = room()
    scene.player.position = centre(5, 7)
    dog = scene.add(centre(5.5, 7)).follow(scene.player, near=64, far=128)
    scene.run(1.5)
    assert 64 <= math.dist(dog.position, scene.player.position) <= 128


def test_it_gets_out_of_the_way_of_one_who_walks_at_it(mover):
    scene = room(mover)
    scene.player.position = centre(10, 7)
    dog = scene.add(centre(8, 7)).follow(scene.player, near=40, far=100)
    scene.run(0.5)
    assert walk(scene, dog, centre(2, 7), centre(20, 7), centre(2, 7)).min() > 22


@pytest.mark.parametrize("column", [9, 9.5, 10, 10.5, 11])
def test_it_does_not_rest_in_a_door(column):
    scene = Scene(HOUSE)
    scene.player.position = centre(5, 4)
    dog = scene.add(centre(3, 4)).follow(scene.player, near=32, far=96)
    walk(scene, dog, centre(column, 4))
    scene.run(2)
    assert math.dist(dog.position, centre(8, 4)) > 36
    assert not speeds(trail(scene, dog, 1)).any()
    assert walk(scene, dog, centre(4, 4)).min() > 20


def test_it_backs_out_of_a_corridor():
    scene = Scene(
        picture(".....########", ".....########", ".............", ".....########", ".....########")
    )
    scene.player.position = centre(12, 2)
    dog = scene.add(centre(10, 2)).follow(scene.player, near=32, far=96)
    scene.run(1)
    assert walk(scene, dog, centre(1, 2)).min() > 22


def test_it_comes_round_a_wall_rather_than_stay_near_behind_it():
    scene = Scene(HOUSE)
    scene.player.position = centre(9, 0)
    dog = scene.add(centre(7, 0)).follow(scene.player, near=32, far=96)
    scene.run(4)
    assert scene.grid.has_line_of_sight(dog.position, scene.player.position)


def test_a_party_comes_to_rest():
    scene = room()
    scene.player.position = centre(4, 7)
    party = [
        each.follow(scene.player, near=40, far=110) for each in scene.fill(6, range(3), range(15))
    ]
    walk(scene, party[0], centre(20, 7), centre(12, 7))
    scene.run(3)
    before = scene.positions()
    scene.run(1)
    assert (scene.positions() == before).all()
    gaps = np.linalg.norm(before - scene.player.position, axis=1)
    assert gaps.min() > 35 and gaps.max() < 115


@pytest.mark.parametrize("stop", [(530, 290), (530, 385), (545, 305), (560, 370), (575, 385)])
def test_it_does_not_rest_in_a_door_when_the_leader_steps_aside_behind_it(stop):
    blocked = np.zeros((20, 30), bool)
    blocked[:, 15], blocked[10, 15] = True, False
    scene = Scene(blocked)
    leader = scene.add((350, 336), speed=150, avoidance=False).go_to(stop)
    dog = scene.add((270, 336), speed=200).follow(leader.sprite, near=50, far=120)
    scene.run(6)
    assert math.dist(dog.position, centre(15, 10)) > 30 and dog.velocity == (0, 0)
