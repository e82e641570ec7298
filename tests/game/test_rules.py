"""Each rule of the game, on a map just large enough to show it."""

import math

import pytest

from game.world import Outcome

from .maps import TICK, agents_of, run, wall_gaps

LEFT, RIGHT, STILL = (-1, 0), (1, 0), (0, 0)
TILE = 48


def center(column, row):
    return (column + 0.5) * TILE, (row + 0.5) * TILE


def is_hurt(world):
    return lambda: world.player.health < world.player.full_health


def test_the_exit_opens_only_after_the_last_gem(play):
    world = play("####### #*.P.X# #######")
    assert not run(world, 2, RIGHT, until=lambda: world.outcome)
    assert run(world, 2, LEFT, until=lambda: world.gems_found)
    assert run(world, 2, RIGHT, until=lambda: world.outcome is Outcome.WON)


def test_a_dash_never_takes_the_player_through_a_wall_or_off_the_map(play):
    world = play(".P.#..", player={"speed": 15.0})
    for heading in (RIGHT, LEFT, (0, 1), (1, -1)):
        run(world, 1.2, heading)
        world.dash()
        run(world, 0.5)
        assert world.player.position.x < 3 * TILE
        assert wall_gaps(world.nav.grid, [world.player.position])[0] > world.player.radius - 1


def test_mud_slows_the_player_by_its_cost(play):
    world = play("######## #P%%%%%# ########")
    run(world, 1, RIGHT)
    assert world.player.velocity.x == pytest.approx(world.player.speed / 2.5, rel=0.01)


def test_bites_are_spaced_out_and_a_heart_mends_one(play):
    world = play("######## #h..P.s# ########", swarm={"count": 4, "speed": 1.0})
    assert run(world, 3, until=is_hurt(world))
    run(world, 0.2)
    assert world.player.health == world.player.full_health - 1
    assert run(world, 1, LEFT, until=lambda: not world.items)
    assert world.player.health == world.player.full_health


def test_a_dash_squashes_beetles_and_then_needs_a_rest(play):
    world = play("######## #P.s...# ########", swarm={"delay": 99.0})
    run(world, TICK, RIGHT)
    world.dash()
    run(world, 0.5)
    assert not world.nav.agents
    assert world.player.health == world.player.full_health
    assert not world.player.dash()


def test_a_shut_door_keeps_the_swarm_out_until_it_is_opened(play):
    world = play("########## #.PD....s# ##########")
    world.use_door()
    assert not run(world, 5, until=is_hurt(world))
    world.use_door()
    assert run(world, 3, until=is_hurt(world))


def test_a_door_stops_the_player_but_will_not_shut_on_them(play):
    world = play("### #.# #D# #P# ###", door={"open": False})
    run(world, 1, (0, 1))
    assert world.player.position.y < 2.5 * TILE
    world.use_door()
    assert run(world, 1, until=lambda: world.player.position.y > 2.5 * TILE)
    world.use_door()
    assert not world.obstacles.solid


def test_a_pushed_crate_settles_on_one_tile_and_closes_it(play):
    world = play("########## #........# #Pc......# #........# ##########")
    run(world, 1.5, RIGHT)
    run(world, 2, LEFT)
    (crate,) = world.obstacles.crates
    column, row = world.nav.grid.cell_at(crate.position)
    assert column >= 4
    assert crate.position == pytest.approx(center(column, 2), abs=0.5)
    assert world.nav.grid.blocked[1:-1, 1:-1].sum() == 1 == world.nav.grid.blocked[row, column]


@pytest.mark.parametrize("offset", [-10, 0, 10])
def test_a_crate_can_be_pushed_through_a_gap_of_its_own_size(play, offset):
    world = play("######### #...#...# #Pc..*..# #...#...# #########")
    world.player.move_to((72, 120 + offset))
    assert run(world, 4, RIGHT, until=lambda: world.gems_found)


