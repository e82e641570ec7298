"""Times `Navigation.update` beside a bare loop that only assigns the same sprites' positions.

python -m benchmarks.crowd [--data FOLDER] [NAME ...]
"""

import argparse
import gc
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import movingai, scenes
from .scenes import TICK, TILE, Mask, Scene
from .timing import print_table, seconds

WARM_TICKS, TICKS = 120, 900
PLAYER_SPEED = 200
Row = list[object]


def stroll(scene: Scene) -> Iterator[scenes.Point]:
    """A player's position on each tick, as it runs from one random place to another."""
    here = scene.open_points(1)[0]
    while True:
        points = scene.grid.find_path(here, scene.open_points(1)[0], radius=10).points
        along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
        marks = np.arange(0, along[-1], PLAYER_SPEED * TICK)
        yield from zip(*(np.interp(marks, along, axis).tolist() for axis in points.T), strict=True)
        here = tuple(points[-1])


def chase(blocked: Mask, count: int, mover: str = "plain") -> tuple[Scene, Callable[[], None]]:
    """A scene of chasers, and what moves the player by one tick."""
    scene = Scene(blocked, mover)
    for point in scene.open_points(count):
        scene.add(point).chase(scene.player)
    places = stroll(scene)

    def move_player() -> None:
        scene.player.position = next(places)

    return scene, move_player


def bare_loop(scene: Scene) -> float:
    """Seconds to assign each sprite a ready-made new position. They are put back afterwards."""
    sprites = list(scene.sprites)
    old = [sprite.position for sprite in sprites]

    def assign(points: list[scenes.Point]) -> None:
        for sprite, point in zip(sprites, points, strict=True):
            sprite.position = point

    return min(seconds(partial(assign, points)) for points in ([(x + 1, y) for x, y in old], old))


def play(scene: Scene, before: Callable[[], None], ticks: int = TICKS) -> tuple[NDArray, float]:
    """Seconds for each `nav.update`, and the median of bare loops run in between."""
    times, floors = [], []
    gc.collect()
    for tick in range(WARM_TICKS + ticks):
        before()
        times.append(seconds(partial(scene.nav.update, TICK)))
        if tick % 30 == 0:
            floors.append(bare_loop(scene))
    return np.array(times[WARM_TICKS:]), float(np.median(floors))


def milliseconds(value: float) -> str:
    return f"{value * 1000:.3f} ms"


def chasers(blocked: Mask) -> Iterator[Row]:
    for count in (10, 100, 1000, 5000, 10_000, 50_000):
        times, floor = play(*chase(blocked, count), TICKS if count < 50_000 else 120)
        mean, spread = times.mean(), np.percentile(times, 99) / np.median(times)
        each = f"{mean / count * 1e6:.2f} us"
        yield [count, milliseconds(mean), each, f"{mean / floor:.2f}x", f"{spread:.2f}x"]


def peer(blocked: Mask) -> Iterator[Row]:
    from .crowd_peer import PeerCrowd  # Only now, as it needs the benchmark dependencies.

    ours = play(*chase(blocked, 5000))[0].mean()
    scene, move_player = chase(blocked, 5000)
    crowd, times = PeerCrowd(blocked, list(scene.sprites), speed=160, radius=10), []
    for _ in range(WARM_TICKS + TICKS):
        move_player()
        times.append(seconds(partial(crowd.update, scene.player.position)))
    theirs = float(np.mean(times[WARM_TICKS:]))
    yield [milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}x"]


def own_goals(blocked: Mask) -> Iterator[Row]:
    """The time includes setting the goals."""
    scene = Scene(blocked)
    agents = [scene.add(point) for point in scene.open_points(1000)]
    goals, period, setting = iter(scene.open_points(6000)), round(5 / TICK), []
    for agent in agents:
        agent.target_position = next(goals)

    def retarget() -> None:
        for agent in agents[len(setting) % period :: period]:
            agent.target_position = next(goals)

    times, floor = play(scene, lambda: setting.append(seconds(retarget)))
    mean = times.mean() + np.mean(setting)
    yield [milliseconds(mean), milliseconds(floor), f"{mean / floor:.2f}x"]


def resting(blocked: Mask) -> Iterator[Row]:
    scene = Scene(blocked)
    for point in scene.open_points(5000):
        scene.add(point)
    times, floor = play(scene, lambda: None, 300)
    yield [milliseconds(times.mean()), milliseconds(floor), f"{times.mean() / floor:.2f}x"]


def physics(blocked: Mask) -> Iterator[Row]:
    for mover in ("engine", "space"):
        scene, move_player = chase(blocked, 1000, mover)
        times = []
        for _ in range(WARM_TICKS + TICKS):
            move_player()
            update = seconds(partial(scene.nav.update, TICK))
            times.append((update, seconds(partial(scene.physics.step, TICK))))
        update, step = np.mean(times[WARM_TICKS:], axis=0)
        name = type(scene.physics).__name__
        yield [name, milliseconds(update), milliseconds(step), f"{update / step:.2f}x"]


def doors(_: Mask) -> Iterator[Row]:
    for eastward, westward in ((200, 0), (50, 50)):
        for mover in scenes.MOVERS:
            times, overlap = [], 0.0
            for seed in range(3):
                scene = scenes.door(eastward, westward, mover, seed)
                times.append(scene.run(60, partial(scenes.all_through, scene)))
                scene.run(30, scene.all_finished)
                scene.run(2)
                overlap = max(overlap, scene.agent_overlap())
            yield [f"{eastward} against {westward}", mover, f"{max(times):.1f} s", f"{overlap:.1%}"]


def soak(_: Mask) -> Iterator[Row]:
    states = []
    for _run in range(2):
        scene, blocks = Scene(scenes.city(48)), []
        for _part in range(10):
            scenes.churn(scene, 10_000)
            gc.collect()
            blocks.append(sys.getallocatedblocks())
        states.append(scene.positions())
    growth = f"{blocks[-1] - blocks[1]:+} of {blocks[1]:,}"
    yield [bool(np.isfinite(states[0]).all()), growth, np.array_equal(*states)]


TABLES = {
    chasers: ("Chasing a moving player", "Agents|Mean tick|Each|To the bare loop|99th to median"),
    peer: ("5,000 chasers beside tcod and pyrvo", "Ours|Theirs|Speed-up"),
    own_goals: ("1,000 agents with a new goal every five seconds", "Mean tick|Bare loop|Ratio"),
    resting: ("5,000 agents at rest", "Mean tick|Bare loop|Ratio"),
    physics: ("1,000 chasers with bodies", "Physics|nav.update|Its step|Ratio"),
    doors: (f"One {TILE} px door, worst of 3 seeds", "Agents|Mover|All through|Overlap at rest"),
    soak: ("100,000 ticks of random changes", "Finite|Blocks of memory since tick 20,000|Repeats"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="use movingai/Berlin_0_256.map from this folder")
    parser.add_argument("names", nargs="*", help=", ".join(table.__name__ for table in TABLES))
    options = parser.parse_args()
    blocked = scenes.city(256)
    if options.data:
        blocked = movingai.read_blocked(options.data / "movingai" / "Berlin_0_256.map")
    for table, (title, header) in TABLES.items():
        if table.__name__ in options.names or not options.names:
            print_table(title, header.split("|"), table(blocked))


if __name__ == "__main__":
    main()
