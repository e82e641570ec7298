"""Boards from Tiled maps: marks, links and reloads."""

import copy
import math
import pickle

import numpy as np
import pytest

import pathing
from pathing import Board, LevelError

from ..tiled.maps import drawn, element, layer, map_text, objects, properties, save, thing, tile
from .oracle import DIAMONDS, HEXAGONS, SHAPES, SQUARES, depth_inside, outlines, touching

OPEN = "11111 11111 11111"


def line(number, start, end, *children, **attributes):
    points = f"0,0 {end[0] - start[0]},{end[1] - start[1]}"
    return thing(number, *start, 0, 0, element("polyline", points=points), *children, **attributes)


def link(start, end, name="stairs", **values):
    return objects("Links", line(1, start, end, properties(**values), type="link", name=name))


def with_shape(*box):
    """The tile with the gid 6, with one collision shape."""
    return [tile(5, objects("", thing(1, *box)))]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_each_marked_tile_marks_just_its_own(board_of, shape):
    board = board_of("1231 4511 1111", layer("Walls", "...1 .... 1..."), shape=shape)
    assert drawn(board.blocked) == ".#.# .#.. #..."
    assert board.costs[::-1].tolist() == [[1, 1, 3, 1], [0.5, 1, 1, 1], [1, 1, 1, 1]]
    assert drawn(board.terrain["water"]) == ".... .#.. ...."


def test_a_wall_above_water_stops_swimmers(board_of):
    board = board_of("1551", layer("Walls", "..1."))
    assert set(board.reach((0, 0), 9, terrain_costs={"water": 1})) == {(0, 0), (1, 0)}


