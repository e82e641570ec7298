"""Every query against a naive Dijkstra, over all combinations of options."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import movingai
from pathing import Grid
from pathing.search.grid import search_state

from . import oracle
from .oracle import centre, make_world, worlds

NARROW = st.sampled_from([0, 0, 0.3, 0.5])
COORDINATE = st.integers(-8 * 64, 26 * 64).map(lambda value: value / 64)
TERRAIN_COSTS = st.dictionaries(
    st.sampled_from(["water", "ice"]), st.sampled_from([0.5, 1, 4, math.inf])
)


def check_paths(grid, world, dice, goals, radius=0, **options):
    start = world.open_cell(dice) if not world.blocked.all() else (0, 0)
    best = world.dijkstra(start, radius)
    for _ in range(goals):
        goal = world.random_cell(dice)
        ends = centre(start), centre(goal)
        path = grid.find_path(*ends, radius=radius, smooth=False, **options)
        assert grid.is_reachable(*ends, radius=radius, **options) == (goal in best)
        assert (path is not None) == (goal in best)
        if path is not None:
            assert (path[0], path[-1]) == ends
            assert path.cost == pytest.approx(best[goal], rel=1e-9)
            assert world.walked(path, radius) == pytest.approx(best[goal], rel=1e-9)


def edit(grid, world, dice, prices):
    column, row = cell = world.random_cell(dice)
    rows, columns = world.blocked.shape
    size = min(dice.choice([1, 1, 5]), columns - column), min(dice.choice([1, 1, 4]), rows - row)
    part = np.s_[row : row + size[1], column : column + size[0]]
    options = {} if size == (1, 1) else {"size": size}
    if dice.random() < 0.7:
        world.blocked[part] = closed = dice.random() < 0.4
        grid.set_blocked(cell, closed, **options)
    elif world.terrain and dice.random() < 0.5:
        world.terrain["water"][part] = present = dice.random() < 0.5
        grid.set_terrain(cell, "water", present, **options)
    else:
        world.costs[part] = cost = dice.choice(prices)
        grid.set_cost(cell, cost, **options)


@settings(max_examples=400)
@given(worlds(terrain=True), NARROW, TERRAIN_COSTS, oracle.dice)
def test_paths_are_the_cheapest(world, radius, terrain_costs, dice):
    priced = world.priced(terrain_costs)
    check_paths(world.grid(), priced, dice, 8, radius, terrain_costs=terrain_costs)


@settings(max_examples=120)
@given(worlds(terrain=True), NARROW, TERRAIN_COSTS, oracle.PRICES, oracle.dice)
def test_the_next_query_sees_edits(world, radius, terrain_costs, prices, dice):
    grid, links = world.grid(), world.links
    for _ in range(10):
        for _ in range(dice.choice([1, 1, 4])):
            edit(grid, world, dice, prices)
        if links:
            switch = dice.choice(grid.links)
            switch.enabled = not switch.enabled
            world.links = [
                item for item, link in zip(links, grid.links, strict=True) if link.enabled
            ]
        check_paths(grid, world.priced(terrain_costs), dice, 4, radius, terrain_costs=terrain_costs)


@pytest.mark.parametrize("door", [(3, 0), (3, 1), (15, 0)])
@pytest.mark.parametrize("side", [-1, 1])
def test_a_link_serves_a_room_that_an_opened_door_has_joined_to_its_own(door, side):
    blocked = np.zeros((4, 20), bool)
    blocked[2] = blocked[:2, door[0]] = blocked[:2, door[0] + 3] = True
    grid, island = Grid(blocked), centre((0, 3))
    linked, other = centre((door[0] + side, 0)), centre((door[0] - side, 0))
    grid.add_link(linked, island)
    assert not grid.is_reachable(other, island)
    grid.set_blocked(door, False)
    assert grid.is_reachable(other, island) and grid.find_path(linked, island).complete


@pytest.mark.parametrize("seed", range(12))
def test_landmarks_stay_right_through_edits(seed):
    """Only grids of this size have landmarks."""
    dice, prices = random.Random(seed), [(1,), (1, 2, 5), (0.5, 1)][seed % 3]
    rule, links = oracle.RULES[seed // 3] if seed % 2 else "clear", [0, 0, 3, 50][seed % 4]
    world = make_world(seed, (101, 104), rule=rule, walls=0.25, prices=prices, links=links)
    grid = world.grid()
    for _ in range(3):
        check_paths(grid, world, dice, 30)
        for _ in range(25):
            edit(grid, world, dice, prices)
            grid.find_path(centre(world.open_cell(dice)), centre(world.open_cell(dice)))
        world.links.append((world.open_cell(dice), world.open_cell(dice), 2, True))
        grid.add_link(*map(centre, world.links[-1][:2]), cost=2)


def test_a_landmark_follows_a_door_that_opens_at_any_moment_of_its_making():
    blocked = np.zeros((44, 44), bool)
    blocked[1:, 22] = True
    for steps in range(1, 10_000):
        grid = Grid(blocked)
        nav_graph = search_state(grid).nav_graphs.get(0, None)
        nav_graph.sync()
        landmarks = nav_graph.landmarks
        for _ in range(steps):
            landmarks.build(1)
        if landmarks.missing & 1 == 0:
            break
        grid.set_blocked((22, 43), False)
        nav_graph.sync()
        while landmarks.missing & 1:
            landmarks.build(1000)
        distances = nav_graph.graph.landmarks[0].distances.reshape(46, 46)
        assert abs(distances[44, 22] - distances[44, 24]) <= 2 + 1e-9
    assert steps > 5


@pytest.mark.parametrize("prices", [(1e-3, 1e9), (1e-6, 1e9), (1e-6, 1e3)])
def test_paths_are_the_cheapest_however_far_apart_costs_are(prices):
    """The landmarks lie far off across costly ground, where rounding is coarser than a step."""
    world, dice = make_world(0, (101, 101), prices=prices[1:]), random.Random(0)
    world.costs[30:-30, 30:-30], world.blocked[50, 50] = prices[0], False
    grid, best = world.grid(), world.dijkstra((50, 50))
    for goal in dice.sample([cell for cell, cost in best.items() if cost < 1], 100):
        path = grid.find_path((50.5, 50.5), centre(goal), smooth=False)
        assert path.cost == pytest.approx(best[goal], rel=1e-9)


@settings(max_examples=60)
@given(worlds(side=24, walls=0.1), st.floats(0.51, 2.2), oracle.PRICES, oracle.dice)
def test_a_wide_body_gets_a_fresh_grids_answers_after_edits(world, radius, prices, dice):
    world.links = []
    grid = world.grid()
    for _ in range(8):
        for _ in range(dice.choice([1, 3])):
            edit(grid, world, dice, prices)
        fresh = world.grid()
        for _ in range(5):
            ends = centre(world.random_cell(dice)), centre(world.random_cell(dice))
            ours, theirs = (item.find_path(*ends, radius=radius) for item in (grid, fresh))
            assert (ours and list(ours)) == (theirs and list(theirs))


@settings(max_examples=150)
@given(worlds(side=12), NARROW, st.integers(1, 4), oracle.dice)
def test_fields_and_nearest_goals(world, radius, count, dice):
    grid, goals = world.grid(), [world.random_cell(dice) for _ in range(count)]
    field = grid.flow_field(map(centre, goals), radius=radius)
    for _ in range(2):
        for start in [world.random_cell(dice) for _ in range(4)]:
            best = world.dijkstra(start, radius)
            cost = min(best.get(goal, math.inf) for goal in goals)
            assert field.cost_at(centre(start)) == pytest.approx(cost)
            assert field.costs[start[::-1]] == pytest.approx(cost)
            path = grid.find_nearest(centre(start), map(centre, goals), radius=radius, smooth=False)
            assert (math.inf if path is None else world.walked(path, radius)) == pytest.approx(cost)
        edit(grid, world, dice, (1, 2))


@settings(max_examples=150)
@given(worlds(), st.sampled_from([0, 1, 4.5, 20, math.inf]), oracle.dice)
def test_cells_within_a_budget(world, budget, dice):
    start = world.random_cell(dice)
    expected = {cell: cost for cell, cost in world.dijkstra(start).items() if cost <= budget + 1e-9}
    grid = world.grid()
    assert grid.cells_within(centre(start), budget) == pytest.approx(expected)
    point = grid.random_point(centre(start), within=budget, seed=7)
    assert point == grid.random_point(centre(start), within=budget, seed=7)
    assert grid.cell_at(point) in expected if expected else point is None


@settings(max_examples=200)
@given(worlds(), COORDINATE, COORDINATE, st.booleans(), oracle.dice)
def test_a_partial_path_ends_nearest_the_goal(world, x, y, smooth, dice):
    start, grid = world.open_cell(dice), world.grid()
    best = world.dijkstra(start)
    path = grid.find_path(centre(start), (x, y), partial=True, smooth=smooth)
    assert path.complete or grid.cell_at((x, y)) not in best
    assert grid.cell_at(path[-1]) in best
    if not path.complete:
        nearest = min(math.dist(centre(cell), (x, y)) for cell in best)
        assert math.dist(path[-1], (x, y)) == pytest.approx(nearest)


@given(worlds(links=0), oracle.dice)
def test_neighbours_and_regions(world, dice):
    grid, cell = world.grid(), world.open_cell(dice)
    assert sorted(grid.neighbors(cell)) == sorted(after for after, _ in world.moves(cell))
    regions = grid.regions()
    together = np.argwhere(regions == regions[cell[::-1]])[:, ::-1].tolist()
    assert set(map(tuple, together)) == set(world.dijkstra(cell))
    assert ((regions == 0) == world.blocked).all()


def test_a_path_that_fills_a_maze_outgrows_every_buffer():
    blocked = np.zeros((401, 9), bool)
    blocked[1::4, 1:] = blocked[3::4, :-1] = True
    grid = Grid(blocked)
    assert grid.find_path((8.5, 0.5), (8.5, 400.5), smooth=False).cost == 200 * 8 + 400
    taut = math.hypot(7.5, 0.5) + 199 * (1 + math.hypot(7, 1)) + math.hypot(0.5, 1.5)
    assert grid.find_path((8.5, 0.5), (8.5, 400.5)).length == pytest.approx(taut, rel=1e-5)


def test_published_lengths(data):
    for file in movingai.map_files(data):
        grid = Grid(movingai.read_blocked(file))
        for scenario in movingai.read_scenarios(file.with_suffix(".map.scen")):
            path = grid.find_path(centre(scenario.start), centre(scenario.goal), smooth=False)
            assert scenario.accepts(path.cost), (file.name, scenario)


def test_smoothed_lengths_are_near_the_true_optimum(data):
    files = sorted((data / "movingai").glob("*.anyangle.scen"))
    assert files
    for file in files:
        grid = Grid(movingai.read_blocked(file.with_suffix("").with_suffix(".map")))
        scenarios = [item for item in movingai.read_scenarios(file) if item.length]
        ratios = [grid.find_path(item.start, item.goal).length / item.length for item in scenarios]
        assert min(ratios) > 0.9999
        assert np.mean(ratios) < 1.01
