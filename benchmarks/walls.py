"""What physics walls and obstacles cost a tick and a query: `python -m benchmarks.walls`."""

import statistics

import arcade
import numpy as np
import pymunk

from pathing import Grid, GridManager

from .timing import best_of, print_table, seconds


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


def measure_queries(count: int) -> list[str]:
    """A short path beside obstacles at rest, and the first one after an obstacle has moved."""

    def microseconds(container, moving):
        manager = GridManager(Grid(np.zeros((128, 128)), cell_size=32))
        grid, towers = manager.grid, container()
        cells = (divmod(1280 + 3 * number, 128)[::-1] for number in range(count))
        towers.extend([arcade.SpriteSolidColor(32, 32, *grid.center_of(cell)) for cell in cells])
        if towers or moving:
            manager.add_obstacles(towers)

        def queries():
            for step in range(1000):
                if moving:
                    towers[0].center_y = 336 - 32 * (step % 2)
                grid.find_path((16, 16), (208, 112))

        return 1000 * best_of(9, queries)

    def sprite_list():
        return arcade.SpriteList(lazy=True)

    times = [microseconds(sprite_list, False), microseconds(list, False)]
    moved = f"{microseconds(sprite_list, True):.0f} us" if count else ""
    return [f"{count:,}", *(f"{time:.1f} us" for time in times), moved]


if __name__ == "__main__":
    header = ["Map", "Shapes", "`add_walls`", "1 cell", "300 cells", "100 obstacles at rest"]
    print_table("Physics walls", header, map(measure, (256, 1024)))
    header = ["Obstacles", "In a `SpriteList`", "In a plain list", "After one has moved"]
    print_table("A short `find_path`", header, map(measure_queries, (0, 100, 1000, 4000)))
