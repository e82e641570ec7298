"""tcod doing a board's jobs, with the same results: a list, dict or set of `(column, row)`.

Its arrays are laid out and its searches made once, as a game would.
"""

from collections.abc import Iterable

import numpy as np
import tcod

from .maps import Costs

Tile = tuple[int, int]
UNIT = 100  # tcod's Dijkstra counts in whole numbers.


class Tcod:
    def __init__(self, costs: Costs, diagonal_cost: float | None) -> None:
        self._costs = np.ascontiguousarray(costs.T, np.int8)
        self._open = self._costs > 0
        self._diagonal = round((diagonal_cost or 0) * UNIT)
        # Of its two interfaces, this older one is the quicker for single paths.
        self._astar = tcod.path.AStar(self._costs, diagonal=diagonal_cost or 0)

    def find_path(self, start: Tile, goal: Tile) -> list[Tile]:
        return [start, *self._astar.get_path(*start, *goal)]

    def reach(
        self, start: Tile, moves: int, occupied: Iterable[Tile], cropped: bool = False
    ) -> dict[Tile, float]:
        """It has no limit on cost, so it searches all the array that it is given."""
        window, (left, bottom) = self._window(start, moves, cropped)
        costs = self._costs[window].copy()
        for column, row in occupied:
            if 0 <= column - left < costs.shape[0] and 0 <= row - bottom < costs.shape[1]:
                costs[column - left, row - bottom] = 0
        distances = tcod.path.maxarray(costs.shape)
        distances[start[0] - left, start[1] - bottom] = 0
        tcod.path.dijkstra2d(distances, costs, UNIT, self._diagonal, out=distances)
        columns, rows = np.nonzero(distances <= moves * UNIT)
        tiles = zip((columns + left).tolist(), (rows + bottom).tolist(), strict=True)
        return dict(zip(tiles, (distances[columns, rows] / UNIT).tolist(), strict=True))

    def field_of_view(self, tile: Tile, radius: int, cropped: bool = False) -> set[Tile]:
        window, (left, bottom) = self._window(tile, radius, cropped)
        seen = self._shadowcast(self._open[window], (tile[0] - left, tile[1] - bottom), radius)
        columns, rows = np.nonzero(seen)
        return set(zip((columns + left).tolist(), (rows + bottom).tolist(), strict=True))

    def view_array(self, tile: Tile, radius: int) -> np.ndarray:
        """Less than the job: a mask, with no set of tiles."""
        return self._shadowcast(self._open, tile, radius)

    def _shadowcast(self, is_open: np.ndarray, tile: Tile, radius: int) -> np.ndarray:
        return tcod.map.compute_fov(
            is_open, tile, radius, True, tcod.constants.FOV_SYMMETRIC_SHADOWCAST
        )

    def _window(self, tile: Tile, radius: int, cropped: bool) -> tuple[tuple[slice, slice], Tile]:
        """All the map, or the square round a tile that a careful game would cut out first."""
        if not cropped:
            return (slice(None), slice(None)), (0, 0)
        left, bottom = max(tile[0] - radius, 0), max(tile[1] - radius, 0)
        return (slice(left, tile[0] + radius + 1), slice(bottom, tile[1] + radius + 1)), (
            left,
            bottom,
        )
