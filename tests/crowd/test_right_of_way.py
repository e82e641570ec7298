"""Who gives way to whom, and that no jam lasts."""

import math

import numpy as np
import pytest

from benchmarks import scenes, situations
from benchmarks.scenes import DOOR_COLUMN, TICK, Scene, centre

from .places import body_of, room, trail

DOOR = centre(DOOR_COLUMN, 10)


@pytest.mark.parametrize("seed", range(12))
def test_no_maze_jams(mover, seed):
    scene, ticks = situations.maze_run(seed + 20 * scenes.MOVERS.index(mover), mover)
    assert situations.time_to_rest(scene, ticks) < 40
    assert scene.agent_overlap() < 0.1


def test_a_goal_drains(mover):
    scene = situations.creeps(mover)
    assert scene.run(10, lambda: not scene.nav.agents) < 5


@pytest.mark.parametrize(("count", "pitch"), [(9, 24), (25, 30)])
@pytest.mark.parametrize("as_group", [False, True])
def test_two_teams_get_past_each_other_in_the_open(count, pitch, as_group):
    scene, side = Scene(np.zeros((20, 40))), round(count**0.5)
    block = np.array(
        [(100 + pitch * (at % side), 200 + pitch * (at // side)) for at in range(count)]
    )
    for team, (start, end) in {"red": (0, 800), "blue": (800, 0)}.items():
        units = [scene.add((x + start, y), team=team).go_to((x + end, y)) for x, y in block]
        if as_group:
            scene.nav.move_group(units, np.add(block.mean(axis=0), (end, 0)))
    assert scene.run(25, scene.all_finished, dt=1 / 30) < 25


def test_a_crowd_uses_the_width_of_a_gap():
    head_on, hairpin = (situations.gap_rate(hairpin) for hairpin in (False, True))
    assert head_on > 46 and hairpin > 0.6 * head_on


@pytest.mark.parametrize(
    "make", [situations.circle_swap, situations.shared_door, situations.escorts]
)
def test_motion_is_calm(mover, make):
    scene = make(mover)
    points = situations.track(scene, scene.all_finished)
    assert scene.all_finished() and situations.reversals(points) < 0.1
    if make is situations.escorts:
        assert situations.wags(points[180:840]) == 0
    if make is situations.circle_swap:
        assert situations.deepest_overlap(points) < 0.5


@pytest.mark.parametrize("dt", [1 / 30, 1 / 240])
def test_a_holder_blocks_the_only_door_until_its_next_order(mover, dt):
    scene, stuck = scenes.door(20, 0, mover), set()
    crowd, holder = scene.nav.agents, scene.add(DOOR).hold()
    for agent in crowd:
        agent.push_handlers(on_stuck=stuck.add)
    scene.run(12, dt=dt)
    assert holder.position == DOOR and scene.positions(crowd)[:, 0].max() < DOOR[0] - 15
    assert stuck == set(crowd) and {agent.status for agent in crowd} == {"stuck"}
    assert scene.agent_overlap() < 0.25
    holder.stop()
    assert scene.run(15, lambda: scenes.all_through(scene), dt) < 10


@pytest.mark.parametrize("own_goals", [False, True])
def test_those_that_a_holder_bars_use_another_door(mover, own_goals):
    scene = scenes.door(20, 0, mover)
    scene.grid.set_blocked((DOOR_COLUMN, 19), False)
    for row, agent in enumerate(scene.nav.agents if own_goals else ()):
        agent.target_position = centre(38 + row % 4, 6 + row // 4)
    holder, version = scene.add(DOOR).hold(), scene.grid.version
    assert scene.run(30, scene.all_finished) < 20
    assert scenes.all_through(scene) and holder.position == DOOR
    assert scene.grid.version == version


def test_a_line_of_holders_in_the_open_is_walked_round(mover):
    scene = room(mover)
    for y in range(100, 400, 22):
        scene.add((400, y)).hold()
    before, agent = scene.positions(), scene.add(centre(5, 7))
    agent.target_position = centre(20, 7)
    assert scene.run(15, agent.is_target_reached) < 9
    assert (scene.positions()[:-1] == before).all()


def test_a_very_fast_agent_does_not_skip_over_a_holder():
    scene = Scene(np.zeros((1, 30)))
    scene.add(centre(15, 0)).hold()
    agent = scene.add(centre(1, 0), speed=3000)
    agent.target_position = centre(28, 0)
    assert trail(scene, agent, 2, 1 / 30)[:, 0].max() < centre(15, 0)[0]


def test_no_impulse_moves_a_holder():
    scene = room("engine")
    holder = scene.add(centre(5, 5)).hold()
    body_of(scene, holder).apply_impulse_at_local_point((900, 0))
    scene.run(1)
    assert holder.position == pytest.approx(centre(5, 5))
    holder.remove()
    assert scene.nav.add_agent(holder.sprite, speed=9).status == "idle"


@pytest.mark.parametrize("team", ["red", "blue", None])
def test_a_line_of_one_team_stops_only_another(mover, team):
    scene = Scene(np.zeros((5, 30)), mover)
    line = [scene.add((480, y), team="blue") for y in range(10, 160, 20)]
    before, others = scene.positions(), scene.fill(20, range(6), range(5), team=team)
    for agent in others:
        agent.target_position = centre(27, 2)
    scene.run(12)
    if team == "red":
        assert scene.positions(others)[:, 0].max() < 470
        assert (scene.positions(line) == before).all()
        assert {agent.status for agent in others} == {"stuck"}
    else:
        assert all(agent.is_target_reached() for agent in others)


def test_two_teams_that_meet_in_a_corridor_never_pass(mover):
    scene = Scene(np.zeros((1, 30)), mover)
    reds, blues = (
        scene.fill(5, cells, range(1), team=cells) for cells in (range(6), range(24, 30))
    )
    for agent in reds + blues:
        agent.target_position = centre(29 * (agent in reds), 0)
    scene.run(10)
    assert scene.positions(reds)[:, 0].max() < scene.positions(blues)[:, 0].min() - 15


@pytest.mark.parametrize(
    ("winner", "loser"),
    [({"priority": 2}, {"priority": 1}), ({"radius": 20}, {}), ({"priority": 1}, {"radius": 20})],
)
def test_the_lower_rank_gives_way(mover, winner, loser):
    scene = room(mover)
    first, second = scene.add(centre(2, 7), **winner), scene.add(centre(22, 7), **loser)
    first.target_position, second.target_position = second.position, first.position
    strays = np.ptp(situations.track(scene, scene.all_finished).imag, axis=0)
    assert strays[0] < 2 and strays[1] > 15


def test_a_small_agent_goes_round_a_large_one(mover):
    scene = room(mover)
    large, small = scene.add((400, 240), radius=60), scene.add((100, 235))
    small.target_position = (480, 250)
    assert scene.run(6, small.is_target_reached) < 4
    assert math.dist(large.position, (400, 240)) < 1


@pytest.mark.parametrize("move", [True, False])
def test_a_bystander_steps_aside_for_a_keyboard_player(move):
    scene = room()
    player, bystander = scene.add((100, 240), move=move), scene.add((200, 240), speed=100)
    for _ in range(180):
        player.sprite.center_x += 2.5
        scene.tick()
    assert player.position == (550, 240)
    assert 15 < math.dist(bystander.position, (200, 240)) < 50


def test_a_frozen_agent_stands_keeps_its_order_and_is_not_stuck(mover, listen):
    scene = Scene(np.zeros((1, 30)), mover)
    frozen, other = scene.add(centre(5, 0)), scene.add(centre(1, 0))
    frozen.target_position = other.target_position = centre(28, 0)
    scene.run(0.3)
    frozen.speed = 0
    scene.tick()
    heard, before = listen(frozen), frozen.position
    scene.run(8)
    assert (frozen.position, frozen.status, heard) == (before, "waiting", [])
    assert other.is_target_reached()
    frozen.speed = 160
    assert scene.run(6, frozen.is_target_reached) < 6


def test_a_goal_under_a_holder_is_reached_beside_it(mover):
    scene = room(mover)
    scene.add(centre(9, 7)).hold()
    agent = scene.add(centre(2, 7))
    agent.target_position = centre(9, 7)
    assert scene.run(6, agent.is_navigation_finished) < 4
    assert np.ptp(trail(scene, agent, 3)[60:], axis=0).max() == 0


def test_agents_sent_to_nearly_the_same_place_come_to_rest(mover):
    scene = room(mover)
    for agent in scene.fill(30, range(8), range(15)):
        agent.target_position = scene.dice.uniform(500, 540), scene.dice.uniform(220, 260)
    assert situations.time_to_rest(scene, iter(lambda: TICK, 0)) < 20
    assert scene.agent_overlap() < 0.1


@pytest.mark.parametrize(
    ("name", "bad"), [("priority", math.nan), ("priority", "high"), ("team", []), ("offset", 3)]
)
def test_a_bad_rank_or_offset_is_named_and_adds_nothing(name, bad):
    scene = room()
    with pytest.raises(ValueError, match=f"{name} must be"):
        scene.nav.add_agent(scene.player, speed=100, **{name: bad})
    assert not scene.nav.agents
