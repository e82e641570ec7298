"""What a designer's properties and saves do to the running game."""

import time

import pytest

from pathing import LevelError

from .maps import TICK, agents_of, run, write_map

BEFORE = "########## #P*.*...s# #........# ##########"


def test_a_save_changes_only_the_pieces_that_were_edited(play, map_path):
    world = play(BEFORE, swarm={"delay": 99.0})
    run(world, 1, (1, 0), until=lambda: world.gems_found)
    player, beetles = world.player, agents_of(world, "swarm")
    write_map(map_path, "########## #P*.....s# #..*..G.D# ##########", swarm={"delay": 99.0})
    assert world.nav.reload()
    assert world.gem_places == [(168, 72)]  # The gem that was collected has not come back.
    assert (world.player, agents_of(world, "swarm")) == (player, beetles)
    assert len(agents_of(world, "guard")) == len(world.obstacles.doorways) == 1


def test_a_watched_save_shows_by_itself(open_world, map_path):
    world = open_world(write_map(map_path, BEFORE), watch=True)
    write_map(map_path, BEFORE, swarm={"count": 9})
    deadline = time.monotonic() + 20
    while len(world.nav.agents) != 9 and time.monotonic() < deadline:
        world.update(0)
    assert len(world.nav.agents) == len(world.figures) == 9


def test_hunters_follow_a_player_that_the_designer_moved(play, map_path):
    world = play(BEFORE)
    world.update(TICK)
    write_map(map_path, "########## #.*.*...s# #....P...# ##########")
    world.nav.reload()
    assert world.player.position == (264, 72)
    assert run(world, 3, until=lambda: world.player.mercy)


def test_the_player_steps_out_of_a_wall_painted_on_them(play, map_path):
    world = play(BEFORE)
    world.player.move_to((264, 72))
    write_map(map_path, "########## #P*.*...s# #...###..# ##########")
    world.nav.reload()
    assert world.nav.grid.is_walkable(world.player.position)


def test_what_was_made_up_for_a_bare_map_stays_put(play, map_path):
    world = play("######## #......# #......# ########")
    pieces = world.pieces
    write_map(map_path, "########## #........# #........# ##########")
    assert world.nav.reload()
    assert world.pieces == pieces


@pytest.mark.parametrize("fault", ["cut off", "bad property"])
def test_a_broken_save_keeps_the_game_going_and_says_why(play, map_path, fault):
    world = play(BEFORE)
    if fault == "cut off":
        map_path.write_text(map_path.read_text()[:200])
    else:
        write_map(map_path, BEFORE, swarm={"speed": -1.0})
    world.nav.reload()
    assert map_path.name in str(world.problem)
    assert run(world, 4, until=lambda: world.player.mercy)
    write_map(map_path, BEFORE)
    world.nav.reload()
    assert world.problem is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"swarm": {"speed": 0.0}}, "swarm object 19: speed must be from 0.1 to 15"),
        ({"swarm": {"speed": "fast"}}, "speed must be a number, not 'fast'"),
        ({"swarm": {"speed": "nan"}}, "speed must be"),
        ({"swarm": {"count": 2.5}}, "count must be a whole number"),
        ({"swarm": {"count": 10**9}}, "count must be from 0 to 20000"),
        ({"player": {"health": True}}, "health must be a whole number"),
        ({"level": {"view": 0.0}}, "map properties: view must be from"),
    ],
)
def test_a_bad_property_is_named(play, settings, message):
    with pytest.raises(LevelError, match=message):
        play(BEFORE, **settings)


@pytest.mark.parametrize(
    ("picture", "message"),
    [("#PP#", "objects 2, 3 are all players"), ("### ###", "no open ground"), ("#PG#", "route")],
)
def test_an_unplayable_map_says_why(play, picture, message):
    with pytest.raises(LevelError, match=message):
        play(picture, guard={"route": 77})


def test_numbers_typed_as_text_mean_what_they_say(play):
    world = play("#####  #PDs# #####", swarm={"count": "3"}, door={"open": "False"})
    assert (len(world.nav.agents), len(world.obstacles.solid)) == (3, 1)
