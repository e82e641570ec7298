"""The tactics example, played with the mouse and without a screen."""

import runpy
import shutil
from pathlib import Path

import arcade
import pytest

import pathing

from ..tiled.maps import save

FOLDER = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture
def game(window, tmp_path):
    for name in "tactics.tmx", "tactics.png":
        shutil.copy(FOLDER / name, tmp_path)
    return runpy.run_path(str(FOLDER / "tactics.py"))["Game"](tmp_path / "tactics.tmx")


def click(game, tile):
    game.on_mouse_press(*game.board.center_of(tile), arcade.MOUSE_BUTTON_LEFT, 0)


def move(game, hero, goal):
    """Play until it is the player's go again, and give the tiles that the hero's sprite was on."""
    track = [hero.tile]
    if game.selected is not hero:
        click(game, hero.tile)
    click(game, goal)
    for _ in range(2000):
        game.on_update(1 / 30)
        track.append(game.board.tile_at(hero.position))
        is_over = not (game.side(True) and game.side(False))
        if not game.walker and (is_over or (game.is_heroes_turn and game.waiting)):
            break
    assert len({unit.tile for unit in game.units}) == len(game.units)
    for unit in game.units:
        assert unit.position == pytest.approx(game.board.center_of(unit.tile), abs=0.5)
    return list(dict.fromkeys(track))


def test_a_click_shows_a_heros_range_and_the_next_walks_its_path(game):
    _, scout, _ = game.side(is_hero=True)
    game.on_draw()
    before = arcade.get_pixel(*map(int, game.board.center_of((7, 3))))
    click(game, scout.tile)
    assert game.choices[7, 3] == 4 and (8, 4) not in game.choices
    game.on_mouse_motion(*game.board.center_of((6, 6)), 0, 0)
    game.on_draw()
    assert arcade.get_pixel(*map(int, game.board.center_of((7, 3))))[0] > before[0] + 50
    assert move(game, scout, (7, 3)) == [(5, 6), (6, 5), (7, 5), (7, 4), (7, 3)]
    click(game, scout.tile)
    assert game.selected is None


def test_a_hero_jumps_through_the_portal_and_only_the_robot_swims(game):
    _, scout, robot = game.side(is_hero=True)
    scout.tile, robot.tile = (4, 10), (7, 2)
    for hero in scout, robot:
        hero.position = game.board.center_of(hero.tile)
    assert (8, 9) not in game.range_of(scout)
    assert move(game, scout, (14, 2)) == [(4, 10), (3, 10), (15, 2), (14, 2)]
    assert move(game, robot, (9, 3)) == [(7, 2), (8, 2), (9, 3)]


def test_zombies_take_their_turns_and_a_battle_comes_to_an_end(game):
    starts = {zombie: zombie.tile for zombie in game.side(is_hero=False)}
    for _ in range(60):
        if not (game.side(True) and game.side(False)):
            break
        hero = game.waiting[0]
        paths = filter(None, (game.path_of(hero, foe.tile) for foe in game.side(False)))
        path = min(paths, key=len, default=[hero.tile])
        move(game, hero, [tile for tile in path if tile in game.range_of(hero)][-1])
    assert "win" in game.message()
    assert sum(zombie.tile != start for zombie, start in starts.items()) >= 3


def test_a_save_changes_the_range_on_show(game):
    click(game, (5, 6))
    assert (9, 6) in game.choices
    path = game.level.path
    save(path, path.read_text().replace("1,6,1,2,1,2,3", "1,5,1,2,1,2,3"))  # The bridge is gone.
    assert game.nav.reload() and game.choices and (9, 6) not in game.choices


def test_tiled_reads_the_map_as_we_do(run_tiled, tmp_path):
    run_tiled("tiled", "--export-map", "json", FOLDER / "tactics.tmx", tmp_path / "map.json")
    ours, theirs = (
        pathing.Board.from_level(pathing.load_level(path)).reach((5, 6), 99)
        for path in (FOLDER / "tactics.tmx", tmp_path / "map.json")
    )
    assert ours == theirs and len(ours) > 150
