"""Times the frames in which 1,000 agents are given an order, and those that follow.

python -m benchmarks.orders

Each figure is a ratio to the bare loop that sets 5,000 sprites' positions, in the same run.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import arcade
import numpy as np

import pathing

from .crowd import bare_loop
from .scenes import Scene, centre, city
from .timing import best_of, print_table, seconds

AGENTS = 1000
TICKS = 120
RUNS = 3
GOAL = centre(215, 215)

Give = Callable[[], object]


def army() -> Scene:
    """Agents on a square in one corner of a city. There is another square in the far corner."""
    blocked = city(256)
    blocked[5:60, 5:60] = blocked[190:240, 190:240] = False
    scene = Scene(blocked)
    scene.fill(AGENTS, range(10, 55), range(10, 55))
    scene.player.position = centre(58, 58)
    scene.run(0.1)
    return scene


def as_a_group(formation: str, scene: Scene) -> Give:
    return partial(scene.nav.move_group, scene.nav.agents, GOAL, formation=formation)


def one_by_one(order: Callable[[pathing.NavigationAgent, Any], object], goals: Any) -> Any:
    def prepare(scene: Scene) -> Give:
        pairs = list(zip(scene.nav.agents, goals(scene), strict=True))
        return lambda: [order(agent, goal) for agent, goal in pairs]

    return prepare


def mines(scene: Scene) -> list[Any]:
    solid: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
    solid.extend([scene.sprite(centre(195 + 5 * index, 215), 32) for index in range(8)])
    scene.manager.add_obstacles(solid)
    return [solid] * AGENTS


def player(scene: Scene) -> list[Any]:
    return [scene.player] * AGENTS


def homes(scene: Scene) -> list[Any]:
    return [agent.position for agent in scene.nav.agents]


Agent = pathing.NavigationAgent
ORDERS = {
    "`move_group`, keep": partial(as_a_group, "keep"),
    "`move_group`, box": partial(as_a_group, "box"),
    "`go_to` one point": one_by_one(Agent.go_to, lambda _: [GOAL] * AGENTS),
    "`go_to` a point each": one_by_one(Agent.go_to, lambda scene: scene.open_points(AGENTS)),
    "`go_to` the nearest of 8 mines": one_by_one(Agent.go_to, mines),
    "`chase` on a leash": one_by_one(partial(Agent.chase, sight_range=400, leash=600), player),
    "`follow`": one_by_one(partial(Agent.follow, near=60, far=200), player),
    "`wander` near home": one_by_one(lambda agent, home: agent.wander(around=home), homes),
}


def measure(prepare: Callable[[Scene], Give]) -> tuple[float, ...]:
    scene = army()
    give = prepare(scene)
    scene.tick()
    giving = seconds(give)
    ticks = [seconds(scene.tick) for _ in range(TICKS)]
    return giving, max(ticks), float(np.median(ticks)), best_of(RUNS, give)


def rows() -> Iterator[list[object]]:
    floor = Scene(np.zeros((100, 100)))
    floor.fill(5000, range(100), range(100))
    for name, prepare in ORDERS.items():
        least = np.min([measure(prepare) for _ in range(RUNS)], axis=0)
        yardstick = min(bare_loop(floor) for _ in range(RUNS))
        yield [name, *(f"{time / yardstick:.1f}x" for time in least), f"{yardstick * 1e3:.1f} ms"]


if __name__ == "__main__":
    header = ["Order", "Giving it", "Worst tick", "Usual tick", "Repeating it", "Bare loop"]
    print_table(f"Ordering {AGENTS:,} agents", header, rows())
