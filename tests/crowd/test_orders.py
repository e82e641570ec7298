"""Chasing, fleeing, patrolling and wandering."""

import math

import arcade
import numpy as np
import pytest

from benchmarks.scenes import TICK, Scene, centre, picture

from .places import TWO_DOORS, islands, room, speeds, trail


def test_asking_for_the_same_thing_every_tick_changes_nothing(listen):
    def play(repeat):
        scene = Scene(TWO_DOORS)
        scene.player.position = centre(11, 5)
        walker, chaser, guard = (scene.add(centre(1, row)) for row in (1, 3, 6))
        heard = listen(walker), listen(chaser), listen(guard)
        for tick in range(240):
            if repeat or tick == 0:
                walker.target_position = centre(11, 2)
                chaser.chase(scene.player)
                guard.patrol([centre(1, 6), centre(4, 6)])
            scene.tick()
        return heard, scene.positions().tolist()

    assert play(True) == play(False)


@pytest.mark.parametrize("company", [0, 4])
def test_a_stop_distance_is_measured_round_walls(mover, company):
    scene = Scene(TWO_DOORS, mover)
    scene.player.position = centre(7, 4)
    agents = [scene.add(centre(5, 4)), *scene.fill(company, range(2), range(8))]
    for agent in agents:
        agent.chase(scene.player, stop_distance=70)
    scene.run(5, agents[0].is_target_reached)
    assert scene.grid.find_path(
        agents[0].position, centre(7, 4), radius=10
    ).length == pytest.approx(70, abs=3)


def test_a_chaser_keeps_at_the_heels_of_a_slow_target(listen):
    scene = room()
    agent = scene.add(centre(1, 7)).chase(scene.player)
    heard, points = listen(agent, "path_changed", "waypoint_reached"), []
    for tick in range(300):
        scene.player.position = (100 + tick, 240)
        scene.tick()
        points.append(agent.position)
    assert speeds(points)[100:] == pytest.approx(60, abs=1)
    assert heard == ["target_reached", "navigation_finished"]
    assert arcade.check_for_collision(agent.sprite, scene.player)


@pytest.mark.parametrize("count", [1, 40])
def test_a_target_position_set_every_tick_is_followed(count):
    scene = Scene(np.pad(TWO_DOORS, ((0, 0), (8, 8))))
    agents = scene.fill(count, range(8), range(8))
    for tick in range(900):
        for agent in agents:
            agent.target_position = (600 + min(tick, 200), 100)
        scene.run(TICK)
    assert all(agent.is_target_reached() for agent in agents)
    assert np.linalg.norm(scene.positions() - (800, 100), axis=1).max() < 130


def test_a_guard_patrols_chases_on_sight_and_goes_back(mover):
    scene = Scene(TWO_DOORS, mover)
    scene.player.position = centre(8, 4)
    guard = scene.add(centre(4, 3)).patrol([centre(4, 3), centre(4, 4)])
    guard.chase(scene.player, sight_range=150)
    assert np.ptp(trail(scene, guard, 2), axis=0) == pytest.approx((0, 32), abs=1)
    scene.player.position = centre(1, 4)
    assert scene.run(2, lambda: guard.target and guard.is_target_reached()) < 1
    scene.player.position = centre(12, 3)
    scene.run(3)
    assert guard.target is None and not guard.is_navigation_finished()
    assert guard.position[0] == pytest.approx(centre(4, 3)[0], abs=1)


def test_patrol_visits_each_point_in_turn(mover):
    scene, points, visits = Scene(TWO_DOORS, mover), [centre(1, 1), centre(9, 1), centre(9, 6)], []
    agent = scene.add(centre(3, 3), speed=400).patrol(points)
    agent.push_handlers(on_target_reached=lambda agent: visits.append(agent.position))
    scene.run(5)
    assert np.array(visits[:5]) == pytest.approx(np.array(points * 2)[:5], abs=1)
    agent.stop()
    assert speeds(trail(scene, agent, 1))[1:].max() == 0


def test_wandering_covers_ground_and_follows_the_seed():
    def play(seed):
        scene = Scene(TWO_DOORS, seed=seed)
        return trail(scene, scene.add(centre(3, 3)).wander(), 30)

    assert (np.ptp(play(1), axis=0) > 150).all()
    assert (play(1) == play(1)).all() and (play(1) != play(2)).any()


def test_fleeing_passes_up_a_dead_end(mover):
    blocked = picture(
        "......................",
        "######.###############",
        "######.###############",
        "..........############",
    )
    scene = Scene(blocked, mover)
    scene.player.position = centre(2, 0)
    agent = scene.add(centre(7, 0)).flee(scene.player, safe_distance=15 * 32)
    assert scene.run(8, agent.is_navigation_finished) < 8
    assert (
        agent.status == "safe"
        and scene.grid.find_path(agent.position, centre(2, 0)).length > 15 * 32
    )


def test_one_that_is_safe_runs_again_as_the_threat_nears():
    scene = Scene(np.zeros((3, 60)))
    agent, gaps = scene.add(centre(10, 1)).flee(scene.player, safe_distance=200), []
    for tick in range(480):
        scene.player.position = (16 + 2 * tick, 48)
        scene.run(TICK)
        gaps.append(agent.position[0] - scene.player.position[0])
    assert min(gaps) > 140 and max(gaps[200:]) < 320


