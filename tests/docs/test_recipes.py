"""Each recipe of docs/how-to.md, run as it is printed."""

import math
from types import SimpleNamespace

import arcade
import numpy as np
import pyglet
import pytest

import pathing
from benchmarks.scenes import Scene, centre
from benchmarks.situations import walled_field

from .pages import DOCS, ROOT, blocks, read

SECTIONS = [part.split("\n", 1) for part in read(DOCS / "how-to.md").split("\n## ")]
RECIPES = {title: blocks(text)[0] for title, text in SECTIONS if blocks(text)}
GATE, BASE = centre(30, 20), centre(50, 20)


@pytest.fixture
def scene(window):
    """Two fields, with a door two cells wide between `GATE` and `BASE`."""
    scene = Scene(walled_field(2))
    scene.player.position = centre(10, 10)
    return scene


def cook(scene, *titles):
    names = {"nav": scene.nav, "player": scene.player, "enemies": scene.sprites}
    names |= {"arcade": arcade, "pathing": pathing, "camera": arcade.Camera2D(position=(900, 500))}
    for title in titles:
        exec(RECIPES[title], names)
    return SimpleNamespace(**names)


def test_every_recipe_is_run_here():
    assert all(f'"{title}"' in read(ROOT / __file__) for title in RECIPES)


def test_contact_damage(scene):
    game, scene.player.health = cook(scene, "Hurt the player on contact"), 100
    scene.add(centre(15, 10)).chase(scene.player)
    for _ in range(3 * 60):
        game.on_update(1 / 60)
    assert 78 < scene.player.health < 81  # It walks for nearly a second.


def test_walk_animation(scene):
    game, agent, seen = cook(scene, "Animate a walk"), scene.add(centre(9, 5)), []
    frames = {
        way: [arcade.Texture.create_empty(f"{way}{at}", (20, 20)) for at in range(4)]
        for way in ("up", "down", "left", "right")
    }
    agent.go_to(centre(9, 15))
    scene.run(3, lambda: game.animate(agent, frames) or seen.append(agent.sprite.texture))
    assert set(seen[20:]) == set(frames["up"]) and seen[-1] is frames["up"][0]


def test_click_to_move(scene):
    game = cook(scene, "Click to move")
    game.on_mouse_press(*game.camera.project(centre(20, 14)), 1, 0)
    scene.run(3)
    assert scene.player.position == pytest.approx(centre(20, 14), abs=0.5)


def test_changing_level(scene):
    dog = scene.add(centre(12, 10)).follow(scene.player, near=40, far=90)
    level, nav = cook(scene, "Change level").enter_level(ROOT / "levels/temple.tmx", [dog])
    for _ in range(90):
        nav.update(1 / 60)
    assert nav.agents == [dog] and not scene.nav.agents and nav.manager.level is level
    assert 35 < math.dist(dog.position, scene.player.position) <= 90


def test_spawning_off_screen(scene):
    game = cook(scene, "Spawn off screen")
    agents = [game.spawn(scene.sprite((0, 0), 12)) for _ in range(20)]
    assert not any(game.camera.point_in_view(agent.position) for agent in agents)
    assert scene.run(30, scene.all_finished) < 30 and all(
        map(type(agents[0]).is_target_reached, agents)
    )


def test_pooling(scene):
    game, sprite = cook(scene, "Reuse sprites from a pool"), scene.add(centre(3, 3)).sprite
    for _ in range(3):
        game.despawn(sprite)
        assert not scene.nav.agents
        agent = game.respawn(centre(14, 10))
        assert agent.sprite is sprite and scene.run(2, agent.is_target_reached) < 2


def test_a_worker_goes_back_and_forth(scene):
    base, near, far = buildings = [scene.sprite(centre(x, 5), 30) for x in (5, 12, 25)]
    scene.manager.add_obstacles(buildings)
    worker, visits = scene.add(centre(8, 8)), []
    cook(scene, "Send a worker to the nearest mine").start_work(worker, [far, near], base)
    worker.push_handlers(on_target_reached=lambda agent: visits.append(agent.target))
    scene.run(9, lambda: len(visits) == 4)
    assert visits == [near, base, near, base]


def test_refusing_and_previewing_a_tower(scene):
    game = cook(scene, "Refuse a tower that cuts the route", "Preview the new route")
    first, second = (
        scene.sprite(centre(40, row), 15) for row in np.flatnonzero(~scene.grid.blocked[:, 40])
    )
    scene.add((-40, 100))
    assert len(game.preview(first, GATE, BASE)) > 2 and not game.towers
    assert game.try_to_build(first, GATE, BASE)
    assert game.preview(second, GATE, BASE) == []
    assert not game.try_to_build(second, GATE, BASE) and list(game.towers) == [first]


def test_the_furthest_creep_is_by_path_and_not_by_line(scene):
    goal = centre(42, 14)
    _, ahead = (scene.add(centre(*cell), speed=1).go_to(goal) for cell in ((38, 14), (38, 19)))
    scene.run(0.1)
    game = cook(scene, "Shoot the creep that is furthest along")
    assert game.pick_target(scene.sprite(centre(37, 16), 15)) is ahead
    assert game.pick_target(scene.player) is None


def test_freezing(scene):
    game = cook(scene, "Freeze an enemy")
    agent, doomed = (scene.add(centre(5, row)).go_to(centre(9, row)) for row in (3, 6))
    for each in (agent, agent, doomed):
        game.freeze(each, 0)
    scene.run(1)
    assert agent.position == centre(5, 3)
    doomed.sprite.kill()
    pyglet.clock.tick()
    assert scene.run(2, agent.is_target_reached) < 2
