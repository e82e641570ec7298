"""Agents on links and terrain."""

import math

import numpy as np
import pytest

from benchmarks.scenes import Scene, centre

from .places import islands, trail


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


def test_an_order_given_at_a_link_is_followed():
    scene = islands("plain")[0]
    agent = scene.add(centre(9, 6))
    agent.push_handlers(on_link_reached=lambda agent: setattr(agent, "target_position", (700, 50)))
    agent.target_position = centre(26, 6)
    scene.run(4)
    assert agent.position == (700, 50)


@pytest.mark.parametrize("costs", [(500, 1), (1, 500)])
@pytest.mark.parametrize("count", [1, 5])
def test_of_two_links_with_the_same_ends_the_agent_is_on_the_one_that_it_paid_for(costs, count):
    scene, spare = islands("plain")
    spare.remove()
    for cost in costs:
        scene.grid.add_link(spare.start, spare.end, cost=cost, data={"toll": cost})
    scene.player.position, tolls = centre(26, 6), []
    for agent in scene.fill(count, range(9), range(12)):
        agent.chase(scene.player)
        agent.push_handlers(on_link_reached=lambda agent: tolls.append(agent.link.data["toll"]))
    scene.run(6)
    assert tolls == [1] * count


def test_a_route_keeps_its_link_when_others_come_and_go():
    scene, link = islands("plain")
    agent, taken = scene.add(centre(1, 6)), []
    agent.push_handlers(on_link_reached=lambda agent: taken.append(agent.link))
    agent.target_position = centre(26, 6)
    scene.run(0.5)
    scene.grid.add_link(centre(0, 0), centre(2, 0), cost=900)
    scene.run(5)
    assert taken == [link]
