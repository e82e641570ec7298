"""The drop-in examples in the docs, played without a screen."""

import runpy
from pathlib import Path

import arcade
import pytest

FOLDER = Path(__file__).parents[2] / "docs" / "examples"
WALL_LAYERS = {"tilemap": "Platforms", "wall_sprites": "Walls", "pymunk_engine": "Walls"}


@pytest.mark.parametrize("name", WALL_LAYERS)
def test_five_lines_are_added(name):
    lines = (FOLDER / f"{name}.py").read_text().splitlines()
    added = [line for line in lines if line.endswith("  # pathing")]
    assert len(added) == 5
    assert added == [
        line for line in lines if "import pathing" in line or "pathing." in line or ".nav" in line
    ]


@pytest.mark.parametrize("name", WALL_LAYERS)
def test_chasers_catch_the_player_and_follow_when_it_runs(window, name):
    game = runpy.run_path(str(FOLDER / f"{name}.py"))["Game"]()
    enemies, walls = game.scene["Enemies"], game.scene[WALL_LAYERS[name]]

    def play(seconds):
        for _ in range(round(seconds * 60)):
            game.on_update(1 / 60)
            assert not any(arcade.get_sprites_at_point(enemy.position, walls) for enemy in enemies)

    def distances():
        return [arcade.get_distance_between_sprites(enemy, game.player) for enemy in enemies]

    assert min(distances()) > 350
    play(15)
    assert max(distances()) < 70
    start = game.player.center_x
    game.on_key_press(arcade.key.LEFT, 0)
    play(0.25)
    game.on_key_release(arcade.key.LEFT, 0)
    play(3)
    assert game.player.center_x < start - 25
    assert max(distances()) < 70
    game.on_draw()
    assert len(arcade.get_image().getcolors(10**6)) > 50
