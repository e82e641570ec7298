"""The orders, statuses and events that side-view agents share with top-down ones."""

import itertools
import math

import arcade
import pytest

from benchmarks.platformer import levels

from .game import Game

YARD = """
    #..............#
    #.......p......#
    #......===.....#
    #..............#
    #a..b.......c..#
    ################
"""


def touches(agent, sprite):
    return lambda: arcade.check_for_collision(agent.sprite, sprite)


@pytest.mark.parametrize("engine", [False, True])
def test_a_chaser_trips_the_games_collision_check_and_follows_on(engine):
    game = Game(YARD)
    player = game.player("p")
    agent = game.agent("a", engine).chase(player)
    game.play(200, touches(agent, player))
    game.play(60)
    assert agent.status == "arrived" and agent.target is player and touches(agent, player)()
    assert game.events.count("on_target_reached") == 1
    player.change_x = 7
    game.play(20)
    assert agent.status == "moving"
    game.play(200, touches(agent, player))


def test_a_chaser_goes_to_where_a_jumping_player_will_land():
    game = Game(["." * 20] * 8 + ["#" * 20], gravity=0.5)
    player, agent = game.player((300, 64)), game.agent((400, 64))
    player.velocity = 6, 20  # It passes overhead, and lands at about 780.
    agent.chase(player)
    game.play(10)
    assert agent.velocity[0] > 0
    game.play(75, touches(agent, player))


@pytest.mark.parametrize("wait", range(14, 34, 4))
def test_a_chaser_follows_a_player_who_jumps_through_it_and_then_stands_still(wait):
    game = Game(["." * 20] * 4 + ["#" * 20])
    player = game.player((700, 64))
    agent = game.agent((600, 64), speed=3).chase(player)
    game.play(wait)
    player.velocity = -5, 20
    game.play(60, lambda: player.change_y == 0 and player.bottom < 66)
    player.change_x = 0
    game.play(150)
    assert touches(agent, player)() and agent.status == "arrived"


def test_a_chaser_stays_by_a_player_who_hops_but_not_under_one_who_flies_off():
    game = Game(YARD)
    player = game.player("c")
    agent = game.agent("a").chase(player)
    game.play(200)
    player.change_y = 15
    game.play(60)
    assert game.events.count("on_target_reached") == 1 and agent.status == "arrived"
    game.engines.clear()
    player.center_y = 700
    game.play(60, lambda: agent.status == "unreachable")


def test_a_chaser_jumps_at_what_hangs_in_reach_and_waits_under_what_does_not():
    game = Game(YARD)
    bee = arcade.SpriteSolidColor(20, 20, 800, 250)
    agent = game.agent("a").chase(bee)
    game.play(300, touches(agent, bee))
    bee.center_y = 700
    game.play(200, lambda: agent.status == "unreachable")
    assert game.is_at(agent, (800, 64))


def test_a_chaser_climbs_to_a_player_on_a_ladder():
    game = Game("..H ..H ..H ..H ..H ..H a.H ###")
    player = game.player((160, 400))
    agent = game.agent("a").chase(player)
    game.play(200, touches(agent, player))


def test_stop_distance():
    game = Game(YARD)
    player = game.player("c")
    agent = game.agent("a").chase(player, stop_distance=200)
    game.play(200, agent.is_navigation_finished)
    game.play(30)
    assert 190 < player.center_x - agent.position[0] <= 200 and agent.is_target_reached()


@pytest.mark.parametrize("place", ["c", "p", (800, 900)], ids=["floor", "ledge", "out of reach"])
def test_chasers_do_not_stand_as_one(place):
    game = Game(YARD)
    player = game.sprite(place)
    agents = [game.agent("a", speed=4 + number % 2).chase(player) for number in range(6)]
    game.play(400)
    before = [agent.position for agent in agents]
    game.play(30)
    assert before == [agent.position for agent in agents]
    assert min(math.dist(*pair) for pair in itertools.combinations(before, 2)) > 15
    assert all(agent.is_navigation_finished() for agent in agents)
    assert game.events.count("on_navigation_finished") == 6
    assert any(touches(agent, player)() for agent in agents) == isinstance(place, str)


@pytest.mark.parametrize("speed", [3, 6])
def test_chasers_squeeze_up_on_a_narrow_ledge_but_each_has_its_own_place(speed):
    game = Game("......p... ......#... ......#... ##########")
    player = game.sprite("p")
    agents = [
        game.agent(None, sprite=game.sprite((40 + 50 * at, 64), "tall robot"), speed=speed)
        for at in range(5)
    ]
    for agent in agents:
        agent.chase(player)
    game.play(1000)
    before = [agent.position for agent in agents]
    game.play(30)
    assert before == [agent.position for agent in agents]
    assert min(math.dist(*pair) for pair in itertools.combinations(before, 2)) > 4


