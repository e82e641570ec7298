"""The `pathing` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .check.inspection import Inspection
from .check.overlay import draw_inspection
from .check.report import report
from .errors import LevelError
from .scene.level.level import load_level


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and give its exit status: 1 for a broken level."""
    options = _parser().parse_args(arguments)
    try:
        level = load_level(
            options.level,
            scaling=options.scaling,
            obstacles=options.obstacles,
            costs=dict(options.cost),
        )
        inspection = Inspection(level, options.cell_size)
        _print(report(inspection))
        if options.image:
            _save_image(inspection, options.image)
    except LevelError as error:
        print(_printable(f"error: {error}"), file=sys.stderr)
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
    if path.exists() and any(path.samefile(file) for file in inspection.level.files):
        raise LevelError(f"{path} is part of the level. Give --image another file.")
    image = draw_inspection(inspection)
    try:
        image.save(path)
    except (OSError, ValueError, KeyError) as error:
        raise LevelError(f"Cannot write the image {path}: {error}.") from None


def _print(text: str) -> None:
    try:
        print(_printable(text), flush=True)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _printable(text: str) -> str:
    """Escape control characters from the map, and letters that the output cannot encode."""
    encoding = sys.stdout.encoding or "utf-8"
    safe = (each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
    return "".join(safe).encode(encoding, "backslashreplace").decode(encoding)


if __name__ == "__main__":
    sys.exit(main())
