"""Formations."""

import itertools
import math

import numpy as np
import pytest

from benchmarks.scenes import TICK, Scene, centre, city
from benchmarks.situations import squad, walled_field


def march(scene, units, seconds=40):
    """Gives the tracks, by tick and unit, and the time at which each arrived."""
    tracks, times = [scene.positions(units)], np.full(len(units), np.inf)

    def note():
        tracks.append(scene.positions(units))
        done = np.array([unit.is_navigation_finished() for unit in units])
        times[done & (times == np.inf)] = len(tracks) * TICK
        return done.all()

    scene.run(seconds, note)
    return np.array(tracks), times


def test_in_the_open_a_mixed_group_keeps_its_shape_at_the_slowest_pace(mover):
    scene = Scene(np.zeros((40, 60)), mover)
    units = squad(scene, 40)
    scene.nav.move_group(units, centre(48, 26))
    tracks, times = march(scene, units)
    shapes = tracks - tracks.mean(axis=1, keepdims=True)
    assert np.abs(shapes - shapes[0]).max() < 16
    way = math.dist(tracks[0].mean(axis=0), centre(48, 26))
    assert times.max() == pytest.approx(way / min(unit.speed for unit in units), rel=0.08)
    assert np.ptp(times) < 0.5
    assert tracks[-1].mean(axis=0) == pytest.approx(centre(48, 26), abs=1)


def test_without_match_speed_each_goes_at_its_own():
    scene = Scene(np.zeros((40, 60)))
    units = squad(scene, 12)
    scene.nav.move_group(units, centre(48, 26), match_speed=False)
    assert np.ptp(march(scene, units)[1]) > 4


@pytest.mark.parametrize("formation", ["keep", "box", "wedge", "line"])
@pytest.mark.parametrize("door", [2, 4])
def test_it_narrows_for_a_door_and_forms_up_again(formation, door):
    scene = Scene(walled_field(door), seed=door)
    units = squad(scene, 40)
    scene.nav.move_group(units, centre(62, 30), formation=formation)
    shape = sorted(unit.target_position for unit in units)
    tracks, times = march(scene, units, 50)
    places = [unit.target_position for unit in units]
    assert sorted(places) == shape
    assert all(unit.is_target_reached() for unit in units)
    assert np.linalg.norm(tracks[-1] - places, axis=1).max() < 6
    assert np.ptp(times) < (3 if formation == "keep" else 1)
    assert scene.agent_overlap() < 0.1


@pytest.mark.parametrize("formation", ["box", "wedge", "line"])
@pytest.mark.parametrize("seed", range(3))
def test_nobody_has_to_pass_another_and_the_shape_is_centred(formation, seed):
    scene = Scene(np.zeros((90, 90)), seed=seed)
    units = squad(scene, 40)
    scene.nav.move_group(units, centre(50, 45), formation=formation)
    ways = np.array([(unit.position, unit.target_position) for unit in units])
    for one, other in itertools.combinations(ways, 2):
        assert np.dot(*(one - other)) > -1e-6
    assert ways[:, 1].mean(axis=0) == pytest.approx(centre(50, 45))


