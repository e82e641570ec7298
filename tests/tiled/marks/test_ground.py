import subprocess
import sys

import numpy as np
import pytest

from pathing import Grid, LevelError, load_level

from ..maps import blocked_at, chunks, drawn, element, layer, objects, properties, thing


def grid_of(path):
    ground = load_level(path).ground()
    return Grid(ground.blocked, origin=ground.origin, cell_size=ground.cell_size)


def polyline(number, x, y, points, *children, **attributes):
    return thing(number, x, y, 0, 0, element("polyline", points=points), *children, **attributes)


def test_whole_tiles_give_a_cell_each_with_row_zero_at_the_bottom(write):
    ground = load_level(write(layer("Walls", "11.. .... ...1"))).ground()
    assert (ground.origin, ground.cell_size) == ((0, 0), 16)
    assert np.argwhere(ground.blocked).tolist() == [[0, 3], [2, 0], [2, 1]]


def test_loading_does_not_import_arcade(write):
    code = (
        "import sys, pathing; level = pathing.load_level(sys.argv[1]); level.ground();"
        "level.reload(); level.poll(); assert 'arcade' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, write(layer("Walls", "1"))], check=True)


def test_the_coarsest_cell_that_fits_exactly_is_chosen(write):
    shifted = load_level(write(layer("Walls", "1. ..", offsetx=8), size=(2, 2))).ground()
    assert drawn(shifted.blocked) == ".##. .##. .... ...."
    tall = write(objects("Walls", thing(1, 0, 0, 16, 24)), size=(2, 1), tileheight=24)
    assert drawn(load_level(tall).ground().blocked) == "##.. ##.. ##.."


def test_a_large_grid_is_refined_only_to_keep_a_gap_open(write):
    def wall_with_gap(width):
        halves = thing(1, 0, 21, 29, 5), thing(2, 29 + width, 21, 1280, 5)
        return write(objects("Walls", *halves), size=(80, 80))

    for width, cell_size in ((13, 4), (5, 2)):
        grid = grid_of(wall_with_gap(width))
        assert grid.cell_size == cell_size
        assert grid.is_reachable((4, 4), (4, 1276))


def test_a_one_tile_isometric_door_admits_most_of_its_width(write):
    rows = np.zeros((9, 9), int)
    rows[4, :4] = rows[4, 5:] = 1
    options = {"orientation": "isometric", "tilewidth": 64, "tileheight": 32}
    grid = grid_of(write(layer("Walls", rows.tolist()), size=(9, 9), **options))
    # The door is 28.6 px wide. These points are three tiles to either side of it.
    assert grid.is_reachable((384, 192), (192, 96), radius=10)
    assert not grid.is_reachable((384, 192), (192, 96), radius=14.4)


@pytest.mark.parametrize(
    "wall",
    [
        polyline(1, 32, 0, "0,0 0,48"),
        polyline(1, 8, 0, "0,0 48,48"),
        polyline(1, 16, 0, "0,0 0,16 32,16 32,48"),
        thing(1, 32, 0, 0, 48),
        thing(1, 30.2, -5, 0.1, 60, rotation=3),
    ],
)
def test_nothing_passes_a_thin_wall(write, wall):
    grid = grid_of(write(objects("Walls", wall)))
    assert grid.is_reachable((2, 24), (2, 2))
    assert not grid.is_reachable((2, 24), (62, 24))


@pytest.mark.parametrize(
    ("shape", "inside", "outside"),
    [
        (thing(1, 0, 0, 64, 48, "<ellipse/>"), [(32, 24), (3, 24), (14, 9)], [(2, 2), (62, 46)]),
        (thing(1, 0, 0, 64, 48, "<capsule/>"), [(24, 1), (40, 47)], [(2, 2), (62, 46)]),
        (thing(1, 32, 8, 32, 8, rotation=90), [(28, 10), (28, 38)], [(36, 36), (20, 20)]),
        (thing(1, 16, 16, 32, 8, gid=1, rotation=90), [(20, 2), (20, 30)], [(12, 20), (30, 36)]),
    ],
)
def test_shapes_block_where_tiled_draws_them(write, shape, inside, outside):
    ground = load_level(write(objects("Walls", shape))).ground()
    assert all(blocked_at(ground, point) for point in inside)
    assert not any(blocked_at(ground, point) for point in outside)


@pytest.mark.parametrize("gap", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"orientation": "isometric", "tilewidth": 32},
        {"orientation": "oblique", "skewx": -8},
        {"orientation": "hexagonal", "hexsidelength": 8, "staggeraxis": "x"},
        {"orientation": "hexagonal", "hexsidelength": 8, "staggerindex": "even"},
        {"orientation": "staggered", "tilewidth": 32},
    ],
)
def test_a_wall_across_a_slanted_map_holds_to_its_edges(write, options, gap):
    rows = np.zeros((9, 9), int)
    rows[4:6] = 1
    rows[4:6, 4 : 4 + 2 * gap] = 0
    path = write(layer("Walls", rows.tolist()), size=(9, 9), **options)
    projection = load_level(path).contents.map.projection
    middle = np.mean(projection.cell_outline(), axis=0)
    start, goal = projection.anchors(np.array([1, 7]), np.array([1, 8])) + middle
    grid = grid_of(path)
    assert grid.is_walkable(start) and grid.is_walkable(goal)
    assert grid.is_reachable(start, goal) == gap


