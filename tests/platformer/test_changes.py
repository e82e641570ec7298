"""Games that change their levels and push their agents about."""

import random

import arcade
import numpy as np
import pytest

import pathing
from benchmarks.platformer import levels
from pathing.platformer.runners.arcs import edges_of

from .game import Game

BRIDGE = """
    a........b
    ##------##
    ..........
    ..#.....#.
    ##########
"""


def moves_of(agent):
    graph = agent._driver.fields.builder.graph
    assert graph.settled
    sources, edges = edges_of(graph, np.flatnonzero(graph.flags))
    ends = graph.points[sources], graph.points[graph.forward.targets[edges]]
    assert graph.backward.counts.sum() == len(edges)
    return set(map(tuple, np.hstack(ends).round(2).tolist()))


@pytest.mark.parametrize("seed", range(3))
def test_a_repaired_graph_is_the_same_as_a_new_one(seed):
    game, chance = Game(levels.hills(seed, 40, 20)), random.Random(seed)
    agent = game.nav.add_agent(game.sprite((-500, 0)), speed=5, jump_speed=20)
    for _ in range(12):
        sprites = chance.choice([game.scene.walls] * 3 + [game.scene.ladders, game.scene.hazards])
        for sprite in chance.sample(list(sprites), min(len(sprites), chance.choice((1, 10)))):
            sprite.kill()
            if chance.random() < 0.5:
                sprite.position = 64 * chance.randrange(-2, 42) + 32, 64 * chance.randrange(20) + 32
                sprites.append(sprite)
        for _ in range(chance.choice((1, 2, 20))):
            game.nav.update()
    for _ in range(100):
        game.nav.update()
    fresh = game.scene.navigation().add_agent(game.sprite((0, 0)), speed=5, jump_speed=20)
    assert moves_of(agent) == moves_of(fresh)


def test_an_edit_costs_the_same_in_a_far_larger_level():
    def work(columns):
        game = Game([row * (columns // 10) for row in BRIDGE.split()])
        agent, total = game.agent((32, 256)), 0
        game.play(1)
        game.scene.walls[-4].kill()
        while not total or not agent._driver.fields.builder.graph.settled:
            game.play(1)
            total += game.nav._planner.world.work
        return total

    assert work(200) < 1.5 * work(20)


@pytest.mark.parametrize("engine", [False, True])
@pytest.mark.parametrize("frame", [5, 25, 50])
def test_it_plans_again_when_its_bridge_is_killed(frame, engine):
    game = Game(BRIDGE)
    agent = game.agent("a", engine)
    agent.target_position = game.marks["b"]
    game.play(frame)
    for wall in [wall for wall in game.scene.walls if "bridge" in str(wall.texture.file_path)]:
        wall.kill()
    game.play(600, agent.is_target_reached)
    assert game.is_at(agent, "b") and "jump" in game.motions


def test_it_goes_on_when_a_way_is_built_in_a_list_that_was_empty():
    game = Game("..b ..# ..# ..# a.# ###")
    agent = game.agent("a")
    assert not game.send(agent, "b")
    game.scene.ladders.extend(list(levels.scene_of(".H. .H. .H. .H. ...").ladders))
    game.play(300, agent.is_target_reached)


@pytest.mark.parametrize("count", [1, 3])
def test_chasers_of_a_player_who_stands_still_go_on_when_a_way_is_built(count):
    game = Game("a..........p ###......###")
    player = game.sprite("p")
    agents = [game.agent("a").chase(player) for _ in range(count)]
    game.play(200)
    assert {agent.status for agent in agents} == {"unreachable"}
    game.scene.walls.append(arcade.SpriteSolidColor(384, 64, 384, 32))
    game.play(300, lambda: all(agent.status == "arrived" for agent in agents))


def test_it_follows_a_door_that_slides():
    game = Game("####### #a.#.b# #######")
    door = next(wall for wall in game.scene.walls if wall.position == (224, 96))
    agent = game.agent("a")
    assert not game.send(agent, "b")
    for _ in range(32):
        door.center_y += 2
        game.play(1)
    game.play(200, agent.is_target_reached)


@pytest.mark.parametrize("engine", [False, True])
def test_it_recovers_from_knocks(engine):
    game, chance = Game("#a.......b# ###.##.#### ###~##~#### ###########"), random.Random(1)
    agent = game.agent("a", engine)
    for mark in "bababa":
        agent.target_position = game.marks[mark]
        game.play(chance.randrange(10, 70))
        agent.sprite.change_y = 12
        game.play(3)
        assert agent.motion == "jump"
        agent.sprite.position = chance.uniform(150, 500), 400
        game.play(400, agent.is_target_reached)
        assert game.is_at(agent, mark)
    agent.sprite.center_x += 200
    game.play(5)
    game.play(200, agent.is_target_reached)
    assert game.is_at(agent, "a")


def test_a_sprite_that_the_game_also_updates_goes_no_faster():
    tracks = []
    for updates in (False, True):
        game = Game(BRIDGE.replace("------", "--..--"))
        agent, track = game.agent("a"), []
        agent.target_position = game.marks["b"]
        for frame in range(130):
            if updates:
                agent.sprite.update(0.2 if frame % 30 == 29 else 1 / (50 + frame % 20))
            game.play(1)
            track.append(agent.position)
        tracks.append(track)
    assert tracks[0] == tracks[1] and game.is_at(agent, "b")


def test_a_push_from_behind_is_not_taken_for_the_sprites_own_update():
    game = Game("a........b ##########")
    agent = game.agent("a")
    agent.target_position = game.marks["b"]
    game.play(10)
    x = agent.position[0]
    agent.sprite.center_x += 40
    game.play(1)
    assert agent.position[0] == pytest.approx(x + 45)


def test_a_speed_from_the_map_does_not_throw_it_in_a_long_first_frame():
    game = Game("a........b ##########")
    sprite = game.sprite("a")
    sprite.change_x = 2
    agent = game.agent("a", sprite=sprite)
    sprite.update(10)
    game.play(1)
    assert game.is_at(agent, "a")


def test_a_body_that_grows_no_longer_fits():
    game = Game("######### #..###..# #a.....b# #########")
    agent = game.agent("a")
    assert game.send(agent, "b")
    agent.sprite.scale = 0.9
    agent.sprite.bottom = 64
    assert not game.send(agent, "a")


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), 1e300])
def test_a_position_that_is_no_place_is_undone(bad):
    game = Game(BRIDGE)
    player, agent = game.sprite("b"), game.agent("a")
    agent.chase(player)
    game.play(3)
    agent.sprite.position = player.position = bad, bad
    agent.sprite.change_y = bad
    game.play(3)
    assert game.is_at(agent, "a", 40)


