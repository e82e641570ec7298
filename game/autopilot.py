"""A scripted player with only a person's controls. It plays for `--autoplay` and the tests."""

import math

import arcade
import numpy as np
from numpy.typing import NDArray
from pymunk import Vec2d

from pathing import Grid, Path

from .pieces import Point
from .player import Player
from .world import World

THINKING_SECONDS = 0.1
UNDERFOOT = 0.4  # Tiles. A waypoint this near counts as reached.
DASH_RANGE = 0.9  # Tiles. It dashes when a creature is this near.
DOOR_RANGE = 1.3  # Tiles along its way at which it opens a door or picks up a block.
DANGER_RANGE = 2  # Tiles round a creature that it would rather not walk through.
DANGER_COST, MOST_DANGER = 3.0, 30.0  # Added to a cell's cost for each creature near, and at most.
CRATE_COST = 12.0  # Pushing is slow, and may wedge the crate.
MOB = 30  # With this many creatures within `MOB_RANGE` tiles, a flare is worth fetching.
MOB_RANGE = 12
FLARE_END = 1.5  # Seconds. With less of a flare left, it minds the creatures again.


def way_to_nearest(goals: list[Point], grid: Grid, player: Player) -> Path | None:
    return grid.find_nearest(player.position, goals, radius=player.radius) if goals else None


def first_leg(path: Path, start: Vec2d, tile: float) -> Vec2d:
    """From `start` to the first waypoint that is not underfoot, but never across a link."""
    for index, point in enumerate(path):
        if math.dist(point, start) > tile * UNDERFOOT or index in path.links:
            break
    return point - start


class Autopilot:
    """It plans on a grid of its own, where doors are open and ground near creatures is costly."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._thinks_at = 0.0
        self._copy_level()

    def update(self) -> None:
        world, player = self._world, self._world.player
        if world.outcome or world.time < self._thinks_at:
            return
        self._thinks_at = world.time + THINKING_SECONDS
        if self._revision != world.level.revision:
            self._copy_level()
        self._grid.paste(costs=self._ground_costs + self._danger() + self._crates())
        path = way_to_nearest(self._goals(), self._grid, player)
        player.heading = first_leg(path, player.position, world.tile) if path else Vec2d(0, 0)
        self._clear_the_way()
        if world.nav.agents_near(player.position, DASH_RANGE * world.tile):
            world.dash()

    def _copy_level(self) -> None:
        level, grid = self._world.level, self._world.nav.grid
        ground, self._revision = level.ground(grid.cell_size), level.revision
        self._grid = Grid(
            ground.blocked, costs=ground.costs, origin=grid.origin, cell_size=grid.cell_size
        )
        self._ground_costs = self._grid.costs.copy()
        for link in grid.links:
            if link.enabled:
                self._grid.add_link(
                    link.start, link.end, cost=link.cost, bidirectional=link.bidirectional
                )

    def _goals(self) -> list[Point]:
        world, player = self._world, self._world.player
        goals = list(world.goals)
        if player.health < player.full_health - 1:
            goals += world.places_of("heart")
        mob = world.nav.agents_near(player.position, MOB_RANGE * world.tile)
        if world.flare_seconds < FLARE_END and len(mob) >= MOB:
            goals += world.places_of("flare")
        return goals

    def _count_in_cells(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        grid = self._grid
        columns, rows = ((points.reshape(-1, 2) - grid.origin) / grid.cell_size).T
        shape = grid.rows, grid.columns
        return np.histogram2d(rows, columns, shape, [(0, size) for size in shape])[0]

    def _danger(self) -> NDArray[np.float64]:
        world = self._world
        are_dangerous = world.flare_seconds < FLARE_END
        counts = self._count_in_cells(world.nav.crowd.positions()) * are_dangerous
        for _ in range(round(DANGER_RANGE * world.tile / self._grid.cell_size)):
            padded = np.pad(counts, 1)
            sides = padded[2:, 1:-1] + padded[:-2, 1:-1] + padded[1:-1, 2:] + padded[1:-1, :-2]
            counts = counts + sides / 2
        return np.minimum(DANGER_COST * counts, MOST_DANGER)

    def _crates(self) -> NDArray[np.float64]:
        places = [crate.position for crate in self._world.obstacles.crates]
        return CRATE_COST * self._count_in_cells(np.array(places))

    def _clear_the_way(self) -> None:
        """Open a door or pick up a block that is just ahead."""
        world, player, obstacles = self._world, self._world.player, self._world.obstacles
        ahead = player.position + player.heading.normalized() * world.tile / 2

        def is_ahead(sprite: arcade.Sprite) -> bool:
            return math.dist(sprite.position, ahead) < DOOR_RANGE * world.tile

        doorway = obstacles.doorway_near(player.position)
        if doorway and obstacles.is_shut(doorway) and is_ahead(doorway):
            world.use_door()
        for block in filter(is_ahead, list(obstacles.blocks)):
            world.demolish(block.position)
