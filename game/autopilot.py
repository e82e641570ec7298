"""A scripted player with only a person's controls. It plays for `--autoplay` and the tests."""

import math

from pymunk import Vec2d

from pathing import Path

from .world import World

THINKING_SECONDS = 0.1
DANGER = 1.3  # It dashes when a creature is within this many tiles.


def way_to_goal(world: World) -> Path | None:
    """The path to the nearest gem that can be reached, or to the exit after the last."""
    goals, player = world.goals, world.player
    if not goals:
        return None
    return world.nav.grid.find_nearest(player.position, goals, radius=player.radius)


def first_leg(path: Path, start: Vec2d, tile: float) -> Vec2d:
    """From `start` to the first waypoint that is not underfoot, but never across a link."""
    for index, point in enumerate(path):
        if math.dist(point, start) > tile * 0.4 or index in path.links:
            break
    return point - start


class Autopilot:
    def __init__(self, world: World) -> None:
        self._world = world
        self._thinks_at = 0.0

    def update(self) -> None:
        world, player = self._world, self._world.player
        if world.outcome or world.time < self._thinks_at:
            return
        self._thinks_at = world.time + THINKING_SECONDS
        if path := way_to_goal(world):
            player.heading = first_leg(path, player.position, world.tile)
        else:
            self._clear_the_way()
        if world.nav.agents_near(player.position, DANGER * world.tile):
            world.dash()

    def _clear_the_way(self) -> None:
        """With no goal in reach, pick up a block, open a door, or shove what is in the way."""
        world, player, obstacles = self._world, self._world.player, self._world.obstacles
        doorway = obstacles.doorway_near(player.position)
        player.heading = Vec2d(0, 0)
        if obstacles.blocks:
            world.demolish(obstacles.blocks[0].position)
        elif doorway and obstacles.is_shut(doorway):
            world.use_door()
        elif goals := world.goals:
            start, grid = player.position, world.nav.grid
            path = grid.find_path(start, goals[0], radius=player.radius, partial=True)
            if path and path.length > world.tile:
                player.heading = first_leg(path, start, world.tile)
            else:
                player.heading = goals[0] - start
