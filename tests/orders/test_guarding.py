"""Monsters: sight, leashes, and the events that go with them."""

import math

import numpy as np
import pytest

from benchmarks.scenes import Scene, centre, picture

from ..crowd.places import room, trail

POND = picture(
    "...............",
    ".......#.......",
    ".......#.......",
    ".......#.......",
    ".......#.......",
    ".......#.......",
    ".......#.......",
    ".......#.......",
)


def hear(agent):
    heard = []
    agent.on_target_spotted = lambda _: heard.append("spotted")
    agent.push_handlers(on_target_lost=lambda _: heard.append("lost"))
    return heard


def lure(scene, to, speed=150):
    """Walk the player to a point."""
    while (gap := math.dist(scene.player.position, to)) > speed / 60:
        here = np.array(scene.player.position)
        scene.player.position = tuple(here + (to - here) / gap * speed / 60)
        scene.tick()


@pytest.mark.parametrize(
    ("see_over", "news"), [((), []), (["water"], ["spotted"]), ("water", ["spotted"])]
)
def test_it_sees_over_named_terrain_and_walks_round(see_over, news):
    scene = Scene(POND, terrain={"water": POND})
    scene.player.position = centre(10, 3)
    monster = scene.add(centre(4, 3)).chase(scene.player, sight_range=400, see_over=see_over)
    heard = hear(monster)
    scene.run(5)
    assert heard == news
    assert monster.is_target_reached() == bool(news)


def test_terrain_that_it_keeps_off_hides_nothing():
    scene = Scene(np.zeros_like(POND), terrain={"lava": POND})
    scene.player.position = centre(10, 3)
    monster = scene.add(centre(4, 3), terrain_costs={"lava": math.inf})
    assert monster.chase(scene.player, sight_range=400).target is scene.player


def test_spotting_and_losing_alternate_however_often_the_order_is_repeated():
    def play(repeats):
        scene = room()
        guard = scene.add(centre(3, 7), speed=60)
        heard = hear(guard)
        for tick in range(600):
            if repeats or not tick:
                guard.patrol([centre(3, 5), centre(3, 9)]).chase(scene.player, sight_range=150)
            scene.player.position = centre(6, 7) if tick // 150 % 2 == 0 else centre(24, 7)
            scene.tick()
        return heard, guard.position

    assert play(True) == play(False)
    assert play(True)[0] == ["spotted", "lost"] * 2


def test_giving_a_guard_its_routine_alone_ends_the_chase():
    scene = room()
    scene.player.position = centre(9, 7)
    beat = [centre(3, 5), centre(3, 9)]
    guard = scene.add(centre(3, 7)).patrol(beat).chase(scene.player, sight_range=300)
    scene.run(0.5)
    guard.patrol(beat)
    scene.run(0.1)
    assert (guard.target, guard.target_position) == (None, beat[0])


def test_a_kill_loses_the_target_and_sends_a_leashed_monster_home():
    scene = room()
    scene.player.position = centre(9, 7)
    monster = scene.add(centre(3, 7)).chase(scene.player, sight_range=300, leash=400)
    heard = hear(monster)
    scene.run(2)
    scene.player.kill()
    scene.run(2)
    assert heard == ["spotted", "lost"]
    assert monster.position == pytest.approx(centre(3, 7))


@pytest.mark.parametrize("sight_range", [None, 160, 900])
def test_it_gives_up_at_the_leash_goes_back_and_ignores_the_sprite_out_there(mover, sight_range):
    scene, home = room(mover), centre(3, 7)
    scene.player.position = centre(7, 7)
    monster = scene.add(home, speed=150).chase(scene.player, sight_range=sight_range, leash=250)
    heard, track = hear(monster), []
    monster.on_waypoint_reached = lambda _: None
    lure(scene, centre(14, 7))
    scene.run(6, lambda: track.append(monster.position))
    assert 200 < max(math.dist(home, point) for point in track) < 250 + 20
    assert (heard, monster.status) == (["spotted", "lost"], "watching")
    assert math.dist(monster.position, home) < 1
    lure(scene, centre(6, 7))
    assert heard == ["spotted", "lost", "spotted"]


