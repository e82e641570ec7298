"""Faults that users of other agent libraries have met."""

import gc
import math
import weakref

import numpy as np
import pymunk
import pytest
from PIL import Image

import pathing
from benchmarks import scenes
from benchmarks.scenes import TICK, Scene, centre, picture

from .places import TWO_DOORS, body_of, room


def test_queries_and_orders_work_before_the_first_update(mover):
    scene = room(mover)
    agent = scene.add(centre(1, 1))
    agent.target_position = centre(9, 5)
    assert agent.is_target_reachable() and not agent.is_navigation_finished()
    assert (agent.get_next_path_position(), agent.velocity) == (centre(1, 1), (0, 0))
    assert (agent.status, agent.path) == ("planning", None)
    assert scene.run(3, agent.is_target_reached) < 2
    assert agent.position == pytest.approx(centre(9, 5), abs=0.5)


def test_an_agent_with_no_target_stays_still(mover):
    scene = room(mover)
    agent = scene.add(centre(3, 3))
    scene.run(1)
    assert (agent.position, agent.velocity, agent.status) == (centre(3, 3), (0, 0), "idle")
    assert agent.is_navigation_finished() and not agent.is_target_reached()


def test_an_agent_on_its_target_has_arrived(mover):
    scene = room(mover)
    agent = scene.add(centre(3, 3))
    agent.target_position = centre(3, 3)
    scene.tick()
    assert (agent.position, agent.velocity, agent.status) == (centre(3, 3), (0, 0), "arrived")


@pytest.mark.parametrize("sealed", [False, True])
@pytest.mark.parametrize("company", [0, 20])
def test_a_target_out_of_reach_is_finished_but_not_reached(mover, listen, sealed, company):
    scene = room(mover)
    scene.grid.set_blocked((15, 6), size=(3, 3))
    scene.grid.set_blocked((16, 7), not sealed)
    agent = scene.add(centre(9, 7))
    heard = listen(agent, "path_changed", "waypoint_reached")
    for each in [agent, *scene.fill(company, range(4), range(15))]:
        each.target_position = centre(16, 7)
    scene.run(10, agent.is_navigation_finished)
    assert math.dist(agent.position, centre(16, 7)) == pytest.approx(64, abs=1)
    assert scene.run(15, scene.all_finished) < 15
    assert heard == ["navigation_finished"]
    assert {each.status for each in scene.nav.agents} == {"unreachable"}
    scene.grid.set_blocked((15, 6), False, size=(3, 3))
    assert scene.run(5, agent.is_target_reached) < 5


def test_chasers_of_a_sealed_in_player_share_one_search():
    scene = Scene(np.zeros((512, 512), bool))
    scene.grid.set_blocked((254, 254), size=(5, 5))
    scene.grid.set_blocked((255, 255), False, size=(3, 3))
    scene.player.position = centre(256, 256)
    for point in scene.open_points(200):
        scene.add(point).chase(scene.player)
    work = []
    for _ in range(60):
        scene.tick()
        work.append(scene.nav.service.work)
    assert max(work) < 512 * 512 and sum(work) < 3 * 512 * 512
    assert {agent.status for agent in scene.nav.agents} <= {"moving", "unreachable"}


@pytest.mark.parametrize("company", [0, 5])
def test_a_door_closes_ahead_and_opens_again(mover, company):
    scene = Scene(TWO_DOORS, mover)
    scene.player.position = centre(11, 1)
    agents = [scene.add(centre(3, 1), speed=80), *scene.fill(company, range(2), range(4), speed=80)]
    for agent in agents:
        agent.chase(scene.player)
    scene.run(0.4)
    scene.grid.set_blocked((6, 1))
    scene.run(0.6)
    assert all(agent.path.points[:, 1].max() > 6 * 32 for agent in agents)
    scene.grid.set_blocked((6, 1), False)
    assert scene.run(12, scene.all_finished, dt=TICK) < 9
    assert all(agent.is_target_reached() for agent in agents)


