"""Fliers."""

import math

import numpy as np
import pytest

from benchmarks.scenes import Scene, centre

from ..crowd.places import TWO_DOORS, room, speeds, trail


def test_it_goes_straight_over_walls_obstacles_and_walkers(mover):
    scene = Scene(TWO_DOORS, mover)
    scene.manager.add_obstacles(scene.sprite(centre(9, 4), 16))
    guard = scene.add(centre(3, 4), team="red").hold()
    bat = scene.add(centre(1, 4), flying=True, team="blue").go_to(centre(11, 4))
    track = trail(scene, bat, 2.1)
    assert np.ptp(track[:, 1]) == 0 and bat.is_target_reached() and bat.is_target_reachable()
    assert guard.position == centre(3, 4)


def test_it_may_start_and_rest_over_a_wall():
    scene = Scene(TWO_DOORS)
    bat = scene.add(centre(6, 3), flying=True)
    scene.run(0.2)
    assert bat.position == centre(6, 3)
    bat.go_to(centre(6, 5))
    scene.run(1)
    assert (bat.position, bat.status) == (centre(6, 5), "arrived")


def test_fliers_keep_apart():
    scene = Scene(TWO_DOORS)
    scene.player.position = centre(7, 4)
    for bat in scene.fill(12, range(3), range(8), flying=True):
        bat.chase(scene.player)
    scene.run(5)
    assert scene.agent_overlap() < 0.12
    assert np.linalg.norm(scene.positions() - scene.player.position, axis=1).max() < 64


def test_it_sees_and_flees_over_walls():
    scene = Scene(TWO_DOORS)
    scene.player.position = centre(4, 4)
    hawk = scene.add(centre(9, 3), flying=True).chase(scene.player, sight_range=300)
    crow = scene.add(centre(5, 4), flying=True).flee(scene.player, safe_distance=150)
    assert hawk.target is scene.player
    scene.run(3)
    assert math.dist(crow.position, scene.player.position) >= 150


def test_edits_do_not_disturb_it():
    scene = room()
    bat = scene.add(centre(1, 7), flying=True).go_to(centre(23, 7))
    scene.run(0.5)
    scene.grid.set_blocked((2, 0), size=(12, 15))
    assert speeds(trail(scene, bat, 2)) == pytest.approx(160)


def test_agents_near_can_pick_a_team():
    scene = room()
    red, blue, _ = (
        scene.add(centre(3 + n, 3), team=team) for n, team in enumerate(["red", 0, None])
    )
    assert scene.nav.agents_near(centre(3, 3), 500, team="red") == [red]
    assert scene.nav.agents_near(centre(3, 3), 500, team=0) == [blue]
    assert scene.nav.agents_near(centre(3, 3), 500, team="green") == []


@pytest.mark.parametrize("stop_distance", [None, 30])
def test_it_flies_off_the_map(stop_distance):
    scene = room()
    bat = scene.add(centre(3, 3), flying=True).go_to(
        (-200, centre(3, 3)[1]), stop_distance=stop_distance
    )
    assert scene.run(3, bat.is_target_reached) < 3
    assert bat.position[0] == pytest.approx(-200 + (stop_distance or 0))
