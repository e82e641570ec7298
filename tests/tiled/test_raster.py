from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathing.tiled.raster import Frame, Outline, covered_cells, rasterize

from .maps import drawn

# Quarters of a cell, so that corners and edges often fall exactly on borders.
points = st.tuples(*[st.integers(-8, 32).map(lambda quarters: Fraction(quarters, 4))] * 2)


def mask_of(shape=(6, 6), **shapes):
    mask = np.zeros(shape, bool)
    rasterize(mask, (0, 0), 1, **shapes)
    return mask


def clip(polygon, axis, sign, limit):
    """Sutherland and Hodgman's clipping against one side, in exact arithmetic."""
    kept = []
    for a, b in pairwise(polygon + polygon[:1]):
        from_a, from_b = sign * (a[axis] - limit), sign * (b[axis] - limit)
        if from_a >= 0:
            kept.append(a)
        if from_a * from_b < 0:
            share = from_a / (from_a - from_b)
            kept.append((a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])))
    return kept


def within_cell(polygon, column, row):
    for side in ((0, 1, column), (0, -1, column + 1), (1, 1, row), (1, -1, row + 1)):
        polygon = clip(polygon, *side)
    return polygon


def area(polygon):
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(polygon + polygon[:1])))


@given(st.lists(st.lists(points, min_size=3, max_size=3).filter(area), min_size=1, max_size=3))
def test_polygons_cover_the_cells_they_share_area_with(triangles):
    expected = [
        [any(area(within_cell(each, column, row)) for each in triangles) for column in range(6)]
        for row in range(6)
    ]
    assert mask_of(polygons=triangles).tolist() == expected


@given(points, points)
def test_a_line_covers_the_cells_it_runs_through(start, end):
    def runs_through(column, row):
        piece = set(within_cell([start, end], column, row))
        on_far_border = all(x == column + 1 for x, _ in piece) or all(
            y == row + 1 for _, y in piece
        )
        return len(piece) > 1 and not on_far_border

    expected = [[runs_through(column, row) for column in range(6)] for row in range(6)]
    assert mask_of(polylines=[[start, end]]).tolist() == expected


def test_a_concave_polygon_leaves_its_hollow_open():
    cup = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    assert drawn(mask_of((3, 4), polygons=[cup])) == "#.#. #.#. ###."


def test_rounding_error_does_not_reach_the_neighbour():
    low, high = 1 - 1e-9, 2 + 1e-9
    square = [(low, low), (high, low), (high, high), (low, high)]
    assert drawn(mask_of((3, 3), polygons=[square])) == "... .#. ..."


def test_a_window_of_a_larger_grid():
    grid = np.zeros((3, 4), bool)
    rasterize(grid[1:, 2:], (-80, 60), 10, [[(-500, 0), (-70, 0), (-70, 500)]])
    assert drawn(grid) == "..#. ..#. ...."


@pytest.mark.parametrize("cell_size", [4, 5.5, 16])
@pytest.mark.parametrize("by_center", [False, True])
def test_repeats_cover_what_separate_copies_do(cell_size, by_center):
    shape = np.array([(1, -3), (30, 8), (9, 21)])
    anchors = np.random.default_rng(0).integers(-2, 12, (20, 2)) * 16.0
    frame = Frame((0, 0), cell_size, 30, 25)

    def cells(shapes, anchors=None):
        outlines = [Outline(tuple(map(tuple, points)), True) for points in shapes]
        return set(np.concatenate([*covered_cells(outlines, frame, anchors, by_center=by_center)]))

    assert cells([shape], anchors) == cells([shape + anchor for anchor in anchors]) != set()


def test_many_tall_shapes_are_scanned_in_batches():
    bars = [[(x, 0), (x + 1, 0), (x + 1, 2000), (x, 2000)] for x in range(0, 400, 2)]
    assert (mask_of((2000, 400), polygons=bars) == (np.arange(400) % 2 == 0)).all()


def test_a_corner_that_is_not_a_number_is_refused():
    with pytest.raises(ValueError, match="finite"):
        mask_of(polygons=[[(0, 0), (1, float("nan")), (1, 1)]])
