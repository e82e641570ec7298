"""Fields of view, against tcod on squares and against straight lines on hexagons."""

import math
from itertools import product

import numpy as np
import pytest
import tcod.map
from hypothesis import given, settings
from hypothesis import strategies as st

from pathing import Board
from pathing.board.layout import LAYOUTS

from .oracle import SHAPES, touching

seeds = st.integers(0, 2**32)
shares = st.sampled_from([0.05, 0.2, 0.4])
radii = st.sampled_from([0, 1, 2.5, 5, math.inf])


def tiles_of(mask):
    return set(map(tuple, np.argwhere(mask.T).tolist()))


@given(seeds, shares, radii, st.integers(1, 24), st.integers(1, 24))
def test_squares_match_tcods_symmetric_shadowcasting(seed, share, radius, columns, rows):
    dice = np.random.default_rng(seed)
    blocked = dice.random((rows, columns)) < share
    board = Board(blocked)
    for column, row in dice.integers((columns, rows), size=(5, 2)).tolist():
        algorithm = tcod.constants.FOV_SYMMETRIC_SHADOWCAST
        lit = tiles_of(tcod.map.compute_fov(~blocked, (row, column), 0, True, algorithm))
        expected = {tile for tile in lit if math.dist(tile, (column, row)) <= radius}
        assert board.field_of_view((column, row), radius) == expected


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@settings(max_examples=15)
@given(seed=seeds, share=shares, radius=radii, fences=st.sampled_from([0, 8]))
def test_sight_is_symmetric(board_of, shape, seed, share, radius, fences):
    dice = np.random.default_rng(seed)
    board = board_of(1 + (dice.random((9, 8)) < share), shape=shape)
    sides = touching(shape, 8, 9)[0]
    for tile in map(tuple, dice.integers((8, 9), size=(fences, 2)).tolist()):
        board.set_blocked_between(tile, dice.choice(sorted(sides[tile])))
    open_tiles = tiles_of(~board.blocked)
    pairs = {(a, b) for a in open_tiles for b in board.field_of_view(a, radius) & open_tiles}
    assert pairs == {(b, a) for a, b in pairs} >= {(a, a) for a in open_tiles}


@pytest.mark.parametrize("layout", LAYOUTS[1:])
@settings(max_examples=10)
@given(seed=seeds)
def test_a_hexagon_is_seen_past_no_wall_and_hidden_by_the_middle_of_one(layout, seed):
    blocked = np.random.default_rng(seed).random((9, 9)) < 0.12
    board, viewer = Board(blocked, layout=layout), (4, 4)
    board.set_blocked(viewer, False)
    seen, eye = board.field_of_view(viewer, math.inf), complex(*board.center_of(viewer))
    walls = np.array([complex(*board.center_of(tile)) for tile in tiles_of(board.blocked)]) - eye
    for tile in tiles_of(~board.blocked) - {viewer}:
        line = complex(*board.center_of(tile)) - eye
        gap = abs(walls - line * (walls / line).real.clip(0, 1)).min(initial=1)
        # A wall's shadow is between 0.87 and 1 tile wide, by the angle.
        assert tile in seen if gap > 0.501 else tile not in seen or gap > 0.43


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_an_empty_board_is_all_seen_even_along_its_rim(board_of, shape):
    board = board_of(np.ones((7, 6), int), shape=shape)
    assert all(len(board.field_of_view(tile, math.inf)) == 42 for tile in np.ndindex(6, 7))
    pair = (2, 2), board.neighbors((2, 2))[0]
    for is_shut in True, False:  # A board that has had a thin wall goes on looking for them.
        board.set_blocked_between(*pair, is_shut)
    assert all(len(board.field_of_view(tile, math.inf)) == 42 for tile in np.ndindex(6, 7))


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_a_radius_on_hexagons_counts_steps(layout):
    board = Board(np.zeros((13, 13)), layout=layout)
    assert board.field_of_view((6, 6), 4) == set(board.reach((6, 6), 4))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_corridor_in_any_direction_has_both_walls_lit_and_nothing_behind_them(layout):
    empty, viewer = Board(np.zeros((25, 25)), layout=layout), (12, 12)
    eye = np.array(empty.center_of(viewer))
    for first in empty.neighbors(viewer):
        step = np.array(empty.center_of(first)) - eye
        floor = {empty.tile_at(eye + count * step) for count in range(-9, 10)}
        board = Board(np.ones((25, 25)), layout=layout)
        for tile in floor:
            board.set_blocked(tile, False)
        seen = board.field_of_view(viewer, math.inf)
        assert seen >= floor.union(*map(empty.neighbors, floor))
        for tile in seen:
            assert min(math.dist(*map(empty.center_of, (tile, each))) for each in floor) < 1.5


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_room_has_all_its_walls_lit_from_anywhere_in_it(layout):
    empty, blocked = Board(np.zeros((14, 14)), layout=layout), np.ones((14, 14))
    room = (
        set(empty.reach((7, 7), 4)) if layout != "square" else set(product(range(2, 12), repeat=2))
    )
    for column, row in room:
        blocked[row, column] = False
    board = Board(blocked, layout=layout)
    for tile in room:
        assert board.field_of_view(tile, math.inf) >= room.union(*map(empty.neighbors, room))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_ring_of_thin_walls_hides_all_outside_it_until_one_opens(layout):
    board = Board(np.zeros((11, 11)), layout=layout)
    yard = set(board.reach((5, 5), 1)) if layout != "square" else set(product((4, 5, 6), repeat=2))
    ring = [(a, b) for a in yard for b in board.neighbors(a) if b not in yard]
    assert len(board.field_of_view((5, 5), math.inf)) == 121
    for pair in ring:
        board.set_blocked_between(*pair)
    assert all(board.field_of_view(tile, math.inf) == yard for tile in yard)
    inside, outside = ring[0]
    board.set_blocked_between(inside, outside, False)
    assert outside in board.field_of_view(inside, 1)


def test_light_does_not_slip_between_a_thin_wall_and_the_wall_that_it_joins():
    board = Board([[0, 0], [1, 0]])
    assert (1, 1) in board.field_of_view((0, 0), 2)
    board.set_blocked_between((0, 0), (1, 0))
    assert (1, 1) not in board.field_of_view((0, 0), 2)


def test_terrain_can_be_seen_over_but_not_walls(board_of):
    board = board_of("151211")
    assert board.field_of_view((0, 0), 9) == {(0, 0), (1, 0)}
    for see_over in ["water"], "water":
        assert board.field_of_view((0, 0), 9, see_over=see_over) == {(x, 0) for x in range(4)}
    board.set_blocked((3, 0), False)
    assert len(board.field_of_view((0, 0), 9, see_over=["water"])) == 6


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_forest_of_thin_beams_fits_the_scratch_memory(layout):
    """It is for the pass with bounds checks: a far row of posts splits the light at every one."""
    blocked = np.zeros((60, 60))
    blocked[57, ::2] = blocked[::2, 57] = True
    assert len(Board(blocked, layout=layout).field_of_view((0, 0), math.inf)) > 57 * 57
