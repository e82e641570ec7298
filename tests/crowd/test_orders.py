"""Motion, orders, events, links and terrain, one agent or a few at a time."""

import itertools
import math

import arcade
import numpy as np
import pytest

import pathing
from benchmarks.scenes import TICK, Scene, centre, picture

from .test_cases import TWO_DOORS, room


def trail(scene, agent, seconds, dt=TICK):
    points = [agent.position]
    scene.run(seconds, lambda: points.append(agent.position), dt)
    return np.array(points)


def speeds(points, dt=TICK):
    return np.linalg.norm(np.diff(points, axis=0), axis=1) / dt


@pytest.mark.parametrize("dt", [1 / 240, 1 / 60, 1 / 13, 0.5])
@pytest.mark.parametrize(("speed", "radius"), [(100, 10), (2500, 2)])
def test_it_walks_its_path_at_its_speed_at_any_frame_rate(dt, speed, radius):
    scene = Scene(TWO_DOORS)
    agent = scene.add(centre(1, 3), speed=speed, radius=radius)
    agent.target_position = centre(11, 4)
    length = scene.grid.find_path(centre(1, 3), centre(11, 4), radius=radius).length
    assert -1e-6 < scene.run(6, agent.is_target_reached, dt) - length / speed < dt + 1e-6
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


def test_events_come_in_order(mover, listen):
    scene = Scene(TWO_DOORS, mover)
    agent = scene.add(centre(1, 3))
    heard, by_attribute = listen(agent), []
    agent.on_waypoint_reached = by_attribute.append
    agent.target_position = centre(11, 3)
    scene.run(4)
    waypoints = ["waypoint_reached"] * (len(agent.path) - 1)
    assert heard == ["path_changed", *waypoints, "target_reached", "navigation_finished"]
    assert by_attribute == [agent] * len(waypoints)


def test_handlers_may_retarget_kill_or_raise(mover):
    scene = room(mover)
    turner, victim, faulty, bystander = agents = [
        scene.add(centre(1, row)) for row in (1, 4, 7, 10)
    ]
    reached = []
    turner.push_handlers(on_target_reached=lambda agent: agent.patrol([centre(1, 1)]))
    victim.push_handlers(on_target_reached=lambda agent: agent.sprite.kill())
    victim.push_handlers(on_navigation_finished=reached.append)
    faulty.push_handlers(on_target_reached=lambda agent: 1 / 0)
    bystander.push_handlers(on_target_reached=reached.append)
    for agent in agents:
        agent.target_position = (centre(4, 0)[0], agent.position[1])
    with pytest.raises(ZeroDivisionError):
        scene.run(2)
    scene.run(2)
    assert (reached, scene.nav.agents) == ([bystander], [turner, faulty, bystander])
    assert turner.position == pytest.approx(centre(1, 1), abs=0.5)


def test_odd_ticks_and_targets_leave_the_crowd_sound(mover):
    scene = Scene(TWO_DOORS, mover)
    scene.player.position = centre(11, 3)
    agents = [agent.chase(scene.player) for agent in scene.fill(6, range(4), range(8))]
    before = scene.positions()
    scene.nav.update(0)
    assert (scene.positions() == before).all()
    for bad in (-1, math.nan):
        with pytest.raises(ValueError, match="dt must be"):
            scene.nav.update(bad)
    with pytest.raises(ValueError, match="target_position must be"):
        agents[0].target_position = (math.nan, 0)
    scene.player.position = agents[1].sprite.position = (math.nan, math.nan)
    scene.nav.update(1e9)
    assert scene.run(10, scene.all_finished) < 10
    assert np.linalg.norm(scene.positions() - centre(11, 3), axis=1).max() < 60


@pytest.mark.parametrize("kind", [arcade.Sprite, arcade.BasicSprite])
def test_a_killed_target_ends_the_chase(listen, kind):
    scene = room()
    quarry, listed = kind(scene.player.texture, 1, *centre(20, 7)), arcade.SpriteList(lazy=True)
    listed.append(quarry)
    agent = scene.add(centre(1, 7)).chase(quarry)
    scene.run(0.5)
    heard = listen(agent)
    quarry.kill()
    scene.run(0.5)
    assert (heard, agent.status, agent.target, agent.velocity) == (
        ["navigation_finished"],
        "idle",
        None,
        (0, 0),
    )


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
def test_a_game_can_keep_movement_for_itself(by):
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


def islands(mover):
    scene = Scene(np.pad(np.ones((12, 3)), ((0, 0), (14, 14))), mover)
    return scene, scene.grid.add_link(centre(12, 6), centre(18, 6))


@pytest.mark.parametrize("count", [1, 60])
def test_a_crowd_crosses_a_link_without_piling_up(mover, count):
    scene, overlaps = islands(mover)[0], []
    scene.player.position = centre(26, 6)
    for agent in scene.fill(count, range(9), range(12)):
        agent.chase(scene.player)

    def watch_exit():
        points = scene.positions() @ [1, 1j]
        points = points[np.abs(points - complex(*centre(18, 6))) < 50]
        overlaps.append(
            np.sort(np.abs(points[:, None] - points), axis=None)[len(points) :].min(initial=20)
        )
        return scene.all_finished()

    assert scene.run(30, watch_exit) < 20
    assert scene.positions()[:, 0].min() > 17 * 32 and min(overlaps) > 12