@pytest.mark.parametrize("shape", [SQUARES, *DIAMONDS, *HEXAGONS], ids=str)
def test_a_raised_layer_of_walls_marks_its_own_tiles(board_of, shape):
    walls = layer("Walls", "..... ..1.. .....", offsety=-shape.tileheight // 2)
    assert drawn(board_of(OPEN, walls, shape=shape).blocked) == "..... ..#.. ....."


@pytest.mark.parametrize(
    "shape", [each for each in SHAPES if each.orientation != "isometric"], ids=str
)
def test_an_object_marks_the_tiles_whose_centres_it_covers(board_of, shape):
    tiles = outlines(shape, 6, 6)
    top = max(y for corners in tiles.values() for _, y in corners)
    corners = [(x, top - y) for x, y in ((13.5, 9.5), (70.5, 9.5), (70.5, 43.5), (13.5, 43.5))]
    inside = {t for t in tiles if depth_inside(corners, np.mean(tiles[t], axis=0)) > 0}
    wall, mud = thing(1, 13.5, 9.5, 57, 34), thing(2, 13.5, 9.5, 57, 34, properties(cost=4.0))
    board = board_of(np.ones((6, 6), int), objects("Walls", wall), objects("Mud", mud), shape=shape)
    assert inside == {t for t in tiles if board.blocked[t[::-1]]}
    assert inside == {t for t in tiles if board.costs[t[::-1]] == 4} != set()


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_nothing_steps_or_sees_across_a_line(board_of, draw, shape, seed):
    dice, rules = np.random.default_rng(seed), {} if shape.is_hexagonal else {"diagonal_cost": 1}
    middle, along = dice.uniform(36, 56, 2), dice.normal(size=2) * 5000
    ground, wall = np.ones((7, 7), int), objects("Walls", line(1, middle - along, middle + along))
    board = board_of(ground, wall, shape=shape, **rules)
    (ax, ay), (bx, by) = pathing.load_level(draw(ground, wall, shape=shape)).objects[0].points
    left = set()
    for each in np.ndindex(7, 7):
        x, y = board.center_of(each)
        if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
            left.add(each)
    assert 0 < len(left) < 49
    for each, beside in touching(shape, 7, 7)[0].items():
        own = left if each in left else set(np.ndindex(7, 7)) - left
        assert beside & own <= set(board.neighbors(each)) <= own
        assert board.field_of_view(each, math.inf) <= own


def test_a_post_between_four_tiles_stops_only_the_diagonals(board_of):
    board = board_of("11 11", objects("Walls", thing(1, 14, 14, 4, 4)), diagonal_cost=1)
    assert sorted(board.neighbors((0, 0))) == [(0, 1), (1, 0)]


def test_a_diagonal_may_cut_the_corner_of_an_object(board_of):
    board = board_of(OPEN, objects("Walls", thing(1, 16, 0, 32, 32)), diagonal_cost=1)
    assert board.find_path((0, 1), (1, 0)) == [(0, 1), (1, 0)]


def test_a_trunk_blocks_its_tile_and_a_fence_only_its_side(board_of):
    assert drawn(board_of("161", tiles=with_shape(5, 9, 6, 6)).blocked) == ".#."
    board = board_of("161", tiles=with_shape(14, 0, 2, 16))
    assert not board.blocked.any() and board.neighbors((1, 0)) == [(0, 0)]


def test_a_brook_between_tiles_stops_only_those_who_cannot_swim(board_of):
    brook = line(1, (16, 0), (16, 16), properties(collides=True, terrain="water"))
    board = board_of("11", objects("Brook", brook))
    assert board.neighbors((0, 0)) == [] and board.field_of_view((0, 0), 1) == {(0, 0)}
    assert board.neighbors((0, 0), terrain_costs={"water": 1}) == [(1, 0)]
    assert (1, 0) in board.field_of_view((0, 0), 1, see_over=["water"])


def test_a_road_drawn_as_a_line_prices_the_tiles_under_it(board_of):
    road = line(1, (3, 20), (45, 20), properties(cost=0.5))
    assert drawn(board_of(OPEN, objects("Roads", road)).costs == 0.5) == "..... ###.. ....."


@pytest.mark.parametrize("scaling", [1, 3])
def test_a_links_cost_in_pixels_becomes_moves(draw, scaling):
    path = draw("12221", link((8, 8), (72, 8), cost=32.0, one_way=True, sound="creak"))
    board = Board.from_level(pathing.load_level(path, scaling=scaling))
    assert board.reach((0, 0), 9) == {(0, 0): 0, (4, 0): 2}
    assert board.find_path((4, 0), (0, 0)) is None
    (stairs,) = board.links_named("stairs")
    assert (stairs.start, stairs.end, stairs.data["sound"]) == ((0, 0), (4, 0), "creak")
    with pytest.raises(ValueError, match="no link named 'lift'; it has 'stairs'"):
        board.links_named("lift")


def test_faults_in_a_map_are_named(draw):
    with pytest.raises(LevelError, match="this link ends in a wall"):
        Board.from_level(pathing.load_level(draw("12221", link((8, 8), (56, 8)))))
    path = save(draw("1"), map_text(layer("Floor", "1111 1111 1111")))
    with pytest.raises(LevelError, match="obstacles="):
        Board.from_level(pathing.load_level(path))
    save(path, map_text(objects("Walls", thing(1, 0, 0, 5, 5)), size=(3000, 3000)))
    with pytest.raises(LevelError, match="3000 x 3000 tiles; the limit for a board"):
        Board.from_level(pathing.load_level(path))


@pytest.mark.parametrize("shape", [SQUARES, HEXAGONS[0]], ids=str)
def test_a_save_changes_what_it_changed_and_keeps_the_games_edits(draw, shape):
    level = pathing.load_level(draw("11211", shape=shape))
    board, untouched = Board.from_level(level), Board.from_level(level)
    board.set_cost((1, 0), 5)
    board.set_blocked((4, 0))
    assert board.find_path((0, 0), (3, 0)) is None and len(board.field_of_view((0, 0), 2)) == 3
    draw("11311", shape=shape)
    level.reload()
    assert board.reach((0, 0), 99) == {(0, 0): 0, (1, 0): 5, (2, 0): 8, (3, 0): 9}
    assert untouched.reach((0, 0), 99)[4, 0] == 6


def test_a_save_moves_thin_walls_and_links(draw):
    def fence(x):
        return objects("Walls", line(2, (x, 0), (x, 16)))

    level = pathing.load_level(draw("11111", fence(16), link((8, 8), (72, 8), cost=160.0)))
    board = Board.from_level(level)
    (stairs,) = board.links
    assert board.reach((0, 0), 10) == {(0, 0): 0, (4, 0): 10}
    draw("11111", fence(32), link((8, 8), (56, 8), cost=160.0))
    level.reload()
    assert board.reach((0, 0), 10) == {(0, 0): 0, (1, 0): 1, (3, 0): 10}
    assert board.links_named("stairs") == [stairs]
    draw("11111")
    level.reload()
    assert board.reach((0, 0), 10)[4, 0] == 4 and board.links == ()


def test_a_resized_map_keeps_the_edits_that_still_fit(draw):
    level = pathing.load_level(draw("11111"))
    board = Board.from_level(level)
    board.set_cost((1, 0), 5)
    board.set_blocked_between((1, 0), (2, 0))
    kept, lost = board.add_link((0, 0), (3, 0), cost=7), board.add_link((0, 0), (4, 0))
    draw("2222 1111")
    level.reload()
    assert (board.columns, board.rows, board.links, lost.enabled) == (4, 2, (kept,), False)
    assert board.reach((0, 0), 99) == {(0, 0): 0, (1, 0): 5, (3, 0): 7, (2, 0): 8}
    kept.enabled = False
    assert len(board.reach((0, 0), 99)) == 2


def test_a_save_that_no_board_can_come_from_keeps_the_last_good_one(draw):
    level = pathing.load_level(draw("12221", link((8, 8), (72, 8))))
    board = Board.from_level(level)
    draw("12222", link((8, 8), (72, 8)))
    with pytest.raises(LevelError, match="ends in a wall"):
        level.reload()
    assert board.find_path((0, 0), (4, 0)) == [(0, 0), (4, 0)]


def test_a_board_with_diagonals_outlives_a_save_that_makes_hexagons(draw):
    level = pathing.load_level(draw(OPEN))
    board = Board.from_level(level, diagonal_cost=1.5)
    draw(OPEN, shape=HEXAGONS[2])
    level.reload()
    assert sorted(board.reach((2, 1), 1).values()) == [0, *[1] * 6]
    assert copy.copy(board).distance((0, 0), (4, 0)) == 4


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_is_a_board_of_its_own(board_of, clone):
    board = board_of("13221", link((24, 8), (72, 8)))
    before, twin = board.reach((0, 0), 9), clone(board)
    assert twin.reach((0, 0), 9) == before == {(0, 0): 0, (1, 0): 3, (4, 0): 3}
    twin.links[0].enabled = False
    twin.set_cost((1, 0), 1)
    assert (twin.reach((0, 0), 9), board.reach((0, 0), 9)) == ({(0, 0): 0, (1, 0): 1}, before)
