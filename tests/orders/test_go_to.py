"""Workers: going to points, to solid sprites, and to the nearest of several."""

import math

import arcade
import numpy as np
import pytest

from benchmarks.scenes import Scene, centre, city

from ..crowd.places import TWO_DOORS, room


def building(scene, column, row, size=64):
    sprite = arcade.SpriteSolidColor(size, size, column * 32, row * 32)
    scene.sprites.append(sprite)
    scene.manager.add_obstacles(sprite)
    return sprite


def gap_to(agent, sprite):
    x, y = agent.position
    nearest = np.clip(x, sprite.left, sprite.right), np.clip(y, sprite.bottom, sprite.top)
    return math.dist((x, y), nearest) - agent.radius


@pytest.mark.parametrize("radius", [5, 10, 16, 25])
def test_a_solid_sprite_is_reached_at_its_edge(mover, listen, radius):
    scene = room(mover)
    mine = building(scene, 15, 7)
    worker = scene.add(centre(3, 3), radius=radius).go_to(mine)
    heard = listen(worker, "path_changed", "waypoint_reached")
    assert not worker.is_navigation_finished()
    scene.run(4)
    assert heard == ["target_reached", "navigation_finished"]
    assert (worker.status, worker.target) == ("arrived", mine)
    assert gap_to(worker, mine) < 1


def test_it_finds_the_one_free_side():
    scene = room()
    scene.grid.set_blocked((13, 5), size=(3, 4))
    scene.grid.set_blocked((14, 6), False, size=(2, 2))
    mine = building(scene, 15, 7)
    worker = scene.add(centre(3, 7)).go_to(mine)
    scene.run(5)
    assert worker.is_target_reached() and worker.position[0] == pytest.approx(mine.right + 10)


def test_workers_spread_round_a_building(mover):
    scene = room(mover)
    mine = building(scene, 15, 7, 128)
    workers = [worker.go_to(mine) for worker in scene.fill(10, range(5), range(15))]
    scene.run(7)
    assert all(worker.is_target_reached() for worker in workers)
    assert max(gap_to(worker, mine) for worker in workers) < 4


@pytest.mark.parametrize("seed", range(6))
def test_it_takes_the_nearest_by_path(seed):
    scene = Scene(city(50, seed), seed=seed)
    points = [centre(*scene.grid.cell_at(point)) for point in scene.open_points(20)]
    targets = [scene.sprite(point, 6) for point in points[:4]] + points[4:8]
    workers = [scene.add(point, speed=0).go_to(targets) for point in points[8:]]
    scene.run(0.2)
    for worker in workers:
        costs = {
            point: scene.grid.find_path(worker.position, point, radius=10, smooth=False).cost
            for point in points[:8]
        }
        assert costs[worker.target_position] == pytest.approx(min(costs.values()))
        assert (worker.target is None) == (worker.target_position in points[4:8])


@pytest.mark.parametrize("repeats", ["never", "same list", "sprite list"])
@pytest.mark.parametrize("after", [0.5, 4])
def test_it_chooses_again_when_its_sprite_is_killed(repeats, after):
    scene = room()
    near, far = building(scene, 10, 7), building(scene, 20, 12)
    listed = arcade.SpriteList(lazy=True)
    listed.extend([far, near])
    worker = scene.add(centre(3, 7)).go_to(listed)

    def repeat():
        if repeats != "never":
            worker.go_to(listed if repeats == "sprite list" else [far, near])

    scene.run(after, repeat)
    assert worker.target is near
    near.kill()
    scene.run(5, repeat)
    assert worker.target is far and worker.is_target_reached()
    far.kill()
    scene.run(0.1, repeat)
    assert (worker.target, worker.status) == (None, "idle")


def test_it_chooses_again_when_walled_in_and_when_the_wall_goes():
    scene = room()
    near, far = building(scene, 10, 7), building(scene, 20, 11)
    worker = scene.add(centre(1, 7)).go_to([near, far])
    scene.run(0.3)
    scene.grid.set_blocked((8, 5), size=(4, 4))
    scene.run(0.3)
    assert worker.target is far
    scene.grid.set_blocked((18, 9), size=(4, 4))
    scene.run(6)
    assert worker.status == "unreachable"
    scene.grid.set_blocked((8, 5), False, size=(4, 4))
    scene.run(5)
    assert worker.target is near and worker.is_target_reached()


