"""Townspeople: wandering near home, pausing, walking set paths, and facing the way they go."""

import itertools
import math

import numpy as np
import pytest

from benchmarks.scenes import TICK, Scene, centre, city

from ..crowd.places import TWO_DOORS, room, speeds, trail


def stops(points):
    """The lengths in seconds of the halts between walks."""
    runs = [(still, len(list(run))) for still, run in itertools.groupby(speeds(points) == 0)]
    return [count * TICK for still, count in runs[1:-1] if still]


@pytest.mark.parametrize("seed", range(3))
def test_wanderers_stay_near_home_and_use_the_ground_there(seed):
    scene = Scene(city(40, seed), seed=seed)
    homes = scene.open_points(12)
    for home in homes:
        scene.add(home).wander(around=home, distance=120, pause=0)
    tracks = []
    scene.run(60, lambda: tracks.append(scene.positions()), dt=1 / 30)
    distances = np.linalg.norm(np.array(tracks) - homes, axis=2)
    assert distances.max() <= 120 + 20  # One may step out by its own width, to pass another.
    assert np.mean(distances > 120) < 0.002
    assert distances.max(axis=0).min() > 80


def test_a_wanderer_that_is_away_goes_home():
    scene = Scene(TWO_DOORS)
    agent = scene.add(centre(0, 0)).wander(around=centre(10, 4), distance=60)
    scene.run(6)
    assert np.linalg.norm(trail(scene, agent, 10) - centre(10, 4), axis=1).max() <= 60


@pytest.mark.parametrize(("pause", "least", "most"), [(1.5, 1.5, 1.5), ((0.5, 2), 0.5, 2)])
def test_a_wanderer_pauses_as_asked(pause, least, most):
    scene = room()
    halts = stops(trail(scene, scene.add(centre(12, 7)).wander(pause=pause), 60))
    assert least <= min(halts) < least + 0.5
    assert most - 0.5 < max(halts) < most + 0.2


def test_a_patrol_waits_at_each_point():
    scene = room()
    agent = scene.add(centre(5, 5)).patrol([centre(8, 5), centre(8, 8), centre(5, 5)], wait=1)
    assert stops(trail(scene, agent, 9)) == pytest.approx([1.05] * 5, abs=0.1)


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (lambda agent: agent.wander(pause=(2, 1)), "pause"),
        (lambda agent: agent.wander(pause="long"), "pause"),
        (lambda agent: agent.wander(pause=-1), "pause"),
        (lambda agent: agent.wander(around=3), "around"),
        (lambda agent: agent.patrol([(1, 1)], wait=math.nan), "wait"),
        (lambda agent: agent.follow_path([]), "points"),
        (lambda agent: agent.follow(agent.sprite, near=9, far=3), "near"),
        (lambda agent: agent.chase(agent.sprite, leash=0), "leash"),
        (lambda agent: agent.chase(agent.sprite, sight_range=9, see_over="lava"), "lava"),
        (lambda agent: agent.go_to([(1, 1), "mine"]), "target"),
        (lambda agent: agent.go_to((1, 1), stop_distance=-1), "stop_distance"),
    ],
)
def test_a_bad_argument_is_named_and_the_old_order_stands(order, message):
    agent = room().add(centre(2, 2)).go_to(centre(9, 9))
    with pytest.raises(ValueError, match=message):
        order(agent)
    assert agent.target_position == centre(9, 9)


def test_a_given_path_is_walked_exactly_even_through_a_wall_of_the_grid(mover, listen):
    scene = room(mover) if mover != "plain" else Scene(TWO_DOORS)
    points = [centre(4, 4), centre(8, 4), centre(8, 1), centre(4, 1), centre(2, 2)]
    agent = scene.add(centre(2, 2), speed=128)
    heard, track = listen(agent, "path_changed"), [agent.position]
    while not agent.follow_path(points).is_navigation_finished() and len(track) < 600:
        scene.tick()
        track.append(agent.position)
    corners = [centre(2, 2), *points]
    length = sum(map(math.dist, corners, corners[1:]))
    assert len(track) * TICK == pytest.approx(length / 128, abs=0.1)
    assert max(min(math.dist(point, each) for each in track) for point in points) < 2.2
    assert math.dist(agent.position, points[-1]) < 0.6
    assert heard == ["waypoint_reached"] * 5 + ["target_reached", "navigation_finished"]


def test_nobody_pushes_one_off_a_given_path():
    scene = room()
    for other in scene.fill(20, range(8, 14), range(5, 10)):
        other.go_to(centre(11, 7))
    walker = scene.add(centre(2, 7)).follow_path([centre(20, 7)])
    track = trail(scene, walker, 4)
    assert (track[:, 1] == centre(2, 7)[1]).all()
    assert walker.is_target_reached()


@pytest.mark.parametrize("dt", [1 / 144, 1 / 60, 1 / 20])
def test_direction_never_flickers_in_a_crowd(mover, dt):
    scene = Scene(TWO_DOORS, mover)
    agents = scene.fill(14, range(5), range(8)) + scene.fill(14, range(8, 13), range(8))
    for agent in agents:
        agent.patrol([centre(11, 4), centre(1, 4)][:: 1 if agent.position[0] < 200 else -1])
    rows = []
    scene.run(6, lambda: rows.append([agent.direction for agent in agents]), dt)
    for column in np.array(rows).T:
        changes = np.flatnonzero(column[1:] != column[:-1])
        assert np.diff(changes).min(initial=999) * dt > 0.15


def test_heading_and_direction_say_where_it_goes_and_stay_at_rest():
    scene = room()
    agent = scene.add(centre(12, 7))
    for name, (x, y) in {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}.items():
        agent.go_to(np.add(agent.position, (96 * x, 96 * y)))
        scene.run(0.25)
        assert agent.direction == name
        scene.run(1)
        assert (agent.direction, agent.heading) == (name, pytest.approx((x, y), abs=0.02))
    agent.remove()
    assert agent.direction == "down"


@pytest.mark.parametrize(("distance", "cost"), [(25, 1), (150, 8)])
def test_a_wanderer_walks_on_large_or_costly_cells(distance, cost):
    scene = Scene(np.zeros((20, 20)), costs=np.full((20, 20), cost))
    agent = scene.add(centre(9, 9)).wander(around=centre(9, 9), distance=distance, pause=0)
    track = trail(scene, agent, 10)
    assert np.linalg.norm(np.diff(track, axis=0), axis=1).sum() > 500
    assert np.linalg.norm(track - centre(9, 9), axis=1).max() <= distance


def test_no_wanderer_stops_for_good_however_it_is_jostled():
    scene, last = Scene(np.zeros((20, 20))), {}
    for agent in scene.fill(12, range(8, 12), range(8, 12), speed=80, radius=12):
        agent.wander(around=centre(10, 10), distance=100)
        agent.push_handlers(on_target_reached=lambda agent: last.update({agent: scene.nav.time}))
    scene.run(120, dt=1 / 30)
    assert len(last) == 12 and min(last.values()) > 105


@pytest.mark.parametrize(("step", "speed"), [(16, 200), (32, 150), (48, 300)])
def test_one_short_step_turns_it(step, speed):
    scene = Scene(np.zeros((20, 20)))
    agent = scene.add(centre(9, 9), speed=speed)
    for name, way in [("right", (1, 0)), ("left", (-1, 0)), ("up", (0, 1)), ("down", (0, -1))]:
        agent.go_to(np.add(agent.position, np.multiply(way, step)))
        scene.run(0.5)
        assert agent.direction == name and np.dot(agent.heading, way) > 0.9
