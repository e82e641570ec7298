"""Where tiles are, against the polygons that Tiled draws."""

import math

import numpy as np
import pytest
from PIL import Image

import pathing

from ..tiled.maps import chunks, layer, map_text, save, tileset
from .oracle import HEXAGONS, SHAPES, Shape, depth_inside, outlines
from .test_moves import ARRAY_SHAPES

# Hexagons whose pointed ends are long, flat, or of no length at all.
ODD_HEXAGONS = [
    Shape("hexagonal", axis, "odd", 20, 20, side) for axis in "xy" for side in (2, 18, 20)
]


def check_geometry(board, tiles):
    for tile, corners in tiles.items():
        center = np.mean(corners, axis=0)
        assert board.center_of(tile) == pytest.approx(center)
        assert np.array(sorted(np.round(board.corners_of(tile), 6).tolist())) == pytest.approx(
            np.array(sorted(corners))
        )
        ring = np.array(corners, float)
        # A hair to each side of every corner, and of three points on every edge.
        for share in 0, 0.1, 0.5, 0.9:
            for point in ring + share * (np.roll(ring, 1, axis=0) - ring):
                assert board.tile_at(point + (center - point) * 1e-6) == tile
                outside = point - (center - point) * 1e-6
                if (other := board.tile_at(outside)) is not None:
                    assert other != tile and depth_inside(tiles[other], outside) > -1e-9


@pytest.mark.parametrize("size", [(3, 4), (4, 3)], ids=str)
@pytest.mark.parametrize("shape", SHAPES + ODD_HEXAGONS, ids=str)
def test_tiles_of_a_map_are_exact_to_their_edges(board_of, shape, size):
    check_geometry(board_of(np.ones(size[::-1], int), shape=shape), outlines(shape, *size))


@pytest.mark.parametrize("layout", ARRAY_SHAPES)
def test_tiles_of_an_array_are_exact_to_their_edges(layout):
    board = pathing.Board(np.zeros((3, 4)), layout=layout, origin=(-70, 5), tile_size=(16, 16))
    tiles = outlines(ARRAY_SHAPES[layout], 4, 3)
    check_geometry(board, {tile: [(x - 70, y + 5) for x, y in tiles[tile]] for tile in tiles})


@pytest.mark.parametrize("layout", ARRAY_SHAPES)
def test_one_number_for_a_size_makes_regular_tiles_with_anticlockwise_corners(layout):
    board = pathing.Board(np.zeros((3, 3)), layout=layout, tile_size=40)
    for other in board.neighbors((1, 1)):
        assert math.dist(board.center_of(other), board.center_of((1, 1))) == pytest.approx(40)
    (ax, ay), (bx, by), (cx, cy), *_ = board.corners_of((1, 1))
    assert (bx - ax) * (cy - ay) > (by - ay) * (cx - ax)
    assert board.tile_at((-0.01, 20)) is board.tile_at((1e11, -1e11)) is None


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_scaling_multiplies_places(draw, shape):
    level = pathing.load_level(draw("111 111", shape=shape), scaling=2.5)
    tiles = outlines(shape, 3, 2)
    scaled = {tile: [(2.5 * x, 2.5 * y) for x, y in tiles[tile]] for tile in tiles}
    check_geometry(pathing.Board.from_level(level), scaled)


@pytest.mark.parametrize("shape", HEXAGONS, ids=str)
def test_an_infinite_map_keeps_its_stagger_where_chunks_start_on_odd_tiles(draw, shape):
    path = draw("1")
    pieces = chunks("Walls", {(-3, -1): "1.. ... .1."})
    save(path, map_text(pieces, infinite=1, **shape._asdict()))
    level = pathing.load_level(path)
    board, ground = pathing.Board.from_level(level), level.ground()
    assert board.blocked.sum() == 2
    for tile, is_blocked in np.ndenumerate(board.blocked.T):
        column, row = ground.cell_at(board.center_of(tile))
        assert ground.blocked[row, column] == is_blocked


@pytest.mark.parametrize("shape", SHAPES[1:], ids=str)
def test_each_tile_is_centred_where_tiled_itself_draws_it(tmp_path, run_tiled, shape):
    """Each is a picture of a dot, whose shade is its gid."""
    width, height, gids = shape.tilewidth, shape.tileheight, np.arange(1, 21).reshape(4, 5)
    sheet = np.zeros((gids.size, height, width, 4), np.uint8)
    sheet[:, height // 2 - 1 : height // 2 + 1, width // 2 - 1 : width // 2 + 1] = 255
    sheet[..., 0] = gids.reshape(-1, 1, 1)
    Image.fromarray(sheet.reshape(-1, width, 4)).save(tmp_path / "tiles.png")
    tiles = tileset(size=(width, height))
    text = map_text(layer("Walls", gids), tiles=tiles, size=(5, 4), **shape._asdict())
    path = save(tmp_path / "map.tmx", text)
    run_tiled("tmxrasterizer", "--no-smoothing", path, tmp_path / "drawn.png")
    drawn = np.asarray(Image.open(tmp_path / "drawn.png").convert("RGBA"))[::-1, :, 0]
    board = pathing.Board.from_level(pathing.load_level(path))
    for tile, gid in np.ndenumerate(gids[::-1].T):
        y, x = np.argwhere(drawn == gid).mean(axis=0) + 0.5
        assert board.center_of(tile) == pytest.approx((x, y))
