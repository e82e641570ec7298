"""What agents can and cannot get across, moved by us and by engines of their own."""

import random

import arcade
import numpy as np
import pytest

from benchmarks.platformer import jumps, levels, routes

from .game import Game

CROSSINGS = {
    "a gap": ("a....b ##..##", {"jump"}),
    "lava": ("a....b ##~~## ######", {"jump"}),
    "spikes under a roof": ("###### ...... ...... a.^..b ######", {"jump"}),
    "a hill": ("....b.... .../#\\... a./###\\.. #########", {"walk"}),
    "a ledge just over its apex": ("..b ..# ..# a.# ###", {"jump"}),
    "an overhang": (".b... (#).. ..... .a... #####", {"jump"}),
    "a drop under its own ledge": ("a.... ###.. ..... ..... b.... ##...", {"fall"}),
    "a shaft": ("#a..# ##.## ##.## ##.## #..b# #####", {"fall"}),
    "a ladder through a floor": ("...b #H## .H.. .H.. .H.. aH.. ####", {"climb"}),
    "a ladder down over a pit": ("a.... #H... .H... .H... .H... .H..b ...##", {"climb"}),
    "a hanging ladder": ("...b .H## .H.. .H.. .... a... ####", {"jump", "climb"}),
    "monkey bars": ("..HHHHHHH.. a.........b #.........#", {"climb"}),
    "thin floors": ("..b ..- ... -.. ... ..a ###", {"jump"}),
}
BARRIERS = {
    "a wide gap": "a......b ##.....#",
    "a high wall": "..b ..# ..# ..# a.# ###",
    "lava under a roof": "######## #a....b# ###~~### ########",
    "a drop onto spikes": "##### #a.## ##.## ##^b# #####",
}


@pytest.mark.parametrize("engine", [False, True], ids=["by us", "by its engine"])
@pytest.mark.parametrize("name", CROSSINGS)
def test_it_crosses(name, engine):
    picture, motions = CROSSINGS[name]
    game = Game(picture)
    agent = game.agent("a", engine)
    assert game.send(agent, "b") and agent.is_target_reachable()
    assert motions <= game.motions and agent.status == "arrived"
    assert game.events[-2:] == ["on_target_reached", "on_navigation_finished"]


@pytest.mark.parametrize("name", BARRIERS)
def test_it_waits_on_firm_ground_at_the_nearest_place(name):
    game = Game(BARRIERS[name])
    agent = game.agent("a")
    assert not game.send(agent, "b") and not agent.is_target_reachable()
    game.play(60)
    x, y = levels.feet_of(agent.sprite)
    assert agent.status == "unreachable" and x >= game.marks["a"][0] - 3
    assert arcade.get_sprites_at_point((x, y - 2), game.scene.walls)
    assert game.events.count("on_navigation_finished") == 1
    assert "on_target_reached" not in game.events


def test_we_move_a_sprite_just_as_its_own_engine_would():
    tracks = []
    for engine in (False, True):
        game = Game(
            "b........ ###H..... ...H..... ...H..#.. ......... ........# .a../#... #########"
        )
        agent, track = game.agent("a", engine), []
        agent.target_position = game.marks["b"]
        while not agent.is_navigation_finished():
            game.play(1)
            track.append((*agent.sprite.position, *agent.velocity))
        tracks.append(track)
        assert {
            "walk",
            "jump",
            "fall",
            "climb",
        } <= game.motions and agent.is_target_reached()
    assert tracks[0] == tracks[1]


def test_it_jumps_into_a_slot_that_it_only_just_fits():
    game, sprite = Game("#### ..b. ..## .... a... ####"), levels.sprite_of((40, 60), (32, 64))
    assert game.send(game.agent(None, True, sprite), "b")


