"""Opens the window and runs the game in it."""

from argparse import Namespace

import arcade

from pathing import Level

from .loading import TITLE, LoadingView
from .play_view import PlayView

SIZE, SMALLEST = (1280, 720), (860, 480)
TICK = 1 / 60


def open_window(visible: bool = True) -> arcade.Window:
    # The art is already smooth, so multisampling would only cost time.
    window = arcade.Window(
        *SIZE, TITLE, resizable=True, antialiasing=False, vsync=True, visible=visible
    )
    if not window.headless:
        window.set_minimum_size(*SMALLEST)
    return window


def play(window: arcade.Window, level: Level, options: Namespace) -> None:
    window.show_view(loading := LoadingView())
    loading.warm_up()
    view = PlayView(
        level,
        agents=options.agents,
        gizmos=options.gizmos,
        autoplay=options.autoplay,
        muted=options.headless,
    )
    window.show_view(view)
    try:
        if options.frames is None:
            arcade.run()
        else:
            _run_frames(window, view, options)
    finally:
        view.world.close()


def _run_frames(window: arcade.Window, view: PlayView, options: Namespace) -> None:
    """Play a set number of equal ticks, so that the same command gives the same picture."""
    for frame in range(options.frames):
        if frame:
            window.flip()
        window.dispatch_events()
        if window.closed or window.has_exit:
            return
        view.on_update(TICK)
        view.on_draw()
    if options.screenshot:
        arcade.get_image().convert("RGB").save(options.screenshot)
