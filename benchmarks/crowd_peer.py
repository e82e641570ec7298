"""The chase that a game would build from other libraries: a tcod field, pyrvo, sprite writes.

It is given the easier job: pyrvo gets no walls, so its agents can be pushed into them.
"""

from typing import Any

import numpy as np
import pyrvo
import tcod

from .scenes import TICK, TILE, Mask, Point

STEPS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


class PeerCrowd:
    def __init__(self, blocked: Mask, sprites: list[Any], speed: float, radius: float) -> None:
        self.open = np.pad(~blocked, 1).astype(np.int8)
        self.sprites = sprites
        self.velocities = STEPS / np.linalg.norm(STEPS, axis=1, keepdims=True) * speed
        self.points = [sprite.position for sprite in sprites]
        self.goal_cell: tuple[int, int] | None = None
        self.field = tcod.path.maxarray(self.open.shape)
        self.simulator = pyrvo.RVOSimulator()
        self.simulator.set_time_step(TICK)
        self.simulator.set_agent_defaults(4 * radius, 6, 0.5, 0.5, radius, speed)
        for point in self.points:
            self.simulator.add_agent(point)

    def update(self, goal: Point) -> None:
        cell = int(goal[1] // TILE) + 1, int(goal[0] // TILE) + 1
        if cell != self.goal_cell:
            self.goal_cell, self.field = cell, tcod.path.maxarray(self.open.shape)
            self.field[cell] = 0
            tcod.path.dijkstra2d(self.field, self.open, 100, 141, out=self.field)
        cells = (np.array(self.points) // TILE).astype(int) + 1
        around = np.clip(cells, 1, np.array(self.open.shape[::-1]) - 2)[:, None] + STEPS
        wishes = self.velocities[self.field[around[..., 1], around[..., 0]].argmin(axis=1)]
        simulator = self.simulator
        for index, wish in enumerate(wishes.tolist()):
            simulator.set_agent_pref_velocity(index, wish)
        simulator.do_step()
        for index, sprite in enumerate(self.sprites):
            sprite.position = self.points[index] = simulator.get_agent_position(index).to_tuple()
