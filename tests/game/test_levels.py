"""The levels that ship, and maps that were made for other games."""

import json
import math
import random

import numpy as np
import pytest

from game.autopilot import Autopilot
from game.files import BUILT_IN, PROJECT
from game.pieces import RANGES
from game.world import Outcome

from .maps import TICK, agents_of, run, wall_gaps, write_map


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_scripted_player_wins_every_level(open_world, name):
    world = open_world(BUILT_IN[name])
    autopilot, gems = Autopilot(world), len(world.gem_places)
    run(world, 180, until=lambda: autopilot.update() or world.outcome)
    assert world.outcome is Outcome.WON
    assert world.gems_found == gems > 0


@pytest.mark.parametrize("name", ["intro", "temple"])
def test_a_standing_player_loses(open_world, name):
    world = open_world(BUILT_IN[name])
    run(world, 60, until=lambda: world.outcome)
    assert world.outcome is Outcome.LOST


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_goal_can_be_reached_once_obstacles_are_moved(open_world, name):
    world = open_world(BUILT_IN[name], agents=0)
    for sprite in list(world.obstacles.solid):
        sprite.kill()
    world.update(TICK)
    places = [*world.gem_places, *(piece.position for piece in world.items)]
    assert "exit" in {piece.kind for piece in world.items}
    for place in places:
        assert world.nav.grid.is_reachable(world.player.position, place, radius=world.player.radius)


def test_the_levels_lead_on_to_a_horde(open_world):
    worlds = [open_world(path) for path in BUILT_IN.values()]
    assert [world.settings["next"] for world in worlds] == ["temple.tmx", "horde.tmx", ""]
    assert len(worlds[-1].nav.agents) >= 2000
    kinds = {piece.kind for piece in worlds[1].pieces}
    assert kinds >= {"swarm", "brute", "guard", "swimmer", "wisp", "door", "crate", "block"}


def test_every_number_in_the_tiled_project_has_a_range_that_holds_its_default():
    classes = json.loads(PROJECT.read_text(encoding="utf-8"))["propertyTypes"]
    numbers = [
        member
        for kind in classes
        for member in kind["members"]
        if member["type"] in ("int", "float") and kind["name"] != "link"
    ]
    assert {member["name"] for member in numbers} == set(RANGES)
    for member in numbers:
        assert RANGES[member["name"]][0] <= member["value"] <= RANGES[member["name"]][1]


@pytest.mark.parametrize("count", [0, 1, 7, 50])
def test_the_swarm_is_as_large_as_asked(open_world, count):
    world = open_world(BUILT_IN["temple"], agents=count)
    assert len(agents_of(world, "swarm")) == count
    assert len(agents_of(world, "brute")) == 1


def rooms(seed):
    """Nine rooms joined by one-tile doors, beside a strip that is sealed off."""
    dice = random.Random(seed)
    cells = np.full((31, 35), ".")
    cells[::10], cells[:, ::10], cells[:, -1] = "#", "#", "#"
    for line in (10, 20):
        for start in (0, 10, 20):
            cells[line, start + dice.randint(1, 9)] = cells[start + dice.randint(1, 9), line] = "."
    return " ".join(map("".join, cells))


def check_all_reach_a_standing_player(world, seconds):
    agents, reached = agents_of(world, "swarm"), set()
    assert len(agents) == 50
    for agent in agents:
        agent.push_handlers(on_target_reached=reached.add)
    radius, grid = agents[0].radius, world.nav.grid

    def watch():
        gaps = wall_gaps(grid, [agent.sprite.position for agent in agents])
        assert gaps.min() >= radius - 1e-3
        return world.outcome and all(agent.is_target_reached() for agent in agents)

    assert run(world, seconds, until=watch)
    assert reached == set(agents)
    # Fifty cannot all touch the player, so each must be in one huddle that does, with no
    # gap in it as wide as a beetle.
    huddle, rest = [world.player.position], [agent.sprite.position for agent in agents]
    for member in huddle:
        huddle += [place for place in rest if math.dist(place, member) < 4 * radius]
        rest = [place for place in rest if place not in huddle]
    assert not rest


@pytest.mark.parametrize("tile", [16, 64])
def test_on_a_map_with_no_objects_every_chaser_arrives_clear_of_walls(open_world, map_path, tile):
    world = open_world(write_map(map_path, rooms(tile), tile=tile), agents=50)
    assert {piece.kind for piece in world.pieces} == {"player", "swarm", "gem", "exit"}
    assert max(piece.position[0] for piece in world.pieces) < 30 * tile
    check_all_reach_a_standing_player(world, 40)


def test_on_a_real_games_map_every_chaser_arrives_clear_of_walls(open_world, data):
    world = open_world(data / "tiled/real/manaworld/maps/001-1.tmx", agents=50)
    check_all_reach_a_standing_player(world, 40)


@pytest.mark.parametrize(
    "name",
    [
        "manaworld/maps/001-1.tmx",
        "tuxemon/maps/candy_town.tmx",
        "tuxemon/maps/dragonscave.tmx",
        "phaser_tutorial/tilemaps/tuxemon-town.json",
        "kidscancode_kenney/maps/level1.tmx",
    ],
)
def test_other_games_maps_can_be_won(open_world, data, name):
    world = open_world(data / "tiled/real" / name, agents=0)
    autopilot = Autopilot(world)
    run(world, 120, until=lambda: autopilot.update() or world.outcome)
    assert world.outcome is Outcome.WON
