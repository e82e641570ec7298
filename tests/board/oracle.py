"""Tiles as the polygons that Tiled draws, and a naive search whose neighbours come from those."""

import math
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np


class Shape(NamedTuple):
    """The attributes of a map in Tiled that say where its tiles are."""

    orientation: str
    staggeraxis: str = "y"
    staggerindex: str = "odd"
    tilewidth: int = 32
    tileheight: int = 16
    hexsidelength: int = 0

    def __str__(self):
        return "-".join(map(str, self))

    @property
    def is_hexagonal(self):
        return self.orientation == "hexagonal"


STAGGERS = list(product("xy", ("odd", "even")))
SQUARES = Shape("orthogonal", tilewidth=16)
HEXAGONS = [Shape("hexagonal", *stagger, 32, 24, 10) for stagger in STAGGERS]
DIAMONDS = [Shape("isometric"), *(Shape("staggered", *stagger) for stagger in STAGGERS)]
SHAPES = [SQUARES, Shape("orthogonal"), *DIAMONDS, *HEXAGONS]


def _on_screen(shape, column, row, rows):
    """A tile's corners, with rows and y counted down from the top."""
    width, height = shape.tilewidth, shape.tileheight
    if shape.orientation == "orthogonal":
        return [
            ((column + x) * width, (row + y) * height) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))
        ]
    side = shape.hexsidelength
    if shape.staggeraxis == "x":
        turned = shape._replace(staggeraxis="y", tilewidth=height, tileheight=width)
        return [(x, y) for y, x in _on_screen(turned, row, column, None)]
    slant = (height - side) / 2
    if shape.orientation == "isometric":
        left, top = (column - row + rows - 1) * width / 2, (column + row) * slant
    else:
        is_shifted = row % 2 == (shape.staggerindex == "odd")
        left, top = (column + is_shifted / 2) * width, row * (slant + side)
    corners = [
        (0.5, 0),
        (1, slant),
        (1, slant + side),
        (0.5, height),
        (0, slant + side),
        (0, slant),
    ]
    return list(dict.fromkeys((left + x * width, top + y) for x, y in corners))


@cache
def outlines(shape, columns, rows):
    """By `(column, row)` with row 0 at the bottom, each tile's corners in the world."""
    drawn = {
        (column, rows - 1 - row): _on_screen(shape, column, row, rows)
        for column, row in product(range(columns), range(rows))
    }
    bottom = max(y for corners in drawn.values() for _, y in corners)
    return {tile: [(x, bottom - y) for x, y in corners] for tile, corners in drawn.items()}


@cache
def touching(shape, columns, rows):
    """For each tile, those that share a side with it; and those that share only a corner."""
    tiles = outlines(shape, columns, rows)
    sides, corners = ({tile: set() for tile in tiles} for _ in range(2))
    for a, b in permutations(tiles, 2):
        if shared := set(tiles[a]) & set(tiles[b]):
            (sides if len(shared) == 2 else corners)[a].add(b)
    return sides, corners


def depth_inside(corners, point):
    """How far a point is inside a convex outline; negative outside."""
    ring = np.array([complex(*corner) for corner in corners]) - complex(*point)
    edges = np.roll(ring, -1) - ring
    depths = (ring.conj() * edges).imag / abs(edges)
    return (depths * np.sign(depths.sum())).min()


@dataclass
class Naive:
    """The rules of a board, written out."""

    shape: Shape
    size: tuple
    costs: dict  # By tile; infinite for a wall.
    diagonal_cost: float | None = None
    cut_corners: bool = True
    links: list = field(default_factory=list)  # Start, end and cost, one way.
    fences: set = field(default_factory=set)  # Each is a frozenset of two tiles.

    def steps(self, tile):
        """Where a step leads, and its cost."""
        sides, corners = touching(self.shape, *self.size)
        lengths = {other: 1 for other in sides[tile] if not self._is_fenced(tile, other)}
        for other in corners[tile] if self.diagonal_cost else ():
            beside = sides[tile] & sides[other]
            unfenced = [each for each in beside if not self._is_fenced(tile, each, other)]
            ways_round = sum(self.costs[each] < math.inf for each in unfenced)
            slips_between = len(unfenced) == len(beside)
            if ways_round == 2 or (self.cut_corners and (ways_round or slips_between)):
                lengths[other] = self.diagonal_cost
        return {
            other: length * self.costs[other]
            for other, length in lengths.items()
            if self.costs[other] < math.inf
        }

    def ways(self, tile):
        """Its steps and links."""
        ways = self.steps(tile)
        for start, end, cost in self.links:
            if start == tile and self.costs[end] < math.inf:
                ways[end] = min(cost, ways.get(end, math.inf))
        return ways

    def costs_from(self, start, closed=()):
        settled, frontier = {}, {start: 0}
        while frontier:
            tile = min(frontier, key=frontier.get)
            settled[tile] = frontier.pop(tile)
            for other, cost in self.ways(tile).items():
                if other not in settled and other not in closed:
                    frontier[other] = min(settled[tile] + cost, frontier.get(other, math.inf))
        return settled

    def _is_fenced(self, *walk):
        return any(frozenset(walk[at : at + 2]) in self.fences for at in range(len(walk) - 1))
