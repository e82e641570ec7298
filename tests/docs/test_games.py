"""The three example games, played through their mouse and key handlers."""

import math
import runpy
from pathlib import Path

import arcade
import pytest

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
LEFT, RIGHT = arcade.MOUSE_BUTTON_LEFT, arcade.MOUSE_BUTTON_RIGHT

pytestmark = pytest.mark.usefixtures("window")


def start(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["Game"]()


def play(game, seconds, until=lambda: False):
    for _ in range(round(seconds * 60)):
        game.on_update(1 / 60)
        if until():
            break
    game.on_draw()
    return until()


def test_the_rpg_is_won_with_the_robot_along():
    game = start("rpg")
    x, y = game.hero.position
    game.on_key_press(arcade.key.RIGHT, 0)
    play(game, 1)
    game.on_key_release(arcade.key.RIGHT, 0)
    assert game.hero.position == pytest.approx((x + 190, y), abs=15)

    game.on_mouse_press(*game.town.places(">")[0], LEFT, 0)
    assert play(game, 9, lambda: any(zombie.target for zombie in game.town.zombies))
    assert play(game, 9, lambda: game.area is game.cave)
    assert game.robot in game.cave.nav.agents and game.robot not in game.town.nav.agents

    game.on_mouse_press(*game.gem.position, LEFT, 0)
    assert play(
        game, 9, lambda: game.cave.nav.agents_near(game.hero.position, 60)[1:] and game.health < 100
    )
    game.on_key_press(arcade.key.SPACE, 0)
    assert any(zombie.speed == 0 for zombie in game.cave.zombies)
    assert play(game, 9, lambda: not game.gem.sprite_lists)
    assert play(game, 3, lambda: math.dist(game.robot.position, game.hero.position) <= 110)


def test_the_strategy_game_is_won_while_workers_empty_a_mine():
    game = start("strategy")
    game.on_mouse_press(40, 340, LEFT, 0)
    game.on_mouse_drag(400, 600, 0, 0, LEFT, 0)
    game.on_mouse_release(400, 600, LEFT, 0)
    assert game.selected == game.army
    for _ in range(8):
        if game.enemies:
            game.on_mouse_press(*game.enemies[0].position, RIGHT, 0)
            play(game, 8)
    assert not game.enemies and game.army
    assert play(game, 30, lambda: game.gold > 16) and len(game.scene["Mines"]) < 3
    army = len(game.army)
    game.on_key_press(arcade.key.B, 0)
    assert len(game.army) == army + 1


def test_the_tower_defence_refuses_the_tower_that_shuts_the_way():
    game = start("tower_defence")
    game.gold = 200
    for row in range(13):
        game.on_mouse_press(500, 24 + 48 * row, LEFT, 0)
    assert len(game.towers) == 12 and game.hover and not game.preview
    game.on_mouse_motion(900, 24, 0, 0)
    assert max(y for _, y in game.preview) > 12 * 48

    assert play(game, 12, lambda: game.spawned == 6)
    game.on_key_press(arcade.key.F, 0)
    places = {creep: creep.position for creep in game.creeps}
    play(game, 2)
    assert all(creep.position == place for creep, place in places.items())

    bee = next(creep for creep in game.nav.agents if creep.flying)
    bee.sprite.health, gold = math.inf, game.gold
    assert play(game, 16, lambda: game.lives == 19) and not bee.sprite.sprite_lists
    assert game.gold > gold + 4