def test_the_mouse_builds_and_removes_walls_from_a_supply(play):
    world = play("########## #P*.....s# ##########", player={"blocks": 1})
    for refused in (center(0, 1), center(1, 1), center(2, 1), (-500, 9000)):
        world.build(refused)
    assert world.player.blocks == 1
    world.build((4.9 * TILE, 1.1 * TILE))
    world.build(center(5, 1))
    assert [block.position for block in world.obstacles.blocks] == [center(4, 1)]
    assert not run(world, 4, until=is_hurt(world))
    world.demolish(center(4, 1))
    assert world.player.blocks == 1
    assert run(world, 3, until=is_hurt(world))


@pytest.mark.parametrize(("gap", "gets_through"), [("#", False), (".", True)])
def test_the_brute_needs_a_wide_doorway(play, gap, gets_through):
    world = play(
        f"############ #.....#....# #P.......B.# #.....{gap}....# #.....#....# ############"
    )
    assert run(world, 6, until=is_hurt(world)) == gets_through


@pytest.mark.parametrize(("mark", "gets_across"), [("s", False), ("C", True)])
def test_only_the_swimmer_crosses_water(play, mark, gets_across):
    world = play(f"########## #P.~~~.{mark}.# ##########")
    assert run(world, 6, until=is_hurt(world)) == gets_across


@pytest.mark.parametrize(("ground", "speed"), [("~", 6), (".", 2)])
def test_the_swimmer_has_a_speed_for_each_element(play, ground, speed):
    world = play(f"~P{ground * 12}C", swimmer={"speed": 2.0, "water_speed": 6.0, "sight": 0.0})
    run(world, 1.5)
    assert agents_of(world, "swimmer")[0].velocity == pytest.approx((-speed * TILE, 0), abs=1)


def test_a_swimmer_makes_do_on_a_map_with_no_water(play):
    world = play("####### #P...C# #######")
    assert run(world, 4, until=is_hurt(world))


def test_a_guard_keeps_to_its_route_until_it_sees_the_player(play):
    route = '<object id="900" type="route" x="216" y="72"><polyline points="0,0 192,0"/></object>'
    world = play(
        "########## #...G....# #.######## #...P....# ##########", extra=route, guard={"route": 900}
    )
    (guard,) = agents_of(world, "guard")
    xs = []
    run(world, 5, until=lambda: xs.append(guard.sprite.center_x))
    assert (min(xs), max(xs)) == pytest.approx((216, 408), abs=TILE / 2)
    world.player.move_to(center(1, 3))
    assert run(world, 5, until=is_hurt(world))


def test_a_wisp_runs_away_and_gives_up_its_gem_when_cornered(play):
    world = play("############## #P..w........# ##############")
    (wisp,) = agents_of(world, "wisp")
    run(world, 3)
    assert math.dist(wisp.sprite.position, world.player.position) > 6 * TILE
    assert run(world, 5, RIGHT, until=lambda: world.gems_found)
    assert not world.gem_places


def test_a_resting_wisp_does_not_let_a_slower_player_walk_up_to_it(play):
    world = play("#P" + "." * 10 + "w" + "." * 40 + "#", player={"speed": 4.0})
    (wisp,) = agents_of(world, "wisp")

    def is_close():
        return math.dist(wisp.sprite.position, world.player.position) < 4 * TILE

    assert not run(world, 5, RIGHT, until=is_close)


def test_a_flare_drives_hunters_off_for_a_while(play):
    world = play("############## #fP....s.....# ##############", flare={"seconds": 2.0})
    (beetle,) = agents_of(world, "swarm")
    assert run(world, 1, LEFT, until=lambda: world.flare_seconds)
    run(world, 1.9, STILL)
    assert beetle.sprite.center_x > 10 * TILE
    assert run(world, 5, until=is_hurt(world))


def test_a_teleporter_carries_the_player_once_and_the_swarm_after(play):
    link = '<object id="900" type="link" x="168" y="72"><polyline points="0,0 192,0"/></object>'
    world = play("########## #sP..#...# ##########", extra=link, swarm={"delay": 2.0})
    assert run(world, 1, RIGHT, until=lambda: world.player.position.x > 6 * TILE)
    assert not run(world, 1, STILL, until=lambda: world.player.position.x < 6 * TILE)
    assert run(world, 4, until=is_hurt(world))
