"""Crowd scenes, shared by the tests and the benchmarks. Tiles are 32 px and ticks 1/60 s."""

import math
import random
from collections.abc import Callable, Iterable
from typing import Any

import arcade
import numpy as np
import pymunk
from numpy.typing import NDArray

import pathing

TILE = 32
TICK = 1 / 60
MOVERS = ("plain", "engine", "space")

Mask = NDArray[np.bool_]
Point = tuple[float, float]


def centre(column: float, row: float) -> Point:
    return (column + 0.5) * TILE, (row + 0.5) * TILE


def picture(*rows: str) -> Mask:
    """Walls drawn as `#`, with the top row first."""
    return np.array([[mark == "#" for mark in row] for row in reversed(rows)])


def city(size: int, seed: int = 1) -> Mask:
    """Buildings of mixed sizes, with streets, alleys and squares between them."""
    dice, blocked = np.random.default_rng(seed), np.zeros((size, size), bool)
    for _ in range(size * size // 150):
        width, height = dice.integers(3, 15, 2)
        column, row = dice.integers(1, size - 3, 2)
        if not blocked[
            max(row - 2, 0) : row + height + 2, max(column - 2, 0) : column + width + 2
        ].any():
            blocked[row : row + height, column : column + width] = True
    return blocked


class Scene:
    """A grid, a `Navigation`, and physics if `mover` is "engine" or "space"."""

    def __init__(self, blocked: Any, mover: str = "plain", seed: int = 0, **options: Any) -> None:
        """`blocked` is a mask, or a ready `GridManager`."""
        self.manager = blocked
        if not isinstance(blocked, pathing.GridManager):
            self.manager = pathing.GridManager(pathing.Grid(blocked, cell_size=TILE, **options))
        physics = {
            "plain": lambda: None,
            "engine": arcade.PymunkPhysicsEngine,
            "space": pymunk.Space,
        }
        self.physics: Any = physics[mover]()
        if self.physics:
            self.manager.add_walls(self.physics)
        self.nav = pathing.Navigation(self.manager, physics=self.physics, seed=seed)
        self.sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(lazy=True)
        self.dice = random.Random(seed)
        self.player = self.sprite(centre(0, 0), 12)

    @property
    def grid(self) -> pathing.Grid:
        return self.nav.grid

    @staticmethod
    def sprite(position: Point, radius: float) -> arcade.Sprite:
        side = round(2 * radius)
        return arcade.SpriteSolidColor(side, side, *position)

    def add(
        self, position: Point, *, speed: float = 160, radius: float = 10, **options: Any
    ) -> pathing.NavigationAgent:
        sprite = self.sprite(position, radius)
        self.sprites.append(sprite)
        return self.nav.add_agent(sprite, speed=speed, radius=radius, **options)

    def fill(self, count: int, columns: range, rows: range, **options: Any) -> list[Any]:
        """Agents near the centres of random cells of a block, one to a cell."""
        cells = self.dice.sample([(column, row) for column in columns for row in rows], count)
        return [self.add(self.near(cell), **options) for cell in cells]

    def near(self, cell: tuple[int, int]) -> Point:
        return centre(*(value + self.dice.uniform(-0.15, 0.15) for value in cell))

    def open_points(self, count: int) -> list[Point]:
        """Random places in the largest region."""
        regions = self.grid.regions()
        rows, columns = np.nonzero(regions == np.bincount(regions[regions > 0]).argmax())
        picks = [self.dice.randrange(len(rows)) for _ in range(count)]
        return [self.near((int(columns[pick]), int(rows[pick]))) for pick in picks]

    def tick(self, dt: float = TICK) -> None:
        self.nav.update(dt)
        if self.physics and dt:
            self.physics.step(dt)

    def run(
        self, seconds: float, until: Callable[[], Any] = lambda: False, dt: float = TICK
    ) -> float:
        """Play, checking that nobody overlaps a wall. Gives the time when `until` held, or inf."""
        for tick in range(round(seconds / dt)):
            self.tick(dt)
            overlap = self.wall_overlap()
            if not overlap < (0.5 if self.physics else 1e-4):
                raise AssertionError(f"{overlap:.3f} px inside a wall on tick {tick}")
            if until():
                return (tick + 1) * dt
        return math.inf

    def positions(self, agents: Iterable[Any] | None = None) -> NDArray[np.float64]:
        chosen = self.nav.agents if agents is None else agents
        return np.array([agent.sprite.position for agent in chosen], float).reshape(-1, 2)

    def wall_overlap(self) -> float:
        """The deepest that any walker is in a wall, worked out apart from the kernels."""
        walkers = [each for each in self.nav.agents if not (each.terrain_costs or each.flying)]
        if not walkers:
            return 0.0
        points, radii = self.positions(walkers), np.array([agent.radius for agent in walkers])
        reach = int(radii.max() // TILE) + 1
        offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
        cells = (points // TILE).astype(int)[:, None] + offsets
        size = (self.grid.columns, self.grid.rows)
        inside = np.clip(cells, 0, np.subtract(size, 1))
        solid = self.grid.blocked[inside[..., 1], inside[..., 0]] | (inside != cells).any(axis=2)
        nearest = np.clip(points[:, None], cells * TILE, (cells + 1) * TILE)
        depths = radii[:, None] - np.linalg.norm(points[:, None] - nearest, axis=2)
        return float(np.where(solid, depths, 0).max())

    def agent_overlap(self) -> float:
        """The deepest overlap of two agents, as a share of the sum of their radii."""
        points, radii = self.positions(), np.array([agent.radius for agent in self.nav.agents])
        apart = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(4 * radii)
        return float((1 - apart / (radii[:, None] + radii)).max())

    def all_finished(self) -> bool:
        return all(agent.is_navigation_finished() for agent in self.nav.agents)


DOOR_COLUMN = 24


def two_rooms(mover: str = "plain", seed: int = 0) -> Scene:
    """Two rooms of 24x21 tiles, joined by one door a tile wide."""
    blocked = np.zeros((21, 2 * DOOR_COLUMN + 1), bool)
    blocked[:, DOOR_COLUMN] = True
    blocked[10, DOOR_COLUMN] = False
    return Scene(blocked, mover, seed)


def door(eastward: int, westward: int, mover: str = "plain", seed: int = 0) -> Scene:
    scene = two_rooms(mover, seed)
    for agent in scene.fill(eastward, range(6, 22), range(2, 19)):
        agent.target_position = centre(38, 10)
    for agent in scene.fill(westward, range(27, 43), range(2, 19)):
        agent.target_position = centre(10, 10)
    return scene


def all_through(scene: Scene) -> bool:
    middle = centre(DOOR_COLUMN, 0)[0]
    return all(
        (agent.position[0] - middle) * math.copysign(1, agent.target_position[0] - middle)
        > TILE / 2
        for agent in scene.nav.agents
        if agent.target_position
    )


def corridor(mover: str = "plain", seed: int = 0) -> Scene:
    """Ten against ten in a corridor three tiles wide, each to a place of its own."""
    scene = Scene(np.zeros((3, 30), bool), mover, seed)
    for agent in scene.fill(10, range(1, 6), range(3)) + scene.fill(10, range(24, 29), range(3)):
        agent.target_position = (30 * TILE - agent.position[0], agent.position[1])
    return scene


def ring(count: int = 30, mover: str = "plain", seed: int = 0) -> Scene:
    """Chasers that all come from one side at a player who stands in the open."""
    scene = Scene(np.zeros((21, 36), bool), mover, seed)
    scene.player.position = centre(24, 10)
    for agent in scene.fill(count, range(1, 14), range(2, 19)):
        agent.chase(scene.player)
    return scene


def churn(scene: Scene, ticks: int) -> None:
    """Play while walls, links, agents and orders come and go at random."""
    dice, grid = scene.dice, scene.grid

    def anywhere() -> Point:
        return dice.uniform(0, grid.columns * TILE), dice.uniform(0, grid.rows * TILE)

    def toggle_link() -> None:
        if len(grid.links) > 3:
            grid.links[0].remove()
        ends = [grid.nearest_walkable(anywhere()) for _ in range(2)]
        grid.add_link(*ends, cost=dice.choice([0, 50]), bidirectional=dice.random() < 0.5)

    def spawn() -> None:
        options = {"speed": dice.uniform(40, 400), "radius": dice.choice([4, 10, 10, 15, 20])}
        scene.add(anywhere(), acceleration=dice.choice([None, 600]), **options).chase(scene.player)

    changes: list[Callable[[Any], object]] = [
        lambda _: grid.set_blocked(grid.cell_at(anywhere()), dice.random() < 0.15),
        lambda _: grid.set_cost(grid.cell_at(anywhere()), dice.choice([0.5, 1, 1, 4])),
        lambda _: toggle_link() if dice.random() < 0.1 else None,
        lambda _: setattr(scene.player, "position", anywhere()),
        lambda agent: agent.sprite.kill(),
        lambda agent: setattr(agent, "target_position", anywhere()),
        lambda agent: setattr(agent, "radius", dice.choice([6, 12, 18])),
        lambda agent: setattr(agent.sprite, "position", anywhere()),
        lambda agent: agent.chase(dice.choice(scene.nav.agents).sprite),
        lambda agent: agent.chase(scene.player, sight_range=dice.choice([None, 200])),
        lambda agent: agent.flee(scene.player),
        lambda agent: agent.patrol([anywhere(), anywhere()]),
        lambda agent: agent.wander(),
        lambda agent: agent.stop(),
    ]
    for _ in range(ticks):
        if len(scene.sprites) < 40:
            spawn()
        if dice.random() < 0.3:
            dice.choice(changes)(dice.choice(scene.nav.agents))
        scene.run(TICK)