@pytest.mark.parametrize("formation", ["box", "wedge"])
@pytest.mark.parametrize("acceleration", [None, 300])
def test_a_tight_shape_forms_on_the_march(formation, acceleration):
    scene = Scene(np.zeros((60, 60)))
    units = [
        scene.add((200 + 36 * (at % 7), 800 + 36 * (at // 7)), speed=120, acceleration=acceleration)
        for at in range(40)
    ]
    scene.nav.move_group(units, (1200, 1100), formation=formation)
    tracks, times = march(scene, units)
    shapes = tracks - tracks.mean(axis=1, keepdims=True)
    assert np.abs(shapes[len(shapes) * 2 // 3] - shapes[-1]).max() < 20
    assert times.max() < 10 and np.ptp(times) < 0.5


def test_a_scattered_selection_makes_no_detours():
    scene = Scene(np.zeros((30, 50)), seed=16)
    starts = [(scene.dice.uniform(300, 1100), scene.dice.uniform(100, 800)) for _ in range(8)]
    units = [scene.add(start) for start in starts]
    scene.nav.move_group(units, (500, 150))
    tracks, _ = march(scene, units)
    walked = np.linalg.norm(np.diff(tracks, axis=0), axis=2).sum(axis=0)
    assert (walked < 1.5 * np.linalg.norm(tracks[-1] - starts, axis=1) + 20).all()


@pytest.mark.parametrize("as_group", [True, False])
def test_many_keep_to_the_edge_of_costly_ground(as_group):
    scene = Scene(np.zeros((30, 60)))
    scene.grid.set_cost((15, 5), 100, size=(6, 15))
    units = [scene.add((100 + 36 * (at % 3), 400 + 36 * (at // 3))) for at in range(21)]
    for unit in units:
        unit.go_to((unit.position[0] + 1064, unit.position[1] - 36))
    if as_group:
        scene.nav.move_group(units, (1200, 400))
    points = march(scene, units)[0].reshape(-1, 2)
    depths = np.minimum(points - (480, 160), (672, 640) - points).min(axis=1)
    assert depths.max() < 55  # Only pushes take them in.


def test_a_dead_unit_takes_its_offset_with_it():
    scene = Scene(np.zeros((40, 60)))
    units = squad(scene, 3)
    units[0].sprite.kill()
    scene.nav.move_group(units, (900, 600), formation=[(0, 50), (0, 0), (0, -50)])
    assert [unit.target_position for unit in units[1:]] == [(900, 600), (900, 550)]


def test_offsets_go_to_the_agents_in_turn():
    scene = Scene(np.zeros((40, 60)))
    units, offsets = squad(scene, 3), [(0, 50), (-40, 0), (40, 0), (0, -50)]
    scene.nav.move_group(units, (900, 600), formation=offsets)
    assert march(scene, units)[0][-1] == pytest.approx(np.add(offsets[:3], (900, 600)), abs=0.5)


@pytest.mark.parametrize("column", [38, 39.4, 40, 42])
def test_places_in_or_behind_a_wall_move_to_the_same_side(column):
    scene = Scene(walled_field(3))
    units = squad(scene, 30)
    scene.nav.move_group(units, centre(column, 8), formation="box")
    tracks, _ = march(scene, units, 50)
    assert all(unit.is_target_reached() for unit in units)
    assert len(set(tracks[-1][:, 0] > centre(40, 0)[0])) == 1
    assert np.linalg.norm(tracks[-1] - centre(column, 8), axis=1).max() < 260
    assert scene.agent_overlap() < 0.1


def test_a_group_shares_one_search(monkeypatch):
    scene = Scene(walled_field(6))
    units, asked, queue = squad(scene, 40), [], scene.nav._planner._queue
    ask = queue.ask
    monkeypatch.setattr(queue, "ask", lambda *args: asked.append(args) or ask(*args))
    scene.nav.move_group(units, centre(62, 30), formation="box")
    scene.run(3)
    assert len(asked) == 1


def test_repeating_the_order_changes_nothing_even_as_units_die():
    def play(repeats):
        scene = Scene(walled_field(3))
        units = squad(scene, 12)
        for tick in range(400):
            if repeats or not tick:
                scene.nav.move_group(units, centre(62, 30), formation="wedge")
            if tick == 100:
                units[3].sprite.kill()
            scene.tick()
        return scene.positions().tolist()

    assert play(True) == play(False)


def test_a_group_goes_round_a_new_wall_and_leaves_a_frozen_unit_behind():
    scene = Scene(np.zeros((40, 60)))
    units = squad(scene, 12)
    scene.nav.move_group(units, centre(50, 20))
    scene.run(2)
    scene.grid.set_blocked((30, 5), size=(1, 35))
    units[0].speed = 0
    march(scene, units[1:])
    assert [unit.is_target_reached() for unit in units] == [False] + [True] * 11
    units[0].speed = 200
    march(scene, units[:1])
    assert units[0].is_target_reached()


def test_a_unit_that_is_given_another_order_has_its_own_speed_again():
    scene = Scene(np.zeros((40, 60)))
    slow, fast = scene.add(centre(5, 5), speed=40), scene.add(centre(5, 8), speed=200)
    scene.nav.move_group([slow, fast], centre(50, 6))
    scene.run(1)
    fast.go_to(centre(40, 30))
    scene.run(0.5)
    assert math.hypot(*fast.velocity) == pytest.approx(200)


def test_a_group_crosses_a_link():
    scene = Scene(walled_field(0))
    scene.grid.add_link(centre(36, 20), centre(44, 20))
    units = squad(scene, 8)
    scene.nav.move_group(units, centre(55, 20), formation="box")
    march(scene, units)
    assert all(unit.is_target_reached() for unit in units)


def test_a_group_waits_at_a_shut_gate_and_goes_on_when_it_opens():
    scene = Scene(walled_field(0))
    units = squad(scene, 12)
    scene.nav.move_group(units, centre(55, 20), formation="box")
    tracks, _ = march(scene, units)
    assert np.linalg.norm(tracks[-1] - centre(39, 20), axis=1).max() < 160
    assert {unit.status for unit in units} == {"unreachable"}
    scene.grid.set_blocked((40, 19), False, size=(1, 3))
    scene.run(15)
    assert scene.positions().mean(axis=0) == pytest.approx(centre(55, 20), abs=3)


def test_bad_arguments_are_named():
    scene, other = Scene(np.zeros((9, 9))), Scene(np.zeros((9, 9)))
    units = [scene.add(centre(1, 1)), scene.add(centre(3, 1))]
    for formation in ("circle", [(0, 0)]):
        with pytest.raises(ValueError, match="formation"):
            scene.nav.move_group(units, (50, 50), formation=formation)
    with pytest.raises(ValueError, match="another Navigation"):
        other.nav.move_group(units, (50, 50))
    with pytest.raises(TypeError, match="agents"):
        scene.nav.move_group(scene.sprites, (50, 50))


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 11, 19, 36, 66])
def test_all_arrive_through_a_city(seed):
    scene = Scene(city(60, seed), seed=seed)
    start, goal = scene.open_points(2)
    units = [
        scene.add(
            scene.grid.random_point(start, within=200, radius=15, seed=scene.dice),
            radius=scene.dice.choice([8, 12, 15]),
            speed=scene.dice.choice([90, 140, 200]),
        )
        for _ in range(30)
    ]
    scene.run(1)
    scene.nav.move_group(units, goal, formation=["keep", "box", "wedge", "line"][seed % 4])
    times = march(scene, units, 70)[1]
    assert all(unit.is_target_reached() for unit in units)
    assert np.ptp(np.percentile(times, [10, 90])) < 3
