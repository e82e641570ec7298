"""Events, kills, removal and bad input."""

import gc
import itertools
import math
import weakref

import arcade
import numpy as np
import pytest

import pathing
from benchmarks.scenes import Scene, centre

from .places import TWO_DOORS, room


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
    target, listed = kind(scene.player.texture, 1, *centre(20, 7)), arcade.SpriteList(lazy=True)
    listed.append(target)
    agent = scene.add(centre(1, 7)).chase(target)
    scene.run(0.5)
    heard = listen(agent)
    target.kill()
    scene.run(0.5)
    assert (heard, agent.status, agent.target, agent.velocity) == (
        ["navigation_finished"],
        "idle",
        None,
        (0, 0),
    )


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


@pytest.mark.parametrize(
    ("name", "bad"),
    list(itertools.product(["speed", "radius", "acceleration"], [-5, math.nan, "fast"])),
)
def test_bad_settings_name_their_cause_and_add_nothing(name, bad):
    scene = room()
    with pytest.raises(ValueError, match=f"{name} must be .*positive"):
        scene.nav.add_agent(scene.player, **{"speed": 100, name: bad})
    assert scene.nav.add_agent(scene.player, speed=100).radius == 12


@pytest.mark.parametrize("leave", ["clear", "remove", "pop"])
def test_a_sprite_that_leaves_its_last_list_is_gone_and_can_be_added_again(mover, leave):
    scene = room(mover)
    unlisted = scene.nav.add_agent(scene.player, speed=100)
    sprite = scene.add(centre(5, 5)).sprite
    unlisted.chase(sprite)
    for wait in (True, False):
        getattr(scene.sprites, leave)(*[sprite] * (leave == "remove"))
        if wait:
            scene.tick()
            assert scene.nav.agents == [unlisted] and unlisted.target is None
        scene.sprites.append(sprite)
        agent = scene.nav.add_agent(sprite, speed=160)
        agent.target_position = centre(9, 5 + wait)
        assert scene.run(2, agent.is_target_reached) < 2
        assert scene.nav.agents == [unlisted, agent]


def test_a_sprite_that_changes_lists_stays_an_agent():
    scene, other = room(), arcade.SpriteList(lazy=True)
    agent = scene.add(centre(5, 5))
    other.append(scene.sprites.pop())
    scene.tick()
    assert scene.nav.agents == [agent]
    with pytest.raises(ValueError, match="already an agent"):
        scene.nav.add_agent(agent.sprite, speed=100)


def test_a_chased_sprite_keeps_no_dropped_navigation_alive():
    player, references = Scene.sprite(centre(9, 9), 10), []
    for _ in range(5):
        scene = room()
        scene.add(centre(1, 1)).chase(player)
        references.append(weakref.ref(scene.nav))
    gc.collect()
    assert [reference() for reference in references] == [None] * 4 + [scene.nav]
    assert len(player.physics_engines) == 1
    player.kill()
    assert scene.nav.agents[0].target is None


class SeesProperty(arcade.SpriteSolidColor):
    @arcade.Sprite.position.setter
    def position(self, value):
        self.properties["seen"] = value
        arcade.Sprite.position.fset(self, value)


class SeesAssignments(arcade.SpriteSolidColor):
    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "position":
            self.properties["seen"] = value


@pytest.mark.parametrize("kind", [SeesProperty, SeesAssignments])
def test_a_games_own_class_of_sprite_sees_every_move(kind):
    scene = Scene(TWO_DOORS)
    first, sprite = scene.add(centre(1, 1)), kind(20, 20, *centre(1, 3))
    scene.nav.add_agent(sprite, speed=100).go_to(centre(11, 3))
    first.remove()
    scene.run(0.5)
    assert sprite.properties["seen"] == sprite.position != centre(1, 3)
