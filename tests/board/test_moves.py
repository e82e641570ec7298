"""Paths, ranges and neighbours, against the naive search."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathing import Board
from pathing.board.layout import LAYOUTS

from .oracle import SHAPES, SQUARES, Naive, Shape, touching

COSTS = {1: 1, 2: math.inf, 3: 3, 4: 0.5, 5: math.inf}  # By gid.
WATER = 5
seeds = st.integers(0, 2**32)
sizes = st.sampled_from([(1, 1), (1, 4), (5, 2), (6, 7), (7, 6), (8, 8)])
diagonal_costs = st.sampled_from([None, 0.6, 1, math.sqrt(2), 1.5, 2, 3])


def some(dice, tiles, count):
    return [tiles[index] for index in dice.integers(len(tiles), size=count)]


def check_queries(board, naive, dice, **options):
    tiles = list(naive.costs)
    start, *goals = some(dice, tiles, 5)
    occupied, passable = (set(some(dice, tiles, dice.integers(4))) for _ in range(2))
    units, closed = {"occupied": occupied, "passable": passable, **options}, occupied - passable
    assert sorted(board.neighbors(start, **options)) == sorted(naive.steps(start))

    moves, costs = dice.choice([0, 1, 2.5, 4, math.inf]), naive.costs_from(start, closed)
    stops = {tile: cost for tile, cost in costs.items() if tile == start or tile not in passable}
    expected = {tile: cost for tile, cost in stops.items() if cost <= moves + 1e-9}
    assert board.reach(start, moves, **units) == pytest.approx(expected)

    for goal in [*goals, *occupied]:
        path, costs = (
            board.find_path(start, goal, **units),
            naive.costs_from(start, closed - {goal}),
        )
        if goal not in costs or (goal in passable and goal != start):
            assert path is None
            continue
        assert (path[0], path[-1], len(set(path))) == (start, goal, len(path))
        assert not closed & set(path[1:-1])
        assert sum(naive.ways(a)[b] for a, b in pairwise(path)) == pytest.approx(costs[goal])


def edit(board, naive, dice):
    """Make one change to both."""
    tile, other = some(dice, list(naive.costs), 2)
    beside = sorted(touching(naive.shape, *naive.size)[0][tile])
    kind, is_on = dice.integers(4), bool(dice.integers(3))
    if kind == 0:
        cost = dice.choice([0.25, 1, 7, math.inf, math.inf])
        board.set_blocked(tile, cost == math.inf)
        board.set_cost(tile, min(cost, 7))
        naive.costs[tile] = cost
    elif kind == 1 and beside:
        fence = frozenset([tile, *some(dice, beside, 1)])
        board.set_blocked_between(*fence, is_on)
        (naive.fences.add if is_on else naive.fences.discard)(fence)
    elif kind == 2 and max(naive.costs[tile], naive.costs[other]) < math.inf:
        board.add_link(tile, other, cost=dice.choice([0, 1, 2.5]), bidirectional=is_on)
    elif board.links:
        some(dice, board.links, 1)[0].enabled = is_on
    links = [link for link in board.links if link.enabled]
    naive.links = [(link.start, link.end, link.cost) for link in links]
    naive.links += [(link.end, link.start, link.cost) for link in links if link.bidirectional]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@settings(max_examples=30)
@given(size=sizes, seed=seeds, diagonal_cost=diagonal_costs, cut_corners=st.booleans())
def test_a_map_gives_what_the_naive_search_does(
    board_of, shape, size, seed, diagonal_cost, cut_corners
):
    dice = np.random.default_rng(seed)
    gids = dice.choice(list(COSTS), size[::-1], p=[0.55, 0.2, 0.1, 0.05, 0.1])
    rules = {"diagonal_cost": None if shape.is_hexagonal else diagonal_cost}
    rules["cut_corners"] = cut_corners
    board = board_of(gids[::-1], shape=shape, **rules)

    def naive(costs):
        return Naive(shape, size, {t: costs[gid] for t, gid in np.ndenumerate(gids.T)}, **rules)

    walker = naive(COSTS)
    check_queries(board, walker, dice)
    if WATER in gids:
        check_queries(board, naive(COSTS | {WATER: 2}), dice, terrain_costs={"water": 2})
    for _ in range(2):
        for _ in range(6):
            edit(board, walker, dice)
        check_queries(board, walker, dice)


# With an odd count of rows, Tiled's odd rows are ours too. Its shifted columns go down, not up.
ARRAY_SHAPES = {
    "square": SQUARES,
    "odd-r": Shape("hexagonal", "y", "odd", 16, 16, 8),
    "even-r": Shape("hexagonal", "y", "even", 16, 16, 8),
    "odd-q": Shape("hexagonal", "x", "even", 16, 16, 8),
    "even-q": Shape("hexagonal", "x", "odd", 16, 16, 8),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=20)
@given(seed=seeds)
def test_arrays_give_what_the_naive_search_does_after_each_edit(layout, seed):
    dice = np.random.default_rng(seed)
    costs = dice.choice([1, 1, 1, 0.1, 2.5, math.inf], (7, 6))
    board = Board(costs == math.inf, costs=np.minimum(costs, 9), layout=layout)
    naive = Naive(ARRAY_SHAPES[layout], (6, 7), dict(np.ndenumerate(costs.T)))
    for _ in range(6):
        check_queries(board, naive, dice)
        edit(board, naive, dice)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_distance_is_the_cost_on_open_ground(board_of, shape):
    size, start = (9, 11), (4, 5)
    for diagonal_cost in [None] if shape.is_hexagonal else [None, 0.6, 1, 1.5, 3]:
        board = board_of(np.ones(size[::-1], int), shape=shape, diagonal_cost=diagonal_cost)
        naive = Naive(shape, size, dict.fromkeys(np.ndindex(size), 1), diagonal_cost)
        costs = naive.costs_from(start)
        for tile in product(range(2, 7), range(3, 8)):  # No way to these meets the rim.
            assert board.distance(start, tile) == pytest.approx(costs[tile])


def test_a_range_of_three_is_37_hexagons():
    assert len(Board(np.zeros((9, 9)), layout="odd-r").reach((4, 4), 3)) == 37


def test_a_range_takes_in_costs_that_only_round_to_more():
    assert Board([[0] * 4], costs=[[0.1] * 4]).reach((0, 0), 0.3)[3, 0] == 0.3


def test_of_two_terrains_the_costliest_counts_and_infinity_forbids():
    board = Board([[0, 1, 0]], terrain={"water": [[0, 1, 0]]})
    board.set_terrain((1, 0), "reeds")
    assert board.reach((0, 0), 9, terrain_costs={"water": 2, "reeds": 4})[2, 0] == 5
    assert not board.find_path((0, 0), (2, 0), terrain_costs={"water": 1, "reeds": math.inf})
    board.set_terrain((1, 0), "reeds", False)
    assert board.reach((0, 0), 9, terrain_costs={"water": 2, "reeds": 4})[2, 0] == 3


def test_any_number_of_units_can_have_their_own_terrain_costs():
    board = Board([[0, 1]], terrain={"water": [[0, 1]]})
    for cost in [*range(1, 40), 1]:
        assert board.reach((0, 0), 99, terrain_costs={"water": cost})[1, 0] == cost


def test_a_tile_can_have_many_links_and_lose_them():
    board = Board(np.zeros((1, 100)))
    links = [board.add_link((0, 0), (column, 0), cost=0.5) for column in range(100)]
    assert len(board.reach((0, 0), 0.5)) == 100
    for link in links[:-1]:
        link.remove()
    assert board.reach((0, 0), 0.5) == {(0, 0): 0, (99, 0): 0.5}


RULES = [{"layout": layout} for layout in LAYOUTS] + [{"diagonal_cost": c} for c in (1, 1.4, 2)]


def furthest_from_line(board, path):
    """In tiles."""
    places = np.array([complex(*board.center_of(tile)) for tile in path])
    line = places[-1] - places[0]
    return abs(((places - places[0]) * line.conjugate()).imag).max() / abs(line)


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_a_path_on_open_ground_keeps_to_the_straight_line(rules):
    board, dice = Board(np.zeros((40, 40)), **rules), np.random.default_rng(0)
    for start, goal in dice.integers(1, 39, (60, 2, 2)).tolist():
        assert furthest_from_line(board, board.find_path(start, goal)) <= 0.71


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_a_path_among_rocks_keeps_near_the_straight_line(rules):
    dice = np.random.default_rng(0)
    blocked = dice.random((60, 60)) < 0.08
    board, tiles = Board(blocked, **rules), np.argwhere(~blocked.T).tolist()
    paths = [board.find_path(*some(dice, tiles, 2)) for _ in range(60)]
    assert np.mean([furthest_from_line(board, path) for path in paths]) < 2


def test_a_path_round_a_wall_is_straight_on_each_side_of_it():
    blocked = np.zeros((20, 41))
    blocked[:15, 20] = True
    board = Board(blocked, diagonal_cost=1)
    path = board.find_path((0, 5), (40, 2))
    corner = path.index((20, 15))
    assert furthest_from_line(board, path[: corner + 1]) < 1
    assert furthest_from_line(board, path[corner:]) < 1


def test_a_large_board_gives_the_same_answers_whatever_was_asked_before_and_on_any_thread():
    dice = np.random.default_rng(0)
    blocked, costs = dice.random((90, 120)) < 0.2, dice.integers(1, 4, (90, 120))
    board, tiles = Board(blocked, costs=costs), np.argwhere(~blocked.T).tolist()
    ends = [some(dice, tiles, 2) for _ in range(20)]
    paths = [Board(blocked, costs=costs).find_path(*pair) for pair in ends]
    for (start, goal), path in zip(ends, paths, strict=True):
        cost = path and sum(costs[row, column] for column, row in path[1:])
        assert board.reach(start, math.inf).get(tuple(goal)) == cost
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda pair: board.find_path(*pair), ends * 3)) == paths * 3
