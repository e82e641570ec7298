"""Times the slowest tick under heavy planning, and how long agents wait for their first routes.

python -m benchmarks.search.frames [--data FOLDER] [--sides N ...] [NAME ...]

The yardstick is a bare loop that sets the positions of 5,000 sprites. Each scene is played twice.
It does the same work both times, so the quicker of the two times of a tick leaves out the noise.
"""

import argparse
import gc
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import arcade
import numpy as np

import pathing

from .. import movingai, scenes
from ..crowd import bare_loop, stroll
from ..scenes import TICK, TILE, Mask, Scene
from ..timing import print_table, seconds

AGENTS, TICKS = 1000, 240
Play = tuple[Scene, Callable[[int], object]]  # And what the game does before each tick.
Row = list[object]


def fine_scene(tiles: Mask) -> Scene:
    """Cells of 4 pixels, as a map with odd shapes has. There every agent is a wide body."""
    return Scene(
        pathing.GridManager(pathing.Grid(np.kron(tiles, np.ones((8, 8), bool)), cell_size=4))
    )


def fine_points(scene: Scene, count: int) -> list[scenes.Point]:
    points = scene.open_points(count)
    return [scene.grid.nearest_walkable((x / 8, y / 8), radius=10) for x, y in points]


def send(scene: Scene, options: Callable[[int], dict] = lambda _: {}) -> list:
    """A thousand agents, each on its way to a goal of its own."""
    points = scene.open_points(2 * AGENTS)
    agents = [scene.add(point, **options(index)) for index, point in enumerate(points[::2])]
    for agent, goal in zip(agents, points[1::2], strict=True):
        agent.target_position = goal
    return agents


def own_goals(blocked: Mask) -> Play:
    send(scene := Scene(blocked))
    return scene, lambda _: None


def door(blocked: Mask) -> Play:
    """The one way through a wall across the map opens or shuts on every tick."""
    middle, blocked = len(blocked) // 2, blocked.copy()
    blocked[middle - 2 : middle + 3], blocked[middle, 2:] = False, True
    blocked[middle, :2], blocked[middle, middle] = True, False
    send(scene := Scene(blocked))
    return scene, lambda tick: scene.grid.set_blocked((middle, middle), tick % 2 == 0)


def wanders(blocked: Mask) -> Play:
    scene = Scene(blocked)
    for point in scene.open_points(AGENTS):
        scene.add(point).wander(distance=len(blocked) * TILE / 2)
    return scene, lambda _: None


def terrains(blocked: Mask) -> Play:
    """Eight sets of terrain costs, and an edit on every tick."""
    scene = Scene(blocked, terrain={"mud": np.roll(blocked, 7, 0) & ~blocked})
    send(scene, lambda index: {"terrain_costs": {"mud": 1.5 + index % 8 / 10}})

    def flip(_: int) -> None:
        column, row = (scene.dice.randrange(len(blocked)) for _ in range(2))
        scene.grid.set_blocked((column, row), not scene.grid.blocked[row, column])

    return scene, flip


def radius(blocked: Mask) -> Play:
    """One of the agents swells to four cells across, and shrinks again."""
    agent = send(scene := Scene(blocked))[0]
    return scene, lambda tick: setattr(agent, "radius", 37 - 27 * math.cos(tick / 30))


