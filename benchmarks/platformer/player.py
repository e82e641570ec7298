"""A perfect player: a breadth-first search over key presses, whose routes replay in the engine.

It shares the compiled step with what it judges, and nothing else. Each frame it may hold left,
right or neither; jump if it has landed and `can_jump`; and on a ladder hold up, down or neither.
A state within half a step across, and about a pixel up, of one that it has seen counts as seen.
"""

import math

import numpy as np
from numba.core.caching import NullCache

from pathing.jit import Floats, FloatTable, kernel
from pathing.jit.compiler import KERNELS
from pathing.platformer.engine.kernels.step import Body, feet_y, sense, step
from pathing.platformer.engine.kernels.world import HAZARD, LADDER, NONE, SOLID, World
from pathing.platformer.engine.pieces import Pieces
from pathing.scene.side_view.outlines import look_of, outline_of
from pathing.scene.side_view.terrain import Layer, Terrain

from .levels import feet_of

MOST_STATES = 12_000_000
X, Y, VY, KEY_X, KEY_Y, FRAME, PARENT, LANDED = range(8)


def outside_kernel(function):
    """A kernel that is no part of the package, so the cache's name does not cover its code."""
    compiled = kernel(function)
    compiled._cache = NullCache()
    KERNELS.remove(compiled)
    return compiled


@outside_kernel
def _search(
    world: World, body: Body, speed: float, jump_speed: float, states: FloatTable, seen: Floats
) -> int:
    count, at, mask = 1, 0, len(seen) - 1
    while at < count < len(states) - 9:
        state = states[at]
        body.x, body.y = state[X], state[Y]
        sense(world, body)
        touches, ground = body.touches, body.ground
        on_ladder = touches & LADDER != 0
        can_jump = state[LANDED] != 0 and not on_ladder and jump_speed > 0
        for key in range(9 if on_ladder else 6 if can_jump else 3):
            body.x, body.y, body.touches, body.ground = state[X], state[Y], touches, ground
            vx = speed * (0, 1, -1)[key % 3]
            vy = speed * (0, 1, -1)[key // 3] if on_ladder else jump_speed if key > 2 else state[VY]
            body.vx, body.vy = vx, vy
            step(world, body)
            if body.touches & HAZARD or feet_y(world, body) < world.bottom - 64:
                continue
            landed = body.landed and body.ground != NONE
            rise = 0 if body.touches & LADDER else math.floor(body.vy / body.gravity + 0.5)
            name = math.floor(body.x * 2 / speed) * 8192 + math.floor(
                body.y * 16 / jump_speed + 1000
            )
            name = (name * 1024 + rise + 512) * 2 + landed
            slot = (name * -0x61C8864680B583EB >> 30) & mask
            while seen[slot] and seen[slot] != name:
                slot = (slot + 1) & mask
            if not seen[slot]:
                seen[slot], new = name, states[count]
                new[X], new[Y], new[VY], new[KEY_X], new[KEY_Y] = body.x, body.y, body.vy, vx, vy
                new[FRAME], new[PARENT], new[LANDED] = state[FRAME] + 1, at, landed
                count += 1
        at += 1
    return count


class PerfectPlayer:
    """It climbs as fast as it runs, and knows nothing of lifts."""

    def __init__(self, scene, sprite, gravity, speed, jump_speed, most_states=MOST_STATES):
        pieces = Pieces()
        layers = [(SOLID, scene.walls), (LADDER, scene.ladders), (HAZARD, scene.hazards)]
        Terrain(pieces).follow(Layer("walls", *layer) for layer in layers)
        shape = pieces.shapes.get(outline_of(look_of(sprite)))
        body = Body(shape=shape.row, gravity=gravity, senses=SOLID | LADDER | HAZARD)
        states = np.empty((most_states, 8))
        states[0] = *sprite.position, 0, 0, 0, 0, -1, True
        seen = np.zeros(1 << (2 * most_states).bit_length())
        count = _search(pieces.world, body, float(speed), float(jump_speed), states, seen)
        assert count < most_states - 9, "the search ran out of room"
        self.states = states[:count]
        self.standing = np.flatnonzero(self.states[:, LANDED])
        self.feet = self.states[self.standing, :2] + np.subtract(feet_of(sprite), sprite.position)

    def soonest(self, feet, across, upward):
        """The first state in which it stands near a place, or `None`."""
        near = (np.abs(self.feet - feet) <= (across, upward)).all(axis=1)
        return self.standing[near.argmax()] if near.any() else None

    def frames_to(self, state):
        return int(self.states[state, FRAME])

    def replays(self, state, engine):
        """Whether its keys take a sprite from the start to just the same place in a real engine."""
        route, sprite = [], engine.player_sprite
        while state >= 0:
            route.append(self.states[state].tolist())
            state = int(route[-1][PARENT])
        sprite.position = tuple(route.pop()[:2])
        for step_taken in reversed(route):
            sprite.velocity = step_taken[KEY_X], step_taken[KEY_Y]
            engine.update()
            if sprite.position != (step_taken[X], step_taken[Y]):
                return False
        return True
