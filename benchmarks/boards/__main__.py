"""`Board` beside tcod: paths, ranges and fields of view, and how a board grows with its map."""

import argparse
import math
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np

import pathing

from ..timing import best_of, geometric_mean, print_table, seconds
from .maps import MAPS, Costs
from .peer import Tcod, Tile

SIZES = (80, 50), (256, 256)
QUERIES = 200
MOVES, UNITS, RADIUS = 6, 20, 10
DIAGONAL_COST = 1.5
LONG_PASS = 0.3  # Seconds.


class Case:
    """One map for both, and the tiles that are asked about. All of those are joined on foot."""

    def __init__(
        self, name: str, size: tuple[int, int], diagonal_cost: float | None, seed: int
    ) -> None:
        self.dice = np.random.default_rng(seed)
        self.label = [name, f"{size[0]}x{size[1]}"]
        self.costs = MAPS[name](self.dice, size[::-1])
        self.board = board_of(self.costs, diagonal_cost=diagonal_cost)
        self.peer, self._diagonal_cost = Tcod(self.costs, diagonal_cost), diagonal_cost or 0
        starts = self.dice.permutation(np.argwhere(self.costs.T))[:5].tolist()
        self._ground = sorted(max((self.board.reach(tile, math.inf) for tile in starts), key=len))

    def tiles(self) -> list[Tile]:
        return [
            self._ground[index] for index in self.dice.integers(len(self._ground), size=QUERIES)
        ]

    def units_near(self, tile: Tile) -> list[Tile]:
        near = list(self.board.reach(tile, 3 * MOVES))[1:]
        return [near[index] for index in self.dice.permutation(len(near))[:UNITS]]

    def cost_of(self, path: list[Tile]) -> float:
        return sum(
            self.costs[b[1], b[0]] * (1 if a[0] == b[0] or a[1] == b[1] else self._diagonal_cost)
            for a, b in pairwise(path)
        )


def board_of(costs: Costs, **options: object) -> pathing.Board:
    return pathing.Board(costs == 0, costs=np.maximum(costs, 1), **options)


def micros(query: Callable[..., object], arguments: Sequence[tuple]) -> float:
    """The mean time of a call, in the best of five passes, or in one that is long enough."""

    def ask_all() -> None:
        for each in arguments:
            query(*each)

    first = seconds(ask_all)
    return (first if first > LONG_PASS else min(first, best_of(4, ask_all))) / len(arguments) * 1e6


def ratio_rows(timed: Iterator[tuple[list[str], list[float]]]) -> Iterator[list[str]]:
    """Our time, then each of tcod's with its ratio to ours, and last the mean ratios."""
    ratios = []
    for label, (ours, *others) in timed:
        ratios.append([other / ours for other in others])
        yield [*label, f"{ours:,.1f}", *(f"{other:,.0f} ({other / ours:.1f}x)" for other in others)]
    means = [f"**{geometric_mean(column):.1f}x**" for column in zip(*ratios, strict=True)]
    yield ["**Geometric mean**", *[""] * len(label), *means]


def paths(seed: int) -> Iterator[tuple[list[str], list[float]]]:
    for size, name, diagonal_cost in product(SIZES, MAPS, (None, DIAGONAL_COST)):
        case = Case(name, size, diagonal_cost, seed)
        ends = list(zip(case.tiles(), case.tiles(), strict=True))
        finders = case.board.find_path, case.peer.find_path
        for pair in ends:
            ours, theirs = (case.cost_of(find(*pair)) for find in finders)
            assert ours <= theirs, pair
        yield [*case.label, "8" if diagonal_cost else "4"], [micros(find, ends) for find in finders]


def ranges(seed: int) -> Iterator[tuple[list[str], list[float]]]:
    for size, name in product(SIZES, MAPS):
        case = Case(name, size, DIAGONAL_COST, seed)
        asked = [(tile, case.units_near(tile)) for tile in case.tiles()]
        queries = [
            lambda tile, units, case=case: case.board.reach(tile, MOVES, occupied=units),
            lambda tile, units, case=case: case.peer.reach(tile, MOVES, units),
            lambda tile, units, case=case: case.peer.reach(tile, MOVES, units, True),
        ]
        assert all(queries[0](*each) == queries[2](*each) for each in asked)
        yield case.label, [micros(query, asked) for query in queries]


def views(seed: int) -> Iterator[tuple[list[str], list[float]]]:
    for size, name in product(SIZES, MAPS):
        case = Case(name, size, None, seed)
        board, peer, asked = case.board, case.peer, [(tile, RADIUS) for tile in case.tiles()]
        cropped = partial(peer.field_of_view, cropped=True)
        queries = board.field_of_view, peer.field_of_view, cropped, peer.view_array
        yield case.label, [micros(query, asked) for query in queries]


def growth(seed: int) -> Iterator[list[str]]:
    for layout, (columns, rows) in product(("square", "odd-r"), (*SIZES, (1024, 1024))):
        dice = np.random.default_rng(seed)
        costs = MAPS["hills"](dice, (rows, columns))
        tiles = [tuple(tile) for tile in dice.permutation(np.argwhere(costs.T))[:QUERIES].tolist()]

        def first_answers(costs=costs, layout=layout, tile=tiles[0]) -> pathing.Board:
            board = board_of(costs, layout=layout)
            board.reach(tile, MOVES), board.field_of_view(tile, RADIUS)
            return board

        making = seconds(first_answers)
        tracemalloc.start()
        board = first_answers()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()

        def edit(tile: Tile, board: pathing.Board = board) -> None:
            board.set_blocked(tile, not board.blocked[tile[::-1]])
            board.neighbors(tile)

        times = (
            micros(board.find_path, list(pairwise(tiles[:41]))),
            micros(board.reach, [(tile, MOVES) for tile in tiles]),
            micros(board.field_of_view, [(tile, RADIUS) for tile in tiles]),
            micros(edit, [(tile,) for tile in tiles]),
        )
        size = [layout, f"{columns}x{rows}", f"{making * 1e3:.1f} ms", f"{held / 1e6:.1f} MB"]
        yield [*size, *(f"{time:,.1f}" for time in times)]


TABLES = {
    "paths": (["Map", "Size", "Neighbours", "Board", "tcod"], lambda seed: ratio_rows(paths(seed))),
    "ranges": (
        ["Map", "Size", "Board", "tcod", "tcod, cropped"],
        lambda seed: ratio_rows(ranges(seed)),
    ),
    "views": (
        ["Map", "Size", "Board", "tcod", "tcod, cropped", "tcod, mask only"],
        lambda seed: ratio_rows(views(seed)),
    ),
    "growth": (
        ["Layout", "Size", "First answers", "Memory", "Path", "Range", "View", "Edit"],
        growth,
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=TABLES, help="these tables")
    parser.add_argument("--seed", type=int, default=1, help="for the maps and the queries")
    options = parser.parse_args()
    pathing.warm_up(game="turn_based")
    for name in options.only:
        header, rows = TABLES[name]
        print_table(f"{name.title()}, in microseconds", header, rows(options.seed))


if __name__ == "__main__":
    main()
