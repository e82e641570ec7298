"""Faults that users of other pathfinders have met, and bad input."""

import copy
import math
import pickle
import random
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pathing import Grid, PathService

from .oracle import centre, make_world
from .test_exact import edit


@pytest.mark.parametrize(("columns", "rows"), [(7, 3), (3, 7)])
def test_cells_map_both_ways(columns, rows):
    blocked = np.zeros((rows, columns))
    blocked[1, 2] = 1
    grid = Grid(blocked, origin=(-100, 50), cell_size=32)
    assert (grid.columns, grid.rows, grid.center_of((0, 0))) == (columns, rows, (-84, 66))
    for index, (row, column) in enumerate(np.ndindex(rows, columns)):
        cell, node = (column, row), grid.node((column, row))
        assert grid.cell_at(node.center) == grid.cell_of(index) == node.cell == cell
        assert node.walkable == grid.is_walkable(node.center) == (cell != (2, 1))
        assert (node.index, node.cost) == (index, 1)


def test_half_a_cell_left_of_the_origin_is_outside():
    grid = Grid(np.zeros((3, 3)), origin=(-100, 50), cell_size=32)
    assert grid.cell_at((-116, 66)) is None
    assert not grid.is_walkable((-116, 66))
    assert grid.find_path((-116, 66), (-84, 66)) is None


def test_a_point_on_a_border_belongs_to_one_cell_for_every_query():
    grid = Grid([[0, 1, 0], [0, 0, 0]])
    assert grid.find_path((0, 0), (1, 0)) is grid.find_path((0, 0), (3, 0)) is None
    assert list(grid.find_path((0, 1), (2, 1))) == [(0, 1), (2, 1)]


def test_a_way_along_row_and_column_zero():
    blocked = np.ones((6, 6))
    blocked[0] = blocked[:, 0] = 0
    assert Grid(blocked).find_path((5.5, 0.5), (0.5, 5.5), smooth=False).cost == 10


def test_a_wall_across_the_map_and_then_a_far_gap():
    grid = Grid(np.zeros((110, 9)))
    grid.set_blocked((4, 0), size=(1, 110))
    assert grid.find_path((0.5, 0.5), (8.5, 0.5)) is None
    grid.set_blocked((4, 100), False)
    assert (4.5, 100.5) in list(grid.find_path((0.5, 0.5), (8.5, 0.5), smooth=False))


def test_cells_that_touch_at_corners_are_a_wall():
    grid = Grid(np.eye(8))
    assert grid.find_path((5.5, 2.5), (2.5, 5.5)) is None
    assert not grid.has_line_of_sight((4.5, 3.5), (3.5, 4.5))


def test_a_dear_cell_with_no_diagonals():
    grid = Grid(np.zeros((2, 4)), costs=[[1, 2, 1, 1], [1, 1, 1, 1]], diagonals="never")
    assert grid.find_path((0.5, 0.5), (3.5, 0.5), smooth=False).cost == 4


@pytest.mark.parametrize(("rule", "cost"), [("clear", 4 + 2 * math.sqrt(2)), ("never", 8)])
def test_a_dear_strip_is_walked_round(rule, cost):
    grid = Grid(np.zeros((3, 7)), diagonals=rule)
    grid.set_cost((1, 1), 10, size=(5, 1))
    assert grid.find_path((0.5, 1.5), (6.5, 1.5), smooth=False).cost == pytest.approx(cost)
    smooth = grid.find_path((0.5, 1.5), (6.5, 1.5))
    assert smooth.cost == pytest.approx(smooth.length)


def test_roads_that_cost_a_half():
    world = make_world(3, (30, 30), walls=0, prices=(0.5, 1, 1))
    path = world.grid().find_path((0.5, 0.5), (29.5, 20.5), smooth=False)
    assert path.cost == pytest.approx(world.dijkstra((0, 0))[29, 20])


def test_any_kind_of_array_gives_the_same_path():
    blocked = make_world(5, (12, 15), walls=0.1).blocked
    forms = [blocked.tolist(), blocked.astype(np.int64), blocked * 0.5, np.asfortranarray(blocked)]
    forms.append(np.repeat(blocked, 2, axis=1)[:, ::2])
    paths = [list(Grid(form).find_path((0.5, 0.5), (14, 11), partial=True)) for form in forms]
    assert len(paths[0]) > 1
    assert all(path == paths[0] for path in paths)