def test_chasers_do_not_run_as_one():
    game = Game(["." * 30, "#" * 30])
    agents = [game.agent((50, 64)).chase(player) for player in [game.sprite((1800, 64))] * 4]
    game.play(100)
    xs = sorted(agent.position[0] for agent in agents)
    assert min(b - a for a, b in itertools.pairwise(xs)) >= 15 and xs[-1] == 550


def test_a_guard_chases_only_what_it_sees():
    game = Game("....#.... a.b.#.p.. #########".replace("....#.... ", ""))
    player = game.sprite("p")
    guard = (
        game.agent("a").patrol([game.marks["a"], game.marks["b"]]).chase(player, sight_range=500)
    )
    game.play(200)
    assert guard.target is None and game.events.count("on_target_reached") > 4
    game.scene.walls[-1].kill()
    game.play(200, touches(guard, player))
    player.position = 5000, 90
    game.play(300, lambda: game.is_at(guard, "a"))


def sightings(game):
    return [name for name in game.events if name in ("on_target_spotted", "on_target_lost")]


@pytest.mark.parametrize("engine", [False, True])
@pytest.mark.parametrize("sight_range", [None, 600])
def test_a_guard_on_a_leash_jumps_back_to_its_post(sight_range, engine):
    game = Game("a........p.......... ###..###############")
    player = game.player("p")
    guard = game.agent("a", engine).chase(player, sight_range=sight_range, leash=700)
    game.play(200, touches(guard, player))
    assert sightings(game) == ["on_target_spotted"]
    player.change_x = 4
    game.play(100, lambda: guard.target is None)
    assert 700 < guard.position[0] - 32 < 750
    player.change_x = 0
    game.play(400)
    assert game.is_at(guard, "a") and guard.status == "watching"
    assert sightings(game) == ["on_target_spotted", "on_target_lost"]
    levels.stand(player, (450, 64))
    game.play(200, touches(guard, player))


def test_a_guard_that_loses_sight_of_a_player_in_the_air_looks_under_there():
    game = Game(YARD)
    player = game.sprite((800, 200))
    guard = game.agent("a").chase(player, sight_range=900)
    game.play(10)
    player.position = 5000, 90
    game.play(300, lambda: guard.status == "watching")
    assert abs(guard.position[0] - 800) < 6 and guard.motion in ("stand", "walk")
    assert sightings(game) == ["on_target_spotted", "on_target_lost"]


def test_a_side_view_has_no_terrain_to_see_over():
    game = Game(YARD)
    with pytest.raises(ValueError, match="see_over names unknown terrain 'water'"):
        game.agent("a").chase(game.sprite("p"), sight_range=100, see_over="water")


def test_a_patrol_waits_at_each_point():
    game = Game(YARD)
    agent = game.agent("b").patrol([game.marks["a"], game.marks["p"]], wait=1.5)
    for mark in "apa":
        game.events.clear()
        game.play(300, lambda: "on_target_reached" in game.events)
        assert game.is_at(agent, mark) and agent.status == "idle"
        assert 90 <= game.play(200, lambda: agent.status != "idle") <= 98


def test_a_wanderer_goes_home_keeps_near_it_and_pauses():
    game = Game(["." * 30, "####..########################"])
    agent = game.agent((50, 64)).wander(around=(1200, 90), distance=200, pause=1)
    game.play(400, lambda: agent.position[0] >= 1000)
    track = []
    for _ in range(900):
        game.play(1)
        track.append(agent.position[0])
    assert 995 <= min(track) < 1150 and 1250 < max(track) <= 1405
    rests = [len(list(run)) for _, run in itertools.groupby(track)][1:-1]
    assert all(rest < 5 or rest >= 60 for rest in rests) and max(rests) >= 60


def test_a_patrol_visits_its_points_in_turn():
    game = Game(YARD)
    agent, visits = game.agent("a"), []
    agent.push_handlers(
        on_target_reached=lambda _: visits.extend(m for m in "pcb" if game.is_at(agent, m))
    )
    agent.patrol([game.marks[mark] for mark in "pcb"])
    game.play(900)
    assert "".join(visits).startswith("pcbpcb")


def test_a_wanderer_takes_no_drop_that_it_cannot_come_back_from():
    game = Game("..a... ####.. ...... ...... ...... ...... ######")
    agent, places = game.agent("a").wander(), set()
    for _ in range(1500):
        game.play(1)
        places.add(round(agent.position[0] / 50))
        assert agent.sprite.bottom >= 384
    assert len(places) > 3


def test_one_who_flees_keeps_its_distance():
    game = Game(["." * 30, "#" * 30])
    player = game.player((100, 64))
    agent = game.agent((200, 64)).flee(player, safe_distance=400)
    game.play(200, lambda: agent.status == "safe")
    assert 400 <= agent.position[0] - player.center_x < 500
    player.change_x = 4
    for _ in range(200):
        game.play(1)
        assert agent.position[0] - player.center_x > 350


