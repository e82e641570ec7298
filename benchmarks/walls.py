"""What physics walls and obstacles cost a tick: `python -m benchmarks.walls`."""

import statistics
import time
from collections.abc import Callable

import arcade
import numpy as np
import pymunk

from pathing import Grid, GridManager


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def town(side: int) -> Grid:
    """Overlapping buildings on about a third of the ground."""
    dice, blocked = np.random.default_rng(0), np.zeros((side, side), bool)
    for row, column, height, width in dice.integers(1, [side, side, 12, 12], (side**2 // 90, 4)):
        blocked[row : row + height, column : column + width] = True
    return Grid(blocked, cell_size=32)


def measure(side: int) -> None:
    grid, space, dice = town(side), pymunk.Space(), np.random.default_rng(1)
    manager = GridManager(grid)
    set_up = milliseconds(lambda: manager.add_walls(space))
    print(f"{side}x{side}: {len(space.shapes):,} shapes in {set_up:.0f} ms")
    for count in (1, 300):
        times = []
        for _ in range(10):
            cells = dice.integers(0, side, (count, 2)).tolist()
            for _ in ("there", "back"):
                for cell in cells:
                    grid.set_blocked(cell, grid.node(cell).walkable)
                times.append(milliseconds(manager.update))
        median = statistics.median(times)
        print(f"  {count} scattered cells edited: median {median:.1f} ms, worst {max(times):.1f}")
    places = dice.integers(0, side, (100, 2)).tolist()
    doors = arcade.SpriteList(lazy=True)
    doors.extend([arcade.SpriteSolidColor(32, 32, *grid.center_of(cell)) for cell in places])
    manager.add_obstacles(doors)
    at_rest = statistics.median(milliseconds(manager.update) for _ in range(200))
    print(f"  100 obstacles at rest: {at_rest:.3f} ms")


if __name__ == "__main__":
    measure(256)
    measure(1024)