def test_past_the_leash_it_takes_up_its_patrol_again():
    scene, beat = room(), [centre(3, 4), centre(3, 10)]
    scene.player.position = centre(7, 7)
    guard = scene.add(centre(3, 7), speed=150).patrol(beat)
    guard.chase(scene.player, sight_range=200, leash=200)
    lure(scene, centre(22, 7))
    scene.run(2)
    track = trail(scene, guard, 4)
    assert np.ptp(track, axis=0) == pytest.approx((0, 6 * 32), abs=1)


def test_it_does_not_run_to_and_fro_when_the_only_way_is_beyond_the_leash():
    scene = Scene(POND, terrain={"water": POND})
    scene.player.position = centre(9, 1)
    monster = scene.add(centre(5, 1))
    monster.chase(scene.player, sight_range=400, leash=150, see_over=["water"])
    heard = hear(monster)
    scene.run(10)
    assert heard == ["spotted", "lost"]
    assert monster.position == pytest.approx(centre(5, 1))


def test_a_companion_fights_and_then_follows_again():
    scene = room()
    scene.player.position = centre(3, 7)
    wolf = scene.sprite(centre(9, 7), 10)
    dog = scene.add(centre(5, 7)).follow(scene.player, near=40, far=90).chase(wolf, sight_range=200)
    scene.run(2)
    assert dog.target is wolf and dog.is_target_reached()
    wolf.kill()
    scene.run(2)
    assert dog.target is scene.player
    assert 40 <= math.dist(dog.position, scene.player.position) <= 90


@pytest.mark.parametrize("two_way", [True, False])
def test_one_that_flees_takes_a_link_out_of_a_dead_end(two_way):
    scene = Scene(picture("......#...................."))
    scene.grid.add_link(centre(5, 0), centre(12, 0), bidirectional=two_way)
    scene.player.position = centre(1, 0)
    mouse = scene.add(centre(3, 0)).flee(scene.player, safe_distance=300)
    scene.run(4)
    assert mouse.position[0] > 7 * 32 and mouse.status == "safe"


def test_a_patrol_charges_only_once_at_one_who_stands_beyond_the_leash():
    scene = Scene(np.zeros((20, 30)))
    scene.player.position = 700, 300
    agent = scene.add((300, 300)).patrol([(300, 300), (100, 300)])
    news = hear(agent.chase(scene.player, sight_range=450, leash=200))
    scene.run(30)
    assert len(news) == 2
    scene.player.position = 330, 340
    assert scene.run(5, lambda: agent.target) < 5


def test_a_holding_guard_goes_back_to_its_post():
    scene = Scene(np.zeros((20, 60)))
    scene.player.position = 450, 300
    agent = scene.add((300, 300)).hold().chase(scene.player, sight_range=200)
    scene.run(0.6)
    scene.player.position = 1500, 300
    scene.run(4)
    pusher = scene.add((200, 300), radius=20).go_to((300, 300))
    scene.run(2)
    assert agent.position == (300, 300) != pusher.position


def test_it_sees_a_building_whose_own_cells_hide_its_centre():
    scene = Scene(np.zeros((20, 30)))
    tower = scene.sprite((496, 304), 48)
    scene.manager.add_obstacles(tower)
    agent = scene.add((300, 250)).chase(tower, sight_range=400)
    scene.run(3)
    assert agent.target is tower and agent.position[0] > 420


def test_one_that_flees_takes_another_door_than_a_held_one():
    blocked = np.zeros((20, 30), bool)
    blocked[:, 15], blocked[[1, 10], 15] = True, False
    scene = Scene(blocked)
    scene.player.position = centre(6, 10)
    scene.add(centre(15, 10)).hold()
    agent = scene.add(centre(9, 10)).flee(scene.player)
    scene.run(12)
    assert agent.status == "safe" and agent.position[0] > centre(16, 0)[0]