def test_one_who_flees_jumps_a_gap_rather_than_be_cornered():
    game = Game(".p.a.......... #####..#######")
    agent = game.agent("a").flee(game.sprite("p"), safe_distance=600)
    game.play(300, lambda: agent.status == "safe")
    assert agent.position[0] > 600


def test_stopping_in_the_air_still_lands_the_jump():
    game = Game("a....b ##..##")
    agent = game.agent("a")
    agent.target_position = game.marks["b"]
    game.play(100, lambda: agent.motion == "jump")
    agent.stop()
    game.play(100)
    assert agent.status == "idle" and agent.motion == "stand" and agent.sprite.right > 256


def test_a_speed_of_zero_freezes_it_and_new_numbers_take_effect():
    game = Game("....b ....# ....# ....# a...# #####")
    agent = game.agent("a")
    agent.speed = 0
    agent.target_position = game.marks["b"]
    game.play(300)
    assert game.is_at(agent, "a") and "on_stuck" not in game.events
    agent.speed = 3
    game.play(200, agent.is_navigation_finished)
    assert agent.status == "unreachable" and agent.direction == "right"
    agent.jump_speed = 25
    game.play(200, agent.is_target_reached)


def test_at_a_speed_of_zero_it_is_waiting_from_the_start_or_once_its_target_leaves():
    game = Game(YARD)
    player = game.sprite("c")
    agent = game.agent("a", speed=0).chase(player)
    game.play(30)
    assert agent.status == "waiting" and agent.speed == 0 and game.is_at(agent, "a")
    agent.speed = 7
    game.play(200)
    assert agent.status == "arrived" and agent.climb_speed == 7
    agent.speed = 0
    game.play(5)
    assert agent.status == "arrived"
    levels.stand(player, game.marks["a"])
    game.play(5)
    assert agent.status == "waiting"


def test_it_is_stuck_if_its_engine_never_moves_it():
    game = Game(YARD)
    agent = game.agent("a", True)
    game.engines.clear()
    agent.target_position = game.marks["c"]
    game.play(400)
    assert agent.status == "stuck" and game.events.count("on_stuck") == 1


def test_kills_end_agents_and_chases():
    game = Game(YARD)
    player, sprites = game.sprite("c"), arcade.SpriteList(lazy=True)
    agents = [game.agent(mark).chase(player) for mark in "abp"]
    sprites.extend([player, *(agent.sprite for agent in agents)])
    game.play(5)
    agents[0].sprite.kill()
    game.play(200, lambda: all(agent.is_target_reached() for agent in agents[1:]))
    assert game.nav.agents == agents[1:] and agents[0].status == "idle" and agents[0].path is None
    game.events.clear()
    player.kill()
    game.play(2)
    assert game.events == ["on_navigation_finished"] * 2 and agents[1].status == "idle"


def test_the_path_is_where_it_then_goes():
    game = Game(YARD)
    agent = game.agent("a")
    agent.target_position = game.marks["p"]
    game.play(1)
    path = agent.path
    assert max(y for _, y in path) > 256 + 20
    while not agent.is_navigation_finished():
        game.play(1)
        assert min(math.dist(agent.position, point) for point in path) < 40
    assert math.dist(agent.position, path[-1]) < 5


def test_a_target_that_is_set_afresh_in_every_frame_is_followed_on_a_large_level():
    game = Game([("." * 19 + "=") * 15, "." * 300] * 12 + ["." * 300, "#" * 300])
    agent = game.agent((32, 64))
    for frame in range(60):
        agent.target_position = 19_000 + 3 * frame, 90
        game.play(1)
    assert agent.position[0] > 250 and agent.target_position == (19_177, 90)


def test_reachability_is_known_before_any_update():
    game = Game(YARD)
    agent = game.agent((100, 150))
    for point, reachable in (game.marks["p"], True), ((500, 2000), False):
        agent.target_position = point
        assert agent.is_target_reachable() == reachable


def test_agents_near():
    game = Game(YARD)
    a, b = game.agent("a"), game.agent("b")
    assert game.nav.agent_at(b.position) is b and game.nav.agent_at((200, 80)) is None
    assert game.nav.agents_near((220, 80), 120) == [b, a]


def test_runs_repeat_exactly_and_share_out_their_work():
    def run():
        game = Game(levels.hills(3, 120, 30))
        player = game.sprite((3000, 400))
        agents = [
            game.nav.add_agent(game.sprite((25 * at, 1500)), speed=5, jump_speed=20)
            for at in range(300)
        ]
        for number, agent in enumerate(agents):
            (agent.wander, lambda agent=agent: agent.chase(player))[number % 2]()
        for frame in range(120):
            game.nav.update()
            assert game.nav._planner.world.work < 60_000
            if frame % 20 == 0:
                game.scene.walls[frame].kill()
        return [agent.position for agent in agents]

    assert run() == run()
