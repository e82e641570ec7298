"""Crowd situations that go wrong easily, and measures of how they went. The tests share them."""

import cmath
import itertools
import math
import random
from collections.abc import Callable, Iterator
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

import pathing

from .scenes import TICK, TILE, Mask, Scene, centre, door

Track = NDArray[np.complex128]  # Positions, by tick and agent.

MOVING = 5.0  # Pixels a second. Slower motion has no direction worth counting.
SWERVE = math.radians(10)  # A smaller turn is not seen.


def maze(rooms: int, seed: int, loops: int = 10) -> Mask:
    """Corridors one tile wide between `rooms` by `rooms` junctions, with a few loops."""
    dice, blocked = random.Random(seed), np.ones((2 * rooms + 1,) * 2, bool)
    blocked[1, 1], trail = False, [(1, 1)]
    while trail:
        row, column = trail[-1]
        steps = [(row + 2, column), (row - 2, column), (row, column + 2), (row, column - 2)]
        fresh = [at for at in steps if min(at) > 0 and max(at) < 2 * rooms and blocked[at]]
        if fresh:
            trail.append(ahead := dice.choice(fresh))
            blocked[ahead] = blocked[(row + ahead[0]) // 2, (column + ahead[1]) // 2] = False
        else:
            trail.pop()
    for _ in range(loops):
        blocked[2 * dice.randrange(rooms) + 1, 2 * dice.randrange(1, rooms)] = False
    return blocked


def maze_run(seed: int, mover: str = "plain") -> tuple[Scene, Iterator[float]]:
    """From 4 to 40 agents with goals of their own, and the lengths of the ticks to play."""
    scene = Scene(maze(6, seed), mover, seed)
    dice, count = scene.dice, scene.dice.randint(4, 40)
    places = [centre(column, row) for row, column in np.argwhere(~scene.grid.blocked).tolist()]
    sizes = dice.choice([[6], [10], [12], [14], [16], [6, 10, 14, 16]])
    speeds = dice.choice([[140], [140], [60, 140, 240]])
    for start, goal in zip(dice.sample(places, count), dice.sample(places, count), strict=True):
        agent = scene.add(start, radius=dice.choice(sizes), speed=dice.choice(speeds))
        agent.target_position = goal
    rate = dice.choice([30, 60, 144, 240, 360, None])
    return scene, repeat(1 / rate) if rate else iter(lambda: 1 / dice.uniform(20, 200), None)


def time_to_rest(scene: Scene, ticks: Iterator[float], limit: float = 120) -> float:
    """Seconds until all have finished and nobody has moved for half a second, or inf."""
    before = None
    while scene.nav.time < limit:
        since = scene.nav.time
        while scene.nav.time < since + 0.5:
            scene.tick(next(ticks))
        now = scene.positions()
        if np.array_equal(before, now) and scene.all_finished():
            return since
        before = now
    return math.inf


def creeps(mover: str = "plain", seed: int = 0) -> Scene:
    """Forty walk to one point, and each is killed as it reaches it."""
    scene = Scene(np.zeros((15, 20), bool), mover, seed)
    for agent in scene.fill(40, range(3, 10), range(4, 11), speed=140):
        agent.target_position = centre(15, 7)
        agent.push_handlers(on_target_reached=lambda agent: agent.sprite.kill())
    return scene


def gap_rate(hairpin: bool, mover: str = "plain", seed: int = 0) -> float:
    """Agents a second through a gap of five tiles, over the middle four fifths of 300."""
    blocked = np.zeros((45, 61), bool)
    blocked[:, 30] = True
    gap = 40 if hairpin else 20
    blocked[gap : gap + 5, 30] = False
    scene = Scene(blocked, mover, seed)
    start = (range(14, 29), range(4, 28)) if hairpin else (range(2, 22), range(13, 32))
    for agent in scene.fill(300, *start):
        agent.target_position = centre(32, 2) if hairpin else centre(54, 22)
    times = []
    for passed in (30, 270):
        while (scene.nav.crowd.positions()[:, 0] > 30.5 * TILE).sum() < passed:
            scene.tick()
        times.append(scene.nav.time)
    return 240 / (times[1] - times[0])


def circle_swap(mover: str = "plain", seed: int = 0) -> Scene:
    """Twenty-four on a circle, each bound for the opposite side."""
    scene, middle = Scene(np.zeros((25, 25), bool), mover, seed), complex(*centre(12, 12))
    for index in range(24):
        spoke = cmath.rect(250 + 20 * seed, index * math.tau / 24 + seed)
        start, goal = middle + spoke, middle - spoke
        scene.add((start.real, start.imag)).target_position = goal.real, goal.imag
    return scene


def shared_door(mover: str = "plain", seed: int = 0) -> Scene:
    return door(12, 12, mover, seed)


def escorts(mover: str = "plain", seed: int = 0) -> Scene:
    """Six chase a slower leader, who walks a long straight line."""
    scene = Scene(np.zeros((15, 70), bool), mover, seed)
    leader = scene.add(centre(6, 7), speed=100)
    leader.target_position = centre(60, 7)
    for agent in scene.fill(6, range(1, 5), range(5, 10)):
        agent.chase(leader.sprite, stop_distance=50)
    return scene


def track(scene: Scene, until: Callable[[], object], limit: float = 60, dt: float = TICK) -> Track:
    points = [scene.positions()]
    while scene.nav.time < limit and (len(points) < 3 or not until()):
        scene.tick(dt)
        points.append(scene.positions())
    return np.array(points) @ np.array([1, 1j])


def reversals(points: Track, dt: float = TICK) -> float:
    """How often, in an agent-second, a step goes against the one before it."""
    steps = np.diff(points, axis=0)
    moving = np.abs(steps) > MOVING * dt
    against = (steps[1:] * steps[:-1].conj()).real < 0
    return (against & moving[1:] & moving[:-1]).sum() / (steps.size * dt)


def wags(points: Track, dt: float = TICK) -> float:
    """How often, in an agent-second, a visible turn one way follows one the other way."""
    steps, count = np.diff(points, axis=0), 0
    for own in steps.T:
        course = np.unwrap(np.angle(own[np.abs(own) > 4 * MOVING * dt])).tolist()
        low = high = course[0] if course else 0
        sense = 0
        for angle in course:
            low, high = min(low, angle), max(high, angle)
            turn = 1 if angle > low + SWERVE else -1 if angle < high - SWERVE else 0
            if turn:
                count += turn == -sense
                low, high, sense = angle, angle, turn
    return count / (steps.size * dt)


def deepest_overlap(points: Track, diameter: float = 20) -> float:
    """Between any two agents on any tick, as a share of their diameter."""
    first, second = np.triu_indices(points.shape[1], 1)
    return max(1 - min(np.abs(row[first] - row[second]).min() for row in points) / diameter, 0)


def walled_field(door: int) -> Mask:
    """A field of 80 by 60 tiles, halved by a wall with a door of that many tiles."""
    blocked = np.zeros((60, 80), bool)
    blocked[:, 40] = True
    blocked[20 : 20 + door, 40] = False
    return blocked


def squad(scene: Scene, count: int) -> list[pathing.NavigationAgent]:
    """Units of mixed size and speed, loosely gathered near the left of a field."""
    cells = scene.dice.sample([(x, y) for x in range(8) for y in range(8)], count)
    kinds = itertools.cycle([(8, 180), (10, 140), (14, 100), (18, 80)])
    return [
        scene.add(centre(4 + 1.3 * x, 10 + 1.3 * y), radius=radius, speed=speed)
        for (x, y), (radius, speed) in zip(cells, kinds, strict=False)
    ]
