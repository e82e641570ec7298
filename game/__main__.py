"""The command line: `python -m game` in a checkout, `pathing-demo` once installed."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pathing import Level, LevelError, load_level

from .files import BUILT_IN
from .pieces import MAX_CREATURES, read_level_settings, read_pieces

DEFAULT_FRAMES = 120  # For a run that nobody is there to end.
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(
                f"must be a whole number from {least} to {most}, not {text!r}"
            )
        return int(text)

    return parse


def picture_path(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise argparse.ArgumentTypeError(f"{text} must end in {' or '.join(PICTURE_SUFFIXES)}")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"the folder {path.parent} does not exist")
    return path


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pathing-demo", description="Collect the gems and reach the exit while being hunted."
    )
    add = parser.add_argument
    add(
        "level",
        nargs="?",
        default="intro",
        metavar="LEVEL",
        help=f"any Tiled map, or one of {', '.join(BUILT_IN)} (default: intro)",
    )
    add("--agents", type=whole_number(0, MAX_CREATURES), metavar="N", help="size of the swarm")
    add("--gizmos", action="store_true", help="start with the gizmos on")
    add("--autoplay", action="store_true", help="let a script play")
    add("--headless", action="store_true", help="draw without a window or sound")
    add(
        "--frames",
        type=whole_number(1, 10**9),
        metavar="N",
        help=f"stop after N frames (default with --headless or --screenshot: {DEFAULT_FRAMES})",
    )
    add("--screenshot", type=picture_path, metavar="FILE", help="save the last frame")
    add(
        "--obstacles",
        nargs="*",
        metavar="NAME",
        help="layers or classes that block, for a map that tags none; no names means open ground",
    )
    names: dict[str, Any] = {"nargs": "+", "default": [], "metavar": "NAME"}
    add("--extra-obstacles", **names, help="layers or classes that block, besides the map's tags")
    add("--ignore", **names, help="layers or classes that never block")
    return parser


def load_playable(options: argparse.Namespace) -> Level:
    """Load a level and meet its faults now, before a window opens."""
    level = load_level(
        BUILT_IN.get(options.level, options.level),
        obstacles=options.obstacles,
        extra_obstacles=options.extra_obstacles,
        ignore=options.ignore,
    )
    try:
        level.ground()
    except LevelError as error:
        advice = " Here, those are the flags --obstacles, --extra-obstacles and --ignore."
        raise LevelError(f"{error}{advice if 'to load_level' in str(error) else ''}") from None
    read_level_settings(level)
    read_pieces(level)
    return level


def run(options: argparse.Namespace) -> None:
    level = load_playable(options)
    if options.headless and sys.platform == "linux":  # Elsewhere, a hidden window stands in.
        os.environ["ARCADE_HEADLESS"] = "True"  # Arcade reads it when first imported.
    try:
        from .ui import app  # Only now, as it imports Arcade, which looks for OpenGL at once.

        window = app.open_window(visible=not options.headless)
    except Exception as error:  # pyglet has different errors for each platform and driver.
        advice = "" if options.headless else " With no display, try --headless."
        raise OSError(
            f"cannot start OpenGL 3.3 graphics: {str(error).rstrip('.')}.{advice}"
        ) from error
    app.play(window, level, options)


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    if options.frames is None and (options.headless or options.screenshot):
        options.frames = DEFAULT_FRAMES
    try:
        run(options)
    except (LevelError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
