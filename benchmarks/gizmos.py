"""What gizmos add to drawing a scene: `python -m benchmarks.gizmos`. It needs no screen."""

import os

os.environ.setdefault("ARCADE_HEADLESS", "True")

import random
import statistics
from collections.abc import Callable

import arcade
import numpy as np

import pathing

from .timing import print_table, seconds
from .walls import town

SIDE, AGENTS = 512, 1000


def tiles_of(grid: pathing.Grid) -> arcade.SpriteList:
    """One layer of tiles: the cheapest scene that a map of this size has."""
    floor, wall = (
        arcade.load_texture(f":resources:images/tiles/{name}Center.png")
        for name in ("sand", "stone")
    )
    tiles = arcade.SpriteList(capacity=grid.blocked.size)
    for (row, column), blocked in np.ndenumerate(grid.blocked):
        place = grid.center_of((column, row))
        tiles.append(arcade.BasicSprite(wall if blocked else floor, 0.25, *place))
    return tiles


def main() -> None:
    window = arcade.Window(1280, 720, antialiasing=False)
    grid, dice = town(SIDE), random.Random(0)
    nav, tiles, sprites = pathing.Navigation(pathing.GridManager(grid)), tiles_of(grid), []
    middle = grid.nearest_walkable(grid.center_of((SIDE // 2, SIDE // 2)), radius=40)
    player = arcade.SpriteSolidColor(20, 20, *middle)
    for number in range(AGENTS):
        start = grid.random_point(middle, within=3000, seed=dice, radius=10)
        sprites.append(arcade.SpriteSolidColor(20, 20, *start))
        agent = nav.add_agent(sprites[-1], speed=100, radius=10)
        if number % 2:
            agent.chase(player)
        else:
            agent.target_position = grid.random_point(middle, seed=dice, radius=10)
    tiles.extend(sprites)
    for _ in range(120):
        nav.update(1 / 60)

    def timed(draw: Callable[[], None]) -> float:
        return 1000 * seconds(lambda: (draw(), window.ctx.finish()))

    def compare(title: str, zoom: float) -> list[str]:
        camera, frames = arcade.Camera2D(position=middle, zoom=zoom), []
        for _ in range(40):
            nav.update(1 / 60)
            camera.position += (8, 0)
            camera.use()
            timed(window.clear)
            frames.append((timed(tiles.draw), timed(nav.draw_gizmos)))
        scene, gizmos = map(statistics.median, zip(*frames, strict=True))
        return [title, f"{scene:.1f} ms", f"{gizmos:.2f} ms", f"{gizmos / scene:.2f}"]

    whole_map = window.height / (SIDE * grid.cell_size)
    rows = [compare("Default set", 1), compare("Default set, whole map in view", whole_map)]
    for switch in nav.gizmos.SWITCHES:
        setattr(nav.gizmos, switch, True)
    rows += [compare("Every switch", 1), compare("Every switch, whole map in view", whole_map)]
    nav.gizmos.enabled = False
    rows.append(compare("Switched off", 1))
    title = f"{SIDE}x{SIDE}, {AGENTS} agents, 1280x720 on {window.ctx.info.RENDERER}"
    print_table(title, ["Drawn", "Scene", "Gizmos", "Ratio"], rows)


if __name__ == "__main__":
    main()
