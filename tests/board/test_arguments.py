"""What a board takes, what it refuses, and what it needs in order to run."""

import doctest
import math
import re
import subprocess
import sys

import numpy as np
import pytest

from pathing import Board

OPEN = np.zeros((3, 4))
BAD_TILES = {
    (4, 0): "(4, 0) is outside the 4x3 board",
    (0, -1): "(0, -1) is outside the 4x3 board",
    (2**70, 0): "is outside the 4x3 board",
    (1.5, 0): "must be two whole numbers",
    (1, 1, 1): "must be two whole numbers",
    "a1": "must be two whole numbers",
    None: "must be two whole numbers",
}
TILE_ARGUMENTS = [
    ("tile", lambda board, tile: board.center_of(tile)),
    ("tile", lambda board, tile: board.corners_of(tile)),
    ("tile", lambda board, tile: board.neighbors(tile)),
    ("tile", lambda board, tile: board.field_of_view(tile, 1)),
    ("tile", lambda board, tile: board.set_blocked(tile)),
    ("tile", lambda board, tile: board.set_cost(tile, 2)),
    ("tile", lambda board, tile: board.set_terrain(tile, "mud")),
    ("a", lambda board, tile: board.distance(tile, (0, 0))),
    ("b", lambda board, tile: board.add_link((0, 0), tile)),
    ("b", lambda board, tile: board.set_blocked_between((0, 0), tile)),
    ("start", lambda board, tile: board.reach(tile, 1)),
    ("start", lambda board, tile: board.find_path(tile, (0, 0))),
    ("goal", lambda board, tile: board.find_path((0, 0), tile)),
    ("each tile in occupied", lambda board, tile: board.reach((0, 0), 1, occupied=[(1, 0), tile])),
    ("each tile in passable", lambda board, tile: board.find_path((0, 0), (1, 1), passable=[tile])),
]


@pytest.mark.parametrize(("name", "call"), TILE_ARGUMENTS)
def test_a_bad_tile_is_named_and_changes_nothing(name, call):
    board = Board(OPEN)
    for tile, fault in BAD_TILES.items():
        with pytest.raises(ValueError, match=f"^{name} .*{re.escape(fault)}"):
            call(board, tile)
    assert board.reach((0, 0), 9) == Board(OPEN).reach((0, 0), 9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: Board([[0, 0], [0]]), "blocked is ragged"),
        (lambda _: Board(["..#"]), "blocked must be a 2-D array"),
        (lambda _: Board(np.zeros((2049, 2048), bool)), "the limit for a board"),
        (lambda _: Board(OPEN, costs=OPEN), "costs are positive"),
        (lambda _: Board(OPEN, costs=[[1]]), "costs has shape"),
        (lambda _: Board(OPEN, terrain={"mud": [[1]]}), "terrain['mud'] has shape"),
        (lambda _: Board(OPEN, layout="hex"), "layout must be one of"),
        (lambda _: Board(OPEN, layout="odd-r", diagonal_cost=1), "diagonal_cost is for squares"),
        (lambda _: Board(OPEN, diagonal_cost=0), "diagonal_cost must be a positive"),
        (lambda _: Board(OPEN, tile_size=(8, -1)), "tile_size[1] must be a positive"),
        (lambda _: Board(OPEN, tile_size="big"), "tile_size"),
        (lambda _: Board(OPEN, tile_size=1e-6, origin=(1e9, 0)), "too small"),
        (lambda _: Board.from_level("map.tmx"), "level must be what pathing.load_level returns"),
        (lambda board: board.tile_at((math.nan, 0)), "point must be a point"),
        (lambda board: board.reach((0, 0), -1), "moves must be zero or a positive"),
        (lambda board: board.reach((0, 0), math.nan), "moves must be zero or a positive"),
        (lambda board: board.reach((0, 0), 1, occupied=3), "occupied must be a list or set"),
        (lambda board: board.reach((0, 0), 1, occupied=(1, 0)), "each tile in occupied"),
        (lambda board: board.reach((0, 0), 1, terrain_costs=["mud"]), "must be a dict"),
        (lambda board: board.reach((0, 0), 1, terrain_costs={"mud": 0}), "terrain_costs['mud']"),
        (lambda board: board.neighbors((0, 0), terrain_costs={"mdu": 1}), "the map has 'mud'"),
        (lambda board: board.field_of_view((0, 0), "far"), "radius must be zero or a positive"),
        (lambda board: board.field_of_view((0, 0), 1, see_over=["ice"]), "unknown terrain 'ice'"),
        (lambda board: board.field_of_view((0, 0), 1, see_over=1), "see_over must be a list"),
        (lambda board: board.set_cost((0, 0), math.inf), "cost must be a positive, finite"),
        (lambda board: board.set_blocked_between((0, 0), (1, 1)), "must share a side"),
        (lambda board: board.add_link((0, 0), (3, 2)), "b=(3, 2) is blocked"),
        (lambda board: board.add_link((0, 0), (1, 1), cost=-1), "cost must be zero or"),
        (lambda board: board.links_named("stairs"), "only a level's links have names"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    board = Board(OPEN, terrain={"mud": OPEN})
    board.set_blocked((3, 2))
    with pytest.raises(ValueError, match=re.escape(message)):
        call(board)


def test_tiles_come_in_any_collection_and_go_out_as_plain_tuples():
    board = Board(OPEN)
    wall = [(1, 0), (1, 1)]
    for occupied in wall, set(wall), dict.fromkeys(wall), iter(wall), np.array(wall, np.uint8):
        path = board.find_path(np.array([0, 0]), [2, 0], occupied=occupied)
        assert repr(path) == "[(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)]"


def test_a_point_may_come_from_a_camera():
    assert Board(OPEN, tile_size=10).tile_at((25.0, 15.0, 0.0)) == (2, 1)


def test_the_games_arrays_and_the_boards_are_apart():
    blocked = np.zeros((2, 2), bool)
    board = Board(blocked)
    board.set_blocked((0, 0))
    assert not blocked.any() and board.blocked[0, 0] and not board.blocked.flags.writeable
    assert repr(board) == "Board(2x2 squares)"


def test_the_docstrings_example_runs():
    results = doctest.testmod(sys.modules[Board.__module__])
    assert results.attempted and not results.failed


@pytest.mark.parametrize(
    ("code", "unused"),
    [
        (
            "b = pathing.Board([[0, 0]], layout='odd-r'); b.find_path((0, 0), (1, 0))",
            ("arcade", "pyglet", "pymunk", "pathing.tiled", "pathing.crowd"),
        ),
        (
            "pathing.Grid; pathing.load_level; pathing.startup.GAMES['top_down']()",
            ("pathing.board",),
        ),
    ],
    ids=["a board needs no Arcade", "a top-down game needs no board"],
)
def test_only_what_is_used_is_imported(code, unused):
    check = f"assert not [name for name in sys.modules if name.startswith({unused})]"
    subprocess.run(
        [sys.executable, "-c", f"import sys, pathing.startup; {code}; {check}"], check=True
    )