def test_a_door_closed_by_a_reload(mover, tmp_path):
    def save(blocked):
        tiles = ",".join(str(int(cell)) for cell in blocked[::-1].ravel())
        (tmp_path / "map.tmx").write_text(
            f'<map orientation="orthogonal" width="{blocked.shape[1]}" height="{len(blocked)}"'
            ' tilewidth="32" tileheight="32"><tileset firstgid="1" name="t" tilewidth="32"'
            ' tileheight="32" tilecount="1" columns="1"><image source="t.png"/></tileset>'
            f'<layer name="Walls" width="{blocked.shape[1]}" height="{len(blocked)}">'
            f'<data encoding="csv">{tiles}</data></layer></map>'
        )

    Image.new("RGBA", (32, 32)).save(tmp_path / "t.png")
    save(TWO_DOORS)
    scene = Scene(pathing.GridManager.from_level(pathing.load_level(tmp_path / "map.tmx")), mover)
    agent, events = scene.add(centre(3, 1), speed=80), []
    scene.nav.push_handlers(on_reload=events.append, on_reload_failed=events.append)
    agent.target_position = centre(11, 1)
    scene.run(0.4)
    closed = np.pad(TWO_DOORS, ((0, 0), (0, 2)))  # Wider too, which makes a new grid.
    closed[1, 6] = True
    save(closed)
    assert scene.nav.reload()
    scene.run(0.6)
    assert scene.grid.columns == 15 and agent.path.points[:, 1].max() > 6 * 32
    (tmp_path / "map.tmx").write_text("<map")
    assert not scene.nav.reload()
    assert events == [scene.manager.level, scene.nav.reload_error]
    save(TWO_DOORS)
    assert scene.nav.reload() and scene.nav.reload_error is None
    assert scene.run(8, agent.is_target_reached) < 4


def test_a_wall_appears_on_an_agent(mover):
    scene = room(mover)
    agent = scene.add((5 * 32 + 5, 5 * 32 + 16))
    scene.tick()
    scene.grid.set_blocked((5, 4), size=(3, 3))
    scene.run(0.5)
    assert agent.position == pytest.approx((5 * 32 - 10, 5 * 32 + 16), abs=0.5)


@pytest.mark.parametrize("seed", range(3))
def test_ten_against_ten_in_a_corridor(mover, seed):
    scene = scenes.corridor(mover, seed)
    assert scene.run(20, scene.all_finished) < 12
    scene.run(5)
    assert all(math.dist(agent.position, agent.target_position) < 16 for agent in scene.nav.agents)


@pytest.mark.parametrize("radius", [10, 15])
def test_an_agent_parked_in_the_only_door(mover, radius):
    scene = scenes.door(8, 0, mover)
    scene.add(centre(scenes.DOOR_COLUMN, 10), radius=radius, speed=20)
    assert scene.run(25, lambda: scenes.all_through(scene)) < 20


def test_one_that_cannot_get_past_says_so(listen):
    scene = Scene(np.zeros((1, 12)), "space")
    scene.physics.add(pymunk.Circle(scene.physics.static_body, 16, centre(6, 0)))
    agent = scene.add(centre(1, 0))
    heard = listen(agent, "path_changed", "waypoint_reached")
    agent.target_position = centre(10, 0)
    scene.run(8)
    assert (heard, agent.status) == (["stuck"], "stuck")
    assert agent.position[0] < centre(6, 0)[0] - 20


@pytest.mark.parametrize("seed", range(3))
def test_thirty_ring_a_player_rest_and_resume(mover, seed):
    scene = scenes.ring(30, mover, seed)
    assert scene.run(15, scene.all_finished) < 10
    scene.run(1)
    before = scene.positions()
    scene.run(2)
    offsets = (before - scene.player.position) @ [1, 1j]
    assert (scene.positions() == before).all()
    assert scene.agent_overlap() < 0.1
    assert np.abs(offsets).min() > 17 and np.abs(offsets).max() < 100
    assert np.histogram(np.angle(offsets), 6, (-np.pi, np.pi))[0].min() > 0
    scene.player.position = centre(5, 5)
    scene.run(0.5)
    assert scene.run(15, scene.all_finished) < 12
    assert np.linalg.norm(scene.positions() - scene.player.position, axis=1).max() < 110


@pytest.mark.parametrize("shape", ["round", "square"])
def test_a_body_gets_round_a_tight_corner(shape):
    scene = Scene(picture("####.", "####.", "####.", "....."), "engine")
    sprite = scene.sprite(centre(0, 0), 14)
    if shape == "square":
        scene.physics.add_sprite(sprite, moment_of_inertia=math.inf)
    agent = scene.nav.add_agent(sprite, speed=160, radius=14)
    agent.target_position = centre(4, 3)
    for _ in range(150):
        scene.tick()
    assert agent.is_target_reached()


