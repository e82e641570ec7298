"""The `pathing` command."""

from __future__ import annotations

import argparse
import errno
import logging
import math
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from PIL import Image

from .check.inspection import Inspection
from .check.overlay import draw_inspection
from .check.report import report
from .check.side_view import report as side_view
from .check.side_view.inspection import SideInspection
from .checks import as_number, as_point
from .errors import LevelError
from .platformer.moves.abilities import FASTEST_JUMP, Numbers, as_gravity, as_speed, check_jump
from .scene.level.level import Level, load_level

Drawing = Callable[[], Image.Image]

_LAYER_OPTIONS = {
    "walls": "solid layers",
    "platforms": "layers of moving platforms",
    "ladders": "layers of ladders",
    "hazards": "layers that hurt",
}
_NEEDED = "speed", "jump_speed", "gravity"
_SIDE_VIEW_ONLY = (*_NEEDED, "climb_speed", "size", "start", *_LAYER_OPTIONS, "items")
_TOP_DOWN_ONLY = "obstacles", "extra_obstacles", "ignore", "cost", "cell_size"
_OPTIONS_HINT = "To try an argument here, give it as an option: --ignore NAME NAME, for example."
_WALLS_HINT = "Here, give them as an option: --walls Rocks, for example."

# The report tells of missing images, so they need not be logged too.
logging.getLogger("pathing").addHandler(logging.NullHandler())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and give its exit status: 1 for a broken level."""
    parser = _parser()
    options = parser.parse_args(arguments)
    _check_options(parser, options)
    try:
        level = load_level(
            options.level,
            scaling=options.scaling,
            obstacles=options.obstacles,
            extra_obstacles=options.extra_obstacles,
            ignore=options.ignore,
            costs=dict(options.cost),
        )
        text, draw = (_check_side_view if options.side_view else _check_top_down)(level, options)
        _print(text)
        if options.image:
            _save_image(level, draw, options.image)
    except ValueError as error:  # A `LevelError`, or a number that no grid can have.
        print(_printable(f"error: {error}"), file=sys.stderr)
        if "to load_level" in str(error):
            print(_OPTIONS_HINT, file=sys.stderr)
        elif "walls=[" in str(error):
            print(_WALLS_HINT, file=sys.stderr)
        return 1
    return 0


def _check_top_down(level: Level, options: argparse.Namespace) -> tuple[str, Drawing]:
    inspection = Inspection(level, options.cell_size)
    return report(inspection), partial(draw_inspection, inspection)


def _check_side_view(level: Level, options: argparse.Namespace) -> tuple[str, Drawing]:
    speed = climb_speed = as_speed(options.speed, "--speed", zero=False)
    gravity = as_gravity(options.gravity, "--gravity")
    jump_speed = as_speed(options.jump_speed, "--jump-speed", fastest=FASTEST_JUMP)
    if options.climb_speed is not None:
        climb_speed = as_speed(options.climb_speed, "--climb-speed")
    check_jump(jump_speed, gravity)
    numbers = Numbers(speed, jump_speed, climb_speed, math.inf, gravity, climb_speed > 0)
    size = options.size and as_point([as_number(side, "--size") for side in options.size], "--size")
    start = options.start and as_point(options.start, "--start")
    names = {role: getattr(options, role) for role in _LAYER_OPTIONS}
    inspection = SideInspection(level, numbers, size, start, names, options.items or ())
    return side_view.report(inspection), partial(side_view.draw, inspection)


def _check_options(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    """An option that would have no effect is a mistake."""

    def spelt(names: Iterable[str]) -> str:
        return ", ".join("--" + name.replace("_", "-") for name in names)

    given = {name for name, value in vars(options).items() if value not in (None, [])}
    if options.side_view and (missing := [name for name in _NEEDED if name not in given]):
        parser.error(f"--side-view needs {spelt(missing)}")
    if options.side_view and (stray := [name for name in _TOP_DOWN_ONLY if name in given]):
        parser.error(f"--side-view takes no {spelt(stray)}: name solid layers with --walls")
    if not options.side_view and (stray := [name for name in _SIDE_VIEW_ONLY if name in given]):
        parser.error(f"give --side-view too, for {spelt(stray)}")


def _add_side_view(check: argparse.ArgumentParser) -> None:
    about = "Show what a player of Arcade's platformer engine cannot reach, and the traps."
    add = check.add_argument_group("platformers", about).add_argument
    add("--side-view", action="store_true", help="check it as a platformer")
    for option, about in (
        ("--speed", "the player's change_x, in pixels per frame"),
        ("--jump-speed", "the player's change_y as it jumps"),
        ("--gravity", "the engine's gravity_constant"),
        ("--climb-speed", "the player's change_y on a ladder; by default its speed"),
    ):
        add(option, type=float, metavar="PIXELS", help=about)
    add("--size", type=float, nargs=2, metavar=("WIDTH", "HEIGHT"), help="of the player's hit box")
    add("--start", type=float, nargs=2, metavar=("X", "Y"), help="by default the object 'player'")
    for role, about in _LAYER_OPTIONS.items():
        add(f"--{role}", nargs="*", metavar="LAYER", help=f"{about}, in place of the usual names")
    add("--items", nargs="+", metavar="LAYER", help="the only layers with things to reach")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pathing", description="Tools for Tiled levels.")
    about = "Show what blocks and why, the grid's size, sealed-off regions and objects in walls."
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser("check", help=about, description=about)
    check.add_argument("level", metavar="LEVEL", help="a .tmx, .tmj or .json map")
    check.add_argument("--image", type=Path, metavar="FILE", help="also draw it over the map")
    check.add_argument(
        "--obstacles",
        nargs="*",
        metavar="NAME",
        help="layers, classes, objects or properties that block, in place of the conventions",
    )
    for option, meaning in (
        ("--extra-obstacles", "block, as well as the map's marks"),
        ("--ignore", "never block"),
    ):
        about = f"layers, classes, objects or properties that {meaning}"
        check.add_argument(
            option, nargs="+", action="extend", default=[], metavar="NAME", help=about
        )
    check.add_argument(
        "--cost",
        type=_name_and_cost,
        action="append",
        default=[],
        metavar="NAME=COST",
        help="the cost of a layer, class, object or property; may be repeated",
    )
    check.add_argument(
        "--scaling", type=float, default=1, metavar="FACTOR", help="multiply every length by this"
    )
    check.add_argument("--cell-size", type=float, metavar="PIXELS", help="the grid's cell size")
    _add_side_view(check)
    return parser


def _name_and_cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name, float(cost)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like Mud=3") from None


def _save_image(level: Level, draw: Drawing, path: Path) -> None:
    if any(_is_same(path, file) for file in (*level.files, *level.contents.map.images.mentioned)):
        raise LevelError(f"{path} is part of the level. Give --image another file.")
    image = draw()
    try:
        image.save(path)
    except (OSError, ValueError, KeyError) as error:
        raise LevelError(f"Cannot write the image {path}: {error}.") from None


def _is_same(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):  # A missing image is part of the level too.
        return os.path.abspath(first) == os.path.abspath(second)


def _print(text: str) -> None:
    try:
        print(_printable(text), flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # The second is Windows's word for it.
            raise
        # The reader has had enough, as `head` does. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _printable(text: str) -> str:
    """Escape control characters from the map, and letters that the output cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    safe = (each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
    return "".join(safe).encode(encoding, "backslashreplace").decode(encoding)


if __name__ == "__main__":
    sys.exit(main())