def test_it_keeps_up_with_a_solid_sprite_that_moves():
    scene = room()
    cart = building(scene, 12, 3)
    worker = scene.add(centre(1, 7)).go_to(cart)
    scene.run(0.5)
    cart.position = (18 * 32, 12 * 32)
    scene.run(5)
    assert gap_to(worker, cart) < 1


def test_having_reached_a_sprite_it_lets_it_go():
    scene = room()
    scene.player.position = centre(8, 7)
    agent = scene.add(centre(2, 7)).go_to(scene.player)
    scene.run(2)
    assert arcade.check_for_collision(agent.sprite, scene.player)
    scene.player.position = centre(22, 7)
    scene.run(2)
    assert agent.position[0] < centre(9, 7)[0] and agent.is_navigation_finished()


@pytest.mark.parametrize("kind", ["point", "sprite", "building"])
def test_a_stop_distance_is_from_the_centre(kind):
    scene, point = room(), (15 * 32, 7 * 32)
    target = {"point": point, "sprite": scene.sprite(point, 9)}.get(kind) or building(scene, 15, 7)
    archer = scene.add((64, 7 * 32)).go_to(target, stop_distance=150)
    scene.run(4)
    assert archer.is_target_reached()
    assert math.dist(archer.position, point) == pytest.approx(150, abs=5)


def test_an_empty_list_stops_it():
    scene = Scene(TWO_DOORS)
    agent = scene.add(centre(1, 1)).go_to(centre(11, 1)).go_to([])
    assert agent.status == "idle"


@pytest.mark.parametrize("count", [1, 20], ids=["own path", "shared field"])
def test_distance_left_is_what_it_goes_on_to_walk(count):
    scene = Scene(city(40, 3), seed=3)
    start, goal = centre(0, 0), centre(39, 39)
    agent, *_ = [scene.add(start, avoidance=False).go_to(goal) for _ in range(count)]
    assert agent.distance_left == math.inf
    scene.run(0.5)
    left = agent.distance_left
    assert scene.run(30, agent.is_target_reached) * agent.speed == pytest.approx(left, rel=0.07)
    assert agent.distance_left == 0


def test_it_can_be_sent_again_to_a_sprite_that_has_moved_on():
    scene = room()
    agent = scene.add(centre(3, 3))
    for place in (centre(6, 3), centre(6, 9)):
        scene.player.position = place
        scene.run(0.3)
        agent.go_to(scene.player)
        scene.run(2)
        assert math.dist(agent.position, place) < 25


@pytest.mark.parametrize("delay", [0, 0.5])
def test_it_takes_a_free_side_when_an_enemy_stands_at_the_nearest(delay):
    scene = Scene(np.zeros((20, 40)))
    mine = scene.sprite((496, 304), 48)
    scene.manager.add_obstacles(mine)
    agent = scene.add((100, 304), team="blue").go_to(mine)
    scene.run(delay)
    scene.add((432, 304), radius=15, team="red").hold()
    assert scene.run(6, agent.is_target_reached) < 6
    assert np.abs(np.subtract(agent.position, mine.position)).max() < 48 + agent.radius + 2


def test_it_picks_another_when_the_door_to_the_nearest_is_held():
    blocked = np.zeros((20, 30), bool)
    blocked[8:13, 13:18], blocked[9:12, 14:17], blocked[10, 13] = True, False, False
    scene = Scene(blocked)
    near, far = scene.sprite(centre(15, 10), 16), scene.sprite(centre(28, 3), 16)
    scene.manager.add_obstacles([near, far])
    scene.add(centre(13, 10)).hold()
    agent = scene.add(centre(6, 10)).go_to([near, far])
    assert scene.run(15, agent.is_target_reached) < 15 and agent.target is far