def test_from_engine_follows_the_engines_lists_and_gravity():
    game = Game("..b ..# ..# a.# ###")
    engine = arcade.PhysicsEnginePlatformer(game.sprite((0, 0)), game.scene.walls, 2)
    game._nav = pathing.PlatformNavigation.from_engine(engine)
    agent = game.agent("a")
    assert not game.send(agent, "b")
    engine.gravity_constant = 1
    game.play(200, agent.is_target_reached)
    engine.walls = levels.scene_of("..... ..... ..... ...##").walls
    assert game.send(agent, (290, 64))


def test_saving_in_tiled_changes_the_running_game(tmp_path):
    path = levels.write_map(tmp_path / "level.json", "...# ...# ...# ...# ####")
    level, reloads = pathing.load_level(path, scaling=0.5), []
    nav = pathing.PlatformNavigation.from_level(level, gravity_constant=1, watch=True)
    nav.push_handlers(on_reload=reloads.append)
    game = Game("")
    game._nav, agent = (
        nav,
        nav.add_agent(levels.sprite_of("robot", (32, 64)), speed=5, jump_speed=20),
    )
    assert not game.send(agent, (224, 320))
    levels.write_map(path, "...# ...# ..## ...# ####")
    game.play(200_000, lambda: reloads)
    game.play(300, agent.is_target_reached)
    levels.write_map(path, ".../ ...# ..## ...# ####")  # The same sprite, with a new hit box.
    assert nav.reload()
    game.play(30)
    assert agent.sprite.bottom < 310
    path.write_text("{")
    assert not nav.reload() and nav.reload_error and reloads == [level] * 2


def test_from_level_finds_arcades_layers_and_the_players_engine_moves_the_lift():
    level = pathing.load_level(levels.map_path("map_with_ladders"), scaling=0.5)
    game = Game("")
    game._nav = nav = pathing.PlatformNavigation.from_level(level, gravity_constant=1)
    assert nav.platforms == [level.scene["Moving Platforms"]] and not nav.hazards
    player = levels.sprite_of("adventurer", (1000, 961))
    game.engines.append(
        arcade.PhysicsEnginePlatformer(player, nav.platforms, 1, nav.ladders, nav.walls)
    )
    agent = game.agent((128, 64)).chase(player)
    game.play(2000, agent.is_target_reached)


def test_shapes_on_a_layer_count_and_layers_can_be_named(tmp_path):
    box = {
        "id": 1,
        "name": "",
        "x": 256,
        "y": 128,
        "width": 512,
        "height": 40,
        "rotation": 0,
        "visible": True,
    }
    path = levels.write_map(tmp_path / "level.json", "........ ##....##", {"Planks": [box]})
    level = pathing.load_level(path, scaling=0.5)
    for walls, arrives in (None, False), (["Platforms", "Planks"], True):
        game = Game("")
        game._nav = pathing.PlatformNavigation.from_level(level, gravity_constant=1, walls=walls)
        assert game.send(game.agent((32, 64), jump_speed=0), (480, 64)) == arrives
