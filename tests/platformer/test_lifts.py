"""Waiting for, riding and keeping clear of what moves."""

import arcade
import pytest

from benchmarks.platformer import jumps, levels, routes

from .game import Game

GULF = "a..........b ##........## ~~~~~~~~~~~~"
TOWER = "...b " + "..## " * 7 + "a.## ####"


@pytest.mark.parametrize("engine", [False, True])
@pytest.mark.parametrize(
    ("picture", "courses"),
    [
        (GULF, [((9, 1), (2, 1), 2)]),
        (GULF, [((2, 1), (7, 1), 3, 3)]),
        (GULF, [((2, 1), (5, 1), 1), ((9, 1), (6, 1), 1.5)]),
        (TOWER, [((1, 1), (1, 8), 2)]),
        ("....b " + "..#.# " * 6 + "....# a...# #####", [((3, 0), (3, 8), 4)]),
        ("........b ........# " + "......... " * 5 + "a........ #........", [((1, 0), (7, 6), 1)]),
    ],
    ids=["across", "three tiles", "two lifts", "up", "in a shaft", "slantwise"],
)
def test_it_rides_there_and_back(picture, courses, engine):
    game = Game(picture)
    for course in courses:
        game.scene.add_lift(*course)
    agent = game.agent("a", engine)
    assert game.send(agent, "b", 3000) and "ride" in game.motions
    assert game.send(agent, "a", 3000)


def test_it_waits_for_a_lift_that_is_far_off():
    game = Game(GULF)
    game.scene.add_lift((9, 1), (2, 1), 1)
    agent = game.agent("a")
    agent.target_position = game.marks["b"]
    game.play(80)
    assert agent.status == "waiting" and agent.motion == "stand" and "on_stuck" not in game.events


def test_those_who_wait_stand_apart_and_back_from_the_brink():
    game = Game("a...........b ####.......## ~~~~~~~~~~~~~")
    game.scene.add_lift((10, 1), (4, 1), 0.5)
    agents = [game.agent("a") for _ in range(3)]
    for agent in agents:
        agent.target_position = game.marks["b"]
    game.play(120)
    xs = sorted(agent.position[0] for agent in agents)
    assert xs[0] + 20 < xs[1] + 10 < xs[2] <= 256


def test_every_ledge_of_arcades_map_with_ladders_is_reached():
    assert jumps.tour(routes.NUMBERS[1]) == (5, 5)


def test_a_walker_steps_on_and_off():
    game = Game(GULF)
    game.scene.add_lift((2, 1), (8, 1), 1, 2)
    assert game.send(game.agent("a", speed=3, jump_speed=0, max_drop=10), "b", 3000)


def ferry(lift_speed, rise=0):
    """A lift whose boundaries are flush with two banks. `rise` is the slope of its course."""
    scene, top = levels.Scene(marks={"a": (100, 64), "b": (1300, 64 + 576 * rise)}), 64 + 576 * rise
    scene.walls.append(arcade.SpriteSolidColor(384, 64, 192, 32))
    scene.walls.append(arcade.SpriteSolidColor(320, 64, 1248, top - 32))
    lift = arcade.SpriteSolidColor(128, 30, 464, 49 + 16 * rise)
    lift.velocity, lift.boundary_left, lift.boundary_right = (
        (lift_speed, lift_speed * rise),
        384,
        1088,
    )
    lift.boundary_bottom, lift.boundary_top = (34, top) if rise else (None, None)
    scene.lifts.append(lift)
    return Game(scene)


@pytest.mark.parametrize("body", ["slime", "tall robot"])
@pytest.mark.parametrize(
    ("lift_speed", "rise", "speed", "jump_speed"),
    [
        (1, 0, 2, 0),
        (2, 0, 3, 0),
        (2.5, 0, 2, 14),
        (5, 0, 2, 14),
        (2, 0.25, 3, 0),
        (3, 1, 3, 14),
        (5, 1, 5, 20),
    ],
)
def test_a_slow_agent_crosses_on_a_ferrys_first_trip(body, lift_speed, rise, speed, jump_speed):
    game = ferry(lift_speed, rise)
    agent = game.agent("a", sprite=game.sprite("a", body), speed=speed, jump_speed=jump_speed)
    assert game.send(agent, "b", round(2 * 1152 / lift_speed + 240 / speed))


