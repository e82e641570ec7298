"""Taking an agent to another map."""

import math

import numpy as np
import pytest

from benchmarks.scenes import MOVERS, Scene, centre

from ..crowd.places import TWO_DOORS, room


@pytest.mark.parametrize("next_mover", MOVERS)
@pytest.mark.parametrize("closes_first", [False, True])
def test_it_keeps_its_settings_handlers_and_chase(mover, next_mover, closes_first, listen):
    old, new = room(mover), Scene(TWO_DOORS, next_mover)
    agent = old.add(centre(20, 12), team="red", priority=2, offset=(0, -3)).chase(old.player)
    agent.speed, agent.radius = 200, 8
    heard = listen(agent)
    old.run(0.2)
    if closes_first:
        old.nav.close()
    old.player.position = centre(11, 3)
    assert new.nav.adopt(agent, centre(1, 3)) is agent
    assert (old.nav.agents, new.nav.agents, agent.position) == ([], [agent], centre(1, 3))
    assert (agent.speed, agent.radius, agent.team, agent.priority) == (200, 8, "red", 2)
    assert agent.offset == (0, -3) and agent.target is old.player
    heard.clear()
    for _ in range(180):
        old.tick(), new.tick()
    assert {"waypoint_reached", "target_reached"} <= set(heard)
    assert math.dist(agent.position, centre(11, 3)) < 30
    old.player.kill()
    assert agent.target is None
    agent.sprite.kill()
    assert new.nav.agents == []


@pytest.mark.parametrize(
    ("order", "keeps_target"),
    [
        (lambda agent, sprite: agent.follow(sprite, near=30, far=80), True),
        (lambda agent, sprite: agent.flee(sprite), True),
        (lambda agent, sprite: agent.go_to([(40, 40), sprite]), True),
        (lambda agent, sprite: agent.patrol([(9, 9), (99, 9)]).chase(sprite, leash=500), True),
        (lambda agent, sprite: agent.patrol([(9, 9), (99, 9)]), False),
        (lambda agent, sprite: agent.wander(around=(50, 50)), False),
    ],
)
def test_only_orders_about_sprites_come_along(order, keeps_target):
    old, new = room(), room()
    old.player.position = centre(14, 7)
    agent = order(old.add(centre(2, 2)), old.player)
    old.run(0.2)
    new.nav.adopt(agent, centre(20, 7))
    new.run(0.3)
    assert (agent.target is old.player) == keeps_target
    assert (agent.position != centre(20, 7)) == keeps_target


def test_terrain_costs_survive_a_map_without_that_terrain():
    maps = [Scene(TWO_DOORS, terrain={"water": TWO_DOORS}), Scene(np.zeros((8, 8)))]
    agent = maps[0].add(centre(1, 1), terrain_costs={"water": 2})
    maps[1].nav.adopt(agent, centre(2, 2))
    maps[0].nav.adopt(agent, centre(2, 2))
    assert agent.terrain_costs == {"water": 2}


def test_a_bad_position_leaves_it_where_it_was():
    old, new = room(), room()
    agent = old.add(centre(2, 2))
    with pytest.raises(ValueError, match="position"):
        new.nav.adopt(agent, None)
    assert old.nav.agents == [agent]


@pytest.mark.parametrize("is_relisted", [True, False])
def test_a_follower_keeps_a_leader_that_only_changed_sprite_lists(is_relisted):
    old, new = room(), room()
    old.sprites.append(old.player)
    dog = old.add(centre(5, 5)).follow(old.player, near=40, far=90)
    for sprite in (old.player, dog.sprite):
        sprite.remove_from_sprite_lists()
    new.sprites.extend([dog.sprite, old.player][: 1 + is_relisted])
    new.nav.adopt(dog, centre(9, 9))
    assert dog.target is (old.player if is_relisted else None)


def test_see_over_may_name_terrain_that_the_next_map_lacks():
    old, new = Scene(np.zeros((9, 9)), terrain={"water": np.eye(9)}), room()
    guard = old.add(centre(1, 3)).chase(old.player, sight_range=300, see_over="water")
    assert new.nav.adopt(guard, centre(3, 3)).target is old.player