@pytest.mark.parametrize("smooth", [False, True])
def test_start_equals_goal(smooth):
    path = Grid([[0]]).find_path((0.5, 0.5), (0.5, 0.5), smooth=smooth)
    assert (list(path), path.length, path.cost, path.complete) == ([(0.5, 0.5)], 0, 0, True)


def test_mixed_queries_and_edits_equal_a_fresh_grids():
    world, dice = make_world(1, (25, 30)), random.Random(1)
    grid = world.grid()
    for _ in range(500):
        edit(grid, world, dice, (0.5, 1, 1, 3))
        ends = centre(world.open_cell(dice)), centre(world.random_cell(dice))
        options = {"radius": dice.choice([0, 0.4, 0.8]), "smooth": dice.random() < 0.5}
        ours, fresh = (item.find_path(*ends, **options) for item in (grid, world.grid()))
        assert (ours and (list(ours), ours.cost)) == (fresh and (list(fresh), fresh.cost))


def test_a_short_path_or_no_way_takes_no_more_work_on_a_vast_map():
    def work(side):
        grid = Grid(np.zeros((side, side), bool))
        grid.set_blocked((32, 29), size=(1, 3))
        grid.set_blocked((5, 5), size=(3, 3))
        grid.set_blocked((6, 6), False)
        assert not grid.is_reachable((30.5, 30.5), (6.5, 6.5))  # This builds its tables.
        service = PathService(grid)
        near, sealed = (service.request((30.5, 30.5), goal) for goal in [(34.5, 30.5), (6.5, 6.5)])
        service.update()
        assert near.path.complete and sealed.done and sealed.path is None
        return service.work

    assert work(2048) == work(700) < 1.1 * work(64)


@pytest.mark.parametrize(("start", "end"), [((0, 4), (2, 4)), ((8, 4), (6, 4))])
@pytest.mark.parametrize("smooth", [False, True])
def test_a_partial_path_ends_on_its_own_side(start, end, smooth):
    grid = Grid(np.pad(np.ones((3, 3)), 3))
    path = grid.find_path(centre(start), (4.5, 4.5), partial=True, smooth=smooth)
    assert (grid.cell_at(path[-1]), path.complete) == (end, False)


def test_each_body_takes_the_nearest_door_that_it_fits():
    blocked = np.zeros((20, 13), bool)
    blocked[:, 6] = True
    blocked[3, 6] = blocked[14:16, 6] = False
    grid = Grid(blocked, cell_size=32)
    paths = [grid.find_path((80, 112), (336, 112), radius=radius) for radius in (10, 24, 33)]
    assert paths[0].length == 256
    assert 14 * 32 + 24 <= paths[1].points[:, 1].max() <= 16 * 32 - 24
    assert paths[2] is None


def test_a_path_says_which_segments_are_links():
    grid = Grid([[0, 0, 1, 0, 0]], cell_size=10, origin=(100, 0))
    link = grid.add_link((112, 3), (137, 6), cost=7, bidirectional=False)
    path = grid.find_path((102, 3), (147, 6))
    assert path.points == pytest.approx(np.array([(102, 3), (112, 3), (137, 6), (147, 6)]))
    assert (path.links, path.length, path.cost) == ({1: link}, pytest.approx(20), pytest.approx(27))
    assert grid.find_path((147, 6), (102, 3)) is None
    link.remove()
    assert (grid.links, grid.find_path((102, 3), (147, 6))) == ((), None)