def test_it_keeps_off_a_slanting_lift_that_would_throw_it_off():
    game = ferry(5, 1)
    assert not game.send(game.agent("a", speed=3), "b", 200)
    game.play(700)


@pytest.mark.parametrize("lifts_first", [True, False])
def test_either_order_of_updates_works(lifts_first):
    scene = levels.lifts(4)
    places = sorted(routes.places_of(scene, levels.sprite_of("robot")))
    referee = jumps.Referee(scene, routes.NUMBERS[0], places[0], "flips", lifts_first)
    assert referee.go_to(places[-1]) and referee.counts.pop("jumps") and not referee.counts.total()


def test_two_lifts_that_never_meet_are_given_up():
    game = Game("a..............b #..............# ~~~~~~~~~~~~~~~~")
    game.scene.add_lift((1, 1), (7, 1), 4)
    game.scene.add_lift((8, 1), (14, 1), 4)
    agent = game.agent("a")
    assert not game.send(agent, "b", 5000) and game.is_at(agent, "a", 32)


def test_it_chases_a_player_on_a_lift():
    game = Game(GULF)
    game.scene.add_lift((7, 1), (2, 1), 1, 2)
    player = game.player((512, 128))
    agent = game.agent("a").chase(player)
    game.play(1000, lambda: agent.sprite.collides_with_sprite(player))
    game.play(600)
    assert agent.sprite.collides_with_sprite(player) and agent.motion == "ride"


def test_it_steps_out_from_under_a_lift_that_would_crush_it():
    game = Game("..... ..... ..... ..a.. #####")
    game.scene.add_lift((2, 4), (2, 0), 2)
    agent = game.agent("a")
    for _ in range(200):
        game.play(1)
        assert not agent.sprite.collides_with_list(game.scene.lifts)


def test_it_times_its_way_past_a_moving_saw_that_spins():
    game = Game("........ ........ ........ a......b ########")
    saw = arcade.Sprite(f"{levels.IMAGES}/enemies/saw.png", 0.5, 256, 200)
    saw.change_y, saw.change_angle, saw.boundary_bottom, saw.boundary_top = -3, 5, 64, 300
    game.scene.hazards.append(saw)
    game.engines.append(arcade.PhysicsEnginePlatformer(game.sprite((-999, 0)), game.scene.hazards))
    game.engines.append(
        type("Spinner", (), {"update": lambda _: setattr(saw, "angle", saw.angle + 5)})()
    )
    agent = game.agent("a", jump_speed=0)
    for mark in "bababa":
        assert game.send(agent, mark)


def test_it_learns_the_course_of_a_lift_that_the_game_turns_round():
    game = Game(GULF)
    game.scene.add_lift((5, 1), (9, 1), 2)
    lift = game.scene.lifts[0]
    lift.boundary_left = lift.boundary_right = None

    class Turner:
        def update(self):
            lift.change_x *= -1 if not 160 < lift.center_x < 608 else 1

    game.engines.append(Turner())
    agent = game.agent("a")
    game.play(400)
    assert game.send(agent, "b", 3000) and game.send(agent, "a", 3000)


def test_a_lift_that_is_switched_on_opens_a_way():
    game = Game(TOWER)
    game.scene.add_lift((1, 1), (1, 8), 2)
    lift = game.scene.lifts[0]
    lift.change_y = 0
    agent = game.agent("a")
    assert not game.send(agent, "b")
    lift.change_y = 2
    game.play(1500, agent.is_target_reached)


def test_a_belt_carries_it_and_it_keeps_to_its_target():
    game = Game("..a.. #####")
    for wall in game.scene.walls:
        wall.change_x = 0.5
    agent = game.agent("a")
    agent.target_position = 160, 80
    game.play(20)
    assert agent.position[0] > 165
    game.play(900)
    assert game.is_at(agent, "a", 70)