def test_chasers_close_in_when_those_in_front_are_killed(mover):
    scene = Scene(np.zeros((20, 20)), mover)
    scene.player.position = centre(12, 12)
    for agent in scene.fill(40, range(8), range(8)):
        agent.chase(scene.player)
    assert scene.run(15, scene.all_finished) < math.inf
    scene.run(1)
    for agent in scene.nav.agents_near(scene.player.position, 40):
        agent.sprite.kill()
    scene.run(5)
    assert len(scene.nav.agents_near(scene.player.position, 15)) >= 4
    resting = scene.positions()
    scene.run(0.5)
    assert (scene.positions() == resting).all()


def test_a_guard_that_lost_its_target_has_not_reached_it(listen):
    scene = Scene(np.zeros((5, 40)))
    scene.player.position = centre(6, 2)
    guard = scene.add(centre(1, 2)).chase(scene.player, sight_range=200)
    heard = listen(guard)
    scene.run(0.3)
    scene.player.position = centre(38, 2)
    scene.run(3)
    assert guard.position == pytest.approx(centre(6, 2))
    assert "target_reached" not in heard


@pytest.mark.parametrize("company", [1, 6])
def test_a_door_shut_on_a_resting_chaser_sends_it_round(mover, company):
    blocked = np.zeros((20, 20), bool)
    blocked[:, 10] = True
    blocked[[3, 17], 10] = False
    scene = Scene(blocked, mover)
    scene.player.position = centre(12, 3)
    for agent in scene.fill(company, range(3), range(6)):
        agent.chase(scene.player, stop_distance=150)
    scene.run(4)
    assert scene.all_finished()
    scene.grid.set_blocked((10, 3))
    scene.run(10)
    assert (scene.positions()[:, 0] > centre(10, 0)[0]).all()


@pytest.mark.parametrize("count", [1, 5, 30])
@pytest.mark.parametrize("target", ["body", "plain", "engine", "space"])
def test_chasers_do_not_carry_off_a_target_that_can_be_pushed(target, count):
    """It is a square body of the game's, or an idle agent with each kind of mover."""
    scene = Scene(np.zeros((24, 24)), "engine" if target == "body" else target)
    scene.player.position = start = centre(14, 14)
    if target == "body":
        scene.physics.add_sprite(scene.player, moment_of_inertia=math.inf, damping=0.01)
    else:
        scene.nav.add_agent(scene.player, speed=100)
    for agent in scene.fill(count, range(8), range(8)):
        agent.chase(scene.player)
    scene.run(12)
    resting = scene.positions()
    scene.run(0.5)
    assert math.dist(scene.player.position, start) < 2
    assert scene.all_finished() and (scene.positions() == resting).all()


def test_a_crowd_rests_round_a_target_that_only_trembles(mover):
    scene = Scene(np.zeros((20, 20)), mover)
    scene.player.position = x, y = centre(12, 12)
    for agent in scene.fill(30, range(8), range(8)):
        agent.chase(scene.player)

    def tremble():
        scene.player.position = x, y + 0.3 * math.sin(6 * scene.nav.time)

    scene.run(12, tremble)
    resting = scene.positions()
    scene.run(0.5, tremble)
    assert scene.all_finished() and (scene.positions() == resting).all()


@pytest.mark.parametrize("ground", [1, 5])
def test_a_road_elsewhere_does_not_shorten_a_flight(ground):
    costs = np.full((60, 60), float(ground))
    costs[0, 0] = 0.25
    scene = Scene(np.zeros((60, 60)), costs=costs)
    scene.player.position = centre(30, 30)
    agent = scene.add(centre(31, 30)).flee(scene.player, safe_distance=400)
    scene.run(6)
    assert agent.status == "safe" and 400 < math.dist(agent.position, scene.player.position) < 600


def test_a_queue_in_a_corridor_comes_to_rest(mover):
    scene = Scene(np.zeros((1, 50)), mover)
    scene.player.position = centre(49, 0)
    for column in range(40):
        scene.add(centre(column, 0), radius=14).chase(scene.player)
    assert scene.run(20, scene.all_finished) < math.inf
    scene.run(5)
    assert scene.agent_overlap() < 0.1


def test_a_wide_agent_flees_a_threat_beyond_a_narrow_door():
    scene = Scene(np.pad(TWO_DOORS, ((0, 0), (0, 12))))
    scene.player.position = centre(4, 1)
    agent = scene.add(centre(8, 1), radius=24).flee(scene.player, safe_distance=300)
    scene.run(5)
    assert math.dist(agent.position, scene.player.position) > 300


def test_a_patrol_that_can_reach_nothing_says_so():
    scene = islands("plain")[0]
    scene.grid.links[0].remove()
    agent, seen = scene.add(centre(13, 6)).patrol([centre(20, 6), centre(25, 6)]), []
    scene.run(3, lambda: seen.append(agent.status))
    assert seen.count("unreachable") > 0.9 * len(seen)


def test_a_target_position_that_follows_a_slow_sprite_is_reached_once(listen):
    scene = room()
    agent = scene.add(centre(2, 7))
    heard = listen(agent, "path_changed", "waypoint_reached", "navigation_finished")
    for tick in range(300):
        agent.target_position = (100 + tick / 2, 240)
        scene.tick()
    assert heard == ["target_reached"] and agent.position == pytest.approx((249.5, 240))


def test_a_guard_given_both_orders_every_tick_keeps_patrolling():
    scene = room()
    guard, reach = scene.add(centre(10, 7)), []
    for _ in range(240):
        guard.patrol([centre(10, 7), centre(15, 7)]).chase(scene.player, sight_range=50)
        scene.tick()
        reach.append(guard.position[0])
    assert np.ptp(reach[100:]) == pytest.approx(160, abs=3)
