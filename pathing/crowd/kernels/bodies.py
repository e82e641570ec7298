"""Lets an agent that is driven through a physics body feel what else pushes that body."""

import math

from ...grid.kernels.costmap import nearest_wall
from ...grid.kernels.geometry import clamp
from ...jit import Ints, Vectors, helper, kernel
from .state import Crowd, graph_of
from .vectors import cross, dot, in_cells, in_world, norm, scaled, to_left

KNOCKBACK_DECAY = 4.0  # Per second.


@kernel
def feel_bodies(crowd: Crowd, slots: Ints, velocities: Vectors, damping: float) -> None:
    """Compare the velocities that physics left with those that we set, and keep the difference."""
    agents = crowd.agents
    for index in range(len(slots)):
        agent, found = slots[index], velocities[index]
        given = scaled(agents.velocity[agent], damping)
        change, size = found - given, norm(given)
        # A little less of the same is a body's own damping or speed limit.
        loss = scaled(given, clamp(dot(change, given) / (size * size + 1e-300), -0.25, 0.0))
        if norm(change - loss) < 0.01 * agents.speed[agent]:
            continue
        agents.awake[agent] = True
        if norm(found) <= size and dot(found, given) > -0.1 * size * size:
            agents.contact_normal[agent], agents.knockback[agent] = (
                scaled(change, 1 / norm(change)),
                0j,
            )
        else:
            agents.knockback[agent] += change


@helper
def _slide_past(crowd: Crowd, agent: int, step: complex) -> complex:
    """Turn a step that presses into something: off a wall's corner, or on round a body."""
    agents, costmap = crowd.agents, graph_of(crowd, agent).costmap
    contact_normal, here = agents.contact_normal[agent], agents.position[agent]
    pressing = -dot(step, contact_normal)
    if pressing <= 0:
        return step
    reach = 1.7 * agents.radius[agent] / costmap.cell_size  # A square's corner, and a little.
    gap, wall = nearest_wall(costmap, in_cells(costmap, here), reach)
    way_out = here - in_world(costmap, wall) if gap < reach else step
    aside = scaled(to_left(contact_normal), math.copysign(0.5, cross(contact_normal, way_out)))
    return step + scaled(contact_normal + aside, pressing)


@helper
def add_physics(crowd: Crowd, agent: int, step: complex, dt: float) -> complex:
    """Adjust a step so as not to press into what resists, and to let a knock play out."""
    agents, fading = crowd.agents, max(1 - KNOCKBACK_DECAY * dt, 0.0)
    step = _slide_past(crowd, agent, step) + scaled(agents.knockback[agent], dt)
    agents.contact_normal[agent] = scaled(
        agents.contact_normal[agent], fading * (norm(agents.contact_normal[agent]) > 0.3)
    )
    spent = norm(agents.knockback[agent]) < 0.02 * agents.speed[agent]
    agents.knockback[agent] = scaled(agents.knockback[agent], fading * (not spent))
    return step
