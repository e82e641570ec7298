"""Agents neither come to harm nor dither at corners, brinks and the ends of lifts."""

import arcade
import pytest

from benchmarks.platformer import jumps, levels

from .game import Game
from .test_lifts import GULF


def test_a_walker_does_not_follow_a_jumping_player_off_the_end_of_a_lift():
    game = Game(GULF)
    game.scene.add_lift((5, 1), (8, 1), 3)
    lift, player = game.scene.lifts[0], game.sprite((0, 0))
    agent = game.agent((lift.center_x, lift.top), speed=6, jump_speed=0).chase(player)
    for _ in range(200):  # It hangs back, just about to come down on the lift.
        levels.stand(player, (lift.center_x - 75, lift.top + 90))
        player.velocity = 5 + lift.change_x, 0
        game.play(1)
    assert agent.sprite.bottom == pytest.approx(lift.top, abs=1)


@pytest.mark.parametrize("start", range(3))
def test_chasers_do_not_step_aside_onto_a_corner_and_sink_into_lava(start):
    game = Game("~~### #####")
    player = game.sprite((112, 128))
    agents = [game.agent((250 + start, 128), speed=6).chase(player) for _ in range(4)]
    game.play(100)
    assert min(agent.position[0] for agent in agents) < 135


def test_it_gets_off_the_round_corner_of_a_tile():
    game = Game(levels.scene_of_map(levels.map_path("map2_level_1")))
    agent = game.agent("a", sprite=game.sprite((813, 634.1), "slime"), speed=3)
    assert game.send(agent, (1504, 192), 600) and "stuck" not in game.statuses


@pytest.mark.parametrize("speed", [1, 1.95])
def test_it_dodges_a_lift_inland_and_not_to_the_tip_of_its_ledge(speed):
    game = Game("..... .#### ..... ~~~~~")
    game.scene.add_lift((0, 7), (0, 2), speed)
    agent = game.agent("a", sprite=game.sprite((74, 192), "alien"), speed=4)
    game.play(400)
    assert agent.sprite.left > 55


def test_a_queue_for_a_lift_is_waiting_and_not_stuck():
    game = Game("a.............b ####.........## ~~~~~~~~~~~~~~~")
    game.scene.add_lift((12, 1), (4, 1), 0.5)
    player = game.sprite("b")
    agents = [game.agent("a", speed=2).chase(player) for _ in range(4)]
    game.play(450)
    assert {agent.status for agent in agents} == {"waiting"} and "stuck" not in game.statuses


def test_every_one_of_a_crowd_of_wanderers_gets_a_turn():
    game = Game(["." * 200, "#" * 200])
    sprites = [arcade.SpriteSolidColor(30, 30, 30 + 20 * at, 80) for at in range(600)]
    for sprite in sprites:
        game.nav.add_agent(sprite, speed=5, jump_speed=20).wander(pause=0, distance=100)
    moved = set()
    for _ in range(600):
        game.nav.update()
        moved.update(sprite for sprite in sprites if sprite.change_x)
    assert len(moved) > 500


def test_a_first_flip_of_half_a_pixel_spoils_no_jump():
    scene = levels.scene_of_map(levels.map_path("map_with_ladders"))
    scene.lifts[0].top, scene.lifts[0].change_y = 219, -1
    referee = jumps.Referee(scene, ("slime", 0.5, 3, 12), (1186, 45.5), "flips")
    assert referee.go_to((800, 640)) and not referee.counts["missed"]


def test_it_does_not_try_to_walk_over_the_notch_between_two_slopes():
    game = Game(levels.hills(203_033), gravity=0.5)
    agent = game.agent("a", sprite=game.sprite((1980, 128), "slime"), speed=3, jump_speed=12)
    assert game.send(agent, (1824, 448), 500)


@pytest.mark.parametrize("jump_speed", [0, 20])
@pytest.mark.parametrize("width", [60, 900])
@pytest.mark.parametrize("has_target", [False, True])
def test_it_leaves_a_hazard_that_is_added_where_it_rests(has_target, width, jump_speed):
    game = Game("........a........... ####################")
    agent = game.agent("a", jump_speed=jump_speed)
    assert not has_target or game.send(agent, "a")
    game.scene.hazards.append(arcade.SpriteSolidColor(width, 20, 544, 74))
    for _ in range(width // 10 + 30):
        game.nav.update()
    game.play(200)
    assert agent.is_navigation_finished() and agent.motion == "stand"