def sealed(blocked: Mask) -> Play:
    """Each agent's goal lies deep in a closed block, a quarter of the map's side across."""
    side, blocked = len(blocked), blocked.copy()
    blocked[: side // 4, : side // 4] = True
    blocked[1 : side // 4 - 1, 1 : side // 4 - 1] = False
    scene = Scene(blocked)
    for point in scene.open_points(AGENTS):
        goal = scenes.centre(*(scene.dice.uniform(2, side // 4 - 2) for _ in range(2)))
        scene.add(point).target_position = goal
    return scene, lambda _: None


def crates(blocked: Mask) -> Play:
    """A hundred obstacle sprites slide to and fro at up to 180 pixels a second."""
    scene, sprites = Scene(blocked), arcade.SpriteList[arcade.Sprite](lazy=True)
    homes = scene.open_points(100)
    sprites.extend([scene.sprite(home, 16) for home in homes])

    def slide(tick: int) -> None:
        for index, (sprite, (x, y)) in enumerate(zip(sprites, homes, strict=True)):
            sprite.position = x + 90 * math.sin(tick / 30 + index), y

    slide(0)
    scene.manager.add_obstacles(sprites)
    send(scene)
    return scene, slide


def gather(blocked: Mask) -> Play:
    """The cells are an eighth of a tile, and the agents start near their one goal."""
    tiles = len(blocked) // 8
    scene = fine_scene(blocked[:tiles, :tiles])
    points = sorted(
        fine_points(scene, 2 * AGENTS), key=partial(math.dist, (tiles * 16, tiles * 16))
    )
    for point in points[:AGENTS]:
        scene.add(point).go_to(points[0])
    return scene, lambda _: None


def hunt(order: str, blocked: Mask) -> Play:
    scene = Scene(blocked)
    for point in scene.open_points(AGENTS):
        getattr(scene.add(point), order)(scene.player)
    places = stroll(scene)
    scene.player.position = next(places)
    return scene, lambda _: setattr(scene.player, "position", next(places))


PLAYS: dict[str, tuple[str, Callable[[Mask], Play]]] = {
    "goals": ("Each has its own goal", own_goals),
    "door": ("The only door opens or shuts on every tick", door),
    "wander": ("Wanders across half the map", wanders),
    "terrain": ("8 sets of terrain costs, and an edit on every tick", terrains),
    "radius": ("One agent's radius is animated", radius),
    "sealed": ("Every goal is sealed off", sealed),
    "crates": ("100 crates move", crates),
    "gather": ("All go to one place, on cells of 4 pixels", gather),
    "chase": ("All chase a running player", partial(hunt, "chase")),
    "flee": ("All flee from a running player", partial(hunt, "flee")),
}


def yardstick() -> float:
    scene = Scene(np.zeros((1, 1), bool))
    scene.sprites.extend([scene.sprite((index, 0), 10) for index in range(5000)])
    return float(np.median([bare_loop(scene) for _ in range(15)]))


def time_ticks(make: Callable[[Mask], Play], blocked: Mask) -> list[float]:
    """The time includes what the game does, but not the set-up."""
    scene, before = make(blocked)
    gc.collect()
    return [seconds(partial(before, tick)) + seconds(scene.tick) for tick in range(TICKS)]


def worst_ticks(names: list[str], sides: list[int]) -> Iterator[Row]:
    for title, make in map(PLAYS.__getitem__, names):
        row: Row = [title]
        for blocked in map(scenes.city, sides):
            times = np.min([time_ticks(make, blocked) for _ in range(2)], axis=0) / yardstick()
            row += [f"{np.median(times):.1f}x", f"{times.max():.1f}x"]
        yield row


def packs(blocked: Mask) -> tuple[Scene, list]:
    points = fine_points(scene := fine_scene(blocked), 800)
    targets = [scene.add(points.pop()).patrol([points.pop(), points.pop()]) for _ in range(100)]
    return scene, [scene.add(points.pop()).chase(each.sprite) for each in targets * 5]


def waits(data: Path | None) -> Iterator[Row]:
    def sent(blocked: Mask) -> tuple[Scene, list]:
        return (scene := Scene(blocked)), send(scene)

    maps = {f"city of {side}x{side}": scenes.city(side) for side in (256, 1024)}
    for name in ("Berlin_0_256", "maze512-1-0") if data else ():
        maps[name] = movingai.read_blocked(data / "movingai" / f"{name}.map")
    rows = [(f"1,000 with their own goals, {name}", sent, mask) for name, mask in maps.items()]
    rows.append(("100 targets with 5 chasers each, 512x512 fine cells", packs, scenes.city(64)))
    for title, make, blocked in rows:
        runs = []
        for _ in range(2):
            (scene, waiting), times = make(blocked), []
            while waiting := [agent for agent in waiting if agent.status == "planning"]:
                times.append(seconds(scene.tick))
            runs.append(times)
        yield [
            title,
            f"{len(times) * TICK:.2f} s",
            f"{np.min(runs, axis=0).max() / yardstick():.1f}x",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds movingai/")
    parser.add_argument("--sides", type=int, nargs="+", default=[256, 1024], help="of the maps")
    parser.add_argument("names", nargs="*", help=", ".join([*PLAYS, "waits"]))
    options = parser.parse_args()
    print(f"The yardstick takes {yardstick() * 1000:.2f} ms.")
    if names := [name for name in PLAYS if name in options.names or not options.names]:
        header = [
            f"{kind}, {side}x{side}" for side in options.sides for kind in ("Median", "Worst")
        ]
        print_table("Ticks", ["1,000 agents", *header], worst_ticks(names, options.sides))
    if "waits" in options.names or not options.names:
        print_table("Waits", ["Agents", "Until the last starts", "Worst tick"], waits(options.data))


if __name__ == "__main__":
    main()
