"""Records docs/images/demo.gif from the scripted player: `python -m assets.scripts.record`.

With no display, set ARCADE_HEADLESS=True.
"""

from collections.abc import Iterator
from pathlib import Path

import arcade
import numpy as np
from PIL import Image

from game.files import BUILT_IN
from game.ui.play_view import PlayView
from pathing import load_level

OUTPUT = Path(__file__).parent.parent.parent / "docs" / "images" / "demo.gif"
WINDOW, PICTURE = (1280, 720), (720, 405)
TICKS_PER_FRAME, COLORS = 5, 96

# A level, the second at which its clip starts, the clip's length, and whether gizmos show.
CLIPS = [("horde", 11, 3, False), ("temple", 12.5, 3.5, False), ("intro", 5, 3, True)]


def play(name: str, start: float, seconds: float, gizmos: bool) -> Iterator[PlayView]:
    """The game at each frame of a clip. Every call plays out the same way."""
    view = PlayView(load_level(BUILT_IN[name]), gizmos=gizmos, autoplay=True, muted=True)
    for tick in range(round((start + seconds) * 60)):
        view.on_update(1 / 60)
        if tick >= start * 60 and tick % TICKS_PER_FRAME == 0:
            yield view
    view.world.close()


def record(clip: tuple[str, float, float, bool]) -> Iterator[Image.Image]:
    """A GIF stores only what changes, so the camera stands still, over the middle of the action."""
    places = np.array([view.stage.camera.position for view in play(*clip)])
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    for view in play(*clip):
        view.stage.camera.position = middle.tolist()
        view.on_draw()
        yield arcade.get_image().convert("RGB").resize(PICTURE, Image.Resampling.LANCZOS)


def main() -> None:
    arcade.Window(*WINDOW, visible=False, antialiasing=False)
    frames = [frame for clip in CLIPS for frame in record(clip)]
    samples = frames[::12]
    strip = Image.new("RGB", (PICTURE[0], PICTURE[1] * len(samples)))
    for index, frame in enumerate(samples):
        strip.paste(frame, (0, PICTURE[1] * index))
    palette = strip.quantize(COLORS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    duration = TICKS_PER_FRAME * 1000 // 60
    first.save(OUTPUT, save_all=True, append_images=rest, duration=duration, loop=0, optimize=True)


if __name__ == "__main__":
    main()
