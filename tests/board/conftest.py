import numpy as np
import pytest

import pathing

from ..tiled.conftest import run_tiled  # noqa: F401
from ..tiled.maps import layer, map_text, properties, save, tile, tileset, write_sheet
from .oracle import SQUARES

# By gid: plain ground, a wall, mud, a road and water.
MARKS = {2: {"collides": True}, 3: {"cost": 3.0}, 4: {"cost": 0.5}}
MARKS[5] = {"collides": True, "terrain": "water"}


@pytest.fixture(scope="session")
def draw(tmp_path_factory):
    """Saves a map from its gids, with rows from the top, and gives its path: always the same."""
    folder = tmp_path_factory.mktemp("boards")
    write_sheet(folder / "tiles.png")

    def draw(rows, *layers, shape=SQUARES, tiles=(), **options):
        rows = [list(map(int, row)) for row in rows.split()] if isinstance(rows, str) else rows
        marked = [tile(gid - 1, properties(**marks)) for gid, marks in MARKS.items()]
        text = map_text(
            layer("Ground", rows, properties(cost=1.0)),
            *layers,
            tiles=tileset(*marked, *tiles),
            size=np.shape(rows)[::-1],
            **shape._asdict() | options,
        )
        return save(folder / "map.tmx", text)

    return draw


@pytest.fixture(scope="session")
def board_of(draw):
    def board_of(*map_parts, shape=SQUARES, tiles=(), **rules):
        level = pathing.load_level(draw(*map_parts, shape=shape, tiles=tiles))
        return pathing.Board.from_level(level, **rules)

    return board_of
