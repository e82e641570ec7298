"""The playable example, played without a screen."""

import runpy
from pathlib import Path

import arcade

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "platformer.py"


def test_coins_are_collected_and_the_hunters_catch_a_player_on_the_top_ledge():
    game = runpy.run_path(str(EXAMPLE))["Game"]()
    coins = len(game.scene["Coins"])
    game.on_key_press(arcade.key.RIGHT, 0)
    for _ in range(40):
        game.on_fixed_update(1 / 60)
    game.on_key_release(arcade.key.RIGHT, 0)
    assert len(game.scene["Coins"]) == coins - 3 and not game.caught

    game.hunters[0].sprite.position, game.player.position = (60, 110), (1100, 1000)
    motions = set()
    for _ in range(2500):
        game.on_fixed_update(1 / 60)
        motions |= {hunter.motion for hunter in game.hunters}
        if game.caught:
            break
    assert game.caught and {"jump", "ride", "climb"} <= motions and game.worm.bottom > 440

    game.on_key_press(arcade.key.G, 0)
    game.on_mouse_press(*game.camera.project(game.hunters[0].position), 1, 0)
    game.on_draw()
    assert game.nav.gizmos.picked is game.hunters[0]
