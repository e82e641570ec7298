"""The `pathing` command."""

from __future__ import annotations

import argparse
import errno
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .check.inspection import Inspection
from .check.overlay import draw_inspection
from .check.report import report
from .errors import LevelError
from .scene.level.level import load_level

_OPTIONS_HINT = "To try an argument here, give it as an option: --ignore NAME NAME, for example."

# The report tells of missing images, so they need not be logged too.
logging.getLogger("pathing").addHandler(logging.NullHandler())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and give its exit status: 1 for a broken level."""
    options = _parser().parse_args(arguments)
    try:
        level = load_level(
            options.level,
            scaling=options.scaling,
            obstacles=options.obstacles,
            extra_obstacles=options.extra_obstacles,
            ignore=options.ignore,
            costs=dict(options.cost),
        )
        inspection = Inspection(level, options.cell_size)
        _print(report(inspection))
        if options.image:
            _save_image(inspection, options.image)
    except ValueError as error:  # A `LevelError`, or a number that no grid can have.
        print(_printable(f"error: {error}"), file=sys.stderr)
        if "to load_level" in str(error):
            print(_OPTIONS_HINT, file=sys.stderr)
        return 1
    return 0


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
        help="price a layer, class, object or property; may be repeated",
    )
    check.add_argument(
        "--scaling", type=float, default=1, metavar="FACTOR", help="multiply every length by this"
    )
    check.add_argument("--cell-size", type=float, metavar="PIXELS", help="the grid's cell size")
    return parser


def _name_and_cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name, float(cost)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not like Mud=3") from None


def _save_image(inspection: Inspection, path: Path) -> None:
    level = inspection.level
    if any(_is_same(path, file) for file in (*level.files, *level.contents.map.images.mentioned)):
        raise LevelError(f"{path} is part of the level. Give --image another file.")
    image = draw_inspection(inspection)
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
