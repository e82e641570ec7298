"""Other pathfinders, each set up once for a map and then called as its own docs say.

pyastar2d and tcod cut corners, and pyastar2d charges 1 for a diagonal, which is an easier job.
"""

import math
from collections.abc import Callable
from typing import Any

import arcade
import nano_astar
import numpy as np
import pyastar2d
import tcod
from numpy.typing import NDArray
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid as PythonGrid
from pathfinding.finder.a_star import AStarFinder
from w9_pathfinding import envs, pf

Cell = tuple[int, int]
Query = Callable[[Cell, Cell], Any]
Costs = NDArray[np.float64]  # By `[row, column]`, and infinite for a wall.


def nano(costs: Costs) -> Query:
    blocked = np.isinf(costs).astype(np.uint8)
    return lambda start, goal: nano_astar.astar(blocked, start[::-1], goal[::-1])


def pyastar(costs: Costs) -> Query:
    weights = costs.astype(np.float32)
    return lambda start, goal: pyastar2d.astar_path(weights, start[::-1], goal[::-1], True)


def whole_numbers(costs: Costs) -> NDArray[np.int8]:
    return np.where(np.isinf(costs), 0, costs).astype(np.int8)


def tcod_astar(costs: Costs) -> Query:
    """tcod has two interfaces. This older one is the quicker for single paths."""
    finder = tcod.path.AStar(whole_numbers(costs), diagonal=math.sqrt(2))
    return lambda start, goal: finder.get_path(*start[::-1], *goal[::-1])


def w9(costs: Costs) -> Query:
    grid = envs.Grid(
        np.where(np.isinf(costs), -1, costs).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    return pf.AStar(grid).find_path


def python_pathfinding(costs: Costs) -> Query:
    grid = PythonGrid(matrix=whole_numbers(costs).tolist())
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)
    return lambda start, goal: finder.find_path(grid.node(*start), grid.node(*goal), grid)


def arcade_astar(costs: Costs, shift: float, tile: int = 32) -> Query:
    """`shift` is from a multiple of `tile` to a wall's centre, in tiles. Tiled lays them at 0.5."""
    walls: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for row, column in np.argwhere(np.isinf(costs)).tolist():
        walls.append(
            arcade.SpriteSolidColor(tile, tile, (column + shift) * tile, (row + shift) * tile)
        )
    height, width = (side * tile for side in costs.shape)
    mover = arcade.SpriteSolidColor(tile // 2, tile // 2)
    barriers = arcade.AStarBarrierList(mover, walls, tile, 0, width, 0, height)

    def query(start: Cell, goal: Cell) -> Any:
        a, b = (((x + shift) * tile, (y + shift) * tile) for x, y in (start, goal))
        return arcade.astar_calculate_path(a, b, barriers)

    return query


def tcod_field(costs: Costs) -> Callable[[Cell], None]:
    weights = whole_numbers(costs)

    def field(goal: Cell) -> None:
        distances = tcod.path.maxarray(costs.shape)
        distances[goal[::-1]] = 0
        tcod.path.dijkstra2d(distances, weights, 100, 141, out=distances)

    return field


WEIGHTED = {"pyastar2d": pyastar, "tcod": tcod_astar, "w9-pathfinding": w9}