def test_a_walker_keeps_to_its_floor_and_its_slopes():
    game = Game(".../##\\...b. .a/####\\.... .########.## ############".replace("b.", "..", 1))
    walker, xs = game.agent("a", speed=2, jump_speed=0).wander(distance=2000), []
    for _ in range(3000):
        game.play(1)
        xs.append(walker.position[0])
        assert walker.sprite.bottom >= 128
    assert 64 <= min(xs) < 200 and 450 < max(xs) <= 576
    assert game.motions == {"stand", "walk"}


@pytest.mark.parametrize(("max_drop", "arrives"), [(None, True), (128, True), (120, False)])
def test_max_drop(max_drop, arrives):
    game = Game("a... =... .... ..b. ####".replace(".... ", "", 1))
    assert game.send(game.agent("a", max_drop=max_drop), "b") == arrives


def test_a_walker_that_may_drop_and_one_that_may_not_climb():
    game = Game("a... #H#. .H.. .H.. .H.. .Hb. ####")
    assert game.send(game.agent("a", jump_speed=0), "b") and "climb" in game.motions
    game = Game("a... #H#. .H.. .H.. .H.. .Hb. ####")
    agent = game.agent("a", jump_speed=0, climb_speed=0, max_drop=500)
    assert game.send(agent, "b") and not game.send(agent, "a") and "climb" not in game.motions


def test_it_takes_no_fall_that_would_tunnel_through_a_thin_floor():
    game = Game(["a...", "#...", *["...."] * 60, "..b."], gravity=1)
    floor = arcade.SpriteSolidColor(256, 2, 128, 1 - 2)
    game.scene.walls.append(floor)
    sprite = arcade.SpriteSolidColor(10, 10)
    levels.stand(sprite, game.marks["a"])
    agent = game.agent(None, True, sprite)
    agent.target_position = 160, 10
    game.play(400)
    assert sprite.bottom >= 0 and agent.is_navigation_finished()


def test_it_hops_up_a_slope_that_is_too_steep_to_walk():
    game = Game("......b ......# ....... ....... ....... ....... a...... #######")
    steep = arcade.SpriteSolidColor(256, 384, 256, 256)
    steep.hit_box = arcade.hitbox.HitBox([(-128, -192), (128, -192), (128, 192)], steep.position)
    game.scene.walls.append(steep)
    agent = game.agent("a")
    assert game.send(agent, "b") and game.send(agent, "a")


def test_points_in_the_air_in_the_ground_and_on_a_ladder():
    game = Game(".H.. .H.. .H.# aH.# ####")
    agent = game.agent("a")
    for point, feet in [((150, 200), (150, 64)), ((20, 50), (20, 64)), ((96, 250), (96, 227))]:
        agent.target_position = point
        game.play(300, agent.is_navigation_finished)
        assert agent.is_target_reached() and game.is_at(agent, feet)
    game.play(30)
    assert agent.motion == "climb" and game.is_at(agent, feet)
    agent.target_position = 20, 5000
    game.play(300, agent.is_navigation_finished)
    assert agent.status == "unreachable"


def test_it_keeps_up_with_a_perfect_player():
    score, chance = routes.Score(), random.Random(0)
    for picture, numbers in [(levels.hills(11, 24, 10), 0), (levels.caves(12, 16, 12), 1)]:
        routes.score(levels.scene_of(picture), routes.NUMBERS[numbers], chance, score, 2, 20)
    assert len(score.ratios) >= 0.95 * score.places > 30
    assert 0.99 < np.mean(score.ratios) < 1.07


@pytest.mark.parametrize("habit", jumps.HABITS)
def test_no_jump_is_missed_whatever_the_game_does_to_the_sprite(habit):
    number = jumps.HABITS.index(habit)
    chance, numbers = random.Random(number), routes.NUMBERS[number]
    scene = levels.scene_of(levels.hills(20 + number, 24, 12))
    places = routes.places_of(scene, levels.sprite_of(numbers[0]))
    referee = jumps.Referee(scene, numbers, places[0], habit)
    reached = [referee.go_to(place) for place in chance.sample(places, 6)]
    assert referee.counts.pop("jumps") > 3 and referee.counts.total() == 0 and any(reached)
