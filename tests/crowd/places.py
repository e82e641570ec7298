"""Small scenes and probes that the crowd tests share."""

import numpy as np

from benchmarks.scenes import TICK, Scene, centre, picture

TWO_DOORS = picture(
    "......#......",
    ".............",
    "......#......",
    "......#......",
    "......#......",
    "......#......",
    ".............",
    "......#......",
)


def room(moved_by="plain"):
    return Scene(np.zeros((15, 25)), moved_by)


def body_of(scene, agent):
    return scene.nav._sync.bodies.driven[agent._driver.record].body


def trail(scene, agent, seconds, dt=TICK):
    points = [agent.position]
    scene.run(seconds, lambda: points.append(agent.position), dt)
    return np.array(points)


def speeds(points, dt=TICK):
    return np.linalg.norm(np.diff(points, axis=0), axis=1) / dt


def islands(moved_by):
    scene = Scene(np.pad(np.ones((12, 3)), ((0, 0), (14, 14))), moved_by)
    return scene, scene.grid.add_link(centre(12, 6), centre(18, 6))
