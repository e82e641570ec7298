"""What physics walls and obstacles cost a tick: `python -m benchmarks.walls`."""

import statistics

import arcade
import numpy as np
import pymunk

from pathing import Grid, GridManager

from .timing import print_table, seconds


def town(side: int) -> Grid:
    """Overlapping buildings on about a third of the ground."""
    dice, blocked = np.random.default_rng(0), np.zeros((side, side), bool)
    for row, column, height, width in dice.integers(1, [side, side, 12, 12], (side**2 // 90, 4)):
        blocked[row : row + height, column : column + width] = True
    return Grid(blocked, cell_size=32)


def measure(side: int) -> list[str]:
    grid, space, dice = town(side), pymunk.Space(), np.random.default_rng(1)
    manager = GridManager(grid)
    set_up = seconds(lambda: manager.add_walls(space))
    row = [f"{side}x{side}", f"{len(space.shapes):,}", f"{1000 * set_up:,.0f} ms"]
    for count in (1, 300):
        times = []
        for _ in range(10):
            cells = dice.integers(0, side, (count, 2)).tolist()
            for _ in ("there", "back"):
                for cell in cells:
                    grid.set_blocked(cell, grid.node(cell).walkable)
                times.append(1000 * seconds(manager.update))
        row.append(f"{statistics.median(times):.1f} ms, worst {max(times):.1f}")
    places = dice.integers(0, side, (100, 2)).tolist()
    doors = arcade.SpriteList(lazy=True)
    doors.extend([arcade.SpriteSolidColor(32, 32, *grid.center_of(cell)) for cell in places])
    manager.add_obstacles(doors)
    at_rest = statistics.median(seconds(manager.update) for _ in range(200))
    return [*row, f"{1000 * at_rest:.2f} ms"]


if __name__ == "__main__":
    header = ["Map", "Shapes", "`add_walls`", "1 cell", "300 cells", "100 obstacles at rest"]
    print_table("Physics walls", header, map(measure, (256, 1024)))
