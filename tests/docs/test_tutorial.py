"""The tutorial, followed in an empty folder. `tutorial.tmx` is the map as Tiled saved it."""

import time
from pathlib import Path

import arcade

from .pages import read, tutorial


def test_zombies_catch_the_player_and_a_saved_wall_shows(window, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tiles, program = tutorial()
    exec(tiles, {})
    text = read(Path(__file__).with_name("tutorial.tmx"))
    Path("level.tmx").write_text(text, encoding="utf-8")
    exec(program, names := {"__name__": "game"})
    game = names["Game"]()
    walls = len(game.level.scene["Walls"])

    before, after = text.split('name="Walls"')
    Path("level.tmx").write_text(
        f'{before}name="Walls"{after.replace("0,0,0,0,0,0", "0,0,0,0,2,2", 1)}'
    )
    deadline = time.monotonic() + 20
    while not game.level.revision and time.monotonic() < deadline:
        game.on_update(0)
    assert len(game.engine.walls[0]) == walls + 2 and not game.nav.grid.is_walkable((220, 600))

    for _ in range(20 * 60):
        game.on_update(1 / 60)
    game.on_draw()
    game.on_key_press(arcade.key.G, 0)
    assert capsys.readouterr().out == "Caught!\n" * 3 and not game.nav.gizmos.enabled
