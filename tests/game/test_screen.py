"""The game as a player meets it: keys, the mouse, pictures and the command line."""

import os
import subprocess
import sys

import arcade
import numpy as np
import pytest
from arcade import key
from PIL import Image

from game.__main__ import main
from game.files import BUILT_IN, LEVELS
from game.ui.controls import GIZMO_KEYS
from game.ui.loading import LoadingView
from game.ui.play_view import PlayView
from game.world import Outcome
from pathing import load_level

from .maps import TICK, write_map

ROOM = "########## #........# #.P.*.X..# #........# ##########"


@pytest.fixture
def show(window):
    views = []

    def show(path, **options):
        views.append(PlayView(load_level(path), **options))
        return views[-1]

    yield show
    for view in views:
        view.world.close()


def advance(view, frames=1):
    """The picture after so many frames."""
    for _ in range(frames):
        view.on_update(TICK)
    view.on_draw()
    return np.array(arcade.get_image().convert("RGB"), int)


def share_of(picture, color):
    return (abs(picture - color).max(axis=2) < 14).mean()


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_level_shows_its_floor_and_the_player(show, name):
    view = show(BUILT_IN[name])
    picture = advance(view, 5)
    x, y = map(round, view.stage.camera.project(view.world.player.position))
    assert share_of(picture, (217, 193, 150)) > 0.1
    assert share_of(picture[-y - 8 : -y + 8, x - 8 : x + 8], (255, 255, 255)) > 0.1


@pytest.mark.parametrize(("symbol", "step"), [(key.W, (0, 1)), (key.LEFT, (-1, 0))])
def test_keys_move_the_player_except_while_paused(show, map_path, symbol, step):
    view = show(write_map(map_path, ROOM))
    start = view.world.player.position
    view.on_key_press(symbol, 0)
    view.on_key_press(key.P, 0)
    paused = advance(view, 10)
    assert view.world.player.position == start
    view.on_key_press(key.P, 0)
    assert abs(advance(view, 10) - paused).mean() > 3
    assert (view.world.player.position - start).normalized() == pytest.approx(step)


def test_winning_leads_to_the_next_level_and_restart_begins_it_again(show, map_path):
    write_map(map_path.with_name("second.tmx"), ROOM, level={"title": "Second"})
    view = show(write_map(map_path, ROOM, level={"next": "second.tmx"}), gizmos=True)
    view.on_key_press(key.D, 0)
    advance(view, 120)
    assert view.world.outcome is Outcome.WON
    view.on_key_press(key.ENTER, 0)
    advance(view, 30)
    assert (view.hud.title, view.world.gems_found) == ("Second", 1)
    view.on_key_press(key.R, 0)
    assert (view.hud.title, view.world.gems_found) == ("Second", 0)
    assert view.world.nav.gizmos.enabled


def test_clicks_land_on_the_tile_under_the_pointer(show, map_path):
    view = show(write_map(map_path, ROOM))
    view.on_mouse_scroll(0, 0, 0, 3)
    advance(view)
    x, y = view.stage.camera.project((360, 72))
    view.on_mouse_press(x, y, arcade.MOUSE_BUTTON_LEFT, 0)
    advance(view)
    assert not view.world.nav.grid.is_walkable((360, 72))
    view.on_mouse_press(x, y, arcade.MOUSE_BUTTON_RIGHT, 0)
    advance(view)
    assert view.world.nav.grid.is_walkable((360, 72))


def test_a_shift_click_near_a_creature_inspects_it_and_builds_nothing(show, map_path):
    view = show(write_map(map_path, ROOM.replace("X", "s")))
    advance(view)
    (beetle,) = view.world.nav.agents
    x, y = view.stage.camera.project((beetle.position[0], beetle.position[1] + 30))
    view.on_mouse_press(x, y, arcade.MOUSE_BUTTON_LEFT, key.MOD_SHIFT)
    advance(view)
    assert view.world.nav.gizmos.picked is beetle
    assert not view.world.obstacles.blocks


def test_each_gizmo_has_a_key(show):
    view = show(BUILT_IN["intro"], gizmos=True)
    for symbol, switch in GIZMO_KEYS.items():
        before = getattr(view.world.nav.gizmos, switch)
        view.on_key_press(symbol, 0)
        advance(view)
        assert getattr(view.world.nav.gizmos, switch) is not before


@pytest.mark.parametrize("symbol", [key.F5, key.N])
def test_a_map_that_will_not_load_shows_on_screen(show, map_path, symbol):
    view = show(write_map(map_path, ROOM, level={"next": "missing.tmx"}))
    red = (255, 112, 122)
    before = share_of(advance(view), red)
    map_path.write_text("<map")
    view.on_key_press(symbol, 0)
    assert share_of(advance(view), red) > before + 0.0005


def test_the_loading_bar_fills(window):
    view = LoadingView()
    gold = (255, 214, 92)
    empty = share_of(advance(view), gold)
    view.warm_up()
    assert view.share == 1
    assert share_of(advance(view), gold) > empty + 0.005


def command(*arguments):
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in ("ARCADE_HEADLESS", "DISPLAY", "WAYLAND_DISPLAY")
    }
    return subprocess.run(
        [sys.executable, "-m", "game", *map(str, arguments)],
        cwd=LEVELS.parent,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.usefixtures("window")
def test_the_command_takes_a_screenshot(tmp_path):
    shot = tmp_path / "shot.png"
    result = command("--headless", "--gizmos", "--agents", 20, "--frames", 5, "--screenshot", shot)
    assert result.returncode == 0, result.stderr
    assert share_of(np.array(Image.open(shot), int), (63, 54, 99)) > 0.02


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be taken away")
def test_no_display_is_one_clear_error():
    result = command()
    assert result.returncode == 1
    assert "--headless" in result.stderr
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("text", [None, "", "<map", '{"layers": 3}'])
def test_a_missing_or_malformed_map_is_one_clear_error(map_path, capsys, text):
    if text is not None:
        map_path.write_text(text)
    assert main([str(map_path)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert map_path.name in line


@pytest.mark.parametrize(
    "arguments",
    [
        ["--agents", "-1"],
        ["--agents", "many"],
        ["--agents", "999999"],
        ["--frames", "0"],
        ["--screenshot", "shot.txt"],
        ["--screenshot", "no/such/folder/shot.png"],
    ],
)
def test_a_bad_flag_is_named(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == 2
    assert f"argument {arguments[0]}" in capsys.readouterr().err
