"""Smoothing, sight and body size against plain geometry."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathing import Grid

from . import oracle
from .oracle import World, centre, worlds

RADII = st.sampled_from([0, 0.2, 0.45, 0.5, 0.6, 0.75, 1.0, 1.3])


def anywhere(world, dice):
    column, row = world.open_cell(dice)
    return (
        centre((column, row))
        if dice.random() < 0.3
        else (column + dice.random(), row + dice.random())
    )


def fits(world, point, radius):
    return world.clearance(point, point) >= radius


@settings(max_examples=500)
@given(worlds(), RADII, oracle.dice)
def test_a_smooth_path_keeps_clear_and_adds_up(world, radius, dice):
    grid, start, goal = world.grid(), anywhere(world, dice), anywhere(world, dice)
    path = grid.find_path(start, goal, radius=radius)
    assert (path is not None) == grid.is_reachable(start, goal, radius=radius)
    if radius <= 0.5:
        assert (path is not None) == (
            grid.cell_at(goal) in world.dijkstra(grid.cell_at(start), radius)
        )
    if path is None:
        return
    assert path[0] == start
    assert math.dist(path[-1], goal) <= (0 if fits(world, goal, radius) else 1.5 * radius)
    legs = [leg for index, leg in enumerate(pairwise(path)) if index not in path.links]
    for a, b in legs if fits(world, start, radius) else legs[2:]:
        assert world.clearance(a, b) >= radius - 1e-5
    if world.rule == "never":
        assert all(min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 1e-9 for a, b in legs)
    assert path.length == pytest.approx(sum(math.dist(*leg) for leg in legs))
    if radius <= 0.5:  # A wide body may walk along cell borders, where either cost applies.
        tolls = sum(link.cost for link in path.links.values())
        total = tolls + sum(world.integral(*leg) for leg in legs)
        assert path.cost == pytest.approx(total, abs=2e-3 * path.length * world.costs.max())


@settings(max_examples=300)
@given(worlds(rule="clear", links=0), st.sampled_from([0, 0.3]), oracle.dice)
def test_smoothing_never_costs_more_and_leaves_no_slack(world, radius, dice):
    grid, ends = world.grid(), (centre(world.open_cell(dice)), centre(world.open_cell(dice)))
    steps, path = (grid.find_path(*ends, radius=radius, smooth=smooth) for smooth in (False, True))
    if steps is None:
        return
    assert path.cost <= sum(world.integral(*leg) for leg in pairwise(steps)) * (1 + 1e-6)
    if np.ptp(world.costs) == 0:
        for a, b, c in zip(path[:-2], path[1:-1], path[2:], strict=True):
            assert world.clearance(a, c) < radius + 0.02
            assert radius or world.clearance(b, b) < 1e-4


@settings(max_examples=400)
@given(worlds(side=10, links=0), RADII, oracle.dice)
def test_line_of_sight(world, radius, dice):
    grid, a, b = world.grid(), anywhere(world, dice), anywhere(world, dice)
    room, sees = world.clearance(a, b), grid.has_line_of_sight(a, b, radius=radius)
    assert sees == grid.has_line_of_sight(b, a, radius=radius)
    assert room >= radius - 1e-5 if sees else room < radius + 0.02
    if sees and world.rule != "never":
        assert grid.is_reachable(a, b, radius=radius)


@settings(max_examples=200)
@given(worlds(side=10), st.floats(-3, 13), st.floats(-3, 13), RADII)
def test_nearest_walkable(world, x, y, radius):
    grid = world.grid()
    place = grid.nearest_walkable((x, y), radius=radius)
    if radius <= 0.5:
        corners = np.argwhere(~world.blocked)[:, ::-1]
        least = np.linalg.norm(np.clip((x, y), corners, corners + 1) - (x, y), axis=1).min()
        assert math.dist(place, (x, y)) <= least + 1.5 * radius + 1e-4
    if place is not None:
        assert grid.is_walkable(place)
        assert fits(world, place, radius - 1e-5)


@pytest.mark.parametrize("gap", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("upright", [False, True])
@pytest.mark.parametrize("rule", oracle.RULES)
def test_a_body_passes_every_wider_gap_and_no_narrower_one(gap, upright, rule):
    blocked = np.zeros((21, 17), bool)
    blocked[9:12] = True
    blocked[9:12, 5 : 5 + gap] = False
    grid, order = Grid(blocked.T if upright else blocked, diagonals=rule), -1 if upright else 1
    ends = (12.5, 4.5)[::order], (12.5, 16.5)[::order]
    for diameter in [*np.arange(0.05, 6, 0.1).tolist(), gap]:
        for smooth in (False, True):
            path = grid.find_path(*ends, radius=diameter / 2, smooth=smooth)
            assert (path is not None) == (diameter <= gap), diameter


def check_slanted_gap(world, ends):
    width, grid = world.widest_way_up(), world.grid()
    assert grid.find_path(*ends, radius=width / 2 + 1e-3) is None
    for diameter in (width - 0.25, width - 0.32, width - 0.6) if width > 1 else ():
        path = grid.find_path(*ends, radius=diameter / 2)
        assert path is not None, (width, diameter)
        assert min(world.clearance(*leg) for leg in pairwise(path)) >= diameter / 2 - 1e-5


@pytest.mark.parametrize("rule", ["clear", "never"])
def test_a_body_passes_between_two_corners_with_a_quarter_of_a_cell_to_spare(rule):
    for across, up in np.ndindex(7, 7):
        blocked = np.zeros((38, 24), bool)
        blocked[10:15, :9] = blocked[15 + up : 20 + up, 9 + across :] = True
        check_slanted_gap(World(blocked, np.ones(blocked.shape), rule), ((12, 5), (12, 33)))


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from([0.015, 0.04, 0.1]), st.sampled_from(oracle.RULES))
def test_a_body_passes_any_gap_a_quarter_of_a_cell_wider_than_itself(seed, walls, rule):
    blocked = np.zeros((44, 16), bool)
    blocked[16:28] = np.random.default_rng(seed).random((12, 16)) < walls
    blocked[22, 8] = True
    check_slanted_gap(World(blocked, np.ones(blocked.shape), rule), ((8, 8), (8, 36)))


@settings(max_examples=100)
@given(worlds(side=14, rule="never", walls=0.1, links=0), st.floats(0.55, 1.3), oracle.dice)
def test_with_no_diagonals_a_wide_body_keeps_clear_beside_its_ends(world, radius, dice):
    grid, points = world.grid(), [anywhere(world, dice) for _ in range(30)]
    for ends in pairwise(point for point in points if fits(world, point, radius)):
        for a, b in pairwise(grid.find_path(*ends, radius=radius) or ()):
            assert world.clearance(a, b) >= radius - 1e-5
            assert min(abs(a[0] - b[0]), abs(a[1] - b[1])) < 1e-9


@pytest.mark.parametrize(
    ("rule", "past_one", "between_two"),
    [("clear", False, False), ("one_side", True, False), ("always", True, True)],
)
def test_sight_past_corners_follows_the_diagonal_rule(rule, past_one, between_two):
    ends = (0.5, 0.5), (1.5, 1.5)
    assert Grid([[0, 1], [0, 0]], diagonals=rule).has_line_of_sight(*ends) == past_one
    assert Grid([[0, 1], [1, 0]], diagonals=rule).has_line_of_sight(*ends) == between_two
    assert not Grid([[0, 1], [0, 0]], diagonals=rule).has_line_of_sight(*ends, radius=0.01)
    assert not Grid([[0, 1, 0], [0, 1, 0]], diagonals=rule).has_line_of_sight((0.5, 1), (2.5, 1))


def test_a_path_is_pulled_taut_round_costly_ground():
    costs = np.ones((11, 21))
    costs[:8, 8:13] = 50
    path = Grid(np.zeros_like(costs), costs=costs).find_path((0.5, 0.5), (20.5, 0.5))
    assert path.points[1:-1] == pytest.approx(np.array([(8, 8), (13, 8)]), abs=1e-4)


def test_a_field_points_at_any_angle():
    field = Grid(np.zeros((60, 90))).flow_field([(80.5, 30.5)])
    assert field.direction_at((0.5, 0.5)) == pytest.approx(np.divide((8, 3), math.hypot(8, 3)))
    assert field.direction_at((80.5, 30.5)) == field.direction_at((-5, 0)) == (0, 0)
