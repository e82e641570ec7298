"""Records docs/images/demo.gif from the scripted player: `python -m assets.scripts.record`."""

import os
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

OUTPUT = Path(__file__).parent.parent.parent / "docs" / "images" / "demo.gif"
WINDOW, PICTURE = (1120, 630), (720, 405)
TICKS_PER_FRAME, COLORS = 5, 96

# A level, the second at which its clip starts, the clip's length, and whether gizmos show.
CLIPS = [("temple", 6, 4, False), ("temple", 10, 2.5, True), ("horde", 9, 4, False)]


def record(name: str, start: float, seconds: float, gizmos: bool) -> Iterator[Image.Image]:
    import arcade

    from game.files import BUILT_IN
    from game.play_view import PlayView
    from pathing import load_level

    view = PlayView(load_level(BUILT_IN[name]), gizmos=gizmos, autoplay=True, muted=True)
    for _ in range(round(start * 60)):
        view.on_update(1 / 60)
    still = view.stage.camera.position
    for _ in range(round(seconds * 60 / TICKS_PER_FRAME)):
        for _ in range(TICKS_PER_FRAME):
            view.on_update(1 / 60)
        view.stage.camera.position = still  # A GIF stores only what changes.
        view.on_draw()
        yield arcade.get_image().convert("RGB").resize(PICTURE, Image.Resampling.LANCZOS)
    view.world.close()


def main() -> None:
    os.environ["ARCADE_HEADLESS"] = "True"
    import arcade

    arcade.Window(*WINDOW, antialiasing=False)
    frames = [frame for clip in CLIPS for frame in record(*clip)]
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