def test_a_target_on_a_links_exit_is_reached_across_it():
    scene = islands("plain")[0]
    scene.player.position = centre(18, 6)
    agent = scene.add(centre(3, 6)).chase(scene.player)
    assert scene.run(4, agent.is_target_reached) < 3 and agent.position[0] > 17 * 32


def test_a_link_can_be_switched_off_on_the_way(mover):
    scene, link = islands(mover)
    agent = scene.add(centre(1, 6))
    agent.target_position = centre(26, 6)
    scene.run(0.5)
    link.enabled = False
    scene.run(4)
    assert agent.status == "unreachable"
    link.enabled = True
    assert scene.run(5, agent.is_target_reached) < 5


def test_a_game_can_play_the_crossing_itself():
    scene, link = islands("plain")
    agent = scene.add(centre(9, 6))
    agent.push_handlers(on_link_reached=lambda agent: True)
    agent.target_position = centre(26, 6)
    scene.run(2)
    assert (agent.status, agent.link) == ("on_link", link)
    assert agent.link_exit == pytest.approx(centre(18, 6))
    for x in np.linspace(agent.position[0], agent.link_exit[0], 20).tolist():
        agent.sprite.center_x = x  # Over the wall.
        scene.tick()
        assert agent.position[0] == x
    agent.finish_link()
    assert scene.run(3, agent.is_target_reached) < 2


def test_each_agent_keeps_to_its_own_terrain(mover):
    water, lava = np.zeros((2, 9, 15), bool)
    water[:, 7], water[8, 7], lava[:7, 3] = True, False, True
    scene = Scene(water, mover, terrain={"water": water, "lava": lava})
    tops = []
    for costs in (None, {"water": 1}, {"water": 1, "lava": math.inf}):
        agent = scene.add(centre(1, 1), terrain_costs=costs)
        agent.target_position = centre(13, 1)
        tops.append(trail(scene, agent, 5)[:, 1].max() // 32)
        assert agent.is_target_reached()
        agent.sprite.kill()
    assert tops == [8, 1, 7]


def test_two_navigations_do_not_disturb_each_other():
    first, second = Scene(TWO_DOORS), room()
    agents = first.add(centre(1, 1)), second.add(centre(1, 1))
    for agent in agents:
        agent.target_position = centre(9, 1)
    assert pathing.Navigation().grid is second.grid
    second.nav.close()
    first.run(3)
    second.run(3)
    assert [agent.position for agent in agents] == [centre(9, 1), centre(1, 1)]


def test_a_removed_agent_gives_back_what_it_took(mover):
    scene = room(mover)
    scene.tick()
    space = getattr(scene.physics, "space", scene.physics)
    shapes = space and len(space.shapes)
    agent = scene.add(centre(1, 1)).chase(scene.player)
    scene.tick()
    agent.remove()
    scene.tick()
    assert agent.sprite.physics_engines == scene.player.physics_engines == []
    assert (space and len(space.shapes)) == shapes


@pytest.mark.parametrize("radius", [0, 1e11])
def test_an_extreme_radius_does_no_harm(radius):
    scene = Scene(TWO_DOORS)
    odd = scene.nav.add_agent(scene.sprite(centre(1, 4), 5), speed=160, radius=radius)
    for agent in [odd, *scene.fill(4, range(5), range(3))]:
        agent.target_position = centre(11, 4)
    for _ in range(600):
        scene.tick()
    assert odd.status == ("unreachable" if radius else "arrived")


def test_an_order_given_at_a_link_is_followed():
    scene = islands("plain")[0]
    agent = scene.add(centre(9, 6))
    agent.push_handlers(on_link_reached=lambda agent: setattr(agent, "target_position", (700, 50)))
    agent.target_position = centre(26, 6)
    scene.run(4)
    assert agent.position == (700, 50)


@pytest.mark.parametrize(
    ("name", "bad"),
    [("speed", 0), *itertools.product(["speed", "radius", "acceleration"], [-5, math.nan, "fast"])],
)
def test_bad_settings_name_their_cause_and_add_nothing(name, bad):
    scene = room()
    with pytest.raises(ValueError, match=f"{name} must be .*positive"):
        scene.nav.add_agent(scene.player, **{"speed": 100, name: bad})
    assert scene.nav.add_agent(scene.player, speed=100).radius == 12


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


def test_a_guard_that_lost_its_quarry_has_not_reached_it(listen):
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
@pytest.mark.parametrize("quarry", ["body", "plain", "engine", "space"])
def test_chasers_do_not_carry_off_a_quarry_that_can_be_pushed(quarry, count):
    """It is a square body of the game's, or an idle agent with each kind of mover."""
    scene = Scene(np.zeros((24, 24)), "engine" if quarry == "body" else quarry)
    scene.player.position = start = centre(14, 14)
    if quarry == "body":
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