def test_a_teleported_agent_goes_on_from_there(mover):
    scene = Scene(TWO_DOORS, mover)
    agent = scene.add(centre(1, 1))
    agent.target_position = centre(11, 1)
    scene.run(0.3)
    (body_of(scene, agent) if mover == "engine" else agent.sprite).position = centre(4, 6)
    scene.run(2 * TICK)
    assert math.dist(agent.position, centre(4, 6)) < 6
    assert agent.path[0] == pytest.approx(centre(4, 6), abs=3)
    assert scene.run(4, agent.is_target_reached) < 2.2


@pytest.mark.parametrize("physics", ["engine", "space"])
@pytest.mark.parametrize("resting", [False, True])
def test_a_knockback_is_not_erased(physics, resting):
    scene = room(physics)
    agent = scene.add(centre(10, 7), speed=100)
    agent.target_position = centre(11 if resting else 20, 7)
    scene.run(0.5)
    x = agent.position[0]
    body_of(scene, agent).apply_impulse_at_local_point((-700, 0))
    scene.run(0.3)
    assert agent.position[0] < x - 60
    assert scene.run(8, lambda: math.dist(agent.position, agent.target_position) < 1) < 8


def test_a_sprite_killed_with_a_request_queued(mover, listen):
    scene = Scene(np.random.default_rng(0).random((200, 200)) < 0.25, mover)
    scene.nav.service.budget = 1
    agent = scene.add(scene.grid.nearest_walkable(centre(5, 5)))
    heard = listen(agent)
    agent.target_position = centre(195, 195)
    scene.tick()
    assert agent.status == "planning"
    agent.sprite.kill()
    references = weakref.ref(agent), weakref.ref(agent.sprite)
    del agent
    scene.run(1)
    gc.collect()
    assert (heard, scene.nav.agents, [item() for item in references]) == ([], [], [None, None])


@pytest.mark.parametrize(("eastward", "westward"), [(200, 0), (50, 50)])
@pytest.mark.parametrize("mover", ["plain", "space"])
def test_a_crowd_gets_through_one_door(eastward, westward, mover):
    scene = scenes.door(eastward, westward, mover)
    assert scene.run(60, lambda: scenes.all_through(scene)) < (14 if westward else 27)
    assert scene.run(20, scene.all_finished) < 10
    scene.run(4)
    assert scene.agent_overlap() < 0.1


def test_mixed_sizes_and_speeds_cross_a_city(mover):
    scene = Scene(scenes.city(40), mover)
    scene.player.position = scene.grid.nearest_walkable(centre(20, 20), radius=60)
    for point in scene.open_points(60):
        options = {
            "radius": scene.dice.choice([4, 10, 14, 26]),
            "speed": scene.dice.uniform(60, 300),
        }
        scene.add(point, **options).chase(scene.player)
    assert scene.run(40, scene.all_finished) < 40
    scene.run(3)
    assert scene.agent_overlap() < 0.1
    assert all(
        agent.is_target_reached() == agent.is_target_reachable() for agent in scene.nav.agents
    )


def test_a_heap_on_one_spot_spreads_out():
    scene = room()
    for _ in range(150):
        scene.add(centre(12, 7))
    scene.run(6)
    assert scene.agent_overlap() < 0.1


def test_random_changes_leave_it_sound_and_repeat(mover):
    def play():
        scene = Scene(scenes.city(32), mover, seed=3)
        scenes.churn(scene, 1500)
        return scene.positions()

    positions = play()
    assert np.isfinite(positions).all() and (positions == play()).all()


def test_a_crowd_does_not_settle_in_the_door_of_a_room_with_space():
    scene = scenes.two_rooms()
    for agent in scene.fill(200, range(6, 22), range(2, 19)):
        agent.target_position = centre(30, 10)
    assert scene.run(60, scene.all_finished) < 60
    assert scene.positions()[:, 0].min() > centre(scenes.DOOR_COLUMN, 0)[0]


@pytest.mark.parametrize("side", [3, 5])
def test_a_crowd_too_big_for_a_room_queues_outside_and_rests(side):
    blocked = np.pad(np.ones((20, 20), bool), ((0, 0), (20, 0)))
    blocked[8 : 8 + side, 21 : 21 + side] = blocked[10, 20] = False
    scene = Scene(blocked)
    scene.player.position = centre(20 + side, 10)
    for agent in scene.fill(100, range(15), range(20)):
        agent.chase(scene.player)
    scene.run(25)
    before = scene.positions()
    scene.run(1)
    assert scene.all_finished() and (scene.positions() == before).all()
    assert scene.agent_overlap() < 0.1