def test_oblique_rows_lean_by_the_skew(write):
    level = load_level(write(layer("Walls", ".... .... 1..."), orientation="oblique", skewx=8))
    assert level.bounds == (0, 0, 88, 48)
    assert [blocked_at(level.ground(), point) for point in [(28, 8), (48, 8), (4, 4)]] == [1, 0, 1]


def test_a_new_chunk_does_not_move_the_world(write):
    pieces = {(0, 0): "1. .."}
    level = load_level(write(chunks("Walls", pieces), infinite=1))
    assert level.bounds == (0, 16, 32, 48)
    pieces |= {(-2, -2): ".. .1", (0, 2): ".. 1."}
    write(chunks("Walls", pieces), chunks("Empty", {}), infinite=1, size=(30, 20))
    level.reload()
    assert level.bounds == (-32, -16, 32, 80)
    assert drawn(level.ground().blocked) == ".... .#.. ..#. .... .... ..#."
    assert blocked_at(level.ground(), (8, 40))


def test_a_chosen_cell_size(write):
    level = load_level(write(layer("Walls", ".... .1.. ....")))
    assert drawn(level.ground(32).blocked) == ".. #."
    assert level.ground(4).blocked.sum() == 16
    assert level.ground(4) is level.ground(4.0)


@pytest.mark.parametrize("cell_size", [0, -1, float("nan"), float("inf"), "8", 1e-3, 1e-320])
def test_bad_cell_sizes(write, cell_size):
    with pytest.raises(LevelError, match="cell_size"):
        load_level(write(layer("Walls", "1"))).ground(cell_size)


def pad(number, x, target=0, *children):
    """A link object at height 24, with an object property."""
    reference = element("property", name="to", type="object", value=target)
    return thing(number, x, 24, 0, 0, element("properties", reference), *children, type="link")


def links_of(write, *things):
    path = write(layer("Walls", ".... ..1. ...."), objects("Links", *things))
    return load_level(path).ground().links


def test_a_polyline_links_its_two_ends(write):
    settings = properties(cost=5, bidirectional="false", enabled=False)
    [link] = links_of(write, polyline(7, 8, 8, "0,0 9,9 48,32", settings, class_="Link", name="a"))
    assert (link.start, link.end, link.name, link.id) == ((8, 40), (56, 8), "a", 7)
    assert (link.cost, link.bidirectional, link.enabled) == (5, False, False)


@pytest.mark.parametrize("far_end", [thing(2, 48, 16, 16, 16), pad(2, 56), pad(2, 56, 1)])
def test_an_object_property_links_two_objects_once(write, far_end):
    [link] = links_of(write, pad(1, 8, 2), far_end)
    assert (link.start, link.end, link.cost, link.bidirectional) == ((8, 24), (56, 24), 0, True)


def test_a_link_on_a_wall_layer_is_no_wall(write):
    path = write(objects("Walls", polyline(1, 8, 8, "0,0 48,0", type="link")))
    assert not load_level(path).ground().blocked.any()


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (polyline(1, 8, 24, "0,0 32,0", type="link"), "ends in a wall"),
        (polyline(1, -8, 24, "0,0 32,0", type="link"), "starts off the map"),
        (polyline(1, 8, 24, "0,0 8,0", properties(cost=-1), type="link"), "a cost must be"),
        (pad(1, 8), "no other end"),
        (pad(1, 8, 99), "no other end"),
    ],
)
def test_bad_links_name_their_object(write, link, message):
    with pytest.raises(LevelError, match=f"layer 'Links', object 1: .*{message}"):
        links_of(write, link)
