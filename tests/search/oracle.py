"""Naive answers that share no code with the kernels. Cells are one unit wide."""

import heapq
import math
import random
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from pathing import Grid

RULES = ["clear", "one_side", "always", "never"]
STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def centre(cell):
    return cell[0] + 0.5, cell[1] + 0.5


@dataclass
class World:
    blocked: np.ndarray
    costs: np.ndarray
    rule: str = "clear"
    terrain: dict = field(default_factory=dict)
    links: list = field(default_factory=list)  # Of (cell, cell, cost, both ways).

    def grid(self):
        grid = Grid(self.blocked, costs=self.costs, diagonals=self.rule, terrain=self.terrain)
        for a, b, cost, both in self.links:
            grid.add_link(centre(a), centre(b), cost=cost, bidirectional=both)
        return grid

    def priced(self, terrain_costs):
        """The world as one who has these terrain costs sees it."""
        blocked, costs = self.blocked.copy(), self.costs.copy()
        for index in np.ndindex(blocked.shape):
            prices = [cost for name, cost in terrain_costs.items() if self.terrain[name][index]]
            if prices:
                blocked[index], costs[index] = max(prices) == math.inf, max(prices)
        return World(blocked, costs, self.rule, {}, self.links)

    def is_open(self, column, row):
        rows, columns = self.blocked.shape
        return 0 <= column < columns and 0 <= row < rows and not self.blocked[row, column]

    def random_cell(self, dice):
        return dice.randrange(self.blocked.shape[1]), dice.randrange(self.blocked.shape[0])

    def open_cell(self, dice):
        row, column = dice.choice(np.argwhere(~self.blocked).tolist())
        return column, row

    def moves(self, cell, radius=0):
        rule = "clear" if radius and self.rule != "never" else self.rule
        column, row = cell
        for x, y in STEPS:
            sides = self.is_open(column + x, row) + self.is_open(column, row + y)
            needed = {"clear": 2, "one_side": 1, "always": 0, "never": 3}[rule] if x and y else 0
            if self.is_open(column + x, row + y) and sides >= needed:
                yield (column + x, row + y), math.hypot(x, y) * self.costs[row + y, column + x]
        for a, b, cost, both in self.links:
            for start, end in [(a, b), (b, a)] if both else [(a, b)]:
                if start == cell and self.is_open(*end):
                    yield end, cost

    def dijkstra(self, start, radius=0):
        best, queue = {}, [(0.0, start)] if self.is_open(*start) else []
        while queue:
            cost, cell = heapq.heappop(queue)
            if cell not in best:
                best[cell] = cost
                for after, step in self.moves(cell, radius):
                    heapq.heappush(queue, (cost + step, after))
        return best

    def walked(self, path, radius=0):
        """The cost of an unsmoothed path, each step of which must be legal."""
        cells = [(math.floor(x), math.floor(y)) for x, y in path]
        return sum(
            min(cost for after, cost in self.moves(a, radius) if after == b)
            for a, b in pairwise(cells)
        )

    def clearance(self, a, b):
        """The least distance from points all along a segment to a wall; negative inside one."""
        rows, columns = np.nonzero(np.pad(self.blocked, 1, constant_values=True))
        walls = np.column_stack([columns, rows]) - 0.5
        points = np.linspace(a, b, int(math.dist(a, b) * 40) + 2)
        beside = np.abs(points[::40, None] - walls).max(axis=2).min(axis=0)
        walls = walls[beside <= 1.5 * beside.min() + 2]  # No other can be the nearest.
        outside = np.abs(points[:, None] - walls) - 0.5
        depth = np.minimum(outside.max(axis=2), 0)
        return (np.linalg.norm(np.maximum(outside, 0), axis=2) + depth).min()

    def widest_way_up(self):
        """The diameter of the widest body that can get from below every wall to above them all.

        A body is stopped by a chain of walls from side to side whose gaps are all too narrow.
        """
        rows, columns = np.nonzero(self.blocked)
        widest, best = columns.astype(float), self.blocked.shape[1]  # Of a chain from the left.
        done = np.zeros(len(rows), bool)
        for _ in rows:
            wall = np.where(done, math.inf, widest).argmin()
            done[wall] = True
            best = min(best, max(widest[wall], self.blocked.shape[1] - 1 - columns[wall]))
            gaps = np.hypot(
                *(np.maximum(abs(axis - axis[wall]) - 1, 0) for axis in (rows, columns))
            )
            widest = np.minimum(widest, np.maximum(gaps, widest[wall]))
        return best

    def integral(self, a, b):
        shares = (np.arange(4000) + 0.5) / 4000
        x, y = (np.array(a) + shares[:, None] * np.subtract(b, a)).astype(int).T
        return self.costs[y, x].mean() * math.dist(a, b)


def make_world(seed, shape, *, rule="clear", walls=0.2, prices=(1,), links=0, terrain=False):
    """Noise and rectangles of wall, with patches of cost and terrain."""
    numbers, dice = np.random.default_rng(seed), random.Random(seed)

    def patches(values):
        side = dice.choice([1, 3, 6])
        coarse = numbers.choice(values, (shape[0] // side + 1, shape[1] // side + 1))
        return np.kron(coarse, np.ones((side, side), coarse.dtype))[: shape[0], : shape[1]]

    blocked = patches(numbers.random(50) < walls)
    blocked[0, 0] = False
    world = World(blocked, patches(np.array(prices, float)), rule)
    if terrain:
        world.terrain = {name: patches([True, False, False]) for name in ("water", "ice")}
    for _ in range(links):
        ends = world.open_cell(dice), world.open_cell(dice)
        world.links.append((*ends, dice.choice([0, 0, 1.5, 9]), dice.random() < 0.5))
    return world


PRICES = st.sampled_from([(1,), (3,), (1, 1, 2, 5), (0.5, 1), (0.1, 0.7, 1, 300)])


def worlds(side=18, **choices):
    options = {
        "rule": st.sampled_from(RULES),
        "walls": st.sampled_from([0, 0.1, 0.25, 0.4]),
        "prices": PRICES,
        "links": st.sampled_from([0, 0, 1, 6]),
    }
    options |= {name: st.just(value) for name, value in choices.items()}
    shapes = st.tuples(st.integers(1, side), st.integers(1, side))
    return st.builds(make_world, st.integers(0, 10**6), shapes, **options)


dice = st.integers(0, 10**6).map(random.Random)