OPEN = [[0, 0], [0, 1]]
A, B = (0.5, 0.5), (1.5, 0.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Grid([[0, 0], [0]]), "blocked is ragged"),
        (lambda: Grid([]), "blocked must be a 2-D array"),
        (lambda: Grid([["#"]]), "blocked must hold numbers"),
        (lambda: Grid([[math.nan]]), r"blocked has nan at cell \(0, 0\)"),
        (lambda: Grid(np.broadcast_to(0, (5000, 5000))), "past the limit"),
        (lambda: Grid([[0] * 9000] * 9000), "past the limit"),
        (lambda: Grid(OPEN, costs=[[1, 1]]), "costs has shape"),
        (lambda: Grid(OPEN, origin=(math.inf, 0)), "origin must be a point"),
        (lambda: Grid(OPEN, diagonals=True), "diagonals must be one of"),
        (lambda: Grid(OPEN, terrain={"ice": [[1]]}), r"terrain\['ice'\] has shape"),
        (lambda: Grid(OPEN).find_path((math.nan, 0), B), "start must be a point"),
        (lambda: Grid(OPEN).find_path(A, None), "goal must be a point"),
        (lambda: Grid(OPEN).find_path(A, B, radius=-1), "radius must be"),
        (lambda: Grid(OPEN).find_path(A, B, terrain_costs={"lava": 1}), "unknown terrain 'lava'"),
        (lambda: Grid(OPEN).flow_field([]), "goals must hold at least one"),
        (lambda: Grid(OPEN).set_blocked((-1, 0)), "outside the 2x2 grid"),
        (lambda: Grid(OPEN).set_blocked((0.5, 0)), "whole numbers"),
        (lambda: Grid(OPEN).set_blocked((1, 0), size=(2, 1)), "does not fit"),
        (lambda: Grid(OPEN).add_link(A, (1.5, 1.5)), "in a wall"),
        (lambda: Grid(OPEN).add_link((9, 9), B), "off the grid"),
        (lambda: Grid(OPEN).add_link(A, B, cost=-1), "cost must be"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("bad", [0, -1, math.nan, math.inf])
def test_sizes_and_costs_must_be_positive(bad):
    with pytest.raises(ValueError, match="cell_size must be a positive"):
        Grid(OPEN, cell_size=bad)
    with pytest.raises(ValueError, match=r"costs has .* at cell \(1, 0\)"):
        Grid(OPEN, costs=[[1, bad], [1, 1]])
    with pytest.raises(ValueError, match="cost must be"):
        Grid(OPEN).set_cost((0, 0), bad)


def test_extreme_but_valid_input_is_answered():
    grid = Grid(np.zeros((3, 3)), costs=[[1e-6, 1e9, 1]] * 3)
    assert grid.flow_field([(2.5, 0.5)]).cost_at(A) == pytest.approx(1e9 + 1)
    assert grid.find_path(A, B, radius=1e11) is None
    assert not grid.has_line_of_sight(A, B, radius=1e11)
    assert grid.find_path(A, (1e11, -1e11), partial=True)[-1] == (2.5, 0.5)


def test_caches_are_bounded():
    grid = Grid(np.zeros((60, 60)), terrain={"water": np.eye(60)})
    sizes = []
    tracemalloc.start()
    for cost in range(1, 201):
        grid.find_path(A, (50, 40), radius=cost % 5 / 10, terrain_costs={"water": cost})
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] < 1.1 * sizes[40]


def test_a_copy_is_a_grid_of_its_own():
    grid = Grid([[0, 1, 0]])
    grid.add_link(A, (2.5, 0.5))
    assert grid.is_reachable(A, (2.5, 0.5))
    for twin in (copy.copy(grid), copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))):
        assert twin.is_reachable(A, (2.5, 0.5))
        twin.links[0].enabled = False
        assert not twin.is_reachable(A, (2.5, 0.5)) and grid.is_reachable(A, (2.5, 0.5))


def test_threads_can_share_a_grid():
    world, dice = make_world(2, (60, 60)), random.Random(0)
    grid = world.grid()
    questions = [(centre(world.open_cell(dice)), centre(world.open_cell(dice))) for _ in range(400)]

    def costs(_=None):
        return [path and path.cost for path in (grid.find_path(*ends) for ends in questions)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(costs, range(8))) == [costs()] * 8
    finally:
        sys.setswitchinterval(interval)


def test_searching_does_not_import_arcade():
    code = (
        "import sys, pathing; grid = pathing.Grid([[0]]); pathing.PathService(grid);"
        "sys.exit(any(name in sys.modules for name in ('arcade', 'pyglet', 'pymunk')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
